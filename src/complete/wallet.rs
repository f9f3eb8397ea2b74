//! Choosing a paying wallet's outputs.

use super::draft::Draft;
use super::funding::{lacking, least_change};
use super::{Assumption, SetupError};
use crate::scenario::Noted;
use crate::tx::Body;
use crate::types::{Address, Credential, Delta, OutRef, Output, Value, grouped, show_lovelace};

impl Draft<'_> {
    /// Adds inputs until nothing is lacking and the change can stand as an output.
    pub(super) fn select_inputs(
        &mut self,
        wallet: &Noted<Address>,
        body: &mut Body,
        surplus: &mut Delta,
        payer: &Address,
    ) -> Result<(), SetupError> {
        loop {
            let unused = self
                .coins(wallet)?
                .filter(|(coin, _)| !body.inputs.contains(coin));
            let (coin, output) = if let Some((asset, lacking)) = lacking(surplus) {
                best(unused, lacking, |value| value.tokens.quantity(asset))
                    .ok_or_else(|| too_poor(wallet, format!("{} of {asset:?}", grouped(lacking))))?
            } else {
                let least = if surplus.is_zero() {
                    0
                } else {
                    least_change(payer, surplus, self.ledger.params())
                };
                let lacking = least - surplus.lovelace;
                if lacking <= 0 && !body.inputs.is_empty() {
                    return Ok(());
                }
                best(unused, lacking, |value| value.lovelace.into()).ok_or_else(|| {
                    too_poor(
                        wallet,
                        format!(
                            "{} for the outputs, the fee and its change",
                            show_lovelace(lacking)
                        ),
                    )
                })?
            };
            *surplus += &output.value;
            body.inputs.push(coin);
            self.assumptions.push(Assumption::WalletInput(coin));
        }
    }

    /// Outputs that cover `at_stake` and a return, with what they hold together.
    pub(super) fn select_collateral(
        &self,
        wallet: &Noted<Address>,
        at_stake: u64,
        payer: &Address,
    ) -> Result<(Vec<OutRef>, Value), SetupError> {
        let params = self.ledger.params();
        let (mut chosen, mut held) = (Vec::new(), Value::default());
        loop {
            let needed = i128::from(at_stake) + least_change(payer, &held.clone().into(), params);
            let lacking = needed - i128::from(held.lovelace);
            if lacking <= 0 {
                chosen.sort_unstable();
                return Ok((chosen, held));
            }
            let unused = self
                .coins(wallet)?
                .filter(|(coin, _)| !chosen.contains(coin));
            let (coin, output) = best(unused, lacking, |value| value.lovelace.into())
                .filter(|_| (chosen.len() as u64) < params.max_collateral_inputs)
                .ok_or_else(|| {
                    too_poor(wallet, format!("{} for collateral", show_lovelace(lacking)))
                })?;
            held += &output.value;
            chosen.push(coin);
        }
    }

    /// The wallet's outputs, less those that the test reads or keeps a script on.
    fn coins(
        &self,
        wallet: &Noted<Address>,
    ) -> Result<impl Iterator<Item = (OutRef, &Output)>, SetupError> {
        let Some(owner @ Credential::Key(_)) = wallet.value.payment() else {
            let problem = format!("{:?} cannot pay: a wallet is held by a key", wallet.value);
            return Err(SetupError::new(wallet.at, problem));
        };
        Ok(self
            .ledger
            .iter_utxos_of(owner)
            .map(|utxo| (utxo.out_ref, &utxo.output))
            .filter(|(coin, output)| {
                output.script.is_none() && self.body.reference_inputs.binary_search(coin).is_err()
            }))
    }
}

/// The first coin that covers what is lacking, or else the one that comes closest.
fn best<'a>(
    coins: impl Iterator<Item = (OutRef, &'a Output)>,
    lacking: i128,
    worth: impl Fn(&Value) -> i128,
) -> Option<(OutRef, &'a Output)> {
    let (mut closest, mut most) = (None, 0);
    for coin in coins {
        let worth = worth(&coin.1.value);
        if worth >= lacking {
            return Some(coin);
        }
        if worth > most {
            (closest, most) = (Some(coin), worth);
        }
    }
    closest
}

fn too_poor(wallet: &Noted<Address>, lacking: String) -> SetupError {
    let problem = format!(
        "{:?} is short of {lacking}; fund it with `env.wallet(..)`",
        wallet.value
    );
    SetupError::new(wallet.at, problem)
}
