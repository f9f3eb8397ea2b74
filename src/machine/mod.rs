//! The Plutus evaluator, for V1, V2 and V3 at protocol versions 9 to 11.
//!
//! It gives the node's verdict and the node's execution units, under any cost model.
//!
//! ```
//! use plutus_test::machine::{EvalError, Program};
//! use plutus_test::types::{Budget, Language, Params};
//!
//! let program: Program = r#"(program 1.1.0
//!     (force [(force (builtin trace)) (con string "no") (delay (error))]))"#.parse()?;
//! let run = program.evaluate(&[], Language::V3, &Params::mainnet(), Budget::UNLIMITED);
//! assert_eq!(run.result, Err(EvalError::ErrorTerm));
//! assert_eq!(run.traces, ["no"]);
//! # Ok::<(), plutus_test::machine::MalformedScript>(())
//! ```
//!
//! Nothing here recurses on the depth of a program or a value. A program may have 4,194,304 terms,
//! and an integer in text 200,000 digits, both far above what fits in a transaction. A run may take
//! 1 GiB of memory; past that it is [undecided](EvalError::Undecided). The text of a result is cut
//! at 1 MiB.

// Two-word values and unchecked frames are what make the machine fast.
#![allow(unsafe_code)]

mod builtin;
mod builtins;
mod cache;
mod cost;
mod error;
mod eval;
mod program;
mod reference;
mod run;
mod script;
mod syntax;
mod term;
#[cfg(test)]
mod tests;
mod values;

pub use builtin::Builtin;
pub(crate) use cost::cost_parameter_names;
pub use error::{EvalError, MalformedScript};
pub(crate) use eval::Event;
pub use program::Program;
pub use reference::Evaluator;
pub(crate) use reference::{Incomparable, run_reference};
pub use run::{Evaluation, ScriptCall};
pub(crate) use run::{Observation, run_scripts};
pub(crate) use script::{apply_parameters, can_trace, check_well_formed};
pub(crate) use syntax::{Binder, Node, Site, Tree};
pub use term::Term;
pub(crate) use values::{DataNode, List, Value, View};
