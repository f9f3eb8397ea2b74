//! What the modules that `blueprint!` generates are made of.

use super::Blueprint;
use crate::data::{FromData, ToData};

/// The blueprint that the macro has already parsed once.
pub fn embedded(json: &[u8], traced: Option<&[u8]>) -> Blueprint {
    let load = |json| Blueprint::from_json(json).unwrap_or_else(|error| panic!("{error}"));
    let blueprint = load(json);
    traced
        .map(|traced| blueprint.with_traced(&load(traced)))
        .unwrap_or(blueprint)
}

/// One of our ledger types as the blueprint's type of the same shape.
#[track_caller]
pub fn convert<T: FromData>(value: &dyn ToData) -> T {
    match T::from_data(&value.to_data()) {
        Ok(converted) => converted,
        Err(error) => panic!("this cannot be a {}: {error}", std::any::type_name::<T>()),
    }
}

/// The methods of every typed handle.
#[doc(hidden)]
#[macro_export]
macro_rules! __handle {
    ($name:ident, $blueprint:expr, $position:expr) => {
        impl $name {
            /// The untyped validator, with no parameters applied.
            pub fn unapplied() -> $crate::validator::Validator {
                $blueprint.validators()[$position].clone()
            }

            /// Gives these types to `validator`, such as one with a malformed parameter.
            pub fn from_validator(validator: $crate::validator::Validator) -> Self {
                Self(validator)
            }

            /// The validator, without its types.
            pub fn validator(&self) -> $crate::validator::Validator {
                self.0.clone()
            }

            /// Its hash, which is also its policy id.
            #[track_caller]
            pub fn hash(&self) -> $crate::types::ScriptHash {
                self.0.hash()
            }

            /// Its address, with no staking part.
            #[track_caller]
            pub fn address(&self) -> $crate::types::Address {
                self.0.address()
            }

            /// Its credential.
            #[track_caller]
            pub fn credential(&self) -> $crate::types::Credential {
                self.0.credential()
            }

            /// The token with this name under its policy.
            #[track_caller]
            pub fn asset(&self, name: impl ::core::convert::AsRef<[u8]>) -> $crate::types::Asset {
                self.0.asset(name)
            }
        }

        impl ::core::convert::From<$name> for $crate::validator::Validator {
            fn from(handle: $name) -> Self {
                handle.0
            }
        }

        impl $crate::validator::AsValidator for $name {
            fn validator(&self) -> $crate::validator::Validator {
                self.0.clone()
            }
        }
    };
}

/// The methods of a typed handle that guards outputs.
#[doc(hidden)]
#[macro_export]
macro_rules! __spends {
    ($name:ident, $datum:ty, $redeemer:ty) => {
        impl $crate::validator::Spends for $name {
            type Datum = $datum;
            type Redeemer = $redeemer;
        }

        impl $name {
            /// An output at its address, with an inline datum.
            #[track_caller]
            pub fn output(
                &self,
                datum: impl $crate::validator::Arg<$datum>,
            ) -> $crate::validator::Locked<Self> {
                self.output_without_datum().datum(datum)
            }

            /// An output at its address, with no datum.
            #[track_caller]
            pub fn output_without_datum(&self) -> $crate::validator::Locked<Self> {
                $crate::validator::Locked::new(self.clone())
            }

            /// A UTxO at its address, such as one found on the ledger, as something to spend.
            pub fn utxo(
                &self,
                utxo: impl ::core::convert::Into<$crate::types::Utxo>,
            ) -> $crate::validator::Given<Self> {
                $crate::validator::Given::new(self.clone(), utxo)
            }
        }
    };
}

/// `Arbitrary` for a generated type. Our features decide this, not those of the user's crate.
#[cfg(feature = "proptest")]
#[doc(hidden)]
#[macro_export]
macro_rules! __arbitrary {
    ($name:ident, $blueprint:expr, $position:expr, $big:expr) => {
        impl $crate::__private::Arbitrary for $name {
            type Parameters = ();
            type Strategy = $crate::__private::BoxedStrategy<Self>;

            #[inline]
            fn arbitrary_with((): ()) -> $crate::__private::BoxedStrategy<Self> {
                $crate::__private::arbitrary($blueprint, $position, $big)
            }
        }
    };
}

/// Without `proptest`, nothing.
#[cfg(not(feature = "proptest"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __arbitrary {
    ($($ignored:tt)*) => {};
}
