//! Writing UTxO sets for other tools.

use std::path::Path;

use super::{FileError, envelope, write_atomically};
use crate::types::cbor::{Sink, encoded};
use crate::types::{Datum, DatumHash, Output, Script, Utxo, Value};

/// A UTxO set as `cardano-cli query utxo --output-json` gives it, an entry to a line.
pub fn utxos_to_json(utxos: &[Utxo]) -> String {
    let entry = |utxo: &Utxo| format!("\n  \"{}\": {}", utxo.out_ref, output(&utxo.output));
    format!("{{{}\n}}\n", joined(utxos, entry))
}

/// Saves [`utxos_to_json`].
///
/// # Errors
/// If the file cannot be written.
pub fn save_utxos(path: impl AsRef<Path>, utxos: &[Utxo]) -> Result<(), FileError> {
    write_atomically(path.as_ref(), utxos_to_json(utxos).as_bytes())
}

/// Saves the two files that `aiken tx simulate TX INPUTS OUTPUTS` resolves inputs from: the
/// references, and their outputs in the same order, each as a CBOR array in hex.
///
/// # Errors
/// If a file cannot be written.
pub fn save_utxos_for_aiken(
    inputs: impl AsRef<Path>,
    outputs: impl AsRef<Path>,
    utxos: &[Utxo],
) -> Result<(), FileError> {
    let save = |path: &Path, item: fn(&Utxo) -> Vec<u8>| {
        let cbor = encoded(|out| out.list(utxos, |out, utxo| out.raw(&item(utxo))));
        write_atomically(path, hex::encode(cbor).as_bytes())
    };
    save(inputs.as_ref(), |utxo| utxo.out_ref.to_cbor())?;
    save(outputs.as_ref(), |utxo| utxo.output.to_cbor())
}

fn output(output: &Output) -> String {
    let datum = match &output.datum {
        Datum::None => r#""datumhash": null, "inlineDatum": null, "inlineDatumRaw": null"#.into(),
        Datum::Hash(hash) => {
            format!(r#""datumhash": "{hash}", "inlineDatum": null, "inlineDatumRaw": null"#)
        }
        Datum::Inline(datum) => format!(
            r#""inlineDatum": {}, "inlineDatumRaw": "{}", "inlineDatumhash": "{}""#,
            datum.to_json(),
            hex::encode(datum.as_cbor()),
            DatumHash::of(datum),
        ),
    };
    format!(
        r#"{{"address": "{}", "datum": null, {datum}, "referenceScript": {}, "value": {}}}"#,
        output.address,
        output
            .script
            .as_ref()
            .map_or("null".into(), reference_script),
        value(&output.value),
    )
}

fn reference_script(script: &Script) -> String {
    let (kind, family) = match script.language() {
        None => ("SimpleScript".to_owned(), "SimpleScriptLanguage".to_owned()),
        Some(language) => {
            let kind = format!("PlutusScriptV{}", language as u8);
            (kind.clone(), format!("PlutusScriptLanguage {kind}"))
        }
    };
    let envelope = envelope::to_json(&kind, "", script.as_bytes());
    format!(r#"{{"script": {envelope}, "scriptLanguage": "{family}"}}"#)
}

fn value(value: &Value) -> String {
    let policies = value.tokens.by_policy().map(|tokens| {
        let names = joined(tokens, |(asset, quantity)| {
            format!("\"{}\": {quantity}", hex::encode(&asset.name))
        });
        format!("\"{}\": {{{names}}}, ", tokens[0].0.policy)
    });
    format!(
        "{{{}\"lovelace\": {}}}",
        policies.collect::<String>(),
        value.lovelace
    )
}

fn joined<T>(items: &[T], show: impl Fn(&T) -> String) -> String {
    items.iter().map(show).collect::<Vec<_>>().join(",")
}
