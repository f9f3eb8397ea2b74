//! The combinators of `Cardano.Ledger.Binary.Decoding`, as of protocol versions 9 to 11.

use std::fmt;
use std::ops::{Deref, DerefMut, Range};

use minicbor::Decoder;

use super::{DecodeError, Decoded, Place};

const BREAK: u8 = 0xff;
const NULL: u8 = 0xf6;

/// A CBOR decoder that also knows the ledger's records, sums, sets and keyed maps.
pub(crate) struct Reader<'a>(Decoder<'a>);

impl<'a> Deref for Reader<'a> {
    type Target = Decoder<'a>;

    fn deref(&self) -> &Decoder<'a> {
        &self.0
    }
}

impl DerefMut for Reader<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl<'a> Reader<'a> {
    /// Reads a value that must take up all of `cbor`.
    pub(crate) fn whole<T>(
        cbor: &'a [u8],
        read: impl FnOnce(&mut Self) -> Decoded<T>,
    ) -> Decoded<T> {
        Self(Decoder::new(cbor)).rest(read)
    }

    fn rest<T>(mut self, read: impl FnOnce(&mut Self) -> Decoded<T>) -> Decoded<T> {
        let value = read(&mut self)?;
        match self.input().len() - self.position() {
            0 => Ok(value),
            left => Err(self.error(format_args!("{left} bytes are left over"))),
        }
    }

    #[cold]
    pub(crate) fn error(&self, problem: impl fmt::Display) -> DecodeError {
        DecodeError::new(format_args!("{problem} (position {})", self.position()))
    }

    /// The first byte of the next item.
    #[inline]
    pub(crate) fn peek(&self) -> Decoded<u8> {
        let next = self.input().get(self.position()).copied();
        next.ok_or_else(|| minicbor::decode::Error::end_of_input().into())
    }

    /// The major type of the next item.
    #[inline]
    pub(crate) fn peek_major(&self) -> Decoded<u8> {
        Ok(self.peek()? >> 5)
    }

    /// Whether a map comes next where a list could too. The node does not recognise a map with
    /// an eight-byte length in such places.
    pub(crate) fn at_map(&self) -> Decoded<bool> {
        Ok(matches!(self.peek()?, 0xa0..=0xba | 0xbf))
    }

    #[inline]
    fn take(&mut self, byte: u8) -> Decoded<bool> {
        let found = self.peek()? == byte;
        self.0.set_position(self.0.position() + usize::from(found));
        Ok(found)
    }

    /// Whether a collection has another item, given how many are `left` unless a break ends it.
    #[inline]
    pub(crate) fn more(&mut self, left: &mut Option<u64>) -> Decoded<bool> {
        match left {
            Some(0) => Ok(false),
            Some(left) => {
                *left -= 1;
                Ok(true)
            }
            None => Ok(!self.take(BREAK)?),
        }
    }

