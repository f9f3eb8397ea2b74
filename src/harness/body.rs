//! What a test's function may take and return.

use std::fmt::Debug;
use std::panic::Location;

use crate::env::TestEnvironment;
use crate::ledger::Depth;
use crate::scenario::{Caller, Scenario};

/// What a `#[scenario]` function returns.
#[diagnostic::on_unimplemented(
    message = "a `#[scenario]` function cannot return `{Self}`",
    note = "return a `Scenario`, a `Stateful`, nothing, or a `Result` of one of those"
)]
pub trait Conclusion {
    /// Judges whatever is left to judge, and reports a failure at `at`.
    #[track_caller]
    fn conclude_at(self, env: &mut TestEnvironment, depth: Depth, at: &'static Location<'static>);
}

impl Conclusion for () {
    fn conclude_at(self, _: &mut TestEnvironment, _: Depth, _: Caller) {}
}

impl Conclusion for Scenario {
    fn conclude_at(self, env: &mut TestEnvironment, depth: Depth, at: Caller) {
        env.conclude(&self, depth, at);
    }
}

impl<T: Conclusion, E: Debug + 'static> Conclusion for Result<T, E> {
    fn conclude_at(self, env: &mut TestEnvironment, depth: Depth, at: Caller) {
        match self {
            Ok(conclusion) => conclusion.conclude_at(env, depth, at),
            Err(error) => {
                #[cfg(feature = "proptest")]
                super::property::raise_test_case_error(&error);
                env.setup_error_at(at, format!("the test returned an error: {error:?}"))
            }
        }
    }
}

/// A function that supplies the parameter of the same name. `Shape` tells the two kinds apart.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a fixture",
    note = "a fixture is a function that takes nothing, or only `&mut TestEnvironment`"
)]
pub trait Fixture<T, Shape> {
    /// Makes the value.
    fn supply(self, env: &mut TestEnvironment) -> T;
}

impl<T, F: FnOnce() -> T> Fixture<T, ()> for F {
    fn supply(self, _: &mut TestEnvironment) -> T {
        self()
    }
}

impl<T, F: FnOnce(&mut TestEnvironment) -> T> Fixture<T, TestEnvironment> for F {
    fn supply(self, env: &mut TestEnvironment) -> T {
        self(env)
    }
}
