//! The instruction set. An instruction is a run of 32-bit words.
//!
//! The first word holds the [`Op`] in its low byte and a number in the rest: for an instruction
//! that leaves straight-line code, the steps taken since the last such one. `target` is the byte
//! offset of a slot in the current frame, and a `jump` counts words from the instruction's start.

use crate::machine::Builtin;
use crate::machine::values::Tag;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Op {
    /// `value`
    Return,
    /// `function, count, arguments.., target`
    Call,
    /// `function, count, arguments..`
    TailCall,
    /// `value, target`
    Force,
    /// `value`
    TailForce,
    /// `jump`: the code that follows returns there, to the target in the word before it.
    Await,
    /// `subject, count, arms..`, each arm a jump or a lambda's number, doubled, plus one for a lambda.
    Case,
    /// `subject, jump`, taken for false.
    If,
    /// `subject, jump`, taken unless it is empty.
    IfEmpty,
    /// `left, right, jump`: a comparison of integers, with the builtin as its number, and an `If`.
    IfEqual,
    IfLess,
    IfLessOrEqual,
    /// `subject, jump`: `nullList` and an `If`.
    IfNull,
    /// `subject, jumps..`, for `chooseData` or `chooseUnit`, which is its number.
    Choose,
    /// `tag, fields.., target`, with the count as its number.
    Constr,
    /// `tag (two words), fields.., target`, likewise.
    WideConstr,
    /// `operand, target`: reads from a frame as many links up as its number says.
    Reach,
    /// `arguments.., target`, with the builtin as its number. So too the builtins below.
    Builtin,
    Add,
    Subtract,
    Equal,
    Less,
    LessOrEqual,
    /// Any other operation on two integers.
    Arithmetic,
    Cons,
    First,
    Second,
    Head,
    Tail,
    UnConstr,
    UnMap,
    UnList,
    UnInt,
    UnBytes,
    /// Any other builtin of one argument that only builds or opens it.
    Unary,
    /// `site`; its number is one for a free variable and zero for an error term.
    Fail,
    /// Begins a function whose frame is large enough to matter to the memory limit.
    CheckRoom,
    /// `steps..`, as many as its number, each a site above four bits of its kind. Only in stepped
    /// code, as are the next two.
    Steps,
    /// `site` of the instruction that follows.
    At,
    /// `site` of the function that begins here.
    Enter,
    /// Applies slot 0 to the arguments that slots 1 and 2 describe.
    ApplyRest,
    /// As `ApplyRest`, for one of the run's own arguments.
    ApplyArgument,
    Halt,
}

impl Op {
    /// The fastest instruction for a builtin in batched code.
    pub(super) fn calling(builtin: Builtin) -> Self {
        use Builtin::*;
        match builtin {
            AddInteger => Self::Add,
            SubtractInteger => Self::Subtract,
            EqualsInteger => Self::Equal,
            LessThanInteger => Self::Less,
            LessThanEqualsInteger => Self::LessOrEqual,
            MultiplyInteger | DivideInteger | QuotientInteger | RemainderInteger | ModInteger => {
                Self::Arithmetic
            }
            MkCons => Self::Cons,
            FstPair => Self::First,
            SndPair => Self::Second,
            HeadList => Self::Head,
            TailList => Self::Tail,
            UnConstrData => Self::UnConstr,
            UnMapData => Self::UnMap,
            UnListData => Self::UnList,
            UnIData => Self::UnInt,
            UnBData => Self::UnBytes,
            NullList | MapData | ListData | IData | BData | MkNilData | MkNilPairData => {
                Self::Unary
            }
            _ => Self::Builtin,
        }
    }

    pub(super) const fn with(self, number: u32) -> u32 {
        self as u32 | number << 8
    }
}

/// An operand is one word. Its low three bits say which frame it belongs to.
pub(super) mod operand {
    pub(in super::super) const LOCAL: u32 = 0;
    pub(in super::super) const PARENT: u32 = 1;
    pub(in super::super) const ROOT: u32 = 2;
    /// The program's constants, as if they were a frame.
    pub(in super::super) const CONSTANTS: u32 = 3;
    /// This and the next three are two to five links up.
    pub(in super::super) const DISTANT: u32 = 4;
    pub(in super::super) const MOST_LINKS: u32 = 5;
    /// With this bit the operand is an [`Immediate`](super::Immediate); else the rest is a byte offset.
    pub(in super::super) const IMMEDIATE: u32 = 8;
}

/// A value that needs no memory: a closure over an operand's frame, or a builtin or a constructor
/// without arguments. Its tag is in bits 4 to 6, and its `extra` field from bit 8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Immediate(pub(super) u32);

impl Immediate {
    pub(super) const EXTRA_LIMIT: u64 = 1 << 24;

    pub(super) fn new(tag: Tag, extra: u32) -> Self {
        debug_assert!(tag <= Tag::Constr && u64::from(extra) < Self::EXTRA_LIMIT);
        Self(operand::IMMEDIATE | (tag as u32) << 4 | extra << 8)
    }

    #[inline(always)]
    pub(super) fn tag(self) -> u8 {
        (self.0 >> 4 & 7) as u8
    }

    #[inline(always)]
    pub(super) fn extra(self) -> u32 {
        self.0 >> 8
    }
}
