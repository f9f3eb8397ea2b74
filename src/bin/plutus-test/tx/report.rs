//! A transaction's outcome, for people and as JSON.

use plutus_test::ledger::{Rule, Violation};
use plutus_test::outcome::{Outcome, RunOutcome, Verdict};
use plutus_test::tx::Transaction;
use plutus_test::types::OutRef;
use serde_json::{Value, json};

use super::Options;
use crate::terminal::{plain, rows};

pub(super) fn text(outcome: &Outcome, tx: Option<&Transaction>, options: &Options) -> String {
    let describe =
        |run: &RunOutcome| format!("{} {}   {}", run.pointer(), run.script_hash(), run.budget());
    match outcome.verdict() {
        Verdict::Refused => {
            let mut hints: Vec<_> = refusals(outcome)
                .filter_map(|violation| hint(violation.rule, options))
                .collect();
            hints.sort_unstable();
            hints.dedup();
            let details = [
                rows("because", refusals(outcome)),
                rows(
                    "missing",
                    tx.map(|tx| missing(outcome, tx, options))
                        .unwrap_or_default(),
                ),
                rows("hint", hints),
            ];
            format!("the ledger refused it{}", details.concat())
        }
        Verdict::Accepted => {
            let what = if options.scripts_only {
                "its scripts passed; the other rules were not checked"
            } else {
                "a node would accept it"
            };
            let replaced = (options.overrides.iter())
                .map(|asked| format!("{} ran under the hash {}", asked.file, asked.hash));
            let details = [
                rows("scripts", outcome.runs().iter().map(describe)),
                rows("traces", outcome.traces()),
                rows("replaced", replaced),
                rows("ignored", outcome.violations()),
                rows("unchecked", outcome.not_compared()),
            ];
            format!("{what}   {}{}", outcome.budget(), details.concat())
        }
        _ => {
            let hint = "units and contexts depend on the parameters: an older transaction needs --params of its time";
            plain(outcome) + &rows("hint", options.params.is_none().then_some(hint))
        }
    }
}

fn refusals(outcome: &Outcome) -> impl Iterator<Item = &Violation> {
    outcome
        .violations()
        .iter()
        .filter(|violation| !violation.waived)
}

/// What the UTxO file lacks, in full, to be pasted into a query.
fn missing(outcome: &Outcome, tx: &Transaction, options: &Options) -> Vec<OutRef> {
    let body = tx.body();
    let collateral = if options.scripts_only {
        &[][..]
    } else {
        &body.collateral[..]
    };
    let mut needed = [&body.inputs[..], &body.reference_inputs, collateral].concat();
    needed.sort_unstable();
    needed.dedup();
    needed.retain(|&input| outcome.inputs().iter().all(|utxo| utxo.out_ref != input));
    needed
}

fn hint(rule: Rule, options: &Options) -> Option<&'static str> {
    match rule {
        Rule::UnknownInput | Rule::UnknownCollateral => {
            Some("--utxos must hold every input, reference input and collateral input")
        }
        Rule::ScriptDataHash if options.params.is_none() => Some(
            "the script data hash covers the cost models: give --params with those it was built for",
        ),
        Rule::Decoding => None,
        _ => {
            (!options.scripts_only).then_some("--scripts-only runs the scripts without most rules")
        }
    }
}

pub(super) fn json(
    outcome: &Outcome,
    accepted: bool,
    tx: Option<&Transaction>,
    protocol_major: u32,
    assumed: &[String],
) -> Value {
    let violations = refusals(outcome).map(|violation| {
        json!({ "rule": violation.rule.name(), "predicate": violation.rule.predicate_at(protocol_major), "message": violation.message })
    });
    let scripts = outcome.runs().iter().map(|run| {
        json!({
            "purpose": run.pointer().purpose.to_string(),
            "index": run.pointer().index,
            "hash": run.script_hash().to_string(),
            "ok": run.error().is_none(),
            "cpu": run.budget().cpu,
            "mem": run.budget().mem,
            "error": run.error().map(ToString::to_string),
            "traces": run.traces(),
        })
    });
    json!({
        "id": tx.map(|tx| tx.id().to_string()),
        "accepted": accepted,
        "violations": violations.collect::<Vec<_>>(),
        "scripts": scripts.collect::<Vec<_>>(),
        "assumed": assumed,
    })
}
