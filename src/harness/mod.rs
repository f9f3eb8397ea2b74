//! What [`#[scenario]`](macro@crate::scenario) calls: the registry of tests, fixtures, properties,
//! stateful tests, budget baselines and benchmarks.

#[cfg(feature = "criterion")]
mod bench;
mod body;
mod budget;
mod columns;
mod growth;
#[cfg(feature = "proptest")]
mod property;
mod registry;
mod runner;
#[cfg(feature = "proptest")]
mod stateful;
mod storage;
#[cfg(feature = "proptest")]
pub mod strategies;
#[cfg(feature = "text-tests")]
pub mod text;

#[cfg(feature = "criterion")]
pub use bench::bench_scenarios;
pub use growth::{Growth, GrowthPoint, Limit};
#[cfg(feature = "proptest")]
pub use property::{Property, PropertyFailure, PropertySummary};
pub use registry::{ScenarioTest, scenarios};
#[cfg(feature = "proptest")]
pub use stateful::{Holds, Move, Stateful, Story};
pub use storage::stale_files;

/// What `#[scenario]` expands to.
pub(crate) mod generated {
    pub use inventory;

    pub use super::body::{Conclusion, Fixture};
    pub use super::budget::Tolerance;
    #[cfg(feature = "proptest")]
    pub use super::property::{range_of, run_property, strategy_of};
    pub use super::registry::{Options, Registration};
}
