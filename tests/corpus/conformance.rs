//! The Plutus Core conformance suite: results and budgets, from text and from flat.

use plutus_test::machine::{MalformedScript, Program};
use plutus_test::types::{Budget, CostModel, Language, Params};
use serde_json::Value;

use crate::support::{self, Tally};

#[test]
#[ignore = "needs the corpus"]
fn conformance() {
    let saved =
        support::json(&support::folder("params/converted").join("mainnet-epoch-645-pv11.json"));
    let costs: Vec<i64> = serde_json::from_value(saved["costModels"]["PlutusV3"].clone()).unwrap();
    let mut params = Params::mainnet();
    params.protocol_version.major = 11;
    params.cost_models.set(Language::V3, CostModel::new(costs));

    let cases =
        std::fs::read_to_string(support::folder("conformance").join("cases.jsonl")).unwrap();
    let mut tally = Tally::default();
    for line in cases.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        tally.record(&case["name"], check_case(&case, &params));
    }
    tally.finish("conformance");
}

fn check_case(case: &Value, params: &Params) -> Result<(), String> {
    let from_text = case["text"].as_str().unwrap().parse::<Program>();
    if case["outcome"] == "parse-error" && from_text.is_ok() {
        return Err("the text parsed".into());
    }
    check_run(case, &from_text, params).map_err(|cause| format!("from text, {cause}"))?;
    if case["flat"].is_null() {
        return Ok(());
    }
    let flat = support::bytes(&case["flat"]);
    check_run(case, &Program::from_flat(&flat), params)
        .map_err(|cause| format!("from flat, {cause}"))?;
    match from_text.and_then(|program| program.to_flat()) {
        Ok(written) if written != flat => {
            Err(format!("the text encodes as {}", hex::encode(written)))
        }
        _ => Ok(()),
    }
}

fn check_run(
    case: &Value,
    program: &Result<Program, MalformedScript>,
    params: &Params,
) -> Result<(), String> {
    let program = match program {
        Ok(program) => program,
        Err(_) if case["outcome"] == "parse-error" => return Ok(()),
        Err(error) => return Err(format!("it did not load: {error}")),
    };
    let run = program.evaluate(&[], Language::V3, params, Budget::UNLIMITED);
    let result = match run.result {
        Ok(result) if case["outcome"] == "success" => result,
        Ok(result) => return Err(format!("it gave {result:.200}")),
        Err(error) if case["outcome"] == "success" => return Err(error.to_string()),
        Err(_) => return Ok(()),
    };
    // Printing names variables by depth, so equal text means equal up to names.
    let expected = case["result_text"].as_str().unwrap().parse::<Program>();
    let expected = expected
        .map_err(|error| format!("the expected result: {error}"))?
        .to_string();
    let expected = expected
        .splitn(3, ' ')
        .nth(2)
        .and_then(|body| body.strip_suffix(')'))
        .unwrap();
    if result.to_string() != expected {
        return Err(format!("it gave {result:.200}, not {expected:.200}"));
    }
    let budget = Budget {
        cpu: case["cpu"].as_u64().unwrap(),
        mem: case["mem"].as_u64().unwrap(),
    };
    if run.budget != budget {
        return Err(format!("it cost {}, not {budget}", run.budget));
    }
    Ok(())
}
