//! What a property says when it is over.

use std::fmt;

use super::tally::{Condition, Counts};
use crate::outcome::{FailureKind, Table};
use crate::types::Budget;
use crate::wording::{counted, file_and_line, shortened};

/// What a property that held has covered. It displays as its report.
#[derive(Clone)]
pub struct PropertySummary {
    pub(in crate::harness) name: String,
    runs: u64,
    seed: u64,
    costliest: Budget,
    labels: Vec<(String, u64)>,
    pub(in crate::harness) table: Table,
}

impl PropertySummary {
    pub(super) fn new(
        name: String,
        seed: u64,
        runs: u64,
        counts: Counts,
        costliest_input: &str,
    ) -> Self {
        let Counts {
            mut labels,
            conditions,
            costliest,
            ..
        } = counts;
        labels.retain(|(_, runs)| *runs > 0);
        labels.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
        let mut table = Table::default();
        if let Some(cost) = &costliest {
            let step = cost
                .step
                .as_ref()
                .map(|step| format!(" in {step}"))
                .unwrap_or_default();
            table.row(
                "costliest",
                format_args!("{}{step}\nwith {}", cost.units, brief(costliest_input)),
            );
        }
        let shares: Vec<_> = labels
            .iter()
            .map(|(label, count)| format!("{} {label}", percent(*count, runs)))
            .collect();
        table.rows("labels", (!shares.is_empty()).then(|| shares.join("\n")));
        table.rows(
            "accepted",
            conditions.iter().map(
                |Condition {
                     at,
                     held,
                     did_not_hold,
                 }| {
                    format!(
                        "{} by the condition at {}",
                        percent(*held, held + did_not_hold),
                        file_and_line(at)
                    )
                },
            ),
        );
        Self {
            name,
            runs,
            seed,
            costliest: costliest.map(|cost| cost.units).unwrap_or_default(),
            labels,
            table,
        }
    }

    /// How many inputs passed, saved ones included.
    pub fn runs(&self) -> u64 {
        self.runs
    }

    /// The seed that repeats these runs.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The units of the transaction that took the most CPU.
    pub fn costliest(&self) -> Budget {
        self.costliest
    }

    /// The fraction of the runs that had `label`.
    pub fn share(&self, label: &str) -> f64 {
        let found = self.labels.iter().find(|(known, _)| known == label);
        found.map_or(0.0, |(_, runs)| *runs as f64 / self.runs as f64)
    }

    /// The failure of a property whose runs all passed and prove nothing.
    pub(in crate::harness) fn vacuous<T>(&self, problem: &str) -> PropertyFailure<T> {
        let mut details = Table::default();
        details.row("vacuous", problem);
        details.row(
            "ran",
            format_args!(
                "{} with PROPTEST_RNG_SEED={}",
                counted(self.runs, "run"),
                self.seed
            ),
        );
        details.append(&self.table);
        PropertyFailure::setup(self.name.clone(), details)
    }
}

impl fmt::Display for PropertySummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "PASS {}   {}   seed {}{}",
            self.name,
            counted(self.runs, "run"),
            self.seed,
            self.table
        )
    }
}

impl fmt::Debug for PropertySummary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A property that has a counterexample or proved nothing. It displays as its report.
#[derive(Clone)]
pub struct PropertyFailure<T> {
    pub(in crate::harness) input: Option<T>,
    pub(in crate::harness) report: Box<Report>,
}

#[derive(Clone)]
pub(in crate::harness) struct Report {
    pub(super) heading: String,
    pub(super) kind: Option<FailureKind>,
    /// The counterexample.
    pub(in crate::harness) shown: Table,
    pub(super) details: Table,
}

impl<T> PropertyFailure<T> {
    pub(super) fn setup(heading: String, details: Table) -> Self {
        let report = Report {
            heading,
            kind: Some(FailureKind::Setup),
            shown: Table::default(),
            details,
        };
        Self {
            input: None,
            report: Box::new(report),
        }
    }

    /// The shrunk counterexample, unless the property failed as a whole.
    pub fn input(&self) -> Option<&T> {
        self.input.as_ref()
    }

    /// The way in which it failed, or `None` for the test's own assertion or panic.
    pub fn kind(&self) -> Option<FailureKind> {
        self.report.kind
    }
}

impl<T> fmt::Display for PropertyFailure<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report {
            heading,
            shown,
            details,
            ..
        } = &*self.report;
        write!(f, "FAIL {heading}{shown}{details}")
    }
}

impl<T> fmt::Debug for PropertyFailure<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<T> std::error::Error for PropertyFailure<T> {}

/// Prints a pass, or panics with a failure.
#[track_caller]
pub(in crate::harness) fn announce<T>(
    result: Result<PropertySummary, PropertyFailure<T>>,
    quiet: bool,
) {
    match result {
        Ok(_) if quiet => {}
        Ok(summary) => println!("{summary}"),
        Err(failure) => panic!("{failure}"),
    }
}

/// An input on one line of bounded length.
pub(super) fn brief(input: &str) -> String {
    const MOST_CHARACTERS: usize = 160;
    shortened(&input.replace('\n', ", "), MOST_CHARACTERS)
}

fn percent(part: u64, whole: u64) -> String {
    format!("{:5.1}%", 100.0 * part as f64 / whole as f64)
}
