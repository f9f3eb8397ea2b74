//! Certificates for accounts, pools, DReps and the committee.

use super::Anchor;
use crate::types::{Credential, Epoch, Hash32, KeyHash, Ratio, RewardAccount};

/// A deposit or refund stated in a certificate or proposal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Deposit {
    /// Whatever the ledger asks for. Completing a scenario replaces it with the amount.
    Due,
    /// This much lovelace, right or wrong.
    Of(u64),
}

impl Deposit {
    /// The stated amount. A finished transaction has no [`Deposit::Due`] left.
    pub(crate) fn lovelace(self) -> u64 {
        match self {
            Self::Due => 0,
            Self::Of(lovelace) => lovelace,
        }
    }
}

/// Whom an account's vote is delegated to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DRep {
    /// A registered representative.
    Credential(Credential),
    /// Always abstain.
    Abstain,
    /// Always vote no confidence.
    NoConfidence,
}

/// What a delegation certificate delegates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Delegatee {
    /// Stake, to a pool.
    Pool(KeyHash),
    /// The vote.
    DRep(DRep),
    /// Both.
    Both(KeyHash, DRep),
}

impl Delegatee {
    /// The pool, if stake is delegated.
    pub fn pool(self) -> Option<KeyHash> {
        match self {
            Self::Pool(pool) | Self::Both(pool, _) => Some(pool),
            Self::DRep(_) => None,
        }
    }

    /// The DRep, if the vote is delegated.
    pub fn drep(self) -> Option<DRep> {
        match self {
            Self::DRep(drep) | Self::Both(_, drep) => Some(drep),
            Self::Pool(_) => None,
        }
    }
}

/// What a pool registers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PoolParams {
    /// The hash of the operator's key.
    pub id: KeyHash,
    /// The hash of its VRF key.
    pub vrf: Hash32,
    /// The lovelace that the owners pledge.
    pub pledge: u64,
    /// The fixed cost for an epoch.
    pub cost: u64,
    /// The operator's share of the rewards.
    pub margin: Ratio,
    /// Where rewards and the deposit go.
    pub reward_account: RewardAccount,
    /// The owners, who must all sign; sorted.
    pub owners: Vec<KeyHash>,
    /// Each relay's CBOR.
    pub relays: Vec<Vec<u8>>,
    /// Where it describes itself.
    pub metadata: Option<PoolMetadata>,
}

/// A reference to a pool's description.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PoolMetadata {
    /// Where it is published.
    pub url: String,
    /// Its hash. Any length decodes, and a rule refuses one of over 32 bytes.
    pub hash: Vec<u8>,
}

/// A Conway certificate.
///
/// ```
/// use plutus_test::prelude::*;
///
/// let mut env = TestEnvironment::new();
/// env.run(Scenario::new().certificate(Certificate::register(key("ann"))));
/// assert!(env.ledger().account(key("ann")).is_some());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Certificate {
    /// Registers an account.
    Register {
        /// The account.
        credential: Credential,
        /// `None` is the older form, which needs no witness and runs no script.
        deposit: Option<Deposit>,
    },
    /// Closes an account.
    Unregister {
        /// The account.
        credential: Credential,
        /// `None` is the older form.
        refund: Option<Deposit>,
    },
    /// Delegates an account's stake or vote.
    Delegate {
        /// The account.
        credential: Credential,
        /// What is delegated, to whom.
        to: Delegatee,
    },
    /// Registers an account and delegates it.
    RegisterAndDelegate {
        /// The account.
        credential: Credential,
        /// What is delegated, to whom.
        to: Delegatee,
        /// The deposit.
        deposit: Deposit,
    },
    /// Registers a pool or changes its parameters.
    RegisterPool(Box<PoolParams>),
    /// Announces a pool's retirement.
    RetirePool {
        /// The pool.
        pool: KeyHash,
        /// The epoch at whose start it retires.
        epoch: Epoch,
    },
    /// Names the credential with which a committee member votes.
    AuthorizeCommitteeHot {
        /// The member.
        cold: Credential,
        /// The voting credential.
        hot: Credential,
    },
    /// Resigns from the committee.
    ResignCommittee {
        /// The member.
        cold: Credential,
        /// The reason.
        anchor: Option<Anchor>,
    },
    /// Registers a DRep.
    RegisterDRep {
        /// The DRep.
        credential: Credential,
        /// The deposit.
        deposit: Deposit,
        /// Its description.
        anchor: Option<Anchor>,
    },
    /// Retires a DRep.
    UnregisterDRep {
        /// The DRep.
        credential: Credential,
        /// The refund.
        refund: Deposit,
    },
    /// Changes a DRep's description and keeps it active.
    UpdateDRep {
        /// The DRep.
        credential: Credential,
        /// Its description.
        anchor: Option<Anchor>,
    },
}

impl Certificate {
    /// Registers an account, stating the deposit that is due.
    pub fn register(credential: impl Into<Credential>) -> Self {
        Self::Register {
            credential: credential.into(),
            deposit: Some(Deposit::Due),
        }
    }

    /// Closes an account, stating the refund that is due.
    pub fn unregister(credential: impl Into<Credential>) -> Self {
        Self::Unregister {
            credential: credential.into(),
            refund: Some(Deposit::Due),
        }
    }

    /// Delegates an account's stake or vote.
    pub fn delegate(credential: impl Into<Credential>, to: Delegatee) -> Self {
        Self::Delegate {
            credential: credential.into(),
            to,
        }
    }

    /// Registers a DRep, with the deposit that is due.
    pub fn register_drep(credential: impl Into<Credential>) -> Self {
        Self::RegisterDRep {
            credential: credential.into(),
            deposit: Deposit::Due,
            anchor: None,
        }
    }

    /// Retires a DRep, with the refund that is due.
    pub fn unregister_drep(credential: impl Into<Credential>) -> Self {
        Self::UnregisterDRep {
            credential: credential.into(),
            refund: Deposit::Due,
        }
    }

    /// The credential that must authorise the certificate (`Conway.TxCert`).
    pub fn witness(&self) -> Option<Credential> {
        match self {
            Self::Register { deposit: None, .. } => None,
            Self::Register { credential, .. }
            | Self::Unregister { credential, .. }
            | Self::Delegate { credential, .. }
            | Self::RegisterAndDelegate { credential, .. }
            | Self::RegisterDRep { credential, .. }
            | Self::UnregisterDRep { credential, .. }
            | Self::UpdateDRep { credential, .. }
            | Self::AuthorizeCommitteeHot {
                cold: credential, ..
            }
            | Self::ResignCommittee {
                cold: credential, ..
            } => Some(*credential),
            Self::RegisterPool(pool) => Some(pool.id.into()),
            Self::RetirePool { pool, .. } => Some((*pool).into()),
        }
    }
}
