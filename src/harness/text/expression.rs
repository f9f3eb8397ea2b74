//! Reading the words and values of a line.

use winnow::Parser;
use winnow::ascii::{digit1, multispace1, space0, space1, till_line_ending};
use winnow::combinator::{alt, opt, peek, preceded};
use winnow::error::EmptyError;
use winnow::stream::{LocatingSlice, Location};
use winnow::token::{any, one_of, take_till, take_while};

use super::mistake::{Mistake, Result, Span};

/// How deep brackets may nest.
pub(super) const MOST_NESTING: usize = 32;
const MOST_DIGITS: usize = 1_000;

/// Words that join the parts of a line, and so can name nothing.
const RESERVED: &[&str] = &[
    ",", "=", "among", "and", "as", "at", "by", "datum", "epoch", "epochs", "for", "from",
    "guarded", "holding", "is", "mem", "of", "on", "slot", "slots", "staked", "to", "with",
];

pub(super) type Input<'s> = LocatingSlice<&'s str>;

#[derive(Debug)]
pub(super) struct Expression<'s> {
    pub(super) span: Span,
    pub(super) syntax: Syntax<'s>,
}

#[derive(Debug)]
pub(super) enum Syntax<'s> {
    Word(&'s str),
    /// Its digits, and a unit or a token.
    Number(&'s str, Option<Box<Expression<'s>>>),
    Text(String),
    Bytes(Vec<u8>),
    /// `ticket."TICKET"` or `market.spend`
    Member(Box<[Expression<'s>; 2]>),
    /// `lot#0`
    Index(Box<Expression<'s>>, u16),
    /// Each part, with whether it is subtracted.
    Sum(Vec<(bool, Expression<'s>)>),
    List(Vec<Expression<'s>>),
    Tuple(Vec<Expression<'s>>),
    Map(Vec<[Expression<'s>; 2]>),
    Call(&'s str, Vec<Expression<'s>>),
    /// A field with no name is `..base`.
    Record(&'s str, Vec<(Option<(Span, &'s str)>, Expression<'s>)>),
    Constr(u64, Vec<Expression<'s>>),
}

impl<'s> Expression<'s> {
    pub(super) fn word(&self) -> Option<&'s str> {
        match self.syntax {
            Syntax::Word(word) => Some(word),
            _ => None,
        }
    }

    pub(super) fn is_reserved(&self) -> bool {
        self.word().is_some_and(|word| RESERVED.contains(&word))
    }
}

/// Consumes what `parser` matches, if it does.
pub(super) fn eat<'s, T>(
    input: &mut Input<'s>,
    parser: impl Parser<Input<'s>, T, EmptyError>,
) -> Option<T> {
    opt(parser).parse_next(input).ok().flatten()
}

pub(super) fn since(start: usize, input: &Input<'_>) -> Span {
    let end = input.current_token_start();
    Span { start, end }
}

pub(super) fn word<'s>(input: &mut Input<'s>) -> winnow::Result<&'s str, EmptyError> {
    let first = one_of(|c: char| c.is_alphabetic() || c == '_');
    let rest = take_while(0.., |c: char| c.is_alphanumeric() || c == '_');
    (first, rest).take().parse_next(input)
}

fn comment<'s>(input: &mut Input<'s>) -> winnow::Result<&'s str, EmptyError> {
    preceded("//", till_line_ending).parse_next(input)
}

/// Skips spaces, comments and line ends.
pub(super) fn skip_blank(input: &mut Input<'_>) {
    while eat(input, alt((multispace1, comment))).is_some() {}
}

/// Skips spaces and a comment, and says whether the line ends there.
pub(super) fn at_line_end(input: &mut Input<'_>) -> bool {
    eat(input, (space0, opt(comment)));
    input.is_empty() || input.starts_with('\n')
}

pub(super) fn unexpected(input: &Input<'_>, expected: &str) -> Mistake {
    let (start, next) = (input.current_token_start(), input.chars().next());
    let end = start + next.map_or(0, char::len_utf8);
    let found = match next {
        None | Some('\n') => "the end of the line".into(),
        Some(c) => format!("`{}`", c.escape_debug()),
    };
    let mistake = Span { start, end }.mistake(format!("expected {expected}, found {found}"));
    match next {
        Some('\'' | '“' | '”') => mistake.help("text goes between straight double quotes"),
        _ => mistake,
    }
}

/// One word, comma, `=` or value.
pub(super) fn item<'s>(input: &mut Input<'s>) -> Result<Expression<'s>> {
    let start = input.current_token_start();
    match eat(input, alt((",", "="))) {
        Some(sign) => Ok(ending_here(start, input, Syntax::Word(sign))),
        None => sum(input, 0),
    }
}

fn ending_here<'s>(start: usize, input: &Input<'s>, syntax: Syntax<'s>) -> Expression<'s> {
    let span = since(start, input);
    Expression { span, syntax }
}

fn sum<'s>(input: &mut Input<'s>, depth: usize) -> Result<Expression<'s>> {
    let start = input.current_token_start();
    if depth > MOST_NESTING {
        let problem = format!("values may nest {MOST_NESTING} deep at most");
        return Err(since(start, input).mistake(problem));
    }
    // A minus that touches only the number after it is that number's sign.
    let operator = |input: &mut Input<'s>| {
        let minus = alt(("-", (space1, "-", peek(multispace1)).take()));
        eat(input, alt(((space0, '+').value(false), minus.value(true))))
    };
    let first = operand(input, depth)?;
    let Some(mut subtracted) = operator(input) else {
        return Ok(first);
    };
    let mut parts = vec![(false, first)];
    loop {
        skip_blank(input);
        parts.push((subtracted, operand(input, depth)?));
        match operator(input) {
            Some(next) => subtracted = next,
            None => return Ok(ending_here(start, input, Syntax::Sum(parts))),
        }
    }
}

