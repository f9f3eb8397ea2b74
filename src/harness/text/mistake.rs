//! What went wrong in a file, and where.

use std::fmt;

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource};

use crate::wording::{Position, either, slips_between, start_of};

/// A longer line is not quoted.
const MOST_QUOTED_BYTES: usize = 1_000;
/// The characters of a name that a message repeats.
const MOST_NAME_CHARACTERS: usize = 60;

/// A range of bytes in the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Span {
    pub(super) start: usize,
    pub(super) end: usize,
}

impl Span {
    pub(super) fn mistake(self, message: impl fmt::Display) -> Mistake {
        Mistake {
            span: self,
            message: message.to_string(),
            help: None,
            details: String::new(),
            is_mismatch: false,
        }
    }

    /// The line is well written, and what it expects did not happen.
    pub(super) fn mismatch(self, message: impl fmt::Display) -> Mistake {
        Mistake {
            is_mismatch: true,
            ..self.mistake(message)
        }
    }
}

pub(super) type Result<T> = std::result::Result<T, Mistake>;

/// Why a file fails: a slip in writing it, or an expectation that was not met.
#[derive(Debug)]
pub(super) struct Mistake {
    pub(super) span: Span,
    message: String,
    help: Option<String>,
    /// Lines to show below the source, each after a line break.
    details: String,
    pub(super) is_mismatch: bool,
}

impl Mistake {
    pub(super) fn help(mut self, help: impl fmt::Display) -> Self {
        self.help = Some(help.to_string());
        self
    }

    pub(super) fn details(mut self, details: impl fmt::Display) -> Self {
        self.details = details.to_string();
        self
    }

    /// Suggests the candidate that `found` is a slip for, if there is one.
    pub(super) fn suggest<'a>(
        self,
        found: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let found = short(found);
        let nearest = (candidates.into_iter())
            .map(|one| (slips_between(found, short(one)), one))
            .min();
        match nearest {
            Some((distance, one)) if distance <= found.len().div_ceil(3) => {
                self.help(format_args!("did you mean `{}`?", short(one)))
            }
            _ => self,
        }
    }

    pub(super) fn position(&self, source: &str) -> Position {
        Position::of(source, self.span.start)
    }

    pub(super) fn render(&self, file: &str, source: &str) -> String {
        let mut diagnostic = MietteDiagnostic::new(printable(&self.message));
        diagnostic.help = self.help.as_deref().map(printable);
        let Span { start, end } = self.span;
        let line_end = source[start..]
            .find('\n')
            .map_or(source.len(), |at| start + at);
        let Position { line, column } = self.position(source);
        // The lines above and below are quoted too.
        let mut quoted = source
            .split('\n')
            .take(line + 1)
            .skip(line.saturating_sub(2));
        if self.span != Span::default() && quoted.all(|text| text.len() <= MOST_QUOTED_BYTES) {
            diagnostic = diagnostic.with_label(LabeledSpan::underline(start..end.min(line_end)));
        } else {
            diagnostic.message += &format!(" [{file}:{line}:{column}]");
        }
        let report = miette::Report::new(diagnostic)
            .with_source_code(NamedSource::new(file, printable(source)));
        let mut text = String::new();
        GraphicalReportHandler::new_themed(GraphicalTheme::unicode_nocolor())
            .with_context_lines(1)
            .with_wrap_lines(false)
            .render_report(&mut text, report.as_ref())
            .expect("the span lies within the source");
        text.trim_matches('\n').to_owned() + &self.details
    }
}

/// `text` with nothing that could steer a terminal, and every byte where it was.
pub(super) fn printable(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\n' => clean.push(c),
            c if c.is_control() => clean.extend(std::iter::repeat_n(' ', c.len_utf8())),
            c => clean.push(c),
        }
    }
    clean
}

pub(super) fn short(text: &str) -> &str {
    start_of(text, MOST_NAME_CHARACTERS)
}

/// `` `a`, `b` or `c` ``
pub(super) fn one_of<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<_> = (names.into_iter().take(24))
        .map(|name| format!("`{}`", short(name)))
        .collect();
    either(&names).unwrap_or_default()
}
