//! The words, numbers and literals of the text syntax.

use winnow::ascii::{digit1, hex_digit0, hex_digit1, multispace1, oct_digit1, till_line_ending};
use winnow::combinator::{alt, delimited, opt, preceded, repeat, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{any, none_of, one_of, take_till, take_while};

use crate::machine::MalformedScript;
use crate::wording::Position;

type Parsed<T> = winnow::Result<T, EmptyError>;

/// Reads tokens, passing over the space and comments after each.
pub(super) struct Lexer<'a> {
    whole: &'a str,
    rest: &'a str,
}

impl<'a> Lexer<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let whole = text.trim_start_matches('\u{feff}');
        let mut lexer = Self { whole, rest: whole };
        lexer.skip_space();
        lexer
    }

    fn skip_space(&mut self) {
        let line_comment = preceded("--", till_line_ending).void();
        let space = alt((multispace1.void(), line_comment, block_comment));
        let _: Parsed<()> = repeat(0.., space).parse_next(&mut self.rest);
    }

    pub(super) fn at_end(&self) -> bool {
        self.rest.is_empty()
    }

    /// The next token, if it is of this kind.
    pub(super) fn accept<T>(&mut self, token: impl Parser<&'a str, T, EmptyError>) -> Option<T> {
        let found = opt(token).parse_next(&mut self.rest).ok()??;
        self.skip_space();
        Some(found)
    }

    pub(super) fn expect<T>(
        &mut self,
        token: impl Parser<&'a str, T, EmptyError>,
        what: impl std::fmt::Display,
    ) -> Result<T, MalformedScript> {
        self.accept(token).ok_or_else(|| self.expected(what))
    }

    pub(super) fn symbol(&mut self, symbol: char) -> Result<(), MalformedScript> {
        self.expect(symbol.void(), format_args!("`{symbol}`"))
    }

    pub(super) fn expected(&self, what: impl std::fmt::Display) -> MalformedScript {
        let word = self.rest.split_whitespace().next();
        let found = word.map_or("the end".into(), |word| format!("`{word:.24}`"));
        self.error(format_args!("expected {what}, found {found}"))
    }

    pub(super) fn error(&self, cause: impl std::fmt::Display) -> MalformedScript {
        let position = Position::of(self.whole, self.whole.len() - self.rest.len());
        MalformedScript::new(format!("{position}: {cause}"))
    }
}

fn block_comment(input: &mut &str) -> Parsed<()> {
    "{-".parse_next(input)?;
    let mut depth = 1;
    while depth > 0 {
        depth += alt(("{-".value(1), "-}".value(-1), any.value(0))).parse_next(input)?;
    }
    Ok(())
}

pub(super) fn word<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    let first = one_of(|each: char| each.is_ascii_alphabetic() || each == '_');
    let others = take_while(0.., |each: char| {
        each.is_ascii_alphanumeric() || "_'".contains(each)
    });
    (first, others).take().parse_next(input)
}

/// A plain or quoted name, with any `-7` that tells it from its namesakes.
pub(super) fn name<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    let quoted = delimited('`', take_till(1.., '`'), '`');
    (alt((word, quoted)), opt(('-', digit1)))
        .take()
        .parse_next(input)
}

pub(super) fn natural(input: &mut &str) -> Parsed<u64> {
    digit1.parse_to().parse_next(input)
}

pub(super) fn integer<'a>(input: &mut &'a str) -> Parsed<&'a str> {
    (opt(one_of(['+', '-'])), digit1).take().parse_next(input)
}

pub(super) fn hex_digits(input: &mut &str) -> Parsed<Vec<u8>> {
    hex_digit0
        .verify_map(|digits: &str| hex::decode(digits).ok())
        .parse_next(input)
}

/// A string with Haskell's escapes.
pub(super) fn string(input: &mut &str) -> Parsed<String> {
    let character = alt((preceded('\\', escape), none_of(['"', '\\'])));
    let separators = repeat::<_, _, (), _, _>(0.., "\\&");
    delimited('"', repeat(0.., terminated(character, separators)), '"').parse_next(input)
}

const CONTROL_NAMES: [&str; 33] = [
    "NUL", "SOH", "STX", "ETX", "EOT", "ENQ", "ACK", "BEL", "BS", "HT", "LF", "VT", "FF", "CR",
    "SO", "SI", "DLE", "DC1", "DC2", "DC3", "DC4", "NAK", "SYN", "ETB", "CAN", "EM", "SUB", "ESC",
    "FS", "GS", "RS", "US", "SP",
];

fn escape(input: &mut &str) -> Parsed<char> {
    if let Some(code) = CONTROL_NAMES
        .iter()
        .position(|name| input.starts_with(name))
    {
        return CONTROL_NAMES[code]
            .value(char::from(code as u8))
            .parse_next(input);
    }
    // Haskell's text holds a replacement character for each surrogate.
    let code = |radix| {
        move |digits: &str| {
            let code = u32::from_str_radix(digits, radix)
                .ok()
                .filter(|&code| code <= 0x10_ffff)?;
            Some(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER))
        }
    };
    let letter = |letter| Some(char::from(7 + "abtnvfr".find(letter)? as u8));
    alt((
        "DEL".value('\x7f'),
        digit1.verify_map(code(10)),
        preceded(one_of(['x', 'X']), hex_digit1.verify_map(code(16))),
        preceded(one_of(['o', 'O']), oct_digit1.verify_map(code(8))),
        preceded('^', one_of('@'..='_')).map(|key: char| char::from(key as u8 - b'@')),
        one_of(['\\', '"', '\'']),
        any.verify_map(|each: char| letter(each)),
    ))
    .parse_next(input)
}
