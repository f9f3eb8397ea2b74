//! The part of a transaction that is signed.

use super::{Certificate, Proposal, Votes};
use crate::types::{Hash32, KeyHash, NetworkId, OutRef, Output, RewardAccount, Slot, Tokens};

/// A transaction's body. Collections are in the order that redeemer indices count in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Body {
    /// The outputs spent, sorted.
    pub inputs: Vec<OutRef>,
    /// The outputs read, sorted.
    pub reference_inputs: Vec<OutRef>,
    /// The outputs made.
    pub outputs: Vec<SizedOutput>,
    /// The fee in lovelace.
    pub fee: u64,
    /// The slots in which the transaction is valid.
    pub validity: Validity,
    /// The certificates, as written.
    pub certificates: Vec<Certificate>,
    /// The lovelace withdrawn from each account, sorted.
    pub withdrawals: Vec<(RewardAccount, u64)>,
    /// The tokens minted and burnt.
    pub mint: Tokens,
    /// The signatories that scripts see, sorted.
    pub required_signers: Vec<KeyHash>,
    /// The outputs forfeited if a script fails, sorted.
    pub collateral: Vec<OutRef>,
    /// The part of the collateral that comes back.
    pub collateral_return: Option<SizedOutput>,
    /// The stated collateral less its return.
    pub total_collateral: Option<u64>,
    /// The hash of the redeemers, datums and cost models.
    pub script_data_hash: Option<Hash32>,
    /// The hash of the auxiliary data.
    pub auxiliary_data_hash: Option<Hash32>,
    /// The stated network.
    pub network: Option<NetworkId>,
    /// The votes, sorted by voter.
    pub votes: Vec<Votes>,
    /// The proposals, as written.
    pub proposals: Vec<Proposal>,
    /// The stated balance of the treasury.
    pub treasury: Option<u64>,
    /// The lovelace given to the treasury.
    pub donation: u64,
}

/// An output with the length of its encoding, on which its minimum ada depends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SizedOutput {
    /// The output.
    pub output: Output,
    /// Its bytes in the transaction.
    pub size: usize,
}

/// The slots `start <= slot < end`; a missing bound is infinite.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Validity {
    /// The first valid slot.
    pub start: Option<Slot>,
    /// The first slot that is too late.
    pub end: Option<Slot>,
}

impl Validity {
    /// The last slot inside or, with no end, the first. From there a node can forecast both bounds.
    pub fn latest_bound(self) -> Option<Slot> {
        let last = self.end.map(|end| Slot(end.0.saturating_sub(1)));
        last.or(self.start)
    }

    /// Whether `slot` is inside.
    pub fn contains(self, slot: Slot) -> bool {
        self.start.is_none_or(|start| start <= slot) && self.end.is_none_or(|end| slot < end)
    }
}
