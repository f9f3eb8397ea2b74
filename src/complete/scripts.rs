//! Matching the validators that a scenario names to the scripts that its transaction needs.

use super::SetupError;
use super::draft::Draft;
use crate::context::{Needed, Subject, needed_scripts};
use crate::data::Data;
use crate::scenario::{Caller, Layout, RedeemerSource, ScriptUse};
use crate::tx::{Body, Pointer, Redeemer, WitnessDatum, Witnesses};
use crate::types::{Budget, Datum, DatumHash, Language, Output, Purpose, Script, ScriptHash};

/// One Plutus run of the transaction.
pub(super) struct Planned<'a> {
    pointer: Pointer,
    pub(super) language: Language,
    pub(super) stated: &'a ScriptUse,
    pub(super) stated_units: Option<Budget>,
}

/// The runs in redeemer order, and the witnesses that no choice of fee or funding changes.
pub(super) struct Plan<'a> {
    pub(super) runs: Vec<Planned<'a>>,
    pub(super) witnesses: Witnesses,
}

impl<'a> Draft<'a> {
    pub(super) fn plan_scripts(&self) -> Result<Plan<'a>, SetupError> {
        let credential = |index| self.ledger.utxo(self.body.inputs[index])?.address.payment();
        let mut needed = needed_scripts(&self.body, credential);
        needed.sort_by_key(|needed| needed.pointer);
        self.check_all_are_needed(&needed)?;

