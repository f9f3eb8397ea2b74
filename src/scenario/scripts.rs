//! Stating the parts of a transaction that run a validator: one method for each purpose.

use std::panic::Location;
use std::sync::Arc;

use super::{Layout, Noted, RedeemerSource, Scenario, ScriptUse};
use crate::context::Subject;
use crate::tx::{ActionId, Certificate, GovAction, Proposal, Vote, Voter};
use crate::types::{Asset, Credential};
use crate::validator::{
    Arg, AsValidator, Certifies, Given, Mints, Proposes, Spends, Validator, Votes, Withdraws,
};

/// A validator and its redeemer, once their types have been checked.
struct Authority {
    validator: Validator,
    redeemer: RedeemerSource,
    checked: bool,
}

impl Authority {
    fn fixed<T, A: Arg<T>>(validator: &impl AsValidator, redeemer: A) -> Self {
        Self {
            validator: validator.validator(),
            redeemer: RedeemerSource::Fixed(redeemer.into_data()),
            checked: A::CHECKED,
        }
    }

    fn late<T, A: Arg<T>>(
        validator: &impl AsValidator,
        redeemer: impl Fn(&Layout<'_>) -> A + Send + Sync + 'static,
    ) -> Self {
        Self {
            validator: validator.validator(),
            redeemer: RedeemerSource::FromLayout(Arc::new(move |layout| {
                redeemer(layout).into_data()
            })),
            checked: A::CHECKED,
        }
    }
}

impl Scenario {
    /// Spends an output that a validator holds.
    #[track_caller]
    pub fn spend<V: Spends>(self, utxo: &Given<V>, redeemer: impl Arg<V::Redeemer>) -> Self {
        self.push_spend(utxo, Authority::fixed(utxo.handle(), redeemer))
    }

