//! Who must sign, and whether they did (`Shelley.Rules.Utxow`, `Conway.UTxO`).

use std::fmt;

use smallvec::SmallVec;

use super::inputs::{Found, look_up};
use super::{Case, Findings};
use crate::ledger::Ledger;
use crate::tx::{Body, Certificate, KeyWitness, Transaction};
use crate::types::{Address, Credential, KeyHash, OutRef, verify_signature};

/// The keys that must sign `body`, sorted. Native scripts may ask for more.
pub(crate) fn needed_keys(ledger: &Ledger, body: &Body) -> Vec<KeyHash> {
    let (spent, collateral) = (
        look_up(ledger, &body.inputs),
        look_up(ledger, &body.collateral),
    );
    let mut keys = Vec::new();
    for_each_signer(body, &spent, &collateral, |key, _| keys.push(key));
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// Why a key must sign.
#[derive(Clone, Copy)]
enum Role {
    Input(OutRef),
    Collateral(OutRef),
    Withdrawal,
    Certificate(usize),
    Voter,
    RequiredSigner,
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(out_ref) => write!(f, "to spend {out_ref:?}"),
            Self::Collateral(out_ref) => write!(f, "to use {out_ref:?} as collateral"),
            Self::Withdrawal => f.write_str("to withdraw"),
            Self::Certificate(index) => write!(f, "for certificate {index}"),
            Self::Voter => f.write_str("to vote"),
            Self::RequiredSigner => f.write_str("as a required signer"),
        }
    }
}

fn for_each_signer(
    body: &Body,
    spent: &Found<'_>,
    collateral: &Found<'_>,
    mut visit: impl FnMut(KeyHash, Role),
) {
    let mut authorises = |credential: Credential, role| {
        if let Credential::Key(key) = credential {
            visit(key, role);
        }
    };
    let owner = |address: &Address| match address {
        Address::Shelley { payment, .. } => *payment,
        Address::Byron(byron) => Credential::Key(byron.root()),
    };
    for (out_ref, output) in spent {
        authorises(owner(&output.address), Role::Input(*out_ref));
    }
    for (out_ref, output) in collateral {
        authorises(owner(&output.address), Role::Collateral(*out_ref));
    }
    for (account, _) in &body.withdrawals {
        authorises(account.credential, Role::Withdrawal);
    }
    for (index, certificate) in body.certificates.iter().enumerate() {
        if let Some(credential) = certificate.witness() {
            authorises(credential, Role::Certificate(index));
        }
        if let Certificate::RegisterPool(pool) = certificate {
            for owner in &pool.owners {
                authorises((*owner).into(), Role::Certificate(index));
            }
        }
    }
    for votes in &body.votes {
        authorises(votes.voter.credential(), Role::Voter);
    }
    for signer in &body.required_signers {
        authorises((*signer).into(), Role::RequiredSigner);
    }
}

/// The signers that native scripts see, sorted: bootstrap witnesses are not among them.
pub(in crate::ledger) fn signers(tx: &Transaction) -> SmallVec<[KeyHash; 4]> {
    let mut signers: SmallVec<_> = match tx.assumed_signers() {
        Some(assumed) => assumed.iter().copied().collect(),
        None => tx
            .witnesses()
            .keys
            .iter()
            .map(KeyWitness::key_hash)
            .collect(),
    };
    signers.sort_unstable();
    signers
}

pub(in crate::ledger) fn check(case: &Case<'_>, signers: &[KeyHash], found: &mut Findings) {
    let Case {
        tx, body, inputs, ..
    } = case;
    let witnesses = tx.witnesses();
    let byron: Vec<_> = witnesses
        .bootstrap
        .iter()
        .map(|witness| witness.key_hash())
        .collect();
    let mut absent = Vec::new();
    for_each_signer(body, &inputs.spent, &inputs.collateral, |key, role| {
        if signers.binary_search(&key).is_err() && !byron.contains(&key) && !absent.contains(&key) {
            absent.push(key);
            refuse!(
                found,
                MissingSignature,
                "{key:?} must sign {role}, but has not"
            );
        }
    });

    if tx.assumed_signers().is_none() {
        let id = tx.id();
        let bootstrap = witnesses.bootstrap.iter().map(|witness| &witness.signed);
        for witness in witnesses.keys.iter().chain(bootstrap) {
            require!(
                found,
                verify_signature(&witness.key, &id.0, &witness.signature),
                InvalidSignature,
                "the signature by {:?} does not verify; it must be of the transaction id {id}",
                witness.key_hash()
            );
        }
    }
}
