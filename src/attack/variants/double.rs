//! Spending a second input of the script on the strength of what was done for the first.

use super::Setting;
use crate::attack::Attack;
use crate::attack::authority::Custody;
use crate::attack::edit::{Place, edit_datum, other_name, other_policy, swapped};
use crate::attack::fields::{Field, fields, replaced, substituted};
use crate::attack::honest::Honest;
use crate::attack::trials::{Trials, Variant};
use crate::context::Subject;
use crate::data::{Data, DataView};
use crate::scenario::Scenario;
use crate::types::{Asset, OutRef, Output, Utxo, key};

const MOST_INPUTS: usize = 4;
const MOST_REDEEMERS: usize = 12;

pub(super) fn attack(trials: &mut Trials<'_>, setting: &Setting<'_>, dues: &[usize]) {
    let honest = setting.honest;
    for input in honest.locked().take(MOST_INPUTS) {
        let mut variants = Vec::new();
        for place in [Place::Last, Place::First] {
            let Some(twin) = Twin::of(honest, input, place) else {
                continue;
            };
            let for_nothing = twin.for_nothing(setting, dues);
            let repointed = twin.repointed(&for_nothing);
            variants.push(for_nothing);
            variants.extend(repointed);
            if honest.outputs.len() > 1 || !honest.mint().is_empty() {
                variants.extend(dues.iter().map(|&shared| twin.sharing(setting, shared)));
            }
            variants.extend(twin.of_another_owner(setting));
        }
        trials.finds_any(variants);
    }
}

/// A second output like a spent one. What was unique about the first differs in it.
struct Twin<'a> {
    honest: &'a Honest,
    first: &'a Utxo,
    at: OutRef,
    /// Each one-of-a-kind token of the first, with the second's.
    tokens: Vec<(Asset, Asset)>,
}

impl<'a> Twin<'a> {
    /// There is none if the scripts fix a token that only the first can hold.
    fn of(honest: &'a Honest, first: &'a Utxo, place: Place) -> Option<Self> {
        let terms = &honest.terms;
        let mut tokens = Vec::new();
        for (asset, _) in first
            .output
            .value
            .tokens
            .iter()
            .filter(|(_, quantity)| *quantity == 1)
        {
            let name = asset.name.as_bytes();
            let is_derived = name.len() >= 28 && !terms.fixes(name);
            let other = if terms.in_datum(first.out_ref, name)
                || is_derived
                || !terms.knows(asset.policy)
            {
                other_name(asset)
            } else if terms.in_datum(first.out_ref, asset.policy) && !terms.fixes(asset.policy) {
                other_policy(asset)
            } else {
                return None;
            };
            tokens.push((asset.clone(), other));
        }
        Some(Self {
            honest,
            first,
            at: place.out_ref("second", first.out_ref.index),
            tokens,
        })
    }

    /// The output as it would be for the second input.
    fn own(&self, output: &Output) -> Output {
        let say = |output, old: &[u8], new: &[u8]| {
            edit_datum(output, |datum| {
                substituted(datum, &Data::bytes(old), &Data::bytes(new))
            })
        };
        let mut output = say(
            output.clone(),
            &self.first.out_ref.tx_id.0,
            &self.at.tx_id.0,
        );
        for (old, new) in &self.tokens {
            output = say(
                say(swapped(output, old, new), &old.policy.0, &new.policy.0),
                old.name.as_bytes(),
                new.name.as_bytes(),
            );
        }
        output
    }

    fn spending(&self, second: Output) -> Scenario {
        self.honest
            .scenario()
            .spending_like(self.first.out_ref, self.at, second)
    }

    fn variant(&self, change: &str, scenario: Scenario) -> Variant {
        Attack::DoubleSatisfaction.by(
            format!(
                "a second output like {:?} is spent too, {change}",
                self.first.out_ref
            ),
            scenario,
        )
    }

    fn for_nothing(&self, setting: &Setting<'_>, dues: &[usize]) -> Variant {
        let honest = self.honest;
        let is_price = |(asset, quantity): (&Asset, i128)| {
            quantity < 0
                && honest
                    .probe(honest.scenario().without_mint(asset))
                    .rejected()
        };
        let is_owned = setting.custody(self.first.out_ref) == Custody::Owned;
        let is_short = |&due: &usize| match honest.continues(&honest.outputs[due]) {
            true => !is_owned,
            false => !self.is_enough_for_two(due),
        };
        let harmful = dues
            .iter()
            .any(|due| self.owes(setting, *due) && is_short(due))
            || (!is_owned && self.is_the_only_script() && honest.mint().iter().any(is_price));
        (self.variant(
            "and nothing more is paid",
            self.spending(self.own(&self.first.output)),
        ))
        .harmful_if(harmful, "what is due for one input releases two")
    }

