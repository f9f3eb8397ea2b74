//! What became of a transaction, whether that is what the test expected, and the report.

mod call;
mod explained;
mod failure;
mod judge;
mod report;
mod result;
mod script_run;
mod table;

pub use call::CallOutcome;
pub use failure::{Failure, FailureKind};
pub(crate) use judge::judge;
pub use result::{Outcome, Verdict};
pub(crate) use script_run::show;
pub use script_run::{Comparison, RunOutcome};
pub(crate) use table::Table;
