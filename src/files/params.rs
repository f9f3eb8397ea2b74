//! Protocol parameters from cardano-cli, Blockfrost and Ogmios.

use std::path::Path;

use super::cbor::decode_all;
use super::content::{Content, with_content};
use super::json::{Json, Object};
use super::number::ratio_to_json;
use super::param_fields::{FIELDS, Field, MAJOR_VERSION, Target};
use super::{FileError, cost_models, load};
use crate::tx::read_ratio;
use crate::types::Params;
use crate::types::cbor::{DecodeError, Decoded, Place, Reader};

impl Params {
    /// Loads the output of `cardano-cli query protocol-parameters` (JSON, or CBOR in binary or
    /// hex), Blockfrost's `/epochs/latest/parameters` or Ogmios's
    /// `queryLedgerState/protocolParameters`.
    ///
    /// # Errors
    /// If a parameter is missing or malformed, or the protocol version is not
    /// [supported](crate::types::ProtocolVersion::SUPPORTED).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        load(path.as_ref(), Self::from_bytes)
    }

    /// [`Params::load`] for a file's content.
    ///
    /// # Errors
    /// As for [`Params::load`].
    pub fn from_bytes(content: &[u8]) -> Result<Self, FileError> {
        with_content(content, |content| match content {
            Content::Json(json) => from_json(json),
            _ => decode_all(&content.bytes()?, "Conway protocol parameters", from_cbor),
        })
    }

    /// The parameters as `cardano-cli query protocol-parameters` writes them.
    ///
    /// ```
    /// use plutus_test::types::Params;
    ///
    /// let json = Params::preview().to_json();
    /// assert_eq!(Params::from_bytes(json.as_bytes()), Ok(Params::preview()));
    /// ```
    pub fn to_json(&self) -> String {
        let mut params = self.clone();
        let mut member = |field: &Field| {
            let name = field.cli.rsplit('.').next().unwrap_or_default();
            let value = match (field.target)(&mut params) {
                Target::Count(count) => count.to_string(),
                Target::Version(number) => number.to_string(),
                Target::Fraction(ratio) => ratio_to_json(*ratio),
                Target::Costs(models) => cost_models::to_json(models),
            };
            format!("\"{name}\": {value}")
        };
        let mut lines: Vec<_> = groups()
            .map(|fields| {
                let members = fields
                    .iter()
                    .map(&mut member)
                    .collect::<Vec<_>>()
                    .join(",\n    ");
                match group_of(&fields[0]) {
                    Some(group) => format!("  \"{group}\": {{\n    {members}\n  }}"),
                    None => format!("  {members}"),
                }
            })
            .collect();
        lines.sort();
        format!("{{\n{}\n}}\n", lines.join(",\n"))
    }
}

fn group_of(field: &Field) -> Option<&'static str> {
    Some(field.cli.split_once('.')?.0)
}

/// The fields, with those that share an object or an array together.
fn groups() -> impl Iterator<Item = &'static [Field]> {
    FIELDS.chunk_by(|a, b| group_of(a).is_some() && group_of(a) == group_of(b))
}

fn from_json(json: Json<'_>) -> Result<Params, FileError> {
    let unknown = || {
        FileError::new(
            "expected protocol parameters from cardano-cli, Blockfrost or Ogmios, but found none \
             of \"txFeePerByte\", \"min_fee_a\" and \"minFeeCoefficient\"",
        )
    };
    if !json.is_object() {
        return Err(unknown());
    }
    let root = json.object()?;
    let formats: [fn(&Field) -> &'static str; 3] = [|f| f.cli, |f| f.blockfrost, |f| f.ogmios];
    let path_of = (formats.into_iter())
        .find(|path_of| root.find(path_of(&FIELDS[0])).is_some())
        .ok_or_else(unknown)?;

    // Every field is overwritten. The version goes first, as it explains any missing ones.
    let mut params = Params::mainnet();
    let major = lookup(&root, path_of(&MAJOR_VERSION))?;
    params.protocol_version.major = major.integer()?;
    (params.protocol_version.check_supported()).map_err(|cause| major.error(cause))?;
    for field in FIELDS {
        let value = lookup(&root, path_of(field))?;
        match (field.target)(&mut params) {
            Target::Count(count) => *count = value.integer()?,
            Target::Version(number) => *number = value.integer()?,
            Target::Fraction(ratio) => *ratio = value.ratio()?,
            Target::Costs(models) => *models = cost_models::from_json(value)?,
        }
    }
    Ok(params)
}

fn lookup<'a>(root: &Object<'a>, path: &str) -> Result<Json<'a>, FileError> {
    if let Some((preferred, other)) = path.split_once('|') {
        return root.find(preferred).map_or_else(|| root.get(other), Ok);
    }
    let mut keys = path.split('.');
    let first = root.get(keys.next().unwrap_or_default())?;
    keys.try_fold(first, Json::get)
}

fn from_cbor(input: &mut Reader<'_>) -> Decoded<Params> {
    let mut params = Params::mainnet();
    input.record(groups().count() as u64, |input| {
        groups().try_for_each(|fields| match group_of(&fields[0]) {
            Some(_) => input.record(fields.len() as u64, |input| {
                read(input, fields, &mut params)
            }),
            None => read(input, fields, &mut params),
        })
    })?;
    Ok(params)
}

fn read(input: &mut Reader<'_>, fields: &[Field], params: &mut Params) -> Decoded<()> {
    let mut read_one = |field: &Field| {
        match (field.target)(params) {
            Target::Count(count) => *count = input.u64()?,
            Target::Version(number) => *number = input.u32()?,
            Target::Fraction(ratio) => *ratio = read_ratio(input)?,
            Target::Costs(models) => *models = cost_models::from_cbor(input)?,
        }
        params
            .protocol_version
            .check_supported()
            .map_err(DecodeError::new)
    };
    fields
        .iter()
        .try_for_each(|field| read_one(field).in_field(field.cli))
}
