//! JSON values that keep their text, so that numbers stay exact and an error knows its place.

use std::fmt::{self, Write};

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::FileError;
use super::content::from_hex;
use super::error::{excerpt, line_and_column};

/// A value in a document whose syntax has been checked. Its children are split off on demand.
#[derive(Clone, Copy)]
pub(super) struct Json<'a> {
    document: &'a str,
    text: &'a str,
}

/// An object's members, in the file's order and with no key repeated.
pub(super) struct Object<'a> {
    whole: Json<'a>,
    pub(super) members: Vec<(String, Json<'a>)>,
}

impl<'a> Json<'a> {
    pub(super) fn parse(document: &'a str) -> Result<Self, FileError> {
        match serde_json::from_str::<&RawValue>(document) {
            Ok(root) => Ok(Self {
                document,
                text: root.get(),
            }),
            Err(error) => Err(
                FileError::new(format!("this is not JSON: {}", cause_of(&error))).at(format!(
                    "line {}, column {}",
                    error.line(),
                    error.column()
                )),
            ),
        }
    }

    /// The value as it is written.
    pub(super) fn text(self) -> &'a str {
        self.text
    }

    pub(super) fn is_object(self) -> bool {
        self.text.starts_with('{')
    }

    pub(super) fn is_array(self) -> bool {
        self.text.starts_with('[')
    }

    pub(super) fn is_string(self) -> bool {
        self.text.starts_with('"')
    }

    pub(super) fn object(self) -> Result<Object<'a>, FileError> {
        let members = self.members().map_err(|_| self.expected("an object"))?;
        let mut seen = std::collections::HashSet::new();
        if let Some((key, value)) = members.iter().find(|(key, _)| !seen.insert(key)) {
            return Err(value.error(format!("the key \"{}\" appears twice", excerpt(key))));
        }
        Ok(Object {
            whole: self,
            members,
        })
    }

    /// The member `key` of an object.
    pub(super) fn get(self, key: &str) -> Result<Self, FileError> {
        self.object()?.get(key)
    }

    pub(super) fn array(self) -> Result<Vec<Self>, FileError> {
        let items: Vec<&RawValue> =
            serde_json::from_str(self.text).map_err(|_| self.expected("an array"))?;
        Ok(items.into_iter().map(|item| self.child(item)).collect())
    }

    pub(super) fn string(self) -> Result<String, FileError> {
        serde_json::from_str(self.text).map_err(|_| self.expected("a string"))
    }

    pub(super) fn hex(self) -> Result<Vec<u8>, FileError> {
        from_hex(&self.string()?).map_err(|error| self.error(error.cause()))
    }

    pub(super) fn expected(self, wanted: impl fmt::Display) -> FileError {
        self.error(format!("expected {wanted}, found {self}"))
    }

    pub(super) fn error(self, cause: impl fmt::Display) -> FileError {
        FileError::new(cause).at(self.place())
    }

    /// The path from the root, cut short if it is long, with the line and column.
    fn place(self) -> String {
        const LONGEST: usize = 12;
        let start = self.text.as_ptr();
        let holds = |json: &Self| json.text.as_bytes().as_ptr_range().contains(&start);
        let mut path = String::new();
        let mut parent = Self {
            text: self.document.trim(),
            ..self
        };
        for _ in 0..LONGEST {
            if parent.text.as_ptr() == start {
                break;
            }
            let mut members = parent.members().unwrap_or_default().into_iter();
            let items: Vec<&RawValue> = serde_json::from_str(parent.text).unwrap_or_default();
            let mut items = items.into_iter().map(|item| self.child(item)).enumerate();
            if let Some((key, child)) = members.find(|(_, child)| holds(child)) {
                let _ = write!(path, ".{}", excerpt(&key));
                parent = child;
            } else if let Some((index, child)) = items.find(|(_, child)| holds(child)) {
                let _ = write!(path, "[{index}]");
                parent = child;
            }
        }
        if parent.text.as_ptr() != start {
            path.push('…');
        }
        let position = line_and_column(self.document, start.addr() - self.document.as_ptr().addr());
        match path.trim_start_matches('.') {
            "" => position,
            path => format!("{path} ({position})"),
        }
    }

    fn members(self) -> serde_json::Result<Vec<(String, Self)>> {
        let members = serde_json::Deserializer::from_str(self.text).deserialize_map(InOrder)?;
        Ok(members
            .into_iter()
            .map(|(key, value)| (key, self.child(value)))
            .collect())
    }

    fn child(self, value: &'a RawValue) -> Self {
        Self {
            text: value.get(),
            ..self
        }
    }
}

impl fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words: Vec<_> = self.text.split_whitespace().take(80).collect();
        f.write_str(&excerpt(&words.join(" ")))
    }
}

impl<'a> Object<'a> {
    /// The member `key`, unless it is absent or null.
    pub(super) fn find(&self, key: &str) -> Option<Json<'a>> {
        let (_, value) = self.members.iter().find(|(found, _)| found == key)?;
        (value.text != "null").then_some(*value)
    }

    pub(super) fn get(&self, key: &str) -> Result<Json<'a>, FileError> {
        (self.find(key)).ok_or_else(|| self.whole.error(format!("\"{key}\" is missing or null")))
    }
}

/// `serde_json`'s message without the position that it appends.
fn cause_of(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message
        .split(" at line ")
        .next()
        .unwrap_or_default()
        .to_owned()
}

struct InOrder;

impl<'a> Visitor<'a> for InOrder {
    type Value = Vec<(String, &'a RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