    /// The variant with redeemers that point the second input at what the first one uses.
    fn repointed(&self, variant: &Variant) -> Vec<Variant> {
        let honest = self.honest;
        let (first, second) = (Subject::Spend(self.first.out_ref), Subject::Spend(self.at));
        let position = honest.position(self.first.out_ref);
        let moved = honest
            .inputs
            .iter()
            .filter(|input| input.out_ref < self.at)
            .count();
        if moved <= position {
            return Vec::new();
        }
        // The value as it is, and with each index of the first input changed to the second's.
        let copies = |data: &Data| {
            let parts = fields(data, None, "");
            let indices = parts
                .iter()
                .filter(|part| part.int() == Some(position as i128));
            let changed = indices.map(|part| replaced(data, &part.path, Data::int(moved as i128)));
            changed.chain([data.clone()]).collect::<Vec<_>>()
        };
        let mut redeemers = Vec::new();
        for run in honest.outcome.runs() {
            let parts = honest.redeemer(run);
            let whole = &parts[0];
            if parts.iter().all(|part| part.int().is_none()) {
                continue;
            }
            let mut add = |subject, data: Data| redeemers.push((subject, whole.show(&data), data));
            if run.subject() == first {
                copies(&whole.data)
                    .into_iter()
                    .for_each(|copy| add(second, copy));
            }
            // A script that checks all the inputs at once takes a list with an entry for each.
            for Field { view, path, .. } in &parts {
                let DataView::List(entries) = view else {
                    continue;
                };
                for copy in entries.last().map_or_else(Vec::new, copies) {
                    let longer = Data::list(entries.iter().cloned().chain([copy]));
                    add(run.subject(), replaced(&whole.data, path, longer));
                }
            }
        }
        let variant = |(subject, shown, redeemer): (Subject, String, Data)| Variant {
            change: format!("{}, with the redeemer {shown}", variant.change),
            scenario: variant.scenario.clone().with_redeemer(subject, &redeemer),
            ..variant.clone()
        };
        redeemers
            .into_iter()
            .take(MOST_REDEEMERS)
            .map(variant)
            .collect()
    }

    fn is_the_only_script(&self) -> bool {
        let holder = self.first.output.address.payment();
        self.honest
            .locked()
            .all(|input| input.output.address.payment() == holder)
    }

    /// Whether an output is due for this input, and not for another.
    fn owes(&self, setting: &Setting<'_>, due: usize) -> bool {
        let honest = self.honest;
        if let Some(transition) = setting.transitions.iter().find(|each| each.index == due) {
            return transition.input == self.first;
        }
        let names_payee = |input: &Utxo| {
            let payee = honest.outputs[due].address.payment();
            payee.is_some_and(|payee| honest.terms.in_datum(input.out_ref, payee.as_bytes()))
        };
        names_payee(self.first) || (self.is_the_only_script() && !honest.locked().any(names_payee))
    }

    /// Whether a payment is of twice the ada that the scripts ask for.
    fn is_enough_for_two(&self, due: usize) -> bool {
        let value = &self.honest.outputs[due].value;
        let paid = i128::from(value.lovelace);
        let price = self.honest.reads().demanded(due, paid);
        value.tokens.is_empty()
            && !self.honest.terms.states(paid)
            && price.is_some_and(|price| price > 1 && 2 * price <= paid)
    }

    /// The second input gets outputs and mints of its own, but for one.
    fn sharing(&self, setting: &Setting<'_>, shared: usize) -> Variant {
        let honest = self.honest;
        let others = honest
            .outputs
            .iter()
            .enumerate()
            .filter(|(index, _)| *index != shared);
        let mut scenario = others.fold(
            self.spending(self.own(&self.first.output)),
            |scenario, (_, output)| scenario.output(honest.viable(self.own(output))),
        );
        for (asset, quantity) in honest.mint().iter() {
            let own = self
                .tokens
                .iter()
                .find(|(old, new)| old == asset && new.policy == asset.policy)
                .map_or(asset, |(_, new)| new);
            scenario = scenario.minting(own.clone(), quantity);
        }
        // A copy of another output to the same payee would make up for the shared one.
        let payee = honest.outputs[shared].address.payment();
        let is_alone = honest
            .outputs
            .iter()
            .filter(|output| output.address.payment() == payee)
            .count()
            == 1;
        (self.variant(
            &format!("and output {shared} serves both"),
            honest.supplied(scenario),
        ))
        .harmful_if(
            is_alone && self.owes(setting, shared) && !self.is_enough_for_two(shared),
            format!(
                "{:?} is paid once for two inputs",
                honest.outputs[shared].address
            ),
        )
    }

    /// The second input is a victim's, and only the first one's owner signs.
    fn of_another_owner(&self, setting: &Setting<'_>) -> Option<Variant> {
        let (honest, at) = (self.honest, self.first.out_ref);
        let [signer] = setting.authority.signers[..] else {
            return None;
        };
        let only_here = honest
            .terms
            .holding(&signer.0)
            .all(|term| term.origin == crate::attack::terms::Origin::Datum(at));
        if !only_here
            || honest.terms.fixes(signer)
            || honest
                .probe(honest.scenario().without_signer(signer))
                .accepted()
        {
            return None;
        }
        let (old, new) = (Data::bytes(signer), Data::bytes(key("(victim)").hash()));
        let theirs = edit_datum(self.own(&self.first.output), |datum| {
            substituted(datum, &old, &new)
        });
        Some(
            self.variant(
                &format!("with somebody else in place of {signer:?}"),
                self.spending(theirs),
            )
            .harmful_if(true, "the signature for one input releases somebody else's"),
        )
    }
}
