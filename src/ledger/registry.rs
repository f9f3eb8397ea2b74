//! The state that certificates, votes and proposals change.

use imbl::OrdMap;

use super::{Account, CommitteeMember, DRepState, Fact, Ledger, Pool, ProposalState, Roots};
use crate::tx::{ActionId, DRep};
use crate::types::{Credential, KeyHash, ScriptHash};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Registry {
    pub(super) accounts: OrdMap<Credential, Account>,
    pub(super) pools: OrdMap<KeyHash, Pool>,
    pub(super) dreps: OrdMap<Credential, DRepState>,
    /// By cold credential.
    pub(super) committee: OrdMap<Credential, CommitteeMember>,
    pub(super) proposals: OrdMap<ActionId, ProposalState>,
    pub(super) roots: Roots,
    pub(super) guardrail: Option<ScriptHash>,
    pub(super) dormant_epochs: u64,
}

impl Registry {
    /// Only version 9 lets such delegations be made (`Conway.Rules.HardFork`).
    pub(super) fn clear_delegations_to_missing_dreps(&mut self) {
        update_all(&mut self.accounts, |account| match account.drep? {
            DRep::Credential(drep) if !self.dreps.contains_key(&drep) => Some(Account {
                drep: None,
                ..*account
            }),
            _ => None,
        });
    }
}

/// Replaces each value for which `change` gives a new one.
pub(super) fn update_all<K: Ord + Copy, V: Clone>(
    map: &mut OrdMap<K, V>,
    mut change: impl FnMut(&V) -> Option<V>,
) {
    for (key, value) in &map.clone() {
        if let Some(changed) = change(value) {
            map.insert(*key, changed);
        }
    }
}

fn set<K: Ord + Clone, V: Clone>(map: &mut OrdMap<K, V>, key: K, value: Option<V>) {
    match value {
        Some(value) => map.insert(key, value),
        None => map.remove(&key),
    };
}

impl Ledger {
    /// The reward account with this credential, if there is one.
    pub fn account(&self, credential: impl Into<Credential>) -> Option<&Account> {
        self.registry.accounts.get(&credential.into())
    }

    /// Every reward account, in the ledger's order.
    pub fn accounts(&self) -> impl Iterator<Item = (Credential, &Account)> {
        self.registry
            .accounts
            .iter()
            .map(|(credential, account)| (*credential, account))
    }

    /// Adds or replaces a reward account, or removes it with `None`.
    pub fn set_account(
        &mut self,
        credential: impl Into<Credential>,
        account: impl Into<Option<Account>>,
    ) {
        let credential = credential.into();
        self.history.remember(Fact::Account(credential));
        set(&mut self.registry.accounts, credential, account.into());
    }

    /// Sets an account's rewards, registering it first if need be.
    pub fn set_rewards(&mut self, credential: impl Into<Credential>, lovelace: u64) {
        let new = Account::new(self.params());
        let account = self.registry.accounts.entry(credential.into());
        account.or_insert(new).rewards = lovelace;
    }

    /// The pool with this id, if there is one.
    pub fn pool(&self, id: impl Into<KeyHash>) -> Option<&Pool> {
        self.registry.pools.get(&id.into())
    }

    /// Every pool, in the ledger's order.
    pub fn pools(&self) -> impl Iterator<Item = (KeyHash, &Pool)> {
        self.registry.pools.iter().map(|(id, pool)| (*id, pool))
    }

    /// Adds or replaces a pool, or removes it with `None`.
    pub fn set_pool(&mut self, id: impl Into<KeyHash>, pool: impl Into<Option<Pool>>) {
        let mut pool = pool.into();
        if let Some(Pool { params, .. }) = &mut pool {
            (params.reward_account.network).get_or_insert(self.chain().network());
        }
        let id = id.into();
        self.history.remember(Fact::Pool(id));
        set(&mut self.registry.pools, id, pool);
    }

