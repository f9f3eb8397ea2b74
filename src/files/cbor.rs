//! Decoding a file's CBOR.

use super::FileError;
use crate::types::cbor::{Decoded, Reader};

/// Decodes all of `bytes` as `what`.
pub(super) fn decode_all<'a, T>(
    bytes: &'a [u8],
    what: &str,
    decode: impl FnOnce(&mut Reader<'a>) -> Decoded<T>,
) -> Result<T, FileError> {
    Reader::whole(bytes, decode)
        .map_err(|error| FileError::new(format!("cannot read the CBOR as {what}: {error}")))
}

/// Passes over one item of any shape, and gives its bytes.
pub(super) fn item<'a>(input: &mut Reader<'a>) -> Decoded<&'a [u8]> {
    let ((), span) = input.spanned(|input| Ok(input.skip()?))?;
    Ok(&input.input()[span])
}
