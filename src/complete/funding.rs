//! Balancing a body: the payer's inputs, the change and the collateral.

use super::draft::{Draft, with_min_ada};
use super::{Assumption, SetupError, sponsor};
use crate::ledger::{Rule, RuleSet, imbalance};
use crate::tx::{Body, SizedOutput, value_size};
use crate::types::{Address, Asset, Delta, OutRef, Output, Params, Value, ada};
use crate::wording::grouped;

/// The sponsor's input is a multiple of this, so that it stays the same while the fee settles.
const SPONSOR_ROUND: u64 = ada(100);

/// What stays the same in every attempt to pay for a draft.
pub(super) struct Funding {
    pub(super) payer: Address,
    /// What the stated inputs leave after the stated outputs, before the fee.
    pub(super) surplus: Delta,
    needs_collateral: bool,
    /// How many of the draft's assumptions come before those of funding.
    stated_assumptions: usize,
}

impl Draft<'_> {
    pub(super) fn plan_funding(
        &self,
        runs_scripts: bool,
        waived: RuleSet,
    ) -> Result<Funding, SetupError> {
        let wallet = self.parts.payer.as_ref();
        let mut payer = wallet.map_or_else(|| sponsor().into(), |wallet| wallet.value.clone());
        payer.default_network(self.ledger.chain().network());
        let mut surplus = imbalance(self.ledger, &self.body);
        if let Some((asset, lacking)) = lacking(&surplus) {
            // With an input gone, the ledger's refusal says more than the tokens that went with it.
            let input_is_gone = self
                .body
                .inputs
                .iter()
                .any(|input| self.ledger.utxo(*input).is_none());
            if input_is_gone || (wallet.is_none() && waived.contains(Rule::ValueNotConserved)) {
                let left = surplus.tokens.iter().filter(|(_, quantity)| *quantity > 0);
                surplus.tokens = left
                    .map(|(asset, quantity)| (asset.clone(), quantity))
                    .collect();
            } else if wallet.is_none() {
                return Err(self.unsupplied(asset, lacking));
            }
        }
        Ok(Funding {
            payer,
            surplus,
            needs_collateral: runs_scripts && self.parts.collateral.is_none(),
            stated_assumptions: self.assumptions.len(),
        })
    }

    /// The draft's body with this fee paid.
    pub(super) fn funded(&mut self, funding: &Funding, fee: u64) -> Result<Body, SetupError> {
        self.assumptions.truncate(funding.stated_assumptions);
        let mut body = self.body.clone();
        body.fee = fee;
        let mut surplus = funding.surplus.clone();
        surplus.lovelace -= i128::from(fee);
        let percentage = u128::from(self.ledger.params().collateral_percentage);
        let at_stake =
            u64::try_from((u128::from(fee) * percentage).div_ceil(100)).unwrap_or(u64::MAX);
        let at_stake = funding.needs_collateral.then_some(at_stake);

        let collateral = match &self.parts.payer {
            Some(wallet) => {
                self.select_inputs(wallet, &mut body, &mut surplus, &funding.payer)?;
                at_stake
                    .map(|at_stake| self.select_collateral(wallet, at_stake, &funding.payer))
                    .transpose()?
            }
            None => {
                let (input, held) = self.sponsor_input(&funding.payer, &surplus, at_stake)?;
                surplus += &held;
                body.inputs.push(input);
                Some((vec![input], held))
            }
        };
        body.inputs.sort_unstable();

        for output in change(&funding.payer, &surplus, self.ledger.params()) {
            self.assumptions
                .push(Assumption::Change(body.outputs.len()));
            body.outputs.push(output);
        }
        if let (Some(at_stake), Some((inputs, mut held))) = (at_stake, collateral) {
            held.lovelace -= at_stake;
            body.collateral = inputs;
            body.total_collateral = Some(at_stake);
            body.collateral_return = Some(SizedOutput::new(Output::to(&funding.payer).value(held)));
            self.assumptions.push(Assumption::Collateral);
        }
        Ok(body)
    }

    /// Puts an output on the ledger that covers the shortfall, the change and the collateral.
    fn sponsor_input(
        &mut self,
        payer: &Address,
        surplus: &Delta,
        at_stake: Option<u64>,
    ) -> Result<(OutRef, Value), SetupError> {
        let needed = least_change(payer, surplus, self.ledger.params())
            + i128::from(at_stake.unwrap_or(0))
            + (-surplus.lovelace).max(0);
        let lovelace = (u64::try_from(needed).ok())
            .and_then(|needed| needed.checked_add(SPONSOR_ROUND / 2))
            .and_then(|needed| needed.checked_next_multiple_of(SPONSOR_ROUND))
            .ok_or_else(|| {
                let problem = format!(
                    "the transaction needs {} lovelace, more than an input can hold",
                    grouped(needed)
                );
                SetupError::new(self.parts.origin, problem)
            })?;
        let input = sponsor::funds_input(self.ledger);
        if self
            .ledger
            .utxo(input)
            .is_none_or(|held| held.value.lovelace != lovelace)
        {
            self.ledger
                .insert_utxo(Output::to(payer).lovelace(lovelace).given_at(input));
        }
        self.assumptions.push(Assumption::SponsorInput(input));
        Ok((input, lovelace.into()))
    }

    fn unsupplied(&self, asset: &Asset, lacking: i128) -> SetupError {
        let needs_it = self
            .parts
            .outputs
            .iter()
            .find(|output| output.value.value.quantity(asset) > 0);
        SetupError::new(
            needs_it.map_or(self.parts.origin, |output| output.at),
            format!(
                "the outputs need {} more of {asset:?} than the inputs and the mint supply, and \
                 the sponsor brings only ada; mint it, use `.paid_by(..)`, or add \
                 `.input(Output::to(key(\"holder\")).token(asset, {lacking}).given(\"tokens\"))`",
                grouped(lacking)
            ),
        )
    }
}

