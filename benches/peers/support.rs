//! Finding inputs and timing contenders side by side.

use std::path::{Path, PathBuf};
use std::time::Instant;

/// A path in or beside the corpus.
pub(crate) fn corpus(path: &str) -> PathBuf {
    let root = std::env::var_os("PLUTUS_TEST_CORPUS").unwrap_or("../shared/corpus".into());
    Path::new(&root).join(path)
}

/// The files of a corpus folder that have this extension, in order. None at all is a failure.
pub(crate) fn corpus_files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let folder = corpus(folder);
    let mut files: Vec<_> = std::fs::read_dir(&folder)
        .unwrap_or_else(|error| panic!("{}: {error}; set PLUTUS_TEST_CORPUS", folder.display()))
        .map(|entry| entry.expect("a readable entry").path())
        .filter(|path| path.extension().is_some_and(|found| found == extension))
        .collect();
    assert!(
        !files.is_empty(),
        "{} has no .{extension} files",
        folder.display()
    );
    files.sort();
    files
}

/// Each contender's seconds for one call. They take turns of a few calls, and each one's fastest
/// call counts, so that other work on the machine favours none of them.
pub(crate) fn race<const N: usize>(mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    const ROUNDS: usize = 9;
    const CALLS: u32 = 3;
    let mut best = [f64::INFINITY; N];
    for _ in 0..ROUNDS {
        for (contender, best) in contenders.iter_mut().zip(&mut best) {
            contender();
            for _ in 0..CALLS {
                let start = Instant::now();
                contender();
                *best = best.min(start.elapsed().as_secs_f64());
            }
        }
    }
    best
}

pub(crate) fn geometric_mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    (values.map(f64::ln).sum::<f64>() / count).exp()
}
