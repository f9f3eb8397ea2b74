//! The one path from a scenario to an outcome, and on to the ledger.

use super::{Step, TestEnvironment, traced};
use crate::complete::{Completed, SetupError, complete};
use crate::ledger::{
    Checks, Depth, Effects, Ledger, Rule, RuleSet, ScriptRun, Violation, validate,
};
use crate::machine::EvalError;
use crate::outcome::{Failure, Outcome, RunOutcome, Verdict, judge};
use crate::scenario::{Noted, Parts, Scenario};
use crate::trace::{Event, Role, Submitted};
use crate::tx::Transaction;
use crate::types::{Budget, Language, Script, ScriptHash, Utxo, names};
use crate::validator::Validator;

/// An outcome that has not been committed.
pub(crate) struct Tried {
    pub(crate) outcome: Outcome,
    /// The ledger with the scenario's givens.
    pub(crate) prepared: Ledger,
    effects: Option<Effects>,
}

impl TestEnvironment {
    /// Tries a scenario, after its control, and holds it to its expectation.
    pub(crate) fn judged(&self, scenario: &Scenario, depth: Depth) -> Result<Tried, Failure> {
        let mut controls: Vec<_> = std::iter::successors(scenario.0.control.as_ref(), |variant| {
            variant.0.control.as_ref()
        })
        .collect();
        let mut needed = RuleSet::EMPTY;
        while let Some(control) = controls.pop() {
            // A waiver that a variant inherits is judged once, on the last of them.
            let passed = self
                .tried_and_judged(control, depth, control.0.waivers, Role::Control)
                .map_err(Failure::of_control)?;
            needed = needed.union(passed.outcome.broken_rules(true));
        }
        self.tried_and_judged(scenario, depth, needed, Role::Expected)
    }

    fn tried_and_judged(
        &self,
        scenario: &Scenario,
        depth: Depth,
        needed: RuleSet,
        role: Role,
    ) -> Result<Tried, Failure> {
        let tried = self.try_out(scenario, depth)?;
        let judged = judge(&scenario.0, &tried.outcome, needed);
        self.record_tried(
            scenario,
            &tried,
            if judged.is_ok() {
                role
            } else {
                Role::Unexpected
            },
        );
        judged?;
        let step = Step {
            before: self,
            prepared: &tried.prepared,
            scenario,
            outcome: &tried.outcome,
            is_control: role == Role::Control,
        };
        self.session
            .listeners
            .iter()
            .chain(&self.listener)
            .try_for_each(|listener| listener.step(&step))?;
        Ok(tried)
    }

    pub(super) fn record_tried(&self, scenario: &Scenario, tried: &Tried, role: Role) {
        self.record(&tried.prepared, || {
            let is_committed = role == Role::Expected && tried.outcome.reaches_a_block();
            Event::Transaction(Box::new(Submitted {
                name: scenario.0.name.clone(),
                role,
                outcome: tried.outcome.clone(),
                finished: scenario.0.finished.clone(),
                replacements: scenario
                    .0
                    .replacements
                    .iter()
                    .map(|noted| noted.value.clone())
                    .collect(),
                effects: tried.effects.clone().filter(|_| is_committed),
            }))
        });
    }

    pub(crate) fn try_out(&self, scenario: &Scenario, depth: Depth) -> Result<Tried, SetupError> {
        let parts = &*scenario.0;
        if let Some(Noted { value, at }) = &parts.mistake {
            return Err(SetupError::new(at, value));
        }
        let version = self.ledger.params().protocol_version;
        version
            .check_supported()
            .map_err(|problem| SetupError::new(parts.origin, problem))?;
        let overrides = replacements(parts)?;
        let waived = self.waivers.union(parts.waivers);
        let checks = Checks {
            depth,
            waived,
            overrides: &overrides,
            evaluate: &self.machine(),
        };

        let mut prepared = self.ledger.clone();
        let Completed {
            tx,
            judgement,
            assumptions,
        } = match &parts.finished {
            None => complete(&mut prepared, parts, &checks)?,
            Some(_) if parts.describes_a_transaction() => {
                let problem = "a replayed transaction is finished: it takes expectations and waivers, but no changes";
                return Err(SetupError::new(parts.origin, problem));
            }
            Some(cbor) => match Transaction::from_cbor(cbor, version.major)
                .map(|tx| tx.acting_as(&parts.acting_as))
            {
                Ok(tx) => Completed {
                    judgement: validate(&prepared, &tx, &checks),
                    tx,
                    assumptions: Vec::new(),
                },
                Err(error) => return Ok(undecodable(prepared, depth, error.to_string())),
            },
        };

        let mut outcome = Outcome::blank(&prepared, depth);
        outcome.runs = judgement
            .runs
            .into_iter()
            .map(|run| with_validator(parts, run))
            .collect();
        if outcome.runs.is_empty() {
            outcome.unrun = parts
                .runs
                .iter()
                .map(|stated| stated.validator.clone())
                .collect();
        }
        outcome.violations = judgement.violations;
        if tx.is_valid() {
            // That is a script's failure, which its run reports.
            outcome
                .violations
                .retain(|violation| violation.rule != Rule::ValidationTagMismatch);
        }
        outcome.resolved = resolve(&prepared, &tx);
        outcome.assumptions = assumptions;
        outcome.replaced = overrides.iter().map(|(hash, _)| *hash).collect();
        outcome.tx = Some(tx);
        if depth == Depth::Invoke {
            check_total_units(&mut outcome, prepared.params().max_tx_units, waived);
        }
        check_what_ran(parts, &outcome)?;
        self.compare_runs(&mut outcome)
            .and_then(|()| traced::add_traces(&mut outcome, prepared.params()))
            .map_err(|problem| SetupError::new(parts.origin, problem))?;
        Ok(Tried {
            outcome,
            prepared,
            effects: judgement.effects,
        })
    }

