//! Trying variants, counting what becomes of them, and keeping those that do harm.

use std::collections::BTreeMap;

use super::honest::Honest;
use super::{Attack, Finding, Tally};
use crate::context::Subject;
use crate::outcome::{Outcome, Verdict};
use crate::scenario::Scenario;
use crate::types::Slot;

/// A changed scenario, with what it means if the scripts accept it.
#[derive(Clone)]
pub(super) struct Variant {
    pub(super) attack: Attack,
    /// What differs from the honest transaction.
    pub(super) change: String,
    pub(super) scenario: Scenario,
    /// When it is submitted, if that is the point.
    pub(super) clock: Option<Slot>,
    /// What is wrong with accepting it; `None` if nothing is.
    pub(super) harm: Option<String>,
}

impl Attack {
    /// A harmless variant.
    pub(super) fn by(self, change: impl Into<String>, scenario: Scenario) -> Variant {
        Variant {
            attack: self,
            change: change.into(),
            scenario,
            clock: None,
            harm: None,
        }
    }
}

impl Variant {
    pub(super) fn harmful_if(mut self, harmful: bool, harm: impl Into<String>) -> Self {
        self.harm = harmful.then(|| harm.into());
        self
    }

    pub(super) fn at(mut self, clock: Slot) -> Self {
        self.clock = Some(clock);
        self
    }
}

/// What became of a variant.
pub(super) enum Fate {
    Accepted,
    /// By the scripts of these items.
    Rejected(Vec<Subject>),
    Refused,
    NotApplicable,
}

impl Fate {
    fn of(outcome: Option<&Outcome>) -> Self {
        let Some(outcome) = outcome else {
            return Self::NotApplicable;
        };
        match outcome.verdict() {
            Verdict::Refused => Self::Refused,
            // With no script left to run, nothing was put to the test.
            _ if outcome.runs().is_empty() => Self::NotApplicable,
            Verdict::Accepted => Self::Accepted,
            _ => Self::Rejected(
                outcome
                    .runs()
                    .iter()
                    .filter(|run| run.error().is_some())
                    .map(|run| run.subject())
                    .collect(),
            ),
        }
    }

    pub(super) fn accepted(&self) -> bool {
        matches!(self, Self::Accepted)
    }

    pub(super) fn rejected(&self) -> bool {
        matches!(self, Self::Rejected(_))
    }

    pub(super) fn rejected_by(&self, subject: Subject) -> bool {
        matches!(self, Self::Rejected(subjects) if subjects.contains(&subject))
    }
}

impl Honest {
    /// Asks the scripts a question, whose answer is neither counted nor reported.
    pub(super) fn probe(&self, mut scenario: Scenario) -> Fate {
        Fate::of(self.try_out(&mut scenario, None).ok().as_ref())
    }
}

pub(super) struct Trials<'a> {
    pub(super) honest: &'a Honest,
    pub(super) tallies: BTreeMap<Attack, Tally>,
    pub(super) findings: Vec<Finding>,
}

impl<'a> Trials<'a> {
    pub(super) fn new(honest: &'a Honest) -> Self {
        Self {
            honest,
            tallies: BTreeMap::new(),
            findings: Vec::new(),
        }
    }

    pub(super) fn run(&mut self, mut variant: Variant) -> Fate {
        let outcome = self
            .honest
            .try_out(&mut variant.scenario, variant.clock)
            .ok();
        let fate = Fate::of(outcome.as_ref());
        let tally = self.tallies.entry(variant.attack).or_default();
        match (&fate, outcome) {
            (Fate::Accepted, Some(outcome)) if variant.harm.is_some() => {
                tally.harmful += 1;
                match self
                    .findings
                    .iter_mut()
                    .find(|finding| finding.attack() == variant.attack)
                {
                    Some(first) => first.others.push(variant.change),
                    None => self
                        .findings
                        .push(Finding::new(self.honest, variant, outcome)),
                }
            }
            (Fate::Accepted, _) => tally.harmless += 1,
            (Fate::Rejected(_), _) => tally.rejected += 1,
            (Fate::Refused, _) => tally.refused += 1,
            (Fate::NotApplicable, _) => tally.not_applicable += 1,
        }
        fate
    }

    /// Runs the variant, and says whether it is a finding.
    pub(super) fn finds(&mut self, variant: Variant) -> bool {
        let harmful = variant.harm.is_some();
        self.run(variant).accepted() && harmful
    }

    /// Runs variants, smallest change first, until one is a finding.
    pub(super) fn finds_any(&mut self, variants: impl IntoIterator<Item = Variant>) -> bool {
        variants.into_iter().any(|variant| self.finds(variant))
    }

    pub(super) fn has_found(&self, attack: Attack) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.attack() == attack)
    }
}
