//! A run-time value in two machine words.
//!
//! An enum of references would take three words and could not turn `Data` into its contents by
//! changing one byte. The constructors in this module are the only way to pair a tag with a pointer, and each
//! accessor checks the tag before it follows one.

mod as_data;
mod view;

use std::marker::PhantomData;
use std::num::NonZeroU64;

use num_bigint::BigInt;
use uplc::ast::Constant;

pub(crate) use self::view::{DataNode, View};
use super::list::Cell;
use super::{Heap, List, Object, Type, TypeId, Types};

/// What a value is. Beside each tag: its `extra` field, then its `body`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub(in crate::machine) enum Tag {
    /// The function's number; the frame that it closes over.
    Lambda = 1,
    /// As `Lambda`.
    Delay,
    /// The builtin, its forces and its argument count, a byte each; the arguments.
    Builtin,
    /// The tag, or `u32::MAX` when the tag follows the fields; the fields. The count says how many.
    Constr,
    /// How many arguments it has; the lambda and then the arguments.
    Partial,
    /// Nothing; the number.
    Int,
    /// The length; the bytes.
    Bytes,
    /// As `Bytes`.
    Text,
    Unit,
    /// Nothing; zero or one.
    Bool,
    /// The item type; the first cell.
    List,
    /// The item type; a slice reference.
    Array,
    /// The pair's type; the two parts.
    Pair,
    /// What `unConstrData` gives, laid out as `DataConstr`.
    OpenedConstr,
    /// Its type; an [`Object`].
    Object,
    /// The index; the first cell of the fields.
    DataConstr,
    /// From here on, each is laid out as what its `un..Data` builtin gives.
    DataMap,
    DataList,
    DataInt,
    DataBytes,
    DataBigInt,
    /// A constructor whose index is outside 32 bits.
    DataWideConstr,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct Value<'a> {
    /// From the low end: 8 bits of tag, 24 of count, 32 of `extra`.
    /// No tag is zero, which keeps an `Option` or `Result` of a value in two registers.
    head: NonZeroU64,
    body: u64,
    heap: PhantomData<&'a ()>,
}

impl<'a> Value<'a> {
    pub(in crate::machine) const UNIT: Self = Self::pack(Tag::Unit, 0, 0);

    /// The low byte of `head` is a tag.
    #[inline(always)]
    const fn from_words(head: u64, body: u64) -> Self {
        Self {
            // SAFETY: no tag is zero.
            head: unsafe { NonZeroU64::new_unchecked(head) },
            body,
            heap: PhantomData,
        }
    }

    #[inline(always)]
    const fn pack(tag: Tag, extra: u32, body: u64) -> Self {
        Self::from_words(tag as u64 | (extra as u64) << 32, body)
    }

    #[inline(always)]
    fn pointing<T>(tag: Tag, extra: u32, target: *const T) -> Self {
        Self::pack(tag, extra, target.expose_provenance() as u64)
    }

    #[inline(always)]
    fn retagged(self, tag: Tag) -> Self {
        Self::pack(tag, self.extra(), self.body)
    }

    #[inline(always)]
    pub(in crate::machine) fn tag(self) -> Tag {
        // SAFETY: the low byte is only ever written from a `Tag`.
        unsafe { std::mem::transmute(self.head.get() as u8) }
    }

    #[inline(always)]
    pub(in crate::machine) fn extra(self) -> u32 {
        (self.head.get() >> 32) as u32
    }

    #[inline(always)]
    pub(in crate::machine) fn pointer<T>(self) -> *const T {
        std::ptr::with_exposed_provenance(self.body as usize)
    }

