//! The contract's terms: what the submitter cannot choose. They are the spent and referenced
//! datums, the parameters, and the constants in the scripts.

use super::fields::{Field, contains, fields};
use super::words::{self, Words};
use crate::context::Subject;
use crate::outcome::Outcome;
use crate::types::{OutRef, Script, ScriptHash};
use crate::validator::Parameter;

/// Shorter byte strings turn up in any script by chance.
const SHORTEST_CONSTANT: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Datum(OutRef),
    Parameter(ScriptHash),
    Reference(OutRef),
}

pub(super) struct Term {
    pub(super) field: Field,
    pub(super) origin: Origin,
}

pub(super) struct Terms {
    terms: Vec<Term>,
    scripts: Vec<(ScriptHash, Script)>,
}

impl Terms {
    pub(super) fn of(outcome: &Outcome) -> Self {
        let (mut terms, mut scripts) = (Vec::new(), Vec::<(ScriptHash, Script)>::new());
        let mut add = |origin, fields: Vec<Field>| {
            terms.extend(fields.into_iter().map(|field| Term { field, origin }))
        };
        for run in outcome.runs() {
            let (validator, hash) = (run.validator.as_ref(), run.script_hash());
            if let (Subject::Spend(input), Some(datum)) = (run.subject(), &run.run.datum) {
                add(
                    Origin::Datum(input),
                    fields(datum, run.datum_schema(), "datum"),
                );
            }
            if scripts.iter().all(|(seen, _)| *seen != hash) {
                scripts.push((hash, run.run.call.script.clone()));
                for Parameter {
                    name,
                    schema,
                    value,
                    ..
                } in validator
                    .iter()
                    .flat_map(|validator| validator.parameters())
                {
                    add(
                        Origin::Parameter(hash),
                        value.map_or_else(Vec::new, |value| fields(&value, Some(schema), &name)),
                    );
                }
            }
        }
        for &input in &outcome.tx().body().reference_inputs {
            if let Some(datum) = outcome
                .resolve(input)
                .and_then(|output| output.datum_value())
            {
                add(
                    Origin::Reference(input),
                    fields(datum, None, &format!("{input:?}.datum")),
                );
            }
        }
        Self { terms, scripts }
    }

    /// Each term that is exactly these bytes.
    pub(super) fn holding<'a>(&'a self, bytes: &'a [u8]) -> impl Iterator<Item = &'a Term> {
        self.terms
            .iter()
            .filter(move |term| term.field.bytes() == Some(bytes))
    }

    /// Whether a key, hash or token name is among the terms.
    pub(super) fn names(&self, bytes: impl AsRef<[u8]>) -> bool {
        self.holding(bytes.as_ref()).next().is_some() || self.fixes(bytes)
    }

    /// Whether some script has the bytes as a parameter or a constant.
    pub(super) fn fixes(&self, bytes: impl AsRef<[u8]>) -> bool {
        self.scripts
            .iter()
            .any(|(hash, _)| self.script_fixes(*hash, bytes.as_ref()))
    }

    pub(super) fn script_fixes(&self, hash: ScriptHash, bytes: &[u8]) -> bool {
        self.holding(bytes)
            .any(|term| term.origin == Origin::Parameter(hash))
            || (bytes.len() >= SHORTEST_CONSTANT
                && self
                    .scripts
                    .iter()
                    .any(|(own, script)| *own == hash && contains(script.as_bytes(), bytes)))
    }

    pub(super) fn in_datum(&self, input: OutRef, bytes: impl AsRef<[u8]>) -> bool {
        self.holding(bytes.as_ref())
            .any(|term| term.origin == Origin::Datum(input))
    }

    /// Whether the hash is among the terms, or is that of a script that runs.
    pub(super) fn knows(&self, hash: ScriptHash) -> bool {
        self.scripts.iter().any(|(own, _)| *own == hash) || self.names(hash)
    }

    /// Whether the bytes stand under a name that `words` mark.
    pub(super) fn calls(&self, bytes: &[u8], words: Words) -> bool {
        self.holding(bytes)
            .any(|term| words.mark(&term.field.label))
    }

    pub(super) fn ints(&self) -> impl Iterator<Item = (i128, &Term)> + Clone {
        self.terms
            .iter()
            .filter_map(|term| Some((term.field.int()?, term)))
    }

    pub(super) fn states(&self, amount: i128) -> bool {
        self.ints().any(|(value, _)| value == amount)
    }

    pub(super) fn limits(&self) -> impl Iterator<Item = i128> {
        self.ints()
            .filter(|(_, term)| words::LIMIT.mark(&term.field.name))
            .map(|(value, _)| value)
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Term> {
        self.terms.iter()
    }
}

impl Term {
    /// Whether both are items of one list, as the members of a multi-signature are.
    pub(super) fn is_listed_with(&self, other: &Self, terms: &Terms) -> bool {
        let shared = self
            .field
            .path
            .iter()
            .zip(&other.field.path)
            .take_while(|(ours, theirs)| ours == theirs)
            .count();
        self.origin == other.origin
            && terms.iter().any(|list| {
                list.origin == self.origin
                    && list.field.path == self.field.path[..shared]
                    && self.field.label.starts_with(&list.field.label)
                    && other.field.label.starts_with(&list.field.label)
                    && matches!(list.field.view, crate::data::DataView::List(_))
            })
    }
}
