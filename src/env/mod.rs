//! The test environment: a ledger, an evaluator, and the one pipeline between them.
//!
//! ```text
//! Scenario -> complete -> transaction -> ledger rules -> scripts -> Outcome -> judge -> commit
//! ```

mod call;
mod environment;
mod pipeline;
mod session;
mod state;

pub use call::{Arguments, Returned};
pub use environment::TestEnvironment;
pub(crate) use session::{Listener, Raised, Session, Step};
