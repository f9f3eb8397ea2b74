//! Recording and replaying a story of buys, short and long.

use std::path::Path;
use std::time::Instant;

use plutus_test::machine::Evaluator;
use plutus_test::prelude::*;
use plutus_test::trace::Trace;

use crate::market::{MARKET, PRICE, buy, listing};

const SHORT: u32 = 5_000;
const LONG: u32 = 100_000;

pub(crate) fn run() {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let (short, long) = (folder.path().join("short"), folder.path().join("long"));
    let (short_rate, long_rate) = (record(SHORT, &short), record(LONG, &long));
    println!("rate trace-record {long_rate:.0}");
    println!(
        "ratio trace-record-100000-buys {:.2}",
        short_rate / long_rate
    );
    println!("rate trace-replay {:.0}", replay(&long, Evaluator::Own));
    println!(
        "rate trace-replay-both {:.0}",
        replay(&short, Evaluator::Both)
    );
}

/// Buys a second: each completed, judged, committed, signed and written to the file.
fn record(buys: u32, path: &Path) -> f64 {
    let start = Instant::now();
    let mut env = TestEnvironment::new();
    env.start_trace();
    for number in 0..buys {
        let lot = MARKET
            .output(listing(PRICE))
            .given(&format!("lot {number}"));
        env.check(&buy(&lot, PRICE), Depth::Run)
            .expect("the buy is accepted");
    }
    env.write_trace(path);
    f64::from(buys) / start.elapsed().as_secs_f64()
}

/// Buys a second: each read from the file, decoded, verified, judged, compared and committed.
fn replay(path: &Path, evaluator: Evaluator) -> f64 {
    let start = Instant::now();
    let trace = Trace::load(path).expect("the trace opens");
    trace
        .replay()
        .on(evaluator)
        .finish()
        .expect("the trace replays");
    trace.transactions().count() as f64 / start.elapsed().as_secs_f64()
}
