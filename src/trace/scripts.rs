//! A trace's scripts, stored once each, and the transactions that refer to them.

use std::collections::{BTreeMap, HashMap};

use memchr::memmem;
use serde_json::value::RawValue;

use super::labels::from_hex;
use super::wire::{self, Part};
use super::{Invalid, Labels};
use crate::data::Data;
use crate::files::{MAX_FILE_SIZE, excerpt};
use crate::types::{Language, Script, ScriptHash};
use crate::validator::{Blueprint, Validator};

/// The names and scripts of a trace that is being written or read.
#[derive(Default)]
pub(crate) struct Library {
    pub(crate) labels: Labels,
    scripts: HashMap<ScriptHash, (Script, Option<Validator>)>,
}

impl Library {
    pub(super) fn learning() -> Self {
        Self {
            labels: Labels::learning(),
            ..Self::default()
        }
    }

    pub(crate) fn read(file: &wire::File) -> Result<Self, Invalid> {
        let labels = Labels::read(&file.names)?;
        let interfaces = file
            .blueprints
            .iter()
            .map(|json| Blueprint::from_json(json.get()));
        let interfaces: Vec<_> = interfaces
            .collect::<Result<_, _>>()
            .map_err(|cause| format!("in \"blueprints\": {cause}"))?;
        let mut scripts = HashMap::new();
        for (label, stored) in &file.scripts {
            let entry = read_script(stored, &interfaces)
                .map_err(|cause| format!("in the script \"{}\": {cause}", excerpt(label)))?;
            scripts.insert(ScriptHash(labels.hash(label)?), entry);
        }
        Ok(Self { labels, scripts })
    }

    /// The trace's `scripts` and `blueprints`.
    pub(super) fn tables(&mut self) -> (BTreeMap<String, wire::Script>, Vec<Box<RawValue>>) {
        let mut entries: Vec<_> = self.scripts.iter().collect();
        entries.sort_by_key(|(hash, _)| **hash);
        let mut interfaces = Vec::new();
        let mut scripts = BTreeMap::new();
        for (hash, (script, validator)) in entries {
            let language = script.language().into();
            let validator = validator.as_ref().map(|validator| wire::Validator {
                name: validator.name().into(),
                blueprint: validator
                    .interface_json()
                    .map(|json| (place_of(json, &mut interfaces), validator.title().into())),
                parameters: applied_to(validator)
                    .map(|data| hex::encode(data.as_cbor()))
                    .collect(),
            });
            let code = hex::encode(script.as_bytes());
            scripts.insert(
                self.labels.write(hash),
                wire::Script {
                    language,
                    code,
                    validator,
                },
            );
        }
        let raw = |json: &str| {
            RawValue::from_string(json.trim().into()).expect("a blueprint that was parsed is JSON")
        };
        (scripts, interfaces.into_iter().map(raw).collect())
    }

    /// Stores `script`, and gives its label.
    pub(super) fn add(&mut self, script: &Script) -> String {
        self.scripts
            .entry(script.hash())
            .or_insert_with(|| (script.clone(), None));
        self.labels.write(script.hash())
    }

    /// Stores a validator's script with its names, unless it has some.
    pub(super) fn add_validator(&mut self, validator: &Validator) {
        let Ok(script) = validator.script() else {
            return;
        };
        self.labels.settle(&script.hash().0, Some(validator.name()));
        let (_, known) = self.scripts.entry(script.hash()).or_insert((script, None));
        if known.is_none() {
            applied_to(validator).for_each(|data| self.labels.learn_from(data.as_cbor()));
            *known = Some(validator.clone());
        }
    }

    pub(crate) fn script(&self, label: &str) -> Result<&Script, Invalid> {
        let hash = ScriptHash(self.labels.hash(label)?);
        match self.scripts.get(&hash) {
            Some((script, _)) if script.hash() == hash => Ok(script),
            Some((script, _)) => Err(format!(
                "the code of the script \"{}\" has been changed: its hash is {}, not {hash}",
                excerpt(label),
                script.hash()
            )),
            None => Err(format!(
                "\"{}\" is not among the trace's \"scripts\"",
                excerpt(label)
            )),
        }
    }

