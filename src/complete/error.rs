//! Mistakes in a test itself.

use std::fmt;
use std::panic::Location;

use crate::wording::file_and_line;

/// A mistake in the test itself. It is not a verdict, so no expectation can match it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct SetupError {
    message: String,
    at: &'static Location<'static>,
}

impl SetupError {
    #[cold]
    pub(crate) fn new(at: &'static Location<'static>, message: impl fmt::Display) -> Self {
        let message = message.to_string();
        Self { message, at }
    }

    /// What is wrong, and what to change.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line that stated the faulty part.
    pub fn location(&self) -> &'static Location<'static> {
        self.at
    }
}

impl fmt::Display for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.message, file_and_line(self.at))
    }
}
