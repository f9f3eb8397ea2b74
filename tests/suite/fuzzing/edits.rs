//! Changes that often leave text or CBOR well formed, so that what lies behind a parser is reached.

use std::ops::Range;

const NUMBERS: [&str; 12] = [
    "0",
    "1",
    "-1",
    "65536",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
    "18446744073709551615",
    "18446744073709551616",
    "340282366920938463463374607431768211456",
    "0.5",
    "1e400",
];

/// Makes the one change that `choice` stands for.
pub(crate) fn damage(input: &mut Vec<u8>, choice: u64) {
    if input.is_empty() {
        return;
    }
    let [kind, value] = [choice as u8, (choice >> 8) as u8];
    let [at, other] = [16, 40].map(|shift| (choice >> shift) as usize % (1 << 24) % input.len());
    let is_text = input[input.len() / 2..].is_ascii();
    let (range, with) = match kind % 8 {
        0 => (at..at + 1, vec![input[at] ^ 1 << (value % 8)]),
        1 => (at..input.len().min(at + usize::from(value % 8)), Vec::new()),
        2 => (
            at..at,
            input[other..].iter().copied().take(value.into()).collect(),
        ),
        3 | 4 if is_text => {
            let number = NUMBERS[usize::from(value) % NUMBERS.len()];
            (word(input, at, u8::is_ascii_digit), number.into())
        }
        5 | 6 if is_text => {
            let is_inside = |byte: &u8| !b"\"{}[](),: \n".contains(byte);
            (
                word(input, at, is_inside),
                input[word(input, other, is_inside)].to_vec(),
            )
        }
        _ if is_text => (
            bracketed(input, at),
            input[bracketed(input, other)].to_vec(),
        ),
        3..6 => extreme_cbor_integer(input, at, value),
        _ => (at..at + 1, vec![value]),
    };
    input.splice(range, with);
}

/// The first run of such bytes that ends after `at`.
fn word(text: &[u8], at: usize, is_inside: impl Fn(&u8) -> bool) -> Range<usize> {
    let Some(inside) = (at..text.len()).find(|&place| is_inside(&text[place])) else {
        return at..at;
    };
    let before = text[..inside].iter().rev().take_while(|b| is_inside(b));
    let after = text[inside..].iter().take_while(|b| is_inside(b));
    inside - before.count()..inside + after.count()
}

/// The next opening bracket, up to its partner.
fn bracketed(text: &[u8], at: usize) -> Range<usize> {
    let (mut start, mut depth) = (at, 0);
    for (place, byte) in text.iter().enumerate().skip(at) {
        match (byte, depth) {
            (b'{' | b'[' | b'(', 0) => (start, depth) = (place, 1),
            (b'{' | b'[' | b'(', _) => depth += 1,
            (b'}' | b']' | b')', 1) => return start..place + 1,
            (b'}' | b']' | b')', 2..) => depth -= 1,
            _ => {}
        }
    }
    at..at
}

/// The next bytes that look like an unsigned integer, and one at the edge of some range.
fn extreme_cbor_integer(cbor: &[u8], at: usize, value: u8) -> (Range<usize>, Vec<u8>) {
    let start = (at..cbor.len())
        .find(|&place| cbor[place] < 0x1c)
        .unwrap_or(at);
    let width = match cbor[start] {
        head @ 0x18..0x1c => 1 + (1 << (head - 0x18)),
        _ => 1,
    };
    let number = [0, 1 << 32, u64::MAX >> 1, u64::MAX][usize::from(value % 4)];
    let head = if value % 32 < 4 { 0x3b } else { 0x1b };
    let written = [&[head][..], &number.to_be_bytes()].concat();
    (start..cbor.len().min(start + width), written)
}
