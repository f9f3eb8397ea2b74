//! What the honest run weighed: the integers whose size its scripts compared.

use std::collections::BTreeSet;

use crate::explain::{Inspection, Step, Test, TxField, inspect};
use crate::machine::{Builtin, DataNode, Value, View};
use crate::outcome::Outcome;
use crate::types::{Language, Params};

/// The position of the value among an output's fields, in every language.
const VALUE: usize = 1;

#[derive(Default)]
pub(super) struct Reads {
    /// Every integer that went into either side of a `<` or a `<=`.
    weighed: BTreeSet<i128>,
    /// The times at which a comparison with the validity interval would tip.
    pub(super) lines: BTreeSet<i128>,
    /// The outputs' amounts that were compared, by output, each with what it had to reach.
    demands: BTreeSet<(usize, i128, i128)>,
}

impl Reads {
    pub(super) fn of(outcome: &Outcome, params: &Params) -> Self {
        let mut reads = Self::default();
        for run in outcome.runs() {
            let call = &run.run.call;
            if let Some(language) = call.script.language() {
                inspect(call, params, None, |run, _| reads.add(run, language));
            }
        }
        reads
    }

    pub(super) fn weighed(&self, value: i128) -> bool {
        self.weighed.contains(&value)
    }

    /// The most that a script asked of `amount`, which is one of those in output `index`.
    pub(super) fn demanded(&self, index: usize, amount: i128) -> Option<i128> {
        let met = self
            .demands
            .range((index, amount, 1)..=(index, amount, amount.max(1)));
        met.last().map(|(.., demand)| *demand)
    }

    fn add<'a>(&mut self, run: &Inspection<'a>, language: Language) {
        for (_, check) in run.checks() {
            let (Test::Compare { builtin, .. }, &[left, right]) = (check.test, &check.operands[..])
            else {
                continue;
            };
            if !matches!(
                builtin,
                Builtin::LessThanInteger | Builtin::LessThanEqualsInteger
            ) {
                continue;
            }
            for (side, other) in [(left, right), (right, left)] {
                let gap = int(other.value)
                    .zip(int(side.value))
                    .map(|(other, side)| other - side);
                for leaf in run.origins.leaves(side) {
                    let Some(value) = int(leaf.value) else {
                        continue;
                    };
                    self.weighed.insert(value);
                    let (Some(path), Some(gap)) = (run.origins.path(leaf.origin), gap) else {
                        continue;
                    };
                    match path.in_tx(language) {
                        Some((TxField::Validity, _)) => self.lines.extend([value + gap]),
                        Some((
                            TxField::Outputs,
                            [Step::Item(index), Step::Field { index: VALUE, .. }, ..],
                        )) => {
                            self.demands.insert((*index, value, value + gap));
                        }
                        _ => {}
                    }
                }
            }
        }
    }
}

/// Its value, if it is an integer of at most 64 bits, plain or in `Data`.
fn int(value: Value<'_>) -> Option<i128> {
    match value.view() {
        View::Int(value) => Some(value.into()),
        View::Data(DataNode::Int(value)) => int(value),
        _ => None,
    }
}
