//! What the environments of one test share: its name, its output and who listens to its steps.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::panic::Location;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Recording, TestEnvironment};
use crate::ledger::Ledger;
use crate::machine::Program;
use crate::outcome::{Failure, Outcome};
use crate::scenario::{Caller, Scenario};
use crate::types::{Budget, Params};
use crate::wording::file_and_line;

/// Test runners keep all that a test prints, so a loop of a million steps must fall silent.
const MOST_PASSES_PRINTED: u32 = 100;

thread_local! {
    static CURRENT: RefCell<Option<Arc<Session>>> = const { RefCell::new(None) };
    static PASSES_PRINTED: Cell<u32> = const { Cell::new(0) };
}

/// A step that has met its expectation and is about to be committed.
pub(crate) struct Step<'a> {
    /// The environment as the step found it.
    pub(crate) before: &'a TestEnvironment,
    /// Its ledger with the step's givens.
    pub(crate) prepared: &'a Ledger,
    pub(crate) scenario: &'a Scenario,
    pub(crate) outcome: &'a Outcome,
    /// Whether it is the scenario before a `.but(..)`, which is never committed.
    pub(crate) is_control: bool,
}

/// Sees each step of a test, and may fail it.
pub(crate) trait Listener: Send + Sync {
    fn step(&self, step: &Step<'_>) -> Result<(), Failure>;

    /// Sees what a call of a program has cost.
    fn call_cost(&self, _: &Program, _: &Params, _: Budget) {}

    /// Sees a label for a property's run.
    fn label(&self, _: &str) {}
}

#[derive(Default)]
pub(crate) struct Session {
    /// The test's name; without one, the thread's is used, which test runners set.
    pub(crate) name: Option<String>,
    /// Prints nothing, and fails by unwinding with a [`Raised`] and no message.
    pub(crate) quiet: bool,
    /// Whether its snapshots stay out of the test that is running.
    pub(crate) is_apart: bool,
    pub(crate) listeners: Vec<Arc<dyn Listener>>,
    pub(crate) judged: AtomicBool,
    pub(crate) recording: Recording,
}

/// A failure with its heading, on its way out of a test.
pub(crate) struct Raised {
    pub(crate) heading: String,
    #[cfg_attr(not(feature = "proptest"), expect(dead_code))]
    pub(crate) at: Caller,
    pub(crate) failure: Failure,
}

impl fmt::Display for Raised {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FAIL {}{}", self.heading, self.failure)
    }
}

impl Session {
    /// For steps that repeat or vary a test's own, and so are neither printed nor recorded.
    pub(crate) fn silent() -> Self {
        Self {
            quiet: true,
            recording: Recording::Off,
            ..Self::default()
        }
    }

    /// The session of the test that this thread is running, or a new one.
    pub(super) fn current() -> Arc<Self> {
        Self::entered().unwrap_or_default()
    }

    pub(super) fn entered() -> Option<Arc<Self>> {
        CURRENT.with_borrow(Clone::clone)
    }

    /// Makes every environment that `body` creates on this thread part of this session.
    pub(crate) fn enter<T>(self: &Arc<Self>, body: impl FnOnce() -> T) -> T {
        struct Restore(Option<Arc<Session>>);
        impl Drop for Restore {
            fn drop(&mut self) {
                let left = CURRENT.replace(self.0.take());
                match left.map(|left| left.recording.flush()) {
                    Some(Err(problem)) if std::thread::panicking() => problem.warn(),
                    Some(Err(problem)) => panic!("{problem}"),
                    _ => {}
                }
            }
        }
        PASSES_PRINTED.set(0);
        let _restore = Restore(CURRENT.replace(Some(self.clone())));
        body()
    }

    pub(crate) fn note_judgement(&self) {
        self.judged.store(true, Ordering::Relaxed);
    }

    pub(crate) fn pass(&self, step: Option<&str>, summary: impl FnOnce() -> String) {
        if self.quiet || PASSES_PRINTED.get() > MOST_PASSES_PRINTED {
            return;
        }
        if PASSES_PRINTED.replace(PASSES_PRINTED.get() + 1) < MOST_PASSES_PRINTED {
            println!("PASS {}   {}", self.title(step), summary());
        } else {
            println!("(further passing steps are not shown)");
        }
    }

    #[track_caller]
    pub(crate) fn fail(&self, step: Option<&str>, failure: Failure) -> ! {
        self.fail_at(Location::caller(), step, failure)
    }

    #[track_caller]
    pub(crate) fn fail_at(&self, at: Caller, step: Option<&str>, failure: Failure) -> ! {
        let heading = format!("{} ({})", self.title(step), file_and_line(at));
        let raised = Raised {
            heading,
            at,
            failure,
        };
        if self.quiet {
            std::panic::resume_unwind(Box::new(raised));
        }
        panic!("{raised}");
    }

    pub(crate) fn title(&self, step: Option<&str>) -> String {
        let thread = std::thread::current();
        let test = self.name.as_deref().or(thread.name()).unwrap_or("scenario");
        step.map_or_else(|| test.into(), |step| format!("{test} / {step}"))
    }
}
