//! The values and variables of a replay.

use super::check::{Gives, Route};
use super::{Operand, OriginId};
use crate::machine::{Binder, Builtin, Node, Site, Tree, Value, View};

/// Any value of a run.
#[derive(Clone, Copy)]
pub(super) struct Held<'a> {
    pub(super) what: What<'a>,
    pub(super) route: Option<Route>,
    /// Whether a comparison gave it.
    pub(super) is_answer: bool,
}

#[derive(Clone, Copy)]
pub(super) enum What<'a> {
    Constant(Value<'a>, OriginId),
    /// A lambda or a delay.
    Closure(Site, Env),
    /// With its arguments so far.
    Builtin(Builtin, Span),
    Constr(u64, Span),
}

impl<'a> Held<'a> {
    pub(super) fn new(what: What<'a>) -> Self {
        Self {
            what,
            route: None,
            is_answer: false,
        }
    }

    pub(super) fn operand(self) -> Option<Operand<'a>> {
        let What::Constant(value, origin) = self.what else {
            return None;
        };
        Some(Operand {
            value,
            origin,
            route: self.route,
        })
    }
}

/// Some values in a [`Store`].
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    start: usize,
    len: u32,
}

/// The variables in scope, by the position of the innermost.
#[derive(Clone, Copy)]
pub(super) struct Env(u32);

impl Env {
    pub(super) const EMPTY: Self = Self(0);
}

struct Binding<'a> {
    /// The binder's number plus one. It grows towards the innermost.
    rank: u32,
    held: Option<Held<'a>>,
    depth: u32,
    outer: Env,
    /// A skew-binary shortcut, which makes a look-up logarithmic.
    far: Env,
}

pub(super) struct Store<'a> {
    tree: &'a Tree,
    bindings: Vec<Binding<'a>>,
    values: Vec<Held<'a>>,
}

/// How many terms deep to look for what an arm gives.
const GLANCE: u8 = 10;

impl<'a> Store<'a> {
    pub(super) fn new(tree: &'a Tree) -> Self {
        let empty = Binding {
            rank: 0,
            held: None,
            depth: 0,
            outer: Env::EMPTY,
            far: Env::EMPTY,
        };
        Self {
            tree,
            bindings: vec![empty],
            values: Vec::new(),
        }
    }

    pub(super) fn keep(&mut self, values: impl IntoIterator<Item = Held<'a>>) -> Span {
        let start = self.values.len();
        self.values.extend(values);
        Span {
            start,
            len: (self.values.len() - start) as u32,
        }
    }

    pub(super) fn get(&self, span: Span) -> &[Held<'a>] {
        &self.values[span.start..][..span.len as usize]
    }

