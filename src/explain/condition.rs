//! A check as the condition that its author would have written.

use super::check::{Check, CheckId, Test};
use super::origin::constructor_of;
use super::typed::Type;
use super::{Operand, Origin, OriginId, Words};
use crate::machine::Builtin::{self, *};
use crate::machine::View;
use crate::wording::counted;

/// How two values are compared. Plutus has only the first three, so compilers turn the others round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Equal,
    Less,
    AtMost,
    Unequal,
    AtLeast,
    Greater,
}

impl Relation {
    /// What a builtin asks of its two arguments, if it compares them.
    pub(crate) fn of(builtin: Builtin) -> Option<Self> {
        match builtin {
            EqualsInteger | EqualsByteString | EqualsString | EqualsData | BlsG1Equal
            | BlsG2Equal => Some(Self::Equal),
            LessThanInteger | LessThanByteString => Some(Self::Less),
            LessThanEqualsInteger | LessThanEqualsByteString => Some(Self::AtMost),
            _ => None,
        }
    }

    pub(super) fn negated(self) -> Self {
        match self {
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtLeast => Self::Less,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
        }
    }

    fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::Greater => Self::Less,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Equal | Self::Unequal => self,
        }
    }

    pub(crate) fn sign(self) -> &'static str {
        match self {
            Self::Equal => "==",
            Self::Unequal => "!=",
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
        }
    }
}

impl<'a> super::Inspection<'a> {
    /// For a test of whether something is one constructor: that something, and the index.
    pub(super) fn constructor_test(&self, check: &Check<'a>) -> Option<(OriginId, u64)> {
        let (
            Test::Compare {
                builtin: EqualsInteger,
                ..
            },
            &[left, right],
        ) = (check.test, &check.operands[..])
        else {
            return None;
        };
        [(left, right), (right, left)]
            .into_iter()
            .find_map(
                |(tag, index)| match (&self.origins[tag.origin], index.value.view()) {
                    (&Origin::Tag(of), View::Int(number)) if !self.origins.varies(index.origin) => {
                        Some((of, number.try_into().ok()?))
                    }
                    _ => None,
                },
            )
    }
}

impl<'a> Words<'_, 'a> {
    /// A comparison, turned the way that an author would write it.
    pub(crate) fn oriented(
        &self,
        check: &Check<'a>,
    ) -> Option<(Operand<'a>, Relation, Operand<'a>)> {
        let (Test::Compare { builtin, .. }, &[left, right]) = (check.test, &check.operands[..])
        else {
            return None;
        };
        let relation = Relation::of(builtin)?;
        Some(if self.rank(right) > self.rank(left) {
            (right, relation.mirrored(), left)
        } else {
            (left, relation, right)
        })
    }

    pub(super) fn whole(&self, origin: OriginId) -> Operand<'a> {
        Operand {
            value: self.run.origins.value(origin),
            origin,
            route: None,
        }
    }

    /// What a check asks, without the values: `tx.outputs[0].lovelace >= datum.price`. For a
    /// comparison, and for a branch on one, this is what holds when the builtin gives `True`.
    /// There are no words for a check that only passes on an earlier answer.
    pub(crate) fn condition(&self, id: CheckId) -> Option<String> {
        let check = self.run.check(self.run.asked(id));
        let first = *check.operands.first()?;
        if let Some((of, index)) = self.run.constructor_test(check) {
            let of = self.whole(of);
            return Some(format!(
                "{} is {}",
                self.name(of, &Type::Unknown)?,
                self.type_of(of).constructor(index)
            ));
        }
        if let Some((left, relation, right)) = self.oriented(check) {
            let of_type = self.type_of(left).or(self.type_of(right));
            let side = |operand: Operand<'a>| {
                (self.name(operand, &of_type).or_else(|| self.total(operand)))
                    .unwrap_or_else(|| super::expression::show(operand.value, &of_type))
            };
            return Some(format!(
                "{} {} {}",
                side(left),
                relation.sign(),
                side(right)
            ));
        }
        if matches!(first.value.view(), View::List(_)) {
            let (list, skipped) = self.run.origins.whole(first.origin);
            let name = self.name(self.whole(list), &Type::Unknown)?;
            let is_fields = constructor_of(self.run.origins.value(list)).is_some();
            return Some(match (check.test, is_fields) {
                (Test::Open { .. }, true) => format!("{name} has a field {skipped}"),
                (Test::Open { .. }, false) => format!("{name} has another item"),
                (_, true) => format!("{name} has {}", counted(skipped, "field")),
                (_, false) => format!("{name} has no more items"),
            });
        }
        match check.test {
            Test::Open { builtin, .. } if let Some(kind) = kind_opened_by(builtin) => {
                Some(format!(
                    "{} is {}",
                    self.name(first, &Type::Unknown)?,
                    DATA_KINDS[kind]
                ))
            }
            Test::Open { builtin, .. } | Test::Compare { builtin, .. } => {
                let operands: Vec<_> = check
                    .operands
                    .iter()
                    .map(|&each| self.operand(each))
                    .collect();
                Some(format!("{builtin}({})", operands.join(", ")))
            }
            _ if first.value.is_data() => {
                Some(format!("the kind of {}", self.name(first, &Type::Unknown)?))
            }
            _ => self.name(first, &Type::Unknown),
        }
    }

    /// A name for a number that the script made of constants alone while it went through a list.
    pub(super) fn total(&self, operand: Operand<'a>) -> Option<String> {
        let run = self.run;
        let (noun, scope) = match (&run.origins[operand.origin], operand.value.view()) {
            (
                &Origin::Computed {
                    builtin: AddInteger,
                    scope,
                    ..
                },
                _,
            ) => ("count", scope),
            (Origin::Constant, View::Int(0)) => ("total", Some(run.exit(operand.route?).first)),
            _ => return None,
        };
        let rest = (run.scopes_from(scope).take(8)).find_map(|scope| run.list_tested_by(scope))?;
        let list = run.origins.whole(rest.origin).0;
        Some(format!(
            "the {noun} over {}",
            self.name(self.whole(list), &Type::Unknown)?
        ))
    }
}

/// In the order of the arms of `chooseData`.
pub(super) const DATA_KINDS: [&str; 5] = [
    "a constructor",
    "a map",
    "a list",
    "an integer",
    "a byte string",
];

pub(super) fn kind_opened_by(builtin: Builtin) -> Option<usize> {
    [UnConstrData, UnMapData, UnListData, UnIData, UnBData]
        .iter()
        .position(|each| *each == builtin)
}
