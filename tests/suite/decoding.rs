//! Transactions decode exactly when a node would decode them.

use plutus_test::data::Data;
use plutus_test::tx::Transaction;
use plutus_test::types::{DecodeError, Output, key};

/// Hex in which spaces are ignored and each capital letter stands for a common part.
fn bytes(template: &str) -> Vec<u8> {
    let part = |letter| match letter {
        'H' => format!("581c{}", "01".repeat(28)),
        'G' => format!("581c{}", "02".repeat(28)),
        'T' => format!("5820{}", "03".repeat(32)),
        'A' => format!("581d60{}", "01".repeat(28)),
        'R' => format!("581de0{}", "01".repeat(28)),
        'S' => format!("5840{}", "04".repeat(64)),
        digit => digit.to_string(),
    };
    hex::decode(
        template
            .replace(' ', "")
            .chars()
            .map(part)
            .collect::<String>(),
    )
    .unwrap()
}

fn decode(template: &str) -> Result<Transaction, DecodeError> {
    Transaction::from_cbor(&bytes(template), 11)
}

fn with_field(field: &str) -> Result<Transaction, DecodeError> {
    decode(&format!("84 a4 0080 0180 0200 {field} a0 f5 f6"))
}

fn with_output(output: &str) -> Result<Transaction, DecodeError> {
    decode(&format!("84 a3 0080 0181 {output} 0200 a0 f5 f6"))
}

fn with_witness(field: &str) -> Result<Transaction, DecodeError> {
    decode(&format!("84 a3 0080 0180 0200 a1 {field} f5 f6"))
}

fn with_auxiliary(data: &str) -> Result<Transaction, DecodeError> {
    decode(&format!("84 a3 0080 0180 0200 a0 f5 {data}"))
}

/// Each row is an accepted spelling, a refused one beside it, and a part of the refusal.
#[track_caller]
fn check(decode: impl Fn(&str) -> Result<Transaction, DecodeError>, rows: &[(&str, &str, &str)]) {
    for (accepted, refused, cause) in rows {
        assert_eq!(decode(accepted).err(), None, "{accepted}");
        let error = decode(refused).expect_err(refused).to_string();
        assert!(error.contains(cause), "{refused}: {error}");
    }
}

#[test]
fn the_frame_and_the_required_fields() {
    let plain = "84 a3 0080 0180 0200 a0 f5 f6";
    check(
        decode,
        &[
            (
                "9f bf 0200 019fff 00d9010280 ff bfff f4 f6 ff",
                "84 a2 0080 0180 a0 f5 f6",
                "at body.fee: field 2 is missing",
            ),
            (
                "83 a3 0080 0180 0200 a0 f6",
                "83 a3 0080 0180 0200 a0 f5",
                "expected a list of 4",
            ),
            (
                plain,
                "84 a3 0080 0180 0200 a0 f5 f6 00",
                "1 bytes are left over",
            ),
            (plain, "84 a3 0080 0180 0220 a0 f5 f6", "at body.fee"),
            (
                plain,
                "84 a3 00 9bffffffffffffffff",
                "at body.inputs[0]: the bytes end too early",
            ),
        ],
    );
    let error = Transaction::from_cbor(&bytes(plain), 12).unwrap_err();
    assert!(error.to_string().contains("version 12 is not supported"));
}

#[test]
fn optional_collections_cannot_be_empty() {
    for field in [
        "0480", "05a0", "09a0", "0d80", "0e80", "1280", "13a0", "1480", "1600",
    ] {
        assert!(
            with_field(field)
                .unwrap_err()
                .to_string()
                .contains("must be left out"),
            "{field}"
        );
    }
    for field in [
        "0080", "0180", "0280", "0380", "0480", "0580", "05a0", "0680", "0780",
    ] {
        assert!(
            with_witness(field)
                .unwrap_err()
                .to_string()
                .contains("must be left out"),
            "{field}"
        );
    }
}

