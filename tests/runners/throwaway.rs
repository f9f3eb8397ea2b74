//! A crate that depends on this one and on nothing else that it names, as a user's would.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub(crate) struct Crate {
    folder: tempfile::TempDir,
}

/// What a command printed, on both streams.
pub(crate) struct Printed(pub(crate) String);

impl Crate {
    /// It takes our lock file, features, dev-dependencies and profiles, so that cargo can reuse the
    /// dependencies that it has built.
    pub(crate) fn new() -> Self {
        let this = Self {
            folder: tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap(),
        };
        let ours = fs::read_to_string(Path::new(ROOT).join("Cargo.toml"))
            .unwrap()
            .replace('\r', "");
        let tables = ours
            .split("\n[")
            .filter(|table| table.starts_with("profile") || table.starts_with("dev-dependencies"));
        let shared: String = tables.map(|table| format!("\n[{table}")).collect();
        let features = [
            ("criterion", cfg!(feature = "criterion")),
            ("cli", cfg!(feature = "cli")),
        ];
        let features: Vec<_> = features
            .iter()
            .filter(|(_, on)| *on)
            .map(|(name, _)| name)
            .collect();
        // Renamed, so that the tests cannot be leaning on it.
        let shared = shared.replace("\nproptest = { ", "\nunused = { package = \"proptest\", ");
        let manifest = format!(
            "[package]\nname = \"throwaway\"\nedition = \"2024\"\n[workspace]\n\
             [[bench]]\nname = \"bench\"\nharness = false\n\
             [dependencies]\nplutus-test = {{ path = {ROOT:?}, features = {features:?} }}\n{shared}"
        );
        this.write("Cargo.toml", &manifest);
        this.write("tests/flow.rs", include_str!("project/flow.rs"));
        this.write("benches/bench.rs", include_str!("project/bench.rs"));
        for (from, to) in [
            ("Cargo.lock", "Cargo.lock"),
            ("tests/contracts/fixtures/plutus.json", "plutus.json"),
        ] {
            fs::copy(Path::new(ROOT).join(from), this.path(to)).unwrap();
        }
        this
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub(crate) fn read(&self, file: &str) -> String {
        fs::read_to_string(self.path(file)).unwrap()
    }

    pub(crate) fn write(&self, file: &str, text: &str) {
        fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        fs::write(self.path(file), text).unwrap();
    }

    /// Runs `line`, which is variables, `cargo` and its arguments, and checks whether it succeeds.
    #[track_caller]
    pub(crate) fn run(&self, succeeds: bool, line: &str) -> Printed {
        let (variables, arguments) = line.split_once("cargo ").unwrap();
        let (options, rest) = arguments.split_once(" -- ").unwrap();
        let mut command = Command::new(env!("CARGO"));
        for (name, _) in std::env::vars_os() {
            if ["PROPTEST_", "PLUTUS_TEST_", "NEXTEST"]
                .iter()
                .any(|prefix| name.to_string_lossy().starts_with(prefix))
            {
                command.env_remove(name);
            }
        }
        let output = (command.current_dir(ROOT).args(options.split_whitespace()))
            .args(["--offline", "--color=never", "--manifest-path"])
            .arg(self.path("Cargo.toml"))
            .arg("--target-dir")
            .arg(Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap())
            .arg("--")
            .args(rest.split_whitespace())
            .env("CRITERION_HOME", self.path("criterion"))
            .envs(
                variables
                    .split_whitespace()
                    .map(|variable| variable.split_once('=').unwrap()),
            )
            .output()
            .unwrap();
        let printed =
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert_eq!(output.status.success(), succeeds, "{line}\n{printed}");
        Printed(printed)
    }
}

impl Printed {
    #[track_caller]
    pub(crate) fn says(self, mentions: &[&str]) -> Self {
        for mention in mentions {
            assert!(self.0.contains(mention), "no {mention:?} in:\n{}", self.0);
        }
        self
    }

    /// The rest of the first line that has `start`.
    #[track_caller]
    pub(crate) fn after(&self, start: &str) -> &str {
        self.0
            .lines()
            .find_map(|line| Some(line.split_once(start)?.1.trim()))
            .expect(&self.0)
    }
}

pub(crate) fn has_nextest() -> bool {
    Command::new(env!("CARGO"))
        .args(["nextest", "--version"])
        .output()
        .unwrap()
        .status
        .success()
}
