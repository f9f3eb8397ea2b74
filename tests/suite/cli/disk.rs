//! The command, where a file is a pipe or cannot be written to its end.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use crate::contracts::assert_mentions;

/// Makes a write fail after a few kilobytes.
const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 8";

/// Runs shell lines in `folder`, with the command as `$0`, a trace as `$1` and a blueprint as `$2`.
fn shell(folder: &Path, lines: &str) -> Output {
    let inputs = [
        "tests/fixtures/version-1.trace.json",
        "examples/marketplace/plutus.json",
    ];
    Command::new("sh")
        .args(["-c", lines, env!("CARGO_BIN_EXE_plutus-test")])
        .args(inputs.map(|path| fs::canonicalize(path).unwrap()))
        .current_dir(folder)
        .output()
        .unwrap()
}

#[track_caller]
fn assert_refused(ran: &Output, mentions: &[&str]) {
    let printed = [&ran.stdout[..], &ran.stderr].concat();
    assert_mentions(&String::from_utf8_lossy(&printed), mentions);
    assert_eq!(ran.status.code(), Some(2));
}

#[test]
fn a_pipe_is_read_only_if_it_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let run = |lines| shell(folder.path(), lines);
    assert!(run(r#"cat "$1" | "$0" run /dev/stdin"#).status.success());
    let found = run(r#"mkfifo idle.trace.json; "$0" run ."#);
    assert_refused(&found, &["idle.trace.json: it is not an ordinary file"]);
    assert_refused(
        &run(r#""$0" init app --blueprint idle.trace.json"#),
        &["is not a file"],
    );
}

#[test]
fn a_write_that_fails_or_is_killed_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let test = "account ann\n".to_owned() + &"tx\npay to ann\n".repeat(50) + "golden\n";
    fs::write(folder.path().join("gifts.scenario"), test).unwrap();
    for (file, line) in [
        ("params.json", r#""$0" export "$1" --step 8 ."#),
        ("page.html", r#""$0" report "$1" --html page.html"#),
        ("gifts.golden", r#""$0" run gifts.scenario --update"#),
    ] {
        let old = folder.path().join(file);
        fs::write(&old, "old").unwrap();
        let failed = shell(folder.path(), &format!("{FULL_DISK}; {line}"));
        assert_refused(&failed, &[file, "cannot write it"]);
        let killed = shell(
            folder.path(),
            &format!("ulimit -c 0; ulimit -f 8; exec {line}"),
        );
        assert_eq!(killed.status.code(), None);
        assert_eq!(fs::read_to_string(&old).unwrap(), "old");
    }
}

#[test]
fn a_trace_that_cannot_be_written_is_an_error_and_leaves_nothing() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("gift.scenario"),
        "account ann\ntx\npay to ann",
    )
    .unwrap();
    let line = format!(r#"{FULL_DISK}; PLUTUS_TEST_RECORD=traces "$0" run gift.scenario"#);
    assert_refused(&shell(folder.path(), &line), &["was not recorded"]);
    assert_eq!(
        fs::read_dir(folder.path().join("traces")).unwrap().count(),
        0
    );
}

#[test]
fn init_can_be_tried_again_after_a_failed_write() {
    let folder = tempfile::tempdir().unwrap();
    let init = r#""$0" init app --blueprint "$2""#;
    let failed = shell(folder.path(), &format!("trap '' XFSZ; ulimit -f 1; {init}"));
    assert_refused(&failed, &["cannot write"]);
    assert!(shell(folder.path(), init).status.success());
}
