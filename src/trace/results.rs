//! What became of a transaction or a call, as the file states it.

use super::wire::{self, Ending, Wild};
use super::{Invalid, Library, Role};
use crate::machine::{EvalError, Evaluation, Program, Term};
use crate::outcome::{CallOutcome, Outcome, RunOutcome, Verdict};
use crate::types::{Language, blake2b_256};

impl Library {
    pub(crate) fn write_outcome(&mut self, outcome: &Outcome, cbor: &[u8]) -> wire::Outcome {
        let resolved: Vec<_> = outcome
            .inputs()
            .iter()
            .flat_map(|utxo| utxo.output.to_cbor())
            .collect();
        let inputs = outcome.tx.iter().flat_map(|tx| &tx.body().inputs);
        wire::Outcome {
            verdict: match outcome.verdict() {
                Verdict::Accepted => wire::Verdict::Accepted,
                Verdict::Rejected => wire::Verdict::Rejected,
                Verdict::Refused => wire::Verdict::Refused,
                Verdict::CollateralTaken => wire::Verdict::CollateralTaken,
            },
            violations: rule_names(
                outcome
                    .violations()
                    .iter()
                    .map(|violation| violation.rule)
                    .collect(),
            ),
            runs: outcome
                .runs()
                .iter()
                .map(|run| self.write_run(run))
                .collect(),
            inputs: Wild::Is(
                inputs
                    .map(|input| self.labels.write_out_ref(*input))
                    .collect(),
            ),
            digest: Wild::Is(hex::encode(blake2b_256(&[cbor, &resolved]))),
        }
    }

    pub(super) fn write_call(&mut self, role: Role, call: &CallOutcome) -> wire::Call {
        let data = call.arguments.iter().filter_map(Term::as_data);
        data.for_each(|data| self.labels.learn_from(data.as_cbor()));
        wire::Call {
            role,
            program: match call.program.to_script(Language::V3) {
                Ok(script) => wire::Program::Script(self.add(&script)),
                Err(_) => wire::Program::Text(call.program.to_string()),
            },
            arguments: call.arguments.iter().map(Term::to_string).collect(),
            expect: wire::CallOutcome::of(&call.evaluation),
        }
    }

    pub(crate) fn call(&self, call: &wire::Call) -> Result<(Program, Vec<Term>), Invalid> {
        let program = match &call.program {
            wire::Program::Script(label) => Program::of(self.script(label)?),
            wire::Program::Text(text) => text.parse(),
        };
        let arguments = call.arguments.iter().map(|text| text.parse());
        program
            .and_then(|program| Ok((program, arguments.collect::<Result<_, _>>()?)))
            .map_err(|error| error.to_string())
    }

    fn write_run(&mut self, run: &RunOutcome) -> wire::Run {
        wire::Run {
            script: self.labels.write(run.script_hash()),
            redeemer: run.pointer().to_string(),
            ending: ending(&run.run.evaluation),
            cpu: Wild::Is(run.budget().cpu),
            mem: Wild::Is(run.budget().mem),
            traces: Wild::Is(run.run.evaluation.traces.clone()),
        }
    }
}

/// In the order of the alphabet, which new rules leave as it is.
pub(super) fn rule_names(rules: crate::ledger::RuleSet) -> Vec<String> {
    let mut names: Vec<_> = rules.iter().map(|rule| rule.name().to_owned()).collect();
    names.sort_unstable();
    names
}

impl wire::CallOutcome {
    pub(crate) fn of(evaluation: &Evaluation) -> Self {
        Self {
            ending: ending(evaluation),
            result: evaluation
                .result
                .as_ref()
                .ok()
                .map(|term| Wild::Is(term.to_string())),
            cpu: Wild::Is(evaluation.budget.cpu),
            mem: Wild::Is(evaluation.budget.mem),
            traces: Wild::Is(evaluation.traces.clone()),
        }
    }
}

fn ending(evaluation: &Evaluation) -> Ending {
    match &evaluation.result {
        Ok(_) => Ending::Passed,
        Err(EvalError::BudgetExhausted { .. }) => Ending::BudgetExhausted,
        Err(EvalError::NotUnit { .. }) => Ending::NonUnitResult,
        Err(error) if error.is_rejection() => Ending::Failed,
        Err(_) => Ending::NotStarted,
    }
}
