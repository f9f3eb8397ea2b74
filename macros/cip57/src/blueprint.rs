//! The document as a whole.

use std::io::Read;
use std::path::Path;

use crate::json::{Error, Json, Object};
use crate::read_schema::SchemaReader;
use crate::schema::Schemas;
use crate::validator::{self, Dialect, Validator};

/// The largest blueprint that is read.
pub const MAX_FILE_BYTES: usize = 64 << 20;

/// The language of a blueprint's scripts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PlutusVersion {
    /// `v1`
    V1,
    /// `v2`
    V2,
    /// `v3`
    V3,
}

/// A parsed blueprint.
#[derive(Clone, Debug, Default)]
pub struct Blueprint {
    /// The project's title.
    pub title: Option<String>,
    /// The language, if the preamble states it.
    pub version: Option<PlutusVersion>,
    /// Whether every parameter is applied as `Data`, whatever its schema says, as in Aiken.
    pub data_parameters: bool,
    /// The scripts.
    pub validators: Vec<Validator>,
    /// The types.
    pub schemas: Schemas,
    /// The file's JSON without `compiledCode`. It parses to the same validators and schemas.
    pub interface: String,
}

impl Blueprint {
    /// Reads a file.
    ///
    /// # Errors
    /// If it cannot be read, or as [`Blueprint::parse`].
    pub fn read(path: &Path) -> Result<Blueprint, Error> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)
            .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
            .map_err(|cause| Error(cause.to_string()))?;
        Blueprint::parse(&bytes)
    }

    /// Parses the contents of a file.
    ///
    /// # Errors
    /// If it is not a blueprint, is too large, or has a schema that is unusable.
    pub fn parse(bytes: &[u8]) -> Result<Blueprint, Error> {
        let document = decode(bytes)?;
        let root = Json::parse(document)?.object()?;
        if root.get("validators").is_none() && root.get("definitions").is_none() {
            return Err(Error(match root.get("cborHex") {
                Some(_) => "this is a text envelope, not a CIP-57 blueprint".to_owned(),
                None => "this is not a CIP-57 blueprint: it has no `validators`".to_owned(),
            }));
        }
        let mut blueprint = Blueprint::default();
        if let Some(preamble) = root.read("preamble", Json::object)? {
            blueprint.title = preamble.text("title")?;
            blueprint.version = preamble.read("plutusVersion", version)?;
            blueprint.data_parameters = is_aiken(&preamble)?;
        }
        let dialect = Dialect {
            before_v3: matches!(
                blueprint.version,
                Some(PlutusVersion::V1 | PlutusVersion::V2)
            ),
            aiken: blueprint.data_parameters,
        };

        let definitions = root.get("definitions").or_else(|| root.get("$defs"));
        let mut reader = SchemaReader::new(definitions.as_ref().map(Json::object).transpose()?)?;
        let mut entries = Vec::new();
        let mut copied = 0;
        if let Some(list) = root.get("validators") {
            for (position, json) in list.array()?.enumerate() {
                let entry = json.object()?;
                entries.push(validator::read_entry(
                    &entry,
                    position,
                    dialect,
                    &mut reader,
                )?);
                blueprint.interface += &document[copied..json.span().start];
                blueprint.interface += &entry.without("compiledCode");
                copied = json.span().end;
            }
        }
        blueprint.interface += &document[copied..];
        blueprint.validators = validator::merge(entries);
        blueprint.schemas = reader.finish()?;
        Ok(blueprint)
    }
}

fn decode(bytes: &[u8]) -> Result<&str, Error> {
    if bytes.len() > MAX_FILE_BYTES {
        return Err(Error(format!(
            "a blueprint may be at most {} MiB",
            MAX_FILE_BYTES >> 20
        )));
    }
    if bytes.starts_with(&[0xff, 0xfe]) || bytes.starts_with(&[0xfe, 0xff]) {
        return Err(Error("the file is in UTF-16; save it as UTF-8".to_owned()));
    }
    let text = std::str::from_utf8(bytes)
        .map_err(|cause| Error(format!("the file is not UTF-8 text: {cause}")))?;
    Ok(text.trim_start_matches('\u{feff}'))
}

fn version(json: &Json) -> Result<PlutusVersion, Error> {
    match json.string()?.to_lowercase().trim_start_matches("plutus") {
        "v1" => Ok(PlutusVersion::V1),
        "v2" => Ok(PlutusVersion::V2),
        "v3" => Ok(PlutusVersion::V3),
        _ => Err(json.expected("\"v1\", \"v2\" or \"v3\"")),
    }
}

fn is_aiken(preamble: &Object) -> Result<bool, Error> {
    let name = match preamble.get("compiler").filter(Json::is_object) {
        Some(compiler) => compiler.object()?.text("name")?,
        // Early releases are known only by the description that `aiken new` writes.
        None => preamble.text("description")?,
    };
    Ok(name.is_some_and(|name| name.to_lowercase().starts_with("aiken")))
}
