//! A term as a flat array in pre-order, so that nothing done to it needs recursion.

use std::fmt;
use std::sync::Arc;

use crate::data::Data;
use crate::machine::Builtin;
use crate::machine::builtin::BuiltinSet;
use crate::machine::values::{Heap, Types, Value};

/// A term of a program, by its position in pre-order. The whole program is site 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub(crate) struct Site(pub(crate) u32);

/// A lambda's variable, by the lambda's position among the program's lambdas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Binder(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ConstantId(pub(in crate::machine) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Node<'a> {
    Var(Binder),
    /// A variable that nothing binds, with its de Bruijn index.
    Free(u64),
    Delay(Site),
    Lambda(Binder, Site),
    /// The function and the argument.
    Apply(Site, Site),
    Constant(ConstantId),
    Force(Site),
    Error,
    Builtin(Builtin),
    Constr(u64, &'a [Site]),
    /// The subject and the branches.
    Case(Site, &'a [Site]),
}

/// A term as the flat format orders it.
#[derive(Clone, Copy, Debug)]
pub(in crate::machine) enum Token {
    /// A de Bruijn index, from 1.
    Var(u64),
    Delay,
    Lambda,
    Apply,
    Constant(ConstantId),
    Force,
    Error,
    Builtin(Builtin),
    /// A list of fields follows.
    Constr(u64),
    /// The subject follows, then a list of branches.
    Case,
    /// Comes before each item of a list.
    Item,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::machine) struct Version(pub(in crate::machine) [u64; 3]);

impl Version {
    pub(in crate::machine) const PLAIN: Self = Self([1, 0, 0]);
    /// The first with `constr` and `case`.
    pub(in crate::machine) const SUMS: Self = Self([1, 1, 0]);
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, patch] = self.0;
        write!(f, "{major}.{minor}.{patch}")
    }
}

/// What a program's constants point into.
#[expect(dead_code, reason = "it is only kept alive")]
#[derive(Default)]
pub(super) struct Storage {
    pub(super) heap: Heap,
    pub(super) data: Vec<Data>,
}

// SAFETY: a storage is only kept alive once it is shared, never allocated from, and the objects in
// its heap hold no `Rc`.
unsafe impl Send for Storage {}
// SAFETY: as above.
unsafe impl Sync for Storage {}

#[derive(Clone, Default)]
pub(super) struct Constants {
    /// They live as long as `storage`.
    pub(super) values: Vec<Value<'static>>,
    pub(super) types: Types,
    /// The CBOR of each `Data` read from flat, in order, so that it is written back unchanged.
    pub(super) spellings: Vec<(ConstantId, Value<'static>)>,
    pub(super) longest_type: usize,
    pub(super) storage: Vec<Arc<Storage>>,
}

impl Constants {
    /// # Safety
    /// `value` must point only into a storage that joins `self.storage` before it is read.
    #[inline]
    pub(super) unsafe fn push(&mut self, value: Value<'_>) -> ConstantId {
        // SAFETY: `Tree` hands values out for no longer than it is borrowed.
        self.values
            .push(unsafe { std::mem::transmute::<Value<'_>, Value<'static>>(value) });
        ConstantId(self.values.len() as u32 - 1)
    }
}

/// The low four bits of a packed node, which are its flat tag. The rest is the number noted here.
pub(super) mod kind {
    /// The binder.
    pub(in super::super) const VAR: u32 = 0;
    pub(in super::super) const DELAY: u32 = 1;
    /// The binder.
    pub(in super::super) const LAMBDA: u32 = 2;
    /// The argument's site.
    pub(in super::super) const APPLY: u32 = 3;
    /// The constant.
    pub(in super::super) const CONSTANT: u32 = 4;
    pub(in super::super) const FORCE: u32 = 5;
    pub(in super::super) const ERROR: u32 = 6;
    /// The flat tag.
    pub(in super::super) const BUILTIN: u32 = 7;
    /// From here on, an index into `details`.
    pub(in super::super) const CONSTR: u32 = 8;
    pub(in super::super) const CASE: u32 = 9;
    pub(in super::super) const FREE: u32 = 10;
}

#[derive(Clone, Copy)]
pub(super) struct Detail {
    /// A constructor's tag or a free variable's index.
    pub(super) number: u64,
    /// A range of `children`.
    pub(super) start: u32,
    pub(super) len: u32,
}

/// One of [`Tree::applied_constants`].
pub(crate) struct AppliedConstant<'a> {
    /// The term that is applied to it.
    pub(crate) function: Site,
    pub(crate) site: Site,
    pub(crate) value: Value<'a>,
}

