//! Withdrawals, and the certificates of accounts, pools, DReps and the committee.

use super::Example;
use super::draft::*;
use super::governance::{add_member, open};
use crate::ledger::Rule::*;
use crate::ledger::*;
use crate::tx::Certificate::*;
use crate::tx::Deposit::Of;
use crate::tx::{Certificate, DRep, Delegatee, PoolMetadata, PoolParams};
use crate::types::*;

const ABSTAIN: Delegatee = Delegatee::DRep(DRep::Abstain);

fn bob_or_alice(off: u64) -> Credential {
    [bob(), alice()][off as usize]
}

/// Bob's account paid a deposit of 7.
fn open_account(draft: &mut Draft, rewards: u64) {
    let drep = Some(DRep::Abstain);
    draft.ledger.set_account(
        bob(),
        Account {
            rewards,
            deposit: 7,
            pool: None,
            drep,
        },
    );
}

fn withdraw(draft: &mut Draft, amount: u64) {
    draft.body.withdrawals.push((account_on(0, bob()), amount));
}

fn register(credential: Credential) -> Certificate {
    Register {
        credential,
        deposit: None,
    }
}

fn unregister(credential: Credential) -> Certificate {
    Unregister {
        credential,
        refund: None,
    }
}

fn register_pool(draft: &mut Draft, operator: &str, change: impl FnOnce(&mut PoolParams)) {
    let mut pool = Pool::new(key(operator), draft.ledger.params()).params;
    pool.reward_account = account_on(0, bob());
    change(&mut pool);
    draft.publish(RegisterPool(pool.into()));
}

fn retire_pool(draft: &mut Draft, operator: &str, epoch: u64) {
    register_pool(draft, "bob", |_| {});
    draft.publish(RetirePool {
        pool: key(operator).hash(),
        epoch: Epoch(epoch),
    });
}

pub(super) fn register_drep(credential: Credential) -> Certificate {
    RegisterDRep {
        credential,
        deposit: Of(ada(500)),
        anchor: None,
    }
}

