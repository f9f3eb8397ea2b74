//! Recording what a test does, on request or for every test of a run.
//!
//! A test's trace is written when the test lets go of it, by returning or by unwinding: a harness
//! holds it in the session, and a plain `#[test]` in its thread, which the test runner names.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};

use super::{Session, TestEnvironment};
use crate::files::{FileError, write_atomically};
use crate::ledger::Ledger;
use crate::trace::{Event, Trace, Writer};
use crate::types::blake2b_256;

const VARIABLE: &str = "PLUTUS_TEST_RECORD";

static FOLDER: LazyLock<Result<Option<PathBuf>, String>> = LazyLock::new(|| {
    let Some(value) = std::env::var_os(VARIABLE).filter(|value| !value.is_empty()) else {
        return Ok(None);
    };
    if ["0", "1", "true", "false", "yes", "no", "on", "off"]
        .iter()
        .any(|switch| value.eq_ignore_ascii_case(switch))
    {
        return Err(format!(
            "{VARIABLE} is {value:?}, but it takes a folder, such as target/traces"
        ));
    }
    let writable = std::path::absolute(&value).and_then(|folder| {
        std::fs::create_dir_all(&folder)?;
        tempfile::tempfile_in(&folder).map(|_| Some(folder))
    });
    writable.map_err(|error| {
        format!("{VARIABLE} is {value:?}, which is not a folder that can be written to: {error}")
    })
});

thread_local! {
    static OF_THIS_THREAD: Option<TestFile> = thread_test_name().map(|name| TestFile::new(Some(name)));
}

/// The folder that every test is recorded in, if there is one.
pub(super) fn folder() -> Result<Option<&'static Path>, &'static str> {
    FOLDER
        .as_ref()
        .map(Option::as_deref)
        .map_err(String::as_str)
}

/// What becomes of a session's steps when every test is recorded.
pub(crate) enum Recording {
    /// They go to its test's file.
    ToFile(OnceLock<Box<TestFile>>),
    /// They wait to be chosen from, as those of a property do.
    #[cfg(feature = "proptest")]
    Held(Mutex<Vec<(Ledger, Event)>>),
    /// They are not a test's, or repeat one.
    Off,
}

impl Default for Recording {
    fn default() -> Self {
        Self::ToFile(OnceLock::new())
    }
}

impl Recording {
    #[cfg(feature = "proptest")]
    pub(super) fn take_held(&self) -> Vec<(Ledger, Event)> {
        match self {
            Self::Held(held) if matches!(folder(), Ok(Some(_))) => {
                std::mem::take(&mut *locked(held))
            }
            _ => Vec::new(),
        }
    }

    /// Writes the file now, since an environment kept in a static would keep the session too.
    pub(crate) fn flush(&self) -> Result<(), NotRecorded> {
        match self {
            Self::ToFile(file) if let Some(file) = file.get() => file.write(),
            _ => Ok(()),
        }
    }
}

/// A test's trace could not be written.
#[derive(Debug, thiserror::Error)]
#[error("the test was not recorded: {0}")]
pub(crate) struct NotRecorded(FileError);

impl NotRecorded {
    /// For where a panic would abort the process. It goes past the test runner's capture.
    pub(super) fn warn(&self) {
        let _ = writeln!(io::stderr(), "warning: {self}");
    }
}

/// One test's trace, on its way to the folder.
pub(crate) struct TestFile {
    /// Without a name of its own, a file is named after its content.
    is_named: bool,
    /// With whether it has changed since it was written.
    writer: Mutex<(Writer, bool)>,
}

impl TestFile {
    fn new(test: Option<String>) -> Self {
        let is_named = test.is_some();
        Self {
            is_named,
            writer: Mutex::new((Writer::new(test.unwrap_or_else(program_name)), false)),
        }
    }

    fn add(&self, ledger: &Ledger, event: &Event) {
        let (writer, changed) = &mut *locked(&self.writer);
        writer.add(ledger, event);
        *changed = true;
    }

    fn write(&self) -> Result<(), NotRecorded> {
        let (writer, changed) = &mut *locked(&self.writer);
        let (true, Ok(Some(folder))) = (std::mem::take(changed), folder()) else {
            return Ok(());
        };
        let Some(json) = writer.render() else {
            return Ok(());
        };
        // Packages of one workspace may each have a test of this name.
        let package = std::env::var("CARGO_PKG_NAME").unwrap_or_default();
        let distinction = if self.is_named {
            package.as_bytes()
        } else {
            &json
        };
        let path = folder.join(file_name(writer.test(), distinction));
        write_atomically(&path, &json).map_err(NotRecorded)
    }
}

impl Drop for TestFile {
    fn drop(&mut self) {
        // A plain test's file is dropped with its thread, when the test has already passed.
        if let Err(problem) = self.write() {
            problem.warn();
        }
    }
}

