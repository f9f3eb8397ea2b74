//! What completion adds to a scenario, and what it must never do.

use plutus_test::complete::sponsor;
use plutus_test::prelude::*;
use plutus_test::tx::Metadata;
use plutus_test::types::Slot;

use crate::contracts::*;

fn pay(name: &str, lovelace: u64) -> Scenario {
    Scenario::new().output(Output::to(key(name)).lovelace(lovelace))
}

#[test]
fn the_fee_is_the_least_that_the_ledger_takes_and_the_units_are_exact() {
    let outcome = TestEnvironment::new().run(buy(PRICE));
    assert_eq!(
        outcome.tx().witnesses().redeemers[0].units,
        outcome.budget()
    );
    TestEnvironment::new().run(buy(PRICE).fee(outcome.fee()));
    TestEnvironment::new().run(
        buy(PRICE)
            .fee(outcome.fee() - 1)
            .expect_refused(Rule::FeeTooSmall),
    );
}

#[test]
fn the_signed_bytes_get_the_same_verdict_and_units() {
    let mut env = TestEnvironment::new();
    let buyer = env.wallet("buyer", ada(100));
    env.give(lot());
    let planned = env.simulate(&buy(PRICE).paid_by(&buyer)).unwrap();
    assert_mentions(
        &failure_in(&mut env, Scenario::replay(planned.tx().as_cbor())),
        &["InvalidSignature"],
    );

    let submitted = env.submit_cbor(planned.tx().signed().as_cbor());
    assert_eq!(
        (submitted.tx().id(), submitted.budget()),
        (planned.tx().id(), planned.budget())
    );
    env.assert_balance(key("seller"), PRICE);
}

#[test]
fn the_sponsor_comes_last_and_is_no_signatory() {
    let outcome = TestEnvironment::new().run(buy(PRICE));
    let body = outcome.tx().body();
    assert_eq!((body.inputs[0], body.inputs.len()), (lot().out_ref(), 2));
    assert_eq!(body.outputs[1].output.address, sponsor().into());
    assert!(body.required_signers.is_empty());
}

#[test]
fn invoke_adds_nothing_and_commits_nothing() {
    let env = TestEnvironment::new();
    let outcome = env.invoke(buy(PRICE).fee(7));
    let body = outcome.tx().body();
    assert_eq!((body.inputs.len(), body.outputs.len(), body.fee), (1, 1, 7));
    assert_eq!(env.ledger().utxo_count(), 0);
}

#[test]
fn funding_invents_no_token() {
    let state = Asset::foreign("protocol", "STATE");
    let needs_it = Scenario::new().output(Output::to(key("a")).token(&state, 2));
    assert_setup_error(
        needs_it.clone(),
        &["2 more of protocol.\"STATE\"", ".input(", file!()],
    );
    TestEnvironment::new()
        .run(needs_it.input(Output::to(key("holder")).token(&state, 2).given("tokens")));
}

#[test]
fn a_burn_implies_only_the_tokens_that_no_input_supplies() {
    let policy = fixture("capped").param(key("issuer")).param(10);
    let burn = Scenario::new()
        .mint(&policy, "T", -5, ())
        .signed_by(key("issuer"));
    let held = Output::to(key("holder"))
        .token(policy.asset("T"), 3)
        .given("held");
    let outcome = TestEnvironment::new().run(burn.clone().input(held));
    assert_mentions(&outcome, &["+ 2 capped.\"T\""]);

    let mut env = TestEnvironment::new();
    let issuer = env.wallet("issuer", ada(10));
    assert_mentions(
        &failure_in(&mut env, burn.paid_by(&issuer)),
        &["issuer is short of 5 of capped"],
    );
}

#[test]
fn a_stated_amount_never_changes_and_an_unstated_one_is_the_minimum() {
    let least = TestEnvironment::new()
        .run(Scenario::new().output(Output::to(key("a"))))
        .output(0)
        .output
        .value
        .lovelace;
    TestEnvironment::new().run(pay("a", least));
    TestEnvironment::new().run(pay("a", least - 1).expect_refused(Rule::MinAda));
    TestEnvironment::new().run(pay("a", 0).expect_refused(Rule::MinAda));
}

