//! A script's bytes, as JSON carries them and as tools wrap them.

use minicbor::Decoder;

use super::cost_models::{language_number, language_numbered};
use super::json::{Json, Object};
use super::{FileError, native};
use crate::types::cbor::{Sink, encoded};
use crate::types::{Language, Script};

const BYTE_STRING: u8 = 2;
const ARRAY: u8 = 4;

/// A script as a file gives it.
pub(crate) enum Code {
    Native(Script),
    /// Flat inside one CBOR byte string, with the language if the file tells it.
    Plutus(Option<Language>, Vec<u8>),
}

impl Code {
    /// A native script's CBOR, or flat that is bare or wrapped once or twice. A program starts with
    /// its version, a small number, so the first byte tells these apart.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let major_type = |bytes: &[u8]| bytes.first().map(|first| first >> 5);
        let once = match major_type(bytes) {
            None => return Err(FileError::new("the script has no bytes")),
            Some(ARRAY) => {
                let cause =
                    "it holds a CBOR array, which is neither a Plutus script nor a native one";
                return Script::native(bytes)
                    .map(Self::Native)
                    .map_err(|error| FileError::new(format!("{cause}: {error}")));
            }
            Some(BYTE_STRING) => {
                let mut decoder = Decoder::new(bytes);
                match decoder.bytes() {
                    Ok(inner)
                        if major_type(inner) == Some(BYTE_STRING)
                            && decoder.position() == bytes.len() =>
                    {
                        inner.to_vec()
                    }
                    Ok(_) => bytes.to_vec(),
                    Err(error) => {
                        let cause = "the script's CBOR byte string is cut short or malformed";
                        return Err(FileError::new(format!("{cause}: {error}")));
                    }
                }
            }
            Some(_) => encoded(|out| out.bytes(bytes)),
        };
        Ok(Self::Plutus(None, once))
    }

    /// A text envelope, the output of `aiken export`, a script from Ogmios or Blockfrost, or a
    /// native script.
    pub(super) fn from_json(json: Json<'_>) -> Result<Self, FileError> {
        let object = json.object()?;
        if is_blueprint(&object) {
            return Err(FileError::new(
                "this is a blueprint; load it with `Blueprint::load` and name the validator",
            ));
        }
        let kind = object.find_any(&["type", "language"]);
        let Some(hex) = object.find_any(&["cborHex", "compiledCode", "cbor"]) else {
            return match object.find("type") {
                Some(kind) if language_number(kind.unquoted()).is_none() => {
                    native::from_json(json).map(Self::Native)
                }
                _ if object.find("json").is_some() => Err(json.error(
                    "the script's bytes are missing; start Ogmios with --include-script-cbor",
                )),
                _ => Err(json.expected(r#"a script, with "cborHex", "compiledCode" or "cbor""#)),
            };
        };
        let stated = kind.map(stated_language).transpose()?;
        let code = Self::from_bytes(&hex.hex()?).map_err(|error| hex.error(error.cause()))?;
        match (code, stated) {
            (Self::Native(_), Some(Some(_))) => Err(hex.expected("a Plutus script")),
            (Self::Plutus(..), Some(None)) => Err(hex.expected("a native script")),
            (Self::Plutus(_, cbor), stated) => {
                let language = match object.find("hash") {
                    Some(hash) => Some(language_by_hash(hash, &cbor, stated.flatten())?),
                    None => stated.flatten(),
                };
                Ok(Self::Plutus(language, cbor))
            }
            (native, _) => Ok(native),
        }
    }

    /// The script, in the language that the file or the caller gives. They have to agree.
    pub(super) fn into_script(self, given: Option<Language>) -> Result<Script, FileError> {
        let conflict = |found: &dyn std::fmt::Display, given: Language| {
            Err(FileError::new(format!(
                "it holds a {found} script, but {given} was asked for"
            )))
        };
        match (self, given) {
            (Self::Native(script), None) => Ok(script),
            (Self::Native(_), Some(given)) => conflict(&"native", given),
            (Self::Plutus(Some(found), _), Some(given)) if found != given => {
                conflict(&found, given)
            }
            (Self::Plutus(found, cbor), _) => match found.or(given) {
                Some(language) => Ok(Script::plutus(language, cbor)),
                None => Err(FileError::new(
                    "it does not say whether the script is Plutus V1, V2 or V3, and the hash and \
                     the costs depend on that; state the language",
                )),
            },
        }
    }
}

pub(super) fn is_blueprint(object: &Object<'_>) -> bool {
    object.find_any(&["preamble", "validators"]).is_some()
}

/// `None` for a native script.
fn stated_language(kind: Json<'_>) -> Result<Option<Language>, FileError> {
    let name = kind.unquoted();
    if name == "native" || name.starts_with("SimpleScript") {
        return Ok(None);
    }
    match language_number(name).and_then(language_numbered) {
        None => Err(kind.expected("a native script, or one in Plutus V1, V2 or V3")),
        language => Ok(language),
    }
}

/// The language is part of what is hashed, so a declared hash settles it.
fn language_by_hash(
    hash: Json<'_>,
    cbor: &[u8],
    stated: Option<Language>,
) -> Result<Language, FileError> {
    let declared = hash.hash::<28>()?;
    (Language::ALL.iter().copied())
        .filter(|&language| stated.is_none_or(|stated| stated == language))
        .find(|&language| Script::plutus(language, cbor).hash().0 == declared)
        .ok_or_else(|| hash.error("this is not the hash of the code; build the file again"))
}
