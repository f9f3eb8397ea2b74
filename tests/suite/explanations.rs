//! What a report gives as the cause of a failure, word for word.

use plutus_test::explain::Explanation;
use plutus_test::machine::Term;
use plutus_test::outcome::FailureKind;
use plutus_test::prelude::*;
use plutus_test::types::ScriptHash;

use crate::contracts::{
    Action, Listing, MARKETPLACE, PRICE, assert_fails, assert_mentions, assert_setup_error, buy,
    buy_of, fixture, listing, lot, market, mint_ticket, panic_of, ticket, uplc,
};

#[track_caller]
fn why(scenario: &Scenario) -> Explanation {
    let outcome = TestEnvironment::new().simulate(scenario).unwrap();
    (outcome.explanation()).unwrap_or_else(|| panic!("no script failed: {outcome}"))
}

#[track_caller]
fn assert_cause(scenario: Scenario, cause: &str) {
    let why = why(&scenario);
    assert_eq!(why.cause(), Some(cause), "{why}");
}

fn why_program(term: &str, arguments: &[Term]) -> Explanation {
    let (program, params) = (format!("(program 1.1.0 {term})"), Params::mainnet());
    let (program, limit): (Program, _) = (program.parse().unwrap(), params.max_tx_units);
    let run = program.evaluate(arguments, Language::V3, &params, limit);
    Explanation::of_program(&run, &program, arguments, Language::V3, &params, limit).unwrap()
}

const UNDERPAID: &str = "tx.outputs[0].lovelace (49,999,999) >= datum.price (50,000,000) is False";

#[test]
fn a_search_blames_the_item_that_got_furthest() {
    assert_cause(buy(PRICE - 1), UNDERPAID);
    let paid_last = (buy(PRICE).replace_output(0, Output::to(key("friend"))))
        .output(Output::to(key("seller")).lovelace(PRICE - 1));
    assert_eq!(
        why(&paid_last).to_string(),
        r#"tx.outputs[1].lovelace (49,999,999) >= datum.price (50,000,000) is False
no item of tx.outputs passed; [1] got furthest, and the others failed on:
  tx.outputs[0].address.payment ("friend") == datum.seller ("seller") is False
  tx.outputs[2].address.payment ("(sponsor)") == datum.seller ("seller") is False"#
    );
}

#[test]
fn unequal_values_are_narrowed_to_the_part_that_differs() {
    assert_cause(
        buy(PRICE).edit_output(0, |paid| paid.datum(OutRef::named("lot", 1))),
        "tx.outputs[0].datum (lot#1) == purpose.out_ref (lot#0) is False",
    );
    let reprice = |relisted: Listing| {
        (Scenario::new().spend(&lot(), Action::Reprice(ada(40))))
            .signed_by(key("seller"))
            .output(market().output(relisted))
    };
    assert_cause(
        reprice(listing()),
        "tx.outputs[0].datum.price (50,000,000) == redeemer.0 (40,000,000) is False",
    );
    let extended = Listing {
        price: ada(40),
        expires: Time::from_secs(3_000),
        ..listing()
    };
    assert_cause(
        reprice(extended),
        "tx.outputs[0].datum.expires (3,000,000) == datum.expires (2,000,000) is False",
    );
}

#[test]
fn a_late_purchase_differs_from_one_with_no_deadline() {
    assert_cause(
        buy(PRICE).valid_before(Time::from_secs(2_001)),
        "tx.validity.end (2,001,000) <= datum.expires (2,000,000) is False",
    );
    assert_cause(
        buy(PRICE).without_valid_before(),
        "tx.validity.end is +infinity, expected finite",
    );
}

#[test]
fn a_list_without_the_item_is_shown_and_an_empty_one_is_named() {
    let delist = Scenario::new().spend(&lot(), Action::Delist);
    assert_cause(delist.clone(), "tx.signers is empty");
    assert_cause(
        delist.signed_by(key("stranger")),
        r#"tx.signers (["stranger"]) does not contain datum.seller ("seller")"#,
    );
}

