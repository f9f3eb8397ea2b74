//! A broken rule, in words.

use std::fmt;

use super::Rule;

/// One way in which a transaction breaks a rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Violation {
    /// The rule.
    pub rule: Rule,
    /// What was found and what was needed.
    pub message: String,
    /// Whether the rule was waived, so that this did not refuse the transaction.
    pub waived: bool,
}

impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.rule)?;
        if self.rule.predicate() != self.rule.name() {
            write!(f, " ({})", self.rule.predicate())?;
        }
        let waived = if self.waived { ", waived" } else { "" };
        write!(f, "{waived}: {}", self.message)
    }
}
