//! Measuring a scenario over a range of sizes.

use std::ops::RangeInclusive;

use crate::env::TestEnvironment;
use crate::ledger::{Depth, Rule};
use crate::outcome::{Failure, FailureKind, Outcome, judge};
use crate::scenario::Scenario;
use crate::types::Budget;

/// What a scenario costs at growing sizes, and the largest that fits in a transaction.
///
/// It displays as a table with a bar for each size.
///
/// ```
/// use plutus_test::prelude::*;
///
/// let payout = |count| (0..count).fold(Scenario::new(), |s, _| s.output(Output::to(key("holder"))));
/// let growth = Growth::measure(&TestEnvironment::new(), "outputs", 1..=1_000, payout);
/// println!("{growth}");
/// assert_eq!(growth.limit(), Some(Limit::TxSize));
/// assert!(growth.largest() > 400);
/// ```
#[derive(Clone, Debug)]
pub struct Growth {
    pub(super) what: String,
    pub(super) points: Vec<GrowthPoint>,
    pub(super) limit: Option<Limit>,
    pub(super) max_units: Budget,
    pub(super) max_bytes: u64,
}

/// What a transaction that fits costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GrowthPoint {
    /// The size that the scenario was built for.
    pub size: usize,
    /// The units of all its scripts.
    pub units: Budget,
    /// Its length in bytes, signatures included.
    pub bytes: u64,
    /// Its fee.
    pub fee: u64,
}

/// A limit of the protocol on one transaction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The CPU steps of its scripts.
    Cpu,
    /// The memory units of its scripts.
    Memory,
    /// Its length.
    TxSize,
    /// The length of an output's value.
    ValueSize,
    /// The length of the scripts that its inputs carry.
    ReferenceScriptSize,
}

impl Growth {
    /// Runs `scenario(size)` in `env`, committing nothing. It doubles the size until the transaction
    /// no longer fits or `sizes` ends, and then bisects, so cost must not fall as the size rises.
    /// `what` says what the size counts.
    ///
    /// # Panics
    /// With a report, if the first size does not fit, or if any fails for a reason other than a limit.
    #[track_caller]
    pub fn measure(
        env: &TestEnvironment,
        what: &str,
        sizes: RangeInclusive<usize>,
        scenario: impl Fn(usize) -> Scenario,
    ) -> Self {
        Self::search(env, what, sizes, &scenario)
    }

    #[track_caller]
    fn search(
        env: &TestEnvironment,
        what: &str,
        sizes: RangeInclusive<usize>,
        scenario: &dyn Fn(usize) -> Scenario,
    ) -> Self {
        if sizes.is_empty() {
            env.setup_error(format!("there are no sizes in {sizes:?}"));
        }
        let params = env.ledger().params();
        let (mut points, mut limit) = (Vec::<GrowthPoint>::new(), None);
        let (mut size, mut most) = sizes.into_inner();
        loop {
            let step = Some(format!("{size} {what}"));
            let scenario = scenario(size);
            let outcome = match env.try_out(&scenario, Depth::Run) {
                Ok(tried) => tried.outcome,
                Err(error) => env.session.fail(step.as_deref(), error.into()),
            };
            if outcome.is_accepted() {
                // A waiver may be needed at some sizes only.
                if let Err(failure) = judge(&scenario.0, &outcome, scenario.0.waivers) {
                    env.session.fail(step.as_deref(), failure);
                }
                let point = GrowthPoint {
                    size,
                    units: outcome.budget(),
                    bytes: outcome.tx().size() as u64,
                    fee: outcome.fee(),
                };
                // Of the bisection's sizes, only the last is worth showing.
                if limit.is_some()
                    && points.len() > 1
                    && points[points.len() - 1].size < 2 * points[points.len() - 2].size
                {
                    points.pop();
                }
                points.push(point);
            } else if let (Some(hit), false) =
                (limit_of(&outcome, params.max_tx_units), points.is_empty())
            {
                (limit, most) = (Some(hit), size - 1);
            } else {
                let expected = if points.is_empty() {
                    "the first size to be accepted"
                } else {
                    "it to be accepted, or to exceed a limit"
                };
                let mut failure = Failure::new(
                    FailureKind::Verdict(outcome.verdict()),
                    expected,
                    outcome.headline(),
                );
                outcome.write_details(&mut failure.table);
                env.session.fail(step.as_deref(), failure);
            }
            let fits = points[points.len() - 1].size;
            if fits == most {
                break;
            }
            size = if limit.is_some() {
                fits + (most - fits).div_ceil(2)
            } else {
                fits.saturating_mul(2).clamp(1, most)
            };
        }
        env.session.note_judgement();
        Self {
            what: what.into(),
            points,
            limit,
            max_units: params.max_tx_units,
            max_bytes: params.max_tx_size,
        }
    }

    /// The largest of the sizes that fits.
    pub fn largest(&self) -> usize {
        self.points[self.points.len() - 1].size
    }

    /// The limit that the next size exceeds, or `None` if all the sizes fit.
    pub fn limit(&self) -> Option<Limit> {
        self.limit
    }

    /// The costs from the first size to the largest that fits.
    pub fn points(&self) -> &[GrowthPoint] {
        &self.points
    }
}

/// The limit that stopped a transaction, if nothing but limits did.
fn limit_of(outcome: &Outcome, max: Budget) -> Option<Limit> {
    let nearer = |used: Budget| {
        let cpu_is_nearer =
            u128::from(used.cpu) * u128::from(max.mem) > u128::from(used.mem) * u128::from(max.cpu);
        if cpu_is_nearer {
            Limit::Cpu
        } else {
            Limit::Memory
        }
    };
    let of_rule = |rule| match rule {
        Rule::MaxTxSize => Some(Limit::TxSize),
        Rule::MaxValueSize => Some(Limit::ValueSize),
        Rule::MaxReferenceScriptSize => Some(Limit::ReferenceScriptSize),
        Rule::MaxTxUnits => Some(nearer(
            outcome
                .tx()
                .witnesses()
                .redeemers
                .iter()
                .map(|redeemer| redeemer.units)
                .sum(),
        )),
        _ => None,
    };
    let broken = outcome.refusals().map(|violation| of_rule(violation.rule));
    let failed = outcome.runs().iter().filter_map(|run| {
        Some(
            run.error()?
                .is_budget_exhausted()
                .then(|| nearer(run.budget())),
        )
    });
    broken
        .chain(failed)
        .collect::<Option<Vec<_>>>()?
        .first()
        .copied()
}
