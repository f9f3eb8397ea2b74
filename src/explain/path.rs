//! A place in a script's arguments.

use crate::data::{Data, DataView};
use crate::types::Language;

/// Where a path starts. V3 packs the datum and redeemer into the context, but their roots are the
/// same in every language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Root {
    /// `Data` that the script was applied to before it was deployed, from 0.
    Parameter(usize),
    Datum,
    Redeemer,
    /// The context's `TxInfo`.
    Tx,
    /// The context's last field: the purpose, or in V3 the script info.
    Purpose,
    /// The context as a whole.
    Context,
    /// An argument of a plain call, from 0.
    Argument(usize),
}

/// One step into `Data`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Step {
    Field {
        constructor: u64,
        index: usize,
    },
    Item(usize),
    /// A map's entry as a pair. It only ends a path.
    Entry(usize),
    /// The key of a map's entry.
    Key(usize),
    /// The value of a map's entry.
    Value {
        index: usize,
        key: Data,
    },
}

/// A place in a script's arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Path {
    pub(crate) root: Root,
    pub(crate) steps: Vec<Step>,
}

/// A field of `TxInfo`, whose position depends on the language.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TxField {
    Inputs,
    ReferenceInputs,
    Outputs,
    Fee,
    Mint,
    Certificates,
    Withdrawals,
    Validity,
    Signers,
    Redeemers,
    Datums,
    Id,
    Votes,
    Proposals,
    Treasury,
    Donation,
}

impl TxField {
    /// The fields of a language's `TxInfo`, in order.
    pub(crate) fn all(language: Language) -> &'static [Self] {
        use TxField::*;
        #[rustfmt::skip]
        const LATEST: [TxField; 16] = [
            Inputs, ReferenceInputs, Outputs, Fee, Mint, Certificates, Withdrawals, Validity,
            Signers, Redeemers, Datums, Id, Votes, Proposals, Treasury, Donation,
        ];
        #[rustfmt::skip]
        const FIRST: [TxField; 10] =
            [Inputs, Outputs, Fee, Mint, Certificates, Withdrawals, Validity, Signers, Datums, Id];
        match language {
            Language::V1 => &FIRST,
            Language::V2 => &LATEST[..12],
            Language::V3 => &LATEST,
        }
    }
}

impl Path {
    pub(super) fn then(&self, step: Step) -> Self {
        let mut longer = self.clone();
        longer.steps.push(step);
        longer
    }

    /// The field of the transaction that this is in, and the steps below that field.
    pub(crate) fn in_tx(&self, language: Language) -> Option<(TxField, &[Step])> {
        match (self.root, &self.steps[..]) {
            (Root::Tx, [Step::Field { index, .. }, below @ ..]) => {
                Some((*TxField::all(language).get(*index)?, below))
            }
            _ => None,
        }
    }
}

/// The field or item that these positions lead to, one inside another.
pub(super) fn part_at(data: Data, positions: &[usize]) -> Option<Data> {
    positions
        .iter()
        .try_fold(data, |data, &position| match data.view() {
            DataView::Constr(_, parts) | DataView::List(parts) => parts.into_iter().nth(position),
            _ => None,
        })
}
