//! `plutus-test tx`

use std::fs;

use plutus_test::prelude::*;
use serde_json::{Value as Json, json};

use super::Desk;
use crate::contracts::*;

#[test]
fn tx_judges_a_transaction_and_its_scripts() {
    let (desk, bought) = Desk::with_export(TestEnvironment::new(), buy(PRICE));
    let line = "tx tx.json --utxos utxos.json --params params.json --network test";
    let judged = desk.json(0, line);
    assert_eq!(
        (&judged["accepted"], &judged["violations"]),
        (&json!(true), &json!([]))
    );
    let Budget { cpu, mem } = bought.budget();
    for (field, value) in [
        ("purpose", json!("spend")),
        ("index", json!(0)),
        ("ok", json!(true)),
        ("cpu", json!(cpu)),
        ("mem", json!(mem)),
    ] {
        assert_eq!(judged["scripts"][0][field], value);
    }

    let late = desk.json(1, &format!("{line} --slot 1500"));
    assert_eq!(
        (&late["accepted"], &late["violations"][0]["rule"]),
        (&json!(false), &json!("OutsideValidityInterval"))
    );
    desk.says(
        0,
        &format!("{line} --slot 1500 --scripts-only"),
        &["the other rules were not checked"],
    );
    desk.says(2, "tx tx.json --utxos utxos.json", &["add --network"]);
    desk.write("none.json", "{}");
    desk.says(
        1,
        "tx tx.json --utxos none.json --network test",
        &[
            "UnknownInput",
            &lot().out_ref().to_string(),
            "--utxos must hold every input",
        ],
    );
    desk.says(2, "tx utxos.json --utxos utxos.json", &["utxos.json"]);
}

#[test]
fn tx_runs_another_build_under_a_hash() {
    let (desk, _) = Desk::with_export(TestEnvironment::new(), buy(ada(2)).expect_failure());
    let line = "tx tx.hex --utxos utxos.json --network test";
    assert_eq!(desk.json(1, line)["scripts"][0]["ok"], false);
    desk.write("always.uplc", "(program 1.1.0 (lam context (con unit ())))");
    desk.says(
        0,
        &format!("{line} --override {}=always.uplc", market().hash()),
        &["always.uplc ran under the hash"],
    );
    desk.says(
        2,
        &format!("{line} --override {}=always.uplc", ticket().hash()),
        &["neither the transaction nor its inputs"],
    );
}

#[test]
fn tx_gives_a_blueprints_build_the_deployed_parameters() {
    let (desk, _) = Desk::with_export(TestEnvironment::new(), buy(ada(2)).expect_failure());
    desk.write(
        "traced.json",
        fs::read("examples/marketplace/plutus-traced.json").unwrap(),
    );
    let line = format!(
        "tx tx.json --utxos utxos.json --network test --override {}",
        market().hash()
    );
    desk.says(
        1,
        &format!("{line}=traced.json#market"),
        &["seller_paid", "Listing {"],
    );
    desk.says(
        2,
        &format!("{line}=traced.json"),
        &["FILE#NAME: market, ticket"],
    );
}

#[test]
fn tx_takes_the_reference_scripts_that_blockfrost_leaves_out() {
    let mut env = TestEnvironment::new();
    let reference = env.deploy(&market());
    let (desk, _) = Desk::with_export(env.clone(), buy(PRICE).reference_input(&reference));
    let exported: Json = fs::read_to_string(desk.path("utxos.json"))
        .unwrap()
        .parse()
        .unwrap();
    let entry = |(key, output): (&String, &Json)| {
        let (id, index) = key.split_once('#').unwrap();
        json!({
            "tx_hash": id,
            "output_index": index.parse::<u16>().unwrap(),
            "address": output["address"],
            "amount": [{ "unit": "lovelace", "quantity": output["value"]["lovelace"].to_string() }],
            "inline_datum": output["inlineDatumRaw"],
            "reference_script_hash": output["referenceScript"].is_object().then(|| market().hash().to_string()),
        })
    };
    desk.write(
        "blockfrost.json",
        exported
            .as_object()
            .unwrap()
            .iter()
            .map(entry)
            .collect::<Json>()
            .to_string(),
    );
    desk.write(
        "script.json",
        json!({ "cbor": hex::encode(market().script().unwrap().as_bytes()) }).to_string(),
    );
    let line = "tx tx.json --utxos blockfrost.json --network test";
    let (other, _) = Desk::with_export(env, buy(PRICE));
    desk.write("unreferring.json", fs::read(other.path("tx.json")).unwrap());
    desk.run(
        0,
        "tx unreferring.json --utxos blockfrost.json --network test --scripts-only",
    );
    desk.says(2, line, &["only by its hash", "--script"]);
    desk.says(
        0,
        &format!("{line} --script script.json"),
        &["a node would accept it"],
    );
}

#[test]
fn tx_runs_the_scripts_despite_a_surplus_witness_if_asked() {
    let surplus = buy(PRICE).witness_datum(7).waive(Rule::ExtraDatum);
    let (desk, _) = Desk::with_export(TestEnvironment::new(), surplus);
    let line = "tx tx.json --utxos utxos.json --network test";
    desk.says(1, line, &["because   ExtraDatum"]);
    desk.says(
        0,
        &format!("{line} --scripts-only"),
        &["ignored   ExtraDatum"],
    );
}

#[test]
fn tx_says_why_a_script_failed() {
    let (desk, _) = Desk::with_export(TestEnvironment::new(), buy(PRICE - 1).expect_failure());
    let line = "tx tx.json --utxos utxos.json --network test";
    let cause = "tx.outputs[0].lovelace (49,999,999) >= datum.1 (50,000,000) is False";
    desk.says(1, line, &[&format!("because   {cause}")]);
    assert_mentions(&desk.json(1, line)["scripts"][0]["because"], &[cause]);
}

#[test]
fn tx_gives_the_units_that_a_script_with_too_few_needs() {
    let draft = buy(PRICE).declare_units(&market(), Budget::default());
    let (desk, _) = Desk::with_export(TestEnvironment::new(), draft.expect_budget_exhausted());
    let line = "tx tx.json --utxos utxos.json --network test";
    let units = TestEnvironment::new().run(buy(PRICE)).budget();
    desk.says(1, line, &[&format!("spend[0] passes with {units}")]);
    let run = &desk.json(1, line)["scripts"][0];
    assert_eq!(
        (&run["ok"], &run["needs"]["cpu"]),
        (&json!(false), &json!(units.cpu))
    );
}

#[test]
fn tx_lists_what_it_takes_for_granted_on_mainnet() {
    let staking = fixture("staking").param(key("owner"));
    let closing = Scenario::new().withdraw(&staking, 7, ()).certify(
        &staking,
        Certificate::unregister(staking.credential()),
        (),
    );
    let vote = closing.signed_by(key("owner")).ballot(
        plutus_test::tx::Voter::DRep(key("drep").into()),
        ActionId::named("motion"),
        Vote::Yes,
    );
    let (desk, _) = Desk::with_export(TestEnvironment::mainnet(), vote);
    let assumed = [
        "mainnet, from the addresses",
        "built-in parameters",
        "(--slot)",
        "the reward account of",
        "the DRep",
        "the open proposal",
    ];
    desk.says(0, "tx tx.json --utxos utxos.json", &assumed);
}
