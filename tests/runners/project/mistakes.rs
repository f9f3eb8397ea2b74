// Each comment after a line is part of the error that the compiler must give at that line.

use app::{Action, Listing, Market, Ticket};
use plutus_test::prelude::*;

plutus_test::blueprint!(mod app = "market.json");
plutus_test::blueprint!(mod absent = "absent.json"); // relative to the folder of Cargo.toml
plutus_test::blueprint!(mod manifest = "Cargo.toml"); // this is not valid JSON
plutus_test::blueprint!(mod option = "market.json", tracing = "x"); // the options are
plutus_test::blueprint!("market.json"); // expected `mod app = "plutus.json"`

#[derive(ToData)]
enum Twice {
    #[data(index = 1)]
    First,
    Second, // `First` is already constructor 1
}

fn arguments(market: Market, ticket: Ticket, listing: Listing) {
    let lot = market.output(&listing).given("lot");
    Market::new(); // takes 1 argument but 0 arguments were supplied
    Market::new(Action::Buy); // From<app::Action>
    market.output(Action::Buy); // the script expects `Listing` here, not `app::Action`
    Scenario::new().spend(&lot, listing); // the script expects `app::Action` here, not `Listing`
    Scenario::new().spend(&lot, Data::unit()); // the script expects `app::Action` here
    Scenario::new().mint(&market, "A", 1, ()); // `Market` has no mint handler
    ticket.output(()); // no method named `output`
}
