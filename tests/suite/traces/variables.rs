//! `PLUTUS_TEST_RECORD` and `PLUTUS_TEST_EVALUATOR`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output as Ran};

use plutus_test::prelude::*;
use plutus_test::trace::Trace;

use super::open;
use crate::contracts::*;

/// Tests that the ones below run again, in a process of their own, with variables set.
mod subjects {
    use super::*;

    #[test]
    fn plain() {
        TestEnvironment::new().run(buy(PRICE));
        TestEnvironment::new().run(mint_ticket());
    }

    #[test]
    #[should_panic(expected = "rejected it")]
    fn failing() {
        TestEnvironment::new().run(buy(ada(2)));
    }

    #[cfg(feature = "proptest")]
    #[test]
    fn with_a_counterexample() {
        let property = plutus_test::harness::Property::new().seed(1);
        property
            .check(PRICE - 9..PRICE + 99, |_, paid| buy(paid))
            .unwrap_err();
    }

    #[cfg(feature = "proptest")]
    #[test]
    fn with_two_kinds_of_run() {
        let property = plutus_test::harness::Property::new().seed(1).cases(20);
        property
            .check(PRICE - 9..PRICE + 9, |_, paid| {
                buy(paid).expect_accepted_if(paid >= PRICE)
            })
            .unwrap();
    }

    #[scenario]
    fn attributed() -> Scenario {
        buy(PRICE)
    }
}

fn run_subjects(variable: &str, value: &Path, threads: &str) -> Ran {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .args(["traces::variables::subjects::", "--test-threads", threads])
        .env(variable, value)
        .output()
        .unwrap()
}

fn traces_in(folder: &Path) -> Vec<PathBuf> {
    let paths = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .filter(|path| path.to_string_lossy().ends_with(Trace::SUFFIX))
        .collect()
}

#[test]
fn the_variable_records_each_test_in_a_file_of_its_own() {
    let recorded = ["1", "3"].map(|threads| {
        let folder = tempfile::tempdir().unwrap();
        assert!(
            run_subjects("PLUTUS_TEST_RECORD", folder.path(), threads)
                .status
                .success()
        );
        let read = |path: PathBuf| {
            (
                path.file_name().unwrap().to_owned(),
                std::fs::read_to_string(path).unwrap(),
            )
        };
        traces_in(folder.path())
            .into_iter()
            .map(read)
            .collect::<BTreeMap<_, _>>()
    });
    assert!(recorded[0] == recorded[1]);
    let summary = |text| {
        let trace = open(text);
        trace.replay().finish().unwrap();
        format!("{} {}", trace.name(), trace.transactions().count())
    };
    let summaries: Vec<_> = recorded[0].values().map(summary).collect();
    let tests = [
        "attributed 1",
        "failing 1",
        "plain 2",
        "with_a_counterexample 1",
        "with_two_kinds_of_run 2",
    ];
    let tests = tests.map(|test| format!("suite::traces::variables::subjects::{test}"));
    assert_eq!(
        summaries,
        tests[..if cfg!(feature = "proptest") { 5 } else { 3 }]
    );
}

#[test]
fn a_bad_value_of_either_variable_fails_the_tests() {
    for (variable, value, mention) in [
        ("PLUTUS_TEST_RECORD", "1", "it takes a folder"),
        ("PLUTUS_TEST_RECORD", "Cargo.toml", "not a folder"),
        (
            "PLUTUS_TEST_EVALUATOR",
            "bothh",
            "use own, reference or both",
        ),
    ] {
        let ran = run_subjects(variable, value.as_ref(), "1");
        assert_mentions(
            &String::from_utf8_lossy(&ran.stdout),
            &[variable, mention, "FAILED. 0 passed"],
        );
    }
}

#[test]
fn a_trace_that_cannot_be_written_ends_no_other_test() {
    let folder = tempfile::tempdir().unwrap();
    let record = || run_subjects("PLUTUS_TEST_RECORD", folder.path(), "1");
    record();
    for path in traces_in(folder.path()) {
        std::fs::remove_file(&path).unwrap();
        std::fs::create_dir(&path).unwrap();
    }
    let ran = record();
    let [results, warnings] = [&ran.stdout, &ran.stderr].map(|text| String::from_utf8_lossy(text));
    assert_mentions(
        &results,
        &["attributed ... FAILED", "not recorded", "passed; 1 failed"],
    );
    assert_mentions(&warnings, &["warning: the test was not recorded", "plain"]);
}
