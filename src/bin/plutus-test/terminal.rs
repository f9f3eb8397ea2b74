//! Printing: in colour only on a terminal, with no control over it given to a file's text.

use std::fmt::{Display, Write as _};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use clap::builder::styling::AnsiColor;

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
    text.to_string()
        .replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

/// [`plain`], on one line.
pub(crate) fn inline(text: impl Display) -> String {
    plain(text).replace('\n', "\u{fffd}")
}

/// Indented lines, the first with a label, each after a line break, as in the library's reports.
pub(crate) fn rows<T: Display>(mut label: &str, items: impl IntoIterator<Item = T>) -> String {
    let mut text = String::new();
    for item in items {
        for line in plain(item).split('\n') {
            let _ = write!(text, "\n  {:<9} {line}", std::mem::take(&mut label));
        }
    }
    text
}

/// `1 test`, `2 tests`.
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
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
