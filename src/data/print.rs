//! Printing `Data` for people: on one line, and cut short when huge.

use std::fmt::{self, Write};

use super::{Data, Token};

/// The characters after which the rest of a value is left out.
const MOST_CHARACTERS: usize = 600;
/// The bytes of a byte string that are shown.
const MOST_BYTES: usize = 64;
/// The bits above which an integer is described, not printed.
const MOST_BITS: u64 = 1024;

/// Bytes as quoted text if they are printable ASCII, otherwise as `#hex`.
pub(crate) fn show_bytes(bytes: &[u8]) -> String {
    let shown = &bytes[..bytes.len().min(MOST_BYTES)];
    let mut text = if shown.iter().all(|byte| matches!(byte, b' '..=b'~')) {
        format!("{:?}", String::from_utf8_lossy(shown))
    } else {
        format!("#{}", hex::encode(shown))
    };
    if shown.len() < bytes.len() {
        text += &format!("… ({} bytes)", bytes.len());
    }
    text
}

/// Displays `Data` with a given way of showing byte strings.
pub(crate) struct Printer<'a> {
    pub(crate) data: &'a Data,
    pub(crate) bytes: fn(&[u8]) -> String,
}

impl fmt::Display for Printer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::new();
        let mut tokens = self.data.tokens();
        // For each open container: children printed, and for a map how many it has.
        let mut open: Vec<(usize, Option<usize>)> = Vec::new();
        loop {
            let token = tokens.next_token();
            if let Some((printed, in_map)) = open.last_mut().filter(|_| token != Token::End) {
                text += match *printed {
                    0 => "",
                    odd if odd % 2 == 1 && in_map.is_some() => ": ",
                    _ => ", ",
                };
                *printed += 1;
            }
            match token {
                Token::Constr(index) => {
                    write!(text, "Constr {index} [")?;
                    open.push((0, None));
                }
                Token::List => {
                    text.push('[');
                    open.push((0, None));
                }
                Token::Map(entries) => {
                    text.push('{');
                    open.push((0, Some(2 * entries)));
                }
                Token::Int(value) => write!(text, "{value}")?,
                Token::BigInt(value) if value.bits() > MOST_BITS => {
                    write!(text, "(an integer of {} bits)", value.bits())?;
                }
                Token::BigInt(value) => write!(text, "{value}")?,
                Token::Bytes(bytes) => text += &(self.bytes)(&bytes),
                Token::End => {
                    text.push(']');
                    open.pop();
                }
            }
            while open
                .pop_if(|(printed, len)| Some(*printed) == *len)
                .is_some()
            {
                text.push('}');
            }
            if open.is_empty() {
                return f.write_str(&text);
            }
            if text.len() > MOST_CHARACTERS {
                return write!(f, "{text}… ({} bytes in all)", self.data.as_cbor().len());
            }
        }
    }
}

impl fmt::Display for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = show_bytes;
        Printer { data: self, bytes }.fmt(f)
    }
}

impl fmt::Debug for Data {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
