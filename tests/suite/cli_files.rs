//! The command, where a file is a pipe or cannot be written to its end.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use crate::contracts::assert_mentions;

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
    assert_mentions(&String::from_utf8_lossy(&ran.stderr), mentions);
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
    let old = folder.path().join("params.json");
    fs::write(&old, "old").unwrap();
    let export = r#"ulimit -c 0; ulimit -f 8; exec "$0" export "$1" --step 8 ."#;

    let failed = shell(folder.path(), &format!("trap '' XFSZ; {export}"));
    assert_refused(&failed, &["params.json: cannot write it"]);
    assert_eq!(fs::read_to_string(&old).unwrap(), "old");
    let mut names = fs::read_dir(&folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name());
    assert!(!names.any(|name| name.as_encoded_bytes().starts_with(b".")));

    assert!(!shell(folder.path(), export).status.success());
    assert_eq!(fs::read_to_string(&old).unwrap(), "old");
}

#[test]
fn init_can_be_tried_again_after_a_failed_write() {
    let folder = tempfile::tempdir().unwrap();
    let init = r#""$0" init app --blueprint "$2""#;
    let failed = shell(folder.path(), &format!("trap '' XFSZ; ulimit -f 1; {init}"));
    assert_refused(&failed, &["cannot write"]);
    assert!(shell(folder.path(), init).status.success());
}
