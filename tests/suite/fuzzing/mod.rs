//! Damaged copies of our own fixtures, through each parser and on to what uses its result.
//!
//! A target is a function from bytes that may refuse them and must not panic, so a coverage-guided
//! fuzzer can drive it too. `FUZZ_SCALE` multiplies the number of cases.

pub(crate) mod blueprints;
pub(crate) mod data;
pub(crate) mod edits;
pub(crate) mod programs;
mod recordings;
#[cfg(feature = "text-tests")]
pub(crate) mod text;
pub(crate) mod traces;
pub(crate) mod transactions;
#[cfg(feature = "report")]
pub(crate) mod validators;

use std::cell::Cell;
use std::fmt::Display;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{RngSeed, TestRunner};

/// Prints a value or an error, which must come out of a size that someone could read.
#[track_caller]
fn show(shown: impl Display) {
    let text = shown.to_string();
    assert!(text.len() < 50_000, "{} bytes: {text:.2000}", text.len());
}

/// The value, or else nothing once the refusal has been printed.
#[track_caller]
fn accepted<T>(result: Result<T, impl Display>) -> Option<T> {
    match result {
        Ok(value) => Some(value),
        Err(refusal) => {
            show(refusal);
            None
        }
    }
}

/// Runs `target`, which tells whether its parser took the bytes, on every seed and on damaged ones.
fn fuzz(seeds: &[Vec<u8>], target: fn(&[u8]) -> bool, cases: u32) {
    for (number, seed) in seeds.iter().enumerate() {
        assert!(target(seed), "seed {number} is refused");
    }
    let scale = std::env::var("FUZZ_SCALE").map_or(1, |scale| scale.parse().expect("FUZZ_SCALE"));
    let mut config = ProptestConfig::with_cases(cases.saturating_mul(scale));
    config.failure_persistence = None;
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(0);
    }
    let (taken, refused) = (Cell::new(0), Cell::new(0));
    let damaged = (any::<Index>(), prop::collection::vec(any::<u64>(), 1..4));
    let result = TestRunner::new(config).run(&damaged, |(seed, choices)| {
        let mut input = seed.get(seeds).clone();
        for choice in choices {
            edits::damage(&mut input, choice);
        }
        let count = if target(&input) { &taken } else { &refused };
        count.set(count.get() + 1);
        Ok(())
    });
    result.unwrap();
    let (taken, refused) = (taken.get(), refused.get());
    assert!(
        taken > refused / 50 && refused > taken / 50,
        "{taken} were taken and {refused} refused, so one side is hardly tested"
    );
}

#[test]
fn damaged_programs() {
    fuzz(&programs::seeds(), programs::run, 1_000);
}

#[test]
fn damaged_data() {
    fuzz(&data::seeds(), data::run, 2_000);
}

#[test]
fn damaged_blueprints() {
    fuzz(&blueprints::seeds(), blueprints::run, 150);
}

#[test]
fn damaged_traces() {
    fuzz(&traces::seeds(), traces::run, 100);
}

#[cfg(feature = "text-tests")]
#[test]
fn damaged_text_tests() {
    fuzz(&text::seeds(), text::run, 100);
}

#[test]
fn damaged_transactions() {
    fuzz(&transactions::seeds(), transactions::run, 300);
}

#[cfg(feature = "report")]
#[test]
fn damaged_validators() {
    fuzz(&validators::seeds(), validators::run, 30);
}
