//! A strategy and a body with their types erased, so that the search is compiled once.

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Reason, TestRunner};

use crate::env::TestEnvironment;

pub(super) trait Subject {
    /// Makes a new input the current one.
    fn draw(&mut self, runner: &mut TestRunner) -> Result<(), Reason>;

    fn run(&self, env: &mut TestEnvironment);

    /// Moves on to the next input of a shrink, given whether the current one failed. It returns
    /// false when there is none.
    fn shrink(&mut self, failed: bool) -> bool;

    /// Sets the current input aside, for the report.
    fn keep(&mut self);

    fn show_kept(&self) -> String;
}

pub(super) struct Typed<'a, S: Strategy> {
    pub(super) strategy: S,
    pub(super) show: &'a dyn Fn(&S::Value) -> String,
    pub(super) body: &'a dyn Fn(&mut TestEnvironment, S::Value),
    pub(super) tree: Option<S::Tree>,
    pub(super) kept: Option<S::Value>,
}

impl<S: Strategy> Subject for Typed<'_, S> {
    fn draw(&mut self, runner: &mut TestRunner) -> Result<(), Reason> {
        self.tree = Some(self.strategy.new_tree(runner)?);
        Ok(())
    }

    fn run(&self, env: &mut TestEnvironment) {
        (self.body)(
            env,
            self.tree.as_ref().expect("an input was drawn").current(),
        );
    }

    fn shrink(&mut self, failed: bool) -> bool {
        self.tree.as_mut().is_some_and(|tree| {
            if failed {
                tree.simplify()
            } else {
                tree.complicate()
            }
        })
    }

    fn keep(&mut self) {
        self.kept = self.tree.as_ref().map(ValueTree::current);
    }

    fn show_kept(&self) -> String {
        self.kept.as_ref().map(self.show).unwrap_or_default()
    }
}
