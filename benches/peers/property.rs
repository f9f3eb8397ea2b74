//! A buy at a generated price, as in the `aiken check` property of the peers' market.

use std::time::Instant;

use plutus_test::prelude::*;

use crate::market::{MARKET, buy, listing};

const CASES: u32 = 20_000;
const ROUNDS: u64 = 7;

pub(crate) fn run() {
    println!("rate property-run {:.0}", rate(Property::new()));
    println!("rate property-invoke {:.0}", rate(Property::new().invoke()));
}

/// The median of runs a second, from drawing the price to judging the outcome.
fn rate(property: Property) -> f64 {
    let round = |seed| {
        let start = Instant::now();
        let summary = (property.cases(CASES).seed(seed))
            .check(ada(2)..=ada(1_000), |_, price| {
                buy(&MARKET.output(listing(price)).given("lot"), price)
            })
            .unwrap();
        summary.runs() as f64 / start.elapsed().as_secs_f64()
    };
    let mut rates: Vec<_> = (0..ROUNDS).map(round).collect();
    rates.sort_by(f64::total_cmp);
    rates[rates.len() / 2]
}
