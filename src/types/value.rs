//! Lovelace and native tokens.

use std::fmt;
use std::ops::{Add, AddAssign, Neg, Sub, SubAssign};

use smallvec::SmallVec;

use super::ScriptHash;
use crate::data::{Bytes, Data, ToData, show_bytes};
use crate::wording::grouped;

/// The lovelace in this many ada.
///
/// # Panics
/// If that overflows 64 bits.
pub const fn ada(amount: u64) -> u64 {
    amount
        .checked_mul(1_000_000)
        .expect("too much ada for 64 bits of lovelace")
}

/// Whole ada as `2 ada`, anything else as `2,000,001 lovelace`.
pub(crate) fn show_lovelace(lovelace: impl Into<i128>) -> String {
    match lovelace.into() {
        whole if whole % 1_000_000 == 0 => format!("{} ada", grouped(whole / 1_000_000)),
        other => format!("{} lovelace", grouped(other)),
    }
}

/// A token's name. One of over 32 bytes can be written, and is refused when used.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AssetName(SmallVec<[u8; AssetName::MAX_LEN]>);

impl AssetName {
    /// The most bytes that the ledger allows.
    pub const MAX_LEN: usize = 32;

    /// A name from text or bytes.
    pub fn new(name: impl AsRef<[u8]>) -> Self {
        Self(SmallVec::from_slice(name.as_ref()))
    }

    /// The name's bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl AsRef<[u8]> for AssetName {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl From<AssetName> for Bytes {
    fn from(name: AssetName) -> Self {
        name.as_bytes().into()
    }
}

impl ToData for AssetName {
    fn to_data(&self) -> Data {
        Data::bytes(self)
    }
}

impl fmt::Debug for AssetName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&show_bytes(&self.0))
    }
}

/// A kind of native token. The order is the ledger's.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Asset {
    /// The hash of its minting policy.
    pub policy: ScriptHash,
    /// Its name under that policy.
    pub name: AssetName,
}

impl Asset {
    /// The token `name` under `policy`.
    pub fn new(policy: ScriptHash, name: impl AsRef<[u8]>) -> Self {
        let name = AssetName::new(name);
        Self { policy, name }
    }

    /// A token whose policy is only a name, for when no test mints it.
    pub fn foreign(policy: &str, name: impl AsRef<[u8]>) -> Self {
        let hash = super::blake2b_224(&[b"plutus-test policy ", policy.as_bytes()]);
        super::names::register(&hash, policy);
        Self::new(ScriptHash(hash), name)
    }
}

impl From<&Asset> for Asset {
    fn from(asset: &Asset) -> Self {
        asset.clone()
    }
}

impl fmt::Debug for Asset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}.{:?}", self.policy, self.name)
    }
}

/// Quantities of native tokens, negative for a burn or a loss.
///
/// They are always as the ledger has them: sorted, added up, and without zeros.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Tokens(Vec<(Asset, i128)>);

impl Tokens {
    /// Adds `quantity` of `asset`.
    pub fn add(&mut self, asset: &Asset, quantity: i128) {
        match self.0.binary_search_by(|(held, _)| held.cmp(asset)) {
            Ok(place) => {
                self.0[place].1 = self.0[place].1.saturating_add(quantity);
                if self.0[place].1 == 0 {
                    self.0.remove(place);
                }
            }
            Err(place) if quantity != 0 => self.0.insert(place, (asset.clone(), quantity)),
            Err(_) => {}
        }
    }

    /// The quantity of `asset`.
    pub fn quantity(&self, asset: &Asset) -> i128 {
        (self.0.binary_search_by(|(held, _)| held.cmp(asset))).map_or(0, |place| self.0[place].1)
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each asset with its quantity, in the ledger's order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Asset, i128)> + Clone {
        self.0.iter().map(|(asset, quantity)| (asset, *quantity))
    }

    /// The entries of each policy, none of them empty.
    pub(crate) fn by_policy(&self) -> impl Iterator<Item = &[(Asset, i128)]> + Clone {
        self.0.chunk_by(|(a, _), (b, _)| a.policy == b.policy)
    }

    fn add_all(&mut self, other: &Self, sign: i128) {
        for (asset, quantity) in other.iter() {
            self.add(asset, quantity.saturating_mul(sign));
        }
    }
}

impl FromIterator<(Asset, i128)> for Tokens {
    fn from_iter<I: IntoIterator<Item = (Asset, i128)>>(entries: I) -> Self {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by(|(a, _), (b, _)| a.cmp(b));
        entries.dedup_by(|later, earlier| {
            let same = later.0 == earlier.0;
            if same {
                earlier.1 = earlier.1.saturating_add(later.1);
            }
            same
        });
        entries.retain(|(_, quantity)| *quantity != 0);
        Self(entries)
    }
}

