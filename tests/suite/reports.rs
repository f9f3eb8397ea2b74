//! Coverage, mutants, profiles and budgets of recorded tests.

use std::fs;

use plutus_test::analysis::{Check, Fate, Kind, Recording, Report, Stack, Status};
use plutus_test::ledger::Depth;
use plutus_test::prelude::*;
use tempfile::TempDir;

use crate::contracts::*;

const PAID_ENOUGH: &str = "tx.outputs[_].lovelace >= datum.price";

type Test = (&'static str, Scenario);

fn record(tests: impl IntoIterator<Item = Test>) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, scenario) in tests {
        let trace = crate::traces::record(|env| drop(env.run(scenario)));
        save(&folder, name, &trace);
    }
    folder
}

fn save(folder: &TempDir, name: &str, trace: &str) {
    let mut trace: serde_json::Value = trace.parse().unwrap();
    trace["test"] = name.into();
    let file = format!("{}.trace.json", hex::encode(name));
    fs::write(folder.path().join(file), trace.to_string()).unwrap();
}

fn report_of(folders: &[&TempDir]) -> Report {
    let recording = Recording::load(folders.iter().map(|folder| folder.path()));
    recording.unwrap().report_with_mutants(|_, _| {})
}

fn report(tests: impl IntoIterator<Item = Test>) -> Report {
    report_of(&[&record(tests)])
}

#[track_caller]
fn check<'r>(report: &'r Report, action: &str, text: &str) -> &'r Check {
    let mut checks = report.validators.iter().flat_map(|each| &each.checks);
    let found = checks.find(|check| check.text.contains(text) && check.actions == [action]);
    found.unwrap_or_else(|| panic!("no {text:?} in {:#?}", report.validators))
}

fn survivors(report: &Report, action: &str, text: &str) -> Vec<String> {
    let mutants = report.validators.iter().flat_map(|each| &each.mutants);
    let of_check =
        mutants.filter(|mutant| mutant.check.contains(text) && mutant.actions == [action]);
    of_check
        .filter(|mutant| mutant.is_gap())
        .map(|mutant| mutant.change.clone())
        .collect()
}

fn buys() -> Vec<Test> {
    let late = buy(PRICE).but(|s| s.valid_before(Time::from_secs(2_001)));
    let untagged = buy(PRICE).but(|s| s.edit_output(0, Output::without_datum));
    vec![
        ("pays", buy(PRICE)),
        ("late", late.expect_failure()),
        ("untagged", untagged.expect_failure()),
    ]
}

fn underpaying() -> Test {
    let lowered = buy(PRICE).but(|s| s.edit_output(0, |paid| paid.lovelace(PRICE - 1)));
    ("underpays", lowered.expect_failure())
}

#[test]
fn a_missing_underpayment_test_shows_in_coverage_and_mutants() {
    let (others, underpayment) = (record(buys()), record([underpaying()]));

    let without = report_of(&[&others]);
    assert_eq!(
        check(&without, "spend Buy", PAID_ENOUGH).status,
        Status::NeverFailed
    );
    assert_eq!(
        survivors(&without, "spend Buy", PAID_ENOUGH),
        ["always True", "looser by one"]
    );
    assert_mentions(&without, &[PAID_ENOUGH]);

    let with = report_of(&[&others, &underpayment]);
    assert_eq!(
        check(&with, "spend Buy", PAID_ENOUGH).status,
        Status::BothWays
    );
    assert!(survivors(&with, "spend Buy", PAID_ENOUGH).is_empty());
    assert!(!with.to_string().contains(PAID_ENOUGH));
    assert_eq!(with.coverage.hit, without.coverage.hit + 1);
    let noticed = Fate::Noticed {
        by: "underpays".into(),
    };
    assert!(
        with.validators[0]
            .mutants
            .iter()
            .any(|mutant| mutant.fate == noticed)
    );
}

