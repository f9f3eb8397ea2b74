//! The ledgers that a replay will hold, kept in step while recording.
//!
//! A step records only how its ledger differs from the one before. A test that goes back and forth
//! between snapshots far apart would write their whole distance each time, so those get a ledger
//! each.

use super::wire::Switch;
use crate::ledger::Ledger;

pub(crate) const MOST_LEDGERS: usize = 64;
/// The most differing entries between ledgers that count as the same one, moved on.
const NEAR: usize = 24;

#[derive(Default)]
pub(super) struct Ledgers {
    /// Each with the time of its last use.
    all: Vec<(Ledger, u64)>,
    present: usize,
    uses: u64,
}

impl Ledgers {
    /// Moves to the ledger from which `wanted` is quickest to reach, and says how.
    pub(super) fn approach(&mut self, wanted: &Ledger) -> Option<Switch> {
        let is_near = |(ledger, _): &(Ledger, u64)| {
            ledger.chain() == wanted.chain() && ledger.differences(wanted).nth(NEAR).is_none()
        };
        if self.all.get(self.present).is_none_or(is_near) {
            return None;
        }
        let near = self.all.iter().position(is_near);
        let to = near.unwrap_or_else(|| self.copy_present());
        self.present = to;
        Some(Switch {
            to,
            copy: near.is_none(),
        })
    }

    fn copy_present(&mut self) -> usize {
        let copy = self.all[self.present].clone();
        if self.all.len() < MOST_LEDGERS {
            self.all.push(copy);
            return self.all.len() - 1;
        }
        let stalest = (0..MOST_LEDGERS)
            .min_by_key(|&place| self.all[place].1)
            .unwrap_or_default();
        self.all[stalest] = copy;
        stalest
    }

    pub(super) fn present(&self) -> Option<&Ledger> {
        self.all.get(self.present).map(|(ledger, _)| ledger)
    }

    pub(super) fn replace_present(&mut self, ledger: Ledger) -> &mut Ledger {
        self.uses += 1;
        match self.all.get_mut(self.present) {
            Some(entry) => *entry = (ledger, self.uses),
            None => self.all.push((ledger, self.uses)),
        }
        &mut self.all[self.present].0
    }
}
