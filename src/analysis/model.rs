//! A report as plain data. Its JSON has the same names.

use std::fmt;
use std::iter::Sum;

use serde::Serialize;

use crate::wording::grouped;

/// Everything that is known about a recorded test run. It displays as a summary for a terminal.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The sum of the validators' [`coverage`](ValidatorReport::coverage).
    pub coverage: Score,
    /// The sum of their [`mutation`](ValidatorReport::mutation), if mutants were run.
    pub mutation: Option<Score>,
    /// By name.
    pub validators: Vec<ValidatorReport>,
    /// Every test, the nearest to a limit first.
    pub tests: Vec<TestBudget>,
    /// The costliest run of each kind, then the costliest others, up to a limit.
    pub profiles: Vec<Profile>,
    /// What limits the findings, such as tests that failed.
    pub warnings: Vec<String>,
}

/// So many out of so many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Score {
    /// How many the tests achieved.
    pub hit: usize,
    /// How many there are.
    pub total: usize,
}

/// One compiled validator, whatever parameters were applied to it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ValidatorReport {
    /// Its name, or else the start of its hash.
    pub name: String,
    /// The hash of each instance that ran, in hex.
    pub hashes: Vec<String>,
    /// The size of the largest instance, in bytes.
    pub size: usize,
    /// How many different runs passed.
    pub passed: usize,
    /// How many different runs failed.
    pub failed: usize,
    /// The checks of its logic that went both ways, among all, unreached ones included.
    pub coverage: Score,
    /// The arms taken, among those of every decision in the compiled code.
    pub branches: Score,
    /// The terms evaluated.
    pub terms: Score,
    /// The mutants of its logic that a test noticed, if mutants were run.
    pub mutation: Option<Score>,
    /// Every check that some run made, those that never failed first.
    pub checks: Vec<Check>,
    /// The code that no run reached.
    pub unreached: Vec<Unreached>,
    /// Every mutant, survivors first.
    pub mutants: Vec<Mutant>,
}

/// What a piece of compiled code is for, as far as its runs tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// A condition of the contract. Only these count towards a score.
    Logic,
    /// A loop, a match or a look-up, which picks what to check next.
    Control,
    /// The compiler's check that data has the declared shape.
    Decoding,
}

/// One comparison, as reached through one chain of calls.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// What it compares, such as `tx.outputs[*].lovelace >= datum.price`.
    pub text: String,
    /// The purposes and redeemers under which it ran, such as `spend Buy`.
    pub actions: Vec<String>,
    /// The message that the script traces beside it.
    pub trace: Option<String>,
    /// Its place in the compiled program, counting terms.
    pub term: u32,
    /// What it is for.
    pub kind: Kind,
    /// Whether it went both ways.
    pub status: Status,
    /// The runs in which it held. In a search, one item is enough.
    pub true_runs: usize,
    /// The runs in which it did not.
    pub false_runs: usize,
    /// A test that reaches it.
    pub test: String,
}

/// How far the tests drove a [`Check`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It always gave the answer with which the script passes.
    NeverFailed,
    /// It always gave one answer, and only in runs that failed.
    NeverPassed,
    /// It gave both answers.
    BothWays,
}

/// A stretch of code that no run entered.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Unreached {
    /// The condition that leads to it, if one is known.
    pub when: Option<String>,
    /// Its comparisons, constants and trace texts.
    pub holds: Vec<String>,
    /// Its place in the compiled program, counting terms.
    pub term: u32,
    /// Its size in terms.
    pub terms: usize,
    /// How many checks it counts as.
    pub checks: usize,
    /// What it is for.
    pub kind: Kind,
}

/// A script with one thing changed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Mutant {
    /// The check that was changed, as in [`Check::text`].
    pub check: String,
    /// How, such as `always True`.
    pub change: String,
    /// As in [`Check::actions`].
    pub actions: Vec<String>,
    /// The place of the change in the compiled program, counting terms.
    pub term: u32,
    /// What the tests made of it.
    #[serde(flatten)]
    pub fate: Fate,
}

/// What the tests made of a [`Mutant`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(tag = "fate", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fate {
    /// No verdict changed.
    Survived {
        /// The runs in which the change could have mattered.
        reruns: usize,
    },
    /// With the check out of the way the script still cannot go on, so no test could notice.
    Equivalent,
    /// A verdict changed.
    Noticed {
        /// A test that would fail.
        by: String,
    },
}

