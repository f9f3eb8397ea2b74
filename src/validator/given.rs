//! Outputs that remember which validator holds them.

use std::fmt;

use super::{Arg, Spends, Validator};
use crate::types::{Asset, Credential, OutRef, Output, Script, Utxo, Value};

/// An output at a validator's address. It converts into an [`Output`], and
/// [`given`](Self::given) makes it something to spend.
#[derive(Clone)]
#[must_use]
pub struct Locked<V = Validator> {
    handle: V,
    output: Output,
    checked: bool,
}

impl<V: Spends> Locked<V> {
    /// An output at the address of `handle`, with no datum.
    ///
    /// # Panics
    /// If the validator has no script.
    #[track_caller]
    pub fn new(handle: V) -> Self {
        let output = Output::to(handle.validator().address());
        Self {
            handle,
            output,
            checked: true,
        }
    }

    /// Holds `datum` inline.
    pub fn datum<A: Arg<V::Datum>>(self, datum: A) -> Self {
        self.change(|output| output.datum(datum.into_data()))
            .checked_if(A::CHECKED)
    }

    /// Holds the hash of `datum`. A transaction that uses the output carries the datum itself.
    pub fn datum_by_hash<A: Arg<V::Datum>>(self, datum: A) -> Self {
        self.change(|output| output.datum_by_hash(datum.into_data()))
            .checked_if(A::CHECKED)
    }

    /// Only here is the validator known, if the output is one that is made or read and not spent.
    fn checked_if(mut self, checked: bool) -> Self {
        self.checked = checked;
        let validator = self.handle.validator();
        if checked
            && let Some((schema, datum)) = validator.datum_schema().zip(self.output.datum_value())
            && let Err(error) = schema.check(datum)
        {
            self.output.datum_misfit = Some(validator.misfit("datum", &error).into());
        }
        self
    }
}

impl<V> Locked<V> {
    /// Holds no datum.
    pub fn without_datum(self) -> Self {
        self.change(Output::without_datum)
    }

    /// States the amount of ada, in lovelace.
    pub fn lovelace(self, lovelace: u64) -> Self {
        self.change(|output| output.lovelace(lovelace))
    }

    /// States everything that the output holds.
    pub fn value(self, value: impl Into<Value>) -> Self {
        self.change(|output| output.value(value))
    }

    /// Adds tokens.
    pub fn token(self, asset: impl Into<Asset>, quantity: u64) -> Self {
        self.change(|output| output.token(asset, quantity))
    }

    /// Gives the address a staking credential.
    pub fn staked(self, credential: impl Into<Credential>) -> Self {
        self.change(|output| output.staked(credential))
    }

    /// Carries a reference script.
    pub fn reference_script(self, script: impl Into<Script>) -> Self {
        self.change(|output| output.reference_script(script))
    }

    /// Makes it an output that exists before the test begins, at `name#0`.
    #[must_use = "a given enters the ledger only through a scenario or `env.give`"]
    pub fn given(self, name: &str) -> Given<V> {
        self.given_at(OutRef::named(name, 0))
    }

    /// Makes it an output that exists before the test begins, at `out_ref`.
    #[must_use = "a given enters the ledger only through a scenario or `env.give`"]
    pub fn given_at(self, out_ref: OutRef) -> Given<V> {
        Given {
            out_ref,
            locked: self,
        }
    }

    fn change(self, change: impl FnOnce(Output) -> Output) -> Self {
        Self {
            output: change(self.output),
            ..self
        }
    }
}

impl<V> From<Locked<V>> for Output {
    fn from(locked: Locked<V>) -> Self {
        locked.output
    }
}

impl<V> fmt::Debug for Locked<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.output.fmt(f)
    }
}

/// An output that a scenario can spend, with the validator that holds it. The validator's type
/// decides which redeemers compile.
///
/// ```
/// use plutus_test::prelude::*;
///
/// plutus_test::blueprint!(mod app = "examples/marketplace/plutus.json");
///
/// let listing = app::Listing { seller: key("seller").into(), price: 50_000_000, expires: 2_000 };
/// let market = app::Market::new(key("operator"));
/// let lot = market.output(listing).lovelace(ada(3)).given("lot");
/// assert_eq!(lot.out_ref(), OutRef::named("lot", 0));
/// assert_eq!(lot.output().address, market.address());
/// ```
#[derive(Clone)]
pub struct Given<V = Validator> {
    out_ref: OutRef,
    locked: Locked<V>,
}

impl<V> Given<V> {
    /// A UTxO that `handle` holds. Its datum is taken as it is, whether or not it fits the schema.
    pub fn new(handle: V, utxo: impl Into<Utxo>) -> Self {
        let Utxo { out_ref, output } = utxo.into();
        Locked {
            handle,
            output,
            checked: false,
        }
        .given_at(out_ref)
    }

    /// Where it is.
    pub fn out_ref(&self) -> OutRef {
        self.out_ref
    }

    /// What it is.
    pub fn output(&self) -> &Output {
        &self.locked.output
    }

    /// The validator that holds it.
    pub fn handle(&self) -> &V {
        &self.locked.handle
    }

    /// Whether its datum is meant to fit the validator's schema.
    pub(crate) fn is_checked(&self) -> bool {
        self.locked.checked
    }
}

impl<V> From<&Given<V>> for OutRef {
    fn from(given: &Given<V>) -> Self {
        given.out_ref
    }
}

impl<V> From<&Given<V>> for Utxo {
    fn from(given: &Given<V>) -> Self {
        given.output().clone().given_at(given.out_ref)
    }
}

impl<V> From<Given<V>> for Utxo {
    fn from(given: Given<V>) -> Self {
        given.locked.output.given_at(given.out_ref)
    }
}

impl<V> fmt::Debug for Given<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {:?}", self.out_ref, self.locked)
    }
}
