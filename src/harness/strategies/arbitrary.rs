//! The strategies that `#[any]` and `any::<T>()` use for the ledger's types.

use proptest::prelude::{Arbitrary, BoxedStrategy, Strategy};

use super::{addresses, assets, credentials, data, keys, values};
use crate::data::Data;
use crate::types::{Address, Asset, Credential, Key, Value};

macro_rules! arbitrary {
    ($($generated:ty => $strategy:ident),*) => {$(
        impl Arbitrary for $generated {
            type Parameters = ();
            type Strategy = BoxedStrategy<Self>;

            fn arbitrary_with((): ()) -> Self::Strategy {
                $strategy().boxed()
            }
        }
    )*};
}
arbitrary!(Address => addresses, Asset => assets, Credential => credentials, Data => data, Key => keys, Value => values);
