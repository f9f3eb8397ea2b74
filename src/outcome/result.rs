//! Everything that is known about one transaction once it has been judged.

use std::sync::Arc;

use super::RunOutcome;
use crate::complete::Assumption;
use crate::ledger::{Depth, RuleSet, Violation};
use crate::tx::{ActionId, Transaction};
use crate::types::{
    Budget, Chain, Credential, Delta, OutRef, Output, Params, ScriptHash, Slot, Utxo,
};
use crate::validator::{AsValidator, Given, Validator};

/// What the node would do with a transaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// Every rule and every script passed.
    Accepted,
    /// The rules passed and a script failed.
    Rejected,
    /// A ledger rule failed.
    Refused,
    /// A script failed, as the transaction's validity flag said it would, and only its collateral
    /// was spent.
    CollateralTaken,
}

/// A transaction with its verdict, its script runs and all that was assumed on the way.
///
/// It displays as the body of a report.
///
/// ```
/// use plutus_test::prelude::*;
///
/// plutus_test::blueprint!(mod app = "examples/marketplace/plutus.json");
///
/// let ticket = app::Ticket::new(key("organizer"));
/// let outcome = TestEnvironment::new().simulate(&Scenario::new().mint(&ticket, "TICKET", 1, ()))?;
/// assert_eq!(outcome.verdict(), Verdict::Rejected);
/// assert_eq!(outcome.runs()[0].to_string(), "ticket/mint");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Outcome {
    pub(crate) depth: Depth,
    /// `None` if the bytes did not decode.
    pub(crate) tx: Option<Transaction>,
    pub(crate) violations: Vec<Violation>,
    pub(crate) runs: Vec<RunOutcome>,
    /// The validators that a refusal kept from running, whose schemas still name the datums.
    pub(crate) unrun: Vec<Validator>,
    pub(crate) assumptions: Vec<Assumption>,
    /// The inputs of all three kinds that exist, sorted.
    pub(crate) resolved: Vec<Utxo>,
    /// The hashes whose scripts were replaced by another build.
    pub(crate) replaced: Vec<ScriptHash>,
    pub(crate) params: Arc<Params>,
    pub(crate) chain: Chain,
    pub(crate) slot: Slot,
}

impl Outcome {
    /// What the node would do.
    pub fn verdict(&self) -> Verdict {
        if self.refusals().next().is_some() {
            Verdict::Refused
        } else if self.runs.iter().all(|run| run.error().is_none()) {
            Verdict::Accepted
        } else if self.tx().is_valid() {
            Verdict::Rejected
        } else {
            Verdict::CollateralTaken
        }
    }

    /// Whether every rule and every script passed.
    #[must_use]
    pub fn is_accepted(&self) -> bool {
        self.verdict() == Verdict::Accepted
    }

    /// Every rule that was broken, waived ones included.
    pub fn violations(&self) -> &[Violation] {
        &self.violations
    }

    /// The broken rules that were not waived.
    pub fn refusals(&self) -> impl Iterator<Item = &Violation> {
        self.violations.iter().filter(|violation| !violation.waived)
    }

    /// Every script run, in redeemer order. A refused transaction has none.
    pub fn runs(&self) -> &[RunOutcome] {
        &self.runs
    }

    /// The units that all scripts used together.
    pub fn budget(&self) -> Budget {
        self.runs.iter().map(RunOutcome::budget).sum()
    }

    /// The traces of all scripts, in order.
    pub fn traces(&self) -> impl Iterator<Item = &str> {
        self.runs
            .iter()
            .flat_map(RunOutcome::traces)
            .map(String::as_str)
    }

    /// A line for each run that the second evaluator was to make and could not.
    pub fn not_compared(&self) -> impl Iterator<Item = String> {
        self.runs
            .iter()
            .filter_map(|run| run.comparison()?.caveat(run))
    }

    /// What the scenario did not state and the transaction relies on.
    pub fn assumptions(&self) -> &[Assumption] {
        &self.assumptions
    }

    /// The transaction. [`Transaction::signed`] gives bytes that another ledger will take.
    ///
    /// # Panics
    /// If it was given as bytes that do not decode.
    #[track_caller]
    pub fn tx(&self) -> &Transaction {
        self.tx
            .as_ref()
            .expect("the bytes did not decode, so there is no transaction")
    }

