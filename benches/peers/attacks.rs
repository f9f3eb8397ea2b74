//! All the variants of one marketplace scenario.

use std::hint::black_box;

use plutus_test::prelude::*;

use crate::market::{MARKET, PRICE, buy, listing};
use crate::support::race;

pub(crate) fn run() {
    let env = TestEnvironment::new();
    let lot = MARKET.output(listing(PRICE)).given("lot");
    let reprice = Scenario::new()
        .spend(&lot, Data::constr(1, [ada(40).to_data()]))
        .signed_by(key("seller"))
        .output(MARKET.output(listing(ada(40))));
    for (name, honest) in [("buy", buy(&lot, PRICE)), ("reprice", reprice)] {
        let audit = || env.audit(&honest).unwrap();
        let [seconds] = race([&mut || drop(black_box(audit()))]);
        println!("ms attacks-{name} {:.2}", seconds * 1e3);
        println!(
            "count attacks-{name}-variants {}",
            audit().total().applied()
        );
    }
}
