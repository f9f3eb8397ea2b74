//! Each way in which a negative test could pass by accident, shown not to.

use plutus_test::outcome::FailureKind;
use plutus_test::prelude::*;

use crate::contracts::*;

const ACCEPTED: FailureKind = FailureKind::Verdict(Verdict::Accepted);
const REJECTED: FailureKind = FailureKind::Verdict(Verdict::Rejected);
const REFUSED: FailureKind = FailureKind::Verdict(Verdict::Refused);

fn minting_with(policy: &Validator) -> Scenario {
    Scenario::new().mint(policy, "T", 1, ())
}

#[test]
fn an_accepted_transaction_is_no_failure() {
    assert_fails(
        buy(PRICE).expect_failure(),
        ACCEPTED,
        &["market/spend(lot#0) to reject", "accepted it"],
    );
}

#[test]
fn a_refusal_is_no_failure() {
    assert_fails(
        buy(1).expect_failure(),
        REFUSED,
        &["MinAda", "BabbageOutputTooSmallUTxO"],
    );
}

#[test]
fn a_failure_is_no_refusal() {
    assert_fails(
        buy(PRICE - 1).expect_refused(Rule::MinAda),
        REJECTED,
        &["refuse it for MinAda"],
    );
}

#[test]
fn a_refusal_must_name_exactly_the_rules_broken() {
    assert_fails(
        buy(1).expect_refused(Rule::FeeTooSmall),
        REFUSED,
        &["MinAda"],
    );
    assert_fails(
        buy(1).fee(1).expect_refused(Rule::MinAda),
        REFUSED,
        &["FeeTooSmall"],
    );
    TestEnvironment::new().run(
        buy(1)
            .fee(1)
            .expect_refused(Rule::MinAda)
            .expect_refused(Rule::FeeTooSmall),
    );
}

#[test]
fn a_misspelt_validator_lists_the_near_ones() {
    let typo = MARKETPLACE.validator("tickit").param(key("organizer"));
    assert_setup_error(minting_with(&typo).expect_failure(), &["tickit", "ticket"]);
}

#[test]
fn a_wrong_parameter_count_names_the_parameters() {
    assert_setup_error(
        minting_with(&MARKETPLACE.validator("ticket")).expect_failure(),
        &["organizer"],
    );
    assert_setup_error(
        minting_with(&ticket().param(1)).expect_failure(),
        &["organizer"],
    );
}

#[test]
fn an_overlong_token_name_is_a_setup_error_at_both_depths() {
    let scenario = Scenario::new()
        .mint(&ticket(), [b'x'; 33], 1, ())
        .expect_failure();
    for depth in [Depth::Invoke, Depth::Run] {
        let failure = TestEnvironment::new().check(&scenario, depth).unwrap_err();
        assert_eq!(failure.kind(), FailureKind::Setup);
        assert_mentions(&failure, &["33 bytes", file!()]);
    }
    let held = Output::to(key("a")).token(Asset::foreign("p", [0; 33]), 1);
    assert_setup_error(
        buy(PRICE - 1).input(held.given("held")).expect_failure(),
        &["33 bytes"],
    );
    TestEnvironment::new().run(
        Scenario::new()
            .mint(&ticket(), [b'x'; 32], 1, ())
            .expect_failure(),
    );
}

#[test]
fn a_transaction_without_scripts_cannot_fail() {
    assert_setup_error(Scenario::new().expect_failure(), &["runs no Plutus script"]);
}

#[test]
fn a_validator_that_never_runs_is_a_setup_error_even_in_a_positive_test() {
    assert_setup_error(
        Scenario::new().mint(&ticket(), "TICKET", 0, ()),
        &["never run ticket", "zero"],
    );
    let staking = fixture("staking").param(key("owner"));
    assert_setup_error(
        Scenario::new().certify(&staking, Certificate::register(key("owner")), ()),
        &["never run staking"],
    );
    let guardrail = fixture("guardrail").param(1);
    assert_setup_error(
        Scenario::new().propose(&guardrail, Proposal::new(GovAction::Info, key("a")), ()),
        &["never run guardrail"],
    );
    assert_setup_error(
        buy(PRICE - 1).expect_failure_of(&ticket()),
        &["never runs ticket"],
    );
}

