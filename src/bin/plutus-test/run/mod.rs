//! `plutus-test run`

mod parallel;
mod text;
mod traces;

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Instant;

use plutus_test::files;
use plutus_test::harness::text::TextTest;
use plutus_test::machine::Evaluator;
use plutus_test::outcome::Comparison;
use plutus_test::trace::Trace;
use plutus_test::types::Budget;
use serde_json::{Value, json};

use crate::terminal::{badge, counted, inline, plain, print, print_json, rows};
use crate::{Fallible, Status};

const MOST_NOTES: usize = 8;

/// Runs one file, unless `--match` leaves its test out.
type Runner = fn(&Path, &Options) -> Option<Finding>;

/// Each kind of test file, by how its name ends. A file that is named outright and ends in none of
/// these is of the first kind.
const KINDS: &[(&str, Runner)] = &[(Trace::SUFFIX, traces::run), (TextTest::SUFFIX, text::run)];

/// Run test files, in parallel: text tests (*.scenario) and recorded traces (*.trace.json)
///
/// A text test passes if every transaction goes as it says, and its log is as it says.
/// A trace passes if every step goes exactly as recorded: verdict, units, traces and state.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plutus-test run scenarios
  plutus-test run scenarios/buy.scenario --log
  PLUTUS_TEST_RECORD=target/traces cargo test
  plutus-test run target/traces
  plutus-test run target/traces --match underpaying --evaluator both")]
pub(crate) struct Options {
    /// Files, and folders to search
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run only the tests whose name or path contains this
    #[arg(long = "match", value_name = "TEXT")]
    pattern: Option<String>,
    /// `own`, `reference` (the uplc crate's machine), or `both`, which fails on any difference
    /// [default: PLUTUS_TEST_EVALUATOR, or else own]
    #[arg(long, value_name = "NAME")]
    evaluator: Option<Evaluator>,
    /// Show the evaluation log of each text test that passes
    #[arg(long)]
    log: bool,
    /// Write the golden logs that are missing or differ, as PLUTUS_TEST_GOLDEN=update does
    #[arg(long)]
    update: bool,
    /// Print JSON with `tests` and the totals
    #[arg(long)]
    json: bool,
}

impl Options {
    fn selects(&self, name: &str, path: &Path) -> bool {
        self.pattern
            .as_ref()
            .is_none_or(|text| name.contains(text) || path.to_string_lossy().contains(text))
    }
}

/// What became of one test.
struct Finding {
    name: String,
    status: Status,
    /// The units of its scripts together.
    budget: Budget,
    /// Why it did not pass.
    report: Option<String>,
    /// What a reader should know even if it did.
    notes: Vec<String>,
    /// A text test's evaluation log, if it was asked for.
    log: Option<String>,
    /// How many runs the second evaluator agreed with, and how many it could not make.
    compared: usize,
    not_compared: usize,
}

impl Finding {
    fn passing(name: impl Into<String>) -> Self {
        let (name, budget) = (name.into(), Budget::default());
        Self {
            name,
            status: Status::Passed,
            budget,
            report: None,
            notes: Vec::new(),
            log: None,
            compared: 0,
            not_compared: 0,
        }
    }

    fn count(&mut self, place: impl Display, comparison: Option<&Comparison>) {
        match comparison {
            Some(Comparison::Agreed) => self.compared += 1,
            Some(Comparison::NotCompared(why)) => {
                self.not_compared += 1;
                self.note(format_args!("{place} was not compared: {why}"));
            }
            None => {}
        }
    }

    fn note(&mut self, note: impl Display) {
        if self.notes.len() < MOST_NOTES {
            self.notes.push(note.to_string());
        }
    }

    fn to_text(&self, path: &Path) -> String {
        let mut text = format!(
            "{} {}   {}",
            badge(self.status),
            inline(&self.name),
            self.budget
        );
        if self.report.is_some() && Path::new(&self.name) != path {
            text += &rows("file", [path.display()]);
        }
        if let Some(report) = &self.report {
            text += &format!("\n  {}", plain(report.trim_start()));
        }
        for line in self.log.iter().flat_map(|log| log.lines()) {
            text += format!("\n  {}", plain(line)).trim_end_matches(' ');
        }
        text + &rows("note", &self.notes)
    }

    fn to_json(&self, path: &Path) -> Value {
        json!({
            "name": self.name,
            "path": path.to_string_lossy(),
            "ok": self.status == Status::Passed,
            "cpu": self.budget.cpu,
            "mem": self.budget.mem,
            "error": self.report,
            "notes": self.notes,
            "log": self.log,
        })
    }
}

pub(crate) fn run(options: &Options) -> Fallible<Status> {
    let started = Instant::now();
    let paths = find(&options.paths)?;
    let run_file = |path: &PathBuf| {
        let kind = KINDS
            .iter()
            .find(|(suffix, _)| path.to_string_lossy().ends_with(suffix));
        kind.unwrap_or(&KINDS[0]).1(path, options)
    };
    let mut findings = Vec::new();
    parallel::for_each_in_order(&paths, run_file, |path, finding| {
        let Some(finding) = finding else {
            return Ok(());
        };
        if !options.json {
            print(finding.to_text(path))?;
        }
        findings.push((path, finding));
        Ok(())
    })?;
    let all = || findings.iter().map(|(_, finding)| finding);
    let Some(worst) = all().map(|finding| finding.status).max() else {
        let pattern = options.pattern.as_deref().unwrap_or_default();
        return Err(format!(
            "--match {pattern:?} selects none of {}",
            counted(paths.len(), "test")
        )
        .into());
    };

    let count = |status| all().filter(|finding| finding.status == status).count();
    let [passed, failed, errors] = [Status::Passed, Status::Failed, Status::BadInput].map(count);
    let budget: Budget = all().map(|finding| finding.budget).sum();
    let compared: usize = all().map(|finding| finding.compared).sum();
    let not_compared: usize = all().map(|finding| finding.not_compared).sum();
    if options.json {
        print_json(&json!({
            "tests": findings.iter().map(|(path, finding)| finding.to_json(path)).collect::<Vec<_>>(),
            "passed": passed,
            "failed": failed,
            "errors": errors,
            "cpu": budget.cpu,
            "mem": budget.mem,
            "compared": compared,
            "not_compared": not_compared,
        }))?;
        return Ok(worst);
    }
    let unusable = if errors > 0 {
        format!(", {errors} could not be run")
    } else {
        String::new()
    };
    let seconds = started.elapsed().as_secs_f64();
    print(format_args!(
        "\n{}: {passed} passed, {failed} failed{unusable}   {budget}   in {seconds:.2} s",
        counted(findings.len(), "test")
    ))?;
    if compared + not_compared > 0 {
        print(format_args!(
            "the reference evaluator agreed on {}; {not_compared} not compared",
            counted(compared, "run")
        ))?;
    }
    Ok(worst)
}

/// Every test file, once. A path with none is an error, so that a misspelt one cannot pass.
fn find(paths: &[PathBuf]) -> Fallible<Vec<PathBuf>> {
    let suffixes: Vec<_> = KINDS.iter().map(|(suffix, _)| *suffix).collect();
    let mut found = Vec::new();
    for path in paths {
        let files = files::find(path, &suffixes)?;
        if files.is_empty() {
            return Err(format!(
                "there is no test in {}: no file's name ends in {}",
                path.display(),
                suffixes.join(" or ")
            )
            .into());
        }
        found.extend(files);
    }
    let mut seen = HashSet::new();
    found.retain(|path| seen.insert(std::path::absolute(path).unwrap_or_else(|_| path.clone())));
    Ok(found)
}
