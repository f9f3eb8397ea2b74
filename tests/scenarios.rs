//! The examples' text tests, a test for each file.

fn main() -> std::process::ExitCode {
    plutus_test::harness::text::main("examples")
}
