//! Traces, loaded and replayed.

use std::sync::LazyLock;

use plutus_test::env::Found;
use plutus_test::trace::Trace;
use plutus_test::types::Params;
use serde_json::{Value, json};

use super::recordings::recordings;
use super::{accepted, show};

/// Stands for the usual parameters, whose cost models would otherwise draw most of the damage.
const USUAL: &str = "usual parameters";

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = recordings();
    for whole in seeds.split_off(0) {
        let mut trace: Value = serde_json::from_slice(&whole).unwrap();
        trace["parameters"][0] = USUAL.into();
        let steps = trace["steps"].as_array_mut().unwrap();
        for step in steps.iter_mut() {
            if let Some(digest) = step.pointer_mut("/transaction/expect/digest") {
                *digest = "*".into();
            }
        }
        let mut state = steps.clone();
        seeds.push(trace.to_string().into());

        // With no verdict to differ from, a replay goes on after any change to the state.
        state.retain(|step| {
            ["transaction", "check_state"]
                .iter()
                .all(|kind| step.get(kind).is_none())
        });
        state.push(
            json!({"check_state": {"role": "expected", "utxos": {format!("{:064}#0", 0): null}}}),
        );
        trace["steps"] = state.into();
        seeds.push(trace.to_string().into());
    }
    seeds
}

pub(crate) fn run(bytes: &[u8]) -> bool {
    static PARAMS: LazyLock<String> = LazyLock::new(|| Params::mainnet().to_json());
    let whole = str::from_utf8(bytes).map(|text| text.replacen(&format!("{USUAL:?}"), &PARAMS, 1));
    let Some(trace) = accepted(Trace::from_bytes(
        whole.as_ref().map_or(bytes, String::as_bytes),
    )) else {
        return false;
    };
    trace.replay().all(|step| {
        let Some(step) = accepted(step) else {
            return false;
        };
        if let Found::Transaction(outcome) = step.found {
            show(outcome);
        }
        true
    })
}