impl Session {
    fn record(&self, ledger: &Ledger, event: &Event) {
        match &self.recording {
            Recording::ToFile(own) => OF_THIS_THREAD.with(|thread| {
                let thread = thread.as_ref().filter(|_| self.name.is_none());
                let file = match thread {
                    Some(file) => file,
                    None => &**own.get_or_init(|| TestFile::new(self.name.clone()).into()),
                };
                file.add(ledger, event);
            }),
            #[cfg(feature = "proptest")]
            Recording::Held(held) => locked(held).push((ledger.clone(), event.clone())),
            Recording::Off => {}
        }
    }
}

impl TestEnvironment {
    /// Records all that this environment and its snapshots do from now on, for
    /// [`write_trace`](Self::write_trace). The trace starts with the state as it is.
    pub fn start_trace(&mut self) {
        let test = self
            .session
            .name
            .clone()
            .or_else(thread_test_name)
            .unwrap_or_else(program_name);
        self.trace = Some(Arc::new(Mutex::new(Writer::new(test))));
    }

    /// Saves what has been recorded since [`start_trace`](Self::start_trace). For
    /// `plutus-test run` to find it in a folder, end its name in `.trace.json`.
    ///
    /// # Panics
    /// If nothing has been judged since then, or the file cannot be written.
    #[track_caller]
    pub fn write_trace(&self, path: impl AsRef<Path>) {
        if let Err(error) = self.save_trace(path.as_ref()) {
            self.setup_error(error.to_string());
        }
    }

    pub(crate) fn save_trace(&self, path: &Path) -> Result<(), FileError> {
        let Some(writer) = &self.trace else {
            return Err(FileError::new(
                "nothing has been recorded; call `env.start_trace()` before the steps to record",
            ));
        };
        let mut writer = locked(writer);
        writer.add(&self.ledger, &Event::State);
        let Some(json) = writer.render() else {
            return Err(FileError::new(
                "nothing has been judged since `env.start_trace()`, so a replay would check nothing",
            ));
        };
        write_atomically(path, &json)
    }

    /// Records what happens on `ledger`, if anyone has asked for that.
    #[inline]
    pub(super) fn record(&self, ledger: &Ledger, event: impl FnOnce() -> Event) {
        if self.trace.is_some() || matches!(folder(), Ok(Some(_))) {
            self.record_now(ledger, &event());
        }
    }

    fn record_now(&self, ledger: &Ledger, event: &Event) {
        if let Some(writer) = &self.trace {
            locked(writer).add(ledger, event);
        }
        self.record_for_the_run(ledger, event);
    }

    /// Records for `PLUTUS_TEST_RECORD` alone.
    pub(super) fn record_for_the_run(&self, ledger: &Ledger, event: &Event) {
        if matches!(folder(), Ok(Some(_))) {
            // An environment that tests share still has the session of the one that made it.
            let entered = Session::entered()
                .filter(|_| matches!(self.session.recording, Recording::ToFile(_)));
            entered
                .as_ref()
                .unwrap_or(&self.session)
                .record(ledger, event);
        }
    }
}

/// A failing test must still get its trace.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The test's path, if this thread is named as the test runner names them.
fn thread_test_name() -> Option<String> {
    let thread = std::thread::current();
    let is_path = |name: &&str| {
        *name != "main"
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "_:#".contains(c))
    };
    thread
        .name()
        .filter(is_path)
        .map(|name| format!("{}::{name}", program_name()))
}

/// The name of this executable, without the hash that Cargo adds.
fn program_name() -> String {
    let path = std::env::current_exe().unwrap_or_default();
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let is_hash =
        |text: &str| text.len() == 16 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    stem.rsplit_once('-')
        .filter(|(_, hash)| is_hash(hash))
        .map_or(&*stem, |(name, _)| name)
        .into()
}

/// Readable, and safe on any file system. The hash keeps apart the names that this makes alike.
fn file_name(test: &str, distinction: &[u8]) -> String {
    const LONGEST: usize = 120;
    let safe = |c: char| {
        if c.is_ascii_alphanumeric() || c == '_' {
            c
        } else {
            '-'
        }
    };
    let readable: String = test
        .replace("::", "-")
        .chars()
        .take(LONGEST)
        .map(safe)
        .collect();
    let hash = blake2b_256(&[&blake2b_256(&[test.as_bytes()]), distinction]);
    format!(
        "{}-{}{}",
        readable.trim_start_matches('-'),
        hex::encode(&hash[..6]),
        Trace::SUFFIX
    )
    .trim_start_matches('-')
    .into()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn file_names_stay_in_their_folder_and_apart() {
        let (long, longer) = ("a".repeat(300), "a".repeat(301));
        let tests = [
            "../up", "/root", "a::b", "a-b", "A::B", "a\\b", "", ".", "con", "ünï", "\0", &long,
            &longer,
        ];
        let names: HashSet<_> = tests
            .iter()
            .map(|test| file_name(test, b"").to_lowercase())
            .collect();
        assert_eq!(names.len(), tests.len());
        for name in names {
            assert!(
                name.len() < 255
                    && !name.starts_with(['.', '-'])
                    && !name.contains(['/', '\\', ':', '\0']),
                "{name}"
            );
        }
        assert_ne!(file_name("a", b"one package"), file_name("a", b"another"));
    }
}
