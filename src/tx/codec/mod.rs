//! The ledger's CBOR for each part of a transaction. Protocol versions 9 to 11 decode alike.
//!
//! Each part has a `read`, a `write` and a `settle`. `read` knows the shapes. `settle` puts a
//! value in the ledger's order and holds it to the decoder's limits, and runs both after reading
//! and before writing, so a transaction is refused for the same reasons however it was made.

pub(super) mod body;
mod certificate;
mod common;
mod governance;
mod output;
mod pool;
mod update;
mod value;
pub(super) mod witnesses;

pub(crate) use common::read_ratio;
pub(crate) use value::value_size;
