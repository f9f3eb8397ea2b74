//! An in-memory Conway ledger: its state, and the rules by which a transaction changes it.

mod epochs;
mod records;
mod registry;
mod rule;
mod state;
mod utxo_set;

pub use records::{
    Account, CommitteeMember, DRepState, MemberStatus, Pool, Pots, ProposalState, Roots,
};
pub use rule::{ParseRuleError, Rule, RuleSet, Violation};
pub use state::Ledger;
