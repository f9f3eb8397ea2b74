//! Inputs, and the outputs that enter the ledger because a scenario takes them for granted.

use super::draft::{Draft, check_output, with_min_ada};
use super::{Assumption, SetupError, sponsor};
use crate::ledger::{Fact, Ledger};
use crate::scenario::{Caller, Input};
use crate::types::{Address, OutRef, Output, Tokens, Value, ada};

/// What a given holds when it states no amount, unless its minimum is more.
const USUAL_LOVELACE: u64 = ada(2);

impl Draft<'_> {
    pub(super) fn state_inputs(&mut self) -> Result<(), SetupError> {
        let parts = self.parts;
        self.body.inputs = self.enter_all(&parts.inputs, "an input")?;
        self.body.reference_inputs =
            self.enter_all(&parts.reference_inputs, "a reference input")?;
        if let Some(collateral) = &parts.collateral {
            self.body.collateral = self.enter_all(collateral, "collateral")?;
        }
        for input in parts.inputs.iter().chain(parts.collateral.iter().flatten()) {
            let out_ref = input.value.out_ref;
            if let Some(Output {
                address: Address::Byron(_),
                ..
            }) = self.ledger.utxo(out_ref)
            {
                let problem = format!(
                    "{out_ref:?} is at a Byron address, for which a scenario cannot sign; build \
                     that transaction elsewhere and give it to `submit_cbor`"
                );
                return Err(SetupError::new(input.at, problem));
            }
        }
        if parts.payer.is_none() {
            self.supply_burnt_tokens()?;
        }
        Ok(())
    }

    /// Enters the givens among `inputs`, and gives all the references in the ledger's order.
    fn enter_all(&mut self, inputs: &[Input], role: &str) -> Result<Vec<OutRef>, SetupError> {
        let mut sorted = Vec::new();
        for Input { value: source, at } in inputs {
            let out_ref = source.out_ref;
            let Err(place) = sorted.binary_search(&out_ref) else {
                return Err(SetupError::new(
                    at,
                    format!("{out_ref:?} is already {role}"),
                ));
            };
            sorted.insert(place, out_ref);
            if let Some(output) = &source.given
                && enter_given(self.ledger, out_ref, output, at)?
            {
                self.assumptions
                    .push(Assumption::Given(Fact::Utxo(out_ref)));
            }
        }
        Ok(sorted)
    }

    fn supply_burnt_tokens(&mut self) -> Result<(), SetupError> {
        let inputs = || {
            self.body
                .inputs
                .iter()
                .filter_map(|input| self.ledger.utxo(*input))
        };
        let tokens: Tokens = (self.body.mint.iter())
            .filter(|(_, minted)| *minted < 0)
            .map(|(asset, minted)| {
                let held: i128 = inputs()
                    .map(|input| input.value.tokens.quantity(asset))
                    .sum();
                (
                    asset.clone(),
                    minted.saturating_neg().saturating_sub(held).max(0),
                )
            })
            .collect();
        if !tokens.is_empty() {
            let out_ref = sponsor::burn_input(self.ledger);
            let mut output = Output::to(sponsor::sponsor());
            output.value = Value {
                lovelace: 0,
                tokens,
            };
            enter_given(self.ledger, out_ref, &output, self.parts.origin)?;
            self.body.inputs.push(out_ref);
            self.assumptions
                .push(Assumption::Given(Fact::Utxo(out_ref)));
        }
        Ok(())
    }
}

/// Puts a given on the ledger unless it is or has been there, and says whether it did.
pub(crate) fn enter_given(
    ledger: &mut Ledger,
    out_ref: OutRef,
    stated: &Output,
    at: Caller,
) -> Result<bool, SetupError> {
    check_output(stated, at)?;
    let mut output = stated.clone();
    output.address.default_network(ledger.chain().network());
    let unstated = !output.lovelace_stated && output.value.lovelace == 0;
    if let Some(present) = ledger.utxo(out_ref) {
        if unstated {
            output.value.lovelace = present.value.lovelace;
        }
        if *present == output {
            return Ok(false);
        }
        let problem = format!(
            "{out_ref:?} is given as {output:?}, but is already on the ledger as {present:?}; \
             give it another name"
        );
        return Err(SetupError::new(at, problem));
    }
    if ledger.history.knows(Fact::Utxo(out_ref)) {
        return Ok(false);
    }
    if unstated {
        output = with_min_ada(output.lovelace(USUAL_LOVELACE), ledger.params()).output;
    } else if output.value.lovelace == 0 {
        let problem = format!(
            "{out_ref:?} is given with no ada, which no output on a chain can have; state some"
        );
        return Err(SetupError::new(at, problem));
    }
    ledger.insert_utxo(output.given_at(out_ref));
    Ok(true)
}
