//! Attacks: the ways to ask for them, their reports and their allowances. `examples/audit` shows
//! that each flaw is found.

use std::sync::LazyLock;

use plutus_test::attack::attacker;
use plutus_test::outcome::{FailureKind, Verdict};
use plutus_test::prelude::*;
use plutus_test::trace::Trace;

use crate::contracts::*;

static AUDIT: LazyLock<Blueprint> =
    LazyLock::new(|| Blueprint::load("examples/audit/plutus.json").unwrap());

fn lot_at(sale: &str, name: &str) -> Given {
    let lot = Data::constr(0, [key("seller").to_data(), PRICE.to_data()]);
    AUDIT.validator(sale).output(lot).given(name)
}

fn purchase(lot: &Given, paid: u64) -> Scenario {
    Scenario::new().spend(lot, Data::unit()).output(
        Output::to(key("seller"))
            .lovelace(paid)
            .datum(lot.out_ref()),
    )
}

fn buy_at(sale: &str) -> Scenario {
    purchase(&lot_at(sale, "lot"), PRICE)
}

#[track_caller]
fn assert_attacks_fail(scenario: Scenario, kind: FailureKind, mentions: &[&str]) {
    let failure = TestEnvironment::new().check_attacks(&scenario).unwrap_err();
    assert_eq!(failure.kind(), kind, "{failure}");
    assert_mentions(&failure, mentions);
}

#[test]
fn a_finding_says_what_changed_who_gains_and_how_to_fix_it() {
    assert_attacks_fail(
        buy_at("sale_any_payee"),
        FailureKind::Attack,
        &[
            "redirect-payment",
            "output 0 goes to the attacker in place of seller",
            "(attacker): 50 ada",
            "seller: 50 ada",
            Attack::RedirectPayment.fix(),
            "plutus-test run ",
            ".allow(Attack::RedirectPayment, ",
        ],
    );
    let audit = TestEnvironment::new()
        .audit(&buy_at("sale_any_payee"))
        .unwrap();
    let finding = &audit.findings()[0];
    assert_eq!(finding.balance_change(key("seller")), Delta::loss(PRICE));
    assert_eq!(finding.balance_change(attacker()), Delta::gain(PRICE));
}

#[test]
fn an_owners_end_bound_is_meant_only_if_it_is_the_datums_very_time() {
    let found = |end| {
        let grant = [key("heir").to_data(), Time::from_secs(1_000).to_data()];
        let grant = AUDIT
            .validator("vesting_untimed")
            .output(Data::constr(0, grant));
        let take = Scenario::new()
            .spend(&grant.given("grant"), ())
            .signed_by(key("heir"))
            .valid_before(Time::from_secs(end));
        let audit = TestEnvironment::new().audit(&take).unwrap();
        audit.findings().first().map(|finding| finding.attack())
    };
    assert_eq!(found(600), None);
    assert_eq!(found(1_000), Some(Attack::MoveInterval));
}

#[test]
fn a_findings_trace_replays() {
    let audit = TestEnvironment::new()
        .audit(&buy_at("sale_untagged"))
        .unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("finding.trace.json");
    audit.findings()[0].write_trace(&path).unwrap();
    let replayed = Trace::load(&path).unwrap().replay().finish().unwrap();
    replayed.assert_balance(key("seller"), PRICE);
    let sale = AUDIT.validator("sale_untagged");
    assert!(replayed.ledger().utxos_of(sale.hash()).is_empty());
}

#[scenario(attacks)]
#[case::buy(buy(PRICE))]
#[case::generous_buy(buy(3 * PRICE))]
#[case::mint(mint_ticket())]
#[case::delist(Scenario::new().spend(&lot(), Action::Delist).signed_by(key("seller")))]
fn the_marketplace_needs_no_allowance(#[case] honest: Scenario) -> Scenario {
    honest
}