    pub(crate) fn validator(&self, hash: ScriptHash) -> Option<&Validator> {
        self.scripts.get(&hash)?.1.as_ref()
    }

    /// Cuts `scripts` out of `cbor`, and stores them.
    pub(super) fn split<'a>(
        &mut self,
        cbor: &[u8],
        scripts: impl Iterator<Item = &'a Script>,
    ) -> Vec<Part> {
        let mut cuts = Vec::new();
        let scripts: BTreeMap<_, _> = scripts.map(|script| (script.hash(), script)).collect();
        for script in scripts
            .into_values()
            .filter(|script| !script.as_bytes().is_empty())
        {
            cuts.extend(memmem::find_iter(cbor, script.as_bytes()).map(|start| (start, script)));
        }
        cuts.sort_by_key(|(start, _)| *start);
        let (mut parts, mut done) = (Vec::new(), 0);
        // A native script may lie inside another.
        for (start, script) in cuts {
            if start >= done {
                parts.push(self.bytes_part(&cbor[done..start]));
                parts.push(Part::Script {
                    script: self.add(script),
                });
                done = start + script.as_bytes().len();
            }
        }
        parts.push(self.bytes_part(&cbor[done..]));
        parts
    }

    fn bytes_part(&mut self, cbor: &[u8]) -> Part {
        self.labels.learn_from(cbor);
        Part::Bytes(hex::encode(cbor))
    }

    pub(crate) fn join(&self, parts: &[Part]) -> Result<Vec<u8>, Invalid> {
        let mut cbor = Vec::new();
        for part in parts {
            match part {
                Part::Bytes(digits) => cbor.extend(from_hex(digits)?),
                Part::Script { script } => cbor.extend(self.script(script)?.as_bytes()),
            }
            if cbor.len() as u64 > MAX_FILE_SIZE {
                return Err(format!(
                    "the transaction is larger than the limit of {} MiB",
                    MAX_FILE_SIZE >> 20
                ));
            }
        }
        Ok(cbor)
    }
}

/// The position of `item` in `list`, to which it is added if need be.
fn place_of<T: PartialEq>(item: T, list: &mut Vec<T>) -> usize {
    list.iter()
        .position(|known| *known == item)
        .unwrap_or_else(|| {
            list.push(item);
            list.len() - 1
        })
}

fn applied_to(validator: &Validator) -> impl Iterator<Item = Data> {
    validator
        .parameters()
        .into_iter()
        .filter_map(|parameter| parameter.value)
}

pub(super) fn read_data(digits: &str) -> Result<Data, Invalid> {
    Data::from_cbor(&from_hex(digits)?).map_err(|error| error.to_string())
}

fn read_script(
    stored: &wire::Script,
    interfaces: &[Blueprint],
) -> Result<(Script, Option<Validator>), Invalid> {
    let code = from_hex(&stored.code)?;
    let script = match stored.language.plutus() {
        None => Script::native(code).map_err(|error| error.to_string())?,
        Some(language) => Script::plutus(language, code),
    };
    let Some(wire::Validator {
        name,
        blueprint,
        parameters,
    }) = &stored.validator
    else {
        return Ok((script, None));
    };
    let unapplied = match blueprint {
        Some((place, title)) => interfaces
            .get(*place)
            .ok_or(format!("there is no blueprint {place}"))?
            .validator(title),
        None => Validator::from_script(name, script.clone()),
    };
    let applied = parameters.iter().try_fold(unapplied, |validator, digits| {
        read_data(digits).map(|data| validator.param(data))
    });
    let validator = applied?.with_script(script.clone());
    Ok((script, Some(validator)))
}

impl From<Option<Language>> for wire::Language {
    fn from(language: Option<Language>) -> Self {
        match language {
            None => Self::Native,
            Some(Language::V1) => Self::V1,
            Some(Language::V2) => Self::V2,
            Some(Language::V3) => Self::V3,
        }
    }
}

impl wire::Language {
    pub(super) fn plutus(self) -> Option<Language> {
        match self {
            Self::Native => None,
            Self::V1 => Some(Language::V1),
            Self::V2 => Some(Language::V2),
            Self::V3 => Some(Language::V3),
        }
    }
}
