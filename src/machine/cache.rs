//! A bounded cache that threads share, with a small one in front of it for each thread.

use std::cell::RefCell;
use std::hash::Hash;
use std::rc::Rc;
use std::sync::{Arc, LazyLock};
use std::thread::LocalKey;

use foldhash::fast::RandomState;
use quick_cache::{OptionsBuilder, UnitWeighter, sync, unsync};

const SHARED_ITEMS: usize = 512;
const OWN_ITEMS: usize = 64;

/// A cached value. Cloning it changes only a count that belongs to this thread.
pub(super) type Shared<V> = Rc<Arc<V>>;

/// One shard is enough behind the threads' own caches, and spares asking the system for its cores.
fn options(items: usize) -> quick_cache::Options {
    let mut options = OptionsBuilder::new();
    options
        .shards(1)
        .estimated_items_capacity(items)
        .weight_capacity(items as u64);
    options.build().expect("complete options")
}

/// One thread's part. A hit here writes to no memory that another thread reads.
pub(super) struct Own<K, V>(RefCell<unsync::Cache<K, Shared<V>, UnitWeighter, RandomState>>);

impl<K: Eq + Hash, V> Own<K, V> {
    pub(super) fn new() -> Self {
        Self(RefCell::new(unsync::Cache::with_options(
            options(OWN_ITEMS),
            UnitWeighter,
            RandomState::default(),
            Default::default(),
        )))
    }
}

pub(super) struct Cache<K: 'static, V: 'static> {
    shared: LazyLock<sync::Cache<K, Arc<V>, UnitWeighter, RandomState>>,
    own: &'static LocalKey<Own<K, V>>,
}

impl<K: Clone + Eq + Hash, V> Cache<K, V> {
    pub(super) const fn new(own: &'static LocalKey<Own<K, V>>) -> Self {
        Self {
            shared: LazyLock::new(|| {
                sync::Cache::with_options(
                    options(SHARED_ITEMS),
                    UnitWeighter,
                    RandomState::default(),
                    Default::default(),
                )
            }),
            own,
        }
    }

    /// The value for `key`. Threads that miss together wait for one of them to `make` it.
    pub(super) fn get<E>(
        &self,
        key: &K,
        make: impl FnOnce() -> Result<V, E>,
    ) -> Result<Shared<V>, E> {
        if let Some(found) = self.own.with(|own| own.0.borrow().get(key).cloned()) {
            return Ok(found);
        }
        let value = Rc::new(
            self.shared
                .get_or_insert_with(key, || make().map(Arc::new))?,
        );
        self.own
            .with(|own| own.0.borrow_mut().insert(key.clone(), value.clone()));
        Ok(value)
    }
}
