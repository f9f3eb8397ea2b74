//! Reports with mutants, from the traces on disk to the page.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use plutus_test::analysis::{Recording, Report};
use plutus_test::ledger::Depth;
use plutus_test::outcome::Verdict;
use plutus_test::prelude::*;

use crate::market::{MARKET, PRICE, buy, listing};
use crate::transactions::Case;

const LARGE_SCRIPT: usize = 15_000;
const LARGE_RUNS: usize = 100;

pub(crate) fn run() {
    let (seconds, report) = timed(record_the_example);
    println!("seconds mutants-marketplace {seconds:.3}");
    println!(
        "count mutants-marketplace {}",
        report.mutation.expect("mutants ran").total
    );

    let (seconds, report) = timed(record_a_large_script);
    let script = report
        .validators
        .iter()
        .max_by_key(|script| script.size)
        .expect("a script ran");
    assert_eq!(script.passed + script.failed, LARGE_RUNS);
    println!("seconds mutants-15kb {seconds:.3}");
    println!(
        "count mutants-15kb {} in {} bytes, on {} passing and {} failing runs",
        script.mutants.len(),
        script.size,
        script.passed,
        script.failed
    );

    let (few, _) = timed(|folder| record_buys(1_000, folder));
    let (many, report) = timed(|folder| record_buys(10_000, folder));
    println!("seconds report-10000-traces {many:.2}");
    println!("ratio report-10000-traces {:.2}", many / (10.0 * few));
    println!(
        "count report-10000-traces-page-bytes {}",
        report.to_html().len()
    );
}

fn timed(record: impl FnOnce(&Path)) -> (f64, Report) {
    let folder = tempfile::tempdir().expect("a temporary folder");
    record(folder.path());
    let start = Instant::now();
    let recording = Recording::load([folder.path()]).expect("the traces replay");
    let report = recording.report_with_mutants(|_, _| {});
    std::hint::black_box(report.to_html());
    (start.elapsed().as_secs_f64(), report)
}

fn record_the_example(folder: &Path) {
    let ran = Command::new(env!("CARGO"))
        .args(["test", "--all-features", "--example", "marketplace"])
        .env("PLUTUS_TEST_RECORD", folder)
        .output()
        .expect("Cargo starts");
    assert!(
        ran.status.success(),
        "{}",
        String::from_utf8_lossy(&ran.stderr)
    );
}

/// Records one test, on a thread of its own, whose name it takes.
fn record(
    folder: &Path,
    number: usize,
    mut env: TestEnvironment,
    scenario: &Scenario,
    depth: Depth,
) {
    let test = || {
        env.start_trace();
        env.check(scenario, depth).expect("it goes as expected");
        env.write_trace(folder.join(format!("{number}.trace.json")));
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name(format!("test_{number}"));
        thread.spawn_scoped(scope, test).expect("a thread starts");
    });
}

/// Each is a different run, and every other one underpays.
fn record_buys(count: usize, folder: &Path) {
    for number in 0..count {
        let (price, short) = (PRICE + number as u64, number as u64 % 2);
        let lot = MARKET.output(listing(price)).given("lot");
        let scenario = buy(&lot, price - short).expect_accepted_if(short == 0);
        record(
            folder,
            number,
            TestEnvironment::new(),
            &scenario,
            Depth::Run,
        );
    }
}

/// The real transaction with the costliest single run of a large script. Each test changes another
/// bit of its inputs.
fn record_a_large_script(folder: &Path) {
    let simulate = |case: &Case| {
        let scenario = Scenario::replay(&case.tx);
        case.env().simulate_at(&scenario, Depth::Invoke).ok()
    };
    let cost = |case: &Case| {
        let outcome = simulate(case).filter(Outcome::is_accepted)?;
        let referenced = outcome
            .inputs()
            .iter()
            .filter_map(|input| input.output.script.as_ref());
        let mut scripts = referenced.chain(&outcome.tx().witnesses().scripts);
        let large = scripts
            .find(|script| script.as_bytes().len() >= LARGE_SCRIPT)?
            .hash();
        let mut runs = outcome
            .runs()
            .iter()
            .filter(|run| run.script_hash() == large);
        runs.next()
            .filter(|_| runs.next().is_none())
            .map(|run| run.budget().cpu)
    };
    let costs = Case::all()
        .into_iter()
        .filter_map(|case| Some((cost(&case)?, case)));
    let (_, original) = costs
        .max_by_key(|(cpu, _)| *cpu)
        .expect("a large script in the corpus");

    let bytes = |(input, (_, output)): (usize, &(_, Vec<u8>))| {
        (0..output.len()).step_by(5).map(move |byte| (input, byte))
    };
    let variants = original
        .utxos
        .iter()
        .enumerate()
        .flat_map(bytes)
        .filter_map(|(input, byte)| {
            let mut case = original.clone();
            let (out_ref, output) = &mut case.utxos[input];
            output[byte] ^= 1;
            let (out_ref, _) = (
                OutRef::from_cbor(out_ref).ok()?,
                Output::from_cbor(output).ok()?,
            );
            let outcome =
                simulate(&case).filter(|outcome| outcome.verdict() != Verdict::Refused)?;
            let failed = outcome.runs().iter().filter(|run| run.error().is_some());
            let scenario = failed.fold(Scenario::replay(&case.tx), |scenario, run| {
                scenario.expect_failure_of(run.subject())
            });
            case.env().check(&scenario, Depth::Invoke).ok()?;
            outcome
                .tx()
                .body()
                .inputs
                .contains(&out_ref)
                .then(|| (case.env(), scenario))
        });
    for (number, (env, scenario)) in variants.take(LARGE_RUNS).enumerate() {
        record(folder, number, env, &scenario, Depth::Invoke);
    }
}
