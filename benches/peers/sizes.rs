//! Each way into the environment, on an input and on ten times that input.
//!
//! `tenfold <name> <ratio>` is how many times longer the large one takes; 10 is linear.

use std::hint::black_box;
use std::time::Instant;

use plutus_test::prelude::*;
use plutus_test::types::ScriptHash;

use crate::market::{MARKET, PRICE, buy, listing};
use crate::support::race;

pub(crate) fn run() {
    let fixtures = Blueprint::load("tests/contracts/fixtures/plutus.json").expect("the fixtures");
    let summing = fixtures.validator("summing");
    // 3,400 items take nearly all the memory that a transaction may use.
    transactions("list-items", 3_400, |size| {
        let total = summing.output(size).given("total");
        Scenario::new().spend(&total, vec![1_u8; size as usize])
    });
    transactions("script-inputs", 50, |size| {
        let owned = Scenario::new().signed_by(key("seller"));
        (0..size).fold(owned, |delist, index| {
            let lot = MARKET.output(listing(PRICE)).given(&format!("lot {index}"));
            delist.spend(&lot, Data::constr(2, []))
        })
    });
    transactions("tokens", 500, |size| {
        let token = |index: u64| Asset::new(ScriptHash([7; 28]), &index.to_be_bytes()[6..]);
        let holding = |owner| {
            let output = Output::to(key(owner)).lovelace(ada(100));
            (0..size).fold(output, |output, index| output.token(token(index), 1))
        };
        buy(&MARKET.output(listing(PRICE)).given("lot"), PRICE)
            .input(holding("buyer").given("tokens"))
            .output(holding("friend"))
    });
    call();
    tenfold("story-steps", 100_000, story);
    #[cfg(feature = "proptest")]
    tenfold("stateful-steps", 100_000, stateful);
    threads();
}

/// One transaction through `run`, `invoke` and `submit_cbor`, building the scenario included.
fn transactions(name: &str, large: u64, scenario: impl Fn(u64) -> Scenario) {
    let env = TestEnvironment::new();
    let judge = |env: &TestEnvironment, scenario: Scenario, depth| {
        black_box(env.clone().check(&scenario, depth).unwrap());
    };
    let finished = |size| {
        let outcome = env.simulate(&scenario(size)).unwrap();
        let mut ready = env.clone();
        outcome
            .inputs()
            .iter()
            .for_each(|input| ready.give(input.clone()));
        let cbor = outcome.tx().signed().as_cbor().to_vec();
        move || judge(&ready, Scenario::replay(&cbor), Depth::Run)
    };
    for (way, depth) in [("run", Depth::Run), ("invoke", Depth::Invoke)] {
        let [mut small, mut big] = [large / 10, large]
            .map(|size| (size, &env, &scenario))
            .map(|(size, env, scenario)| move || judge(env, scenario(size), depth));
        show(
            &format!("{way}-{name}"),
            large,
            race([&mut small, &mut big]),
        );
    }
    let [mut small, mut big] = [large / 10, large].map(finished);
    show(
        &format!("submit-{name}"),
        large,
        race([&mut small, &mut big]),
    );
}

fn call() {
    const CALLS: u32 = 100_000;
    let gcd = Program::load("tests/contracts/fixtures/gcd.json").expect("the exported function");
    let env = TestEnvironment::new();
    let start = Instant::now();
    for number in 1..=CALLS {
        assert_eq!(
            env.call(&gcd, (number * 6, number * 4)).value::<u32>(),
            number * 2
        );
    }
    println!(
        "rate call {:.0}",
        f64::from(CALLS) / start.elapsed().as_secs_f64()
    );
}

fn story(steps: u64) {
    let mut env = TestEnvironment::new();
    for step in 0..steps {
        let lot = MARKET.output(listing(PRICE)).given(&format!("lot {step}"));
        env.check(&buy(&lot, PRICE), Depth::Run).unwrap();
    }
    env.assert_balance(key("seller"), PRICE * steps);
}

/// Stories of listing and buying, of 10 steps on average.
#[cfg(feature = "proptest")]
fn stateful(steps: u64) {
    let lots = |env: &TestEnvironment| env.ledger().utxos_of(MARKET.credential());
    let stories = Stateful::new()
        .steps(19)
        .action("list", ada(2)..PRICE, |_, _, price| {
            Scenario::new().output(MARKET.output(listing(price)))
        })
        .action("buy", Just(()), move |env, _, ()| {
            lots(env).pop().map(|lot| buy(&MARKET.utxo(lot), PRICE))
        })
        .invariant("whole prices", |env, _| {
            env.ledger().balance(key("seller")).lovelace % PRICE == 0
        });
    let property = Property::new().cases(steps as u32 / 10).seed(1);
    stories.check(&TestEnvironment::new(), property).unwrap();
}

fn threads() {
    const STEPS: u64 = 5_000;
    let on = |threads| {
        move || {
            std::thread::scope(|scope| {
                (0..threads).for_each(|_| drop(scope.spawn(|| story(STEPS))))
            })
        }
    };
    let [one, two] = race([&mut on(1), &mut on(2)]);
    println!("ratio buy-two-threads {:.2}", 2.0 * one / two);
}

fn tenfold(name: &str, large: u64, job: fn(u64)) {
    let seconds = [large / 10, large].map(|size| {
        let start = Instant::now();
        job(size);
        start.elapsed().as_secs_f64()
    });
    show(name, large, seconds);
}

fn show(name: &str, size: u64, [small, large]: [f64; 2]) {
    println!(
        "tenfold {name} {:.1} ({size} take {:.3} ms)",
        large / small,
        large * 1e3
    );
}
