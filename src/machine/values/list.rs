//! Lists that share their tails, so that `tailList` and `mkCons` copy nothing.

use std::ptr::NonNull;

use super::{Heap, Value};

#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub(crate) struct List<'a>(pub(super) Option<&'a Cell<'a>>);

#[repr(C)]
pub(super) struct Cell<'a> {
    pub(super) head: Value<'a>,
    pub(super) tail: List<'a>,
}

impl<'a> List<'a> {
    pub(in crate::machine) const EMPTY: Self = Self(None);

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0.is_none()
    }

    #[inline]
    pub(crate) fn split(self) -> Option<(Value<'a>, Self)> {
        self.0.map(|cell| (cell.head, cell.tail))
    }

    #[inline]
    pub(in crate::machine) fn prepend(self, head: Value<'a>, heap: &'a Heap) -> Self {
        Self(Some(heap.bump.alloc(Cell { head, tail: self })))
    }

    pub(in crate::machine) fn of(
        items: impl IntoIterator<Item = Value<'a>>,
        heap: &'a Heap,
    ) -> Self {
        let mut list = ListBuilder::default();
        items.into_iter().for_each(|item| list.push(item, heap));
        list.finish()
    }

    #[inline]
    pub(crate) fn iter(mut self) -> impl Iterator<Item = Value<'a>> {
        std::iter::from_fn(move || {
            let head;
            (head, self) = self.split()?;
            Some(head)
        })
    }
}

/// Builds a list from the front, in one pass.
#[derive(Default)]
pub(in crate::machine) struct ListBuilder<'a> {
    first: Option<NonNull<Cell<'a>>>,
    last: Option<NonNull<Cell<'a>>>,
}

impl<'a> ListBuilder<'a> {
    #[inline]
    pub(in crate::machine) fn push(&mut self, head: Value<'a>, heap: &'a Heap) {
        let cell = Some(NonNull::from(heap.bump.alloc(Cell {
            head,
            tail: List::EMPTY,
        })));
        match self.last {
            // SAFETY: no one reads a cell before `finish`, and a list is a nullable pointer.
            Some(last) => unsafe {
                (&raw mut (*last.as_ptr()).tail)
                    .cast::<Option<NonNull<Cell<'a>>>>()
                    .write(cell);
            },
            None => self.first = cell,
        }
        self.last = cell;
    }

    #[inline]
    pub(in crate::machine) fn finish(self) -> List<'a> {
        // SAFETY: the cells live in a heap borrowed for `'a`, and are not written again.
        List(self.first.map(|first| unsafe { first.as_ref() }))
    }
}
