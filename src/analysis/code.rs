//! What a compiled program shows without running it.

use std::ops::Range;

use foldhash::HashMap;

use crate::machine::{Builtin, Node, Program, Site, Tree, Value, View};
use crate::wording::start_of;

/// How many variables in a row are followed to what they stand for.
const MOST_ALIASES: usize = 8;
/// The characters of a trace that are shown.
const MOST_CHARACTERS: usize = 200;

/// A program, with each term's surroundings.
pub(super) struct Code {
    program: Program,
    parents: Vec<Site>,
    /// The site after each term's last descendant.
    ends: Vec<u32>,
    /// The whole call of which each term is the function, or else the term itself.
    calls: Vec<Site>,
    /// For the variable of a `let`, its term.
    bound: Vec<Option<Site>>,
    /// How many terms before each site are neither variables nor applications.
    substantial: Vec<u32>,
    /// What each decision traces in an arm that does no more.
    messages: HashMap<Site, String>,
}

impl Code {
    pub(super) fn new(program: Program) -> Self {
        let tree = program.tree();
        let count = tree.term_count() as u32;
        let mut parents = vec![Site(0); count as usize];
        let mut calls: Vec<_> = (0..count).map(Site).collect();
        let mut bound = vec![None; tree.binder_count()];
        let mut uses = vec![0_u32; tree.binder_count()];
        for site in (0..count).map(Site) {
            if let Node::Var(binder) = tree.node(site) {
                uses[binder.0 as usize] += 1;
            }
        }
        let mut substantial = vec![0];
        for site in (0..count).map(Site) {
            let (node, at) = (tree.node(site), site.0 as usize);
            children(node).for_each(|child| parents[child.0 as usize] = site);
            let is_glue = matches!(node, Node::Var(_) | Node::Apply(..) | Node::Force(_));
            substantial.push(substantial[at] + u32::from(!is_glue));
            if let Some((function, _)) = call_at(tree, site) {
                calls[function.0 as usize] = calls[at];
            }
            if calls[at] == site {
                let (mut head, arguments) = spine(tree, site);
                // A function that is called once has its parameters bound as surely as a `let`.
                if let Node::Var(binder) = tree.node(head)
                    && let (1, Some(function)) = (uses[binder.0 as usize], bound[binder.0 as usize])
                {
                    head = match tree.node(function) {
                        Node::Delay(body) => body,
                        _ => function,
                    };
                }
                for argument in arguments {
                    let Node::Lambda(binder, body) = tree.node(head) else {
                        break;
                    };
                    (bound[binder.0 as usize], head) = (Some(argument), body);
                }
            }
        }
        let mut ends: Vec<_> = (1..=count).collect();
        for at in (1..count as usize).rev() {
            let parent = parents[at].0 as usize;
            ends[parent] = ends[parent].max(ends[at]);
        }
        let mut code = Self {
            program,
            parents,
            ends,
            calls,
            bound,
            substantial,
            messages: HashMap::default(),
        };
        let message = |site| {
            Some((
                site,
                code.arms(site)?
                    .into_iter()
                    .find_map(|arm| code.message(arm))?
                    .into(),
            ))
        };
        code.messages = code.sites().filter_map(message).collect();
        code
    }

    pub(super) fn tree(&self) -> &Tree {
        self.program.tree()
    }

    pub(super) fn sites(&self) -> impl Iterator<Item = Site> + use<> {
        (0..self.parents.len() as u32).map(Site)
    }

    /// Whether the term is a lambda or delay, or makes a recursive function of one.
    pub(super) fn is_function(&self, site: Site) -> bool {
        let is_lambda = |site| matches!(self.tree().node(site), Node::Lambda(..) | Node::Delay(_));
        let (head, arguments) = spine(self.tree(), site);
        is_lambda(site)
            || arguments.len() == 1 && is_lambda(arguments[0]) && is_lambda(self.resolve(head))
    }

    pub(super) fn parent(&self, site: Site) -> Site {
        self.parents[site.0 as usize]
    }

    /// The sites of a term and of everything in it.
    pub(super) fn span(&self, site: Site) -> Range<u32> {
        site.0..self.ends[site.0 as usize]
    }

    /// The outermost application or `force` of the term.
    pub(super) fn whole_call(&self, site: Site) -> Site {
        self.calls[site.0 as usize]
    }

    /// What a variable stands for, if a `let` says so.
    pub(super) fn resolve(&self, mut site: Site) -> Site {
        for _ in 0..MOST_ALIASES {
            match self.tree().node(site) {
                Node::Var(binder) if let Some(term) = self.bound[binder.0 as usize] => site = term,
                _ => break,
            }
        }
        site
    }

