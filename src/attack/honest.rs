//! The passing transaction, restated so that any variant of it can be completed.

use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::edit::{Place, attacker};
use super::fields::{Field, fields};
use super::reads::Reads;
use super::terms::{Term, Terms};
use crate::complete::{Assumption, SetupError, with_min_ada};
use crate::context::Subject;
use crate::env::TestEnvironment;
use crate::outcome::{Outcome, RunOutcome};
use crate::scenario::{Expectation, Noted, RedeemerSource, Scenario};
use crate::types::{Credential, Delta, OutRef, Output, Slot, Tokens, Utxo, Value};

pub(super) struct Honest {
    /// The environment before the transaction, with the clock where the transaction had it.
    env: TestEnvironment,
    /// Sponsored, with every amount stated and nothing held to a schema.
    scenario: Scenario,
    pub(super) outcome: Outcome,
    pub(super) terms: Terms,
    /// The outputs that the test stated.
    pub(super) outputs: Vec<Output>,
    /// The stated inputs and those chosen from a wallet.
    pub(super) inputs: Vec<Utxo>,
    /// Those of them that were chosen from a wallet.
    pub(super) funding: Vec<OutRef>,
    reads: OnceCell<Reads>,
}

impl Honest {
    pub(super) fn new(
        env: &TestEnvironment,
        stated: &Scenario,
        passed: &Outcome,
    ) -> Result<Self, SetupError> {
        let mut env = env.unobserved();
        env.set_evaluator(crate::machine::Evaluator::Own);
        env.ledger.set_slot(passed.slot);
        let funding: Vec<_> = (passed.assumptions().iter())
            .filter_map(|assumption| match assumption {
                Assumption::WalletInput(input) => Some(*input),
                _ => None,
            })
            .collect();
        let made: Vec<_> = passed
            .tx()
            .body()
            .outputs
            .iter()
            .map(|sized| sized.output.clone())
            .collect();
        let (outputs, change) = made.split_at(stated.0.outputs.len().min(made.len()));

        let plain = funding
            .iter()
            .fold(restated(stated, outputs), |scenario, input| {
                scenario.input(*input)
            });
        // A script may look at the wallet's change, or at the fee.
        let with_change = change.iter().cloned().fold(plain.clone(), Scenario::output);
        let with_fee = [
            plain.clone().fee(passed.fee()),
            with_change.clone().fee(passed.fee()),
        ];
        let mut problem = String::new();
        for scenario in [plain, with_change].into_iter().chain(with_fee) {
            let scenario = supplied(&env, scenario);
            let outcome = env.simulate(&scenario)?;
            if outcome.is_accepted() {
                let resolved =
                    |input: OutRef| Some(outcome.resolve(input)?.clone().given_at(input));
                let inputs = scenario
                    .0
                    .inputs
                    .iter()
                    .filter_map(|input| resolved(input.value.out_ref))
                    .collect();
                let (terms, outputs) = (Terms::of(&outcome), outputs.to_vec());
                return Ok(Self {
                    env,
                    scenario,
                    outcome,
                    terms,
                    outputs,
                    inputs,
                    funding,
                    reads: OnceCell::new(),
                });
            }
            if problem.is_empty() {
                problem = outcome
                    .refusals()
                    .next()
                    .map_or("a script rejects it".into(), |violation| {
                        violation.message.clone()
                    });
            }
        }
        let problem = format!(
            "attacks need a scenario that passes as a real transaction that a sponsor pays for, but then {problem}"
        );
        Err(SetupError::new(stated.0.origin, problem))
    }

    /// A copy to change.
    pub(super) fn scenario(&self) -> Scenario {
        self.scenario.clone()
    }

    /// A copy with another output at `index`, topped up to the least ada that it may hold.
    pub(super) fn with_output(&self, index: usize, output: Output) -> Scenario {
        self.scenario().replace_output(index, self.viable(output))
    }

