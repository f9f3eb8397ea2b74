use plutus_test::files::MAX_FILE_SIZE;
use plutus_test::types::{Budget, CostModel, Language, Params, Ratio};

use super::{assert_refused, file, saved_again};

// One set of parameters in every format. No two numbers are equal, so a mix-up shows.
const CLI: &str = include_str!("samples/params-cli.json");
const BLOCKFROST: &str = include_str!("samples/params-blockfrost.json");
const OGMIOS: &str = include_str!("samples/params-ogmios.json");
const CBOR: &str = include_str!("samples/params.hex");

fn read(text: impl AsRef<[u8]>) -> Result<Params, plutus_test::files::FileError> {
    Params::from_bytes(text.as_ref())
}

fn with_model(language: &str, model: &str) -> String {
    CLI.replace(
        r#""PlutusV1": [100, 200, -300]"#,
        &format!(r#""{language}": {model}"#),
    )
}

#[test]
fn every_format_gives_the_same_parameters() {
    let params = read(CLI).unwrap();
    assert_eq!((params.fee_per_byte, params.fee_fixed), (44, 155_381));
    assert_eq!(params.prices.cpu, Ratio::new(721, 10_000_000));
    assert_eq!(
        params.max_tx_units,
        Budget {
            cpu: 9_007_199_254_740_993,
            mem: 14_000_000
        }
    );
    assert_eq!(
        params.cost_models.get(Language::V1),
        Some(&CostModel::new([100, 200, -300]))
    );
    assert_eq!(params.cost_models.get(Language::V2), None);
    for sample in [CLI, BLOCKFROST, OGMIOS, CBOR]
        .into_iter()
        .flat_map(saved_again)
    {
        assert_eq!(Params::load(&sample).as_ref(), Ok(&params));
    }
    assert_eq!(
        read(hex::decode(CBOR.replace('\n', "")).unwrap()),
        Ok(params)
    );
}

#[test]
fn written_parameters_are_cardano_clis_and_read_back() {
    let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    let mut params = read(CLI).unwrap();
    assert_eq!(json(&params.to_json()), json(CLI));
    params.prices.mem = Ratio::new(1, 3);
    assert_eq!(read(params.to_json()), Ok(params));
}

#[test]
fn named_costs_are_placed_by_name() {
    let named = r#"{"addInteger-cpu-arguments-intercept": 100, "addInteger-cpu-arguments-slope": 200,
        "addInteger-memory-arguments-intercept": -300}"#;
    let numbered = r#"{"2": -300, "0": 100, "1": 200}"#;
    for model in [named, numbered] {
        for sample in saved_again(&with_model("PlutusV1", model)) {
            assert_eq!(Params::load(&sample), read(CLI));
        }
    }
}

#[test]
fn an_unknown_cost_is_placed_only_by_an_order_that_the_others_confirm() {
    let (first, second) = (
        "addInteger-cpu-arguments-intercept",
        "addInteger-cpu-arguments-slope",
    );
    let model = |members: String| read(with_model("PlutusV1", &format!("{{{members}}}")));
    assert_eq!(
        model(format!(r#""{first}": 100, "{second}": 200, "new": -300"#)),
        read(CLI)
    );
    assert_refused(
        model(format!(r#""new": -300, "{second}": 200, "{first}": 100"#)),
        "not in the ledger's order",
    );
    assert_refused(model(format!(r#""{second}": 200"#)), "cost number 0");
}

#[test]
fn an_unknown_protocol_version_is_refused() {
    for major in [8, 12] {
        let words = format!("protocol version {major} is not supported");
        assert_refused(
            read(CLI.replace(r#""major": 10"#, &format!(r#""major": {major}"#))),
            &words,
        );
        let cbor = CBOR
            .replace('\n', "")
            .replace("820a01", &format!("82{major:02x}01"));
        assert_refused(read(cbor), &words);
    }
}

#[test]
fn an_error_names_the_file_the_place_and_the_cause() {
    let sample = file("{\"txFeePerByte\": 44,\n \"protocolVersion\": {\"major\": \"ten\"}}");
    assert_eq!(
        Params::load(&sample).unwrap_err().to_string(),
        format!(
            "{}: at protocolVersion.major (line 2, column 31): expected a whole number, found \"ten\"",
            sample.path().display()
        )
    );
}

#[test]
fn bad_content_is_refused_with_its_cause() {
    for (content, words) in [
        (
            CLI.replace("\"maxTxSize\"", "\"maxTxSise\""),
            "\"maxTxSize\" is missing",
        ),
        (CLI.replace("155381", "-1"), "out of range"),
        (CLI.replace("155381", "1.5"), "expected a whole number"),
        (
            CLI.replace("155381", "1, \"txFeeFixed\": 2"),
            "appears twice",
        ),
        (CLI.replace("0.0577", "1e-30"), "expected a fraction"),
        (with_model("Plutus1", "[]"), "the name of a language"),
        (CLI[..100].into(), "this is not JSON"),
        (CBOR[..40].into(), "end too early"),
        (String::new(), "it is empty"),
        ("[]".into(), "expected protocol parameters"),
        (
            r#"{"status_code": 403, "error": "Forbidden"}"#.into(),
            "answered with an error",
        ),
        (
            r#"{"jsonrpc": "2.0", "error": {"code": 2001}}"#.into(),
            "answered with an error",
        ),
    ] {
        assert_refused(read(content), words);
    }
    assert_refused(read(b"{\"caf\xe9\": 1}"), "not UTF-8");
    assert_refused(
        Params::load("no-such.json"),
        "no-such.json: there is no such file in",
    );
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let sample = file("");
    sample.as_file().set_len(MAX_FILE_SIZE + 1).unwrap();
    assert_refused(Params::load(&sample), "limit of 64 MiB");
}
