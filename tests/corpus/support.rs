//! Finding a suite's cases and counting how many agree.

use std::path::{Path, PathBuf};

/// A folder of the corpus. A missing one fails the suite.
pub(crate) fn folder(name: &str) -> PathBuf {
    let root = std::env::var_os("PLUTUS_TEST_CORPUS")
        .expect("set PLUTUS_TEST_CORPUS to the corpus folder");
    let folder = Path::new(&root).join(name);
    assert!(folder.is_dir(), "{} is missing", folder.display());
    folder
}

/// Every file below `folder` with this extension, in a stable order.
pub(crate) fn files(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for entry in std::fs::read_dir(folder).expect("a readable corpus folder") {
        let path = entry.expect("a readable entry").path();
        if path.is_dir() {
            found.extend(files(&path, extension));
        } else if path.extension().is_some_and(|found| found == extension) {
            found.push(path);
        }
    }
    found.sort();
    found
}

/// A corpus file as JSON.
pub(crate) fn json(path: &Path) -> serde_json::Value {
    serde_json::from_slice(&std::fs::read(path).expect("a readable case")).expect("a JSON case")
}

/// The bytes of a JSON string in hex.
pub(crate) fn bytes(hex: &serde_json::Value) -> Vec<u8> {
    hex::decode(hex.as_str().expect("a string")).expect("hex")
}

/// The score of one suite.
#[derive(Default)]
pub(crate) struct Tally {
    total: usize,
    missed: usize,
}

impl Tally {
    /// Counts a case, and prints the cause if it did not agree.
    pub(crate) fn record(&mut self, case: impl std::fmt::Display, result: Result<(), String>) {
        self.total += 1;
        if let Err(cause) = result {
            self.missed += 1;
            println!("miss {case}: {cause}");
        }
    }

    /// Prints the score, and fails if there were no cases or more misses than `tolerated`.
    pub(crate) fn finish(self, suite: &str, tolerated: usize) {
        println!(
            "corpus {suite}: {}/{}",
            self.total - self.missed,
            self.total
        );
        assert!(self.total > 0, "the {suite} suite found no cases");
        assert!(self.missed <= tolerated, "{} cases missed", self.missed);
    }
}
