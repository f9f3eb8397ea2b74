//! The witness set (`Cardano.Ledger.Alonzo.TxWits`).

use std::ops::Range;

use super::common::{
    Fields, check_units, non_empty, read_units, repeated, settle_each, sort_keeping_last,
    write_units,
};
use super::output::write_bare_script;
use crate::data::Data;
use crate::tx::{BootstrapWitness, KeyWitness, Pointer, Redeemer, WitnessDatum, Witnesses};
use crate::types::cbor::{Decoded, Place, Reader, Sink};
use crate::types::{DatumHash, Language, Purpose, Script, blake2b_256};

const NAMES: [&str; 8] = [
    "keys",
    "native_scripts",
    "bootstrap",
    "plutus_v1_scripts",
    "datums",
    "redeemers",
    "plutus_v2_scripts",
    "plutus_v3_scripts",
];

/// Where the value of each field lies in the witness set's bytes; empty if it is absent.
#[derive(Clone, Default)]
pub(in crate::tx) struct Layout([Range<usize>; NAMES.len()]);

impl Layout {
    pub(in crate::tx) fn datums<'a>(&self, witness_set: &'a [u8]) -> &'a [u8] {
        &witness_set[self.0[4].clone()]
    }

    pub(in crate::tx) fn redeemers<'a>(&self, witness_set: &'a [u8]) -> &'a [u8] {
        &witness_set[self.0[5].clone()]
    }
}

pub(in crate::tx) fn read(input: &mut Reader<'_>) -> Decoded<(Witnesses, Layout)> {
    let (mut witnesses, mut layout) = (Witnesses::default(), Layout::default());
    let base = input.position();
    let name = |key| NAMES.get(usize::from(key)).copied();
    input.fields(name, &[], |input, key| {
        let ((), span) = input.spanned(|input| read_field(input, key, &mut witnesses))?;
        layout.0[usize::from(key)] = span.start - base..span.end - base;
        Ok(())
    })?;
    settle(&mut witnesses)?;
    Ok((witnesses, layout))
}

fn read_field(input: &mut Reader<'_>, key: u8, witnesses: &mut Witnesses) -> Decoded<()> {
    match key {
        0 => witnesses.keys = non_empty(input.set(|input| input.record(2, read_signed))?)?,
        2 => witnesses.bootstrap = non_empty(input.set(read_bootstrap)?)?,
        4 => witnesses.datums = non_empty(input.set(read_datum)?)?,
        5 if input.at_map()? => witnesses.redeemers = non_empty(input.entries(read_entry)?)?,
        5 => witnesses.redeemers = non_empty(input.list(read_listed)?)?,
        _ => witnesses.scripts.extend(non_empty(input.set(|input| {
            let language = match key {
                1 => return Script::read_native(input),
                3 => Language::V1,
                6 => Language::V2,
                _ => Language::V3,
            };
            Ok(Script::plutus(language, input.bytes()?))
        })?)?),
    }
    Ok(())
}

fn read_signed(input: &mut Reader<'_>) -> Decoded<KeyWitness> {
    Ok(KeyWitness {
        key: input.fixed().in_field("key")?,
        signature: input.fixed().in_field("signature")?,
    })
}

fn read_bootstrap(input: &mut Reader<'_>) -> Decoded<BootstrapWitness> {
    input.record(4, |input| {
        Ok(BootstrapWitness {
            signed: read_signed(input)?,
            chain_code: input.bytes()?.into(),
            attributes: input.bytes()?.into(),
        })
    })
}

fn read_datum(input: &mut Reader<'_>) -> Decoded<WitnessDatum> {
    let (data, span) = input.spanned(|input| Ok(Data::decode(input)?))?;
    let hash = DatumHash(blake2b_256(&[&input.input()[span]]));
    Ok(WitnessDatum { hash, data })
}

fn read_listed(input: &mut Reader<'_>) -> Decoded<Redeemer> {
    input.record(4, |input| {
        let pointer = read_pointer(input)?;
        read_redeemer(input, pointer)
    })
}

fn read_entry(input: &mut Reader<'_>) -> Decoded<Redeemer> {
    let pointer = input.record(2, read_pointer)?;
    // Unlike a record, this pair must state its length.
    if input.array()? != Some(2) {
        return Err(input.error("expected a definite list of the data and the units"));
    }
    read_redeemer(input, pointer)
}

fn read_pointer(input: &mut Reader<'_>) -> Decoded<Pointer> {
    let (tag, index) = (input.u8()?, input.u32()?);
    match Purpose::ALL.get(usize::from(tag)) {
        Some(&purpose) => Ok(Pointer { purpose, index }),
        None => Err(input.error(format_args!("there is no redeemer tag {tag}"))),
    }
}

