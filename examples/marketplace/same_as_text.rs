//! Holds the text tests in `scenarios/` to the Rust tests here.

use plutus_test::env::Found;
use plutus_test::files;
use plutus_test::harness::scenarios;
use plutus_test::harness::text::TextTest;
use plutus_test::prelude::*;
use plutus_test::trace::Trace;
use plutus_test::types::ScriptHash;

/// A script, whether it passed, and its CPU and memory.
type RunFigures = (ScriptHash, bool, u64, u64);

/// The verdict, the fee, and each script's result and units.
fn figures(outcome: &Outcome) -> (Verdict, u64, Vec<RunFigures>) {
    let mut runs: Vec<_> = (outcome.runs().iter())
        .map(|run| {
            (
                run.script_hash(),
                run.error().is_none(),
                run.budget().cpu,
                run.budget().mem,
            )
        })
        .collect();
    runs.sort();
    (outcome.verdict(), outcome.fee(), runs)
}

#[test]
fn every_transaction_has_a_twin_in_text() {
    let mut in_text = Vec::new();
    for path in files::find("examples/marketplace", &[TextTest::SUFFIX]).unwrap() {
        in_text.extend(
            TextTest::new(path)
                .run()
                .unwrap()
                .outcomes()
                .iter()
                .map(figures),
        );
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("test.trace.json");
    for test in scenarios() {
        let mut env = TestEnvironment::new();
        env.start_trace();
        test.run_in(&mut env);
        env.write_trace(&path);
        for step in Trace::load(&path).unwrap().replay() {
            if let Found::Transaction(outcome) = step.unwrap().found {
                assert!(
                    in_text.contains(&figures(&outcome)),
                    "{} has no twin in text: {outcome}",
                    test.name()
                );
            }
        }
    }
}