    /// Applies the transaction with its givens, if the node would put it in a block.
    pub(crate) fn commit(&mut self, scenario: &Scenario, tried: Tried) -> Outcome {
        let Tried {
            outcome,
            prepared,
            effects,
        } = tried;
        if let Some(effects) = effects.filter(|_| outcome.reaches_a_block()) {
            let tx = outcome.tx();
            // Dropping the old ledger first lets the new one change in place.
            self.ledger = prepared;
            self.ledger.apply(tx, effects);
            if let Some(name) = &scenario.0.name {
                names::register(&tx.id().0, name);
            }
        }
        outcome
    }
}

impl Outcome {
    fn reaches_a_block(&self) -> bool {
        self.depth == Depth::Run
            && matches!(self.verdict(), Verdict::Accepted | Verdict::CollateralTaken)
    }

    fn blank(ledger: &Ledger, depth: Depth) -> Self {
        Self {
            depth,
            tx: None,
            violations: Vec::new(),
            runs: Vec::new(),
            unrun: Vec::new(),
            assumptions: Vec::new(),
            resolved: Vec::new(),
            replaced: Vec::new(),
            params: ledger.shared_params(),
            chain: ledger.chain().clone(),
            slot: ledger.slot(),
        }
    }
}

fn undecodable(prepared: Ledger, depth: Depth, message: String) -> Tried {
    let mut outcome = Outcome::blank(&prepared, depth);
    outcome.violations.push(Violation {
        rule: Rule::Decoding,
        message,
        waived: false,
    });
    Tried {
        outcome,
        prepared,
        effects: None,
    }
}

fn replacements(parts: &Parts) -> Result<Vec<(ScriptHash, Script)>, SetupError> {
    let script = |Noted {
                      value: (hash, build),
                      at,
                  }: &Noted<(ScriptHash, Validator)>| {
        build
            .script()
            .map(|script| (*hash, script))
            .map_err(|error| SetupError::new(at, error))
    };
    parts.replacements.iter().map(script).collect()
}

fn with_validator(parts: &Parts, run: ScriptRun) -> RunOutcome {
    let replacement = parts
        .replacements
        .iter()
        .map(|noted| &noted.value)
        .find(|(hash, _)| *hash == run.hash);
    let stated = || {
        parts
            .runs
            .iter()
            .find(|stated| stated.subject == run.subject)
            .map(|stated| &stated.validator)
    };
    let supplied = || {
        (parts.scripts.iter().map(|noted| &noted.value)).find(|validator| {
            validator
                .script()
                .is_ok_and(|script| script.hash() == run.hash)
        })
    };
    let validator = stated()
        .or_else(supplied)
        .or(replacement.map(|(_, build)| build))
        .cloned();
    RunOutcome {
        run,
        validator,
        comparison: None,
        traced: None,
    }
}

fn resolve(ledger: &Ledger, tx: &Transaction) -> Vec<Utxo> {
    let body = tx.body();
    let mut inputs = [&body.inputs[..], &body.reference_inputs, &body.collateral].concat();
    inputs.sort_unstable();
    inputs.dedup();
    inputs
        .into_iter()
        .filter_map(|input| Some(ledger.utxo(input)?.clone().given_at(input)))
        .collect()
}

/// Each invoked script may use the whole limit, but no node would let them all do so.
fn check_total_units(outcome: &mut Outcome, limit: Budget, waived: RuleSet) {
    let total = outcome.budget();
    let ran_out = |run: &RunOutcome| run.error().is_some_and(|error| error.is_budget_exhausted());
    if !total.fits_within(limit) && !outcome.runs.iter().any(ran_out) {
        outcome.violations.push(Violation {
            rule: Rule::MaxTxUnits,
            message: format!("the scripts use {total} together; a transaction may use {limit}"),
            waived: waived.contains(Rule::MaxTxUnits),
        });
    }
}

/// Finds the mistakes that show only once the scripts have run.
fn check_what_ran(parts: &Parts, outcome: &Outcome) -> Result<(), SetupError> {
    for run in &outcome.runs {
        if let Some(error @ EvalError::Undecided(_)) = run.error() {
            return Err(SetupError::new(parts.origin, format!("{run}: {error}")));
        }
    }
    if outcome.verdict() == Verdict::Refused {
        return Ok(());
    }
    let ran = |hash| outcome.runs.iter().any(|run| run.script_hash() == hash);
    if let Some(Noted {
        value: (hash, _),
        at,
    }) = parts.replacements.iter().find(|noted| !ran(noted.value.0))
    {
        return Err(SetupError::new(
            at,
            format!("the transaction never runs the script {hash} that is replaced"),
        ));
    }
    let under_applied = |run: &&RunOutcome| {
        // A finished transaction's own scripts are the chain's, whatever they return.
        (parts.finished.is_none() || outcome.replaced.contains(&run.script_hash()))
            && !parts.expectation.function_result_allowed
            && run.run.call.script.language() < Some(Language::V3)
            && run
                .run
                .evaluation
                .result
                .as_ref()
                .is_ok_and(|result| result.is_function())
    };
    match outcome.runs.iter().find(under_applied) {
        Some(run) => Err(SetupError::new(
            parts.origin,
            format!(
                "{run} returned a function, which the node counts as success although the script \
                 checked nothing: it is probably missing a parameter. If it is meant to, add \
                 `.allow_function_result()`"
            ),
        )),
        None => Ok(()),
    }
}
