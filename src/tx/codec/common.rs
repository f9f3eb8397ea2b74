//! Small parts that several codecs share.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::hash::Hash;

use num_bigint::{BigInt, Sign};
use num_integer::Integer;

use crate::tx::{Anchor, Deposit};
use crate::types::cbor::{DecodeError, Decoded, Place, Reader, Sink, at_most};
use crate::types::{
    Budget, Credential, Hash32, KeyHash, NetworkId, Ratio, RewardAccount, ScriptHash,
};

/// Reducing a fraction takes quadratic time. This is the size of a whole mainnet transaction.
const LONGEST_RATIO_TERM: u64 = 16_384;

pub(super) fn read_key_hash(input: &mut Reader<'_>) -> Decoded<KeyHash> {
    input.fixed().map(KeyHash)
}

/// The hash after a kind that is even for a key and odd for a script.
pub(super) fn read_credential_hash(input: &mut Reader<'_>, kind: u8) -> Decoded<Credential> {
    Ok(match kind % 2 {
        0 => KeyHash(input.fixed()?).into(),
        _ => ScriptHash(input.fixed()?).into(),
    })
}

pub(super) fn read_credential(input: &mut Reader<'_>) -> Decoded<Credential> {
    input.variant("credential", &[1, 1], read_credential_hash)
}

/// Writes kind `key_kind` for a key and the next kind for a script.
pub(super) fn write_credential_as(out: &mut Vec<u8>, key_kind: u8, credential: &Credential) {
    out.variant(key_kind + u8::from(credential.script().is_some()), 1);
    out.bytes(credential.as_bytes());
}

pub(super) fn write_credential(out: &mut Vec<u8>, credential: &Credential) {
    write_credential_as(out, 0, credential);
}

pub(super) fn read_account(input: &mut Reader<'_>) -> Decoded<RewardAccount> {
    RewardAccount::from_bytes(input.bytes()?)
}

pub(super) fn write_account(out: &mut Vec<u8>, account: &RewardAccount) {
    out.head(2, 29);
    account.write_bytes(out);
}

pub(super) fn settle_account(account: &mut RewardAccount) {
    account.network.get_or_insert(NetworkId::Testnet);
}

pub(super) fn read_withdrawals(input: &mut Reader<'_>) -> Decoded<Vec<(RewardAccount, u64)>> {
    input.entries(|input| Ok((read_account(input)?, input.u64()?)))
}

pub(super) fn settle_withdrawals(withdrawals: &mut [(RewardAccount, u64)]) -> Decoded<()> {
    (withdrawals.iter_mut()).for_each(|(account, _)| settle_account(account));
    sort_unique(withdrawals, |(account, _)| account)
}

pub(super) fn read_deposit(input: &mut Reader<'_>) -> Decoded<Deposit> {
    Ok(Deposit::Of(input.u64()?))
}

pub(super) fn settle_deposit(deposit: &mut Deposit) {
    *deposit = Deposit::Of(deposit.lovelace());
}

pub(super) fn read_anchor(input: &mut Reader<'_>) -> Decoded<Anchor> {
    input.record(2, |input| {
        let (url, hash) = (input.str()?.into(), Hash32(input.fixed()?));
        Ok(Anchor { url, hash })
    })
}

pub(super) fn write_anchor(out: &mut Vec<u8>, anchor: &Anchor) {
    out.array(2);
    out.text(&anchor.url);
    out.bytes(&anchor.hash.0);
}

pub(super) fn check_anchor(anchor: &Anchor) -> Decoded<()> {
    check_url(&anchor.url).in_field("anchor")
}

pub(super) fn check_url(url: &str) -> Decoded<()> {
    at_most("the URL's length in bytes", url.len() as u64, 128)
}

pub(crate) fn read_ratio(input: &mut Reader<'_>) -> Decoded<Ratio> {
    input.expect_tag(30)?;
    let (top, bottom) =
        input.record(2, |input| Ok((read_integer(input)?, read_integer(input)?)))?;
    let common = match bottom.sign() {
        Sign::NoSign => return Err(input.error("a ratio's denominator cannot be zero")),
        Sign::Plus => top.gcd(&bottom),
        Sign::Minus => -top.gcd(&bottom),
    };
    match ((top / &common).try_into(), (bottom / common).try_into()) {
        (Ok(top), Ok(bottom)) => Ok(Ratio::new(top, bottom)),
        _ => Err(input.error("a ratio cannot be negative or have terms of over 64 bits")),
    }
}

fn read_integer(input: &mut Reader<'_>) -> Decoded<BigInt> {
    let tag @ (0xc2 | 0xc3) = input.peek()? else {
        return Ok(i128::from(input.int()?).into());
    };
    input.tag()?;
    let bytes = input.bytes()?;
    at_most("a term's length", bytes.len() as u64, LONGEST_RATIO_TERM)?;
    let magnitude = BigInt::from_bytes_be(Sign::Plus, bytes);
    Ok(if tag == 0xc2 { magnitude } else { !magnitude })
}

