//! Tests for a small marketplace, in the order of a tutorial. Run them with
//!
//! ```text
//! cargo test --example marketplace -- --nocapture
//! ```
//!
//! The contracts are in `validators/`, and `plutus.json` is their build as it would be deployed,
//! without traces. Each test is completed into a real transaction and put through every ledger rule.
//! `scenarios/` has the same tests as text, which `plutus-test run` takes with no Rust build.

mod market;
#[cfg(all(test, feature = "text-tests"))]
mod same_as_text;
mod ticket;

// A Rust type for each datum and redeemer, and a handle for each validator.
plutus_test::blueprint!(mod app = "examples/marketplace/plutus.json");

fn main() {
    println!("`cargo test --example marketplace` runs these:");
    for test in plutus_test::harness::scenarios() {
        println!("  {}", test.name());
    }
}
