//! The CIP-57 blueprint parser shared by `plutus-test` and its macros. Use it through that crate.
//!
//! It reads the dialects of Aiken, OpShin, Plinth, Plutarch, Scalus and julc into one model: a table
//! of [`Schemas`] with every reference resolved, and a [`Validator`] for each script.

#[doc(hidden)]
pub mod bindings;
mod blueprint;
mod json;
mod read_schema;
mod resolve;
mod schema;
mod validator;

pub use blueprint::{Blueprint, MAX_FILE_BYTES, PlutusVersion};
pub use json::Error;
pub use schema::{
    Builtin, BytesRules, Constructor, Field, Idiom, IntegerRules, Length, Node, SchemaId, Schemas,
    Shape,
};
pub use validator::{Handler, Parameter, Purpose, Validator};
