//! `plutus-test eval`

use std::path::{Path, PathBuf};

use plutus_test::data::Data;
use plutus_test::explain::Explanation;
use plutus_test::files::is_blueprint;
use plutus_test::machine::{EvalError, Evaluation, Program, Term};
use plutus_test::types::{Budget, Language, Params};
use serde_json::json;

use crate::options::validator_in;
use crate::terminal::{badge, print, print_json, rows};
use crate::{Fallible, Status};

/// How many transactions' units a program may use unless told otherwise. An endless one must run
/// out of them before the machine runs out of memory.
const USUAL_TRANSACTIONS: Budget = Budget {
    cpu: 1_000,
    mem: 100,
};

/// Run a program on arguments, and show its result, units and traces
///
/// It passes if it ends without an error, whatever it returns. To judge a validator as a node
/// would, in a transaction, use `tx`.
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  plutus-test eval double.uplc --arg '(con integer 21)'
  plutus-test eval policy.plutus --arg '{"int":5}' --arg d87980 --json
  plutus-test eval plutus.json --validator market --arg operator.json --arg context.cbor"#)]
pub(crate) struct Options {
    /// UPLC text, flat or CBOR (binary or hex), a text envelope, `aiken export` output or a blueprint
    file: PathBuf,
    /// The next argument: Data as cardano-cli JSON or as CBOR in hex, a file with either, or a
    /// constant such as '(con integer 5)'
    #[arg(long = "arg", value_name = "DATA", allow_negative_numbers = true)]
    arguments: Vec<String>,
    /// Which of a blueprint's validators to run; its parameters are the first arguments
    #[arg(long, value_name = "NAME")]
    validator: Option<String>,
    /// The language, which decides builtins and costs [default: the file's, or else v3]
    #[arg(long, value_name = "VERSION", value_enum, ignore_case = true)]
    plutus: Option<Plutus>,
    /// Protocol parameters from cardano-cli, Blockfrost or Ogmios [default: mainnet's]
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    /// The most units that it may use, or `unlimited` [default: the CPU of 1,000
    /// transactions and the memory of 100]
    #[arg(long, value_name = "CPU,MEM", value_parser = parse_budget)]
    budget: Option<Budget>,
    /// Print JSON with `ok`, `cpu`, `mem`, `result`, `traces`, `error` and `because`
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Plutus {
    V1,
    V2,
    V3,
}

pub(crate) fn run(options: &Options) -> Fallible<Status> {
    let (program, stated) = load(options)?;
    let asked = options.plutus.map(|plutus| Language::ALL[plutus as usize]);
    if let Some((stated, asked)) = stated.zip(asked).filter(|(stated, asked)| stated != asked) {
        return Err(format!(
            "{} holds a {stated} script, but --plutus asks for {asked}",
            options.file.display()
        )
        .into());
    }
    let language = stated.or(asked).unwrap_or(Language::V3);
    let params = options
        .params
        .as_ref()
        .map_or_else(|| Ok(Params::mainnet()), Params::load)?;
    let arguments = (1..)
        .zip(&options.arguments)
        .map(|(place, text)| argument(text).map_err(|error| format!("argument {place}: {error}")));
    let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
    let raise = |limit: u64, times| limit.saturating_mul(times).min(Budget::UNLIMITED.cpu);
    let usual = Budget {
        cpu: raise(params.max_tx_units.cpu, USUAL_TRANSACTIONS.cpu),
        mem: raise(params.max_tx_units.mem, USUAL_TRANSACTIONS.mem),
    };

    let limit = options.budget.unwrap_or(usual);
    let evaluation = program.evaluate(&arguments, language, &params, limit);
    if let Err(undecided @ EvalError::Undecided(_)) = evaluation.result {
        return Err(undecided.into());
    }
    let why = Explanation::of_program(&evaluation, &program, &arguments, language, &params, limit);
    let status = Status::passed_if(evaluation.result.is_ok());
    if options.json {
        print_json(&json!({
            "ok": evaluation.result.is_ok(),
            "cpu": evaluation.budget.cpu,
            "mem": evaluation.budget.mem,
            "result": evaluation.result.as_ref().ok().map(ToString::to_string),
            "error": evaluation.result.as_ref().err().map(ToString::to_string),
            "because": why.as_ref().map(ToString::to_string),
            "traces": evaluation.traces,
        }))?;
    } else {
        let Evaluation {
            result,
            budget,
            traces,
        } = &evaluation;
        let details = [
            rows(
                "arguments",
                arguments.iter().map(|argument| format!("{argument:.200}")),
            ),
            rows("result", result.as_ref().ok()),
            rows("error", result.as_ref().err()),
            rows("because", why),
            rows("traces", traces),
            rows("note", note(&evaluation, &params)),
        ];
        let version = params.protocol_version.major;
        print(format_args!(
            "{} {language} at protocol version {version}   {budget}{}",
            badge(status),
            details.concat()
        ))?;
    }
    Ok(status)
}

fn load(options: &Options) -> Fallible<(Program, Option<Language>)> {
    let path = &options.file;
    if options.validator.is_none() {
        match Program::load_with_language(path) {
            Err(_) if is_blueprint(path) == Ok(true) => {}
            loaded => return Ok(loaded?),
        }
    }
    let script = validator_in(
        path,
        options.validator.as_deref(),
        "pick one with --validator",
    )?
    .unapplied_script()?;
    Ok((Program::of(&script)?, script.language()))
}

fn argument(text: &str) -> Fallible<Term> {
    let text = text.trim();
    let digits = text.trim_start_matches("0x");
    if text.starts_with('(') {
        Ok(text.parse()?)
    } else if text.starts_with('{') {
        Ok(text.parse::<Data>()?.into())
    } else if digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        let hint = |error| {
            format!("{error} (digits are CBOR in hex; the integer 5 is '{{\"int\":5}}' as Data)")
        };
        Ok(text.parse::<Data>().map_err(hint)?.into())
    } else if Path::new(text).exists() {
        Ok(Data::load(text)?.into())
    } else {
        let forms = r#"JSON such as '{"int":-5}', CBOR in hex such as d87980, or a constant such as '(con integer -5)'"#;
        Err(format!("there is no file {text:?}, and it is not {forms}").into())
    }
}

fn parse_budget(text: &str) -> Result<Budget, &'static str> {
    if text == "unlimited" {
        return Ok(Budget::UNLIMITED);
    }
    let units = text.split_once(',').and_then(|(cpu, mem)| {
        Some(Budget {
            cpu: cpu.trim().parse().ok()?,
            mem: mem.trim().parse().ok()?,
        })
    });
    units
        .filter(|units| units.fits_within(Budget::UNLIMITED))
        .ok_or("expected two numbers, as in 10000000000,14000000, or `unlimited`")
}

fn note(evaluation: &Evaluation, params: &Params) -> Option<String> {
    match &evaluation.result {
        Err(EvalError::BudgetExhausted { .. }) => Some("--budget sets the limit".into()),
        Ok(term) if term.is_function() => {
            Some("the result is a function: it waits for another --arg".into())
        }
        _ if evaluation.budget.fits_within(params.max_tx_units) => None,
        _ => Some(format!(
            "that is more than a transaction may use ({})",
            params.max_tx_units
        )),
    }
}