#[test]
fn a_bound_between_slots_names_both() {
    assert_setup_error(
        buy(PRICE).valid_before(Time::from_millis(1_500)),
        &["slot 1 (1,000 ms)", "slot 2 (2,000 ms)"],
    );
}

#[test]
fn the_clock_follows_a_scenario_only_until_the_test_sets_it_or_commits() {
    let later = || pay("a", ada(2)).valid_from(Time::from_secs(5_000));
    let mut env = TestEnvironment::new();
    env.run(buy(PRICE));
    assert_eq!(env.now(), Time::from_secs(1_499));
    assert_mentions(
        &failure_in(&mut env, later()),
        &["advance_to(Time::from_millis(5000000))"],
    );
    env.advance_to(Time::from_secs(5_000));
    env.run(later());

    let mut env = TestEnvironment::new();
    env.advance_slots(0);
    env.run(later().expect_refused(Rule::OutsideValidityInterval));
    let far = buy(PRICE).valid_before(Time::from_secs(1_000_000));
    assert_mentions(&failure_in(&mut env, far), &["PastHorizon", "advance_to"]);
    assert_mentions(
        &panic_of(|| {
            env.advance_slots(1);
            env.advance_to_slot(Slot(0))
        }),
        &["cannot go back"],
    );
}

#[test]
fn a_given_enters_the_ledger_once() {
    let mut env = TestEnvironment::new();
    env.give(lot());
    let dearer = market()
        .output(Listing {
            price: PRICE + 1,
            ..listing()
        })
        .given("lot");
    assert_mentions(
        &failure_in(&mut env, buy_of(&dearer, PRICE + 1)),
        &["already on the ledger"],
    );
    env.run(buy(PRICE));
    env.run(buy(PRICE).expect_refused(Rule::UnknownInput));
    assert_mentions(&panic_of(|| env.give(lot())), &["has been spent"]);
}

#[test]
fn an_output_read_from_the_ledger_does_not_come_back_either() {
    let mut env = TestEnvironment::new();
    let made = env.run(pay("a", ada(5))).output(0);
    env.run(Scenario::new().input(&made));
    env.run(
        Scenario::new()
            .input(&made)
            .expect_refused(Rule::UnknownInput),
    );
}

#[test]
fn equal_scenarios_make_different_transactions() {
    let mut env = TestEnvironment::new();
    assert_ne!(
        env.run(mint_ticket()).tx().id(),
        env.run(mint_ticket()).tx().id()
    );
    assert_eq!(
        env.ledger()
            .balance(sponsor())
            .quantity(ticket().asset("TICKET")),
        2
    );
}

#[test]
fn a_wallet_pays_from_several_outputs_and_keeps_its_tokens() {
    let (art, mut env) = (Asset::foreign("gallery", "ART"), TestEnvironment::new());
    let buyer = env.wallet("buyer", Value::from(ada(30)).with(&art, 3));
    env.wallet("buyer", ada(15));
    assert_mentions(
        &failure_in(&mut env, buy(PRICE).paid_by(&buyer)),
        &["buyer is short of"],
    );

    env.wallet("buyer", ada(15));
    let outcome = env.run(
        buy(PRICE)
            .paid_by(&buyer)
            .output(Output::to(key("friend")).lovelace(ada(2)).token(&art, 1)),
    );
    env.assert_balance(&buyer, Value::from(ada(10) - outcome.fee()).with(&art, 2));
    env.assert_balance(sponsor(), 0);
}

#[test]
fn change_with_too_many_tokens_is_split() {
    let policy = fixture("capped").param(key("issuer")).param(10);
    let mint =
        |scenario: Scenario, number: u32| scenario.mint(&policy, format!("{number:032}"), 1, ());
    let outcome =
        TestEnvironment::new().run((0..160).fold(Scenario::new().signed_by(key("issuer")), mint));
    assert_eq!(outcome.tx().body().outputs.len(), 2);
}

