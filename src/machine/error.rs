//! Why a script could not be loaded, or did not succeed.

use super::Builtin;
use crate::types::Budget;

/// Why a run did not succeed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EvalError {
    /// The script reached an `error` term: the usual way to reject.
    #[error("the script reached an error")]
    ErrorTerm,
    /// A builtin refused its arguments.
    #[error("{builtin} failed: {cause}")]
    Builtin {
        /// The builtin that was called.
        builtin: Builtin,
        /// What was wrong with its arguments.
        cause: String,
    },
    /// The run needed more than it was given.
    #[error("the budget ran out (limit {limit})")]
    BudgetExhausted {
        /// What the run was given.
        limit: Budget,
    },
    /// A V3 script finished with something other than unit, which the node counts as a failure.
    #[error("a PlutusV3 script must return unit, but this one returned {result}")]
    NotUnit {
        /// The result in the text syntax, shortened.
        result: String,
    },
    /// The script applied, forced or matched on a value that does not allow it.
    #[error("{0}")]
    Stuck(String),
    /// The node fails the script without starting it, for its version or a free variable.
    #[error("{0}")]
    Unrunnable(String),
    /// The node refuses any transaction that carries the script.
    #[error(transparent)]
    Malformed(#[from] MalformedScript),
    /// There is no verdict: a cost model is missing, or the run outgrew the machine's memory limit.
    #[error("the run cannot be judged: {0}")]
    Undecided(String),
}

impl EvalError {
    /// Whether the script ran and turned its arguments down, as opposed to running out of budget,
    /// returning the wrong thing or not starting.
    pub fn is_rejection(&self) -> bool {
        matches!(
            self,
            Self::ErrorTerm | Self::Builtin { .. } | Self::Stuck(_)
        )
    }

    /// Whether the run needed more than it was given.
    pub fn is_budget_exhausted(&self) -> bool {
        matches!(self, Self::BudgetExhausted { .. })
    }
}

/// Bytes or text that are not a program, or not one that the language and protocol version allow.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct MalformedScript(String);

impl MalformedScript {
    #[cold]
    pub(super) fn new(cause: impl Into<String>) -> Self {
        Self(cause.into())
    }
}

/// One word wide, so that results stay in registers.
pub(super) type Fault = Box<EvalError>;
