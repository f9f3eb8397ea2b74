//! What has been stated or committed on a ledger, which no later scenario may override.

use std::fmt;

use foldhash::fast::FixedState;
use imbl::GenericHashSet;
use imbl::shared_ptr::DefaultSharedPtr;

use crate::tx::{ActionId, Certificate};
use crate::types::{Credential, KeyHash, OutRef};

/// Something that can exist on a ledger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fact {
    /// An unspent output.
    Utxo(OutRef),
    /// A registered reward account.
    Account(Credential),
    /// A registered pool.
    Pool(KeyHash),
    /// A registered DRep.
    DRep(Credential),
    /// A committee member, by cold credential.
    CommitteeMember(Credential),
    /// An open proposal.
    Action(ActionId),
    /// The constitution's guardrail script.
    Guardrail,
    /// The last enacted action of its kind.
    Enacted(ActionId),
    /// The balance of the treasury.
    Treasury,
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Utxo(out_ref) => write!(f, "{out_ref:?}"),
            Self::Account(credential) => write!(f, "the reward account of {credential:?}"),
            Self::Pool(id) => write!(f, "the pool {id:?}"),
            Self::DRep(credential) => write!(f, "the DRep {credential:?}"),
            Self::CommitteeMember(cold) => write!(f, "the committee member {cold:?}"),
            Self::Action(id) => write!(f, "the open proposal {id:?}"),
            Self::Enacted(id) => write!(f, "the enacted action {id:?}"),
            Self::Treasury => f.write_str("the treasury's balance"),
            Self::Guardrail => f.write_str("the constitution's guardrail"),
        }
    }
}

impl Fact {
    /// What a certificate is about, and whether the certificate creates it.
    pub(crate) fn of(certificate: &Certificate) -> (Self, bool) {
        use Certificate::*;
        match certificate {
            Register { credential, .. } | RegisterAndDelegate { credential, .. } => {
                (Self::Account(*credential), true)
            }
            Unregister { credential, .. } | Delegate { credential, .. } => {
                (Self::Account(*credential), false)
            }
            RegisterPool(pool) => (Self::Pool(pool.id), true),
            RetirePool { pool, .. } => (Self::Pool(*pool), false),
            RegisterDRep { credential, .. } => (Self::DRep(*credential), true),
            UnregisterDRep { credential, .. } | UpdateDRep { credential, .. } => {
                (Self::DRep(*credential), false)
            }
            AuthorizeCommitteeHot { cold, .. } | ResignCommittee { cold, .. } => {
                (Self::CommitteeMember(*cold), false)
            }
        }
    }
}

/// The memory that keeps a spent given, a closed account or an expired proposal from coming back.
#[derive(Clone, Default)]
pub(crate) struct History {
    settled: GenericHashSet<Fact, FixedState, DefaultSharedPtr>,
    /// Until the clock is set or a transaction is committed, scenarios may move it.
    pub(crate) clock_is_set: bool,
    /// How many have been committed.
    pub(crate) transactions: u64,
}

impl History {
    /// Whether `fact`, if it is absent, must stay so.
    pub(crate) fn knows(&self, fact: Fact) -> bool {
        self.settled.contains(&fact)
    }

    pub(super) fn remember(&mut self, fact: Fact) {
        self.settled.insert(fact);
    }
}

/// No rule reads it, so ledgers that differ only here are the same.
impl PartialEq for History {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for History {}
