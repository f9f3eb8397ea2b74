//! Writing the parts of an instruction: its steps, its operands and the slot for its result.

use super::code::Origin;
use super::compile::{Compiler, Scope};
use super::instruction::{Op, operand};
use super::place::{Place, SLOT_BYTES, Subject};
use crate::machine::cost::Step;
use crate::machine::syntax::Site;
use crate::machine::values::Tag;

impl Compiler<'_> {
    #[inline]
    pub(super) fn closure(&mut self, site: Site, tag: Tag, is_block: bool) -> Place {
        self.closures += 1;
        let depth = self.depth;
        Place::immediate(
            depth,
            self.state.declare(
                Origin {
                    site,
                    depth,
                    is_block,
                },
                tag,
            ),
        )
    }

    #[inline(always)]
    pub(super) fn step(&mut self, kind: Step, site: Site) {
        if self.batched {
            self.steps += 1;
        } else {
            self.write_step(kind, site);
        }
    }

    /// Joins the last instruction if that holds steps too.
    fn write_step(&mut self, kind: Step, site: Site) {
        if self.last_steps.is_empty() || self.last_steps.end != self.words.len() {
            self.last_steps.start = self.words.len();
            self.words.push(0);
        }
        self.words.push(site.0 << 4 | kind as u32);
        self.last_steps.end = self.words.len();
        self.words[self.last_steps.start] = Op::Steps.with(self.last_steps.len() as u32 - 1);
    }

    #[inline]
    pub(super) fn at(&mut self, site: Site) {
        if !self.batched {
            self.words.extend([Op::At.with(0), site.0]);
        }
    }

    /// Begins an instruction that accounts for the steps so far.
    #[inline]
    pub(super) fn transfer(&mut self, op: Op) {
        self.words.push(op.with(std::mem::take(&mut self.steps)));
    }

    /// Ends an instruction with a slot for its result. An expression's last result can take the
    /// place of all that the expression used, unless a closure may still read them.
    #[inline]
    pub(super) fn target(&mut self, scope: Scope) -> Place {
        if self.waiting.len() == scope.outer && self.closures == scope.closures {
            self.next_slot = scope.first_slot;
        }
        self.fresh_target()
    }

    #[inline]
    fn fresh_target(&mut self) -> Place {
        let slot = self.next_slot;
        self.next_slot += 1;
        self.frame_slots = self.frame_slots.max(self.next_slot);
        self.words.push(slot * SLOT_BYTES);
        Place::slot(self.depth, slot)
    }

    #[inline]
    pub(super) fn hold_operand(&mut self, argument: Subject) {
        let place = self.evaluate(argument);
        let operand = self.operand(place);
        self.operands.push(operand);
    }

    #[inline]
    pub(super) fn write_operands(&mut self, first: usize) {
        // They are too few to repay a call to `memcpy`.
        for &operand in &self.operands[first..] {
            self.words.push(operand);
        }
        self.operands.truncate(first);
    }

    /// The operand for a place, after any instruction that has to fetch it.
    #[inline]
    pub(super) fn operand(&mut self, place: Place) -> u32 {
        let (depth, word) = (place.depth(), place.word());
        let links = self.depth - depth;
        if links > operand::MOST_LINKS && depth > 0 {
            return self.reach(links, word);
        }
        // Arithmetic rather than a match, since no branch here could be predicted.
        let linked = links + u32::from(links >= 2) * (operand::DISTANT - 2);
        // A constant's own frame bits include the root's.
        word | std::hint::select_unpredictable(depth == 0, operand::ROOT, linked)
    }

    #[inline(never)]
    fn reach(&mut self, links: u32, word: u32) -> u32 {
        self.words.extend([Op::Reach.with(links), word]);
        self.fresh_target().word()
    }
}
