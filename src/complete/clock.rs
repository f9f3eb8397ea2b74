//! Validity bounds as slots, and the clock that they imply.

use super::draft::Draft;
use super::{Assumption, SetupError};
use crate::ledger::Depth;
use crate::scenario::Noted;
use crate::tx::Validity;
use crate::types::{Chain, Slot, Time};

impl Draft<'_> {
    pub(super) fn state_validity(&mut self) -> Result<(), SetupError> {
        let slot = |bound: &Option<Noted<Time>>| {
            (bound
                .as_ref()
                .map(|bound| slot_starting_at(self.ledger.chain(), bound)))
            .transpose()
        };
        let (start, end) = (
            slot(&self.parts.valid_from)?,
            slot(&self.parts.valid_before)?,
        );
        self.body.validity = Validity { start, end };
        let implied = self.body.validity.latest_bound();
        if let Some(slot) = implied
            && self.depth == Depth::Run
            && !self.ledger.history.clock_is_set
        {
            self.ledger.imply_slot(slot);
            self.assumptions.push(Assumption::Clock(slot));
        }
        Ok(())
    }
}

/// Rounding would move the boundary under test, so only the start of a slot will do.
fn slot_starting_at(chain: &Chain, bound: &Noted<Time>) -> Result<Slot, SetupError> {
    let time = bound.value;
    let Some(slot) = chain.slot_at(time) else {
        let first = chain.time_of(Slot(0));
        let problem = format!("no slot holds the bound {time}: the chain starts at {first}");
        return Err(SetupError::new(bound.at, problem));
    };
    if chain.time_of(slot) == time {
        return Ok(slot);
    }
    let next = Slot(slot.0.saturating_add(1));
    Err(SetupError::new(
        bound.at,
        format!(
            "the bound {time} lies between {slot} ({}) and {next} ({}); a transaction can state \
             only one of those",
            chain.time_of(slot),
            chain.time_of(next)
        ),
    ))
}
