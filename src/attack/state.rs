//! A continuing output, beside the input that it carries on from.

use super::edit::Unit;
use super::fields::{Field, counterparts, fields, int_of};
use super::honest::Honest;
use crate::context::Subject;
use crate::data::Data;
use crate::types::{Output, Utxo, ada};

/// Up to this much ada is taken to be in an output only because the ledger asks for some.
pub(super) const RIDER: i128 = ada(3) as i128;

pub(super) struct Transition<'a> {
    pub(super) index: usize,
    pub(super) input: &'a Utxo,
    pub(super) output: &'a Output,
    /// The new datum and its parts, each with what stood for it in the old one.
    pub(super) datum: Vec<(Field, Option<Data>)>,
    /// Whether the script's inputs and outputs pair off, none being merged or split.
    pub(super) one_to_one: bool,
}

impl<'a> Transition<'a> {
    pub(super) fn all(honest: &'a Honest) -> Vec<Self> {
        let mut found: Vec<Self> = Vec::new();
        for (index, output) in honest.outputs.iter().enumerate() {
            let holder = output.address.payment();
            let inputs: Vec<_> = honest
                .locked()
                .filter(|input| input.output.address.payment() == holder)
                .collect();
            let one_to_one = inputs.len()
                == honest
                    .outputs
                    .iter()
                    .filter(|other| other.address.payment() == holder)
                    .count();
            let pairs = inputs.into_iter().rev().map(|input| Self {
                index,
                input,
                output,
                datum: datum(honest, input, output),
                one_to_one,
            });
            let best = pairs.max_by_key(|pair| {
                let tokens = (output.value.tokens.iter())
                    .filter(|(asset, _)| pair.input.output.value.quantity(*asset) > 0);
                let kept = pair
                    .datum
                    .iter()
                    .filter(|(field, old)| old.as_ref() == Some(&field.data));
                (
                    tokens.count(),
                    kept.count(),
                    found.iter().all(|taken| taken.input != pair.input),
                )
            });
            found.extend(best);
        }
        found
    }

    /// How much more of `unit` the output holds than the input did.
    pub(super) fn inflow(&self, unit: &Unit) -> i128 {
        unit.held(&self.output.value) - unit.held(&self.input.output.value)
    }

    /// The inflow of everything that either holds, where it is not zero or a mere
    /// change in the ledger's minimum.
    pub(super) fn flows(&self) -> impl Iterator<Item = i128> {
        let (before, after) = (&self.input.output.value, &self.output.value);
        let has_funds = i128::from(before.lovelace.max(after.lovelace)) > RIDER;
        (Unit::all_in(before).chain(Unit::all_in(after)))
            .filter(move |unit| has_funds || *unit != Unit::Ada)
            .map(|unit| self.inflow(&unit))
            .filter(|inflow| *inflow != 0)
    }

    pub(super) fn pays_out(&self) -> bool {
        self.flows().any(|inflow| inflow < 0)
    }

    pub(super) fn changes_datum(&self) -> bool {
        self.datum
            .first()
            .is_some_and(|(whole, old)| old.as_ref() != Some(&whole.data))
    }

    /// The integers of the new datum, each with how much it grew. A new one grew from zero.
    pub(super) fn steps(&self) -> impl Iterator<Item = (&Field, i128)> {
        self.datum.iter().filter_map(|(field, old)| {
            let old = old.as_ref().map_or(Some(0), |old| int_of(&old.view()))?;
            Some((field, field.int()? - old))
        })
    }

    /// The integers that record a flow of this size.
    pub(super) fn accounts_of(&self, flow: i128) -> impl Iterator<Item = (&Field, i128)> {
        self.steps()
            .filter(move |(_, step)| flow != 0 && step.abs() == flow.abs())
    }

    /// Whether a step of this size follows from the transaction, as opposed to being chosen.
    pub(super) fn derives(&self, honest: &Honest, step: i128) -> bool {
        let minted = honest.mint().iter().map(|(_, quantity)| quantity);
        step.abs() == 1
            || self
                .flows()
                .chain(minted)
                .any(|flow| flow.abs() == step.abs())
    }

    /// Whether the datum has a number that rises and falls with what the script holds.
    pub(super) fn keeps_a_balance(&self) -> bool {
        self.steps()
            .any(|(_, step)| self.flows().any(|inflow| inflow == step))
    }

    /// Whether the datum counts something: a tick, or value that moves.
    pub(super) fn keeps_count(&self, honest: &Honest) -> bool {
        self.steps().any(|(_, step)| self.derives(honest, step))
    }
}

fn datum(honest: &Honest, input: &Utxo, output: &Output) -> Vec<(Field, Option<Data>)> {
    let run = honest.run(Subject::Spend(input.out_ref));
    let (Some(new), Some(run)) = (output.datum_value(), run) else {
        return Vec::new();
    };
    let parts = fields(new, run.datum_schema(), "datum");
    let olds = run
        .run
        .datum
        .as_ref()
        .map_or_else(|| vec![None; parts.len()], |old| counterparts(&parts, old));
    parts.into_iter().zip(olds).collect()
}
