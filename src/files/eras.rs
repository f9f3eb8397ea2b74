//! A network's era history, from cardano-cli or Ogmios.

use std::num::NonZeroU64;
use std::path::Path;

use minicbor::data::Type;

use super::cbor::decode_all;
use super::content::{Content, with_content};
use super::json::Json;
use super::{FileError, load};
use crate::types::cbor::{Decoded, Reader};
use crate::types::{Chain, Epoch, Era, NetworkId, Slot, Time};

const PICOSECONDS_IN_A_MILLISECOND: u128 = 1_000_000_000;

/// An era as the node sums it up.
struct Summary {
    /// Its time counts from the system start.
    era: Era,
    /// How many slots ahead the node can forecast.
    safe_zone: u64,
}

impl Chain {
    /// Loads the output of `cardano-cli query era-history` or of Ogmios's
    /// `queryLedgerState/eraSummaries`.
    ///
    /// Neither says which network it is, nor when that began: `system_start` is `systemStart` in
    /// the Shelley genesis file. The last era goes on for ever.
    ///
    /// # Errors
    /// If the history is malformed or empty, or an era does not start where the one before ends.
    pub fn load(
        path: impl AsRef<Path>,
        network: NetworkId,
        system_start: Time,
    ) -> Result<Self, FileError> {
        load(path.as_ref(), |bytes| {
            join(&with_content(bytes, summaries)?, network, system_start)
        })
    }
}

fn summaries(content: Content<'_>) -> Result<Vec<Summary>, FileError> {
    match content {
        Content::Json(eras) if eras.is_array() => {
            eras.array()?.into_iter().map(from_json).collect()
        }
        _ => decode_all(&content.bytes()?, "an era history", |input| {
            input.list(from_cbor)
        }),
    }
}

fn join(summaries: &[Summary], network: NetworkId, start: Time) -> Result<Chain, FileError> {
    let last = summaries
        .last()
        .ok_or_else(|| FileError::new("the history has no era"))?;
    let alone = |era| Chain::new(network, era, last.safe_zone);
    let mut eras: Vec<Era> = Vec::new();
    for (index, Summary { era, .. }) in summaries.iter().enumerate() {
        let millis = start.as_millis().saturating_add(era.start_time.as_millis());
        let era = Era {
            start_time: Time::from_millis(millis),
            ..*era
        };
        if let Some(&before) = eras.last() {
            let so_far = alone(before);
            if era.start_epoch < before.start_epoch
                || so_far.first_slot(era.start_epoch) != era.start_slot
                || so_far.time_of(era.start_slot) != era.start_time
            {
                let cause = "its first slot, time and epoch do not follow from the era before";
                return Err(FileError::new(cause).at(format!("era {index}")));
            }
            if (before.slot_length_ms, before.epoch_length)
                == (era.slot_length_ms, era.epoch_length)
            {
                continue;
            }
            // A test network passes through its early eras in no time.
            eras.pop_if(|before| before.start_slot == era.start_slot);
        }
        eras.push(era);
    }
    Ok(eras[1..].iter().copied().fold(alone(eras[0]), Chain::then))
}

fn from_json(json: Json<'_>) -> Result<Summary, FileError> {
    let positive = |json: Json<'_>| {
        NonZeroU64::new(json.integer()?).ok_or_else(|| json.expected("a length above zero"))
    };
    let (start, parameters) = (json.get("start")?, json.get("parameters")?.object()?);
    Ok(Summary {
        era: Era {
            start_slot: Slot(start.get("slot")?.integer()?),
            start_time: Time::from_secs(start.get("time")?.get("seconds")?.integer()?),
            start_epoch: Epoch(start.get("epoch")?.integer()?),
            slot_length_ms: positive(parameters.get("slotLength")?.get("milliseconds")?)?,
            epoch_length: positive(parameters.get("epochLength")?)?,
        },
        safe_zone: parameters
            .find("safeZone")
            .map_or(Ok(u64::MAX), Json::integer)?,
    })
}

/// `[[time, slot, epoch, ..], end, [epoch length, slot length, safe zone, ..]]`
fn from_cbor(input: &mut Reader<'_>) -> Decoded<Summary> {
    input.record(3, |input| {
        let (start_time, start_slot, start_epoch) = leading(input, |start| {
            Ok((time(start)?, Slot(start.u64()?), Epoch(start.u64()?)))
        })?;
        input.skip()?;
        leading(input, |input| {
            let (epoch_length, slot_length_ms) = (input.decode()?, input.decode()?);
            let safe_zone = leading(input, |zone| match zone.u8()? {
                0 => Ok(zone.u64()?),
                _ => Ok(u64::MAX),
            })?;
            let era = Era {
                start_slot,
                start_time,
                start_epoch,
                slot_length_ms,
                epoch_length,
            };
            Ok(Summary { era, safe_zone })
        })
    })
}

/// Reads the first items of an array, and passes over those that later nodes have added.
fn leading<'a, T>(
    input: &mut Reader<'a>,
    read: impl FnOnce(&mut Reader<'a>) -> Decoded<T>,
) -> Decoded<T> {
    let ((), whole) = input.spanned(|input| Ok(input.skip()?))?;
    input.set_position(whole.start);
    input.array()?;
    let found = read(input)?;
    if input.position() > whole.end {
        return Err(input.error("a list has too few items"));
    }
    input.set_position(whole.end);
    Ok(found)
}

/// Picoseconds, which outgrow 64 bits in seven months.
fn time(input: &mut Reader<'_>) -> Decoded<Time> {
    let picoseconds = if input.datatype()? == Type::Tag {
        input.expect_tag(2)?;
        (input.bytes()?.iter())
            .try_fold(0_u128, |sum, &byte| {
                Some(sum.checked_mul(256)? | u128::from(byte))
            })
            .ok_or_else(|| input.error("the time is out of range"))?
    } else {
        input.u64()?.into()
    };
    Ok(Time::from_millis(
        (picoseconds / PICOSECONDS_IN_A_MILLISECOND) as i128,
    ))
}
