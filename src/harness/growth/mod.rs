//! How a transaction's cost grows with a size, and where it stops fitting.

mod display;
mod search;

pub use search::{Growth, GrowthPoint, Limit};
