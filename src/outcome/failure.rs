//! A test that did not go as it expected.

use std::fmt;

use super::{Table, Verdict};
use crate::complete::SetupError;
use crate::wording::file_and_line;

/// The way in which a test failed. Shrinking a property keeps it the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FailureKind {
    /// The test itself has a mistake.
    Setup,
    /// The scenario before `.but(..)` did not pass.
    Control,
    /// The transaction had this verdict, which was not the one expected.
    Verdict(Verdict),
    /// The scripts cost more than the ceiling.
    Budget,
    /// A script failed as expected, but not certainly for the expected cause.
    Cause,
    /// The traces were not those expected.
    Traces,
    /// A waiver, or the allowance for an attack, was not needed.
    Waiver,
    /// The ledger's state was not that expected.
    State,
    /// The scripts accepted a harmful variant.
    Attack,
}

/// A failed expectation with its report.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
pub struct Failure {
    pub(crate) kind: FailureKind,
    pub(crate) table: Table,
    pub(crate) setup: Option<SetupError>,
}

impl Failure {
    /// A failure whose report starts with what was expected and what happened.
    pub(crate) fn new(
        kind: FailureKind,
        expected: impl fmt::Display,
        got: impl fmt::Display,
    ) -> Self {
        let mut table = Table::default();
        table.row("expected", expected);
        table.row("got", got);
        Self {
            kind,
            table,
            setup: None,
        }
    }

    /// The way in which the test failed.
    pub fn kind(&self) -> FailureKind {
        self.kind
    }

    /// The same report, as that of the scenario before `.but(..)`.
    pub(crate) fn of_control(self) -> Self {
        if self.setup.is_some() {
            return self;
        }
        let mut table = Table::default();
        table.row(
            "control",
            "the scenario before `.but(..)` must pass, or the change proves nothing",
        );
        table.append(&self.table);
        Self {
            kind: FailureKind::Control,
            table,
            setup: None,
        }
    }
}

impl From<SetupError> for Failure {
    fn from(error: SetupError) -> Self {
        let mut table = Table::default();
        table.row("set-up", error.message());
        table.row("at", file_and_line(error.location()));
        Self {
            kind: FailureKind::Setup,
            table,
            setup: Some(error),
        }
    }
}

/// The report's lines, each after a line break.
impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.table.fmt(f)
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
