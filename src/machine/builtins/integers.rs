//! Arithmetic and comparison.

use num_integer::Integer;
use num_traits::Zero;

use super::Outcome;
use crate::machine::Builtin::{self, *};
use crate::machine::values::{Heap, Value};

/// The result, if the arguments and the result are machine integers and nothing is divided by zero.
#[inline(always)]
pub(in crate::machine) fn small<'a>(
    builtin: Builtin,
    left: Value<'a>,
    right: Value<'a>,
) -> Option<Value<'a>> {
    let (left, right) = (left.as_int()?, right.as_int()?);
    Some(Value::int(match builtin {
        AddInteger => left.checked_add(right)?,
        SubtractInteger => left.checked_sub(right)?,
        MultiplyInteger => left.checked_mul(right)?,
        DivideInteger => left
            .checked_div(right)
            .map(|_| Integer::div_floor(&left, &right))?,
        QuotientInteger => left.checked_div(right)?,
        RemainderInteger => left.checked_rem(right)?,
        ModInteger => left.checked_rem(right).map(|_| left.mod_floor(&right))?,
        EqualsInteger => return Some(Value::bool(left == right)),
        LessThanInteger => return Some(Value::bool(left < right)),
        _ => return Some(Value::bool(left <= right)),
    }))
}

pub(super) fn compute<'a>(
    builtin: Builtin,
    left: Value<'a>,
    right: Value<'a>,
    heap: &'a Heap,
) -> Outcome<'a> {
    if let Some(result) = small(builtin, left, right) {
        return Ok(result);
    }
    let [left, right] = [left, right].map(|number| number.to_big_int().unwrap_or_default());
    let (left, right) = (&*left, &*right);
    let result = match builtin {
        AddInteger => left + right,
        SubtractInteger => left - right,
        MultiplyInteger => left * right,
        EqualsInteger => return Ok(Value::bool(left == right)),
        LessThanInteger => return Ok(Value::bool(left < right)),
        LessThanEqualsInteger => return Ok(Value::bool(left <= right)),
        _ if right.is_zero() => return Err("division by zero".into()),
        DivideInteger => left.div_floor(right),
        QuotientInteger => left / right,
        RemainderInteger => left % right,
        _ => left.mod_floor(right),
    };
    Ok(Value::big_int(result, heap))
}
