//! A view of JSON that keeps numbers exact, keeps the order of keys and knows its place in the file.

use std::fmt;

use num_bigint::BigInt;
use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// The most digits of a bound on an integer, which keeps parsing it quick.
const MAX_DIGITS: usize = 4096;

/// Why a blueprint could not be read, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub(crate) String);

/// One value of the document.
#[derive(Clone)]
pub(crate) struct Json<'a> {
    document: &'a str,
    raw: &'a str,
    path: String,
}

/// The members of an object, in the order of the file.
pub(crate) struct Object<'a> {
    pub(crate) json: Json<'a>,
    members: Vec<(String, &'a RawValue)>,
}

impl<'a> Json<'a> {
    pub(crate) fn parse(document: &'a str) -> Result<Self, Error> {
        let raw: &RawValue = serde_json::from_str(document)
            .map_err(|cause| Error(format!("this is not valid JSON: {cause}")))?;
        Ok(Json {
            document,
            raw: raw.get(),
            path: String::new(),
        })
    }

    /// The bytes of the document that this value covers.
    pub(crate) fn span(&self) -> std::ops::Range<usize> {
        let start = self.raw.as_ptr() as usize - self.document.as_ptr() as usize;
        start..start + self.raw.len()
    }

    pub(crate) fn error(&self, cause: impl fmt::Display) -> Error {
        let before = &self.document[..self.span().start];
        let line = before.matches('\n').count() + 1;
        let column = before
            .rsplit('\n')
            .next()
            .map_or(0, |text| text.chars().count())
            + 1;
        let path = match self.path.trim_start_matches('.') {
            "" => "the top level",
            path => path,
        };
        Error(format!("at {path} (line {line}, column {column}): {cause}"))
    }

    pub(crate) fn expected(&self, what: &str) -> Error {
        let found = match self.raw.as_bytes().first() {
            Some(b'{') => "an object".to_owned(),
            Some(b'[') => "an array".to_owned(),
            _ => excerpt(self.raw),
        };
        self.error(format_args!("expected {what}, found {found}"))
    }

    pub(crate) fn is_array(&self) -> bool {
        self.raw.starts_with('[')
    }

    pub(crate) fn is_object(&self) -> bool {
        self.raw.starts_with('{')
    }

    pub(crate) fn object(&self) -> Result<Object<'a>, Error> {
        let Members(members) =
            serde_json::from_str(self.raw).map_err(|_| self.expected("an object"))?;
        let mut keys: Vec<&str> = members.iter().map(|(key, _)| key.as_str()).collect();
        keys.sort_unstable();
        if let Some(pair) = keys.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(self.error(format_args!("the key {:?} appears twice", excerpt(pair[0]))));
        }
        Ok(Object {
            json: self.clone(),
            members,
        })
    }

    pub(crate) fn array(&self) -> Result<impl Iterator<Item = Json<'a>>, Error> {
        let items: Vec<&RawValue> =
            serde_json::from_str(self.raw).map_err(|_| self.expected("an array"))?;
        let child = |(position, raw)| self.child(raw, format_args!("[{position}]"));
        Ok(items.into_iter().enumerate().map(child))
    }

    pub(crate) fn string(&self) -> Result<String, Error> {
        serde_json::from_str(self.raw).map_err(|_| self.expected("a string"))
    }

    pub(crate) fn boolean(&self) -> Result<bool, Error> {
        self.raw.parse().map_err(|_| self.expected("true or false"))
    }

    pub(crate) fn count(&self) -> Result<u64, Error> {
        self.raw
            .parse()
            .map_err(|_| self.expected("a whole number from 0 to 2^64 - 1"))
    }

    pub(crate) fn integer(&self) -> Result<BigInt, Error> {
        if self.raw.len() > MAX_DIGITS {
            return Err(self.error(format_args!(
                "a number may have at most {MAX_DIGITS} digits"
            )));
        }
        self.raw
            .parse()
            .map_err(|_| self.expected("a whole number in plain digits"))
    }

    fn child(&self, raw: &'a RawValue, step: fmt::Arguments) -> Json<'a> {
        Json {
            document: self.document,
            raw: raw.get(),
            path: format!("{}{step}", self.path),
        }
    }
}

impl<'a> Object<'a> {
    /// A member. `null` counts as absent.
    pub(crate) fn get(&self, key: &str) -> Option<Json<'a>> {
        let (_, raw) = self.members.iter().find(|(name, _)| name == key)?;
        (raw.get() != "null").then(|| self.json.child(raw, format_args!(".{key}")))
    }

    /// An optional member, converted.
    pub(crate) fn read<T>(
        &self,
        key: &str,
        convert: impl FnOnce(&Json<'a>) -> Result<T, Error>,
    ) -> Result<Option<T>, Error> {
        self.get(key).as_ref().map(convert).transpose()
    }

    pub(crate) fn require(&self, key: &str) -> Result<Json<'a>, Error> {
        self.get(key)
            .ok_or_else(|| self.json.error(format_args!("`{key}` is missing")))
    }

    /// An optional string. An empty one counts as absent.
    pub(crate) fn text(&self, key: &str) -> Result<Option<String>, Error> {
        Ok(self
            .read(key, Json::string)?
            .filter(|text| !text.trim().is_empty()))
    }

    pub(crate) fn members(&self) -> impl Iterator<Item = (&str, Json<'a>)> {
        self.members.iter().map(|(key, raw)| {
            (
                key.as_str(),
                self.json.child(raw, format_args!("[{:?}]", excerpt(key))),
            )
        })
    }

    /// This object as JSON text, less one member.
    pub(crate) fn without(&self, omitted: &str) -> String {
        let kept = self.members.iter().filter(|(key, _)| key != omitted);
        let members: Vec<String> = kept
            .map(|(key, raw)| format!("{}: {raw}", serde_json::Value::from(key.as_str())))
            .collect();
        format!("{{{}}}", members.join(", "))
    }
}

/// The start of a text from the file, short enough for a message.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(100) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}