#[test]
fn with_several_scripts_exactly_the_named_ones_must_fail() {
    let both = |paid| buy(paid).mint(&ticket(), "TICKET", 1, ());
    let signed = |paid| both(paid).signed_by(key("organizer"));
    assert_setup_error(
        signed(PRICE - 1).expect_failure(),
        &["2 scripts", "expect_failure_of"],
    );
    assert_fails(
        signed(PRICE - 1).expect_failure_of(&ticket()),
        REJECTED,
        &["ticket/mint to reject"],
    );
    assert_fails(
        both(PRICE - 1).expect_failure_of(&lot()),
        REJECTED,
        &["every other script to pass"],
    );
    TestEnvironment::new().run(
        both(PRICE - 1)
            .expect_failure_of(&lot())
            .expect_failure_of(&ticket()),
    );
    TestEnvironment::new().run(both(PRICE).expect_failure_of(Run::of(&ticket(), Purpose::Mint)));
}

#[test]
fn an_exhausted_budget_must_be_asked_for() {
    let endless = uplc(Language::V3, "(lam ctx [(lam x [x x]) (lam x [x x])])");
    assert_fails(
        minting_with(&endless).expect_failure(),
        REJECTED,
        &["ran out of budget"],
    );
    TestEnvironment::new().run(minting_with(&endless).expect_budget_exhausted());
    TestEnvironment::new().invoke(minting_with(&endless).expect_budget_exhausted());
    assert_fails(
        buy(PRICE - 1).expect_budget_exhausted(),
        REJECTED,
        &["to run out of budget"],
    );

    let beside_another = buy(PRICE).mint(&endless, "T", 1, ());
    TestEnvironment::new().run(
        beside_another
            .expect_failure_of(&endless)
            .expect_budget_exhausted(),
    );
}

#[test]
fn a_result_that_is_not_unit_must_be_asked_for() {
    let boolean = uplc(Language::V3, "(lam ctx (con bool True))");
    assert_fails(minting_with(&boolean), REJECTED, &["other than unit"]);
    assert_fails(
        minting_with(&boolean).expect_failure(),
        REJECTED,
        &["other than unit"],
    );
    TestEnvironment::new().run(minting_with(&boolean).expect_non_unit_result());
}

#[test]
fn a_script_that_cannot_start_has_not_rejected_anything() {
    let program: Program = "(program 1.1.0 (lam r (lam ctx (con unit ()))))"
        .parse()
        .unwrap();
    let too_new = Validator::from_script("too new", program.to_script(Language::V2).unwrap());
    let mut env = TestEnvironment::new();
    env.edit_params(|params| params.protocol_version.major = 10);
    assert_mentions(
        &failure_in(&mut env, minting_with(&too_new).expect_failure()),
        &["could not start"],
    );
}

#[test]
fn an_under_applied_script_is_no_success() {
    let waiting = uplc(Language::V2, "(lam owner (lam redeemer (lam ctx (error))))");
    assert_setup_error(
        minting_with(&waiting),
        &["returned a function", "missing a parameter"],
    );
    TestEnvironment::new().run(minting_with(&waiting).allow_function_result());
}

#[test]
fn data_of_the_wrong_shape_must_be_asked_for() {
    let delist = |lot: &Given| Scenario::new().spend(lot, Action::Delist).expect_failure();
    assert_setup_error(
        delist(&market().output(7).given("lot")),
        &["datum does not fit", "Malformed"],
    );
    assert_setup_error(
        Scenario::new().spend(&lot(), 7).expect_failure(),
        &["redeemer does not fit"],
    );
    TestEnvironment::new().run(delist(
        &market().output(Malformed(7.to_data())).given("lot"),
    ));
    TestEnvironment::new().run(
        Scenario::new()
            .spend(&lot(), Malformed(7.to_data()))
            .expect_failure(),
    );
}

