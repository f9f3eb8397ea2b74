//! An in-memory Conway ledger: its state, and the rules by which a transaction changes it.

mod apply;
mod difference;
mod epochs;
mod history;
mod records;
mod registry;
mod rule;
mod rule_set;
mod rules;
mod runs;
mod state;
#[cfg(test)]
mod tests;
mod utxo_set;
mod validate;
mod violation;

pub(crate) use apply::Effects;
pub(crate) use difference::Entry;
pub use history::Fact;
pub use records::{
    Account, CommitteeMember, DRepState, MemberStatus, Pool, Pots, ProposalState, Roots,
};
pub use rule::{ParseRuleError, Rule};
pub use rule_set::RuleSet;
pub(crate) use rules::balance::imbalance;
pub(crate) use rules::fees::{min_fee, reference_script_bytes};
pub(crate) use rules::outputs::min_ada;
pub(crate) use rules::signatures::needed_keys;
pub use runs::ScriptRun;
pub(crate) use runs::script_calls;
pub use state::Ledger;
pub(crate) use validate::{Checks, validate};
pub use validate::{Depth, Judgement};
pub use violation::Violation;
