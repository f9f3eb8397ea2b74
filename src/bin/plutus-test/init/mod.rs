//! `plutus-test init`

mod scenarios;
mod values;

use std::fs::{self, File};
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use plutus_test::validator::Blueprint;
use plutus_test_cip57::bindings::{Plan, snake};

use crate::terminal::{counted, inline, print, rows, shell_word};
use crate::{Fallible, Status};

const MANIFEST: &str = "Cargo.toml";
const TESTS: &str = "tests/validators.rs";

/// Start a test crate for the validators in a blueprint
///
/// It has typed bindings to the blueprint and a starting scenario for each purpose of each
/// validator. `cargo test` passes in it at once, and shows those as ignored. Nothing is overwritten.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  aiken build
  plutus-test init tests --blueprint plutus.json
  cd tests && cargo test")]
pub(crate) struct Options {
    /// The folder of the new crate
    dir: PathBuf,
    /// The CIP-57 blueprint, such as Aiken's plutus.json; the crate reads it where it is
    #[arg(long, value_name = "FILE")]
    blueprint: PathBuf,
    /// Depend on plutus-test from this repository, not from crates.io
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,
    /// Depend on plutus-test from this checkout, not from crates.io
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
}

pub(crate) fn run(options: &Options) -> Fallible<Status> {
    if fs::metadata(&options.blueprint).is_ok_and(|found| !found.is_file()) {
        let path = options.blueprint.display();
        return Err(format!("{path} is not a file that the new crate could read again").into());
    }
    let wrong_hash = Blueprint::load(&options.blueprint)?.verify().err();
    let blueprint = plutus_test_cip57::Blueprint::read(&options.blueprint)?;
    let plan = Plan::new(&blueprint, false)?;
    let folder = &options.dir;
    if let Some(taken) = [MANIFEST, TESTS]
        .map(|name| folder.join(name))
        .iter()
        .find(|path| path.symlink_metadata().is_ok())
    {
        return Err(format!(
            "{} already exists, and init overwrites nothing; give it another folder",
            taken.display()
        )
        .into());
    }
    if let Some(checkout) = options
        .path
        .as_ref()
        .filter(|checkout| !checkout.join(MANIFEST).is_file())
    {
        return Err(format!(
            "--path {} has no {MANIFEST}; it takes a checkout of plutus-test",
            checkout.display()
        )
        .into());
    }

    let tests_folder = folder.join("tests");
    fs::create_dir_all(&tests_folder)
        .map_err(|error| format!("cannot create {}: {error}", tests_folder.display()))?;
    let source = match (&options.git, &options.path) {
        (Some(url), _) => format!("{{ git = {} }}", toml_string(url)),
        (_, Some(checkout)) => format!(
            "{{ path = {} }}",
            toml_string(&seen_from(folder, checkout)?)
        ),
        (None, None) => toml_string(env!("CARGO_PKG_VERSION")),
    };
    let (tests, count) = scenarios::file(
        &plan,
        &seen_from(folder, &options.blueprint)?,
        wrong_hash.is_none(),
    );
    let manifest = manifest(blueprint.title.as_deref(), &source);
    let mut files = vec![(MANIFEST, &*manifest), (TESTS, &*tests)];
    if folder.join(".gitignore").symlink_metadata().is_err() {
        files.push((".gitignore", "/target\n"));
    }
    create_all(folder, &files)?;

    let next = [
        format!("cd {} && cargo test", shell_word(folder)),
        format!("then finish a scenario in {TESTS} and remove its #[ignore]"),
    ];
    let (scenarios, validators) = (
        counted(count, "starting scenario"),
        counted(blueprint.validators.len(), "validator"),
    );
    print(format_args!(
        "Wrote {} with {scenarios} for {validators}{}{}",
        inline(folder.display()),
        rows("warning", wrong_hash),
        rows("next", next)
    ))?;
    Ok(Status::Passed)
}

fn manifest(title: Option<&str>, source: &str) -> String {
    // A title is often `owner/project`.
    let project = snake(
        title
            .and_then(|title| title.rsplit('/').next())
            .unwrap_or_default(),
    );
    let project = if project.starts_with(|c: char| c.is_ascii_alphabetic()) {
        project.replace('_', "-")
    } else {
        "contract".into()
    };
    format!(
        r#"[package]
name = "{project}-tests"
version = "0.0.0"
edition = "2024"
publish = false

[dev-dependencies]
plutus-test = {source}

# `cargo test` would otherwise build the evaluator unoptimised, and run many times slower.
[profile.dev.package."*"]
opt-level = 2
debug = false

# The crate stands alone, so that the profile above applies even inside another workspace.
[workspace]
"#
    )
}

/// JSON's escapes are TOML's too, but for the one that JSON does not need.
fn toml_string(text: &str) -> String {
    serde_json::Value::from(text)
        .to_string()
        .replace('\u{7f}', r"\u007f")
}

/// The way from `folder` to `target`: relative if they are in one project, so that it can move.
fn seen_from(folder: &Path, target: &Path) -> Fallible<String> {
    const MOST_LEVELS_UP: usize = 3;
    let resolve = |path: &Path| {
        fs::canonicalize(path).map_err(|error| format!("cannot find {}: {error}", path.display()))
    };
    let (folder, target) = (resolve(folder)?, resolve(target)?);
    let not_text = || {
        format!(
            "{} is not UTF-8, so Rust cannot refer to it",
            target.display()
        )
    };
    let shared = folder
        .components()
        .zip(target.components())
        .take_while(|(a, b)| a == b);
    let (depth, is_nested) = (
        shared.clone().count(),
        shared
            .clone()
            .any(|(part, _)| matches!(part, Component::Normal(_))),
    );
    let up = folder.components().count() - depth;
    if !is_nested || up > MOST_LEVELS_UP {
        return Ok(target.to_str().ok_or_else(not_text)?.into());
    }
    let down = target
        .components()
        .skip(depth)
        .map(|part| part.as_os_str().to_str());
    let parts: Option<Vec<_>> = std::iter::repeat_n(Some(".."), up).chain(down).collect();
    Ok(parts.ok_or_else(not_text)?.join("/"))
}

/// Creates every file or none, since a second try would not overwrite what a failure left.
fn create_all(folder: &Path, files: &[(&str, &str)]) -> Result<(), String> {
    let mut created = Vec::new();
    for (name, content) in files {
        let path = folder.join(name);
        let written = File::create_new(&path).and_then(|mut file| {
            created.push(path.clone());
            file.write_all(content.as_bytes())
        });
        if let Err(error) = written {
            for path in created {
                let _ = fs::remove_file(path);
            }
            return Err(format!("cannot write {}: {error}", path.display()));
        }
    }
    Ok(())
}
