//! Reading and writing the files that Cardano's tools exchange.
//!
//! A format is recognised by its content, never by the file's name. Numbers stay exact, and a
//! [`FileError`] names the file, the place and the cause.

mod cbor;
mod content;
mod cost_models;
mod disk;
mod error;
mod json;
mod number;
mod param_fields;
mod params;

pub use disk::MAX_FILE_SIZE;
pub(crate) use disk::{load, read_text, write_atomically};
pub use error::FileError;
