//! Where two ledgers differ, found without visiting what a snapshot still shares.

use imbl::OrdMap;
use imbl::ordmap::DiffItem;

use super::Ledger;
use crate::tx::ActionId;
use crate::types::{Credential, KeyHash, OutRef};

/// A place in one of the ledger's collections.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Entry {
    Utxo(OutRef),
    Account(Credential),
    Pool(KeyHash),
    DRep(Credential),
    CommitteeMember(Credential),
    Proposal(ActionId),
}

impl Ledger {
    /// Every entry that is not the same in both, some of them more than once.
    pub(crate) fn differences<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Entry> {
        let (ours, theirs) = (&self.registry, &other.registry);
        (self.utxos.differences(&other.utxos).map(Entry::Utxo))
            .chain(keys(&ours.accounts, &theirs.accounts).map(Entry::Account))
            .chain(keys(&ours.pools, &theirs.pools).map(Entry::Pool))
            .chain(keys(&ours.dreps, &theirs.dreps).map(Entry::DRep))
            .chain(keys(&ours.committee, &theirs.committee).map(Entry::CommitteeMember))
            .chain(keys(&ours.proposals, &theirs.proposals).map(Entry::Proposal))
    }
}

fn keys<'a, K: Ord + Copy, V: PartialEq>(
    ours: &'a OrdMap<K, V>,
    theirs: &'a OrdMap<K, V>,
) -> impl Iterator<Item = K> {
    ours.diff(theirs).map(|item| match item {
        DiffItem::Add(key, _)
        | DiffItem::Remove(key, _)
        | DiffItem::Update { new: (key, _), .. } => *key,
    })
}
