//! Running a validator's traced build beside the deployed one, for its traces alone.

use crate::machine::{Evaluation, ScriptCall, run_scripts};
use crate::outcome::{Outcome, RunOutcome};
use crate::types::{Budget, Params};
use crate::validator::Validator;

/// How many times a transaction's units a traced build may use. Tracing costs, but it must end.
const ALLOWANCE: u64 = 20;

/// Gives each run the traces of its validator's traced build, if the test supplied one.
pub(super) fn add_traces(outcome: &mut Outcome, params: &Params) -> Result<(), String> {
    for run in &mut outcome.runs {
        if !outcome.replaced.contains(&run.script_hash()) {
            run.traced = traces(run, params).map_err(|problem| format!("{run}: {problem}"))?;
        }
    }
    Ok(())
}

fn traces(run: &RunOutcome, params: &Params) -> Result<Option<Vec<String>>, String> {
    let Some(script) = run.validator.as_ref().and_then(Validator::traced_script) else {
        return Ok(None);
    };
    let deployed = &run.run.call;
    let script = script.map_err(|error| error.to_string())?;
    let raise = |own: u64, most: u64| {
        own.max(most.saturating_mul(ALLOWANCE))
            .min(Budget::UNLIMITED.cpu)
    };
    let call = ScriptCall {
        script,
        limit: Budget {
            cpu: raise(deployed.limit.cpu, params.max_tx_units.cpu),
            mem: raise(deployed.limit.mem, params.max_tx_units.mem),
        },
        ..deployed.clone()
    };
    let Some(Evaluation { result, traces, .. }) = run_scripts(&[call], params).pop() else {
        return Ok(None);
    };
    let difference = match (run.error(), result) {
        (None, Ok(_)) => None,
        // With more units, it may end either way.
        (Some(error), _) if error.is_budget_exhausted() => None,
        (Some(own), Err(error))
            if own.is_rejection() == error.is_rejection() && !error.is_budget_exhausted() =>
        {
            None
        }
        (Some(own), Err(error)) => Some(format!(
            "fails in one way ({own}) and the traced build in another ({error})"
        )),
        (Some(_), Ok(_)) => Some("fails and the traced build passes".into()),
        (None, Err(error)) => Some(format!("passes and the traced build fails ({error})")),
    };
    match difference {
        Some(difference) => Err(format!(
            "the deployed build {difference}, so they are not the same contract; build both again from the same source"
        )),
        None => Ok(Some(traces)),
    }
}
