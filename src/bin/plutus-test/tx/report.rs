//! A transaction's outcome, for people and as JSON.

use std::collections::BTreeSet;

use plutus_test::ledger::Rule;
use plutus_test::outcome::{Outcome, RunOutcome, Verdict};
use plutus_test::types::{Budget, OutRef, TxId};
use serde_json::{Value, json};

use super::Options;
use crate::terminal::{plain, rows};

pub(super) struct Report<'a> {
    pub(super) options: &'a Options,
    /// `None` if the bytes did not decode.
    pub(super) id: Option<TxId>,
    pub(super) protocol_major: u32,
    pub(super) outcome: Outcome,
    /// The outcome with the whole limit for the scripts that ran out of their declared units.
    pub(super) unbounded: Option<Outcome>,
    /// The inputs that the UTxO file lacks.
    pub(super) missing: Vec<OutRef>,
    pub(super) assumed: Vec<String>,
}

impl Report<'_> {
    pub(super) fn is_accepted(&self) -> bool {
        matches!(
            self.outcome.verdict(),
            Verdict::Accepted | Verdict::CollateralTaken
        )
    }

    pub(super) fn to_text(&self) -> String {
        let findings = match self.outcome.verdict() {
            Verdict::Refused => self.refusal(),
            Verdict::Accepted => self.acceptance(),
            _ => self.rejection(),
        };
        findings + &rows("assumed", &self.assumed)
    }

    fn refusal(&self) -> String {
        let hints = self
            .outcome
            .refusals()
            .filter_map(|violation| hint(violation.rule, self.options));
        let details = [
            rows("because", self.outcome.refusals()),
            rows("missing", &self.missing),
            rows("hint", hints.collect::<BTreeSet<_>>()),
        ];
        format!("the ledger refused it{}", details.concat())
    }

    fn acceptance(&self) -> String {
        let Self {
            options, outcome, ..
        } = self;
        let what = if options.scripts_only {
            "its scripts passed; the other rules were not checked"
        } else {
            "a node would accept it"
        };
        let describe = |run: &RunOutcome| {
            format!("{} {}   {}", run.pointer(), run.script_hash(), run.budget())
        };
        let replaced = (options.overrides.iter())
            .map(|asked| format!("{} ran under the hash {}", asked.file, asked.hash));
        let details = [
            rows("scripts", outcome.runs().iter().map(describe)),
            rows("traces", outcome.traces()),
            rows("replaced", replaced),
            rows("ignored", outcome.violations()),
            rows("unchecked", outcome.not_compared()),
        ];
        format!("{what}   {}{}", outcome.budget(), details.concat())
    }

    fn rejection(&self) -> String {
        let needs = (self.outcome.runs().iter()).filter_map(|run| {
            Some(format!(
                "{} passes with {}",
                run.pointer(),
                self.needed_by(run)?
            ))
        });
        let hint = "units and contexts depend on the parameters: an older transaction needs --params of its time";
        plain(&self.outcome)
            + &rows("needs", needs)
            + &rows("hint", self.options.params.is_none().then_some(hint))
    }

    /// The units with which a run that had too few would pass.
    fn needed_by(&self, run: &RunOutcome) -> Option<Budget> {
        let mut runs = self.unbounded.as_ref()?.runs().iter();
        let again = runs.find(|again| again.pointer() == run.pointer())?;
        (run.error().is_some() && again.error().is_none()).then(|| again.budget())
    }

    pub(super) fn to_json(&self) -> Value {
        let violations = self.outcome.refusals().map(|violation| {
            json!({
                "rule": violation.rule.name(),
                "predicate": violation.rule.predicate_at(self.protocol_major),
                "message": violation.message,
            })
        });
        let scripts = self.outcome.runs().iter().map(|run| {
            json!({
                "purpose": run.pointer().purpose.to_string(),
                "index": run.pointer().index,
                "hash": run.script_hash().to_string(),
                "ok": run.error().is_none(),
                "cpu": run.budget().cpu,
                "mem": run.budget().mem,
                "needs": self.needed_by(run).map(|units| json!({ "cpu": units.cpu, "mem": units.mem })),
                "error": run.error().map(ToString::to_string),
                "because": self.outcome.explanation_of(run).map(|why| why.to_string()),
                "traces": run.traces(),
            })
        });
        json!({
            "id": self.id.map(|id| id.to_string()),
            "accepted": self.is_accepted(),
            "violations": violations.collect::<Vec<_>>(),
            "scripts": scripts.collect::<Vec<_>>(),
            "assumed": self.assumed,
        })
    }
}

fn hint(rule: Rule, options: &Options) -> Option<&'static str> {
    match rule {
        Rule::UnknownInput | Rule::UnknownCollateral => {
            Some("--utxos must hold every input, reference input and collateral input")
        }
        Rule::ScriptDataHash if options.params.is_none() => Some(
            "the script data hash covers the cost models: give --params with those it was built for",
        ),
        Rule::Decoding => None,
        _ => {
            (!options.scripts_only).then_some("--scripts-only runs the scripts without most rules")
        }
    }
}
