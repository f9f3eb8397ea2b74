//! Leaving out or forging an input that is there to prove something.

use crate::attack::Attack;
use crate::attack::authority::Pass;
use crate::attack::edit::{Unit, look_alike, other_name, other_policy, stolen, swapped};
use crate::attack::honest::Honest;
use crate::attack::trials::Trials;
use crate::context::Subject;
use crate::scenario::Scenario;
use crate::types::{Asset, Credential, OutRef, Output, Utxo};

/// Attacks the key-held inputs that the terms point at, and returns them.
pub(super) fn attack_passes(trials: &mut Trials<'_>) -> Vec<Pass> {
    let honest = trials.honest;
    let mut passes = Vec::new();
    for input in honest
        .inputs
        .iter()
        .filter(|input| !honest.is_locked(input.out_ref))
    {
        let Some(holder @ Credential::Key(_)) = input.output.address.payment() else {
            continue;
        };
        let is_seed = is_seed(honest, input);
        if is_seed {
            attack_seed(trials, input);
        }
        let shown = input
            .output
            .value
            .tokens
            .iter()
            .find(|(asset, _)| is_shown(honest, input, asset, holder));
        if let Some((asset, _)) = shown {
            attack_token(trials, input, asset);
        }
        if is_seed || shown.is_some() {
            passes.push(Pass {
                holder,
                input: input.out_ref,
                is_seed,
            });
        }
    }
    passes
}

/// The scenario with the attacker's ada in place of a key-held input, whose tokens go nowhere.
pub(super) fn without(honest: &Honest, input: OutRef) -> Scenario {
    let held = honest
        .outcome
        .resolve(input)
        .map(|output| output.value.tokens.clone())
        .unwrap_or_default();
    let strip = |output: Output| {
        let (keeps, gone) = (
            output
                .address
                .payment()
                .is_some_and(|holder| holder.script().is_some()),
            held.iter(),
        );
        if keeps {
            output
        } else {
            gone.fold(output, |output, (asset, _)| {
                Unit::Token(asset.clone()).set(output, 0)
            })
        }
    };
    honest.scenario().without_input(input).edit_outputs(strip)
}

fn is_seed(honest: &Honest, input: &Utxo) -> bool {
    let id = &input.out_ref.tx_id.0;
    let mints = honest.mint().iter().any(|(_, quantity)| quantity > 0);
    let is_named = honest.terms.fixes(id) || honest.claims(|field| field.bytes() == Some(id));
    // Another output of the seed's transaction may be spent beside it.
    let has_rival = honest
        .inputs
        .iter()
        .any(|other| other != input && other.out_ref.tx_id == input.out_ref.tx_id);
    mints
        && is_named
        && (!has_rival
            || honest
                .probe(replaced(honest, input, look_alike(input.out_ref)))
                .rejected())
}

/// The scenario with the attacker's copy of an input, at another reference.
fn replaced(honest: &Honest, input: &Utxo, out_ref: OutRef) -> Scenario {
    honest
        .scenario()
        .without_input(input.out_ref)
        .input(stolen(input.output.clone()).given_at(out_ref))
}

fn attack_seed(trials: &mut Trials<'_>, input: &Utxo) {
    let (honest, seed) = (trials.honest, input.out_ref);
    let harm = "the mint can be repeated, so the token is not unique";
    let sibling = OutRef {
        index: seed.index.wrapping_add(1_000),
        ..seed
    };
    trials.finds_any([
        Attack::MissingInput
            .by(
                format!("the one-shot input {seed:?} is not spent"),
                replaced(honest, input, look_alike(seed)),
            )
            .harmful_if(true, harm),
        (Attack::ForgedInput.by(
            format!("{sibling:?} is spent in place of {seed:?}"),
            replaced(honest, input, sibling),
        ))
        .harmful_if(true, harm),
    ]);
}

