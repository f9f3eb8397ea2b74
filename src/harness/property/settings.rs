//! The way into a property, and how its settings combine with proptest's environment variables.

use std::hash::{BuildHasher, RandomState};
use std::ops::RangeBounds;
use std::path::PathBuf;
use std::time::Duration;

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngSeed};

use super::regressions::MOST_TURNS;
use super::search::search;
use super::subject::Typed;
use super::{PropertyFailure, PropertySummary, announce};
use crate::env::TestEnvironment;
use crate::harness::ScenarioTest;
use crate::harness::body::Conclusion;
use crate::harness::runner::Running;
use crate::harness::storage::Store;
use crate::ledger::Depth;

/// Proptest's own limit falls with the number of cases, and would stop short of a boundary.
const SHRINK_TURNS: usize = 20_000;

/// The runner behind [`#[scenario]`](macro@crate::scenario)'s generated parameters, for code that
/// wants the result in place of a panic. It prints nothing and writes no file.
///
/// ```
/// use plutus_test::prelude::*;
///
/// let gift = |lovelace| Scenario::new().output(Output::to(key("friend")).lovelace(lovelace));
/// let failure = Property::new().check(0..ada(2), |_, lovelace| gift(lovelace)).unwrap_err();
/// assert_eq!(failure.input(), Some(&0));
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Property {
    cases: Option<u32>,
    seed: Option<u64>,
    depth: Depth,
    /// The test whose regressions are read and written.
    test: Option<ScenarioTest>,
    pub(in crate::harness) sampling: bool,
}

/// A property's settings, all decided.
pub(super) struct Plan {
    pub(super) name: String,
    pub(super) seed: u64,
    pub(super) cases: u64,
    /// Whether it is a benchmark's one run, which need not prove anything.
    pub(super) sampling: bool,
    pub(super) most_discards: u64,
    pub(super) most_shrink_turns: usize,
    pub(super) most_shrink_time: Duration,
    pub(super) regressions: Option<RegressionFile>,
    /// What strategies see.
    pub(super) generation: Config,
}

pub(super) struct RegressionFile {
    pub(super) path: PathBuf,
    pub(super) shown: String,
}

impl Property {
    /// A runner with the number of cases in `PROPTEST_CASES`, or 256, and the seed in
    /// `PROPTEST_RNG_SEED`, or a random one.
    pub fn new() -> Self {
        Self {
            cases: None,
            seed: None,
            depth: Depth::Run,
            test: None,
            sampling: false,
        }
    }

    /// Sets how many inputs must pass.
    pub fn cases(self, cases: u32) -> Self {
        Self {
            cases: Some(cases),
            ..self
        }
    }

    /// Sets the seed. The same seed gives the same inputs.
    pub fn seed(self, seed: u64) -> Self {
        Self {
            seed: Some(seed),
            ..self
        }
    }

    /// Invokes a returned scenario in place of running it.
    pub fn invoke(self) -> Self {
        Self {
            depth: Depth::Invoke,
            ..self
        }
    }

    /// Runs `body` on generated inputs, each in a fresh environment. It may return whatever a
    /// `#[scenario]` function may.
    ///
    /// # Errors
    /// With the shrunk input if one fails, or without if the runs proved nothing.
    #[track_caller]
    pub fn check<S: Strategy, C: Conclusion>(
        &self,
        strategy: S,
        body: impl Fn(&mut TestEnvironment, S::Value) -> C,
    ) -> Result<PropertySummary, PropertyFailure<S::Value>> {
        let at = std::panic::Location::caller();
        let body =
            |env: &mut TestEnvironment, input| body(env, input).conclude_at(env, self.depth, at);
        self.check_from(
            &TestEnvironment::new(),
            strategy,
            &|input| format!("{input:?}"),
            &body,
        )
    }

    pub(in crate::harness) fn check_from<S: Strategy>(
        &self,
        start: &TestEnvironment,
        strategy: S,
        show: &dyn Fn(&S::Value) -> String,
        body: &dyn Fn(&mut TestEnvironment, S::Value),
    ) -> Result<PropertySummary, PropertyFailure<S::Value>> {
        let mut subject = Typed {
            strategy,
            show,
            body,
            tree: None,
            kept: None,
        };
        search(&self.plan(start), start, &mut subject).map_err(|found| PropertyFailure {
            input: found.input.and(subject.kept),
            report: found.report,
        })
    }

    /// The settings of the `#[scenario]` test that this thread is running.
    pub(in crate::harness) fn of_running_test() -> Self {
        match Running::current() {
            None => Self::new(),
            #[cfg(feature = "criterion")]
            Some(Running::Benchmark) => Self {
                sampling: true,
                ..Self::new().cases(1).seed(0)
            },
            Some(Running::Test(test)) => {
                let cases = test
                    .options
                    .cases
                    .filter(|_| std::env::var_os("PROPTEST_CASES").is_none());
                Self {
                    cases,
                    test: Some(test),
                    ..Self::new()
                }
            }
        }
    }

    fn plan(&self, start: &TestEnvironment) -> Plan {
        let config = Config::default();
        let cases = u64::from(self.cases.unwrap_or(config.cases));
        let file = |test| RegressionFile {
            path: Store::REGRESSIONS.path(&test),
            shown: Store::REGRESSIONS.relative_path(&test),
        };
        Plan {
            name: start.session.title(None),
            seed: match (self.seed, config.rng_seed) {
                (Some(seed), _) | (None, RngSeed::Fixed(seed)) => seed,
                (None, RngSeed::Random) => RandomState::new().hash_one(()),
            },
            cases,
            sampling: self.sampling,
            most_discards: u64::from(config.max_global_rejects).max(4 * cases),
            most_shrink_turns: match config.max_shrink_iters {
                u32::MAX => SHRINK_TURNS,
                stated => MOST_TURNS.min(stated as usize),
            },
            most_shrink_time: match config.max_shrink_time {
                0 => Duration::MAX,
                millis => Duration::from_millis(millis.into()),
            },
            regressions: self
                .test
                .filter(|_| config.failure_persistence.is_some())
                .map(file),
            // A dependent strategy shrinks by drawing `cases` times; a saved shrink needs that fixed.
            generation: Config {
                cases: 64,
                failure_persistence: None,
                ..config
            },
        }
    }
}

impl Default for Property {
    fn default() -> Self {
        Self::new()
    }
}

/// Runs the body of a `#[scenario]` test that has generated parameters.
#[track_caller]
pub fn run_property<S: Strategy>(
    start: &TestEnvironment,
    strategy: S,
    show: impl Fn(&S::Value) -> String,
    body: impl Fn(&mut TestEnvironment, S::Value),
) {
    let property = Property::of_running_test();
    announce(
        property.check_from(start, strategy, &show, &body),
        property.sampling,
    );
}

/// Ties a strategy to its parameter's type, so that a mismatch is reported on it.
pub fn strategy_of<T, S: Strategy<Value = T>>(strategy: S) -> S {
    strategy
}

/// Gives the literals of a range its parameter's type.
pub fn range_of<T, R: RangeBounds<T>>(range: R) -> R {
    range
}
