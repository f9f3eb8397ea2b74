//! Running one registered test.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::ScenarioTest;
use super::budget::{Meter, check_baseline};
use crate::attack::Attacker;
use crate::env::{Session, TestEnvironment};
use crate::outcome::Table;

thread_local! {
    static RUNNING: Cell<Option<Running>> = const { Cell::new(None) };
}

/// Why this thread is running a test's body, which a property inside it needs to know.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "proptest"), expect(dead_code))]
pub(super) enum Running {
    Test(ScenarioTest),
    #[cfg(feature = "criterion")]
    Benchmark,
}

impl Running {
    #[cfg(feature = "proptest")]
    pub(super) fn current() -> Option<Self> {
        RUNNING.get()
    }

    fn during<T>(self, body: impl FnOnce() -> T) -> T {
        struct Restore(Option<Running>);
        impl Drop for Restore {
            fn drop(&mut self) {
                RUNNING.set(self.0);
            }
        }
        let _restore = Restore(RUNNING.replace(Some(self)));
        body()
    }
}

impl ScenarioTest {
    /// Runs the test in a fresh environment.
    ///
    /// # Panics
    /// If it fails, or judged nothing.
    #[track_caller]
    pub fn run(&self) {
        let meter = Arc::new(Meter::default());
        let mut session = Session {
            name: Some(self.name()),
            ..Session::default()
        };
        if self.options.budget.is_some() {
            session.listeners.push(meter.clone());
        }
        let attacker = self.options.attacks.then(Arc::<Attacker>::default);
        if let Some(attacker) = &attacker {
            session.listeners.push(attacker.clone());
        }
        let session = Arc::new(session);
        Running::Test(*self).during(|| session.enter(|| self.run_body()));
        if !session.judged.load(Ordering::Relaxed) {
            let mut report = Table::default();
            report.row(
                "set-up",
                "the test judged nothing: return a scenario, or call `env.run`, `env.invoke` or \
                 `env.call` (`env.simulate` judges nothing)",
            );
            self.fail(&report);
        }
        if let Some(Err(failure)) = attacker.map(|attacker| attacker.finish()) {
            self.fail(&failure.table);
        }
        if let Some(tolerance) = self.options.budget {
            match check_baseline(self, &meter.take(), tolerance) {
                Ok(remarks) => println!("PASS {} / budget{remarks}", self.name()),
                Err(report) => self.fail(&report),
            }
        }
    }

    /// Runs only the test's function, in `env`: no baseline is checked and nothing is attacked.
    ///
    /// # Panics
    /// If it fails.
    pub fn run_in(&self, env: &mut TestEnvironment) {
        (self.body)(env, self.options.depth);
    }

    /// Gives `measure` a function that runs the body once in `session`, which is quiet, and does
    /// nothing else.
    #[cfg(feature = "criterion")]
    pub(super) fn benchmarked(&self, session: &Arc<Session>, measure: impl FnOnce(&dyn Fn())) {
        let measure =
            || Running::Benchmark.during(|| session.enter(|| measure(&|| self.run_body())));
        if let Err(payload) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(measure)) {
            match payload.downcast::<crate::env::Raised>() {
                Ok(raised) => panic!("{raised}"),
                Err(other) => std::panic::resume_unwind(other),
            }
        }
    }

    fn run_body(&self) {
        self.run_in(&mut TestEnvironment::new());
    }

    #[track_caller]
    fn fail(&self, report: &Table) -> ! {
        panic!("FAIL {} ({}:{}){report}", self.name(), self.file, self.line)
    }
}
