//! Removing, redirecting, duplicating and burdening each continuing output.

use super::{Setting, datum, holdings, time};
use crate::attack::Attack;
use crate::attack::authority::Custody;
use crate::attack::edit::{attacker, stolen};
use crate::attack::honest::Honest;
use crate::attack::state::Transition;
use crate::attack::trials::{Trials, Variant};
use crate::types::{Asset, Credential, Output, Value};
use crate::wording::counted;

/// More than a validator that merely caps the number of tokens would let in.
const DUST: usize = 16;

/// Returns the continuing outputs that the scripts insist on for somebody's sake.
pub(super) fn attack(trials: &mut Trials<'_>, setting: &Setting<'_>) -> Vec<usize> {
    let honest = setting.honest;
    let mut dues = Vec::new();
    for transition in &setting.transitions {
        let &Transition {
            index,
            output,
            input,
            ..
        } = transition;
        let custody = setting.custody(input.out_ref);
        // A count, or a limit that is never looked at, shows that even an owner is meant to be held
        // to something. A mere balance does not.
        let is_bound = custody != Custody::Owned
            || (transition.keeps_count(honest)
                && (!transition.keeps_a_balance() || time::is_under_way(honest)))
            || ignores_a_limit(honest, transition);
        let removed = honest.scenario().without_output(index);
        let is_spare = !transition.one_to_one
            && honest
                .probe(
                    removed
                        .clone()
                        .keep_outputs(|_, other| !honest.continues(other)),
                )
                .rejected();
        let harm = format!("what {:?} holds need not stay at the script", input.out_ref);
        let removal = Attack::RemoveOutput.by(
            format!("the continuing output {index} is left out"),
            removed,
        );
        if trials
            .run(removal.harmful_if(is_bound && (!is_spare || custody == Custody::Public), &harm))
            .accepted()
        {
            continue;
        }
        let is_guarded = custody != Custody::Owned;
        dues.extend(is_guarded.then_some(index));
        let change = format!("the continuing output {index} goes to the attacker");
        let away =
            Attack::RedirectOutput.by(change, honest.with_output(index, stolen(output.clone())));
        if !trials.finds(away.harmful_if(is_guarded, harm)) {
            let restaked = honest.with_output(index, output.clone().staked(attacker()));
            let change =
                format!("the continuing output {index} has the attacker's staking credential");
            trials.run(Attack::ChangeStake.by(change, restaked).harmful_if(is_exposed(custody), "the attacker earns the rewards on the script's funds, at an address where nobody looks for them"));
        }
        holdings::attack(trials, transition, custody);
        datum::attack(trials, setting, transition, custody);
        trials.finds_any(dusted(honest, transition, custody));
        trials.run(with_script(honest, transition, custody));
        duplicate(trials, transition, custody);
    }
    dues
}

/// Whether somebody who need not agree has to spend the output later.
pub(super) fn is_exposed(custody: Custody) -> bool {
    matches!(custody, Custody::Public | Custody::Shared)
}

fn ignores_a_limit(honest: &Honest, transition: &Transition<'_>) -> bool {
    let mut limits = honest
        .terms
        .ints()
        .filter(|(_, term)| crate::attack::words::LIMIT.mark(&term.field.name));
    transition.pays_out() && limits.any(|(_, term)| !honest.weighed(term))
}

fn dusted(honest: &Honest, transition: &Transition<'_>, custody: Custody) -> [Variant; 2] {
    let &Transition { index, output, .. } = transition;
    let dusted = |count: usize| {
        let add = |output: Output, number| {
            output.token(Asset::foreign(&format!("dust {number}"), "DUST"), 1)
        };
        honest.viable((0..count).fold(output.clone(), add))
    };
    // The scripts may fix the ada, so also try as many as it already pays for.
    let free = (2..DUST)
        .rev()
        .find(|count| dusted(*count).value.lovelace == output.value.lovelace);
    [DUST, free.unwrap_or(1)].map(|count| {
        let change = format!(
            "the continuing output {index} also holds {}",
            counted(count, "worthless token")
        );
        let is_capped =
            count < DUST && honest.viable(dusted(DUST)).value.lovelace == output.value.lovelace;
        (Attack::AddDust.by(
            change,
            honest.supplied(honest.with_output(index, dusted(count))),
        ))
        .harmful_if(
            is_exposed(custody) && !is_capped,
            "the output can be filled with tokens until it costs too much to spend",
        )
    })
}

fn with_script(honest: &Honest, transition: &Transition<'_>, custody: Custody) -> Variant {
    let &Transition { index, output, .. } = transition;
    let script = crate::types::Script::signature(attacker());
    let scenario = honest.with_output(index, output.clone().reference_script(script));
    (Attack::AttachScript.by(
        format!("the continuing output {index} carries a reference script"),
        scenario,
    ))
    .harmful_if(
        custody == Custody::Public && output.script.is_none(),
        "whoever spends or reads the output next pays a fee for every byte of that script",
    )
}

/// Anyone can pay to a script, so a copy alone is harmless. It does harm as a decoy, which passes
/// the checks on the datum or the address while another output passes those on the value.
fn duplicate(trials: &mut Trials<'_>, transition: &Transition<'_>, custody: Custody) {
    let honest = trials.honest;
    let &Transition { index, output, .. } = transition;
    let decoy = honest.viable(output.clone().value(Value::default()));
    let copied = honest.scenario().output(decoy.clone());
    trials.run(Attack::DuplicateOutput.by(
        format!("a second output has the address and datum of output {index}"),
        copied,
    ));

    let is_worth_it =
        output.value.lovelace > 2 * decoy.value.lovelace || !output.value.tokens.is_empty();
    let mut strays = vec![(
        "goes to the attacker",
        stolen(output.clone()),
        custody != Custody::Owned,
    )];
    if output.datum_value().is_some()
        && matches!(output.address.payment(), Some(Credential::Script(_)))
    {
        strays.push((
            "has no datum",
            output.clone().without_datum(),
            is_exposed(custody) || transition.pays_out(),
        ));
    }
    let mut variants = Vec::new();
    for (what, stray, harmful) in strays {
        let alone = honest.with_output(index, stray.clone());
        // Only what neither half gets away with alone is news.
        if honest.probe(alone.clone()).rejected()
            && honest
                .probe(honest.with_output(index, decoy.clone()))
                .rejected()
        {
            let change = format!(
                "output {index} is split: a copy with the least ada has its datum, and the one with its value {what}"
            );
            for scenario in [
                honest.with_output(index, decoy.clone()).output(stray),
                alone.output(decoy.clone()),
            ] {
                let harmful = harmful && is_worth_it && custody != Custody::Owned;
                variants.push(
                    Attack::DuplicateOutput
                        .by(&change, scenario)
                        .harmful_if(harmful, "the script's funds can be parted from their datum"),
                );
            }
        }
    }
    trials.finds_any(variants);
}
