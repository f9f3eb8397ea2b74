//! How each action fared over all stories.

use crate::outcome::{Outcome, Verdict};
use crate::wording::grouped;

/// What became of one step.
pub(super) enum Fate<'a> {
    Submitted {
        outcome: &'a Outcome,
        /// Whether the scenario says that it must fail, whatever the state.
        forbidden: bool,
    },
    Waited,
    Skipped,
}

#[derive(Clone, Default)]
pub(super) struct Counts {
    accepted: u64,
    rejected: u64,
    refused: u64,
    skipped: u64,
    waited: u64,
    forbidden: u64,
    /// What stopped the first transaction that was not accepted.
    first_obstacle: Option<String>,
}

impl Counts {
    pub(super) fn add(&mut self, fate: &Fate<'_>) {
        match *fate {
            Fate::Waited => self.waited += 1,
            Fate::Skipped => self.skipped += 1,
            Fate::Submitted { outcome, .. } if outcome.is_accepted() => self.accepted += 1,
            Fate::Submitted { outcome, forbidden } => {
                *(if outcome.verdict() == Verdict::Refused {
                    &mut self.refused
                } else {
                    &mut self.rejected
                }) += 1;
                self.forbidden += u64::from(forbidden);
                self.first_obstacle.get_or_insert_with(|| obstacle(outcome));
            }
        }
    }

    /// Why the action's steps prove nothing, if they do not.
    pub(super) fn problem(&self, name: &str) -> Option<String> {
        let failed = self.rejected + self.refused;
        match &self.first_obstacle {
            _ if self.accepted > 0 => None,
            None if self.waited > 0 => None,
            None => Some(format!("the action {name:?} never built a transaction")),
            Some(_) if self.forbidden == failed => None,
            Some(obstacle) => Some(format!(
                "the action {name:?} was never accepted; if it never should be, give its scenario \
                 `.expect_failure()`\nthe first time, {obstacle}"
            )),
        }
    }

    /// `40 accepted, 2 rejected`
    pub(super) fn show(&self) -> String {
        let only_waits = self.waited > 0 && self.accepted + self.rejected + self.refused == 0;
        let usual = [(self.accepted, "accepted"), (self.rejected, "rejected")]
            .into_iter()
            .filter(|_| !only_waits);
        let other = [
            (self.refused, "refused by the ledger"),
            (self.waited, "waited"),
            (self.skipped, "skipped"),
        ];
        let shown = usual.chain(other.into_iter().filter(|(count, _)| *count > 0));
        shown
            .map(|(count, what)| format!("{} {what}", grouped(count)))
            .collect::<Vec<_>>()
            .join(", ")
    }
}

/// The script or the rule that stopped a transaction.
pub(super) fn obstacle(outcome: &Outcome) -> String {
    match outcome.refusals().next() {
        Some(violation) => format!("the ledger refused it: {violation}"),
        None => outcome.headline(),
    }
}