#[test]
fn wrong_mints_are_told_apart() {
    assert_cause(
        mint_ticket().mint(&ticket(), "TICKET", 1, ()),
        r#"tx.mint["ticket"]["TICKET"] (2) == 1 is False"#,
    );
    assert_cause(
        mint_ticket().mint(&ticket(), "VIP", 1, ()),
        r#"tx.mint["ticket"] ({"TICKET": 1, "VIP": 1}) has 2 entries, expected at most 1"#,
    );
}

#[test]
fn malformed_data_has_its_path_what_was_there_and_what_was_expected() {
    let action = "Action (Buy = constructor 0, Reprice = constructor 1, Delist = constructor 2)";
    for (redeemer, cause) in [
        (Data::int(5), format!("redeemer is 5, expected {action}")),
        (
            Data::constr(7, []),
            format!("redeemer is Constr 7 [], expected {action}"),
        ),
        (
            Data::constr(1, [Data::bytes("x")]),
            r#"redeemer.0 is "x", expected an integer"#.into(),
        ),
        (
            Data::constr(1, []),
            "redeemer (Constr 1 []) has 0 fields, expected 1".into(),
        ),
    ] {
        assert_cause(
            buy(PRICE).replace_redeemer(&lot(), Malformed(redeemer)),
            &cause,
        );
    }
}

#[derive(ToData)]
enum Demand {
    Payment(Key, u64),
    Token(ScriptHash, Bytes, u64),
    OneOutput(Key),
    Quorum(Vec<Key>, u64),
    Unanimity(Vec<Key>),
}

/// A transaction that Alice signs, and that pays Bob twice.
fn demanding(demand: Demand) -> Scenario {
    let policy = fixture("demanding");
    let paid = |name, amount| Output::to(key(name)).lovelace(ada(amount));
    (Scenario::new().mint(&policy, "GOLD", 3, demand))
        .signed_by(key("alice"))
        .output(paid("bob", 50))
        .output(paid("carol", 5).token(policy.asset("GOLD"), 3))
        .output(paid("bob", 2))
}

#[test]
fn the_output_at_the_wanted_address_comes_before_a_richer_one() {
    assert_cause(
        demanding(Demand::Payment(key("carol"), ada(6))),
        "tx.outputs[1].lovelace (5,000,000) >= redeemer.lovelace (6,000,000) is False",
    );
}

#[test]
fn a_missing_token_differs_from_too_few() {
    let token = |name: &str| demanding(Demand::Token(fixture("demanding").hash(), name.into(), 4));
    assert_cause(
        token("GOLD"),
        r#"tx.outputs[1].value["demanding"]["GOLD"] (3) >= redeemer.quantity (4) is False"#,
    );
    assert_cause(
        token("LEAD"),
        r#"tx.outputs[1].value["demanding"] ({"GOLD": 3}) has no key redeemer.name ("LEAD"), so 0 >= redeemer.quantity (4) is False"#,
    );
}

#[test]
fn a_filter_shows_what_it_kept_or_why_it_kept_nothing() {
    assert_cause(
        demanding(Demand::OneOutput(key("bob"))),
        "the list [tx.outputs[0], tx.outputs[2]] has 2 items, expected at most 1",
    );
    assert_mentions(
        &why(&demanding(Demand::OneOutput(key("dave")))),
        &[
            r#"tx.outputs[0].address.payment ("bob") == redeemer.to ("dave") is False"#,
            "no item of tx.outputs passed; none got further than [0]",
        ],
    );
}

#[test]
fn a_member_who_did_not_sign_is_named() {
    let members = || vec![key("alice"), key("bob")];
    let absent = r#"tx.signers (["alice"]) does not contain redeemer.members[1] ("bob")"#;
    assert_cause(demanding(Demand::Unanimity(members())), absent);
    assert_eq!(
        why(&demanding(Demand::Quorum(members(), 2))).to_string(),
        format!(
            "the count over redeemer.members (1) >= redeemer.needed (2) is False\nnot counted: {absent}"
        )
    );
}