/// A program's terms and constants.
pub(crate) struct Tree {
    pub(in crate::machine) version: Version,
    pub(super) nodes: Vec<u32>,
    pub(super) details: Vec<Detail>,
    pub(super) children: Vec<Site>,
    pub(super) lambdas: Vec<Site>,
    pub(super) constants: Constants,
    pub(in crate::machine) builtins: BuiltinSet,
    pub(in crate::machine) most_fields: usize,
    pub(in crate::machine) uses_constr_or_case: bool,
    /// Whether the node's scope check, which skips `constr` and `case`, finds a free variable.
    pub(in crate::machine) is_open: bool,
}

impl Tree {
    /// The number of terms. Every site is below it.
    pub(crate) fn term_count(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn binder_count(&self) -> usize {
        self.lambdas.len()
    }

    /// The lambda that binds a variable.
    pub(crate) fn lambda_of(&self, binder: Binder) -> Site {
        self.lambdas[binder.0 as usize]
    }

    #[inline(always)]
    pub(crate) fn node(&self, site: Site) -> Node<'_> {
        let packed = self.nodes[site.0 as usize];
        let (number, first) = (packed >> 4, Site(site.0 + 1));
        let detail = || self.details[number as usize];
        let list = || &self.children[detail().start as usize..][..detail().len as usize];
        match packed & 15 {
            kind::VAR => Node::Var(Binder(number)),
            kind::DELAY => Node::Delay(first),
            kind::LAMBDA => Node::Lambda(Binder(number), first),
            kind::APPLY => Node::Apply(first, Site(number)),
            kind::CONSTANT => Node::Constant(ConstantId(number)),
            kind::FORCE => Node::Force(first),
            kind::BUILTIN => Node::Builtin(Builtin::ALL[number as usize]),
            kind::CONSTR => Node::Constr(detail().number, list()),
            kind::CASE => Node::Case(first, list()),
            kind::FREE => Node::Free(detail().number),
            _ => Node::Error,
        }
    }

    pub(crate) fn constant(&self, id: ConstantId) -> Value<'_> {
        self.constants.values[id.0 as usize]
    }

    /// The constants that the whole program is applied to, from the last parameter to the first.
    pub(crate) fn applied_constants(&self) -> impl Iterator<Item = AppliedConstant<'_>> {
        let at = |site| match self.node(site) {
            Node::Apply(function, site) if let Node::Constant(id) = self.node(site) => {
                Some(AppliedConstant {
                    function,
                    site,
                    value: self.constant(id),
                })
            }
            _ => None,
        };
        std::iter::successors(at(Site(0)), move |outer| at(outer.function))
    }

    pub(in crate::machine) fn constant_values(&self) -> &[Value<'_>] {
        &self.constants.values
    }

    pub(in crate::machine) fn types(&self) -> &Types {
        &self.constants.types
    }

    /// The CBOR of each `Data` constant, as flat held it.
    pub(in crate::machine) fn data_spellings(&self) -> impl Iterator<Item = &[u8]> {
        self.constants
            .spellings
            .iter()
            .filter_map(|(_, cbor)| cbor.as_bytes())
    }

    /// The most flat tags in the type of any constant.
    pub(in crate::machine) fn longest_type(&self) -> usize {
        self.constants.longest_type
    }
}
