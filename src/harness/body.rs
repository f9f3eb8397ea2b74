//! What a test's function may take and return.

use std::fmt::Debug;

use crate::env::TestEnvironment;
use crate::ledger::Depth;
use crate::scenario::Scenario;

/// What a `#[scenario]` function returns.
#[diagnostic::on_unimplemented(
    message = "a `#[scenario]` function cannot return `{Self}`",
    note = "return a `Scenario`, nothing, or a `Result` of either"
)]
pub trait Conclusion {
    /// Judges whatever is left to judge.
    #[track_caller]
    fn conclude(self, env: &mut TestEnvironment, depth: Depth);
}

impl Conclusion for () {
    fn conclude(self, _: &mut TestEnvironment, _: Depth) {}
}

impl Conclusion for Scenario {
    fn conclude(self, env: &mut TestEnvironment, depth: Depth) {
        env.conclude(&self, depth);
    }
}

impl<T: Conclusion, E: Debug> Conclusion for Result<T, E> {
    fn conclude(self, env: &mut TestEnvironment, depth: Depth) {
        match self {
            Ok(conclusion) => conclusion.conclude(env, depth),
            Err(error) => env.setup_error(format!("the test returned an error: {error:?}")),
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
