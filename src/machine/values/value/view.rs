//! What a value shows to code outside the instruction loop.

use num_bigint::BigInt;

use super::{Tag, Value};
use crate::machine::values::{List, Object};

/// A value, opened.
#[derive(Clone, Copy)]
pub(crate) enum View<'a> {
    Int(i64),
    /// Never within 64 signed bits.
    BigInt(&'a BigInt),
    Bytes(&'a [u8]),
    Text(&'a str),
    Unit,
    Bool(bool),
    List(List<'a>),
    Array(&'a [Value<'a>]),
    Pair(Value<'a>, Value<'a>),
    Data(DataNode<'a>),
    /// A BLS12-381 element or a built-in `Value`.
    Opaque(&'a Object),
    Constr(u64, &'a [Value<'a>]),
    Delay,
    /// A lambda, or a builtin that lacks forces or arguments.
    Function,
}

/// The top of a `Data` value.
#[derive(Clone, Copy)]
pub(crate) enum DataNode<'a> {
    /// The index as an integer value, and the fields.
    Constr(Value<'a>, List<'a>),
    /// A list of pairs.
    Map(List<'a>),
    List(List<'a>),
    /// An integer value.
    Int(Value<'a>),
    Bytes(&'a [u8]),
}

impl<'a> Value<'a> {
    #[inline]
    pub(crate) fn view(self) -> View<'a> {
        let len = self.extra() as usize;
        // SAFETY: each arm reads what its tag describes.
        let view = unsafe {
            match self.tag() {
                Tag::Lambda | Tag::Builtin | Tag::Partial => Some(View::Function),
                Tag::Delay => Some(View::Delay),
                Tag::Constr => self.as_constr().map(|(tag, fields)| match tag {
                    u32::MAX => {
                        View::Constr((*self.pointer::<Self>().add(fields.len())).body, fields)
                    }
                    _ => View::Constr(tag.into(), fields),
                }),
                Tag::Int => self.as_int().map(View::Int),
                Tag::Bytes => self.as_bytes().map(View::Bytes),
                Tag::Text => Some(View::Text(std::str::from_utf8_unchecked(self.slice(len)))),
                Tag::Unit => Some(View::Unit),
                Tag::Bool => self.as_bool().map(View::Bool),
                Tag::List => self.as_list().map(|(_, list)| View::List(list)),
                Tag::Array => Some(View::Array(*self.pointer())),
                Tag::Pair | Tag::OpenedConstr => self.as_pair().map(|[a, b]| View::Pair(a, b)),
                Tag::Object => Some(match &*self.pointer() {
                    Object::Integer(big) => View::BigInt(big),
                    object => View::Opaque(object),
                }),
                _ => self.as_data().map(View::Data),
            }
        };
        view.expect("every tag has a view")
    }
}
