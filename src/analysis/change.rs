//! The ways in which an answer can be changed.

use std::cmp::Ordering;

use crate::machine::Builtin::{
    self, EqualsInteger, LessThanByteString, LessThanEqualsByteString, LessThanEqualsInteger,
    LessThanInteger,
};
use crate::machine::{Event, Site, Value, View};

/// What a run was told by a comparison, or by a branch on whether a list is empty.
#[derive(Clone, Copy)]
pub(super) struct Answer<'a> {
    pub(super) site: Site,
    pub(super) holds: bool,
    /// None for a branch.
    pub(super) builtin: Option<Builtin>,
    operands: &'a [Value<'a>],
}

impl<'a> Answer<'a> {
    pub(super) fn of(event: &Event<'a>) -> Option<Self> {
        match *event {
            Event::Builtin {
                site,
                builtin,
                arguments,
                result,
                ..
            } => Some(Self {
                site,
                holds: result?.as_bool()?,
                builtin: Some(builtin),
                operands: arguments,
            }),
            Event::Branch {
                site,
                subject,
                arms: 2,
                ..
            } if let View::List(items) = subject.view() => Some(Self {
                site,
                holds: items.is_empty(),
                builtin: None,
                operands: &[],
            }),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Change {
    AlwaysTrue,
    AlwaysFalse,
    /// `<` for `<=`, or the other way round.
    Strictness,
    /// The threshold moves by one, in the direction that [`Self::Strictness`] does not cover.
    Threshold,
    /// `<=` for `==`.
    AtMost,
    /// `>=` for `==`.
    AtLeast,
}

/// A set of [`Change`]s.
#[derive(Clone, Copy, Default)]
pub(super) struct Changes(u8);

impl Change {
    const ALL: [Self; 6] = [
        Self::AlwaysTrue,
        Self::AlwaysFalse,
        Self::Strictness,
        Self::Threshold,
        Self::AtMost,
        Self::AtLeast,
    ];

    /// Whether the changed comparison would answer otherwise.
    pub(super) fn flips(
        self,
        Answer {
            holds,
            builtin,
            operands,
            ..
        }: Answer<'_>,
    ) -> bool {
        // An empty list has no item to give to the other arm.
        let Some(builtin) = builtin else {
            return self == Self::AlwaysTrue && !holds;
        };
        let integers = || {
            operands
                .first()?
                .to_big_int()
                .zip(operands.get(1)?.to_big_int())
        };
        let order = || integers().map(|(left, right)| left.cmp(&right));
        let left_exceeds_by =
            |gap: i8| integers().is_some_and(|(left, right)| *left == &*right + gap);
        match (self, builtin) {
            (Self::AlwaysTrue, _) => !holds,
            (Self::AlwaysFalse, _) => holds,
            (Self::Strictness, LessThanInteger | LessThanEqualsInteger) => {
                order() == Some(Ordering::Equal)
            }
            (Self::Strictness, LessThanByteString | LessThanEqualsByteString) => {
                operands[0].as_bytes() == operands[1].as_bytes()
            }
            (Self::Threshold, LessThanInteger) => left_exceeds_by(-1),
            (Self::Threshold, LessThanEqualsInteger) => left_exceeds_by(1),
            (Self::AtMost, EqualsInteger) => order() == Some(Ordering::Less),
            (Self::AtLeast, EqualsInteger) => order() == Some(Ordering::Greater),
            _ => false,
        }
    }
}

impl Changes {
    /// Adds those that would flip this answer.
    pub(super) fn note(&mut self, answer: Answer<'_>) {
        for change in Change::ALL {
            if !self.contains(change) && change.flips(answer) {
                self.0 |= 1 << change as u8;
            }
        }
    }

    pub(super) fn contains(self, change: Change) -> bool {
        self.0 >> change as u8 & 1 == 1
    }
}
