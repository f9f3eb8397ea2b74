//! What completion took for granted or added.

use crate::ledger::Fact;
use crate::types::{OutRef, Slot};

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
