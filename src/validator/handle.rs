//! The untyped handle on a script and its interface.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, OnceLock};

use plutus_test_cip57 as cip57;
use quick_cache::sync::Cache;

use super::{AnyData, Arg, Blueprint, Given, Locked, Parameters, Schema, ValidatorError, code};
use crate::data::Data;
use crate::types::{Address, Asset, Credential, Script, ScriptHash, Utxo, names};

/// A test builds its handles again for every scenario, so each application is remembered.
static APPLIED: LazyLock<Cache<(u64, Applied), Validator>> = LazyLock::new(|| Cache::new(4096));
static NEXT_ID: AtomicU64 = AtomicU64::new(0);

/// A script with its name and, if it came from a [`Blueprint`], its schemas. Cloning is cheap.
///
/// Building one never fails. A wrong name, missing code or wrong parameters come out of
/// [`script`](Self::script), and make any scenario that uses it a set-up error.
///
/// ```
/// use plutus_test::prelude::*;
///
/// let ticket = Blueprint::load("examples/marketplace/plutus.json")?.validator("ticket");
/// assert!(ticket.script().is_err(), "it still lacks its parameter");
///
/// let ticket = ticket.param(key("organizer"));
/// let mint = Scenario::new().mint(&ticket, "TICKET", 1, ()).signed_by(key("organizer"));
/// TestEnvironment::new().run(mint);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Validator(Arc<Instance>);

struct Instance {
    id: u64,
    source: Arc<Source>,
    applied: Vec<Applied>,
    /// The traced build, with no parameters applied.
    traced: Option<Validator>,
    script: OnceLock<Result<Script, ValidatorError>>,
}

struct Source {
    name: String,
    origin: Origin,
    unapplied: OnceLock<Result<Script, ValidatorError>>,
}

enum Origin {
    Declared(Arc<cip57::Blueprint>, usize),
    Bare(Result<Script, ValidatorError>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Applied {
    value: Data,
    checked: bool,
}

/// A compile-time parameter of a [`Validator`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parameter {
    /// Its name in the blueprint, or else `parameter_0`, `parameter_1` and so on.
    pub name: String,
    /// What it must look like.
    pub schema: Schema,
    /// What was applied, if anything has been.
    pub value: Option<Data>,
}

impl Validator {
    /// A Plutus or native script with no schemas. Reports call it `name`.
    pub fn from_script(name: impl Into<String>, script: Script) -> Self {
        Self::unapplied(name.into(), Origin::Bare(Ok(script)))
    }

    pub(super) fn declared(model: &Arc<cip57::Blueprint>, position: usize) -> Self {
        let name = model.validators[position].name.clone();
        Self::unapplied(name, Origin::Declared(model.clone(), position))
    }

    pub(super) fn broken(name: &str, error: ValidatorError) -> Self {
        Self::unapplied(name.to_owned(), Origin::Bare(Err(error)))
    }

    fn unapplied(name: String, origin: Origin) -> Self {
        Self::new(
            Arc::new(Source {
                name,
                origin,
                unapplied: OnceLock::new(),
            }),
            Vec::new(),
            None,
        )
    }

    fn new(source: Arc<Source>, applied: Vec<Applied>, traced: Option<Validator>) -> Self {
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Self(Arc::new(Instance {
            id,
            source,
            applied,
            traced,
            script: OnceLock::new(),
        }))
    }

    /// Applies the next parameter.
    #[must_use]
    pub fn param<A: Arg<AnyData>>(&self, value: A) -> Self {
        self.apply(value.into_data(), A::CHECKED)
    }

    /// Applies a tuple of parameters.
    #[must_use]
    pub fn with_params(&self, values: impl Parameters) -> Self {
        values.apply_to(self)
    }

