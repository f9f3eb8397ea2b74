//! cardano-cli's text envelopes, and transactions in and out of them.

use std::path::Path;

use super::cbor::{decode_all, item};
use super::content::{Content, with_content};
use super::{FileError, load, write_atomically};

/// The CBOR in a text envelope of any type, in a hex file or in a binary file.
///
/// # Errors
/// If the file does not hold exactly one well-formed CBOR item.
pub fn load_cbor(path: impl AsRef<Path>) -> Result<Vec<u8>, FileError> {
    load(path.as_ref(), |bytes| {
        with_content(bytes, |content| one_item(&content, "CBOR"))
    })
}

/// A transaction's bytes, exactly as they are in a text envelope, a hex file or a binary file.
///
/// Whether the ledger can decode them depends on the protocol version, and is judged when they are
/// submitted.
///
/// # Errors
/// If the file holds something else, such as a witness or a body alone, or is cut short.
pub fn load_transaction_cbor(path: impl AsRef<Path>) -> Result<Vec<u8>, FileError> {
    load(path.as_ref(), |bytes| with_content(bytes, transaction))
}

/// Saves a transaction's bytes as a text envelope, for `cardano-cli` to view, sign or submit.
///
/// # Errors
/// If the file cannot be written.
pub fn save_transaction_cbor(path: impl AsRef<Path>, cbor: &[u8]) -> Result<(), FileError> {
    let text = format!("{}\n", to_json("Tx ConwayEra", "Ledger Cddl Format", cbor));
    write_atomically(path.as_ref(), text.as_bytes())
}

pub(super) fn to_json(kind: &str, description: &str, cbor: &[u8]) -> String {
    let cbor = hex::encode(cbor);
    format!(r#"{{"type": "{kind}", "description": "{description}", "cborHex": "{cbor}"}}"#)
}

fn transaction(content: Content<'_>) -> Result<Vec<u8>, FileError> {
    if let Content::Json(envelope) = content
        && let Some(kind) = envelope.object()?.find("type")
        && !kind.unquoted().split(' ').any(|word| word == "Tx")
    {
        return Err(kind.expected(r#"a transaction, such as "Tx ConwayEra""#));
    }
    let cbor = one_item(&content, "a transaction")?;
    // The major types of the first two heads: an array, whose first item is a map.
    match cbor[..] {
        [array, body, ..] if (array >> 5, body >> 5) == (4, 5) => Ok(cbor),
        [body, ..] if body >> 5 == 5 => Err(FileError::new(
            "expected a whole transaction, found a CBOR map, as of a body without its witnesses",
        )),
        _ => Err(FileError::new(
            "expected a transaction: a CBOR array that starts with its body",
        )),
    }
}

fn one_item(content: &Content<'_>, what: &str) -> Result<Vec<u8>, FileError> {
    let cbor = content.bytes()?;
    decode_all(&cbor, what, item)?;
    Ok(cbor.into_owned())
}