/// Whether the terms name the token, and it is only shown: neither paid nor burnt.
fn is_shown(honest: &Honest, input: &Utxo, asset: &Asset, holder: Credential) -> bool {
    let is_paid = honest
        .outputs
        .iter()
        .any(|output| output.value.quantity(asset) > 0 && output.address.payment() != Some(holder));
    let is_traded = honest
        .locked()
        .any(|locked| locked.output.value.quantity(asset) > 0);
    let could_be_chance = honest.funding.contains(&input.out_ref)
        && honest.probe(without(honest, input.out_ref)).accepted();
    honest.terms.names(asset.policy)
        && !is_paid
        && !is_traded
        && honest.mint().quantity(asset) == 0
        && !could_be_chance
}

fn attack_token(trials: &mut Trials<'_>, input: &Utxo, asset: &Asset) {
    let (honest, at) = (trials.honest, input.out_ref);
    let harm = format!("it can be done without holding {asset:?}");
    let missing = Attack::MissingInput.by(
        format!("{at:?}, which holds {asset:?}, is not spent"),
        without(honest, at),
    );
    let fakes = [
        (other_policy(asset), true),
        (other_name(asset), honest.terms.names(&asset.name)),
    ];
    let forged = fakes.map(|(fake, harmful)| {
        let forged = swapped(stolen(input.output.clone()), asset, &fake).given_at(look_alike(at));
        let scenario = honest
            .scenario()
            .without_input(at)
            .input(forged)
            .edit_outputs(|output| swapped(output, asset, &fake));
        Attack::ForgedInput
            .by(
                format!("an input with {fake:?} is spent in place of {at:?}"),
                scenario,
            )
            .harmful_if(harmful, &harm)
    });
    // Anyone may read an output, so reading one proves nothing.
    let only_read = without(honest, at).reference_input(input);
    let only_read = Attack::MissingInput.by(
        format!("{at:?}, which holds {asset:?}, is only read"),
        only_read,
    );
    let missing = [missing, only_read].map(|variant| variant.harmful_if(true, &harm));
    trials.finds_any(missing.into_iter().chain(forged));
}

/// Attacks the script inputs that another script relies on to do its checking.
pub(super) fn attack_companions(trials: &mut Trials<'_>) {
    let honest = trials.honest;
    for input in honest.locked() {
        let (at, holder) = (input.out_ref, input.output.address.payment());
        let Some(Credential::Script(own)) = holder else {
            continue;
        };
        let others: Vec<_> = (honest.outcome.runs().iter())
            .filter(|run| match run.subject() {
                Subject::Mint(policy) => honest
                    .mint()
                    .iter()
                    .any(|(asset, quantity)| asset.policy == policy && quantity > 0),
                Subject::Spend(_) => run.script_hash() != own,
                _ => false,
            })
            .collect();
        let relies_on = |bytes: &[u8]| {
            others.iter().any(|run| {
                honest.terms.script_fixes(run.script_hash(), bytes)
                    || matches!(run.subject(), Subject::Spend(other) if honest.terms.in_datum(other, bytes))
            })
        };
        let tokens = &input.output.value.tokens;
        let mark = tokens.iter().find(|(asset, quantity)| {
            *quantity == 1 && relies_on(&asset.policy.0) && honest.mint().quantity(asset) == 0
        });
        let mints_itself = others.iter().any(|run| run.script_hash() == own);
        if !(relies_on(&own.0) || mark.is_some() || mints_itself) {
            continue;
        }
        let harm = format!("the other scripts pass without the checks that {at:?} brings");
        let gone = honest
            .scenario()
            .without_input(at)
            .keep_outputs(|_, output| output.address.payment() != holder);
        let missing = Attack::MissingInput
            .by(format!("{at:?} is not spent"), gone)
            .harmful_if(true, &harm);
        let forged = mark.map(|(asset, _)| {
            let strip = |output| Unit::Token(asset.clone()).set(output, 0);
            let scenario = honest
                .scenario()
                .spending_like(at, look_alike(at), strip(input.output.clone()))
                .without_input(at);
            (Attack::ForgedInput.by(
                format!("a copy of {at:?} without {asset:?} is spent in its place"),
                scenario.edit_outputs(strip),
            ))
            .harmful_if(true, &harm)
        });
        trials.finds_any([missing].into_iter().chain(forged));
    }
}
