//! Loading a script or a program from a file of its own.

use std::path::Path;

use super::code::{self, Code};
use super::content::{Content, with_content};
use super::{FileError, load};
use crate::machine::Program;
use crate::types::{Language, Script};

impl Script {
    /// Loads a text envelope, CBOR or flat (binary or hex, wrapped once or twice), UPLC text, the
    /// output of `aiken export`, or a native script as JSON or CBOR.
    ///
    /// `language` is needed where the file does not tell it.
    ///
    /// ```
    /// use plutus_test::types::{Language, Script};
    ///
    /// let script = Script::load("tests/contracts/legacy/signed_mint_v2.uplc", Some(Language::V2))?;
    /// println!("policy id {}", script.hash());
    /// # Ok::<(), plutus_test::files::FileError>(())
    /// ```
    ///
    /// # Errors
    /// If the script does not decode, or its language is unknown or is not `language`.
    pub fn load(path: impl AsRef<Path>, language: Option<Language>) -> Result<Self, FileError> {
        load(path.as_ref(), |bytes| {
            let script = with_content(bytes, code_of)?.into_script(language)?;
            if script.language().is_some() {
                Program::of(&script).map_err(FileError::new)?;
            }
            Ok(script)
        })
    }
}

impl Program {
    /// Loads any Plutus file that [`Script::load`] takes. A program has no language.
    ///
    /// # Errors
    /// If the file does not hold a Plutus program.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        Self::load_with_language(path).map(|(program, _)| program)
    }

    /// [`Program::load`], with the language if the file tells it.
    ///
    /// # Errors
    /// If the file does not hold a Plutus program.
    pub fn load_with_language(
        path: impl AsRef<Path>,
    ) -> Result<(Self, Option<Language>), FileError> {
        load(path.as_ref(), |bytes| {
            with_content(bytes, |content| match content {
                Content::Text(text) if is_uplc(text) => {
                    Ok((text.parse().map_err(FileError::new)?, None))
                }
                _ => match code_of(content)? {
                    Code::Plutus(language, cbor) => {
                        Ok((Self::from_cbor(&cbor).map_err(FileError::new)?, language))
                    }
                    Code::Native(_) => Err(FileError::new("a native script is not a program")),
                },
            })
        })
    }
}

/// Whether a file is a CIP-57 blueprint, which holds many scripts and has a loader of its own.
///
/// # Errors
/// If the file cannot be read, or is malformed JSON.
pub fn is_blueprint(path: impl AsRef<Path>) -> Result<bool, FileError> {
    load(path.as_ref(), |bytes| {
        with_content(bytes, |content| match content {
            Content::Json(json) if json.is_object() => Ok(code::is_blueprint(&json.object()?)),
            _ => Ok(false),
        })
    })
}

/// UPLC text opens with a parenthesis or a comment.
fn is_uplc(text: &str) -> bool {
    ["(", "--", "{-"]
        .iter()
        .any(|opening| text.trim_start().starts_with(opening))
}

fn code_of(content: Content<'_>) -> Result<Code, FileError> {
    match content {
        Content::Json(json) => Code::from_json(json),
        Content::Text(text) if is_uplc(text) => {
            let program: Program = text.parse().map_err(FileError::new)?;
            Code::from_bytes(&program.to_flat().map_err(FileError::new)?)
        }
        _ => Code::from_bytes(&content.bytes()?),
    }
}
