//! A loaded blueprint, and finding things in it by name.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use plutus_test_cip57 as cip57;

use super::{BlueprintError, Schema, Validator, ValidatorError};
use crate::wording::start_of;

/// How many names an error lists.
const MOST_SUGGESTIONS: usize = 8;

/// A CIP-57 blueprint, such as Aiken's `plutus.json`. Cloning is cheap.
///
/// ```
/// use plutus_test::prelude::*;
///
/// let blueprint = Blueprint::load("examples/marketplace/plutus.json")?;
/// let market = blueprint.validator("market").param(key("operator"));
/// assert_eq!(market.script()?.language(), Some(Language::V3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Blueprint {
    pub(super) model: Arc<cip57::Blueprint>,
    validators: Arc<[Validator]>,
}

impl Blueprint {
    /// Reads a blueprint from a file.
    ///
    /// # Errors
    /// If the file cannot be read, is over 64 MiB or is not a blueprint.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, BlueprintError> {
        let path = path.as_ref();
        let model = cip57::Blueprint::read(path).map_err(|cause| {
            let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
            BlueprintError(format!("cannot load {}: {cause}", path.display()))
        })?;
        Ok(Self::new(model))
    }

    /// Reads a blueprint from its JSON.
    ///
    /// # Errors
    /// If it is over 64 MiB or is not a blueprint.
    pub fn from_json(json: impl AsRef<[u8]>) -> Result<Self, BlueprintError> {
        cip57::Blueprint::parse(json.as_ref())
            .map(Self::new)
            .map_err(|cause| BlueprintError(format!("cannot load the blueprint: {cause}")))
    }

    fn new(model: cip57::Blueprint) -> Self {
        let model = Arc::new(model);
        let positions = 0..model.validators.len();
        let validators = positions
            .map(|position| Validator::declared(&model, position))
            .collect();
        Self { model, validators }
    }

    /// The validator called `market`, `market.market` or `market.market.spend`.
    ///
    /// A wrong name gives a validator whose [`script`](Validator::script) is an error.
    pub fn validator(&self, name: &str) -> Validator {
        let named = |matches: &dyn Fn(&cip57::Validator) -> bool| -> Vec<&Validator> {
            let both = self.model.validators.iter().zip(self.validators());
            both.filter(|(declared, _)| matches(declared))
                .map(|(_, found)| found)
                .collect()
        };
        let mut found = named(&|declared| {
            declared.name == name
                || declared.title == name
                || declared.entries.iter().any(|entry| entry == name)
        });
        if found.is_empty() {
            // Either end of a title: the validator's own name, or its module's.
            found = named(&|declared| {
                let title = &declared.title;
                title
                    .strip_suffix(name)
                    .is_some_and(|rest| rest.ends_with(['.', '/']))
                    || title
                        .strip_prefix(name)
                        .is_some_and(|rest| rest.starts_with('.'))
            });
        }
        let problem = match found[..] {
            [only] => return only.clone(),
            [] => format!(
                "the blueprint has no validator {name:?}; {}",
                self.suggest(name)
            ),
            _ => {
                let titles = listed(found.iter().map(|validator| validator.title()));
                format!("the blueprint has several validators called {name:?}: {titles}")
            }
        };
        Validator::broken(name, ValidatorError::new(problem))
    }

    fn suggest(&self, name: &str) -> String {
        let folded = |text: &str| start_of(text, 200).to_lowercase();
        let likeness = |text: &str| strsim::jaro_winkler(&folded(name), &folded(text));
        let mut ranked: Vec<_> = (self.validators.iter())
            .map(|found| {
                (
                    likeness(found.name()).max(likeness(found.title())),
                    found.name(),
                )
            })
            .collect();
        ranked.sort_by(|first, second| second.0.total_cmp(&first.0));
        let near = ranked
            .iter()
            .take(3)
            .take_while(|(likeness, _)| *likeness > 0.8)
            .count();
        let names = ranked.iter().map(|(_, name)| *name);
        match near {
            _ if ranked.is_empty() => "it has types alone".to_owned(),
            0 => format!("it has {}", listed(names)),
            _ => format!("did you mean {}?", listed(names.take(near))),
        }
    }

    /// Every validator, in the order of the file, with no parameters applied.
    pub fn validators(&self) -> &[Validator] {
        &self.validators
    }

    /// The entry of `definitions` with this key, or the only one with this name.
    pub fn definition(&self, name: &str) -> Option<Schema> {
        let schemas = &self.model.schemas;
        let by_name = || {
            let definitions = schemas.definitions();
            let mut named =
                definitions.filter(|&(_, id)| schemas[id].name.as_deref() == Some(name));
            named.next().filter(|_| named.next().is_none())
        };
        let (_, id) = schemas
            .definitions()
            .find(|(key, _)| *key == name)
            .or_else(by_name)?;
        Some(Schema::new(&self.model, id))
    }

    /// Every entry of `definitions`, with its key.
    pub fn definitions(&self) -> impl Iterator<Item = (&str, Schema)> {
        self.model
            .schemas
            .definitions()
            .map(|(key, id)| (key, Schema::new(&self.model, id)))
    }

    /// Checks every declared hash against its code. Using a validator checks its own.
    ///
    /// # Errors
    /// For the first validator whose code is unreadable or has another hash.
    pub fn verify(&self) -> Result<(), ValidatorError> {
        let both = self.model.validators.iter().zip(self.validators());
        both.filter(|(declared, _)| declared.code.is_some())
            .try_for_each(|(_, validator)| validator.unapplied_script().map(drop))
    }

    /// The same blueprint, with [`Validator::with_traced`] applied to every validator.
    #[must_use]
    pub fn with_traced(&self, traced: &Blueprint) -> Self {
        let validators = self
            .validators
            .iter()
            .map(|one| one.with_traced(traced))
            .collect();
        Self {
            model: self.model.clone(),
            validators,
        }
    }

    /// The blueprint's JSON without `compiledCode`.
    pub fn interface_json(&self) -> &str {
        &self.model.interface
    }
}

fn listed<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let more = names.len().saturating_sub(MOST_SUGGESTIONS);
    let shown: Vec<_> = names
        .take(MOST_SUGGESTIONS)
        .map(|name| format!("{name:?}"))
        .collect();
    match more {
        0 => shown.join(", "),
        _ => format!("{} and {more} more", shown.join(", ")),
    }
}

impl fmt::Debug for Blueprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Blueprint")
            .field("title", &self.model.title))
        .field("validators", &self.validators)
        .finish()
    }
}
