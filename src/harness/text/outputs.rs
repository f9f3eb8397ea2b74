//! The outputs that `given`, `pay` and `change` lines describe.

use super::encode::encode;
use super::expression::Expression;
use super::line::Line;
use super::mistake::Result;
use super::scope::Scope;
use super::term::Term;
use crate::data::Data;
use crate::types::Output;
use crate::validator::Schema;

impl Scope {
    /// The value in a place that the line's form requires.
    pub(super) fn term(&self, line: &Line<'_>, place: &'static str) -> Result<Term> {
        self.evaluate(line.get(place))
    }

    /// The value in a place that may be left out.
    pub(super) fn optional(&self, line: &Line<'_>, place: &'static str) -> Result<Option<Term>> {
        line.optional(place)
            .map(|item| self.evaluate(item))
            .transpose()
    }

    /// A datum or a parameter, and whether it is marked as malformed.
    pub(super) fn data(
        &self,
        written: &Expression<'_>,
        schema: Option<Schema>,
    ) -> Result<(Data, bool)> {
        let encoded = encode(&self.evaluate(written)?, schema, &self.blueprints, None)?;
        if encoded.positional {
            return Err(written
                .span
                .mistake("only a redeemer can hold the position of an input"));
        }
        Ok((encoded.data, encoded.malformed))
    }

    pub(super) fn new_output(&self, line: &Line<'_>) -> Result<Output> {
        let output = self.changed_output(Output::to(self.term(line, "owner")?.address()?), line)?;
        // A forgotten datum would make the script fail, and so any negative test pass.
        match self.datum_schema_at(&output) {
            Some(schema) if output.datum_value().is_none() && !line.says("no") => Err((line
                .span
                .mistake(format!("{:?} takes a datum: {schema}", output.address)))
            .help("add `with datum ..`, or `with no datum` if that is the point of the test")),
            _ => Ok(output),
        }
    }

    pub(super) fn datum_schema_at(&self, output: &Output) -> Option<Schema> {
        self.script_of(output.address.payment())?.datum_schema()
    }

    /// `output` with whatever `line` says about it.
    pub(super) fn changed_output(&self, mut output: Output, line: &Line<'_>) -> Result<Output> {
        if let Some(owner) = self.optional(line, "owner")? {
            output.address = owner.address()?;
        }
        if let Some(amount) = self.optional(line, "amount")? {
            (output.value, output.lovelace_stated) = amount.value()?;
        }
        if let Some(stake) = self.optional(line, "stake")? {
            output = output.staked(stake.credential()?);
        }
        if let Some(script) = self.optional(line, "script")? {
            output = output.reference_script(script.script()?);
        }
        let schema = self.datum_schema_at(&output);
        Ok(
            match (
                line.optional("datum"),
                line.optional("hashed"),
                line.says("no"),
            ) {
                (None, None, false) => output,
                (None, None, true) => output.without_datum(),
                (Some(datum), None, false) => output.datum(self.data(datum, schema)?.0),
                (None, Some(datum), false) => output.datum_by_hash(self.data(datum, schema)?.0),
                _ => return Err(line.span.mistake("an output has one datum at most")),
            },
        )
    }
}
