//! Building transaction metadata.

use std::collections::BTreeMap;
use std::fmt;

use crate::types::cbor::{Sink, encoded};

/// A transaction's metadata: a value under each label.
///
/// ```
/// use plutus_test::tx::{Metadata, Metadatum};
///
/// let message = Metadatum::map([("msg", Metadatum::list(["Invoice 7", "paid in full"]))]);
/// let metadata = Metadata::new().with(674, message).with(1, 42);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Metadata(BTreeMap<u64, Metadatum>);

impl Metadata {
    /// Metadata with no labels yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets or replaces the value under `label`.
    pub fn with(mut self, label: u64, value: impl Into<Metadatum>) -> Self {
        self.0.insert(label, value.into());
        self
    }

    /// Whether it has no labels.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn write(&self, out: &mut Vec<u8>) {
        out.map(self.0.len());
        for (label, value) in &self.0 {
            out.uint(*label);
            out.raw(&value.0);
        }
    }
}

/// A value in [`Metadata`]. Integers and text convert into it.
///
/// Text or bytes longer than 64 bytes can be written, and are refused when used.
#[derive(Clone, PartialEq, Eq)]
pub struct Metadatum(Vec<u8>);

impl Metadatum {
    /// A byte string.
    pub fn bytes(bytes: impl AsRef<[u8]>) -> Self {
        Self(encoded(|out| out.bytes(bytes.as_ref())))
    }

    /// A list.
    pub fn list(items: impl IntoIterator<Item: Into<Self>>) -> Self {
        let items: Vec<Self> = items.into_iter().map(Into::into).collect();
        Self(encoded(|out| {
            out.list(&items, |out, item| out.raw(&item.0))
        }))
    }

    /// A map, whose entries keep their order.
    pub fn map<K: Into<Self>, V: Into<Self>>(entries: impl IntoIterator<Item = (K, V)>) -> Self {
        let entries: Vec<_> = entries.into_iter().collect();
        Self(encoded(|out| {
            out.map(entries.len());
            for (key, value) in entries {
                out.raw(&key.into().0);
                out.raw(&value.into().0);
            }
        }))
    }
}

impl From<&str> for Metadatum {
    fn from(text: &str) -> Self {
        Self(encoded(|out| out.text(text)))
    }
}

impl From<String> for Metadatum {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Metadatum {
            fn from(value: $integer) -> Self {
                Self(encoded(|out| out.int(value)))
            }
        }
    )*};
}
from_integers!(i8, i16, i32, i64, u8, u16, u32, u64);

/// Prints CBOR's diagnostic notation.
impl fmt::Debug for Metadatum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", minicbor::display(&self.0))
    }
}
