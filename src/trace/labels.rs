//! Hashes, credentials and references, written by the names that the test's author gave them.

use std::collections::{BTreeMap, HashMap};

use super::Invalid;
use super::wildcard::ANY;
use crate::files::excerpt;
use crate::types::{Credential, KeyHash, OutRef, ScriptHash, TxId, names};

/// The two-way table behind a trace's `names`.
#[derive(Default)]
pub(crate) struct Labels {
    hashes: BTreeMap<String, Box<[u8]>>,
    /// `None` keeps a hash in hex, whatever another test in this process has called it.
    labels: HashMap<Box<[u8]>, Option<String>>,
    uses: HashMap<String, u64>,
    /// Whether a hash that is new here takes the name that reports have for it.
    learning: bool,
}

impl Labels {
    pub(super) fn learning() -> Self {
        Self {
            learning: true,
            ..Self::default()
        }
    }

    /// Takes a trace's names, and gives them to reports too.
    pub(crate) fn read(table: &BTreeMap<String, String>) -> Result<Self, Invalid> {
        let mut all = Self::default();
        for (label, digits) in table {
            let hash: Box<[u8]> = from_hex(digits)?.into();
            names::register(&hash, name_in(label));
            all.labels.insert(hash.clone(), Some(label.clone()));
            all.hashes.insert(label.clone(), hash);
        }
        Ok(all)
    }

    pub(super) fn table(&self) -> BTreeMap<String, String> {
        self.hashes
            .iter()
            .map(|(label, hash)| (label.clone(), hex::encode(hash)))
            .collect()
    }

    /// Settles how `hash` is written, unless that is settled.
    pub(super) fn settle(&mut self, hash: &[u8], name: Option<&str>) {
        if self.labels.contains_key(hash) {
            return;
        }
        let label = name.map(|name| {
            let uses = self.uses.entry(name.into()).or_default();
            *uses += 1;
            let is_hex = name.len() >= 56 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
            let ambiguous = *uses > 1 || is_hex || name == ANY || name_in(name) != name;
            let label = if ambiguous {
                format!("{name}~{uses}")
            } else {
                name.into()
            };
            self.hashes.insert(label.clone(), hash.into());
            label
        });
        self.labels.insert(hash.into(), label);
    }

    fn learn(&mut self, hash: &[u8]) {
        if self.learning
            && let Some(name) = names::name_of(hash)
        {
            self.settle(hash, Some(&name));
        }
    }

    /// Learns the names of the hashes and addresses anywhere in `cbor`.
    pub(super) fn learn_from(&mut self, cbor: &[u8]) {
        const SHORT_BYTE_STRING: u8 = 0x58;
        for start in (0..cbor.len()).filter(|&start| cbor[start] == SHORT_BYTE_STRING) {
            let Some((&length, rest)) = cbor[start + 1..].split_first() else {
                break;
            };
            match (length, rest.get(..length.into())) {
                (28 | 32, Some(hash)) => self.learn(hash),
                (29 | 57, Some(address)) => {
                    address[1..].chunks(28).for_each(|hash| self.learn(hash))
                }
                _ => {}
            }
        }
    }

    pub(super) fn write(&mut self, hash: impl AsRef<[u8]>) -> String {
        let hash = hash.as_ref();
        self.learn(hash);
        self.labels
            .get(hash)
            .cloned()
            .flatten()
            .unwrap_or_else(|| hex::encode(hash))
    }

    pub(crate) fn hash<const N: usize>(&self, text: &str) -> Result<[u8; N], Invalid> {
        let bytes = self
            .hashes
            .get(text)
            .map(|hash| hash.to_vec())
            .or_else(|| hex::decode(text).ok());
        bytes
            .and_then(|bytes| bytes.try_into().ok())
            .ok_or_else(|| {
                format!(
                    "\"{}\" is neither {N} bytes in hex nor their entry in \"names\"",
                    excerpt(text)
                )
            })
    }

    pub(super) fn write_credential(&mut self, credential: Credential) -> String {
        match credential {
            Credential::Key(hash) => format!("key:{}", self.write(hash)),
            Credential::Script(hash) => format!("script:{}", self.write(hash)),
        }
    }

    pub(super) fn credential(&self, text: &str) -> Result<Credential, Invalid> {
        match text.split_once(':') {
            Some(("key", hash)) => Ok(KeyHash(self.hash(hash)?).into()),
            Some(("script", hash)) => Ok(ScriptHash(self.hash(hash)?).into()),
            _ => Err(format!(
                "expected key:NAME or script:NAME, found \"{}\"",
                excerpt(text)
            )),
        }
    }

    pub(super) fn write_out_ref(&mut self, OutRef { tx_id, index }: OutRef) -> String {
        format!("{}#{index}", self.write(tx_id))
    }

    pub(super) fn out_ref(&self, text: &str) -> Result<OutRef, Invalid> {
        let parts = text
            .rsplit_once('#')
            .and_then(|(id, index)| Some((id, index.parse().ok()?)));
        let (id, index) =
            parts.ok_or_else(|| format!("expected NAME#INDEX, found \"{}\"", excerpt(text)))?;
        Ok(OutRef {
            tx_id: TxId(self.hash(id)?),
            index,
        })
    }
}

/// The label without the number that tells it from others.
fn name_in(label: &str) -> &str {
    match label.rsplit_once('~') {
        Some((name, number)) if number.parse::<u64>().is_ok() => name,
        _ => label,
    }
}

pub(super) fn from_hex(text: &str) -> Result<Vec<u8>, Invalid> {
    hex::decode(text).map_err(|error| format!("\"{}\" is not hex: {error}", excerpt(text)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_reads_back_as_its_own_hash() {
        let hex_like = "ab".repeat(28);
        let names = ["a", "a", "a~2", "a~2", "*", "", "x#1", "key:a", &hex_like];
        let mut labels = Labels::default();
        let written: Vec<_> = (0..)
            .zip(names)
            .map(|(byte, name)| {
                labels.settle(&[byte; 28], Some(name));
                labels.write([byte; 28])
            })
            .collect();
        for ((byte, label), name) in (0..).zip(&written).zip(names) {
            assert_eq!((labels.hash(label), name_in(label)), (Ok([byte; 28]), name));
        }
        assert_eq!(labels.hash(&hex_like), Ok([0xab; 28]));
    }
}
