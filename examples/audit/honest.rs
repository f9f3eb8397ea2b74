//! One passing scenario for each contract. It takes the validator's name, so that the flawed
//! twins get the very scenario that the fixed one does.

use std::sync::LazyLock;

use plutus_test::prelude::*;

plutus_test::blueprint!(pub mod app = "examples/audit/plutus.json");
use app::{Fill, Grant, Issue, Lot, Order, Tally, Trade};

const PRICE: u64 = ada(50);

pub(crate) fn validator(name: &str) -> Validator {
    static BLUEPRINT: LazyLock<Blueprint> =
        LazyLock::new(|| Blueprint::from_json(include_str!("plutus.json")).unwrap());
    BLUEPRINT.validator(name)
}

/// The beneficiary claims a grant soon after it unlocks.
pub(crate) fn claim(vesting: &str) -> Scenario {
    let grant = Grant {
        beneficiary: key("heir").into(),
        unlocks: Time::from_secs(1_000).into(),
    };
    let grant = validator(vesting)
        .output(grant)
        .lovelace(ada(100))
        .given("grant");
    Scenario::new()
        .spend(&grant, ())
        .signed_by(key("heir"))
        .output(Output::to(key("heir")).lovelace(ada(100)))
        .valid_from(Time::from_secs(1_100))
        .valid_before(Time::from_secs(1_200))
}

/// A buyer pays for a painting.
pub(crate) fn buy(sale: &str) -> Scenario {
    let painting = Asset::foreign("gallery", "PAINTING");
    let lot = Lot {
        seller: key("seller").into(),
        price: PRICE.into(),
    };
    let lot = validator(sale).output(lot).token(&painting, 1).given("lot");
    Scenario::new()
        .spend(&lot, Trade::Buy)
        .output(
            Output::to(key("seller"))
                .lovelace(PRICE)
                .datum(lot.out_ref()),
        )
        .output(Output::to(key("buyer")).token(&painting, 1))
}

/// A taker fills an order, and says where its input and its payment are.
pub(crate) fn fill(book: &str) -> Scenario {
    let order = Order {
        maker: key("maker").into(),
        ask: PRICE.into(),
    };
    let order = validator(book).output(order).given("order");
    Scenario::new()
        .spend_with(&order, |layout| Fill {
            input: layout.own_index() as i128,
            output: 0,
        })
        .output(
            Output::to(key("maker"))
                .lovelace(PRICE)
                .datum(order.out_ref()),
        )
}

/// Somebody adds 10 ada to a fund of 100.
pub(crate) fn give(fund: &str) -> Scenario {
    let holding = |raised: u64, note: &str| {
        let tally = Tally {
            owner: key("owner").into(),
            raised: raised.into(),
            note: note.as_bytes().into(),
        };
        validator(fund)
            .output(tally)
            .lovelace(raised)
            .token(Asset::foreign("registry", "FUND"), 1)
    };
    Scenario::new()
        .spend(&holding(ada(100), "").given("fund"), ada(10))
        .output(holding(ada(110), "good luck"))
}

/// The founder spends the seed, and locks the new badge at the fund.
pub(crate) fn issue(badge: &str) -> Scenario {
    let seed = Output::to(key("founder")).lovelace(ada(20)).given("seed");
    let home = validator("fund");
    let badge = validator(badge).with_params((seed.out_ref(), home.hash()));
    let tally = Tally {
        owner: key("founder").into(),
        raised: ada(5).into(),
        note: Bytes::default(),
    };
    Scenario::new()
        .input(seed)
        .mint(&badge, "BADGE", 1, Issue::Mint)
        .output(
            home.output(tally)
                .lovelace(ada(5))
                .token(badge.asset("BADGE"), 1),
        )
}

/// A buyer pays what the oracle quotes.
pub(crate) fn buy_as_quoted(priced: &str) -> Scenario {
    let feed = Asset::foreign("oracle", "FEED");
    let quote = Data::constr(0, [PRICE.to_data()]);
    let oracle = Output::to(key("publisher"))
        .token(&feed, 1)
        .datum(quote)
        .given("oracle");
    let lot = validator(priced)
        .param(feed.policy)
        .output(key("seller"))
        .given("lot");
    Scenario::new()
        .spend(&lot, ())
        .reference_input(oracle)
        .output(
            Output::to(key("seller"))
                .lovelace(PRICE)
                .datum(lot.out_ref()),
        )
}

/// The keeper empties a vault, and has the warden run by withdrawing nothing from it.
pub(crate) fn open(vault: &str) -> Scenario {
    let warden = validator("warden").param(key("keeper"));
    let funds = validator(vault)
        .param(warden.hash())
        .output(())
        .lovelace(ada(100))
        .given("vault");
    Scenario::new()
        .spend(&funds, ())
        .withdraw(&warden, 0, ())
        .signed_by(key("keeper"))
}