#[rustfmt::skip]
pub(super) const EXAMPLES: &[Example] = &[
    (TreasuryMismatch, |d, off| {
        d.ledger.set_treasury(5);
        d.body.treasury = Some(5 + off);
    }),
    (WithdrawalNetwork, |d, off| {
        open_account(d, 5);
        d.body.withdrawals.push((account_on(off, bob()), 5));
    }),
    (WithdrawalAccountMissing, |d, off| {
        // Withdrawals come first, so registering in the same transaction is too late.
        if off == 0 { open_account(d, 0) } else { d.publish(register(bob())) }
        withdraw(d, 0);
    }),
    (WithdrawalAmount, |d, off| {
        open_account(d, 1);
        withdraw(d, 1 - off);
    }),
    (WithdrawalNotDelegated, |d, off| {
        d.protocol(9 + off);
        d.ledger.set_rewards(bob(), 0);
        withdraw(d, 0);
    }),
    (WithdrawalNotDelegated, |d, off| {
        // A script's account is exempt.
        let script = Script::all_of([]);
        let owner = [script.hash().into(), bob()][off as usize];
        d.witnesses.scripts = vec![script; 1 - off as usize];
        d.ledger.set_rewards(owner, 0);
        d.body.withdrawals.push((account_on(0, owner), 0));
    }),
    (WithdrawalNotDelegated, |d, off| {
        // The hard fork to version 10 clears a delegation to a DRep that never registered.
        d.protocol(9);
        open_account(d, 0);
        d.publish(register_drep(alice()));
        d.publish(Certificate::delegate(bob(), Delegatee::DRep(DRep::Credential(bob_or_alice(1 - off)))));
        d.commit();
        d.protocol(10);
        withdraw(d, 0);
    }),
    (AccountAlreadyRegistered, |d, off| {
        d.publish(register(alice()));
        d.publish(RegisterAndDelegate { credential: bob_or_alice(off), to: ABSTAIN, deposit: Of(ada(2)) });
    }),
    (AccountNotRegistered, |d, off| {
        d.publish(register(bob()));
        d.publish(unregister(bob_or_alice(off)));
    }),
    (AccountNotRegistered, |d, off| {
        open_account(d, 0);
        d.publish(Certificate::delegate(bob_or_alice(off), ABSTAIN));
    }),
    (AccountNotEmpty, |d, off| {
        open_account(d, 1);
        (off..1).for_each(|_| withdraw(d, 1));
        d.publish(unregister(bob()));
    }),
    (AccountDeposit, |d, off| d.publish(Register { credential: bob(), deposit: Some(Of(ada(2) + off)) })),
    (AccountRefund, |d, off| {
        open_account(d, 0);
        d.publish(Unregister { credential: bob(), refund: Some(Of(7 + off)) });
    }),
    (DelegateePoolMissing, |d, off| {
        open_account(d, 0);
        register_pool(d, "bob", |_| {});
        d.publish(Certificate::delegate(bob(), Delegatee::Pool(bob_or_alice(off).key().unwrap())));
    }),
    (DelegateeDRepMissing, |d, off| {
        d.protocol(9 + off);
        open_account(d, 0);
        d.publish(Certificate::delegate(bob(), Delegatee::DRep(DRep::Credential(alice()))));
    }),
    (PoolNotRegistered, |d, off| retire_pool(d, ["bob", "alice"][off as usize], 11)),
    (PoolRetirementEpoch, |d, off| retire_pool(d, "bob", 11 - off)),
    (PoolRetirementEpoch, |d, off| retire_pool(d, "bob", 10 + 18 + off)),
    (PoolCostTooLow, |d, off| register_pool(d, "bob", |pool| pool.cost -= off)),
    (PoolNetwork, |d, off| register_pool(d, "bob", |pool| pool.reward_account = account_on(off, bob()))),
    (PoolMetadataHash, |d, off| register_pool(d, "bob", |pool| pool.metadata = Some(PoolMetadata { url: "".into(), hash: vec![0; 32 + off as usize] }))),
    (PoolVrfKeyInUse, |d, off| {
        d.protocol(10 + off);
        register_pool(d, "alice", |pool| pool.vrf = Hash32([1; 32]));
        register_pool(d, "bob", |pool| pool.vrf = Hash32([1; 32]));
    }),
    (PoolVrfKeyInUse, |d, off| {
        // A pool keeps its key and pays no second deposit, and a pending key is taken too.
        register_pool(d, "alice", |_| {});
        register_pool(d, "alice", |pool| pool.pledge = 1);
        register_pool(d, "alice", |pool| pool.vrf = Hash32([1; 32]));
        register_pool(d, "bob", |pool| pool.vrf = Hash32([off as u8; 32]));
    }),
    (MissingSignature, |d, off| {
        register_pool(d, "alice", |pool| pool.owners = vec![key("bob").hash()]);
        d.flip_bob(off);
    }),
    (DRepAlreadyRegistered, |d, off| {
        d.ledger.set_drep(alice(), DRepState::new(Epoch(0), d.ledger.params()));
        d.publish(register_drep(bob_or_alice(off)));
    }),
    (DRepNotRegistered, |d, off| {
        d.publish(register_drep(bob()));
        d.publish(UpdateDRep { credential: bob_or_alice(off), anchor: None });
    }),
    (DRepNotRegistered, |d, off| {
        d.publish(register_drep(bob()));
        d.publish(UnregisterDRep { credential: bob_or_alice(off), refund: Of(ada(500)) });
    }),
    (DRepDeposit, |d, off| d.publish(RegisterDRep { credential: bob(), deposit: Of(ada(500) - off), anchor: None })),
    (DRepRefund, |d, off| {
        d.ledger.set_drep(bob(), DRepState { deposit: 7, expiry: Epoch(0), anchor: None });
        d.publish(UnregisterDRep { credential: bob(), refund: Of(7 + off) });
    }),
    (CommitteeMemberUnknown, |d, off| {
        open(d, add_member(bob(), 99));
        d.publish(AuthorizeCommitteeHot { cold: bob_or_alice(off), hot: bob() });
    }),
    (CommitteeMemberResigned, |d, off| {
        d.ledger.set_committee_member(bob(), CommitteeMember { term: Some(Epoch(99)), ..Default::default() });
        d.publish(AuthorizeCommitteeHot { cold: bob(), hot: alice() });
        d.publish(ResignCommittee { cold: bob(), anchor: None });
        d.body.certificates.rotate_left(off as usize);
    }),
];
