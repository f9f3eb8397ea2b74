//! Asking an outcome why its scripts failed.

use super::{Outcome, RunOutcome};
use crate::complete::Assumption;
use crate::explain::{Explanation, Names};

impl Outcome {
    /// Why the first script that failed did so. Each call runs it again, under observation.
    ///
    /// ```
    /// use plutus_test::prelude::*;
    ///
    /// let blueprint = Blueprint::load("examples/marketplace/plutus.json")?;
    /// let ticket = blueprint.validator("ticket").param(key("organizer"));
    /// let unsigned = Scenario::new().mint(&ticket, "TICKET", 1, ());
    /// let outcome = TestEnvironment::new().run(unsigned.expect_failure());
    /// assert_eq!(outcome.explanation().unwrap().cause(), Some("tx.signers is empty"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explanation(&self) -> Option<Explanation> {
        self.runs.iter().find_map(|run| self.explanation_of(run))
    }

    /// Why `run`, one of [`runs`](Self::runs), failed, if it did.
    pub fn explanation_of(&self, run: &RunOutcome) -> Option<Explanation> {
        let error = run.error()?;
        let names = self.names_in(run);
        Some(Explanation::of_script(
            &run.run.call,
            &self.params,
            &names,
            error,
        ))
    }

    /// What the places in a run's arguments are called.
    fn names_in(&self, run: &RunOutcome) -> Names {
        let mut names = Names::of(&run.run.call);
        if let Some(validator) = &run.validator {
            names = names.with_validator(validator, run.script_hash(), run.pointer().purpose);
        }
        for other in &self.runs {
            if let Some(validator) = &other.validator {
                names = names.with_holder(validator, other.script_hash());
            }
        }
        let is_sponsored =
            (self.assumptions.iter()).any(|each| matches!(each, Assumption::SponsorInput(_)));
        let change = self.assumptions.iter().find_map(|each| match each {
            Assumption::Change(index) if is_sponsored => Some(*index),
            _ => None,
        });
        names.with_sponsors_change(change)
    }
}