    /// # Safety
    /// The body must point at `len` items.
    #[inline(always)]
    unsafe fn slice<T>(self, len: usize) -> &'a [T] {
        // SAFETY: as the caller says, in a heap that is borrowed for `'a`.
        unsafe { std::slice::from_raw_parts(self.pointer(), len) }
    }

    /// A closure, or a builtin or constructor with no arguments, whose `body` is then unused.
    ///
    /// # Safety
    /// `tag` must be one of the first four, and `extra` and `frame` as it describes them.
    #[inline(always)]
    pub(in crate::machine) unsafe fn immediate(tag: u8, extra: u32, frame: *const Self) -> Self {
        let head = u64::from(tag) | u64::from(extra) << 32;
        Self::from_words(head, frame.expose_provenance() as u64)
    }

    #[inline(always)]
    pub(in crate::machine) fn int(value: i64) -> Self {
        Self::pack(Tag::Int, 0, value as u64)
    }

    pub(in crate::machine) fn big_int(value: BigInt, heap: &'a Heap) -> Self {
        match i64::try_from(&value) {
            Ok(small) => Self::int(small),
            Err(_) => Self::object(Object::Integer(value), heap),
        }
    }

    #[inline]
    pub(in crate::machine) fn wide_int(value: i128, heap: &'a Heap) -> Self {
        i64::try_from(value).map_or_else(|_| Self::big_int(value.into(), heap), Self::int)
    }

    pub(in crate::machine) fn object(object: Object, heap: &'a Heap) -> Self {
        let of_type = match object {
            Object::Integer(_) => TypeId::INTEGER,
            Object::Assets(_) => TypeId::ASSETS,
            Object::Curve(Constant::Bls12_381G1Element(_)) => TypeId::G1,
            Object::Curve(Constant::Bls12_381G2Element(_)) => TypeId::G2,
            Object::Curve(_) => TypeId::PAIRING,
        };
        Self::pointing(Tag::Object, of_type.0, heap.keep(object))
    }

    #[inline(always)]
    pub(in crate::machine) fn bool(value: bool) -> Self {
        Self::pack(Tag::Bool, 0, value.into())
    }

    /// The memory limit keeps every length within 32 bits.
    #[inline(always)]
    pub(in crate::machine) fn bytes(bytes: &'a [u8]) -> Self {
        Self::pointing(Tag::Bytes, bytes.len() as u32, bytes.as_ptr())
    }

    pub(in crate::machine) fn text(text: &'a str) -> Self {
        let len = u32::try_from(text.len()).expect("text within the memory limit");
        Self::pointing(Tag::Text, len, text.as_ptr())
    }

    #[inline(always)]
    pub(in crate::machine) fn list(item_type: TypeId, list: List<'a>) -> Self {
        Self::pointing(
            Tag::List,
            item_type.0,
            list.0.map_or(std::ptr::null(), std::ptr::from_ref),
        )
    }

    pub(in crate::machine) fn array(item_type: TypeId, items: List<'a>, heap: &'a Heap) -> Self {
        let items: &[Self] = heap
            .bump
            .alloc_slice_copy(&items.iter().collect::<Vec<_>>());
        Self::pointing(Tag::Array, item_type.0, heap.bump.alloc(items))
    }

    #[inline]
    pub(in crate::machine) fn pair(of_type: TypeId, parts: [Self; 2], heap: &'a Heap) -> Self {
        // Loading `Data` writes through this pointer, so it must not come from a shared reference.
        let parts = std::ptr::from_mut(heap.bump.alloc(parts));
        // SAFETY: the heap is borrowed for `'a`.
        unsafe { Self::pair_at(of_type, parts) }
    }

    /// # Safety
    /// `parts` must be valid from the pair's first use until `'a` ends.
    #[inline(always)]
    pub(super) unsafe fn pair_at(of_type: TypeId, parts: *const [Self; 2]) -> Self {
        Self::pointing(Tag::Pair, of_type.0, parts)
    }

    /// `parts` holds the fields, and after them the tag as an integer if it is `u32::MAX`.
    #[inline(always)]
    pub(in crate::machine) fn constr(tag: u32, parts: &'a [Self]) -> Self {
        let fields = parts.len() - usize::from(tag == u32::MAX);
        let mut value = Self::pointing(Tag::Constr, tag, parts.as_ptr());
        value.head |= (fields as u64 & 0xff_ffff) << 8;
        value
    }

    /// `parts` holds a lambda and then fewer arguments than it takes.
    #[inline(always)]
    pub(in crate::machine) fn partial(parts: &'a [Self]) -> Self {
        Self::pointing(Tag::Partial, parts.len() as u32, parts.as_ptr())
    }

    #[inline]
    pub(in crate::machine) fn builtin(tag: u8, forces: u8, arguments: &'a [Self]) -> Self {
        let extra = u32::from_le_bytes([tag, forces, arguments.len() as u8, 0]);
        Self::pointing(Tag::Builtin, extra, arguments.as_ptr())
    }

    #[inline(always)]
    pub(in crate::machine) fn as_int(self) -> Option<i64> {
        (self.tag() == Tag::Int).then_some(self.body as i64)
    }

    /// Any integer.
    pub(crate) fn to_big_int(self) -> Option<std::borrow::Cow<'a, BigInt>> {
        match self.view() {
            View::Int(small) => Some(std::borrow::Cow::Owned(small.into())),
            View::BigInt(big) => Some(std::borrow::Cow::Borrowed(big)),
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) fn as_bool(self) -> Option<bool> {
        (self.tag() == Tag::Bool).then_some(self.body != 0)
    }

    #[inline(always)]
    pub(crate) fn as_bytes(self) -> Option<&'a [u8]> {
        // SAFETY: the tag says so.
        (self.tag() == Tag::Bytes).then(|| unsafe { self.slice(self.extra() as usize) })
    }

    /// The item type and the items.
    #[inline(always)]
    pub(in crate::machine) fn as_list(self) -> Option<(TypeId, List<'a>)> {
        // SAFETY: the tag says that the body is a cell or null.
        let first = || unsafe { self.pointer::<Cell<'a>>().as_ref() };
        (self.tag() == Tag::List).then(|| (TypeId(self.extra()), List(first())))
    }

    #[inline(always)]
    pub(in crate::machine) fn as_pair(self) -> Option<[Self; 2]> {
        match self.tag() {
            Tag::OpenedConstr => {
                let fields = Self::pack(Tag::List, TypeId::DATA.0, self.body);
                Some([Self::int(self.extra().into()), fields])
            }
            // SAFETY: the tag says so.
            Tag::Pair => Some(unsafe { *self.pointer() }),
            _ => None,
        }
    }

    /// The tag, with wide ones as `u32::MAX`, and the fields.
    #[inline(always)]
    pub(in crate::machine) fn as_constr(self) -> Option<(u32, &'a [Self])> {
        // SAFETY: the tag says so; a constructor without fields points at a frame.
        let fields = || unsafe { self.slice(self.head.get() as u32 as usize >> 8) };
        (self.tag() == Tag::Constr).then(|| (self.extra(), fields()))
    }

    /// The lambda, then its arguments so far.
    #[inline(always)]
    pub(in crate::machine) fn as_partial(self) -> Option<&'a [Self]> {
        // SAFETY: the tag says so.
        (self.tag() == Tag::Partial).then(|| unsafe { self.slice(self.extra() as usize) })
    }

    /// The builtin's flat tag, and its forces and arguments so far.
    #[inline]
    pub(in crate::machine) fn as_builtin(self) -> Option<(u8, u8, &'a [Self])> {
        let [tag, forces, count, _] = self.extra().to_le_bytes();
        // SAFETY: the tag says so; a builtin without arguments points at a frame.
        (self.tag() == Tag::Builtin).then(|| (tag, forces, unsafe { self.slice(count.into()) }))
    }

    #[inline(always)]
    pub(crate) fn is_constant(self) -> bool {
        self.tag() >= Tag::Int
    }

    #[inline(always)]
    pub(crate) fn is_data(self) -> bool {
        self.tag() >= Tag::DataConstr
    }

    /// The item type of a list or an array, or the type of a pair or an object.
    #[inline(always)]
    pub(in crate::machine) fn inner_type(self) -> TypeId {
        TypeId(self.extra())
    }

    /// The type of a constant.
    #[inline]
    pub(in crate::machine) fn type_in(self, types: &Types) -> Option<Type> {
        Some(match self.tag() {
            Tag::Lambda | Tag::Delay | Tag::Builtin | Tag::Constr | Tag::Partial => return None,
            Tag::Int => Type::Integer,
            Tag::Bytes => Type::Bytes,
            Tag::Text => Type::Text,
            Tag::Unit => Type::Unit,
            Tag::Bool => Type::Bool,
            Tag::List => Type::List(self.inner_type()),
            Tag::Array => Type::Array(self.inner_type()),
            Tag::Pair | Tag::Object => types.get(self.inner_type()),
            Tag::OpenedConstr => types.get(TypeId::OPENED_CONSTR),
            _ => Type::Data,
        })
    }
}