#[test]
fn opshin_failures_are_explained_too() {
    let blueprint = Blueprint::load("tests/contracts/opshin/plutus.json").unwrap();
    let (giver, taker) = (key("benefactor"), key("beneficiary"));
    let terms = [
        giver.to_data(),
        taker.to_data(),
        Data::int(9_000),
        ada(5).to_data(),
    ];
    let grant = (blueprint
        .validator("vesting")
        .output(Data::constr(0, terms)))
    .given("grant");
    let claim = || {
        (Scenario::new().spend(&grant, Data::constr(0, [])))
            .signed_by(&taker)
            .valid_from(Time::from_secs(9))
            .output(Output::to(&giver).lovelace(ada(5)))
    };
    TestEnvironment::new().run(claim());
    assert_cause(
        claim().without_signer(&taker).signed_by(&giver),
        r#"tx.signers (["benefactor"]) does not contain tx.inputs[0].datum.1 ("beneficiary")"#,
    );
    assert_cause(
        claim().valid_from(Time::from_secs(8)),
        "tx.validity.start (8,000) >= tx.inputs[0].datum.2 (9,000) is False",
    );
    assert_cause(
        claim().without_valid_from(),
        "tx.validity.start is -infinity, expected finite",
    );
    assert_cause(
        claim().edit_output(0, |commission| commission.lovelace(ada(4))),
        "tx.outputs[0].lovelace (4,000,000) >= tx.inputs[0].datum.3 (5,000,000) is False",
    );
    assert_cause(
        claim().replace_redeemer(&grant, 5),
        "redeemer is 5, expected a constructor",
    );
}

#[test]
fn every_kind_of_report_gives_the_cause() {
    let because = format!("because   {UNDERPAID}");
    let mut env = TestEnvironment::new();
    assert_mentions(&panic_of(|| env.invoke(buy(PRICE - 1))), &[&because]);
    assert_mentions(&panic_of(|| env.run(buy(PRICE - 1))), &[&because]);
    let gcd = Program::load("tests/contracts/fixtures/gcd.json").unwrap();
    assert_mentions(
        &panic_of(|| env.call(&gcd, (12, Data::list([])))),
        &["because   argument_1 is [], expected an integer"],
    );

    // As bytes, the transaction has no blueprint.
    let tx = env.simulate(&buy(PRICE - 1)).unwrap();
    (tx.inputs().iter()).for_each(|input| env.ledger_mut().insert_utxo(input.clone()));
    assert_mentions(
        &panic_of(|| env.submit_cbor(tx.tx().signed().as_cbor())),
        &["because   tx.outputs[0].lovelace (49,999,999) >= datum.1 (50,000,000) is False"],
    );
}

#[scenario]
#[case::with_values("lovelace (49,999,999) >= datum.price")]
#[case::without_values("tx.outputs[0].lovelace >= datum.price")]
fn a_test_can_assert_on_the_cause(#[case] text: &str) -> Scenario {
    buy(PRICE - 1).expect_cause(text)
}

#[test]
fn an_expected_cause_cannot_match_by_accident() {
    let cause = FailureKind::Cause;
    assert_fails(
        buy(PRICE - 1).expect_cause("datum.expires"),
        cause,
        &["`datum.expires`", UNDERPAID],
    );
    // The change output fails on its address, but that is not why the search failed.
    assert_fails(buy(PRICE - 1).expect_cause("address"), cause, &[]);
    let accepted = FailureKind::Verdict(Verdict::Accepted);
    assert_fails(buy(PRICE).expect_cause("datum.price"), accepted, &[]);
    assert_setup_error(buy(PRICE - 1).expect_cause(" "), &["asserts nothing"]);
}

#[test]
fn a_check_that_decided_nothing_is_not_given_as_the_cause() {
    let policy = uplc(
        Language::V2,
        "(lam r (lam c [(lam ignored (error))
            [(builtin lessThanInteger) [(builtin unIData) r] (con integer 3)]]))",
    );
    let mint = Scenario::new().mint(&policy, "A", 1, 7);
    assert_eq!(why(&mint).cause(), None);
    assert_eq!(
        why(&mint).to_string(),
        "the script reached an error; the cause is not certain, but its last checks were:\n  \
         redeemer (7) < 3 is False"
    );
    assert_fails(
        mint.expect_cause("redeemer"),
        FailureKind::Cause,
        &["not certain"],
    );
}

