//! Running scripts on this crate's machine, on `uplc`'s, or on both.

use std::sync::LazyLock;

use super::TestEnvironment;
use crate::machine::{
    EvalError, Evaluation, Evaluator, Incomparable, Program, ScriptCall, Term, run_reference,
    run_scripts,
};
use crate::outcome::{CallOutcome, Comparison, Outcome};
use crate::types::{Language, Params};

const VARIABLE: &str = "PLUTUS_TEST_EVALUATOR";

static CHOSEN: LazyLock<Result<Evaluator, String>> = LazyLock::new(|| {
    let value = std::env::var_os(VARIABLE).filter(|value| !value.is_empty());
    value.map_or(Ok(Evaluator::Own), |value| {
        value
            .to_string_lossy()
            .parse()
            .map_err(|problem| format!("{VARIABLE}: {problem}"))
    })
});

/// The evaluator that new environments start with.
pub(super) fn chosen() -> Result<Evaluator, &'static str> {
    CHOSEN.as_ref().copied().map_err(String::as_str)
}

impl TestEnvironment {
    /// Chooses the machine that runs scripts, in place of the one that `PLUTUS_TEST_EVALUATOR` names.
    ///
    /// With [`Evaluator::Both`], any difference in verdict, units or traces fails the test, and a
    /// run that `uplc` cannot make is reported as not compared. With [`Evaluator::Reference`],
    /// such a run is an error.
    pub fn set_evaluator(&mut self, evaluator: Evaluator) {
        self.evaluator = evaluator;
    }

    /// What the ledger and completion run scripts with.
    pub(super) fn machine(&self) -> fn(&[ScriptCall], &Params) -> Vec<Evaluation> {
        match self.evaluator {
            Evaluator::Own | Evaluator::Both => run_scripts,
            Evaluator::Reference => |calls, params| {
                calls
                    .iter()
                    .map(|call| run_reference(call, params).unwrap_or_else(undecided))
                    .collect()
            },
        }
    }

    /// Holds each of the outcome's runs to the reference's, if both are to run.
    pub(super) fn compare_runs(&self, outcome: &mut Outcome) -> Result<(), String> {
        if self.evaluator == Evaluator::Both {
            for run in &mut outcome.runs {
                let reference = run_reference(&run.run.call, self.ledger.params());
                run.comparison = Some(
                    compare(&run.run.evaluation, reference)
                        .map_err(|problem| format!("{run}: {problem}"))?,
                );
            }
        }
        Ok(())
    }

    /// Runs a program as [`call`](Self::call) does, and says why if there is no verdict.
    pub(super) fn try_call(
        &self,
        program: Program,
        arguments: Vec<Term>,
    ) -> Result<CallOutcome, String> {
        let params = self.ledger.params();
        let own = || program.evaluate(&arguments, Language::V3, params, params.max_tx_units);
        let reference =
            || program.evaluate_reference(&arguments, Language::V3, params, params.max_tx_units);
        let evaluation = match self.evaluator {
            Evaluator::Own | Evaluator::Both => own(),
            Evaluator::Reference => reference().unwrap_or_else(undecided),
        };
        if let Err(error @ EvalError::Undecided(_)) = &evaluation.result {
            return Err(error.to_string());
        }
        let comparison = (self.evaluator == Evaluator::Both)
            .then(|| compare(&evaluation, reference()))
            .transpose()?;
        Ok(CallOutcome {
            program,
            arguments,
            evaluation,
            comparison,
        })
    }
}

fn undecided(incomparable: Incomparable) -> Evaluation {
    EvalError::Undecided(format!(
        "the reference evaluator is the only one, and {}",
        incomparable.0
    ))
    .into()
}

fn compare(
    own: &Evaluation,
    reference: Result<Evaluation, Incomparable>,
) -> Result<Comparison, String> {
    match reference.map(|reference| own.difference(&reference)) {
        Ok(None) => Ok(Comparison::Agreed),
        Ok(Some(difference)) => Err(format!("the two evaluators differ: {difference}")),
        Err(incomparable) => Ok(Comparison::NotCompared(incomparable.0)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::types::Budget;

    #[test]
    fn any_difference_between_the_machines_is_an_error() {
        let own = Evaluation {
            result: Ok(Term::UNIT),
            budget: Budget { cpu: 5, mem: 5 },
            traces: vec!["a".into()],
        };
        assert_eq!(compare(&own, Ok(own.clone())), Ok(Comparison::Agreed));
        for other in [
            Evaluation {
                result: Err(EvalError::ErrorTerm),
                ..own.clone()
            },
            Evaluation {
                budget: Budget { cpu: 5, mem: 6 },
                ..own.clone()
            },
            Evaluation {
                traces: Vec::new(),
                ..own.clone()
            },
        ] {
            assert!(
                compare(&own, Ok(other))
                    .unwrap_err()
                    .starts_with("the two evaluators differ")
            );
        }
    }
}