#[test]
fn a_search_passing_over_the_change_does_not_test_the_payee() {
    let tested = |tests| check(&report(tests), "spend Buy", "datum.seller").status;
    assert_eq!(tested(vec![underpaying()]), Status::NeverFailed);
    let to_stranger = Output::to(key("stranger"))
        .lovelace(PRICE)
        .datum(lot().out_ref());
    let misdirected = buy(PRICE).but(|s| s.replace_output(0, to_stranger));
    assert_eq!(
        tested(vec![("misdirected", misdirected.expect_failure())]),
        Status::BothWays
    );
}

#[test]
fn one_callers_tests_do_not_cover_a_shared_helper_for_another() {
    let signed = |action| {
        Scenario::new()
            .spend(&lot(), action)
            .signed_by(key("seller"))
    };
    let by_stranger =
        signed(Action::Delist).but(|s| s.without_signer(key("seller")).signed_by(key("stranger")));
    let reprice = signed(Action::Reprice(PRICE)).output(market().output(listing()));
    let report = report([
        ("stranger", by_stranger.expect_failure()),
        ("reprices", reprice),
    ]);

    let signature = "tx.signers[_] == datum.seller";
    assert_eq!(
        check(&report, "spend Delist", signature).status,
        Status::BothWays
    );
    assert_eq!(
        check(&report, "spend Reprice", signature).status,
        Status::NeverFailed
    );
    assert!(survivors(&report, "spend Delist", signature).is_empty());
    assert_eq!(
        survivors(&report, "spend Reprice", signature),
        ["always True"]
    );
}

#[test]
fn decoding_and_lookups_are_not_scored_and_unreached_actions_are() {
    let report = report(buys());
    assert_eq!(
        check(&report, "spend Buy", "redeemer has 0 fields").kind,
        Kind::Decoding
    );
    assert_eq!(
        check(&report, "spend Buy", "value.keys[_]").kind,
        Kind::Control
    );
    let market = &report.validators[0];
    let logic = market
        .checks
        .iter()
        .filter(|check| check.kind == Kind::Logic)
        .count();
    assert!(market.coverage.total > logic, "{report}");
    assert_mentions(&report, &["unreached", "redeemer is Buy"]);
}

#[test]
fn instances_of_a_validator_are_reported_as_one() {
    let mint = |organizer| {
        let policy = MARKETPLACE.validator("ticket").param(key(organizer));
        Scenario::new()
            .mint(&policy, "TICKET", 1, ())
            .signed_by(key(organizer))
    };
    let unsigned = mint("b").but(|s| s.without_signer(key("b")).signed_by(key("a")));
    let report = report([("a", mint("a")), ("b", unsigned.expect_failure())]);
    let [ticket] = &report.validators[..] else {
        panic!("{report}")
    };
    assert_eq!(
        (ticket.hashes.len(), ticket.passed, ticket.failed),
        (2, 2, 1)
    );
    assert_eq!(
        survivors(&report, "mint", "== 1"),
        ["always True", ">= for ==", "<= for =="]
    );
    assert_eq!(
        survivors(&report, "mint", "no more items"),
        ["failure removed"]
    );
}

#[test]
fn a_removed_failure_is_noticed_by_the_test_that_needs_it() {
    let two_names = mint_ticket().but(|s| s.mint(&ticket(), "VIP", 1, ()));
    let report = report([("two names", two_names.expect_failure())]);
    assert_eq!(
        check(&report, "mint", "no more items").status,
        Status::BothWays
    );
    assert!(survivors(&report, "mint", "no more items").is_empty());
}

