//! Fitting a line's words and values to one of the grammar's forms.

use std::sync::LazyLock;

use super::expression::Expression;
use super::grammar::{DETAILS, FORMS, Verb};
use super::mistake::{Mistake, Result, Span, one_of};

/// A line that fits a form.
#[derive(Debug)]
pub(super) struct Line<'s> {
    pub(super) verb: Verb,
    pub(super) span: Span,
    /// Each item with the name of the place that it fills; a fixed word has none.
    items: Vec<(Option<&'static str>, Expression<'s>)>,
}

enum Piece {
    Word(Vec<&'static str>),
    Value { name: &'static str, several: bool },
    Optional(Vec<Piece>),
}

static PIECES: LazyLock<Vec<Vec<Piece>>> =
    LazyLock::new(|| FORMS.iter().map(|(_, form)| pieces(form)).collect());

fn pieces(form: &'static str) -> Vec<Piece> {
    let (mut all, mut group) = (Vec::new(), None);
    for word in form.split(' ') {
        if word == "DETAILS" {
            all.extend(pieces(DETAILS));
            continue;
        }
        if word.starts_with('[') {
            group = Some(Vec::new());
        }
        let bare = word.trim_matches(['[', ']']);
        group
            .as_mut()
            .unwrap_or(&mut all)
            .push(match bare.strip_prefix('<') {
                Some(name) => Piece::Value {
                    name: name.trim_end_matches(['>', '.']),
                    several: name.ends_with('.'),
                },
                None => Piece::Word(bare.split('|').collect()),
            });
        if word.ends_with(']') {
            all.extend(group.take().map(Piece::Optional));
        }
    }
    all
}

/// One try at a form.
struct Attempt<'a, 's> {
    items: &'a [Expression<'s>],
    /// The places of the items that fit so far.
    places: Vec<Option<&'static str>>,
    /// The furthest item that did not fit, and what would have.
    furthest: usize,
    wanted: Vec<&'static Piece>,
}

impl Attempt<'_, '_> {
    fn fit(&mut self, pieces: &'static [Piece]) -> bool {
        pieces.iter().all(|piece| match piece {
            Piece::Optional(group) => {
                let before = self.places.len();
                if !self.fit(group) {
                    self.places.truncate(before);
                }
                true
            }
            Piece::Word(words) => {
                let found = self.next().and_then(Expression::word);
                self.take(piece, None, found.is_some_and(|word| words.contains(&word)))
            }
            Piece::Value { name, several } => loop {
                let found = self.next().is_some_and(|item| !item.is_reserved());
                if !self.take(piece, Some(name), found) {
                    break false;
                }
                if !several || self.next().and_then(Expression::word) != Some(",") {
                    break true;
                }
                self.places.push(None);
            },
        })
    }

    fn next(&self) -> Option<&Expression<'_>> {
        self.items.get(self.places.len())
    }

    fn take(&mut self, piece: &'static Piece, place: Option<&'static str>, fits: bool) -> bool {
        if fits {
            self.places.push(place);
        } else if self.reach() {
            self.wanted.push(piece);
        }
        fits
    }

    /// Notes how far the attempt has come, and says whether it has never been further.
    fn reach(&mut self) -> bool {
        if self.places.len() > self.furthest {
            self.furthest = self.places.len();
            self.wanted.clear();
        }
        self.places.len() == self.furthest
    }
}

fn first_words(pieces: &'static [Piece]) -> &'static [&'static str] {
    match &pieces[0] {
        Piece::Word(words) => words,
        _ => &[],
    }
}

impl<'s> Line<'s> {
    pub(super) fn fit(span: Span, items: Vec<Expression<'s>>) -> Result<Self> {
        let first = items[0].word().unwrap_or_default();
        let mut misses = Vec::new();
        for ((verb, form), pieces) in FORMS.iter().zip(&*PIECES) {
            if !first_words(pieces).contains(&first) {
                continue;
            }
            let mut attempt = Attempt {
                items: &items,
                places: Vec::new(),
                furthest: 0,
                wanted: Vec::new(),
            };
            if attempt.fit(pieces) && attempt.places.len() == items.len() {
                let items = attempt.places.into_iter().zip(items).collect();
                return Ok(Self {
                    verb: *verb,
                    span,
                    items,
                });
            }
            attempt.reach();
            misses.push((*form, attempt));
        }
        if misses.is_empty() {
            let starts = PIECES.iter().flat_map(|pieces| first_words(pieces));
            return Err((items[0].span.mistake("no line starts like this"))
                .help(
                    "a line starts with a word such as `account`, `given`, `tx`, `pay` or `expect`",
                )
                .suggest(first, starts.copied().chain(["check:", "not:"])));
        }
        Err(misfit(span, &items, misses))
    }

    /// The values in the place called `name`.
    pub(super) fn all(&self, name: &'static str) -> impl Iterator<Item = &Expression<'s>> {
        (self.items.iter()).filter_map(move |(place, item)| (*place == Some(name)).then_some(item))
    }

    /// The value in a place that may be left out.
    pub(super) fn optional(&self, name: &'static str) -> Option<&Expression<'s>> {
        self.all(name).next()
    }

    /// The value in a place that the form requires.
    pub(super) fn get(&self, name: &'static str) -> &Expression<'s> {
        self.optional(name).expect("the form has this place")
    }

    /// Whether `word` is among the line's fixed words.
    pub(super) fn says(&self, word: &str) -> bool {
        (self.items.iter()).any(|(place, item)| place.is_none() && item.word() == Some(word))
    }
}

/// Explains a line by the forms that it came nearest to.
fn misfit(line: Span, items: &[Expression<'_>], mut misses: Vec<(&str, Attempt)>) -> Mistake {
    let furthest = misses
        .iter()
        .map(|(_, miss)| miss.furthest)
        .max()
        .unwrap_or_default();
    misses.retain(|(_, miss)| miss.furthest == furthest);
    let (mut wanted, mut words) = (Vec::new(), Vec::new());
    for piece in misses.iter().flat_map(|(_, miss)| &miss.wanted) {
        let options = match piece {
            Piece::Word(all) => {
                words.extend(all);
                all.iter().map(|word| word.to_string()).collect()
            }
            Piece::Value { name, .. } => vec![format!("<{name}>")],
            Piece::Optional(_) => Vec::new(),
        };
        for option in options {
            if !wanted.contains(&option) {
                wanted.push(option);
            }
        }
    }
    let wanted = match &wanted[..] {
        [] => "the end of the line".into(),
        _ => one_of(wanted.iter().map(String::as_str)),
    };
    let forms: Vec<_> = (misses
        .iter()
        .map(|(form, _)| form.replace("DETAILS", DETAILS)))
    .collect();
    let usage = format!("write `{}`", forms.join("`\nor `"));
    match items.get(furthest) {
        None => (line.mistake(format!("the line ends where it needs {wanted}"))).help(usage),
        Some(found) => {
            let mistake = found.span.mistake(format!("expected {wanted}"));
            match found.word() {
                Some(",") => mistake.help(usage + "\nlong numbers are written as `1_000_000`"),
                Some(word) => mistake.help(usage).suggest(word, words),
                None => mistake.help(usage),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_lists_every_form() {
        let manual = include_str!("../../../docs/text-tests.md").replace("\\|", "|");
        for form in FORMS.iter().map(|(_, form)| *form).chain([DETAILS]) {
            assert!(manual.contains(&format!("`{form}`")), "{form}");
        }
    }
}
