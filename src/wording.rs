//! Numbers, lists and other people's text, as messages and reports write them.

use std::fmt;
use std::panic::Location;

/// What stands for a character that could steer a terminal.
const REPLACEMENT: &str = "\u{fffd}";

/// An integer with commas between the thousands.
pub(crate) fn grouped(number: impl fmt::Display) -> String {
    let mut text = number.to_string();
    let first_digit = usize::from(text.starts_with('-'));
    for place in (first_digit + 1..text.len().saturating_sub(2))
        .rev()
        .step_by(3)
    {
        text.insert(place, ',');
    }
    text
}

/// `1 run`, `2,000 runs`, `3 entries`
pub fn counted(count: impl fmt::Display, noun: &str) -> String {
    match (grouped(count), noun) {
        (count, _) if count == "1" => format!("1 {noun}"),
        (count, "entry") => format!("{count} entries"),
        (count, _) => format!("{count} {noun}s"),
    }
}

/// `a, b or c`, unless there are none.
pub(crate) fn either(options: &[String]) -> Option<String> {
    Some(match options.split_last()? {
        (only, []) => only.clone(),
        (last, others) => format!("{} or {last}", others.join(", ")),
    })
}

/// At most `most` characters of `text`.
pub(crate) fn start_of(text: &str, most: usize) -> &str {
    (text.char_indices().nth(most)).map_or(text, |(end, _)| &text[..end])
}

/// [`start_of`], followed by `…` if there was more.
pub(crate) fn shortened(text: &str, most: usize) -> String {
    match start_of(text, most) {
        start if start.len() < text.len() => format!("{start}…"),
        whole => whole.into(),
    }
}

/// `text` on one line, with nothing that could steer a terminal.
pub fn inline(text: impl fmt::Display) -> String {
    text.to_string().replace(char::is_control, REPLACEMENT)
}

/// A row of a report: each line of `text` indented after a line break, the first with `label`.
pub fn labelled(mut label: &str, text: impl fmt::Display) -> String {
    let mut row = String::new();
    for line in text.to_string().split('\n') {
        row += format!("\n  {:<9} {}", std::mem::take(&mut label), inline(line)).trim_end();
    }
    row
}

/// `text` as it must be written in HTML or SVG to stay text.
pub(crate) fn escaped(text: impl fmt::Display) -> String {
    let mut markup = String::new();
    for character in inline(text).chars() {
        match character {
            '&' => markup += "&amp;",
            '<' => markup += "&lt;",
            '>' => markup += "&gt;",
            '"' => markup += "&quot;",
            '\'' => markup += "&#39;",
            _ => markup.push(character),
        }
    }
    markup
}

/// How many typing slips lie between two names, whatever their case.
pub(crate) fn slips_between(one: &str, other: &str) -> usize {
    const MOST_CHARACTERS: usize = 80;
    let folded = |name| start_of(name, MOST_CHARACTERS).to_lowercase();
    strsim::osa_distance(&folded(one), &folded(other))
}

/// `tests/market.rs:17`
pub(crate) fn file_and_line(at: &Location<'_>) -> String {
    format!("{}:{}", at.file(), at.line())
}

/// A place in a text, counted from 1 and in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub(crate) line: usize,
    pub(crate) column: usize,
}

impl Position {
    /// The place of the byte at `offset`.
    pub(crate) fn of(text: &str, offset: usize) -> Self {
        let before = &text[..offset];
        Self {
            line: before.matches('\n').count() + 1,
            column: before.chars().rev().take_while(|&c| c != '\n').count() + 1,
        }
    }
}

impl From<&serde_json::Error> for Position {
    fn from(error: &serde_json::Error) -> Self {
        Self {
            line: error.line(),
            column: error.column(),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_and_agree_with_their_noun() {
        let counts = [0, 1, 1_000].map(|count| counted(count, "run"));
        assert_eq!(counts, ["0 runs", "1 run", "1,000 runs"]);
        assert_eq!(counted(2, "entry"), "2 entries");
        assert_eq!(grouped(-100_000), "-100,000");
    }

    #[test]
    fn text_is_cut_between_characters_and_only_if_too_long() {
        assert_eq!(shortened("äöü", 3), "äöü");
        assert_eq!(shortened("äöü", 2), "äö…");
    }

    #[test]
    fn text_stays_text() {
        assert_eq!(inline("a\u{1b}[2J\n"), "a\u{fffd}[2J\u{fffd}");
        assert_eq!(escaped("<a b='&\">"), "&lt;a b=&#39;&amp;&quot;&gt;");
    }

    #[test]
    fn a_position_counts_characters_from_one() {
        assert_eq!(Position::of("a\näb", 4).to_string(), "line 2, column 2");
    }
}
