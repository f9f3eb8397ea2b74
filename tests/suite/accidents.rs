//! Tests that could be green while checking less than they say, shown to be red.

use std::sync::LazyLock;

use plutus_test::machine::Term;
use plutus_test::outcome::FailureKind;
use plutus_test::prelude::*;
use plutus_test::tx::{Metadata, Voter};
use plutus_test::types::Slot;

use crate::contracts::*;

fn gift(lovelace: u64) -> Scenario {
    Scenario::new().output(Output::to(key("friend")).lovelace(lovelace))
}

#[test]
fn a_change_that_returns_another_scenario_keeps_its_control() {
    let cheaper = |_| buy(PRICE - 2);
    let nested = |_| buy(PRICE).but(cheaper);
    for variant in [buy(PRICE - 1).but(cheaper), buy(PRICE - 1).but(nested)] {
        assert_fails(variant.expect_failure(), FailureKind::Control, &[]);
    }
    TestEnvironment::new().run(buy(PRICE).but(nested).expect_failure());
}

#[test]
fn no_expectation_replaces_another() {
    let conditional = || buy(PRICE).expect_accepted_if(true);
    assert_setup_error(conditional().expect_failure(), &["already says"]);
    assert_setup_error(conditional().expect_accepted_if(true), &["once"]);
    let failing = buy(PRICE - 1).expect_failure();
    assert_setup_error(failing.expect_accepted_if(true), &["comes first"]);

    let boolean = uplc(Language::V3, "(lam ctx (con bool True))");
    let exhausted = Scenario::new()
        .mint(&boolean, "T", 1, ())
        .expect_budget_exhausted();
    assert_setup_error(exhausted.expect_non_unit_result(), &["both"]);

    let tight = buy(PRICE).within_budget(Budget { cpu: 1, mem: 1 });
    assert_fails(
        tight.within_budget(Budget::UNLIMITED),
        FailureKind::Budget,
        &[],
    );
}

#[test]
fn a_condition_can_choose_between_acceptance_and_a_refusal() {
    let predicted = |lovelace, accepted| {
        gift(lovelace)
            .expect_accepted_if(accepted)
            .expect_refused(Rule::MinAda)
    };
    TestEnvironment::new().run(predicted(ada(2), true));
    TestEnvironment::new().run(predicted(1, false));
    assert_fails(
        predicted(1, true),
        FailureKind::Verdict(Verdict::Refused),
        &[],
    );
    assert_fails(
        predicted(ada(2), false),
        FailureKind::Verdict(Verdict::Accepted),
        &[],
    );
}

#[test]
fn a_datum_of_the_wrong_shape_is_found_where_it_is_made_or_read() {
    let reprice = Scenario::new()
        .spend(&lot(), Action::Reprice(7))
        .signed_by(key("seller"))
        .expect_failure();
    assert_setup_error(
        reprice.clone().output(market().output(7)),
        &["datum does not fit"],
    );
    TestEnvironment::new().run(reprice.output(market().output(Malformed(7.to_data()))));

    let misfit = market().output(7);
    assert_setup_error(
        buy(PRICE).reference_input(misfit.clone().given("other")),
        &["datum does not fit"],
    );
    TestEnvironment::new().run(Scenario::new().output(misfit.datum(listing())));
    assert_setup_error(
        buy(PRICE)
            .edit_given(&lot(), |lot| lot.datum(7))
            .expect_failure(),
        &["datum does not fit"],
    );
}

#[test]
fn one_voter_has_one_redeemer() {
    let voter = uplc(Language::V3, "(lam ctx (con unit ()))");
    let vote =
        |s: Scenario, on, redeemer: u8| s.vote(&voter, ActionId::named(on), Vote::Yes, redeemer);
    let first = vote(Scenario::new(), "first", 1);
    assert_setup_error(
        vote(first.clone(), "second", 2),
        &["its votes", "same redeemer"],
    );
    TestEnvironment::new().run(vote(first, "second", 1));
}

#[test]
fn a_proposal_that_was_never_made_has_no_id() {
    let mut env = TestEnvironment::new();
    let propose = Scenario::new().proposal(Proposal::new(GovAction::Info, key("author")));
    let refused = env.run(propose.clone().fee(1).expect_refused(Rule::FeeTooSmall));
    assert_mentions(
        &panic_of(|| refused.action_id(0)),
        &["Refused", "no proposals"],
    );
    let made = env.run(propose);
    assert_mentions(&panic_of(|| made.action_id(1)), &["no proposal 1"]);
}

#[test]
fn what_the_test_removed_is_not_implied_again() {
    let mut env = TestEnvironment::new();
    env.give(lot());
    env.ledger_mut().remove_utxo(&lot());
    env.run(buy(PRICE).expect_refused(Rule::UnknownInput));

    env.ledger_mut().set_account(key("staker"), None);
    let withdraw = Scenario::new().withdrawal(key("staker"), 0);
    assert_mentions(
        &failure_in(&mut env, withdraw),
        &["WithdrawalAccountMissing"],
    );

    let (drep, motion) = (key("drep"), ActionId::named("motion"));
    let vote = Scenario::new().ballot(Voter::DRep((&drep).into()), motion, Vote::Yes);
    let mut retired = env.clone();
    retired.ledger_mut().set_drep(&drep, None);
    retired.run(vote.clone().expect_refused(Rule::UnknownVoter));
    env.ledger_mut().set_proposal(motion, None);
    env.run(vote.expect_refused(Rule::UnknownAction));
}

