//! An outcome in words, with the author's names in place of hashes.

use std::fmt;

use super::script_run::show;
use super::{Outcome, RunOutcome, Table, Verdict};
use crate::complete::Assumption;
use crate::ledger::{Depth, Fact, Rule, Violation, min_ada};
use crate::scenario::FailureMode;
use crate::tx::{SizedOutput, Transaction, Validity};
use crate::types::{Credential, Datum, Output, Slot};
use crate::wording::grouped;

impl Outcome {
    /// What happened, with a line for each script that failed.
    pub(crate) fn headline(&self) -> String {
        let failed = self.runs.iter().filter_map(|run| {
            let what = match (run.error()?, run.failure_mode()) {
                (_, Some(FailureMode::Error)) => "rejected it",
                (_, Some(FailureMode::BudgetExhausted)) => "ran out of budget",
                (_, Some(FailureMode::NonUnitResult)) => "returned something other than unit",
                (_, None) => "could not start",
            };
            Some(format!("{run} {what}   {}", run.budget()))
        });
        let mut lines: Vec<_> = failed.collect();
        match (self.verdict(), &self.runs[..]) {
            (Verdict::Refused, _) => return "the ledger refused it".into(),
            (Verdict::Accepted, []) => return "the ledger accepted it".into(),
            (Verdict::Accepted, [only]) => {
                return format!("{only} accepted it   {}", only.budget());
            }
            (Verdict::Accepted, all) => {
                return format!("all {} scripts accepted it   {}", all.len(), self.budget());
            }
            (Verdict::CollateralTaken, _) => {
                lines.push("and the ledger took the collateral".into())
            }
            (Verdict::Rejected, _) => {}
        }
        lines.join("\n")
    }

    /// What a passing step prints after its name: the cost, and all that was assumed.
    pub(crate) fn summary(&self) -> String {
        let mut table = Table::default();
        self.write_assumptions(&mut table);
        let verdict = match self.verdict() {
            Verdict::Accepted => "",
            Verdict::Rejected | Verdict::CollateralTaken => "rejected as expected   ",
            Verdict::Refused => {
                return format!(
                    "refused as expected for {:?}{table}",
                    self.broken_rules(false)
                );
            }
        };
        format!("{verdict}{}{table}", self.budget())
    }

    /// Everything below the headline.
    pub(crate) fn write_details(&self, table: &mut Table) {
        table.rows("because", self.refusals());
        table.rows(
            "hint",
            self.refusals().filter_map(|violation| self.hint(violation)),
        );

        let (failed, passed): (Vec<_>, Vec<_>) =
            self.runs.iter().partition(|run| run.error().is_some());
        for run in failed.iter().take(4) {
            self.write_run(run, table);
        }
        match passed[..] {
            [only] if failed.is_empty() => self.write_run(only, table),
            _ => {
                table.rows(
                    "passed",
                    passed.iter().map(|run| {
                        format!("{run} with {}   {}", run.show_redeemer(), run.budget())
                    }),
                );
                table.traces(passed.iter().flat_map(|run| run.traces()));
            }
        }
        if let Some(tx) = &self.tx {
            self.write_transaction(tx, table);
        }
        self.write_assumptions(table);
    }

    fn write_run(&self, run: &RunOutcome, table: &mut Table) {
        if self.runs.len() > 1 {
            table.row("script", run);
        }
        table.rows("because", self.explanation_of(run));
        table.traces(run.traces());
        table.rows("datum", run.show_datum());
        table.row("redeemer", run.show_redeemer());
    }

    fn write_transaction(&self, tx: &Transaction, table: &mut Table) {
        let body = tx.body();
        let outputs = body.outputs.iter().enumerate();
        table.rows(
            "outputs",
            outputs.map(|(index, sized)| format!("{index} to {}", self.show_output(&sized.output))),
        );
        if !body.mint.is_empty() {
            table.row("mint", format_args!("{:?}", body.mint));
        }
        if !self.runs.is_empty() {
            let signers: Vec<_> = body
                .required_signers
                .iter()
                .map(|signer| format!("{signer:?}"))
                .collect();
            table.row(
                "signers",
                if signers.is_empty() {
                    "none".into()
                } else {
                    signers.join(", ")
                },
            );
        }
        let time = |slot| self.chain.time_of(slot);
        match body.validity {
            Validity {
                start: Some(start),
                end: Some(end),
            } => table.row(
                "valid",
                format_args!("from {}, before {}", time(start), time(end)),
            ),
            Validity {
                start: Some(start), ..
            } => table.row("valid", format_args!("from {}", time(start))),
            Validity { end: Some(end), .. } => {
                table.row("valid", format_args!("before {}", time(end)))
            }
            Validity { .. } => {}
        }
    }

