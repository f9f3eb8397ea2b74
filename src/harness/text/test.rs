//! One `*.scenario` file as a test, and what comes of running it.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::file::File;
use super::mistake::Mistake;
use super::story::Story;
use super::{golden, with_unix_line_ends};
use crate::attack::Audit;
use crate::env::{Session, check_variables};
use crate::files::{load_up_to, text_of};
use crate::machine::Evaluator;
use crate::outcome::Outcome;
use crate::types::{Budget, names};
use crate::wording::Position;

/// The most bytes that a text test may have: 1 MiB.
const MOST_BYTES: u64 = 1 << 20;

/// A `*.scenario` file.
///
/// ```
/// use plutus_test::harness::text::TextTest;
///
/// let passed = TextTest::new("examples/marketplace/scenarios/buy.scenario").with_log().run()?;
/// assert!(passed.log().unwrap().starts_with("buy: accepted"));
/// # Ok::<(), plutus_test::harness::text::TextFailure>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a text test does nothing until it is run"]
pub struct TextTest {
    path: PathBuf,
    keep_log: bool,
    update_golden: bool,
    evaluator: Option<Evaluator>,
}

/// What a passing text test found.
#[derive(Clone, Debug)]
pub struct TextReport {
    outcomes: Vec<Outcome>,
    audits: Vec<(String, Audit)>,
    log: Option<String>,
    updated: Option<PathBuf>,
}

/// Why a text test failed. It displays with the line of the file that it is about.
#[derive(Clone, PartialEq, Eq, thiserror::Error)]
#[error("{report}")]
pub struct TextFailure {
    report: String,
    position: Option<Position>,
    is_mismatch: bool,
    budget: Budget,
}

impl TextTest {
    /// How a text test's file name ends.
    pub const SUFFIX: &str = ".scenario";

    /// The test in this file, which is read when it runs.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            keep_log: false,
            update_golden: false,
            evaluator: None,
        }
    }

    /// Keeps the evaluation log for [`TextReport::log`].
    pub fn with_log(self) -> Self {
        Self {
            keep_log: true,
            ..self
        }
    }

    /// Rewrites the golden log if it differs and all else passes, as `PLUTUS_TEST_GOLDEN=update`
    /// does.
    pub fn updating_golden(self) -> Self {
        Self {
            update_golden: true,
            ..self
        }
    }

    /// Runs scripts on this machine, in place of the one that `PLUTUS_TEST_EVALUATOR` names.
    pub fn on(self, evaluator: Evaluator) -> Self {
        Self {
            evaluator: Some(evaluator),
            ..self
        }
    }

    /// Runs the file in a fresh environment.
    ///
    /// # Errors
    /// If the file cannot be read, has a mistake, or expects something that does not happen.
    pub fn run(&self) -> Result<TextReport, TextFailure> {
        let chosen = check_variables().map_err(TextFailure::of_no_line)?;
        let read = |bytes: &[u8]| Ok(with_unix_line_ends(text_of(bytes)?.into_owned()));
        let source = load_up_to(&self.path, MOST_BYTES, read).map_err(TextFailure::of_no_line)?;
        let name = Some(self.path.display().to_string());
        let session = Arc::new(Session {
            name,
            quiet: true,
            ..Session::default()
        });
        names::locally(|| {
            session.enter(|| {
                let result = self.run_source(&source, self.evaluator.unwrap_or(chosen));
                let recorded = session.recording.flush().map_err(TextFailure::of_no_line);
                result.and_then(|report| recorded.map(|()| report))
            })
        })
    }

    fn run_source(&self, source: &str, evaluator: Evaluator) -> Result<TextReport, TextFailure> {
        let failure = |mistake: Mistake, outcomes: &[Outcome]| TextFailure {
            report: mistake.render(&self.path.display().to_string(), source),
            position: Some(mistake.position(source)),
            is_mismatch: mistake.is_mismatch,
            budget: outcomes.iter().map(Outcome::budget).sum(),
        };
        let file = File::parse(source).map_err(|mistake| failure(mistake, &[]))?;
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let mut story = Story::new(folder, evaluator, self.keep_log);
        let updated =
            story
                .run(&file)
                .and_then(|()| match file.golden.as_ref().zip(story.log.as_ref()) {
                    Some((line, log)) => golden::check(&self.path, line, log, self.update_golden),
                    None => Ok(None),
                });
        Ok(TextReport {
            updated: updated.map_err(|mistake| failure(mistake, &story.outcomes))?,
            outcomes: story.outcomes,
            audits: story.audits,
            log: story.log.filter(|_| self.keep_log),
        })
    }
}

impl TextReport {
    /// The outcome of every `tx` and `but`, in the order of the file.
    pub fn outcomes(&self) -> &[Outcome] {
        &self.outcomes
    }

    /// The name of each transaction that has an `attack` line, and what became of its variants.
    pub fn audits(&self) -> impl Iterator<Item = (&str, &Audit)> {
        self.audits
            .iter()
            .map(|(name, audit)| (name.as_str(), audit))
    }

    /// The units that their scripts used together.
    pub fn budget(&self) -> Budget {
        self.outcomes.iter().map(Outcome::budget).sum()
    }

    /// The evaluation log, if [`TextTest::with_log`] asked for it.
    pub fn log(&self) -> Option<&str> {
        self.log.as_deref()
    }

    /// The golden log that this run has written, if it has.
    pub fn updated_golden(&self) -> Option<&Path> {
        self.updated.as_deref()
    }
}

impl TextFailure {
    fn of_no_line(problem: impl fmt::Display) -> Self {
        Self {
            report: problem.to_string(),
            position: None,
            is_mismatch: false,
            budget: Budget::default(),
        }
    }

    /// Whether something that the file expects did not happen. If not, the file itself is at fault.
    pub fn is_mismatch(&self) -> bool {
        self.is_mismatch
    }

    /// The units that scripts used, up to and including the transaction that failed the test.
    pub fn budget(&self) -> Budget {
        self.budget
    }

    /// The line of the file, from 1, unless the file could not be read.
    pub fn line(&self) -> Option<usize> {
        self.position.map(|position| position.line)
    }

    /// The column in that line, from 1.
    pub fn column(&self) -> Option<usize> {
        self.position.map(|position| position.column)
    }
}

// `unwrap` and `?` in a test print `Debug`, so it is the report too.
impl fmt::Debug for TextFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{}", self.report)
    }
}