#[test]
fn the_body_takes_any_order_and_no_repeats() {
    check(
        with_field,
        &[
            ("0300", "0200", "at body.fee: the field appears twice"),
            ("0800", "0600", "no field 6"),
            (
                "0d82 82T01 82T00",
                "0d82 82T00 82T1800",
                "at body.collateral: ",
            ),
            (
                "0d81 82T19ffff",
                "0d81 82T1a00010000",
                "at body.collateral[0]",
            ),
            ("0e d90102 82 G H", "0e82 H H", "appears twice"),
            ("0e d90102 81 H", "0e d90103 81 H", "expected tag 258"),
            ("05a1 R00", "05a2 R00 R01", "appears twice"),
            ("05a1 R00", "05a1 A00", "no reward account"),
            ("0f01", "0f02", "no network 2"),
            (
                "09a2 Ga14001 Ha14001",
                "09a2 Ha14001 Ha1410001",
                "appears twice",
            ),
            (
                "09a1 Ha2 410001 4001",
                "09a1 Ha2 4001 4020",
                "appears twice",
            ),
            (
                "09a1 Ha140 3b7fffffffffffffff",
                "09a1 Ha140 1b8000000000000000",
                "at body.mint: the quantity",
            ),
            (
                "0482 82008200H 82018200H",
                "0482 82008200H 9f008200Hff",
                "certificates[1]: it repeats item 0",
            ),
            ("0481 8304H00", "0481 8405HHT", "no genesis"),
            (
                "13a1 8204H a1 82T00 8202f6",
                "13a1 8204H a0",
                "casts no vote",
            ),
            (
                "13a1 8204H a1 82T00 8202f6",
                "13a1 8205H a1 82T00 8202f6",
                "no voter of kind 5",
            ),
        ],
    );
}

#[test]
fn proposals_keep_to_their_ranges() {
    let with_action = |action: &str| with_field(&format!("1481 84 00 R {action} 8260T"));
    check(
        with_action,
        &[
            ("8301 f6 820c00", "8301 f6 820d00", "major version is 13"),
            (
                "8400 f6 a1 04 19ffff f6",
                "8400 f6 a1 04 1a00010000 f6",
                "update.max_block_header_size",
            ),
            (
                "8400 f6 a1 12 a1 1863 80 f6",
                "8400 f6 a1 0e 820a00 f6",
                "no field 14",
            ),
            (
                "8400 f6 a1 09 d81e820201 f6",
                "8400 f6 a1 0a d81e820201 f6",
                "can be at most 1",
            ),
            (
                "8504 f6 80 a0 d81e820001",
                "8504 f6 80 a0 d81e820000",
                "denominator cannot be zero",
            ),
            (
                "8504 f6 80 a0 d81e822021",
                "8504 f6 80 a0 d81e822002",
                "cannot be negative",
            ),
            (
                "8504 f6 80 a0 d81e82c2410102",
                "8504 f6 80 a0 820102",
                "action.threshold",
            ),
        ],
    );
}

#[test]
fn new_outputs_are_strict_where_old_ones_are_pruned() {
    let name = |len: usize| format!("82A 8200 a1Ha1 58{len:02x}{} 01", "00".repeat(len));
    let trailing = format!("82 581e60{}ff 00", "01".repeat(28));
    let pointer = |slot| format!("82 582440{}{slot}0000 00", "01".repeat(28));
    let old = [
        ("82A 8200 a0", "82A 8200 a1Ha0", "has no tokens"),
        ("82A 8200 a1Ha14001", "82A 8200 a1Ha14000", "cannot be zero"),
        ("82A00", &trailing, "1 bytes too long"),
        (
            &pointer("8fffffff7f"),
            &pointer("9080808000"),
            "stake pointer",
        ),
    ];
    check(with_output, &old);
    for (_, output, _) in old {
        let pruned = Output::from_cbor(&bytes(output)).unwrap();
        assert!(with_output(&hex::encode(pruned.to_cbor())).is_ok());
    }
    check(
        with_output,
        &[
            (
                &name(32),
                &name(33),
                "has 33 bytes, and can have at most 32",
            ),
            (
                "82A 8200 a1Ha1401bffffffffffffffff",
                "82A 8200 a1Ha14020",
                "must be from 0",
            ),
            ("9fA00Tff", "84A00TT", "at body.outputs[0]"),
            ("83A00T", "82R00", "found a reward account"),
            (
                "82A00",
                "82 4160 00",
                "outputs[0].address: the address is too short",
            ),
            ("a2 0100 00A", "a1 00A", "outputs[0].value"),
            (
                "a3 00A 0100 02 8201d818 4100",
                "a3 00A 0100 02 8201d818 420000",
                "outputs[0].datum",
            ),
            (
                "a3 00A 0100 03 d818 43820340",
                "a3 00A 0100 03 d818 43820440",
                "no script of kind 4",
            ),
        ],
    );
}