    pub(super) fn viable(&self, output: Output) -> Output {
        with_min_ada(output, self.env.ledger.params()).output
    }

    pub(super) fn least_ada(&self, output: &Output) -> i128 {
        self.viable(output.clone().lovelace(0))
            .value
            .lovelace
            .into()
    }

    /// The variant with an input of the attacker's that holds the tokens which it lacks.
    pub(super) fn supplied(&self, variant: Scenario) -> Scenario {
        supplied(&self.env, variant)
    }

    /// The environment in which `variant` is submitted: at `clock`, or else as near to the honest
    /// time as its interval allows.
    pub(super) fn env_for(&self, variant: &Scenario, clock: Option<Slot>) -> TestEnvironment {
        let mut env = self.env.clone();
        let slot = |bound: &Option<Noted<_>>| self.outcome.chain.slot_at(bound.as_ref()?.value);
        let last = slot(&variant.0.valid_before).map_or(u64::MAX, |end| end.0.saturating_sub(1));
        let nearest = Slot(env.ledger.slot().0.min(last))
            .max(slot(&variant.0.valid_from).unwrap_or_default());
        env.ledger.set_slot(clock.unwrap_or(nearest));
        env
    }

    /// What becomes of a variant, if it makes a transaction at all.
    pub(super) fn try_out(
        &self,
        variant: &mut Scenario,
        clock: Option<Slot>,
    ) -> Result<Outcome, SetupError> {
        let env = self.env_for(variant, clock);
        if variant
            .0
            .runs
            .iter()
            .all(|run| matches!(run.redeemer, RedeemerSource::Fixed(_)))
        {
            return env.simulate(variant);
        }
        // A redeemer that is a function of the layout panics when what it points at is gone.
        if self.keeps_everything(variant)
            && let Ok(result) = catch_unwind(AssertUnwindSafe(|| env.simulate(variant)))
        {
            return result;
        }
        for run in &mut variant.0.runs {
            let same_script = |honest: &&RunOutcome| {
                honest.subject().purpose() == run.subject.purpose()
                    && run
                        .validator
                        .script()
                        .is_ok_and(|script| script.hash() == honest.script_hash())
            };
            let honest = self
                .run(run.subject)
                .or_else(|| self.outcome.runs().iter().find(same_script));
            if let (RedeemerSource::FromLayout(_), Some(honest)) = (&run.redeemer, honest) {
                run.redeemer = RedeemerSource::Fixed(self.redeemer(honest).swap_remove(0).data);
            }
        }
        env.simulate(variant)
    }

    fn keeps_everything(&self, variant: &Scenario) -> bool {
        let (honest, variant) = (&self.scenario.0, &variant.0);
        let kept = |honest: &[crate::scenario::Input], variant: &[crate::scenario::Input]| {
            honest.iter().all(|input| {
                variant
                    .iter()
                    .any(|other| other.value.out_ref == input.value.out_ref)
            })
        };
        kept(&honest.inputs, &variant.inputs)
            && kept(&honest.reference_inputs, &variant.reference_inputs)
            && self.outputs.iter().all(|output| {
                variant
                    .outputs
                    .iter()
                    .any(|other| other.value.address == output.address)
            })
    }

    pub(super) fn run(&self, subject: Subject) -> Option<&RunOutcome> {
        self.outcome
            .runs()
            .iter()
            .find(|run| run.subject() == subject)
    }

    /// The run's redeemer as the test stated it, and then its parts.
    pub(super) fn redeemer(&self, run: &RunOutcome) -> Vec<Field> {
        fields(&run.stated_redeemer(), run.redeemer_schema(), "redeemer")
    }

    /// The datum schema of a script that runs.
    pub(super) fn datum_schema_of(
        &self,
        hash: crate::types::ScriptHash,
    ) -> Option<crate::validator::Schema> {
        self.outcome
            .runs()
            .iter()
            .find(|run| run.script_hash() == hash)?
            .datum_schema()
    }