/// The most that any of a test's transactions used. Controls are left out.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct TestBudget {
    /// The test's name.
    pub name: String,
    /// Whether every step went as the test expected.
    pub ok: bool,
    /// How many transactions and calls it made.
    pub steps: usize,
    /// CPU steps.
    pub cpu: Usage,
    /// Memory units.
    pub mem: Usage,
    /// The transaction's bytes.
    pub size: Usage,
    /// In lovelace.
    pub fee: u64,
}

/// An amount, and the protocol's limit on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Usage {
    /// What was used.
    pub used: u64,
    /// What a transaction may use.
    pub limit: u64,
}

/// Where one script run's budget went. Its stacks add up to it exactly, and so do its builtins.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Profile {
    /// The validator's name.
    pub validator: String,
    /// The purpose and redeemer, such as `spend Buy`.
    pub action: String,
    /// A test that makes this run.
    pub test: String,
    /// Whether the script passed.
    pub passed: bool,
    /// The run's CPU steps.
    pub cpu: u64,
    /// The run's memory units.
    pub mem: u64,
    /// The cost of each builtin, of the machine's own steps and of starting it, the highest first.
    pub builtins: Vec<BuiltinCost>,
    /// What the flame graphs are drawn from.
    pub stacks: Vec<Stack>,
}

/// What all calls of one builtin cost in a run.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct BuiltinCost {
    /// Its name, or `machine steps` or `start-up`.
    pub name: &'static str,
    /// How often it was called.
    pub calls: u64,
    /// CPU steps.
    pub cpu: u64,
    /// Memory units.
    pub mem: u64,
}

/// What was spent in the last of some nested frames, not counting frames inside that.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Stack {
    /// Their labels, outermost first. The last names a [`BuiltinCost`].
    pub frames: Vec<String>,
    /// CPU steps.
    pub cpu: u64,
    /// Memory units.
    pub mem: u64,
}

impl Score {
    /// From 0 to 100. With nothing to achieve, it is 100.
    pub fn percent(self) -> f64 {
        match self.total {
            0 => 100.0,
            total => 100.0 * self.hit as f64 / total as f64,
        }
    }

    /// Rounded down, so that only a full score reads 100.
    pub(super) fn whole_percent(self) -> usize {
        (100 * self.hit).checked_div(self.total).unwrap_or(100)
    }

    pub(super) fn of(hits: impl IntoIterator<Item = bool>) -> Self {
        let one = |hit| Self {
            hit: usize::from(hit),
            total: 1,
        };
        hits.into_iter().map(one).sum()
    }
}

impl Sum for Score {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        scores.fold(Self::default(), |sum, one| Self {
            hit: sum.hit + one.hit,
            total: sum.total + one.total,
        })
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} of {} ({}%)",
            grouped(self.hit),
            grouped(self.total),
            self.whole_percent()
        )
    }
}

impl Usage {
    /// The share of the limit. It is over 100 if the limit was broken.
    pub fn percent(self) -> f64 {
        100.0 * self.used as f64 / self.limit.max(1) as f64
    }
}

impl TestBudget {
    /// The share of the limit that it comes nearest to, in percent.
    pub(super) fn peak(&self) -> f64 {
        self.cpu
            .percent()
            .max(self.mem.percent())
            .max(self.size.percent())
    }
}

impl Check {
    /// Whether it is part of the contract's logic and went only one way.
    pub fn is_gap(&self) -> bool {
        self.kind == Kind::Logic && self.status != Status::BothWays
    }

    /// The answer that no test brought about.
    pub(super) fn missing_answer(&self) -> &'static str {
        if self.false_runs == 0 {
            "False"
        } else {
            "True"
        }
    }
}

impl Mutant {
    /// Whether a test could have noticed it, and none did.
    pub fn is_gap(&self) -> bool {
        matches!(self.fate, Fate::Survived { .. })
    }
}

impl Unreached {
    /// Whether it seems to be part of the contract's logic.
    pub fn is_gap(&self) -> bool {
        self.kind == Kind::Logic
    }
}
