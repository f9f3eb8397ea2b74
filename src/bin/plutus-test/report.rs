//! `plutus-test report`

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use plutus_test::analysis::{Recording, Report, Score};
use plutus_test::files::write_atomically;

use crate::terminal::{complain, inline, plain, print, print_json};
use crate::{Fallible, Status};

/// Show what recorded tests miss, and where their budget goes
///
/// It prints a summary and writes one HTML page, with coverage, budgets and flame graphs.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  PLUTUS_TEST_RECORD=target/traces cargo test
  plutus-test report target/traces --mutants
  plutus-test report part-1 part-2 --fail-under 90 --json
  plutus-test report target/traces --match buyer_pays --flame-graphs flames")]
pub(crate) struct Options {
    /// Folders of traces, or single traces; they are merged
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also weaken each check in turn, and list the changes that no test notices
    #[arg(long)]
    mutants: bool,
    /// Fail if the percentage of checks that went both ways, or with --mutants that of the mutants
    /// noticed, is below this
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    fail_under: Option<f64>,
    /// Use only the tests whose name contains this
    #[arg(long = "match", value_name = "TEXT")]
    pattern: Option<String>,
    /// Where to write the page [default: report.html in the first folder]
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write each flame graph to this folder, as an SVG file
    #[arg(long, value_name = "DIR")]
    flame_graphs: Option<PathBuf>,
    /// Print everything as JSON, and write the page only if --html is given
    #[arg(long)]
    json: bool,
}

fn percentage(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().trim_end_matches('%').parse().ok();
    number
        .filter(|number| (0.0..=100.0).contains(number))
        .ok_or("it must be a number from 0 to 100")
}

pub(crate) fn run(options: &Options) -> Fallible<Status> {
    let recording = Recording::load_matching(
        &options.paths,
        options.pattern.as_deref().unwrap_or_default(),
    )?;
    let report = if options.mutants {
        with_mutants(&recording)
    } else {
        recording.report()
    };
    if options.json {
        print_json(&serde_json::to_value(&report)?)?;
    } else {
        print(plain(&report))?;
    }
    if let Some(page) = options
        .html
        .clone()
        .or_else(|| (!options.json).then(|| page_beside(&options.paths[0])))
    {
        write_atomically(&page, report.to_html().as_bytes())?;
        if !options.json {
            print(format_args!("  page      {}", inline(page.display())))?;
        }
    }
    if let Some(folder) = &options.flame_graphs {
        for (number, profile) in (1..).zip(&report.profiles) {
            let words = format!("{} {}", profile.validator, profile.action);
            let name: String = words
                .chars()
                .take(80)
                .map(|c| if c.is_ascii_alphanumeric() { c } else { '-' })
                .collect();
            for (unit, svg) in [("cpu", profile.cpu_svg()), ("mem", profile.mem_svg())] {
                let path = folder.join(format!("{number:02}-{name}.{unit}.svg"));
                write_atomically(&path, svg.as_bytes())?;
            }
        }
    }
    let shortfall = options
        .fail_under
        .and_then(|least| shortfall(&report, least));
    shortfall.iter().for_each(complain);
    Ok(Status::passed_if(shortfall.is_none()))
}

fn with_mutants(recording: &Recording) -> Report {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} mutants in {elapsed}");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is well formed"));
    let report = recording.report_with_mutants(|_, total| {
        bar.set_length(total as u64);
        bar.inc(1);
    });
    bar.finish_and_clear();
    report
}

fn page_beside(traces: &Path) -> PathBuf {
    if traces.is_dir() {
        traces.join("report.html")
    } else {
        traces.with_file_name("report.html")
    }
}

fn shortfall(report: &Report, least: f64) -> Option<String> {
    if report.coverage.total == 0 {
        return Some("no check was found, so there is nothing for --fail-under to measure".into());
    }
    let below = |score: &Score| score.percent() < least;
    let checks = Some(report.coverage)
        .filter(below)
        .map(|score| format!("{score} checks went both ways"));
    let mutants = report
        .mutation
        .filter(below)
        .map(|score| format!("{score} mutants were noticed"));
    checks
        .or(mutants)
        .map(|finding| format!("{finding}, which is under {least}%"))
}
