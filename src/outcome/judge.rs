//! Holding an outcome to a scenario's expectation, so strictly that it cannot match by accident.

use super::{Failure, FailureKind, Outcome, RunOutcome, Verdict};
use crate::complete::SetupError;
use crate::ledger::{Depth, RuleSet};
use crate::scenario::{Expected, FailureMode, Noted, Parts, Run, TraceCheck};

/// Checks every expectation. `needed_elsewhere` are waivers that count as needed anyway.
pub(crate) fn judge(
    parts: &Parts,
    outcome: &Outcome,
    needed_elsewhere: RuleSet,
) -> Result<(), Failure> {
    let checked = check_verdict(parts, outcome)
        .and_then(|()| check_causes(parts, outcome))
        .and_then(|()| check_budget(parts, outcome))
        .and_then(|()| check_traces(parts, outcome))
        .and_then(|()| check_waivers(parts, outcome, needed_elsewhere));
    checked.map_err(|mut failure| {
        if failure.kind != FailureKind::Setup {
            outcome.write_details(&mut failure.table);
        }
        failure
    })
}

fn check_verdict(parts: &Parts, outcome: &Outcome) -> Result<(), Failure> {
    let verdict = outcome.verdict();
    if verdict == Verdict::Accepted && outcome.depth == Depth::Invoke && !outcome.has_scripts() {
        let problem = "`invoke` judges only scripts, and the transaction has none; use `run`";
        return Err(SetupError::new(parts.origin, problem).into());
    }
    let expected = match &parts.expectation.verdict {
        Expected::Accepted if verdict == Verdict::Accepted || parts.expectation.any_verdict => {
            return Ok(());
        }
        Expected::Accepted => "the transaction to be accepted".into(),
        Expected::Refused(rules) if *rules == outcome.broken_rules(false) => return Ok(()),
        Expected::Refused(rules) => {
            let names: Vec<_> = rules.iter().map(|rule| rule.name()).collect();
            let depth = if outcome.depth == Depth::Invoke {
                " (but `invoke` checks few rules; use `run`)"
            } else {
                ""
            };
            format!(
                "the ledger to refuse it for {} alone{depth}",
                names.join(" and ")
            )
        }
        Expected::Failure { mode, .. } if verdict == Verdict::Refused => {
            format!("a script to {}", verb(*mode))
        }
        Expected::Failure { runs, mode } => {
            let must_fail = must_fail(parts, runs, outcome)?;
            let as_expected = |(index, run): (usize, &RunOutcome)| {
                if must_fail.contains(&index) {
                    run.failure_mode() == Some(*mode)
                } else {
                    run.error().is_none()
                }
            };
            if outcome.runs.iter().enumerate().all(as_expected) {
                return Ok(());
            }
            let names: Vec<_> = must_fail
                .iter()
                .map(|&index| outcome.runs[index].to_string())
                .collect();
            let others = if must_fail.len() < outcome.runs.len() {
                ", and every other script to pass"
            } else {
                ""
            };
            format!("{} to {}{others}", names.join(" and "), verb(*mode))
        }
    };
    Err(Failure::new(
        FailureKind::Verdict(verdict),
        expected,
        outcome.headline(),
    ))
}

fn verb(mode: FailureMode) -> &'static str {
    match mode {
        FailureMode::Error => "reject the transaction",
        FailureMode::BudgetExhausted => "run out of budget",
        FailureMode::NonUnitResult => "return something other than unit",
    }
}

/// The positions of the runs that the test says will fail.
fn must_fail(
    parts: &Parts,
    named: &[Noted<Run>],
    outcome: &Outcome,
) -> Result<Vec<usize>, SetupError> {
    // A replaced script answers to its own validator and to the build that ran.
    let picks = |name: &Noted<Run>, run: &RunOutcome| {
        [run.script_hash(), run.run.call.script.hash()]
            .into_iter()
            .any(|hash| name.value.matches(&run.subject(), hash))
    };
    if let Some(absent) = named
        .iter()
        .find(|name| !outcome.runs.iter().any(|run| picks(name, run)))
    {
        return Err(SetupError::new(absent.at, absent.value.not_found()));
    }
    match (named, &outcome.runs[..]) {
        ([], [_]) => Ok(vec![0]),
        ([], []) => Err(nothing_ran(parts, "a failure")),
        ([], several) => {
            let names: Vec<_> = several.iter().take(8).map(RunOutcome::to_string).collect();
            let problem = format!(
                "the transaction runs {} scripts ({}); say which must fail with `.expect_failure_of(..)`",
                several.len(),
                names.join(", ")
            );
            Err(SetupError::new(parts.origin, problem))
        }
        (_, runs) => Ok((0..runs.len())
            .filter(|&index| named.iter().any(|name| picks(name, &runs[index])))
            .collect()),
    }
}

