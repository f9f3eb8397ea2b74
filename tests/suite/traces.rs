//! Recording, replaying and exporting traces, and the second evaluator.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Output as Ran};

use plutus_test::env::Found;
use plutus_test::files::{load_transaction_cbor, load_utxos};
use plutus_test::ledger::{CommitteeMember, Depth};
use plutus_test::machine::Evaluator;
use plutus_test::outcome::Comparison;
use plutus_test::prelude::*;
use plutus_test::trace::{self, Role, Trace};
use plutus_test::tx::{DRep, Delegatee, Voter};
use plutus_test::types::{KeyHash, NetworkId};
use serde_json::{Value as Json, json};

use crate::contracts::*;

pub(crate) const FIXTURE: &str = "tests/fixtures/version-1.trace.json";

/// The trace of `test`, which must replay to the very ledger that the test ended with.
#[track_caller]
pub(crate) fn record(test: impl FnOnce(&mut TestEnvironment)) -> String {
    let (folder, mut env) = (tempfile::tempdir().unwrap(), TestEnvironment::new());
    let path = folder.path().join("test.trace.json");
    env.start_trace();
    test(&mut env);
    env.write_trace(&path);
    let replayed = Trace::load(&path).unwrap().replay().finish().unwrap();
    assert_eq!(replayed.ledger(), env.ledger());
    std::fs::read_to_string(path).unwrap()
}

fn open(json: &impl ToString) -> Trace {
    Trace::from_bytes(json.to_string().as_bytes()).unwrap()
}

pub(crate) fn recorded_buy() -> Json {
    record(|env| drop(env.run(buy(PRICE)))).parse().unwrap()
}

/// Every kind of step, and every part of the ledger.
fn story(env: &mut TestEnvironment) {
    let alice = env.wallet(
        "alice",
        Value::from(ada(200_000)).with(Asset::foreign("gallery", [0, 255]), 3),
    );
    env.give(
        Output::to(Address::from(key("far")).on(NetworkId::Mainnet))
            .datum_by_hash(7)
            .given("abroad"),
    );
    let reference = env.deploy(&market());
    env.invoke(buy(PRICE));
    env.simulate(&buy(ada(2))).unwrap();
    env.run(
        buy(PRICE)
            .but(|s| s.edit_output(0, |paid| paid.lovelace(PRICE - 1)))
            .expect_failure(),
    );
    env.run(buy(PRICE).reference_input(&reference));
    env.assert_spent(lot().out_ref());
    env.assert_unspent(reference.out_ref());
    env.assert_balance(key("seller"), PRICE);

    let riddle = traced_fixture("hashed_guess")
        .output_without_datum()
        .datum_by_hash(42)
        .given("riddle");
    env.run(
        Scenario::named("wrong guess")
            .spend(&riddle, 41)
            .expect_failure(),
    );
    env.run(
        Scenario::new()
            .output(Output::to(&alice).lovelace(1))
            .expect_refused(Rule::MinAda),
    );
    env.run(
        Scenario::named("dust")
            .output(Output::to(&alice).lovelace(1))
            .waive(Rule::MinAda),
    );
    env.run(Scenario::replay([0x80]).expect_refused(Rule::Decoding));
    env.run(
        Scenario::new()
            .input(Output::to(KeyHash([7; 28])).given("a stranger's"))
            .signed_by(&alice),
    );

    let to = Delegatee::Both(key("pool").hash(), DRep::Credential(key("drep").into()));
    env.run(Scenario::new().certificate(Certificate::delegate(&alice, to)));
    let action = env
        .run(
            Scenario::named("motion")
                .paid_by(&alice)
                .proposal(Proposal::new(GovAction::Info, &alice)),
        )
        .action_id(0);
    env.run(Scenario::new().ballot(Voter::DRep(key("drep").into()), action, Vote::Yes));
    let mut voted = env.ledger().proposal(action).unwrap().clone();
    voted
        .votes
        .insert(Voter::Pool(key("pool").hash()), Vote::Abstain);
    env.ledger_mut().set_proposal(action, voted);
    env.ledger_mut()
        .set_committee_member(key("member"), CommitteeMember::default());
    env.ledger_mut().set_treasury(5);
    env.set_guardrail(market().hash());
    env.edit_params(|params| params.max_tx_size += 1);
    env.advance_epochs(10);
    env.call(
        &Program::load("tests/contracts/fixtures/gcd.json").unwrap(),
        (12, 18),
    );
}

