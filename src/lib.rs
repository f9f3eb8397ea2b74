//! Test Cardano validators from `cargo test`.

// The derives name this crate by its public path.
extern crate self as plutus_test;

pub mod context;
pub mod data;
pub mod files;
pub mod ledger;
pub mod machine;
pub mod tx;
pub mod types;
pub mod validator;

/// What the code that our macros generate calls. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::data::derived::{Reader, constr, list};
}
