//! Plutus `Data`: the type of every datum, redeemer, parameter and script context.
//!
//! ```
//! use plutus_test::data::{Data, FromData, ToData};
//!
//! let datum = Data::constr(0, [Data::bytes("seller"), 50_000_000.to_data()]);
//! assert_eq!(datum.to_string(), r#"Constr 0 ["seller", 50000000]"#);
//! assert_eq!(Data::from_cbor(datum.as_cbor())?, datum);
//! assert_eq!(Option::<u8>::from_data(&Some(7).to_data())?, Some(7));
//! # Ok::<(), plutus_test::data::DataError>(())
//! ```

mod bytes;
mod convert;
mod decode;
pub(crate) mod derived;
mod error;
mod int;
mod print;
#[cfg(test)]
mod tests;
mod tokens;
mod value;
mod writer;

pub use bytes::Bytes;
pub use convert::{FromData, Pairs, ToData};
pub use error::DataError;
pub use int::Int;
pub use plutus_test_macros::{FromData, ToData};
pub(crate) use print::{Printer, show_bytes};
pub(crate) use tokens::{Token, Tokens};
pub use value::{Data, DataView};
pub(crate) use writer::{DataWriter, write_head};
