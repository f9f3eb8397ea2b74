//! The unspent outputs, indexed by address, credential and asset.

use std::hash::{BuildHasher, Hash};
use std::sync::Arc;

use foldhash::fast::FixedState;
use imbl::shared_ptr::DefaultSharedPtr;
use imbl::{GenericHashMap, OrdMap};

use crate::types::{Address, Asset, Credential, OutRef, Output, Utxo};

/// How many of the newest outputs stay out of the indexes.
const RECENT: usize = 16;

/// A persistent set whose queries give the oldest output first.
///
/// The newest outputs sit in a short list. Most tests never outgrow it, and in a long story most
/// outputs are spent before they leave it, so neither pays for the indexes.
#[derive(Clone, Default)]
pub(super) struct UtxoSet {
    recent: Vec<Arc<Entry>>,
    settled: GenericHashMap<OutRef, Arc<Entry>, FixedState, DefaultSharedPtr>,
    /// Settled outputs by the digest of each [`Filter`] that matches them, then by serial.
    index: OrdMap<(u64, u64), OutRef>,
    next_serial: u64,
}

struct Entry {
    serial: u64,
    utxo: Utxo,
}

/// What outputs can be looked up by.
#[derive(Hash)]
pub(super) enum Filter {
    Address(Address),
    Payment(Credential),
    Asset(Asset),
}

impl Filter {
    fn all_of(output: &Output) -> impl Iterator<Item = Self> {
        let assets = output.value.tokens.iter();
        (std::iter::once(Self::Address(output.address.clone())))
            .chain(output.address.payment().map(Self::Payment))
            .chain(assets.map(|(asset, _)| Self::Asset(asset.clone())))
    }

    fn matches(&self, output: &Output) -> bool {
        match self {
            Self::Address(address) => output.address == *address,
            Self::Payment(credential) => output.address.payment() == Some(*credential),
            Self::Asset(asset) => output.value.tokens.quantity(asset) != 0,
        }
    }

    /// Digests may collide, so whatever one finds is still matched.
    fn digest(&self) -> u64 {
        FixedState::default().hash_one(self)
    }
}

impl UtxoSet {
    pub(super) fn len(&self) -> usize {
        self.recent.len() + self.settled.len()
    }

    pub(super) fn get(&self, out_ref: &OutRef) -> Option<&Output> {
        (self.recent.iter().rev())
            .find(|entry| entry.utxo.out_ref == *out_ref)
            .or_else(|| self.settled.get(out_ref))
            .map(|entry| &entry.utxo.output)
    }

    pub(super) fn insert(&mut self, utxo: Utxo) {
        self.remove(&utxo.out_ref);
        if self.recent.len() == RECENT {
            let oldest = self.recent.remove(0);
            for filter in Filter::all_of(&oldest.utxo.output) {
                (self.index).insert((filter.digest(), oldest.serial), oldest.utxo.out_ref);
            }
            self.settled.insert(oldest.utxo.out_ref, oldest);
        }
        let serial = self.next_serial;
        self.next_serial += 1;
        self.recent.push(Arc::new(Entry { serial, utxo }));
    }

    pub(super) fn remove(&mut self, out_ref: &OutRef) {
        let is_it = |entry: &Arc<Entry>| entry.utxo.out_ref == *out_ref;
        if let Some(place) = self.recent.iter().rposition(is_it) {
            self.recent.remove(place);
        // Looking first spares a snapshot the copying that even a fruitless removal does.
        } else if self.settled.contains_key(out_ref)
            && let Some(entry) = self.settled.remove(out_ref)
        {
            for filter in Filter::all_of(&entry.utxo.output) {
                self.index.remove(&(filter.digest(), entry.serial));
            }
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Utxo> {
        let mut settled: Vec<_> = self.settled.values().collect();
        settled.sort_by_cached_key(|entry| entry.serial);
        (settled.into_iter().chain(&self.recent)).map(|entry| &entry.utxo)
    }

    pub(super) fn matching(&self, filter: Filter) -> impl Iterator<Item = &Utxo> {
        let digest = filter.digest();
        (self.index.range((digest, 0)..=(digest, u64::MAX)))
            .map(|(_, out_ref)| &self.settled[out_ref])
            .chain(&self.recent)
            .map(|entry| &entry.utxo)
            .filter(move |utxo| filter.matches(&utxo.output))
    }
}

impl PartialEq for UtxoSet {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len()
            && (self.settled.values().chain(&self.recent))
                .all(|entry| other.get(&entry.utxo.out_ref) == Some(&entry.utxo.output))
    }
}

impl Eq for UtxoSet {}
