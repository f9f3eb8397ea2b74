//! The unspent outputs, indexed by address, credential and asset.

use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, LazyLock};

use foldhash::fast::FixedState;
use imbl::ordmap::DiffItem;
use imbl::shared_ptr::DefaultSharedPtr;
use imbl::{GenericHashMap, OrdMap};

use crate::types::{Address, Asset, Credential, OutRef, Output, Utxo};

/// How many of the newest outputs stay out of the indexes.
const RECENT: usize = 16;
/// How many do while a snapshot shares the indexes, which makes changing them dear.
const RECENT_WHILE_SHARED: usize = 32;

/// A persistent set whose queries give the oldest output first.
///
/// The newest outputs sit in a short list. Most tests never outgrow it, and in a long story most
/// outputs are spent before they leave it, so neither pays for the indexes.
#[derive(Clone, Default)]
pub(super) struct UtxoSet {
    recent: Vec<Arc<Entry>>,
    settled: Option<Arc<Settled>>,
    next_serial: u64,
}

#[derive(Clone, Default)]
struct Settled {
    entries: GenericHashMap<OutRef, Arc<Entry>, FixedState, DefaultSharedPtr>,
    /// By the digest of each [`Filter`] that matches the output, then by serial.
    index: OrdMap<(u64, u64), Arc<Entry>>,
}

#[derive(PartialEq, Eq)]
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

impl Settled {
    fn insert(&mut self, entry: Arc<Entry>) {
        for filter in Filter::all_of(&entry.utxo.output) {
            (self.index).insert((filter.digest(), entry.serial), entry.clone());
        }
        self.entries.insert(entry.utxo.out_ref, entry);
    }

    fn remove(&mut self, out_ref: &OutRef) {
        if let Some(entry) = self.entries.remove(out_ref) {
            for filter in Filter::all_of(&entry.utxo.output) {
                self.index.remove(&(filter.digest(), entry.serial));
            }
        }
    }

    fn with_digest(&self, digest: u64) -> impl Iterator<Item = &Arc<Entry>> {
        let found = self.index.range((digest, 0)..=(digest, u64::MAX));
        found.map(|(_, entry)| entry)
    }
}

impl UtxoSet {
    pub(super) fn len(&self) -> usize {
        self.recent.len()
            + self
                .settled
                .as_ref()
                .map_or(0, |settled| settled.entries.len())
    }

    pub(super) fn get(&self, out_ref: &OutRef) -> Option<&Output> {
        (self.recent.iter().rev())
            .find(|entry| entry.utxo.out_ref == *out_ref)
            .or_else(|| self.settled.as_ref()?.entries.get(out_ref))
            .map(|entry| &entry.utxo.output)
    }

    pub(super) fn insert(&mut self, utxo: Utxo) {
        self.remove(&utxo.out_ref);
        let serial = self.next_serial;
        self.next_serial += 1;
        self.recent.push(Arc::new(Entry { serial, utxo }));

        let shared = (self.settled.as_ref()).is_some_and(|settled| Arc::strong_count(settled) > 1);
        if self.recent.len() > if shared { RECENT_WHILE_SHARED } else { RECENT } {
            let settled = Arc::make_mut(self.settled.get_or_insert_default());
            for entry in self.recent.drain(..self.recent.len() - RECENT) {
                settled.insert(entry);
            }
        }
    }

    pub(super) fn remove(&mut self, out_ref: &OutRef) {
        let is_it = |entry: &Arc<Entry>| entry.utxo.out_ref == *out_ref;
        if let Some(place) = self.recent.iter().rposition(is_it) {
            self.recent.remove(place);
        } else if let Some(settled) = &mut self.settled
            // Even a fruitless removal would copy what a snapshot shares.
            && settled.entries.contains_key(out_ref)
        {
            Arc::make_mut(settled).remove(out_ref);
        }
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Utxo> {
        let mut entries: Vec<_> = self.unordered().collect();
        entries.sort_by_cached_key(|entry| entry.serial);
        entries.into_iter().map(|entry| &entry.utxo)
    }

    pub(super) fn matching(&self, filter: Filter) -> impl Iterator<Item = &Utxo> {
        let settled = self
            .settled
            .as_ref()
            .map(|settled| settled.with_digest(filter.digest()));
        (settled.into_iter().flatten().chain(&self.recent))
            .map(|entry| &entry.utxo)
            .filter(move |utxo| filter.matches(&utxo.output))
    }

    /// The references at which the two sets differ, some of them more than once.
    pub(super) fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = OutRef> {
        static NONE: LazyLock<Settled> = LazyLock::new(Settled::default);
        let index = |set: &'a Self| &set.settled.as_deref().unwrap_or(&NONE).index;
        let settled = index(self).diff(index(other)).flat_map(|item| match item {
            DiffItem::Add(_, entry) | DiffItem::Remove(_, entry) => [Some(entry), None],
            DiffItem::Update { old, new } => [Some(old.1), Some(new.1)],
        });
        let recent = |set: &'a Self, other: &'a Self| {
            let is_shared = |entry| other.recent.iter().any(|held| Arc::ptr_eq(held, entry));
            set.recent.iter().filter(move |entry| !is_shared(*entry))
        };
        // Outputs are equal whatever their network.
        let held = |set: &'a Self, out_ref: &OutRef| {
            set.get(out_ref).map(|output| match output.address {
                Address::Shelley { network, .. } => (output, network),
                Address::Byron(_) => (output, None),
            })
        };
        (recent(self, other)
            .chain(recent(other, self))
            .chain(settled.flatten()))
        .map(|entry| entry.utxo.out_ref)
        .filter(move |out_ref| held(self, out_ref) != held(other, out_ref))
    }

    fn unordered(&self) -> impl Iterator<Item = &Arc<Entry>> {
        (self
            .settled
            .iter()
            .flat_map(|settled| settled.entries.values()))
        .chain(&self.recent)
    }
}

impl PartialEq for UtxoSet {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len()
            && (self.unordered())
                .all(|entry| other.get(&entry.utxo.out_ref) == Some(&entry.utxo.output))
    }
}

impl Eq for UtxoSet {}
