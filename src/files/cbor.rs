//! Walking the CBOR containers around what the ledger's own decoders read.

use minicbor::Decoder;
use minicbor::data::Type;

use super::FileError;

pub(super) type Decoded<T> = Result<T, minicbor::decode::Error>;

/// Decodes all of `bytes` as `what`, placing an error at the byte where decoding stopped.
pub(super) fn decode_all<'a, T>(
    bytes: &'a [u8],
    what: &str,
    decode: impl FnOnce(&mut Decoder<'a>) -> Decoded<T>,
) -> Result<T, FileError> {
    let mut decoder = Decoder::new(bytes);
    let cause = match decode(&mut decoder) {
        Ok(value) if decoder.position() == bytes.len() => return Ok(value),
        Ok(_) => "more bytes follow its end".to_owned(),
        Err(error) => error.to_string(),
    };
    let cause = cause.trim_start_matches("decode error: ");
    Err(FileError::new(format!("cannot read {what}: {cause}"))
        .at(format!("byte {} of the CBOR", decoder.position())))
}

pub(super) fn refuse<T>(cause: impl std::fmt::Display) -> Decoded<T> {
    Err(minicbor::decode::Error::message(cause))
}

/// Reads each entry of a container whose head gave `length`.
pub(super) fn entries<'a, T>(
    decoder: &mut Decoder<'a>,
    length: Option<u64>,
    mut entry: impl FnMut(&mut Decoder<'a>) -> Decoded<T>,
) -> Decoded<Vec<T>> {
    let mut found = Vec::new();
    while length != Some(found.len() as u64) {
        if length.is_none() && decoder.datatype()? == Type::Break {
            decoder.set_position(decoder.position() + 1);
            break;
        }
        found.push(entry(decoder)?);
    }
    Ok(found)
}

/// Reads the head of an array of exactly `length` items.
pub(super) fn record(decoder: &mut Decoder<'_>, length: usize) -> Decoded<()> {
    match decoder.array()? {
        Some(found) if found == length as u64 => Ok(()),
        Some(found) => refuse(format!(
            "expected an array of {length} items, found {found}"
        )),
        None => refuse(format!(
            "expected an array of {length} items, found one of open length"
        )),
    }
}
