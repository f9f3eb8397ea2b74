use plutus_test::data::Data;
use plutus_test::files::{self, load_utxos, load_utxos_with_scripts};
use plutus_test::types::{
    Address, Asset, DatumHash, Language, NetworkId, OutRef, Output, Script, ScriptHash, Slot, TxId,
    Utxo, key,
};

use super::{assert_refused, file, saved_again};

const POLICY: ScriptHash = ScriptHash([0xbe; 28]);
const TX_ID: TxId = TxId([0xad; 32]);

fn script() -> Script {
    Script::plutus(Language::V3, hex::decode("450101002499").unwrap())
}

fn address() -> Address {
    Address::from(key("alice")).on(NetworkId::Mainnet)
}

fn datum() -> Data {
    Data::constr(0, [Data::int(42)])
}

fn expected() -> Vec<Utxo> {
    let at = |index| OutRef {
        tx_id: TX_ID,
        index,
    };
    let rich = Output::to(address())
        .lovelace(5)
        .token(Asset::new(POLICY, "JAM"), u64::MAX);
    vec![
        rich.datum(datum())
            .reference_script(script())
            .given_at(at(0)),
        Output::to(address())
            .lovelace(7)
            .datum_by_hash(datum())
            .given_at(at(1)),
    ]
}

fn filled(template: &str) -> String {
    (template.replace("ADDRESS", &address().to_string()))
        .replace("TX_ID", &TX_ID.to_string())
        .replace("POLICY", &POLICY.to_string())
        .replace("DATUM_HASH", &DatumHash::of(&datum()).to_string())
        .replace("SCRIPT_HASH", &script().hash().to_string())
}

const CLI: &str = r#"{
  "TX_ID#0": {"address": "ADDRESS", "datum": null, "inlineDatumhash": "DATUM_HASH",
    "inlineDatum": {"constructor": 0, "fields": [{"int": 42}]}, "inlineDatumRaw": "d87981182a",
    "referenceScript": {"script": {"type": "PlutusScriptV3", "cborHex": "46450101002499"}},
    "value": {"POLICY": {"4a414d": 18446744073709551615}, "lovelace": 5}},
  "TX_ID#1": {"address": "ADDRESS", "datumhash": "DATUM_HASH", "inlineDatum": null,
    "referenceScript": null, "value": {"lovelace": 7}}}"#;

const OGMIOS: &str = r#"{"jsonrpc": "2.0", "result": [
  {"transaction": {"id": "TX_ID"}, "index": 0, "address": "ADDRESS", "datum": "d87981182a",
   "value": {"ada": {"lovelace": 5}, "POLICY": {"4a414d": 18446744073709551615}},
   "script": {"language": "plutus:v3", "cbor": "450101002499"}},
  {"transaction": {"id": "TX_ID"}, "index": 1, "address": "ADDRESS", "datumHash": "DATUM_HASH",
   "value": {"ada": {"lovelace": 7}}}]}"#;

const BLOCKFROST: [&str; 2] = [
    r#"{"tx_hash": "TX_ID", "output_index": 0, "address": "ADDRESS", "data_hash": "DATUM_HASH",
      "inline_datum": "d87981182a", "reference_script_hash": "SCRIPT_HASH", "amount": [
      {"unit": "lovelace", "quantity": "5"},
      {"unit": "POLICY4a414d", "quantity": "18446744073709551615"}]}"#,
    r#"{"tx_hash": "TX_ID", "output_index": 1, "address": "ADDRESS", "data_hash": "DATUM_HASH",
      "inline_datum": null, "collateral": false, "amount": [{"unit": "lovelace", "quantity": "7"}]}"#,
];

#[test]
fn every_format_gives_the_same_set() {
    let [rich, plain] = BLOCKFROST;
    let pledged = plain.replace("false", "true").replace(": 1,", ": 0,");
    let unborn = plain.replace("false", "true").replace(": 1,", ": 2,");
    let pairs = expected()
        .into_iter()
        .flat_map(|utxo| [utxo.out_ref.to_cbor(), utxo.output.to_cbor()]);
    let cbor: Vec<u8> = [0xa2].into_iter().chain(pairs.flatten()).collect();
    let texts = [
        CLI.to_owned(),
        CLI.replace(r#", "inlineDatumRaw": "d87981182a""#, ""),
        OGMIOS.to_owned(),
        format!("[{rich}, {plain}, {rich}]"),
        format!(
            r#"{{"hash": "TX_ID", "inputs": [{pledged}, {rich}], "outputs": [{plain}, {unborn}]}}"#
        ),
        hex::encode(&cbor),
        files::utxos_to_json(&expected()),
    ];
    for sample in texts
        .iter()
        .flat_map(|text| saved_again(&filled(text)))
        .chain([file(&cbor)])
    {
        let mut utxos = load_utxos_with_scripts(&sample, &[script()]).unwrap();
        utxos.sort_by_key(Utxo::out_ref);
        assert_eq!(utxos, expected());
        assert_eq!(utxos[0].output.address.to_string(), address().to_string());
    }
}

#[test]
fn a_script_given_by_hash_has_to_be_supplied() {
    let sample = file(filled(&format!("[{}]", BLOCKFROST[0])));
    assert_refused(
        load_utxos(&sample),
        &filled("script SCRIPT_HASH is given only by its hash"),
    );
}

#[test]
fn a_native_reference_script_is_saved_and_loaded() {
    let output = Output::to(address())
        .lovelace(1)
        .reference_script(Script::valid_from(Slot(9)));
    let (sample, utxos) = (file(""), vec![output.given("lock")]);
    files::save_utxos(&sample, &utxos).unwrap();
    assert_eq!(load_utxos(&sample), Ok(utxos));
}

#[test]
fn the_files_for_aiken_are_two_arrays_in_step() {
    let (inputs, outputs, utxos) = (file(""), file(""), expected());
    files::save_utxos_for_aiken(&inputs, &outputs, &utxos).unwrap();
    let read = |path| std::fs::read_to_string(path).unwrap();
    assert_eq!(read(&inputs), filled("82825820TX_ID00825820TX_ID01"));
    let [first, second] = [0, 1].map(|index| hex::encode(utxos[index].output.to_cbor()));
    assert_eq!(read(&outputs), format!("82{first}{second}"));
}

#[test]
fn bad_entries_are_refused_with_their_cause() {
    for (text, words) in [
        (CLI.replace("42}", "43}"), "differs from \"inlineDatum\""),
        (CLI.replace("615", "616"), "out of range"),
        (CLI.replace("4a414d", "JAM"), "at most 32 bytes, in hex"),
        (
            CLI.replace("4a414d", &"ab".repeat(33)),
            "at most 32 bytes, in hex",
        ),
        (CLI.replace("ADDRESS", "addr1oops"), "address (line 2"),
        (
            CLI.replace("#1", "#65536"),
            "a transaction id, # and an index",
        ),
        (
            CLI.replace("\"lovelace\": 7", ""),
            "the lovelace is missing",
        ),
        (CLI.replace("V3", "V4"), "Plutus V1, V2 or V3"),
        (
            OGMIOS.replace("\"index\": 1", "\"index\": 0"),
            "two different outputs",
        ),
        (
            OGMIOS.replace("\"cbor\"", "\"json\""),
            "--include-script-cbor",
        ),
        ("[{}]".into(), "expected a UTxO"),
    ] {
        assert_refused(load_utxos(file(filled(&text))), words);
    }
}
