//! What is recorded replays, and what is exported loads.

use plutus_test::env::Found;
use plutus_test::files::{load_transaction_cbor, load_utxos};
use plutus_test::ledger::{CommitteeMember, Depth};
use plutus_test::machine::Evaluator;
use plutus_test::prelude::*;
use plutus_test::trace::{Role, Trace};
use plutus_test::tx::{DRep, Delegatee, Voter};
use plutus_test::types::{KeyHash, NetworkId};

use super::{open, record, recorded_buy};
use crate::contracts::*;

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
    let _ = env.call(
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
    Trace::load("tests/fixtures/version-1.trace.json")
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
