//! Run-time values, the arena that holds them, and their types.

mod assets;
mod constant_type;
pub(super) mod data;
mod heap;
mod list;
mod load;
mod value;

pub(super) use assets::{Assets, Coin, Name};
pub(super) use constant_type::{Type, TypeId, Types};
pub(super) use heap::{Heap, Object, Stretch};
pub(crate) use list::List;
pub(super) use list::ListBuilder;
pub(super) use value::Tag;
pub(crate) use value::{DataNode, Value, View};
