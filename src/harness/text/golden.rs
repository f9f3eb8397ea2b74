//! Comparing the whole log with a file, and bringing that file up to date.

use std::path::{Path, PathBuf};

use super::expression::Syntax;
use super::line::Line;
use super::mistake::{Result, printable};
use super::with_unix_line_ends;
use crate::files::{read_text, write_atomically};

const VARIABLE: &str = "PLUTUS_TEST_GOLDEN";
/// The lines that a difference shows.
const MOST_LINES_SHOWN: usize = 40;

/// Holds `log` to the golden file that `line` names, and gives its path if it was written.
pub(super) fn check(
    test: &Path,
    line: &Line<'_>,
    log: &str,
    update: bool,
) -> Result<Option<PathBuf>> {
    let path = match line.optional("path").map(|path| &path.syntax) {
        None => test.with_extension("golden"),
        // An update overwrites the file, so it must not be a contract or a test.
        Some(Syntax::Text(path)) if path.ends_with(".golden") => test.with_file_name("").join(path),
        Some(_) => {
            return Err(line
                .get("path")
                .span
                .mistake("expected a path in quotes that ends in `.golden`"));
        }
    };
    let update = match std::env::var_os(VARIABLE) {
        Some(value) if value == "update" => true,
        Some(value) if !value.is_empty() => {
            return Err(line.span.mistake(format!(
                "{VARIABLE} is {value:?}, but it takes only `update`"
            )));
        }
        _ => update,
    };
    let golden = path.exists().then(|| read_text(&path)).transpose();
    let golden = golden
        .map_err(|error| line.span.mistake(error))?
        .map(with_unix_line_ends);
    let advice = format!("if the log is right, run again with {VARIABLE}=update");
    match golden {
        Some(golden) if lines(&golden) == lines(log) => Ok(None),
        _ if update => {
            write_atomically(&path, log.as_bytes()).map_err(|error| line.span.mistake(error))?;
            Ok(Some(path))
        }
        Some(golden) => Err((line
            .span
            .mismatch(format!("the log differs from {}", path.display())))
        .help(advice)
        .details(difference(&lines(&golden), &lines(log)))),
        None => Err((line
            .span
            .mismatch(format!("there is no {} yet", path.display())))
        .help(advice)
        .details(difference(&[], &lines(log)))),
    }
}

/// Editors add and remove white space at the ends of lines and files.
fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

/// The lines that differ, each run of them under the heading of its transaction.
fn difference(golden: &[&str], log: &[&str]) -> String {
    let same = |(old, new): &(&&str, &&str)| old == new;
    let head = golden.iter().zip(log).take_while(same).count();
    let tail = (golden[head..].iter().rev().zip(log[head..].iter().rev()))
        .take_while(same)
        .count();
    let (old, new) = (
        &golden[head..golden.len() - tail],
        &log[head..log.len() - tail],
    );
    let is_heading = |line: &&&str| !line.is_empty() && !line.starts_with(' ');
    let mut rows: Vec<_> = log[..head]
        .iter()
        .rfind(is_heading)
        .map(|line| (' ', line))
        .into_iter()
        .collect();
    if old.len() == new.len() {
        for (old, new) in old.iter().zip(new) {
            if old != new {
                rows.extend([('-', old), ('+', new)]);
            } else if is_heading(&new) {
                rows.push((' ', new));
            }
        }
    } else {
        rows.extend(
            old.iter()
                .take(MOST_LINES_SHOWN / 2)
                .map(|line| ('-', line)),
        );
        rows.extend(new.iter().map(|line| ('+', line)));
    }
    let mut text = format!("\n  from line {} (- golden, + now):", head + 1);
    for (sign, line) in rows.iter().take(MOST_LINES_SHOWN) {
        text += format!("\n  {sign} {}", printable(line)).trim_end();
    }
    text + if rows.len() > MOST_LINES_SHOWN {
        "\n    …"
    } else {
        ""
    }
}
