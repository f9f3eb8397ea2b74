//! Turning [`Data`] into run-time values.
//!
//! Every run begins by loading its context, so this writes each value straight to its final place
//! and reads the common heads itself. The bytes are canonical, which leaves few of them.

use smallvec::SmallVec;

use super::list::Cell;
use super::{Heap, List, Stretch, TypeId, Value};
use crate::data::{Data, Token};

/// The nullable pointer that the next cell of a list is written to.
type Link<'a> = *mut *const Cell<'a>;

/// A list or map that is being filled.
#[derive(Clone, Copy)]
struct Open<'a> {
    link: Link<'a>,
    /// The keys and values that a map still lacks, or [`UNTIL_BREAK`].
    owed: usize,
}

const UNTIL_BREAK: usize = usize::MAX;

/// A map's cell, followed by the pair that it points at.
#[repr(C)]
struct MapEntry<'a> {
    cell: Cell<'a>,
    parts: [Value<'a>; 2],
}

/// Byte strings are borrowed from `data`.
pub(in crate::machine) fn load<'a>(data: &'a Data, heap: &'a Heap) -> Value<'a> {
    let wrap = |value: Value<'a>| value.to_data().expect("a part of Data");
    let mut rest = data.as_cbor();
    let mut whole = Value::UNIT;
    let mut slot = &raw mut whole;
    let mut open = Open {
        link: std::ptr::null_mut(),
        owed: 0,
    };
    let mut memory = Stretch::EMPTY;
    let mut outer = SmallVec::<[Open<'a>; 32]>::new();
    // SAFETY: `slot` and `link` point into `whole` or into cells made here, and nothing reads those
    // until every one of them is complete.
    unsafe {
        loop {
            let list = |item_type| wrap(Value::list(item_type, List::EMPTY));
            let (value, owed, used) = match *rest {
                [0xd8, tag @ 121..128, fields, ..] => {
                    let constr =
                        Value::data_constr(Value::int((tag - 121).into()), List::EMPTY, heap);
                    (constr, if fields == 0x80 { 0 } else { UNTIL_BREAK }, 3)
                }
                [0x58, len, ..] => (
                    wrap(Value::bytes(&rest[2..][..len.into()])),
                    0,
                    2 + usize::from(len),
                ),
                [head @ 0x40..0x58, ..] => {
                    let len = usize::from(head - 0x40);
                    (wrap(Value::bytes(&rest[1..][..len])), 0, 1 + len)
                }
                [head @ 0xa0..0xb8, ..] => {
                    (list(TypeId::DATA_PAIR), 2 * usize::from(head - 0xa0), 1)
                }
                [head @ (0x80 | 0x9f), ..] => (
                    list(TypeId::DATA),
                    if head == 0x80 { 0 } else { UNTIL_BREAK },
                    1,
                ),
                [small @ 0..24, ..] => (wrap(Value::int(small.into())), 0, 1),
                [0x18, byte, ..] => (wrap(Value::int(byte.into())), 0, 2),
                [0x19, a, b, ..] => (wrap(Value::int(u16::from_be_bytes([a, b]).into())), 0, 3),
                [0x1a, a, b, c, d, ..] => (
                    wrap(Value::int(u32::from_be_bytes([a, b, c, d]).into())),
                    0,
                    5,
                ),
                [0x1b, a @ ..0x80, b, c, d, e, f, g, h, ..] => (
                    wrap(Value::int(i64::from_be_bytes([a, b, c, d, e, f, g, h]))),
                    0,
                    9,
                ),
                _ => unusual(data, data.as_cbor().len() - rest.len(), heap),
            };
            rest = &rest[used..];
            slot.write(value);
            if owed > 0 {
                outer.push(open);
                open = Open {
                    link: Value::first_cell_of(slot).cast(),
                    owed,
                };
            }

            while open.owed == 0 || open.owed == UNTIL_BREAK && rest[0] == 0xff {
                rest = &rest[usize::from(open.owed != 0)..];
                let Some(enclosing) = outer.pop() else {
                    return whole;
                };
                open = enclosing;
            }
            if open.owed == UNTIL_BREAK {
                slot = append::<Cell<'a>>(&mut open.link, &mut memory, heap).cast();
                continue;
            }
            let entry = if open.owed.is_multiple_of(2) {
                let entry = append::<MapEntry<'a>>(&mut open.link, &mut memory, heap);
                (*entry).cell.head = Value::pair_at(TypeId::DATA_PAIR, &raw const (*entry).parts);
                entry
            } else {
                open.link
                    .byte_sub(std::mem::offset_of!(Cell<'_>, tail))
                    .cast()
            };
            slot = (&raw mut (*entry).parts)
                .cast::<Value<'a>>()
                .add(open.owed % 2);
            open.owed -= 1;
        }
    }
}

/// Puts a `T`, which begins with a cell, at the end of a list. Only the cell's tail is initialised.
///
/// # Safety
/// `link` must be valid for a write, and `T` a multiple of eight bytes.
#[inline(always)]
unsafe fn append<'a, T>(link: &mut Link<'a>, memory: &mut Stretch, heap: &'a Heap) -> *mut T {
    let cell = memory.take(size_of::<T>(), heap).cast::<Cell<'a>>();
    // A value holds its first cell as a number.
    cell.expose_provenance();
    // SAFETY: the caller's link is valid, and the cell was just allocated.
    unsafe {
        link.write(cell);
        *link = (&raw mut (*cell).tail).cast();
        link.write(std::ptr::null());
    }
    cell.cast()
}

/// The value that starts at `start`, still empty if it has parts; what it owes; and the bytes read.
#[inline(never)]
fn unusual<'a>(data: &Data, start: usize, heap: &'a Heap) -> (Value<'a>, usize, usize) {
    let mut tokens = data.tokens();
    tokens.seek(start);
    let (value, owed) = match tokens.next_token() {
        Token::Int(value) => (Value::wide_int(value, heap), 0),
        Token::BigInt(value) => (Value::big_int(value, heap), 0),
        Token::Bytes(bytes) => (Value::bytes(heap.copy(&bytes)), 0),
        Token::Map(entries) => (Value::list(TypeId::DATA_PAIR, List::EMPTY), 2 * entries),
        Token::Constr(index) => {
            let constr = Value::data_constr(Value::wide_int(index.into(), heap), List::EMPTY, heap);
            (constr, if tokens.at_end() { 0 } else { UNTIL_BREAK })
        }
        Token::List | Token::End => unreachable!("lists are usual"),
    };
    (
        value.to_data().unwrap_or(value),
        owed,
        tokens.position() - start,
    )
}
