//! What recorded tests miss, and where their budget goes: coverage, mutants, profiles and budgets.
//!
//! It is what `plutus-test report` prints, and it works on any compiler's output, traced or not.
//!
//! ```
//! use plutus_test::analysis::Recording;
//! use plutus_test::prelude::*;
//!
//! plutus_test::blueprint!(mod app = "examples/marketplace/plutus.json");
//!
//! # let folder = tempfile::tempdir()?;
//! # let traces = folder.path();
//! let ticket = app::Ticket::new(key("organizer"));
//! let mut env = TestEnvironment::new();
//! env.start_trace();
//! env.run(Scenario::new().mint(&ticket, "TICKET", 1, ()).signed_by(key("organizer")));
//! env.write_trace(traces.join("mint.trace.json"));
//!
//! let report = Recording::load([traces])?.report();
//! assert!(report.coverage.percent() < 100.0, "no test makes a check fail");
//! std::fs::write(traces.join("report.html"), report.to_html())?;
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
