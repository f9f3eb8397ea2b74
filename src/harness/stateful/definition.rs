//! Stating a stateful test's actions, invariants and model.

use std::any::Any;
use std::fmt::Debug;
use std::panic::Location;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use proptest::strategy::{BoxedStrategy, Strategy};

use super::story::Choice;
use crate::env::TestEnvironment;
use crate::scenario::{Caller, Scenario};

/// A test that plays generated stories of its actions, and checks its invariants after each step.
///
/// Return it from a [`#[scenario]`](macro@crate::scenario) function. Every story starts from the
/// environment as the function left it, and from the model `M`.
///
/// ```
/// use plutus_test::prelude::*;
///
/// let mut env = TestEnvironment::new();
/// let alice = env.wallet("alice", ada(1_000));
/// let gifts = Stateful::with_model(0)
///     .action("give", 0..5_u64, move |_, given, amount| {
///         *given += ada(amount);
///         Scenario::new().paid_by(&alice).output(Output::to(key("bob")).lovelace(ada(amount)))
///     })
///     .action("wait", 1..60_u64, |_, _, seconds| Duration::from_secs(seconds))
///     .invariant("bob has every gift", |env, given| env.ledger().balance(key("bob")).lovelace == *given);
/// gifts.check(&env, Property::new().cases(8)).unwrap();
/// ```
#[must_use = "a stateful test does nothing until a `#[scenario]` function returns it"]
pub struct Stateful<M = ()> {
    pub(super) model: M,
    pub(super) actions: Vec<Action<M>>,
    pub(super) invariants: Vec<Invariant<M>>,
    pub(super) most_steps: usize,
}

type Decide<M> = dyn Fn(&TestEnvironment, &mut M, &dyn Any) -> Move;
type Check<M> = dyn Fn(&TestEnvironment, &M) -> bool;

pub(super) struct Action<M> {
    pub(super) name: Arc<str>,
    pub(super) at: Caller,
    pub(super) choices: BoxedStrategy<Choice>,
    pub(super) decide: Box<Decide<M>>,
}

pub(super) struct Invariant<M> {
    pub(super) name: String,
    pub(super) at: Caller,
    pub(super) holds: Box<Check<M>>,
}

impl Stateful {
    /// A test with no model: its actions and invariants read only the ledger.
    pub fn new() -> Self {
        Self::with_model(())
    }
}

impl Default for Stateful {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: Clone + Debug> Stateful<M> {
    /// A test whose actions keep `model` up to date, for invariants and predictions to read.
    pub fn with_model(model: M) -> Self {
        Self {
            model,
            actions: Vec::new(),
            invariants: Vec::new(),
            most_steps: 24,
        }
    }

    /// Adds an action. `decide` reads the environment, and turns a generated argument into a
    /// [`Move`]: a scenario, a time to wait, or `None` if the action makes no sense now.
    ///
    /// A scenario that states no verdict may have any. What `decide` changes in the model is kept
    /// only if the transaction is accepted, or after a wait.
    #[track_caller]
    pub fn action<S, R>(
        mut self,
        name: &str,
        arguments: S,
        decide: impl Fn(&TestEnvironment, &mut M, S::Value) -> R + 'static,
    ) -> Self
    where
        S: Strategy<Value: Clone> + 'static,
        R: Into<Move>,
    {
        let (action, name) = (self.actions.len(), Arc::<str>::from(name));
        self.actions.push(Action {
            name: name.clone(),
            at: Location::caller(),
            choices: arguments
                .prop_map(move |argument| Choice {
                    action,
                    name: name.clone(),
                    argument: Rc::new(argument),
                })
                .boxed(),
            decide: Box::new(move |env, model, argument| {
                let argument: &S::Value = argument
                    .downcast_ref()
                    .expect("it is from this action's strategy");
                decide(env, model, argument.clone()).into()
            }),
        });
        self
    }

    /// Adds something that must hold at the start and after every step. `holds` returns a `bool`,
    /// or asserts.
    #[track_caller]
    pub fn invariant<H: Holds>(
        mut self,
        name: &str,
        holds: impl Fn(&TestEnvironment, &M) -> H + 'static,
    ) -> Self {
        let holds = Box::new(move |env: &TestEnvironment, model: &M| holds(env, model).holds());
        self.invariants.push(Invariant {
            name: name.into(),
            at: Location::caller(),
            holds,
        });
        self
    }

    /// Sets the most steps in a story, which is otherwise 24.
    pub fn steps(mut self, most: usize) -> Self {
        self.most_steps = most;
        self
    }
}

/// What an action does. It converts from a [`Scenario`], a [`Duration`] and an `Option` of either.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Move {
    /// Runs the transaction, and commits it if it is accepted.
    Submit(Scenario),
    /// Moves the clock.
    Wait(Duration),
    /// Does nothing.
    Skip,
}

impl From<Scenario> for Move {
    fn from(scenario: Scenario) -> Self {
        Self::Submit(scenario)
    }
}

impl From<Duration> for Move {
    fn from(duration: Duration) -> Self {
        Self::Wait(duration)
    }
}

impl<T: Into<Move>> From<Option<T>> for Move {
    fn from(possible: Option<T>) -> Self {
        possible.map_or(Self::Skip, Into::into)
    }
}

/// What an invariant returns: a `bool`, or nothing if it asserts.
pub trait Holds {
    /// Whether the invariant holds.
    fn holds(self) -> bool;
}

impl Holds for bool {
    fn holds(self) -> bool {
        self
    }
}

impl Holds for () {
    fn holds(self) -> bool {
        true
    }
}
