//! Every purpose, language and compiler, at both depths.

use plutus_test::ledger::{CommitteeMember, Depth};
use plutus_test::outcome::FailureKind;
use plutus_test::prelude::*;
use plutus_test::tx::{DRep, Delegatee, Voter};

use crate::contracts::*;

/// `good` passes and the change makes its script fail, at both depths.
#[track_caller]
fn assert_guards(good: Scenario, change: impl FnOnce(Scenario) -> Scenario) {
    let variant = good.but(change).expect_failure();
    for depth in [Depth::Invoke, Depth::Run] {
        TestEnvironment::new().check(&variant, depth).unwrap();
    }
}

fn unsigned(scenario: Scenario) -> Scenario {
    scenario.without_signer(key("owner"))
}

#[test]
fn certificates_run_their_own_credential() {
    let staking = fixture("staking").param(key("owner"));
    let own = staking.credential();
    let to = Delegatee::Both(key("pool").hash(), DRep::Credential(key("drep").into()));
    for certificate in [Certificate::unregister(own), Certificate::delegate(own, to)] {
        assert_guards(
            Scenario::new()
                .certify(&staking, certificate, ())
                .signed_by(key("owner")),
            unsigned,
        );
    }
}

#[test]
fn an_account_lives_from_registration_to_closing() {
    let staking = fixture("staking").param(key("owner"));
    let (own, mut env) = (staking.credential(), TestEnvironment::new());
    let withdraw = |lovelace| {
        Scenario::new()
            .withdraw(&staking, lovelace, ())
            .signed_by(key("owner"))
    };
    env.run(Scenario::new().certify(&staking, Certificate::register(own), ()));
    assert_eq!(env.ledger().account(own).unwrap().deposit, ada(2));

    env.ledger_mut().set_rewards(own, 700);
    env.run(withdraw(699).expect_refused(Rule::WithdrawalAmount));
    env.run(withdraw(700).certify(&staking, Certificate::unregister(own), ()));
    env.run(withdraw(0).expect_refused(Rule::WithdrawalAccountMissing));
}

#[test]
fn implied_state_can_be_switched_off() {
    let withdrawal = Scenario::new().withdrawal(key("staker"), 5);
    TestEnvironment::new().run(withdrawal.clone());
    let refused = TestEnvironment::new()
        .simulate(&withdrawal.without_implied_state())
        .unwrap();
    assert!(
        refused
            .violations()
            .iter()
            .any(|found| found.rule == Rule::WithdrawalAccountMissing)
    );
}

#[test]
fn further_withdrawals_do_not_shift_the_redeemer() {
    let staking = fixture("staking").param(key("owner"));
    let several = Scenario::new()
        .withdrawal(key("staker"), 5)
        .withdraw(&staking, 0, ())
        .withdraw(&market(), 9, ())
        .signed_by(key("owner"))
        .signed_by(key("operator"));
    TestEnvironment::new().run(several.but(unsigned).expect_failure_of(&staking));
}

#[test]
fn votes_run_the_voter() {
    let (drep, motion) = (
        fixture("representative").param(key("owner")),
        ActionId::named("motion"),
    );
    let vote = Scenario::new()
        .vote(&drep, motion, Vote::Yes, ())
        .signed_by(key("owner"));
    assert_guards(vote, |s| {
        s.without_vote(motion)
            .vote(&drep, motion, Vote::Abstain, ())
    });
    assert_guards(
        Scenario::new()
            .vote_in_committee(&drep, motion, Vote::No, ())
            .signed_by(key("owner")),
        unsigned,
    );
}

#[test]
fn a_stated_committee_gains_no_implied_member() {
    let mut env = TestEnvironment::new();
    env.ledger_mut()
        .set_committee_member(key("member"), CommitteeMember::default());
    let vote = Scenario::new().ballot(
        Voter::Committee(key("stranger").into()),
        ActionId::named("motion"),
        Vote::Yes,
    );
    assert_mentions(&failure_in(&mut env, vote), &["VotersDoNotExist"]);
}

#[test]
fn an_expired_proposal_does_not_come_back() {
    let mut env = TestEnvironment::new();
    let action = env
        .run(Scenario::new().proposal(Proposal::new(GovAction::Info, key("author"))))
        .action_id(0);
    let vote = Scenario::new().ballot(Voter::DRep(key("drep").into()), action, Vote::Yes);
    env.run(vote.clone());
    env.advance_epochs(10);
    env.run(vote.expect_refused(Rule::UnknownAction));
}

#[test]
fn proposals_run_the_guardrail() {
    let guardrail = fixture("guardrail").param(ada(100));
    let grant = |lovelace| {
        Proposal::new(
            GovAction::treasury_withdrawal(key("grantee"), lovelace),
            key("author"),
        )
    };
    let propose = Scenario::new().propose(&guardrail, grant(ada(100)), ());
    assert_guards(propose.clone(), |s| {
        s.without_proposal(0)
            .propose(&guardrail, grant(ada(100) + 1), ())
    });

    let mut env = TestEnvironment::new();
    env.set_guardrail(None);
    env.run(propose.expect_refused(Rule::GuardrailMismatch));
}

