//! Putting a recorded trace through the pipeline again.

use std::fmt;

use super::TestEnvironment;
use crate::files::excerpt;
use crate::ledger::{Depth, Ledger};
use crate::machine::Evaluator;
use crate::outcome::{CallOutcome, Outcome, Table};
use crate::scenario::{Noted, Scenario};
use crate::trace::wire::{self, Action, Step};
use crate::trace::{Invalid, Library, MOST_LEDGERS, Role, Trace, differences, set_state};
use crate::types::{KeyHash, ScriptHash, Slot};
use crate::validator::Validator;

/// A replay under way. As an iterator, it takes each step and gives what that found; it ends at
/// the first that differs from the trace.
pub struct Replay<'a> {
    trace: &'a Trace,
    /// Read by the first step.
    library: Option<Library>,
    env: TestEnvironment,
    /// The one in use is in `env`, and its entry here is out of date.
    ledgers: Vec<Ledger>,
    present: usize,
    taken: usize,
}

/// One step of a replay, which has matched the trace.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReplayedStep {
    /// Its place in the trace, from 1.
    pub number: usize,
    /// The name of its scenario.
    pub name: Option<String>,
    /// What it was to the test, unless it only sets state or moves time.
    pub role: Option<Role>,
    /// The ledger that it started from, with the parameters.
    pub ledger: Ledger,
    /// What it found.
    pub found: Found,
}

/// What a step of a replay found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Found {
    /// It set or checked state, or moved time.
    State,
    /// It judged a transaction.
    Transaction(Box<Outcome>),
    /// It ran a program.
    Call(Box<CallOutcome>),
}

/// A step that did not go as recorded, or that could not be taken.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
pub struct ReplayError {
    step: usize,
    heading: String,
    is_mismatch: bool,
    table: Table,
}

impl ReplayError {
    /// The number of the step.
    pub fn step(&self) -> usize {
        self.step
    }

    /// Whether the step was taken and differed, and did not just make no sense.
    pub fn is_mismatch(&self) -> bool {
        self.is_mismatch
    }
}

impl fmt::Display for ReplayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = if self.is_mismatch {
            "does not go as recorded"
        } else {
            "cannot be replayed"
        };
        write!(f, "{} {what}{}", self.heading, self.table)
    }
}

impl fmt::Debug for ReplayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

enum Problem {
    Invalid(Invalid),
    Mismatch(Table),
}

impl From<Invalid> for Problem {
    fn from(cause: Invalid) -> Self {
        Self::Invalid(cause)
    }
}

impl Problem {
    fn mismatch(label: &str, cause: impl fmt::Display) -> Self {
        let mut table = Table::default();
        table.row(label, cause);
        Self::Mismatch(table)
    }

    fn unless_alike(lines: Vec<String>, details: impl FnOnce(&mut Table)) -> Result<(), Self> {
        if lines.is_empty() {
            return Ok(());
        }
        let mut table = Table::default();
        table.rows("differs", lines);
        details(&mut table);
        Err(Self::Mismatch(table))
    }
}

impl Trace {
    /// Starts a replay, on the evaluator that `PLUTUS_TEST_EVALUATOR` names.
    #[must_use = "nothing is replayed until it is iterated or finished"]
    pub fn replay(&self) -> Replay<'_> {
        let env = TestEnvironment::new();
        Replay {
            trace: self,
            library: None,
            ledgers: vec![env.ledger.clone()],
            env,
            present: 0,
            taken: 0,
        }
    }
}

impl Replay<'_> {
    /// Replays on this evaluator.
    #[must_use = "nothing is replayed until it is iterated or finished"]
    pub fn on(mut self, evaluator: Evaluator) -> Self {
        self.env.set_evaluator(evaluator);
        self
    }

    /// Takes the remaining steps, and gives the environment as the test left it.
    ///
    /// # Errors
    /// At the first step that does not go as recorded.
    pub fn finish(mut self) -> Result<TestEnvironment, ReplayError> {
        self.try_for_each(|step| step.map(drop))?;
        self.env.session.note_judgement();
        Ok(self.env)
    }

    pub(super) fn ledger(&self) -> &Ledger {
        &self.env.ledger
    }

    fn take_step(&mut self, step: &Step) -> Result<(Option<Role>, Found), Problem> {
        let library = match &mut self.library {
            Some(library) => library,
            unread => unread.insert(Library::read(&self.trace.file)?),
        };
        let env = &mut self.env;
        match step {
            Step::SetState(state) => {
                set_state(&mut env.ledger, state, library, &self.trace.parameters)?;
                env.ledger.history.clock_is_set = true;
            }
            Step::AdvanceToSlot(slot) if Slot(*slot) < env.ledger.slot() => {
                return Err(format!(
                    "the clock stands at {} and cannot go back",
                    env.ledger.slot()
                )
                .into());
            }
            Step::AdvanceToSlot(slot) => env.ledger.advance_to(Slot(*slot)),
            Step::SwitchLedger(switch) => self.switch(switch)?,
            Step::Call(call) => return Ok((Some(call.role), replay_call(env, library, call)?)),
            Step::Transaction(recorded) => {
                return Ok((
                    Some(recorded.role),
                    replay_transaction(env, library, recorded)?,
                ));
            }
            Step::CheckState(check) => {
                Problem::unless_alike(
                    differences(&**check, &library.look_up(check, &env.ledger)?),
                    |_| {},
                )?;
                return Ok((Some(check.role), Found::State));
            }
        }
        Ok((None, Found::State))
    }

    fn switch(&mut self, &wire::Switch { to, copy }: &wire::Switch) -> Result<(), Invalid> {
        self.ledgers[self.present] = self.env.ledger.clone();
        if copy && to == self.ledgers.len() && to < MOST_LEDGERS {
            self.ledgers.push(self.env.ledger.clone());
        }
        let other = self
            .ledgers
            .get(to)
            .ok_or(format!("there is no ledger {to}"))?;
        if !copy {
            self.env.ledger = other.clone();
        }
        self.present = to;
        Ok(())
    }
}

