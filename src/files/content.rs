//! Telling JSON, hex, other text and binary content apart.

use std::borrow::Cow;

use super::FileError;
use super::disk::check_size;
use super::json::{Document, Json};
use crate::wording::Position;

/// What a file holds.
pub(super) enum Content<'a> {
    /// Text that opens as a JSON object or array.
    Json(Json<'a>),
    /// Any other text.
    Text(&'a str),
    /// Not text.
    Binary(&'a [u8]),
}

impl<'a> Content<'a> {
    /// The bytes of a binary or hex file. JSON is taken for a text envelope.
    pub(super) fn bytes(&self) -> Result<Cow<'a, [u8]>, FileError> {
        match *self {
            Self::Json(envelope) => {
                let hex = envelope.object()?.find_any(&["cborHex", "cbor"]);
                let hex =
                    hex.ok_or_else(|| envelope.expected(r#"a text envelope, with "cborHex""#));
                hex?.hex().map(Cow::Owned)
            }
            Self::Text(text) => from_hex(text).map(Cow::Owned),
            Self::Binary(bytes) => Ok(Cow::Borrowed(bytes)),
        }
    }
}

/// Calls `read` with what `bytes` hold. A JSON-RPC response is replaced by its result.
pub(super) fn with_content<T>(
    bytes: &[u8],
    read: impl FnOnce(Content<'_>) -> Result<T, FileError>,
) -> Result<T, FileError> {
    check_size(bytes.len() as u64)?;
    if bytes.is_empty() {
        return Err(FileError::new("it is empty"));
    }
    let decoded = text_of(bytes);
    let document;
    read(match decoded.as_deref() {
        Ok(text) if text.contains(|c: char| c.is_control() && !c.is_whitespace()) => {
            Content::Binary(bytes)
        }
        Ok(text) if opens_as_json(text) => {
            document = Document::parse(text)?;
            Content::Json(payload(document.root())?)
        }
        Ok(text) => Content::Text(text),
        // No binary format opens with a brace or a byte-order mark.
        Err(error) if matches!(bytes[0], b'{' | 0xef | 0xfe | 0xff) => return Err(error.clone()),
        Err(_) => Content::Binary(bytes),
    })
}

/// `{-` opens a comment in UPLC.
fn opens_as_json(text: &str) -> bool {
    let text = text.trim_start();
    text.starts_with(['{', '[']) && !text.starts_with("{-")
}

/// What a service answered, unless it answered with an error.
fn payload(document: Json<'_>) -> Result<Json<'_>, FileError> {
    if !document.is_object() {
        return Ok(document);
    }
    let members = document.object()?;
    let is_rpc = members.find("jsonrpc").is_some();
    if let Some(error) = members.find("error")
        && (is_rpc || members.find("status_code").is_some())
    {
        return Err(error.error(format!("the service answered with an error: {error}")));
    }
    if is_rpc {
        members.get("result")
    } else {
        Ok(document)
    }
}

/// Text in UTF-8, or in UTF-16 as PowerShell writes it, without its byte-order mark.
pub(crate) fn text_of(bytes: &[u8]) -> Result<Cow<'_, str>, FileError> {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let (pairs, rest) = bytes.as_chunks();
        (char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>())
            .ok()
            .filter(|_| rest.is_empty())
            .map(Cow::Owned)
            .ok_or_else(|| FileError::new("it opens as UTF-16 text, but does not go on as such"))
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => match str::from_utf8(bytes) {
            Ok(text) => Ok(text.strip_prefix('\u{feff}').unwrap_or(text).into()),
            Err(error) => Err(
                FileError::new("this is not UTF-8 text; save the file as UTF-8")
                    .at(format!("byte {}", error.valid_up_to())),
            ),
        },
    }
}

/// Hex in either case, with white space anywhere, and perhaps quoted or after `0x`.
pub(super) fn from_hex(text: &str) -> Result<Vec<u8>, FileError> {
    let body = text.trim();
    let body = (body
        .strip_prefix('"')
        .and_then(|rest| rest.strip_suffix('"')))
    .unwrap_or(body);
    let body = body.strip_prefix("0x").unwrap_or(body);
    let is_stray = |&(_, c): &(usize, char)| !c.is_ascii_hexdigit() && !c.is_whitespace();
    if let Some((index, stray)) = body.char_indices().find(is_stray) {
        let offset = body.as_ptr().addr() - text.as_ptr().addr() + index;
        return Err(
            FileError::new(format!("expected a hex digit, found {stray:?}"))
                .at(Position::of(text, offset)),
        );
    }
    let digits: String = body.split_whitespace().collect();
    hex::decode(&digits).map_err(|_| {
        let count = digits.len();
        FileError::new(format!(
            "the hex has an odd number of digits, {count}; is it cut short?"
        ))
    })
}
