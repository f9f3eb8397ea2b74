use plutus_test::files::is_blueprint;
use plutus_test::machine::Program;
use plutus_test::types::{KeyHash, Language, Script, Slot};

use super::{assert_refused, file, saved_again};

const TEXT: &str = "-- Accepts anything.\n(program 1.1.0\n  (lam context (con unit ())))";
const FLAT: &str = "0101002499";
const ONCE: &str = "450101002499";
const TWICE: &str = "46450101002499";

fn script(language: Language) -> Script {
    Script::plutus(language, hex::decode(ONCE).unwrap())
}

fn envelope(cbor: &str) -> String {
    format!(r#"{{"type": "PlutusScriptV3", "description": "", "cborHex": "{cbor}"}}"#)
}

#[test]
fn bare_code_loads_in_the_stated_language_and_in_no_other_way() {
    let binaries = [FLAT, ONCE, TWICE].map(|hex| file(hex::decode(hex).unwrap()));
    let blockfrost = format!(r#"{{"cbor": "{ONCE}"}}"#);
    let texts = [TEXT, FLAT, ONCE, TWICE, &blockfrost];
    for sample in texts.into_iter().flat_map(saved_again).chain(binaries) {
        assert_eq!(
            Script::load(&sample, Some(Language::V2)),
            Ok(script(Language::V2))
        );
        assert_eq!(
            hex::encode(Program::load(&sample).unwrap().to_flat().unwrap()),
            FLAT
        );
        assert_refused(Script::load(&sample, None), "state the language");
    }
}

#[test]
fn a_file_that_tells_its_language_is_believed() {
    let hash = script(Language::V3).hash();
    let export = format!(r#"{{"name": "any", "compiledCode": "{ONCE}", "hash": "{hash}"}}"#);
    for sample in [envelope(ONCE), envelope(TWICE), export]
        .iter()
        .flat_map(|text| saved_again(text))
    {
        assert_eq!(Script::load(&sample, None), Ok(script(Language::V3)));
        assert_refused(
            Script::load(&sample, Some(Language::V2)),
            "PlutusV3 script, but PlutusV2",
        );
    }
}

#[test]
fn the_checked_in_contracts_load() {
    let export = Script::load("tests/contracts/fixtures/gcd.json", None).unwrap();
    assert_eq!(export.language(), Some(Language::V3));
    for name in ["spend_v1", "mint_v1", "spend_v2", "mint_v2"] {
        Program::load(format!("tests/contracts/legacy/signed_{name}.uplc")).unwrap();
    }
}

#[test]
fn a_blueprint_is_recognised() {
    let blueprint = "examples/marketplace/plutus.json";
    assert_eq!(is_blueprint(blueprint), Ok(true));
    assert_eq!(is_blueprint(file(envelope(ONCE))), Ok(false));
    assert_refused(Script::load(blueprint, None), "this is a blueprint");
}

#[test]
fn a_native_script_loads_from_json_and_from_cbor() {
    let signer = KeyHash([0xab; 28]);
    let json = format!(
        r#"{{"type": "atLeast", "required": 2, "scripts": [{{"type": "sig", "keyHash": "{signer}"}},
            {{"type": "all", "scripts": [{{"type": "after", "slot": 1}}]}},
            {{"type": "any", "scripts": [{{"type": "before", "slot": 2}}]}}]}}"#
    );
    let cbor = format!("830302838200581c{signer}820181820401820281820502");
    let expected = Script::native(hex::decode(&cbor).unwrap()).unwrap();
    for sample in [&json, &cbor]
        .into_iter()
        .flat_map(|text| saved_again(text))
    {
        assert_eq!(Script::load(&sample, None).as_ref(), Ok(&expected));
        assert_refused(
            Script::load(&sample, Some(Language::V3)),
            "native script, but PlutusV3",
        );
    }
}

#[test]
fn a_long_native_list_is_encoded_as_the_ledger_encodes_it() {
    let encoded =
        |count| hex::encode(Script::any_of(vec![Script::valid_from(Slot(1)); count]).as_bytes());
    assert_eq!(encoded(23), format!("820297{}", "820401".repeat(23)));
    assert_eq!(encoded(24), format!("82029f{}ff", "820401".repeat(24)));
}

#[test]
fn bad_scripts_are_refused_with_their_cause() {
    let deep = format!(
        "{}{}",
        r#"{"type": "all", "scripts": ["#.repeat(101),
        "]}".repeat(101)
    );
    let wrong_hash = format!(
        r#"{{"compiledCode": "{ONCE}", "hash": "{}"}}"#,
        "00".repeat(28)
    );
    for (text, words) in [
        (envelope("464501010024"), "cut short"),
        (envelope(""), "no bytes"),
        (
            envelope(ONCE).replace("PlutusScriptV3", "Tx ConwayEra"),
            "Tx ConwayEra",
        ),
        (wrong_hash, "not the hash of the code"),
        (deep, "more than 100 deep"),
        (
            r#"{"type": "sig", "keyHash": "abcd"}"#.into(),
            "a hash of 28 bytes",
        ),
    ] {
        assert_refused(Script::load(file(text), None), words);
    }
    let unfinished = file(envelope("43010100"));
    assert_refused(
        Script::load(&unfinished, None),
        &unfinished.path().display().to_string(),
    );
}