    /// Reads a value and gives the range of its bytes too.
    pub(crate) fn spanned<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Decoded<T>,
    ) -> Decoded<(T, Range<usize>)> {
        let start = self.position();
        Ok((read(self)?, start..self.position()))
    }

    /// A byte string of exactly `N` bytes.
    pub(crate) fn fixed<const N: usize>(&mut self) -> Decoded<[u8; N]> {
        let bytes = self.bytes()?;
        (bytes.try_into())
            .map_err(|_| self.error(format_args!("expected {N} bytes, found {}", bytes.len())))
    }

    pub(crate) fn nullable<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Decoded<T>,
    ) -> Decoded<Option<T>> {
        if self.take(NULL)? {
            return Ok(None);
        }
        read(self).map(Some)
    }

    pub(crate) fn expect_tag(&mut self, expected: u64) -> Decoded<()> {
        match self.tag()?.as_u64() {
            found if found == expected => Ok(()),
            found => Err(self.error(format_args!("expected tag {expected}, found tag {found}"))),
        }
    }

    /// CBOR inside a byte string with tag 24.
    pub(crate) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Decoded<T>) -> Decoded<T> {
        self.expect_tag(24)?;
        let (len, end) = (self.bytes()?.len(), self.position());
        let mut inner = Decoder::new(&self.input()[..end]);
        inner.set_position(end - len);
        Self(inner).rest(read)
    }

    /// Refuses a list that declared another length than `expected`.
    pub(crate) fn expect_len(&self, declared: Option<u64>, expected: u64) -> Decoded<()> {
        match declared {
            Some(found) if found != expected => Err(self.error(format_args!(
                "expected a list of {expected}, found a list of {found}"
            ))),
            _ => Ok(()),
        }
    }

    /// Ends a record whose fields have been read.
    pub(crate) fn close(&mut self, declared: Option<u64>) -> Decoded<()> {
        if declared.is_none() && !self.take(BREAK)? {
            return Err(self.error("the list has too many items"));
        }
        Ok(())
    }

    /// A list of exactly `len` fields.
    pub(crate) fn record<T>(
        &mut self,
        len: u64,
        read: impl FnOnce(&mut Self) -> Decoded<T>,
    ) -> Decoded<T> {
        let declared = self.array()?;
        self.expect_len(declared, len)?;
        let value = read(self)?;
        self.close(declared)?;
        Ok(value)
    }

    /// Opens a list of a kind and its fields, where `fields` counts those of each kind.
    pub(crate) fn open_variant(
        &mut self,
        what: &str,
        fields: &[u64],
    ) -> Decoded<(u8, Option<u64>)> {
        let (declared, kind) = (self.array()?, self.u8()?);
        let Some(count) = fields.get(usize::from(kind)) else {
            return Err(self.error(format_args!("there is no {what} of kind {kind}")));
        };
        self.expect_len(declared, count + 1)?;
        Ok((kind, declared))
    }

    /// A list of a kind and its fields. `read` is only given kinds that `fields` covers.
    pub(crate) fn variant<T>(
        &mut self,
        what: &str,
        fields: &[u64],
        read: impl FnOnce(&mut Self, u8) -> Decoded<T>,
    ) -> Decoded<T> {
        let (kind, declared) = self.open_variant(what, fields)?;
        let value = read(self, kind)?;
        self.close(declared)?;
        Ok(value)
    }

    fn items<T>(
        &mut self,
        mut left: Option<u64>,
        mut read: impl FnMut(&mut Self) -> Decoded<T>,
    ) -> Decoded<Vec<T>> {
        // The declared length is not trusted with memory.
        let mut items = Vec::with_capacity(left.unwrap_or(0).min(64) as usize);
        while self.more(&mut left)? {
            items.push(read(self).in_item(items.len())?);
        }
        Ok(items)
    }

    pub(crate) fn list<T>(&mut self, read: impl FnMut(&mut Self) -> Decoded<T>) -> Decoded<Vec<T>> {
        let len = self.array()?;
        self.items(len, read)
    }

    /// A list with or without the set tag, as written.
    pub(crate) fn set<T>(&mut self, read: impl FnMut(&mut Self) -> Decoded<T>) -> Decoded<Vec<T>> {
        if self.peek_major()? == 6 {
            self.expect_tag(258)?;
        }
        self.list(read)
    }

    /// A map's entries as written; `read` reads a key and its value.
    pub(crate) fn entries<T>(
        &mut self,
        read: impl FnMut(&mut Self) -> Decoded<T>,
    ) -> Decoded<Vec<T>> {
        let len = self.map()?;
        self.items(len, read)
    }

    /// A map from field numbers below 64, none repeated. `name` knows which fields exist, and
    /// `read` is only given those.
    pub(crate) fn fields(
        &mut self,
        name: impl Fn(u8) -> Option<&'static str>,
        required: &[u8],
        mut read: impl FnMut(&mut Self, u8) -> Decoded<()>,
    ) -> Decoded<()> {
        let (mut left, mut seen) = (self.map()?, 0_u64);
        while self.more(&mut left)? {
            let key = self.u8()?;
            let Some(name) = name(key) else {
                return Err(self.error(format_args!("there is no field {key} in Conway")));
            };
            if seen >> key & 1 == 1 {
                return Err(self.error("the field appears twice")).in_field(name);
            }
            seen |= 1 << key;
            read(self, key).in_field(name)?;
        }
        match required.iter().find(|&&key| seen >> key & 1 == 0) {
            Some(&key) => Err(self.error(format_args!("field {key} is missing")))
                .in_field(name(key).unwrap_or_default()),
            None => Ok(()),
        }
    }
}
