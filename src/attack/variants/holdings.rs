//! Taking ada or tokens from a continuing output.

use super::time;
use crate::attack::authority::Custody;
use crate::attack::edit::{Unit, edit_datum, other_name, other_policy, swapped};
use crate::attack::fields::replaced;
use crate::attack::honest::Honest;
use crate::attack::state::Transition;
use crate::attack::trials::{Trials, Variant};
use crate::attack::{Attack, words};
use crate::data::Data;
use crate::scenario::Scenario;
use crate::types::ada;

/// Ada above the ledger's minimum that is taken for a rounded deposit, and not for funds.
const SLACK: i128 = ada(2) as i128;
/// The same, where only the party who put it there can take it.
const OWN_DEPOSIT: i128 = ada(10) as i128;
const MOST_UNITS: usize = 16;

pub(super) fn attack(trials: &mut Trials<'_>, transition: &Transition<'_>, custody: Custody) {
    let honest = trials.honest;
    for unit in Unit::all_in(&transition.output.value).take(MOST_UNITS) {
        let (before, after) = (
            unit.held(&transition.input.output.value),
            unit.held(&transition.output.value),
        );
        let least = if unit == Unit::Ada {
            honest.least_ada(transition.output)
        } else {
            0
        };
        let holding = Holding {
            honest,
            transition,
            custody,
            unit,
            before,
            after,
            least,
        };
        if !trials.finds_any(holding.taken().into_iter().chain(holding.overdrawn())) {
            trials.finds_any(holding.counterfeited());
        }
    }
}

/// How much of one thing the script holds, before and after.
struct Holding<'a> {
    honest: &'a Honest,
    transition: &'a Transition<'a>,
    custody: Custody,
    unit: Unit,
    before: i128,
    after: i128,
    least: i128,
}

