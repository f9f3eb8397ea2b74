//! Reading the `serialiseData` form one token at a time, without recursion.
//!
//! The bytes come from a [`Data`](super::Data), so they are known to be well formed.

use std::borrow::Cow;
use std::ops::Range;

use num_bigint::{BigInt, Sign};
use smallvec::SmallVec;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Token<'a> {
    /// Fields follow, then [`Token::End`].
    Constr(u64),
    /// Items follow, then [`Token::End`].
    List,
    /// This many keys and values follow, alternating, with no end token.
    Map(usize),
    /// An integer in [-2^64, 2^64).
    Int(i128),
    BigInt(BigInt),
    Bytes(Cow<'a, [u8]>),
    End,
}

pub(crate) struct Tokens<'a> {
    cbor: &'a [u8],
    position: usize,
    /// An empty list is one byte but two tokens.
    end_owed: bool,
}

impl<'a> Tokens<'a> {
    pub(super) fn new(cbor: &'a [u8]) -> Self {
        Self {
            cbor,
            position: 0,
            end_owed: false,
        }
    }

    /// The offset of the next token's first byte.
    pub(crate) fn position(&self) -> usize {
        self.position
    }

    /// Moves to the first byte of another value.
    pub(crate) fn seek(&mut self, position: usize) {
        (self.position, self.end_owed) = (position, false);
    }

    /// Whether the next token is [`Token::End`].
    #[inline]
    pub(crate) fn at_end(&self) -> bool {
        self.end_owed || self.cbor.get(self.position) == Some(&0xff)
    }

    /// The next token. The caller stops when the outermost value is complete.
    #[inline]
    pub(crate) fn next_token(&mut self) -> Token<'a> {
        if std::mem::take(&mut self.end_owed) {
            return Token::End;
        }
        let (first, argument) = self.head();
        match first >> 5 {
            0 => Token::Int(argument.into()),
            1 => Token::Int(!i128::from(argument)),
            2 => Token::Bytes(self.byte_string(first, argument)),
            4 => {
                self.end_owed = first == 0x80;
                Token::List
            }
            5 => Token::Map(argument as usize),
            6 => self.tagged(argument),
            _ => Token::End,
        }
    }

    /// Passes over one whole value and gives its bytes' range.
    pub(crate) fn skip(&mut self) -> Range<usize> {
        let start = self.position;
        // Values still owed at each enclosing indefinite level; the innermost is `owed`.
        let mut outer = SmallVec::<[usize; 16]>::new();
        let mut owed = 1_usize;
        while owed > 0 || !outer.is_empty() {
            let (first, argument) = self.head();
            match (first, first >> 5) {
                (0xff, _) => owed = outer.pop().unwrap_or(0),
                (0x5f | 0x9f, _) => outer.push(std::mem::take(&mut owed).saturating_sub(1)),
                (_, 6) => owed = owed.max(1),
                (_, major) => {
                    owed = owed.saturating_sub(1);
                    match major {
                        2 => self.position += argument as usize,
                        4 => owed += argument as usize,
                        5 => owed += 2 * argument as usize,
                        _ => {}
                    }
                }
            }
        }
        start..self.position
    }

    #[inline]
    fn tagged(&mut self, tag: u64) -> Token<'a> {
        let index = match tag {
            121..128 => tag - 121,
            1280.. => tag - 1280 + 7,
            102 => {
                self.position += 1;
                self.head().1
            }
            _ => {
                let (first, len) = self.head();
                let magnitude = BigInt::from_bytes_be(Sign::Plus, &self.byte_string(first, len));
                return Token::BigInt(if tag == 2 { magnitude } else { !magnitude });
            }
        };
        self.end_owed = self.head().0 == 0x80;
        Token::Constr(index)
    }

    #[inline]
    fn byte_string(&mut self, first: u8, len: u64) -> Cow<'a, [u8]> {
        if first != 0x5f {
            return Cow::Borrowed(self.take(len as usize));
        }
        let mut joined = Vec::new();
        while let (..=0xfe, len) = self.head() {
            joined.extend_from_slice(self.take(len as usize));
        }
        Cow::Owned(joined)
    }

    #[inline]
    fn head(&mut self) -> (u8, u64) {
        let first = self.cbor[self.position];
        self.position += 1;
        let argument = match first & 31 {
            small @ 0..24 => small.into(),
            31 => 0,
            width => (self.take(1 << (width - 24)).iter())
                .fold(0, |sum, &byte| sum << 8 | u64::from(byte)),
        };
        (first, argument)
    }

    #[inline]
    fn take(&mut self, len: usize) -> &'a [u8] {
        let bytes = &self.cbor[self.position..self.position + len];
        self.position += len;
        bytes
    }
}