    /// Applies the parameters that `deployed` was applied to, so that a traced or repaired build
    /// can stand in for a script from the chain.
    ///
    /// ```
    /// use plutus_test::prelude::*;
    ///
    /// let market = |file| Blueprint::load(file).unwrap().validator("market");
    /// let deployed = market("examples/marketplace/plutus.json").param(key("operator")).script()?;
    /// let traced = market("examples/marketplace/plutus-traced.json");
    /// assert_eq!(traced.with_params_of(&deployed).hash(), traced.param(key("operator")).hash());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_params_of(&self, deployed: &Script) -> Self {
        let count = self.parameters().len() - self.0.applied.len();
        match super::parameters::applied_in(deployed, count) {
            Some(values) => {
                (values.into_iter()).fold(self.clone(), |so_far, value| so_far.apply(value, true))
            }
            None => Self::broken(
                self.name(),
                self.error(format_args!(
                    "cannot take its parameters from {}, which is not applied to {count} as `Data`",
                    deployed.hash()
                )),
            ),
        }
    }

    fn apply(&self, value: Data, checked: bool) -> Self {
        let key = (self.0.id, Applied { value, checked });
        APPLIED.get(&key).unwrap_or_else(|| {
            let applied = self.0.applied.iter().chain([&key.1]).cloned().collect();
            let next = Self::new(self.0.source.clone(), applied, self.0.traced.clone());
            APPLIED.insert(key, next.clone());
            next
        })
    }

    /// Remembers the same validator in a build with traces, for reports. Verdicts and budgets stay
    /// those of this build.
    #[must_use]
    pub fn with_traced(&self, traced: &Blueprint) -> Self {
        let traced = Some(traced.validator(self.title()));
        let copy = Self::new(self.0.source.clone(), self.0.applied.clone(), traced);
        // It may have come from `with_script`.
        if let Some(script) = self.0.script.get() {
            copy.0.script.get_or_init(|| script.clone());
        }
        copy
    }

    /// The same name, schemas and parameter values around a finished script, as when the
    /// blueprint has no code. Nothing is applied to it.
    #[must_use]
    pub fn with_script(&self, script: Script) -> Self {
        let copy = Self::new(
            self.0.source.clone(),
            self.0.applied.clone(),
            self.0.traced.clone(),
        );
        names::register(&script.hash().0, self.name());
        copy.0.script.get_or_init(|| Ok(script));
        copy
    }

    /// The script, with its parameters applied.
    ///
    /// # Errors
    /// If the name was wrong, the code is missing or has another hash than declared, or the
    /// parameters are too few, too many or do not fit their schemas.
    pub fn script(&self) -> Result<Script, ValidatorError> {
        self.0.script.get_or_init(|| self.build()).clone()
    }

    /// The script as compiled, before any parameter is applied.
    ///
    /// # Errors
    /// If the name was wrong, or the code is missing or has another hash than declared.
    pub fn unapplied_script(&self) -> Result<Script, ValidatorError> {
        let load = || match &self.0.source.origin {
            Origin::Bare(script) => script.clone(),
            Origin::Declared(model, position) => {
                code::declared_script(model, &model.validators[*position])
                    .map_err(|cause| self.error(format_args!("cannot be used: {cause}")))
            }
        };
        self.0.source.unapplied.get_or_init(load).clone()
    }

    /// The traced build with the same parameters, if one was given.
    pub fn traced_script(&self) -> Option<Result<Script, ValidatorError>> {
        let apply = |traced: Validator, one: &Applied| traced.apply(one.value.clone(), one.checked);
        let script = self
            .0
            .applied
            .iter()
            .fold(self.0.traced.clone()?, apply)
            .script();
        Some(script.map_err(|cause| ValidatorError::new(format!("in the traced build, {cause}"))))
    }

    fn build(&self) -> Result<Script, ValidatorError> {
        let unapplied = self.unapplied_script()?;
        self.check_parameters()?;
        let values: Vec<Data> = self.0.applied.iter().map(|one| one.value.clone()).collect();
        let declared = self
            .declaration()
            .map(|(model, declared)| (&**model, declared));
        let script = super::parameters::apply(&unapplied, &values, declared)
            .map_err(|cause| self.error(format_args!("cannot take its parameters: {cause}")))?;
        names::register(&script.hash().0, self.name());
        Ok(script)
    }

