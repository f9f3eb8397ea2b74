//! A transaction and what should become of it, described as plain data.
//!
//! Builder methods never fail. They note their caller, so that a set-up error can point at the
//! line. Nothing runs until a [`TestEnvironment`](crate::env::TestEnvironment) gets the scenario.

mod change;
mod contents;
mod expectation;
mod layout;
mod parts;
mod run;
mod scripts;

pub(crate) use expectation::{Expectation, Expected, FailureMode, TraceCheck};
pub use layout::Layout;
pub(crate) use parts::{
    Allowance, Ballot, BodyEdit, Caller, Input, Noted, OwnAttack, Parts, RedeemerSource, ScriptUse,
};
pub use parts::{Scenario, Spendable};
pub use run::Run;
