//! The arena for a program's constants or a run's values. Nothing is freed until all of it is.

use std::alloc::Layout;
use std::cell::{Cell, RefCell};

use bumpalo::Bump;
use num_bigint::BigInt;

use super::{Assets, Value};
use crate::machine::error::{EvalError, Fault};

/// The most that a run may allocate. A usual run at the node's limits needs a few megabytes.
const MEMORY_LIMIT: usize = 1 << 30;

/// The most that an idle thread keeps for its next run.
const KEPT: usize = 8 << 20;

/// A constant that owns memory outside the arena.
pub(crate) enum Object {
    Integer(BigInt),
    /// A BLS12-381 element; never one of the variants that hold an `Rc`.
    Curve(uplc::ast::Constant),
    Assets(Assets),
}

#[derive(Default)]
pub(in crate::machine) struct Heap {
    pub(in crate::machine) bump: Bump,
    /// Those in `bump` that have to be dropped.
    objects: RefCell<Vec<*mut Object>>,
    object_bytes: Cell<usize>,
}

impl Heap {
    pub(super) fn keep(&self, object: Object) -> &Object {
        let bytes = match &object {
            Object::Integer(value) => value.bits() as usize / 8,
            Object::Curve(_) => 576,
            Object::Assets(assets) => assets.own_bytes(),
        };
        self.object_bytes.set(self.object_bytes.get() + bytes);
        let object = std::ptr::from_mut(self.bump.alloc(object));
        self.objects.borrow_mut().push(object);
        // SAFETY: it is dropped and freed only through `&mut self`.
        unsafe { &*object }
    }

    #[inline]
    pub(in crate::machine) fn copy(&self, bytes: &[u8]) -> &[u8] {
        self.bump.alloc_slice_copy(bytes)
    }

    #[inline]
    pub(in crate::machine) fn join<'a>(
        &'a self,
        first: &[Value<'a>],
        second: &[Value<'a>],
    ) -> &'a [Value<'a>] {
        self.bump
            .alloc_slice_fill_with(first.len() + second.len(), |index| {
                first
                    .get(index)
                    .copied()
                    .unwrap_or_else(|| second[index - first.len()])
            })
    }

    /// Refuses to go on if `more` bytes would pass the limit.
    #[inline]
    pub(in crate::machine) fn check_room(&self, more: usize) -> Result<(), Fault> {
        if self.used().saturating_add(more) > MEMORY_LIMIT {
            Err(out_of_memory())
        } else {
            Ok(())
        }
    }

    fn used(&self) -> usize {
        self.bump.allocated_bytes() + self.object_bytes.get()
    }

    pub(in crate::machine) fn reset(&mut self) {
        self.drop_objects();
        if self.bump.allocated_bytes() > KEPT {
            self.bump = Bump::new();
        }
        self.bump.reset();
    }

    fn drop_objects(&mut self) {
        self.object_bytes.set(0);
        for object in self.objects.get_mut().drain(..) {
            // SAFETY: `bump` still holds it, and `&mut self` has ended every borrow of it.
            unsafe { object.drop_in_place() };
        }
    }
}

/// A stretch of a heap for one hot loop, which can keep the next address in a register.
pub(in crate::machine) struct Stretch {
    next: *mut u8,
    end: *mut u8,
}

impl Stretch {
    pub(in crate::machine) const EMPTY: Self = Self {
        next: std::ptr::null_mut(),
        end: std::ptr::null_mut(),
    };

    /// Uninitialised memory from `heap`, which is the same in every call. `bytes` is a multiple of
    /// eight, and so is the address.
    #[inline(always)]
    pub(in crate::machine) fn take(&mut self, bytes: usize, heap: &Heap) -> *mut u8 {
        if self.end.addr() - self.next.addr() < bytes {
            *self = Self::new(bytes.max(4096), heap);
        }
        let start = self.next;
        self.next = start.wrapping_add(bytes);
        start
    }

    #[cold]
    fn new(bytes: usize, heap: &Heap) -> Self {
        let layout = Layout::from_size_align(bytes, 8).expect("a frame's size");
        let next = heap.bump.alloc_layout(layout).as_ptr();
        Self {
            next,
            end: next.wrapping_add(bytes),
        }
    }
}

impl Drop for Heap {
    fn drop(&mut self) {
        self.drop_objects();
    }
}

#[cold]
fn out_of_memory() -> Fault {
    EvalError::Undecided(format!(
        "it needs more than the machine's {} GiB of memory. It may never end; give it a smaller budget",
        MEMORY_LIMIT >> 30
    ))
    .into()
}
