//! Values and mints (`Cardano.Ledger.Mary.Value`).

use std::ops::RangeInclusive;

use super::common::{sort_keeping_last, sort_unique};
use crate::types::cbor::{DecodeError, Decoded, Length, Reader, Sink, at_most};
use crate::types::{Asset, AssetName, Origin, ScriptHash, Tokens, Value};
use crate::wording::grouped;

pub(super) const HELD: RangeInclusive<i128> = 0..=u64::MAX as i128;
pub(super) const MINTED: RangeInclusive<i128> = i64::MIN as i128..=i64::MAX as i128;

/// The bytes in the ledger's own encoding of `value`, which `max_value_size` limits.
pub(crate) fn value_size(value: &Value) -> usize {
    Length::of(|out| write(out, value))
}

pub(super) fn read(input: &mut Reader<'_>, origin: Origin) -> Decoded<Value> {
    if input.peek_major()? != 4 {
        return Ok(input.u64()?.into());
    }
    input.record(2, |input| {
        let (lovelace, tokens) = (input.u64()?, read_tokens(input, origin)?);
        Ok(Value { lovelace, tokens })
    })
}

pub(super) fn read_tokens(input: &mut Reader<'_>, origin: Origin) -> Decoded<Tokens> {
    let mut policies = input.entries(|input| {
        let policy = ScriptHash(input.fixed()?);
        let mut assets = input
            .entries(|input| Ok((Asset::new(policy, input.bytes()?), i128::from(input.int()?))))?;
        if origin == Origin::AnyEra {
            sort_keeping_last(&mut assets, |(asset, _)| asset.name.clone());
        } else if assets.is_empty() {
            return Err(input.error(format_args!("policy {policy:?} has no tokens")));
        } else if let Some((asset, _)) = assets.iter().find(|(_, quantity)| *quantity == 0) {
            return Err(input.error(format_args!("the quantity of {asset:?} cannot be zero")));
        }
        sort_unique(&mut assets, |(asset, _)| asset)?;
        Ok((policy, assets))
    })?;
    match origin {
        Origin::Conway => sort_unique(&mut policies, |(policy, _)| policy)?,
        Origin::AnyEra => sort_keeping_last(&mut policies, |(policy, _)| *policy),
    }
    Ok(policies
        .into_iter()
        .flat_map(|(_, assets)| assets)
        .collect())
}

pub(super) fn check_tokens(tokens: &Tokens, range: RangeInclusive<i128>) -> Decoded<()> {
    for (asset, quantity) in tokens.iter() {
        let len = asset.name.as_bytes().len();
        if len > AssetName::MAX_LEN {
            return Err(DecodeError::new(format_args!(
                "the name of {asset:?} has {len} bytes, and can have at most {}",
                AssetName::MAX_LEN
            )));
        }
        if !range.contains(&quantity) {
            let [found, least, most] = [quantity, *range.start(), *range.end()].map(grouped);
            return Err(DecodeError::new(format_args!(
                "the quantity of {asset:?} is {found}, and must be from {least} to {most}"
            )));
        }
    }
    let compact = 44 * tokens.iter().len() + 28 * tokens.by_policy().count();
    let what = "the size of the tokens, at 44 bytes each and 28 for a policy,";
    at_most(what, compact as u64, u16::MAX.into())
}

pub(super) fn write(out: &mut impl Sink, value: &Value) {
    if value.tokens.is_empty() {
        return out.uint(value.lovelace);
    }
    out.array(2);
    out.uint(value.lovelace);
    write_tokens(out, &value.tokens);
}

pub(super) fn write_tokens(out: &mut impl Sink, tokens: &Tokens) {
    ledger_map(out, tokens.by_policy().count(), |out| {
        for assets in tokens.by_policy() {
            out.bytes(&assets[0].0.policy.0);
            ledger_map(out, assets.len(), |out| {
                for (asset, quantity) in assets {
                    out.bytes(asset.name.as_bytes());
                    out.int(*quantity);
                }
            });
        }
    });
}

/// The ledger leaves out the length of a map with more than 23 entries.
fn ledger_map<S: Sink>(out: &mut S, len: usize, entries: impl FnOnce(&mut S)) {
    if len <= 23 {
        out.map(len);
        return entries(out);
    }
    out.raw(&[0xbf]);
    entries(out);
    out.raw(&[0xff]);
}
