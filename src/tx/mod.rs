//! A Conway transaction with its original bytes.

mod auxiliary;
mod body;
mod certificate;
mod codec;
mod governance;
mod integrity;
mod metadata;
mod signing;
#[cfg(test)]
mod tests;
mod transaction;
mod update;
mod witnesses;

pub use auxiliary::AuxiliaryData;
pub use body::{Body, SizedOutput, Validity};
pub use certificate::{Certificate, DRep, Delegatee, Deposit, PoolMetadata, PoolParams};
pub(crate) use codec::{read_ratio, value_size};
pub use governance::{ActionId, Anchor, GovAction, Proposal, Vote, Voter, Votes, VotingProcedure};
pub use metadata::{Metadata, Metadatum};
pub use transaction::Transaction;
pub(crate) use update::ParamValue;
pub use update::ParamsUpdate;
pub use witnesses::{BootstrapWitness, KeyWitness, Pointer, Redeemer, WitnessDatum, Witnesses};
