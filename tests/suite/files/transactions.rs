use plutus_test::files::{load_transaction_cbor, save_transaction_cbor};

use super::{assert_refused, file, saved_again};

/// The fee is not in its shortest form, so encoding it again would change the id.
const BODY: &str = "a300800180021a00000001";

#[test]
fn every_format_gives_the_same_bytes() {
    let hex = format!("84{BODY}a0f5f6");
    let cbor = hex::decode(&hex).unwrap();
    let saved = file("");
    save_transaction_cbor(&saved, &cbor).unwrap();
    let envelope = std::fs::read_to_string(&saved).unwrap();
    let witnessed = envelope.replace("Tx Conway", "Witnessed Tx Conway");
    let texts = [&hex, &envelope, &witnessed];
    for sample in texts
        .into_iter()
        .flat_map(|text| saved_again(text))
        .chain([file(&cbor)])
    {
        assert_eq!(load_transaction_cbor(&sample).as_ref(), Ok(&cbor));
    }
}

#[test]
fn what_is_not_a_transaction_is_named() {
    let load = |text: &str| load_transaction_cbor(file(text));
    assert_refused(load(BODY), "a body without its witnesses");
    assert_refused(load(&format!("84{BODY}a0")), "end too early");
    assert_refused(load(&format!("84{BODY}a0f5f600")), "left over");
    assert_refused(
        load(r#"{"type": "TxWitness ConwayEra", "cborHex": "80"}"#),
        "TxWitness",
    );
    assert_refused(
        load("84a3\n00zz"),
        "at line 2, column 3: expected a hex digit",
    );
}