#[test]
fn a_purpose_without_a_handler_must_be_asked_for() {
    assert_setup_error(
        Scenario::new().withdraw(&ticket(), 0, ()).expect_failure(),
        &["no withdraw handler"],
    );
    TestEnvironment::new().run(
        Scenario::new()
            .withdraw(&ticket(), 0, Malformed(Data::unit()))
            .expect_failure(),
    );
}

#[test]
fn a_control_that_fails_proves_nothing() {
    let late = |s: Scenario| s.valid_before(Time::from_secs(3_000));
    assert_fails(
        buy(PRICE - 1).but(late).expect_failure(),
        FailureKind::Control,
        &["before `.but(..)` must pass"],
    );
    assert_fails(
        buy(PRICE - 1).but(|s| s).but(late).expect_failure(),
        FailureKind::Control,
        &[],
    );
    assert_setup_error(buy(PRICE - 1).expect_failure().but(late), &["should pass"]);
    assert_fails(buy(PRICE).but(|s| s).expect_failure(), ACCEPTED, &[]);
}

#[test]
fn a_control_is_not_committed() {
    let mut env = TestEnvironment::new();
    env.run(buy(PRICE).but(|s| s.without_output(0)).expect_failure());
    assert_eq!(env.ledger().utxo_count(), 0);
}

#[test]
fn changing_what_is_not_there_is_a_setup_error() {
    assert_setup_error(
        buy(PRICE - 1)
            .without_signer(key("nobody"))
            .expect_failure(),
        &["no signer nobody"],
    );
    assert_setup_error(
        buy(PRICE - 1).without_output(1).expect_failure(),
        &["no output 1"],
    );
}

#[test]
fn a_missing_trace_on_an_untraced_script_proves_nothing() {
    assert_setup_error(buy(PRICE).expect_no_trace("underpaid"), &["without traces"]);
}

#[test]
fn a_budget_ceiling_holds_for_a_rejected_run_too() {
    let rejected = || buy(PRICE - 1).expect_failure();
    let used = TestEnvironment::new().run(rejected()).budget();
    TestEnvironment::new().run(rejected().within_budget(used));
    for ceiling in [
        Budget {
            cpu: used.cpu - 1,
            ..used
        },
        Budget {
            mem: used.mem - 1,
            ..used
        },
    ] {
        assert_fails(
            rejected().within_budget(ceiling),
            FailureKind::Budget,
            &["at most"],
        );
    }
    assert_setup_error(
        Scenario::new().within_budget(used),
        &["runs no Plutus script"],
    );
}

#[test]
fn a_waiver_that_is_not_needed_fails() {
    assert_fails(
        buy(PRICE).waive(Rule::MinAda),
        FailureKind::Waiver,
        &["remove `.waive(Rule::MinAda)`"],
    );
    let outcome = TestEnvironment::new().run(buy(1).waive(Rule::MinAda).expect_failure());
    assert_mentions(&outcome, &["waived", "MinAda"]);
    TestEnvironment::new().run(
        buy(PRICE)
            .but(|s| s.edit_output(0, |o| o.lovelace(1)).waive(Rule::MinAda))
            .expect_failure(),
    );
    assert_setup_error(buy(PRICE).waive(Rule::UnknownInput), &["cannot be waived"]);
}

#[test]
fn invoked_scripts_must_fit_the_limit_together() {
    let both = buy(PRICE)
        .mint(&ticket(), "TICKET", 1, ())
        .signed_by(key("organizer"));
    let mut env = TestEnvironment::new();
    let used = env.invoke(both.clone()).budget();
    env.edit_params(|params| params.max_tx_units.cpu = used.cpu - 1);
    env.invoke(both.expect_refused(Rule::MaxTxUnits));
}

#[test]
fn an_unknown_protocol_version_is_never_judged() {
    let mut env = TestEnvironment::new();
    env.edit_params(|params| params.protocol_version.major = 12);
    assert_eq!(
        failure_in(&mut env, buy(PRICE - 1).expect_failure()).kind(),
        FailureKind::Setup
    );
}

#[test]
fn a_refusal_still_names_the_datums_fields() {
    let refused = TestEnvironment::new().simulate(&buy(5)).unwrap();
    assert_mentions(&refused, &["MinAda", r#"Listing { seller: "seller""#]);
}
