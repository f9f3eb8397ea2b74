//! What went wrong with a file, and where.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::wording::shortened;

/// A file that could not be read, understood or written.
#[derive(Clone, PartialEq, Eq)]
pub struct FileError {
    path: Option<PathBuf>,
    place: Option<String>,
    cause: String,
}

impl FileError {
    pub(crate) fn new(cause: impl fmt::Display) -> Self {
        Self {
            path: None,
            place: None,
            cause: cause.to_string(),
        }
    }

    /// Names the place, unless a more exact one is known.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        self.place.get_or_insert_with(|| place.to_string());
        self
    }

    pub(crate) fn in_file(mut self, path: &Path) -> Self {
        self.path.get_or_insert_with(|| path.to_owned());
        self
    }

    /// The file, unless the content came from memory.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Where in the content: a field with its line and column, or a byte offset.
    pub fn place(&self) -> Option<&str> {
        self.place.as_deref()
    }

    /// What is wrong there.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", path.display())?;
        }
        if let Some(place) = &self.place {
            write!(f, "at {place}: ")?;
        }
        f.write_str(&self.cause)
    }
}

/// The same as `Display`, because `unwrap` and a test that returns `Err` print this form.
impl fmt::Debug for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for FileError {}

/// The start of a user's text, on one line and safe to print.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 80;
    shortened(text, LONGEST).replace(char::is_control, " ")
}
