//! Committing an accepted transaction (`Babbage.Rules.Utxo`, `Conway.Rules.Utxo`).

use super::registry::Registry;
use super::rules::collateral;
use super::{Fact, Ledger};
use crate::tx::Transaction;
use crate::types::OutRef;
use crate::types::names::SPONSOR_ID_PREFIX;

/// What validation worked out about the state after a transaction.
#[derive(Clone, Debug)]
pub(crate) struct Effects {
    /// `None` if the transaction leaves it as it is.
    pub(super) registry: Option<Box<Registry>>,
}

impl Ledger {
    /// Commits a transaction that was accepted in this very state at [`Depth::Run`].
    ///
    /// [`Depth::Run`]: super::Depth::Run
    pub(crate) fn apply(&mut self, tx: &Transaction, effects: Effects) {
        let body = tx.body();
        let (spent, made, first_index, fee, donation) = if tx.is_valid() {
            (&body.inputs, &body.outputs[..], 0, body.fee, body.donation)
        } else {
            let (returned, lost) = (
                body.collateral_return.as_slice(),
                collateral::forfeit(self, body),
            );
            (&body.collateral, returned, body.outputs.len(), lost, 0)
        };
        for out_ref in spent {
            self.utxos.remove(out_ref);
            // The sponsor's inputs are new for each transaction.
            if !out_ref.tx_id.0.starts_with(&SPONSOR_ID_PREFIX) {
                self.history.remember(Fact::Utxo(*out_ref));
            }
        }
        for certificate in body.certificates.iter().filter(|_| tx.is_valid()) {
            self.history.remember(Fact::of(certificate).0);
        }
        self.history.clock_is_set = true;
        self.history.transactions += 1;
        for (index, sized) in (first_index..).zip(made) {
            let index = u16::try_from(index).unwrap_or(u16::MAX);
            self.insert_utxo(sized.output.clone().given_at(OutRef {
                tx_id: tx.id(),
                index,
            }));
        }
        self.pots.fees = self.pots.fees.saturating_add(fee);
        self.pots.donations = self.pots.donations.saturating_add(donation);
        if let Some(registry) = effects.registry {
            self.registry = *registry;
        }
    }
}
