//! The test environment: a ledger, an evaluator, and the one pipeline between them.
//!
//! ```text
//! Scenario -> complete -> transaction -> ledger rules -> scripts -> Outcome -> judge -> commit
//! ```

mod call;
#[cfg(feature = "proptest")]
mod cases;
mod environment;
mod evaluator;
mod export;
mod pipeline;
mod recording;
mod replay;
mod session;
mod state;
mod traced;

pub use call::{Arguments, Returned};
#[cfg(feature = "proptest")]
pub(crate) use cases::RecordedCases;
pub use environment::{TestEnvironment, check_variables};
pub use export::{Export, ExportError};
pub(crate) use recording::Recording;
pub use replay::{Found, Replay, ReplayError, ReplayedStep};
#[cfg(any(feature = "proptest", feature = "criterion", feature = "text-tests"))]
pub(crate) use session::Raised;
pub(crate) use session::{Listener, Session, Step};
