//! The environment, and the ways to put a transaction through it.

use std::fmt;
use std::panic::Location;
use std::sync::{Arc, LazyLock, Mutex};

use super::{Listener, Session, evaluator, recording};
use crate::complete::SetupError;
use crate::ledger::{Depth, Ledger, RuleSet};
use crate::machine::Evaluator;
use crate::outcome::{Failure, Outcome};
use crate::scenario::{Caller, Scenario};
use crate::trace::{Role, Writer};
use crate::types::{Chain, Epoch, Params, Utxo};

/// An in-memory Conway ledger with an evaluator. A clone is a cheap snapshot.
///
/// ```
/// use plutus_test::prelude::*;
///
/// let mut env = TestEnvironment::new();
/// let alice = env.wallet("alice", ada(100));
/// let snapshot = env.clone();
///
/// let paid = env.run(Scenario::new().paid_by(&alice).output(Output::to(key("bob")).lovelace(ada(5))));
/// assert_eq!(paid.balance_change(&alice), Delta::loss(ada(5) + paid.fee()));
/// env.assert_balance(key("bob"), ada(5));
/// snapshot.assert_balance(key("bob"), 0);
/// ```
pub struct TestEnvironment {
    pub(crate) ledger: Ledger,
    pub(crate) waivers: RuleSet,
    pub(crate) session: Arc<Session>,
    pub(super) evaluator: Evaluator,
    pub(super) trace: Option<Arc<Mutex<Writer>>>,
    /// Hears the steps of this environment and its snapshots only, after the session's listeners.
    pub(crate) listener: Option<Arc<dyn Listener>>,
}

impl TestEnvironment {
    /// An empty ledger with mainnet's parameters, on a test chain that starts at POSIX 0 with
    /// one-second slots.
    pub fn new() -> Self {
        static EMPTY: LazyLock<Ledger> = LazyLock::new(Ledger::default);
        EMPTY.clone().into()
    }

    /// An empty ledger with mainnet's parameters, addresses and calendar, in epoch 645.
    pub fn mainnet() -> Self {
        Self::preset(Params::mainnet(), Chain::mainnet(), Epoch(645))
    }

    /// An empty ledger with the pre-production network's parameters and calendar, in epoch 303.
    pub fn preprod() -> Self {
        Self::preset(Params::preprod(), Chain::preprod(), Epoch(303))
    }

    /// An empty ledger with the preview network's parameters and calendar, in epoch 1370.
    pub fn preview() -> Self {
        Self::preset(Params::preview(), Chain::preview(), Epoch(1370))
    }

    /// A ledger that starts from exported outputs and parameters. Scenarios can spend any key's
    /// outputs without having the key, and their reports say so.
    pub fn fork(chain: Chain, params: Params, utxos: impl IntoIterator<Item = Utxo>) -> Self {
        let mut ledger = Ledger::new(params, chain);
        utxos.into_iter().for_each(|utxo| ledger.insert_utxo(utxo));
        ledger.into()
    }

    fn preset(params: Params, chain: Chain, epoch: Epoch) -> Self {
        let mut ledger = Ledger::new(params, chain);
        ledger.imply_slot(ledger.chain().first_slot(epoch));
        ledger.into()
    }

    /// Completes the scenario into a real transaction, applies every ledger rule, runs every
    /// script, and commits it if it is accepted.
    ///
    /// # Panics
    /// With a report, if the outcome is not what the scenario expects.
    #[track_caller]
    pub fn run(&mut self, scenario: Scenario) -> Outcome {
        self.conclude(&scenario, Depth::Run, Location::caller())
    }

    /// Runs the scenario's validators against exactly the transaction described, with no funding,
    /// balancing or fee rules. It commits nothing.
    ///
    /// # Panics
    /// With a report, if the outcome is not what the scenario expects.
    #[track_caller]
    pub fn invoke(&self, scenario: Scenario) -> Outcome {
        let result = self
            .judged(&scenario, Depth::Invoke)
            .map(|tried| tried.outcome);
        self.announce(&scenario, result, Location::caller())
    }