fn read_redeemer(input: &mut Reader<'_>, pointer: Pointer) -> Decoded<Redeemer> {
    Ok(Redeemer {
        pointer,
        data: Data::decode(input)?,
        units: read_units(input).in_field("units")?,
    })
}

pub(in crate::tx) fn settle(witnesses: &mut Witnesses) -> Decoded<()> {
    settle_each(&mut witnesses.redeemers, |redeemer| {
        check_units(redeemer.units)
    })
    .in_field("redeemers")?;
    sort_keeping_last(&mut witnesses.redeemers, |redeemer| redeemer.pointer);
    sort_keeping_last(&mut witnesses.datums, |datum| datum.hash);
    sort_keeping_last(&mut witnesses.bootstrap, BootstrapWitness::key_hash);
    // A repeated native script is tolerated, and a repeated Plutus script is not.
    let scripts = &mut witnesses.scripts;
    scripts.sort_unstable_by_key(Script::hash);
    scripts.dedup_by(|a, b| a == b && a.language().is_none());
    match scripts.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => Err(repeated(&pair[0])).in_field("scripts"),
        None => Ok(()),
    }
}

/// A witness set's bytes, being written.
struct Writer<'a> {
    fields: Fields<'a>,
    layout: Layout,
}

impl Writer<'_> {
    fn field(&mut self, key: u8, present: bool, write: impl FnOnce(&mut Vec<u8>)) {
        if present {
            let out = self.fields.key(key);
            let start = out.len();
            write(out);
            self.layout.0[usize::from(key)] = start..out.len();
        }
    }

    fn keys(&mut self, keys: &[KeyWitness]) {
        self.field(0, !keys.is_empty(), |out| {
            out.set(keys, |out, signed| write_signed(out, 2, signed));
        });
    }

    fn scripts(&mut self, key: u8, all: &[Script], language: Option<Language>) {
        let scripts = all.iter().filter(|script| script.language() == language);
        let count = scripts.clone().count();
        self.field(key, count > 0, |out| {
            out.tag(258);
            out.array(count);
            scripts.for_each(|script| write_bare_script(out, script));
        });
    }
}

/// Encodes settled witnesses.
pub(in crate::tx) fn encode(witnesses: &Witnesses) -> (Vec<u8>, Layout) {
    let Witnesses {
        keys,
        bootstrap,
        scripts,
        datums,
        redeemers,
    } = witnesses;
    let script_bytes: usize = scripts.iter().map(|script| script.as_bytes().len()).sum();
    encode_with(512 + script_bytes, |writer| {
        writer.keys(keys);
        writer.scripts(1, scripts, None);
        writer.field(2, !bootstrap.is_empty(), |out| {
            out.set(bootstrap, |out, witness| {
                write_signed(out, 4, &witness.signed);
                out.bytes(&witness.chain_code);
                out.bytes(&witness.attributes);
            });
        });
        writer.scripts(3, scripts, Some(Language::V1));
        writer.field(4, !datums.is_empty(), |out| {
            out.set(datums, |out, datum| out.raw(datum.data.as_cbor()));
        });
        writer.field(5, !redeemers.is_empty(), |out| {
            out.map(redeemers.len());
            for Redeemer {
                pointer,
                data,
                units,
            } in redeemers
            {
                out.variant(pointer.purpose as u8, 1);
                out.uint(pointer.index);
                out.array(2);
                out.raw(data.as_cbor());
                write_units(out, *units);
            }
        });
        writer.scripts(6, scripts, Some(Language::V2));
        writer.scripts(7, scripts, Some(Language::V3));
    })
}

/// A witness set with other key witnesses, and the bytes of every other field as they were.
pub(in crate::tx) fn replace_keys(
    witness_set: &[u8],
    layout: &Layout,
    keys: &[KeyWitness],
) -> (Vec<u8>, Layout) {
    encode_with(witness_set.len() + 128, |writer| {
        writer.keys(keys);
        for (key, span) in (1..).zip(&layout.0[1..]) {
            writer.field(key, !span.is_empty(), |out| {
                out.raw(&witness_set[span.clone()])
            });
        }
    })
}

fn encode_with(capacity: usize, write: impl FnOnce(&mut Writer<'_>)) -> (Vec<u8>, Layout) {
    let mut out = Vec::with_capacity(capacity);
    let mut writer = Writer {
        fields: Fields::begin(&mut out),
        layout: Layout::default(),
    };
    write(&mut writer);
    let layout = writer.layout;
    (out, layout)
}

/// Opens a record of `len` fields with the key and its signature.
fn write_signed(out: &mut Vec<u8>, len: usize, signed: &KeyWitness) {
    out.array(len);
    out.bytes(&signed.key);
    out.bytes(&signed.signature);
}
