//! Printing: in colour only on a terminal, with no control over it given to a file's text.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use clap::builder::styling::AnsiColor;
use plutus_test::__private::labelled;
pub(crate) use plutus_test::__private::{counted, inline};

use crate::Status;

/// Prints a line. A reader that has gone, as `head` does, changes nothing about the verdict.
pub(crate) fn print(text: impl Display) -> io::Result<()> {
    unless_closed(anstream::stdout().write_all(format!("{text}\n").as_bytes()))
}

/// JSON escapes whatever could steer a terminal, and must not be changed.
pub(crate) fn print_json(json: &serde_json::Value) -> io::Result<()> {
    unless_closed(io::stdout().write_all(format!("{json:#}\n").as_bytes()))
}

fn unless_closed(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        other => {
            other.map_err(|error| io::Error::other(format!("cannot write the output: {error}")))
        }
    }
}

pub(crate) fn complain(error: impl Display) {
    let style = AnsiColor::Red.on_default().bold();
    // There is nowhere left to report a failure to.
    let _ = writeln!(
        anstream::stderr(),
        "{style}error:{style:#} {}",
        plain(error)
    );
}

/// `PASS`, `FAIL` or `ERROR`.
pub(crate) fn badge(status: Status) -> String {
    let (colour, word) = match status {
        Status::Passed => (AnsiColor::Green, "PASS"),
        Status::Failed => (AnsiColor::Red, "FAIL"),
        Status::BadInput => (AnsiColor::Yellow, "ERROR"),
    };
    let style = colour.on_default().bold();
    format!("{style}{word}{style:#}")
}

/// `text` with no control character but the line break.
pub(crate) fn plain(text: impl Display) -> String {
    let lines: Vec<_> = text.to_string().split('\n').map(inline).collect();
    lines.join("\n")
}

/// Indented lines, the first with a label, each after a line break, as in the library's reports.
pub(crate) fn rows<T: Display>(mut label: &str, items: impl IntoIterator<Item = T>) -> String {
    let row = |item| labelled(std::mem::take(&mut label), item);
    items.into_iter().map(row).collect()
}

/// A path as one word of a command that the user may paste into a shell.
pub(crate) fn shell_word(path: &Path) -> String {
    let text = inline(path.display());
    let text = if text.starts_with('-') {
        format!("./{text}")
    } else {
        text
    };
    if text
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c))
    {
        return text;
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}