#[test]
fn one_policy_has_one_redeemer() {
    let policy = uplc(Language::V3, "(lam ctx (con unit ()))");
    assert_setup_error(
        Scenario::new()
            .mint(&policy, "A", 1, 1)
            .mint(&policy, "B", 1, 2),
        &["same redeemer"],
    );
}

#[test]
fn a_redeemer_sees_the_final_order() {
    let debt = Data::constr(0, [key("payee").to_data(), ada(40).to_data()]);
    for name in ["a", "b", "c", "d", "e", "f"] {
        let mut env = TestEnvironment::new();
        let payer = env.wallet(name, ada(25));
        env.wallet(name, ada(25));
        let owed = fixture("indexed").output(&debt).given("owed");
        let scenario = pay("other", ada(2))
            .output(Output::to(key("payee")).lovelace(ada(40)))
            .paid_by(&payer);
        env.run(scenario.spend_with(&owed, |layout| {
            Data::constr(
                0,
                [
                    layout.own_index(),
                    layout.output_index(key("payee")).unwrap(),
                ]
                .map(Data::int),
            )
        }));
    }
}

#[test]
fn a_validator_that_reads_the_fee_sees_the_final_one() {
    let bounded = |kind, limit: u64| {
        let locked = fixture("fee_bound")
            .output(Data::constr(kind, [limit.to_data()]))
            .given("locked");
        Scenario::new().spend(&locked, ())
    };
    let fee = TestEnvironment::new().run(bounded(0, 1_000_000)).fee();
    assert!(
        fee < 200_000,
        "the first attempt must lie on the other side"
    );
    TestEnvironment::new().run(bounded(0, fee));
    TestEnvironment::new().run(bounded(1, 200_000).expect_failure());
    for limit in fee - 40..fee + 40 {
        let outcome = TestEnvironment::new().simulate(&bounded(0, limit)).unwrap();
        assert_eq!(outcome.is_accepted(), outcome.fee() <= limit, "{outcome}");
    }
}

#[test]
fn a_validator_that_reads_the_id_is_judged_on_the_final_one() {
    let mut verdicts = [0, 0];
    for round in 0..30 {
        let entry = fixture("lottery")
            .output(128)
            .given(&format!("entry {round}"));
        let outcome = TestEnvironment::new()
            .simulate(&Scenario::new().spend(&entry, ()))
            .unwrap();
        let wins = outcome.tx().id().0[0] < 128;
        assert_eq!(
            outcome.verdict(),
            if wins {
                Verdict::Accepted
            } else {
                Verdict::Rejected
            }
        );
        assert!(
            !outcome.runs()[0]
                .error()
                .is_some_and(|error| error.is_budget_exhausted())
        );
        verdicts[usize::from(wins)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 0));
}

#[test]
fn a_deployed_script_is_used_by_reference() {
    let mut env = TestEnvironment::new();
    let deployed = env.deploy(&market());
    let inline = env.simulate(&buy(PRICE)).unwrap();
    let by_reference = env.run(buy(PRICE).reference_input(&deployed));
    assert!(by_reference.tx().witnesses().scripts.is_empty());
    assert!(by_reference.fee() < inline.fee());
}

#[test]
fn native_scripts_see_the_signers_and_the_interval() {
    let lock = Script::all_of([
        Script::signature(key("owner")),
        Script::valid_from(Slot(10)),
    ]);
    let locked = Output::to(&lock).given("locked");
    let open = Scenario::new()
        .input(&locked)
        .signed_by(key("owner"))
        .valid_from(Time::from_secs(10));
    assert_setup_error(open.clone(), &["with_script"]);

    let open = open.mint_native(lock, "COIN", 3);
    for variant in [
        open.clone().but(|s| s.without_signer(key("owner"))),
        open.but(|s| s.valid_from(Time::from_secs(9))),
    ] {
        TestEnvironment::new().run(variant.expect_refused(Rule::NativeScriptFailed));
    }
}

