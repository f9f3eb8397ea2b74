//! What can be wrong with a blueprint, a validator or an argument.

use std::fmt;
use std::sync::Arc;

/// Why a blueprint could not be loaded. It names the file, the place and the cause.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BlueprintError(pub(super) String);

/// Why a [`Validator`](super::Validator) has no script.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ValidatorError(Arc<str>);

impl ValidatorError {
    pub(super) fn new(message: String) -> Self {
        Self(message.into())
    }
}

// `unwrap` and `?` in a test print `Debug`, so it is the message too.
impl fmt::Debug for BlueprintError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for ValidatorError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Where data departs from its schema.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct SchemaError {
    /// The way to the place, such as `.payouts[2].amount`. Empty for the value as a whole.
    pub path: String,
    /// What the schema asks for there.
    pub expected: String,
    /// What was there.
    pub found: String,
}

impl fmt::Display for SchemaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            write!(f, "at {}: ", self.path.trim_start_matches('.'))?;
        }
        write!(f, "expected {}, found {}", self.expected, self.found)
    }
}
