//! What a sale costs, and how many fit in one transaction.

use plutus_test::prelude::*;

use crate::app::Sale;
use crate::sale::{PRICE, buy, offer, payment};

// The costs are compared with a file in `tests/budgets`. `PLUTUS_TEST_BUDGETS=update` writes it.

#[scenario(budget)]
fn one_sale() -> Scenario {
    buy(PRICE, PRICE)
}

#[scenario(budget(tolerance = "2%"))]
fn offer_then_sell(env: &mut TestEnvironment) {
    let offered = env.run(Scenario::named("offer").output(Sale::new().output(offer(PRICE))));
    let lot = offered.output_at(&Sale::new());
    env.run(
        Scenario::named("sell")
            .spend(&lot, ())
            .output(payment(PRICE, lot.out_ref())),
    );
}

#[test]
fn every_baseline_has_its_test() {
    let stale = plutus_test::harness::stale_files();
    assert!(stale.is_empty(), "delete {stale:#?}");
}

fn batch(size: usize) -> Scenario {
    (0..size).fold(Scenario::new(), |batch, index| {
        let lot = Sale::new()
            .output(offer(PRICE))
            .given(&format!("lot {index}"));
        batch.spend(&lot, ()).output(payment(PRICE, lot.out_ref()))
    })
}

/// Each lot's run looks through the outputs for its payment, so the cost is quadratic.
pub(crate) fn batch_growth() -> Growth {
    Growth::measure(&TestEnvironment::new(), "lots", 1..=500, batch)
}

#[test]
fn twenty_lots_can_be_bought_at_once() {
    let growth = batch_growth();
    assert!(growth.largest() >= 20, "{growth}");
    assert_eq!(growth.limit(), Some(Limit::Memory), "{growth}");
}
