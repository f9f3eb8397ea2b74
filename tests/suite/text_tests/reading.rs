//! Reading a file: its mistakes, its encodings and its limits.

use proptest::prelude::{ProptestConfig, any, proptest};
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn a_file_with_no_transaction_fails() {
    for source in [
        "",
        "// nothing\n",
        "account alice holding 5 ada\nassert alice holds 5 ada",
    ] {
        assert_mistake(source, 1, "the file has no transaction");
    }
}

#[test]
fn nothing_is_dropped_without_a_word() {
    for (lines, line, mention) in [
        ("chekc: absent", 10, "did you mean `check:`?"),
        ("CHECK: absent", 10, "did you mean `check:`?"),
        ("check absent", 10, "write `check:`"),
        ("// check: absent", 10, "a directive in a comment"),
        ("fee 1 ada // not: fee", 10, "a directive in a comment"),
        ("check:", 10, "checks nothing"),
        ("check: /x*/", 10, "checks nothing"),
        ("not: /(/", 10, "not a regular expression"),
        ("not: {{seler}}", 10, "did you mean `seller`?"),
        ("wait 1 s\ncheck: absent", 11, "no log to look at"),
        ("wait 1 s\nexpect failure", 11, "none is open"),
        ("expect failure now", 10, "expected `of`"),
        (
            "budget cpu 1 mem 1\nbudget cpu 999_999_999 mem 999_999",
            11,
            "already states the budget",
        ),
        (
            "expect failure\nexpect accepted",
            11,
            "another line expects",
        ),
        ("expect no trace \"paid\"", 6, "built without traces"),
        ("given bare at market", 10, "market takes a datum"),
        ("but", 10, "tests nothing"),
        ("tx", 10, "tests nothing"),
        (
            "but\nwithout signer seller\nexpect failure",
            11,
            "no signer seller",
        ),
        ("but\nchange output 0 holding 50 ada", 11, "as it was"),
        (
            "but\nchange redeemer of lot to 5\nexpect failure",
            11,
            "malformed(..)",
        ),
    ] {
        assert_mistake(&format!("{BUY}{lines}"), line, mention);
    }
}

#[test]
fn a_mistake_shows_its_place_and_a_suggestion() {
    for (right, wrong, line, column, suggestion) in [
        ("spend", "spned", 7, 3, "did you mean `spend`?"),
        ("Buy", "Buyy", 7, 18, "did you mean `Buy`?"),
        ("price:", "prise:", 4, 33, "did you mean `price`?"),
        ("to seller", "to seler", 8, 17, "did you mean `seller`?"),
        ("pay 50 ada", "pay 50 aad", 8, 10, "did you mean `ada`?"),
        ("pay 50 ada", "pay 50", 8, 7, "`5 ada`"),
        ("before", "befor", 9, 9, "did you mean `before`?"),
        ("script market", "script markt", 3, 8, "market"),
        (" with Buy", "", 7, 3, "add `with` and the redeemer"),
        ("1_500 s", "1_500_500 ms", 9, 3, "slot"),
        (
            "plutus.json",
            "absent.json",
            1,
            11,
            "from this file's folder",
        ),
    ] {
        let source = BUY.replace(right, wrong);
        let failure = run(&source).unwrap_err();
        assert_eq!(
            (failure.line(), failure.column()),
            (Some(line), Some(column)),
            "{failure}"
        );
        let place = format!("test.scenario:{line}:{column}");
        assert_mentions(
            &failure,
            &[&place, source.lines().nth(line - 1).unwrap(), suggestion],
        );
    }
    assert_mistake(
        &format!("version 2\n{BUY}"),
        1,
        "this release reads up to 1",
    );
}

#[test]
fn advice_is_in_the_files_own_language() {
    let both = BUY.replace(
        "tx buy",
        "given other at market with datum listing\ntx\nspend other with Delist",
    );
    for (source, advice) in [
        (format!("{both}expect failure"), "`expect failure of ..`"),
        (
            format!("{BUY}pay 1 market.\"A\" to seller"),
            "a `given` that holds it",
        ),
        (
            format!("{BUY}paid by seller"),
            "`account NAME holding AMOUNT`",
        ),
        (
            format!("{BUY}tx\nvalid from 1 h"),
            "`wait until 3600000 ms`",
        ),
    ] {
        assert_mentions(&run(source).unwrap_err(), &[advice]);
    }
}

#[test]
fn line_ends_tabs_and_a_byte_order_mark_change_nothing() {
    let folder = Folder::new();
    for source in [
        format!("{BUY}check: passed /^ +fee.*lovelace$/\n"),
        format!("{BUY}check: absent\n"),
    ] {
        let result = |bytes: &[u8]| {
            folder
                .test(bytes)
                .run()
                .map(|report| report.log().map(String::from))
        };
        let (clean, saved) = (
            result(source.as_bytes()),
            format!(
                "\u{feff}{}",
                source
                    .replace(' ', "\t")
                    .replace("^\t", "^ ")
                    .replace('\n', "\r\n")
            ),
        );
        assert_eq!(clean.is_ok(), source.contains("passed"), "{clean:?}");
        assert_eq!(result(saved.as_bytes()), clean);
        assert_eq!(
            result(
                &saved
                    .encode_utf16()
                    .flat_map(u16::to_le_bytes)
                    .collect::<Vec<_>>()
            ),
            clean
        );
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let nested = |depth| {
        format!(
            "{BUY}pay to seller with datum {}1{}",
            "[".repeat(depth),
            "]".repeat(depth)
        )
    };
    run(nested(32)).unwrap();
    assert_mistake(&nested(33), 10, "32 deep");
    assert_mistake(&nested(400_000), 10, "32 deep");
    assert_mentions(
        &run(format!("{BUY}{}", " ".repeat(1 << 20))).unwrap_err(),
        &["limit of 1 MiB"],
    );
    assert_mistake(
        &format!("{BUY}fee {}", "9".repeat(1_001)),
        10,
        "1000 digits",
    );
    assert_mistake(
        &format!("{BUY}check: {}", "a".repeat(4_097)),
        10,
        "4096 bytes",
    );
    assert_mistake(
        &format!("{BUY}{}", "signed by seller\n".repeat(50_000)),
        1_006,
        "1000 lines",
    );
    assert_mistake(
        &format!("{BUY}{}", "not: absent\n".repeat(201)),
        210,
        "200 `not:` patterns",
    );
    let doubling: String = (0..60)
        .map(|n| format!("let v{} = [v{n}, v{n}]\n", n + 1))
        .collect();
    assert_mistake(&format!("let v0 = 1\n{doubling}{BUY}"), 16, "1 MiB");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_garbled_file_gets_a_verdict_or_a_place(swaps in any::<[(Index, Index); 2]>()) {
        let fixture = include_str!("../../fixtures/version-1.scenario");
        let blueprint = std::path::absolute("tests/contracts/fixtures/plutus.json").unwrap();
        let fixture = fixture.replace("\"../contracts/fixtures/plutus.json\"", &format!("{blueprint:?}"));
        let mut words: Vec<_> = fixture.split_inclusive([' ', '\n', '(', '.', '#']).collect();
        for (to, from) in swaps {
            let to = to.index(words.len());
            words[to] = *from.get(&words);
        }
        if let Err(failure) = run(words.concat()) {
            assert!(failure.line().is_some(), "{failure}");
        }
    }
}
