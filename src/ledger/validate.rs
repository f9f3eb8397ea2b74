//! Judging a transaction: every rule, then every script.

use super::apply::Effects;
use super::rules::scripts::{self, Scripts};
use super::rules::{
    Case, Findings, balance, calls, certificates, collateral, datums, fees, inputs, metadata,
    outputs, signatures, validity,
};
use super::runs::{self, ScriptRun};
use super::{Ledger, Rule, RuleSet, Violation};
use crate::machine::{Evaluation, ScriptCall, run_scripts};
use crate::tx::Transaction;
use crate::types::{Params, Script, ScriptHash};

/// How much of the ledger a transaction is held to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Depth {
    /// Only what it takes to run the scripts faithfully: the inputs exist, the scripts, datums
    /// and redeemers are exactly the needed ones, and the native scripts hold.
    Invoke,
    /// Every rule.
    #[default]
    Run,
}

/// How to judge a transaction.
pub(crate) struct Checks<'a> {
    pub(crate) depth: Depth,
    pub(crate) waived: RuleSet,
    /// Builds that run in place of the script with each hash, within the transaction's limit.
    pub(crate) overrides: &'a [(ScriptHash, Script)],
    pub(crate) evaluate: &'a dyn Fn(&[ScriptCall], &Params) -> Vec<Evaluation>,
}

/// What the ledger made of a transaction.
#[derive(Clone, Debug)]
#[must_use = "the transaction may have been refused"]
pub struct Judgement {
    /// Every broken rule, the waived ones included.
    pub violations: Vec<Violation>,
    /// Every Plutus script run, in the order of the redeemers. There are none if the transaction
    /// was refused before the scripts.
    pub runs: Vec<ScriptRun>,
    /// What [`Ledger::apply`] needs, if the transaction was accepted at [`Depth::Run`].
    pub(crate) effects: Option<Effects>,
}

impl Judgement {
    /// Whether every violation was waived.
    pub fn is_accepted(&self) -> bool {
        self.violations.iter().all(|violation| violation.waived)
    }
}

/// Judges `tx` against `ledger`. The scripts run only if no rule refuses it, and then all do.
pub(crate) fn validate(ledger: &Ledger, tx: &Transaction, checks: &Checks<'_>) -> Judgement {
    let found = &mut Findings::new(checks.waived, ledger.params());
    let (mut effects, mut runs) = (None, Vec::new());
    if let Err(message) = ledger.params().protocol_version.check_supported() {
        found.add(Rule::UnsupportedProtocol, format_args!("{message}"));
    } else {
        let case = &Case::new(ledger, tx);
        let (scripts, signers) = (&Scripts::find(case), &signatures::signers(tx));
        let in_full = checks.depth == Depth::Run;
        let horizon = in_full.then(|| ledger.chain().horizon(ledger.slot()));
        inputs::check_unspent(case, found);
        scripts::check(case, scripts, signers, found);
        datums::check_extra(case, scripts, found);
        let calls = calls::prepare(case, scripts, horizon, checks.overrides, found);
        if in_full {
            inputs::check(case, found);
            validity::check(case, found);
            balance::check(case, found);
            fees::check(case, found);
            outputs::check(case, found);
            collateral::check(case, found);
            signatures::check(case, signers, found);
            datums::check_hash(case, scripts, found);
            metadata::check(case, found);
            let registry = certificates::check(case, found);
            effects = Some(Effects { registry });
        }
        if !found.refuses() {
            let calls = calls.expect("whatever stops a call breaks a rule that cannot be waived");
            runs = runs::run(case, calls, checks, found);
        }
    }
    Judgement {
        effects: effects.filter(|_| !found.refuses()),
        violations: std::mem::take(&mut found.violations),
        runs,
    }
}

impl Ledger {
    /// Judges `tx` as a node would, and commits it if it is accepted. A refused transaction
    /// changes nothing.
    ///
    /// The rules in `waived` are still checked and reported, but refuse nothing. Those that
    /// [cannot be waived](Rule::can_be_waived) always do.
    pub fn submit(&mut self, tx: &Transaction, waived: RuleSet) -> Judgement {
        let checks = Checks {
            depth: Depth::Run,
            waived,
            overrides: &[],
            evaluate: &run_scripts,
        };
        let mut judgement = validate(self, tx, &checks);
        if let Some(effects) = judgement.effects.take() {
            self.apply(tx, effects);
        }
        judgement
    }
}
