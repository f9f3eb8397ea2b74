//! Paths and values in the ledger's, the blueprint's and the author's names.

use super::ledger_types::Kind;
use super::path::part_at;
use super::typed::Type;
use super::{Path, Root, Step, TxField};
use crate::data::Data;
use crate::machine::ScriptCall;
use crate::types::{Language, Purpose, ScriptHash};
use crate::validator::{Parameter, Schema, Validator};

/// The steps of a path that are named; the middle of a longer one is left out.
const MOST_STEPS: usize = 24;

/// What the places in one run's arguments are called.
#[derive(Clone, Default)]
pub(crate) struct Names {
    /// With its `TxInfo`, unless this is a plain call.
    language: Option<(Language, Data)>,
    parameters: Option<Vec<Parameter>>,
    datum: Option<Schema>,
    redeemer: Type,
    /// The datum schemas of the validators that hold inputs and outputs.
    holders: Vec<(ScriptHash, Schema)>,
    /// The output that takes the sponsor's change, which no test means a script to find.
    change: Option<usize>,
    pub(super) hides_positions: bool,
}

impl Names {
    /// The ledger's names alone, for a script without a blueprint.
    pub(crate) fn of(call: &ScriptCall) -> Self {
        let language = call
            .script
            .language()
            .map(|language| (language, call.tx_info.clone()));
        Self {
            language,
            ..Self::default()
        }
    }

    /// Adds the names of the validator that runs under `hash`.
    pub(crate) fn with_validator(
        mut self,
        validator: &Validator,
        hash: ScriptHash,
        purpose: Purpose,
    ) -> Self {
        self.redeemer = match validator.redeemer_schema(purpose) {
            Some(schema) if validator.wraps(purpose) => Type::Wrapped(schema),
            schema => schema.into(),
        };
        self.parameters = Some(validator.parameters())
            .filter(|all| !all.is_empty() || validator.interface_json().is_some());
        self.datum = validator.datum_schema();
        self.with_holder(validator, hash)
    }

    /// Adds the names in the datums of outputs at another validator.
    pub(crate) fn with_holder(mut self, validator: &Validator, hash: ScriptHash) -> Self {
        self.holders
            .extend(validator.datum_schema().map(|schema| (hash, schema)));
        self
    }

    pub(crate) fn with_sponsors_change(mut self, output: Option<usize>) -> Self {
        self.change = output;
        self
    }

    /// The position of what the sponsor added to the list at `path`.
    pub(super) fn sponsors_item(&self, path: &Path) -> Option<usize> {
        let is_outputs = path.steps.len() == 1 && self.tx_field(path) == Some(TxField::Outputs);
        self.change.filter(|_| is_outputs)
    }

    /// Writes `tx.outputs[_]` for `tx.outputs[0]`, to describe a check apart from any one run.
    #[cfg(feature = "report")]
    pub(crate) fn without_positions(mut self) -> Self {
        self.hides_positions = true;
        self
    }

    /// How many parameters the script has, if a blueprint or the test says.
    pub(crate) fn parameter_count(&self) -> Option<usize> {
        self.parameters.as_ref().map(Vec::len)
    }

    /// Such as `tx.outputs[0].lovelace` or `datum.price`.
    pub(crate) fn path(&self, path: &Path) -> String {
        self.typed(path).0
    }

    pub(super) fn tx_field(&self, path: &Path) -> Option<TxField> {
        Some(path.in_tx(self.language.as_ref()?.0)?.0)
    }

    pub(super) fn typed(&self, path: &Path) -> (String, Type) {
        let ledger = |kind, datum| match self.language {
            Some((language, _)) => Type::Ledger {
                kind,
                language,
                datum,
            },
            None => Type::Unknown,
        };
        let (mut name, mut of_type) = match path.root {
            Root::Datum => ("datum".into(), self.datum.clone().into()),
            Root::Redeemer => ("redeemer".into(), self.redeemer.clone()),
            Root::Tx => ("tx".into(), ledger(Kind::Tx, self.datum_at(path))),
            Root::Purpose => ("purpose".into(), ledger(Kind::Purpose, self.datum.clone())),
            Root::Context => ("context".into(), Type::Unknown),
            Root::Argument(position) => (format!("argument_{position}"), Type::Unknown),
            Root::Parameter(position) => {
                match self.parameters.as_ref().and_then(|all| all.get(position)) {
                    Some(known) => (known.name.clone(), Some(known.schema.clone()).into()),
                    None => (format!("parameter_{position}"), Type::Unknown),
                }
            }
        };
        let left_out = MOST_STEPS / 2..path.steps.len().saturating_sub(MOST_STEPS / 2);
        for (position, step) in path.steps.iter().enumerate() {
            if position == left_out.start && !left_out.is_empty() {
                name.push('…');
            }
            let mut unused = String::new();
            let name = if left_out.contains(&position) {
                &mut unused
            } else {
                &mut name
            };
            of_type = of_type.follow(step, name, !self.hides_positions);
        }
        (name, of_type)
    }

    /// The datum schema of the validator that holds the input or output which `path` is in.
    fn datum_at(&self, path: &Path) -> Option<Schema> {
        let (language, tx_info) = self
            .language
            .as_ref()
            .filter(|_| !self.holders.is_empty())?;
        let (field, &[Step::Item(item), ..]) = path.in_tx(*language)? else {
            return None;
        };
        let list = TxField::all(*language)
            .iter()
            .position(|each| *each == field)?;
        let to_hash: &[usize] = match field {
            TxField::Inputs | TxField::ReferenceInputs => &[list, item, 1, 0, 0, 0],
            TxField::Outputs => &[list, item, 0, 0, 0],
            _ => return None,
        };
        let hash = part_at(tx_info.clone(), to_hash)?;
        let holder = self
            .holders
            .iter()
            .find(|(holder, _)| Data::bytes(holder) == hash)?;
        Some(holder.1.clone())
    }
}
