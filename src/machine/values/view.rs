//! What a value shows to code outside the instruction loop.

use num_bigint::BigInt;

use super::{List, Object, Value};

/// A value, opened.
#[derive(Clone, Copy)]
pub(crate) enum View<'a> {
    Int(i64),
    /// Never within 64 signed bits.
    BigInt(&'a BigInt),
    Bytes(&'a [u8]),
    Text(&'a str),
    Unit,
    Bool(bool),
    List(List<'a>),
    Array(&'a [Value<'a>]),
    Pair(Value<'a>, Value<'a>),
    Data(DataNode<'a>),
    /// A BLS12-381 element or a built-in `Value`.
    Opaque(&'a Object),
    Constr(u64, &'a [Value<'a>]),
    Delay,
    /// A lambda, or a builtin that lacks forces or arguments.
    Function,
}

/// The top of a `Data` value.
#[derive(Clone, Copy)]
pub(crate) enum DataNode<'a> {
    /// The index as an integer value, and the fields.
    Constr(Value<'a>, List<'a>),
    /// A list of pairs.
    Map(List<'a>),
    List(List<'a>),
    /// An integer value.
    Int(Value<'a>),
    Bytes(&'a [u8]),
}

/// A number that an observed run puts on a constant, and that stays on it wherever the script passes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Mark(pub(super) u32);

impl Mark {
    /// On the program's own constants, on the parts of `Data`, and on whatever is not a constant.
    pub(crate) const NONE: Self = Self(0);

    /// The mark for an index into the run's events; none from 2^24 - 1 on.
    pub(crate) fn new(index: usize) -> Self {
        if index < 0xff_ffff {
            Self(index as u32 + 1)
        } else {
            Self::NONE
        }
    }

    pub(crate) fn index(self) -> Option<usize> {
        (self.0 as usize).checked_sub(1)
    }
}
