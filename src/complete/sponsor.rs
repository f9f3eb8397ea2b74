//! The payer of last resort: it supplies ada only, sorts last, and is never a required signer.

use std::sync::LazyLock;

use crate::ledger::Ledger;
use crate::types::names::SPONSOR_ID_PREFIX;
use crate::types::{Key, OutRef, TxId, key};

// The name is one that no test would choose, so that no datum names the sponsor by accident.
static SPONSOR: LazyLock<Key> = LazyLock::new(|| key("(sponsor)"));

/// The key that pays for scenarios without [`paid_by`](crate::scenario::Scenario::paid_by), and
/// takes their change.
pub fn sponsor() -> &'static Key {
    &SPONSOR
}

/// Where the tokens of an implied burn come from.
pub(super) fn burn_input(ledger: &Ledger) -> OutRef {
    reserved(ledger, 0)
}

/// Where the sponsor's ada comes from.
pub(super) fn funds_input(ledger: &Ledger) -> OutRef {
    reserved(ledger, 1)
}

/// A fresh id for every transaction keeps their own ids apart, even if the scenarios are equal.
fn reserved(ledger: &Ledger, index: u16) -> OutRef {
    let mut id = [0; 32];
    id[..24].copy_from_slice(&SPONSOR_ID_PREFIX);
    id[24..].copy_from_slice(&ledger.history.transactions.to_be_bytes());
    OutRef {
        tx_id: TxId(id),
        index,
    }
}
