//! Proptest strategies for the ledger's types. They lean towards boundaries, where contracts go
//! wrong, and draw names from small pools, so that two generated parties are sometimes the same.
//!
//! ```
//! use plutus_test::prelude::*;
//!
//! Property::new().cases(16).check((strategies::addresses(), around(ada(5), 10)), |_, (address, lovelace)| {
//!     Scenario::new().output(Output::to(address).lovelace(lovelace))
//! }).unwrap();
//! ```

mod arbitrary;
mod around;
mod data;
mod ledger;
mod time;

pub use around::{Around, AroundTree, Integer, around};
pub use data::data;
pub use ledger::{addresses, assets, credentials, keys, keys_named, lovelace, tokens, values};
pub use time::{intervals, times, times_around};
