//! `plutus-test run` on copies of the marketplace's text tests, from start to exit.

use std::fs;
use std::process::Command;
use std::time::Instant;

use plutus_test::files;
use plutus_test::harness::text::TextTest;

const MARKETPLACE: &str = "examples/marketplace";

pub(crate) fn run() {
    let (thousand, ten_thousand) = (seconds(1_000), seconds(10_000));
    println!("seconds text-tests-1000 {thousand:.3}");
    println!(
        "ratio text-tests-10000 {:.2}",
        ten_thousand / thousand / 10.0
    );
}

/// The middle of three runs of this many files, most of which have several transactions.
fn seconds(count: usize) -> f64 {
    let folder = tempfile::tempdir().expect("a temporary folder");
    let copies = folder.path().join("scenarios");
    fs::create_dir(&copies).expect("the folder is writable");
    for blueprint in ["plutus.json", "plutus-traced.json"] {
        fs::copy(
            format!("{MARKETPLACE}/{blueprint}"),
            folder.path().join(blueprint),
        )
        .expect("the blueprint is there");
    }
    let originals = files::find(MARKETPLACE, &[TextTest::SUFFIX]).expect("the example is there");
    for (number, original) in originals.iter().cycle().take(count).enumerate() {
        for extension in ["scenario", "golden"] {
            let from = original.with_extension(extension);
            if from.exists() {
                fs::copy(from, copies.join(format!("{number}.{extension}")))
                    .expect("the folder is writable");
            }
        }
    }
    let mut times = [(); 3].map(|()| {
        let start = Instant::now();
        let ran = Command::new(env!("CARGO_BIN_EXE_plutus-test"))
            .arg("run")
            .arg(&copies)
            .output();
        let seconds = start.elapsed().as_secs_f64();
        let printed =
            String::from_utf8(ran.expect("the command starts").stdout).expect("it prints text");
        assert!(
            printed.contains(&format!("tests: {count} passed, 0 failed")),
            "{printed}"
        );
        seconds
    });
    times.sort_by(f64::total_cmp);
    times[1]
}
