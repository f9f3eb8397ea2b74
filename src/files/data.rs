//! `Data` as CBOR, and as cardano-cli's detailed JSON.

use std::fmt::Write;
use std::path::Path;
use std::str::FromStr;

use super::content::{Content, with_content};
use super::json::Json;
use super::{FileError, load};
use crate::data::{Data, DataWriter, Int, Token};

impl Data {
    /// Loads cardano-cli's detailed JSON, or CBOR in binary, in hex or in a text envelope.
    ///
    /// # Errors
    /// If the content is none of these.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, FileError> {
        load(path.as_ref(), |bytes| {
            with_content(bytes, |content| match (&content, Self::from_cbor(bytes)) {
                // A few short values, such as -49 (`80`), are also text.
                (Content::Text(text), Ok(binary)) if could_be_typed(text) => {
                    Err(FileError::new(format!(
                        "{text:?} could be text, or the binary CBOR of {binary}; save the value \
                         as hex that starts with 0x, or as JSON"
                    )))
                }
                (_, Ok(binary)) => Ok(binary),
                _ => from_content(&content),
            })
        })
    }

    /// cardano-cli's detailed JSON, on one line.
    ///
    /// ```
    /// use plutus_test::data::Data;
    ///
    /// let datum = Data::constr(0, [Data::int(42)]);
    /// assert_eq!(datum.to_json(), r#"{"constructor":0,"fields":[{"int":42}]}"#);
    /// assert_eq!(datum.to_json().parse(), Ok(datum));
    /// ```
    pub fn to_json(&self) -> String {
        let mut json = String::new();
        let mut tokens = self.tokens();
        let mut open: Vec<Open> = Vec::new();
        loop {
            if let Some(parent) = open.last_mut() {
                let is_full = parent
                    .length
                    .map_or(tokens.at_end(), |all| all == parent.written);
                if is_full {
                    match parent.length {
                        None => drop(tokens.next_token()),
                        Some(0) => {}
                        Some(_) => json.push('}'),
                    }
                    json.push_str("]}");
                    open.pop();
                    if open.is_empty() {
                        return json;
                    }
                    continue;
                }
                json.push_str(parent.separator());
                parent.written += 1;
            }
            let token = tokens.next_token();
            let _ = match &token {
                Token::Constr(index) => write!(json, r#"{{"constructor":{index},"fields":["#),
                Token::List => write!(json, r#"{{"list":["#),
                Token::Map(_) => write!(json, r#"{{"map":["#),
                Token::Int(number) => write!(json, r#"{{"int":{number}}}"#),
                Token::BigInt(number) => write!(json, r#"{{"int":{number}}}"#),
                Token::Bytes(bytes) => write!(json, r#"{{"bytes":"{}"}}"#, hex::encode(bytes)),
                Token::End => unreachable!("a list's end is taken when it is full"),
            };
            match token {
                Token::Constr(_) | Token::List => open.push(Open {
                    length: None,
                    written: 0,
                }),
                Token::Map(pairs) => open.push(Open {
                    length: Some(2 * pairs),
                    written: 0,
                }),
                _ if open.is_empty() => return json,
                _ => {}
            }
        }
    }
}

/// Reads cardano-cli's detailed JSON, or CBOR in hex.
impl FromStr for Data {
    type Err = FileError;

    fn from_str(text: &str) -> Result<Self, FileError> {
        with_content(text.as_bytes(), |content| from_content(&content))
    }
}

/// A container whose JSON is being written.
struct Open {
    /// A map's keys and values together. Other containers end with a token.
    length: Option<usize>,
    written: usize,
}

impl Open {
    fn separator(&self) -> &'static str {
        match (self.length, self.written) {
            (None, 0) => "",
            (None, _) => ",",
            (Some(_), 0) => r#"{"k":"#,
            (Some(_), written) if written % 2 == 1 => r#","v":"#,
            (Some(_), _) => r#"},{"k":"#,
        }
    }
}

/// Hex digits, or the line end that an editor leaves in an empty file.
fn could_be_typed(text: &str) -> bool {
    let digits = text.trim();
    text == "\n" || !digits.is_empty() && digits.chars().all(|c| c.is_ascii_hexdigit())
}

fn from_content(content: &Content<'_>) -> Result<Data, FileError> {
    match *content {
        Content::Json(json)
            if !json
                .object()
                .is_ok_and(|root| root.find("cborHex").is_some()) =>
        {
            from_json(json)
        }
        _ => Data::from_cbor(&content.bytes()?).map_err(FileError::new),
    }
}

enum Step<'a> {
    Read(Json<'a>),
    EndList { empty: bool },
}

pub(super) fn from_json(root: Json<'_>) -> Result<Data, FileError> {
    let mut out = DataWriter::new();
    let mut steps = vec![Step::Read(root)];
    while let Some(step) = steps.pop() {
        match step {
            Step::EndList { empty } => out.end_list(empty),
            Step::Read(json) => {
                let children = write_head(json, &mut out, &mut steps)?;
                steps.extend(children.into_iter().rev().map(Step::Read));
            }
        }
    }
    Ok(out.finish())
}

/// Writes a leaf or opens a container, and gives the children that are to follow.
fn write_head<'a>(
    json: Json<'a>,
    out: &mut DataWriter,
    steps: &mut Vec<Step<'a>>,
) -> Result<Vec<Json<'a>>, FileError> {
    let unknown = || {
        json.expected(
            r#"an object with "int", "bytes", "list", "map", or "constructor" and "fields""#,
        )
    };
    if !json.is_object() {
        return Err(unknown());
    }
    let object = json.object()?;
    let members: Vec<_> = object
        .members
        .iter()
        .map(|(key, value)| (&**key, *value))
        .collect();
    let items = match members[..] {
        [("int", number)] => {
            out.any_int(&any_integer(number)?);
            return Ok(Vec::new());
        }
        [("bytes", bytes)] => {
            out.bytes(&bytes.hex()?);
            return Ok(Vec::new());
        }
        [("map", entries)] => {
            let entries = entries.array()?;
            out.map(entries.len());
            let pairs = entries
                .into_iter()
                .map(|entry| Ok([entry.get("k")?, entry.get("v")?]));
            return Ok(pairs
                .collect::<Result<Vec<_>, FileError>>()?
                .into_flattened());
        }
        [("list", items)] => items.array()?,
        [("constructor", index), ("fields", fields)]
        | [("fields", fields), ("constructor", index)] => {
            out.constr_tag(index.integer()?);
            fields.array()?
        }
        _ => return Err(unknown()),
    };
    out.begin_list();
    steps.push(Step::EndList {
        empty: items.is_empty(),
    });
    Ok(items)
}

/// Only digits will do: `1e+21` is what is left of an integer that went through a float.
fn any_integer(json: Json<'_>) -> Result<Int, FileError> {
    let digits = json.unquoted();
    digits
        .parse()
        .map_err(|cause| match digits.len() > Int::MOST_DIGITS {
            true => json.error(cause),
            false => json.expected("an integer written out in digits"),
        })
}
