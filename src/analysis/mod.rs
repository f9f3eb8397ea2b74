//! What recorded tests miss, and where their budget goes: coverage, mutants, profiles and budgets.
//!
//! It is what `plutus-test report` prints, and it works on any compiler's output, traced or not.
//!
//! ```no_run
//! use plutus_test::analysis::Recording;
//!
//! let report = Recording::load(["target/traces"])?.report_with_mutants(|_done, _total| {});
//! println!("{report}");
//! std::fs::write("report.html", report.to_html())?;
//! assert!(report.coverage.percent() >= 90.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod budgets;
mod calls;
mod change;
mod code;
mod coverage;
mod flame;
mod html;
mod kinds;
mod model;
mod mutants;
mod page;
mod profile;
mod questions;
mod recording;
mod report;
mod summary;
mod survey;
mod unreached;

pub use model::{
    BuiltinCost, Check, Fate, Kind, Mutant, Profile, Report, Score, Stack, Status, TestBudget,
    Unreached, Usage, ValidatorReport,
};
pub use recording::{Recording, RecordingError};
