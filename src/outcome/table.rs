//! The labelled lines that reports are made of.

use std::fmt;

use crate::wording::{labelled, start_of};

/// Indented lines, each with a label in a column of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Table(String);

impl Table {
    /// The most rows shown under one label.
    const MOST_ROWS: usize = 24;

    /// Adds a row; further lines of `text` line up under the first.
    pub(crate) fn row(&mut self, label: &str, text: impl fmt::Display) {
        self.0 += &labelled(label, text);
    }

    /// Adds a row for each item, labelling the first and leaving out the middle of a long list.
    pub(crate) fn rows<T: fmt::Display>(
        &mut self,
        label: &str,
        items: impl IntoIterator<Item = T>,
    ) {
        let items: Vec<_> = items.into_iter().collect();
        let left_out = Self::MOST_ROWS / 2..items.len().saturating_sub(Self::MOST_ROWS / 2);
        for (index, item) in items.iter().enumerate() {
            if !left_out.contains(&index) {
                self.row(if index == 0 { label } else { "" }, item);
            } else if index == left_out.start {
                self.row("", format_args!("… {} more", left_out.len()));
            }
        }
    }

    /// Adds a script's traces, cutting long ones short.
    pub(crate) fn traces<'a>(&mut self, traces: impl IntoIterator<Item = &'a String>) {
        const MOST_CHARACTERS: usize = 400;
        let shortened = |trace: &String| match start_of(trace, MOST_CHARACTERS) {
            start if start.len() < trace.len() => format!("{start}… ({} bytes)", trace.len()),
            whole => whole.into(),
        };
        self.rows("traces", traces.into_iter().map(shortened));
    }

    pub(crate) fn append(&mut self, other: &Self) {
        self.0 += &other.0;
    }
}

/// Each row starts with a line break, so a table can follow a heading directly.
impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
