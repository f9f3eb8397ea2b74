//! Looking for a counterexample, and shrinking it.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use proptest::test_runner::{RngAlgorithm, TestRng, TestRunner};

use super::attempt::{Fault, Stop, attempt};
use super::regressions::{self, Recipe};
use super::report::{PropertyFailure, PropertySummary, Report, brief};
use super::settings::Plan;
use super::subject::Subject;
use super::tally::Tally;
use crate::env::{RecordedCases, Recording, Session, TestEnvironment};
use crate::outcome::Table;
use crate::wording::{counted, file_and_line};

/// The counterexample itself stays with the subject, which knows its type.
type Found = PropertyFailure<()>;

const NOTHING_JUDGED: &str =
    "judged nothing: return a scenario, or call `env.run`, `env.invoke` or `env.call`";

/// Runs `subject` on copies of `start`.
pub(super) fn search(
    plan: &Plan,
    start: &TestEnvironment,
    subject: &mut dyn Subject,
) -> Result<PropertySummary, Found> {
    let tally = Arc::new(Tally::default());
    let mut listeners = start.session.listeners.clone();
    listeners.push(tally.clone());
    let session = Arc::new(Session {
        name: Some(plan.name.clone()),
        quiet: true,
        listeners,
        recording: Recording::Held(Default::default()),
        ..Session::default()
    });
    // The property answers for whether it judged anything.
    start.session.note_judgement();
    let (outer, mut start) = (start, start.clone());
    start.session = session.clone();
    let mut search = Search {
        plan,
        start,
        subject,
        tally: &tally,
        runs: 0,
        discards: 0,
        recorded: RecordedCases::default(),
    };
    let searched = session.enter(|| search.saved_inputs().and_then(|()| search.new_inputs()));
    search.recorded.record_in(outer);
    searched?;

    let counts = std::mem::take(&mut *tally.counts());
    let one_sided = counts
        .conditions
        .iter()
        .find(|condition| condition.held == 0 || condition.did_not_hold == 0);
    let one_sided = one_sided.map(|condition| (condition.at, condition.held > 0));
    let mut summary = PropertySummary::new(
        plan.name.clone(),
        plan.seed,
        search.runs,
        counts,
        &search.subject.show_kept(),
    );
    summary.table.rows(
        "discarded",
        (search.discards > 0).then(|| counted(search.discards, "input")),
    );
    match one_sided {
        _ if plan.sampling => Ok(summary),
        _ if search.runs == 0 => Err(summary.vacuous(&format!("the property {NOTHING_JUDGED}"))),
        Some((at, always)) => Err(summary.vacuous(&format!(
            "the condition of `expect_accepted_if` at {} was always {always}, so only one side was \
             tested; generate inputs on both, as `around` does",
            file_and_line(at)
        ))),
        None => Ok(summary),
    }
}

struct Search<'a> {
    plan: &'a Plan,
    start: TestEnvironment,
    subject: &'a mut dyn Subject,
    tally: &'a Tally,
    runs: u64,
    discards: u64,
    recorded: RecordedCases,
}

