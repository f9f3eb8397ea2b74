//! The validity interval (`Allegra.Rules.Utxo`).

use super::{Case, Findings};
use crate::types::Slot;

pub(in crate::ledger) fn check(case: &Case<'_>, found: &mut Findings) {
    let (validity, now) = (case.body.validity, case.ledger.slot());
    let chain = case.ledger.chain();
    let show = |slot: Slot| format!("{slot} ({})", chain.time_of(slot));
    if let Some(start) = validity.start {
        require!(
            found,
            start <= now,
            OutsideValidityInterval,
            "it is {}, but the transaction is valid only from {}",
            show(now),
            show(start)
        );
    }
    if let Some(end) = validity.end {
        require!(
            found,
            now < end,
            OutsideValidityInterval,
            "it is {}, but the transaction is valid only before {}",
            show(now),
            show(end)
        );
    }
}
