//! Where things ended up in a finished transaction.

use crate::tx::{Body, Pointer};
use crate::types::{Address, OutRef};

/// The order of a finished transaction, for redeemers that point into it.
///
/// Inputs are sorted, and a paying wallet's may come anywhere among them.
#[derive(Clone, Copy, Debug)]
pub struct Layout<'a> {
    pub(crate) body: &'a Body,
    pub(crate) pointer: Pointer,
}

impl Layout<'_> {
    /// The position of the item that this redeemer is for, such as its own input.
    pub fn own_index(&self) -> usize {
        self.pointer.index as usize
    }

    /// The position of an input.
    ///
    /// # Panics
    /// If the transaction does not spend it.
    #[track_caller]
    pub fn input_index(&self, input: impl Into<OutRef>) -> usize {
        let input = input.into();
        (self.body.inputs.binary_search(&input))
            .unwrap_or_else(|_| panic!("the transaction does not spend {input:?}"))
    }

    /// The position of a reference input.
    ///
    /// # Panics
    /// If the transaction does not read it.
    #[track_caller]
    pub fn reference_input_index(&self, input: impl Into<OutRef>) -> usize {
        let input = input.into();
        (self.body.reference_inputs.binary_search(&input))
            .unwrap_or_else(|_| panic!("the transaction does not read {input:?}"))
    }

    /// The position of the first output to `address`, if there is one.
    pub fn output_index(&self, address: impl Into<Address>) -> Option<usize> {
        let address = address.into();
        (self.body.outputs.iter()).position(|sized| sized.output.address == address)
    }

    /// The whole body, with the fee and change. Its hashes are not filled in yet.
    pub fn body(&self) -> &Body {
        self.body
    }
}
