//! Building a tree from terms in flat order.

use super::tree::{Constants, Detail, kind};
use super::{ConstantId, Site, Token, Tree, Version};
use crate::machine::builtin::BuiltinSet;
use crate::machine::{Builtin, MalformedScript};

/// The most terms that a program may have: a hundred times what fits in a transaction.
const TERM_LIMIT: usize = 1 << 22;

/// Where a tree's terms come from: a flat tag, then whatever that kind of term carries.
pub(super) trait Source {
    fn tag(&mut self) -> u32;
    fn number(&mut self) -> Result<u64, MalformedScript>;
    fn constant(&mut self) -> Result<ConstantId, MalformedScript>;
    fn builtin(&mut self) -> Result<Builtin, MalformedScript>;
    fn has_item(&mut self) -> bool;
    fn unknown_tag(&self, tag: u32) -> MalformedScript;
}

impl Token {
    /// The flat tag, or for `Item` and `End` a number that is none.
    pub(super) fn tag(self) -> u32 {
        match self {
            Self::Var(_) => kind::VAR,
            Self::Delay => kind::DELAY,
            Self::Lambda => kind::LAMBDA,
            Self::Apply => kind::APPLY,
            Self::Constant(_) => kind::CONSTANT,
            Self::Force => kind::FORCE,
            Self::Error => kind::ERROR,
            Self::Builtin(_) => kind::BUILTIN,
            Self::Constr(_) => kind::CONSTR,
            Self::Case => kind::CASE,
            Self::Item | Self::End => kind::FREE,
        }
    }
}

/// The tokens of one term, and the one last taken.
struct Tokens<'a>(std::slice::Iter<'a, Token>, Token);

impl Source for Tokens<'_> {
    fn tag(&mut self) -> u32 {
        self.1 = self.0.next().copied().unwrap_or(Token::End);
        self.1.tag()
    }

    fn number(&mut self) -> Result<u64, MalformedScript> {
        let (Token::Var(number) | Token::Constr(number)) = self.1 else {
            unreachable!("by its tag")
        };
        Ok(number)
    }

    fn constant(&mut self) -> Result<ConstantId, MalformedScript> {
        let Token::Constant(id) = self.1 else {
            unreachable!("by its tag")
        };
        Ok(id)
    }

    fn builtin(&mut self) -> Result<Builtin, MalformedScript> {
        let Token::Builtin(builtin) = self.1 else {
            unreachable!("by its tag")
        };
        Ok(builtin)
    }

    fn has_item(&mut self) -> bool {
        matches!(self.0.next(), Some(Token::Item))
    }

    fn unknown_tag(&self, _tag: u32) -> MalformedScript {
        MalformedScript::new("a term is missing")
    }
}

/// A term that still lacks an argument or list items.
#[derive(Clone, Copy, Default)]
struct Unfinished {
    site: u32,
    /// The number of lambdas around it.
    depth: u32,
}

/// Makes room for an item at `index`, and gives it.
#[inline(always)]
fn at<T: Clone + Default>(items: &mut Vec<T>, index: usize) -> &mut T {
    if index < items.len() {
        &mut items[index]
    } else {
        grow(items, index)
    }
}

#[cold]
fn grow<T: Clone + Default>(items: &mut Vec<T>, index: usize) -> &mut T {
    items.resize(2 * index + 64, T::default());
    &mut items[index]
}

impl Tree {
    /// The caller then supplies the constants.
    pub(super) fn from_tokens(version: Version, tokens: &[Token]) -> Result<Self, MalformedScript> {
        Self::read(
            version,
            tokens.len(),
            &mut Tokens(tokens.iter(), Token::End),
        )
    }

