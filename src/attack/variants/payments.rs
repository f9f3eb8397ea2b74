//! Removing, lowering and redirecting each payment.

use super::Setting;
use crate::attack::Attack;
use crate::attack::edit::{Unit, attacker, edit_datum, other_name, other_policy, stolen, swapped};
use crate::attack::fields::{fields, replaced};
use crate::attack::honest::Honest;
use crate::attack::state::RIDER;
use crate::attack::trials::{Trials, Variant};
use crate::data::Data;
use crate::types::{Credential, Output, Stake};

/// Returns the payments that the scripts insist on for a payee who need not agree.
pub(super) fn attack(trials: &mut Trials<'_>, setting: &Setting<'_>) -> Vec<usize> {
    let honest = setting.honest;
    let mut dues = Vec::new();
    for (index, output) in honest.outputs.iter().enumerate() {
        let Some(payee) = output
            .address
            .payment()
            .filter(|_| !honest.continues(output) && !honest.opens(output))
        else {
            continue;
        };
        let named = honest.terms.names(payee.as_bytes());
        let owed = named && !setting.authority.speaks_for(honest, payee);
        let payment = Payment {
            honest,
            index,
            output,
            payee,
            owed,
        };
        let removed = honest.scenario().without_output(index);
        let harmful = owed && !payment.is_voluntary();
        let removal = Attack::RemovePayment.by(
            format!(
                "output {index}, {:?} to {payee:?}, is left out",
                output.value
            ),
            removed,
        );
        if trials
            .run(removal.harmful_if(harmful, format!("{payee:?} need not be paid")))
            .accepted()
        {
            continue;
        }
        dues.extend(owed.then_some(index));
        trials.finds_any(payment.redirected());
        for unit in Unit::all_in(&output.value) {
            if !trials.finds_any(payment.lowered(&unit)) {
                trials.finds_any(payment.counterfeited(&unit));
            }
        }
        trials.finds_any(payment.stranded());
    }
    dues
}

struct Payment<'a> {
    honest: &'a Honest,
    index: usize,
    output: &'a Output,
    payee: Credential,
    /// Whether the terms name the payee, who need not agree to the transaction.
    owed: bool,
}

