//! A step as the files that other tools read.

use std::path::Path;

use super::{Found, ReplayError};
use crate::files::{
    FileError, save_transaction_cbor, save_utxos, save_utxos_for_aiken, write_atomically,
};
use crate::ledger::Ledger;
use crate::outcome::Outcome;
use crate::trace::Trace;
use crate::types::{Params, Utxo};

/// Why a step was not exported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// The trace has no step of that number.
    #[error("there is no step {step}: the trace has steps 1 to {steps}")]
    NoSuchStep {
        /// The one asked for.
        step: usize,
        /// How many there are.
        steps: usize,
    },
    /// The replay up to it failed.
    #[error(transparent)]
    Replay(#[from] ReplayError),
    /// A file could not be written.
    #[error(transparent)]
    File(#[from] FileError),
}

/// What an export wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The transaction's outcome, unless the step has no transaction.
    pub outcome: Option<Outcome>,
    /// The ledger that the files were taken from, with its calendar and clock.
    pub ledger: Ledger,
}

impl Trace {
    /// Writes a step into `folder`, as [`TestEnvironment::export`] does. A step with no transaction
    /// gives `params.json`, and in `utxos.json` every output that is on the ledger after it.
    ///
    /// # Errors
    /// If there is no such step, the replay fails on the way, or a file cannot be written.
    ///
    /// [`TestEnvironment::export`]: super::TestEnvironment::export
    pub fn export(&self, step: usize, folder: impl AsRef<Path>) -> Result<Export, ExportError> {
        let steps = self.step_count();
        let mut replay = self.replay();
        let last = (replay.by_ref().take(if step <= steps { step } else { 0 }))
            .try_fold(None, |_, step| step.map(Some))?;
        let last = last.ok_or(ExportError::NoSuchStep { step, steps })?;
        match last.found {
            Found::Transaction(outcome) if outcome.tx.is_some() => {
                write_transaction(&outcome, last.ledger.params(), folder.as_ref())?;
                Ok(Export {
                    outcome: Some(*outcome),
                    ledger: last.ledger,
                })
            }
            _ => {
                let ledger = replay.ledger().clone();
                write_state(
                    &ledger.utxos().cloned().collect::<Vec<_>>(),
                    ledger.params(),
                    folder.as_ref(),
                )?;
                Ok(Export {
                    outcome: None,
                    ledger,
                })
            }
        }
    }
}

impl super::TestEnvironment {
    /// Writes an outcome's signed transaction, its inputs and this environment's parameters into
    /// `folder`: `tx.json`, `utxos.json` and `params.json` for cardano-cli, and `tx.hex`,
    /// `inputs.hex` and `outputs.hex` for `aiken tx simulate`.
    ///
    /// # Errors
    /// If the outcome's bytes are not a transaction, or a file cannot be written.
    pub fn export(&self, outcome: &Outcome, folder: impl AsRef<Path>) -> Result<(), FileError> {
        write_transaction(outcome, self.ledger.params(), folder.as_ref())
    }
}

fn write_transaction(outcome: &Outcome, params: &Params, folder: &Path) -> Result<(), FileError> {
    let tx = outcome
        .tx
        .as_ref()
        .ok_or_else(|| FileError::new("the bytes did not decode, so there is no transaction"))?
        .signed();
    save_transaction_cbor(folder.join("tx.json"), tx.as_cbor())?;
    write_atomically(&folder.join("tx.hex"), hex::encode(tx.as_cbor()).as_bytes())?;
    save_utxos_for_aiken(
        folder.join("inputs.hex"),
        folder.join("outputs.hex"),
        outcome.inputs(),
    )?;
    write_state(outcome.inputs(), params, folder)
}

fn write_state(utxos: &[Utxo], params: &Params, folder: &Path) -> Result<(), FileError> {
    save_utxos(folder.join("utxos.json"), utxos)?;
    write_atomically(&folder.join("params.json"), params.to_json().as_bytes())
}
