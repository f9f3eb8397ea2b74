//! Turning a tree back into tokens, and into a new tree with one term replaced.

use std::sync::Arc;

use super::tree::Storage;
use super::{Node, Site, Token, Tree};
use crate::machine::values::{Heap, Value};
use crate::machine::{Builtin, MalformedScript};

/// A piece of a new term, which is written in pre-order: `Apply, f, x` is `f` applied to `x`.
#[derive(Clone, Debug)]
pub(crate) enum Part {
    /// A copy of the replaced term or of one inside it. Its variables keep their binders, so a
    /// term under a lambda can only be copied with that lambda.
    Original(Site),
    Apply,
    Force,
    Delay,
    Lambda,
    /// The variable of a new lambda: 1 for the nearest.
    Var(u64),
    Error,
    Builtin(Builtin),
    Unit,
    Bool(bool),
    Int(num_bigint::BigInt),
}

enum Rest<'a> {
    Term(Site),
    Items(&'a [Site]),
}

/// The tokens of a term, in flat order.
pub(super) struct TokenWalk<'a> {
    tree: &'a Tree,
    /// Each with the number of lambdas around it.
    rest: Vec<(Rest<'a>, u32)>,
    /// For each binder met so far, the number of lambdas around its own.
    levels: Vec<u32>,
}

impl<'a> TokenWalk<'a> {
    pub(super) fn new(tree: &'a Tree, site: Site) -> Self {
        Self {
            tree,
            rest: vec![(Rest::Term(site), 0)],
            levels: vec![u32::MAX; tree.binder_count()],
        }
    }
}

impl Iterator for TokenWalk<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        let (next, depth) = self.rest.pop()?;
        let mut then = |rest| self.rest.push((rest, depth));
        let site = match next {
            Rest::Term(site) => site,
            Rest::Items([]) => return Some(Token::End),
            Rest::Items([item, others @ ..]) => {
                then(Rest::Items(others));
                then(Rest::Term(*item));
                return Some(Token::Item);
            }
        };
        Some(match self.tree.node(site) {
            Node::Var(binder) => {
                Token::Var(depth.saturating_sub(self.levels[binder.0 as usize]).into())
            }
            Node::Free(index) => Token::Var(index),
            Node::Delay(body) => {
                then(Rest::Term(body));
                Token::Delay
            }
            Node::Lambda(binder, body) => {
                self.levels[binder.0 as usize] = depth;
                self.rest.push((Rest::Term(body), depth + 1));
                Token::Lambda
            }
            Node::Apply(function, argument) => {
                then(Rest::Term(argument));
                then(Rest::Term(function));
                Token::Apply
            }
            Node::Constant(id) => Token::Constant(id),
            Node::Force(body) => {
                then(Rest::Term(body));
                Token::Force
            }
            Node::Error => Token::Error,
            Node::Builtin(builtin) => Token::Builtin(builtin),
            Node::Constr(tag, fields) => {
                then(Rest::Items(fields));
                Token::Constr(tag)
            }
            Node::Case(subject, branches) => {
                then(Rest::Items(branches));
                then(Rest::Term(subject));
                Token::Case
            }
        })
    }
}

/// A tree like `tree`, with `parts` in place of the term at `site`.
pub(in crate::machine) fn rewrite(
    tree: &Tree,
    site: Site,
    parts: &[Part],
) -> Result<Tree, MalformedScript> {
    let not_one_term = || MalformedScript::new("the parts do not make one term");
    let mut walk = TokenWalk::new(tree, Site(0));
    let mut tokens = Vec::with_capacity(tree.term_count() + parts.len());
    let depth = loop {
        match walk.rest.last() {
            Some(&(Rest::Term(next), depth)) if next == site => break depth,
            None => return Err(MalformedScript::new("the program has no such site")),
            _ => tokens.extend(walk.next()),
        }
    };
    let mut after = std::mem::take(&mut walk.rest);
    after.pop();

    let (mut constants, heap) = (tree.constants.clone(), Heap::default());
    // SAFETY: the heap joins the storage below.
    let mut constant = |value| Token::Constant(unsafe { constants.push(value) });
    // The depth of each term that the parts still owe.
    let mut holes = vec![depth];
    for part in parts {
        let depth = holes.pop().ok_or_else(not_one_term)?;
        let (token, children): (_, &[u32]) = match part {
            Part::Original(site) => {
                walk.rest.push((Rest::Term(*site), depth));
                tokens.extend(&mut walk);
                continue;
            }
            Part::Apply => (Token::Apply, &[depth, depth]),
            Part::Force => (Token::Force, &[depth]),
            Part::Delay => (Token::Delay, &[depth]),
            Part::Lambda => (Token::Lambda, &[depth + 1]),
            Part::Var(index) => (Token::Var(*index), &[]),
            Part::Error => (Token::Error, &[]),
            Part::Builtin(builtin) => (Token::Builtin(*builtin), &[]),
            Part::Unit => (constant(Value::UNIT), &[]),
            Part::Bool(flag) => (constant(Value::bool(*flag)), &[]),
            Part::Int(number) => (constant(Value::big_int(number.clone(), &heap)), &[]),
        };
        tokens.push(token);
        holes.extend(children);
    }
    if !holes.is_empty() {
        return Err(not_one_term());
    }
    walk.rest = after;
    tokens.extend(walk);

    let mut rewritten = Tree::from_tokens(tree.version, &tokens)?;
    constants.storage.push(Arc::new(Storage {
        heap,
        data: Vec::new(),
    }));
    rewritten.constants = constants;
    Ok(rewritten)
}