impl fmt::Debug for Tokens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 8;
        for (place, (asset, quantity)) in self.iter().take(SHOWN).enumerate() {
            let separator = if place == 0 { "" } else { " + " };
            write!(f, "{separator}{} {asset:?}", grouped(quantity))?;
        }
        match self.0.len() {
            0 => f.write_str("no tokens"),
            1..=SHOWN => Ok(()),
            all => write!(f, " + {} more tokens", all - SHOWN),
        }
    }
}

/// What an output or a wallet holds.
///
/// ```
/// use plutus_test::types::{Asset, Value, ada};
///
/// let art = Asset::foreign("gallery", "ART");
/// let value = Value::from(ada(2)).with(&art, 1).with(&art, 2);
/// assert_eq!((value.lovelace, value.quantity(&art)), (2_000_000, 3));
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Value {
    /// The ada, in lovelace.
    pub lovelace: u64,
    /// Everything else.
    pub tokens: Tokens,
}

impl Value {
    /// The same value with `quantity` more of `asset`.
    #[must_use]
    pub fn with(mut self, asset: impl Into<Asset>, quantity: u64) -> Self {
        self.tokens.add(&asset.into(), quantity.into());
        self
    }

    /// The quantity of `asset`.
    pub fn quantity(&self, asset: impl Into<Asset>) -> i128 {
        self.tokens.quantity(&asset.into())
    }
}

impl From<u64> for Value {
    fn from(lovelace: u64) -> Self {
        let tokens = Tokens::default();
        Self { lovelace, tokens }
    }
}

impl AddAssign<&Value> for Value {
    fn add_assign(&mut self, other: &Value) {
        self.lovelace = self.lovelace.saturating_add(other.lovelace);
        self.tokens.add_all(&other.tokens, 1);
    }
}

impl Add for Value {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += &other;
        self
    }
}

impl Sub for Value {
    type Output = Delta;

    fn sub(self, other: Self) -> Delta {
        let mut difference = Delta::from(self);
        difference -= &other;
        difference
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Delta::from(self.clone()).fmt(f)
    }
}

/// A sum or difference of values: any part may be negative or exceed 64 bits.
///
/// ```
/// use plutus_test::types::{Delta, Value, ada};
///
/// assert_eq!(Value::from(ada(2)) - Value::from(ada(5)), Delta::loss(ada(3)));
/// ```
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Delta {
    /// The ada, in lovelace.
    pub lovelace: i128,
    /// Everything else.
    pub tokens: Tokens,
}

impl Delta {
    /// A gain of `value`.
    pub fn gain(value: impl Into<Value>) -> Self {
        value.into().into()
    }

    /// A loss of `value`.
    pub fn loss(value: impl Into<Value>) -> Self {
        -Self::gain(value)
    }

    /// Whether nothing changed.
    pub fn is_zero(&self) -> bool {
        self.lovelace == 0 && self.tokens.is_empty()
    }
}

impl From<Value> for Delta {
    fn from(Value { lovelace, tokens }: Value) -> Self {
        let lovelace = lovelace.into();
        Self { lovelace, tokens }
    }
}

impl AddAssign<&Value> for Delta {
    fn add_assign(&mut self, value: &Value) {
        self.lovelace += i128::from(value.lovelace);
        self.tokens.add_all(&value.tokens, 1);
    }
}

impl SubAssign<&Value> for Delta {
    fn sub_assign(&mut self, value: &Value) {
        self.lovelace -= i128::from(value.lovelace);
        self.tokens.add_all(&value.tokens, -1);
    }
}

impl AddAssign<&Tokens> for Delta {
    fn add_assign(&mut self, tokens: &Tokens) {
        self.tokens.add_all(tokens, 1);
    }
}

impl Add for Delta {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self.lovelace += other.lovelace;
        self += &other.tokens;
        self
    }
}

impl Neg for Delta {
    type Output = Self;

    fn neg(self) -> Self {
        let mut tokens = Tokens::default();
        tokens.add_all(&self.tokens, -1);
        let lovelace = -self.lovelace;
        Self { lovelace, tokens }
    }
}

impl fmt::Debug for Delta {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.lovelace, self.tokens.is_empty()) {
            (lovelace, true) => f.write_str(&show_lovelace(lovelace)),
            (0, false) => self.tokens.fmt(f),
            (lovelace, false) => write!(f, "{} + {:?}", show_lovelace(lovelace), self.tokens),
        }
    }
}
