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
#[doc(hidden)]
pub use body::{Conclusion, Fixture};
#[doc(hidden)]
pub use budget::Tolerance;
pub use growth::{Growth, GrowthPoint, Limit};
#[doc(hidden)]
pub use inventory;
#[cfg(feature = "proptest")]
pub use property::{Property, PropertyFailure, Summary, range_of, run_property, strategy_of};
#[doc(hidden)]
pub use registry::{Body, Options, Registration};
pub use registry::{ScenarioTest, scenarios};
#[cfg(feature = "proptest")]
pub use stateful::{Holds, Move, Stateful, Story};
pub use storage::stale_files;
