//! A term as a flat array in pre-order, so that nothing done to it needs recursion.

use std::fmt;
use std::sync::Arc;

use crate::data::Data;
use crate::machine::builtin::BuiltinSet;
use crate::machine::values::{Heap, Types, Value};
use crate::machine::{Builtin, MalformedScript};

/// The most terms that a program may have: a hundred times what fits in a transaction.
const TERM_LIMIT: usize = 1 << 22;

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

/// Where a tree's tokens come from.
pub(super) trait Source {
    fn term(&mut self) -> Result<Token, MalformedScript>;
    fn has_item(&mut self) -> Result<bool, MalformedScript>;
}

impl Source for std::vec::IntoIter<Token> {
    fn term(&mut self) -> Result<Token, MalformedScript> {
        self.next()
            .ok_or_else(|| MalformedScript::new("the term is incomplete"))
    }

    fn has_item(&mut self) -> Result<bool, MalformedScript> {
        Ok(matches!(self.term()?, Token::Item))
    }
}

/// The low four bits of a packed node. The rest is the number noted here.
mod kind {
    /// The binder.
    pub(super) const VAR: u32 = 0;
    pub(super) const DELAY: u32 = 1;
    /// The binder.
    pub(super) const LAMBDA: u32 = 2;
    /// The argument's site.
    pub(super) const APPLY: u32 = 3;
    /// The constant.
    pub(super) const CONSTANT: u32 = 4;
    pub(super) const FORCE: u32 = 5;
    pub(super) const ERROR: u32 = 6;
    /// The flat tag.
    pub(super) const BUILTIN: u32 = 7;
    /// From here on, an index into `details`.
    pub(super) const CONSTR: u32 = 8;
    pub(super) const CASE: u32 = 9;
    pub(super) const FREE: u32 = 10;
}

#[derive(Clone, Copy)]
struct Detail {
    /// A constructor's tag or a free variable's index.
    number: u64,
    /// A range of `children`.
    start: u32,
    len: u32,
}

/// A term that still lacks an argument or list items.
#[derive(Clone, Copy)]
struct Unfinished {
    site: u32,
    depth: u32,
}

/// A program's terms and constants.
pub(crate) struct Tree {
    pub(in crate::machine) version: Version,
    nodes: Vec<u32>,
    details: Vec<Detail>,
    children: Vec<Site>,
    lambdas: Vec<Site>,
    pub(super) constants: Constants,
    pub(in crate::machine) builtins: BuiltinSet,
    pub(in crate::machine) most_fields: usize,
    pub(in crate::machine) uses_constr_or_case: bool,
    /// Whether the node's scope check, which skips `constr` and `case`, finds a free variable.
    pub(in crate::machine) is_open: bool,
}

impl Tree {
    /// Reads one term. The caller then supplies the constants.
    #[inline]
    pub(super) fn read(
        version: Version,
        expected_terms: usize,
        source: &mut impl Source,
    ) -> Result<Self, MalformedScript> {
        let mut nodes = Vec::with_capacity(expected_terms);
        let mut lambdas = Vec::with_capacity(expected_terms / 4);
        let (mut details, mut children) = (Vec::<Detail>::new(), Vec::new());
        let mut builtins = BuiltinSet::default();
        let (mut most_fields, mut uses_constr_or_case, mut is_open) = (0, false, false);
        let mut scope = Vec::<u32>::with_capacity(256);
        let mut unfinished = Vec::<Unfinished>::with_capacity(256);
        let (mut items, mut open_lists) = (Vec::new(), 0);
        'terms: loop {
            if nodes.len() >= TERM_LIMIT {
                return Err(MalformedScript::new(format!(
                    "the program has over {TERM_LIMIT} terms"
                )));
            }
            let site = nodes.len() as u32;
            let here = Unfinished {
                site,
                depth: scope.len() as u32,
            };
            match source.term()? {
                Token::Apply => {
                    nodes.push(kind::APPLY);
                    unfinished.push(here);
                    continue;
                }
                Token::Lambda => {
                    nodes.push(kind::LAMBDA | (lambdas.len() as u32) << 4);
                    scope.push(lambdas.len() as u32);
                    lambdas.push(Site(site));
                    continue;
                }
                Token::Delay => {
                    nodes.push(kind::DELAY);
                    continue;
                }
                Token::Force => {
                    nodes.push(kind::FORCE);
                    continue;
                }
                Token::Var(index) => {
                    if index.wrapping_sub(1) < scope.len() as u64 {
                        nodes.push(kind::VAR | scope[scope.len() - index as usize] << 4);
                    } else {
                        is_open |= open_lists == 0;
                        nodes.push(kind::FREE | (details.len() as u32) << 4);
                        details.push(Detail {
                            number: index,
                            start: 0,
                            len: 0,
                        });
                    }
                }
                Token::Constant(id) => nodes.push(kind::CONSTANT | id.0 << 4),
                Token::Error => nodes.push(kind::ERROR),
                Token::Builtin(builtin) => {
                    builtins.insert(builtin);
                    nodes.push(kind::BUILTIN | (builtin as u32) << 4);
                }
                token @ (Token::Constr(_) | Token::Case) => {
                    if version < Version::SUMS {
                        return Err(MalformedScript::new(format!(
                            "constr and case need version 1.1.0, but the program says {version}"
                        )));
                    }
                    let (kind, number) = match token {
                        Token::Constr(tag) => (kind::CONSTR, tag),
                        _ => (kind::CASE, 0),
                    };
                    nodes.push(kind | (details.len() as u32) << 4);
                    // Until the list ends, `start` is where its items begin in `items`.
                    details.push(Detail {
                        number,
                        start: items.len() as u32,
                        len: 0,
                    });
                    unfinished.push(here);
                    uses_constr_or_case = true;
                    open_lists += 1;
                    if kind == kind::CASE {
                        continue;
                    }
                }
                Token::Item | Token::End => return Err(MalformedScript::new("a term is missing")),
            }
            let next = nodes.len() as u32;
            while let Some(&parent) = unfinished.last() {
                scope.truncate(parent.depth as usize);
                let node = &mut nodes[parent.site as usize];
                if *node == kind::APPLY {
                    *node |= next << 4;
                    unfinished.pop();
                    continue 'terms;
                }
                if source.has_item()? {
                    items.push(Site(next));
                    continue 'terms;
                }
                let detail = &mut details[*node as usize >> 4];
                let own = items.drain(detail.start as usize..);
                (detail.start, detail.len) = (children.len() as u32, own.len() as u32);
                if *node & 15 == kind::CONSTR {
                    most_fields = most_fields.max(own.len());
                }
                children.extend(own);
                open_lists -= 1;
                unfinished.pop();
            }
            let constants = Constants::default();
            return Ok(Self {
                version,
                nodes,
                details,
                children,
                lambdas,
                constants,
                builtins,
                most_fields,
                uses_constr_or_case,
                is_open,
            });
        }
    }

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
