//! `*.scenario` files: what passes, and what each kind of failure says.

use std::fs;

use plutus_test::harness::text::{TextFailure, TextReport, TextTest};
use plutus_test::prelude::*;
use proptest::prelude::{ProptestConfig, any, proptest};
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::contracts::*;

/// Nine lines that pass.
const BUY: &str = "\
blueprint \"plutus.json\"
account operator, seller
script market with operator
let listing = Listing { seller, price: 50 ada, expires: 2_000 s }
given lot at market with datum listing
tx buy
  spend lot with Buy
  pay 50 ada to seller with datum lot
  valid before 1_500 s
";

/// A folder with the marketplace's blueprints.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for name in ["plutus.json", "plutus-traced.json"] {
            fs::copy(
                format!("examples/marketplace/{name}"),
                folder.path().join(name),
            )
            .unwrap();
        }
        Self(folder)
    }

    fn test(&self, source: impl AsRef<[u8]>) -> TextTest {
        let path = self.0.path().join("test.scenario");
        fs::write(&path, source).unwrap();
        TextTest::new(path).with_log()
    }
}

fn run(source: impl AsRef<[u8]>) -> Result<TextReport, TextFailure> {
    Folder::new().test(source).run()
}

/// The file is well written, and fails at `line`.
#[track_caller]
fn assert_mismatch(source: &str, line: usize, mentions: &[&str]) {
    let failure = run(source).expect_err(source);
    assert_eq!(
        (failure.is_mismatch(), failure.line()),
        (true, Some(line)),
        "{failure}"
    );
    assert_mentions(&failure, mentions);
}

#[track_caller]
fn assert_mistake(source: &str, line: usize, mention: &str) {
    let failure = run(source).expect_err(source);
    assert_eq!(
        (failure.is_mismatch(), failure.line()),
        (false, Some(line)),
        "{failure}"
    );
    assert_mentions(&failure, &[mention]);
}

#[test]
fn a_buy_is_the_same_transaction_as_in_rust() {
    let (in_text, in_rust) = (run(BUY).unwrap(), TestEnvironment::new().run(buy(PRICE)));
    assert_eq!(in_text.outcomes()[0].tx().id(), in_rust.tx().id());
    assert_eq!(in_text.budget(), in_rust.budget());
}

#[test]
fn the_version_1_fixture_passes_and_fails_each_purpose() {
    let report = TextTest::new("tests/fixtures/version-1.scenario")
        .run()
        .unwrap();
    for purpose in Purpose::ALL {
        for fails in [false, true] {
            let mut runs = report.outcomes().iter().flat_map(Outcome::runs);
            assert!(
                runs.any(|run| run.pointer().purpose == *purpose && run.error().is_some() == fails),
                "{purpose}"
            );
        }
    }
}

#[test]
fn the_manuals_test_passes_with_the_manuals_log() {
    let manual = fs::read_to_string("docs/text-tests.md").unwrap();
    let blocks: Vec<_> = (manual.split("```text\n").skip(1))
        .map(|rest| rest.split_once("```").unwrap().0)
        .collect();
    assert_eq!(run(blocks[0]).unwrap().log(), Some(blocks[1]));
    run(format!("{BUY}{}", blocks[2])).unwrap();
}

#[test]
fn an_unexpected_failure_fails_the_file() {
    let underpaid = BUY.replace("pay 50", "pay 49");
    let mentions = [
        "the transaction to be accepted",
        "market/spend(lot#0) rejected it",
        "`expect failure`",
    ];
    assert_mismatch(&underpaid, 6, &mentions);
    assert_mismatch(&format!("{underpaid}check: rejected"), 6, &mentions);
    assert_mismatch(&format!("{BUY}but\nwithout output 0"), 10, &mentions);
    assert!(run(&underpaid).unwrap_err().budget().cpu > 0);
}

#[test]
fn each_expectation_can_fail() {
    for (line, mention) in [
        ("expect failure", "to reject the transaction"),
        ("expect budget exhausted", "to run out of budget"),
        ("expect result other than unit", "other than unit"),
        ("expect refused for MinAda", "refuse it for MinAda"),
        ("expect trace \"paid\"", "built without traces"),
        ("budget cpu 1 mem 1", "at most cpu 1"),
        ("waive MinAda", "remove `waive MinAda`"),
        ("assert seller holds 49 ada", "seller to hold 49 ada"),
        (
            "assert seller holds 1 market.\"A\" among others",
            "a difference of",
        ),
        ("assert lot is unspent", "lot#0 to be unspent"),
        ("assert buy#0 is spent", "to have been spent"),
    ] {
        assert_mismatch(&format!("{BUY}{line}"), 10, &[mention]);
    }
    let refused = format!("{BUY}but\nchange output 0 holding 1 lovelace\nexpect failure");
    assert_mismatch(&refused, 12, &["the ledger refused it", "MinAda"]);
}

#[test]
fn directives_match_in_order() {
    let with = |lines: &str| format!("{BUY}{lines}");
    run(with(
        "check: accepted {{market}} {{lot}}\nnot: accepted\ncheck: \"to {{seller}}\"",
    ))
    .unwrap();
    assert_mismatch(
        &with("check: accepted nowhere"),
        10,
        &["nothing in the log matches", ":10:17", "searched from here"],
    );
    assert_mismatch(
        &with("check: fee\ncheck: accepted"),
        11,
        &["patterns match in order"],
    );
    assert_mismatch(
        &with("check: {{operator}}"),
        10,
        &["nothing in the log matches"],
    );
    assert_mismatch(
        &with("not: absent passed"),
        10,
        &["what this `not:` forbids", "found here"],
    );
    assert_mismatch(
        &with("check: accepted\nnot: Buy\ncheck: fee"),
        11,
        &["forbids"],
    );
    assert_mismatch(
        &with("but\nwithout output 0\nexpect failure\ncheck: accepted"),
        13,
        &["nothing in the log"],
    );
    assert_mismatch(&with("whole log\nnot: {{seller}}"), 11, &["forbids"]);
}

