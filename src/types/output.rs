//! Transaction outputs and references to them.

use std::fmt;
use std::sync::Arc;

use super::{Address, Asset, Credential, DatumHash, Script, TxId, Value, blake2b_256, names};
use crate::data::{Data, ToData};

/// A reference to an output. The order is the ledger's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OutRef {
    /// The transaction that made the output.
    pub tx_id: TxId,
    /// Its place among that transaction's outputs.
    pub index: u16,
}

impl OutRef {
    /// A reference derived from `name`, the same in every run. Reports print it as `name#index`.
    pub fn named(name: &str, index: u16) -> Self {
        let tx_id = TxId(blake2b_256(&[b"plutus-test tx ", name.as_bytes()]));
        names::register(&tx_id.0, name);
        Self { tx_id, index }
    }
}

impl From<&OutRef> for OutRef {
    fn from(out_ref: &OutRef) -> Self {
        *out_ref
    }
}

/// Prints `id#index` with the id in hex.
impl fmt::Display for OutRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", self.tx_id, self.index)
    }
}

/// Prints `name#index`, as reports do.
impl fmt::Debug for OutRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}#{}", self.tx_id, self.index)
    }
}

/// What an output says about its datum.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Datum {
    /// It has none.
    #[default]
    None,
    /// It holds the datum's hash.
    Hash(DatumHash),
    /// It holds the datum itself.
    Inline(Data),
}

/// A transaction output.
///
/// An amount of ada that you state is never changed. With none stated, the output gets the least
/// that the ledger allows.
///
/// ```
/// use plutus_test::types::{Asset, Output, ada, key};
///
/// let payment = Output::to(key("seller")).lovelace(ada(50)).datum(42);
/// let gift = Output::to(key("friend")).token(Asset::foreign("gallery", "ART"), 1);
/// ```
#[derive(Clone)]
#[must_use]
pub struct Output {
    /// Who can spend it.
    pub address: Address,
    /// What it holds.
    pub value: Value,
    /// Its datum.
    pub datum: Datum,
    /// Its reference script.
    pub script: Option<Script>,
    /// False while the amount of ada is left to completion.
    pub(crate) lovelace_stated: bool,
    /// The datum behind [`Datum::Hash`], where the test gave it.
    pub(crate) preimage: Option<Data>,
    /// Why the datum does not fit the validator that made the output, which is a set-up error.
    pub(crate) datum_misfit: Option<Arc<String>>,
}

impl Output {
    /// An output to a key, a validator or any address, with no amount stated yet.
    pub fn to(address: impl Into<Address>) -> Self {
        Self {
            address: address.into(),
            value: Value::default(),
            datum: Datum::None,
            script: None,
            lovelace_stated: false,
            preimage: None,
            datum_misfit: None,
        }
    }

    /// States the amount of ada, in lovelace.
    pub fn lovelace(mut self, lovelace: u64) -> Self {
        self.value.lovelace = lovelace;
        self.lovelace_stated = true;
        self
    }

    /// States everything that the output holds.
    pub fn value(mut self, value: impl Into<Value>) -> Self {
        self.value = value.into();
        self.lovelace_stated = true;
        self
    }

    /// Adds tokens.
    pub fn token(mut self, asset: impl Into<Asset>, quantity: u64) -> Self {
        self.value = self.value.with(asset, quantity);
        self
    }

    /// Gives the address a staking credential.
    pub fn staked(mut self, credential: impl Into<Credential>) -> Self {
        self.address = self.address.staked(credential);
        self
    }

    /// Holds `datum` inline.
    pub fn datum(self, datum: impl ToData) -> Self {
        self.holding(Datum::Inline(datum.to_data()), None)
    }

    /// Holds the hash of `datum`. A transaction that makes, reads or spends the output carries
    /// the datum itself as a witness.
    pub fn datum_by_hash(self, datum: impl ToData) -> Self {
        let datum = datum.to_data();
        self.holding(Datum::Hash(DatumHash::of(&datum)), Some(datum))
    }

    /// Holds no datum.
    pub fn without_datum(self) -> Self {
        self.holding(Datum::None, None)
    }

    fn holding(mut self, datum: Datum, preimage: Option<Data>) -> Self {
        (self.datum, self.preimage, self.datum_misfit) = (datum, preimage, None);
        self
    }

    /// Carries a reference script.
    pub fn reference_script(mut self, script: impl Into<Script>) -> Self {
        self.script = Some(script.into());
        self
    }

    /// Makes it an output that exists before the test begins, at `name#0`.
    #[must_use = "a given enters the ledger only through a scenario or `env.give`"]
    pub fn given(self, name: &str) -> Utxo {
        self.given_at(OutRef::named(name, 0))
    }

    /// Makes it an output that exists before the test begins, at `out_ref`.
    #[must_use = "a given enters the ledger only through a scenario or `env.give`"]
    pub fn given_at(self, out_ref: OutRef) -> Utxo {
        Utxo {
            out_ref,
            output: self,
        }
    }

    /// The datum, if it is inline or the test gave the one behind its hash.
    pub fn datum_value(&self) -> Option<&Data> {
        match &self.datum {
            Datum::Inline(datum) => Some(datum),
            Datum::Hash(_) => self.preimage.as_ref(),
            Datum::None => None,
        }
    }
}

impl PartialEq for Output {
    fn eq(&self, other: &Self) -> bool {
        (&self.address, &self.value, &self.datum, &self.script)
            == (&other.address, &other.value, &other.datum, &other.script)
    }
}

impl Eq for Output {}

impl fmt::Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} at {:?}", self.value, self.address)?;
        match &self.datum {
            Datum::None => {}
            Datum::Hash(hash) => write!(f, ", datum hash {hash:?}")?,
            Datum::Inline(datum) => write!(f, ", {}", names::show_data(datum))?,
        }
        self.script
            .iter()
            .try_for_each(|script| write!(f, ", {script:?}"))
    }
}

/// An output with its reference.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Utxo {
    /// Where it is.
    pub out_ref: OutRef,
    /// What it is.
    pub output: Output,
}

impl Utxo {
    /// Where it is.
    pub fn out_ref(&self) -> OutRef {
        self.out_ref
    }
}

impl From<&Utxo> for Utxo {
    fn from(utxo: &Utxo) -> Self {
        utxo.clone()
    }
}

impl From<&Utxo> for OutRef {
    fn from(utxo: &Utxo) -> Self {
        utxo.out_ref
    }
}
