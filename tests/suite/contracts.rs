//! The contracts that the scenario tests share, loaded at run time, and ways to look at failures.

use std::sync::LazyLock;

use plutus_test::outcome::{Failure, FailureKind};
use plutus_test::prelude::*;

pub(crate) const PRICE: u64 = ada(50);

#[derive(Clone, Debug, PartialEq, ToData, FromData)]
pub(crate) struct Listing {
    pub(crate) seller: Bytes,
    pub(crate) price: u64,
    pub(crate) expires: Time,
}

#[derive(ToData)]
pub(crate) enum Action {
    Buy,
    Reprice(u64),
    Delist,
}

fn load(path: &str) -> Blueprint {
    Blueprint::load(path).unwrap()
}

pub(crate) static MARKETPLACE: LazyLock<Blueprint> =
    LazyLock::new(|| load("examples/marketplace/plutus.json"));
static FIXTURES: LazyLock<Blueprint> =
    LazyLock::new(|| load("tests/contracts/fixtures/plutus.json"));
static TRACED: LazyLock<Blueprint> =
    LazyLock::new(|| load("tests/contracts/fixtures/plutus-traced.json"));

pub(crate) fn fixture(name: &str) -> Validator {
    FIXTURES.validator(name)
}

pub(crate) fn traced_fixture(name: &str) -> Validator {
    TRACED.validator(name)
}

pub(crate) fn market() -> Validator {
    MARKETPLACE.validator("market").param(key("operator"))
}

pub(crate) fn ticket() -> Validator {
    MARKETPLACE.validator("ticket").param(key("organizer"))
}

/// A validator written in UPLC.
pub(crate) fn uplc(language: Language, term: &str) -> Validator {
    let program: Program = format!("(program 1.0.0 {term})").parse().unwrap();
    Validator::from_script("handmade", program.to_script(language).unwrap())
}

pub(crate) fn listing() -> Listing {
    Listing {
        seller: key("seller").into(),
        price: PRICE,
        expires: Time::from_secs(2_000),
    }
}

pub(crate) fn lot() -> Given {
    market().output(listing()).given("lot")
}

pub(crate) fn buy_of(lot: &Given, paid: u64) -> Scenario {
    Scenario::new()
        .spend(lot, Action::Buy)
        .output(
            Output::to(key("seller"))
                .lovelace(paid)
                .datum(lot.out_ref()),
        )
        .valid_before(Time::from_secs(1_500))
}

pub(crate) fn buy(paid: u64) -> Scenario {
    buy_of(&lot(), paid)
}

pub(crate) fn mint_ticket() -> Scenario {
    Scenario::new()
        .mint(&ticket(), "TICKET", 1, ())
        .signed_by(key("organizer"))
}

/// The failure of a scenario that must not pass.
#[track_caller]
pub(crate) fn failure_in(env: &mut TestEnvironment, scenario: Scenario) -> Failure {
    env.check(&scenario, Depth::Run)
        .expect_err("the scenario passed")
}

#[track_caller]
pub(crate) fn assert_fails(scenario: Scenario, kind: FailureKind, mentions: &[&str]) {
    let failure = failure_in(&mut TestEnvironment::new(), scenario);
    assert_eq!(failure.kind(), kind, "{failure}");
    assert_mentions(&failure, mentions);
}

#[track_caller]
pub(crate) fn assert_setup_error(scenario: Scenario, mentions: &[&str]) {
    assert_fails(scenario, FailureKind::Setup, mentions);
}

#[track_caller]
pub(crate) fn assert_mentions(report: &impl ToString, mentions: &[&str]) {
    let report = report.to_string();
    for mention in mentions {
        assert!(report.contains(mention), "no {mention:?} in:\n{report}");
    }
}

/// The message with which `body` panics.
#[track_caller]
pub(crate) fn panic_of<T>(body: impl FnOnce() -> T) -> String {
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(body));
    *result
        .err()
        .expect("it did not panic")
        .downcast::<String>()
        .unwrap()
}
