//! Properties: a test's body, run on generated inputs until one fails, which is then shrunk.

mod attempt;
mod regressions;
mod report;
mod search;
mod settings;
mod subject;
mod tally;

pub(super) use attempt::{attempt, raise_test_case_error};
pub(super) use report::announce;
pub use report::{PropertyFailure, PropertySummary};
pub use settings::{Property, range_of, run_property, strategy_of};
