//! The ways to ask for attacks: on one scenario, or on every step of a test.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::{Attack, Audit};
use crate::complete::SetupError;
use crate::env::{Listener, Step, TestEnvironment};
use crate::ledger::Depth;
use crate::outcome::{Failure, FailureKind};
use crate::scenario::{Allowance, Caller, Expected, Noted, OwnAttack, Scenario};
use crate::wording::file_and_line;

impl Scenario {
    /// Accepts what `attack` finds in this scenario, for a `reason` that reports show. The test
    /// fails if the attack finds nothing.
    #[track_caller]
    pub fn allow(mut self, attack: Attack, reason: &str) -> Self {
        if reason.trim().is_empty() {
            return self.mistake(format!("the allowance for {attack} needs a reason"));
        }
        self.0.allowances.push(Noted::here(Allowance {
            attack: attack.name(),
            reason: reason.into(),
        }));
        self
    }

    /// Adds an attack of your own, known as [`Attack::Custom`]`(name)`. `variants` changes the
    /// honest scenario in ways that the scripts must reject: any that they accept is a finding.
    ///
    /// ```
    /// use plutus_test::prelude::*;
    ///
    /// plutus_test::blueprint!(mod app = "examples/audit/plutus.json");
    ///
    /// fn split_payment(honest: Scenario) -> [Scenario; 1] {
    ///     let half = honest.outputs().next().unwrap().clone().lovelace(ada(25));
    ///     [honest.replace_output(0, half.clone()).output(half)]
    /// }
    ///
    /// let lot = app::Lot { seller: key("seller").into(), price: ada(50).into() };
    /// let lot = app::Sale::new().output(lot).given("lot");
    /// let audit = TestEnvironment::new().attack(
    ///     Scenario::new()
    ///         .spend(&lot, app::Trade::Buy)
    ///         .output(Output::to(key("seller")).lovelace(ada(50)).datum(lot.out_ref()))
    ///         .attack_with("split-payment", split_payment),
    /// );
    /// assert_eq!(audit.tally(Attack::Custom("split-payment")).rejected, 1);
    /// ```
    #[track_caller]
    pub fn attack_with<Variants: IntoIterator<Item = Self>>(
        mut self,
        name: &'static str,
        variants: impl Fn(Self) -> Variants + Send + Sync + 'static,
    ) -> Self {
        if name.parse::<Attack>().is_ok() {
            return self.mistake(format!(
                "{name:?} is a built-in attack; give yours another name"
            ));
        }
        self.0.own_attacks.push(OwnAttack {
            name,
            variants: Arc::new(move |honest| variants(honest).into_iter().collect()),
        });
        self
    }
}

impl TestEnvironment {
    /// Proves that the scenario passes, and then tries its variants. It commits nothing.
    ///
    /// # Panics
    /// With a report, if the scenario does not pass, there is a finding that it does not
    /// [`allow`](Scenario::allow), an allowance is not needed, or no attack applies.
    #[track_caller]
    pub fn attack(&self, scenario: Scenario) -> Audit {
        let step = scenario.0.name.as_deref();
        match self.check_attacks(&scenario) {
            Ok(audit) => {
                self.announce_attacks(step, &audit);
                audit
            }
            Err(failure) => self.session.fail(step, failure),
        }
    }

    /// Like [`attack`](Self::attack), but gives the report in place of panicking with it.
    ///
    /// # Errors
    /// Where `attack` panics.
    pub fn check_attacks(&self, scenario: &Scenario) -> Result<Audit, Failure> {
        let audit = self.audit(scenario)?;
        let mut progress = Progress::default();
        progress.add(self, scenario, &audit)?;
        progress.finish()?;
        Ok(audit)
    }

    /// What [`attack`](Self::attack) would find, for you to judge.
    ///
    /// # Errors
    /// If the scenario itself does not pass.
    pub fn audit(&self, scenario: &Scenario) -> Result<Audit, Failure> {
        if !matches!(scenario.0.expectation.verdict, Expected::Accepted) {
            return Err(SetupError::new(
                scenario.0.origin,
                "attacks start from a scenario that should pass",
            )
            .into());
        }
        let passed = self.unobserved().judged(scenario, Depth::Run)?.outcome;
        self.session.note_judgement();
        Ok(Audit::of(self, scenario, &passed)?)
    }

