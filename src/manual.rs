//! The pages of the manual that have Rust samples, as doctests.

#[doc = include_str!("../README.md")]
mod readme {}
#[doc = include_str!("../docs/attacks.md")]
mod attacks {}
#[doc = include_str!("../docs/bindings.md")]
mod bindings {}
#[doc = include_str!("../docs/budgets.md")]
mod budgets {}
#[doc = include_str!("../docs/debugging.md")]
mod debugging {}
#[doc = include_str!("../docs/files.md")]
mod files {}
#[doc = include_str!("../docs/getting-started.md")]
mod getting_started {}
#[doc = include_str!("../docs/ledger.md")]
mod ledger {}
#[doc = include_str!("../docs/properties.md")]
mod properties {}
#[doc = include_str!("../docs/scenarios.md")]
mod scenarios {}
#[doc = include_str!("../docs/traces.md")]
mod traces {}