    fn binding(&self, env: Env) -> &Binding<'a> {
        &self.bindings[env.0 as usize]
    }

    pub(super) fn bind(&mut self, outer: Env, binder: Binder, held: Held<'a>) -> Env {
        let near = self.binding(outer);
        let middle = self.binding(near.far);
        let is_even = near.depth - middle.depth == middle.depth - self.binding(middle.far).depth;
        let far = if is_even { middle.far } else { outer };
        let depth = near.depth + 1;
        self.bindings.push(Binding {
            rank: binder.0 + 1,
            held: Some(held),
            depth,
            outer,
            far,
        });
        Env(self.bindings.len() as u32 - 1)
    }

    pub(super) fn lookup(&self, env: Env, binder: Binder) -> Option<Held<'a>> {
        let (rank, mut binding) = (binder.0 + 1, self.binding(env));
        while binding.rank > rank {
            let far = self.binding(binding.far);
            binding = if far.rank >= rank {
                far
            } else {
                self.binding(binding.outer)
            };
        }
        binding.held.filter(|_| binding.rank == rank)
    }

    /// What an arm gives once it is forced or applied.
    pub(super) fn gives(&self, arm: Held<'a>) -> Gives {
        self.glance_at(arm, GLANCE)
    }

    pub(super) fn term_gives(&self, arm: Site, env: Env) -> Gives {
        self.glance(arm, env, GLANCE)
    }

    fn glance_at(&self, held: Held<'a>, depth: u8) -> Gives {
        match held.what {
            What::Constant(value, _) => match constant(value) {
                Gives::Bool(flag) if held.route.is_some() || held.is_answer => Gives::Decided(flag),
                gives => gives,
            },
            What::Constr(tag, Span { len: 0, .. }) => Gives::Tag(tag),
            What::Closure(site, env) => self.glance(site, env, depth),
            What::Constr(..) | What::Builtin(..) => Gives::Unknown,
        }
    }

    fn glance(&self, site: Site, env: Env, depth: u8) -> Gives {
        let Some(depth) = depth.checked_sub(1) else {
            return Gives::Unknown;
        };
        match self.tree.node(site) {
            Node::Error => Gives::Error,
            Node::Constant(id) => constant(self.tree.constant(id)),
            Node::Constr(tag, []) => Gives::Tag(tag),
            Node::Delay(_)
                if let Some(Scott {
                    arm,
                    arms: 2..,
                    has_fields: false,
                }) = Scott::at(self.tree, site) =>
            {
                Gives::Tag(arm as u64)
            }
            Node::Var(binder) => self
                .lookup(env, binder)
                .map_or(Gives::Unknown, |held| self.glance_at(held, depth)),
            Node::Apply(_, argument) if self.tree.node(argument) == Node::Error => Gives::Error,
            Node::Apply(function, argument) if self.is_trace(function, env) => {
                self.glance(argument, env, depth)
            }
            Node::Delay(inner)
            | Node::Force(inner)
            | Node::Lambda(_, inner)
            | Node::Apply(inner, _) => self.glance(inner, env, depth),
            _ => Gives::Unknown,
        }
    }

    /// Whether the term is `trace` with its message.
    fn is_trace(&self, site: Site, env: Env) -> bool {
        let Node::Apply(function, _) = self.tree.node(site) else {
            return false;
        };
        match self.tree.node(function) {
            Node::Force(builtin) => self.tree.node(builtin) == Node::Builtin(Builtin::Trace),
            Node::Var(binder) => (self.lookup(env, binder)).is_some_and(|held| {
                matches!(
                    held.what,
                    What::Builtin(Builtin::Trace, Span { len: 0, .. })
                )
            }),
            _ => false,
        }
    }
}

/// A Scott-encoded value: a function that takes an arm for each constructor, and calls its own.
pub(super) struct Scott {
    pub(super) arm: usize,
    pub(super) arms: usize,
    has_fields: bool,
}

impl Scott {
    /// The most constructors or fields that are recognised.
    const MOST_PARTS: usize = 64;

    pub(super) fn at(tree: &Tree, mut site: Site) -> Option<Self> {
        if let Node::Delay(inner) = tree.node(site) {
            site = inner;
        }
        let Node::Lambda(first, _) = tree.node(site) else {
            return None;
        };
        let (mut arms, mut fields) = (0, 0);
        while arms < Self::MOST_PARTS
            && let Node::Lambda(_, body) = tree.node(site)
        {
            (site, arms) = (body, arms + 1);
        }
        while fields < Self::MOST_PARTS
            && let Node::Apply(function, field) = tree.node(site)
        {
            let Node::Var(_) = tree.node(field) else {
                return None;
            };
            (site, fields) = (function, fields + 1);
        }
        let Node::Var(called) = tree.node(site) else {
            return None;
        };
        // Lambdas in a row have binders in a row.
        Some(Self {
            arm: called.0.checked_sub(first.0)? as usize,
            arms,
            has_fields: fields > 0,
        })
    }
}

pub(super) fn constant(value: Value<'_>) -> Gives {
    match value.view() {
        View::Unit => Gives::Unit,
        View::Bool(flag) => Gives::Bool(flag),
        _ => Gives::Unknown,
    }
}
