//! The `plutus-test` command. Each verb has a file, with its options and a `run`.

mod eval;
mod export;
mod init;
mod options;
mod report;
mod run;
mod terminal;
mod tx;

use std::process::ExitCode;

use clap::Parser;

/// Test Cardano validators on an exact in-memory ledger, with no node.
#[derive(Parser)]
#[command(
    name = "plutus-test",
    version,
    after_help = "\
Examples:
  plutus-test init tests --blueprint plutus.json    start a test crate for your validators
  plutus-test run target/traces                     run the test files in a folder
  plutus-test report target/traces --mutants        see what recorded tests miss
  plutus-test tx tx.signed --utxos utxos.json       see what a node would say, and why
  plutus-test eval program.uplc --arg '{\"int\":5}'   run a program, and see its units

`plutus-test VERB --help` tells more.
The exit status is 0 for a pass, 1 for a failed verdict and 2 for bad input."
)]
enum Verb {
    Init(init::Options),
    Run(run::Options),
    Report(report::Options),
    Tx(tx::Options),
    Eval(eval::Options),
    Export(export::Options),
}

/// How a verb ended. The worst of several is the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Passed = 0,
    Failed = 1,
    BadInput = 2,
}

impl Status {
    fn passed_if(passed: bool) -> Self {
        if passed { Self::Passed } else { Self::Failed }
    }
}

/// An error is bad input: there is no verdict.
type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    let verb = Verb::parse();
    let status = plutus_test::env::check_variables()
        .map_err(Into::into)
        .and_then(|_| match verb {
            Verb::Init(options) => init::run(&options),
            Verb::Run(options) => run::run(&options),
            Verb::Report(options) => report::run(&options),
            Verb::Tx(options) => tx::run(&options),
            Verb::Eval(options) => eval::run(&options),
            Verb::Export(options) => export::run(&options),
        });
    let status = status.unwrap_or_else(|error| {
        terminal::complain(error);
        Status::BadInput
    });
    ExitCode::from(status as u8)
}
