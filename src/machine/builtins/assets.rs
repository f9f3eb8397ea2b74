//! The built-in `Value` type, whose maps and arithmetic are `uplc`'s.

use uplc::ast::{VALUE_DATA_MAX_SIZE, Value as Assets, ValueError};

use super::Outcome;
use crate::machine::Builtin::{self, *};
use crate::machine::values::{DataNode, Heap, List, Object, TypeId, Value, View};

/// The arguments have been checked.
pub(super) fn compute<'a>(
    builtin: Builtin,
    arguments: &[Value<'a>],
    heap: &'a Heap,
) -> Outcome<'a> {
    let bytes = |position: usize| arguments[position].as_bytes().unwrap_or_default();
    let int = |position: usize| arguments[position].to_big_int().unwrap_or_default();
    let assets = |position: usize| match arguments[position].view() {
        View::Opaque(Object::Assets(assets)) => assets,
        _ => unreachable!("the arguments were checked"),
    };
    let keep = |assets| Value::object(Object::Assets(assets), heap);
    let result = match builtin {
        InsertCoin => assets(3).insert_coin(bytes(0), bytes(1), &int(2)).map(keep),
        LookupCoin => Ok(Value::wide_int(
            assets(2).lookup_coin(bytes(0), bytes(1)),
            heap,
        )),
        UnionValue => assets(0).union(assets(1)).map(keep),
        ValueContains => assets(0).contains(assets(1)).map(Value::bool),
        ScaleValue => assets(1).scale(&int(0)).map(keep),
        ValueData if assets(0).total_size() > VALUE_DATA_MAX_SIZE => {
            Err(ValueError::ValueDataInputTooLarge(assets(0).total_size()))
        }
        ValueData => Ok(to_data(entries(assets(0), true, heap), TypeId::DATA_PAIR)),
        _ => {
            let Some(DataNode::Map(policies)) = arguments[0].as_data() else {
                return Err(NOT_A_VALUE.into());
            };
            return assets_from_entries(policies, heap);
        }
    };
    result.map_err(|error| error.to_string().into())
}

const NOT_A_VALUE: &str = "expected a map from bytes to maps from bytes to integers";

/// Takes pairs of a policy and its tokens, whose parts are either all plain or all `Data`.
pub(in crate::machine) fn assets_from_entries<'a>(
    policies: List<'a>,
    heap: &'a Heap,
) -> Outcome<'a> {
    let entry = |pair: Value<'a>| {
        let [key, value] = pair.as_pair()?;
        match key.view() {
            View::Bytes(key) | View::Data(DataNode::Bytes(key)) => Some((key.to_vec(), value)),
            _ => None,
        }
    };
    let token = |pair| {
        let (name, quantity) = entry(pair)?;
        let quantity = match quantity.as_data() {
            Some(DataNode::Int(quantity)) => quantity,
            _ => quantity,
        };
        Some((name, quantity.to_big_int()?.into_owned()))
    };
    let policy = |pair| {
        let (id, tokens) = entry(pair)?;
        let (View::List(tokens) | View::Data(DataNode::Map(tokens))) = tokens.view() else {
            return None;
        };
        Some((id, tokens.iter().map(token).collect::<Option<_>>()?))
    };
    let entries = policies
        .iter()
        .map(policy)
        .collect::<Option<_>>()
        .ok_or(NOT_A_VALUE)?;
    let assets = Assets::from_canonical_entries(entries).map_err(|error| error.to_string())?;
    Ok(Value::object(Object::Assets(assets), heap))
}

/// The pairs of a policy and its tokens, as both syntaxes write them.
pub(in crate::machine) fn entries_of_assets<'a>(assets: &Assets, heap: &'a Heap) -> List<'a> {
    entries(assets, false, heap)
}

fn to_data(entries: List<'_>, item_type: TypeId) -> Value<'_> {
    Value::list(item_type, entries)
        .to_data()
        .expect("pairs of Data")
}

fn entries<'a>(assets: &Assets, as_data: bool, heap: &'a Heap) -> List<'a> {
    let pair = |plain_type, key: &[u8], value: Value<'a>| {
        let parts = [Value::bytes(heap.copy(key)), value];
        if as_data {
            Value::pair(
                TypeId::DATA_PAIR,
                parts.map(|part| part.to_data().unwrap_or(part)),
                heap,
            )
        } else {
            Value::pair(plain_type, parts, heap)
        }
    };
    let token_type = if as_data {
        TypeId::DATA_PAIR
    } else {
        TypeId::TOKEN
    };
    let policies = assets
        .clone()
        .into_entries()
        .into_iter()
        .map(|(id, tokens)| {
            let tokens = (tokens.iter()).map(|(name, quantity)| {
                pair(TypeId::TOKEN, name, Value::wide_int(*quantity, heap))
            });
            pair(
                TypeId::POLICY,
                &id,
                Value::list(token_type, List::of(tokens, heap)),
            )
        });
    List::of(policies, heap)
}
