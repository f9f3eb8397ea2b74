//! What a property's runs have covered, in bounded memory.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::env::{Listener, Step};
use crate::machine::Program;
use crate::outcome::Failure;
use crate::scenario::Caller;
use crate::types::{Budget, Params};

/// Any further labels are counted as one.
const MOST_LABELS: usize = u64::BITS as usize - 1;

#[derive(Default)]
pub(super) struct Tally(Mutex<Counts>);

#[derive(Default)]
pub(super) struct Counts {
    /// Each label, with the number of runs that had it.
    pub(super) labels: Vec<(String, u64)>,
    pub(super) conditions: Vec<Condition>,
    pub(super) costliest: Option<Cost>,
    /// A bit for each label of the run in progress.
    run_labels: u64,
    run_costliest: Option<Cost>,
}

/// One call of `expect_accepted_if` in the source, and how often it got each answer.
pub(super) struct Condition {
    pub(super) at: Caller,
    pub(super) held: u64,
    pub(super) did_not_hold: u64,
}

pub(super) struct Cost {
    pub(super) units: Budget,
    pub(super) step: Option<Arc<str>>,
}

impl Tally {
    pub(super) fn counts(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Counts {
    /// Counts the run in progress, and tells whether it is the costliest so far.
    pub(super) fn finish_run(&mut self) -> bool {
        for (index, (_, runs)) in self.labels.iter_mut().enumerate() {
            *runs += self.run_labels >> index & 1;
        }
        self.run_labels = 0;
        let record = self
            .run_costliest
            .take()
            .filter(|cost| exceeds(cost.units, &self.costliest));
        record.map(|cost| self.costliest = Some(cost)).is_some()
    }

    pub(super) fn discard_run(&mut self) {
        (self.run_labels, self.run_costliest) = (0, None);
    }

    fn label(&mut self, label: &str) {
        let index = self
            .labels
            .iter()
            .position(|(known, _)| known == label)
            .unwrap_or_else(|| {
                match self.labels.len() {
                    ..MOST_LABELS => self.labels.push((label.into(), 0)),
                    MOST_LABELS => self.labels.push(("(further labels)".into(), 0)),
                    _ => {}
                }
                self.labels.len() - 1
            });
        self.run_labels |= 1 << index;
    }

    fn cost(&mut self, units: Budget, step: &Option<Arc<str>>) {
        if exceeds(units, &self.run_costliest) {
            self.run_costliest = Some(Cost {
                units,
                step: step.clone(),
            });
        }
    }

    fn condition(&mut self, at: Caller, holds: bool) {
        let index = self
            .conditions
            .iter()
            .position(|known| known.at == at)
            .unwrap_or_else(|| {
                self.conditions.push(Condition {
                    at,
                    held: 0,
                    did_not_hold: 0,
                });
                self.conditions.len() - 1
            });
        let condition = &mut self.conditions[index];
        *(if holds {
            &mut condition.held
        } else {
            &mut condition.did_not_hold
        }) += 1;
    }
}

fn exceeds(units: Budget, record: &Option<Cost>) -> bool {
    let record = record
        .as_ref()
        .map_or_else(Budget::default, |cost| cost.units);
    (units.cpu, units.mem) > (record.cpu, record.mem)
}

impl Listener for Tally {
    fn step(&self, step: &Step<'_>) -> Result<(), Failure> {
        let (parts, mut counts) = (&step.scenario.0, self.counts());
        counts.cost(step.outcome.budget(), &parts.name);
        parts
            .expectation
            .labels
            .iter()
            .for_each(|label| counts.label(label));
        if let (Some(holds), Some(at)) =
            (parts.expectation.condition, parts.expectation.condition_at)
        {
            counts.condition(at, holds);
        }
        Ok(())
    }

    fn call_cost(&self, _: &Program, _: &Params, units: Budget) {
        self.counts().cost(units, &None);
    }

    fn label(&self, label: &str) {
        self.counts().label(label);
    }
}
