//! Withdrawals and account certificates (`Conway.Rules.Ledger`, `.Deleg`).

use super::certificates::Step;
use super::lovelace;
use crate::ledger::Account;
use crate::tx::{DRep, Delegatee, Deposit};
use crate::types::Credential;
use crate::wording::grouped;

pub(super) fn withdraw(
    Step {
        case,
        registry,
        found,
    }: &mut Step<'_, '_>,
) {
    for &(from, amount) in &case.body.withdrawals {
        let Some(&account) = registry.accounts.get(&from.credential) else {
            refuse!(
                found,
                WithdrawalAccountMissing,
                "{from:?} withdraws, but its account is not registered; register it in an earlier transaction"
            );
            continue;
        };
        require!(
            found,
            amount == account.rewards,
            WithdrawalAmount,
            "{from:?} withdraws {}, but must take its whole balance of {}",
            lovelace(amount),
            grouped(account.rewards)
        );
        let exempt = case.is_bootstrap() || from.credential.key().is_none();
        require!(
            found,
            exempt || account.drep.is_some(),
            WithdrawalNotDelegated,
            "{from:?} withdraws, but must first delegate its vote in an earlier transaction, if only to abstain"
        );
        if amount > 0 {
            let rewards = account.rewards.saturating_sub(amount);
            registry
                .accounts
                .insert(from.credential, Account { rewards, ..account });
        }
    }
}

pub(super) fn register(step: &mut Step<'_, '_>, credential: Credential, deposit: Option<Deposit>) {
    let account = Account::new(step.case.params);
    if let Some(stated) = deposit.map(Deposit::lovelace) {
        require!(
            step.found,
            stated == account.deposit,
            AccountDeposit,
            "{credential:?} registers with a deposit of {}, but it must be {}",
            lovelace(stated),
            grouped(account.deposit)
        );
    }
    let earlier = step.registry.accounts.insert(credential, account);
    require!(
        step.found,
        earlier.is_none(),
        AccountAlreadyRegistered,
        "{credential:?} registers, but its account is already registered"
    );
}

pub(super) fn unregister(step: &mut Step<'_, '_>, credential: Credential, refund: Option<Deposit>) {
    let Some(account) = step.registry.accounts.remove(&credential) else {
        return refuse!(
            step.found,
            AccountNotRegistered,
            "{credential:?} unregisters, but its account is not registered"
        );
    };
    if let Some(stated) = refund.map(Deposit::lovelace) {
        require!(
            step.found,
            stated == account.deposit,
            AccountRefund,
            "{credential:?} unregisters with a refund of {}, but paid {}",
            lovelace(stated),
            grouped(account.deposit)
        );
    }
    require!(
        step.found,
        account.rewards == 0,
        AccountNotEmpty,
        "{credential:?} unregisters with {} of rewards left; withdraw them too",
        lovelace(account.rewards)
    );
}

pub(super) fn delegate(step: &mut Step<'_, '_>, credential: Credential, to: Delegatee) {
    let Step {
        case,
        registry,
        found,
    } = step;
    if let Some(pool) = to.pool() {
        require!(
            found,
            registry.pools.contains_key(&pool),
            DelegateePoolMissing,
            "{credential:?} delegates to pool {pool:?}, which is not registered"
        );
    }
    if let Some(DRep::Credential(drep)) = to.drep() {
        require!(
            found,
            case.is_bootstrap() || registry.dreps.contains_key(&drep),
            DelegateeDRepMissing,
            "{credential:?} delegates to DRep {drep:?}, which is not registered"
        );
    }
    let Some(account) = registry.accounts.get_mut(&credential) else {
        return refuse!(
            found,
            AccountNotRegistered,
            "{credential:?} delegates, but its account is not registered"
        );
    };
    account.pool = to.pool().or(account.pool);
    account.drep = to.drep().or(account.drep);
}
