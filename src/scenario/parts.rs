//! What a scenario is made of.

use std::fmt;
use std::panic::Location;
use std::sync::Arc;

use super::{Expectation, Layout, Run};
use crate::context::Subject;
use crate::data::Data;
use crate::ledger::RuleSet;
use crate::tx::{ActionId, Body, Certificate, Metadata, Proposal, Vote, Voter};
use crate::types::{
    Address, Asset, Budget, Credential, KeyHash, OutRef, Output, ScriptHash, Time, Utxo,
};
use crate::validator::{Given, Validator};

/// The line of the test that stated something.
pub(crate) type Caller = &'static Location<'static>;

/// One transaction and what should become of it. Unless told otherwise, it should be accepted.
///
/// ```
/// use plutus_test::prelude::*;
///
/// let mut env = TestEnvironment::new();
/// let gift = Scenario::new().output(Output::to(key("friend")).lovelace(ada(5)));
/// env.run(gift.clone());
/// env.run(
///     gift.but(|s| s.edit_output(0, |output| output.lovelace(1)))
///         .expect_refused(Rule::MinAda),
/// );
/// ```
#[derive(Clone, Debug)]
#[must_use = "a scenario does nothing until an environment runs it"]
pub struct Scenario(pub(crate) Box<Parts>);

#[derive(Clone, Debug)]
pub(crate) struct Parts {
    pub(crate) origin: Caller,
    pub(crate) name: Option<Arc<str>>,
    /// A finished transaction, in place of everything that describes one.
    pub(crate) finished: Option<Arc<[u8]>>,
    /// The keys whose stand-ins in a finished transaction count as signatures.
    pub(crate) acting_as: Vec<KeyHash>,

    pub(crate) inputs: Vec<Input>,
    pub(crate) reference_inputs: Vec<Input>,
    pub(crate) outputs: Vec<Noted<Output>>,
    pub(crate) mints: Vec<Noted<(Asset, i128)>>,
    pub(crate) withdrawals: Vec<Noted<(Credential, u64)>>,
    pub(crate) certificates: Vec<Certificate>,
    pub(crate) votes: Vec<Noted<Ballot>>,
    pub(crate) proposals: Vec<Proposal>,
    pub(crate) signers: Vec<KeyHash>,
    pub(crate) valid_from: Option<Noted<Time>>,
    pub(crate) valid_before: Option<Noted<Time>>,
    pub(crate) metadata: Option<Metadata>,
    pub(crate) donation: u64,
    pub(crate) treasury: Option<u64>,
    pub(crate) datums: Vec<Data>,
    /// The validators that are meant to run.
    pub(crate) runs: Vec<ScriptUse>,
    /// Scripts for items that name none: native ones, or those of a finished transaction.
    pub(crate) scripts: Vec<Noted<Validator>>,

    pub(crate) payer: Option<Noted<Address>>,
    pub(crate) fee: Option<u64>,
    pub(crate) units: Vec<(Noted<Run>, Budget)>,
    pub(crate) collateral: Option<Vec<Input>>,
    pub(crate) withheld_signatures: Vec<KeyHash>,
    pub(crate) flagged_invalid: bool,
    pub(crate) body_edits: Vec<BodyEdit>,
    pub(crate) implies_state: bool,
    pub(crate) replacements: Vec<Noted<(ScriptHash, Validator)>>,

    pub(crate) waivers: RuleSet,
    pub(crate) allowances: Vec<Noted<Allowance>>,
    pub(crate) own_attacks: Vec<OwnAttack>,
    pub(crate) expectation: Expectation,
    /// The scenario that must pass first; see [`Scenario::but`].
    pub(crate) control: Option<Scenario>,
    /// The first builder call that made no sense, reported when the scenario runs.
    pub(crate) mistake: Option<Noted<String>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Noted<T> {
    pub(crate) value: T,
    pub(crate) at: Caller,
}

impl<T> Noted<T> {
    #[track_caller]
    pub(crate) fn here(value: T) -> Self {
        let at = Location::caller();
        Self { value, at }
    }
}

/// An output that a scenario can spend or read: a given, or one that is on the ledger.
///
/// It converts from an [`OutRef`], a [`Utxo`] and a [`Given`].
#[derive(Clone, Debug)]
pub struct Spendable(pub(crate) Source);

#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(crate) out_ref: OutRef,
    /// What to put on the ledger if the output has never been there.
    pub(crate) given: Option<Output>,
}

impl From<OutRef> for Spendable {
    fn from(out_ref: OutRef) -> Self {
        Self(Source {
            out_ref,
            given: None,
        })
    }
}

impl From<Utxo> for Spendable {
    fn from(Utxo { out_ref, output }: Utxo) -> Self {
        Self(Source {
            out_ref,
            given: Some(output),
        })
    }
}

impl From<&Utxo> for Spendable {
    fn from(utxo: &Utxo) -> Self {
        utxo.clone().into()
    }
}

impl<V> From<&Given<V>> for Spendable {
    fn from(given: &Given<V>) -> Self {
        given.output().clone().given_at(given.out_ref()).into()
    }
}

impl<V> From<Given<V>> for Spendable {
    fn from(given: Given<V>) -> Self {
        (&given).into()
    }
}

pub(crate) type Input = Noted<Source>;