    /// Whether some redeemer holds a part that `wanted` picks.
    pub(super) fn claims(&self, wanted: impl Fn(&Field) -> bool) -> bool {
        self.outcome
            .runs()
            .iter()
            .any(|run| self.redeemer(run).iter().any(&wanted))
    }

    pub(super) fn reads(&self) -> &Reads {
        self.reads
            .get_or_init(|| Reads::of(&self.outcome, self.env.ledger.params()))
    }

    /// Whether a script compared the size of the integer, or of something worked out from it.
    pub(super) fn weighed(&self, term: &Term) -> bool {
        term.field
            .int()
            .is_some_and(|value| self.reads().weighed(value))
    }

    /// The inputs that a validator holds.
    pub(super) fn locked(&self) -> impl Iterator<Item = &Utxo> {
        self.inputs
            .iter()
            .filter(|input| self.is_locked(input.out_ref))
    }

    /// The index of an input in the honest transaction.
    pub(super) fn position(&self, input: OutRef) -> usize {
        let inputs = &self.outcome.tx().body().inputs;
        inputs.iter().filter(|other| **other < input).count()
    }

    pub(super) fn is_locked(&self, input: OutRef) -> bool {
        self.run(Subject::Spend(input)).is_some()
    }

    /// Whether the output goes back to a validator that is spent from.
    pub(super) fn continues(&self, output: &Output) -> bool {
        self.locked()
            .any(|input| input.output.address.payment() == output.address.payment())
    }

    pub(super) fn mint(&self) -> &Tokens {
        &self.outcome.tx().body().mint
    }

    /// Whether the output locks a token, fresh from the mint, at a script that is not spent from.
    pub(super) fn opens(&self, output: &Output) -> bool {
        matches!(output.address.payment(), Some(Credential::Script(_)))
            && !self.continues(output)
            && output
                .value
                .tokens
                .iter()
                .any(|(asset, _)| self.mint().quantity(asset) > 0)
    }
}

fn restated(stated: &Scenario, outputs: &[Output]) -> Scenario {
    let mut scenario = stated.clone().sponsored();
    let parts = &mut *scenario.0;
    (parts.name, parts.control, parts.fee, parts.collateral) = (None, None, None, None);
    parts.expectation = Expectation {
        function_result_allowed: parts.expectation.function_result_allowed,
        ..Expectation::default()
    };
    parts.units.clear();
    parts.body_edits.clear();
    for (stated, made) in parts.outputs.iter_mut().zip(outputs) {
        stated.value = made.clone();
    }
    for run in &mut parts.runs {
        (run.redeemer_checked, run.datum_checked) = (false, false);
    }
    scenario
}

fn supplied(env: &TestEnvironment, scenario: Scenario) -> Scenario {
    let parts = &scenario.0;
    let mut lacking = Delta::default();
    parts
        .outputs
        .iter()
        .for_each(|output| lacking += &output.value.value);
    for Noted { value: input, .. } in &parts.inputs {
        if let Some(output) = input.given.as_ref().or(env.ledger.utxo(input.out_ref)) {
            lacking -= &output.value;
        }
    }
    // Completion supplies what is burnt.
    for Noted {
        value: (asset, quantity),
        ..
    } in &parts.mints
    {
        lacking.tokens.add(asset, -(*quantity).max(0));
    }
    let tokens: Tokens = (lacking.tokens.iter())
        .filter(|(_, quantity)| *quantity > 0)
        .map(|(asset, quantity)| (asset.clone(), quantity))
        .collect();
    if tokens.is_empty() {
        return scenario;
    }
    let mut output = Output::to(attacker());
    output.value = Value {
        lovelace: 0,
        tokens,
    };
    let out_ref = Place::Last.out_ref("attacker's tokens", parts.inputs.len() as u16);
    scenario.input(output.given_at(out_ref))
}