fn operand<'s>(input: &mut Input<'s>, depth: usize) -> Result<Expression<'s>> {
    let start = input.current_token_start();
    let inner = |input: &mut Input<'s>| sum(input, depth + 1);
    let digits = || (digit1, take_while(0.., ('0'..='9', '_')));
    let syntax = if let Some(number) = eat(input, (opt('-'), digits(), opt(('.', digits()))).take())
    {
        if number.len() > MOST_DIGITS {
            let problem = format!("a number may have {MOST_DIGITS} digits at most");
            return Err(since(start, input).mistake(problem));
        }
        let unit = alt((word.verify(|word: &str| !RESERVED.contains(&word)), "#"));
        let has_unit = eat(input, (space0, peek(unit))).is_some();
        let unit = has_unit.then(|| reference(input)).transpose()?;
        Syntax::Number(number, unit.map(Box::new))
    } else if input.starts_with('[') {
        Syntax::List(bracketed(input, ']', inner)?)
    } else if input.starts_with('(') {
        Syntax::Tuple(bracketed(input, ')', inner)?)
    } else if input.starts_with('{') {
        Syntax::Map(bracketed(input, '}', |input| {
            let key = inner(input)?;
            eat(input, (space0, ':')).ok_or_else(|| unexpected(input, "`:`"))?;
            skip_blank(input);
            Ok([key, inner(input)?])
        })?)
    } else if let Some((_, _, index, _, _)) = eat(
        input,
        ("Constr", space1, digit1.parse_to(), space0, peek('[')),
    ) {
        Syntax::Constr(index, bracketed(input, ']', inner)?)
    } else if let Some((name, _)) = eat(input, (word, peek('('))) {
        Syntax::Call(name, bracketed(input, ')', inner)?)
    } else if let Some((name, ..)) = eat(
        input,
        (
            word.verify(|word: &str| !RESERVED.contains(&word)),
            space0,
            peek('{'),
        ),
    ) {
        Syntax::Record(
            name,
            bracketed(input, '}', |input| field(input, depth + 1))?,
        )
    } else {
        return reference(input);
    };
    Ok(ending_here(start, input, syntax))
}

