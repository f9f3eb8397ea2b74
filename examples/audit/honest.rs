//! One passing scenario for each contract. It takes the validator's name, so that the flawed
//! twins get the very scenario that the fixed one does.

use std::sync::LazyLock;

use plutus_test::prelude::*;
use sha2::{Digest, Sha256};

plutus_test::blueprint!(pub mod app = "examples/audit/plutus.json");
use app::{Deal, Fill, Grant, Issue, Lot, Order, Reveal, Stage, Standing, Swap, Tally, Trade};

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

/// Somebody draws so much from a tap that was last used at 1,000 s.
pub(crate) fn draw(tap: &str, amount: u64) -> Scenario {
    let (last, end) = (Time::from_secs(1_000), Time::from_secs(1_800));
    let tap = validator(tap);
    Scenario::new()
        .spend(&tap.output(last).lovelace(ada(100)).given("tap"), ())
        .output(tap.output(end).lovelace(ada(100) - amount))
        .valid_from(Time::from_secs(1_700))
        .valid_before(end)
}

/// The taker shows the secret in time.
pub(crate) fn reveal(swap: &str) -> Scenario {
    let secret = b"open sesame";
    let terms = Swap {
        maker: key("maker").into(),
        taker: key("taker").into(),
        image: Sha256::digest(secret).as_slice().into(),
        timeout: Time::from_secs(1_000).into(),
    };
    let funds = validator(swap)
        .output(terms)
        .lovelace(ada(100))
        .given("swap");
    let reveal = Reveal {
        secret: secret.as_slice().into(),
        now: Time::from_secs(800).into(),
    };
    Scenario::new()
        .spend(&funds, reveal)
        .signed_by(key("taker"))
        .valid_before(Time::from_secs(900))
}

/// The first bidder raises the stake from 20 ada to 30.
pub(crate) fn raise(contest: &str) -> Scenario {
    let standing = |stage, top: u64| {
        let standing = Standing {
            stage,
            top: top.into(),
        };
        validator(contest).output(standing).lovelace(top)
    };
    Scenario::new()
        .spend(&standing(Stage::Waiting, ada(20)).given("contest"), ada(30))
        .output(standing(Stage::Open, ada(30)))
}

fn deal(name: &str, number: i128) -> Given {
    let deal = Deal {
        first: key("first").into(),
        second: key("second").into(),
        number,
    };
    validator(name)
        .output(deal)
        .lovelace(ada(100))
        .given("deal")
}

/// Both parties sign. The deal's number is 1, which is no quorum.
pub(crate) fn agree(joint: &str) -> Scenario {
    Scenario::new()
        .spend(&deal(joint, 1), ())
        .signed_by(key("first"))
        .signed_by(key("second"))
}

/// The first party pays the second their half.
pub(crate) fn part(halves: &str) -> Scenario {
    let deal = deal(halves, 1);
    let half = Output::to(key("second")).lovelace(ada(50));
    Scenario::new()
        .spend(&deal, ())
        .signed_by(key("first"))
        .output(half.datum(deal.out_ref()))
}

/// The first party takes the funds back, with a start that only the second would need.
pub(crate) fn revoke(revocable: &str) -> Scenario {
    Scenario::new()
        .spend(&deal(revocable, Time::from_secs(1_000).as_millis()), ())
        .signed_by(key("first"))
        .valid_from(Time::from_secs(1_100))
}
