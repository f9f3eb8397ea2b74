//! Which scripts a transaction needs, and the arguments that the ledger gives them.
//!
//! Scenarios do all this for you. [`ScriptContexts`] is for looking at what a script would see
//! in a transaction that you already have.

mod builder;
mod certificate;
mod check;
mod contexts;
mod convert;
mod error;
mod governance;
mod needed;
mod resolved;
mod tx_info;
mod write;

pub(crate) use builder::ContextBuilder;
pub use contexts::ScriptContexts;
pub use convert::LegacyOutRef;
pub use error::{ContextError, OutputSource};
pub use needed::Subject;
pub(crate) use needed::{Needed, needed_scripts};
pub(crate) use resolved::Resolved;

#[cfg(test)]
mod tests;