impl Search<'_> {
    fn saved_inputs(&mut self) -> Result<(), Found> {
        let Some(file) = &self.plan.regressions else {
            return Ok(());
        };
        for recipe in
            regressions::load(&file.path).map_err(|error| self.mistake(&error.to_string()))?
        {
            self.draw(recipe.seed)?;
            if !recipe.turns.is_empty()
                && recipe
                    .turns
                    .iter()
                    .all(|failed| self.subject.shrink(*failed))
                && let Err(Stop::Failed(fault)) = self.count_run()
            {
                self.subject.keep();
                let mut origin = Table::default();
                origin.row("found", format_args!("again, as saved in {}", file.shown));
                return Err(self.counterexample(fault, origin));
            }
            self.draw(recipe.seed)?;
            if let Err(Stop::Failed(fault)) = self.count_run() {
                return Err(self.shrink(recipe.seed, fault));
            }
        }
        Ok(())
    }

    fn new_inputs(&mut self) -> Result<(), Found> {
        let (mut state, wanted) = (self.plan.seed, self.runs + self.plan.cases);
        while self.runs < wanted {
            let seed = split_mix(&mut state);
            self.draw(seed)?;
            match self.count_run() {
                Err(Stop::Failed(fault)) => return Err(self.shrink(seed, fault)),
                Err(Stop::Discarded(reason)) if self.discards > self.plan.most_discards => {
                    let (discards, runs) =
                        (counted(self.discards, "input"), counted(self.runs, "run"));
                    let advice = match reason == NOTHING_JUDGED {
                        true => "the body",
                        false => "generate inputs that meet the assumption:",
                    };
                    return Err(self.mistake(&format!(
                        "{discards} were discarded for {runs}; {advice} {reason}"
                    )));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn draw(&mut self, mut seed: u64) -> Result<(), Found> {
        let bytes = [split_mix(&mut seed), split_mix(&mut seed)].map(u64::to_le_bytes);
        let rng = TestRng::from_seed(RngAlgorithm::XorShift, bytes.as_flattened());
        let drawn = self.subject.draw(&mut TestRunner::new_with_rng(
            self.plan.generation.clone(),
            rng,
        ));
        drawn.map_err(|reason| self.mistake(&format!("the strategy gave no input: {reason}")))
    }

    fn run(&mut self) -> Result<(), Stop> {
        let result = attempt(&mut || self.subject.run(&mut self.start.clone()));
        self.recorded.end_run(&self.start);
        let judged = self.start.session.judged.swap(false, Ordering::Relaxed);
        match result {
            // A body that returns early has not passed.
            Ok(()) if !judged && !self.plan.sampling => Err(Stop::Discarded(NOTHING_JUDGED.into())),
            result => result,
        }
    }

    fn count_run(&mut self) -> Result<(), Stop> {
        let result = self.run();
        match result {
            Ok(()) => self.recorded.offer(),
            Err(Stop::Failed(_)) => self.recorded.keep_as_counterexample(),
            Err(Stop::Discarded(_)) => {}
        }
        if let Err(Stop::Discarded(_)) = result {
            self.discards += 1;
            self.tally.counts().discard_run();
        } else {
            self.runs += 1;
            if self.tally.counts().finish_run() {
                self.subject.keep();
            }
        }
        result
    }

    /// An input that fails in another way counts as one that passes.
    fn shrink(&mut self, seed: u64, mut fault: Fault) -> Found {
        let (started, mut turns) = (Instant::now(), Vec::new());
        let (mut failed, mut shrinks, mut turns_to_kept, mut cut_short) = (true, 0, 0, false);
        self.subject.keep();
        let mut shown = self.subject.show_kept();
        while self.subject.shrink(failed) {
            cut_short = turns.len() >= self.plan.most_shrink_turns
                || started.elapsed() > self.plan.most_shrink_time;
            if cut_short {
                break;
            }
            turns.push(failed);
            failed = false;
            if let Err(Stop::Failed(smaller)) = self.run()
                && smaller.is_like(&fault)
            {
                (fault, failed, turns_to_kept) = (smaller, true, turns.len());
                self.recorded.keep_as_counterexample();
                self.subject.keep();
                // Stepping back from an input that passed may land on the same one again.
                let before = std::mem::replace(&mut shown, self.subject.show_kept());
                shrinks += u64::from(before != shown);
            }
        }
        turns.truncate(turns_to_kept);

        let mut origin = Table::default();
        let limit = if cut_short {
            ", up to the limit (PROPTEST_MAX_SHRINK_ITERS or _TIME)"
        } else {
            ""
        };
        origin.row(
            "found",
            format_args!(
                "after {} and {}{limit}",
                counted(self.runs, "run"),
                counted(shrinks, "shrink")
            ),
        );
        origin.row(
            "repeat",
            format_args!("with PROPTEST_RNG_SEED={}", self.plan.seed),
        );
        if let Some(file) = &self.plan.regressions {
            match regressions::save(&file.path, &Recipe { seed, turns }, &brief(&shown)) {
                Ok(()) => origin.row("saved", format_args!("in {}", file.shown)),
                Err(error) => origin.row("not saved", error),
            }
        }
        self.counterexample(fault, origin)
    }

    fn counterexample(&self, fault: Fault, origin: Table) -> Found {
        let Fault {
            kind,
            at,
            heading,
            mut details,
        } = fault;
        let name = &self.plan.name;
        let heading = heading.unwrap_or_else(|| {
            if at.is_empty() {
                name.clone()
            } else {
                format!("{name} ({at})")
            }
        });
        let mut shown = Table::default();
        shown.row("input", self.subject.show_kept());
        details.append(&origin);
        PropertyFailure {
            input: Some(()),
            report: Box::new(Report {
                heading,
                kind,
                shown,
                details,
            }),
        }
    }

    fn mistake(&self, problem: &str) -> Found {
        let mut details = Table::default();
        details.row("set-up", problem);
        PropertyFailure::setup(self.plan.name.clone(), details)
    }
}

/// SplitMix64. Saved regressions depend on its exact output.
fn split_mix(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}
