//! Turning a tree back into tokens.

use super::{Node, Site, Token, Tree};

enum Rest<'a> {
    Term(Site),
    Items(&'a [Site]),
}

/// The tokens of a program, in flat order.
pub(super) struct TokenWalk<'a> {
    tree: &'a Tree,
    /// Each with the number of lambdas around it.
    rest: Vec<(Rest<'a>, u32)>,
    /// For each binder met so far, the number of lambdas around its own.
    levels: Vec<u32>,
}

impl<'a> TokenWalk<'a> {
    pub(super) fn new(tree: &'a Tree) -> Self {
        Self {
            tree,
            rest: vec![(Rest::Term(Site(0)), 0)],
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
