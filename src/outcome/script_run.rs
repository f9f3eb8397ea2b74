//! One script's run within a transaction.

use std::fmt;

use crate::context::Subject;
use crate::data::Data;
use crate::ledger::ScriptRun;
use crate::machine::{EvalError, can_trace};
use crate::scenario::FailureMode;
use crate::tx::Pointer;
use crate::types::{Budget, ScriptHash, names};
use crate::validator::{Schema, Validator};

/// One run of one script. It displays as `market/spend(lot#0)`.
#[derive(Clone, Debug)]
pub struct RunOutcome {
    pub(crate) run: ScriptRun,
    /// Its names and schemas, where the test gave them.
    pub(crate) validator: Option<Validator>,
    pub(crate) comparison: Option<Comparison>,
    /// The traces of the validator's traced build, if the test gave one.
    pub(crate) traced: Option<Vec<String>>,
}

/// What the second evaluator made of a run. A difference is an error, and so is not among these.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// It gave the same verdict, units and traces.
    Agreed,
    /// It cannot make this run, for this reason.
    NotCompared(String),
}

impl Comparison {
    /// What a report must say about the run of `subject`.
    pub(crate) fn caveat(&self, subject: impl fmt::Display) -> Option<String> {
        let Self::NotCompared(reason) = self else {
            return None;
        };
        Some(format!(
            "{subject} was not compared with the reference evaluator: {reason}"
        ))
    }
}

impl RunOutcome {
    /// The redeemer's purpose and index.
    pub fn pointer(&self) -> Pointer {
        self.run.pointer
    }

    /// What the script ran for.
    pub fn subject(&self) -> Subject {
        self.run.subject
    }

    /// The hash under which it ran.
    pub fn script_hash(&self) -> ScriptHash {
        self.run.hash
    }

    /// Why it failed, if it did.
    pub fn error(&self) -> Option<&EvalError> {
        self.run.evaluation.result.as_ref().err()
    }

    /// The units that it used, up to its failure if it failed.
    pub fn budget(&self) -> Budget {
        self.run.evaluation.budget
    }

    /// Its traces, in order: those of the [traced build](Validator::with_traced), if there is one.
    pub fn traces(&self) -> &[String] {
        self.traced.as_ref().unwrap_or(&self.run.evaluation.traces)
    }

    /// Whether the script that gave [`traces`](Self::traces) has any to give.
    pub(crate) fn can_trace(&self) -> bool {
        let traced = self.traced.as_ref().and(self.validator.as_ref());
        match traced.and_then(Validator::traced_script) {
            Some(Ok(script)) => can_trace(&script),
            _ => can_trace(&self.run.call.script),
        }
    }

    /// What the second evaluator made of it, if both ran.
    pub fn comparison(&self) -> Option<&Comparison> {
        self.comparison.as_ref()
    }

    /// How it failed. A script that could not even start has failed in none of these ways.
    pub(super) fn failure_mode(&self) -> Option<FailureMode> {
        match self.error()? {
            EvalError::BudgetExhausted { .. } => Some(FailureMode::BudgetExhausted),
            EvalError::NotUnit { .. } => Some(FailureMode::NonUnitResult),
            error => error.is_rejection().then_some(FailureMode::Error),
        }
    }

    pub(crate) fn datum_schema(&self) -> Option<Schema> {
        self.validator.as_ref()?.datum_schema()
    }

    pub(crate) fn redeemer_schema(&self) -> Option<Schema> {
        (self.validator.as_ref()?).redeemer_schema(self.run.pointer.purpose)
    }

    /// The redeemer as a test writes it.
    pub(crate) fn stated_redeemer(&self) -> Data {
        match &self.validator {
            Some(validator) => {
                validator.unwrap_redeemer(self.run.pointer.purpose, &self.run.redeemer)
            }
            None => self.run.redeemer.clone(),
        }
    }

    pub(crate) fn show_datum(&self) -> Option<String> {
        Some(show(self.run.datum.as_ref()?, self.datum_schema()))
    }

    pub(crate) fn show_redeemer(&self) -> String {
        show(&self.stated_redeemer(), self.redeemer_schema())
    }

    /// `spend(lot#0)`, `mint`
    pub(crate) fn show_purpose(&self) -> String {
        let purpose = self.run.pointer.purpose;
        match self.run.subject {
            Subject::Spend(input) => format!("{purpose}({input:?})"),
            Subject::Certify(index) | Subject::Propose(index) => format!("{purpose}({index})"),
            _ => purpose.to_string(),
        }
    }
}

pub(crate) fn show(data: &Data, schema: Option<Schema>) -> String {
    schema.map_or_else(|| names::show_data(data), |schema| schema.render(data))
}

impl fmt::Display for RunOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.validator {
            Some(validator) => f.write_str(validator.name())?,
            None => write!(f, "{:?}", self.run.hash)?,
        }
        write!(f, "/{}", self.show_purpose())
    }
}
