//! Settling the fee and the units, which depend on each other and on the transaction's id.

use smallvec::SmallVec;

use super::draft::Draft;
use super::scripts::Plan;
use super::{Assumption, SetupError};
use crate::ledger::{
    Checks, Depth, Judgement, Ledger, Rule, min_fee, needed_keys, reference_script_bytes,
    script_calls, validate,
};
use crate::machine::Evaluation;
use crate::scenario::Parts;
use crate::tx::{AuxiliaryData, Body, KeyWitness, Transaction};
use crate::types::{Budget, Hash32, Language};

/// The fee of a first attempt, and of an invocation that states none.
const USUAL_FEE: u64 = 200_000;
/// The units of a first attempt.
const USUAL_UNITS: Budget = Budget {
    cpu: 100_000_000,
    mem: 300_000,
};
/// Rounds in which fee and units must come out exact. After them they only grow, which ends the
/// chase when a script's cost depends on the fee or the id.
const EXACT_ROUNDS: u64 = 3;
const MOST_ROUNDS: u64 = 32;
/// How many times the limit a script may use where the limit is waived.
const WAIVED_LIMIT_FACTOR: u64 = 100;

type Units = SmallVec<[Budget; 4]>;

/// A finished transaction and the ledger's judgement of exactly those bytes.
pub(crate) struct Completed {
    pub(crate) tx: Transaction,
    pub(crate) judgement: Judgement,
    pub(crate) assumptions: Vec<Assumption>,
}

/// Completes and judges a scenario. Its givens, and nothing else, are added to `ledger`.
pub(crate) fn complete(
    ledger: &mut Ledger,
    parts: &Parts,
    checks: &Checks<'_>,
) -> Result<Completed, SetupError> {
    let mut ceiling = ledger.params().max_tx_units;
    if checks.waived.contains(Rule::MaxTxUnits) {
        let raise = |limit: u64| {
            limit
                .saturating_mul(WAIVED_LIMIT_FACTOR)
                .min(i64::MAX as u64)
        };
        ceiling = Budget {
            cpu: raise(ceiling.cpu),
            mem: raise(ceiling.mem),
        };
    }
    let draft = Draft::new(parts, checks.depth, ledger)?;
    let plan = draft.plan_scripts()?;
    let mut settler = Settler {
        draft,
        plan,
        checks,
        ceiling,
    };
    let (tx, judgement) = match checks.depth {
        Depth::Invoke => settler.as_stated()?,
        Depth::Run => settler.balanced()?,
    };
    Ok(Completed {
        tx,
        judgement,
        assumptions: settler.draft.assumptions,
    })
}

struct Settler<'a> {
    draft: Draft<'a>,
    plan: Plan<'a>,
    checks: &'a Checks<'a>,
    /// The most that a script is given.
    ceiling: Budget,
}

