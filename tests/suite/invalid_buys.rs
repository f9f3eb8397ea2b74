//! Sixteen edits of a valid buy that a node turns away, as scenarios and as signed bytes.

use plutus_test::prelude::*;
use plutus_test::types::{Hash32, NetworkId};

use crate::contracts::*;

/// A ledger with a listing and a buyer, and a buy that it would accept.
fn valid(env: &mut TestEnvironment) -> Scenario {
    env.advance_to(Time::from_secs(1_000));
    env.give(lot());
    let valid = buy(PRICE).paid_by(env.wallet("buyer", ada(500)));
    assert!(env.simulate(&valid).unwrap().is_accepted());
    valid
}

/// The scenario and its signed bytes both end as `expect` says, and neither changes the ledger.
#[track_caller]
fn assert_turned_away(
    env: &mut TestEnvironment,
    scenario: Scenario,
    expect: impl Fn(Scenario) -> Scenario,
) {
    let before = env.ledger().clone();
    let outcome = env.run(expect(scenario));
    env.run(expect(Scenario::replay(outcome.tx().signed().as_cbor())));
    assert_eq!(*env.ledger(), before);
}

type Edit = fn(Scenario, &Outcome) -> Scenario;

#[scenario]
#[case::fee_too_low(Rule::FeeTooSmall, |s, good| s.fee(good.fee() - 1))]
#[case::fee_for_used_but_not_declared_units(Rule::FeeTooSmall, |s, good| {
    s.declare_units(&lot(), good.budget() + good.budget()).fee(good.fee())
})]
#[case::output_under_min_ada(Rule::MinAda, |s, _| s.output(Output::to(key("a")).lovelace(1)))]
#[case::output_on_the_wrong_network(Rule::OutputNetwork, |s, _| {
    s.output(Output::to(Address::from(key("a")).on(NetworkId::Mainnet)))
})]
#[case::unbalanced(Rule::ValueNotConserved, |s, _| s.edit_body(|body| body.outputs[0].output.value.lovelace += 1))]
#[case::wrong_total_collateral(Rule::TotalCollateralMismatch, |s, _| {
    s.edit_body(|body| body.total_collateral = body.total_collateral.map(|total| total + 1))
})]
#[case::expired(Rule::OutsideValidityInterval, |s, _| s.valid_before(Time::from_secs(500)))]
#[case::at_the_upper_bound(Rule::OutsideValidityInterval, |s, _| s.valid_before(Time::from_secs(1_000)))]
#[case::wrong_script_data_hash(Rule::ScriptDataHash, |s, _| {
    s.edit_body(|body| body.script_data_hash = Some(Hash32([1; 32])))
})]
#[case::units_over_the_limit(Rule::MaxTxUnits, |s, good| {
    s.declare_units(&lot(), Budget { cpu: 10_000_000_001, ..good.budget() })
})]
#[case::over_the_size_limit(Rule::MaxTxSize, |s, _| {
    s.output(Output::to(key("a")).datum(Bytes(vec![0; 16_000])))
})]
#[case::no_signature(Rule::MissingSignature, |s, _| s.without_signature(key("buyer")))]
fn refused(env: &mut TestEnvironment, valid: Scenario, #[case] rule: Rule, #[case] edit: Edit) {
    let good = env.simulate(&valid).unwrap();
    assert_turned_away(env, edit(valid, &good), |s| s.expect_refused(rule));
}

#[scenario]
fn no_collateral(env: &mut TestEnvironment, valid: Scenario) {
    assert_turned_away(env, valid.without_collateral(), |s| {
        s.expect_refused(Rule::NoCollateral)
    });
}

#[scenario]
fn declared_units_too_low(env: &mut TestEnvironment, valid: Scenario) {
    let used = env.simulate(&valid).unwrap().budget();
    let starved = valid.declare_units(
        &lot(),
        Budget {
            cpu: used.cpu - 1,
            ..used
        },
    );
    assert_turned_away(env, starved, |s| s.expect_budget_exhausted());
}

#[scenario]
fn a_failing_script(env: &mut TestEnvironment, valid: Scenario) {
    assert_turned_away(
        env,
        valid.edit_output(0, |paid| paid.lovelace(PRICE - 1)),
        |s| s.expect_failure(),
    );
}

#[scenario]
fn a_double_spend(env: &mut TestEnvironment, valid: Scenario) {
    let bytes = env.run(valid.clone()).tx().signed();
    assert_turned_away(env, valid, |s| s.expect_refused(Rule::UnknownInput));
    assert_mentions(
        &failure_in(env, Scenario::replay(bytes.as_cbor())),
        &["BadInputsUTxO", "lot#0"],
    );
}
