//! What a handle can be used for, and with which types.

use super::{AnyData, Validator};
use crate::data::Bytes;
use crate::types::{Address, Credential, Script};

/// A [`Validator`], or a typed handle on one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a validator",
    note = "use a handle from `blueprint!`, `Blueprint::validator` or `Validator::from_script`"
)]
pub trait AsValidator {
    /// The validator, without its types.
    fn validator(&self) -> Validator;
}

impl AsValidator for Validator {
    fn validator(&self) -> Validator {
        self.clone()
    }
}

#[diagnostic::do_not_recommend]
impl<V: AsValidator> From<&V> for Script {
    #[track_caller]
    fn from(handle: &V) -> Self {
        match handle.validator().script() {
            Ok(script) => script,
            Err(error) => panic!("{error}"),
        }
    }
}

#[diagnostic::do_not_recommend]
impl<V: AsValidator> From<&V> for Validator {
    fn from(handle: &V) -> Self {
        handle.validator()
    }
}

/// Lets a handle stand wherever its hash can.
macro_rules! converts_by_hash {
    ($($target:ty),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<V: AsValidator> From<&V> for $target {
            #[track_caller]
            fn from(handle: &V) -> Self {
                handle.validator().hash().into()
            }
        }
    )*};
}
converts_by_hash!(Credential, Address, Bytes);

/// A validator that guards outputs.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no spend handler",
    label = "its blueprint declares no such purpose",
    note = "to test that it turns the purpose away, use `.validator()` and a `Malformed(..)` redeemer"
)]
pub trait Spends: AsValidator {
    /// The datum of its outputs.
    type Datum;
    /// The redeemer, without the wrapper that [`Validator::wrap_redeemer`] adds for Aiken 1.0.
    type Redeemer;
}

impl Spends for Validator {
    type Datum = AnyData;
    type Redeemer = AnyData;
}

macro_rules! purposes {
    ($($(#[$doc:meta])* $name:ident $message:tt)*) => {$(
        $(#[$doc])*
        #[diagnostic::on_unimplemented(
            message = $message,
            label = "its blueprint declares no such purpose",
            note = "to test that it turns the purpose away, use `.validator()` and a `Malformed(..)` redeemer"
        )]
        pub trait $name: AsValidator {
            /// The redeemer.
            type Redeemer;
        }

        impl $name for Validator {
            type Redeemer = AnyData;
        }
    )*};
}

purposes! {
    /// A validator that is a minting policy.
    Mints "`{Self}` has no mint handler"
    /// A validator that guards a reward account.
    Withdraws "`{Self}` has no withdraw handler"
    /// A validator that authorises certificates.
    Certifies "`{Self}` has no publish handler"
    /// A validator that authorises votes.
    Votes "`{Self}` has no vote handler"
    /// A validator that is a constitution's guardrail.
    Proposes "`{Self}` has no propose handler"
}
