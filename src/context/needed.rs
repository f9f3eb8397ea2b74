//! The items of a transaction that scripts must authorise (`Cardano.Ledger.Conway.UTxO`).

use std::fmt;

use crate::tx::{Body, Pointer, Voter};
use crate::types::{Credential, OutRef, Purpose, ScriptHash};

/// The item of a transaction that a script runs for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Subject {
    /// An input.
    Spend(OutRef),
    /// The tokens minted or burnt under a policy.
    Mint(ScriptHash),
    /// The certificate at this index.
    Certify(u32),
    /// The withdrawal from an account.
    Withdraw(Credential),
    /// A voter's ballots.
    Vote(Voter),
    /// The proposal at this index.
    Propose(u32),
}

impl Subject {
    /// The kind of item.
    pub fn purpose(self) -> Purpose {
        match self {
            Self::Spend(_) => Purpose::Spend,
            Self::Mint(_) => Purpose::Mint,
            Self::Certify(_) => Purpose::Certify,
            Self::Withdraw(_) => Purpose::Withdraw,
            Self::Vote(_) => Purpose::Vote,
            Self::Propose(_) => Purpose::Propose,
        }
    }

    /// The item that a redeemer points to, if there is one.
    pub(crate) fn at(body: &Body, Pointer { purpose, index }: Pointer) -> Option<Self> {
        let place = index as usize;
        Some(match purpose {
            Purpose::Spend => Self::Spend(*body.inputs.get(place)?),
            Purpose::Mint => Self::Mint(body.mint.by_policy().nth(place)?[0].0.policy),
            Purpose::Certify => body.certificates.get(place).map(|_| Self::Certify(index))?,
            Purpose::Withdraw => Self::Withdraw(body.withdrawals.get(place)?.0.credential),
            Purpose::Vote => Self::Vote(body.votes.get(place)?.voter),
            Purpose::Propose => body.proposals.get(place).map(|_| Self::Propose(index))?,
        })
    }
}

/// Prints the item in the author's names.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Spend(input) => write!(f, "the input {input:?}"),
            Self::Mint(policy) => write!(f, "the mint under {policy:?}"),
            Self::Certify(index) => write!(f, "certificate {index}"),
            Self::Withdraw(account) => write!(f, "the withdrawal from {account:?}"),
            Self::Vote(voter) => write!(f, "the vote of {:?}", voter.credential()),
            Self::Propose(index) => write!(f, "proposal {index}"),
        }
    }
}

/// An item that a native or Plutus script must authorise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Needed {
    pub(crate) pointer: Pointer,
    pub(crate) subject: Subject,
    pub(crate) hash: ScriptHash,
}

/// Every item that needs a script, in the order in which the ledger runs them.
/// `input_credential` gives the payment credential of the input at an index, if it is known.
pub(crate) fn needed_scripts(
    body: &Body,
    input_credential: impl Fn(usize) -> Option<Credential>,
) -> Vec<Needed> {
    let mut needed = Vec::new();
    let mut add = |index, subject: Subject, owner: Option<Credential>| {
        if let Some(Credential::Script(hash)) = owner {
            let purpose = subject.purpose();
            let pointer = Pointer { purpose, index };
            needed.push(Needed {
                pointer,
                subject,
                hash,
            });
        }
    };
    for (index, input) in (0..).zip(&body.inputs) {
        add(
            index,
            Subject::Spend(*input),
            input_credential(index as usize),
        );
    }
    for (index, (account, _)) in (0..).zip(&body.withdrawals) {
        add(
            index,
            Subject::Withdraw(account.credential),
            Some(account.credential),
        );
    }
    for (index, certificate) in (0..).zip(&body.certificates) {
        add(index, Subject::Certify(index), certificate.witness());
    }
    for (index, assets) in (0..).zip(body.mint.by_policy()) {
        let policy = assets[0].0.policy;
        add(index, Subject::Mint(policy), Some(policy.into()));
    }
    for (index, votes) in (0..).zip(&body.votes) {
        add(
            index,
            Subject::Vote(votes.voter),
            Some(votes.voter.credential()),
        );
    }
    for (index, proposal) in (0..).zip(&body.proposals) {
        add(
            index,
            Subject::Propose(index),
            proposal.action.guardrail().map(Into::into),
        );
    }
    needed
}
