//! Choosing which of a property's runs are recorded.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use super::TestEnvironment;
use crate::ledger::Ledger;
use crate::outcome::Verdict;
use crate::trace::Event;

/// The most runs that are kept for each sequence of verdicts, and in all.
const MOST_ALIKE: usize = 8;
const MOST_RUNS: usize = 32;

type Steps = Vec<(Ledger, Event)>;

/// The counterexample, or until there is one, runs that differ in their verdicts or units.
#[derive(Default)]
pub(crate) struct RecordedCases {
    latest: Steps,
    kept: Vec<(Likeness, Steps)>,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Likeness {
    verdicts: u64,
    units: u64,
}

impl RecordedCases {
    /// Takes the steps of the run that has just ended in `env`'s session.
    pub(crate) fn end_run(&mut self, env: &TestEnvironment) {
        self.latest = env.session.recording.take_held();
    }

    /// Keeps the latest run if it is of a new kind and there is room.
    pub(crate) fn offer(&mut self) {
        if self.latest.is_empty() || self.kept.len() == MOST_RUNS {
            return;
        }
        let likeness = Likeness::of(&self.latest);
        let alike: Vec<_> = self
            .kept
            .iter()
            .filter(|(kept, _)| kept.verdicts == likeness.verdicts)
            .collect();
        if alike.len() < MOST_ALIKE && alike.iter().all(|(kept, _)| *kept != likeness) {
            self.kept.push((likeness, std::mem::take(&mut self.latest)));
        }
    }

    /// Keeps the latest run, and no other.
    pub(crate) fn keep_as_counterexample(&mut self) {
        self.kept = vec![(Likeness::default(), std::mem::take(&mut self.latest))];
    }

    /// Adds what was kept to the trace of the test that `env` is in.
    pub(crate) fn record_in(&self, env: &TestEnvironment) {
        for (ledger, event) in self.kept.iter().flat_map(|(_, steps)| steps) {
            env.record_for_the_run(ledger, event);
        }
    }
}

impl Likeness {
    fn of(steps: &Steps) -> Self {
        let (mut verdicts, mut units) = (Vec::new(), Vec::new());
        for (_, event) in steps {
            match event {
                Event::Transaction(submitted) => {
                    verdicts.push(submitted.outcome.verdict());
                    units.push(submitted.outcome.budget());
                }
                Event::Call(_, call) => {
                    verdicts.push(if call.evaluation.result.is_ok() {
                        Verdict::Accepted
                    } else {
                        Verdict::Rejected
                    });
                    units.push(call.evaluation.budget);
                }
                Event::State | Event::Advance(_) | Event::Check(..) => {}
            }
        }
        Self {
            verdicts: FixedState::default().hash_one(verdicts),
            units: FixedState::default().hash_one(units),
        }
    }
}
