//! Decoding a program from flat, as strictly as the node.

use std::sync::Arc;

use num_traits::ToPrimitive;
use smallvec::SmallVec;

use super::bits::BitReader;
use super::build::Source;
use super::constant::{Literals, Start, read_constant};
use super::tree::{Constants, Storage};
use super::{ConstantId, Tree, Version};
use crate::data::Data;
use crate::machine::values::{Heap, Type, TypeId, Value, data};
use crate::machine::{Builtin, MalformedScript};

pub(super) const LIST: u8 = 5;
pub(super) const PAIR: u8 = 6;
pub(super) const APPLIED: u8 = 7;
pub(super) const ARRAY: u8 = 12;

pub(in crate::machine) fn read_flat(bytes: &[u8]) -> Result<Tree, MalformedScript> {
    let heap = Heap::default();
    let mut bits = BitReader::new(bytes);
    // These may be of any size and padded to any length; a huge one is just never available.
    let version = Version([(); 3].map(|()| bits.natural().to_u64().unwrap_or(u64::MAX)));
    let leaves = Leaves {
        bits,
        heap: &heap,
        data: Vec::new(),
        spellings: Vec::new(),
    };
    let mut reader = Reader {
        leaves,
        constants: Constants::default(),
    };
    let mut tree = Tree::read(version, bytes.len().min(1 << 16) * 3 / 2, &mut reader)?;
    let Reader {
        leaves: Leaves { mut bits, data, .. },
        constants,
    } = reader;
    bits.filler()?;
    if bits.bytes_left() > 0 {
        return Err(bits.error(format_args!(
            "{} bytes follow the program",
            bits.bytes_left()
        )));
    }
    tree.constants = constants;
    tree.constants
        .storage
        .push(Arc::new(Storage { heap, data }));
    Ok(tree)
}

struct Reader<'a> {
    leaves: Leaves<'a>,
    constants: Constants,
}

struct Leaves<'a> {
    bits: BitReader<'a>,
    heap: &'a Heap,
    data: Vec<Data>,
    /// The CBOR of each `Data` in the current constant.
    spellings: Vec<&'a [u8]>,
}

impl Source for Reader<'_> {
    #[inline(always)]
    fn tag(&mut self) -> u32 {
        self.leaves.bits.bits(4).into()
    }

    #[inline(always)]
    fn number(&mut self) -> Result<u64, MalformedScript> {
        self.leaves.bits.word()
    }

    #[inline(always)]
    fn builtin(&mut self) -> Result<Builtin, MalformedScript> {
        let bits = &mut self.leaves.bits;
        let tag = bits.bits(7);
        Builtin::from_tag(tag)
            .ok_or_else(|| bits.error(format_args!("builtin {tag} does not exist")))
    }

    #[inline(always)]
    fn has_item(&mut self) -> bool {
        self.leaves.bits.bit()
    }

    fn unknown_tag(&self, tag: u32) -> MalformedScript {
        self.leaves
            .bits
            .error(format_args!("{tag} is not the tag of a term"))
    }

    #[inline(never)]
    fn constant(&mut self) -> Result<ConstantId, MalformedScript> {
        let of_type = self.constant_type()?;
        let heap = self.leaves.heap;
        let value = read_constant(of_type, &self.constants.types, heap, &mut self.leaves)?;
        // SAFETY: `read_flat` gives the heap and the data to the tree.
        let id = unsafe { self.constants.push(value) };
        for cbor in self.leaves.spellings.drain(..) {
            // SAFETY: as above.
            let cbor = unsafe { &*std::ptr::from_ref(cbor) };
            self.constants.spellings.push((id, Value::bytes(cbor)));
        }
        Ok(id)
    }
}

impl Reader<'_> {
    /// The tags are in prefix order, so read backwards each operator finds its operands ready.
    fn constant_type(&mut self) -> Result<TypeId, MalformedScript> {
        let bits = &mut self.leaves.bits;
        let mut tags = SmallVec::<[u8; 16]>::new();
        while bits.bit() {
            tags.push(bits.bits(4));
        }
        self.constants.longest_type = self.constants.longest_type.max(tags.len());
        let invalid = || bits.error("a constant has no valid type");
        let mut operands = SmallVec::<[TypeId; 4]>::new();
        let mut rest = &tags[..];
        while !rest.is_empty() {
            let mut operand = || operands.pop().ok_or_else(invalid);
            let types = &mut self.constants.types;
            let built;
            (rest, built) = match rest {
                [before @ .., APPLIED, LIST] => (before, types.intern(Type::List(operand()?))),
                [before @ .., APPLIED, ARRAY] => (before, types.intern(Type::Array(operand()?))),
                [before @ .., APPLIED, APPLIED, PAIR] => {
                    (before, types.intern(Type::Pair(operand()?, operand()?)))
                }
                [before @ .., last] => {
                    let simple = TypeId::SIMPLE.iter().find(|(_, tag, _)| tag == last);
                    (before, simple.ok_or_else(invalid)?.0)
                }
                [] => break,
            };
            operands.push(built);
        }
        match operands[..] {
            [whole] => Ok(whole),
            _ => Err(invalid()),
        }
    }
}

impl<'a> Leaves<'a> {
    fn data(&mut self) -> Result<Value<'a>, MalformedScript> {
        let cbor = self.bits.byte_string(self.heap)?;
        // The node ignores whatever follows the first item.
        let decoded = Data::decode(&mut minicbor::Decoder::new(cbor));
        let decoded = decoded.map_err(|error| self.refuse(&format!("a Data constant: {error}")))?;
        // SAFETY: the value borrows only the shared bytes behind the handle, which `self.data` keeps.
        let value = data::load(unsafe { &*std::ptr::from_ref(&decoded) }, self.heap);
        self.data.push(decoded);
        self.spellings.push(cbor);
        Ok(value)
    }
}

impl<'a> Literals<'a> for Leaves<'a> {
    #[inline]
    fn simple(&mut self, of_type: Type) -> Result<Start<'a>, MalformedScript> {
        Ok(Start::Whole(match of_type {
            Type::Integer => self.bits.integer(self.heap),
            Type::Bytes => Value::bytes(self.bits.byte_string(self.heap)?),
            Type::Text => {
                let text = std::str::from_utf8(self.bits.byte_string(self.heap)?);
                Value::text(text.map_err(|_| self.refuse("a string constant is not UTF-8"))?)
            }
            Type::Unit => Value::UNIT,
            Type::Bool => Value::bool(self.bits.bit()),
            Type::Data => self.data()?,
            _ => return Err(self.refuse("a BLS12-381 element cannot be a constant in a script")),
        }))
    }

    fn has_item(&mut self, _first: bool) -> Result<bool, MalformedScript> {
        // Pairs of units take no bits, so a list of them can be far larger than its encoding.
        let room = self.heap.check_room(0);
        room.map_err(|_| self.refuse("a constant is larger than the machine's memory"))?;
        Ok(self.bits.bit())
    }

    fn punctuation(&mut self, _mark: char) -> Result<(), MalformedScript> {
        Ok(())
    }

    fn refuse(&self, cause: &str) -> MalformedScript {
        self.bits.error(cause)
    }
}
