//! Keys, addresses and values.

use proptest::collection::{SizeRange, vec};
use proptest::prelude::{Just, Strategy, prop_oneof};
use proptest::sample::select;

use super::around;
use crate::types::{Address, Asset, Credential, Key, ScriptHash, Tokens, Value, ada, key};

const NAMES: [&str; 8] = [
    "alice", "bob", "carol", "dave", "erin", "frank", "grace", "heidi",
];
const POLICIES: [&str; 3] = ["policy a", "policy b", "policy c"];
/// With the shortest and the longest name, one that starts with another, and one that is not text.
const ASSET_NAMES: [&[u8]; 5] = [
    b"A",
    b"AB",
    b"",
    b"a name of exactly thirty-two b..",
    &[0x00, 0xff],
];

/// One of eight keys, from `key("alice")`, which they shrink to, to `key("heidi")`.
pub fn keys() -> impl Strategy<Value = Key> + Clone {
    keys_named(NAMES)
}

/// One of the keys with these names. They shrink towards the first.
///
/// # Panics
/// If there are no names.
#[track_caller]
pub fn keys_named<N: AsRef<str>, I: IntoIterator<Item = N>>(
    names: I,
) -> impl Strategy<Value = Key> + Clone + use<N, I> {
    let keys: Vec<_> = names.into_iter().map(key).collect();
    assert!(!keys.is_empty(), "`keys_named` needs at least one name");
    select(keys)
}

/// Mostly the credential of one of the [`keys`], and sometimes that of a script which does not exist.
pub fn credentials() -> impl Strategy<Value = Credential> + Clone {
    let scripts: Vec<ScriptHash> = ["script a", "script b"]
        .map(|name| Asset::foreign(name, "").policy)
        .into();
    prop_oneof![3 => keys().prop_map(Credential::from), 1 => select(scripts).prop_map(Credential::from)]
}

/// Addresses of [`credentials`], half of them with a staking part.
pub fn addresses() -> impl Strategy<Value = Address> + Clone {
    (credentials(), proptest::option::of(credentials())).prop_map(|(payment, stake)| match stake {
        Some(stake) => Address::from(payment).staked(stake),
        None => payment.into(),
    })
}

/// One of five token names under one of three foreign policies.
pub fn assets() -> impl Strategy<Value = Asset> + Clone {
    let of_policy = |policy| ASSET_NAMES.map(|name| Asset::foreign(policy, name));
    select(POLICIES.into_iter().flat_map(of_policy).collect::<Vec<_>>())
}

/// From 5 ada, which is enough for an output with any of these [`values`], to a million.
pub fn lovelace() -> impl Strategy<Value = u64> + Clone {
    const LEAST: u64 = ada(5);
    around(0, ada(1_000_000) - LEAST).prop_map(|more| LEAST + more)
}

/// Bundles of `count` draws from [`assets`], where an asset drawn again replaces the earlier one.
/// Quantities are positive: often 1, and sometimes the most that can be minted.
pub fn tokens<C: Into<SizeRange>>(count: C) -> impl Strategy<Value = Tokens> + Clone + use<C> {
    let quantities = prop_oneof![3 => Just(1), 4 => 1..=1_000_000_i128, 1 => 1..=i128::from(i64::MAX), 1 => Just(i128::from(i64::MAX))];
    vec((assets(), quantities), count).prop_map(|drawn| {
        let mut tokens = Tokens::default();
        for (asset, quantity) in drawn {
            tokens.add(&asset, quantity - tokens.quantity(&asset));
        }
        tokens
    })
}

/// Some [`lovelace`] with up to four [`tokens`].
pub fn values() -> impl Strategy<Value = Value> + Clone {
    (lovelace(), tokens(0..=4)).prop_map(|(lovelace, tokens)| Value { lovelace, tokens })
}
