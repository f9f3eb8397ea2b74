//! A program's compiled functions, which grow as runs reach them and are shared between threads.

use std::mem::MaybeUninit;
use std::sync::atomic::{AtomicPtr, AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard};

use bumpalo::Bump;

use super::compile::{Compiler, Workspace};
use super::instruction::Immediate;
use super::place::Place;
use crate::machine::syntax::{Binder, Site, Tree};
use crate::machine::values::Tag;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::machine) enum Mode {
    Batched,
    Stepped,
}

/// What running a function needs. It is complete once `arity` is not [`Entry::PENDING`].
pub(super) struct Entry {
    pub(super) start: AtomicPtr<u32>,
    pub(super) arity: AtomicU32,
    pub(super) frame_bytes: AtomicU32,
}

impl Entry {
    pub(super) const PENDING: u32 = u32::MAX;
    /// A delay whose body is the closure in `frame_bytes`, over the same frame.
    pub(super) const FORWARDS: u32 = u32::MAX - 1;
}

/// Where a function came from.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) site: Site,
    /// The depth of the frame that it closes over.
    pub(super) depth: u32,
    /// A block is any term, compiled apart because it is deeply nested; it runs as a delay.
    pub(super) is_block: bool,
}

/// Function 0 is the whole program, and runs in the root frame.
pub(in crate::machine) struct Code {
    mode: Mode,
    /// Room for a function per term and one more for the root. Those in `origins` are initialised.
    entries: *mut [MaybeUninit<Entry>],
    state: Mutex<State>,
}

pub(super) struct State {
    entries: *mut [MaybeUninit<Entry>],
    pub(super) origins: Vec<Origin>,
    pub(super) places: Vec<Place>,
    pub(super) workspace: Workspace,
    instructions: Bump,
}

// SAFETY: an entry is initialised under the lock, before the release store that publishes the first
// instruction to mention it. After that it changes only through atomics, and instructions never do.
unsafe impl Send for Code {}
// SAFETY: as above.
unsafe impl Sync for Code {}

impl Code {
    pub(in crate::machine) fn new(tree: &Tree, mode: Mode) -> Self {
        // A lambda or delay can also be a block.
        let entries = Box::into_raw(Box::new_uninit_slice(2 * tree.term_count() + 1));
        let mut state = State {
            entries,
            origins: Vec::with_capacity(tree.binder_count()),
            places: vec![Place::UNUSED; tree.binder_count()],
            workspace: Workspace::default(),
            instructions: Bump::with_capacity(tree.term_count().min(1 << 14) * 2),
        };
        state.declare(
            Origin {
                site: Site(0),
                depth: 0,
                is_block: true,
            },
            Tag::Delay,
        );
        Self {
            mode,
            entries,
            state: Mutex::new(state),
        }
    }

    pub(super) fn mode(&self) -> Mode {
        self.mode
    }

    pub(super) fn entries(&self) -> *const Entry {
        self.entries.cast()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("the compiler does not panic")
    }

    pub(super) fn origin(&self, function: u32) -> Origin {
        self.state().origins[function as usize]
    }

    pub(super) fn place(&self, binder: Binder) -> Place {
        self.state().places[binder.0 as usize]
    }

    /// Completes a function's entry, and gives its arity. `tree` is the one given to `new`.
    #[cold]
    pub(super) fn compile(&self, function: u32, tree: &Tree) -> u32 {
        let mut state = self.state();
        let origin = state.origins[function as usize];
        // SAFETY: it has an origin, so it is initialised.
        let entry = unsafe { &*self.entries().add(function as usize) };
        if entry.arity.load(Ordering::Relaxed) == Entry::PENDING {
            let (arity, frame_bytes) =
                Compiler::function(&mut state, tree, self.mode, origin, function == 0);
            let start = state.instructions.alloc_slice_copy(&state.workspace.words);
            entry.start.store(start.as_mut_ptr(), Ordering::Relaxed);
            entry.frame_bytes.store(frame_bytes, Ordering::Relaxed);
            entry.arity.store(arity, Ordering::Release);
        }
        entry.arity.load(Ordering::Relaxed)
    }
}

impl State {
    /// A new function, to be compiled when it is first called.
    #[inline]
    pub(super) fn declare(&mut self, origin: Origin, tag: Tag) -> Immediate {
        let function = self.origins.len();
        assert!(function < self.entries.len(), "more functions than terms");
        let entry = Entry {
            start: AtomicPtr::default(),
            arity: AtomicU32::new(Entry::PENDING),
            frame_bytes: AtomicU32::new(0),
        };
        // SAFETY: it is in bounds, and no instruction mentions it yet.
        unsafe { self.entries.cast::<Entry>().add(function).write(entry) };
        self.origins.push(origin);
        Immediate::new(tag, function as u32)
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        // SAFETY: it came from `Box::into_raw`, and no run borrows the code any more.
        drop(unsafe { Box::from_raw(self.entries) });
    }
}
