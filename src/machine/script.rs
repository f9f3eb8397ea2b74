//! The programs behind scripts, loaded once, and scripts with parameters applied.

use std::sync::OnceLock;

use super::cache::{Cache, Own, Shared};
use super::program::wrap;
use super::{MalformedScript, Program, syntax};
use crate::data::Data;
use crate::types::{Language, Script, ScriptHash};

/// How to run a script: a program, and the parameters that the script applies it to.
pub(super) struct Runnable {
    pub(super) language: Language,
    pub(super) program: Program,
    pub(super) parameters: Vec<Data>,
    /// The script's own bytes, loaded only if someone looks at its terms.
    whole: OnceLock<Result<Program, MalformedScript>>,
}

type Application = (ScriptHash, Vec<Data>);

thread_local! {
    static OWN_LOADED: Own<ScriptHash, Runnable> = Own::new();
    static OWN_APPLIED: Own<Application, Script> = Own::new();
}

static LOADED: Cache<ScriptHash, Runnable> = Cache::new(&OWN_LOADED);
static APPLIED: Cache<Application, Script> = Cache::new(&OWN_APPLIED);

pub(super) fn language_of(script: &Script) -> Result<Language, MalformedScript> {
    (script.language())
        .ok_or_else(|| MalformedScript::new("a native script is not a Plutus program"))
}

fn decode(script: &Script) -> Result<(Language, Program), MalformedScript> {
    let language = language_of(script)?;
    Ok((
        language,
        Program::from_wrapped(script.as_bytes(), language < Language::V3)?,
    ))
}

pub(super) fn load(script: &Script) -> Result<Shared<Runnable>, MalformedScript> {
    LOADED.get(&script.hash(), || {
        let (language, program) = decode(script)?;
        Ok(Runnable {
            language,
            program,
            parameters: Vec::new(),
            whole: OnceLock::new(),
        })
    })
}

impl Program {
    /// The program in a Plutus script. Recently used scripts are not read again.
    pub fn of(script: &Script) -> Result<Self, MalformedScript> {
        let runnable = load(script)?;
        if runnable.parameters.is_empty() {
            return Ok(runnable.program.clone());
        }
        runnable.whole.get_or_init(|| Ok(decode(script)?.1)).clone()
    }
}

/// The node's phase-1 check of a script in a transaction. A native script passes.
pub(crate) fn check_well_formed(
    script: &Script,
    protocol_major: u32,
) -> Result<(), MalformedScript> {
    let Some(language) = script.language() else {
        return Ok(());
    };
    load(script)?
        .program
        .check_available(language, protocol_major)
}

/// Whether a script mentions the `trace` builtin.
pub(crate) fn can_trace(script: &Script) -> bool {
    load(script).is_ok_and(|runnable| runnable.program.can_trace())
}

/// The script applied to `parameters`, byte for byte as `aiken blueprint apply` writes it.
pub(crate) fn apply_parameters(
    script: &Script,
    parameters: &[Data],
) -> Result<Script, MalformedScript> {
    if parameters.is_empty() {
        return Ok(script.clone());
    }
    let applied = APPLIED.get(&(script.hash(), parameters.to_vec()), || {
        let base = load(script)?;
        let (language, parameters) = (base.language, [&base.parameters, parameters].concat());
        let applied = wrap(
            &syntax::write_flat(base.program.tree(), &parameters)?,
            language,
        );
        LOADED.get(&applied.hash(), || {
            let program = base.program.clone();
            Ok::<_, MalformedScript>(Runnable {
                language,
                program,
                parameters,
                whole: OnceLock::new(),
            })
        })?;
        Ok(applied)
    })?;
    Ok(Script::clone(&applied))
}