    fn check_parameters(&self) -> Result<(), ValidatorError> {
        let Some((_, declared)) = self.declaration() else {
            return Ok(());
        };
        let (needed, given) = (declared.parameters.len(), self.0.applied.len());
        let parameters = self.parameters();
        if needed != given {
            let names: Vec<_> = parameters[..needed]
                .iter()
                .map(|one| one.name.as_str())
                .collect();
            let takes = match needed {
                0 => "no parameters".to_owned(),
                1 => format!("1 parameter ({})", names[0]),
                _ => format!("{needed} parameters ({})", names.join(", ")),
            };
            return Err(self.error(format_args!("takes {takes}, but was given {given}")));
        }
        let both = parameters.iter().zip(&self.0.applied);
        for (Parameter { name, schema, .. }, applied) in both.filter(|(_, one)| one.checked) {
            schema.check(&applied.value).map_err(|cause| {
                self.error(format_args!(
                    "cannot take this value for {name}: {cause}; if that is the point of the \
                     test, wrap it in `Malformed(..)`"
                ))
            })?;
        }
        Ok(())
    }

    fn error(&self, problem: fmt::Arguments) -> ValidatorError {
        ValidatorError::new(format!("validator {} {problem}", self.name()))
    }

    pub(super) fn declaration(&self) -> Option<(&Arc<cip57::Blueprint>, &cip57::Validator)> {
        let Origin::Declared(model, position) = &self.0.source.origin else {
            return None;
        };
        Some((model, &model.validators[*position]))
    }

    /// What reports call it: the shortest name that is unique in its blueprint.
    pub fn name(&self) -> &str {
        &self.0.source.name
    }

    /// Its full title in the blueprint, such as `market.market`.
    pub fn title(&self) -> &str {
        self.declaration()
            .map_or(self.name(), |(_, declared)| &declared.title)
    }

    /// Its declared parameters, followed by any others that were applied.
    pub fn parameters(&self) -> Vec<Parameter> {
        let count = self
            .declaration()
            .map_or(0, |(_, declared)| declared.parameters.len());
        let parameter = |position: usize| {
            let declared = (self.declaration())
                .and_then(|(model, declared)| Some((model, declared.parameters.get(position)?)));
            Parameter {
                name: (declared.and_then(|(_, one)| one.name.clone()))
                    .unwrap_or_else(|| format!("parameter_{position}")),
                schema: declared
                    .map_or_else(Schema::any, |(model, one)| Schema::new(model, one.schema)),
                value: self.0.applied.get(position).map(|one| one.value.clone()),
            }
        };
        (0..count.max(self.0.applied.len()))
            .map(parameter)
            .collect()
    }

    /// Its hash, which is also its policy id.
    ///
    /// # Panics
    /// This and the methods below panic if [`script`](Self::script) is an error.
    #[track_caller]
    pub fn hash(&self) -> ScriptHash {
        Script::from(self).hash()
    }

    /// Its address, with no staking part.
    #[track_caller]
    pub fn address(&self) -> Address {
        self.hash().into()
    }

    /// Its credential.
    #[track_caller]
    pub fn credential(&self) -> Credential {
        self.hash().into()
    }

    /// The token with this name under its policy.
    #[track_caller]
    pub fn asset(&self, name: impl AsRef<[u8]>) -> Asset {
        Asset::new(self.hash(), name)
    }

    /// An output at its address, with an inline datum.
    #[track_caller]
    pub fn output(&self, datum: impl Arg<AnyData>) -> Locked {
        self.output_without_datum().datum(datum)
    }

    /// An output at its address, with no datum.
    #[track_caller]
    pub fn output_without_datum(&self) -> Locked {
        Locked::new(self.clone())
    }

    /// A UTxO at its address, such as one found on the ledger, as something to spend.
    pub fn utxo(&self, utxo: impl Into<Utxo>) -> Given {
        Given::new(self.clone(), utxo)
    }
}

impl From<Script> for Validator {
    fn from(script: Script) -> Self {
        let name = names::label(&script.hash().0);
        Self::from_script(name, script)
    }
}

impl From<&Script> for Validator {
    fn from(script: &Script) -> Self {
        script.clone().into()
    }
}

impl fmt::Debug for Validator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parameters = self.parameters();
        let shown = |one: &Parameter| Some(one.schema.render(one.value.as_ref()?));
        let values: Vec<_> = parameters.iter().filter_map(shown).collect();
        f.write_str(self.name())?;
        if values.is_empty() {
            Ok(())
        } else {
            write!(f, "({})", values.join(", "))
        }
    }
}
