//! Trying the classic eUTxO mistakes against your own validator, in the in-memory ledger.
//!
//! From one passing scenario come the variants that an auditor would try. Each is completed into
//! a valid transaction. One that the scripts accept is a [`Finding`] if it harms somebody who did
//! not have to agree to it.
//!
//! ```
//! use plutus_test::prelude::*;
//!
//! plutus_test::blueprint!(mod app = "examples/audit/plutus.json");
//!
//! let lot = app::Lot { seller: key("seller").into(), price: ada(50).into() };
//! let lot = app::SaleAnyAmount::new().output(lot).given("lot");
//! let buy = Scenario::new()
//!     .spend(&lot, app::Trade::Buy)
//!     .output(Output::to(key("seller")).lovelace(ada(50)).datum(lot.out_ref()));
//!
//! let audit = TestEnvironment::new().audit(&buy)?;
//! assert_eq!(audit.findings()[0].attack(), Attack::LowerPayment);
//! # Ok::<(), plutus_test::outcome::Failure>(())
//! ```

mod audit;
mod authority;
mod edit;
mod entry;
mod fields;
mod finding;
mod honest;
mod kind;
mod reads;
mod state;
mod terms;
mod trials;
mod variants;
mod words;

pub use audit::{Audit, Tally};
pub use edit::attacker;
pub(crate) use entry::Attacker;
pub use finding::Finding;
pub use kind::{Attack, UnknownAttack};
