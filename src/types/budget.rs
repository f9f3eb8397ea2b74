//! Execution units.

use std::fmt;
use std::iter::Sum;
use std::ops::Add;

use crate::wording::grouped;

/// CPU steps and memory units.
///
/// It has no order, because one budget can be above another in CPU and below it in memory; use
/// [`Budget::fits_within`].
///
/// ```
/// use plutus_test::types::Budget;
///
/// let used = Budget { cpu: 1_000, mem: 30 };
/// assert!(!used.fits_within(Budget { cpu: 5_000, mem: 20 }));
/// assert_eq!((used + used).to_string(), "cpu 2,000  mem 60");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Budget {
    /// CPU steps.
    pub cpu: u64,
    /// Memory units.
    pub mem: u64,
}

impl Budget {
    /// The most that the node can count.
    pub const UNLIMITED: Self = Self {
        cpu: i64::MAX as u64,
        mem: i64::MAX as u64,
    };

    /// Whether both parts are at most those of `limit`.
    pub fn fits_within(self, limit: Self) -> bool {
        self.cpu <= limit.cpu && self.mem <= limit.mem
    }

    /// The larger of each part.
    #[must_use]
    pub(crate) fn max_each(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.max(other.cpu),
            mem: self.mem.max(other.mem),
        }
    }
}

impl Add for Budget {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            cpu: self.cpu.saturating_add(other.cpu),
            mem: self.mem.saturating_add(other.mem),
        }
    }
}

impl Sum for Budget {
    fn sum<I: Iterator<Item = Self>>(budgets: I) -> Self {
        budgets.fold(Self::default(), Add::add)
    }
}

impl fmt::Display for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "cpu {}  mem {}", grouped(self.cpu), grouped(self.mem))
    }
}
