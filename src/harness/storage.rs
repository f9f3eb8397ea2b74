//! Where a test keeps its baseline and its regressions, in the user's crate.

use std::collections::{BTreeSet, HashSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::{ScenarioTest, scenarios};
use crate::types::blake2b_256;

/// File systems take names of up to 255 bytes.
const LONGEST_STEM: usize = 200;

/// A kind of file of which a test may have one.
#[derive(Clone, Copy)]
pub(super) struct Store {
    folder: &'static str,
    extension: &'static str,
}

impl Store {
    pub(super) const BUDGETS: Self = Self {
        folder: "tests/budgets",
        extension: "json",
    };
    pub(super) const REGRESSIONS: Self = Self {
        folder: "tests/regressions",
        extension: "txt",
    };

    /// The test's file, from the root of its package.
    pub(super) fn relative_path(self, test: &ScenarioTest) -> String {
        format!("{}/{}.{}", self.folder, stem(&test.name()), self.extension)
    }

    pub(super) fn path(self, test: &ScenarioTest) -> PathBuf {
        Path::new(test.manifest_dir).join(self.relative_path(test))
    }

    /// The files of the tests in one crate.
    fn files(self, package: &str, crate_name: &str) -> Vec<PathBuf> {
        let folder = Path::new(package).join(self.folder);
        let (prefix, suffix) = (
            format!("{}.", stem(crate_name)),
            format!(".{}", self.extension),
        );
        let is_ours = |name: &str| name.starts_with(&prefix) && name.ends_with(&suffix);
        match folder
            .read_dir()
            .and_then(Iterator::collect::<Result<Vec<_>, _>>)
        {
            Ok(entries) => (entries.iter())
                .filter(|entry| entry.file_name().to_str().is_some_and(is_ours))
                .map(|entry| entry.path())
                .collect(),
            Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
            Err(error) => panic!("cannot list {}: {error}", folder.display()),
        }
    }
}

/// A test's path as one file name, which differs from any other's even where case is ignored.
fn stem(name: &str) -> String {
    let escape = |byte: u8| match byte {
        b'a'..=b'z' | b'0'..=b'9' | b'_' => char::from(byte).to_string(),
        _ => format!("%{byte:02x}"),
    };
    let parts: Vec<String> = name
        .split("::")
        .map(|part| part.bytes().map(escape).collect())
        .collect();
    let stem = parts.join(".");
    if stem.len() <= LONGEST_STEM {
        return stem;
    }
    format!(
        "{}-{}",
        &stem[..LONGEST_STEM],
        hex::encode(&blake2b_256(&[stem.as_bytes()])[..8])
    )
}

/// The baselines and regression files that were written for this test binary, and that none of its
/// tests reads any more. Those of the package's other binaries are left out.
///
/// ```
/// let stale = plutus_test::harness::stale_files();
/// assert!(stale.is_empty(), "delete {stale:#?}");
/// ```
///
/// # Panics
/// If a folder exists and cannot be listed.
pub fn stale_files() -> Vec<PathBuf> {
    let (mut crates, mut used) = (BTreeSet::new(), HashSet::new());
    for test in scenarios() {
        crates.insert((
            test.manifest_dir,
            test.module.split("::").next().unwrap_or(test.module),
        ));
        used.insert(Store::REGRESSIONS.path(test));
        used.extend(test.options.budget.map(|_| Store::BUDGETS.path(test)));
    }
    let mut stale = Vec::new();
    for (package, crate_name) in crates {
        for store in [Store::BUDGETS, Store::REGRESSIONS] {
            stale.extend(
                store
                    .files(package, crate_name)
                    .into_iter()
                    .filter(|file| !used.contains(file)),
            );
        }
    }
    stale.sort();
    stale
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_one_portable_file_name() {
        assert_eq!(stem("market::buy::case_1"), "market.buy.case_1");
        assert_eq!(stem("a::../B\\é"), "a.%2e%2e%2f%42%5c%c3%a9");
    }

    #[test]
    fn long_names_stay_short_and_distinct() {
        let [first, second] = ["1", "2"].map(|end| stem(&("é".repeat(300) + end)));
        assert!(first.len() < 240);
        assert_ne!(first, second);
    }
}
