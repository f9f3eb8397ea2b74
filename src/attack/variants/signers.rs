//! Dropping and replacing each required signer.

use super::time;
use crate::attack::edit::{attacker, edit_datum, stolen};
use crate::attack::fields;
use crate::attack::honest::Honest;
use crate::attack::state::Transition;
use crate::attack::trials::Trials;
use crate::attack::{Attack, words};
use crate::data::Data;
use crate::scenario::Scenario;
use crate::types::{Credential, KeyHash, Output};

/// Returns the signers whose agreement the transaction stands on.
pub(super) fn attack(trials: &mut Trials<'_>, transitions: &[Transition<'_>]) -> Vec<KeyHash> {
    let honest = trials.honest;
    let signers = honest.scenario().signers().to_vec();
    let named: Vec<_> = signers
        .iter()
        .copied()
        .filter(|signer| honest.terms.names(signer))
        .collect();
    let mut authority = Vec::new();
    for &signer in &signers {
        let without = honest.scenario().without_signer(signer);
        let optional = honest.probe(without.clone()).accepted();
        let matters = match named.contains(&signer) {
            true => !optional || !is_bystander(honest, transitions, signer),
            false => {
                named.is_empty()
                    && optional
                    && (mints_for_nothing(honest) || spends_for_nothing(honest))
            }
        };
        if matters {
            authority.push(signer);
        }
        let harmful = matters && !(optional && is_beyond_quorum(honest, &named, signer));
        let harm = format!("it can be done without {signer:?}");
        if trials
            .run(
                Attack::DropSigner
                    .by(format!("{signer:?} does not sign"), without.clone())
                    .harmful_if(harmful, &harm),
            )
            .accepted()
        {
            continue;
        }
        let replaced = without.signed_by(attacker());
        let (old, new) = (Data::bytes(signer), Data::bytes(attacker().hash()));
        let change = format!("the attacker signs in place of {signer:?}");
        let variants = [
            (change.clone(), replaced.clone()),
            (
                format!("{change}, and the redeemer says so"),
                replaced.clone().claiming(&old, &new),
            ),
            (
                format!("{change}, and the new datum says so"),
                with_new_entries(
                    replaced.clone().claiming(&old, &new),
                    transitions,
                    &old,
                    &new,
                ),
            ),
            (
                format!("{change}, and the new datum says so throughout"),
                replaced.saying(&old, &new),
            ),
        ];
        // A bidder who outbids themselves is in the old datum, but anyone may take their place.
        let harmful = harmful && !only_adds(honest, transitions);
        trials.finds_any(variants.map(|(change, variant)| {
            Attack::ReplaceSigner
                .by(change, variant)
                .harmful_if(harmful, &harm)
        }));
    }
    authority
}

/// Has the continuing datums say `new` wherever this transaction writes `old` into them.
fn with_new_entries(
    mut scenario: Scenario,
    transitions: &[Transition<'_>],
    old: &Data,
    new: &Data,
) -> Scenario {
    for transition in transitions {
        for (field, before) in &transition.datum {
            if field.data == *old && before.as_ref() != Some(old) {
                let rewrite = |datum: &Data| fields::replaced(datum, &field.path, new.clone());
                scenario =
                    scenario.edit_output(transition.index, |output| edit_datum(output, rewrite));
            }
        }
    }
    scenario
}

/// Whether more members sign than the terms ask for.
fn is_beyond_quorum(honest: &Honest, named: &[KeyHash], signer: KeyHash) -> bool {
    let members = honest
        .terms
        .iter()
        .filter(|term| {
            term.field
                .bytes()
                .is_some_and(|bytes| bytes.len() == signer.0.len())
        })
        .count();
    let counts = honest
        .terms
        .ints()
        .filter(|(count, _)| (1..=members as i128).contains(count));
    let called_so = counts
        .clone()
        .find(|(_, term)| words::THRESHOLD.mark(&term.field.name));
    let compared = counts.filter(|(_, term)| honest.weighed(term));
    let Some((quorum, _)) = called_so.or(compared.max_by_key(|(count, _)| *count)) else {
        return false;
    };
    let signed_by = |count: usize| {
        let dropped = named
            .iter()
            .filter(|other| **other != signer)
            .skip(count)
            .chain([&signer]);
        honest.probe(dropped.fold(honest.scenario(), |scenario, key| {
            scenario.without_signer(*key)
        }))
    };
    (quorum as usize) < named.len() && signed_by(quorum as usize - 1).rejected()
}

/// Whether the signer is named, but loses nothing when somebody else submits the transaction.
fn is_bystander(honest: &Honest, transitions: &[Transition<'_>], signer: KeyHash) -> bool {
    if only_adds(honest, transitions) {
        return true;
    }
    let is_enforced = |(index, output): &(usize, &Output)| {
        honest
            .probe(
                honest
                    .scenario()
                    .replace_output(*index, stolen((*output).clone())),
            )
            .rejected()
    };
    let (own, others): (Vec<_>, Vec<_>) = (honest.outputs.iter().enumerate())
        .filter(|(_, output)| !honest.continues(output))
        .partition(|(_, output)| output.address.payment() == Some(Credential::Key(signer)));
    let is_ruled_on = || {
        let mut references = honest.outcome.tx().body().reference_inputs.iter();
        references.any(|read| {
            honest
                .probe(honest.scenario().without_reference_input(*read))
                .rejected()
        })
    };
    // A settlement that falls due, that an oracle rules on, or that pays others too, is no one
    // party's to decide.
    !own.is_empty()
        && own.iter().all(is_enforced)
        && (others.iter().any(is_enforced) || time::has_fallen_due(honest) || is_ruled_on())
}

/// Whether the transaction pays into the contract and gets nothing out of it.
fn only_adds(honest: &Honest, transitions: &[Transition<'_>]) -> bool {
    let adds = |transition: &Transition<'_>| {
        let refunds = transition.flows().next().is_some() && !transition.pays_out();
        transition.one_to_one
            && refunds
            && honest
                .probe(honest.scenario().without_output(transition.index))
                .rejected()
    };
    !transitions.is_empty()
        && transitions.len() == honest.locked().count()
        && transitions.iter().all(adds)
        && honest.mint().is_empty()
}

/// Whether the transaction is only a mint, and passes with nothing else in it.
fn mints_for_nothing(honest: &Honest) -> bool {
    let bare = (honest.scenario().keep_outputs(|_, _| false))
        .keep_items(|item| matches!(item, crate::context::Subject::Mint(_)));
    honest.locked().next().is_none()
        && honest.mint().iter().any(|(_, quantity)| quantity > 0)
        && honest.probe(bare.signed_by_the_attacker_alone()).accepted()
}

/// Whether anyone can take the script's inputs, with nothing else in the transaction and nothing
/// to know.
fn spends_for_nothing(honest: &Honest) -> bool {
    let mut bare = (honest.scenario().keep_outputs(|_, _| false)).keep_items(
        |item| matches!(item, crate::context::Subject::Spend(input) if honest.is_locked(input)),
    );
    (bare.0.valid_from, bare.0.valid_before) = (None, None);
    !honest.claims(|field| field.bytes().is_some() || field.int().is_some())
        && honest.probe(bare.signed_by_the_attacker_alone()).accepted()
}