#[test]
fn an_earlier_check_that_passed_is_no_part_of_the_cause() {
    let positive_and = |then: &str| {
        let both =
            format!("(case [(builtin lessThanInteger) (con integer 0) n] (con bool False) {then})");
        why_program(&format!("(lam n (case {both} (error) n))"), &[7.into()])
    };
    let small = "(case [(builtin lessThanInteger) n (con integer 3)] (error) (con bool True))";
    assert_eq!(
        positive_and(small).cause(),
        Some("argument_0 (7) < 3 is False")
    );
    assert_eq!(positive_and("(error)").cause(), None);
}

#[test]
fn where_either_check_would_do_both_are_given() {
    let below = |limit| format!("[(builtin lessThanInteger) n (con integer {limit})]");
    let (first, second) = (below(3), below(5));
    for either in [
        format!("(case {first} {second} (con bool True))"),
        format!("[(lam first (case first {second} first)) {first}]"),
    ] {
        let why = why_program(&format!("(lam n (case {either} (error) n))"), &[7.into()]);
        assert_eq!(
            why.cause(),
            Some("argument_0 (7) < 5 is False\nand argument_0 (7) < 3 is False")
        );
    }
}

#[test]
fn an_exhausted_budget_shows_where_it_went() {
    let numbers = vec![1; 500];
    let sum = fixture("summing").output(500).given("sum");
    let mut env = TestEnvironment::new();
    env.edit_params(|params| params.max_tx_units.mem = 1_000_000);
    let outcome = env.invoke(
        Scenario::new()
            .spend(&sum, numbers)
            .expect_budget_exhausted(),
    );
    assert_mentions(
        &outcome,
        &[
            "the budget ran out",
            "the memory went 9",
            "machine steps",
            "it would pass with cpu",
            "through redeemer, which has 500 items",
        ],
    );
}

#[test]
fn a_long_run_with_huge_values_gets_a_short_explanation() {
    // The answer is turned over at each of 3,000 levels on its way back.
    let deep = "(lam bytes (case [(lam f [f f (con integer 3000)]) (lam f (lam n
        (case [(builtin equalsInteger) n (con integer 0)]
            (case [f f [(builtin subtractInteger) n (con integer 1)]] (con bool True) (con bool False))
            [(builtin equalsByteString) [(builtin unBData) bytes] (con bytestring #00)])))]
        (error) bytes))";
    let why = why_program(deep, &[Data::bytes(vec![7; 60_000]).into()]).to_string();
    assert!(
        why.starts_with("argument_0 (#0707") && why.len() < 300,
        "{why}"
    );
}

fn traced_lot(traced: &Blueprint) -> Given {
    let market = MARKETPLACE.with_traced(traced).validator("market");
    market.param(key("operator")).output(listing()).given("lot")
}

#[scenario]
fn a_traced_build_adds_its_traces_and_changes_nothing_else(env: &mut TestEnvironment) {
    let lot = traced_lot(&Blueprint::load("examples/marketplace/plutus-traced.json").unwrap());
    let underpaid = buy_of(&lot, PRICE - 1).expect_failure();
    let traced = env.run(
        underpaid
            .expect_trace("seller_paid")
            .expect_no_trace("ends_before"),
    );
    assert_mentions(
        &traced,
        &[UNDERPAID, "traces    seller_paid(listing, own, tx) ? False"],
    );
    let deployed = env.run(buy(PRICE - 1).expect_failure());
    assert_eq!(
        (traced.budget(), traced.tx().id()),
        (deployed.budget(), deployed.tx().id())
    );
}

#[test]
fn a_traced_build_of_another_contract_is_an_error() {
    let json = std::fs::read_to_string("examples/marketplace/plutus-traced.json").unwrap();
    let swapped =
        (json.replace("market.market", "old.old")).replace("ticket.ticket", "market.market");
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, swapped).unwrap();
    assert_setup_error(
        buy_of(&traced_lot(&Blueprint::load(file.path()).unwrap()), PRICE),
        &["the deployed build passes and the traced build fails"],
    );
}
