//! The ledger's state: parameters, clock, outputs and pots.

use std::fmt;
use std::sync::Arc;

use super::history::History;
use super::registry::Registry;
use super::utxo_set::{Filter, UtxoSet};
use super::{Fact, Pots};
use crate::types::{
    Address, Asset, Chain, Credential, Epoch, OutRef, Output, Params, Slot, Time, Utxo, Value,
};

/// The state of a Conway chain. A clone is a snapshot, and takes constant time.
///
/// ```
/// use plutus_test::ledger::Ledger;
/// use plutus_test::types::{Output, ada, key};
///
/// let mut ledger = Ledger::default();
/// let before = ledger.clone();
/// ledger.insert_utxo(Output::to(key("alice")).lovelace(ada(5)).given("savings"));
/// assert_eq!(ledger.balance(key("alice")).lovelace, ada(5));
/// assert_eq!(before.balance(key("alice")).lovelace, 0);
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Ledger {
    params: Arc<Params>,
    chain: Chain,
    slot: Slot,
    pub(super) utxos: UtxoSet,
    pub(super) registry: Registry,
    pub(super) pots: Pots,
    pub(crate) history: History,
}

impl Ledger {
    /// An empty ledger at the first slot of the chain's latest era.
    pub fn new(params: Params, chain: Chain) -> Self {
        Self {
            params: Arc::new(params),
            slot: chain.eras().last().map_or(Slot(0), |era| era.start_slot),
            chain,
            utxos: UtxoSet::default(),
            registry: Registry::default(),
            pots: Pots::default(),
            history: History::default(),
        }
    }

    /// The protocol parameters.
    pub fn params(&self) -> &Params {
        &self.params
    }

    pub(crate) fn shared_params(&self) -> Arc<Params> {
        self.params.clone()
    }

    /// Replaces the protocol parameters at once. Leaving protocol version 9 also clears each
    /// delegation to a DRep that is not registered, as that hard fork does.
    pub fn set_params(&mut self, params: Params) {
        if self.params.protocol_version.major == 9 && params.protocol_version.major > 9 {
            self.registry.clear_delegations_to_missing_dreps();
        }
        self.restore_params(params);
    }

    /// Replaces the protocol parameters and nothing else, for a state that was recorded whole.
    pub(crate) fn restore_params(&mut self, params: Params) {
        self.params = Arc::new(params);
    }

    /// The network and its calendar.
    pub fn chain(&self) -> &Chain {
        &self.chain
    }

    /// The slot in which the next transaction is judged.
    pub fn slot(&self) -> Slot {
        self.slot
    }

    /// The current epoch.
    pub fn epoch(&self) -> Epoch {
        self.chain.epoch_of(self.slot)
    }

    /// When the current slot started.
    pub fn now(&self) -> Time {
        self.chain.time_of(self.slot)
    }

    /// Sets the clock and nothing else; [`Ledger::advance_to`] lets the epochs pass too.
    pub fn set_slot(&mut self, slot: Slot) {
        self.slot = slot;
        self.history.clock_is_set = true;
    }

    /// Moves the clock without its counting as set.
    pub(crate) fn imply_slot(&mut self, slot: Slot) {
        self.slot = slot;
    }

    /// The output at `out_ref`, if it is unspent.
    pub fn utxo(&self, out_ref: impl Into<OutRef>) -> Option<&Output> {
        self.utxos.get(&out_ref.into())
    }

    /// Adds an output exactly as it is, in place of any at the same reference.
    pub fn insert_utxo(&mut self, mut utxo: Utxo) {
        utxo.output.address.default_network(self.chain.network());
        utxo.output.lovelace_stated = true;
        self.utxos.insert(utxo);
    }

    /// Takes an output away.
    pub fn remove_utxo(&mut self, out_ref: impl Into<OutRef>) -> Option<Output> {
        let out_ref = out_ref.into();
        let output = self.utxos.get(&out_ref)?.clone();
        self.utxos.remove(&out_ref);
        self.history.remember(Fact::Utxo(out_ref));
        Some(output)
    }

    /// The number of unspent outputs.
    pub fn utxo_count(&self) -> usize {
        self.utxos.len()
    }

    /// Every unspent output, oldest first.
    pub fn utxos(&self) -> impl Iterator<Item = &Utxo> {
        self.utxos.iter()
    }

    /// The outputs at exactly this address, staking part included, oldest first.
    pub fn utxos_at(&self, address: impl Into<Address>) -> Vec<Utxo> {
        self.select(Filter::Address(address.into()))
    }

    /// The outputs that `credential` can spend, whatever their staking part, oldest first.
    pub fn utxos_of(&self, credential: impl Into<Credential>) -> Vec<Utxo> {
        self.select(Filter::Payment(credential.into()))
    }

    /// The outputs that hold `asset`, oldest first.
    pub fn utxos_with(&self, asset: impl Into<Asset>) -> Vec<Utxo> {
        self.select(Filter::Asset(asset.into()))
    }

    /// [`Ledger::utxos_of`], one at a time and without copying.
    pub(crate) fn iter_utxos_of(&self, credential: Credential) -> impl Iterator<Item = &Utxo> {
        self.utxos.matching(Filter::Payment(credential))
    }

    /// Everything in the outputs that `credential` can spend.
    pub fn balance(&self, credential: impl Into<Credential>) -> Value {
        self.total_of(credential.into())
    }

    /// The treasury, fees and donations.
    pub fn pots(&self) -> Pots {
        self.pots
    }

    /// Replaces the treasury, fees and donations.
    pub fn set_pots(&mut self, pots: Pots) {
        self.pots = pots;
    }

    /// The lovelace in the treasury.
    pub fn treasury(&self) -> u64 {
        self.pots.treasury
    }

    /// Sets the lovelace in the treasury.
    pub fn set_treasury(&mut self, lovelace: u64) {
        self.pots.treasury = lovelace;
    }

    fn select(&self, filter: Filter) -> Vec<Utxo> {
        self.utxos.matching(filter).cloned().collect()
    }

    fn total_of(&self, credential: Credential) -> Value {
        let (mut lovelace, mut tokens) = (0_u64, Vec::new());
        for Utxo { output, .. } in self.iter_utxos_of(credential) {
            lovelace = lovelace.saturating_add(output.value.lovelace);
            let held = output.value.tokens.iter();
            tokens.extend(held.map(|(asset, quantity)| (asset.clone(), quantity)));
        }
        let tokens = tokens.into_iter().collect();
        Value { lovelace, tokens }
    }
}

/// An empty ledger with mainnet's parameters, on the default chain.
impl Default for Ledger {
    fn default() -> Self {
        Self::new(Params::default(), Chain::default())
    }
}

impl fmt::Debug for Ledger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 50;
        f.debug_struct("Ledger")
            .field("slot", &self.slot.0)
            .field("utxo_count", &self.utxo_count())
            .field("utxos", &self.utxos().take(SHOWN).collect::<Vec<_>>())
            .field("registry", &self.registry)
            .field("pots", &self.pots)
            .finish_non_exhaustive()
    }
}
