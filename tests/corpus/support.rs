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
    /// The misses that a flaw in the case accounts for.
    explained: usize,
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

    /// Counts a case whose own data shows that a node would disagree with it. That is always a
    /// miss, and the suite fails too unless `as_a_node` confirms that we give the node's answer.
    pub(crate) fn record_flawed(
        &mut self,
        case: impl std::fmt::Display,
        flaw: &str,
        as_a_node: Result<(), String>,
    ) {
        self.explained += usize::from(as_a_node.is_ok());
        let cause = match as_a_node {
            Ok(()) => format!("the case is flawed: {flaw}"),
            Err(cause) => format!("{flaw}, but that does not explain our answer: {cause}"),
        };
        self.record(case, Err(cause));
    }

    /// Prints the score, and fails if there were no cases or a miss is unexplained.
    pub(crate) fn finish(self, suite: &str) {
        println!(
            "corpus {suite}: {}/{}",
            self.total - self.missed,
            self.total
        );
        assert!(self.total > 0, "the {suite} suite found no cases");
        let unexplained = self.missed - self.explained;
        assert!(
            unexplained == 0,
            "{unexplained} cases missed without explanation"
        );
    }
}
