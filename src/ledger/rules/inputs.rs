//! The outputs that a transaction spends and reads (`Babbage.Rules.Utxo`).

use smallvec::SmallVec;

use super::{Case, Findings};
use crate::ledger::Ledger;
use crate::tx::Body;
use crate::types::{OutRef, Output};

/// Those of some references that are unspent, in the same order, with their outputs.
pub(super) type Found<'a> = SmallVec<[(OutRef, &'a Output); 4]>;

pub(super) fn look_up<'a>(ledger: &'a Ledger, out_refs: &[OutRef]) -> Found<'a> {
    let found = |out_ref: &OutRef| Some((*out_ref, ledger.utxos.get(out_ref)?));
    out_refs.iter().filter_map(found).collect()
}

/// The references that [`look_up`] did not find.
pub(super) fn missing<'a>(
    out_refs: &'a [OutRef],
    found: &'a Found<'_>,
) -> impl Iterator<Item = &'a OutRef> {
    let mut found = found.iter().peekable();
    (out_refs.iter()).filter(move |out_ref| found.next_if(|(at, _)| at == *out_ref).is_none())
}

/// A body's inputs of all three kinds, each looked up once.
pub(in crate::ledger) struct Inputs<'a> {
    pub(super) spent: Found<'a>,
    pub(super) referenced: Found<'a>,
    pub(super) collateral: Found<'a>,
    /// Whether every spent and referenced output was found.
    pub(super) complete: bool,
}

impl<'a> Inputs<'a> {
    pub(super) fn resolve(ledger: &'a Ledger, body: &Body) -> Self {
        let spent = look_up(ledger, &body.inputs);
        let referenced = look_up(ledger, &body.reference_inputs);
        Self {
            complete: spent.len() == body.inputs.len()
                && referenced.len() == body.reference_inputs.len(),
            spent,
            referenced,
            collateral: look_up(ledger, &body.collateral),
        }
    }

    pub(super) fn spent_at(&self, out_ref: OutRef) -> Option<&'a Output> {
        let place = self.spent.binary_search_by_key(&out_ref, |(at, _)| *at);
        place.ok().map(|place| self.spent[place].1)
    }
}

pub(in crate::ledger) fn check_unspent(case: &Case<'_>, found: &mut Findings) {
    let Case { body, inputs, .. } = case;
    for (kind, out_refs, resolved) in [
        ("input", &body.inputs, &inputs.spent),
        (
            "reference input",
            &body.reference_inputs,
            &inputs.referenced,
        ),
    ] {
        for out_ref in missing(out_refs, resolved) {
            refuse!(
                found,
                UnknownInput,
                "{kind} {out_ref:?} is already spent or never existed"
            );
        }
    }
}

pub(in crate::ledger) fn check(case: &Case<'_>, found: &mut Findings) {
    let body = case.body;
    require!(
        found,
        !body.inputs.is_empty(),
        NoInputs,
        "nothing is spent; at least one input is needed"
    );
    if case.protocol() < 11 {
        for out_ref in &body.reference_inputs {
            require!(
                found,
                body.inputs.binary_search(out_ref).is_err(),
                OverlappingInputs,
                "{out_ref:?} is both an input and a reference input; before protocol version 11 it can be only one"
            );
        }
    }
}
