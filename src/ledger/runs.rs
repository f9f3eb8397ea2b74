//! Running a transaction's Plutus scripts (`Conway.Rules.Utxos`).

use super::rules::calls::{self, Calls};
use super::rules::scripts::Scripts;
use super::rules::{Case, Findings};
use super::{Checks, Ledger, Rule, RuleSet};
use crate::context::Subject;
use crate::data::Data;
use crate::machine::{Evaluation, ScriptCall};
use crate::tx::{Pointer, Transaction};
use crate::types::{Script, ScriptHash};

/// One run of a Plutus script.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ScriptRun {
    /// The redeemer's purpose and index.
    pub pointer: Pointer,
    /// What the script ran for.
    pub subject: Subject,
    /// The hash that the transaction needed, even if another build ran in its place.
    pub hash: ScriptHash,
    /// The script that ran, with its arguments and limit.
    pub call: ScriptCall,
    /// The redeemer.
    pub redeemer: Data,
    /// The datum of the input, when spending one that has a datum.
    pub datum: Option<Data>,
    /// The result, units and traces.
    pub evaluation: Evaluation,
}

/// The call for each redeemer, in their order, if all can be made. Nothing else is checked.
pub(crate) fn script_calls(
    ledger: &Ledger,
    tx: &Transaction,
    overrides: &[(ScriptHash, Script)],
) -> Option<Vec<ScriptCall>> {
    let case = Case::new(ledger, tx);
    let mut found = Findings::new(RuleSet::EMPTY, ledger.params());
    let (_, calls) = calls::prepare(&case, &Scripts::find(&case), None, overrides, &mut found)?;
    (!found.refuses()).then_some(calls)
}

/// Runs every script, and holds the transaction's validity flag to their verdicts.
pub(super) fn run(
    case: &Case<'_>,
    (paired, calls): Calls<'_>,
    checks: &Checks<'_>,
    found: &mut Findings,
) -> Vec<ScriptRun> {
    let evaluations = if calls.is_empty() {
        Vec::new()
    } else {
        (checks.evaluate)(&calls, case.params)
    };
    assert_eq!(evaluations.len(), calls.len(), "every script must be run");
    let runs: Vec<_> = (paired.iter().zip(calls).zip(evaluations))
        .map(|((run, call), evaluation)| ScriptRun {
            pointer: run.needed.pointer,
            subject: run.needed.subject,
            hash: run.needed.hash,
            call,
            redeemer: run.redeemer.data.clone(),
            datum: run.datum.cloned(),
            evaluation,
        })
        .collect();

    let failure = runs
        .iter()
        .find_map(|run| Some((run, run.evaluation.result.as_ref().err()?)));
    let rule = Rule::ValidationTagMismatch;
    match (case.tx.is_valid(), failure) {
        (true, Some((run, error))) => found.add(
            rule,
            format_args!("script {:?} failed for {}: {error}", run.hash, run.pointer),
        ),
        (false, None) => found.add(
            rule,
            format_args!("the transaction is flagged as invalid, but no script fails"),
        ),
        (true, None) | (false, Some(_)) => {}
    }
    runs
}
