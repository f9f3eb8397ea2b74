//! What all the runs of one validator did, gathered by observing each once.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::calls::Calls;
use super::change::{Answer, Changes};
use super::code::Code;
use super::kinds::{Arms, Kinds};
use super::questions::{Question, Spot, questions};
use super::recording::Run;
use super::{Kind, Recording};
use crate::explain::{Inspection, Names, Operand, Relation, Role, Test, Words, inspect};
use crate::machine::{Builtin, Event, Observation, Site};

#[derive(Default)]
pub(super) struct Survey<'r> {
    pub(super) checks: BTreeMap<Spot, Seen<'r>>,
    /// The terms that were evaluated.
    pub(super) reached: HashSet<Site>,
    /// The arms that were taken, by the whole call that decides.
    pub(super) taken: HashSet<(Site, usize)>,
    /// What each such call asks.
    pub(super) decisions: HashMap<Site, Decision>,
    /// The runs that cost too much to follow to their end.
    pub(super) cut_short: usize,
}

pub(super) struct Decision {
    pub(super) condition: String,
    /// The answer that it got, unless it chooses among more than two arms.
    pub(super) answer: Option<bool>,
}

/// All that is known of one check.
pub(super) struct Seen<'r> {
    pub(super) kind: Kind,
    pub(super) wording: Wording<'r>,
    pub(super) trace: Option<String>,
    pub(super) actions: BTreeSet<Arc<str>>,
    pub(super) true_runs: usize,
    pub(super) false_runs: usize,
    /// Whether a run passed in which it held.
    pub(super) passes_true: bool,
    /// Whether a run passed in which it never held.
    pub(super) passes_false: bool,
    /// The judged runs in which some change would give it another answer.
    pub(super) sensitive: Vec<(&'r Run, Changes)>,
}

/// A check as one run showed it.
pub(super) struct Wording<'r> {
    pub(super) text: String,
    pub(super) builtin: Option<Builtin>,
    /// Whether `text` has the builtin's operands the other way round.
    pub(super) is_mirrored: bool,
    pub(super) is_constructor_test: bool,
    pub(super) arms: Arms,
    pub(super) run: &'r Run,
    clarity: Clarity,
}

/// A later run words a check anew only if it shows it better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Clarity {
    named_operands: usize,
    passed: bool,
    holds: bool,
}

/// One check's answers within one run.
#[derive(Default)]
struct Tally {
    was_true: bool,
    was_false: bool,
    changes: Changes,
}

impl<'r> Survey<'r> {
    pub(super) fn of(recording: &Recording, runs: &[&'r Run], code: &Code) -> Self {
        let add = |mut survey: Self, &run: &&'r Run| {
            let names = recording.names(run);
            inspect(
                &run.call,
                &run.params,
                names.parameter_count(),
                |inspection, observation| {
                    survey.add(run, &names, code, inspection, observation);
                },
            );
            survey
        };
        runs.par_iter()
            .fold(Self::default, add)
            .reduce(Self::default, Self::merged)
    }