#[test]
fn an_output_without_a_datum_is_spent_in_v3() {
    let bare = fixture("no_datum")
        .param(key("owner"))
        .output_without_datum()
        .given("bare");
    assert_guards(
        Scenario::new().spend(&bare, ()).signed_by(key("owner")),
        unsigned,
    );
}

#[test]
fn a_reference_input_is_read_and_stays() {
    let token = Asset::foreign("feed", "ORACLE");
    let quote = |price: u64| Data::constr(0, [price.to_data()]);
    let oracle = Output::to(key("oracle"))
        .token(&token, 1)
        .datum(quote(10))
        .given("oracle");
    let option = fixture("oracle_reader")
        .param(token.policy)
        .output(10)
        .given("option");
    let exercise = Scenario::new().spend(&option, ()).reference_input(&oracle);
    assert_guards(exercise.clone(), |s| {
        s.edit_given(oracle.out_ref(), |o| o.datum(quote(9)))
    });
    assert_guards(exercise.clone(), |s| {
        s.without_reference_input(oracle.out_ref())
    });

    let mut env = TestEnvironment::new();
    env.run(exercise);
    env.assert_unspent(oracle.out_ref());
    env.assert_spent(option.out_ref());
}

fn guess(number: u8) -> Scenario {
    let riddle = traced_fixture("hashed_guess")
        .output_without_datum()
        .datum_by_hash(42)
        .given("riddle");
    Scenario::new().spend(&riddle, number)
}

#[test]
fn traces_are_asserted_present_absent_and_in_order() {
    let env = TestEnvironment::new();
    env.invoke(
        guess(42)
            .expect_traces_in_order(["looking up", "right"])
            .expect_no_trace("wrong"),
    );
    env.invoke(guess(41).expect_failure().expect_trace("wrong guess"));
    assert_fails(
        guess(42).expect_trace("wrong"),
        FailureKind::Traces,
        &["right guess"],
    );
    assert_fails(
        guess(42).expect_no_trace("right"),
        FailureKind::Traces,
        &["no trace containing"],
    );
    assert_fails(
        guess(42).expect_traces_in_order(["right", "looking up"]),
        FailureKind::Traces,
        &["after \"right\""],
    );
}

#[test]
fn a_datum_by_hash_is_remembered_for_the_transaction_that_spends_it() {
    let (riddle, mut env) = (fixture("hashed_guess"), TestEnvironment::new());
    let locked = env
        .run(Scenario::new().output(riddle.output_without_datum().datum_by_hash(42)))
        .output_at(&riddle);
    env.run(Scenario::new().spend(&locked, 42));
}

fn legacy(file: &str, language: Language) -> Validator {
    let text = std::fs::read_to_string(format!("tests/contracts/legacy/{file}.uplc")).unwrap();
    let script = text
        .parse::<Program>()
        .unwrap()
        .to_script(language)
        .unwrap();
    Validator::from_script(file, script).param(key("owner"))
}

#[test]
fn v1_and_v2_scripts_spend_and_mint() {
    for (suffix, language) in [("v1", Language::V1), ("v2", Language::V2)] {
        let locked = legacy(&format!("signed_spend_{suffix}"), language)
            .output_without_datum()
            .datum_by_hash(())
            .given("locked");
        assert_guards(
            Scenario::new().spend(&locked, ()).signed_by(key("owner")),
            unsigned,
        );
        let policy = legacy(&format!("signed_mint_{suffix}"), language);
        assert_guards(
            Scenario::new()
                .mint(&policy, "T", 5, ())
                .signed_by(key("owner")),
            unsigned,
        );
    }
}

#[test]
fn v1_cannot_see_an_inline_datum_even_when_invoked() {
    let locked = legacy("signed_spend_v1", Language::V1)
        .output(())
        .given("locked");
    let spend = Scenario::new().spend(&locked, ()).signed_by(key("owner"));
    TestEnvironment::new().invoke(spend.expect_refused(Rule::BadTranslation));
}

#[test]
fn a_contract_compiled_by_opshin_reads_our_context() {
    #[derive(ToData)]
    struct Grant {
        benefactor: Key,
        beneficiary: Key,
        deadline: Time,
        commission: u64,
    }
    let blueprint = Blueprint::load("tests/contracts/opshin/plutus.json").unwrap();
    let deadline = Time::from_secs(100);
    let terms = Grant {
        benefactor: key("aunt"),
        beneficiary: key("owner"),
        deadline,
        commission: ada(3),
    };
    let grant = blueprint.validators()[0]
        .output(terms)
        .lovelace(ada(50))
        .given("grant");
    let claim = Scenario::new()
        .spend(&grant, Data::constr(0, []))
        .signed_by(key("owner"))
        .valid_from(deadline)
        .output(Output::to(key("aunt")).lovelace(ada(3)));
    assert_guards(claim.clone(), unsigned);
    assert_guards(claim.clone(), |s| s.valid_from(Time::from_secs(99)));
    assert_guards(claim, |s| s.edit_output(0, |o| o.lovelace(ada(3) - 1)));
}