#[test]
fn what_happened_on_the_ledger_itself_is_remembered() {
    let mut env = TestEnvironment::new();
    let propose = Scenario::new().proposal(Proposal::new(GovAction::Info, key("author")));
    let first = env.run(buy(PRICE));
    let action = env.run(propose).action_id(0);
    let mut ledger = env.ledger().clone();
    ledger.advance_to(Slot(5_000_000));

    let mut later = TestEnvironment::from(ledger);
    let again = Scenario::new().spend(&lot(), Action::Delist);
    later.run(again.expect_refused(Rule::UnknownInput));
    let vote = Scenario::new().ballot(Voter::DRep(key("drep").into()), action, Vote::Yes);
    later.run(vote.expect_refused(Rule::UnknownAction));
    let sponsored = |outcome: &Outcome| *outcome.tx().body().inputs.last().unwrap();
    assert_ne!(sponsored(&later.run(gift(ada(2)))), sponsored(&first));
}

#[test]
fn a_clock_that_was_set_on_the_ledger_stays() {
    let mut ledger = plutus_test::ledger::Ledger::default();
    ledger.set_slot(Slot(2_000));
    TestEnvironment::from(ledger).run(buy(PRICE).expect_refused(Rule::OutsideValidityInterval));
}

#[test]
fn a_wait_is_never_rounded_away() {
    let wait = || TestEnvironment::new().advance(Duration::from_millis(500));
    assert_mentions(&panic_of(wait), &["500ms", "whole slots"]);
}

#[test]
fn a_given_that_no_transaction_could_make_is_pointed_out() {
    let spend =
        |lovelace| Scenario::new().input(Output::to(key("a")).lovelace(lovelace).given("coin"));
    assert_setup_error(spend(0), &["coin#0", "no ada"]);
    let is_noted = |lovelace| {
        TestEnvironment::new()
            .run(spend(lovelace))
            .to_string()
            .contains("no transaction could make")
    };
    assert_eq!([1, ada(1)].map(is_noted), [true, false]);
}

#[test]
fn an_invocation_without_a_script_checks_nothing() {
    let failure = TestEnvironment::new()
        .check(&gift(1), Depth::Invoke)
        .unwrap_err();
    assert_mentions(&failure, &["set-up", "use `run`"]);
    let open = Script::signature(key("a"));
    TestEnvironment::new().invoke(
        Scenario::new()
            .mint_native(open, "T", 1)
            .signed_by(key("a")),
    );
}

#[test]
fn a_signature_that_is_not_there_cannot_be_left_out() {
    assert_setup_error(
        buy(PRICE).without_signature(key("seller")),
        &["no signature of seller"],
    );
}

#[test]
fn the_last_replacement_runs_and_must_have_its_parameters() {
    let build = |term| uplc(Language::V2, term);
    let (deployed, fixed) = (
        build("(lam r (lam ctx (con unit ())))"),
        build("(lam r (lam ctx r))"),
    );
    let waiting = build("(lam owner (lam r (lam ctx (error))))");
    let mint = Scenario::new().mint(&deployed, "T", 1, ());

    let mut env = TestEnvironment::new();
    let payer = env.wallet("payer", ada(10));
    let planned = env.simulate(&mint.paid_by(&payer)).unwrap();
    let replay =
        Scenario::replay(planned.tx().signed().as_cbor()).replace_script(deployed.hash(), &fixed);
    let variant = replay.but(|s| s.replace_script(deployed.hash(), &waiting));
    assert_mentions(&failure_in(&mut env, variant), &["returned a function"]);
}

#[test]
fn a_traced_build_leaves_a_stated_script_in_place() {
    let other = ticket().script().unwrap();
    let validator = market()
        .with_script(other.clone())
        .with_traced(&MARKETPLACE);
    assert_eq!(validator.hash(), other.hash());
}

#[test]
fn an_argument_too_many_is_no_rejection() {
    let identity: Program = "(program 1.1.0 (lam n n))".parse().unwrap();
    let call = || TestEnvironment::new().call_failing(&identity, [Term::from(1), Term::from(2)]);
    assert_mentions(&panic_of(call), &["takes 1 of the 2 arguments"]);
}

#[test]
fn a_native_mint_its_script_and_metadata_can_be_removed() {
    let lock = Script::signature(key("a"));
    let locked = Output::to(&lock).given("locked");
    let plain = || gift(ada(2)).signed_by(key("a"));
    let minted = plain()
        .mint_native(&lock, "T", 1)
        .metadata(Metadata::new().with(674, "hello"));
    let opened = plain().input(&locked).with_script(&lock);
    let id = |scenario| TestEnvironment::new().run(scenario).tx().id();
    assert_eq!(
        id(minted
            .without_mint(Asset::new(lock.hash(), "T"))
            .without_metadata()),
        id(plain())
    );
    assert_eq!(
        id(opened.without_input(&locked).without_script(&lock)),
        id(plain())
    );
}

static SHARED: LazyLock<TestEnvironment> = LazyLock::new(|| {
    let elsewhere = std::thread::spawn(TestEnvironment::new);
    elsewhere.join().unwrap()
});

#[scenario]
fn a_shared_set_up_joins_the_test_that_clones_it(env: &mut TestEnvironment) -> Scenario {
    *env = SHARED.clone();
    buy(PRICE)
}

#[cfg(feature = "proptest")]
#[test]
fn a_run_that_judges_nothing_does_not_count() {
    let judged = std::cell::Cell::new(0);
    let summary = Property::new().seed(1).cases(20).check(0..4, |_, number| {
        if number == 0 {
            SHARED.clone().run(buy(PRICE));
            judged.set(judged.get() + 1);
        }
    });
    assert_mentions(&summary.unwrap(), &["20 runs", "discarded"]);
    assert_eq!(judged.get(), 20);
}
