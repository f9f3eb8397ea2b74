//! The signatures, scripts, datums and redeemers that justify a body.

use std::fmt;

use crate::data::Data;
use crate::types::{Budget, DatumHash, Purpose, Script};

/// A transaction's witness set.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Witnesses {
    /// Signatures by ordinary keys.
    pub keys: Vec<KeyWitness>,
    /// Signatures for Byron addresses.
    pub bootstrap: Vec<BootstrapWitness>,
    /// Native and Plutus scripts, sorted by hash.
    pub scripts: Vec<Script>,
    /// Datums, sorted by hash, each once.
    pub datums: Vec<WitnessDatum>,
    /// Redeemers, sorted by pointer, each once.
    pub redeemers: Vec<Redeemer>,
}

/// A key's signature of the transaction id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KeyWitness {
    /// The verification key.
    pub key: [u8; 32],
    /// The signature.
    pub signature: [u8; 64],
}

/// A signature for a Byron address.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BootstrapWitness {
    /// The key and its signature.
    pub signed: KeyWitness,
    /// The key's chain code.
    pub chain_code: Vec<u8>,
    /// The address's attributes, as CBOR.
    pub attributes: Vec<u8>,
}

/// A datum among the witnesses.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WitnessDatum {
    /// The hash of its bytes as they arrived.
    pub hash: DatumHash,
    /// The datum.
    pub data: Data,
}

/// Which item of a transaction a redeemer is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pointer {
    /// The collection that the item is in.
    pub purpose: Purpose,
    /// Its position in the whole collection, items without scripts included.
    pub index: u32,
}

impl fmt::Display for Pointer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]", self.purpose, self.index)
    }
}

/// The argument and the budget for one script run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Redeemer {
    /// What the script runs for.
    pub pointer: Pointer,
    /// The argument.
    pub data: Data,
    /// The units declared and paid for.
    pub units: Budget,
}