    fn write_assumptions(&self, table: &mut Table) {
        let (mut given, mut added) = (Vec::new(), Vec::new());
        for assumption in &self.assumptions {
            match *assumption {
                Assumption::Given(Fact::Utxo(input)) if let Some(output) = self.resolve(input) => {
                    given.push(format!("{input:?} at {}", self.show_output(output)));
                    let least = min_ada(&self.params, SizedOutput::new(output.clone()).size);
                    if output.value.lovelace < least {
                        given.push(format!(
                            "which no transaction could make: it needs {} lovelace",
                            grouped(least)
                        ));
                    }
                }
                Assumption::Given(fact) => given.push(fact.to_string()),
                Assumption::Clock(slot) => {
                    given.push(format!("the clock at {}", self.chain.time_of(slot)))
                }
                Assumption::MinAda(index) => {
                    added.push(format!("the minimum ada to output {index}"))
                }
                Assumption::SponsorInput(_) => added.push("sponsor input".into()),
                Assumption::WalletInput(input) => added.push(format!("input {input:?}")),
                Assumption::Change(index) => added.push(format!("change at output {index}")),
                Assumption::Collateral => added.push("collateral".into()),
            }
        }
        table.rows("given", given);
        if let Some(tx) = &self.tx {
            if self.depth == Depth::Run && tx.assumed_signers().is_some() {
                added.push(format!("fee {}", grouped(tx.body().fee)));
            }
            let strangers = tx
                .impersonated()
                .into_iter()
                .filter(|_| self.depth == Depth::Run);
            table.rows(
                "acting as",
                strangers.map(|key| format!("{key}, without its key")),
            );
        }
        table.rows("added", (!added.is_empty()).then(|| added.join(", ")));
        table.rows("unchecked", self.not_compared());
        table.rows(
            "replaced",
            self.replaced
                .iter()
                .map(|hash| format!("another build ran under the hash of {hash:?}")),
        );
        table.rows(
            "waived",
            self.violations.iter().filter(|violation| violation.waived),
        );
        if self.depth == Depth::Invoke {
            table.row(
                "invoked",
                "scripts only: no fee, balance, size, clock, signature or account rule was checked",
            );
        }
    }

    /// `market, 2 ada, Listing { .. }`
    pub(crate) fn show_output(&self, output: &Output) -> String {
        let holds = |hash| output.address.payment() == Some(Credential::Script(hash));
        let schema = match self.runs.iter().find(|run| holds(run.script_hash())) {
            Some(run) => run.datum_schema(),
            None => (self.unrun.iter())
                .find(|validator| validator.script().is_ok_and(|script| holds(script.hash())))
                .and_then(|validator| validator.datum_schema()),
        };
        let mut text = format!("{:?}, {:?}", output.address, output.value);
        match (&output.datum, output.datum_value()) {
            (Datum::Hash(_), Some(datum)) => {
                text += &format!(", the hash of {}", show(datum, schema))
            }
            (Datum::Hash(hash), None) => text += &format!(", datum hash {hash:?}"),
            (_, Some(datum)) => text += &format!(", {}", show(datum, schema)),
            (_, None) => {}
        }
        text + &output
            .script
            .as_ref()
            .map(|script| format!(", {script:?}"))
            .unwrap_or_default()
    }

    fn hint(&self, violation: &Violation) -> Option<String> {
        let validity = self.tx.as_ref()?.body().validity;
        let advance_to = |slot: Slot| {
            let millis = self.chain.time_of(slot).as_millis();
            format!("first move the clock with `env.advance_to(Time::from_millis({millis}))`")
        };
        match violation.rule {
            Rule::OutsideValidityInterval => validity
                .start
                .filter(|start| *start > self.slot)
                .map(advance_to),
            Rule::PastHorizon => validity
                .end
                .map(|end| advance_to(Slot(end.0.saturating_sub(1)))),
            Rule::MaxTxSize => {
                Some("if only a traced build is too big, use `env.waive(Rule::MaxTxSize)`".into())
            }
            Rule::UnknownInput => {
                Some("an output that has been spent, even a given, does not come back".into())
            }
            _ => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = Table::default();
        self.write_details(&mut table);
        write!(f, "{}{table}", self.headline())
    }
}

impl fmt::Debug for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
