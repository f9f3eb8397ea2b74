//! A program's run on plain arguments.

use super::Comparison;
use crate::machine::{Evaluation, Program, Term};

/// A run of [`call`](crate::env::TestEnvironment::call): Plutus V3, within a transaction's limit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CallOutcome {
    /// What ran.
    pub program: Program,
    /// What it was given.
    pub arguments: Vec<Term>,
    /// Its result, units and traces.
    pub evaluation: Evaluation,
    /// What the second evaluator made of it, if both ran.
    pub comparison: Option<Comparison>,
}
