//! The script runs of real transactions, on our contexts and our machine.

use std::path::Path;

use plutus_test::data::Data;
use plutus_test::machine::{Program, Term};
use plutus_test::types::{Budget, Language, Params, Script};
use serde_json::Value as Json;

use crate::contexts::{Setting, language, number, pointer, protocol, text};
use crate::support::{Tally, bytes, files, folder, json};

#[test]
#[ignore = "needs the corpus"]
fn scripts() {
    let (mut tally, root) = (Tally::default(), folder("transactions"));
    for path in files(&root, "json") {
        let case = json(&path);
        let params = params(&root, &case);
        let Some(redeemers) = case["redeemers"].as_array() else {
            tally.record(path.display(), evaluated_by_a_node(&case, &params));
            continue;
        };
        let setting = Setting::read(&case);
        for redeemer in redeemers {
            let result = (setting.as_ref().map_err(text))
                .and_then(|setting| in_a_transaction(setting, redeemer, &params));
            tally.record(
                format_args!("{} {}", path.display(), pointer(redeemer)),
                result,
            );
        }
    }
    tally.finish("scripts");
}

fn params(root: &Path, case: &Json) -> Params {
    let path = root.join(case["params"].as_str().expect("a path"));
    let mut params = Params::load(path).expect("the corpus's parameters");
    params.protocol_version.major = protocol(case);
    params
}

fn units(json: &Json) -> Budget {
    let (cpu, mem) = (number(&json["steps"]), number(&json["mem"]));
    Budget { cpu, mem }
}

fn in_a_transaction(setting: &Setting, redeemer: &Json, params: &Params) -> Result<(), String> {
    let referenced = (setting.utxos.iter()).flat_map(|utxo| &utxo.output.script);
    let script = (setting.tx.witnesses().scripts.iter().chain(referenced))
        .find(|script| redeemer["script_hash"] == script.hash().to_string())
        .ok_or("no script has the hash")?;
    let language = script.language().ok_or("the script is native")?;
    let arguments = (setting.contexts()?.arguments(language, pointer(redeemer))).map_err(text)?;
    let declared = units(&redeemer["declared"]);
    let spent = run(script, arguments, params, declared)?;
    if redeemer["declared_is_exact"] == true {
        return agree(spent, declared);
    }
    agree(spent, units(&redeemer["cross_evaluated"]))
}

fn evaluated_by_a_node(case: &Json, params: &Params) -> Result<(), String> {
    let script = Script::plutus(language(&case["language"]), bytes(&case["script"]));
    let arguments = (case["arguments"].as_array().expect("a list").iter())
        .map(|argument| Data::from_cbor(&bytes(argument)).map_err(text))
        .collect::<Result<_, _>>()?;
    match run(&script, arguments, params, params.max_tx_units) {
        Ok(_) if case["success"] == false => Err("it passed".into()),
        Err(_) if case["success"] == false => Ok(()),
        spent => agree(spent?, units(&case["node_units"])),
    }
}

/// The units of a run that succeeds.
fn run(
    script: &Script,
    arguments: Vec<Data>,
    params: &Params,
    limit: Budget,
) -> Result<Budget, String> {
    let language = script.language().expect("a Plutus script");
    let arguments: Vec<_> = arguments.into_iter().map(Term::from).collect();
    let run = (Program::of(script).map_err(text)?).evaluate(&arguments, language, params, limit);
    let result = run.result.map_err(text)?;
    if language == Language::V3 && !result.is_unit() {
        return Err(format!("it returned {result}"));
    }
    Ok(run.budget)
}

fn agree(spent: Budget, expected: Budget) -> Result<(), String> {
    if spent != expected {
        return Err(format!("it spent {spent}, not {expected}"));
    }
    Ok(())
}