pub(super) fn write_ratio(out: &mut Vec<u8>, ratio: &Ratio) {
    out.tag(30);
    out.array(2);
    out.uint(ratio.numerator());
    out.uint(ratio.denominator());
}

pub(super) fn check_share(ratio: &Ratio) -> Decoded<()> {
    if ratio.numerator() > ratio.denominator() {
        return Err(DecodeError::new(format_args!(
            "the ratio is {ratio:?}, and can be at most 1"
        )));
    }
    Ok(())
}

pub(super) fn read_units(input: &mut Reader<'_>) -> Decoded<Budget> {
    input.record(2, |input| {
        let (mem, cpu) = (input.u64()?, input.u64()?);
        Ok(Budget { cpu, mem })
    })
}

pub(super) fn write_units(out: &mut Vec<u8>, units: Budget) {
    out.array(2);
    out.uint(units.mem);
    out.uint(units.cpu);
}

pub(super) fn check_units(units: Budget) -> Decoded<()> {
    at_most("the memory", units.mem, Budget::UNLIMITED.mem)?;
    at_most("the CPU", units.cpu, Budget::UNLIMITED.cpu)
}

/// Refuses an optional collection that is present and empty.
pub(super) fn non_empty<T>(items: Vec<T>) -> Decoded<Vec<T>> {
    if items.is_empty() {
        return Err(empty());
    }
    Ok(items)
}

pub(super) fn empty() -> DecodeError {
    DecodeError::new("it is empty, so it must be left out")
}

pub(super) fn repeated(item: impl Debug) -> DecodeError {
    DecodeError::new(format_args!("{item:?} appears twice"))
}

/// Sorts, and refuses a repeated key.
pub(super) fn sort_unique<T, K: Ord + Debug>(
    items: &mut [T],
    key: impl Fn(&T) -> &K,
) -> Decoded<()> {
    if items.is_sorted_by(|a, b| key(a) < key(b)) {
        return Ok(());
    }
    items.sort_unstable_by(|a, b| key(a).cmp(key(b)));
    match items.windows(2).find(|pair| key(&pair[0]) == key(&pair[1])) {
        Some(pair) => Err(repeated(key(&pair[0]))),
        None => Ok(()),
    }
}

/// Sorts, and keeps the last of the items that share a key.
pub(super) fn sort_keeping_last<T, K: Ord>(items: &mut Vec<T>, key: impl Fn(&T) -> K) {
    if !items.is_sorted_by(|a, b| key(a) < key(b)) {
        items.reverse();
        items.sort_by_cached_key(&key);
        items.dedup_by_key(|item| key(item));
    }
}

pub(super) fn unique_map<K: Ord + Debug, V>(mut entries: Vec<(K, V)>) -> Decoded<BTreeMap<K, V>> {
    sort_unique(&mut entries, |(key, _)| key)?;
    Ok(entries.into_iter().collect())
}

pub(super) fn settle_each<T>(
    items: &mut [T],
    mut settle: impl FnMut(&mut T) -> Decoded<()>,
) -> Decoded<()> {
    (items.iter_mut().enumerate()).try_for_each(|(index, item)| settle(item).in_item(index))
}

/// Settles the items of a set that keeps its order, and refuses a repeated one.
pub(super) fn settle_ordered_set<T: Eq + Hash>(
    items: &mut [T],
    settle: impl FnMut(&mut T) -> Decoded<()>,
) -> Decoded<()> {
    settle_each(items, settle)?;
    if items.len() > 1 {
        let mut seen = foldhash::HashMap::default();
        for (index, item) in items.iter().enumerate() {
            if let Some(first) = seen.insert(item, index) {
                let error = DecodeError::new(format_args!("it repeats item {first}"));
                return Err(error).in_item(index);
            }
        }
    }
    Ok(())
}

/// Writes a map of fewer than 24 numbered fields, counting them as they come.
pub(super) struct Fields<'a> {
    out: &'a mut Vec<u8>,
    head: usize,
}

impl<'a> Fields<'a> {
    pub(super) fn begin(out: &'a mut Vec<u8>) -> Self {
        let head = out.len();
        out.map(0);
        Self { out, head }
    }

    /// Starts a field, whose value must follow.
    pub(super) fn key(&mut self, key: u8) -> &mut Vec<u8> {
        self.out[self.head] += 1;
        self.out.uint(key);
        self.out
    }

    pub(super) fn optional<T>(
        &mut self,
        key: u8,
        value: Option<T>,
        write: impl FnOnce(&mut Vec<u8>, T),
    ) {
        if let Some(value) = value {
            write(self.key(key), value);
        }
    }

    /// A set, unless it is empty.
    pub(super) fn set<T>(&mut self, key: u8, items: &[T], write: impl FnMut(&mut Vec<u8>, &T)) {
        if !items.is_empty() {
            self.key(key).set(items, write);
        }
    }

    /// A map, unless it is empty; `write` writes a key and its value.
    pub(super) fn map<T>(&mut self, key: u8, entries: &[T], write: impl Fn(&mut Vec<u8>, &T)) {
        if !entries.is_empty() {
            self.key(key).map(entries.len());
            entries.iter().for_each(|entry| write(self.out, entry));
        }
    }
}
