//! The order in which a transaction changes the registry (`Conway.Rules.Ledger`, `.Certs`).

use super::{Case, Findings, accounts, committee, dreps, lovelace, pools, proposals, votes};
use crate::ledger::registry::Registry;
use crate::ledger::{MemberStatus, Rule};
use crate::tx::Certificate;
use crate::wording::grouped;

/// Checks withdrawals, certificates, proposals and votes, each against the state that the earlier
/// ones leave. Gives the registry afterwards, if the transaction has any of them.
pub(in crate::ledger) fn check(case: &Case<'_>, found: &mut Findings) -> Option<Box<Registry>> {
    let body = case.body;
    for (account, _) in &body.withdrawals {
        let what = format_args!("the withdrawal from {account:?}");
        case.check_network(found, Rule::WithdrawalNetwork, account.network, what);
    }
    // A transaction that only forfeits its collateral is held to none of the rest.
    if !case.tx.is_valid() {
        return None;
    }
    if let Some(stated) = body.treasury {
        let held = case.ledger.treasury();
        require!(
            found,
            stated == held,
            TreasuryMismatch,
            "the treasury is stated as {}, but holds {}",
            lovelace(stated),
            grouped(held)
        );
    }
    if body.withdrawals.is_empty()
        && body.certificates.is_empty()
        && body.proposals.is_empty()
        && body.votes.is_empty()
    {
        return None;
    }

    let mut step = Step {
        case,
        registry: Box::new(case.ledger.registry.clone()),
        found,
    };
    accounts::withdraw(&mut step);
    dreps::refresh_expiries(&mut step);
    for certificate in &body.certificates {
        publish(&mut step, certificate);
    }
    for (index, proposal) in body.proposals.iter().enumerate() {
        proposals::propose(&mut step, index, proposal);
    }
    votes::cast(&mut step);
    Some(step.registry)
}

/// A transaction part of the way through changing a copy of the registry.
pub(super) struct Step<'a, 'c> {
    pub(super) case: &'a Case<'c>,
    pub(super) registry: Box<Registry>,
    pub(super) found: &'a mut Findings,
}

fn publish(step: &mut Step<'_, '_>, certificate: &Certificate) {
    match *certificate {
        Certificate::Register {
            credential,
            deposit,
        } => accounts::register(step, credential, deposit),
        Certificate::Unregister { credential, refund } => {
            accounts::unregister(step, credential, refund)
        }
        Certificate::Delegate { credential, to } => accounts::delegate(step, credential, to),
        Certificate::RegisterAndDelegate {
            credential,
            to,
            deposit,
        } => {
            accounts::register(step, credential, Some(deposit));
            accounts::delegate(step, credential, to);
        }
        Certificate::RegisterPool(ref pool) => pools::register(step, pool),
        Certificate::RetirePool { pool, epoch } => pools::retire(step, pool, epoch),
        Certificate::AuthorizeCommitteeHot { cold, hot } => {
            committee::set_status(step, cold, MemberStatus::Authorized(hot));
        }
        Certificate::ResignCommittee { cold, .. } => {
            committee::set_status(step, cold, MemberStatus::Resigned)
        }
        Certificate::RegisterDRep {
            credential,
            deposit,
            ref anchor,
        } => {
            dreps::register(step, credential, deposit.lovelace(), anchor.clone());
        }
        Certificate::UnregisterDRep { credential, refund } => {
            dreps::unregister(step, credential, refund.lovelace())
        }
        Certificate::UpdateDRep {
            credential,
            ref anchor,
        } => dreps::update(step, credential, anchor.clone()),
    }
}
