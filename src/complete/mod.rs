//! Turning a scenario into a transaction: givens, funding, witnesses, and the loop that settles
//! fee and units.
//!
//! Completion never repairs or hides the thing under test, and notes everything that it adds.

mod assumption;
mod clock;
mod draft;
mod error;
mod finished;
mod funding;
mod givens;
mod implied;
mod scripts;
mod settle;
mod sponsor;
mod wallet;

pub use assumption::Assumption;
pub(crate) use draft::with_min_ada;
pub use error::SetupError;
pub(crate) use finished::imply_state_for;
pub(crate) use givens::enter_given;
pub(crate) use settle::{Completed, complete};
pub use sponsor::sponsor;