        let mut plan = Plan {
            runs: Vec::with_capacity(needed.len()),
            witnesses: Witnesses::default(),
        };
        for item in &needed {
            let script = match self
                .parts
                .runs
                .iter()
                .find(|stated| stated.subject == item.subject)
            {
                Some(stated) => self.plan_run(item, stated, &mut plan)?,
                None => self.native_script(item)?,
            };
            if !plan.witnesses.scripts.contains(&script) && self.referenced(item.hash).is_none() {
                plan.witnesses.scripts.push(script);
            }
        }
        let read = self
            .body
            .reference_inputs
            .iter()
            .filter_map(|input| self.ledger.utxo(*input));
        let made = self.body.outputs.iter().map(|sized| &sized.output);
        let supplemental = read
            .chain(made)
            .filter_map(|output| output.preimage.as_ref());
        for datum in supplemental.chain(&self.parts.datums) {
            add_datum(&mut plan.witnesses, datum);
        }
        Ok(plan)
    }

    fn plan_run(
        &self,
        item: &Needed,
        stated: &'a ScriptUse,
        plan: &mut Plan<'a>,
    ) -> Result<Script, SetupError> {
        let validator = &stated.validator;
        let fail = |problem: String| SetupError::new(stated.at, problem);
        let script = validator
            .script()
            .map_err(|error| fail(error.to_string()))?;
        let Some(language) = script.language() else {
            return Err(fail(format!(
                "{} is a native script and takes no redeemer; use `.with_script(..)` or `.mint_native(..)`",
                validator.name()
            )));
        };
        let purpose = item.pointer.purpose;
        if stated.redeemer_checked && !validator.handles(purpose) {
            return Err(fail(format!(
                "{} has no {purpose} handler; to test that it turns that purpose away, pass a \
                 `Malformed(..)` redeemer",
                validator.name()
            )));
        }
        if let Subject::Spend(input) = item.subject
            && let Some(spent) = self.ledger.utxo(input)
            && let Some(datum) = self.datum_of(spent, stated.at)?
        {
            if let Some(schema) = validator.datum_schema().filter(|_| stated.datum_checked) {
                schema
                    .check(datum)
                    .map_err(|error| fail(validator.misfit("datum", &error)))?;
            }
            if matches!(spent.datum, Datum::Hash(_)) {
                add_datum(&mut plan.witnesses, datum);
            }
        }
        let stated_units = (self.parts.units.iter().rev())
            .find(|(run, _)| run.value.matches(&item.subject, item.hash))
            .map(|(_, units)| *units);
        plan.runs.push(Planned {
            pointer: item.pointer,
            language,
            stated,
            stated_units,
        });
        Ok(script)
    }

    /// A validator that is named and never runs would make any test of it pass.
    fn check_all_are_needed(&self, needed: &[Needed]) -> Result<(), SetupError> {
        for stated in &self.parts.runs {
            let script = stated
                .validator
                .script()
                .map_err(|error| SetupError::new(stated.at, error))?;
            let why = match (
                needed.iter().find(|item| item.subject == stated.subject),
                stated.subject,
            ) {
                (Some(item), _) if item.hash == script.hash() => continue,
                (Some(item), subject) => format!("{subject} needs the script {:?}", item.hash),
                // The ledger refuses an input that is gone, and that is the verdict.
                (None, Subject::Spend(input)) => match self.ledger.utxo(input) {
                    Some(spent) => format!("{input:?} is at {:?}", spent.address),
                    None => continue,
                },
                (None, Subject::Mint(_)) => {
                    "its quantities add up to zero, so nothing is minted".into()
                }
                (None, Subject::Certify(_)) => {
                    "the certificate needs no script: it must be about the \
                    validator's own credential, and a registration must state its deposit"
                        .into()
                }
                (None, Subject::Propose(_)) => {
                    "only parameter changes and treasury withdrawals have a guardrail".into()
                }
                (None, subject) => format!("{subject} needs no script"),
            };
            let problem = format!(
                "the transaction would never run {}: {why}",
                stated.validator.name()
            );
            return Err(SetupError::new(stated.at, problem));
        }
        for supplied in &self.parts.scripts {
            let script = supplied
                .value
                .script()
                .map_err(|error| SetupError::new(supplied.at, error))?;
            if needed.iter().all(|item| item.hash != script.hash()) {
                let problem = format!(
                    "nothing in the transaction needs the script {}",
                    supplied.value.name()
                );
                return Err(SetupError::new(supplied.at, problem));
            }
        }
        match (self.parts.units.iter()).find(|(run, _)| {
            !needed
                .iter()
                .any(|item| run.value.matches(&item.subject, item.hash))
        }) {
            Some((run, _)) => Err(SetupError::new(run.at, run.value.not_found())),
            None => Ok(()),
        }
    }

    /// The script for an item that has no redeemer.
    fn native_script(&self, item: &Needed) -> Result<Script, SetupError> {
        let supplied = self
            .parts
            .scripts
            .iter()
            .filter_map(|supplied| supplied.value.script().ok());
        (supplied.chain(self.referenced(item.hash).cloned()))
            .find(|script| script.hash() == item.hash && script.language().is_none())
            .ok_or_else(|| {
                let input = (self.parts.inputs.iter())
                    .find(|input| Subject::Spend(input.value.out_ref) == item.subject);
                SetupError::new(
                    input.map_or(self.parts.origin, |input| input.at),
                    format!(
                        "{} needs the script {:?}; state it with `.{}(..)` and a redeemer, or, if \
                         the script is a native one, add `.with_script(..)`",
                        item.subject, item.hash, item.pointer.purpose
                    ),
                )
            })
    }

    fn referenced(&self, hash: ScriptHash) -> Option<&Script> {
        (self.body.reference_inputs.iter().chain(&self.body.inputs))
            .filter_map(|input| self.ledger.utxo(*input)?.script.as_ref())
            .find(|script| script.hash() == hash)
    }

    fn datum_of<'b>(
        &'b self,
        spent: &'b Output,
        at: Caller,
    ) -> Result<Option<&'b Data>, SetupError> {
        match (&spent.datum, spent.datum_value()) {
            (Datum::Hash(hash), None) => (self.parts.datums.iter())
                .find(|datum| DatumHash::of(datum) == *hash)
                .map(Some)
                .ok_or_else(|| {
                    let problem = format!(
                        "the spent output holds only the hash {hash} of its datum; add `.witness_datum(..)` with that datum"
                    );
                    SetupError::new(at, problem)
                }),
            (_, datum) => Ok(datum),
        }
    }

    /// The plan's redeemers for this body, declaring `units`.
    pub(super) fn redeemers(
        &self,
        plan: &Plan<'_>,
        body: &Body,
        units: &[Budget],
    ) -> Result<Vec<Redeemer>, SetupError> {
        let redeemer = |(run, &units): (&Planned<'_>, &Budget)| {
            let (stated, mut pointer) = (run.stated, run.pointer);
            if let Subject::Spend(input) = stated.subject {
                pointer.index = body.inputs.partition_point(|earlier| *earlier < input) as u32;
            }
            let resolve = |stated: &ScriptUse| match &stated.redeemer {
                RedeemerSource::Fixed(data) => data.clone(),
                RedeemerSource::FromLayout(make) => make(&Layout { body, pointer }),
            };
            let data = resolve(stated);
            if let Subject::Mint(_) | Subject::Vote(_) = stated.subject
                && let Some(other) = (self.parts.runs.iter()).find(|other| {
                    other.subject == stated.subject
                        && !std::ptr::eq(*other, stated)
                        && resolve(other) != data
                })
            {
                let problem = format!(
                    "{} runs once for all its {}, so they need the same redeemer",
                    other.validator.name(),
                    if pointer.purpose == Purpose::Mint {
                        "tokens"
                    } else {
                        "votes"
                    }
                );
                return Err(SetupError::new(other.at, problem));
            }
            if let Some(schema) = stated
                .validator
                .redeemer_schema(pointer.purpose)
                .filter(|_| stated.redeemer_checked)
            {
                schema.check(&data).map_err(|error| {
                    SetupError::new(stated.at, stated.validator.misfit("redeemer", &error))
                })?;
            }
            let data = stated.validator.wrap_redeemer(pointer.purpose, data);
            Ok(Redeemer {
                pointer,
                data,
                units,
            })
        };
        plan.runs.iter().zip(units).map(redeemer).collect()
    }
}

fn add_datum(witnesses: &mut Witnesses, datum: &Data) {
    if witnesses
        .datums
        .iter()
        .all(|present| present.data != *datum)
    {
        witnesses.datums.push(WitnessDatum {
            hash: DatumHash::of(datum),
            data: datum.clone(),
        });
    }
}