impl Payment<'_> {
    /// Whether it is the payee's own change, or an extra beside a payment that is checked.
    fn is_voluntary(&self) -> bool {
        let honest = self.honest;
        let is_theirs = |output: &Output| output.address.payment() == Some(self.payee);
        let brought = honest
            .inputs
            .iter()
            .filter(|input| is_theirs(&input.output) && !honest.funding.contains(&input.out_ref));
        let is_change = Unit::all_in(&self.output.value).all(|unit| {
            brought
                .clone()
                .map(|input| unit.held(&input.output.value))
                .sum::<i128>()
                >= unit.held(&self.output.value)
        });
        let mut others = honest
            .outputs
            .iter()
            .enumerate()
            .filter(|(index, other)| *index != self.index && is_theirs(other));
        is_change
            || (self.output.value.tokens.is_empty()
                && !self.is_stated(self.output.value.lovelace.into())
                && others.any(|(index, _)| {
                    honest
                        .probe(honest.scenario().without_output(index))
                        .rejected()
                }))
    }

    /// Whether the terms spell the amount out, so that it is not a generous one.
    fn is_stated(&self, amount: i128) -> bool {
        let factors = || {
            self.honest
                .terms
                .ints()
                .map(|(value, _)| value)
                .filter(|value| *value > 1)
        };
        let minted = self
            .honest
            .mint()
            .iter()
            .map(|(_, quantity)| quantity.abs());
        let gives = |one: i128, other: i128| one.checked_mul(other) == Some(amount);
        // A sum with interest, in percent or in basis points.
        let accrues = |sum: i128, rate: i128| {
            [100, 10_000]
                .iter()
                .any(|whole| rate < *whole && sum + sum * rate / whole == amount)
        };
        let adds_up = |one: i128, other: i128| {
            one.min(other) > RIDER / 10 && (one + other == amount || one - other == amount)
        };
        // A price may be shared out among several payees.
        let is_named = |output: &&Output| {
            let payee = output
                .address
                .payment()
                .filter(|_| !self.honest.continues(output));
            payee.is_some_and(|payee| self.honest.terms.names(payee.as_bytes()))
        };
        let shares = self.honest.outputs.iter().filter(is_named);
        let total = shares.map(|output| i128::from(output.value.lovelace)).sum();
        self.honest.terms.states(amount)
            || (amount == self.output.value.lovelace.into() && self.honest.terms.states(total))
            || factors().any(|one| factors().any(|other| adds_up(one, other)))
            || factors().any(|one| {
                factors()
                    .chain(minted.clone())
                    .any(|other| gives(one, other) || accrues(one, other))
            })
    }

    fn redirected(&self) -> Vec<Variant> {
        let Self {
            honest,
            index,
            output,
            payee,
            owed,
        } = *self;
        let harm = format!("{payee:?} need not be the one who is paid");
        let away = honest.with_output(index, stolen(output.clone()));
        let claimed = away.clone().claiming(
            &Data::bytes(payee.as_bytes()),
            &Data::bytes(attacker().hash()),
        );
        let change = format!("output {index} goes to the attacker in place of {payee:?}");
        let stake_is_named = matches!(output.address.stake(), Some(Stake::Credential(stake)) if stake != payee && honest.terms.names(stake.as_bytes()));
        let restaked = honest.with_output(index, output.clone().staked(attacker()));
        vec![
            Attack::RedirectPayment
                .by(&change, away)
                .harmful_if(owed, &harm),
            Attack::RedirectPayment
                .by(format!("{change}, and the redeemer says so"), claimed)
                .harmful_if(owed, harm),
            (Attack::RedirectPayment.by(
                format!("output {index} has the attacker's staking credential"),
                restaked,
            ))
            .harmful_if(
                owed && stake_is_named,
                format!("{payee:?} is paid at an address whose rewards are the attacker's"),
            ),
        ]
    }

    fn lowered(&self, unit: &Unit) -> Vec<Variant> {
        let Self {
            honest,
            index,
            output,
            payee,
            owed,
        } = *self;
        let paid = unit.held(&output.value);
        let least = if *unit == Unit::Ada {
            honest.least_ada(output)
        } else {
            0
        };
        let is_rider = *unit == Unit::Ada && paid <= RIDER;
        let stated = self.is_stated(paid) && (!is_rider || output.value.tokens.is_empty());
        // An amount that the terms do not spell out may be generous: what counts is the price asked.
        // A small constant is only a floor.
        let is_priced = (honest.reads().demanded(index, paid))
            .is_some_and(|price| price > 1 && (price > paid / 4 || self.is_stated(price)));
        let is_short = stated || !(is_rider || is_priced);
        let mut amounts = vec![
            (paid - 1, stated),
            ((paid / 2).max(least), is_short),
            (least, is_short),
        ];
        amounts.retain(|(amount, _)| (least..paid).contains(amount));
        amounts.dedup_by(|later, earlier| {
            earlier.1 |= later.0 == earlier.0 && later.1;
            later.0 == earlier.0
        });
        let is_claimed = honest.claims(|field| field.int() == Some(paid));
        let mut variants = Vec::new();
        for (amount, harmful) in amounts {
            let change = format!(
                "output {index} pays {payee:?} {} in place of {}",
                unit.show(amount),
                unit.show(paid)
            );
            let lowered = honest.with_output(index, unit.set(output.clone(), amount));
            let claimed = is_claimed.then(|| {
                (
                    format!("{change}, and the redeemer says so"),
                    lowered
                        .clone()
                        .claiming(&Data::int(paid), &Data::int(amount)),
                    stated,
                )
            });
            for (change, scenario, harmful) in
                [(change, lowered, harmful)].into_iter().chain(claimed)
            {
                variants.push(
                    Attack::LowerPayment
                        .by(change, scenario)
                        .harmful_if(owed && harmful, format!("{payee:?} can be underpaid")),
                );
            }
        }
        variants
    }

    fn counterfeited(&self, unit: &Unit) -> Vec<Variant> {
        let Self {
            honest,
            index,
            output,
            payee,
            owed,
        } = *self;
        let Unit::Token(asset) = unit else {
            return Vec::new();
        };
        let fakes = [
            (other_policy(asset), true),
            (other_name(asset), honest.terms.names(&asset.name)),
        ];
        let variant = |(fake, harmful)| {
            let scenario =
                honest.supplied(honest.with_output(index, swapped(output.clone(), asset, &fake)));
            (Attack::SwapToken.by(
                format!("output {index} pays {fake:?} in place of {asset:?}"),
                scenario,
            ))
            .harmful_if(
                owed && harmful,
                format!("{payee:?} can be paid in the wrong token"),
            )
        };
        fakes.map(variant).into()
    }

    /// A payment to a script is only as good as the datum that says whose it is.
    fn stranded(&self) -> Vec<Variant> {
        let Self {
            honest,
            index,
            output,
            payee,
            owed,
        } = *self;
        let (Credential::Script(_), Some(datum)) = (payee, output.datum_value()) else {
            return Vec::new();
        };
        let parts = fields(datum, None, "datum");
        let owners: Vec<_> = parts
            .iter()
            .filter(|part| {
                part.bytes()
                    .is_some_and(|bytes| bytes.len() == 28 && honest.terms.names(bytes))
            })
            .collect();
        let harm = format!("the funds reach {payee:?} without the datum that says whose they are");
        let dropped = Attack::DropDatum.by(
            format!("output {index} has no datum"),
            honest.with_output(index, output.clone().without_datum()),
        );
        let mut variants = vec![dropped.harmful_if(owed && !owners.is_empty(), &harm)];
        for owner in owners {
            let changed = edit_datum(output.clone(), |datum| {
                replaced(datum, &owner.path, Data::bytes(attacker().hash()))
            });
            let change = format!("{} of output {index} names the attacker", owner.label);
            variants.push(
                Attack::ChangeDatum
                    .by(change, honest.with_output(index, changed))
                    .harmful_if(owed, &harm),
            );
        }
        variants
    }
}