impl Settler<'_> {
    fn as_stated(&mut self) -> Result<(Transaction, Judgement), SetupError> {
        let mut body = std::mem::take(&mut self.draft.body);
        body.fee = self.draft.parts.fee.unwrap_or(USUAL_FEE);
        let tx = self.assemble(body, &self.stated_or(self.ceiling))?;
        let judgement = validate(self.draft.ledger, &tx, self.checks);
        Ok((tx, judgement))
    }

    fn balanced(&mut self) -> Result<(Transaction, Judgement), SetupError> {
        let stated_fee = self.draft.parts.fee;
        let funding = self
            .draft
            .plan_funding(!self.plan.runs.is_empty(), self.checks.waived)?;
        let reference_bytes = reference_script_bytes(self.draft.ledger, &self.draft.body);
        let mut declared = self.stated_or(USUAL_UNITS);
        let mut body = self
            .draft
            .funded(&funding, stated_fee.unwrap_or(USUAL_FEE))?;
        if !declared.is_empty() {
            // The first attempt is only measured, so it can do without the costliest hash.
            body.script_data_hash = Some(Hash32([0; 32]));
        }
        let mut tx = self.assemble(body, &declared)?;
        let mut wanted = self.measure(&tx);

        for round in 0..MOST_ROUNDS {
            let exact = round < EXACT_ROUNDS;
            if !exact {
                self.add_margin(&mut wanted, &declared, round - EXACT_ROUNDS);
            }
            let size = tx.size() + encoded_size(&wanted) - encoded_size(&declared);
            declared = wanted;
            let total = declared.iter().copied().sum();
            let least_fee =
                |ledger: &Ledger, size| min_fee(ledger.params(), size, total, reference_bytes);
            let floor = if exact { 0 } else { tx.body().fee };
            let fee = stated_fee.unwrap_or_else(|| least_fee(self.draft.ledger, size).max(floor));
            let body = self.draft.funded(&funding, fee)?;
            tx = self.assemble(body, &declared)?;

            let due = stated_fee.unwrap_or_else(|| least_fee(self.draft.ledger, tx.size()));
            if fee < due || (exact && fee > due) {
                wanted = declared.clone();
                continue;
            }
            let judgement = validate(self.draft.ledger, &tx, self.checks);
            if judgement.runs.is_empty() {
                return Ok((tx, judgement));
            }
            let evaluations = judgement.runs.iter().map(|run| &run.evaluation);
            // A run that was cut short says nothing about what it needs.
            wanted = if evaluations.clone().any(ran_out) {
                self.measure(&tx)
            } else {
                self.units_for(evaluations)
            };
            let covered = wanted
                .iter()
                .zip(&declared)
                .all(|(wanted, declared)| wanted.fits_within(*declared));
            if wanted == declared || (covered && !exact) {
                return Ok((tx, judgement));
            }
        }
        Err(SetupError::new(
            self.draft.parts.origin,
            format!(
                "the fee and the units did not settle in {MOST_ROUNDS} rounds; state them with \
                 `.fee(..)` and `.declare_units(..)`"
            ),
        ))
    }

    fn assemble(&self, mut body: Body, units: &[Budget]) -> Result<Transaction, SetupError> {
        let (parts, ledger) = (self.draft.parts, &*self.draft.ledger);
        parts.body_edits.iter().for_each(|edit| edit.0(&mut body));
        let mut signers = needed_keys(ledger, &body);
        if let Some(idle) = (parts.withheld_signatures.iter()).find(|key| !signers.contains(key)) {
            let problem = format!("the transaction has no signature of {idle:?} to leave out");
            return Err(SetupError::new(parts.origin, problem));
        }
        signers.retain(|signer| !parts.withheld_signatures.contains(signer));
        let mut witnesses = self.plan.witnesses.clone();
        witnesses.redeemers = self.draft.redeemers(&self.plan, &body, units)?;
        witnesses.keys = signers.iter().map(KeyWitness::stand_in).collect();
        let cost_models: SmallVec<[_; 3]> = (Language::ALL.iter().copied())
            .filter(|language| self.plan.runs.iter().any(|run| run.language == *language))
            .filter_map(|language| Some((language, ledger.params().cost_models.get(language)?)))
            .collect();
        let metadata = parts.metadata.as_ref().map(AuxiliaryData::from_metadata);
        Transaction::assemble(
            body,
            witnesses,
            !parts.flagged_invalid,
            metadata,
            &cost_models,
        )
        .map(|tx| tx.with_assumed_signers(signers))
        .map_err(|error| {
            SetupError::new(
                parts.origin,
                format!("no node could decode this transaction: {error}"),
            )
        })
    }

    fn stated_or(&self, units: Budget) -> Units {
        self.plan
            .runs
            .iter()
            .map(|run| run.stated_units.unwrap_or(units))
            .collect()
    }

    /// The units that each run needs when it may use the whole limit.
    fn measure(&self, tx: &Transaction) -> Units {
        let ledger = &*self.draft.ledger;
        // If no script can run, the ledger will refuse the transaction and say why.
        let Some(mut calls) = script_calls(ledger, tx, self.checks.overrides) else {
            return self.stated_or(Budget::default());
        };
        calls.iter_mut().for_each(|call| call.limit = self.ceiling);
        self.units_for((self.checks.evaluate)(&calls, ledger.params()).iter())
    }

    /// What each run used. Those that ran out share what the others leave, so that the verdict is
    /// an exhausted budget and not a refusal for declaring too much.
    fn units_for<'e>(&self, evaluations: impl Iterator<Item = &'e Evaluation>) -> Units {
        let used: SmallVec<[_; 4]> = (self.plan.runs.iter().zip(evaluations))
            .map(|(run, evaluation)| {
                run.stated_units
                    .or((!ran_out(evaluation)).then_some(evaluation.budget))
            })
            .collect();
        let taken: Budget = used.iter().flatten().copied().sum();
        let sharing = used.iter().filter(|used| used.is_none()).count().max(1) as u64;
        let share = Budget {
            cpu: self.ceiling.cpu.saturating_sub(taken.cpu) / sharing,
            mem: self.ceiling.mem.saturating_sub(taken.mem) / sharing,
        };
        used.iter().map(|used| used.unwrap_or(share)).collect()
    }

    /// Raises the units above all that were tried, by more with each `step`, within the limit.
    fn add_margin(&self, wanted: &mut Units, declared: &[Budget], step: u64) {
        let raise = |units: u64| units.saturating_add(units / 16 * step);
        let raised: Units = (self.plan.runs.iter().zip(wanted.iter()).zip(declared))
            .map(|((run, wanted), declared)| {
                let with_margin = Budget {
                    cpu: raise(wanted.cpu),
                    mem: raise(wanted.mem),
                };
                run.stated_units.unwrap_or(with_margin.max_each(*declared))
            })
            .collect();
        if raised
            .iter()
            .copied()
            .sum::<Budget>()
            .fits_within(self.ceiling)
        {
            *wanted = raised;
        }
    }
}

fn ran_out(evaluation: &Evaluation) -> bool {
    evaluation
        .result
        .as_ref()
        .is_err_and(|error| error.is_budget_exhausted())
}

/// The bytes that these units take in a transaction.
fn encoded_size(units: &[Budget]) -> usize {
    units
        .iter()
        .map(|units| minicbor::len(units.cpu) + minicbor::len(units.mem))
        .sum()
}
