//! Test Cardano validators from `cargo test`.

// The derives name this crate by its public path.
extern crate self as plutus_test;

pub mod complete;
pub mod context;
pub mod data;
pub mod env;
pub mod explain;
pub mod files;
pub mod harness;
pub mod ledger;
pub mod machine;
pub mod outcome;
pub mod prelude;
pub mod scenario;
pub mod trace;
pub mod tx;
pub mod types;
pub mod validator;

pub use plutus_test_macros::blueprint;

/// What the code that our macros generate calls. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::data::derived::{Reader, constr, list};
    pub use crate::validator::generated::{convert, embedded};
    #[cfg(feature = "proptest")]
    pub use {
        crate::validator::strategy::arbitrary,
        proptest::prelude::{Arbitrary, BoxedStrategy},
    };
}

#[cfg(feature = "criterion")]
pub use criterion;
#[cfg(feature = "proptest")]
pub use {harness::strategies, proptest, proptest_state_machine};

pub use plutus_test_macros::scenario;
