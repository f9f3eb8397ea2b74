//! Reading and writing the files that Cardano's tools exchange.
//!
//! A format is recognised by its content, never by the file's name. Numbers stay exact, and a
//! [`FileError`] names the file, the place and the cause.
//!
//! Besides the functions here, see [`Params::load`](crate::types::Params::load),
//! [`Chain::load`](crate::types::Chain::load), [`Data::load`](crate::data::Data::load) and
//! [`Script::load`](crate::types::Script::load).

mod cbor;
mod code;
mod content;
mod cost_models;
mod data;
mod disk;
mod envelope;
mod eras;
mod error;
mod json;
mod native;
mod number;
mod param_fields;
mod params;
mod script;
mod utxos;
mod utxos_out;
#[cfg(any(feature = "text-tests", feature = "report"))]
mod walk;

pub(crate) use code::Code;
pub(crate) use content::text_of;
pub use disk::{MAX_FILE_SIZE, write_atomically};
pub(crate) use disk::{load, load_up_to, read_text};
pub use envelope::{load_cbor, load_transaction_cbor, save_transaction_cbor};
pub use error::FileError;
pub(crate) use error::excerpt;
pub(crate) use json::cause_of;
pub use script::is_blueprint;
pub use utxos::{load_utxos, load_utxos_among, load_utxos_with_scripts};
pub use utxos_out::{save_utxos, save_utxos_for_aiken, utxos_to_json};
#[cfg(any(feature = "text-tests", feature = "report"))]
pub use walk::find;
