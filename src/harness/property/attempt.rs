//! Running a body once, in silence, and telling how it ended.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use proptest::test_runner::TestCaseError;

use crate::env::Raised;
use crate::outcome::{FailureKind, Table};
use crate::wording::file_and_line;

thread_local! {
    static SILENT: Cell<bool> = const { Cell::new(false) };
    /// Where the last silenced panic happened, which its payload does not say.
    static PANICKED_AT: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Why a run did not pass.
pub(in crate::harness) enum Stop {
    /// `prop_assume!` turned the input down for this reason, or the run judged nothing.
    Discarded(String),
    Failed(Fault),
}

pub(in crate::harness) struct Fault {
    /// `None` for the test's own assertion or panic.
    pub(super) kind: Option<FailureKind>,
    /// The line that failed.
    pub(super) at: String,
    /// The heading of a failed step, which names it.
    pub(super) heading: Option<String>,
    pub(super) details: Table,
}

impl Fault {
    fn assertion(at: String, message: &str) -> Self {
        let mut details = Table::default();
        details.row("panicked", message);
        Self {
            kind: None,
            at,
            heading: None,
            details,
        }
    }

    /// Whether both are the same line failing in the same way.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.kind == other.kind && self.at == other.at
    }
}

/// Runs `body`, whose environments must belong to a quiet session.
pub(in crate::harness) fn attempt(body: &mut dyn FnMut()) -> Result<(), Stop> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if SILENT.get() {
                PANICKED_AT.set(info.location().map(file_and_line));
            } else {
                earlier(info);
            }
        }));
    });
    let was_silent = SILENT.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(body));
    SILENT.set(was_silent);
    result.map_err(stop_of)
}

/// Ends the run, if `error` comes from `prop_assume!` or `prop_assert!` inside a property.
pub(in crate::harness) fn raise_test_case_error(error: &dyn Any) {
    if let (Some(error), true) = (error.downcast_ref::<TestCaseError>(), SILENT.get()) {
        panic::resume_unwind(Box::new(error.clone()));
    }
}

fn stop_of(payload: Box<dyn Any + Send>) -> Stop {
    let panicked_at = PANICKED_AT.take().unwrap_or_default();
    let payload = match payload.downcast::<Raised>() {
        Ok(raised) => {
            let Raised {
                heading,
                at,
                failure,
            } = *raised;
            let at = file_and_line(at);
            return Stop::Failed(Fault {
                kind: Some(failure.kind),
                at,
                heading: Some(heading),
                details: failure.table,
            });
        }
        Err(other) => other,
    };
    match payload.downcast_ref::<TestCaseError>() {
        Some(TestCaseError::Reject(reason)) => Stop::Discarded(reason.to_string()),
        Some(TestCaseError::Fail(reason)) => {
            // `prop_assert!` ends its message with its line.
            let is_line = |at: &str| {
                at.rsplit_once(':')
                    .is_some_and(|(_, line)| line.parse::<u32>().is_ok())
            };
            let parts = reason
                .message()
                .rsplit_once(" at ")
                .filter(|(_, at)| is_line(at));
            let (message, at) = parts.unwrap_or((reason.message(), ""));
            Stop::Failed(Fault::assertion(at.into(), message))
        }
        None => {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let message = text
                .or(payload.downcast_ref::<&str>().copied())
                .unwrap_or("with no message");
            Stop::Failed(Fault::assertion(panicked_at, message))
        }
    }
}
