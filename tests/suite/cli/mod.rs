//! The `plutus-test` command, as a user runs it.

#[cfg(unix)]
mod disk;
mod tx;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use plutus_test::prelude::*;
use serde_json::{Value as Json, json};

use crate::contracts::*;
use crate::traces::{record, recorded_buy};

/// A folder to work in.
pub(crate) struct Desk(pub(crate) tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn with_marketplace() -> Self {
        let desk = Self::new();
        desk.write(
            "plutus.json",
            fs::read("examples/marketplace/plutus.json").unwrap(),
        );
        desk
    }

    /// The exported files of `scenario`, and its outcome.
    fn with_export(mut env: TestEnvironment, scenario: Scenario) -> (Self, Outcome) {
        let (desk, outcome) = (Self::new(), env.run(scenario));
        env.export(&outcome, desk.0.path()).unwrap();
        (desk, outcome)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_plutus-test"));
        command
            .current_dir(&self.0)
            .args(line.split(' ').map(|word| word.replace('␣', " ")));
        command
            .env_remove("PLUTUS_TEST_RECORD")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    /// What it prints, on both streams. `␣` is a space inside an argument.
    #[track_caller]
    pub(crate) fn run(&self, status: i32, line: &str) -> String {
        let ran = self.command(line).output().unwrap();
        let printed = String::from_utf8([ran.stdout, ran.stderr].concat()).unwrap();
        assert_eq!(ran.status.code(), Some(status), "{line}\n{printed}");
        assert!(!printed.contains('\u{1b}'), "{printed:?}");
        printed
    }

    #[track_caller]
    pub(crate) fn says(&self, status: i32, line: &str, mentions: &[&str]) {
        assert_mentions(&self.run(status, line), mentions);
    }

    #[track_caller]
    pub(crate) fn json(&self, status: i32, line: &str) -> Json {
        self.run(status, &format!("{line} --json")).parse().unwrap()
    }
}

const ADD: &str =
    "(program 1.0.0 (lam x [(builtin addInteger) (con integer 1) [(builtin unIData) x]]))";

#[test]
fn eval_takes_every_form_of_program_and_argument() {
    let (desk, program) = (Desk::new(), ADD.parse::<Program>().unwrap());
    let cbor = hex::encode(program.to_script(Language::V3).unwrap().as_bytes());
    desk.write("a.uplc", ADD);
    desk.write("a.flat", program.to_flat().unwrap());
    desk.write("a.hex", format!("{}\r\n", cbor.to_uppercase()));
    desk.write(
        "a.plutus",
        json!({ "type": "PlutusScriptV3", "cborHex": cbor }).to_string(),
    );
    desk.write("a.json", json!({ "preamble": { "plutusVersion": "v3" }, "validators": [{ "title": "a.a.mint", "compiledCode": cbor }] }).to_string());
    desk.write("five.json", r#"{"int": 5}"#);

    let Budget { cpu, mem } = TestEnvironment::new().call(&program, (5,)).budget;
    let expected = json!({ "ok": true, "cpu": cpu, "mem": mem, "result": "(con integer 6)", "traces": [], "error": null, "because": null });
    for file in [
        "a.uplc",
        "a.flat",
        "a.hex",
        "a.plutus",
        "a.json",
        "a.json --validator a",
    ] {
        assert_eq!(
            desk.json(0, &format!("eval {file} --arg 05")),
            expected,
            "{file}"
        );
    }
    for argument in [r#"{"int":5}"#, "five.json", "(con␣data␣(I␣5))"] {
        assert_eq!(
            desk.json(0, &format!("eval a.uplc --arg {argument}")),
            expected,
            "{argument}"
        );
    }
    desk.says(2, "eval a.plutus --plutus v2", &["holds a PlutusV3 script"]);
    desk.says(
        0,
        "eval a.uplc --plutus v1",
        &["PlutusV1", "waits for another --arg"],
    );
}

#[test]
fn eval_tells_a_failure_from_bad_input() {
    let desk = Desk::with_marketplace();
    desk.write("fails.uplc", r#"(program 1.1.0 (force [(force (builtin trace)) (con string "no\ESC[2J") (delay (error))]))"#);
    desk.write(
        "endless.uplc",
        "(program 1.1.0 [(lam x [x x]) (lam x [x x])])",
    );
    desk.write("cut.uplc", "(program 1.1.0 (lam x");
    let failed = desk.json(1, "eval fails.uplc");
    assert_eq!(
        (&failed["ok"], &failed["result"], &failed["traces"]),
        (&json!(false), &Json::Null, &json!(["no\u{1b}[2J"]))
    );
    desk.says(1, "eval fails.uplc", &["FAIL", "traces    no"]);
    desk.write("int.uplc", "(program 1.1.0 (builtin unIData))");
    let because = "because   argument_0 is [], expected an integer";
    desk.says(1, "eval int.uplc --arg 80", &[because]);
    desk.says(
        1,
        "eval endless.uplc --budget 1000000,10000",
        &["the budget ran out"],
    );
    desk.says(2, "eval cut.uplc", &["cut.uplc"]);
    desk.says(2, "eval absent.uplc", &["no such file"]);
    desk.says(
        2,
        "eval fails.uplc --arg 42",
        &["argument 1", "digits are CBOR in hex"],
    );
    desk.says(2, "eval plutus.json", &["--validator: market, ticket"]);
}

#[test]
fn run_reports_each_test_and_the_totals() {
    let (desk, mut trace) = (Desk::with_marketplace(), recorded_buy());
    desk.says(2, "run .", &["there is no test in .", ".trace.json"]);
    desk.says(2, "run absent", &["absent"]);
    trace["test"] = json!("honest\u{1b}[2J");
    desk.write("a/honest.trace.json", trace.to_string());
    let budget = TestEnvironment::new().run(buy(PRICE)).budget();
    desk.says(
        0,
        "run . a --evaluator both",
        &[
            "PASS honest",
            &budget.to_string(),
            "1 test: 1 passed",
            "agreed on 1 run; 0 not compared",
        ],
    );

    trace["test"] = json!("changed");
    trace["steps"][1]["transaction"]["expect"]["runs"][0]["mem"] = json!(1);
    desk.write("b/changed.trace.json", trace.to_string());
    desk.says(
        1,
        "run .",
        &[
            "FAIL changed",
            "step 2",
            "runs[0].mem: recorded 1",
            "1 passed, 1 failed",
        ],
    );
    let all = desk.json(1, "run .");
    assert_eq!(
        (
            &all["tests"][0]["cpu"],
            &all["tests"][1]["ok"],
            &all["failed"]
        ),
        (&json!(budget.cpu), &json!(false), &json!(1))
    );
    desk.says(0, "run . --match honest", &["1 test"]);
    desk.says(2, "run . --match nothing", &["selects none of 2 tests"]);

    desk.write("c/cut.trace.json", "{\"version\": 1,");
    desk.says(
        2,
        "run .",
        &["ERROR", "cut.trace.json", "line 1", "1 could not be run"],
    );
    desk.says(2, "run plutus.json", &["not a trace"]);
    let unknown = desk
        .command("run a")
        .env("PLUTUS_TEST_EVALUATOR", "neither")
        .output()
        .unwrap();
    assert_eq!(unknown.status.code(), Some(2));
}

#[test]
fn run_takes_text_tests_and_records_them() {
    let desk = Desk::with_marketplace();
    let mint = "blueprint \"plutus.json\"\naccount organizer\nscript ticket with organizer\n\
                tx\nmint 1 ticket.\"TICKET\" with ()\n";
    desk.write(
        "good.scenario",
        format!("{mint}signed by organizer\ngolden"),
    );
    desk.write("unsigned.scenario", mint);
    desk.write("misspelt.scenario", format!("{mint}expcet failure"));
    let budget = TestEnvironment::new().run(mint_ticket()).budget();
    let passed = format!("PASS ./good.scenario   {budget}");

    desk.says(1, "run good.scenario", &["there is no good.golden yet"]);
    desk.says(
        0,
        "run . --match good --update",
        &[&passed, "wrote ./good.golden"],
    );
    desk.says(
        0,
        "run good.scenario --log --evaluator both",
        &["tx 1: accepted", "agreed on 1 run"],
    );
    desk.says(
        2,
        "run .",
        &[
            &passed,
            "ERROR ./misspelt",
            "FAIL ./unsigned",
            "1 passed, 1 failed, 1 could not be run",
        ],
    );
    let failed = &desk.json(1, "run unsigned.scenario")["tests"][0];
    assert!(
        failed["ok"] == false && failed["cpu"].as_u64() > Some(0),
        "{failed}"
    );

    fs::remove_file(desk.path("good.golden")).unwrap();
    let variables = [
        ("PLUTUS_TEST_RECORD", "traces"),
        ("PLUTUS_TEST_EVALUATOR", "both"),
        ("PLUTUS_TEST_GOLDEN", "update"),
    ];
    let ran = desk
        .command("run good.scenario")
        .envs(variables)
        .output()
        .unwrap();
    assert_mentions(
        &String::from_utf8_lossy(&ran.stdout),
        &["wrote good.golden", "agreed on 1 run"],
    );
    desk.says(
        0,
        "run traces",
        &[&format!("PASS good.scenario   {budget}")],
    );
}

#[test]
fn a_closed_pipe_changes_no_verdict() {
    let desk = Desk::new();
    desk.write("a.uplc", ADD);
    for (status, line) in [
        (0, "eval a.uplc"),
        (1, "eval a.uplc --arg 40 --json"),
        (0, "--help"),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = desk
            .command(line)
            .stdout(writer)
            .stderr(Stdio::piped())
            .output()
            .unwrap();
        assert_eq!(
            (ran.status.code(), &ran.stderr[..]),
            (Some(status), &[][..]),
            "{line}"
        );
    }
}

#[test]
fn export_names_the_steps_and_writes_one() {
    let desk = Desk::new();
    desk.write(
        "two.trace.json",
        record(|env| {
            drop((
                env.run(mint_ticket()),
                env.run(buy(PRICE).valid_before(Time::from_secs(9))),
            ))
        }),
    );
    desk.says(
        2,
        "export two.trace.json out",
        &["--step N, from 1 to 4; transactions: 2, 4"],
    );
    desk.says(
        2,
        "export two.trace.json --step 0 out",
        &["there is no step 0"],
    );
    desk.says(
        0,
        "export two.trace.json --step 4 my␣files",
        &["aiken tx simulate 'my files/tx.hex'", "--zero-time 0"],
    );
    desk.run(
        0,
        "tx my␣files/tx.json --utxos my␣files/utxos.json --network test",
    );
    desk.says(
        0,
        "export two.trace.json --step 3 state",
        &["no transaction"],
    );
}

#[test]
fn init_writes_a_crate_and_overwrites_nothing() {
    let desk = Desk::with_marketplace();
    let read = |name| fs::read_to_string(desk.path(name)).unwrap();
    desk.says(
        0,
        "init a --blueprint plutus.json",
        &["3 starting scenarios for 2 validators"],
    );
    assert_mentions(
        &read("a/Cargo.toml"),
        &[
            concat!("plutus-test = \"", env!("CARGO_PKG_VERSION")),
            "opt-level = 2",
        ],
    );
    assert_mentions(
        &read("a/tests/validators.rs"),
        &[
            r#"mod app = "../plutus.json""#,
            "app::Action::Buy",
            "#[ignore",
        ],
    );
    desk.run(
        0,
        "init b --blueprint plutus.json --git https://example.com/a\"b",
    );
    assert_mentions(
        &read("b/Cargo.toml"),
        &[r#"{ git = "https://example.com/a\"b" }"#],
    );

    desk.write("c/tests/validators.rs", "mine");
    desk.says(2, "init c --blueprint plutus.json", &["already exists"]);
    assert_eq!(
        (
            read("c/tests/validators.rs"),
            desk.path("c/Cargo.toml").exists()
        ),
        ("mine".into(), false)
    );
    desk.says(2, "init d --blueprint a/Cargo.toml", &["cannot load"]);
    desk.says(
        2,
        "init d --blueprint plutus.json --path c",
        &["has no Cargo.toml"],
    );
    assert!(!desk.path("d").exists());
}