    /// Runs a finished transaction from any off-chain builder, as
    /// `run(Scenario::replay(cbor))` does.
    ///
    /// # Panics
    /// With a report, if it is not accepted.
    #[track_caller]
    pub fn submit_cbor(&mut self, cbor: impl AsRef<[u8]>) -> Outcome {
        self.run(Scenario::replay(cbor))
    }

    /// What [`run`](Self::run) would find, without judging or committing it.
    ///
    /// # Errors
    /// If the scenario has a mistake.
    pub fn simulate(&self, scenario: &Scenario) -> Result<Outcome, SetupError> {
        self.simulate_at(scenario, Depth::Run)
    }

    /// [`simulate`](Self::simulate), at either depth.
    ///
    /// # Errors
    /// If the scenario has a mistake.
    pub fn simulate_at(&self, scenario: &Scenario, depth: Depth) -> Result<Outcome, SetupError> {
        let tried = self.try_out(scenario, depth)?;
        self.record_tried(scenario, &tried, Role::Simulated);
        Ok(tried.outcome)
    }

    /// Like [`run`](Self::run) or [`invoke`](Self::invoke), but gives the report in place of
    /// panicking with it.
    ///
    /// # Errors
    /// If the outcome is not what the scenario expects.
    pub fn check(&mut self, scenario: &Scenario, depth: Depth) -> Result<Outcome, Failure> {
        let tried = self.judged(scenario, depth)?;
        self.session.note_judgement();
        Ok(self.commit(scenario, tried))
    }

    /// A snapshot whose steps are not the test's: nothing prints, hears or records them.
    pub(crate) fn unobserved(&self) -> Self {
        let session = Arc::new(Session {
            is_apart: true,
            ..Session::silent()
        });
        Self {
            session,
            listener: None,
            trace: None,
            ..self.clone()
        }
    }

    #[track_caller]
    pub(crate) fn conclude(&mut self, scenario: &Scenario, depth: Depth, at: Caller) -> Outcome {
        let result = self.check(scenario, depth);
        self.announce(scenario, result, at)
    }

    #[track_caller]
    fn announce(
        &self,
        scenario: &Scenario,
        result: Result<Outcome, Failure>,
        at: Caller,
    ) -> Outcome {
        let step = scenario.0.name.as_deref();
        match result {
            Ok(outcome) => {
                self.session.note_judgement();
                self.session.pass(step, || outcome.summary());
                outcome
            }
            Err(failure) => self.session.fail_at(at, step, failure),
        }
    }
}

/// The snapshot belongs to the test that takes it, so tests can share a set-up in a `static`.
impl Clone for TestEnvironment {
    fn clone(&self) -> Self {
        let running = Session::entered().filter(|_| !self.session.is_apart);
        Self {
            ledger: self.ledger.clone(),
            session: running.unwrap_or_else(|| self.session.clone()),
            trace: self.trace.clone(),
            listener: self.listener.clone(),
            ..*self
        }
    }
}

impl Default for TestEnvironment {
    fn default() -> Self {
        Self::new()
    }
}

/// Checks the values of `PLUTUS_TEST_RECORD` and `PLUTUS_TEST_EVALUATOR`, and gives the evaluator.
/// Making an environment panics where this fails.
///
/// # Errors
/// With what is wrong with either.
pub fn check_variables() -> Result<Evaluator, &'static str> {
    recording::folder().and(evaluator::chosen())
}

impl From<Ledger> for TestEnvironment {
    fn from(ledger: Ledger) -> Self {
        Self {
            ledger,
            waivers: RuleSet::EMPTY,
            session: Session::current(),
            evaluator: check_variables().unwrap_or_else(|problem| panic!("{problem}")),
            trace: None,
            listener: None,
        }
    }
}

impl fmt::Debug for TestEnvironment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ledger.fmt(f)
    }
}