    /// Like [`spend`](Self::spend), with a redeemer that depends on where inputs and outputs end
    /// up in the finished transaction.
    #[track_caller]
    pub fn spend_with<V: Spends, A: Arg<V::Redeemer>>(
        self,
        utxo: &Given<V>,
        redeemer: impl Fn(&Layout<'_>) -> A + Send + Sync + 'static,
    ) -> Self {
        self.push_spend(utxo, Authority::late(utxo.handle(), redeemer))
    }

    /// Mints `quantity` of the token `name`, or burns it if negative. Calls for one policy add up
    /// and must agree on the redeemer.
    #[track_caller]
    pub fn mint<V: Mints>(
        self,
        policy: &V,
        name: impl AsRef<[u8]>,
        quantity: i128,
        redeemer: impl Arg<V::Redeemer>,
    ) -> Self {
        self.push_mint(Authority::fixed(policy, redeemer), name.as_ref(), quantity)
    }

    /// Like [`mint`](Self::mint), with a redeemer that depends on the finished transaction.
    #[track_caller]
    pub fn mint_with<V: Mints, A: Arg<V::Redeemer>>(
        self,
        policy: &V,
        name: impl AsRef<[u8]>,
        quantity: i128,
        redeemer: impl Fn(&Layout<'_>) -> A + Send + Sync + 'static,
    ) -> Self {
        self.push_mint(Authority::late(policy, redeemer), name.as_ref(), quantity)
    }

    /// Withdraws `lovelace`, which may be zero, from the validator's own reward account.
    #[track_caller]
    pub fn withdraw<V: Withdraws>(
        self,
        validator: &V,
        lovelace: u64,
        redeemer: impl Arg<V::Redeemer>,
    ) -> Self {
        self.push_withdrawal(Authority::fixed(validator, redeemer), lovelace)
    }

    /// Like [`withdraw`](Self::withdraw), with a redeemer that depends on the finished
    /// transaction.
    #[track_caller]
    pub fn withdraw_with<V: Withdraws, A: Arg<V::Redeemer>>(
        self,
        validator: &V,
        lovelace: u64,
        redeemer: impl Fn(&Layout<'_>) -> A + Send + Sync + 'static,
    ) -> Self {
        self.push_withdrawal(Authority::late(validator, redeemer), lovelace)
    }

    /// Publishes a certificate about the validator's own credential.
    #[track_caller]
    pub fn certify<V: Certifies>(
        self,
        validator: &V,
        certificate: Certificate,
        redeemer: impl Arg<V::Redeemer>,
    ) -> Self {
        let subject = Subject::Certify(self.0.certificates.len() as u32);
        self.certificate(certificate).push_run(
            subject,
            Authority::fixed(validator, redeemer),
            false,
        )
    }

    /// Votes as the DRep whose credential is the validator.
    #[track_caller]
    pub fn vote<V: Votes>(
        self,
        validator: &V,
        action: ActionId,
        vote: Vote,
        redeemer: impl Arg<V::Redeemer>,
    ) -> Self {
        self.push_vote(
            Authority::fixed(validator, redeemer),
            Voter::DRep,
            action,
            vote,
        )
    }

    /// Votes as the committee member whose hot credential is the validator.
    #[track_caller]
    pub fn vote_in_committee<V: Votes>(
        self,
        validator: &V,
        action: ActionId,
        vote: Vote,
        redeemer: impl Arg<V::Redeemer>,
    ) -> Self {
        self.push_vote(
            Authority::fixed(validator, redeemer),
            Voter::Committee,
            action,
            vote,
        )
    }

    /// Proposes a parameter change or a treasury withdrawal, with the validator as its guardrail.
    #[track_caller]
    pub fn propose<V: Proposes>(
        mut self,
        guardrail: &V,
        mut proposal: Proposal,
        redeemer: impl Arg<V::Redeemer>,
    ) -> Self {
        let authority = Authority::fixed(guardrail, redeemer);
        if let GovAction::ParameterChange {
            guardrail: slot @ None,
            ..
        }
        | GovAction::TreasuryWithdrawals {
            guardrail: slot @ None,
            ..
        } = &mut proposal.action
        {
            *slot = self.hash_of(&authority.validator);
        }
        let subject = Subject::Propose(self.0.proposals.len() as u32);
        self.proposal(proposal).push_run(subject, authority, false)
    }

    #[track_caller]
    fn push_spend<V>(self, utxo: &Given<V>, authority: Authority) -> Self {
        self.input(utxo)
            .push_run(Subject::Spend(utxo.out_ref()), authority, utxo.is_checked())
    }

    #[track_caller]
    fn push_mint(mut self, authority: Authority, name: &[u8], quantity: i128) -> Self {
        let Some(policy) = self.hash_of(&authority.validator) else {
            return self;
        };
        self.0
            .mints
            .push(Noted::here((Asset::new(policy, name), quantity)));
        self.push_run(Subject::Mint(policy), authority, false)
    }

    #[track_caller]
    fn push_withdrawal(mut self, authority: Authority, lovelace: u64) -> Self {
        let Some(hash) = self.hash_of(&authority.validator) else {
            return self;
        };
        self.withdrawal(hash, lovelace)
            .push_run(Subject::Withdraw(hash.into()), authority, false)
    }

    #[track_caller]
    fn push_vote(
        mut self,
        authority: Authority,
        role: fn(Credential) -> Voter,
        action: ActionId,
        vote: Vote,
    ) -> Self {
        let Some(hash) = self.hash_of(&authority.validator) else {
            return self;
        };
        let voter = role(hash.into());
        self.ballot(voter, action, vote)
            .push_run(Subject::Vote(voter), authority, false)
    }

    #[track_caller]
    fn push_run(mut self, subject: Subject, authority: Authority, datum_checked: bool) -> Self {
        self.0.runs.push(ScriptUse {
            subject,
            validator: authority.validator,
            redeemer: authority.redeemer,
            redeemer_checked: authority.checked,
            datum_checked,
            at: Location::caller(),
        });
        self
    }
}
