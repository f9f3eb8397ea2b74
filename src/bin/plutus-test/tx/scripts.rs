//! A transaction's scripts, and the files that supply or replace them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use plutus_test::files::is_blueprint;
use plutus_test::outcome::Outcome;
use plutus_test::scenario::Scenario;
use plutus_test::tx::Transaction;
use plutus_test::types::{Language, Script, ScriptHash, Utxo};
use plutus_test::validator::Validator;

use crate::Fallible;
use crate::options::validator_in;

/// The scripts in a transaction and in its inputs.
pub(super) struct Held(HashMap<ScriptHash, Script>);

impl Held {
    pub(super) fn new(tx: Option<&Transaction>, utxos: &[Utxo]) -> Self {
        let witnessed = tx.into_iter().flat_map(|tx| &tx.witnesses().scripts);
        let all = witnessed.chain(utxos.iter().flat_map(|utxo| &utxo.output.script));
        Self(all.map(|script| (script.hash(), script.clone())).collect())
    }

    /// `scenario` with the whole transaction limit for each script that ran out of units, if any did.
    pub(super) fn freed_of_declared_units(
        &self,
        scenario: Scenario,
        outcome: &Outcome,
    ) -> Option<Scenario> {
        let exhausted = (outcome.runs().iter())
            .filter(|run| run.error().is_some_and(|error| error.is_budget_exhausted()));
        let mut scripts = exhausted
            .filter_map(|run| self.0.get(&run.script_hash()))
            .peekable();
        scripts.peek()?;
        // A replacement is not held to the declared units, and an earlier one takes precedence.
        Some(scripts.fold(scenario, |scenario, script| {
            scenario.replace_script(script.hash(), script.clone())
        }))
    }
}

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
    pub(super) fn build(&self, held: &Held) -> Fallible<Validator> {
        let Self { hash, file } = self;
        let found = held.0.get(hash);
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
