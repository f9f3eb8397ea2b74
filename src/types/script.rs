//! Scripts as the ledger holds them: bytes with a language and a hash.

use std::fmt;
use std::sync::Arc;

use super::{Address, Credential, ScriptHash, blake2b_224};

/// A Plutus ledger language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Language {
    /// Plutus V1.
    V1 = 1,
    /// Plutus V2.
    V2 = 2,
    /// Plutus V3.
    V3 = 3,
}

impl Language {
    /// Every language, oldest first.
    pub const ALL: &[Self] = &[Self::V1, Self::V2, Self::V3];
}

impl fmt::Display for Language {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PlutusV{}", *self as u8)
    }
}

/// Why a script runs. The order and numbers are those of redeemer tags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Purpose {
    /// Spending an output.
    Spend = 0,
    /// Minting or burning.
    Mint = 1,
    /// Publishing a certificate.
    Certify = 2,
    /// Withdrawing rewards.
    Withdraw = 3,
    /// Voting.
    Vote = 4,
    /// Proposing a governance action.
    Propose = 5,
}

impl Purpose {
    /// Every purpose, in the order of redeemer tags.
    pub const ALL: &[Self] = &[
        Self::Spend,
        Self::Mint,
        Self::Certify,
        Self::Withdraw,
        Self::Vote,
        Self::Propose,
    ];
}

impl fmt::Display for Purpose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Spend => "spend",
            Self::Mint => "mint",
            Self::Certify => "certify",
            Self::Withdraw => "withdraw",
            Self::Vote => "vote",
            Self::Propose => "propose",
        })
    }
}

/// A Plutus or native script, with its bytes exactly as they are hashed. Cloning is cheap.
#[derive(Clone)]
pub struct Script(Arc<Hashed>);

struct Hashed {
    language: Option<Language>,
    bytes: Box<[u8]>,
    hash: ScriptHash,
}

impl Script {
    /// A Plutus script from its flat encoding inside one CBOR byte string, as in a blueprint's
    /// `compiledCode`. The bytes are checked when the script is used.
    pub fn plutus(language: Language, cbor: impl Into<Box<[u8]>>) -> Self {
        Self::new(Some(language), cbor.into())
    }

    /// The caller has checked that a native script's bytes decode.
    pub(crate) fn new(language: Option<Language>, bytes: Box<[u8]>) -> Self {
        let prefix = language.map_or(0, |language| language as u8);
        let hash = ScriptHash(blake2b_224(&[&[prefix], &bytes]));
        Self(Arc::new(Hashed {
            language,
            bytes,
            hash,
        }))
    }

    /// The Plutus language, or `None` for a native script.
    pub fn language(&self) -> Option<Language> {
        self.0.language
    }

    /// The bytes that are hashed, and whose length counts towards reference fees.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0.bytes
    }

    /// The script's hash, which is also its policy id.
    pub fn hash(&self) -> ScriptHash {
        self.0.hash
    }
}

impl PartialEq for Script {
    fn eq(&self, other: &Self) -> bool {
        self.hash() == other.hash()
    }
}

impl Eq for Script {}

impl fmt::Debug for Script {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "script {:?}", self.hash())
    }
}

impl From<&Script> for Script {
    fn from(script: &Script) -> Self {
        script.clone()
    }
}

impl From<&Script> for Credential {
    fn from(script: &Script) -> Self {
        script.hash().into()
    }
}

impl From<&Script> for Address {
    fn from(script: &Script) -> Self {
        script.hash().into()
    }
}
