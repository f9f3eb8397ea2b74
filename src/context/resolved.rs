//! A transaction beside the outputs that it spends and reads.

use crate::data::Data;
use crate::tx::Transaction;
use crate::types::{Datum, DatumHash, Output};

/// A transaction with the output behind each input, in the order of the body's lists.
#[derive(Clone, Debug)]
pub(crate) struct Resolved<'a> {
    pub(crate) tx: &'a Transaction,
    pub(crate) inputs: Vec<&'a Output>,
    pub(crate) reference_inputs: Vec<&'a Output>,
}

impl<'a> Resolved<'a> {
    /// The datum of the input at `index`, inline or among the witnesses.
    ///
    /// # Errors
    /// The hash, if the witnesses lack its datum.
    pub(crate) fn spending_datum(&self, index: usize) -> Result<Option<&'a Data>, DatumHash> {
        Self::datum_of(self.tx, self.inputs[index])
    }

    /// [`Self::spending_datum`] for when other inputs may be missing.
    pub(crate) fn datum_of(
        tx: &'a Transaction,
        input: &'a Output,
    ) -> Result<Option<&'a Data>, DatumHash> {
        match &input.datum {
            Datum::None => Ok(None),
            Datum::Inline(datum) => Ok(Some(datum)),
            Datum::Hash(hash) => {
                let datums = &tx.witnesses().datums;
                let place = datums.binary_search_by_key(hash, |datum| datum.hash);
                place.map(|place| Some(&datums[place].data)).or(Err(*hash))
            }
        }
    }
}
