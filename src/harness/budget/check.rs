//! Holding a test that has passed to its baseline, or writing a new one.

use std::env;

use super::Tolerance;
use super::baseline::{Baseline, Unreadable};
use super::differences::{Differences, show};
use crate::files::{read_text, write_atomically};
use crate::harness::ScenarioTest;
use crate::harness::storage::Store;
use crate::outcome::Table;

const VARIABLE: &str = "PLUTUS_TEST_BUDGETS";

/// Gives what is worth saying about a pass, or the report of a failure.
pub(in crate::harness) fn check_baseline(
    test: &ScenarioTest,
    now: &Baseline,
    tolerance: Tolerance,
) -> Result<Table, Table> {
    let update = match env::var_os(VARIABLE).unwrap_or_default() {
        value if value == "update" => true,
        value if value.is_empty() => false,
        value => {
            return Err(row(
                "set-up",
                format!("{VARIABLE} is {value:?}; set it to `update`, or leave it unset"),
            ));
        }
    };
    if now.steps.is_empty() {
        return Err(row(
            "set-up",
            "the test ran no transaction or program, so it has no budget".into(),
        ));
    }
    let (path, file) = (
        Store::BUDGETS.path(test),
        Store::BUDGETS.relative_path(test),
    );
    let text = path
        .exists()
        .then(|| read_text(&path))
        .transpose()
        .map_err(|error| row("baseline", error.to_string()))?;
    let (problem, remedy, details) = match text.as_deref().map(Baseline::parse) {
        Some(Ok(before)) if before == *now => return Ok(Table::default()),
        Some(Ok(before)) => match Differences::between(&before, now, tolerance) {
            Differences {
                table,
                tolerated: true,
            } if !update => return Ok(table),
            Differences { table, .. } => {
                (format!("the costs differ from {file}"), "to accept", table)
            }
        },
        Some(Err(error @ Unreadable::Newer(_))) => {
            return Err(row("baseline", format!("{file}: {error}")));
        }
        Some(Err(error)) => (format!("{file}: {error}"), "to redo", Table::default()),
        None => {
            let mut costs = Table::default();
            costs.rows("costs", now.steps.iter().map(show));
            (format!("there is no {file}"), "to create", costs)
        }
    };
    if update {
        write_atomically(&path, now.to_text().as_bytes())
            .map_err(|error| row("baseline", error.to_string()))?;
        let mut table = row("wrote", file);
        table.append(&details);
        return Ok(table);
    }
    let mut table = row("baseline", problem);
    table.append(&details);
    table.row(remedy, update_command(test));
    Err(table)
}

fn row(label: &str, text: String) -> Table {
    let mut table = Table::default();
    table.row(label, text);
    table
}

/// The command that updates this test alone, with the runner now in use.
fn update_command(test: &ScenarioTest) -> String {
    let runner = if env::var_os("NEXTEST").is_some() {
        "nextest run"
    } else {
        "test"
    };
    let package = env::var("CARGO_PKG_NAME")
        .map(|name| format!(" -p {name}"))
        .unwrap_or_default();
    let is_example = env::current_exe().is_ok_and(|binary| {
        binary
            .parent()
            .is_some_and(|folder| folder.ends_with("examples"))
    });
    let examples = if is_example { " --examples" } else { "" };
    let within_crate = test.name_within_crate();
    let ignored = if test.options.ignored {
        " --include-ignored"
    } else {
        ""
    };
    format!(
        "{VARIABLE}=update cargo {runner}{package}{examples} --{ignored} --exact {within_crate}"
    )
}
