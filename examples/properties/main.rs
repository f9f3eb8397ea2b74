//! Properties, stateful tests, budget baselines and growth. Run them with
//!
//! ```text
//! cargo test --example properties -- --nocapture
//! ```
//!
//! Each contract in `validators/` has a twin with a planted fault, which the tests here must find.
//! `cargo run --example properties` prints the reports of those finds, and a growth table.

mod budgets;
mod sale;
mod vault;

plutus_test::blueprint!(mod app = "examples/properties/plutus.json");

fn main() {
    println!("{}\n", sale::find_the_fault(1));
    println!("{}\n", vault::find_the_fault(1));
    println!("{}", budgets::batch_growth());
}
