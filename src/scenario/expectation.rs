//! Stating what should become of a transaction.

use std::borrow::Cow;

use super::{Caller, Noted, Run, Scenario};
use crate::ledger::{Rule, RuleSet};
use crate::types::Budget;

#[derive(Clone, Debug, Default)]
pub(crate) struct Expectation {
    pub(crate) verdict: Expected,
    /// The condition given to `expect_accepted_if`, so that a property can tell if it never varied.
    pub(crate) condition: Option<bool>,
    pub(crate) condition_at: Option<Caller>,
    /// Set on a stateful test's step that states no verdict, which may then have any.
    pub(crate) any_verdict: bool,
    pub(crate) labels: Vec<Cow<'static, str>>,
    pub(crate) budget: Option<Budget>,
    pub(crate) causes: Vec<String>,
    pub(crate) traces: Vec<TraceCheck>,
    pub(crate) function_result_allowed: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Expected {
    #[default]
    Accepted,
    /// With no runs named, the transaction's only one.
    Failure {
        runs: Vec<Noted<Run>>,
        mode: FailureMode,
    },
    Refused(RuleSet),
}

/// The way in which a script fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FailureMode {
    /// It ran into an error, as `fail`, a false check or bad data make it.
    Error,
    BudgetExhausted,
    NonUnitResult,
}

#[derive(Clone, Debug)]
pub(crate) enum TraceCheck {
    InOrder(Vec<String>),
    Absent(String),
}

impl Scenario {
    /// A variant of this scenario, which is first proved to pass, without being committed. So a
    /// failure is known to come from `change`, with no need for traces.
    ///
    /// The variant starts with no expectations of its own.
    #[track_caller]
    pub fn but(self, change: impl FnOnce(Self) -> Self) -> Self {
        if !matches!(self.0.expectation.verdict, Expected::Accepted) {
            return self.mistake(
                "`.but(..)` starts from a scenario that should pass; state the failure after it",
            );
        }
        let mut variant = self.clone();
        variant.0.expectation = Expectation {
            function_result_allowed: self.0.expectation.function_result_allowed,
            ..Expectation::default()
        };
        variant.0.origin = std::panic::Location::caller();
        variant.0.control = None;
        // `change` may return another scenario, or a variant of its own, so the control goes on last.
        let mut variant = change(variant);
        let mut first = &mut variant.0.control;
        while let Some(control) = first {
            first = &mut control.0.control;
        }
        *first = Some(self);
        variant
    }

    /// The transaction's only script must run and fail, with no ledger rule broken.
    ///
    /// Running out of budget, a V3 result that is not unit, a refusal and a mistake in the set-up
    /// do not count.
    #[track_caller]
    pub fn expect_failure(self) -> Self {
        if self.0.expectation.condition.is_some() {
            return self
                .mistake("`.expect_accepted_if(..)` already says when the script must fail");
        }
        self.failing(None, None)
    }

    /// This run must fail and all others pass. Call it again to name more.
    #[track_caller]
    pub fn expect_failure_of(self, run: impl Into<Run>) -> Self {
        self.failing(Some(run.into()), None)
    }

    /// A script must fail, and the cause that a report would give under `because` must contain
    /// `text`, with or without the values. It needs no traces. A cause that is not certain matches
    /// nothing, and nor do the other items of a search.
    ///
    /// ```
    /// use plutus_test::prelude::*;
    ///
    /// let blueprint = Blueprint::load("examples/marketplace/plutus.json")?;
    /// let ticket = blueprint.validator("ticket").param(key("organizer"));
    /// let forged = Scenario::new().mint(&ticket, "TICKET", 1, ()).signed_by(key("stranger"));
    /// TestEnvironment::new().run(forged.expect_cause("tx.signers does not contain organizer"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[track_caller]
    pub fn expect_cause(mut self, text: &str) -> Self {
        if text.trim().is_empty() {
            return self.mistake("every cause contains an empty text, so that asserts nothing");
        }
        if self.0.expectation.condition != Some(true) {
            self.0.expectation.causes.push(text.into());
        }
        self.failing(None, None)
    }

    /// The failing script must run out of budget.
    #[track_caller]
    pub fn expect_budget_exhausted(self) -> Self {
        self.failing(None, Some(FailureMode::BudgetExhausted))
    }

    /// The failing script must be a V3 one that returns something other than unit.
    #[track_caller]
    pub fn expect_non_unit_result(self) -> Self {
        self.failing(None, Some(FailureMode::NonUnitResult))
    }

