//! POSIX time, slots and epochs.

use std::fmt;
use std::ops::{Add, Sub};
use std::time::Duration;

use crate::data::{Data, DataError, FromData, ToData};
use crate::wording::grouped;

/// A moment in POSIX milliseconds, as scripts see time.
///
/// ```
/// use std::time::Duration;
/// use plutus_test::types::Time;
///
/// assert_eq!(Time::from_secs(1) + Duration::from_secs(2), Time::from_millis(3_000));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Time(i128);

impl Time {
    /// This many seconds after the POSIX epoch.
    pub const fn from_secs(seconds: u64) -> Self {
        Self(seconds as i128 * 1000)
    }

    /// This many milliseconds after the POSIX epoch.
    pub const fn from_millis(millis: i128) -> Self {
        Self(millis)
    }

    /// The integer that a script sees.
    pub const fn as_millis(self) -> i128 {
        self.0
    }
}

impl Add<Duration> for Time {
    type Output = Self;

    fn add(self, duration: Duration) -> Self {
        Self(self.0.saturating_add_unsigned(duration.as_millis()))
    }
}

impl Sub<Duration> for Time {
    type Output = Self;

    fn sub(self, duration: Duration) -> Self {
        Self(self.0.saturating_sub_unsigned(duration.as_millis()))
    }
}

impl From<Time> for i128 {
    fn from(time: Time) -> Self {
        time.0
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ms", grouped(self.0))
    }
}

impl ToData for Time {
    fn to_data(&self) -> Data {
        Data::int(self.0)
    }
}

impl FromData for Time {
    fn from_data(data: &Data) -> Result<Self, DataError> {
        i128::from_data(data).map(Self)
    }
}

/// A slot's number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Slot(pub u64);

/// An epoch's number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Epoch(pub u64);

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "slot {}", grouped(self.0))
    }
}

impl fmt::Display for Epoch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "epoch {}", self.0)
    }
}
