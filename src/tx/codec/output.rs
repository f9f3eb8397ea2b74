//! Outputs and references to them (`Cardano.Ledger.Babbage.TxOut`).

use super::value;
use crate::data::Data;
use crate::tx::SizedOutput;
use crate::types::cbor::{DecodeError, Decoded, Length, Place, Reader, Sink, encoded};
use crate::types::{
    Address, Datum, DatumHash, KeyHash, Language, NetworkId, Origin, OutRef, Output, Script, TxId,
};

impl OutRef {
    /// Decodes a transaction input.
    ///
    /// # Errors
    /// If the bytes are not exactly one input.
    pub fn from_cbor(cbor: &[u8]) -> Result<Self, DecodeError> {
        Reader::whole(cbor, read_out_ref)
    }

    /// Its encoding as a transaction input.
    pub fn to_cbor(&self) -> Vec<u8> {
        encoded(|out| write_out_ref(out, self))
    }
}

impl Output {
    /// Decodes an entry of the UTxO set, made in any era. What only earlier eras allowed, such as
    /// a zero quantity, is dropped as the ledger drops it.
    ///
    /// # Errors
    /// If the bytes are not exactly one output.
    pub fn from_cbor(cbor: &[u8]) -> Result<Self, DecodeError> {
        let output = Reader::whole(cbor, |input| read(input, Origin::AnyEra))?;
        check(&output)?;
        Ok(output)
    }

    /// Its encoding in a transaction, with an inline datum in the `serialiseData` form.
    pub fn to_cbor(&self) -> Vec<u8> {
        encoded(|out| write(out, self))
    }

    /// The length of [`Self::to_cbor`].
    pub(crate) fn encoded_size(&self) -> usize {
        Length::of(|out| write(out, self))
    }
}

impl SizedOutput {
    /// The output with the size that it has in a transaction that we encode.
    pub(crate) fn new(output: Output) -> Self {
        let size = output.encoded_size();
        Self { output, size }
    }
}

pub(super) fn read_out_ref(input: &mut Reader<'_>) -> Decoded<OutRef> {
    input.record(2, |input| {
        let (tx_id, index) = (TxId(input.fixed()?), input.u16()?);
        Ok(OutRef { tx_id, index })
    })
}

pub(super) fn write_out_ref(out: &mut Vec<u8>, out_ref: &OutRef) {
    out.array(2);
    out.bytes(&out_ref.tx_id.0);
    out.uint(out_ref.index);
}

pub(super) fn read_sized(input: &mut Reader<'_>) -> Decoded<SizedOutput> {
    let (output, span) = input.spanned(|input| read(input, Origin::Conway))?;
    let size = span.len();
    Ok(SizedOutput { output, size })
}

fn read(input: &mut Reader<'_>, origin: Origin) -> Decoded<Output> {
    let read_address = |input: &mut Reader<'_>| Address::decode(input.bytes()?, origin);
    if !input.at_map()? {
        let declared = input.array()?;
        input.expect_len(declared.filter(|len| *len != 3), 2)?;
        let address = read_address(input).in_field("address")?;
        let mut output = Output::to(address).value(value::read(input, origin).in_field("value")?);
        if input.more(&mut declared.map(|len| len - 2))? {
            output.datum = Datum::Hash(DatumHash(input.fixed().in_field("datum")?));
            input.close(declared)?;
        }
        return Ok(output);
    }
    // The address and the value are required, so both are replaced.
    let mut output = Output::to(KeyHash([0; 28])).lovelace(0);
    let name = |key| {
        ["address", "value", "datum", "script"]
            .get(usize::from(key))
            .copied()
    };
    input.fields(name, &[0, 1], |input, key| {
        match key {
            0 => output.address = read_address(input)?,
            1 => output.value = value::read(input, origin)?,
            2 => output.datum = read_datum(input)?,
            _ => output.script = Some(input.nested(read_script)?),
        }
        Ok(())
    })?;
    Ok(output)
}

fn read_datum(input: &mut Reader<'_>) -> Decoded<Datum> {
    input.variant("datum", &[1, 1], |input, kind| match kind {
        0 => Ok(Datum::Hash(DatumHash(input.fixed()?))),
        _ => input.nested(|input| Ok(Datum::Inline(Data::decode(input)?))),
    })
}

fn read_script(input: &mut Reader<'_>) -> Decoded<Script> {
    input.variant("script", &[1; 4], |input, kind| match usize::from(kind) {
        0 => Script::read_native(input),
        kind => Ok(Script::plutus(Language::ALL[kind - 1], input.bytes()?)),
    })
}

pub(super) fn settle(sized: &mut SizedOutput) -> Decoded<()> {
    sized.output.address.default_network(NetworkId::Testnet);
    check(&sized.output)
}

fn check(output: &Output) -> Decoded<()> {
    output.address.check().in_field("address")?;
    value::check_tokens(&output.value.tokens, value::HELD).in_field("value")
}

/// Writes the output and notes the size that it took.
pub(super) fn write_sized(out: &mut Vec<u8>, sized: &mut SizedOutput) {
    let start = out.len();
    write(out, &sized.output);
    sized.size = out.len() - start;
}

/// Uses the shorter list form where it can, as the ledger does.
fn write(out: &mut impl Sink, output: &Output) {
    let has_datum = !matches!(output.datum, Datum::None);
    if output.script.is_none() && !matches!(output.datum, Datum::Inline(_)) {
        out.array(2 + usize::from(has_datum));
        write_address(out, &output.address);
        value::write(out, &output.value);
        if let Datum::Hash(hash) = &output.datum {
            out.bytes(&hash.0);
        }
        return;
    }
    out.map(2 + usize::from(has_datum) + usize::from(output.script.is_some()));
    out.uint(0_u8);
    write_address(out, &output.address);
    out.uint(1_u8);
    value::write(out, &output.value);
    match &output.datum {
        Datum::None => {}
        Datum::Hash(hash) => {
            out.uint(2_u8);
            out.variant(0, 1);
            out.bytes(&hash.0);
        }
        Datum::Inline(datum) => {
            out.uint(2_u8);
            out.variant(1, 1);
            out.tag(24);
            out.bytes(datum.as_cbor());
        }
    }
    if let Some(script) = &output.script {
        out.uint(3_u8);
        out.tag(24);
        out.head(2, Length::of(|out| write_script(out, script)) as u64);
        write_script(out, script);
    }
}

fn write_address(out: &mut impl Sink, address: &Address) {
    out.head(2, Length::of(|out| address.write_bytes(out)) as u64);
    address.write_bytes(out);
}

fn write_script(out: &mut impl Sink, script: &Script) {
    out.variant(script.language().map_or(0, |language| language as u8), 1);
    write_bare_script(out, script);
}

/// A script whose language is told by its place.
pub(super) fn write_bare_script(out: &mut impl Sink, script: &Script) {
    match script.language() {
        Some(_) => out.bytes(script.as_bytes()),
        None => out.raw(script.as_bytes()),
    }
}
