//! Whole transactions: completed, judged by every rule and committed.

use std::hint::black_box;
use std::time::{Duration, Instant};

use plutus_test::prelude::*;
use plutus_test::types::{KeyHash, TxId};

use crate::market::{MARKET, PRICE, buy, listing};

const CYCLES: u32 = 4_000;
const ROUNDS: usize = 7;

pub(crate) fn run() {
    let small = ledger_of(1_000);
    println!("rate buy {:.0}", 1.0 / median(|| buy_time(&small, false)));
    println!(
        "rate buy-signed {:.0}",
        1.0 / median(|| buy_time(&small, true))
    );
    let large = ledger_of(1_000_000);
    let growth = |time: &dyn Fn(&TestEnvironment) -> f64| median(|| time(&large) / time(&small));
    println!(
        "ratio buy-million-utxos {:.2}",
        growth(&|env| buy_time(env, false))
    );
    println!("ratio snapshot-million-utxos {:.2}", growth(&snapshot_time));
}

fn median(mut measure: impl FnMut() -> f64) -> f64 {
    let mut samples: Vec<_> = (0..ROUNDS).map(|_| measure()).collect();
    samples.sort_by(f64::total_cmp);
    samples[ROUNDS / 2]
}

/// An environment with this many outputs, spread over a tenth as many owners.
fn ledger_of(utxos: u64) -> TestEnvironment {
    let mut state = 1_u64;
    let mut random = move || {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1);
        (state >> 56) as u8
    };
    let owners: Vec<_> = (0..utxos / 10)
        .map(|_| KeyHash([(); 28].map(|()| random())))
        .collect();
    let outputs = owners.iter().cycle().take(utxos as usize).map(|owner| {
        let out_ref = OutRef {
            tx_id: TxId([(); 32].map(|()| random())),
            index: 0,
        };
        Output::to(*owner).lovelace(ada(2)).given_at(out_ref)
    });
    TestEnvironment::fork(Chain::default(), Params::mainnet(), outputs)
}

/// Seconds for one buy from the buyer's wallet, with the script among the witnesses. As in the
/// peers' loops, each is preceded by a listing that is not timed, and the ledger grows.
///
/// With `signed`, it is also signed, decoded again and verified, as an emulator's would be.
fn buy_time(base: &TestEnvironment, signed: bool) -> f64 {
    let mut env = base.clone();
    let [lister, buyer] = ["lister", "buyer"].map(|name| env.wallet(name, ada(1_000_000)));
    let mut spent = Duration::ZERO;
    for _ in 0..CYCLES {
        let list = Scenario::new()
            .paid_by(&lister)
            .output(MARKET.output(listing(PRICE)).lovelace(ada(2)));
        let lot = env.check(&list, Depth::Run).unwrap().output_at(&*MARKET);
        let start = Instant::now();
        let mut scenario = buy(&lot, PRICE).paid_by(&buyer);
        if signed {
            scenario = Scenario::replay(env.simulate(&scenario).unwrap().tx().signed().as_cbor());
        }
        drop(black_box(env.check(&scenario, Depth::Run).unwrap()));
        drop(scenario);
        spent += start.elapsed();
    }
    env.assert_balance(key("seller"), PRICE * u64::from(CYCLES));
    spent.as_secs_f64() / f64::from(CYCLES)
}

fn snapshot_time(env: &TestEnvironment) -> f64 {
    const SNAPSHOTS: u32 = 100_000;
    let start = Instant::now();
    for _ in 0..SNAPSHOTS {
        black_box(black_box(env).clone());
    }
    start.elapsed().as_secs_f64() / f64::from(SNAPSHOTS)
}
