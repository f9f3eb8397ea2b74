//! What [`#[scenario]`](macro@crate::scenario) calls: the registry of tests, fixtures, and the
//! rules for a test's body.

mod body;
mod registry;
mod runner;

#[doc(hidden)]
pub use body::{Conclusion, Fixture};
#[doc(hidden)]
pub use inventory;
#[doc(hidden)]
pub use registry::{Body, Options, Registration};
pub use registry::{ScenarioTest, scenarios};