impl Iterator for Replay<'_> {
    type Item = Result<ReplayedStep, ReplayError>;

    fn next(&mut self) -> Option<Self::Item> {
        let step = self.trace.file.steps.get(self.taken)?;
        self.taken += 1;
        let (number, ledger) = (self.taken, self.env.ledger.clone());
        let name = match step {
            Step::Transaction(transaction) => transaction.name.clone(),
            _ => None,
        };
        let problem = match self.take_step(step) {
            Ok((role, found)) => {
                return Some(Ok(ReplayedStep {
                    number,
                    name,
                    role,
                    ledger,
                    found,
                }));
            }
            Err(problem) => problem,
        };
        self.taken = usize::MAX;
        let is_mismatch = matches!(problem, Problem::Mismatch(_));
        let table = match problem {
            Problem::Mismatch(table) => table,
            Problem::Invalid(cause) => {
                let mut table = Table::default();
                table.row("because", cause);
                table
            }
        };
        let heading = format!(
            "step {number}{}",
            name.map(|name| format!(" ({})", excerpt(&name)))
                .unwrap_or_default()
        );
        Some(Err(ReplayError {
            step: number,
            heading,
            is_mismatch,
            table,
        }))
    }
}

fn replay_transaction(
    env: &mut TestEnvironment,
    library: &mut Library,
    recorded: &wire::Transaction,
) -> Result<Found, Problem> {
    let cbor = library.join(&recorded.cbor)?;
    let mut scenario = Scenario::replay(&cbor);
    scenario.0.name = recorded.name.as_deref().map(Into::into);
    for key in &recorded.acting_as {
        scenario
            .0
            .acting_as
            .push(KeyHash(library.labels.hash(key)?));
    }
    for rule in &recorded.waive {
        scenario
            .0
            .waivers
            .insert(rule.parse().map_err(|error| format!("{error}"))?);
    }
    for (hash, build) in &recorded.replace {
        let script = library.script(build)?;
        let build = library
            .validator(script.hash())
            .cloned()
            .unwrap_or_else(|| Validator::from(script.clone()));
        scenario
            .0
            .replacements
            .push(Noted::here((ScriptHash(library.labels.hash(hash)?), build)));
    }

    let depth = if recorded.action == Action::Invoke {
        Depth::Invoke
    } else {
        Depth::Run
    };
    let mut tried = env
        .try_out(&scenario, depth)
        .map_err(|error| Problem::mismatch("because", error.message()))?;
    for run in &mut tried.outcome.runs {
        run.validator = library
            .validator(run.script_hash())
            .cloned()
            .or(run.validator.take());
    }
    let outcome = &tried.outcome;
    Problem::unless_alike(
        differences(&recorded.expect, &library.write_outcome(outcome, &cbor)),
        |table| {
            table.row("got", outcome.headline());
            outcome.write_details(table);
        },
    )?;
    let outcome = if recorded.action == Action::Submit {
        env.commit(&scenario, tried)
    } else {
        tried.outcome
    };
    Ok(Found::Transaction(Box::new(outcome)))
}

fn replay_call(
    env: &TestEnvironment,
    library: &Library,
    recorded: &wire::Call,
) -> Result<Found, Problem> {
    let (program, arguments) = library.call(recorded)?;
    let outcome = env
        .try_call(program, arguments)
        .map_err(|cause| Problem::mismatch("because", cause))?;
    Problem::unless_alike(
        differences(
            &recorded.expect,
            &wire::CallOutcome::of(&outcome.evaluation),
        ),
        |_| {},
    )?;
    Ok(Found::Call(Box::new(outcome)))
}
