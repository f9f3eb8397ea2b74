//! The questions that a run asked, and the answers that it got.

use smallvec::SmallVec;

use super::Operand;
use crate::machine::{Builtin, Site};

/// A position among a run's checks, which are in the order that they were made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CheckId(pub(super) u32);

/// One question that a run asked.
#[derive(Clone)]
pub(crate) struct Check<'a> {
    /// The application or `case`, as in the machine's events.
    pub(crate) site: Site,
    pub(crate) test: Test,
    /// A builtin's arguments, or the subject of a branch if that is a constant.
    pub(crate) operands: SmallVec<[Operand<'a>; 2]>,
    /// The branch that the run was in.
    pub(crate) scope: Option<CheckId>,
    /// For a branch that the run came out of, the first check after that.
    pub(super) end: Option<CheckId>,
}

/// A kind of question, with its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Test {
    /// A builtin that gives a boolean: a comparison, `nullList` or a signature check.
    Compare { builtin: Builtin, holds: bool },
    /// A builtin that opens `Data` or a list, or any builtin that failed.
    Open { builtin: Builtin, opened: bool },
    /// `ifThenElse`, `chooseList`, `chooseData`, `case`, or a match on Scott-encoded data, which
    /// the machine sees only as calls.
    Branch(Branch),
    /// A call of a function that an earlier branch chose.
    Dispatch(Route),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Branch {
    /// The arm taken, or `arms` if there was none for the subject.
    pub(crate) arm: usize,
    pub(crate) arms: usize,
    /// A bit for each of the first 64 arms that neither fails at once nor plainly gives what the
    /// taken one does. With none, no other answer could have helped.
    pub(crate) open: u64,
    /// What those arms give.
    pub(crate) otherwise: Gives,
    /// What the taken arm gives.
    pub(crate) taken: Gives,
    /// The subject, as an arm would give it.
    pub(super) subject: Gives,
    pub(super) route: Option<Route>,
}

/// What an arm gives, where that shows without running it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gives {
    Error,
    Unit,
    Bool(bool),
    /// A boolean that the run worked out earlier. No [`Branch`] holds one.
    Decided(bool),
    /// A `constr` without fields.
    Tag(u64),
    Unknown,
}

/// The branches that a value came out of: a position among the run's [`Exit`]s, of the last one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Route(pub(super) u32);

/// A value left a branch.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    pub(super) scope: CheckId,
    pub(super) before: Option<Route>,
    /// The scope of the first exit on the route, in which the value was made.
    pub(super) first: CheckId,
}

/// What a check is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Whether `Data` is of some kind or has some number of fields: the compiler's decoding.
    Shape,
    /// Which constructor an argument has. It is decoding where the other arm fails at once.
    Constructor,
    /// Whether a list or map has more items.
    ListEnd,
    /// A comparison of values: the contract's logic.
    Logic,
    /// It only passes on the answer to an earlier check.
    Relay,
}
