//! What a test has already stated or committed, which no later scenario may override.

use foldhash::fast::FixedState;
use imbl::GenericHashSet;
use imbl::shared_ptr::DefaultSharedPtr;

use super::{Fact, implied};
use crate::ledger::Ledger;
use crate::tx::Transaction;
use crate::types::Slot;
use crate::types::names::SPONSOR_ID_PREFIX;

/// The memory that keeps a spent given, a closed account or an expired proposal from coming back.
#[derive(Clone, Debug)]
pub(crate) struct Past {
    facts: GenericHashSet<Fact, FixedState, DefaultSharedPtr>,
    /// Where the clock stands while scenarios may still move it: until the test sets it or commits.
    pub(crate) free_clock: Option<Slot>,
    pub(super) transactions: u64,
}

impl Past {
    pub(crate) fn new(ledger: &Ledger) -> Self {
        Self {
            facts: GenericHashSet::default(),
            free_clock: Some(ledger.slot()),
            transactions: 0,
        }
    }

    pub(crate) fn knows(&self, fact: &Fact) -> bool {
        self.facts.contains(fact)
    }

    pub(crate) fn remember(&mut self, fact: Fact) {
        self.facts.insert(fact);
    }

    pub(crate) fn commit(&mut self, tx: &Transaction) {
        let body = tx.body();
        let spent = if tx.is_valid() {
            &body.inputs
        } else {
            &body.collateral
        };
        for input in spent
            .iter()
            .filter(|input| !input.tx_id.0.starts_with(&SPONSOR_ID_PREFIX))
        {
            self.remember(Fact::Utxo(*input));
        }
        for certificate in body.certificates.iter().filter(|_| tx.is_valid()) {
            self.remember(implied::subject_of(certificate).0);
        }
        self.free_clock = None;
        self.transactions += 1;
    }

    /// Notes what the end of an epoch can take away.
    pub(crate) fn before_epoch_change(&mut self, ledger: &Ledger) {
        let actions = ledger.proposals().map(|(id, _)| Fact::Action(id));
        self.facts
            .extend(actions.chain(ledger.pools().map(|(id, _)| Fact::Pool(id))));
    }
}
