//! Damaged builds of a validator, through all that looks inside a run: explanations, coverage,
//! profiles and mutants.

use plutus_test::analysis::Recording;
use plutus_test::ledger::Depth;
use plutus_test::prelude::*;
use tempfile::TempDir;

use super::{accepted, programs, show};
use crate::contracts::{PRICE, buy_of, listing, market};

thread_local! {
    static FOLDER: TempDir = tempfile::tempdir().unwrap();
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let traced = Blueprint::load("examples/marketplace/plutus-traced.json").unwrap();
    let builds = [market(), traced.validator("market").param(key("operator"))];
    let program = |build: Validator| Program::of(&build.script().unwrap()).unwrap();
    builds
        .map(program)
        .iter()
        .flat_map(programs::forms)
        .collect()
}

pub(crate) fn run(bytes: &[u8]) -> bool {
    let Some(script) = programs::read(bytes).and_then(|it| accepted(it.to_script(Language::V3)))
    else {
        return false;
    };
    let lot = market().with_script(script).output(listing()).given("lot");
    let mut env = TestEnvironment::new();
    env.edit_params(|params| params.max_tx_units = programs::LIMIT);
    env.start_trace();
    let mut has_run = false;
    for scenario in [
        buy_of(&lot, PRICE),
        buy_of(&lot, PRICE - 1).expect_failure(),
    ] {
        has_run |= accepted(env.check(&scenario, Depth::Invoke))
            .map(show)
            .is_some();
    }
    if has_run {
        let path = FOLDER.with(|folder| folder.path().join("damaged.trace.json"));
        env.write_trace(&path);
        let report = Recording::load([path])
            .unwrap()
            .report_with_mutants(|_, _| {});
        show(&report);
        assert!(report.to_html().len() < 20 << 20);
    }
    true
}
