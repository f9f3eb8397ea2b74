//! What became of all the variants of one scenario.

use std::collections::BTreeMap;
use std::fmt;

use super::honest::Honest;
use super::trials::Trials;
use super::{Attack, Finding, variants};
use crate::complete::SetupError;
use crate::env::TestEnvironment;
use crate::outcome::{Failure, FailureKind, Outcome, Table};
use crate::scenario::{Allowance, Noted, Scenario};
use crate::types::blake2b_256;

/// How many variants came to each end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Rejected by a script. Only these show that a validator resists.
    pub rejected: usize,
    /// Accepted, at no cost to anyone who did not have to agree.
    pub harmless: usize,
    /// Accepted, and harmful.
    pub harmful: usize,
    /// Refused by the ledger, so that no script ran.
    pub refused: usize,
    /// With nothing to change in this scenario, or no script left to run.
    pub not_applicable: usize,
}

impl Tally {
    /// How many variants a script gave its verdict on.
    pub fn applied(&self) -> usize {
        self.rejected + self.harmless + self.harmful
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            rejected,
            harmless,
            harmful,
            refused,
            not_applicable,
        } = self;
        write!(
            f,
            "{rejected} rejected, {harmless} accepted and harmless, {harmful} harmful; \
             {not_applicable} not applicable, {refused} refused by the ledger"
        )
    }
}

/// What became of the variants of one scenario. It displays as the body of a report.
#[derive(Clone)]
pub struct Audit {
    findings: Vec<Finding>,
    tallies: BTreeMap<Attack, Tally>,
}

impl Audit {
    /// Attacks a scenario that `env` accepts with this outcome.
    pub(super) fn of(
        env: &TestEnvironment,
        scenario: &Scenario,
        passed: &Outcome,
    ) -> Result<Self, SetupError> {
        let parts = &scenario.0;
        if parts.finished.is_some() {
            let problem = "a replayed transaction is finished, so it has no variants; describe it as a scenario to attack it";
            return Err(SetupError::new(parts.origin, problem));
        }
        let honest = Honest::new(env, scenario, passed)?;
        let mut trials = Trials::new(&honest);
        if !passed.runs().is_empty() {
            variants::try_all(&mut trials);
        }
        for own in &parts.own_attacks {
            let (attack, variants) = (Attack::Custom(own.name), (own.variants)(honest.scenario()));
            let count = variants.len();
            for (number, variant) in variants.into_iter().enumerate() {
                // A change to something that is not there is the test's mistake.
                if let Some(Noted { value, at }) = &variant.0.mistake {
                    return Err(SetupError::new(
                        at,
                        format!("in the attack {attack}, {value}"),
                    ));
                }
                let change = variant.0.name.as_deref().map_or_else(
                    || format!("its variant {} of {count}", number + 1),
                    String::from,
                );
                trials.run(
                    attack
                        .by(change, variant)
                        .harmful_if(true, "the scripts accept it"),
                );
            }
        }

        let Trials {
            mut findings,
            mut tallies,
            ..
        } = trials;
        let own = parts.own_attacks.iter().map(|own| Attack::Custom(own.name));
        for attack in Attack::ALL.iter().copied().chain(own) {
            tallies.entry(attack).or_insert(Tally {
                not_applicable: 1,
                ..Tally::default()
            });
        }
        for finding in &mut findings {
            let allowance = parts
                .allowances
                .iter()
                .find(|allowance| allowance.value.attack == finding.attack().name());
            finding.allowed = allowance.map(|allowance| allowance.value.reason.to_string());
        }
        Ok(Self { findings, tallies })
    }

    /// One finding for each attack that did harm, allowed ones included.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// The counts for one attack. One that has no variant here counts once, as not applicable.
    pub fn tally(&self, attack: Attack) -> Tally {
        self.tallies.get(&attack).copied().unwrap_or_default()
    }

    /// The counts for all attacks together.
    pub fn total(&self) -> Tally {
        self.tallies
            .values()
            .fold(Tally::default(), |sum, tally| Tally {
                rejected: sum.rejected + tally.rejected,
                harmless: sum.harmless + tally.harmless,
                harmful: sum.harmful + tally.harmful,
                refused: sum.refused + tally.refused,
                not_applicable: sum.not_applicable + tally.not_applicable,
            })
    }

    pub(super) fn needs(&self, allowance: &Allowance) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.attack().name() == allowance.attack)
    }

    /// Fails on the findings that are not allowed, and saves a trace of each. `step` names the files.
    pub(super) fn judge(&self, step: &str) -> Result<(), Failure> {
        let open: Vec<_> = self
            .findings
            .iter()
            .filter(|finding| finding.allowed.is_none())
            .collect();
        let Some(first) = open.first().map(|finding| finding.attack()) else {
            return Ok(());
        };
        let names: Vec<_> = open.iter().map(|finding| finding.attack().name()).collect();
        let got = format!("they accept {}", names.join(", "));
        let mut failure = Failure::new(
            FailureKind::Attack,
            "the scripts to reject every harmful variant",
            got,
        );
        for finding in open {
            finding.write_rows(&mut failure.table);
            let distinction = blake2b_256(&[step.as_bytes(), finding.attack().name().as_bytes()]);
            let path = std::env::temp_dir().join(format!(
                "attack-{}.trace.json",
                hex::encode(&distinction[..6])
            ));
            match finding.write_trace(&path) {
                Ok(()) => failure
                    .table
                    .row("replay", format_args!("plutus-test run {}", path.display())),
                Err(error) => failure
                    .table
                    .row("replay", format_args!("no trace was saved: {error}")),
            }
        }
        failure.table.row("variants", self.total());
        failure.table.row(
            "if meant",
            format_args!(
                "add `.allow(Attack::{first:?}, \"why it does no harm\")` to the scenario"
            ),
        );
        Err(failure)
    }

    /// The counts, and what was allowed.
    pub(super) fn summary(&self) -> String {
        let mut table = Table::default();
        let allowed = self
            .findings
            .iter()
            .filter_map(|finding| Some(format!("{}: {}", finding.attack(), finding.allowed()?)));
        table.rows("allowed", allowed);
        format!("{}{table}", self.total())
    }
}

impl fmt::Display for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.summary())?;
        self.findings
            .iter()
            .filter(|finding| finding.allowed.is_none())
            .try_for_each(|finding| finding.fmt(f))
    }
}

impl fmt::Debug for Audit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
