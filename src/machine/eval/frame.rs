//! The frames that hold variables, and the stack of instructions that wait for a value.

use super::instruction::{Immediate, operand};
use crate::machine::values::{Heap, Stretch, Value};

const LINK_BYTES: usize = 8;

/// The slots of one call, after a link to the frame that its function closed over.
///
/// A frame lives as long as the run. The compiler sees to it that a slot is written before it is
/// read and never after a closure can see it, and that no operand reaches outside a frame.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Frame<'a>(pub(super) *mut Value<'a>);

// SAFETY, for each unsafe method here: the frame was made by `new` in a heap that is still borrowed,
// and the offset, operand or number of links is one that the compiler wrote for that frame.
impl<'a> Frame<'a> {
    #[inline(always)]
    pub(super) fn new(parent: Self, slot_bytes: u32, memory: &mut Stretch, heap: &'a Heap) -> Self {
        let start = memory.take(LINK_BYTES + slot_bytes as usize, heap);
        // SAFETY: the link fits before the slots, and is aligned.
        unsafe {
            start.cast::<Self>().write(parent);
            Self(start.add(LINK_BYTES).cast())
        }
    }

    /// The frame that a lambda or delay closes over.
    #[inline(always)]
    pub(super) fn of(closure: Value<'a>) -> Self {
        Self(closure.pointer::<Value<'a>>().cast_mut())
    }

    #[inline(always)]
    pub(super) unsafe fn parent(self) -> Self {
        unsafe { self.0.byte_sub(LINK_BYTES).cast::<Self>().read() }
    }

    #[inline(always)]
    pub(super) unsafe fn ancestor(self, links: u32) -> Self {
        (0..links).fold(self, |frame, _| unsafe { frame.parent() })
    }

    #[inline(always)]
    pub(super) unsafe fn set(self, offset: u32, value: Value<'a>) {
        unsafe { self.0.byte_add(offset as usize).write(value) }
    }

    #[inline(always)]
    pub(super) unsafe fn get(self, offset: u32) -> Value<'a> {
        unsafe { self.0.byte_add(offset as usize).read() }
    }

    /// An operand that belongs to this frame.
    #[inline(always)]
    pub(super) unsafe fn read(self, word: u32) -> Value<'a> {
        if word & operand::IMMEDIATE == 0 {
            return unsafe { self.get(word & !15) };
        }
        unsafe { Value::immediate(Immediate(word).tag(), Immediate(word).extra(), self.0) }
    }
}

/// The frames that operands name directly, by their low two bits.
pub(super) struct Bases<'a>(pub(super) [Frame<'a>; 4]);

impl<'a> Bases<'a> {
    #[inline(always)]
    pub(super) fn switch(&mut self, frame: Frame<'a>, parent: Frame<'a>) {
        self.0[operand::LOCAL as usize] = frame;
        self.0[operand::PARENT as usize] = parent;
    }

    #[inline(always)]
    pub(super) unsafe fn read(&self, word: u32) -> Value<'a> {
        unsafe {
            let mut frame = self.0[word as usize & 3];
            if word & (operand::DISTANT | operand::IMMEDIATE) == 0 {
                return frame.get(word & !15);
            }
            if word & operand::DISTANT != 0 {
                frame = self.0[operand::PARENT as usize].parent().ancestor(word & 3);
            }
            frame.read(word)
        }
    }
}

/// An instruction that waits for a value, which goes to the target in the word before it.
#[derive(Clone, Copy)]
pub(super) struct Continuation {
    pub(super) resume: *const u32,
    pub(super) frame: *mut (),
}

/// Kept between runs, so that its memory is too.
#[derive(Default)]
pub(in crate::machine) struct Stack(pub(super) Vec<Continuation>);
