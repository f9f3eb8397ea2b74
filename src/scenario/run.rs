//! Naming script runs within a transaction.

use std::fmt;

use crate::context::Subject;
use crate::types::{OutRef, Purpose, ScriptHash, Utxo};
use crate::validator::{AsValidator, Given, Validator};

/// Picks script runs out of a transaction.
///
/// A spent output converts into the run that spends it, and a validator into all of its runs.
///
/// ```
/// use plutus_test::prelude::*;
///
/// plutus_test::blueprint!(mod app = "examples/marketplace/plutus.json");
///
/// let ticket = app::Ticket::new(key("organizer"));
/// let unsigned = Scenario::new().mint(&ticket, "TICKET", 1, ());
/// TestEnvironment::new().run(unsigned.expect_failure_of(Run::of(&ticket, Purpose::Mint)));
/// ```
#[derive(Clone, Debug)]
pub struct Run(Selector);

#[derive(Clone, Debug)]
enum Selector {
    Item(Subject),
    Validator(Validator, Option<Purpose>),
}

impl Run {
    /// The runs of `validator` for one purpose.
    pub fn of(validator: &impl AsValidator, purpose: Purpose) -> Self {
        Self(Selector::Validator(validator.validator(), Some(purpose)))
    }

    pub(crate) fn matches(&self, subject: &Subject, hash: ScriptHash) -> bool {
        match &self.0 {
            Selector::Item(item) => item == subject,
            Selector::Validator(validator, purpose) => {
                validator.script().is_ok_and(|script| script.hash() == hash)
                    && purpose.is_none_or(|purpose| purpose == subject.purpose())
            }
        }
    }

    /// Why the run could not be found.
    pub(crate) fn not_found(&self) -> String {
        match &self.0 {
            Selector::Validator(validator, _) if let Err(error) = validator.script() => {
                error.to_string()
            }
            _ => format!("the transaction never runs {self}"),
        }
    }
}

impl From<Subject> for Run {
    fn from(subject: Subject) -> Self {
        Self(Selector::Item(subject))
    }
}

impl From<OutRef> for Run {
    fn from(input: OutRef) -> Self {
        Subject::Spend(input).into()
    }
}

impl From<&Utxo> for Run {
    fn from(input: &Utxo) -> Self {
        input.out_ref.into()
    }
}

impl<V> From<&Given<V>> for Run {
    fn from(input: &Given<V>) -> Self {
        input.out_ref().into()
    }
}

impl<V: AsValidator> From<&V> for Run {
    fn from(validator: &V) -> Self {
        Self(Selector::Validator(validator.validator(), None))
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Selector::Item(subject) => write!(f, "the script for {subject}"),
            Selector::Validator(validator, None) => f.write_str(validator.name()),
            Selector::Validator(validator, Some(purpose)) => {
                write!(f, "{}/{purpose}", validator.name())
            }
        }
    }
}
