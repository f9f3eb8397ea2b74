//! Reading the text syntax. Nesting goes on explicit stacks, so any depth is safe.

use std::str::FromStr;
use std::sync::Arc;

use foldhash::HashMap;
use winnow::Parser as _;
use winnow::combinator::{alt, preceded};

use super::constant::{Literals, Start, read_constant};
use super::lex::{Lexer, hex_digits, integer, name, natural, string, word};
use super::tree::{Constants, Storage};
use super::{ConstantId, Token, Tree, Version};
use crate::data::Int;
use crate::machine::builtins::uncompress;
use crate::machine::values::{Heap, Type, TypeId, Value};
use crate::machine::{Builtin, MalformedScript};

pub(in crate::machine) fn parse_program(text: &str) -> Result<Tree, MalformedScript> {
    let mut lexer = Lexer::new(text);
    lexer.expect('(', "`(program`")?;
    lexer.expect("program", "`program`")?;
    let version = (natural, preceded('.', natural), preceded('.', natural));
    let version = Version(lexer.expect(version, "a version such as 1.1.0")?.into());
    parse(lexer, version, Some(')'))
}

pub(in crate::machine) fn parse_term(text: &str) -> Result<Tree, MalformedScript> {
    parse(Lexer::new(text), Version::SUMS, None)
}

fn parse(
    lexer: Lexer<'_>,
    version: Version,
    closer: Option<char>,
) -> Result<Tree, MalformedScript> {
    let heap = Heap::default();
    let mut parser = Parser { lexer, heap: &heap };
    let mut constants = Constants::default();
    let tokens = parser.term(&mut constants)?;
    closer
        .map(|closer| parser.lexer.symbol(closer))
        .transpose()?;
    if !parser.lexer.at_end() {
        return Err(parser.lexer.expected("the end"));
    }
    let mut tree = Tree::from_tokens(version, &tokens)?;
    constants.storage.push(Arc::new(Storage {
        heap,
        data: Vec::new(),
    }));
    tree.constants = constants;
    Ok(tree)
}

struct Parser<'a> {
    lexer: Lexer<'a>,
    heap: &'a Heap,
}

/// A term whose closing bracket is still to come.
enum Open<'a> {
    Single,
    /// The name, and the level of the variable that it hides.
    Lambda(&'a str, Option<u64>),
    /// The index of its token, which is repeated for each argument.
    Apply(usize),
    Items,
}

