//! Why the ledger would not decode something.

use std::fmt;

pub(crate) type Decoded<T> = Result<T, DecodeError>;

/// Why the ledger would not decode a transaction or a part of one: the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct DecodeError(Box<Detail>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Detail {
    path: String,
    problem: String,
}

impl DecodeError {
    #[cold]
    pub(crate) fn new(problem: impl fmt::Display) -> Self {
        Self(Box::new(Detail {
            path: String::new(),
            problem: problem.to_string(),
        }))
    }

    /// The path to the part at fault, such as `body.outputs[1].value`; empty for the whole.
    pub fn path(&self) -> &str {
        self.0.path.trim_start_matches('.')
    }

    #[cold]
    fn inside(mut self, step: fmt::Arguments<'_>) -> Self {
        self.0.path.insert_str(0, &step.to_string());
        self
    }
}

impl From<minicbor::decode::Error> for DecodeError {
    fn from(error: minicbor::decode::Error) -> Self {
        if error.is_end_of_input() {
            return Self::new("the bytes end too early");
        }
        Self::new(error)
    }
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path().is_empty() {
            write!(f, "at {}: ", self.path())?;
        }
        f.write_str(&self.0.problem)
    }
}

/// Adds a step to an error's path.
pub(crate) trait Place {
    fn in_field(self, name: &str) -> Self;
    fn in_item(self, index: usize) -> Self;
}

impl<T> Place for Decoded<T> {
    #[inline]
    fn in_field(self, name: &str) -> Self {
        self.map_err(|error| error.inside(format_args!(".{name}")))
    }

    #[inline]
    fn in_item(self, index: usize) -> Self {
        self.map_err(|error| error.inside(format_args!("[{index}]")))
    }
}

/// Refuses a length or a number above its limit.
#[inline]
pub(crate) fn at_most(what: &str, found: u64, limit: u64) -> Decoded<()> {
    if found > limit {
        return Err(DecodeError::new(format_args!(
            "{what} is {found}, and can be at most {limit}"
        )));
    }
    Ok(())
}
