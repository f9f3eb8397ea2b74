//! The evaluator: terms are compiled, one function at a time, to instructions that one loop runs.
//!
//! A program has two compilations. [`Mode::Batched`] fuses terms, reorders arguments and counts
//! steps in bulk, which is exact for a run that succeeds. [`Mode::Stepped`] keeps the node's order
//! of every step, so it settles whatever else happens, and can be recorded.

mod branch;
mod code;
mod compile;
mod emit;
mod frame;
mod instruction;
mod interpret;
mod machine;
mod place;
mod record;

pub(super) use code::{Code, Mode};
pub(super) use frame::Stack;
pub(super) use machine::Machine;
pub(crate) use record::Event;
#[cfg(feature = "report")]
pub(super) use record::Overruler;
pub(super) use record::Recorder;
