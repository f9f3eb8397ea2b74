//! The flat format's bits, numbers and byte strings.

use num_bigint::{BigInt, BigUint, Sign};

use crate::machine::MalformedScript;
use crate::machine::values::{Heap, Value};

/// Reads zeros past the end, so that only loops have to ask whether they [overran](Self::check).
pub(super) struct BitReader<'a> {
    bytes: &'a [u8],
    position: usize,
}

impl<'a> BitReader<'a> {
    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, position: 0 }
    }

    #[cold]
    pub(super) fn error(&self, cause: impl std::fmt::Display) -> MalformedScript {
        match self.check() {
            Ok(()) => MalformedScript::new(format!(
                "{cause}, at byte {}",
                self.position.saturating_sub(1) / 8
            )),
            Err(error) => error,
        }
    }

    #[inline]
    pub(super) fn check(&self) -> Result<(), MalformedScript> {
        if self.position > 8 * self.bytes.len() {
            return Err(MalformedScript::new("the program is cut short"));
        }
        Ok(())
    }

    pub(super) fn bytes_left(&self) -> usize {
        self.bytes.len().saturating_sub(self.position / 8)
    }

    /// From one to eight bits.
    #[inline(always)]
    pub(super) fn bits(&mut self, count: usize) -> u8 {
        let index = self.position / 8;
        let window = match self.bytes.get(index..index + 2) {
            Some(&[high, low]) => u16::from_be_bytes([high, low]),
            _ => u16::from(self.bytes.get(index).copied().unwrap_or(0)) << 8,
        };
        let bits = window << (self.position % 8) >> (16 - count);
        self.position += count;
        bits as u8
    }

    #[inline(always)]
    pub(super) fn bit(&mut self) -> bool {
        self.bits(1) == 1
    }

    #[inline(always)]
    pub(super) fn word(&mut self) -> Result<u64, MalformedScript> {
        let first = self.bits(8);
        if first < 0x80 {
            Ok(first.into())
        } else {
            self.long_word(first)
        }
    }

    #[inline(never)]
    fn long_word(&mut self, first: u8) -> Result<u64, MalformedScript> {
        let mut word = u64::from(first & 0x7f);
        for shift in (7..64).step_by(7) {
            let group = self.bits(8);
            word |= u64::from(group & 0x7f) << shift;
            if group < 0x80 && (shift < 63 || group < 2) {
                return Ok(word);
            }
        }
        Err(self.error("a number is wider than 64 bits"))
    }

    pub(super) fn natural(&mut self) -> BigUint {
        let mut digits = Vec::new();
        loop {
            let group = self.bits(8);
            digits.push(group & 0x7f);
            if group < 0x80 {
                return BigUint::from_radix_le(&digits, 128).unwrap_or_default();
            }
        }
    }

    #[inline]
    pub(super) fn integer<'h>(&mut self, heap: &'h Heap) -> Value<'h> {
        let start = self.position;
        if let Ok(zigzag) = self.word() {
            return Value::int((zigzag >> 1) as i64 ^ -((zigzag & 1) as i64));
        }
        self.position = start;
        let zigzag = self.natural();
        let half = BigInt::from(&zigzag >> 1);
        Value::big_int(if zigzag.bit(0) { !half } else { half }, heap)
    }

    /// Zeros and a one, which must end a byte.
    pub(super) fn filler(&mut self) -> Result<(), MalformedScript> {
        loop {
            match self.bits(8 - self.position % 8) {
                0 => self.check()?,
                1 => return Ok(()),
                _ => return Err(self.error("the padding does not end on a byte")),
            }
        }
    }

    pub(super) fn byte_string<'h>(&mut self, heap: &'h Heap) -> Result<&'h [u8], MalformedScript> {
        self.filler()?;
        let first = self.chunk()?;
        let mut next = if first.is_empty() {
            first
        } else {
            self.chunk()?
        };
        if next.is_empty() {
            return Ok(heap.copy(first));
        }
        let mut joined = first.to_vec();
        while !next.is_empty() {
            joined.extend_from_slice(next);
            next = self.chunk()?;
        }
        Ok(heap.copy(&joined))
    }

    fn chunk(&mut self) -> Result<&'a [u8], MalformedScript> {
        let len = usize::from(self.bits(8));
        let start = self.position / 8;
        self.position += 8 * len;
        self.check()?;
        Ok(&self.bytes[start..start + len])
    }
}

#[derive(Default)]
pub(super) struct BitWriter {
    bytes: Vec<u8>,
    /// The low `pending_count` bits are still to be written.
    pending: u32,
    pending_count: u32,
}

impl BitWriter {
    #[inline]
    pub(super) fn bits(&mut self, count: u32, bits: u8) {
        self.pending = self.pending << count | u32::from(bits);
        self.pending_count += count;
        if self.pending_count >= 8 {
            self.pending_count -= 8;
            self.bytes.push((self.pending >> self.pending_count) as u8);
        }
    }

    pub(super) fn bit(&mut self, bit: bool) {
        self.bits(1, bit.into());
    }

    pub(super) fn word(&mut self, mut word: u64) {
        while word >= 0x80 {
            self.bits(8, word as u8 | 0x80);
            word >>= 7;
        }
        self.bits(8, word as u8);
    }

    pub(super) fn integer(&mut self, value: &BigInt) {
        let zigzag = (value.magnitude() << 1u8) - u8::from(value.sign() == Sign::Minus);
        let digits = zigzag.to_radix_le(128);
        for (index, &digit) in digits.iter().enumerate() {
            self.bits(8, digit | u8::from(index + 1 < digits.len()) << 7);
        }
    }

    fn filler(&mut self) {
        self.bits(8 - self.pending_count, 1);
    }

    pub(super) fn byte_string(&mut self, bytes: &[u8]) {
        self.filler();
        for chunk in bytes.chunks(255) {
            self.bytes.push(chunk.len() as u8);
            self.bytes.extend_from_slice(chunk);
        }
        self.bytes.push(0);
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        self.filler();
        self.bytes
    }
}
