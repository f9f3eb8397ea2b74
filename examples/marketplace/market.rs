//! `market` holds listings. Anyone may buy one before it expires by paying the seller, who may
//! also change the price or delist. Only the operator withdraws the market's staking rewards.

use plutus_test::prelude::*;

use crate::app::{Action, Listing, Market};

const PRICE: u64 = ada(50);

/// The validator with its parameter applied. `key` derives a real key from a name.
fn market() -> Market {
    Market::new(key("operator"))
}

fn listing(price: u64) -> Listing {
    Listing {
        seller: key("seller").into(),
        price: price.into(),
        expires: 2_000_000,
    }
}

/// A listed output that exists before the test begins: a *given*.
fn lot() -> Given<Market> {
    market().output(listing(PRICE)).given("lot")
}

/// The payment names the listing, so that it cannot pay for two.
fn payment(lovelace: u64, listing: OutRef) -> Output {
    Output::to(key("seller")).lovelace(lovelace).datum(listing)
}

fn buy() -> Scenario {
    let lot = lot();
    Scenario::new()
        .spend(&lot, Action::Buy)
        .output(payment(PRICE, lot.out_ref()))
        .valid_before(Time::from_secs(1_500))
}

// A test returns a scenario, which should be accepted unless it says otherwise. The fee, the
// collateral and the buyer's funds come from a sponsor.

#[scenario]
fn buyer_pays_the_seller() -> Scenario {
    buy()
}

// `but` first proves that the scenario passes, and then that the change is what gets rejected.

#[scenario]
fn underpaying_fails() -> Scenario {
    buy()
        .but(|s| s.edit_output(0, |paid| paid.lovelace(PRICE - 1)))
        .expect_failure()
}

#[scenario]
fn payment_for_another_listing_fails() -> Scenario {
    let another = OutRef::named("lot", 1);
    buy()
        .but(|s| s.replace_output(0, payment(PRICE, another)))
        .expect_failure()
}

#[scenario]
fn paying_someone_else_fails() -> Scenario {
    let misdirected = Output::to(key("stranger"))
        .lovelace(PRICE)
        .datum(lot().out_ref());
    buy()
        .but(|s| s.replace_output(0, misdirected))
        .expect_failure()
}

// Each named case is a test of its own.

#[scenario]
#[case::just_late(2_001)]
#[case::much_later(2_500)]
fn buying_after_expiry_fails(#[case] end: u64) -> Scenario {
    let (start, end) = (Time::from_secs(1_800), Time::from_secs(end));
    buy()
        .but(|s| s.valid_from(start).valid_before(end))
        .expect_failure()
}

#[scenario]
fn buying_until_expiry_is_allowed() -> Scenario {
    buy().valid_before(Time::from_secs(2_000))
}

#[scenario]
fn buying_without_a_deadline_fails() -> Scenario {
    buy().but(|s| s.without_valid_before()).expect_failure()
}

// With several scripts in a transaction, a negative test names the one that must fail.

#[scenario]
fn one_payment_cannot_buy_two_listings() -> Scenario {
    let second = market().output(listing(PRICE)).given("second lot");
    let both = buy()
        .spend(&second, Action::Buy)
        .output(payment(PRICE, second.out_ref()));
    both.but(|s| s.without_output(1)).expect_failure_of(&second)
}

// The types keep a redeemer from being wrong by accident. On purpose, it is spelled out.

#[scenario]
fn an_unknown_action_fails() -> Scenario {
    buy()
        .but(|s| s.replace_redeemer(&lot(), Malformed(5.to_data())))
        .expect_failure()
}

fn delist() -> Scenario {
    Scenario::new()
        .spend(&lot(), Action::Delist)
        .signed_by(key("seller"))
}

#[scenario]
fn seller_delists() -> Scenario {
    delist()
}

#[scenario]
fn stranger_cannot_delist() -> Scenario {
    delist()
        .but(|s| s.without_signer(key("seller")).signed_by(key("stranger")))
        .expect_failure()
}

#[scenario]
fn delisting_stays_cheap() -> Scenario {
    delist().within_budget(Budget {
        cpu: 10_000_000,
        mem: 32_000,
    })
}

#[scenario]
fn listing_holds_an_nft() -> Scenario {
    let art = Asset::foreign("gallery", "ART");
    let lot = market().output(listing(PRICE)).token(&art, 1).given("lot");
    let returned = Output::to(key("seller")).token(&art, 1);
    Scenario::new()
        .spend(&lot, Action::Delist)
        .signed_by(key("seller"))
        .output(returned)
}

#[scenario]
fn listing_may_hold_its_datum_by_hash() -> Scenario {
    let lot = market()
        .output_without_datum()
        .datum_by_hash(listing(PRICE))
        .given("lot");
    Scenario::new()
        .spend(&lot, Action::Delist)
        .signed_by(key("seller"))
}

// Repricing needs a continuing output: one back at the market, with the new listing.

fn reprice() -> Scenario {
    Scenario::new()
        .spend(&lot(), Action::Reprice(ada(40).into()))
        .signed_by(key("seller"))
        .output(market().output(listing(ada(40))))
}

#[scenario]
fn seller_reprices() -> Scenario {
    reprice()
}

#[scenario]
fn repricing_to_another_price_fails() -> Scenario {
    reprice()
        .but(|s| s.replace_output(0, market().output(listing(ada(1)))))
        .expect_failure()
}

#[scenario]
fn stranger_cannot_reprice() -> Scenario {
    reprice()
        .but(|s| s.without_signer(key("seller")).signed_by(key("stranger")))
        .expect_failure()
}

#[scenario]
fn a_staked_address_is_another_address() -> Scenario {
    reprice()
        .but(|s| s.edit_output(0, |relisted| relisted.staked(key("seller"))))
        .expect_failure()
}

// The same script guards the market's reward account, which the scenario takes for granted.

fn withdraw() -> Scenario {
    Scenario::new()
        .withdraw(&market(), ada(12), ())
        .signed_by(key("operator"))
}

#[scenario]
fn operator_withdraws_rewards() -> Scenario {
    withdraw()
}

#[scenario]
fn others_cannot_withdraw() -> Scenario {
    withdraw()
        .but(|s| s.without_signer(key("operator")).signed_by(key("seller")))
        .expect_failure()
}

// A test that takes the environment tells a story, with real funds if it likes. A parameter such
// as `buyer` is a fixture: the function of that name supplies it.

fn buyer(env: &mut TestEnvironment) -> Key {
    env.wallet("buyer", ada(100))
}

#[scenario]
fn a_listing_sells_once(env: &mut TestEnvironment, buyer: Key) {
    let sale = env.run(buy().paid_by(&buyer));
    env.assert_balance(key("seller"), PRICE);
    assert_eq!(
        sale.balance_change(&buyer),
        Delta::loss(PRICE + sale.fee() - ada(2))
    );

    env.run(buy().expect_refused(Rule::UnknownInput));
}
