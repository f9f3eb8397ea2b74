//! A Conway transaction with its original bytes.

mod body;
mod certificate;
mod governance;
mod witnesses;

pub use body::{Body, SizedOutput, Validity};
pub use certificate::{Certificate, DRep, Delegatee, Deposit, PoolParams};
pub(crate) use governance::ParamValue;
pub use governance::{ActionId, Anchor, GovAction, ParamsUpdate, Proposal, Vote, Voter, Votes};
pub use witnesses::{BootstrapWitness, KeyWitness, Pointer, Redeemer, WitnessDatum, Witnesses};
