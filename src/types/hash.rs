//! Blake2b hashes, one type for each thing that is hashed.

use std::fmt;
use std::str::FromStr;

use blake2::digest::consts::U28;
use blake2::{Blake2b, Blake2b256, Digest};

use super::names;
use crate::data::{Bytes, Data, DataError, FromData, ToData};
use crate::wording::start_of;

/// Blake2b-256 of the parts joined.
pub(crate) fn blake2b_256(parts: &[&[u8]]) -> [u8; 32] {
    let mut hasher = Blake2b256::new();
    parts.iter().for_each(|part| hasher.update(part));
    hasher.finalize().into()
}

/// Blake2b-224 of the parts joined.
pub(crate) fn blake2b_224(parts: &[&[u8]]) -> [u8; 28] {
    let mut hasher = Blake2b::<U28>::new();
    parts.iter().for_each(|part| hasher.update(part));
    hasher.finalize().into()
}

/// Text that is not a hash of the expected length.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("expected {digits} hex digits, found {text:?}")]
pub struct ParseHashError {
    digits: usize,
    text: String,
}

macro_rules! hashes {
    ($($(#[$doc:meta])* $name:ident $len:literal)*) => {$(
        $(#[$doc])*
        ///
        /// It displays as hex, and debug-prints as its name if it has one.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub [u8; $len]);

        impl $name {
            /// The hash with these bytes, if there is the right number of them.
            pub fn from_slice(bytes: &[u8]) -> Option<Self> {
                bytes.try_into().ok().map(Self)
            }
        }

        impl AsRef<[u8]> for $name {
            fn as_ref(&self) -> &[u8] {
                &self.0
            }
        }

        impl From<&$name> for $name {
            fn from(hash: &$name) -> Self {
                *hash
            }
        }

        impl From<$name> for Bytes {
            fn from(hash: $name) -> Self {
                hash.0.into()
            }
        }

        impl FromStr for $name {
            type Err = ParseHashError;

            fn from_str(text: &str) -> Result<Self, ParseHashError> {
                hex::FromHex::from_hex(text.trim()).map(Self).map_err(|_| ParseHashError {
                    digits: 2 * $len,
                    text: start_of(text, 80).into(),
                })
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&hex::encode(self.0))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&names::label(&self.0))
            }
        }

        impl ToData for $name {
            fn to_data(&self) -> Data {
                Data::bytes(self.0)
            }
        }

        impl FromData for $name {
            fn from_data(data: &Data) -> Result<Self, DataError> {
                Self::from_slice(&Bytes::from_data(data)?)
                    .ok_or_else(|| DataError::mismatch(concat!($len, " bytes"), data))
            }
        }
    )*};
}

hashes! {
    /// The hash of a verification key. A pool's id is one too.
    KeyHash 28
    /// The hash of a script. A token's policy id is one too.
    ScriptHash 28
    /// The hash of a transaction's body.
    TxId 32
    /// The hash of a datum's bytes.
    DatumHash 32
    /// Any other 32-byte hash: of auxiliary data, script data, an anchor or a VRF key.
    Hash32 32
}

impl DatumHash {
    /// The hash of `datum` in the `serialiseData` form.
    pub fn of(datum: &Data) -> Self {
        Self(blake2b_256(&[datum.as_cbor()]))
    }
}
