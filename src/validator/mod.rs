//! Validators, the blueprints that describe them, and their schemas.
//!
//! [`Blueprint::load`] gives untyped [`Validator`]s, whose arguments are checked against the
//! blueprint's schemas when a scenario runs. `blueprint!` gives typed handles, whose arguments the
//! compiler checks. A scenario takes either, through [`Spends`], [`Mints`] and their like.

mod argument;
mod blueprint;
mod check;
mod code;
mod error;
pub(crate) mod generated;
mod given;
mod handle;
mod interface;
mod parameters;
mod purposes;
mod render;
mod schema;
#[cfg(feature = "proptest")]
pub(crate) mod strategy;

pub use argument::{AnyData, Arg, Malformed, Parameters};
pub use blueprint::Blueprint;
pub use error::{BlueprintError, SchemaError, ValidatorError};
pub use given::{Given, Locked};
pub use handle::{Parameter, Validator};
pub use purposes::{AsValidator, Certifies, Mints, Proposes, Spends, Votes, Withdraws};
pub use schema::{Constructor, Field, Schema, SchemaKind};
