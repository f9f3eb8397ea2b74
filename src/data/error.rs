//! Why bytes were not `Data`, or `Data` was not the type asked for.

use std::fmt;

use super::Data;

/// Why bytes were not [`Data`], or `Data` was not of the expected type.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct DataError {
    path: String,
    problem: String,
}

impl DataError {
    /// `found` is not the `expected` kind of value.
    pub fn mismatch(expected: impl fmt::Display, found: &Data) -> Self {
        Self {
            path: String::new(),
            problem: format!("expected {expected}, found {found}"),
        }
    }

    /// Notes that the mismatch lies inside the named field.
    #[must_use]
    pub fn in_field(mut self, name: impl fmt::Display) -> Self {
        self.path = format!(".{name}{}", self.path);
        self
    }

    /// Notes that the mismatch lies inside the item at `index`.
    #[must_use]
    pub fn in_item(mut self, index: usize) -> Self {
        self.path = format!("[{index}]{}", self.path);
        self
    }

    pub(super) fn cbor(error: &minicbor::decode::Error) -> Self {
        Self {
            path: String::new(),
            problem: format!("not the CBOR of Plutus Data: {error}"),
        }
    }
}

impl fmt::Display for DataError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_BYTES: usize = 200;
        let path = self.path.trim_start_matches('.');
        match path.ceil_char_boundary(path.len().saturating_sub(MOST_BYTES)) {
            _ if path.is_empty() => {}
            0 => write!(f, "at {path}: ")?,
            start => write!(f, "at …{}: ", &path[start..])?,
        }
        f.write_str(&self.problem)
    }
}
