//! The start of a test crate, to which a `blueprint!` call is added for each blueprint.
#![deny(warnings, missing_docs)]

// Generated code now reaches the real crate through this one, whose `__arbitrary!` registers each
// generated type. That is the only way to list them.
extern crate plutus_test as real;
extern crate self as plutus_test;

use real::proptest::prelude::{Arbitrary, any, prop_assert_eq};
use real::proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use real::data::{FromData, ToData};
use real::__private::inventory;
pub use real::*;

struct Generated(&'static str, fn() -> Result<(), String>);
inventory::collect!(Generated);

#[doc(hidden)]
#[macro_export]
macro_rules! __arbitrary {
    ($name:ident, $($rest:tt)*) => {
        ::real::__arbitrary!($name, $($rest)*);
        ::real::__private::inventory::submit!(crate::Generated(module_path!(), || crate::round_trip::<$name>()));
    };
}

fn runner() -> TestRunner {
    let config = Config { cases: 64, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

/// Values are drawn as data from the schema, so each has been decoded once already.
fn round_trip<T: Arbitrary + ToData + FromData + PartialEq>() -> Result<(), String> {
    let result = runner().run(&any::<T>(), |value| {
        prop_assert_eq!(T::from_data(&value.to_data()), Ok(value));
        Ok(())
    });
    result.map_err(|error| format!("{}: {error}", std::any::type_name::<T>()))
}

fn report(module: &str, blueprint: &validator::Blueprint) {
    let types: Vec<_> = inventory::iter::<Generated>()
        .filter(|one| one.0.ends_with(module))
        .collect();
    let hashes = blueprint.verify().map_err(|error| error.to_string());
    match types.iter().try_for_each(|one| one.1()).and(hashes) {
        Ok(()) => println!("{module}: ok, {} types", types.len()),
        Err(cause) => println!("{module}: {cause}"),
    }
}
