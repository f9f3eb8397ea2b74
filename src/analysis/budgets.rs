//! What each test used, against the protocol's limits.

use super::{TestBudget, Usage};
use crate::env::{Found, ReplayedStep};
use crate::trace::Role;

impl TestBudget {
    pub(super) fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            ok: true,
            ..Self::default()
        }
    }

    pub(super) fn count(&mut self, step: &ReplayedStep) {
        self.ok &= step.role != Some(Role::Unexpected);
        let (units, tx) = match &step.found {
            _ if step.role == Some(Role::Control) => return,
            Found::Transaction(outcome) => (outcome.budget(), outcome.tx.as_ref()),
            Found::Call(call) => (call.evaluation.budget, None),
            Found::State => return,
        };
        let params = step.ledger.params();
        self.merge(&Self {
            name: String::new(),
            ok: true,
            steps: self.steps + 1,
            cpu: Usage {
                used: units.cpu,
                limit: params.max_tx_units.cpu,
            },
            mem: Usage {
                used: units.mem,
                limit: params.max_tx_units.mem,
            },
            size: Usage {
                used: tx.map_or(0, |tx| tx.size() as u64),
                limit: params.max_tx_size,
            },
            fee: tx.map_or(0, |tx| tx.body().fee),
        });
    }

    /// Keeps the worse of each figure.
    pub(super) fn merge(&mut self, other: &Self) {
        self.ok &= other.ok;
        self.steps = self.steps.max(other.steps);
        self.fee = self.fee.max(other.fee);
        for (ours, theirs) in [
            (&mut self.cpu, other.cpu),
            (&mut self.mem, other.mem),
            (&mut self.size, other.size),
        ] {
            if theirs.percent() >= ours.percent() {
                *ours = theirs;
            }
        }
    }
}
