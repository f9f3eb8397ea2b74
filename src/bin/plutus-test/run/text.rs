//! Running one text test.

use std::path::Path;

use plutus_test::harness::text::TextTest;
use plutus_test::outcome::Outcome;

use super::{Finding, Options};
use crate::Status;

pub(super) fn run(path: &Path, options: &Options) -> Option<Finding> {
    if !options.selects("", path) {
        return None;
    }
    let mut test = options
        .evaluator
        .into_iter()
        .fold(TextTest::new(path), TextTest::on);
    if options.log {
        test = test.with_log();
    }
    if options.update {
        test = test.updating_golden();
    }
    let mut finding = Finding::passing(path.to_string_lossy());
    match test.run() {
        Ok(report) => {
            finding.budget = report.budget();
            finding.log = report.log().map(String::from);
            if let Some(golden) = report.updated_golden() {
                finding.note(format_args!("wrote {}", golden.display()));
            }
            let audits = report
                .audits()
                .map(|(name, audit)| format!("attacks on {name}: {audit}"));
            finding.notes.extend(audits);
            for run in report.outcomes().iter().flat_map(Outcome::runs) {
                finding.count(run, run.comparison());
            }
        }
        Err(failure) => {
            finding.status = if failure.is_mismatch() {
                Status::Failed
            } else {
                Status::BadInput
            };
            finding.budget = failure.budget();
            finding.report = Some(failure.to_string());
        }
    }
    Some(finding)
}
