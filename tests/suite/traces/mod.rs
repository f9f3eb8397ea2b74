//! Recording, replaying and exporting traces, and the second evaluator.

mod evaluator;
mod mismatches;
mod round_trips;
mod variables;

use plutus_test::prelude::*;
use plutus_test::trace::Trace;
use serde_json::Value as Json;

use crate::contracts::{PRICE, buy};

/// The trace of `test`, which must replay to the very ledger that the test ended with.
#[track_caller]
pub(crate) fn record(test: impl FnOnce(&mut TestEnvironment)) -> String {
    let (folder, mut env) = (tempfile::tempdir().unwrap(), TestEnvironment::new());
    let path = folder.path().join("test.trace.json");
    env.start_trace();
    test(&mut env);
    env.write_trace(&path);
    let replayed = Trace::load(&path).unwrap().replay().finish().unwrap();
    assert_eq!(replayed.ledger(), env.ledger());
    std::fs::read_to_string(path).unwrap()
}

fn open(json: &impl ToString) -> Trace {
    Trace::from_bytes(json.to_string().as_bytes()).unwrap()
}

pub(crate) fn recorded_buy() -> Json {
    record(|env| drop(env.run(buy(PRICE)))).parse().unwrap()
}
