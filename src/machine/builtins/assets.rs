//! The builtins of the `Value` type, and its form as lists and as `Data`.

use num_traits::ToPrimitive;

use super::{Cause, Outcome};
use crate::machine::Builtin::{self, *};
use crate::machine::values::{
    Assets, Coin, DataNode, Heap, List, Name, Object, TypeId, Value, View,
};

/// The most entries that `valueData` takes.
const DATA_LIMIT: usize = 40_000;

const NOT_A_VALUE: &str = "expected a map from bytes to maps from bytes to integers";
const LONG_NAME: &str = "a policy or token name is over 32 bytes";
const OUT_OF_BOUNDS: &str = "a quantity is outside 128 signed bits";

/// The arguments have been checked.
pub(super) fn compute<'a>(
    builtin: Builtin,
    arguments: &[Value<'a>],
    heap: &'a Heap,
) -> Outcome<'a> {
    let name = |position: usize| Name::new(arguments[position].as_bytes()?);
    let coin = || name(0).zip(name(1));
    let assets = |position: usize| match arguments[position].view() {
        View::Opaque(Object::Assets(assets)) => assets,
        _ => unreachable!("the arguments were checked"),
    };
    let result = match builtin {
        InsertCoin => {
            let mut changed = assets(3).share();
            match (coin(), quantity(arguments[2])?) {
                (Some(coin), quantity) => changed.set(coin, quantity),
                (None, 0) => {}
                (None, _) => return Err(LONG_NAME.into()),
            }
            changed
        }
        UnionValue => union(assets(0), assets(1))?,
        ScaleValue => scale(arguments[0], assets(1))?,
        LookupCoin => {
            let found = coin().map_or(0, |coin| assets(2).get(&coin));
            return Ok(Value::wide_int(found, heap));
        }
        ValueContains => return contains(assets(0), assets(1)).map(Value::bool),
        ValueData if assets(0).len() > DATA_LIMIT => {
            return Err(format!("the value has over {DATA_LIMIT} entries").into());
        }
        ValueData => {
            let policies = Value::list(TypeId::DATA_PAIR, entries(assets(0), true, heap));
            return Ok(policies.to_data().expect("pairs of Data"));
        }
        _ => {
            let Some(DataNode::Map(policies)) = arguments[0].as_data() else {
                return Err(NOT_A_VALUE.into());
            };
            return assets_from_entries(policies, heap);
        }
    };
    Ok(Value::object(Object::Assets(result), heap))
}

fn quantity(integer: Value<'_>) -> Result<i128, Cause> {
    match integer.view() {
        View::Int(small) => Ok(small.into()),
        View::BigInt(big) => big.to_i128().ok_or_else(|| OUT_OF_BOUNDS.into()),
        _ => Err(NOT_A_VALUE.into()),
    }
}

fn union(left: &Assets, right: &Assets) -> Result<Assets, Cause> {
    let (mut sum, smaller) = if left.len() < right.len() {
        (right.share(), left)
    } else {
        (left.share(), right)
    };
    for (coin, quantity) in smaller.iter() {
        let total = sum.get(coin).checked_add(quantity);
        sum.set(*coin, total.ok_or(OUT_OF_BOUNDS)?);
    }
    Ok(sum)
}

fn scale(factor: Value<'_>, assets: &Assets) -> Result<Assets, Cause> {
    let mut scaled = assets.share();
    let factor = factor.to_big_int().unwrap_or_default();
    for (coin, quantity) in assets.iter() {
        let product = (&*factor * quantity).to_i128();
        scaled.set(*coin, product.ok_or(OUT_OF_BOUNDS)?);
    }
    Ok(scaled)
}

fn contains(whole: &Assets, part: &Assets) -> Result<bool, Cause> {
    if whole.has_negative() || part.has_negative() {
        return Err("a quantity is negative".into());
    }
    Ok(part.iter().all(|(coin, least)| whole.get(coin) >= least))
}

/// Takes pairs of a policy and its tokens, whose parts are either all plain or all `Data`.
pub(in crate::machine) fn assets_from_entries<'a>(
    policies: List<'a>,
    heap: &'a Heap,
) -> Outcome<'a> {
    let entry = |pair: Value<'a>| {
        let [key, value] = pair.as_pair().ok_or(NOT_A_VALUE)?;
        let (View::Bytes(key) | View::Data(DataNode::Bytes(key))) = key.view() else {
            return Err(NOT_A_VALUE);
        };
        Ok((Name::new(key).ok_or(LONG_NAME)?, value))
    };
    let (mut assets, mut last) = (Assets::default(), None::<Coin>);
    for policy in policies.iter() {
        let (policy, tokens) = entry(policy)?;
        let (View::List(tokens) | View::Data(DataNode::Map(tokens))) = tokens.view() else {
            return Err(NOT_A_VALUE.into());
        };
        if last.is_some_and(|last| last.0 >= policy) {
            return Err("the policies are not in strictly ascending order".into());
        }
        if tokens.is_empty() {
            return Err("a policy has no tokens".into());
        }
        for token in tokens.iter() {
            let (name, amount) = entry(token)?;
            let coin = (policy, name);
            if last.replace(coin) >= Some(coin) {
                return Err("the token names are not in strictly ascending order".into());
            }
            match quantity(match amount.as_data() {
                Some(DataNode::Int(amount)) => amount,
                _ => amount,
            })? {
                0 => return Err("a quantity is zero".into()),
                quantity => assets.set(coin, quantity),
            }
        }
    }
    Ok(Value::object(Object::Assets(assets), heap))
}

/// The pairs of a policy and its tokens, as both syntaxes write them.
pub(in crate::machine) fn entries_of_assets<'a>(assets: &Assets, heap: &'a Heap) -> List<'a> {
    entries(assets, false, heap)
}

fn entries<'a>(assets: &Assets, as_data: bool, heap: &'a Heap) -> List<'a> {
    let pair = |plain_type, key: &Name, value: Value<'a>| {
        let parts = [Value::bytes(heap.copy(key.as_bytes())), value];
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
    let mut coins = assets.iter();
    let policies = assets.policies().map(|(policy, count)| {
        let tokens = (coins.by_ref().take(count)).map(|((_, name), quantity)| {
            pair(TypeId::TOKEN, name, Value::wide_int(quantity, heap))
        });
        let tokens = Value::list(token_type, List::of(tokens, heap));
        pair(TypeId::POLICY, policy, tokens)
    });
    List::of(policies, heap)
}
