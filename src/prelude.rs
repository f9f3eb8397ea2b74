//! Everything that a typical test needs: `use plutus_test::prelude::*;`.

pub use std::time::Duration;

pub use crate::attack::Attack;
pub use crate::data::{Bytes, Data, FromData, Int, Pairs, ToData};
pub use crate::env::TestEnvironment;
pub use crate::harness::{Growth, Limit};
pub use crate::ledger::{Depth, Rule};
pub use crate::machine::Program;
pub use crate::outcome::{Outcome, Verdict};
pub use crate::scenario::{Run, Scenario};
pub use crate::tx::{ActionId, Certificate, GovAction, Proposal, Vote};
pub use crate::types::{
    Address, Asset, Budget, Chain, Credential, Delta, Key, Language, OutRef, Output, Params,
    Purpose, Script, Time, Utxo, Value, ada, key,
};
pub use crate::validator::{AsValidator, Blueprint, Given, Malformed, Validator};
pub use plutus_test_macros::scenario;

#[cfg(feature = "proptest")]
pub use {
    crate::harness::strategies::{self, around},
    crate::harness::{Move, Property, Stateful},
    proptest::prelude::{
        Just, ProptestConfig, Strategy, TestCaseError, any, prop, prop_assert, prop_assert_eq,
        prop_assert_ne, prop_assume, prop_compose, prop_oneof, proptest,
    },
};
