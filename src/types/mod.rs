//! The ledger's vocabulary: hashes, keys, addresses, values, outputs, scripts, time, budgets and
//! protocol parameters.

mod address;
mod address_bytes;
mod address_text;
mod budget;
mod byron;
pub(crate) mod cbor;
mod chain;
mod cost_model;
mod hash;
mod key;
pub(crate) mod names;
mod native;
mod output;
mod params;
mod presets;
mod script;
mod time;
mod value;

pub use address::{Address, ByronAddress, Credential, NetworkId, RewardAccount, Stake};
pub(crate) use address_bytes::Origin;
pub use budget::Budget;
pub use cbor::DecodeError;
pub use chain::{Chain, Era};
pub use cost_model::{CostModel, CostModels};
pub use hash::{DatumHash, Hash32, KeyHash, ParseHashError, ScriptHash, TxId};
pub(crate) use hash::{blake2b_224, blake2b_256};
pub(crate) use key::verify_signature;
pub use key::{Key, key};
pub use output::{Datum, OutRef, Output, Utxo};
pub use params::{Params, Prices, ProtocolVersion, Ratio};
pub use script::{Language, Purpose, Script};
pub use time::{Epoch, Slot, Time};
pub(crate) use value::show_lovelace;
pub use value::{Asset, AssetName, Delta, Tokens, Value, ada};