#[test]
fn a_story_replays_on_both_evaluators_and_records_the_same_each_time() {
    let text = record(story);
    assert_eq!(text, record(story));
    open(&text).replay().on(Evaluator::Both).finish().unwrap();
    open(&text)
        .replay()
        .on(Evaluator::Reference)
        .finish()
        .unwrap();
    assert_eq!(
        text.matches(&hex::encode(market().script().unwrap().as_bytes()))
            .count(),
        1
    );
    assert_mentions(
        &text,
        &[
            r#""lot#0""#,
            r#""script:market""#,
            r#""key:seller""#,
            "spend[0] with Buy",
            r#""acting_as""#,
        ],
    );
}

#[test]
fn the_version_1_fixture_still_replays() {
    Trace::load(FIXTURE)
        .unwrap()
        .replay()
        .finish()
        .unwrap()
        .assert_balance(key("seller"), PRICE);
}

#[test]
fn a_replay_speaks_in_the_authors_names_and_knows_each_steps_role() {
    let text = record(|env| {
        env.run(
            buy(PRICE)
                .but(|s| s.without_valid_before())
                .expect_failure(),
        );
        env.simulate(&buy(1)).unwrap();
        env.check(&buy(ada(2)), Depth::Run).unwrap_err();
    });
    let outcomes: Vec<_> = (open(&text).replay().map(Result::unwrap))
        .filter_map(|step| {
            if let Found::Transaction(outcome) = step.found {
                Some((step.role?, outcome))
            } else {
                None
            }
        })
        .collect();
    let roles: Vec<_> = outcomes.iter().map(|(role, _)| *role).collect();
    assert_eq!(
        roles,
        [
            Role::Control,
            Role::Expected,
            Role::Simulated,
            Role::Unexpected
        ]
    );
    assert_mentions(
        &outcomes[3].1,
        &[
            "market/spend(lot#0) rejected it",
            r#"Listing { seller: "seller""#,
        ],
    );
}

#[test]
fn a_replaced_script_replays() {
    let always = uplc(Language::V3, "(lam context (con unit ()))");
    record(|env| drop(env.run(buy(ada(2)).replace_script(market().hash(), always))));
}

#[test]
fn snapshots_far_apart_do_not_write_their_distance_again() {
    let size = |rounds| {
        let text = record(|env| {
            let mut other = env.clone();
            for round in 0..rounds {
                for (env, lovelace) in [(&mut *env, ada(2)), (&mut other, ada(3))] {
                    (0..4).for_each(|index| {
                        env.give(
                            Output::to(key("a"))
                                .lovelace(lovelace)
                                .given_at(OutRef::named("coin", 4 * round + index)),
                        )
                    });
                    env.assert_balance(key("a"), lovelace * 4 * u64::from(round + 1));
                }
            }
        });
        text.matches("coin#").count()
    };
    assert_eq!(size(40) - size(20), 2 * 4 * 20);
}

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

#[test]
fn writing_needs_something_to_have_been_recorded() {
    let (folder, mut env) = (tempfile::tempdir().unwrap(), TestEnvironment::new());
    let path = folder.path().join("empty.trace.json");
    assert_mentions(&panic_of(|| env.write_trace(&path)), &["start_trace"]);
    env.start_trace();
    assert_mentions(
        &panic_of(|| env.write_trace(&path)),
        &["would check nothing"],
    );
}

#[test]
fn an_exported_step_is_accepted_by_a_ledger_made_from_its_files() {
    let folder = tempfile::tempdir().unwrap();
    let trace = open(&recorded_buy());
    let recorded = trace.export(2, &folder).unwrap().outcome.unwrap();
    let file = |name| folder.path().join(name);
    let (params, utxos) = (
        Params::load(file("params.json")).unwrap(),
        load_utxos(file("utxos.json")).unwrap(),
    );
    let mut fork = TestEnvironment::fork(Chain::default(), params, utxos);
    assert_eq!(
        fork.submit_cbor(load_transaction_cbor(file("tx.json")).unwrap())
            .budget(),
        recorded.budget()
    );
    assert_mentions(&trace.export(3, &folder).unwrap_err(), &["steps 1 to 2"]);
}