/// The first token of which there is too little, and by how much.
pub(super) fn lacking(surplus: &Delta) -> Option<(&Asset, i128)> {
    let (asset, quantity) = surplus.tokens.iter().find(|(_, quantity)| *quantity < 0)?;
    Some((asset, quantity.saturating_neg()))
}

/// The lovelace that the change for `surplus` must hold.
pub(super) fn least_change(payer: &Address, surplus: &Delta, params: &Params) -> i128 {
    (bundles(surplus, params).into_iter())
        .map(|bundle| with_min_ada(Output::to(payer).value(bundle), params))
        .map(|sized| i128::from(sized.output.value.lovelace))
        .sum()
}

/// The outputs that return `surplus`: several if its tokens do not fit one, none if it is nothing.
fn change(payer: &Address, surplus: &Delta, params: &Params) -> Vec<SizedOutput> {
    if surplus.is_zero() {
        return Vec::new();
    }
    let mut bundles = bundles(surplus, params);
    let mut last = bundles.pop().unwrap_or_default();
    let mut outputs: Vec<_> = (bundles.into_iter())
        .map(|bundle| with_min_ada(Output::to(payer).value(bundle), params))
        .collect();
    let placed: i128 = outputs
        .iter()
        .map(|sized| i128::from(sized.output.value.lovelace))
        .sum();
    last.lovelace = (surplus.lovelace - placed).clamp(0, u64::MAX.into()) as u64;
    outputs.push(SizedOutput::new(Output::to(payer).value(last)));
    outputs
}

/// The surplus tokens, split so that each part fits an output; always at least one part.
fn bundles(surplus: &Delta, params: &Params) -> Vec<Value> {
    // The most that the amount of ada adds to a value's size.
    const LOVELACE_BYTES: u64 = 8;
    let entries: Vec<_> = surplus.tokens.iter().collect();
    let mut per_bundle = entries.len().max(1);
    loop {
        let mut bundles: Vec<_> = (entries.chunks(per_bundle))
            .map(|chunk| Value {
                lovelace: 0,
                tokens: chunk
                    .iter()
                    .map(|&(asset, quantity)| (asset.clone(), quantity))
                    .collect(),
            })
            .collect();
        let fits = |bundle| value_size(bundle) as u64 + LOVELACE_BYTES <= params.max_value_size;
        if per_bundle == 1 || bundles.iter().all(fits) {
            bundles.resize_with(bundles.len().max(1), Value::default);
            return bundles;
        }
        per_bundle = per_bundle.div_ceil(2);
    }
}
