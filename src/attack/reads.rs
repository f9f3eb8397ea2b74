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
    /// Those of them that were compared with something in the transaction.
    applied: BTreeSet<i128>,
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

    /// Whether `value` was compared with the transaction, and not only with a datum, a redeemer
    /// or a constant.
    pub(super) fn applied(&self, value: i128) -> bool {
        self.applied.contains(&value)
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
            let (mut values, mut reads_tx) = (Vec::new(), false);
            for (side, other) in [(left, right), (right, left)] {
                let gap = int(other.value)
                    .zip(int(side.value))
                    .map(|(other, side)| other - side);
                for leaf in run.origins.leaves(side) {
                    let Some(value) = int(leaf.value) else {
                        continue;
                    };
                    values.push(value);
                    let (Some(path), Some(gap)) = (run.origins.path(leaf.origin), gap) else {
                        continue;
                    };
                    let place = path.in_tx(language);
                    reads_tx |= place.is_some();
                    match place {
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
            if reads_tx {
                self.applied.extend(&values);
            }
            self.weighed.extend(values);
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