impl Holding<'_> {
    fn leaving(&self, amount: i128) -> Scenario {
        self.honest.with_output(
            self.transition.index,
            self.unit.set(self.transition.output.clone(), amount),
        )
    }

    fn variant(&self, amount: i128, scenario: Scenario, also: &str, harmful: bool) -> Variant {
        let attack = if self.unit == Unit::Ada {
            Attack::TakeAda
        } else {
            Attack::TakeToken
        };
        let (index, unit) = (self.transition.index, &self.unit);
        let change = format!(
            "the continuing output {index} holds {} in place of {}{also}",
            unit.show(amount),
            unit.show(self.after)
        );
        attack.by(change, scenario).harmful_if(
            harmful && self.custody != Custody::Owned,
            "the script can be left with less than it is due",
        )
    }

    /// Whether so much is more than a rounded deposit.
    fn is_substantial(&self, amount: i128) -> bool {
        match (&self.unit, self.custody) {
            (Unit::Token(_), _) => amount > 0,
            (Unit::Ada, Custody::Sole) => amount > OWN_DEPOSIT,
            (Unit::Ada, _) => amount > SLACK,
        }
    }

    /// Whether it is wrong that only `left` stays, with everything else as it was.
    fn is_too_little(&self, left: i128) -> bool {
        let Self {
            honest,
            transition,
            before,
            after,
            ..
        } = *self;
        let inflow = after - before;
        if transition.one_to_one && inflow != 0 {
            let is_claimed = self.custody != Custody::Sole
                && honest.claims(|field| field.int() == Some(inflow.abs()));
            let is_agreed = (self.custody == Custody::Public || inflow > 0)
                && honest.terms.states(inflow.abs());
            if transition.accounts_of(inflow).next().is_some() || is_claimed || is_agreed {
                return true;
            }
        }
        if inflow < 0 {
            return self.is_substantial(after - left)
                && left <= self.least.max(1)
                && self.exceeds_the_terms(before - left);
        }
        let gets_something = transition.pays_out()
            || !honest.mint().is_empty()
            || (transition.changes_datum() && self.custody != Custody::Sole);
        self.is_substantial(before - left)
            || (gets_something && self.is_substantial(inflow) && left <= before + inflow / 2)
    }

    /// Whether taking so much is more than the submitter can be entitled to.
    fn exceeds_the_terms(&self, taken: i128) -> bool {
        let Self {
            honest,
            transition,
            before,
            after,
            ..
        } = *self;
        if honest.terms.limits().any(|limit| limit >= taken) {
            return false;
        }
        self.custody == Custody::Public
            || transition.flows().any(|inflow| inflow > 0)
            || time::is_under_way(honest)
            || honest.terms.ints().any(|(amount, term)| {
                (before - after..taken).contains(&amount)
                    && (words::AMOUNT.mark(&term.field.name) || !words::TIME.mark(&term.field.name))
                    && amount < before - SLACK.min(self.least * 2)
            })
    }

    fn taken(&self) -> Vec<Variant> {
        let Self {
            before,
            after,
            least,
            ..
        } = *self;
        let mut amounts = vec![
            after - 1,
            before + (after - before) / 2,
            before,
            before / 2,
            least.max(1),
            least,
        ];
        amounts.retain(|amount| (least..after).contains(amount));
        amounts.sort_unstable_by(|one, other| other.cmp(one));
        amounts.dedup();
        amounts
            .into_iter()
            .map(|amount| {
                self.variant(amount, self.leaving(amount), "", self.is_too_little(amount))
            })
            .collect()
    }

    /// Takes more with books that agree: the datum and the redeemer record what really moves.
    fn overdrawn(&self) -> Option<Variant> {
        let Self {
            honest,
            transition,
            before,
            after,
            least,
            ..
        } = *self;
        let inflow = after - before;
        let accounts: Vec<_> = transition.accounts_of(inflow).collect();
        let is_claimed = inflow != 0 && honest.claims(|field| field.int() == Some(inflow.abs()));
        // A deposit turns negative, and a withdrawal takes all.
        let left = if inflow > 0 {
            (before - inflow).max(least)
        } else {
            least
        };
        if !transition.one_to_one
            || (accounts.is_empty() && !is_claimed)
            || left >= before.min(after)
        {
            return None;
        }
        let moved = left - before;
        let (mut output, mut goes_negative) =
            (self.unit.set(transition.output.clone(), left), false);
        let mut claims = vec![(inflow.abs(), moved * inflow.signum())];
        for (field, step) in &accounts {
            let value = field.int()? - step + moved * (step / inflow);
            goes_negative |= value < 0;
            // A redeemer may state the new total, as a bid does, and not the difference.
            claims.extend(field.int().map(|total| (total, value)));
            output = edit_datum(output, |datum| {
                replaced(datum, &field.path, Data::int(value))
            });
        }
        let claim = |scenario: Scenario| {
            claims.iter().fold(scenario, |scenario, (old, new)| {
                scenario.claiming(&Data::int(*old), &Data::int(*new))
            })
        };
        // Whoever was paid what left is paid what leaves now.
        let mut scenario = honest.with_output(transition.index, output);
        let payment = (honest.outputs.iter().enumerate())
            .find(|(_, paid)| !honest.continues(paid) && self.unit.held(&paid.value) == -inflow);
        if let Some((index, paid)) = payment {
            scenario =
                scenario.replace_output(index, honest.viable(self.unit.set(paid.clone(), -moved)));
        }
        let harmful = match inflow > 0 {
            true => self.custody != Custody::Sole,
            false => goes_negative || self.exceeds_the_terms(-moved),
        };
        let also = if accounts.is_empty() {
            ", and the redeemer says so"
        } else {
            ", and the datum and the redeemer say so"
        };
        Some(self.variant(left, claim(scenario), also, harmful))
    }

    fn counterfeited(&self) -> Vec<Variant> {
        let (honest, &Transition { index, output, .. }) = (self.honest, self.transition);
        let Unit::Token(asset) = &self.unit else {
            return Vec::new();
        };
        if !honest.probe(self.leaving(0)).rejected() {
            return Vec::new();
        }
        // Nobody can get another name under a policy that mints only one.
        let fakes = [
            (other_policy(asset), true),
            (
                other_name(asset),
                honest.terms.holding(asset.name.as_bytes()).next().is_some(),
            ),
        ];
        let variant = |(fake, harmful)| {
            let scenario =
                honest.supplied(honest.with_output(index, swapped(output.clone(), asset, &fake)));
            (Attack::SwapToken.by(
                format!("the continuing output {index} holds {fake:?} in place of {asset:?}"),
                scenario,
            ))
            .harmful_if(
                harmful && self.custody != Custody::Owned,
                "the script's tokens can be swapped for others",
            )
        };
        fakes.map(variant).into()
    }
}
