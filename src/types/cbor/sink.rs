//! Writing CBOR, or only measuring it, with the same code.

use crate::data::write_head;

/// Where CBOR goes. Heads are always in their shortest form.
pub(crate) trait Sink: Sized {
    fn raw(&mut self, bytes: &[u8]);
    fn head(&mut self, major: u8, argument: u64);

    #[inline]
    fn uint(&mut self, value: impl Into<u64>) {
        self.head(0, value.into());
    }

    /// An integer in [-2^64, 2^64).
    #[inline]
    fn int(&mut self, value: impl Into<i128>) {
        match value.into() {
            value @ 0.. => self.head(0, value as u64),
            value => self.head(1, !value as u64),
        }
    }

    #[inline]
    fn bytes(&mut self, bytes: &[u8]) {
        self.head(2, bytes.len() as u64);
        self.raw(bytes);
    }

    fn text(&mut self, text: &str) {
        self.head(3, text.len() as u64);
        self.raw(text.as_bytes());
    }

    #[inline]
    fn array(&mut self, len: usize) {
        self.head(4, len as u64);
    }

    #[inline]
    fn map(&mut self, len: usize) {
        self.head(5, len as u64);
    }

    #[inline]
    fn tag(&mut self, tag: u64) {
        self.head(6, tag);
    }

    /// Opens a list of a kind and this many fields.
    #[inline]
    fn variant(&mut self, kind: u8, fields: usize) {
        self.array(fields + 1);
        self.uint(kind);
    }

    fn nullable<T>(&mut self, value: Option<T>, write: impl FnOnce(&mut Self, T)) {
        match value {
            Some(value) => write(self, value),
            None => self.raw(&[0xf6]),
        }
    }

    fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T)) {
        self.array(items.len());
        items.iter().for_each(|item| write(self, item));
    }

    fn set<T>(&mut self, items: &[T], write: impl FnMut(&mut Self, &T)) {
        self.tag(258);
        self.list(items, write);
    }
}

impl Sink for Vec<u8> {
    #[inline]
    fn raw(&mut self, bytes: &[u8]) {
        self.extend_from_slice(bytes);
    }

    #[inline]
    fn head(&mut self, major: u8, argument: u64) {
        write_head(self, major, argument);
    }
}

/// The bytes that `write` produces.
pub(crate) fn encoded(write: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut out = Vec::new();
    write(&mut out);
    out
}

/// Counts bytes without keeping them.
pub(crate) struct Length(usize);

impl Length {
    pub(crate) fn of(write: impl FnOnce(&mut Self)) -> usize {
        let mut length = Self(0);
        write(&mut length);
        length.0
    }
}

impl Sink for Length {
    #[inline]
    fn raw(&mut self, bytes: &[u8]) {
        self.0 += bytes.len();
    }

    #[inline]
    fn head(&mut self, _: u8, argument: u64) {
        self.0 += match argument {
            0..24 => 1,
            24..0x100 => 2,
            0x100..0x1_0000 => 3,
            0x1_0000..0x1_0000_0000 => 5,
            _ => 9,
        };
    }
}