    fn add<'a>(
        &mut self,
        run: &'r Run,
        names: &Names,
        code: &Code,
        inspection: &Inspection<'a>,
        observation: &Observation<'_>,
    ) {
        self.cut_short += usize::from(observation.evaluation.budget.cpu < run.cpu);
        self.reached.extend(observation.failure);
        let questions = questions(
            inspection,
            observation.events,
            &mut Calls::new(code),
            |event, _| match *event {
                Event::Step { site, .. } => _ = self.reached.insert(site),
                Event::Branch { site, arm, .. } => {
                    self.taken.insert((code.whole_call(site), arm));
                }
                _ => {}
            },
        );
        let (kinds, words) = (
            Kinds::of(inspection, run.call.script.language()),
            Words::new(inspection, names),
        );
        let mut tallies = HashMap::<Spot, Tally>::default();
        // The latest check that is more than a relay.
        let mut latest = None;
        for question in &questions {
            let Question {
                id, spot, event, ..
            } = *question;
            if let Some(answer) = Answer::of(&event)
                && let Some(kind) = kinds.kind(id, answer.holds)
            {
                let named = |operand: &&Operand<'a>| inspection.origins.varies(operand.origin);
                let clarity = Clarity {
                    named_operands: inspection.check(id).operands.iter().filter(named).count(),
                    passed: run.passed,
                    holds: answer.holds,
                };
                let word = || {
                    let check = inspection.check(id);
                    let turned = words.oriented(check).is_some_and(|(left, relation, _)| {
                        left.origin != check.operands[0].origin
                            || answer.builtin.and_then(Relation::of) != Some(relation)
                    });
                    Wording {
                        text: words.condition(id).unwrap_or_else(|| {
                            "a list that the script made has no more items".into()
                        }),
                        builtin: answer.builtin,
                        is_mirrored: turned,
                        is_constructor_test: inspection.role(id) == Role::Constructor,
                        arms: kinds.arms(id, answer.holds),
                        run,
                        clarity,
                    }
                };
                let seen = self
                    .checks
                    .entry(spot)
                    .or_insert_with(|| Seen::new(kind, word()));
                seen.kind = seen.kind.min(kind);
                if clarity > seen.wording.clarity {
                    seen.wording = word();
                }
                let tally = tallies.entry(spot).or_default();
                *(if answer.holds {
                    &mut tally.was_true
                } else {
                    &mut tally.was_false
                }) = true;
                tally.changes.note(answer);
                latest = Some(spot);
            }
            if matches!(event, Event::Branch { .. }) {
                self.note_branch(question, latest, code, inspection, words);
            }
        }
        for (spot, tally) in tallies {
            let seen = self
                .checks
                .get_mut(&spot)
                .expect("it was entered with its tally");
            seen.count(run, &tally, latest == Some(spot));
        }
    }

    /// Learns what leads to a branch's other arms, and what is traced there about the `latest` check.
    fn note_branch<'a>(
        &mut self,
        question: &Question<'_>,
        latest: Option<Spot>,
        code: &Code,
        inspection: &Inspection<'a>,
        words: Words<'_, 'a>,
    ) {
        let (call, asked) = (
            code.whole_call(question.spot.site),
            inspection.asked(question.id),
        );
        let answer = match inspection.check(asked).test {
            Test::Compare { holds, .. } => Some(holds),
            _ => Answer::of(&question.event).map(|answer| answer.holds),
        };
        if !self.decisions.contains_key(&call)
            && let Some(condition) = words.condition(question.id)
        {
            self.decisions.insert(call, Decision { condition, answer });
        }
        if let Some(seen) = latest.and_then(|spot| self.checks.get_mut(&spot))
            && seen.trace.is_none()
            && (answer.is_some() || inspection.role(question.id) == Role::Relay)
        {
            seen.trace = code.message_at(call).map(Into::into);
        }
    }

    fn merged(mut self, later: Self) -> Self {
        self.reached.extend(later.reached);
        self.taken.extend(later.taken);
        self.cut_short += later.cut_short;
        for (site, decision) in later.decisions {
            self.decisions.entry(site).or_insert(decision);
        }
        for (spot, seen) in later.checks {
            match self.checks.get_mut(&spot) {
                Some(known) => known.merge(seen),
                None => drop(self.checks.insert(spot, seen)),
            }
        }
        self
    }
}

impl<'r> Seen<'r> {
    fn new(kind: Kind, wording: Wording<'r>) -> Self {
        Self {
            kind,
            wording,
            trace: None,
            actions: BTreeSet::new(),
            true_runs: 0,
            false_runs: 0,
            passes_true: false,
            passes_false: false,
            sensitive: Vec::new(),
        }
    }

    fn count(&mut self, run: &'r Run, tally: &Tally, came_last: bool) {
        // A search that fails for another reason also meets items that it was never meant to find,
        // such as the change. Those do not show that this check is needed.
        let false_counts = !tally.was_true || run.passed || came_last;
        self.true_runs += usize::from(tally.was_true);
        self.false_runs += usize::from(tally.was_false && false_counts);
        self.passes_true |= run.passed && tally.was_true;
        self.passes_false |= run.passed && !tally.was_true;
        self.actions.insert(run.action.clone());
        if run.is_judged() {
            self.sensitive.push((run, tally.changes));
        }
    }

    fn merge(&mut self, later: Self) {
        self.kind = self.kind.min(later.kind);
        if later.wording.clarity > self.wording.clarity {
            self.wording = later.wording;
        }
        self.trace = self.trace.take().or(later.trace);
        self.actions.extend(later.actions);
        self.true_runs += later.true_runs;
        self.false_runs += later.false_runs;
        self.passes_true |= later.passes_true;
        self.passes_false |= later.passes_false;
        self.sensitive.extend(later.sensitive);
    }

    pub(super) fn action_names(&self) -> Vec<String> {
        self.actions.iter().map(ToString::to_string).collect()
    }
}
