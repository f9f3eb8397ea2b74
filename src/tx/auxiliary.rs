//! Metadata and the scripts that travel with it (`Cardano.Ledger.Alonzo.TxAuxData`).

use std::sync::Arc;

use super::Metadata;
use crate::types::cbor::{Decoded, Place, Reader, Sink, at_most, encoded};
use crate::types::{Hash32, Language, Script, blake2b_256};

const TAG: u64 = 259;
const NAMES: [&str; 5] = [
    "metadata",
    "native_scripts",
    "plutus_v1_scripts",
    "plutus_v2_scripts",
    "plutus_v3_scripts",
];

/// What a transaction carries outside its body and witnesses. No script sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AuxiliaryData {
    cbor: Arc<[u8]>,
    hash: Hash32,
    scripts: Vec<Script>,
}

impl AuxiliaryData {
    /// The limits on metadata are checked when a transaction is assembled.
    pub(crate) fn from_metadata(metadata: &Metadata) -> Self {
        let cbor = encoded(|out| {
            out.tag(TAG);
            out.map(1);
            out.uint(0_u8);
            metadata.write(out);
        });
        Self::new(&cbor, Vec::new())
    }

    fn new(cbor: &[u8], scripts: Vec<Script>) -> Self {
        Self {
            cbor: cbor.into(),
            hash: Hash32(blake2b_256(&[cbor])),
            scripts,
        }
    }

    /// The hash that the body must state.
    pub fn hash(&self) -> Hash32 {
        self.hash
    }

    /// Its scripts, which must be well formed but witness nothing.
    pub fn scripts(&self) -> &[Script] {
        &self.scripts
    }

    /// Its bytes in the transaction.
    pub fn as_cbor(&self) -> &[u8] {
        &self.cbor
    }

    pub(super) fn read(input: &mut Reader<'_>) -> Decoded<Self> {
        let (scripts, span) = input.spanned(read_scripts)?;
        Ok(Self::new(&input.input()[span], scripts))
    }

    pub(super) fn check(&self) -> Decoded<()> {
        Reader::whole(&self.cbor, read_scripts).map(drop)
    }
}

/// Reads the form of any era, and keeps only the scripts.
fn read_scripts(input: &mut Reader<'_>) -> Decoded<Vec<Script>> {
    let mut scripts = Vec::new();
    let mut field = |input: &mut Reader<'_>, key: u8| {
        if key == 0 {
            return check_metadata(input);
        }
        scripts.extend(input.list(|input| match usize::from(key) {
            1 => Script::read_native(input),
            key => Ok(Script::plutus(Language::ALL[key - 2], input.bytes()?)),
        })?);
        Ok(())
    };
    match input.peek_major()? {
        4 => input.record(2, |input| {
            field(input, 0).in_field(NAMES[0])?;
            field(input, 1).in_field(NAMES[1])
        })?,
        5 => field(input, 0).in_field(NAMES[0])?,
        _ => {
            input.expect_tag(TAG)?;
            input.fields(|key| NAMES.get(usize::from(key)).copied(), &[], field)?;
        }
    }
    Ok(scripts)
}

fn check_metadata(input: &mut Reader<'_>) -> Decoded<()> {
    let (mut left, mut labels) = (input.map()?, foldhash::HashSet::default());
    while input.more(&mut left)? {
        let label = input.u64()?;
        if !labels.insert(label) {
            return Err(input.error(format_args!("label {label} appears twice")));
        }
        check_metadatum(input).or_else(|error| Err(error).in_field(&label.to_string()))?;
    }
    Ok(())
}

/// Reads one value without recursion (`Cardano.Ledger.Metadata`).
fn check_metadatum(input: &mut Reader<'_>) -> Decoded<()> {
    /// A list or map: the items or entries left, and whether it is a map.
    type Open = (Option<u64>, bool);
    let mut open: Vec<Open> = vec![(Some(1), false)];
    while let Some((left, is_map)) = open.last_mut() {
        if !input.more(left)? {
            open.pop();
            continue;
        }
        if *is_map {
            // The key is read now, and its value afterwards.
            open.push((Some(1), false));
        }
        match input.peek_major()? {
            2 => {
                let lens = input.bytes_iter()?.map(|chunk| chunk.map(<[u8]>::len));
                let len = lens.sum::<Result<usize, _>>()?;
                at_most("a byte string's length", len as u64, 64)?;
            }
            3 => {
                let lens = input.str_iter()?.map(|chunk| chunk.map(str::len));
                let len = lens.sum::<Result<usize, _>>()?;
                at_most("a text's length in bytes", len as u64, 64)?;
            }
            4 => open.push((input.array()?, false)),
            5 => open.push((input.map()?, true)),
            _ => drop(input.int()?),
        }
    }
    Ok(())
}
