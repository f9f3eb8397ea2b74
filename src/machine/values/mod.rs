//! Run-time values, the arena that holds them, and their types.

mod constant_type;
pub(super) mod data;
mod heap;
mod list;
mod load;
mod value;
mod view;

pub(super) use constant_type::{Type, TypeId, Types};
pub(super) use heap::{Heap, Object, Stretch};
pub(crate) use list::List;
pub(super) use list::ListBuilder;
pub(super) use value::Tag;
pub(crate) use value::Value;
pub(crate) use view::{DataNode, Mark, View};
