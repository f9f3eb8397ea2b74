//! Recorded tests: one self-contained JSON file each, that replays without the test's code.
//!
//! `PLUTUS_TEST_RECORD=dir` records every test of a run, and
//! [`start_trace`](crate::env::TestEnvironment::start_trace) records one environment.
//!
//! ```
//! use plutus_test::prelude::*;
//! use plutus_test::trace::Trace;
//!
//! # let folder = tempfile::tempdir()?;
//! # let path = folder.path().join("gift.trace.json");
//! let mut env = TestEnvironment::new();
//! env.start_trace();
//! env.run(Scenario::named("gift").output(Output::to(key("friend")).lovelace(ada(5))));
//! env.write_trace(&path);
//!
//! let replayed = Trace::load(&path)?.replay().finish()?;
//! replayed.assert_balance(key("friend"), ada(5));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chain;
mod difference;
mod file;
mod labels;
mod ledgers;
mod outputs;
mod records;
mod results;
mod scripts;
mod state;
mod wildcard;
pub(crate) mod wire;
mod writer;

pub(crate) use difference::differences;
pub use file::{MAX_TRACE_SIZE, Trace};
pub(crate) use labels::Labels;
pub(crate) use ledgers::MOST_LEDGERS;
pub(crate) use scripts::Library;
pub(crate) use state::set_state;
pub use wire::Role;
pub(crate) use writer::{Check, Event, Submitted, Writer};

/// Why a value in a trace makes no sense.
pub(crate) type Invalid = String;
