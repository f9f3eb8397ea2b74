//! What the compiler knows about a value. Each type is one word, so that it travels in a register.

use std::num::NonZeroU64;

use super::instruction::{Immediate, operand};
use crate::machine::Builtin;
use crate::machine::syntax::{ConstantId, Site};
use crate::machine::values::{Tag, Value};

pub(super) const SLOT_BYTES: u32 = size_of::<Value<'_>>() as u32;

/// Where a value is at run time: the depth of its frame, counted from the root, and its operand
/// word, which lacks the frame bits unless it names a constant.
#[derive(Clone, Copy)]
pub(super) struct Place(u64);

impl Place {
    /// For variables not yet reached, and for code that follows a failure.
    pub(super) const UNUSED: Self = Self(0);

    #[inline]
    fn new(depth: u32, word: u32) -> Self {
        Self(u64::from(depth) << 32 | u64::from(word))
    }

    #[inline]
    pub(super) fn slot(depth: u32, slot: u32) -> Self {
        Self::new(depth, slot * SLOT_BYTES)
    }

    #[inline]
    pub(super) fn immediate(depth: u32, value: Immediate) -> Self {
        Self::new(depth, value.0)
    }

    #[inline]
    pub(super) fn constant(id: ConstantId) -> Self {
        Self::new(0, (id.0 * SLOT_BYTES) | operand::CONSTANTS)
    }

    #[inline]
    pub(super) fn builtin(builtin: Builtin, forces: u8) -> Self {
        Self::immediate(
            0,
            Immediate::new(Tag::Builtin, builtin as u32 | u32::from(forces) << 8),
        )
    }

    #[inline]
    pub(super) fn depth(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline]
    pub(super) fn word(self) -> u32 {
        self.0 as u32
    }

    #[inline]
    pub(super) fn as_constant(self) -> Option<ConstantId> {
        (self.word() & 7 == operand::CONSTANTS).then(|| ConstantId(self.word() / SLOT_BYTES))
    }

    /// The builtin that is known to be here, and its forces so far.
    #[inline]
    pub(super) fn as_builtin(self) -> Option<(Builtin, u8)> {
        let [kind, tag, forces, _] = self.word().to_le_bytes();
        (u32::from(kind) == Immediate::new(Tag::Builtin, 0).0)
            .then(|| (Builtin::ALL[usize::from(tag)], forces))
    }
}

/// A term still to be evaluated, or the place of its value.
#[derive(Clone, Copy)]
pub(super) struct Subject(NonZeroU64);

impl Subject {
    const TERM: NonZeroU64 = NonZeroU64::new(1 << 62).unwrap();
    const EVALUATED: NonZeroU64 = NonZeroU64::new(1 << 63).unwrap();

    #[inline]
    pub(super) fn term(site: Site) -> Self {
        Self(Self::TERM | u64::from(site.0))
    }

    #[inline]
    pub(super) fn evaluated(place: Place) -> Self {
        Self(Self::EVALUATED | place.0)
    }

    /// The place, or else the term.
    #[inline]
    pub(super) fn place(self) -> Result<Place, Site> {
        match self.0.get().checked_sub(Self::EVALUATED.get()) {
            Some(place) => Ok(Place(place)),
            None => Err(Site(self.0.get() as u32)),
        }
    }
}