#[test]
fn a_capture_carries_over_to_later_transactions() {
    let source = format!("{BUY}check: /cpu (?<cost>[\\d,]+)/\nbut\n");
    run(format!(
        "{source}change output 0 holding 51 ada\ncheck: {{{{cost}}}}"
    ))
    .unwrap();
    assert_mismatch(
        &format!("{source}without output 0\nexpect failure\ncheck: {{{{cost}}}}"),
        14,
        &["nothing in the log"],
    );
}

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
fn a_golden_log_is_written_only_on_request() {
    let (folder, source) = (Folder::new(), format!("{BUY}golden"));
    let golden = folder.0.path().join("test.golden");
    assert_mentions(
        &folder.test(&source).run().unwrap_err(),
        &["test.golden yet", "PLUTUS_TEST_GOLDEN=update"],
    );
    folder
        .test(format!("{source}\nassert lot is unspent"))
        .updating_golden()
        .run()
        .unwrap_err();
    assert!(!golden.exists());

    let written = folder.test(&source).updating_golden().run().unwrap();
    assert_eq!(written.updated_golden(), Some(&*golden));
    fs::write(
        &golden,
        format!("\u{feff}{}", written.log().unwrap().replace('\n', "\r\n")),
    )
    .unwrap();
    assert_eq!(folder.test(&source).run().unwrap().updated_golden(), None);
    let changed = folder
        .test(source.replace("pay 50", "pay 51"))
        .run()
        .unwrap_err();
    assert_mentions(
        &changed,
        &[
            "-   output    0 to seller, 50 ada",
            "+   output    0 to seller, 51 ada",
        ],
    );
    assert_mistake(
        &format!("{BUY}golden \"plutus.json\""),
        10,
        "ends in `.golden`",
    );
}

#[test]
fn a_rejection_says_why_and_its_cause_can_be_expected() {
    let underpaid = BUY.replace("pay 50", "pay 49");
    assert_mismatch(&underpaid, 6, &["because", "datum.price"]);
    run(format!("{underpaid}expect cause \"datum.price\"")).unwrap();
    assert_mismatch(
        &format!("{underpaid}expect cause \"datum.price\", \"expires\""),
        10,
        &["not for this cause"],
    );
    assert_mismatch(
        &format!("{BUY}expect cause \"datum.price\""),
        10,
        &["accepted it"],
    );
}

#[test]
fn a_traced_build_gives_traces_and_no_units() {
    let plain = BUY.replace("pay 50", "pay 49") + "expect failure\n";
    let traced = plain.replace(
        "\"plutus.json\"",
        "\"plutus.json\" traced \"plutus-traced.json\"",
    );
    let report = run(format!(
        "{traced}expect trace \"seller_paid\"\nexpect no trace \"ends_before\"\ncheck: trace seller_paid"
    ));
    assert_eq!(report.unwrap().budget(), run(plain).unwrap().budget());
    assert_mismatch(
        &format!("{traced}expect no trace \"seller_paid\""),
        11,
        &["no trace containing"],
    );
}

#[test]
fn attacks_fail_a_flawed_sale_unless_allowed() {
    let blueprint = std::path::absolute("examples/audit/plutus.json").unwrap();
    let sale = |validator: &str, lines: &str| {
        format!(
            "blueprint {blueprint:?}\naccount seller\nscript shop = {validator}\n\
             given lot at shop with datum Lot {{ seller, price: 50 ada }}\n\
             tx buy\nspend lot with Buy\npay 50 ada to seller with datum lot\n{lines}"
        )
    };
    let sound = run(sale("sale", "attack")).unwrap();
    assert!(
        sound
            .audits()
            .any(|(name, audit)| name == "buy" && audit.total().rejected > 0)
    );
    let found = ["redirect-payment", "add `allow RedirectPayment because"];
    assert_mismatch(&sale("sale_any_payee", "attack"), 8, &found);
    for name in ["redirect-payment", "RedirectPayment"] {
        let allowed = format!("attack\nallow {name} because \"a gift\"");
        run(sale("sale_any_payee", &allowed)).unwrap();
        assert_mismatch(&sale("sale", &allowed), 9, &["remove this line"]);
    }
    assert_mistake(
        &sale("sale", "allow add-dust because \"why\""),
        8,
        "add an `attack` line",
    );
    assert_mistake(
        &sale("sale", "attack\nallow add-dsut because \"why\""),
        9,
        "did you mean `add-dust`?",
    );
    assert_mistake(
        &sale("sale", "tx\npay 5 ada to seller\nattack"),
        10,
        "some attack to apply",
    );
}

#[test]
fn a_payer_spends_its_givens() {
    let source = "account alice, bob, carol\n\
                  given savings at alice holding 10 ada\ngiven purse at bob holding 10 ada\n\
                  tx gift\npaid by alice\npay 5 ada to carol\ncheck: input {{savings}}\n\
                  but\npaid by bob\ncheck: input {{purse}}\n\
                  assert alice holds 5 ada - fee(gift)\nassert bob holds 10 ada";
    run(source).unwrap();
}

#[test]
fn a_rebuilt_blueprint_is_followed() {
    let folder = Folder::new();
    let before = folder.test(BUY).run().unwrap().budget();
    fs::copy(
        folder.0.path().join("plutus-traced.json"),
        folder.0.path().join("plutus.json"),
    )
    .unwrap();
    assert_ne!(folder.test(BUY).run().unwrap().budget(), before);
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
        let fixture = include_str!("../fixtures/version-1.scenario");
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
