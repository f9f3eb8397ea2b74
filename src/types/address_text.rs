//! Addresses, reward accounts and output references as people write them.

use std::fmt;
use std::str::FromStr;

use bech32::primitives::decode::CheckedHrpstring;
use bech32::{Bech32, Hrp};

use super::cbor::{Decoded, at_most};
use super::{Address, ByronAddress, DecodeError, NetworkId, OutRef, RewardAccount};
use crate::wording::start_of;

/// Decoding base58 takes quadratic time. Real Byron addresses have about a hundred characters.
const LONGEST_BASE58: u64 = 4096;

/// Reads bech32 (`addr1…`, `addr_test1…`), a Byron address in base58, or the bytes in hex.
impl FromStr for Address {
    type Err = DecodeError;

    fn from_str(text: &str) -> Decoded<Self> {
        parse(text, "an address", |text| match bytes_of(text, "addr") {
            Some(bytes) => Self::from_bytes(&bytes?),
            None => {
                at_most("its length", text.len() as u64, LONGEST_BASE58)?;
                (bs58::decode(text).into_vec().ok())
                    .and_then(|bytes| ByronAddress::from_bytes(&bytes).ok())
                    .map(Self::Byron)
                    .ok_or_else(|| DecodeError::new("expected addr1…, addr_test1…, base58 or hex"))
            }
        })
    }
}

/// Reads bech32 (`stake1…`, `stake_test1…`) or the bytes in hex.
impl FromStr for RewardAccount {
    type Err = DecodeError;

    fn from_str(text: &str) -> Decoded<Self> {
        parse(text, "a reward account", |text| {
            let unknown = || DecodeError::new("expected stake1…, stake_test1… or hex");
            Self::from_bytes(&bytes_of(text, "stake").ok_or_else(unknown)??)
        })
    }
}

/// Reads `id#index` with the id in hex.
impl FromStr for OutRef {
    type Err = DecodeError;

    fn from_str(text: &str) -> Decoded<Self> {
        parse(text, "an output reference", |text| {
            let parts = text.split_once('#').and_then(|(tx_id, index)| {
                let (tx_id, index) = (tx_id.parse().ok()?, index.parse().ok()?);
                Some(Self { tx_id, index })
            });
            parts.ok_or_else(|| {
                DecodeError::new("expected 64 hex digits, `#` and an index of at most 65535")
            })
        })
    }
}

/// Prints bech32, or base58 for a Byron address.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Byron(address) => f.write_str(&bs58::encode(&address.0).into_string()),
            Self::Shelley { .. } => write_bech32(f, "addr", &self.to_bytes()),
        }
    }
}

/// Prints bech32.
impl fmt::Display for RewardAccount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_bech32(f, "stake", &self.to_bytes())
    }
}

fn parse<T>(text: &str, what: &str, read: impl FnOnce(&str) -> Decoded<T>) -> Decoded<T> {
    read(text.trim()).map_err(|cause| {
        let shown = start_of(text, 120);
        DecodeError::new(format_args!("{shown:?} is not {what}: {cause}"))
    })
}

/// The bytes behind hex, or behind bech32 whose prefix starts with `stem`.
fn bytes_of(text: &str, stem: &str) -> Option<Decoded<Vec<u8>>> {
    if let Ok(bytes) = hex::decode(text) {
        return Some(Ok(bytes));
    }
    (text.get(..stem.len())?.eq_ignore_ascii_case(stem)).then(|| {
        let checked = CheckedHrpstring::new::<Bech32>(text).map_err(|_| {
            DecodeError::new("it fails the bech32 check, so a character is wrong or missing")
        })?;
        let bytes: Vec<u8> = checked.byte_iter().collect();
        match prefix(stem, &bytes) {
            expected if expected == checked.hrp() => Ok(bytes),
            expected => Err(DecodeError::new(format_args!(
                "its bytes need the prefix {expected}"
            ))),
        }
    })
}

fn prefix(stem: &str, bytes: &[u8]) -> Hrp {
    match bytes.first() {
        Some(header) if header & 1 == NetworkId::Mainnet as u8 => Hrp::parse_unchecked(stem),
        _ => Hrp::parse_unchecked(&format!("{stem}_test")),
    }
}

fn write_bech32(f: &mut fmt::Formatter<'_>, stem: &str, bytes: &[u8]) -> fmt::Result {
    bech32::encode_to_fmt::<Bech32, _>(f, prefix(stem, bytes), bytes).map_err(|_| fmt::Error)
}
