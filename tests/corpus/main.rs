//! Agreement with public test data, which lives outside the project.
//!
//! ```text
//! PLUTUS_TEST_CORPUS=path/to/corpus cargo test --release --all-features --test corpus -- --ignored --nocapture [suite]
//! ```

#[cfg(feature = "proptest")]
mod bindings;
mod conformance;
mod contexts;
mod explanations;
mod files;
mod flaws;
mod ledger;
mod ledger_state;
mod scripts;
mod support;