    /// The transaction's fee.
    #[track_caller]
    pub fn fee(&self) -> u64 {
        self.tx().body().fee
    }

    /// The outputs that the transaction spends, reads or puts up as collateral.
    pub fn inputs(&self) -> &[Utxo] {
        &self.resolved
    }

    /// The transaction's output at `index`, ready to be spent by a later scenario.
    ///
    /// # Panics
    /// If there is none, or the transaction was not accepted.
    #[track_caller]
    pub fn output(&self, index: usize) -> Utxo {
        assert!(
            self.is_accepted(),
            "the transaction made no outputs: it was not accepted"
        );
        let outputs = &self.tx().body().outputs;
        assert!(
            index < outputs.len(),
            "there is no output {index}: the transaction has {}",
            outputs.len()
        );
        let out_ref = OutRef {
            tx_id: self.tx().id(),
            index: index as u16,
        };
        outputs[index].output.clone().given_at(out_ref)
    }

    /// The one output that the transaction pays to `validator`, ready to be spent.
    ///
    /// # Panics
    /// If there is not exactly one, or the transaction was not accepted.
    #[track_caller]
    pub fn output_at<V: AsValidator + Clone>(&self, validator: &V) -> Given<V> {
        let untyped = validator.validator();
        let holder = Some(untyped.credential());
        let outputs = self.tx().body().outputs.iter().enumerate();
        let found: Vec<_> = outputs
            .filter(|(_, sized)| sized.output.address.payment() == holder)
            .collect();
        let [(index, _)] = found[..] else {
            panic!(
                "the transaction pays {} outputs to {}, not one; pick with `.output(index)`",
                found.len(),
                untyped.name()
            );
        };
        Given::new(validator.clone(), self.output(index))
    }

    /// The id of the transaction's proposal at `index`.
    ///
    /// # Panics
    /// If there is none, or the transaction was not accepted.
    #[track_caller]
    pub fn action_id(&self, index: u16) -> ActionId {
        assert!(
            self.is_accepted(),
            "the transaction made no proposals: its verdict is {:?}",
            self.verdict()
        );
        let count = self.tx().body().proposals.len();
        assert!(
            usize::from(index) < count,
            "there is no proposal {index}: the transaction has {count}"
        );
        ActionId {
            tx_id: self.tx().id(),
            index,
        }
    }

    /// What the outputs that `owner` can spend gain and lose through this transaction.
    pub fn balance_change(&self, owner: impl Into<Credential>) -> Delta {
        let (owner, mut change) = (Some(owner.into()), Delta::default());
        let (spent, made) = match self.verdict() {
            Verdict::Accepted => (&self.tx().body().inputs, &self.tx().body().outputs[..]),
            Verdict::CollateralTaken => (
                &self.tx().body().collateral,
                self.tx().body().collateral_return.as_slice(),
            ),
            Verdict::Rejected | Verdict::Refused => return change,
        };
        let owned = |output: &&Output| output.address.payment() == owner;
        for output in spent
            .iter()
            .filter_map(|input| self.resolve(*input))
            .filter(owned)
        {
            change -= &output.value;
        }
        for output in made.iter().map(|sized| &sized.output).filter(owned) {
            change += &output.value;
        }
        change
    }

    /// Whether the transaction carries or refers to a script, native ones included.
    pub(super) fn has_scripts(&self) -> bool {
        !self.tx().witnesses().scripts.is_empty()
            || self
                .resolved
                .iter()
                .any(|utxo| utxo.output.script.is_some())
    }

    pub(crate) fn resolve(&self, input: OutRef) -> Option<&Output> {
        let place = self
            .resolved
            .binary_search_by_key(&input, Utxo::out_ref)
            .ok()?;
        Some(&self.resolved[place].output)
    }

    /// The rules that were broken, waived or not as asked.
    pub(crate) fn broken_rules(&self, waived: bool) -> RuleSet {
        (self
            .violations
            .iter()
            .filter(|violation| violation.waived == waived))
        .map(|violation| violation.rule)
        .collect()
    }
}
