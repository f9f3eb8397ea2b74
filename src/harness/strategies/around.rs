//! Integers near a boundary.

use std::fmt::Debug;
use std::marker::PhantomData;

use proptest::num::i128::BinarySearch;
use proptest::prelude::RngExt;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

/// Integers at most `radius` from `center`, as far as their type reaches. They shrink towards it.
///
/// Half of them are `center`, its two neighbours or the two ends; small distances are more likely
/// than large ones among the rest.
///
/// ```
/// use plutus_test::prelude::*;
///
/// let gift = |lovelace| Scenario::new().output(Output::to(key("friend")).lovelace(lovelace));
/// // Shrinking finds the largest amount that is too small for an output.
/// let failure = Property::new().check(around(ada(2), ada(2)), |_, lovelace| gift(lovelace)).unwrap_err();
/// TestEnvironment::new().run(gift(failure.input().unwrap() + 1));
/// ```
///
/// # Panics
/// If `radius` is negative.
#[track_caller]
pub fn around<T: Integer>(center: T, radius: T) -> Around<T> {
    let (center, radius) = (center.widen(), radius.widen());
    assert!(
        radius >= 0,
        "the radius of `around` is {radius}; it cannot be negative"
    );
    let below = center.saturating_sub(T::LEAST).min(radius);
    let above = T::MOST.saturating_sub(center).min(radius);
    Around {
        center,
        below,
        above,
        integer: PhantomData,
    }
}

/// The primitive integers that fit in an `i128`.
pub trait Integer: Copy + Debug {
    #[doc(hidden)]
    const LEAST: i128;
    #[doc(hidden)]
    const MOST: i128;
    #[doc(hidden)]
    fn widen(self) -> i128;
    #[doc(hidden)]
    fn narrow(wide: i128) -> Self;
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Integer for $integer {
            const LEAST: i128 = Self::MIN as i128;
            const MOST: i128 = Self::MAX as i128;

            fn widen(self) -> i128 {
                self as i128
            }

            fn narrow(wide: i128) -> Self {
                wide as Self
            }
        }
    )*};
}
integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, i128, isize);

/// The strategy that [`around`] returns.
#[derive(Clone, Copy, Debug)]
#[must_use = "a strategy does nothing until a property draws from it"]
pub struct Around<T> {
    center: i128,
    below: i128,
    above: i128,
    integer: PhantomData<T>,
}

impl<T: Integer> Strategy for Around<T> {
    type Tree = AroundTree<T>;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let offset = BinarySearch::new(offset(runner, self.below, self.above));
        Ok(AroundTree {
            center: self.center,
            offset,
            integer: PhantomData,
        })
    }
}

fn offset(runner: &mut TestRunner, below: i128, above: i128) -> i128 {
    let rng = runner.rng();
    let (sign, reach) = if below > 0 && (above == 0 || rng.random()) {
        (-1, below)
    } else {
        (1, above)
    };
    let distance = match rng.random_range(0..16) {
        0..3 => 0,
        3..7 => reach.min(1),
        7 => reach,
        8..12 => rng.random_range(0..=reach),
        _ => {
            let halvings = rng.random_range(0..=reach.max(1).ilog2());
            rng.random_range(0..=reach >> halvings)
        }
    };
    sign * distance
}

/// A value of [`around`] while it shrinks.
#[derive(Clone, Copy, Debug)]
pub struct AroundTree<T> {
    center: i128,
    offset: BinarySearch,
    integer: PhantomData<T>,
}

impl<T: Integer> ValueTree for AroundTree<T> {
    type Value = T;

    fn current(&self) -> T {
        T::narrow(self.center + self.offset.current())
    }

    fn simplify(&mut self) -> bool {
        self.offset.simplify()
    }

    fn complicate(&mut self) -> bool {
        self.offset.complicate()
    }
}
