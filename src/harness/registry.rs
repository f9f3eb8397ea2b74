//! The tests that `#[scenario]` has registered in this binary.

use super::budget::Tolerance;
use crate::env::TestEnvironment;
use crate::ledger::Depth;

/// One test made by `#[scenario]`; each named case is one.
#[derive(Clone, Copy, Debug)]
pub struct ScenarioTest {
    #[doc(hidden)]
    pub module: &'static str,
    #[doc(hidden)]
    pub function: &'static str,
    #[doc(hidden)]
    pub file: &'static str,
    #[doc(hidden)]
    pub line: u32,
    #[doc(hidden)]
    pub manifest_dir: &'static str,
    #[doc(hidden)]
    pub options: Options,
    #[doc(hidden)]
    pub body: fn(&mut TestEnvironment, Depth),
}

/// What the attribute's arguments asked for.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// How a returned scenario is judged.
    pub depth: Depth,
    /// Whether the test is marked `#[ignore]`.
    pub ignored: bool,
    /// How many runs a property or a stateful test has.
    pub cases: Option<u32>,
    /// Present if the test's costs are held to a baseline.
    pub budget: Option<Tolerance>,
    /// Whether each accepted step is attacked.
    pub attacks: bool,
}

impl Options {
    /// A bare `#[scenario]`.
    pub const DEFAULT: Self = Self {
        depth: Depth::Run,
        ignored: false,
        cases: None,
        budget: None,
        attacks: false,
    };
}

/// The tests that one function gives rise to.
#[derive(Debug)]
pub struct Registration(pub &'static [ScenarioTest]);

inventory::collect!(Registration);

/// Every `#[scenario]` test in this binary, by name.
pub fn scenarios() -> Vec<&'static ScenarioTest> {
    let mut tests: Vec<_> = inventory::iter::<Registration>()
        .flat_map(|tests| tests.0)
        .collect();
    tests.sort_by_key(|test| (test.module, test.function));
    tests
}

impl ScenarioTest {
    /// The test's path, starting with the name of its crate.
    pub fn name(&self) -> String {
        format!("{}::{}", self.module, self.function)
    }

    /// The path by which test runners know it.
    pub(super) fn name_within_crate(&self) -> String {
        let name = self.name();
        name.split_once("::")
            .map_or(&*name, |(_, rest)| rest)
            .into()
    }
}
