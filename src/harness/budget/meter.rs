//! Noting what each of a test's steps costs.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::baseline::{Baseline, StepCost};
use crate::env::{Listener, Step};
use crate::ledger::Depth;
use crate::machine::Program;
use crate::outcome::{Failure, Outcome};
use crate::types::{Budget, Language, Params};

/// Any further steps are added up as one, so that the file stays small.
const MOST_STEPS: usize = 100;

#[derive(Default)]
pub(in crate::harness) struct Meter(Mutex<Baseline>);

impl Meter {
    pub(in crate::harness) fn take(&self) -> Baseline {
        std::mem::take(&mut self.costs())
    }

    fn costs(&self) -> MutexGuard<'_, Baseline> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Listener for Meter {
    fn step(&self, step: &Step<'_>) -> Result<(), Failure> {
        if step.is_control {
            return Ok(());
        }
        let (outcome, mut costs) = (step.outcome, self.costs());
        let scripts: BTreeMap<_, _> = (outcome.runs().iter())
            .map(|run| (run.script_hash(), &run.run.call.script))
            .collect();
        for language in scripts.values().filter_map(|script| script.language()) {
            costs.note_cost_model(step.prepared.params(), language);
        }
        let Budget { cpu, mem } = outcome.budget();
        costs.add(StepCost {
            name: step
                .scenario
                .0
                .name
                .as_deref()
                .map_or_else(|| name_of(outcome), String::from),
            cpu,
            mem,
            script_size: scripts
                .values()
                .map(|script| script.as_bytes().len() as u64)
                .sum(),
            fee: outcome
                .tx
                .as_ref()
                .filter(|_| outcome.depth == Depth::Run)
                .map_or(0, |tx| tx.body().fee),
        });
        Ok(())
    }

    fn call_cost(&self, program: &Program, params: &Params, Budget { cpu, mem }: Budget) {
        let mut costs = self.costs();
        costs.note_cost_model(params, Language::V3);
        let script_size = program
            .to_script(Language::V3)
            .map_or(0, |script| script.as_bytes().len() as u64);
        costs.add(StepCost {
            name: "call".into(),
            cpu,
            mem,
            script_size,
            fee: 0,
        });
    }
}

/// An unnamed step goes by its scripts, and not by a hash or a position, which change with them.
fn name_of(outcome: &Outcome) -> String {
    let mut names: Vec<_> = (outcome.runs().iter())
        .map(|run| {
            format!(
                "{}/{}",
                run.validator
                    .as_ref()
                    .map_or("script", |validator| validator.name()),
                run.pointer().purpose
            )
        })
        .collect();
    names.sort();
    names.dedup();
    if names.is_empty() {
        "no script".into()
    } else {
        names.join(" + ")
    }
}

impl Baseline {
    fn note_cost_model(&mut self, params: &Params, language: Language) {
        if let Some(model) = params.cost_models.get(language) {
            self.cost_models.insert(
                format!("Plutus{language:?}"),
                model.fingerprint().to_string(),
            );
        }
    }

    fn add(&mut self, mut cost: StepCost) {
        if let Some(further) = self.steps.get_mut(MOST_STEPS) {
            further.cpu = further.cpu.saturating_add(cost.cpu);
            further.mem = further.mem.saturating_add(cost.mem);
            further.script_size += cost.script_size;
            further.fee = further.fee.saturating_add(cost.fee);
            return;
        }
        let name = if self.steps.len() == MOST_STEPS {
            "(further steps)".into()
        } else {
            cost.name.clone()
        };
        cost.name.clone_from(&name);
        let mut repeats = 1;
        while self.steps.iter().any(|step| step.name == cost.name) {
            repeats += 1;
            cost.name = format!("{name} #{repeats}");
        }
        self.steps.push(cost);
    }
}
