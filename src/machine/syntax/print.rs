//! Writing terms and values in the text syntax.
//!
//! Variables are named by depth, so terms that differ only in their names print alike.

use std::fmt::{self, Write};

use foldhash::HashMap;

use super::{Binder, Node, Site, Tree};
use crate::data::Int;
use crate::machine::Builtin;
use crate::machine::builtins::{compress, entries_of_assets};
use crate::machine::values::{DataNode, Heap, List, Object, Type, TypeId, Types, Value, View};

/// A lambda or delay value, with the arguments that its leading lambdas have already taken.
#[derive(Clone, Copy)]
pub(in crate::machine) struct Closure<'a> {
    pub(in crate::machine) value: Value<'a>,
    pub(in crate::machine) site: Site,
    pub(in crate::machine) arguments: &'a [Value<'a>],
}

/// What a finished run knows about the closures that it made.
pub(in crate::machine) trait Closures<'a> {
    fn tree(&self) -> &'a Tree;
    /// The lambda or delay term behind a value.
    fn site(&self, closure: Value<'a>) -> Site;
    fn captured(&self, closure: Value<'a>, binder: Binder) -> Value<'a>;
}

enum Work<'a> {
    Text(&'static str),
    Term(Site, Option<Closure<'a>>),
    /// Ends a lambda, restoring the level that its variable had.
    Unbind(Binder, Option<u32>),
    Value(Value<'a>),
    Literal(Value<'a>),
    /// The items after the first.
    Items(List<'a>),
    Type(Type),
}

pub(in crate::machine) struct Printer<'a, 'p> {
    tree: Option<&'a Tree>,
    closures: Option<&'p dyn Closures<'a>>,
    types: &'a Types,
    heap: &'a Heap,
    limit: usize,
    work: Vec<Work<'a>>,
    levels: HashMap<Binder, u32>,
    depth: u32,
    out: String,
}

impl<'a, 'p> Printer<'a, 'p> {
    /// Text that would pass `limit` bytes is cut there, and ends in `…`.
    pub(in crate::machine) fn new(types: &'a Types, heap: &'a Heap, limit: usize) -> Self {
        let (work, levels, out) = Default::default();
        Self {
            tree: None,
            closures: None,
            types,
            heap,
            limit,
            work,
            levels,
            depth: 0,
            out,
        }
    }

    /// Needed for any value that holds a lambda or a delay.
    pub(in crate::machine) fn with_closures(mut self, closures: &'p dyn Closures<'a>) -> Self {
        self.tree = Some(closures.tree());
        self.closures = Some(closures);
        self
    }

    pub(in crate::machine) fn term(mut self, tree: &'a Tree, site: Site) -> String {
        self.tree = Some(tree);
        self.print(Work::Term(site, None))
    }

    pub(in crate::machine) fn value(self, value: Value<'a>) -> String {
        self.print(Work::Value(value))
    }

    fn print(mut self, first: Work<'a>) -> String {
        self.work.push(first);
        while let Some(next) = self.work.pop() {
            self.advance(next).expect("writing to a string");
            if self.out.len() > self.limit {
                self.out.truncate(self.out.floor_char_boundary(self.limit));
                self.out.push('…');
                break;
            }
        }
        self.out
    }

    /// Writes `opening` now, and the rest in order after it.
    fn open<const N: usize>(&mut self, opening: &str, rest: [Work<'a>; N]) -> fmt::Result {
        self.work.extend(rest.into_iter().rev());
        self.out.write_str(opening)
    }

    /// Queues each item after a space, then `closing`.
    fn spaced(&mut self, items: impl DoubleEndedIterator<Item = Work<'a>>, closing: &'static str) {
        self.work.push(Work::Text(closing));
        self.work
            .extend(items.rev().flat_map(|item| [item, Work::Text(" ")]));
    }

    fn advance(&mut self, next: Work<'a>) -> fmt::Result {
        match next {
            Work::Text(text) => self.out.write_str(text),
            Work::Term(site, closure) => self.write_term(site, closure),
            Work::Unbind(binder, level) => {
                self.depth -= 1;
                self.levels.remove(&binder);
                self.levels.extend(level.map(|level| (binder, level)));
                self.out.write_str(")")
            }
            Work::Value(value) => self.write_value(value),
            Work::Literal(value) => self.write_literal(value),
            Work::Items(items) => match items.split() {
                Some((item, tail)) => self.open(", ", [Work::Literal(item), Work::Items(tail)]),
                None => self.out.write_str("]"),
            },
            Work::Type(of_type) => {
                let (types, close) = (self.types, Work::Text(")"));
                let part = |id| Work::Type(types.get(id));
                match of_type {
                    Type::List(item) => self.open("(list ", [part(item), close]),
                    Type::Array(item) => self.open("(array ", [part(item), close]),
                    Type::Pair(a, b) => {
                        self.open("(pair ", [part(a), Work::Text(" "), part(b), close])
                    }
                    simple => self.out.write_str(TypeId::spelling(simple).1),
                }
            }
        }
    }

    fn write_term(&mut self, site: Site, closure: Option<Closure<'a>>) -> fmt::Result {
        let tree = self.tree.expect("a term's tree");
        let (term, close) = (|site| Work::Term(site, closure), Work::Text(")"));
        match tree.node(site) {
            Node::Var(binder) => {
                if let Some(value) =
                    closure.and_then(|closure| self.substitute(tree, closure, binder))
                {
                    return self.write_value(value);
                }
                match self.levels.get(&binder) {
                    Some(level) => write!(self.out, "v{level}"),
                    None => write!(self.out, "outer{}", binder.0),
                }
            }
            Node::Free(index) => write!(self.out, "free{index}"),
            Node::Delay(body) => self.open("(delay ", [term(body), close]),
            Node::Force(body) => self.open("(force ", [term(body), close]),
            Node::Lambda(binder, body) => {
                let (level, hidden) = (self.depth, self.levels.insert(binder, self.depth));
                self.depth += 1;
                self.work.extend([Work::Unbind(binder, hidden), term(body)]);
                write!(self.out, "(lam v{level} ")
            }
            Node::Apply(function, argument) => self.open(
                "[",
                [
                    term(function),
                    Work::Text(" "),
                    term(argument),
                    Work::Text("]"),
                ],
            ),
            Node::Constant(id) => self.write_value(tree.constant(id)),
            Node::Error => self.out.write_str("(error)"),
            Node::Builtin(builtin) => write!(self.out, "(builtin {builtin})"),
            Node::Constr(tag, fields) => {
                self.spaced(fields.iter().copied().map(term), ")");
                write!(self.out, "(constr {tag}")
            }
            Node::Case(subject, branches) => {
                self.spaced(branches.iter().copied().map(term), ")");
                self.open("(case ", [term(subject)])
            }
        }
    }

    /// The value of a variable that is bound outside what is printed of a closure.
    fn substitute(&self, tree: &Tree, closure: Closure<'a>, binder: Binder) -> Option<Value<'a>> {
        match tree.lambda_of(binder).0.checked_sub(closure.site.0) {
            Some(position) => closure.arguments.get(position as usize).copied(),
            None => Some(self.closures?.captured(closure.value, binder)),
        }
    }

    fn write_value(&mut self, value: Value<'a>) -> fmt::Result {
        if let Some(of_type) = value.type_in(self.types) {
            let (before, after) = if value.is_data() {
                (" (", "))")
            } else {
                (" ", ")")
            };
            let parts = [
                Work::Type(of_type),
                Work::Text(before),
                Work::Literal(value),
                Work::Text(after),
            ];
            return self.open("(con ", parts);
        }
        if let View::Constr(tag, fields) = value.view() {
            self.spaced(fields.iter().copied().map(Work::Value), ")");
            return write!(self.out, "(constr {tag}");
        }
        if let Some((tag, forces, arguments)) = value.as_builtin() {
            for &argument in arguments.iter().rev() {
                self.spaced([Work::Value(argument)].into_iter(), "]");
            }
            let (brackets, forces) = ("[".repeat(arguments.len()), usize::from(forces));
            let (opening, closing) = ("(force ".repeat(forces), ")".repeat(forces));
            let builtin = Builtin::ALL[usize::from(tag)];
            return write!(self.out, "{brackets}{opening}(builtin {builtin}){closing}");
        }
        let Some(closures) = self.closures else {
            let opaque = if let View::Delay = value.view() {
                "(delay …)"
            } else {
                "(lam …)"
            };
            return self.out.write_str(opaque);
        };
        let (value, arguments) = value
            .as_partial()
            .map_or((value, &[][..]), |parts| (parts[0], &parts[1..]));
        let site = closures.site(value);
        let unapplied = Site(site.0 + arguments.len() as u32);
        self.work.push(Work::Term(
            unapplied,
            Some(Closure {
                value,
                site,
                arguments,
            }),
        ));
        Ok(())
    }

    fn write_list(&mut self, opening: &str, items: List<'a>) -> fmt::Result {
        self.out.push_str(opening);
        match items.split() {
            Some((first, others)) => self.open("[", [Work::Literal(first), Work::Items(others)]),
            None => self.out.write_str("[]"),
        }
    }

    fn write_hex(&mut self, prefix: &str, bytes: &[u8]) -> fmt::Result {
        write!(
            self.out,
            "{prefix}{}",
            hex::encode(&bytes[..bytes.len().min(self.limit)])
        )
    }

    fn write_literal(&mut self, value: Value<'a>) -> fmt::Result {
        match value.view() {
            View::Int(small) => write!(self.out, "{small}"),
            // Its digits would be cut or could not be read back, and take long to work out.
            View::BigInt(big) if big.bits() / 4 > self.limit.min(Int::MOST_DIGITS) as u64 => {
                self.limit = self.out.len();
                self.out.write_str("…")
            }
            View::BigInt(big) => write!(self.out, "{big}"),
            View::Bytes(bytes) => self.write_hex("#", bytes),
            View::Text(text) => write_string(text, self.limit, &mut self.out),
            View::Bool(flag) => self.out.write_str(if flag { "True" } else { "False" }),
            View::List(items) => self.write_list("", items),
            View::Array(items) => self.write_list("", List::of(items.iter().copied(), self.heap)),
            View::Pair(a, b) => self.open(
                "(",
                [
                    Work::Literal(a),
                    Work::Text(", "),
                    Work::Literal(b),
                    Work::Text(")"),
                ],
            ),
            View::Data(DataNode::Constr(index, fields)) => {
                let fields = Work::Literal(Value::list(TypeId::DATA, fields));
                self.open("Constr ", [Work::Literal(index), Work::Text(" "), fields])
            }
            View::Data(DataNode::Map(entries)) => self.write_list("Map ", entries),
            View::Data(DataNode::List(items)) => self.write_list("List ", items),
            View::Data(DataNode::Int(integer)) => self.open("I ", [Work::Literal(integer)]),
            View::Data(DataNode::Bytes(bytes)) => self.write_hex("B #", bytes),
            View::Opaque(Object::Assets(assets)) => {
                self.write_list("", entries_of_assets(assets, self.heap))
            }
            View::Opaque(point) => match compress(point) {
                Some(bytes) => self.write_hex("0x", &bytes),
                None => self.out.write_str("<opaque>"),
            },
            View::Unit | View::Constr(..) | View::Delay | View::Function => {
                self.out.write_str("()")
            }
        }
    }
}

fn write_string(text: &str, limit: usize, out: &mut String) -> fmt::Result {
    out.push('"');
    for character in text.chars().take(limit) {
        match character {
            '"' | '\\' => write!(out, "\\{character}")?,
            '\n' => out.push_str("\\n"),
            '\t' => out.push_str("\\t"),
            // `\&` keeps a following digit out of the code.
            _ if character.is_control() => write!(out, "\\{}\\&", u32::from(character))?,
            _ => out.push(character),
        }
    }
    out.write_char('"')
}

impl Tree {
    /// The term at `site` in the text syntax, cut after `limit` bytes.
    pub(crate) fn show(&self, site: Site, limit: usize) -> String {
        Printer::new(self.types(), &Heap::default(), limit).term(self, site)
    }
}
