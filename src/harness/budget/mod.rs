//! Budget baselines: what a test's steps cost, compared with a file under version control.

mod baseline;
mod check;
mod differences;
mod meter;

pub(super) use check::check_baseline;
pub use differences::Tolerance;
pub(super) use meter::Meter;
