//! Writing the `serialiseData` form without building a tree.

use num_bigint::{BigInt, Sign};

use super::{Data, Int};

/// The longest byte string that the ledger accepts in one piece.
pub(super) const CHUNK: usize = 64;

/// Appends the shortest CBOR head for a major type (0 to 7) and its argument.
#[inline]
pub(crate) fn write_head(out: &mut Vec<u8>, major: u8, argument: u64) {
    let major = major << 5;
    let [a, b, c, d, e, f, g, h] = argument.to_be_bytes();
    match argument {
        0..24 => out.push(major | h),
        24..0x100 => out.extend_from_slice(&[major | 24, h]),
        0x100..0x1_0000 => out.extend_from_slice(&[major | 25, g, h]),
        0x1_0000..0x1_0000_0000 => out.extend_from_slice(&[major | 26, e, f, g, h]),
        _ => out.extend_from_slice(&[major | 27, a, b, c, d, e, f, g, h]),
    }
}

/// Streams one `Data` value. The caller writes exactly the children that it announces.
pub(crate) struct DataWriter {
    out: Vec<u8>,
}

impl DataWriter {
    pub(crate) fn new() -> Self {
        Self::with_capacity(128)
    }

    pub(crate) fn with_capacity(bytes: usize) -> Self {
        Self {
            out: Vec::with_capacity(bytes),
        }
    }

    pub(crate) fn finish(self) -> Data {
        Data::from_canonical(&self.out)
    }

    /// What has been written so far.
    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.out
    }

    #[inline]
    pub(crate) fn data(&mut self, data: &Data) {
        self.out.extend_from_slice(data.as_cbor());
    }

    /// CBOR that the caller has encoded itself.
    pub(crate) fn raw(&mut self, cbor: &[u8]) {
        self.out.extend_from_slice(cbor);
    }

    /// A constructor whose fields, if any, `fields` writes.
    #[inline]
    pub(crate) fn constr(&mut self, index: u64, fields: impl FnOnce(&mut Self)) {
        self.constr_tag(index);
        self.begin_list();
        let start = self.out.len();
        fields(self);
        self.end_list(self.out.len() == start);
    }

    #[inline]
    pub(crate) fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        self.begin_list();
        let start = self.out.len();
        for item in items {
            write(self, item);
        }
        self.end_list(self.out.len() == start);
    }

    /// A constructor's tag; the list of its fields must follow.
    #[inline]
    pub(crate) fn constr_tag(&mut self, index: u64) {
        match index {
            0..7 => self.out.extend_from_slice(&[0xd8, 121 + index as u8]),
            7..128 => write_head(&mut self.out, 6, 1280 + index - 7),
            _ => {
                self.out.extend_from_slice(&[0xd8, 102, 0x82]);
                write_head(&mut self.out, 0, index);
            }
        }
    }

    #[inline]
    pub(crate) fn begin_list(&mut self) {
        self.out.push(0x9f);
    }

    /// Closes the innermost list; `empty` says that nothing was written since it began.
    #[inline]
    pub(crate) fn end_list(&mut self, empty: bool) {
        if empty {
            self.out.pop();
        }
        self.out.push(if empty { 0x80 } else { 0xff });
    }

    /// A map's head; `len` keys and values must follow, alternating.
    #[inline]
    pub(crate) fn map(&mut self, len: usize) {
        write_head(&mut self.out, 5, len as u64);
    }

    #[inline]
    pub(crate) fn int(&mut self, value: impl Into<i128>) {
        let value = value.into();
        let (major, magnitude) = if value < 0 { (1, !value) } else { (0, value) };
        match u64::try_from(magnitude) {
            Ok(magnitude) => write_head(&mut self.out, major, magnitude),
            Err(_) => self.big_int(&value.into()),
        }
    }

    pub(crate) fn any_int(&mut self, value: &Int) {
        match value.to_i128() {
            Some(small) => self.int(small),
            None => self.big_int(&value.to_big()),
        }
    }

    pub(crate) fn big_int(&mut self, value: &BigInt) {
        let negative = value.sign() == Sign::Minus;
        let magnitude = value.magnitude() - u8::from(negative);
        match u64::try_from(&magnitude) {
            Ok(small) => write_head(&mut self.out, negative.into(), small),
            Err(_) => {
                self.out.push(0xc2 + u8::from(negative));
                self.bytes(&magnitude.to_bytes_be());
            }
        }
    }

    #[inline]
    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        if bytes.len() <= CHUNK {
            return self.chunk(bytes);
        }
        self.out.push(0x5f);
        bytes.chunks(CHUNK).for_each(|chunk| self.chunk(chunk));
        self.out.push(0xff);
    }

    #[inline]
    fn chunk(&mut self, bytes: &[u8]) {
        write_head(&mut self.out, 2, bytes.len() as u64);
        self.out.extend_from_slice(bytes);
    }
}
