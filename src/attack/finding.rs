//! An accepted variant that harms somebody.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use super::Attack;
use super::edit::attacker;
use super::honest::Honest;
use super::trials::Variant;
use crate::complete::sponsor;
use crate::env::TestEnvironment;
use crate::files::FileError;
use crate::ledger::Depth;
use crate::outcome::{Outcome, Table};
use crate::scenario::Scenario;
use crate::types::{Credential, Delta, Tokens};

/// A variant that the scripts accept, and that harms somebody who did not have to agree to it.
///
/// It displays as rows of a report.
#[derive(Clone)]
pub struct Finding {
    attack: Attack,
    change: String,
    harm: String,
    /// Further harmful changes of the same attack.
    pub(super) others: Vec<String>,
    pub(super) allowed: Option<String>,
    balances: Vec<(Credential, Delta)>,
    env: TestEnvironment,
    scenario: Scenario,
    outcome: Outcome,
}

impl Finding {
    pub(super) fn new(honest: &Honest, variant: Variant, outcome: Outcome) -> Self {
        let Variant {
            attack,
            change,
            scenario,
            clock,
            harm,
        } = variant;
        let mut balances = BTreeMap::new();
        add_balances(&mut balances, &outcome, 1);
        add_balances(&mut balances, &honest.outcome, -1);
        let balances = balances
            .into_iter()
            .filter(|(_, delta)| !delta.is_zero())
            .collect();
        let (env, harm) = (honest.env_for(&scenario, clock), harm.unwrap_or_default());
        Self {
            attack,
            change,
            harm,
            others: Vec::new(),
            allowed: None,
            balances,
            env,
            scenario,
            outcome,
        }
    }

    /// The attack that found it.
    pub fn attack(&self) -> Attack {
        self.attack
    }

    /// The smallest change from the honest transaction that was found to do harm.
    pub fn change(&self) -> &str {
        &self.change
    }

    /// What `owner` gains and loses beside the honest transaction, fees apart. Whatever the
    /// sponsor would pay or keep counts as the [`attacker`]'s.
    pub fn balance_change(&self, owner: impl Into<Credential>) -> Delta {
        let owner = owner.into();
        (self.balances.iter().find(|(party, _)| *party == owner))
            .map(|(_, delta)| delta.clone())
            .unwrap_or_default()
    }

    /// The accepted transaction.
    pub fn outcome(&self) -> &Outcome {
        &self.outcome
    }

    /// The reason given to [`allow`](Scenario::allow), if the scenario allows it.
    pub fn allowed(&self) -> Option<&str> {
        self.allowed.as_deref()
    }

    /// Saves the accepted transaction, with the ledger that it needs, for `plutus-test run`.
    ///
    /// # Errors
    /// If the file cannot be written.
    pub fn write_trace(&self, path: impl AsRef<Path>) -> Result<(), FileError> {
        let (mut env, mut scenario) = (self.env.clone(), self.scenario.clone());
        scenario.0.name = Some(self.attack.name().into());
        // The variant may not need all that the honest transaction waived.
        scenario.0.waivers = self.outcome.broken_rules(true);
        env.start_trace();
        env.check(&scenario, Depth::Run).map_err(|failure| {
            FileError::new(format!("the variant did not pass again:{failure}"))
        })?;
        env.save_trace(path.as_ref())
    }

    pub(super) fn write_rows(&self, table: &mut Table) {
        table.row("finding", format_args!("{}: {}", self.attack, self.harm));
        table.row("change", &self.change);
        table.rows("also", &self.others);
        for (label, sign) in [("gains", 1), ("loses", -1)] {
            let parts = self
                .balances
                .iter()
                .filter_map(|(party, delta)| Some((party, part_of(delta, sign)?)));
            table.rows(
                label,
                parts.map(|(party, part)| format!("{party:?}: {part}")),
            );
        }
        table.row("fix", self.attack.fix());
    }
}

fn add_balances(balances: &mut BTreeMap<Credential, Delta>, outcome: &Outcome, sign: i128) {
    let body = outcome.tx().body();
    let spent = body
        .inputs
        .iter()
        .filter_map(|input| outcome.resolve(*input))
        .map(|output| (output, -sign));
    for (output, sign) in spent.chain(body.outputs.iter().map(|sized| (&sized.output, sign))) {
        let Some(party) = output.address.payment() else {
            continue;
        };
        let party = if party == sponsor().into() {
            attacker().into()
        } else {
            party
        };
        let balance = balances.entry(party).or_default();
        if sign > 0 {
            *balance += &output.value
        } else {
            *balance -= &output.value
        }
    }
    balances.entry(attacker().into()).or_default().lovelace += sign * i128::from(body.fee);
}

/// The gains, or with a negative sign the losses, if there are any.
fn part_of(delta: &Delta, sign: i128) -> Option<String> {
    const MOST_TOKENS: usize = 4;
    let tokens = delta
        .tokens
        .iter()
        .filter(|(_, quantity)| quantity.signum() == sign);
    let shown: Tokens = tokens
        .clone()
        .take(MOST_TOKENS)
        .map(|(asset, quantity)| (asset.clone(), quantity.abs()))
        .collect();
    let parts = [
        (delta.lovelace.signum() == sign)
            .then(|| crate::types::show_lovelace(delta.lovelace.abs())),
        (!shown.is_empty()).then(|| format!("{shown:?}")),
        tokens
            .count()
            .checked_sub(MOST_TOKENS)
            .filter(|more| *more > 0)
            .map(|more| format!("{more} more tokens")),
    ];
    let parts: Vec<_> = parts.into_iter().flatten().collect();
    (!parts.is_empty()).then(|| parts.join(" + "))
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut table = Table::default();
        self.write_rows(&mut table);
        table.fmt(f)
    }
}

impl fmt::Debug for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