/// A validator that the test means to run, with its redeemer.
#[derive(Clone, Debug)]
pub(crate) struct ScriptUse {
    pub(crate) subject: Subject,
    pub(crate) validator: Validator,
    pub(crate) redeemer: RedeemerSource,
    /// Whether the redeemer is meant to fit the validator's schema.
    pub(crate) redeemer_checked: bool,
    /// Whether the spent datum is meant to fit the validator's schema.
    pub(crate) datum_checked: bool,
    pub(crate) at: Caller,
}

#[derive(Clone)]
pub(crate) enum RedeemerSource {
    Fixed(Data),
    FromLayout(Arc<dyn Fn(&Layout<'_>) -> Data + Send + Sync>),
}

impl fmt::Debug for RedeemerSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(data) => data.fmt(f),
            Self::FromLayout(_) => f.write_str("a function of the layout"),
        }
    }
}

/// A change to the completed body.
#[derive(Clone)]
pub(crate) struct BodyEdit(pub(crate) Arc<dyn Fn(&mut Body) + Send + Sync>);

impl fmt::Debug for BodyEdit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an edit of the body")
    }
}

/// An attack whose finding the test accepts.
#[derive(Clone, Debug)]
pub(crate) struct Allowance {
    pub(crate) attack: &'static str,
    pub(crate) reason: Arc<str>,
}

/// An attack that the test adds.
#[derive(Clone)]
pub(crate) struct OwnAttack {
    pub(crate) name: &'static str,
    pub(crate) variants: Arc<dyn Fn(Scenario) -> Vec<Scenario> + Send + Sync>,
}

impl fmt::Debug for OwnAttack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Ballot {
    pub(crate) voter: Voter,
    pub(crate) action: ActionId,
    pub(crate) vote: Vote,
}

impl Scenario {
    /// An empty transaction that should be accepted.
    #[track_caller]
    pub fn new() -> Self {
        Self(Box::new(Parts {
            origin: Location::caller(),
            name: None,
            finished: None,
            acting_as: Vec::new(),
            inputs: Vec::new(),
            reference_inputs: Vec::new(),
            outputs: Vec::new(),
            mints: Vec::new(),
            withdrawals: Vec::new(),
            certificates: Vec::new(),
            votes: Vec::new(),
            proposals: Vec::new(),
            signers: Vec::new(),
            valid_from: None,
            valid_before: None,
            metadata: None,
            donation: 0,
            treasury: None,
            datums: Vec::new(),
            runs: Vec::new(),
            scripts: Vec::new(),
            payer: None,
            fee: None,
            units: Vec::new(),
            collateral: None,
            withheld_signatures: Vec::new(),
            flagged_invalid: false,
            body_edits: Vec::new(),
            implies_state: true,
            replacements: Vec::new(),
            waivers: RuleSet::default(),
            allowances: Vec::new(),
            own_attacks: Vec::new(),
            expectation: Expectation::default(),
            control: None,
            mistake: None,
        }))
    }

    /// An empty transaction with a name, which reports use for the step and for its outputs.
    #[track_caller]
    pub fn named(name: &str) -> Self {
        let mut scenario = Self::new();
        scenario.0.name = Some(name.into());
        scenario
    }

    /// A finished transaction, from the chain or from any off-chain builder. It is judged exactly
    /// as it is, signatures included, and takes expectations like any other scenario.
    #[track_caller]
    pub fn replay(cbor: impl AsRef<[u8]>) -> Self {
        let mut scenario = Self::new();
        scenario.0.finished = Some(cbor.as_ref().into());
        scenario
    }

    /// Runs `build` wherever the script with `hash` is needed, leaving the hash as it is. The
    /// replacement may use the whole transaction limit, and the report says that it ran.
    #[track_caller]
    pub fn replace_script(mut self, hash: ScriptHash, build: impl Into<Validator>) -> Self {
        self.0
            .replacements
            .retain(|earlier| earlier.value.0 != hash);
        self.0.replacements.push(Noted::here((hash, build.into())));
        self
    }

    /// Records a builder call that makes no sense.
    #[track_caller]
    pub(crate) fn mistake(mut self, message: impl Into<String>) -> Self {
        self.0.mistake.get_or_insert(Noted::here(message.into()));
        self
    }

    /// The validator's hash, or a record of why it has none.
    #[track_caller]
    pub(super) fn hash_of(&mut self, validator: &Validator) -> Option<ScriptHash> {
        match validator.script() {
            Ok(script) => Some(script.hash()),
            Err(error) => {
                self.0.mistake.get_or_insert(Noted::here(error.to_string()));
                None
            }
        }
    }
}

impl Default for Scenario {
    #[track_caller]
    fn default() -> Self {
        Self::new()
    }
}

impl Parts {
    /// Whether anything describes a transaction, which a finished one leaves no room for.
    pub(crate) fn describes_a_transaction(&self) -> bool {
        let listed = self.inputs.len()
            + self.reference_inputs.len()
            + self.outputs.len()
            + self.mints.len()
            + self.withdrawals.len()
            + self.certificates.len()
            + self.votes.len()
            + self.proposals.len()
            + self.signers.len()
            + self.datums.len()
            + self.units.len()
            + self.body_edits.len()
            + self.withheld_signatures.len();
        listed > 0
            || self.valid_from.is_some()
            || self.valid_before.is_some()
            || self.metadata.is_some()
            || self.donation > 0
            || self.treasury.is_some()
            || self.payer.is_some()
            || self.fee.is_some()
            || self.collateral.is_some()
            || self.flagged_invalid
    }
}