#[test]
fn witnesses_may_repeat_unless_they_are_plutus_scripts() {
    check(
        with_witness,
        &[
            (
                "0082 82TS 82TS",
                "0081 82TT",
                "keys[0].signature: expected 64 bytes, found 32",
            ),
            ("0182 820400 820400", "0782 4100 4100", "appears twice"),
            (
                "0181 9f03 01 9f 820400 ff ff",
                "0181 820600",
                "no native script of kind 6",
            ),
            ("0482 00 00", "0481 f6", "at witnesses.datums[0]"),
            (
                "05bf 9f0000ff 8200820000 ff",
                "05a1 820000 9f00820000ff",
                "a definite list",
            ),
            (
                "0581 84050000820000",
                "0581 84060000820000",
                "no redeemer tag 6",
            ),
            (
                "0581 84000000 82001b7fffffffffffffff",
                "0581 84000000 82001b8000000000000000",
                "the CPU",
            ),
        ],
    );
    for repeated in [
        "0582 84000001820000 84000002820000",
        "05a2 8200008201820000 8200008202820000",
    ] {
        let tx = with_witness(repeated).unwrap();
        assert!(
            tx.witnesses()
                .redeemers
                .iter()
                .map(|kept| &kept.data)
                .eq([&Data::int(2)])
        );
    }
    // One value in two encodings is two datums.
    assert_eq!(
        with_witness("0483 00 1800 00")
            .unwrap()
            .witnesses()
            .datums
            .len(),
        2
    );
}

#[test]
fn auxiliary_data_of_every_era_at_any_depth() {
    check(
        with_auxiliary,
        &[
            (
                "a1 00 5f S ff",
                "a1 00 5f S 4100 ff",
                "metadata.0: a byte string's length is 65",
            ),
            ("a2 0000 0100", "a2 0000 0000", "label 0 appears twice"),
            ("a1 00 bf 0000 0000 ff", "a1 00 bf 00 ff", "metadata.0"),
            ("a1 00 3bffffffffffffffff", "a1 00 c24101", "metadata.0"),
            ("82 a1 00 6161 81820400", "82 a1 00 61ff 80", "metadata.0"),
            ("d90103 a2 0180 048140", "d90103 a1 0580", "no field 5"),
        ],
    );
    let deep = format!("a1 00 {} 00", "81 a100".repeat(50_000));
    assert!(with_auxiliary(&deep).unwrap().auxiliary_data().is_some());
}

#[test]
fn signing_leaves_unusual_bytes_alone() {
    let tx = decode("9f bf 0080 0180 021800 ff bf 04 9f 1800 ff ff f5 f6 ff").unwrap();
    let signed = tx
        .sign_with(&key("ann"))
        .sign_with(&key("bob"))
        .sign_with(&key("ann"));
    let again = Transaction::from_cbor(signed.as_cbor(), 11).unwrap();
    assert_eq!((again.id(), again.size()), (tx.id(), signed.size()));
    assert_eq!(again.witnesses().datums, tx.witnesses().datums);
    let signers = again
        .witnesses()
        .keys
        .iter()
        .map(|witness| witness.key_hash());
    assert!(signers.eq([key("ann").hash(), key("bob").hash()]));
}