impl<'a> Parser<'a> {
    fn term(&mut self, constants: &mut Constants) -> Result<Vec<Token>, MalformedScript> {
        let mut tokens = Vec::<(Token, usize)>::new();
        let mut open = Vec::new();
        let (mut levels, mut depth) = (HashMap::default(), 0);
        'terms: loop {
            let (token, opened) = if self.lexer.accept('[').is_some() {
                (Token::Apply, Some(Open::Apply(tokens.len())))
            } else if self.lexer.accept('(').is_none() {
                let variable = self.lexer.expect(name, "a term")?;
                let unbound = || self.lexer.error(format_args!("`{variable}` is not bound"));
                (
                    Token::Var(depth - levels.get(variable).ok_or_else(unbound)?),
                    None,
                )
            } else {
                match self.keyword(constants)? {
                    Token::Lambda => {
                        let variable = self.lexer.expect(name, "a variable")?;
                        let hidden = levels.insert(variable, depth);
                        depth += 1;
                        (Token::Lambda, Some(Open::Lambda(variable, hidden)))
                    }
                    token @ (Token::Constr(_) | Token::Case) => (token, Some(Open::Items)),
                    token => (token, Some(Open::Single)),
                }
            };
            tokens.push((token, usize::from(!matches!(token, Token::Apply))));
            open.extend(opened);
            if let Token::Apply | Token::Lambda | Token::Delay | Token::Force | Token::Case = token
            {
                continue;
            }
            while let Some(parent) = open.last() {
                match *parent {
                    Open::Single => self.lexer.symbol(')')?,
                    Open::Lambda(variable, hidden) => {
                        self.lexer.symbol(')')?;
                        depth -= 1;
                        levels.remove(variable);
                        levels.extend(hidden.map(|level| (variable, level)));
                    }
                    Open::Apply(index) => {
                        let arguments = &mut tokens[index].1;
                        if *arguments == 0 || self.lexer.accept(']').is_none() {
                            *arguments += 1;
                            continue 'terms;
                        }
                    }
                    Open::Items if self.lexer.accept(')').is_some() => tokens.push((Token::End, 1)),
                    Open::Items => {
                        tokens.push((Token::Item, 1));
                        continue 'terms;
                    }
                }
                open.pop();
            }
            let repeated = |(token, count)| std::iter::repeat_n(token, count);
            return Ok(tokens.into_iter().flat_map(repeated).collect());
        }
    }

    /// What follows an opening bracket, up to the first inner term.
    fn keyword(&mut self, constants: &mut Constants) -> Result<Token, MalformedScript> {
        const KEYWORDS: [&str; 8] = [
            "lam", "delay", "force", "con", "builtin", "error", "constr", "case",
        ];
        let keyword = word.verify(|found: &str| KEYWORDS.contains(&found));
        let choices = "lam, delay, force, con, builtin, error, constr or case";
        Ok(match self.lexer.expect(keyword, choices)? {
            "lam" => Token::Lambda,
            "delay" => Token::Delay,
            "force" => Token::Force,
            "con" => Token::Constant(self.constant(constants)?),
            "builtin" => Token::Builtin(
                self.lexer
                    .expect(word.verify_map(Builtin::named), "a builtin")?,
            ),
            "constr" => Token::Constr(
                self.lexer
                    .expect(natural, "a tag within 64 unsigned bits")?,
            ),
            "case" => Token::Case,
            _ => Token::Error,
        })
    }

    fn constant(&mut self, constants: &mut Constants) -> Result<ConstantId, MalformedScript> {
        let of_type = self.constant_type(constants)?;
        let bracketed = of_type == TypeId::DATA && self.lexer.accept('(').is_some();
        let value = read_constant(of_type, &constants.types, self.heap, self)?;
        if bracketed {
            self.lexer.symbol(')')?;
        }
        // SAFETY: `parse` gives the heap to the tree, and no value borrows from the text.
        Ok(unsafe { constants.push(value) })
    }

    fn constant_type(&mut self, constants: &mut Constants) -> Result<TypeId, MalformedScript> {
        let simple = |found: &str| Some(TypeId::SIMPLE.iter().find(|each| each.2 == found)?.0);
        // Each operator, with the first operand of a pair once it is known.
        let mut open = Vec::<(&str, Option<TypeId>)>::new();
        let mut flat_tags = 0;
        'operands: loop {
            while self.lexer.accept('(').is_some() {
                let operator = self
                    .lexer
                    .expect(alt(("list", "array", "pair")), "list, array or pair")?;
                flat_tags += if operator == "pair" { 3 } else { 2 };
                open.push((operator, None));
            }
            let mut built = self.lexer.expect(word.verify_map(simple), "a type")?;
            flat_tags += 1;
            while let Some(operator) = open.pop() {
                built = constants.types.intern(match operator {
                    ("list", _) => Type::List(built),
                    ("array", _) => Type::Array(built),
                    (_, Some(first)) => Type::Pair(first, built),
                    (pair, None) => {
                        open.push((pair, Some(built)));
                        continue 'operands;
                    }
                });
                self.lexer.symbol(')')?;
            }
            constants.longest_type = constants.longest_type.max(flat_tags);
            return Ok(built);
        }
    }

    fn integer(&mut self) -> Result<Value<'a>, MalformedScript> {
        let digits = self.lexer.expect(integer, "an integer")?;
        let number = Int::from_str(digits).map_err(|cause| self.refuse(&cause))?;
        Ok(Value::big_int(number.to_big(), self.heap))
    }

    fn bytes(&mut self, prefix: &'static str) -> Result<Value<'a>, MalformedScript> {
        let what = format_args!("`{prefix}` and pairs of hex digits");
        Ok(Value::bytes(self.heap.copy(
            &self.lexer.expect(preceded(prefix, hex_digits), what)?,
        )))
    }

    fn data(&mut self) -> Result<Start<'a>, MalformedScript> {
        let kinds = alt(("Constr", "Map", "List", "I", "B"));
        let leaf = match self.lexer.expect(kinds, "Constr, Map, List, I or B")? {
            "Constr" => return Ok(Start::DataConstr(self.integer()?)),
            "Map" => return Ok(Start::DataOf(TypeId::PAIR_LIST)),
            "List" => return Ok(Start::DataOf(TypeId::DATA_LIST)),
            "I" => self.integer()?,
            _ => self.bytes("#")?,
        };
        Ok(Start::Whole(leaf.to_data().expect("an integer or bytes")))
    }

    fn point(&mut self, builtin: Builtin) -> Result<Value<'a>, MalformedScript> {
        uncompress(builtin, self.bytes("0x")?, self.heap).map_err(|cause| self.refuse(&cause.0))
    }
}

impl<'a> Literals<'a> for Parser<'a> {
    fn simple(&mut self, of_type: Type) -> Result<Start<'a>, MalformedScript> {
        Ok(Start::Whole(match of_type {
            Type::Integer => self.integer()?,
            Type::Bytes => self.bytes("#")?,
            Type::Text => Value::text(
                self.heap
                    .bump
                    .alloc_str(&self.lexer.expect(string, "a string")?),
            ),
            Type::Unit => {
                self.lexer.symbol('(')?;
                self.lexer.symbol(')')?;
                Value::UNIT
            }
            Type::Bool => {
                let flag = alt(("True".value(true), "False".value(false)));
                Value::bool(self.lexer.expect(flag, "True or False")?)
            }
            Type::Data => return self.data(),
            Type::G1 => self.point(Builtin::BlsG1Uncompress)?,
            Type::G2 => self.point(Builtin::BlsG2Uncompress)?,
            _ => return Err(self.refuse("a Miller loop result cannot be written as a constant")),
        }))
    }

    fn has_item(&mut self, first: bool) -> Result<bool, MalformedScript> {
        if first {
            self.lexer.symbol('[')?;
            return Ok(self.lexer.accept(']').is_none());
        }
        self.lexer
            .expect(alt((','.value(true), ']'.value(false))), "`,` or `]`")
    }

    fn punctuation(&mut self, mark: char) -> Result<(), MalformedScript> {
        self.lexer.symbol(mark)
    }

    fn refuse(&self, cause: &str) -> MalformedScript {
        self.lexer.error(cause)
    }
}
