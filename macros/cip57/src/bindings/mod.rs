//! What the Rust bindings to a blueprint are called and hold, for the macro that generates them
//! and the command that writes code against them.

mod names;
mod plan;

pub use names::{Scope, snake};
pub use plan::{Plan, Type, field_names};
