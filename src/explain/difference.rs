//! Narrowing two unequal values to the first part in which they differ.

use super::check::{CheckId, Test};
use super::ledger_types::Kind;
use super::origin::constructor_of;
use super::typed::Type;
use super::{Operand, Origin, Path, Step, Words};
use crate::data::{Data, DataView, Int};
use crate::machine::Builtin::{ConstrData, EqualsData, MkCons, MkPairData};
use crate::machine::{Value, View};

/// How far into the values to look.
const MOST_DEPTH: usize = 16;

/// Where the operands of a failed `equalsData` differ.
pub(super) struct Difference<'a> {
    pub(super) sides: [Side<'a>; 2],
    /// The number of equal parts before the difference, at each level. More is closer.
    pub(super) agreement: Vec<usize>,
}

pub(super) struct Side<'a> {
    pub(super) data: Data,
    pub(super) source: Source<'a>,
    pub(super) of_type: Type,
}

pub(super) enum Source<'a> {
    Place(Path),
    /// Something that the script made.
    Made(Operand<'a>),
    Unknown,
}

impl<'a> Words<'_, 'a> {
    pub(super) fn difference(&self, id: CheckId) -> Option<Difference<'a>> {
        let check = self.run.check(id);
        let (builtin, holds) = (EqualsData, false);
        if check.test != (Test::Compare { builtin, holds }) {
            return None;
        }
        let side = |operand: Operand<'a>| {
            Some(Side {
                data: operand.value.to_owned_data()?,
                source: self.source(operand),
                of_type: self.type_of(operand),
            })
        };
        let (left, _, right) = self.oriented(check)?;
        let (mut sides, mut agreement) = ([side(left)?, side(right)?], Vec::new());
        let is_named = |side: &Side<'_>| match side.source {
            Source::Place(_) => true,
            Source::Made(operand) => self.run.origins.varies(operand.origin),
            Source::Unknown => false,
        };
        while agreement.len() < MOST_DEPTH
            && !(sides.iter()).any(|side| side.of_type.kind() == Some(Kind::OutRef))
            && let Some((position, step, [left, right])) =
                first_difference(&sides[0].data, &sides[1].data)
        {
            let inner = [(&sides[0], left), (&sides[1], right)]
                .map(|(side, part)| self.inside(side, &step, position, part));
            if !inner.iter().any(is_named) {
                break;
            }
            sides = inner;
            agreement.push(position);
        }
        if let [
            Side {
                source: Source::Made(left),
                ..
            },
            Side {
                source: Source::Place(right),
                ..
            },
        ] = &sides
            && self.rank_of(right) >= self.rank(*left)
        {
            sides.reverse();
        }
        Some(Difference { sides, agreement })
    }

    fn source(&self, operand: Operand<'a>) -> Source<'a> {
        let origins = &self.run.origins;
        match (&origins[operand.origin], origins.path(operand.origin)) {
            (Origin::Root(_) | Origin::Part { .. }, Some(path)) => Source::Place(path),
            _ => Source::Made(operand),
        }
    }

    fn inside(&self, side: &Side<'a>, step: &Step, position: usize, data: Data) -> Side<'a> {
        let source = match &side.source {
            Source::Place(path) => Source::Place(path.then(step.clone())),
            Source::Made(whole) => self
                .part_made(*whole, step, position)
                .unwrap_or(Source::Unknown),
            Source::Unknown => Source::Unknown,
        };
        let of_type = match &source {
            Source::Place(path) => self.names.typed(path).1,
            _ => Type::Unknown,
        };
        Side {
            data,
            source,
            of_type,
        }
    }

    /// What the script put at `position` in a constructor, list or map.
    fn part_made(
        &self,
        whole: Operand<'a>,
        step: &Step,
        mut position: usize,
    ) -> Option<Source<'a>> {
        let origins = &self.run.origins;
        let fields = origins.operands_of(whole.origin, ConstrData);
        let mut list = origins.as_built(fields.map_or(whole, |parts| parts[1]));
        while let Some(&[head, tail]) = origins.operands_of(list.origin, MkCons) {
            let Some(next) = position.checked_sub(1) else {
                return match (
                    origins.operands_of(head.origin, MkPairData),
                    &origins[head.origin],
                ) {
                    (Some(entry), _) => Some(self.source(entry[1])),
                    (None, &Origin::Part { of, index }) if matches!(step, Step::Value { .. }) => {
                        Some(Source::Place(origins.path(of)?.then(step.moved_to(index))))
                    }
                    _ if matches!(step, Step::Value { .. }) => None,
                    _ => Some(self.source(head)),
                };
            };
            (list, position) = (origins.as_built(tail), next);
        }
        // An update keeps the last fields or entries of what it changes.
        let (old, skipped) = origins.whole(list.origin);
        let step = match constructor_of(origins.value(old)) {
            Some(constructor) => Step::Field {
                constructor,
                index: skipped + position,
            },
            None if matches!(step, Step::Field { .. }) => Step::Item(skipped + position),
            None => step.moved_to(skipped + position),
        };
        Some(Source::Place(origins.path(old)?.then(step)))
    }
}

impl Step {
    /// The same step into a list or map that has the part at another position.
    fn moved_to(&self, index: usize) -> Self {
        match self {
            Self::Value { key, .. } => Self::Value {
                index,
                key: key.clone(),
            },
            _ => Self::Item(index),
        }
    }
}

/// The first parts that differ, if the values have the same shape.
fn first_difference(left: &Data, right: &Data) -> Option<(usize, Step, [Data; 2])> {
    let first = |left: Vec<Data>, right: Vec<Data>| {
        let parts = (left.len() == right.len()).then(|| left.into_iter().zip(right))?;
        parts.enumerate().find(|(_, (left, right))| left != right)
    };
    let (index, step, parts) = match (left.view(), right.view()) {
        (DataView::Constr(constructor, left), DataView::Constr(other, right))
            if constructor == other =>
        {
            let (index, parts) = first(left, right)?;
            (index, Step::Field { constructor, index }, parts)
        }
        (DataView::List(left), DataView::List(right)) => {
            let (index, parts) = first(left, right)?;
            (index, Step::Item(index), parts)
        }
        (DataView::Map(left), DataView::Map(right)) => {
            let (mut keys, left): (Vec<_>, _) = left.into_iter().unzip();
            let (others, right): (Vec<_>, _) = right.into_iter().unzip();
            let (index, parts) = first(left, right).filter(|_| keys == others)?;
            let key = keys.swap_remove(index);
            (index, Step::Value { index, key }, parts)
        }
        _ => return None,
    };
    Some((index, step, parts.into()))
}

/// A number or byte string as `Data`, and `Data` as it is.
pub(super) fn as_data(value: Value<'_>) -> Option<Data> {
    match value.view() {
        View::Bytes(bytes) => Some(Data::bytes(bytes)),
        View::Int(_) | View::BigInt(_) => {
            Some(Data::int(Int::from_big(value.to_big_int()?.into_owned())))
        }
        _ => value.to_owned_data(),
    }
}
