//! Using another redeemer, to get round what the honest one needs.

use sha2::{Digest, Sha256};

use super::minting::bare_mint;
use super::{Setting, time};
use crate::attack::fields::{Field, replaced};
use crate::attack::honest::Honest;
use crate::attack::trials::{Trials, Variant};
use crate::attack::{Attack, words};
use crate::context::Subject;
use crate::data::{Data, DataView};
use crate::outcome::RunOutcome;
use crate::scenario::Scenario;
use crate::types::{KeyHash, blake2b_224, blake2b_256};

const MOST_REDEEMERS: usize = 16;
/// A constructor that no redeemer's type has.
const UNKNOWN: u64 = 99;
/// The length of a hash.
const DIGEST: usize = 32;

/// A transaction that the honest redeemer does not allow, with what it lacks and what it does.
struct Shortcut {
    scenario: Scenario,
    lacks: &'static str,
    harm: String,
}

pub(super) fn attack(trials: &mut Trials<'_>, setting: &Setting<'_>) {
    let honest = setting.honest;
    for run in honest.outcome.runs() {
        let (subject, redeemer) = (run.subject(), honest.redeemer(run).swap_remove(0));
        if let Some(variant) = wrong_secret(honest, run) {
            trials.run(variant);
        }
        let mut shortcuts = shortcuts(setting, subject);
        shortcuts.retain(|shortcut| honest.probe(shortcut.scenario.clone()).rejected());
        for other in others(&redeemer).into_iter().take(MOST_REDEEMERS) {
            let change = format!("{run} has the redeemer {}", redeemer.show(&other));
            trials.run(
                Attack::OtherRedeemer.by(&change, honest.scenario().with_redeemer(subject, &other)),
            );
            let variants = shortcuts.iter().map(
                |Shortcut {
                     scenario,
                     lacks,
                     harm,
                 }| {
                    Attack::OtherRedeemer
                        .by(
                            format!("{change}, {lacks}"),
                            scenario.clone().with_redeemer(subject, &other),
                        )
                        .harmful_if(true, harm)
                },
            );
            if trials.finds_any(variants) {
                break;
            }
        }
    }
}

/// The run with other bytes in its redeemer, where the terms hold a hash for them to match.
fn wrong_secret(honest: &Honest, run: &RunOutcome) -> Option<Variant> {
    let parts = honest.redeemer(run);
    let is_secret =
        |bytes: &[u8]| bytes.len() != size_of::<KeyHash>() && !honest.terms.names(bytes);
    let secrets: Vec<_> = parts
        .iter()
        .filter(|part| part.bytes().is_some_and(is_secret))
        .collect();
    let digests: Vec<_> = (secrets.iter().filter_map(|secret| secret.bytes()))
        .flat_map(|secret| {
            [
                Sha256::digest(secret).to_vec(),
                blake2b_256(&[secret]).to_vec(),
                blake2b_224(&[secret]).to_vec(),
            ]
        })
        .collect();
    let lock = honest.terms.iter().find(|term| {
        term.field.bytes().is_some_and(|bytes| {
            // A salted hash can only be told by its name.
            digests.iter().any(|digest| digest == bytes)
                || (bytes.len() == DIGEST && words::COMMITMENT.mark(&term.field.name))
        })
    })?;
    let guess = |data: Data, secret: &&Field| replaced(&data, &secret.path, Data::bytes(b"guess"));
    let guessed = secrets.iter().fold(parts[0].data.clone(), guess);
    let change = format!("{run} has the redeemer {}", parts[0].show(&guessed));
    let variant = Attack::OtherRedeemer.by(
        change,
        honest.scenario().with_redeemer(run.subject(), &guessed),
    );
    let harm = format!(
        "it can be done without knowing what {} hides",
        lock.field.label
    );
    (!secrets.is_empty()).then(|| variant.harmful_if(true, harm))
}

fn others(redeemer: &Field) -> Vec<Data> {
    match (&redeemer.view, redeemer.int()) {
        (DataView::Constr(..), _) => redeemer
            .other_constructors()
            .into_iter()
            .chain([Data::constr(UNKNOWN, [])])
            .collect(),
        (_, Some(own)) => (-1..4)
            .filter(|other| *other != own)
            .map(Data::int)
            .collect(),
        _ => vec![Data::unit()],
    }
}

fn shortcuts(setting: &Setting<'_>, subject: Subject) -> Vec<Shortcut> {
    let honest = setting.honest;
    let unpaid = honest.scenario().keep_outputs(|_, _| false);
    let lacks = "and the attacker alone signs and is paid";
    let unsigned = |harm: &str| Shortcut {
        scenario: honest.scenario().signed_by_the_attacker_alone(),
        lacks: "and the attacker alone signs",
        harm: harm.into(),
    };
    let mut shortcuts = Vec::new();
    match subject {
        Subject::Spend(input) => {
            let alone = unpaid.keep_items(|item| item == subject);
            let harm = format!("anyone can take what {input:?} holds");
            shortcuts.push(Shortcut {
                scenario: alone.clone().signed_by_the_attacker_alone(),
                lacks,
                harm,
            });
            let is_its_own = |transition: &&crate::attack::state::Transition<'_>| {
                transition.input.out_ref == input
            };
            if setting
                .transitions
                .iter()
                .filter(is_its_own)
                .any(|transition| {
                    transition.pays_out()
                        || (transition.changes_datum() && transition.flows().next().is_none())
                })
            {
                shortcuts.push(unsigned(
                    "anyone can make the same change to the script's state",
                ));
            }
            // One key in two roles may well have a second way out.
            let signers = &setting.authority.signers;
            if matches!(signers[..], [signer] if honest.terms.holding(&signer.0).count() == 1)
                && time::has_fallen_due(honest)
                && honest.outcome.tx().body().validity.start > Some(crate::types::Slot(0))
            {
                let mut scenario = alone.without_valid_from();
                scenario.0.valid_before = None;
                let harm = format!(
                    "{:?} need not wait to take what {input:?} holds",
                    signers[0]
                );
                shortcuts.push(Shortcut {
                    scenario,
                    lacks: "with no validity interval and no payment",
                    harm,
                });
            }
        }
        Subject::Mint(policy) => {
            if let Some((asset, quantity)) = honest
                .mint()
                .iter()
                .find(|(asset, _)| asset.policy == policy)
            {
                let lacks = "and the attacker mints with nothing else in the transaction";
                shortcuts.push(Shortcut {
                    scenario: bare_mint(honest, asset, quantity.abs()),
                    lacks,
                    harm: format!("anyone can mint {asset:?}"),
                });
            }
        }
        _ if honest.locked().next().is_some() => {
            let scenario = unpaid.keep_items(|item| {
                item == subject || matches!(item, Subject::Spend(input) if honest.is_locked(input))
            });
            let harm = "anyone can take what the inputs that rely on this script hold".into();
            shortcuts.push(Shortcut {
                scenario: scenario.signed_by_the_attacker_alone(),
                lacks,
                harm,
            });
        }
        _ if !setting.authority.signers.is_empty() => shortcuts.push(unsigned("anyone can do it")),
        _ => {}
    }
    shortcuts
}
