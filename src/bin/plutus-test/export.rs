//! `plutus-test export`

use std::path::{Path, PathBuf};

use plutus_test::env::{Export, ExportError};
use plutus_test::ledger::Ledger;
use plutus_test::trace::Trace;

use crate::terminal::{badge, inline, print, rows, shell_word};
use crate::{Fallible, Status};

/// Write a step of a trace as files for cardano-cli and `aiken tx simulate`
///
/// A transaction gives tx.json, utxos.json and params.json for cardano-cli, and tx.hex, inputs.hex
/// and outputs.hex for Aiken. Any other step gives the ledger's utxos.json and params.json.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  PLUTUS_TEST_RECORD=traces cargo test
  plutus-test export traces/buy.trace.json --step 2 buy")]
pub(crate) struct Options {
    /// A recorded test
    trace: PathBuf,
    /// The folder to write to; files of these names in it are replaced
    dir: PathBuf,
    /// The step's number, from 1; leave it out to see which are transactions [default: the only transaction]
    #[arg(long, value_name = "N")]
    step: Option<usize>,
}

pub(crate) fn run(options: &Options) -> Fallible<Status> {
    let trace = Trace::load(&options.trace)?;
    let step = options.step.map_or_else(|| only_transaction(&trace), Ok)?;
    let Export {
        outcome, ledger, ..
    } = match trace.export(step, &options.dir) {
        Err(ExportError::Replay(error)) if error.is_mismatch() => {
            print(format_args!("{} {error}", badge(Status::Failed)))?;
            return Ok(Status::Failed);
        }
        other => other?,
    };
    let details = match outcome {
        Some(outcome) => {
            rows(
                "units",
                outcome
                    .runs()
                    .iter()
                    .map(|run| format!("{run}   {}", run.budget())),
            ) + &rows("try", commands(&options.dir, &ledger))
        }
        None => rows(
            "note",
            ["it has no transaction, so there are only utxos.json and params.json"],
        ),
    };
    print(format_args!(
        "Wrote step {step} of {} to {}{details}",
        inline(trace.name()),
        inline(options.dir.display())
    ))?;
    Ok(Status::Passed)
}

fn only_transaction(trace: &Trace) -> Result<usize, String> {
    const MOST_LISTED: usize = 20;
    let transactions: Vec<_> = trace.transactions().take(MOST_LISTED + 1).collect();
    if let [(only, _)] = transactions[..] {
        return Ok(only);
    }
    let listed = transactions
        .iter()
        .enumerate()
        .map(|(place, (number, name))| match name {
            _ if place == MOST_LISTED => "…".into(),
            Some(name) => format!("{number} ({})", inline(name)),
            None => number.to_string(),
        });
    let listed = if transactions.is_empty() {
        "none".into()
    } else {
        listed.collect::<Vec<_>>().join(", ")
    };
    Err(format!(
        "say which step with --step N, from 1 to {}; transactions: {listed}",
        trace.step_count()
    ))
}

fn commands(folder: &Path, ledger: &Ledger) -> [String; 2] {
    let [json, tx, inputs, outputs] = ["tx.json", "tx.hex", "inputs.hex", "outputs.hex"]
        .map(|name| shell_word(&folder.join(name)));
    let era = ledger.chain().era_of(ledger.slot());
    let (time, slot, length) = (
        era.start_time.as_millis(),
        era.start_slot.0,
        era.slot_length_ms,
    );
    [
        format!("cardano-cli debug transaction view --tx-file {json}"),
        format!(
            "aiken tx simulate {tx} {inputs} {outputs} --zero-time {time} --zero-slot {slot} --slot-length {length}"
        ),
    ]
}