#[test]
fn metadata_is_hashed_and_paid_for() {
    let plain = TestEnvironment::new().run(pay("a", ada(2)));
    let labelled =
        TestEnvironment::new().run(pay("a", ada(2)).metadata(Metadata::new().with(674, "hello")));
    assert!(labelled.tx().body().auxiliary_data_hash.is_some());
    assert!(labelled.fee() > plain.fee());
}

#[test]
fn a_transaction_flagged_invalid_loses_only_its_collateral() {
    let mut env = TestEnvironment::new();
    let buyer = env.wallet("buyer", ada(100));
    env.run(
        buy(PRICE)
            .paid_by(&buyer)
            .flagged_invalid()
            .expect_refused(Rule::ValidationTagMismatch),
    );
    let underpaid = buy(PRICE - 1).paid_by(&buyer).flagged_invalid();
    assert_mentions(
        &failure_in(&mut env, underpaid.clone()),
        &["took the collateral"],
    );

    let outcome = env.run(underpaid.expect_failure());
    env.assert_balance(&buyer, ada(100) - (outcome.fee() * 3).div_ceil(2));
    env.assert_unspent(lot().out_ref());
}

#[test]
fn the_presets_put_addresses_and_times_on_their_own_network() {
    for mut env in [
        TestEnvironment::mainnet(),
        TestEnvironment::preprod(),
        TestEnvironment::preview(),
    ] {
        let soon = env.now() + Duration::from_secs(60);
        let lot = market()
            .output(Listing {
                expires: soon,
                ..listing()
            })
            .given("lot");
        let late = buy_of(&lot, PRICE)
            .valid_before(soon)
            .but(|s| s.valid_before(soon + Duration::from_secs(1)));
        env.run(late.expect_failure());
    }
}

#[test]
fn a_fork_acts_as_a_key_that_it_does_not_have_and_says_so() {
    let stranger = plutus_test::types::KeyHash([7; 28]);
    let funds = Output::to(stranger).lovelace(ada(9)).given("funds");
    let mut env = TestEnvironment::fork(Chain::mainnet(), Params::mainnet(), [funds]);
    assert_mentions(
        &env.run(pay("a", ada(2)).paid_by(stranger)),
        &["acting as", "070707"],
    );
}

#[test]
fn a_replay_can_run_another_build_under_the_original_hash() {
    let mut env = TestEnvironment::new();
    let buyer = env.wallet("buyer", ada(100));
    env.give(lot());
    let bytes = env
        .simulate(&buy(PRICE - 1).paid_by(&buyer))
        .unwrap()
        .tx()
        .signed()
        .as_cbor()
        .to_vec();
    env.run(Scenario::replay(&bytes).expect_failure());

    let traced = Blueprint::load("examples/marketplace/plutus-traced.json")
        .unwrap()
        .validator("market")
        .param(key("operator"));
    let replay = || Scenario::replay(&bytes).expect_failure();
    let outcome = env.run(
        replay()
            .replace_script(market().hash(), traced.clone())
            .expect_trace("seller_paid"),
    );
    assert_mentions(&outcome, &["another build ran"]);
    for named in [market(), traced.clone()] {
        let replaced = Scenario::replay(&bytes).replace_script(market().hash(), traced.clone());
        env.run(replaced.expect_failure_of(&named));
    }
    assert_mentions(
        &failure_in(&mut env, replay().replace_script(ticket().hash(), traced)),
        &["never runs"],
    );
    assert_mentions(
        &failure_in(&mut env, replay().signed_by(&buyer)),
        &["is finished"],
    );
    env.run(Scenario::replay(&bytes[1..]).expect_refused(Rule::Decoding));
}

#[test]
fn a_completed_transaction_is_tied_to_its_cost_model() {
    let mut env = TestEnvironment::new();
    let buyer = env.wallet("buyer", ada(100));
    env.give(lot());
    let planned = env.simulate(&buy(PRICE).paid_by(&buyer)).unwrap();
    env.edit_params(|params| {
        params
            .cost_models
            .set(Language::V3, plutus_test::types::CostModel::new([1; 350]))
    });
    let judgement = env.ledger_mut().submit(planned.tx(), Default::default());
    assert_eq!(judgement.violations[0].rule, Rule::ScriptDataHash);
}