#[test]
fn what_the_reference_cannot_run_is_never_agreement() {
    let program: Program =
        "(program 1.1.0 (lam context [(lam x (con unit ())) (con (array integer) [1])]))"
            .parse()
            .unwrap();
    let arrays = Validator::from_script("arrays", program.to_script(Language::V3).unwrap());
    let mint = Scenario::new().mint(&arrays, "A", 1, ());
    let mut env = TestEnvironment::new();
    env.set_evaluator(Evaluator::Both);
    assert_eq!(
        env.invoke(buy(PRICE)).runs()[0].comparison(),
        Some(&Comparison::Agreed)
    );
    let outcome = env.invoke(mint.clone());
    assert!(matches!(
        outcome.runs()[0].comparison(),
        Some(Comparison::NotCompared(_))
    ));
    assert_mentions(&outcome, &["arrays/mint was not compared"]);

    env.set_evaluator(Evaluator::Reference);
    assert_eq!(
        env.simulate(&buy(PRICE)).unwrap().budget(),
        TestEnvironment::new().run(buy(PRICE)).budget()
    );
    for scenario in [mint.clone(), mint.expect_failure()] {
        assert_mentions(&failure_in(&mut env, scenario), &["set-up", "no arrays"]);
    }
    assert_mentions(
        &panic_of(|| env.call_failing(&program, (1,))),
        &["no arrays"],
    );
}

/// Tests that the ones below run again, in a process of their own, with variables set.
mod subjects {
    use super::*;

    #[test]
    fn plain() {
        TestEnvironment::new().run(buy(PRICE));
        TestEnvironment::new().run(mint_ticket());
    }

    #[test]
    #[should_panic(expected = "rejected it")]
    fn failing() {
        TestEnvironment::new().run(buy(ada(2)));
    }

    #[cfg(feature = "proptest")]
    #[test]
    fn with_a_counterexample() {
        let property = plutus_test::harness::Property::new().seed(1);
        property
            .check(PRICE - 9..PRICE + 99, |_, paid| buy(paid))
            .unwrap_err();
    }

    #[cfg(feature = "proptest")]
    #[test]
    fn with_two_kinds_of_run() {
        let property = plutus_test::harness::Property::new().seed(1).cases(20);
        property
            .check(PRICE - 9..PRICE + 9, |_, paid| {
                buy(paid).expect_accepted_if(paid >= PRICE)
            })
            .unwrap();
    }

    #[scenario]
    fn attributed() -> Scenario {
        buy(PRICE)
    }
}

fn run_subjects(variable: &str, value: &Path, threads: &str) -> Ran {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .args(["traces::subjects::", "--test-threads", threads])
        .env(variable, value)
        .output()
        .unwrap()
}

#[test]
fn the_variable_records_each_test_in_a_file_of_its_own() {
    let recorded = ["1", "3"].map(|threads| {
        let folder = tempfile::tempdir().unwrap();
        assert!(
            run_subjects("PLUTUS_TEST_RECORD", folder.path(), threads)
                .status
                .success()
        );
        let read = |path: std::path::PathBuf| {
            (
                path.file_name().unwrap().to_owned(),
                std::fs::read_to_string(path).unwrap(),
            )
        };
        trace::find(&folder)
            .unwrap()
            .into_iter()
            .map(read)
            .collect::<BTreeMap<_, _>>()
    });
    assert!(recorded[0] == recorded[1]);
    let summary = |text| {
        let trace = open(text);
        trace.replay().finish().unwrap();
        format!("{} {}", trace.name(), trace.transactions().count())
    };
    let summaries: Vec<_> = recorded[0].values().map(summary).collect();
    let tests = [
        "attributed 1",
        "failing 1",
        "plain 2",
        "with_a_counterexample 1",
        "with_two_kinds_of_run 2",
    ];
    let tests = tests.map(|test| format!("suite::traces::subjects::{test}"));
    assert_eq!(
        summaries,
        tests[..if cfg!(feature = "proptest") { 5 } else { 3 }]
    );
}

#[test]
fn a_bad_value_of_either_variable_fails_the_tests() {
    for (variable, value, mention) in [
        ("PLUTUS_TEST_RECORD", "1", "it takes a folder"),
        ("PLUTUS_TEST_RECORD", "Cargo.toml", "not a folder"),
        (
            "PLUTUS_TEST_EVALUATOR",
            "bothh",
            "use own, reference or both",
        ),
    ] {
        let ran = run_subjects(variable, value.as_ref(), "1");
        assert_mentions(
            &String::from_utf8_lossy(&ran.stdout),
            &[variable, mention, "FAILED. 0 passed"],
        );
    }
}
