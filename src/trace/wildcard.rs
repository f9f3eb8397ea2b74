//! A value that `"*"` can stand in for.

use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use super::Invalid;

pub(super) const ANY: &str = "*";

#[derive(Clone, Debug)]
pub(crate) enum Wild<T> {
    Any,
    Is(T),
}

impl<T> Wild<T> {
    pub(super) fn exact(&self) -> Result<&T, Invalid> {
        match self {
            Self::Is(value) => Ok(value),
            Self::Any => Err("\"*\" can stand only where something is checked, not set".into()),
        }
    }
}

impl<T: Default> Default for Wild<T> {
    fn default() -> Self {
        Self::Is(T::default())
    }
}

/// A wildcard equals everything.
impl<T: PartialEq> PartialEq for Wild<T> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Is(a), Self::Is(b)) => a == b,
            _ => true,
        }
    }
}

impl<T: Serialize> Serialize for Wild<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Any => ANY.serialize(serializer),
            Self::Is(value) => value.serialize(serializer),
        }
    }
}

/// An untagged enum would lose the reason why the value does not fit.
impl<'de, T: DeserializeOwned> Deserialize<'de> for Wild<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match <&RawValue>::deserialize(deserializer)?.get() {
            "\"*\"" => Ok(Self::Any),
            text => serde_json::from_str(text)
                .map(Self::Is)
                .map_err(|error| D::Error::custom(crate::files::cause_of(&error))),
        }
    }
}

#[cfg(test)]
impl<T: schemars::JsonSchema> schemars::JsonSchema for Wild<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> std::borrow::Cow<'static, str> {
        format!("{} or a wildcard", T::schema_name()).into()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({ "anyOf": [{ "const": ANY }, generator.subschema_for::<T>()] })
    }
}