    /// The DRep with this credential, if there is one.
    pub fn drep(&self, credential: impl Into<Credential>) -> Option<&DRepState> {
        self.registry.dreps.get(&credential.into())
    }

    /// Every DRep, in the ledger's order.
    pub fn dreps(&self) -> impl Iterator<Item = (Credential, &DRepState)> {
        self.registry
            .dreps
            .iter()
            .map(|(credential, drep)| (*credential, drep))
    }

    /// Adds or replaces a DRep, or removes it with `None`.
    pub fn set_drep(
        &mut self,
        credential: impl Into<Credential>,
        drep: impl Into<Option<DRepState>>,
    ) {
        let credential = credential.into();
        self.history.remember(Fact::DRep(credential));
        set(&mut self.registry.dreps, credential, drep.into());
    }

    /// The committee member with this cold credential, if there is one.
    pub fn committee_member(&self, cold: impl Into<Credential>) -> Option<&CommitteeMember> {
        self.registry.committee.get(&cold.into())
    }

    /// Every committee member and candidate, by cold credential, in the ledger's order.
    pub fn committee(&self) -> impl Iterator<Item = (Credential, &CommitteeMember)> {
        self.registry
            .committee
            .iter()
            .map(|(cold, member)| (*cold, member))
    }

    /// Adds or replaces a committee member, or removes it with `None`.
    pub fn set_committee_member(
        &mut self,
        cold: impl Into<Credential>,
        member: impl Into<Option<CommitteeMember>>,
    ) {
        let cold = cold.into();
        self.history.remember(Fact::CommitteeMember(cold));
        set(&mut self.registry.committee, cold, member.into());
    }

    /// The proposal with this id, if there is one.
    pub fn proposal(&self, id: impl Into<ActionId>) -> Option<&ProposalState> {
        self.registry.proposals.get(&id.into())
    }

    /// Every proposal, in the ledger's order.
    pub fn proposals(&self) -> impl Iterator<Item = (ActionId, &ProposalState)> {
        self.registry
            .proposals
            .iter()
            .map(|(id, proposal)| (*id, proposal))
    }

    /// Adds or replaces a proposal, or removes it with `None`.
    pub fn set_proposal(
        &mut self,
        id: impl Into<ActionId>,
        proposal: impl Into<Option<ProposalState>>,
    ) {
        let id = id.into();
        self.history.remember(Fact::Action(id));
        set(&mut self.registry.proposals, id, proposal.into());
    }

    /// The last enacted action of each kind.
    pub fn roots(&self) -> Roots {
        self.registry.roots
    }

    /// Replaces the last enacted actions.
    pub fn set_roots(&mut self, roots: Roots) {
        self.registry.roots = roots;
    }

    /// The constitution's script, which judges parameter changes and treasury withdrawals.
    pub fn guardrail(&self) -> Option<ScriptHash> {
        self.registry.guardrail
    }

    /// Replaces or removes the constitution's script.
    pub fn set_guardrail(&mut self, script: impl Into<Option<ScriptHash>>) {
        self.history.remember(Fact::Guardrail);
        self.registry.guardrail = script.into();
    }

    /// The epochs that began with nothing to vote on, since the last proposal.
    pub fn dormant_epochs(&self) -> u64 {
        self.registry.dormant_epochs
    }

    /// Sets the number of dormant epochs.
    pub fn set_dormant_epochs(&mut self, epochs: u64) {
        self.registry.dormant_epochs = epochs;
    }

    /// The lovelace held as the deposits of all accounts, pools, DReps and proposals.
    pub fn deposits(&self) -> u64 {
        (self.accounts().map(|(_, account)| account.deposit))
            .chain(self.pools().map(|(_, pool)| pool.deposit))
            .chain(self.dreps().map(|(_, drep)| drep.deposit))
            .chain((self.proposals()).map(|(_, state)| state.proposal.deposit.lovelace()))
            .fold(0, u64::saturating_add)
    }
}
