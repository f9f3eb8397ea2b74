//! The conservation of value (`Conway.UTxO`, `Conway.TxCert`, `Shelley.TxCert`).

use std::collections::BTreeSet;

use super::inputs::{Found, look_up};
use super::{Case, Findings};
use crate::ledger::Ledger;
use crate::tx::{Body, Certificate};
use crate::types::{Delta, Tokens};

/// What `body` consumes less what it produces. An input that does not exist counts as nothing.
pub(crate) fn imbalance(ledger: &Ledger, body: &Body) -> Delta {
    imbalance_of(ledger, body, &look_up(ledger, &body.inputs))
}

fn imbalance_of(ledger: &Ledger, body: &Body, spent: &Found<'_>) -> Delta {
    let mut balance = Delta::default();
    for (_, output) in spent {
        balance += &output.value;
    }
    balance += &body.mint;
    for sized in &body.outputs {
        balance -= &sized.output.value;
    }
    for (_, withdrawn) in &body.withdrawals {
        balance.lovelace += i128::from(*withdrawn);
    }
    balance.lovelace -= i128::from(body.fee) + i128::from(body.donation);
    balance.lovelace -= net_deposits(ledger, body);
    balance
}

/// Deposits less refunds. Only a DRep's refund is taken as stated.
fn net_deposits(ledger: &Ledger, body: &Body) -> i128 {
    let params = ledger.params();
    let mut net = body.proposals.len() as i128 * i128::from(params.gov_action_deposit);
    let (mut new_accounts, mut new_pools) = (BTreeSet::new(), BTreeSet::new());
    for certificate in &body.certificates {
        let (deposit, refund) = match certificate {
            Certificate::Register { credential, .. }
            | Certificate::RegisterAndDelegate { credential, .. } => {
                new_accounts.insert(credential);
                (params.stake_deposit, 0)
            }
            Certificate::Unregister { credential, .. } if new_accounts.remove(credential) => {
                (0, params.stake_deposit)
            }
            Certificate::Unregister { credential, .. } => (
                0,
                ledger
                    .account(*credential)
                    .map_or(0, |account| account.deposit),
            ),
            Certificate::RegisterPool(pool)
                if ledger.pool(pool.id).is_none() && new_pools.insert(pool.id) =>
            {
                (params.pool_deposit, 0)
            }
            Certificate::RegisterDRep { .. } => (params.drep_deposit, 0),
            Certificate::UnregisterDRep { refund, .. } => (0, refund.lovelace()),
            _ => (0, 0),
        };
        net += i128::from(deposit) - i128::from(refund);
    }
    net
}

pub(in crate::ledger) fn check(case: &Case<'_>, found: &mut Findings) {
    if case.inputs.spent.len() < case.body.inputs.len() {
        return;
    }
    let balance = imbalance_of(case.ledger, case.body, &case.inputs.spent);
    require!(
        found,
        balance.is_zero(),
        ValueNotConserved,
        "what comes in and what goes out must be equal, but {}",
        describe(&balance)
    );
}

fn describe(balance: &Delta) -> String {
    let part = |sign: i128, fate: &str| {
        let tokens: Tokens = (balance.tokens.iter())
            .map(|(asset, quantity)| (asset.clone(), quantity.saturating_mul(sign).max(0)))
            .collect();
        let lovelace = (balance.lovelace * sign).max(0);
        let part = Delta { lovelace, tokens };
        (!part.is_zero()).then(|| format!("{part:?} {fate}"))
    };
    let parts = [part(-1, "comes from nowhere"), part(1, "goes nowhere")];
    parts
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" and ")
}
