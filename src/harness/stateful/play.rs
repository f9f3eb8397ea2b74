//! Playing stories against the ledger, and telling the one that failed.

use std::any::Any;
use std::cell::RefCell;
use std::fmt::Debug;
use std::panic::Location;
use std::sync::Arc;

use super::counts::{Counts, Fate, obstacle};
use super::story::{Choice, Menu, Stories};
use super::{Move, Stateful, Story};
use crate::env::{Session, TestEnvironment};
use crate::harness::body::Conclusion;
use crate::harness::property::{announce, attempt};
use crate::harness::runner::Running;
use crate::harness::{Property, PropertyFailure, PropertySummary};
use crate::ledger::Depth;
use crate::outcome::{Failure, FailureKind, Table};
use crate::scenario::{Caller, Expected};

impl<M: Clone + Debug> Stateful<M> {
    /// Plays stories that start from `env`, and gives the result in place of panicking with it.
    ///
    /// # Errors
    /// With the shrunk story if one fails, or without if an action was never accepted.
    ///
    /// # Panics
    /// If there are no actions or no steps.
    #[track_caller]
    pub fn check(
        &self,
        env: &TestEnvironment,
        property: Property,
    ) -> Result<PropertySummary, PropertyFailure<Story>> {
        self.check_at(env, property, Location::caller())
    }

    fn check_at(
        &self,
        start: &TestEnvironment,
        property: Property,
        at: Caller,
    ) -> Result<PropertySummary, PropertyFailure<Story>> {
        if self.actions.is_empty() || self.most_steps == 0 {
            start.setup_error_at(
                at,
                "a stateful test needs at least one action and one step".into(),
            );
        }
        let menu = Menu(
            self.actions
                .iter()
                .map(|action| action.choices.clone())
                .collect(),
        );
        let counts = RefCell::new(vec![Counts::default(); self.actions.len()]);
        let play = |env: &mut TestEnvironment, story: Story| {
            self.play(env, &story, &mut |choice, fate, _| {
                counts.borrow_mut()[choice.action].add(fate)
            });
        };
        let result = property.check_from(
            start,
            Stories::new(menu, self.most_steps),
            &Story::to_string,
            &play,
        );
        let mut summary = result.map_err(|mut failure| {
            if let Some(story) = &failure.input {
                failure.report.shown = self.tell(start, story);
            }
            failure
        })?;

        let counts = counts.into_inner();
        let named = || self.actions.iter().map(|action| &*action.name).zip(&counts);
        let width = named()
            .map(|(name, _)| name.chars().count())
            .max()
            .unwrap_or(0);
        let lines: Vec<_> = named()
            .map(|(name, counts)| format!("{name:width$}   {}", counts.show()))
            .collect();
        summary.table.row("actions", lines.join("\n"));
        let problems: Vec<_> = named()
            .filter_map(|(name, counts)| counts.problem(name))
            .collect();
        if problems.is_empty() || property.sampling {
            Ok(summary)
        } else {
            Err(summary.vacuous(&problems.join("\n")))
        }
    }

    fn play(
        &self,
        env: &mut TestEnvironment,
        story: &Story,
        seen: &mut dyn FnMut(&Choice, &Fate<'_>, &M),
    ) {
        let mut model = self.model.clone();
        self.check_invariants(env, &model);
        for choice in &story.0 {
            let (action, mut next) = (&self.actions[choice.action], model.clone());
            let argument: &dyn Any = &*choice.argument;
            let outcome;
            let (fate, took_effect) = match (action.decide)(env, &mut next, argument) {
                Move::Skip => (Fate::Skipped, false),
                Move::Wait(duration) => {
                    env.advance(duration);
                    (Fate::Waited, true)
                }
                Move::Submit(mut scenario) => {
                    scenario.0.name.get_or_insert_with(|| action.name.clone());
                    let expectation = &mut scenario.0.expectation;
                    let (predicted, should_pass) = (
                        expectation.condition.is_some(),
                        matches!(expectation.verdict, Expected::Accepted),
                    );
                    expectation.any_verdict = should_pass && !predicted;
                    let result = env.check(&scenario, Depth::Run);
                    outcome = result.unwrap_or_else(|failure| {
                        env.session.fail_at(action.at, Some(&action.name), failure)
                    });
                    (
                        Fate::Submitted {
                            outcome: &outcome,
                            forbidden: !should_pass && !predicted,
                        },
                        outcome.is_accepted(),
                    )
                }
            };
            if took_effect {
                model = next;
            }
            seen(choice, &fate, &model);
            self.check_invariants(env, &model);
        }
    }

    fn check_invariants(&self, env: &TestEnvironment, model: &M) {
        if !self.invariants.is_empty() {
            env.session.note_judgement();
        }
        if let Some(broken) = self
            .invariants
            .iter()
            .find(|invariant| !(invariant.holds)(env, model))
        {
            let failure = Failure::new(
                FailureKind::State,
                format_args!("the invariant {:?} to hold", broken.name),
                "it does not",
            );
            env.session.fail_at(broken.at, None, failure);
        }
    }

    /// Plays a story that fails once more, noting each step.
    fn tell(&self, start: &TestEnvironment, story: &Story) -> Table {
        let mut env = start.clone();
        let session = Arc::new(Session::silent());
        env.session = session.clone();
        let (mut fates, mut last_model) = (Vec::new(), format!("{:?}", self.model));
        let mut note = |_: &Choice, fate: &Fate<'_>, model: &M| {
            let mut told = match fate {
                Fate::Submitted { outcome, .. } if outcome.is_accepted() => "accepted".into(),
                Fate::Submitted { outcome, .. } => obstacle(outcome),
                Fate::Waited => "waited".into(),
                Fate::Skipped => "skipped".into(),
            };
            let model = format!("{model:?}");
            if model != last_model {
                told += &format!("   model {model}");
                last_model = model;
            }
            fates.push(told);
        };
        // The failure is already known; only the steps up to it are wanted.
        drop(session.enter(|| attempt(&mut || self.play(&mut env, story, &mut note))));

        let steps: Vec<_> = story
            .0
            .iter()
            .zip(1..)
            .map(|(choice, number)| format!("{number}. {choice:?}"))
            .collect();
        let width = steps
            .iter()
            .map(|step| step.chars().count())
            .max()
            .unwrap_or(0)
            .min(40);
        let fates = fates
            .iter()
            .map(String::as_str)
            .chain(["failed"])
            .chain(std::iter::repeat("not reached"));
        let lines: Vec<_> = steps
            .iter()
            .zip(fates)
            .map(|(step, fate)| format!("{step:width$}   {fate}"))
            .collect();
        let mut table = Table::default();
        table.row(
            "story",
            if lines.is_empty() {
                "no steps: it fails from the start".into()
            } else {
                lines.join("\n")
            },
        );
        table
    }
}

impl<M: Clone + Debug> Conclusion for Stateful<M> {
    fn conclude_at(self, env: &mut TestEnvironment, depth: Depth, at: &'static Location<'static>) {
        if depth == Depth::Invoke {
            env.setup_error_at(
                at,
                "`invoke` commits nothing, so a stateful test cannot use it".into(),
            );
        }
        if matches!(Running::current(), Some(Running::Test(test)) if test.options.budget.is_some())
        {
            env.setup_error_at(
                at,
                "generated stories differ from run to run, so they cannot have a `budget` baseline"
                    .into(),
            );
        }
        let property = Property::of_running_test();
        announce(self.check_at(env, property, at), property.sampling);
    }
}
