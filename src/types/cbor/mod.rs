//! Reading and writing CBOR in the shapes that the ledger's codecs are made of.

mod error;
mod reader;
mod sink;

pub use error::DecodeError;
pub(crate) use error::{Decoded, Place, at_most};
pub(crate) use reader::Reader;
pub(crate) use sink::{Length, Sink, encoded};