#[test]
fn it_reads_another_compilers_output() {
    let vesting = Blueprint::load("tests/contracts/opshin/plutus.json")
        .unwrap()
        .validator("vesting");
    let grant = Data::constr(
        0,
        [
            key("giver").to_data(),
            key("taker").to_data(),
            9_000.to_data(),
            ada(3).to_data(),
        ],
    );
    let claim = Scenario::new()
        .spend(&vesting.output(grant).given("grant"), Data::unit())
        .signed_by(key("taker"))
        .valid_from(Time::from_secs(9))
        .output(Output::to(key("giver")).lovelace(ada(3)));
    let early = claim.but(|s| s.valid_from(Time::from_secs(8)));
    let report = report([("early", early.expect_failure())]);
    assert_eq!(check(&report, "spend", "tx.validity").kind, Kind::Logic);
    assert_mentions(&report, &["when not (redeemer is constructor 0)"]);
    assert!(!survivors(&report, "spend", "tx.validity.start >=").contains(&"always True".into()));
    assert_eq!(
        check(&report, "spend", "lovelace >=").status,
        Status::NeverFailed
    );
    assert_eq!(
        survivors(&report, "spend", "lovelace >="),
        ["always True", "looser by one"]
    );
}

#[test]
fn a_traced_build_gives_each_check_its_message() {
    let traced = Blueprint::load("examples/marketplace/plutus-traced.json").unwrap();
    let policy = traced.validator("ticket").param(key("organizer"));
    let mint = Scenario::new()
        .mint(&policy, "TICKET", 1, ())
        .signed_by(key("organizer"));
    let report = report([("mints", mint)]);
    assert_eq!(
        check(&report, "mint", "== 1").trace.as_deref(),
        Some("quantity == 1 ? False")
    );
}

#[test]
fn a_run_without_an_expectation_notices_nothing() {
    let folder = record([("pays", buy(PRICE))]);
    save(
        &folder,
        "looks",
        &crate::traces::record(|env| drop(env.simulate(&buy(PRICE - 1)))),
    );
    let failing = crate::traces::record(|env| drop(env.check(&buy(PRICE - 2), Depth::Run)));
    save(&folder, "fails", &failing);
    let report = report_of(&[&folder]);
    assert_eq!(
        survivors(&report, "spend Buy", PAID_ENOUGH),
        ["always True", "looser by one"]
    );
    assert_mentions(
        &report,
        &["1 test failed, such as fails", "2 runs had no expectation"],
    );
}

#[test]
fn profiles_and_budgets_have_the_units_of_the_run() {
    let folder = record([underpaying(), ("pays", buy(PRICE))]);
    let report = report_of(&[&folder]);
    assert_eq!(report.profiles.len(), 2);
    for (profile, (name, paid)) in report
        .profiles
        .iter()
        .zip([("pays", PRICE), ("underpays", PRICE - 1)])
    {
        let outcome = TestEnvironment::new().simulate(&buy(paid)).unwrap();
        let spent = outcome.budget();
        assert_eq!(profile.test, name);
        assert_eq!(
            profile
                .stacks
                .iter()
                .map(|&Stack { cpu, mem, .. }| Budget { cpu, mem })
                .sum::<Budget>(),
            spent
        );
        assert_eq!(
            profile
                .builtins
                .iter()
                .map(|cost| Budget {
                    cpu: cost.cpu,
                    mem: cost.mem
                })
                .sum::<Budget>(),
            spent
        );
        assert_mentions(
            &profile.cpu_svg(),
            &[
                &format!("total_samples=\"{}\"", spent.cpu),
                "loop over tx.outputs",
            ],
        );
        assert_mentions(
            &profile.mem_svg(),
            &[&format!("total_samples=\"{}\"", spent.mem)],
        );

        let test = report.tests.iter().find(|test| test.name == name).unwrap();
        assert_eq!(
            (test.cpu.used, test.mem.used, test.fee),
            (spent.cpu, spent.mem, outcome.fee())
        );
        assert_eq!(
            test.mem.limit,
            TestEnvironment::new().ledger().params().max_tx_units.mem
        );
    }
}