    /// Reads one term. The caller then supplies the constants.
    #[inline]
    pub(super) fn read(
        version: Version,
        expected_terms: usize,
        source: &mut impl Source,
    ) -> Result<Self, MalformedScript> {
        const WRAPPERS: u32 =
            1 << kind::DELAY | 1 << kind::LAMBDA | 1 << kind::APPLY | 1 << kind::FORCE;
        // These four are longer than what they hold, which the counters below say.
        let (mut nodes, mut lambdas) = (vec![0; expected_terms], vec![Site(0); expected_terms / 4]);
        let (mut scope, mut unfinished) = (vec![0; 256], vec![Unfinished::default(); 256]);
        let (mut site, mut binders, mut depth, mut open) = (0, 0, 0, 0);
        let (mut details, mut children, mut items) = (Vec::<Detail>::new(), Vec::new(), Vec::new());
        let mut builtins = BuiltinSet::default();
        let (mut most_fields, mut open_lists, mut is_open) = (0, 0, false);
        'terms: loop {
            if site >= TERM_LIMIT {
                return Err(MalformedScript::new(format!(
                    "the program has over {TERM_LIMIT} terms"
                )));
            }
            let tag = source.tag();
            let node = at(&mut nodes, site);
            *at(&mut unfinished, open) = Unfinished {
                site: site as u32,
                depth: depth as u32,
            };
            // Which of these comes next cannot be predicted, so each is noted as if it were a
            // lambda and an application, and only the counters tell.
            if WRAPPERS >> tag & 1 == 1 {
                let is_lambda = usize::from(tag == kind::LAMBDA);
                *node = tag | ((binders * is_lambda) as u32) << 4;
                *at(&mut lambdas, binders) = Site(site as u32);
                *at(&mut scope, depth) = binders as u32;
                (site, binders, depth) = (site + 1, binders + is_lambda, depth + is_lambda);
                open += usize::from(tag == kind::APPLY);
                continue;
            }
            site += 1;
            if tag == kind::VAR {
                let index = source.number()?;
                if index.wrapping_sub(1) < depth as u64 {
                    *node = kind::VAR | scope[depth - index as usize] << 4;
                } else {
                    is_open |= open_lists == 0;
                    *node = kind::FREE | (details.len() as u32) << 4;
                    details.push(Detail {
                        number: index,
                        start: 0,
                        len: 0,
                    });
                }
            } else if tag == kind::BUILTIN {
                let builtin = source.builtin()?;
                builtins.insert(builtin);
                *node = tag | (builtin as u32) << 4;
            } else if tag == kind::CONSTANT {
                *node = tag | source.constant()?.0 << 4;
            } else if tag == kind::ERROR {
                *node = tag;
            } else if tag > kind::CASE {
                return Err(source.unknown_tag(tag));
            } else if version < Version::SUMS {
                return Err(MalformedScript::new(format!(
                    "constr and case need version 1.1.0, but the program says {version}"
                )));
            } else {
                *node = tag | (details.len() as u32) << 4;
                let number = if tag == kind::CONSTR {
                    source.number()?
                } else {
                    0
                };
                // Until the list ends, `start` is where its items begin in `items`.
                details.push(Detail {
                    number,
                    start: items.len() as u32,
                    len: 0,
                });
                (open, open_lists) = (open + 1, open_lists + 1);
                if tag == kind::CASE {
                    continue;
                }
            }
            while open > 0 {
                let parent = unfinished[open - 1];
                depth = parent.depth as usize;
                let node = &mut nodes[parent.site as usize];
                if *node == kind::APPLY {
                    *node |= (site as u32) << 4;
                    open -= 1;
                    continue 'terms;
                }
                if source.has_item() {
                    items.push(Site(site as u32));
                    continue 'terms;
                }
                let detail = &mut details[*node as usize >> 4];
                let own = items.drain(detail.start as usize..);
                (detail.start, detail.len) = (children.len() as u32, own.len() as u32);
                if *node & 15 == kind::CONSTR {
                    most_fields = most_fields.max(own.len());
                }
                children.extend(own);
                (open, open_lists) = (open - 1, open_lists - 1);
            }
            break;
        }
        nodes.truncate(site);
        lambdas.truncate(binders);
        // A free variable has a detail too, and only makes this cautious.
        let uses_constr_or_case = !details.is_empty();
        let constants = Constants::default();
        Ok(Self {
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
        })
    }
}
