//! A trace that has been changed fails its replay, or does not open.

use plutus_test::prelude::*;
use plutus_test::trace::Trace;
use plutus_test::types::KeyHash;
use serde_json::{Value as Json, json};

use super::{open, record, recorded_buy};
use crate::contracts::*;

/// The error of the recorded buy's replay, with the value at `pointer` changed.
fn after_changing(pointer: &str, change: impl FnOnce(&Json) -> Json) -> String {
    let mut trace = recorded_buy();
    let value = trace.pointer_mut(pointer).unwrap();
    *value = change(value);
    open(&trace).replay().finish().unwrap_err().to_string()
}

fn with_a_digit_changed(digits: &Json, from_end: usize) -> Json {
    let mut digits = digits.as_str().unwrap().as_bytes().to_vec();
    let place = digits.len() - from_end;
    digits[place] = if digits[place] == b'0' { b'1' } else { b'0' };
    String::from_utf8(digits).unwrap().into()
}

#[test]
fn changing_a_unit_a_verdict_or_a_byte_fails_the_replay() {
    let cpu = after_changing("/steps/1/transaction/expect/runs/0/cpu", |cpu| {
        json!(cpu.as_u64().unwrap() + 1)
    });
    assert_mentions(
        &cpu,
        &["step 2 does not go as recorded", "runs[0].cpu: recorded "],
    );
    let verdict = after_changing("/steps/1/transaction/expect/verdict", |_| json!("rejected"));
    assert_mentions(
        &verdict,
        &[r#"verdict: recorded "rejected", found "accepted""#],
    );
    let traces = after_changing("/steps/1/transaction/expect/runs/0/traces", |_| {
        json!(["hello"])
    });
    assert_mentions(
        &traces,
        &[r#"runs[0].traces: recorded ["hello"], found []"#],
    );
    let witness = after_changing("/steps/1/transaction/cbor/0", |part| {
        with_a_digit_changed(part, 200)
    });
    assert_mentions(&witness, &["step 2", "digest: recorded"]);
    let datum = after_changing("/steps/0/set_state/utxos/lot#0/datum", |datum| {
        with_a_digit_changed(datum, 3)
    });
    assert_mentions(&datum, &["step 2", "digest: recorded"]);
    let code = after_changing("/scripts/market/code", |code| {
        with_a_digit_changed(code, 100)
    });
    assert_mentions(
        &code,
        &["step 2", r#"the script "market" has been changed"#],
    );
}

#[test]
fn signatures_are_verified_even_beside_a_key_that_was_acted_for() {
    let spend = Scenario::new()
        .input(Output::to(KeyHash([7; 28])).given("a stranger's"))
        .signed_by(key("alice"));
    let mut signature = String::new();
    let text =
        record(|env| signature = hex::encode(key("alice").sign(&env.run(spend).tx().id().0)));
    let forged = text.replace(&signature, &"ab".repeat(64));
    assert_mentions(
        &open(&forged).replay().finish().unwrap_err(),
        &["InvalidSignature"],
    );
}

#[test]
fn wildcards_match_any_value_but_not_a_missing_output() {
    let with_check = |check: Json| {
        let mut trace = recorded_buy();
        trace["steps"][1]["transaction"]["expect"]["runs"][0]["cpu"] = json!("*");
        trace["steps"]
            .as_array_mut()
            .unwrap()
            .push(json!({ "check_state": check }));
        open(&trace)
            .replay()
            .finish()
            .map(drop)
            .map_err(|error| error.to_string())
    };
    let paid = |lovelace: Json| json!({ "role": "expected", "balances": { "key:seller": { "lovelace": lovelace } } });
    assert_eq!(with_check(paid(json!("*"))), Ok(()));
    assert_eq!(with_check(paid(json!(PRICE))), Ok(()));
    assert_mentions(
        &with_check(paid(json!(5))).unwrap_err(),
        &[
            "step 3",
            "balances.key:seller.lovelace: recorded 5, found 50,000,000",
        ],
    );
    let unspent = json!({ "role": "expected", "utxos": { "lot#0": "*" } });
    assert_mentions(
        &with_check(unspent).unwrap_err(),
        &[r#"utxos.lot#0: recorded "*", found none"#],
    );
}

#[test]
fn a_file_that_is_not_exactly_a_trace_is_refused() {
    let buy = recorded_buy();
    let error = |change: &dyn Fn(&mut Json)| {
        let mut trace = buy.clone();
        change(&mut trace);
        Trace::from_bytes(format!("{trace:#}").as_bytes()).unwrap_err()
    };
    let without = |value: &mut Json, key| drop(value.as_object_mut().unwrap().remove(key));
    assert_mentions(
        &error(&|t| t["steps"][1]["transaction"]["expects"] = json!(1)),
        &["unknown field `expects`", "line "],
    );
    assert_mentions(
        &error(&|t| t["parameters"][0]["maxTxSise"] = json!(1)),
        &["unknown field `maxTxSise`"],
    );
    assert_mentions(
        &error(&|t| without(&mut t["steps"][1]["transaction"], "expect")),
        &["missing field `expect`"],
    );
    assert_mentions(
        &error(&|t| {
            without(
                &mut t["steps"][1]["transaction"]["expect"]["runs"][0],
                "mem",
            )
        }),
        &["missing field `mem`"],
    );
    assert_mentions(
        &error(&|t| (t["version"], t["new"]) = (json!(2), json!(0))),
        &["version 2", "update plutus-test"],
    );
    assert_mentions(
        &error(&|t| t["steps"].as_array_mut().unwrap().truncate(1)),
        &["checks nothing"],
    );
    assert_mentions(
        &Trace::load("examples/marketplace/plutus.json").unwrap_err(),
        &["plutus.json", "not a trace"],
    );

    let resaved = format!("\u{feff}{buy:#}").replace('\n', "\r\n");
    open(&resaved).replay().finish().unwrap();
}
