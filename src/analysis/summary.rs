//! A report in a few lines for a terminal.

use std::fmt;

use foldhash::HashMap;

use super::{Check, Mutant, Report, TestBudget, Unreached, Usage, ValidatorReport};
use crate::outcome::Table;
use crate::wording::{counted, grouped, inline};

type Part = fn(&TestBudget) -> Usage;

/// The first few, for a check that many actions share.
pub(super) fn listed(actions: &[String]) -> String {
    match actions {
        [first, second, others @ ..] if others.len() > 1 => {
            format!("{first}, {second} and {} more", others.len())
        }
        _ => actions.join(", "),
    }
}

/// Checks in different places may read alike.
fn once_each(lines: impl Iterator<Item = String>) -> impl Iterator<Item = String> {
    let (mut distinct, mut counts) = (Vec::new(), HashMap::default());
    for line in lines {
        *counts.entry(line).or_insert_with_key(|line| {
            distinct.push(line.clone());
            0
        }) += 1;
    }
    distinct.into_iter().map(move |line| match counts[&line] {
        1 => line,
        count => format!("{line}  (in {count} places)"),
    })
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", listed(&self.actions), self.text)?;
        self.trace
            .iter()
            .try_for_each(|trace| write!(f, " (traces {trace:?})"))
    }
}

impl fmt::Display for Mutant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}: {}  ->  {}",
            listed(&self.actions),
            self.check,
            self.change
        )
    }
}

impl fmt::Display for Unreached {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", counted(self.terms, "term"))?;
        self.when
            .iter()
            .try_for_each(|when| write!(f, ", when {when}"))?;
        if !self.holds.is_empty() {
            write!(f, ", with {}", self.holds.join(", "))?;
        }
        Ok(())
    }
}

impl ValidatorReport {
    fn table(&self) -> Table {
        let mut table = Table::default();
        table.row(
            "checks",
            format_args!(
                "{} went both ways; branches {}",
                self.coverage, self.branches
            ),
        );
        let gaps = self.checks.iter().filter(|check| check.is_gap());
        table.rows(
            "untested",
            once_each(gaps.map(|check| format!("{check}  is never {}", check.missing_answer()))),
        );
        table.rows(
            "unreached",
            self.unreached.iter().filter(|code| code.is_gap()),
        );
        if let Some(mutation) = self.mutation {
            table.row("mutants", format_args!("{mutation} were noticed"));
            table.rows(
                "survived",
                once_each(
                    self.mutants
                        .iter()
                        .filter(|mutant| mutant.is_gap())
                        .map(Mutant::to_string),
                ),
            );
        }
        table
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for validator in &self.validators {
            let name = inline(&validator.name);
            let runs = counted(validator.passed + validator.failed, "different run");
            writeln!(
                f,
                "{name}: {runs}, {} failing{}\n",
                grouped(validator.failed),
                validator.table()
            )?;
        }
        let mut table = Table::default();
        table.row("checks", format_args!("{} went both ways", self.coverage));
        if let Some(mutation) = self.mutation {
            table.row("mutants", format_args!("{mutation} were noticed"));
        }
        let parts: [(_, Part); 3] = [
            ("most cpu", |test| test.cpu),
            ("most mem", |test| test.mem),
            ("most size", |test| test.size),
        ];
        for (label, part) in parts {
            let fullest = self
                .tests
                .iter()
                .max_by(|a, b| part(a).percent().total_cmp(&part(b).percent()));
            if let Some(test) = fullest {
                let (used, share) = (grouped(part(test).used), part(test).percent());
                table.row(
                    label,
                    format_args!("{used}, {share:.1}% of the limit, in {}", test.name),
                );
            }
        }
        table.rows("warning", &self.warnings);
        write!(
            f,
            "{} of {}{table}",
            counted(self.tests.len(), "test"),
            counted(self.validators.len(), "validator")
        )
    }
}