    /// The ledger must refuse the transaction for breaking `rule`, and no rule but those named.
    #[track_caller]
    pub fn expect_refused(mut self, rule: Rule) -> Self {
        let Expectation {
            verdict,
            condition,
            causes,
            ..
        } = &self.0.expectation;
        let mut rules = match verdict {
            Expected::Accepted if *condition == Some(true) => return self,
            Expected::Accepted => RuleSet::default(),
            // Only the condition has said that it fails, and not yet how.
            Expected::Failure {
                runs,
                mode: FailureMode::Error,
            } if condition.is_some() && runs.is_empty() && causes.is_empty() => RuleSet::default(),
            Expected::Refused(rules) => *rules,
            Expected::Failure { .. } => return self.conflict(),
        };
        rules.insert(rule);
        self.0.expectation.verdict = Expected::Refused(rules);
        self
    }

    /// The transaction must be accepted if `condition` holds, and its script must fail if not.
    /// A property in which only one of the two ever happens fails as vacuous.
    ///
    /// An [`expect_failure_of`](Self::expect_failure_of), [`expect_refused`](Self::expect_refused)
    /// or the like after it says what must happen if the condition does not hold.
    #[track_caller]
    pub fn expect_accepted_if(mut self, condition: bool) -> Self {
        let earlier = &self.0.expectation;
        if earlier.condition.is_some() || !matches!(earlier.verdict, Expected::Accepted) {
            return self.mistake(
                "the scenario already expects a verdict; `.expect_accepted_if(..)` comes first, and once",
            );
        }
        self.0.expectation.condition = Some(condition);
        self.0.expectation.condition_at = Some(std::panic::Location::caller());
        if condition {
            self
        } else {
            self.failing(None, None)
        }
    }

    /// Labels this run of a property, whose report gives each label's share of the runs.
    pub fn label(mut self, label: impl Into<Cow<'static, str>>) -> Self {
        self.0.expectation.labels.push(label.into());
        self
    }

    /// All scripts together must use at most `ceiling`, whether they pass or fail. An earlier
    /// ceiling holds too.
    pub fn within_budget(mut self, ceiling: Budget) -> Self {
        let earlier = self.0.expectation.budget.unwrap_or(ceiling);
        self.0.expectation.budget = Some(Budget {
            cpu: ceiling.cpu.min(earlier.cpu),
            mem: ceiling.mem.min(earlier.mem),
        });
        self
    }

    /// Some trace must contain `text`.
    #[track_caller]
    pub fn expect_trace(self, text: &str) -> Self {
        self.expect_traces_in_order([text])
    }

    /// Traces containing these texts must appear in this order. Others may come between.
    #[track_caller]
    pub fn expect_traces_in_order<'a>(mut self, texts: impl IntoIterator<Item = &'a str>) -> Self {
        let texts: Vec<_> = texts.into_iter().map(String::from).collect();
        if texts.is_empty() {
            return self.mistake("an empty list of traces asserts nothing");
        }
        self.0.expectation.traces.push(TraceCheck::InOrder(texts));
        self
    }

    /// No trace may contain `text`. It is a set-up error if a script that runs cannot trace.
    pub fn expect_no_trace(mut self, text: &str) -> Self {
        self.0
            .expectation
            .traces
            .push(TraceCheck::Absent(text.into()));
        self
    }

    /// Lets a V1 or V2 script return a function. The node counts that as success, but it nearly
    /// always means that a parameter is missing, so by default it is a set-up error.
    pub fn allow_function_result(mut self) -> Self {
        self.0.expectation.function_result_allowed = true;
        self
    }

    #[track_caller]
    fn failing(mut self, run: Option<Run>, mode: Option<FailureMode>) -> Self {
        // Lets `.expect_accepted_if(..)` be followed by the run that fails in the other case.
        if self.0.expectation.condition == Some(true) {
            return self;
        }
        let (mut runs, earlier_mode) = match std::mem::take(&mut self.0.expectation.verdict) {
            Expected::Accepted => (Vec::new(), FailureMode::Error),
            Expected::Failure { runs, mode } => (runs, mode),
            Expected::Refused(_) => return self.conflict(),
        };
        if let Some(run) = run {
            runs.push(Noted::here(run));
        }
        let mode = mode.unwrap_or(earlier_mode);
        if earlier_mode != FailureMode::Error && earlier_mode != mode {
            return self.mistake("a script that runs out of budget returns no result, so it cannot be expected to do both");
        }
        self.0.expectation.verdict = Expected::Failure { runs, mode };
        self
    }

    #[track_caller]
    fn conflict(self) -> Self {
        self.mistake("a refused transaction runs no script, so it cannot be expected to do both")
    }
}
