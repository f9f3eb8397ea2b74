//! `*.scenario` files: what passes, and what each kind of failure says.

mod reading;

use std::fs;

use plutus_test::harness::text::{TextFailure, TextReport, TextTest};
use plutus_test::prelude::*;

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
