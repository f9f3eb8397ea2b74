//! Scripts from files of their own: other builds, and those that a UTxO file only names.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use plutus_test::files::is_blueprint;
use plutus_test::tx::Transaction;
use plutus_test::types::{Language, Script, ScriptHash, Utxo};
use plutus_test::validator::Validator;

use crate::Fallible;
use crate::options::validator_in;

/// `HASH=FILE` or `HASH=FILE#NAME`.
#[derive(Clone)]
pub(super) struct Override {
    pub(super) hash: ScriptHash,
    pub(super) file: String,
}

impl FromStr for Override {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (hash, file) = text
            .split_once('=')
            .ok_or("expected a script's hash, `=` and a file")?;
        Ok(Self {
            hash: hash.parse().map_err(|error| format!("{error}"))?,
            file: file.into(),
        })
    }
}

impl Override {
    /// The other build, with the language and parameters of the script that it replaces.
    pub(super) fn build(&self, tx: &Transaction, utxos: &[Utxo]) -> Fallible<Validator> {
        let Self { hash, file } = self;
        let by_reference = utxos.iter().filter_map(|utxo| utxo.output.script.as_ref());
        let mut all = tx.witnesses().scripts.iter().chain(by_reference);
        let found = all.find(|script| script.hash() == *hash);
        let (original, language) = found.zip(found.and_then(Script::language)).ok_or_else(|| {
            format!("--override: neither the transaction nor its inputs hold a Plutus script with the hash {hash}")
        })?;
        let (path, name) = match file.rsplit_once('#') {
            Some((path, name)) if !Path::new(file).exists() => (Path::new(path), Some(name)),
            _ => (Path::new(file), None),
        };
        if name.is_none() && !is_blueprint(path)? {
            return Ok(Validator::from_script(
                file,
                Script::load(path, Some(language))?,
            ));
        }
        let build = validator_in(path, name, "pick one with FILE#NAME")?.with_params_of(original);
        match build.script()?.language() {
            Some(other) if other != language => Err(format!(
                "--override: {file} is {other}, but the script that it replaces is {language}"
            )
            .into()),
            _ => Ok(build),
        }
    }
}

/// Each file's script in every language that it could have. The hash that names it picks one.
pub(super) fn in_every_language(paths: &[PathBuf]) -> Fallible<Vec<Script>> {
    let mut scripts = Vec::new();
    for path in paths {
        if let Ok(script) = Script::load(path, None) {
            scripts.push(script);
            continue;
        }
        for &language in Language::ALL {
            scripts.push(Script::load(path, Some(language))?);
        }
    }
    Ok(scripts)
}
