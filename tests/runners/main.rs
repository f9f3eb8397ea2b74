//! Baselines, regressions and benchmarks as a user meets them: through cargo, on a throwaway crate.

mod mistakes;
mod throwaway;

use std::fs;
use std::io::Write;

use throwaway::{Crate, has_nextest};

const UPDATE: &str = "PLUTUS_TEST_BUDGETS=update";
const STORY: &str = "tests/budgets/flow.budget_story.json";

#[test]
fn a_throwaway_crate_keeps_its_files_right() {
    let project = Crate::new();
    baseline_flow(&project, "cargo test --test flow --");
    baseline_files(&project);
    if has_nextest() {
        fs::remove_dir_all(project.path("tests/budgets")).unwrap();
        baseline_flow(&project, "cargo nextest run --no-fail-fast --test flow --");
    } else {
        // Written past the test runner's capture, so that it shows.
        writeln!(
            std::io::stderr(),
            "cargo-nextest is not installed: baselines were tested under `cargo test` alone"
        )
        .unwrap();
    }
    regressions(&project);
    #[cfg(feature = "cli")]
    started_by_init(&project);
    if cfg!(feature = "criterion") {
        benchmarks(&project);
    }
}

fn baseline_flow(project: &Crate, test: &str) {
    let missing = project
        .run(false, &format!("{test} budget_story"))
        .says(&[&format!("there is no {STORY}")]);
    assert!(!project.path("tests/budgets").exists());
    project.run(
        true,
        &missing
            .after("to create")
            .replace(" -- ", " --test flow -- "),
    );
    assert_eq!(project.path("tests/budgets").read_dir().unwrap().count(), 1);

    // Eight tests write at once.
    project.run(
        true,
        &format!("RUST_TEST_THREADS=8 NEXTEST_TEST_THREADS=8 {UPDATE} {test} budget"),
    );
    assert_eq!(project.path("tests/budgets").read_dir().unwrap().count(), 8);
    project.run(true, &format!("{test} budget stale"));
    let accepted = project.read(STORY);

    let changed = project.run(false, &format!("LENGTH=101 {test} budget"));
    let changed = changed.says(&[
        "the costs differ",
        "summing/spend  cpu ",
        "summing/spend  fee ",
        "to accept PLUTUS_TEST_BUDGETS=update cargo",
    ]);
    changed.says(&["1 passed"]);
    project
        .run(false, &format!("LENGTH=110 {test} budget_tolerant"))
        .says(&["tolerance 2%"]);

    for interruption in ["FAIL=1", "ABORT=1"] {
        project.run(
            false,
            &format!("LENGTH=101 {interruption} {UPDATE} {test} budget_story"),
        );
        assert_eq!(project.read(STORY), accepted);
    }
    // What a process that is killed while it writes leaves behind.
    project.write("tests/budgets/.tmpAb12Cd", &accepted[..20]);
    project.run(true, &format!("LENGTH=101 {UPDATE} {test} budget"));
    assert_ne!(project.read(STORY), accepted);
    project.run(true, &format!("LENGTH=101 {test} budget stale"));
}

fn baseline_files(project: &Crate) {
    let test = "LENGTH=101 cargo test --test flow --";
    let clean = project.read(STORY);
    project.write(STORY, &format!("\u{feff}{}", clean.replace('\n', "\r\n")));
    project.run(true, &format!("{test} budget_story"));
    project
        .run(false, &format!("OTHER_MODEL=1 {test} budget_story"))
        .says(&["PlutusV3 cost model is not the baseline's"]);
    project
        .run(false, &format!("PLUTUS_TEST_BUDGETS=1 {test} budget_story"))
        .says(&["set it to `update`"]);

    project.write(STORY, &clean.replace(r#""version": 1"#, r#""version": 2"#));
    project.write("tests/budgets/flow.renamed.json", &clean);
    project
        .run(false, &format!("{UPDATE} {test} budget_story stale"))
        .says(&["format version 2", "flow.renamed.json"]);
}

fn regressions(project: &Crate) {
    let test = "cargo test --test flow -- property --nocapture";
    project
        .run(true, &format!("PROPTEST_CASES=7 {test}"))
        .says(&["PASS flow::property   7 runs"]);
    let report = |printed: &throwaway::Printed| {
        (
            printed.after("input  ").to_owned(),
            printed.after("found  ").to_owned(),
        )
    };
    let unsaved = format!("PROPTEST_DISABLE_FAILURE_PERSISTENCE=1 BELOW=123456789 {test}");
    let first = project.run(false, &unsaved);
    assert!(!project.path("tests/regressions").exists());

    let seed = first.after("repeat    with");
    let again = project
        .run(false, &format!("{seed} BELOW=123456789 {test}"))
        .says(&[
            "number = 123456789",
            "saved     in tests/regressions/flow.property.txt",
        ]);
    assert_eq!(report(&first), report(&again));
    assert_eq!(again.0.matches("too large").count(), 1, "{}", again.0);

    // No new input would hit this one number.
    project
        .run(false, &format!("NOT=123456789 {test}"))
        .says(&["again, as saved in"]);
    project
        .run(true, &format!("PROPTEST_CASES=7 {test}"))
        .says(&["9 runs"]);
}

fn benchmarks(project: &Crate) {
    let bench = "cargo test --bench bench -- --bench --warm-up-time 0.01 --measurement-time 0.1 --sample-size 10 --nresamples 1001";
    project
        .run(
            true,
            &format!("{bench} --noplot --save-baseline before tolerant|property"),
        )
        .says(&["time/flow::budget_tolerant", "fee/flow::property"]);
    let exact = format!("{bench} --baseline before (cpu|mem|fee)/.*tolerant");
    let unchanged = project
        .run(true, &exact)
        .says(&[" cpu]", " mem]", " lovelace]"]);
    assert_eq!(
        unchanged.0.matches("No change in performance").count(),
        3,
        "{}",
        unchanged.0
    );
    let changed = project.run(true, &format!("LENGTH=101 {exact}"));
    assert_eq!(
        changed.0.matches("Performance has regressed").count(),
        3,
        "{}",
        changed.0
    );
}

/// What `plutus-test init` writes compiles without warnings and passes, whatever the names.
#[cfg(feature = "cli")]
fn started_by_init(project: &Crate) {
    let mut modules = String::from("#![deny(warnings)]\n");
    for (name, blueprint) in [
        ("market", "examples/marketplace/plutus.json"),
        ("awkward", "tests/fixtures/awkward-blueprint.json"),
    ] {
        // A folder this deep refers to the blueprint by its whole path.
        let folder = project.path(&format!("a/b/c/{name}"));
        let mut init = std::process::Command::new(env!("CARGO_BIN_EXE_plutus-test"));
        assert!(
            init.arg("init")
                .arg(&folder)
                .args(["--blueprint", blueprint])
                .output()
                .unwrap()
                .status
                .success()
        );
        modules += &format!(
            "#[path = {:?}]\nmod {name};\n",
            folder.join("tests/validators.rs")
        );
    }
    project.write("tests/started.rs", &modules);
    project
        .run(true, "cargo test --test started -- ")
        .says(&["2 passed; 0 failed; 8 ignored"]);
}
