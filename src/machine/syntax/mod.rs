//! Programs as they were written: the term tree, and its flat and text forms.

mod bits;
mod build;
mod constant;
mod flat_read;
mod flat_write;
mod lex;
mod parse;
mod print;
mod tree;
mod walk;

pub(super) use flat_read::read_flat;
pub(super) use flat_write::write_flat;
pub(super) use parse::{parse_program, parse_term};
pub(super) use print::{Closures, Printer};
pub(crate) use tree::{Binder, ConstantId, Node, Site, Tree};
pub(super) use tree::{Token, Version};
