//! The built-in `Value` type (`PlutusCore.Value`).
//!
//! `insertCoin` is priced by the depth of the maps, so a changed value has to share the rest of
//! them with the old one. `uplc`'s copies everything, which outgrows memory within the unit limit.

use imbl::OrdMap;

/// A policy or a token name. The derived order is that of the bytes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::machine) struct Name {
    padded: [u8; 32],
    len: u8,
}

impl Name {
    pub(in crate::machine) fn new(bytes: &[u8]) -> Option<Self> {
        let mut padded = [0; 32];
        padded.get_mut(..bytes.len())?.copy_from_slice(bytes);
        let len = bytes.len() as u8;
        Some(Self { padded, len })
    }

    pub(in crate::machine) fn as_bytes(&self) -> &[u8] {
        &self.padded[..self.len.into()]
    }
}

/// A policy and a token name.
pub(in crate::machine) type Coin = (Name, Name);

/// Quantities of coins, none of them zero.
#[derive(Clone, Default)]
pub(crate) struct Assets {
    quantities: OrdMap<Coin, i128>,
    /// For each policy, how many tokens it has.
    tokens: OrdMap<Name, usize>,
    /// For each number of tokens, how many policies have that many.
    widths: OrdMap<usize, usize>,
    negatives: usize,
    /// How many entries were written since this stopped being a copy of another value.
    written: usize,
}

impl Assets {
    pub(in crate::machine) fn len(&self) -> usize {
        self.quantities.len()
    }

    /// The levels of a balanced tree of its policies, and of one of the largest policy's tokens.
    pub(in crate::machine) fn depth(&self) -> u32 {
        let levels = |entries: usize| usize::BITS - entries.leading_zeros();
        levels(self.tokens.len()) + levels(self.widths.get_max().map_or(0, |widest| widest.0))
    }

    pub(in crate::machine) fn has_negative(&self) -> bool {
        self.negatives > 0
    }

    /// A generous figure for the memory that it shares with no earlier value.
    pub(super) fn own_bytes(&self) -> usize {
        8192 + 320 * self.written
    }

    pub(in crate::machine) fn get(&self, coin: &Coin) -> i128 {
        self.quantities.get(coin).copied().unwrap_or(0)
    }

    /// In ascending order.
    pub(in crate::machine) fn iter(&self) -> impl Iterator<Item = (&Coin, i128)> {
        (self.quantities.iter()).map(|(coin, &quantity)| (coin, quantity))
    }

    /// Each policy with its number of tokens, in ascending order.
    pub(in crate::machine) fn policies(&self) -> impl Iterator<Item = (&Name, usize)> {
        self.tokens.iter().map(|(policy, &count)| (policy, count))
    }

    /// A value to change, which shares all of this one's memory so far.
    pub(in crate::machine) fn share(&self) -> Self {
        Self {
            written: 0,
            ..self.clone()
        }
    }

    /// Zero removes the coin.
    pub(in crate::machine) fn set(&mut self, coin: Coin, quantity: i128) {
        let old = match quantity {
            0 => self.quantities.remove(&coin),
            _ => self.quantities.insert(coin, quantity),
        };
        self.written += 1;
        self.negatives += usize::from(quantity < 0);
        self.negatives -= usize::from(old.is_some_and(i128::is_negative));
        let change = isize::from(quantity != 0) - isize::from(old.is_some());
        if change != 0 {
            let width = count(&mut self.tokens, coin.0, change);
            for (width, change) in [(width, 1), (width.wrapping_add_signed(-change), -1)] {
                if width > 0 {
                    count(&mut self.widths, width, change);
                }
            }
        }
    }
}

/// Changes a count, which is left out while it is zero, and gives the new one.
fn count<K: Ord + Copy>(counts: &mut OrdMap<K, usize>, key: K, change: isize) -> usize {
    let count = counts.entry(key).or_insert(0);
    *count = count.wrapping_add_signed(change);
    let count = *count;
    if count == 0 {
        counts.remove(&key);
    }
    count
}
