//! Integers of any size.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Neg, Sub};
use std::str::FromStr;

use num_bigint::BigInt;

/// An integer of any size, as scripts have them.
///
/// ```
/// use plutus_test::data::Int;
///
/// let huge: Int = "340282366920938463463374607431768211456".parse()?;
/// assert_eq!(huge, Int::from(u128::MAX) + Int::from(1));
/// assert_eq!(huge.to_i128(), None);
/// # Ok::<(), String>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(Repr);

/// `Big` holds only what `Small` cannot, so the derived equality is right.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Repr {
    Small(i128),
    Big(BigInt),
}

impl Int {
    /// Converting between digits and binary takes quadratic time. A whole transaction holds 40,000
    /// digits, and the product of the two largest integers of protocol 11 has 158,000.
    pub(crate) const MOST_DIGITS: usize = 200_000;

    /// The value, if it fits.
    pub fn to_i128(&self) -> Option<i128> {
        match self.0 {
            Repr::Small(value) => Some(value),
            Repr::Big(_) => None,
        }
    }

    pub(crate) fn from_big(value: BigInt) -> Self {
        Self(i128::try_from(&value).map_or(Repr::Big(value), Repr::Small))
    }

    pub(crate) fn to_big(&self) -> BigInt {
        match &self.0 {
            Repr::Small(value) => (*value).into(),
            Repr::Big(value) => value.clone(),
        }
    }
}

macro_rules! from_primitives {
    ($($primitive:ty),*) => {$(
        impl From<$primitive> for Int {
            fn from(value: $primitive) -> Self {
                Self(Repr::Small(value as i128))
            }
        }
    )*};
}
from_primitives!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, usize);

impl From<u128> for Int {
    fn from(value: u128) -> Self {
        Self::from_big(value.into())
    }
}

macro_rules! arithmetic {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Int {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                Self::from_big(self.to_big().$method(other.to_big()))
            }
        }
    )*};
}
arithmetic!(Add add, Sub sub, Mul mul);

impl Neg for Int {
    type Output = Self;

    fn neg(self) -> Self {
        Self::from_big(-self.to_big())
    }
}

impl Ord for Int {
    fn cmp(&self, other: &Self) -> Ordering {
        match (&self.0, &other.0) {
            (Repr::Small(ours), Repr::Small(theirs)) => ours.cmp(theirs),
            _ => self.to_big().cmp(&other.to_big()),
        }
    }
}

impl PartialOrd for Int {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FromStr for Int {
    type Err = String;

    /// Reads up to 200,000 decimal digits.
    fn from_str(text: &str) -> Result<Self, String> {
        if text.trim_start_matches(['+', '-']).len() > Self::MOST_DIGITS {
            return Err(format!(
                "an integer may have up to {} digits",
                Self::MOST_DIGITS
            ));
        }
        (text.parse().map(Self::from_big)).map_err(|_| format!("{text:?} is not an integer"))
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Repr::Small(value) => value.fmt(f),
            Repr::Big(value) => value.fmt(f),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
