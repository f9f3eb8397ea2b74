//! Choosing a paying wallet's outputs.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use smallvec::{SmallVec, smallvec};

use super::draft::Draft;
use super::funding::{lacking, least_change};
use super::{Assumption, SetupError};
use crate::scenario::Noted;
use crate::tx::Body;
use crate::types::{Address, Credential, Delta, OutRef, Utxo, Value, show_lovelace};
use crate::wording::grouped;

/// Nearly always one.
type Coins<T> = SmallVec<[T; 2]>;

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
            body.inputs.sort_unstable();
            let unused = (self.coins(wallet)?)
                .filter(|coin| body.inputs.binary_search(&coin.out_ref).is_err());
            let chosen = if let Some((asset, lacking)) = lacking(surplus) {
                cover(unused, lacking, |value| value.tokens.quantity(asset))
                    .map_err(|short| too_poor(wallet, format!("{} of {asset:?}", grouped(short))))?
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
                cover(unused, lacking.max(1), |value| value.lovelace.into()).map_err(|short| {
                    too_poor(
                        wallet,
                        format!(
                            "{} for the outputs, the fee and its change",
                            show_lovelace(short)
                        ),
                    )
                })?
            };
            let chosen: Coins<_> = (chosen.into_iter())
                .inspect(|coin| *surplus += &coin.output.value)
                .map(|coin| coin.out_ref)
                .collect();
            body.inputs.extend(&chosen);
            self.assumptions
                .extend(chosen.into_iter().map(Assumption::WalletInput));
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
                .filter(|coin| !chosen.contains(&coin.out_ref));
            let most = params.max_collateral_inputs;
            let more = (cover(unused, lacking, |value| value.lovelace.into()).ok())
                .filter(|more| (chosen.len() + more.len()) as u64 <= most)
                .ok_or_else(|| {
                    too_poor(
                        wallet,
                        format!(
                            "collateral: {} in at most {most} outputs",
                            show_lovelace(needed)
                        ),
                    )
                })?;
            for coin in more {
                held += &coin.output.value;
                chosen.push(coin.out_ref);
            }
        }
    }

    /// The wallet's outputs, less those that the test reads or keeps a script on.
    fn coins(&self, wallet: &Noted<Address>) -> Result<impl Iterator<Item = &Utxo>, SetupError> {
        let Some(owner @ Credential::Key(_)) = wallet.value.payment() else {
            let problem = format!("{:?} cannot pay: a wallet is held by a key", wallet.value);
            return Err(SetupError::new(wallet.at, problem));
        };
        Ok(self.ledger.iter_utxos_of(owner).filter(|coin| {
            coin.output.script.is_none()
                && self
                    .body
                    .reference_inputs
                    .binary_search(&coin.out_ref)
                    .is_err()
        }))
    }
}

/// The first coin that covers what is lacking, or else the largest ones that do together, or else
/// by how much all of them fall short.
fn cover<'a>(
    coins: impl Iterator<Item = &'a Utxo>,
    mut lacking: i128,
    worth: impl Fn(&Value) -> i128,
) -> Result<Coins<&'a Utxo>, i128> {
    let mut smaller = BinaryHeap::new();
    let mut seen = Vec::new();
    for coin in coins {
        match worth(&coin.output.value) {
            enough if enough >= lacking => return Ok(smallvec![coin]),
            0 => {}
            part => {
                smaller.push((part, Reverse(seen.len())));
                seen.push(coin);
            }
        }
    }
    let mut chosen = Coins::new();
    while lacking > 0 {
        let (part, Reverse(place)) = smaller.pop().ok_or(lacking)?;
        lacking -= part;
        chosen.push(seen[place]);
    }
    Ok(chosen)
}

fn too_poor(wallet: &Noted<Address>, lacking: String) -> SetupError {
    let problem = format!(
        "{:?} is short of {lacking}; fund it with `env.wallet(..)`",
        wallet.value
    );
    SetupError::new(wallet.at, problem)
}