    pub(super) fn constant(&self, site: Site) -> Option<Value<'_>> {
        match self.tree().node(self.resolve(site)) {
            Node::Constant(id) => Some(self.tree().constant(id)),
            _ => None,
        }
    }

    /// The builtin that gets its last argument from the whole call at `site`, with all of them.
    pub(super) fn builtin_call(&self, site: Site) -> Option<(Builtin, Vec<Site>)> {
        if self.whole_call(site) != site {
            return None;
        }
        let (mut head, mut arguments) = spine(self.tree(), site);
        let own = arguments.len();
        for _ in 0..MOST_ALIASES {
            let (inner, earlier) = spine(self.tree(), self.resolve(head));
            arguments.splice(..0, earlier);
            head = inner;
        }
        let Node::Builtin(builtin) = self.tree().node(head) else {
            return None;
        };
        let completes = (arguments.len() - own + 1..=arguments.len()).contains(&builtin.arity());
        arguments.truncate(builtin.arity());
        completes.then_some((builtin, arguments))
    }

    /// The arms between which the whole call at `site` decides, if it plainly does.
    pub(super) fn arms(&self, site: Site) -> Option<Vec<Site>> {
        if self.whole_call(site) != site {
            return None;
        }
        if let Node::Case(_, arms @ [_, _, ..]) = self.tree().node(spine(self.tree(), site).0) {
            return Some(arms.to_vec());
        }
        let (builtin, arguments) = self.builtin_call(site)?;
        let decides = matches!(
            builtin,
            Builtin::IfThenElse | Builtin::ChooseList | Builtin::ChooseData
        );
        decides.then(|| arguments[1..].to_vec())
    }

    /// Whether the function only passes its arguments on, as fixed-point combinators do.
    pub(super) fn only_forwards(&self, mut function: Site) -> bool {
        while let Node::Lambda(_, body) = self.tree().node(function) {
            function = body;
        }
        let Range { start, end } = self.span(function);
        self.substantial[start as usize] == self.substantial[end as usize]
    }

    /// Whether the term only fails or gives a constant or a variable, perhaps after a trace.
    pub(super) fn is_trivial(&self, mut site: Site) -> bool {
        loop {
            site = match self.tree().node(site) {
                Node::Error | Node::Constant(_) | Node::Var(_) | Node::Constr(_, []) => {
                    return true;
                }
                _ if let Some((Builtin::Trace, arguments)) = self.builtin_call(site) => {
                    arguments[1]
                }
                Node::Delay(inner) | Node::Lambda(_, inner) => inner,
                Node::Force(inner) if self.builtin_call(site).is_none() => inner,
                Node::Apply(function, argument) => {
                    let fails = |part| match self.tree().node(part) {
                        Node::Lambda(_, body) => self.tree().node(body) == Node::Error,
                        node => node == Node::Error,
                    };
                    return fails(function) || self.tree().node(argument) == Node::Error;
                }
                _ => return false,
            };
        }
    }

    /// What the decision at `call` traces as it gives up.
    pub(super) fn message_at(&self, call: Site) -> Option<&str> {
        self.messages.get(&call).map(String::as_str)
    }

    fn message(&self, arm: Site) -> Option<&str> {
        let arm = Some(self.resolve(arm)).filter(|&arm| self.is_trivial(arm))?;
        self.span(arm).find_map(|site| self.text(Site(site)))
    }

    /// The start of the string that the term stands for.
    pub(super) fn text(&self, site: Site) -> Option<&str> {
        let View::Text(text) = self.constant(site)?.view() else {
            return None;
        };
        Some(start_of(text, MOST_CHARACTERS))
    }
}

fn children(node: Node<'_>) -> impl Iterator<Item = Site> {
    let (first, second, others): (_, _, &[Site]) = match node {
        Node::Delay(body) | Node::Force(body) | Node::Lambda(_, body) => (Some(body), None, &[]),
        Node::Apply(function, argument) => (Some(function), Some(argument), &[]),
        Node::Constr(_, fields) => (None, None, fields),
        Node::Case(subject, arms) => (Some(subject), None, arms),
        _ => (None, None, &[]),
    };
    first
        .into_iter()
        .chain(second)
        .chain(others.iter().copied())
}

/// The function and the arguments of one application, `force`, or `case` of a literal `constr`.
fn call_at(tree: &Tree, site: Site) -> Option<(Site, Vec<Site>)> {
    match tree.node(site) {
        Node::Apply(function, argument) => Some((function, vec![argument])),
        Node::Force(delayed) => Some((delayed, Vec::new())),
        Node::Case(subject, &[function]) if let Node::Constr(0, fields) = tree.node(subject) => {
            Some((function, fields.to_vec()))
        }
        _ => None,
    }
}

/// The innermost function of a call, and all of its arguments in order.
fn spine(tree: &Tree, mut site: Site) -> (Site, Vec<Site>) {
    let mut arguments = Vec::new();
    while let Some((function, given)) = call_at(tree, site) {
        arguments.extend(given.into_iter().rev());
        site = function;
    }
    arguments.reverse();
    (site, arguments)
}