fn field<'s>(
    input: &mut Input<'s>,
    depth: usize,
) -> Result<(Option<(Span, &'s str)>, Expression<'s>)> {
    if eat(input, "..").is_some() {
        return Ok((None, sum(input, depth)?));
    }
    let start = input.current_token_start();
    let name = eat(input, word).ok_or_else(|| unexpected(input, "the name of a field"))?;
    let same_name = ending_here(start, input, Syntax::Word(name));
    let label = Some((same_name.span, name));
    if eat(input, (space0, ':')).is_none() {
        return Ok((label, same_name));
    }
    skip_blank(input);
    Ok((label, sum(input, depth)?))
}

/// The items after the bracket that comes next, which may go over several lines.
fn bracketed<'s, T>(
    input: &mut Input<'s>,
    close: char,
    item: impl Fn(&mut Input<'s>) -> Result<T>,
) -> Result<Vec<T>> {
    let start = input.current_token_start();
    eat(input, any);
    let opening = since(start, input);
    let (mut items, mut separated) = (Vec::new(), true);
    loop {
        let before = input.current_token_start();
        let line_ended = at_line_end(input);
        skip_blank(input);
        if eat(input, close).is_some() {
            return Ok(items);
        } else if input.is_empty() {
            return Err(opening.mistake(format!("this bracket has no `{close}`")));
        } else if separated {
            items.push(item(input)?);
            separated = false;
        } else if eat(input, ',').is_some() {
            separated = true;
        } else if line_ended {
            let place = Span {
                start: before,
                end: before,
            };
            return Err(place.mistake(format!("expected `,` or `{close}`")));
        } else {
            return Err(unexpected(input, &format!("`,` or `{close}`")));
        }
    }
}

/// A word, text or bytes, with a member or an index if it has one.
fn reference<'s>(input: &mut Input<'s>) -> Result<Expression<'s>> {
    let start = input.current_token_start();
    let base = atom(input)?;
    let syntax = if eat(input, '.').is_some() {
        Syntax::Member(Box::new([base, atom(input)?]))
    } else if eat(input, '#').is_some() {
        let index = eat(input, digit1.parse_to());
        let index = index.ok_or_else(|| unexpected(input, "an index from 0 to 65535"))?;
        Syntax::Index(Box::new(base), index)
    } else {
        return Ok(base);
    };
    Ok(ending_here(start, input, syntax))
}

fn atom<'s>(input: &mut Input<'s>) -> Result<Expression<'s>> {
    let start = input.current_token_start();
    let syntax = if let Some(word) = eat(input, word) {
        Syntax::Word(word)
    } else if input.starts_with('"') {
        Syntax::Text(quoted(input)?)
    } else if eat(input, '#').is_some() {
        let digits = if input.starts_with('"') {
            quoted(input)?
        } else {
            let digits = eat(input, take_while(1.., char::is_alphanumeric));
            let lone = || since(start, input).mistake("expected hex digits after `#`");
            let help = "a comment starts with `//`, and no bytes are `\"\"`";
            digits.ok_or_else(|| lone().help(help))?.to_owned()
        };
        let bytes = hex::decode(digits);
        Syntax::Bytes(
            bytes.map_err(|_| since(start, input).mistake("bytes are pairs of hex digits"))?,
        )
    } else {
        return Err(unexpected(input, "a name or a value"));
    };
    Ok(ending_here(start, input, syntax))
}

/// The text inside the quotes that come next.
pub(super) fn quoted(input: &mut Input<'_>) -> Result<String> {
    let start = input.current_token_start();
    let mut text = String::new();
    eat(input, '"');
    loop {
        text += eat(input, take_till(0.., ['"', '\\', '\n'])).unwrap_or_default();
        if eat(input, '"').is_some() {
            return Ok(text);
        }
        if eat(input, '\\').is_none() {
            return Err(since(start, input).mistake("this text has no closing `\"`"));
        }
        let escaped = eat(input, alt(('"', '\\', 'n'.value('\n'), 't'.value('\t'))));
        text.push(escaped.ok_or_else(|| unexpected(input, "`\"`, `\\`, `n` or `t` after `\\`"))?);
    }
}
