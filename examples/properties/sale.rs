//! Properties of `sale`: anyone may take the output by paying the seller at least the price.

use plutus_test::harness::PropertyFailure;
use plutus_test::prelude::*;
use plutus_test::strategies::{addresses, data, intervals, values};

use crate::app::{FlawedSale, Offer, Sale};

pub(crate) const PRICE: u64 = 50_000_000;

pub(crate) fn offer(price: u64) -> Offer {
    Offer {
        seller: key("seller").into(),
        price: price.into(),
    }
}

pub(crate) fn payment(lovelace: u64, lot: OutRef) -> Output {
    Output::to(key("seller")).lovelace(lovelace).datum(lot)
}

pub(crate) fn buy(price: u64, paid: u64) -> Scenario {
    let lot = Sale::new().output(offer(price)).given("lot");
    Scenario::new()
        .spend(&lot, ())
        .output(payment(paid, lot.out_ref()))
}

// A parameter with a strategy is generated, and the test runs 256 times. It would fail as vacuous
// if the condition were always true or always false.

#[scenario]
fn price_is_the_threshold(#[strategy(around(50_000_000, 1_000))] paid: u64) -> Scenario {
    buy(PRICE, paid).expect_accepted_if(paid >= 50_000_000)
}

// A strategy can use an earlier parameter. The report gives each label's share of the runs.

#[scenario(invoke, cases = 100)]
fn any_price_is_the_threshold(
    #[strategy(ada(2)..ada(1_000))] price: u64,
    #[strategy(around(price, 10))] paid: u64,
) -> Scenario {
    let label = if paid == price {
        "exact"
    } else if paid < price {
        "too little"
    } else {
        "with a tip"
    };
    buy(price, paid)
        .label(label)
        .expect_accepted_if(paid >= price)
}

// There are strategies for the ledger's types. `#[any]` takes a type's usual one.

#[scenario(cases = 50)]
fn the_rest_of_the_transaction_does_not_matter(
    #[any] signer: Key,
    #[strategy(addresses())] address: Address,
    #[strategy(values())] value: Value,
    #[strategy(data())] datum: Data,
    #[strategy(intervals(Time::from_secs(0)..Time::from_secs(3_600)))] valid: std::ops::Range<Time>,
) -> Scenario {
    buy(PRICE, PRICE)
        .signed_by(&signer)
        .input(Output::to(&signer).value(value.clone()).given("savings"))
        .output(Output::to(address).value(value).datum_by_hash(datum))
        .valid_from(valid.start)
        .valid_before(valid.end)
}

// Every `blueprint!` type has one too. Proptest's `prop_assume!` discards an input.

#[scenario(cases = 50)]
fn paying_someone_else_never_buys(#[any] offer: Offer) -> Result<Scenario, TestCaseError> {
    prop_assume!(offer.seller != key("thief").into());
    let lot = Sale::new().output(offer).given("lot");
    let paid = Output::to(key("thief"))
        .lovelace(PRICE)
        .datum(lot.out_ref());
    Ok(Scenario::new()
        .spend(&lot, ())
        .output(paid)
        .expect_failure())
}

// Scenarios also work inside proptest's own macro.

proptest! {
    #![proptest_config(ProptestConfig::with_cases(20))]

    #[test]
    fn the_seller_gets_what_was_paid(tip in 0..ada(10)) {
        let mut env = TestEnvironment::new();
        env.run(buy(PRICE, PRICE + tip));
        prop_assert_eq!(env.ledger().balance(key("seller")).lovelace, PRICE + tip);
    }
}

/// The first property, on the twin with the off-by-one. `Property` gives the failure as a value.
pub(crate) fn find_the_fault(seed: u64) -> PropertyFailure<u64> {
    let lot = FlawedSale::new().output(offer(PRICE)).given("lot");
    let result = Property::new()
        .cases(256)
        .seed(seed)
        .check(around(PRICE, 1_000), |_, paid| {
            Scenario::new()
                .spend(&lot, ())
                .output(payment(paid, lot.out_ref()))
                .expect_accepted_if(paid >= PRICE)
        });
    result.expect_err("the planted fault")
}

#[test]
fn the_off_by_one_is_found_at_the_exact_price() {
    for seed in 1..=10 {
        assert_eq!(find_the_fault(seed).input(), Some(&PRICE), "seed {seed}");
    }
}

/// With no lean towards the boundary, shrinking alone has to reach it. The claim that only double
/// the price is enough fails for every payment from the price up, and the least of them is left.
#[test]
fn shrinking_reaches_the_exact_boundary() {
    for seed in 1..=10 {
        let claim =
            |_: &mut TestEnvironment, paid| buy(PRICE, paid).expect_accepted_if(paid >= 2 * PRICE);
        let failure = Property::new()
            .cases(256)
            .seed(seed)
            .check(ada(2)..ada(150), claim)
            .unwrap_err();
        assert_eq!(failure.input(), Some(&PRICE), "seed {seed}");
    }
}
