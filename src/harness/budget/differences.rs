//! How a test's costs differ from its baseline.

use super::baseline::{Baseline, StepCost};
use crate::harness::columns::aligned;
use crate::outcome::Table;
use crate::wording::grouped;

/// How far a figure may move from its baseline, in either direction.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance {
    /// In millionths of the baseline's figure.
    pub millionths: u64,
}

impl Tolerance {
    fn allows(self, before: u64, now: u64) -> bool {
        u128::from(before.abs_diff(now)) * 1_000_000
            <= u128::from(before) * u128::from(self.millionths)
    }
}

pub(super) struct Differences {
    pub(super) table: Table,
    pub(super) tolerated: bool,
}

impl Differences {
    pub(super) fn between(before: &Baseline, now: &Baseline, tolerance: Tolerance) -> Self {
        let (mut table, mut tolerated) = (Table::default(), true);
        let mut rows = vec![["step", "", "baseline", "now", "change", ""].map(String::from)];
        for step in &now.steps {
            let Some(old) = named(before, step) else {
                continue;
            };
            for ((measure, before), (_, now)) in old
                .measures()
                .into_iter()
                .zip(step.measures())
                .filter(|(old, new)| old != new)
            {
                tolerated &= tolerance.allows(before, now);
                let sign = if now > before { '+' } else { '-' };
                let change = before.abs_diff(now);
                let percent = if before == 0 {
                    String::new()
                } else {
                    format!("{sign}{:.2}%", 100.0 * change as f64 / before as f64)
                };
                rows.push([
                    step.name.clone(),
                    measure.into(),
                    grouped(before),
                    grouped(now),
                    format!("{sign}{}", grouped(change)),
                    percent,
                ]);
            }
        }
        table.rows("changed", (rows.len() > 1).then(|| aligned(&rows, 2)));

        for (label, of, other) in [("new step", now, before), ("step gone", before, now)] {
            let unmatched: Vec<_> = of
                .steps
                .iter()
                .filter(|step| named(other, step).is_none())
                .map(show)
                .collect();
            tolerated &= unmatched.is_empty();
            table.rows(label, unmatched);
        }
        let other_model = |(language, fingerprint): (&String, &String)| {
            let old = before
                .cost_models
                .get(language)
                .filter(|old| *old != fingerprint)?;
            Some(format!(
                "the {language} cost model is not the baseline's ({old:.12} then, {fingerprint:.12} now), so the same script may cost other units"
            ))
        };
        table.rows("note", now.cost_models.iter().filter_map(other_model));
        if tolerance.millionths > 0 && rows.len() > 1 {
            table.row(
                "tolerance",
                format_args!("{}%", tolerance.millionths as f64 / 10_000.0),
            );
        }
        Self { table, tolerated }
    }
}

fn named<'a>(baseline: &'a Baseline, step: &StepCost) -> Option<&'a StepCost> {
    baseline.steps.iter().find(|other| other.name == step.name)
}

/// `buy   cpu 1,000  mem 10  script size 500  fee 200,000`
pub(super) fn show(step: &StepCost) -> String {
    format!(
        "{}   {}",
        step.name,
        step.measures()
            .map(|(measure, amount)| format!("{measure} {}", grouped(amount)))
            .join("  ")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn costing(name: &str, cpu: u64) -> Baseline {
        let mut baseline = Baseline::default();
        baseline.steps.push(StepCost {
            name: name.into(),
            cpu,
            ..StepCost::default()
        });
        baseline
    }

    #[test]
    fn a_tolerance_is_exact_and_goes_both_ways() {
        let tolerated = |cpu, millionths| {
            Differences::between(
                &costing("buy", 1_000),
                &costing("buy", cpu),
                Tolerance { millionths },
            )
            .tolerated
        };
        assert_eq!(
            [999, 1_000, 1_001].map(|cpu| tolerated(cpu, 0)),
            [false, true, false]
        );
        assert_eq!(
            [979, 980, 1_020, 1_021].map(|cpu| tolerated(cpu, 20_000)),
            [false, true, true, false]
        );
    }

    #[test]
    fn no_tolerance_covers_another_step() {
        let found = Differences::between(
            &costing("buy", 1),
            &costing("sell", 1),
            Tolerance {
                millionths: 1_000_000,
            },
        );
        assert!(!found.tolerated);
        assert!(
            found.table.to_string().contains("new step  sell"),
            "{}",
            found.table
        );
        assert!(
            found.table.to_string().contains("step gone buy"),
            "{}",
            found.table
        );
    }
}
