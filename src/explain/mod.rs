//! Why a script failed, and what a run looked at.

// Inside the crate:
//
// - `inspect(call, params, names.parameter_count(), |run, observation| ..)` observes a run, and
//   `Inspection::of` reads an observation that is already at hand.
// - `run.checks()` are its comparisons, branches and decoding builtins, and `run.role(id)` tells
//   decoding from logic. `run.origins` says where an operand came from.
// - `Names` writes paths and values, and `Words` writes operands and conditions.
// - An `Explanation` is made in three steps: `blame` finds the checks, `search` sorts them into
//   causes, and `statement` writes those.

mod blame;
mod check;
mod condition;
mod difference;
mod explanation;
mod expression;
mod held;
mod inspection;
mod ledger_types;
mod names;
mod origin;
mod path;
mod replay;
mod search;
mod spending;
mod statement;
mod typed;

pub(crate) use check::{Role, Test};
pub(crate) use condition::Relation;
pub use explanation::Explanation;
pub(crate) use expression::Words;
pub(crate) use inspection::{Inspection, inspect};
pub(crate) use names::Names;
pub(crate) use origin::{Operand, Origin, OriginId, Origins};
pub(crate) use path::{Path, Root, Step, TxField};
#[cfg(feature = "report")]
pub(crate) use {
    check::{Branch, Check, CheckId, Gives},
    inspection::within_reach,
};
