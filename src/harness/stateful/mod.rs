//! Stateful tests: generated sequences of transactions and waits, held to invariants.

mod counts;
mod definition;
mod play;
mod story;

pub use definition::{Holds, Move, Stateful};
pub use story::Story;
