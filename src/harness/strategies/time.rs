//! Times and validity intervals. A transaction can state only the start of a slot, and on the test
//! chain and today's public networks that is each whole second.

use std::ops::Range;

use proptest::strategy::Strategy;

use super::around;
use crate::types::Time;

const SLOT_MILLIS: i128 = 1_000;

/// Slot starts in `range`, leaning towards its two ends. They shrink towards its start.
///
/// # Panics
/// If no slot starts in it.
#[track_caller]
pub fn times(range: Range<Time>) -> impl Strategy<Value = Time> + Clone {
    let (first, end) = (next_slot(range.start), next_slot(range.end));
    assert!(
        first < end,
        "no slot starts from {} and before {}",
        range.start,
        range.end
    );
    slots(first, end - 1).prop_map(start_of)
}

/// Slot starts at most `slots` from the first that is not before `deadline`, as [`around`] gives
/// them, and never before POSIX 0.
pub fn times_around(deadline: Time, slots: u64) -> impl Strategy<Value = Time> + Clone {
    around(next_slot(deadline), slots).prop_map(start_of)
}

/// Intervals of at least one slot whose bounds are slot starts from `range.start` to `range.end`,
/// for [`valid_from`](crate::scenario::Scenario::valid_from) and
/// [`valid_before`](crate::scenario::Scenario::valid_before).
///
/// # Panics
/// If no whole slot lies in `range`.
#[track_caller]
pub fn intervals(range: Range<Time>) -> impl Strategy<Value = Range<Time>> + Clone {
    let (first, end) = (
        next_slot(range.start),
        next_slot(range.end + std::time::Duration::from_millis(1)),
    );
    assert!(
        first + 1 < end,
        "no whole slot lies between {} and {}",
        range.start,
        range.end
    );
    let inside = slots(first, end - 2);
    (inside.clone(), inside)
        .prop_map(|(one, other)| start_of(one.min(other))..start_of(one.max(other) + 1))
}

fn slots(first: u64, last: u64) -> impl Strategy<Value = u64> + Clone {
    let distance = around(0, last - first).prop_map(move |distance| first + distance);
    proptest::prop_oneof![3 => distance, 1 => last.saturating_sub(1).max(first)..=last]
}

fn next_slot(time: Time) -> u64 {
    let slot = time
        .as_millis()
        .max(0)
        .unsigned_abs()
        .div_ceil(SLOT_MILLIS.unsigned_abs());
    slot.try_into().unwrap_or(u64::MAX)
}

fn start_of(slot: u64) -> Time {
    Time::from_millis(i128::from(slot) * SLOT_MILLIS)
}
