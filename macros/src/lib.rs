//! The procedural macros of `plutus-test`. Use them through that crate.
