//! A network's identity and calendar.

use std::num::NonZeroU64;
use std::sync::Arc;

use super::{Epoch, NetworkId, Slot, Time};

/// A stretch of a chain with one slot length and one epoch length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Era {
    /// Its first slot.
    pub start_slot: Slot,
    /// When that slot starts.
    pub start_time: Time,
    /// The epoch that starts with that slot.
    pub start_epoch: Epoch,
    /// Milliseconds in a slot.
    pub slot_length_ms: NonZeroU64,
    /// Slots in an epoch.
    pub epoch_length: NonZeroU64,
}

/// A network's id and the rule by which its slots become times and epochs.
///
/// The default is a test network that starts at POSIX 0, with mainnet's one-second slots and
/// five-day epochs.
///
/// ```
/// use plutus_test::types::{Chain, Slot, Time};
///
/// assert_eq!(Chain::default().time_of(Slot(2)), Time::from_secs(2));
/// assert_eq!(Chain::mainnet().time_of(Slot(4_492_800)), Time::from_secs(1_596_059_091));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chain {
    network: NetworkId,
    eras: Arc<[Era]>,
    stability_window: u64,
}

impl Chain {
    /// A chain of one era. The stability window, 3k/f, is in slots and sets how far ahead a
    /// script's validity bound may lie.
    pub fn new(network: NetworkId, era: Era, stability_window: u64) -> Self {
        Self {
            network,
            eras: [era].into(),
            stability_window,
        }
    }

    /// The same chain with a later era.
    #[must_use]
    pub fn then(mut self, era: Era) -> Self {
        self.eras = self.eras.iter().copied().chain([era]).collect();
        self
    }

    /// The main network.
    pub fn mainnet() -> Self {
        let byron = era(0, 1_506_203_091, 0, 20_000, 21_600);
        Self::new(NetworkId::Mainnet, byron, 129_600).then(era(
            4_492_800,
            1_596_059_091,
            208,
            1000,
            432_000,
        ))
    }

    /// The pre-production test network.
    pub fn preprod() -> Self {
        let byron = era(0, 1_654_041_600, 0, 20_000, 21_600);
        Self::new(NetworkId::Testnet, byron, 129_600).then(era(
            86_400,
            1_655_769_600,
            4,
            1000,
            432_000,
        ))
    }

    /// The preview test network.
    pub fn preview() -> Self {
        Self::new(
            NetworkId::Testnet,
            era(0, 1_666_656_000, 0, 1000, 86_400),
            25_920,
        )
    }

    /// The network id in its addresses.
    pub fn network(&self) -> NetworkId {
        self.network
    }

    /// Its eras, oldest first; there is at least one.
    pub fn eras(&self) -> &[Era] {
        &self.eras
    }

    /// The stability window in slots.
    pub fn stability_window(&self) -> u64 {
        self.stability_window
    }

    /// The era that `slot` falls in.
    pub fn era_of(&self, slot: Slot) -> &Era {
        self.era(|era| era.start_slot <= slot)
    }

    /// When `slot` starts.
    pub fn time_of(&self, slot: Slot) -> Time {
        let era = self.era_of(slot);
        let slots = i128::from(slot.0) - i128::from(era.start_slot.0);
        let elapsed = slots.saturating_mul(era.slot_length_ms.get().into());
        Time::from_millis(era.start_time.as_millis().saturating_add(elapsed))
    }

    /// The slot that `time` falls in, unless it is before the first or after the last.
    pub fn slot_at(&self, time: Time) -> Option<Slot> {
        let era = self.era(|era| era.start_time <= time);
        let elapsed = time.as_millis().checked_sub(era.start_time.as_millis())?;
        let slots = elapsed.div_euclid(era.slot_length_ms.get().into());
        u64::try_from(slots.checked_add(era.start_slot.0.into())?)
            .ok()
            .map(Slot)
    }

    /// The epoch that `slot` falls in.
    pub fn epoch_of(&self, slot: Slot) -> Epoch {
        let era = self.era_of(slot);
        let epochs = slot.0.saturating_sub(era.start_slot.0) / era.epoch_length;
        Epoch(era.start_epoch.0.saturating_add(epochs))
    }

    /// The first slot of `epoch`.
    pub fn first_slot(&self, epoch: Epoch) -> Slot {
        let era = self.era(|era| era.start_epoch <= epoch);
        let epochs = epoch.0.saturating_sub(era.start_epoch.0);
        Slot((era.start_slot.0).saturating_add(epochs.saturating_mul(era.epoch_length.get())))
    }

    /// The first slot whose time a node at `now` cannot forecast: the first epoch boundary that
    /// is at least a stability window ahead.
    pub fn horizon(&self, now: Slot) -> Slot {
        let reach = Slot(now.0.saturating_add(self.stability_window));
        let epoch = self.epoch_of(reach);
        match self.first_slot(epoch) {
            boundary if boundary == reach => boundary,
            _ => self.first_slot(Epoch(epoch.0.saturating_add(1))),
        }
    }

    fn era(&self, has_begun: impl Fn(&Era) -> bool) -> &Era {
        (self.eras.iter().rfind(|era| has_begun(era))).unwrap_or(&self.eras[0])
    }
}

impl Default for Chain {
    fn default() -> Self {
        Self::new(NetworkId::Testnet, era(0, 0, 0, 1000, 432_000), 129_600)
    }
}

fn era(slot: u64, seconds: u64, epoch: u64, slot_length_ms: u64, epoch_length: u64) -> Era {
    let positive = |number| NonZeroU64::new(number).expect("a preset's lengths are positive");
    Era {
        start_slot: Slot(slot),
        start_time: Time::from_secs(seconds),
        start_epoch: Epoch(epoch),
        slot_length_ms: positive(slot_length_ms),
        epoch_length: positive(epoch_length),
    }
}
