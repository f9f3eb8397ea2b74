//! JSON values that keep their text, so that numbers stay exact and an error knows its place.

use std::fmt::{self, Write};
use std::ops::Range;

use serde::de::IgnoredAny;

use super::FileError;
use super::content::from_hex;
use super::error::excerpt;
use crate::wording::{Position, start_of};

const SEPARATORS: [char; 6] = [' ', '\t', '\r', '\n', ',', ':'];

/// A JSON text whose syntax has been checked.
pub(super) struct Document<'a> {
    text: &'a str,
    /// Where each object, array and string lies, in the order in which they start. With these, a
    /// value's children are found without reading through them, however deep they go.
    spans: Vec<Range<usize>>,
}

/// A value in a document.
#[derive(Clone, Copy)]
pub(super) struct Json<'a> {
    document: &'a Document<'a>,
    text: &'a str,
}

/// An object's members, in the file's order and with no key repeated.
pub(super) struct Object<'a> {
    whole: Json<'a>,
    pub(super) members: Vec<(String, Json<'a>)>,
}

impl<'a> Document<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, FileError> {
        serde_json::from_str::<IgnoredAny>(text).map_err(|error| {
            FileError::new(format!("this is not JSON: {}", cause_of(&error)))
                .at(Position::from(&error))
        })?;
        let (mut spans, mut open) = (Vec::new(), Vec::new());
        let mut in_string = false;
        let mut bytes = text.bytes().enumerate();
        while let Some((offset, byte)) = bytes.next() {
            match (byte, in_string) {
                (b'\\', _) => drop(bytes.next()),
                (b'"' | b'[' | b'{', false) => {
                    in_string = byte == b'"';
                    open.push(spans.len());
                    spans.push(offset..offset);
                }
                (b'"', true) | (b']' | b'}', false) => {
                    in_string = false;
                    spans[open.pop().expect("checked JSON is balanced")].end = offset + 1;
                }
                _ => {}
            }
        }
        Ok(Self { text, spans })
    }

    pub(super) fn root(&self) -> Json<'_> {
        Json {
            document: self,
            text: self.text.trim(),
        }
    }

    fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    /// The length of the value that `rest` starts with.
    fn first_value_len(&self, rest: &str) -> usize {
        match self
            .spans
            .binary_search_by_key(&self.offset_of(rest), |span| span.start)
        {
            Ok(index) => self.spans[index].len(),
            Err(_) => rest.find(SEPARATORS).unwrap_or(rest.len()),
        }
    }
}

impl<'a> Json<'a> {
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

    pub(super) fn object(self) -> Result<Object<'a>, FileError> {
        if !self.is_object() {
            return Err(self.expected("an object"));
        }
        let members = (self.children().as_chunks().0.iter())
            .map(|[key, value]| Ok((key.string()?, *value)))
            .collect::<Result<Vec<_>, FileError>>()?;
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
        if !self.is_array() {
            return Err(self.expected("an array"));
        }
        Ok(self.children())
    }

    pub(super) fn string(self) -> Result<String, FileError> {
        serde_json::from_str(self.text).map_err(|_| self.expected("a string"))
    }

    pub(super) fn hex(self) -> Result<Vec<u8>, FileError> {
        from_hex(&self.string()?).map_err(|error| self.error(error.cause()))
    }

    /// Exactly `N` bytes in hex.
    pub(super) fn hash<const N: usize>(self) -> Result<[u8; N], FileError> {
        (self.hex()?.try_into()).map_err(|_| self.expected(format!("a hash of {N} bytes")))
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
        let mut parent = self.document.root();
        for depth in 0.. {
            let children = parent.children();
            let Some(index) = children.iter().position(holds) else {
                break;
            };
            if depth == LONGEST {
                path.push('…');
                break;
            }
            let _ = match parent.is_object() {
                true => write!(path, ".{}", excerpt(children[index & !1].unquoted())),
                false => write!(path, "[{index}]"),
            };
            parent = children[index];
        }
        let position = Position::of(self.document.text, self.document.offset_of(self.text));
        match path.trim_start_matches('.') {
            "" => position.to_string(),
            path => format!("{path} ({position})"),
        }
    }

    /// An array's items, or an object's keys and values in turn.
    fn children(self) -> Vec<Self> {
        let mut children = Vec::new();
        if self.is_object() || self.is_array() {
            let mut rest = self.text[1..self.text.len() - 1].trim_start();
            while !rest.is_empty() {
                let (text, after) = rest.split_at(self.document.first_value_len(rest));
                children.push(Self { text, ..self });
                rest = after.trim_start_matches(SEPARATORS);
            }
        }
        children
    }
}

impl fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let start = start_of(self.text, 1_000);
        f.write_str(&excerpt(
            &start.split_whitespace().collect::<Vec<_>>().join(" "),
        ))
    }
}

impl<'a> Object<'a> {
    /// The member `key`, unless it is absent or null.
    pub(super) fn find(&self, key: &str) -> Option<Json<'a>> {
        let (_, value) = self.members.iter().find(|(found, _)| found == key)?;
        (value.text != "null").then_some(*value)
    }

    /// The first of `keys` that is present.
    pub(super) fn find_any(&self, keys: &[&str]) -> Option<Json<'a>> {
        keys.iter().find_map(|key| self.find(key))
    }

    pub(super) fn get(&self, key: &str) -> Result<Json<'a>, FileError> {
        (self.find(key)).ok_or_else(|| self.whole.error(format!("\"{key}\" is missing or null")))
    }
}

/// `serde_json`'s message without the position that it appends.
pub(crate) fn cause_of(error: &serde_json::Error) -> String {
    let message = error.to_string();
    message
        .split(" at line ")
        .next()
        .unwrap_or_default()
        .to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use serde_json::Value;

    use super::*;

    fn rebuilt(json: Json<'_>) -> Value {
        if let Ok(object) = json.object() {
            object
                .members
                .into_iter()
                .map(|(key, value)| (key, rebuilt(value)))
                .collect()
        } else if let Ok(items) = json.array() {
            items.into_iter().map(rebuilt).collect()
        } else {
            serde_json::from_str(json.text()).unwrap()
        }
    }

    fn any_value() -> impl Strategy<Value = Value> {
        use prop::collection::vec;
        let awkward = || {
            let characters = prop::sample::select(&['"', '\\', '[', '}', ',', ':', ' ', 'é'][..]);
            vec(characters, 0..5).prop_map(String::from_iter)
        };
        let leaf = prop_oneof![
            any::<Option<i64>>().prop_map_into(),
            awkward().prop_map_into()
        ];
        leaf.prop_recursive(3, 16, 4, move |child| {
            prop_oneof![
                vec(child.clone(), 0..4).prop_map(Value::Array),
                vec((awkward(), child), 0..4).prop_map(Value::from_iter),
            ]
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn values_are_split_where_serde_splits_them(value in any_value()) {
            for text in [format!("{value}"), format!(" {value:#}\n")] {
                prop_assert_eq!(&rebuilt(Document::parse(&text)?.root()), &value);
            }
        }
    }
}
