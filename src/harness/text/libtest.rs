//! Text tests under `cargo test` and nextest.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

use super::TextTest;
use crate::files;
use crate::outcome::Outcome;

/// The `main` of a test target with `harness = false`: each `*.scenario` file under `folder` is
/// one test, named by its path. With `--nocapture`, a passing file prints its log.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     plutus_test::harness::text::main("tests/scenarios")
/// }
/// ```
///
/// A folder with no such file is a failure.
#[must_use = "return it from `main`, or failing tests go unnoticed"]
pub fn main(folder: impl AsRef<Path>) -> ExitCode {
    let arguments = Arguments::from_args();
    match files::find(folder.as_ref(), &[TextTest::SUFFIX]) {
        Ok(paths) if paths.is_empty() => {
            eprintln!(
                "error: there is no *{} file in {}",
                TextTest::SUFFIX,
                folder.as_ref().display()
            );
            ExitCode::FAILURE
        }
        Ok(paths) => {
            let trials = paths
                .into_iter()
                .map(|path| trial(path, arguments.nocapture));
            libtest_mimic::run(&arguments, trials.collect()).exit_code()
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn trial(path: PathBuf, print_log: bool) -> Trial {
    Trial::test(path.display().to_string(), move || {
        let test = TextTest::new(path);
        let test = if print_log { test.with_log() } else { test };
        let report = test.run()?;
        if let Some(log) = report.log() {
            println!("\n{log}");
        }
        for (name, audit) in report.audits() {
            println!("attacks on {name}: {audit}");
        }
        for caveat in report.outcomes().iter().flat_map(Outcome::not_compared) {
            println!("{caveat}");
        }
        if let Some(golden) = report.updated_golden() {
            println!("wrote {}", golden.display());
        }
        Ok(())
    })
}
