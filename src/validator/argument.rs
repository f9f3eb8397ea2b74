//! What may be passed as a datum, redeemer or parameter.

use super::Validator;
use crate::data::{Bytes, Data, Int, ToData};
use crate::types::{AssetName, Key, KeyHash, ScriptHash};

/// Stands for a datum or redeemer whose type the compiler does not know, so that any
/// [`ToData`] value may be passed.
#[derive(Clone, Copy, Debug)]
pub enum AnyData {}

/// Data that is meant not to fit. It is accepted for any type, and skips the schema check.
///
/// ```
/// use plutus_test::data::Data;
/// use plutus_test::validator::Malformed;
///
/// let no_such_action = Malformed(Data::constr(9, []));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Malformed(pub Data);

/// A value that may be passed where a script expects a `T`.
#[diagnostic::on_unimplemented(
    message = "the script expects `{T}` here, not `{Self}`",
    label = "expected `{T}`",
    note = "to pass ill-typed data on purpose, write `Malformed(value.to_data())`"
)]
pub trait Arg<T> {
    /// Whether the value is meant to fit the script's schema, and so is checked against it.
    const CHECKED: bool = true;

    /// The value as the script sees it.
    fn into_data(self) -> Data;
}

#[diagnostic::do_not_recommend]
impl<T: ToData> Arg<T> for T {
    fn into_data(self) -> Data {
        self.to_data()
    }
}

#[diagnostic::do_not_recommend]
impl<T: ToData> Arg<T> for &T {
    fn into_data(self) -> Data {
        T::to_data(self)
    }
}

impl<A: ToData> Arg<AnyData> for A {
    fn into_data(self) -> Data {
        self.to_data()
    }
}

#[diagnostic::do_not_recommend]
impl<T> Arg<T> for Malformed {
    const CHECKED: bool = false;

    fn into_data(self) -> Data {
        self.0
    }
}

macro_rules! stands_for {
    ($expected:ty: $($given:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl Arg<$expected> for $given {
            fn into_data(self) -> Data {
                self.to_data()
            }
        }
    )*};
}
stands_for!(Bytes: &str, Key, &Key, KeyHash, ScriptHash, AssetName);
stands_for!(String: &str);
stands_for!(Int: i128);

/// A tuple with a value for each of a validator's parameters.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a tuple of parameters",
    note = "write `.with_params((a, b))`, or `.param(a)` for one at a time"
)]
pub trait Parameters {
    /// Applies each value in turn.
    fn apply_to(self, validator: &Validator) -> Validator;
}

macro_rules! tuples {
    () => {
        impl Parameters for () {
            fn apply_to(self, validator: &Validator) -> Validator {
                validator.clone()
            }
        }
    };
    ($First:ident $first:ident $($Rest:ident $rest:ident)*) => {
        impl<$First: Arg<AnyData>, $($Rest: Arg<AnyData>),*> Parameters for ($First, $($Rest,)*) {
            fn apply_to(self, validator: &Validator) -> Validator {
                let ($first, $($rest,)*) = self;
                validator.param($first)$(.param($rest))*
            }
        }
        tuples!($($Rest $rest)*);
    };
}
tuples!(A a B b C c D d E e F f G g H h I i J j K k L l);
