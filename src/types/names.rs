//! The names that a test's author gave to hashes, for reports.
//!
//! Datums hold hashes as bare bytes, so the only way back to a name is a table. It is bounded and
//! affects wording alone: a forgotten name prints as hex.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use quick_cache::sync::Cache;

use crate::data::{Data, Printer, show_bytes};

const CAPACITY: usize = 1 << 16;

static NAMES: LazyLock<Cache<Box<[u8]>, Arc<str>>> = LazyLock::new(|| Cache::new(CAPACITY));

type Table = BTreeMap<Box<[u8]>, Arc<str>>;

thread_local! {
    /// While there is a table here, it alone is read.
    static LOCAL: RefCell<Option<Table>> = const { RefCell::new(None) };
}

/// Runs `body` with only the names that it registers itself, so that its wording does not depend
/// on which other tests have run.
#[cfg(feature = "text-tests")]
pub(crate) fn locally<T>(body: impl FnOnce() -> T) -> T {
    struct Restore(Option<Table>);
    impl Drop for Restore {
        fn drop(&mut self) {
            LOCAL.set(self.0.take());
        }
    }
    let _restore = Restore(LOCAL.replace(Some(BTreeMap::new())));
    body()
}

/// Gives `hash` a name, in place of any other, for the rest of [`locally`].
#[cfg(feature = "text-tests")]
pub(crate) fn rename_locally(hash: &[u8], name: &str) {
    LOCAL.with_borrow_mut(|local| local.as_mut()?.insert(hash.into(), name.into()));
}

/// Gives `hash` a name. The first name stays.
pub(crate) fn register(hash: &[u8], name: &str) {
    LOCAL.with_borrow_mut(|local| {
        if let Some(local) = local {
            local.entry(hash.into()).or_insert_with(|| name.into());
        }
    });
    if !NAMES.contains_key(hash) {
        NAMES.insert(hash.into(), name.into());
    }
}

/// How the ids of the sponsor's inputs begin, so that they sort last. There is one for each
/// transaction, too many to register.
pub(crate) const SPONSOR_ID_PREFIX: [u8; 24] = [0xff; 24];

pub(crate) fn name_of(hash: &[u8]) -> Option<Arc<str>> {
    if hash.len() == 32 && hash.starts_with(&SPONSOR_ID_PREFIX) {
        return Some("sponsor".into());
    }
    // A trace is written as its thread ends, when the local table may be gone.
    let local = LOCAL.try_with(|local| Some(local.borrow().as_ref()?.get(hash).cloned()));
    local.ok().flatten().unwrap_or_else(|| NAMES.get(hash))
}

/// The name of `hash`, or else its first digits.
pub(crate) fn label(hash: &[u8]) -> String {
    match name_of(hash) {
        Some(name) => name.to_string(),
        None => format!("{}…", hex::encode(&hash[..hash.len().min(6)])),
    }
}

/// A byte string inside `Data`: its name in quotes if it has one.
pub(crate) fn show_named_bytes(bytes: &[u8]) -> String {
    name_of(bytes).map_or_else(|| show_bytes(bytes), |name| format!("{name:?}"))
}

/// `data` with names in place of the hashes that have them.
pub(crate) fn show_data(data: &Data) -> String {
    let bytes = show_named_bytes;
    Printer { data, bytes }.to_string()
}
