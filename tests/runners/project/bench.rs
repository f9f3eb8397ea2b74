//! The bench of the throwaway crate.

#[path = "../tests/flow.rs"]
mod flow;

fn main() {
    plutus_test::harness::bench_scenarios();
}
