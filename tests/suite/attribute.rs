//! `#[scenario]`: fixtures, cases, the registry and what a failure prints.

use plutus_test::harness::{ScenarioTest, scenarios};
use plutus_test::prelude::*;

use crate::contracts::*;

fn registered(name: &str) -> &'static ScenarioTest {
    let name = format!("suite::attribute::{name}");
    scenarios()
        .into_iter()
        .find(|test| test.name() == name)
        .expect("a registered test")
}

fn price() -> u64 {
    PRICE
}

fn buyer(env: &mut TestEnvironment) -> Key {
    env.wallet("buyer", ada(100))
}

#[scenario]
#[case::exact(0)]
#[case(1)]
fn fixtures_share_the_fresh_environment(
    price: u64,
    #[case] tip: u64,
    #[from(buyer)] payer: Key,
    env: &mut TestEnvironment,
) -> Result<Scenario, String> {
    env.assert_balance(&payer, ada(100));
    Ok(buy(price + tip).paid_by(payer))
}

#[scenario(invoke)]
fn invoke_skips_the_money_rules() -> Scenario {
    buy(1).expect_failure()
}

#[test]
fn each_case_is_registered() {
    registered("fixtures_share_the_fresh_environment::exact").run();
    registered("fixtures_share_the_fresh_environment::case_2").run();
}

#[scenario]
#[ignore = "fails on purpose, inside `a_body_that_judges_nothing_fails`"]
fn only_simulates(env: &mut TestEnvironment) {
    drop(env.simulate(&buy(1)));
}

#[test]
fn a_body_that_judges_nothing_fails() {
    assert_mentions(
        &panic_of(|| registered("only_simulates").run()),
        &["judged nothing"],
    );
}

const UNDERPAYS_LINE: u32 = line!() + 3;
#[scenario]
#[ignore = "fails on purpose, inside `a_failure_says_where_what_and_why`"]
fn underpays() -> Scenario {
    buy(PRICE - 1)
}

#[test]
fn a_failure_says_where_what_and_why() {
    assert_mentions(
        &panic_of(|| registered("underpays").run()),
        &[
            &format!(
                "FAIL suite::attribute::underpays ({}:{UNDERPAYS_LINE})",
                file!()
            ),
            "expected  the transaction to be accepted",
            "got       market/spend(lot#0) rejected it   cpu ",
            r#"datum     Listing { seller: "seller", price: 50000000, expires: 2000000 }"#,
            "redeemer  Buy",
            "0 to seller, 49,999,999 lovelace",
            "given     the clock at 1,499,000 ms",
            "lot#0 at market, 2 ada, Listing {",
            "added     sponsor input, change at output 1, collateral, fee ",
        ],
    );
}

#[test]
fn a_state_assertion_can_fail() {
    let mut env = TestEnvironment::new();
    env.run(buy(PRICE));
    assert_mentions(
        &panic_of(|| env.assert_balance(key("seller"), ada(49))),
        &["a difference of 1 ada"],
    );
    assert_mentions(
        &panic_of(|| env.assert_unspent(lot().out_ref())),
        &["lot#0 to be unspent"],
    );
    assert_mentions(
        &panic_of(|| env.assert_spent(OutRef::named("other", 0))),
        &["never on the ledger"],
    );
}

#[test]
fn scenarios_and_environments_cross_threads() {
    let (mut env, scenario) = (TestEnvironment::new(), buy(PRICE));
    assert!(
        std::thread::spawn(move || env.run(scenario))
            .join()
            .unwrap()
            .is_accepted()
    );
}
