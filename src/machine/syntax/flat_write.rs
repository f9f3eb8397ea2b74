//! Encoding a program as flat.

use super::bits::BitWriter;
use super::flat_read::{APPLIED, ARRAY, LIST, PAIR};
use super::tree::kind;
use super::walk::TokenWalk;
use super::{ConstantId, Token, Tree};
use crate::data::{Data, DataWriter};
use crate::machine::MalformedScript;
use crate::machine::builtins::entries_of_assets;
use crate::machine::values::{Heap, List, Object, Type, TypeId, Types, Value, View, data};

/// The program applied to `parameters`.
pub(in crate::machine) fn write_flat(
    tree: &Tree,
    parameters: &[Data],
) -> Result<Vec<u8>, MalformedScript> {
    let mut out = BitWriter::default();
    tree.version
        .0
        .into_iter()
        .for_each(|number| out.word(number));
    parameters
        .iter()
        .for_each(|_| out.bits(4, kind::APPLY as u8));
    for token in TokenWalk::new(tree) {
        match token {
            Token::Item => out.bit(true),
            Token::End => out.bit(false),
            term => out.bits(4, term.tag() as u8),
        }
        match token {
            Token::Var(number) | Token::Constr(number) => out.word(number),
            Token::Constant(id) => write_constant(tree, id, &mut out)?,
            Token::Builtin(builtin) => out.bits(7, builtin as u8),
            _ => {}
        }
    }
    for parameter in parameters {
        out.bits(4, kind::CONSTANT as u8);
        write_type(Type::Data, tree.types(), &mut out);
        out.byte_string(parameter.as_cbor());
    }
    Ok(out.finish())
}

fn write_type(whole: Type, types: &Types, out: &mut BitWriter) {
    let (mut next, mut rest) = (Some(whole), Vec::new());
    while let Some(current) = next {
        let mut write = |tags: &[u8]| tags.iter().for_each(|tag| out.bits(5, 0x10 | tag));
        match current {
            Type::List(item) => {
                write(&[APPLIED, LIST]);
                rest.push(item);
            }
            Type::Array(item) => {
                write(&[APPLIED, ARRAY]);
                rest.push(item);
            }
            Type::Pair(first, second) => {
                write(&[APPLIED, APPLIED, PAIR]);
                rest.extend([second, first]);
            }
            simple => write(&[TypeId::spelling(simple).0]),
        }
        next = rest.pop().map(|id| types.get(id));
    }
    out.bit(false);
}

enum Rest<'a> {
    One(Value<'a>),
    Items(List<'a>),
}

fn write_constant(tree: &Tree, id: ConstantId, out: &mut BitWriter) -> Result<(), MalformedScript> {
    let (whole, heap) = (tree.constant(id), Heap::default());
    write_type(
        whole.type_in(tree.types()).expect("a constant"),
        tree.types(),
        out,
    );
    let spellings = &tree.constants.spellings;
    let mut spellings = (spellings[spellings.partition_point(|(of, _)| of.0 < id.0)..].iter())
        .take_while(|(of, _)| *of == id)
        .filter_map(|(_, cbor)| cbor.as_bytes());
    let mut rest = vec![Rest::One(whole)];
    while let Some(next) = rest.pop() {
        let value = match next {
            Rest::One(value) => value,
            Rest::Items(items) => {
                out.bit(!items.is_empty());
                let Some((item, tail)) = items.split() else {
                    continue;
                };
                rest.push(Rest::Items(tail));
                item
            }
        };
        match value.view() {
            View::Int(small) => out.word((small << 1 ^ small >> 63) as u64),
            View::BigInt(big) => out.integer(big),
            View::Bytes(bytes) => out.byte_string(bytes),
            View::Text(text) => out.byte_string(text.as_bytes()),
            View::Unit => {}
            View::Bool(flag) => out.bit(flag),
            View::List(items) => rest.push(Rest::Items(items)),
            View::Array(items) => rest.push(Rest::Items(List::of(items.iter().copied(), &heap))),
            View::Pair(first, second) => rest.extend([Rest::One(second), Rest::One(first)]),
            View::Data(_) => match spellings.next() {
                Some(cbor) => out.byte_string(cbor),
                None => {
                    let mut cbor = DataWriter::new();
                    data::write(value, &mut cbor);
                    out.byte_string(cbor.as_bytes());
                }
            },
            View::Opaque(Object::Assets(assets)) => {
                rest.push(Rest::Items(entries_of_assets(assets, &heap)));
            }
            _ => {
                return Err(MalformedScript::new(
                    "a BLS12-381 constant has no flat form; uncompress it from bytes instead",
                ));
            }
        }
    }
    Ok(())
}