    /// From now on, attacks each accepted step that runs a validator, in this environment and its
    /// snapshots, as `#[scenario(attacks)]` does for a whole test.
    ///
    /// # Panics
    /// When the last of those environments is dropped, if no attack applied to any step or an
    /// allowance was needed by none.
    pub fn attack_every_step(&mut self) {
        self.listener
            .get_or_insert_with(|| Arc::new(UntilDropped(Attacker::default())));
    }

    fn announce_attacks(&self, step: Option<&str>, audit: &Audit) {
        let title = step.map_or("attacks".into(), |step| format!("{step} / attacks"));
        self.session.pass(Some(&title), || audit.summary());
    }
}

/// What can only be judged once a test has no more steps.
#[derive(Default)]
struct Progress {
    applied: bool,
    has_failed: bool,
    /// Whether any step needed the allowance for this attack that was stated on this line.
    allowances: BTreeMap<(Caller, &'static str), bool>,
}

impl Progress {
    fn add(
        &mut self,
        env: &TestEnvironment,
        scenario: &Scenario,
        audit: &Audit,
    ) -> Result<(), Failure> {
        self.applied |= audit.total().applied() > 0;
        for Noted { value, at } in &scenario.0.allowances {
            *self.allowances.entry((at, value.attack)).or_default() |= audit.needs(value);
        }
        let step = format!(
            "{} {}",
            env.session.title(scenario.0.name.as_deref()),
            scenario.0.origin
        );
        audit.judge(&step)
    }

    fn finish(&self) -> Result<(), Failure> {
        if !self.applied {
            let got = "none did: attacks need an accepted scenario that runs a Plutus script, and is not a replay";
            return Err(Failure::new(
                FailureKind::Setup,
                "some attack to apply",
                got,
            ));
        }
        match self.allowances.iter().find(|(_, needed)| !**needed) {
            Some(((at, attack), _)) => {
                let got = format!(
                    "it found nothing; remove the `.allow(..)` at {}",
                    file_and_line(at)
                );
                Err(Failure::new(
                    FailureKind::Waiver,
                    format!("the allowance for {attack} to be needed"),
                    got,
                ))
            }
            None => Ok(()),
        }
    }
}

/// Attacks each accepted step that it hears of.
#[derive(Default)]
pub(crate) struct Attacker(Mutex<Progress>);

impl Attacker {
    /// Judges the test as a whole, unless a step has already failed it.
    pub(crate) fn finish(&self) -> Result<(), Failure> {
        let progress = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if progress.has_failed {
            Ok(())
        } else {
            progress.finish()
        }
    }
}

impl Listener for Attacker {
    fn step(
        &self,
        &Step {
            before,
            scenario,
            outcome,
            ..
        }: &Step<'_>,
    ) -> Result<(), Failure> {
        if !outcome.is_accepted() || outcome.runs().is_empty() || scenario.0.finished.is_some() {
            return Ok(());
        }
        let audit = Audit::of(before, scenario, outcome);
        let mut progress = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let judged = audit
            .map_err(Failure::from)
            .and_then(|audit| progress.add(before, scenario, &audit).map(|()| audit));
        progress.has_failed |= judged.is_err();
        before.announce_attacks(scenario.0.name.as_deref(), &judged?);
        Ok(())
    }
}

/// An attacker whose test has no harness to say when it is over.
struct UntilDropped(Attacker);

impl Listener for UntilDropped {
    fn step(&self, step: &Step<'_>) -> Result<(), Failure> {
        self.0.step(step)
    }
}

impl Drop for UntilDropped {
    fn drop(&mut self) {
        if let (false, Err(failure)) = (std::thread::panicking(), self.0.finish()) {
            panic!("FAIL attack_every_step{failure}");
        }
    }
}
