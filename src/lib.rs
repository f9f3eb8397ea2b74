//! Test Cardano validators from `cargo test`.
//!
//! A [`Scenario`](scenario::Scenario) describes a transaction. A
//! [`TestEnvironment`](env::TestEnvironment) completes it into a real one, applies every Conway
//! ledger rule, and runs its scripts with the node's execution units.
//!
//! ```
//! use plutus_test::prelude::*;
//!
//! plutus_test::blueprint!(mod app = "examples/marketplace/plutus.json");
//!
//! let listing = app::Listing { seller: key("seller").into(), price: 50_000_000, expires: 2_000_000 };
//! let lot = app::Market::new(key("operator")).output(listing).given("lot");
//! let buy = Scenario::new()
//!     .spend(&lot, app::Action::Buy)
//!     .output(Output::to(key("seller")).lovelace(ada(50)).datum(lot.out_ref()))
//!     .valid_before(Time::from_secs(1_500));
//! let underpay = buy.clone().but(|s| s.edit_output(0, |paid| paid.lovelace(ada(49))));
//!
//! let mut env = TestEnvironment::new();
//! env.run(underpay.expect_failure());
//! env.run(buy);
//! env.assert_balance(key("seller"), ada(50));
//! ```
//!
//! [`#[scenario]`](macro@scenario) makes a test of a function that returns a scenario, and
//! [`prelude`] has all that a typical test needs. The manual is in the repository's `docs` folder.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `proptest` (default) | generated parameters, strategies and stateful tests |
//! | `criterion` | benchmarks of registered scenarios |
//! | `text-tests` | `*.scenario` files as tests |
//! | `report` | coverage, profiles, mutants and the HTML page |
//! | `cli` | the `plutus-test` command |

// The derives name this crate by its public path.
extern crate self as plutus_test;

#[cfg(feature = "report")]
pub mod analysis;
pub mod attack;
pub mod complete;
pub mod context;
pub mod data;
pub mod env;
pub mod explain;
pub mod files;
pub mod harness;
pub mod ledger;
pub mod machine;
pub mod outcome;
pub mod prelude;
pub mod scenario;
pub mod trace;
pub mod tx;
pub mod types;
pub mod validator;
mod wording;

/// ```
/// use plutus_test::prelude::*;
///
/// plutus_test::blueprint!(mod app = "examples/marketplace/plutus.json");
///
/// let listing = app::Listing { seller: key("seller").into(), price: 50_000_000, expires: 2_000 };
/// assert_eq!(app::Listing::from_data(&listing.to_data()), Ok(listing));
/// assert_eq!(app::Action::Buy.to_data(), Data::constr(0, []));
/// ```
///
pub use plutus_test_macros::blueprint;
/// ```
/// use plutus_test::prelude::*;
///
/// plutus_test::blueprint!(mod app = "examples/marketplace/plutus.json");
///
/// #[scenario]
/// #[case::two(2)]
/// #[case::a_burn(-1)]
/// fn only_one_ticket_is_minted(#[case] quantity: i128) -> Scenario {
///     let ticket = app::Ticket::new(key("organizer"));
///     Scenario::new()
///         .mint(&ticket, "TICKET", quantity, ())
///         .signed_by(key("organizer"))
///         .expect_failure()
/// }
/// # fn main() { __scenario_only_one_ticket_is_minted.iter().for_each(|test| test.run()); }
/// ```
///
pub use plutus_test_macros::scenario;

/// What our macros' code and our command call. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::data::derived::{Reader, constr, field, list};
    pub use crate::harness::generated::*;
    pub use crate::validator::generated::{convert, embedded};
    pub use crate::wording::{counted, inline, labelled};
    #[cfg(feature = "proptest")]
    pub use {
        crate::validator::strategy::arbitrary,
        proptest::prelude::{Arbitrary, BoxedStrategy},
    };
}

#[cfg(feature = "criterion")]
pub use criterion;
#[cfg(feature = "proptest")]
pub use {harness::strategies, proptest, proptest_state_machine};

/// Compiles and runs the manual's samples.
#[cfg(all(doctest, feature = "cli", feature = "criterion", feature = "proptest"))]
mod manual;
