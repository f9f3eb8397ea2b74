//! The checks that the node makes before it charges for a builtin, and the sizes that it charges by.

use num_bigint::{BigInt, Sign};

use crate::machine::Builtin;
use crate::machine::builtin::Takes;
use crate::machine::cost::{Costs, Sizes};
use crate::machine::values::data::{bytes_size, integer_size};
use crate::machine::values::{Object, Tag, TypeId, Value, View};
use crate::types::Language;

/// Whether a number is in [-2^bits, 2^bits).
pub(super) fn fits_signed(number: &BigInt, bits: u64) -> bool {
    number.bits() <= bits || number.sign() == Sign::Minus && (number + 1u8).bits() <= bits
}

/// Fills in `sizes`, or gives the position of the first argument that is refused and what it should have been.
/// `Data` is sized by the caller, which knows how far it may walk.
#[inline]
pub(super) fn check(
    builtin: Builtin,
    arguments: &[Value<'_>],
    costs: &Costs,
    sizes: &mut Sizes,
) -> Result<(), (usize, Takes)> {
    for (position, (&takes, &argument)) in builtin.takes().iter().zip(arguments).enumerate() {
        let takes = match takes {
            Takes::ConsByte if costs.language == Language::V3 => Takes::Byte,
            Takes::ConsByte => Takes::BoundedInt,
            _ => takes,
        };
        let size = size(takes, argument, costs.van_rossem).ok_or((position, takes))?;
        if let Some(slot) = sizes.get_mut(position) {
            *slot = size;
        }
    }
    Ok(())
}

#[inline]
fn size(takes: Takes, value: Value<'_>, bounded: bool) -> Option<i64> {
    let one_if = |accepted: bool| accepted.then_some(1);
    let list_of = |wanted| {
        value
            .as_list()
            .filter(|&(item_type, _)| item_type == wanted)
    };
    let object = |wanted| one_if(value.tag() == Tag::Object && value.inner_type() == wanted);
    let magnitude = || {
        let number = value.to_big_int()?;
        Some(i64::try_from(number.magnitude()).unwrap_or(i64::MAX))
    };
    match takes {
        Takes::Any => Some(1),
        Takes::Constant => one_if(value.is_constant()),
        Takes::Unit => one_if(value.tag() == Tag::Unit),
        Takes::Bool => one_if(value.tag() == Tag::Bool),
        Takes::Data => one_if(value.is_data()),
        Takes::Int | Takes::BoundedInt | Takes::ConsByte if value.tag() == Tag::Int => Some(1),
        Takes::Int | Takes::BoundedInt | Takes::ConsByte => {
            let number = value.to_big_int()?;
            let accepted = !bounded || takes == Takes::Int || fits_signed(&number, 262_143);
            accepted.then(|| integer_size(value))
        }
        Takes::Int64 => value.as_int().map(|_| 1),
        Takes::Byte => one_if(u8::try_from(value.as_int()?).is_ok()),
        Takes::ConstrTag if value.as_int().is_some_and(|index| index >= 0) => Some(1),
        Takes::ConstrTag => {
            let index = value.to_big_int()?;
            one_if(!bounded || u64::try_from(&*index).is_ok())
        }
        Takes::Shift if bounded => value.as_int().map(|_| 1),
        Takes::Shift | Takes::Count => value.as_int().map(i64::saturating_abs).or_else(magnitude),
        Takes::Width => {
            let words = (value.to_big_int()?.magnitude() + 7u8) / 8u8;
            Some(i64::try_from(&words).unwrap_or(i64::MAX))
        }
        Takes::Bytes => value.as_bytes().map(bytes_size),
        Takes::BoundedBytes => value
            .as_bytes()
            .filter(|bytes| !bounded || bytes.len() <= 65_536)
            .map(bytes_size),
        Takes::Text => match value.view() {
            View::Text(text) if bounded => Some(text.len() as i64 / 4),
            View::Text(text) => Some(text.chars().count() as i64),
            _ => None,
        },
        Takes::DataList => list_of(TypeId::DATA).map(|_| 1),
        Takes::PairList => list_of(TypeId::DATA_PAIR).map(|_| 1),
        Takes::IntList => list_of(TypeId::INTEGER).map(|(_, items)| items.iter().count() as i64),
        Takes::G1List => list_of(TypeId::G1).map(|_| 1),
        Takes::G2List => list_of(TypeId::G2).map(|_| 1),
        Takes::SizedList => match value.as_list() {
            Some((_, items)) => Some(items.iter().count() as i64),
            None => other_constant_size(value),
        },
        Takes::G1 => object(TypeId::G1),
        Takes::G2 => object(TypeId::G2),
        Takes::Pairing => object(TypeId::PAIRING),
        Takes::Assets | Takes::AssetTree => {
            let View::Opaque(Object::Assets(assets)) = value.view() else {
                return None;
            };
            Some(match takes {
                Takes::Assets => assets.len() as i64,
                _ => assets.depth().into(),
            })
        }
    }
}

/// What `listToArray` is charged for an argument that it then refuses.
#[cold]
fn other_constant_size(value: Value<'_>) -> Option<i64> {
    Some(match value.view() {
        View::Int(_) | View::BigInt(_) => integer_size(value),
        View::Bytes(bytes) => bytes_size(bytes),
        View::Text(text) => text.chars().count() as i64,
        View::Unit | View::Bool(_) | View::List(_) | View::Data(_) => 1,
        View::Array(items) => items.len() as i64,
        View::Pair(..) => i64::MAX,
        View::Opaque(Object::Assets(assets)) => assets.len() as i64,
        View::Opaque(_) => match value.inner_type() {
            TypeId::G1 => 18,
            TypeId::G2 => 36,
            _ => 72,
        },
        View::Constr(..) | View::Delay | View::Function => return None,
    })
}

pub(super) fn describe(takes: Takes) -> &'static str {
    match takes {
        Takes::Any | Takes::Constant => "a constant",
        Takes::SizedList => "a list",
        Takes::Unit => "unit",
        Takes::Bool => "a bool",
        Takes::Int | Takes::Count | Takes::Width => "an integer",
        Takes::BoundedInt | Takes::ConsByte => "an integer (within 2^262143 from protocol 11)",
        Takes::Int64 | Takes::Shift => "an integer within 64 signed bits",
        Takes::Byte => "an integer from 0 to 255",
        Takes::ConstrTag => "an integer within 64 unsigned bits",
        Takes::Bytes => "bytes",
        Takes::BoundedBytes => "bytes (at most 65,536 from protocol 11)",
        Takes::Text => "a string",
        Takes::Data => "Data",
        Takes::DataList => "a list of Data",
        Takes::PairList => "a list of pairs of Data",
        Takes::IntList => "a list of integers",
        Takes::G1 => "a G1 element",
        Takes::G1List => "a list of G1 elements",
        Takes::G2 => "a G2 element",
        Takes::G2List => "a list of G2 elements",
        Takes::Pairing => "a Miller loop result",
        Takes::Assets | Takes::AssetTree => "a value",
    }
}