fn nothing_ran(parts: &Parts, what: &str) -> SetupError {
    SetupError::new(
        parts.origin,
        format!("the transaction runs no Plutus script, so {what} cannot be tested"),
    )
}

fn check_causes(parts: &Parts, outcome: &Outcome) -> Result<(), Failure> {
    let causes = &parts.expectation.causes;
    if causes.is_empty() {
        return Ok(());
    }
    let found: Vec<_> = (outcome.runs.iter())
        .filter_map(|run| outcome.explanation_of(run))
        .collect();
    let is_found = |text: &&String| found.iter().any(|why| why.is_caused_by(text));
    let Some(missing) = causes.iter().find(|text| !is_found(text)) else {
        return Ok(());
    };
    let got = match found.iter().any(|why| why.cause().is_some()) {
        true => "another cause",
        false => "a failure whose cause is not certain, which matches no text",
    };
    let expected = format!("a cause containing `{missing}`");
    Err(Failure::new(FailureKind::Cause, expected, got))
}

fn check_budget(parts: &Parts, outcome: &Outcome) -> Result<(), Failure> {
    match parts.expectation.budget {
        Some(_) if outcome.runs.is_empty() => Err(nothing_ran(parts, "a budget").into()),
        Some(ceiling) if !outcome.budget().fits_within(ceiling) => {
            let expected = format!("at most {ceiling}");
            Err(Failure::new(
                FailureKind::Budget,
                expected,
                format!("        {}", outcome.budget()),
            ))
        }
        _ => Ok(()),
    }
}

fn check_traces(parts: &Parts, outcome: &Outcome) -> Result<(), Failure> {
    let cannot_trace = |run: &&RunOutcome| !run.can_trace();
    for check in &parts.expectation.traces {
        if outcome.runs.is_empty() {
            return Err(nothing_ran(parts, "a trace").into());
        }
        let mut traces = outcome.traces();
        let (expected, got) = match check {
            TraceCheck::Absent(text) => {
                if let Some(silent) = outcome.runs.iter().find(cannot_trace) {
                    let problem = format!(
                        "{silent} was built without traces, so the absence of {text:?} proves nothing"
                    );
                    return Err(SetupError::new(parts.origin, problem).into());
                }
                let Some(found) = traces.find(|trace| trace.contains(text)) else {
                    continue;
                };
                (
                    format!("no trace containing {text:?}"),
                    format!("{found:?}"),
                )
            }
            TraceCheck::InOrder(texts) => {
                let found = |text: &String| traces.any(|trace| trace.contains(text));
                let Some(missing) = texts.iter().map(found).position(|found| !found) else {
                    continue;
                };
                let after = missing
                    .checked_sub(1)
                    .map(|earlier| format!(" after {:?}", texts[earlier]));
                let untraced = outcome.runs.iter().all(|run| cannot_trace(&run));
                (
                    format!(
                        "a trace containing {:?}{}",
                        texts[missing],
                        after.unwrap_or_default()
                    ),
                    if untraced {
                        "none: the scripts were built without traces"
                    } else {
                        "none"
                    }
                    .into(),
                )
            }
        };
        return Err(Failure::new(FailureKind::Traces, expected, got));
    }
    Ok(())
}

fn check_waivers(
    parts: &Parts,
    outcome: &Outcome,
    needed_elsewhere: RuleSet,
) -> Result<(), Failure> {
    let needed = outcome.broken_rules(true).union(needed_elsewhere);
    match parts.waivers.iter().find(|rule| !needed.contains(*rule)) {
        Some(rule) => Err(Failure::new(
            FailureKind::Waiver,
            format!("the transaction to break the waived rule {rule}"),
            format!("no such violation; remove `.waive(Rule::{rule})`"),
        )),
        None => Ok(()),
    }
}
