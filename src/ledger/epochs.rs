//! What happens when an epoch starts (`Conway.Rules.Epoch`, `Shelley.Rules.PoolReap`).

use std::collections::BTreeMap;

use super::records::Lineage;
use super::registry::update_all;
use super::{Account, Fact, Ledger, Pool};
use crate::tx::ActionId;
use crate::types::{Credential, Epoch, Slot};

impl Ledger {
    /// Moves the clock forward. Each epoch that starts on the way adopts pending pool parameters,
    /// retires pools, removes expired proposals, refunds their deposits and gives the donations
    /// to the treasury. No rewards are paid and no proposal is enacted.
    ///
    /// # Panics
    /// If `slot` is in the past.
    #[track_caller]
    pub fn advance_to(&mut self, slot: Slot) {
        let now = self.slot();
        assert!(slot >= now, "cannot advance from {now} back to {slot}");
        let (mut epoch, last) = (self.epoch().0, self.chain().epoch_of(slot).0);
        if epoch < last {
            for id in self.registry.proposals.keys() {
                self.history.remember(Fact::Action(*id));
            }
        }
        while epoch < last {
            epoch += 1;
            self.start_epoch(Epoch(epoch));
            let quiet_until = self.last_quiet_epoch(epoch).min(last);
            if (self.proposals()).all(|(_, state)| state.expires_after.0 < epoch) {
                let dormant = &mut self.registry.dormant_epochs;
                *dormant = dormant.saturating_add(quiet_until - epoch + 1);
            }
            epoch = quiet_until;
        }
        self.set_slot(slot);
    }

    /// The last epoch, from `epoch` on, before a pool retires or a proposal closes or is removed.
    fn last_quiet_epoch(&self, epoch: u64) -> u64 {
        let pools = (self.pools()).filter_map(|(_, pool)| Some(pool.retiring?.0.saturating_sub(1)));
        let proposals = self.proposals().map(|(_, state)| state.expires_after.0);
        (pools.chain(proposals).min()).map_or(u64::MAX, |last| last.max(epoch))
    }

    fn start_epoch(&mut self, epoch: Epoch) {
        self.reap_pools(epoch);
        self.expire_proposals(epoch);
        for (cold, member) in &self.registry.committee.clone() {
            if member.term.is_none() {
                self.registry.committee.remove(cold);
            }
        }
        let donations = std::mem::take(&mut self.pots.donations);
        self.pots.treasury = self.pots.treasury.saturating_add(donations);
    }

    fn reap_pools(&mut self, epoch: Epoch) {
        update_all(&mut self.registry.pools, |pool| {
            Some(Pool {
                params: pool.pending.clone()?,
                pending: None,
                ..*pool
            })
        });
        let before = self.registry.pools.clone();
        for (id, pool) in &before {
            if pool.retiring.is_some_and(|retiring| retiring <= epoch) {
                self.registry.pools.remove(id);
                self.refund(pool.params.reward_account.credential, pool.deposit);
            }
        }
        let pools = &self.registry.pools;
        if pools.len() < before.len() {
            update_all(&mut self.registry.accounts, |account| {
                (!pools.contains_key(&account.pool?)).then_some(Account {
                    pool: None,
                    ..*account
                })
            });
        }
    }

    /// The votes are counted during the epoch after a proposal closes, so it goes one later still,
    /// together with every proposal that builds on it.
    fn expire_proposals(&mut self, epoch: Epoch) {
        let mut expired = Vec::new();
        let mut children = BTreeMap::<ActionId, Vec<ActionId>>::new();
        for (id, state) in self.proposals() {
            if state.expires_after.0 < epoch.0 - 1 {
                expired.push(id);
            } else if let Some((_, Some(parent))) = Lineage::of(&state.proposal.action) {
                children.entry(parent).or_default().push(id);
            }
        }
        while let Some(id) = expired.pop() {
            expired.extend(children.remove(&id).into_iter().flatten());
            if let Some(state) = self.registry.proposals.remove(&id) {
                let account = state.proposal.return_account.credential;
                self.refund(account, state.proposal.deposit.lovelace());
            }
        }
    }

    /// A deposit whose account is gone goes to the treasury.
    fn refund(&mut self, account: Credential, deposit: u64) {
        let pot = match self.registry.accounts.get_mut(&account) {
            Some(account) => &mut account.rewards,
            None => &mut self.pots.treasury,
        };
        *pot = pot.saturating_add(deposit);
    }
}
