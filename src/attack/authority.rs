//! Who has to agree to the honest transaction, and whose the locked funds are.
//!
//! A variant harms nobody when everyone that it costs must authorise it. That is learnt by asking
//! the scripts: whom do they insist on, and could those people take everything anyway?

use super::honest::Honest;
use super::terms::Origin;
use super::words;
use crate::context::Subject;
use crate::types::{Credential, KeyHash, OutRef, Utxo};

#[derive(Default)]
pub(super) struct Authority {
    /// The signers whom the terms name, less those who sign for what anyone may do.
    pub(super) signers: Vec<KeyHash>,
    /// The key-held inputs that stand for a right: a one-shot seed, or a token that is shown.
    pub(super) passes: Vec<Pass>,
}

pub(super) struct Pass {
    pub(super) holder: Credential,
    pub(super) input: OutRef,
    pub(super) is_seed: bool,
}

/// How the funds of one script input stand to those who authorise the transaction.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Custody {
    /// Anyone may submit the transaction.
    Public,
    /// Somebody must agree, and the datum names somebody else who need not.
    Shared,
    /// Those who must agree are the only party, or run the contract, but may not just walk away
    /// with the funds.
    Sole,
    /// Those who must agree could take everything.
    Owned,
}

impl Authority {
    pub(super) fn exists(&self) -> bool {
        !self.signers.is_empty() || !self.passes.is_empty()
    }

    pub(super) fn includes(&self, party: Credential) -> bool {
        party.key().is_some_and(|key| self.signers.contains(&key))
            || self.passes.iter().any(|pass| pass.holder == party)
    }

    /// Whether the party agrees, or is one of a group whose quorum does.
    pub(super) fn speaks_for(&self, honest: &Honest, party: Credential) -> bool {
        let Some(key) = party.key().filter(|_| !self.includes(party)) else {
            return self.includes(party);
        };
        let terms = &honest.terms;
        self.signers.iter().any(|signer| {
            let listed = terms.holding(&key.0).any(|ours| {
                terms
                    .holding(&signer.0)
                    .any(|theirs| ours.is_listed_with(theirs, terms))
            });
            (listed || self.signers.len() > 1)
                && honest
                    .probe(honest.scenario().without_signer(*signer).signed_by(key))
                    .accepted()
        })
    }

    pub(super) fn custody(&self, honest: &Honest, input: &Utxo) -> Custody {
        if !self.exists() {
            return Custody::Public;
        }
        let is_master = |signer: &KeyHash| honest.terms.calls(&signer.0, words::MASTER);
        let alone = self.signers.iter().any(is_master)
            || parties(honest, input.out_ref).all(|party| self.speaks_for(honest, party.into()));
        let subject = Subject::Spend(input.out_ref);
        let exit = (honest.scenario().keep_outputs(|_, _| false)).keep_items(|item| match item {
            Subject::Spend(other) => item == subject || !honest.is_locked(other),
            _ => !matches!(item, Subject::Mint(_)),
        });
        let exits_otherwise = || {
            let others = honest
                .run(subject)
                .map(|run| honest.redeemer(run)[0].other_constructors());
            others.iter().flatten().any(|other| {
                honest
                    .probe(exit.clone().with_redeemer(subject, other))
                    .accepted()
            })
        };
        // With the honest redeemer, a way out may be the very flaw, so it proves nothing alone.
        match (honest.probe(exit.clone()).accepted(), alone) {
            (true, true) => Custody::Owned,
            (false, _) if exits_otherwise() => Custody::Owned,
            (_, true) => Custody::Sole,
            (_, false) => Custody::Shared,
        }
    }
}

/// What looks like a key in the input's datum.
pub(super) fn parties(honest: &Honest, input: OutRef) -> impl Iterator<Item = KeyHash> {
    let is_script = move |bytes: &[u8]| {
        let outputs = honest
            .outcome
            .inputs()
            .iter()
            .map(|utxo| &utxo.output)
            .chain(&honest.outputs);
        honest
            .outcome
            .runs()
            .iter()
            .any(|run| run.script_hash().0 == bytes)
            || outputs.into_iter().any(|output| {
                output
                    .value
                    .tokens
                    .iter()
                    .any(|(asset, _)| asset.policy.0 == bytes || asset.name.as_bytes() == bytes)
            })
    };
    (honest.terms.iter())
        .filter(move |term| {
            term.origin == Origin::Datum(input) && !words::NOT_A_KEY.mark(&term.field.name)
        })
        .filter_map(|term| term.field.bytes())
        .filter(move |bytes| !is_script(bytes))
        .filter_map(KeyHash::from_slice)
}
