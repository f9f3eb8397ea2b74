//! Replaying one trace.

use std::path::Path;

use plutus_test::env::{Found, ReplayedStep};
use plutus_test::outcome::Comparison;
use plutus_test::trace::{Role, Trace};
use plutus_test::types::Budget;

use super::{Finding, Options};
use crate::Status;

pub(super) fn run(path: &Path, options: &Options) -> Option<Finding> {
    let trace = match Trace::load(path) {
        Ok(trace) => trace,
        Err(error) => {
            let place = error
                .place()
                .map(|place| format!("at {place}: "))
                .unwrap_or_default();
            let report = Some(place + error.cause());
            let finding = Finding {
                status: Status::BadInput,
                report,
                ..Finding::passing(path.to_string_lossy())
            };
            return options.selects("", path).then_some(finding);
        }
    };
    if !options.selects(trace.name(), path) {
        return None;
    }
    let mut finding = Finding::passing(trace.name());
    for step in options
        .evaluator
        .into_iter()
        .fold(trace.replay(), |replay, evaluator| replay.on(evaluator))
    {
        match step {
            Ok(step) => add(&step, &mut finding),
            Err(error) => {
                finding.status = if error.is_mismatch() {
                    Status::Failed
                } else {
                    Status::BadInput
                };
                finding.report = Some(error.to_string());
            }
        }
    }
    Some(finding)
}

fn add(step: &ReplayedStep, finding: &mut Finding) {
    let runs: Vec<(Budget, Option<&Comparison>)> = match &step.found {
        Found::Transaction(outcome) => outcome
            .runs()
            .iter()
            .map(|run| (run.budget(), run.comparison()))
            .collect(),
        Found::Call(call) => vec![(call.evaluation.budget, call.comparison.as_ref())],
        _ => Vec::new(),
    };
    for (budget, comparison) in runs {
        if step.role != Some(Role::Control) {
            finding.budget = finding.budget + budget;
        }
        finding.count(format_args!("step {}", step.number), comparison);
    }
    if step.role == Some(Role::Unexpected) {
        finding.note(format_args!(
            "step {} went as recorded, which is not what its test expected",
            step.number
        ));
    }
}
