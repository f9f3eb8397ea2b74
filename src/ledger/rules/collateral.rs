//! Collateral (`Babbage.Rules.Utxo`, `Babbage.Collateral`).

use super::inputs::{Found, look_up, missing};
use super::{Case, Findings, lovelace};
use crate::ledger::Ledger;
use crate::tx::Body;
use crate::types::{Credential, Delta};
use crate::wording::grouped;

/// The lovelace lost if a script fails.
pub(in crate::ledger) fn forfeit(ledger: &Ledger, body: &Body) -> u64 {
    let at_stake = balance(body, &look_up(ledger, &body.collateral)).lovelace;
    at_stake.max(0).try_into().unwrap_or(u64::MAX)
}

fn balance(body: &Body, collateral: &Found<'_>) -> Delta {
    let mut balance = Delta::default();
    for (_, output) in collateral {
        balance += &output.value;
    }
    if let Some(returned) = &body.collateral_return {
        balance -= &returned.output.value;
    }
    balance
}

pub(in crate::ledger) fn check(case: &Case<'_>, found: &mut Findings) {
    let Case { params, body, .. } = case;
    let (collateral, count) = (&case.inputs.collateral, body.collateral.len());
    for out_ref in missing(&body.collateral, collateral) {
        refuse!(
            found,
            UnknownCollateral,
            "collateral input {out_ref:?} is already spent or never existed"
        );
    }
    require!(
        found,
        count as u64 <= params.max_collateral_inputs,
        MaxCollateralInputs,
        "there are {count} collateral inputs, but the limit is {}",
        params.max_collateral_inputs
    );
    if case.tx.witnesses().redeemers.is_empty() {
        return;
    }

    require!(
        found,
        count > 0,
        NoCollateral,
        "there is no collateral; a transaction that runs Plutus scripts needs some"
    );
    for (out_ref, output) in collateral {
        if let Some(Credential::Script(script)) = output.address.payment() {
            refuse!(
                found,
                CollateralAtScript,
                "collateral input {out_ref:?} is locked by script {script:?}, but must be locked by a key"
            );
        }
    }
    if count == 0 || collateral.len() < count {
        return;
    }

    let Delta {
        lovelace: at_stake,
        tokens,
    } = balance(body, collateral);
    require!(
        found,
        tokens.is_empty(),
        CollateralHasTokens,
        "the collateral less its return has {tokens:?}; the return must hold exactly the collateral's tokens"
    );
    let needed = (u128::from(body.fee) * u128::from(params.collateral_percentage)).div_ceil(100);
    require!(
        found,
        u128::try_from(at_stake).is_ok_and(|at_stake| at_stake >= needed),
        InsufficientCollateral,
        "the collateral less its return is {}, but must be at least {}, which is {}% of the fee",
        lovelace(at_stake),
        grouped(needed),
        params.collateral_percentage
    );
    if let Some(stated) = body.total_collateral {
        require!(
            found,
            i128::from(stated) == at_stake,
            TotalCollateralMismatch,
            "the total collateral is stated as {}, but the collateral less its return is {}",
            lovelace(stated),
            grouped(at_stake)
        );
    }
}
