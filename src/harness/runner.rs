//! Running one registered test.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::{Body, ScenarioTest};
use crate::env::{Session, TestEnvironment};

impl ScenarioTest {
    /// Runs the test in a fresh environment.
    ///
    /// # Panics
    /// If it fails, or judged nothing.
    #[track_caller]
    pub fn run(&self) {
        let session = Arc::new(Session {
            name: Some(self.name()),
            ..Session::default()
        });
        let Body::Plain(body) = self.body;
        session.enter(|| body(&mut TestEnvironment::new(), self.options.depth));
        assert!(
            session.judged.load(Ordering::Relaxed),
            "FAIL {} ({}:{})\n  set-up    the test judged nothing: return a scenario, or call `env.run`, \
             `env.invoke` or `env.call` (`env.simulate` judges nothing)",
            self.name(),
            self.file,
            self.line
        );
    }
}
