//! Opening traces.

use std::fmt;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::wire::{self, Step, VERSION};
use crate::files::{self, FileError, cause_of, excerpt, text_of};
use crate::types::Params;
use crate::wording::Position;

/// The most bytes that a trace may have: 1 GiB.
pub const MAX_TRACE_SIZE: u64 = 1 << 30;

/// A recorded test.
pub struct Trace {
    pub(crate) file: wire::File,
    pub(crate) parameters: Vec<Params>,
}

impl Trace {
    /// How a trace's file name ends.
    pub const SUFFIX: &str = ".trace.json";

    /// Opens a trace.
    ///
    /// # Errors
    /// If it has an unknown field, lacks an expectation, checks nothing or is of a newer version.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        files::load_up_to(path.as_ref(), MAX_TRACE_SIZE, Self::from_bytes)
    }

    /// [`Trace::load`] for a file's content.
    ///
    /// # Errors
    /// As for [`Trace::load`].
    pub fn from_bytes(content: &[u8]) -> Result<Self, FileError> {
        let text = text_of(content)?;
        let file: wire::File =
            serde_json::from_str(&text).map_err(|error| why_not_a_trace(&text, &error))?;
        check_version(file.version)?;
        if !matches!(file.steps.first(), Some(Step::SetState(state)) if state.chain.is_some() && state.parameters.is_some())
        {
            return Err(FileError::new(
                "the first step must be a \"set_state\" with \"chain\" and \"parameters\"",
            ));
        }
        if !file.steps.iter().any(checks_something) {
            return Err(FileError::new(
                "the trace checks nothing: it has no transaction, call or check of the state",
            ));
        }
        let parameters = file
            .parameters
            .iter()
            .map(|json| read_parameters(json.get()))
            .collect::<Result<_, _>>()?;
        Ok(Self { file, parameters })
    }

    /// The name of the test that was recorded.
    pub fn name(&self) -> &str {
        &self.file.test
    }

    /// How many steps it has. They are numbered from 1.
    pub fn step_count(&self) -> usize {
        self.file.steps.len()
    }

    /// The number of each step that is a transaction, with its name if it has one.
    pub fn transactions(&self) -> impl Iterator<Item = (usize, Option<&str>)> {
        (1..)
            .zip(&self.file.steps)
            .filter_map(|(number, step)| match step {
                Step::Transaction(transaction) => Some((number, transaction.name.as_deref())),
                _ => None,
            })
    }
}

impl fmt::Debug for Trace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the trace of {:?}, {} steps",
            self.name(),
            self.step_count()
        )
    }
}

fn checks_something(step: &Step) -> bool {
    match step {
        Step::Call(_) | Step::Transaction(_) => true,
        Step::CheckState(check) => {
            check.utxos.len() + check.balances.len() + check.accounts.len() > 0
        }
        Step::SetState(_) | Step::AdvanceToSlot(_) | Step::SwitchLedger(_) => false,
    }
}

fn check_version(version: u64) -> Result<(), FileError> {
    match version {
        VERSION => Ok(()),
        0 => Err(FileError::new("there is no version 0 of the trace format")),
        _ => Err(FileError::new(format!(
            "the trace is of version {version}, and this release reads up to version {VERSION}; update plutus-test"
        ))),
    }
}

/// A newer version or another kind of file explains more than the first field that did not fit.
fn why_not_a_trace(text: &str, error: &serde_json::Error) -> FileError {
    #[derive(Deserialize)]
    struct Header {
        version: Option<u64>,
    }
    let misfit = || FileError::new(cause_of(error)).at(Position::from(error));
    match serde_json::from_str(text) {
        Ok(Header { version: None }) => {
            FileError::new("this is not a trace: it has no \"version\"")
        }
        Ok(Header {
            version: Some(version),
        }) => check_version(version).err().unwrap_or_else(misfit),
        Err(_) => misfit(),
    }
}

/// The parameters' own reader passes over what it does not know, as it must for other tools' files.
fn read_parameters(json: &str) -> Result<Params, FileError> {
    let invalid = |cause: &dyn fmt::Display| FileError::new(cause).at("\"parameters\"");
    let params = Params::from_bytes(json.as_bytes()).map_err(|error| invalid(&error.cause()))?;
    let written = params.to_json();
    if written.split_whitespace().eq(json.split_whitespace()) {
        return Ok(params);
    }
    let parse =
        |json| serde_json::from_str::<Value>(json).map_err(|error| invalid(&cause_of(&error)));
    match unknown_field(&parse(json)?, &parse(&written)?) {
        Some(field) => Err(invalid(&format_args!("unknown field `{}`", excerpt(field)))),
        None => Ok(params),
    }
}

fn unknown_field<'a>(given: &'a Value, known: &Value) -> Option<&'a str> {
    let known = known.as_object()?;
    given
        .as_object()?
        .iter()
        .find_map(|(key, value)| match known.get(key) {
            Some(known) => unknown_field(value, known),
            None => Some(key.as_str()),
        })
}
