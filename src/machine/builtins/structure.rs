//! The builtins that choose, and that build or open lists, pairs, arrays and `Data`.

use crate::machine::Builtin::{self, *};
use crate::machine::values::{Heap, List, Tag, TypeId, Types, Value, View};

/// Which of the arguments after the subject a choosing builtin returns.
#[inline(always)]
pub(in crate::machine) fn choice(builtin: Builtin, subject: Value<'_>) -> Option<usize> {
    match builtin {
        IfThenElse => subject.as_bool().map(|flag| usize::from(!flag)),
        ChooseList => subject
            .as_list()
            .map(|(_, items)| usize::from(!items.is_empty())),
        ChooseData => subject.data_kind(),
        ChooseUnit => (subject.tag() == Tag::Unit).then_some(0),
        _ => None,
    }
}

/// A builtin of one argument, whose type is checked here.
#[inline(always)]
pub(in crate::machine) fn unary(builtin: Builtin, value: Value<'_>) -> Option<Value<'_>> {
    let wrap_as = |kind| {
        value
            .to_data()
            .filter(|data| data.data_kind() == Some(kind))
    };
    let nil = |item_type| (value.tag() == Tag::Unit).then(|| Value::list(item_type, List::EMPTY));
    match builtin {
        FstPair => Some(value.as_pair()?[0]),
        SndPair => Some(value.as_pair()?[1]),
        HeadList => Some(value.as_list()?.1.split()?.0),
        TailList => {
            let (item_type, items) = value.as_list()?;
            Some(Value::list(item_type, items.split()?.1))
        }
        NullList => Some(Value::bool(value.as_list()?.1.is_empty())),
        MapData => wrap_as(1),
        ListData => wrap_as(2),
        IData => wrap_as(3),
        BData => wrap_as(4),
        UnConstrData => value
            .open_if(Tag::DataConstr)
            .or_else(|| value.open_if(Tag::DataWideConstr)),
        UnMapData => value.open_if(Tag::DataMap),
        UnListData => value.open_if(Tag::DataList),
        UnIData => value
            .open_if(Tag::DataInt)
            .or_else(|| value.open_if(Tag::DataBigInt)),
        UnBData => value.open_if(Tag::DataBytes),
        MkNilData => nil(TypeId::DATA),
        MkNilPairData => nil(TypeId::DATA_PAIR),
        _ => None,
    }
}

#[inline]
pub(in crate::machine) fn cons<'a>(
    head: Value<'a>,
    tail: Value<'a>,
    types: &Types,
    heap: &'a Heap,
) -> Option<Value<'a>> {
    let (item_type, items) = tail.as_list()?;
    let fits =
        item_type == TypeId::DATA && head.is_data() || head.type_in(types)? == types.get(item_type);
    fits.then(|| Value::list(item_type, items.prepend(head, heap)))
}

/// The arguments have passed the checks that come before the charge.
pub(super) fn compute<'a>(
    builtin: Builtin,
    arguments: &[Value<'a>],
    types: &Types,
    heap: &'a Heap,
) -> Option<Value<'a>> {
    let first = arguments[0];
    let array = || match first.view() {
        View::Array(items) => Some(items),
        _ => None,
    };
    Some(match builtin {
        IfThenElse | ChooseUnit | ChooseList | ChooseData => arguments[1 + choice(builtin, first)?],
        MkCons => cons(first, arguments[1], types, heap)?,
        ConstrData => Value::data_constr(first, arguments[1].as_list()?.1, heap),
        MkPairData => Value::pair(TypeId::DATA_PAIR, [first, arguments[1]], heap),
        DropList => {
            let (item_type, mut items) = arguments[1].as_list()?;
            let count = match first.view() {
                View::BigInt(big) if big.sign() == num_bigint::Sign::Plus => i64::MAX,
                _ => first.as_int().unwrap_or(0),
            };
            for _ in 0..count {
                let Some((_, tail)) = items.split() else {
                    break;
                };
                items = tail;
            }
            Value::list(item_type, items)
        }
        LengthOfArray => Value::int(array()?.len() as i64),
        ListToArray => first
            .as_list()
            .map(|(item_type, items)| Value::array(item_type, items, heap))?,
        IndexArray => *array()?.get(usize::try_from(arguments[1].as_int()?).ok()?)?,
        _ => unary(builtin, first)?,
    })
}

/// What a builtin that failed in [`compute`] needed, and the argument at fault.
pub(super) fn expectation<'a>(builtin: Builtin, arguments: &[Value<'a>]) -> (String, Value<'a>) {
    let (expected, position) = match builtin {
        FstPair | SndPair => ("a pair", 0),
        HeadList | TailList => ("a list that is not empty", 0),
        MkCons if arguments[1].as_list().is_some() => ("an item of the list's type", 0),
        MkCons | DropList => ("a list", 1),
        UnConstrData => ("a constructor", 0),
        UnMapData => ("a map", 0),
        UnIData => ("an integer", 0),
        UnBData => ("bytes", 0),
        LengthOfArray => ("an array", 0),
        IndexArray => {
            let index = arguments[1].as_int().unwrap_or_default();
            return (format!("an array with an item at {index}"), arguments[0]);
        }
        _ => ("a list", 0),
    };
    (expected.into(), arguments[position])
}