#[test]
fn only_rejections_count_as_resistance() {
    let audit = TestEnvironment::new().attack(buy(PRICE));
    let lowered = audit.tally(Attack::LowerPayment);
    assert!(lowered.rejected > 0 && lowered.harmful == 0, "{lowered}");
    let minted = audit.tally(Attack::MintOtherName);
    assert_eq!((minted.applied(), minted.not_applicable), (0, 1));

    let unbalanced = |honest: Scenario| [honest.fee(1)];
    let audit = TestEnvironment::new().attack(buy(PRICE).attack_with("no-fee", unbalanced));
    let tally = audit.tally(Attack::Custom("no-fee"));
    assert_eq!((tally.refused, tally.rejected), (1, 0));
}

#[test]
fn a_run_in_which_nothing_applies_fails() {
    let gift = Scenario::new().output(Output::to(key("friend")));
    assert_attacks_fail(gift, FailureKind::Setup, &["some attack to apply"]);
    assert_attacks_fail(
        buy(PRICE - 1),
        FailureKind::Verdict(Verdict::Rejected),
        &["rejected"],
    );
    assert_attacks_fail(
        buy(PRICE - 1).expect_failure(),
        FailureKind::Setup,
        &["should pass"],
    );
}

#[test]
fn an_allowance_must_be_needed_and_give_a_reason() {
    let allowed = |sale| buy_at(sale).allow(Attack::DoubleSatisfaction, "one lot a seller");
    let audit = TestEnvironment::new().attack(allowed("sale_untagged"));
    assert_eq!(audit.findings()[0].allowed(), Some("one lot a seller"));
    assert_attacks_fail(
        allowed("sale"),
        FailureKind::Waiver,
        &["double-satisfaction", "attacks.rs"],
    );
    assert_attacks_fail(
        allowed("sale_any_payee"),
        FailureKind::Attack,
        &["redirect-payment"],
    );
    assert_attacks_fail(
        buy(PRICE).allow(Attack::AddDust, " "),
        FailureKind::Setup,
        &["needs a reason"],
    );
}

#[test]
fn an_attack_of_ones_own_is_judged_like_the_rest() {
    let restaked = |honest: Scenario| [honest.edit_output(0, |paid| paid.staked(attacker()))];
    let honest = buy(PRICE).attack_with("restake", restaked);
    assert_attacks_fail(
        honest.clone(),
        FailureKind::Attack,
        &["restake", "Attack::Custom(\"restake\")"],
    );
    TestEnvironment::new()
        .attack(honest.allow(Attack::Custom("restake"), "the seller can move it"));

    let mistaken = buy(PRICE).attack_with("typo", |honest| [honest.without_output(7)]);
    assert_attacks_fail(mistaken, FailureKind::Setup, &["in the attack typo"]);
}

#[test]
fn each_step_of_a_story_is_attacked_and_only_the_honest_one_commits() {
    let mut env = TestEnvironment::new();
    env.attack_every_step();
    let buyer = env.wallet("buyer", ada(200));
    env.run(buy_at("sale").paid_by(&buyer));
    env.assert_balance(key("seller"), PRICE);
    let flawed = purchase(&lot_at("sale_any_amount", "second"), PRICE).paid_by(&buyer);
    assert_mentions(&panic_of(|| env.run(flawed)), &["lower-payment"]);
    env.assert_balance(key("seller"), PRICE);
}

#[cfg(feature = "proptest")]
fn shop(sale: &'static str) -> Stateful<u32> {
    Stateful::with_model(0)
        .steps(3)
        .action("buy", PRICE - 1..PRICE + 2, move |_, sold, paid| {
            *sold += 1;
            purchase(&lot_at(sale, &format!("lot {sold}")), paid)
        })
}

#[cfg(feature = "proptest")]
#[scenario(attacks, cases = 10)]
fn a_sound_stateful_property_passes() -> Stateful<u32> {
    shop("sale")
}

#[cfg(feature = "proptest")]
#[test]
fn a_finding_fails_a_stateful_property_and_shrinks_its_story() {
    let mut env = TestEnvironment::new();
    env.attack_every_step();
    let failure = shop("sale_untagged")
        .check(&env, Property::new().cases(10).seed(1))
        .unwrap_err();
    assert_mentions(&failure, &["double-satisfaction", "1. buy"]);
    assert!(!failure.to_string().contains("2. buy"), "{failure}");
}
