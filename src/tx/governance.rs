//! Votes and proposals.

use std::collections::BTreeMap;
use std::fmt;

use super::{Deposit, ParamsUpdate};
use crate::types::{
    Credential, Epoch, Hash32, KeyHash, OutRef, ProtocolVersion, Ratio, RewardAccount, ScriptHash,
    TxId,
};

/// A link to a document, with its hash.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Anchor {
    /// At most 128 bytes.
    pub url: String,
    /// The hash of what is there.
    pub hash: Hash32,
}

impl Default for Anchor {
    fn default() -> Self {
        Self {
            url: String::new(),
            hash: Hash32([0; 32]),
        }
    }
}

/// Identifies a proposal. The order is the ledger's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ActionId {
    /// The transaction that proposed it.
    pub tx_id: TxId,
    /// Its place among that transaction's proposals.
    pub index: u16,
}

impl ActionId {
    /// An id derived from `name`, the same in every run.
    pub fn named(name: &str) -> Self {
        let OutRef { tx_id, index } = OutRef::named(name, 0);
        Self { tx_id, index }
    }
}

impl fmt::Debug for ActionId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}#{}", self.tx_id, self.index)
    }
}

/// Who votes. The order is the ledger's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Voter {
    /// A committee member's hot credential.
    Committee(Credential),
    /// A DRep.
    DRep(Credential),
    /// A pool's operator.
    Pool(KeyHash),
}

impl Voter {
    /// The credential that must authorise the vote.
    pub fn credential(self) -> Credential {
        match self {
            Self::Committee(credential) | Self::DRep(credential) => credential,
            Self::Pool(pool) => pool.into(),
        }
    }
}

/// A ballot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vote {
    /// Against.
    No = 0,
    /// For.
    Yes = 1,
    /// Neither.
    Abstain = 2,
}

/// One voter's ballots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Votes {
    /// The voter.
    pub voter: Voter,
    /// The ballot on each action.
    pub ballots: BTreeMap<ActionId, VotingProcedure>,
}

/// A vote with its reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VotingProcedure {
    /// The vote.
    pub vote: Vote,
    /// Where the reason for it is published.
    pub anchor: Option<Anchor>,
}

impl From<Vote> for VotingProcedure {
    fn from(vote: Vote) -> Self {
        Self { vote, anchor: None }
    }
}

/// A proposed governance action.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Proposal {
    /// The deposit.
    pub deposit: Deposit,
    /// Where the deposit goes back to.
    pub return_account: RewardAccount,
    /// What is proposed.
    pub action: GovAction,
    /// The reasons for it.
    pub anchor: Anchor,
}

impl Proposal {
    /// A proposal with the deposit that is due and an empty anchor.
    pub fn new(action: GovAction, return_account: impl Into<RewardAccount>) -> Self {
        Self {
            deposit: Deposit::Due,
            return_account: return_account.into(),
            action,
            anchor: Anchor::default(),
        }
    }
}

/// What governance can decide. `parent` is the previous action of the same kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GovAction {
    /// Changes protocol parameters.
    ParameterChange {
        /// The previous parameter change.
        parent: Option<ActionId>,
        /// The new values.
        update: ParamsUpdate,
        /// The constitution's script.
        guardrail: Option<ScriptHash>,
    },
    /// Moves to another protocol version.
    HardFork {
        /// The previous hard fork.
        parent: Option<ActionId>,
        /// The new version.
        version: ProtocolVersion,
    },
    /// Pays accounts from the treasury.
    TreasuryWithdrawals {
        /// The lovelace for each account.
        withdrawals: BTreeMap<RewardAccount, u64>,
        /// The constitution's script.
        guardrail: Option<ScriptHash>,
    },
    /// Dismisses the committee.
    NoConfidence {
        /// The previous action on the committee.
        parent: Option<ActionId>,
    },
    /// Changes the committee.
    UpdateCommittee {
        /// The previous action on the committee.
        parent: Option<ActionId>,
        /// The members removed, sorted.
        remove: Vec<Credential>,
        /// The members added, with their last epochs.
        add: BTreeMap<Credential, Epoch>,
        /// The new threshold.
        threshold: Ratio,
    },
    /// Replaces the constitution.
    NewConstitution {
        /// The previous constitution.
        parent: Option<ActionId>,
        /// Its text.
        anchor: Anchor,
        /// Its script.
        guardrail: Option<ScriptHash>,
    },
    /// Has no effect.
    Info,
}

impl GovAction {
    /// A change of parameters with no parent. A scenario fills in the guardrail.
    pub fn parameter_change(update: ParamsUpdate) -> Self {
        Self::ParameterChange {
            parent: None,
            update,
            guardrail: None,
        }
    }

    /// A payment to one account. A scenario fills in the guardrail.
    pub fn treasury_withdrawal(to: impl Into<RewardAccount>, lovelace: u64) -> Self {
        Self::TreasuryWithdrawals {
            withdrawals: [(to.into(), lovelace)].into(),
            guardrail: None,
        }
    }

    /// The script that runs when this action is proposed.
    pub fn guardrail(&self) -> Option<ScriptHash> {
        match self {
            Self::ParameterChange { guardrail, .. }
            | Self::TreasuryWithdrawals { guardrail, .. } => *guardrail,
            _ => None,
        }
    }
}
