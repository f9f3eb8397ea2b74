//! Blueprints and the scripts that a file declares.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

use quick_cache::sync::Cache;

use super::expression::Syntax;
use super::line::Line;
use super::mistake::{Result, one_of, short};
use super::scope::Scope;
use super::term::{Meaning, Term};
use crate::types::{Chain, Script, names};
use crate::validator::{Blueprint, Malformed, Validator};
use crate::wording::counted;

/// A file as it is now, so that a blueprint is loaded again once it has been rebuilt.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Stamp(PathBuf, SystemTime, u64);

/// Each blueprint, by its file and that of its traced build.
static LOADED: LazyLock<Cache<(Stamp, Option<Stamp>), Blueprint>> =
    LazyLock::new(|| Cache::new(256));

fn stamp(folder: &Path, written: &Term) -> Result<Stamp> {
    let path = folder.join(written.text()?);
    let stamp = path.canonicalize().and_then(|path| {
        let metadata = path.metadata()?;
        Ok(Stamp(path, metadata.modified()?, metadata.len()))
    });
    stamp.map_err(|error| {
        (written
            .span
            .mistake(format!("cannot read {}: {error}", path.display())))
        .help("the path starts from this file's folder")
    })
}

impl Scope {
    pub(super) fn load_blueprint(&mut self, folder: &Path, line: &Line<'_>) -> Result<()> {
        let traced = self
            .optional(line, "traced")?
            .map(|path| stamp(folder, &path));
        let stamps = (
            stamp(folder, &self.term(line, "path")?)?,
            traced.transpose()?,
        );
        let load = |Stamp(path, ..): &Stamp, place| {
            Blueprint::load(path).map_err(|error| line.get(place).span.mistake(error))
        };
        let blueprint = LOADED.get_or_insert_with(&stamps, || match &stamps {
            (plain, None) => load(plain, "path"),
            (plain, Some(traced)) => Ok(load(plain, "path")?.with_traced(&load(traced, "traced")?)),
        })?;
        self.blueprints.push(blueprint);
        Ok(())
    }

    pub(super) fn declare_script(&mut self, line: &Line<'_>) -> Result<()> {
        let title = line.optional("validator").unwrap_or(line.get("name"));
        let blueprint = self.blueprints.last().ok_or_else(|| {
            (line
                .span
                .mistake("there is no blueprint to take this script from"))
            .help("add `blueprint \"plutus.json\"` above")
        })?;
        let mut validator = match &title.syntax {
            Syntax::Word(title) => blueprint.validator(title),
            Syntax::Text(title) => blueprint.validator(title),
            _ => {
                return Err((title.span.mistake("expected the name of a validator"))
                    .help("parameters follow `with`, and a name with dots goes in quotes"));
            }
        };
        validator
            .unapplied_script()
            .map_err(|error| title.span.mistake(error))?;
        let declared = validator.parameters();
        if line.all("parameter").count() != declared.len() {
            let names: Vec<_> = declared.iter().map(|one| short(&one.name)).collect();
            let problem = format!(
                "{} takes {}",
                validator.name(),
                counted(names.len(), "parameter")
            );
            return Err(line.span.mistake(problem).help(match &names[..] {
                [] => "leave out `with`".into(),
                _ => format!("end the line in `with <{}>`", names.join(">, <")),
            }));
        }
        for (written, parameter) in line.all("parameter").zip(declared) {
            validator = match self.data(written, Some(parameter.schema))? {
                (data, true) => validator.param(Malformed(data)),
                (data, false) => validator.param(data),
            };
        }
        self.add_script(line, validator)
    }

    pub(super) fn declare_native_script(&mut self, chain: &Chain, line: &Line<'_>) -> Result<()> {
        let script = native(chain, &self.term(line, "condition")?)?;
        self.add_script(
            line,
            Validator::from_script(line.get("name").name()?, script),
        )
    }

    fn add_script(&mut self, line: &Line<'_>, validator: Validator) -> Result<()> {
        let hash = validator
            .script()
            .map_err(|error| line.span.mistake(error))?
            .hash();
        names::rename_locally(&hash.0, line.get("name").name()?);
        self.scripts.insert(hash, validator.clone());
        self.declare(line.get("name"), Meaning::Script(validator))
    }
}

fn native(chain: &Chain, condition: &Term) -> Result<Script> {
    let Meaning::Positional(name, arguments) = &*condition.meaning else {
        return condition.key().map(Script::signature);
    };
    let each = |all: &[Term]| {
        all.iter()
            .map(|one| native(chain, one))
            .collect::<Result<Vec<_>>>()
    };
    let slot = |bound: &Term| {
        let time = bound.time()?;
        (chain
            .slot_at(time)
            .filter(|slot| chain.time_of(*slot) == time))
        .ok_or_else(|| bound.span.mistake(format!("no slot starts at {time}")))
    };
    Ok(match (name.as_str(), &arguments[..]) {
        ("all_of", all) => Script::all_of(each(all)?),
        ("any_of", all) => Script::any_of(each(all)?),
        ("at_least", [count, all @ ..]) => Script::at_least(count.number()?, each(all)?),
        ("valid_from", [bound]) => Script::valid_from(slot(bound)?),
        ("valid_before", [bound]) => Script::valid_before(slot(bound)?),
        _ => {
            let forms = [
                "all_of(..)",
                "any_of(..)",
                "at_least(2, ..)",
                "valid_from(time)",
                "valid_before(time)",
            ];
            return Err(condition
                .span
                .mistake(format!("expected an account, {}", one_of(forms))));
        }
    })
}