#[test]
fn markup_in_names_and_traces_stays_text() {
    const MARKUP: &str = "</svg></script><img src=x>&amp;'; 7";
    let program: Program = format!(
        r#"(program 1.0.0 (lam context (force [(force (builtin ifThenElse))
            [(builtin equalsData) context (con data (B #{}))]
            (delay [(force (builtin trace)) (con string "{MARKUP}") (error)])
            (delay (con unit ()))])))"#,
        hex::encode("<img>"),
    )
    .parse()
    .unwrap();
    let policy = Validator::from_script(MARKUP, program.to_script(Language::V3).unwrap());
    let report = report([(MARKUP, Scenario::new().mint(&policy, "A", 1, ()))]);
    assert_eq!(report.validators[0].name, MARKUP);
    assert_eq!(
        report.validators[0].checks[0].trace.as_deref(),
        Some(MARKUP)
    );

    let (page, profile) = (report.to_html(), &report.profiles[0]);
    assert_mentions(&page, &["traces “&lt;/svg&gt;", "<title>&lt;/svg&gt;"]);
    for document in [page, profile.cpu_svg(), profile.mem_svg()] {
        assert!(!document.contains("<img") && !document.contains(">&amp;'"));
        assert_eq!(document.matches("</script>").count(), 1);
        assert_eq!(
            document.matches("</svg>").count(),
            document.matches("<svg").count()
        );
    }
    assert_mentions(
        &profile.cpu_svg(),
        &[&format!("total_samples=\"{}\"", profile.cpu)],
    );
}

#[test]
fn folders_merge_in_any_order_and_count_a_test_once() {
    let (first, second) = (record(buys()), record([underpaying()]));
    let whole = record(buys().into_iter().chain([underpaying()]));
    let json = |folders: &[&TempDir]| serde_json::to_string(&report_of(folders)).unwrap();
    assert_eq!(json(&[&second, &first]), json(&[&whole]));
    assert_eq!(json(&[&first, &whole, &second]), json(&[&whole]));
}

#[test]
fn an_unusable_recording_is_an_error_that_names_the_file() {
    let folder = tempfile::tempdir().unwrap();
    let error = || Recording::load([folder.path()]).err().unwrap();
    assert_mentions(&error(), &["there is no trace in", "PLUTUS_TEST_RECORD"]);
    let mut trace = crate::traces::recorded_buy();
    let last = trace["steps"].as_array_mut().unwrap().last_mut().unwrap();
    last["transaction"]["expect"]["runs"][0]["cpu"] = 1.into();
    fs::write(folder.path().join("b.trace.json"), trace.to_string()).unwrap();
    assert_mentions(&error(), &["b.trace.json", "does not go as recorded"]);
    fs::write(folder.path().join("a.trace.json"), "{").unwrap();
    assert_mentions(&error(), &["a.trace.json"]);
}

#[cfg(feature = "cli")]
#[test]
fn the_command_prints_writes_and_gates() {
    let desk = crate::cli::Desk(record(buys()));
    desk.says(
        0,
        "report . --flame-graphs flames",
        &["untested", PAID_ENOUGH, "report.html"],
    );
    assert_mentions(
        &fs::read_to_string(desk.path("report.html")).unwrap(),
        &["datum.price"],
    );
    assert!(desk.path("flames/01-market-spend-Buy.mem.svg").is_file());

    let json = desk.json(0, "report . --mutants --match late");
    assert_eq!(json["tests"].as_array().unwrap().len(), 1);
    assert_eq!(json["validators"][0]["mutants"][0]["fate"], "survived");

    desk.run(0, "report . --fail-under 10");
    desk.says(1, "report . --fail-under 100", &["which is under 100%"]);
    desk.says(2, "report . --fail-under NaN", &["from 0 to 100"]);
    desk.says(
        2,
        "report . --match nothing",
        &["no recorded test has \"nothing\""],
    );
    desk.says(2, "report missing", &["missing"]);
}
