//! Finding the largest transaction that fits.

use plutus_test::prelude::*;

use crate::contracts::*;

fn summing(length: usize) -> Scenario {
    Scenario::new().spend(
        &fixture("summing").output(length as u64).given("total"),
        vec![1_u64; length],
    )
}

fn sweep(inputs: usize) -> Scenario {
    let sweep = fixture("sweep").param(key("collector"));
    let collected =
        Scenario::new().output(Output::to(key("collector")).lovelace(ada(2) * inputs as u64));
    (0..inputs).fold(collected, |s, index| {
        s.spend(
            &sweep
                .output(())
                .lovelace(ada(2))
                .given(&format!("coin {index}")),
            (),
        )
    })
}

fn limited_to(cpu: u64, mem: u64) -> TestEnvironment {
    let mut env = TestEnvironment::new();
    env.edit_params(|params| params.max_tx_units = Budget { cpu, mem });
    env
}

#[test]
fn the_largest_size_fits_and_the_next_does_not() {
    let scenarios: [fn(usize) -> Scenario; 2] = [summing, sweep];
    for (env, limit) in [
        (limited_to(200_000_000, 9_000_000), Limit::Cpu),
        (limited_to(9_000_000_000, 700_000), Limit::Memory),
    ] {
        for scenario in scenarios {
            let growth = Growth::measure(&env, "items", 1..=100_000, scenario);
            assert_eq!(growth.limit(), Some(limit), "{growth}");
            let fits = |size| env.simulate(&scenario(size)).unwrap().is_accepted();
            assert!(
                fits(growth.largest()) && !fits(growth.largest() + 1),
                "{growth}"
            );
        }
    }
}

#[test]
fn tokens_stop_at_the_size_of_a_value() {
    let moving = |tokens| {
        let value = (0..tokens).fold(Value::from(ada(100)), |value, index| {
            value.with(Asset::foreign("art", format!("{index:032}")), 1)
        });
        Scenario::new()
            .input(Output::to(key("a")).value(value.clone()).given("bag"))
            .output(Output::to(key("b")).value(value))
    };
    assert_eq!(
        Growth::measure(&TestEnvironment::new(), "tokens", 0..=1_000, moving).limit(),
        Some(Limit::ValueSize)
    );
}

#[test]
fn a_range_that_fits_is_tabulated_and_plotted() {
    let growth = Growth::measure(&TestEnvironment::new(), "<numbers>", 0..=10, summing);
    let sizes: Vec<_> = growth.points().iter().map(|point| point.size).collect();
    assert_eq!((sizes, growth.limit()), (vec![0, 1, 2, 4, 8, 10], None));
    assert_mentions(
        &growth,
        &["10 <numbers> fit in a transaction, and no more were tried"],
    );
    assert_mentions(&growth.to_svg(), &["<polyline", ">&lt;numbers&gt;</text>"]);
}

#[test]
fn a_rejection_is_not_a_limit() {
    let breaks_at_four = |size| buy(if size < 4 { PRICE } else { PRICE - 1 });
    let report =
        panic_of(|| Growth::measure(&TestEnvironment::new(), "things", 1..=10, breaks_at_four));
    assert_mentions(
        &report,
        &["/ 4 things", "or to exceed a limit", "rejected it", file!()],
    );
}
