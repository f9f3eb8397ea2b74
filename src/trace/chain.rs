//! A network and its calendar, to and from the file.

use super::{Invalid, wire};
use crate::types::{Chain, Epoch, Era, NetworkId, Slot, Time};

pub(super) fn write_chain(chain: &Chain) -> wire::Chain {
    let era = |era: &Era| wire::Era {
        start_slot: era.start_slot.0,
        start_time_ms: era.start_time.as_millis(),
        start_epoch: era.start_epoch.0,
        slot_length_ms: era.slot_length_ms,
        epoch_length: era.epoch_length,
    };
    wire::Chain {
        mainnet: chain.network() == NetworkId::Mainnet,
        stability_window: chain.stability_window(),
        eras: chain.eras().iter().map(era).collect(),
    }
}

pub(super) fn read_chain(chain: &wire::Chain) -> Result<Chain, Invalid> {
    const MOST_ERAS: usize = 1_000;
    let mut eras = chain.eras.iter().map(|era| Era {
        start_slot: Slot(era.start_slot),
        start_time: Time::from_millis(era.start_time_ms),
        start_epoch: Epoch(era.start_epoch),
        slot_length_ms: era.slot_length_ms,
        epoch_length: era.epoch_length,
    });
    let first = eras.next().filter(|_| chain.eras.len() <= MOST_ERAS);
    let first = first.ok_or(format!("a chain has from 1 to {MOST_ERAS} eras"))?;
    let network = if chain.mainnet {
        NetworkId::Mainnet
    } else {
        NetworkId::Testnet
    };
    Ok(eras.fold(
        Chain::new(network, first, chain.stability_window),
        Chain::then,
    ))
}
