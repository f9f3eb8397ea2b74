//! What completion took for granted or added.

use std::fmt;

use crate::tx::ActionId;
use crate::types::{Credential, KeyHash, OutRef, Slot};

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

/// One thing that a scenario did not state and its transaction relies on. Reports list them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Assumption {
    /// It was put on the ledger before the transaction.
    Given(Fact),
    /// The clock was set to this slot.
    Clock(Slot),
    /// The output at this index stated no ada and got the minimum.
    MinAda(usize),
    /// The sponsor's input, put on the ledger and spent.
    SponsorInput(OutRef),
    /// An input chosen from the paying wallet.
    WalletInput(OutRef),
    /// The output at this index is change.
    Change(usize),
    /// The payer put up collateral.
    Collateral,
}
