//! The contract that the peers' own benchmarks use, and a buy on it.

use std::sync::LazyLock;

use plutus_test::prelude::*;

pub(crate) const PRICE: u64 = ada(50);

#[derive(ToData)]
pub(crate) struct Listing {
    seller: Key,
    price: u64,
    expires: Time,
}

#[derive(ToData)]
pub(crate) enum Action {
    Buy,
}

/// Loaded from the `peers` folder beside the corpus.
pub(crate) static MARKET: LazyLock<Validator> = LazyLock::new(|| {
    let path = crate::support::corpus("../peers/market/plutus.json");
    let blueprint = Blueprint::load(path).expect("the peers' market");
    blueprint.validator("market").param(key("operator"))
});

pub(crate) fn listing(price: u64) -> Listing {
    Listing {
        seller: key("seller"),
        price,
        expires: Time::from_secs(3_600),
    }
}

pub(crate) fn buy(lot: &Given, paid: u64) -> Scenario {
    Scenario::new()
        .spend(lot, Action::Buy)
        .output(
            Output::to(key("seller"))
                .lovelace(paid)
                .datum(lot.out_ref()),
        )
        .valid_before(Time::from_secs(1_800))
}
