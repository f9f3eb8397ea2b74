//! The builtins that `uplc` computes: other hashes and signatures, BLS12-381, bits and conversions.
//!
//! It trusts its arguments and lacks some of the node's bounds, so both are checked first.

use std::rc::Rc;

use uplc::ast::{Constant, Type};
use uplc::builtins::DefaultFunction;
use uplc::machine::runtime::{BuiltinSemantics, Compressable};
use uplc::machine::value::Value as LibraryValue;

use super::Outcome;
use super::arguments::fits_signed;
use super::bytes::sized;
use crate::machine::Builtin::{self, *};
use crate::machine::values::{Heap, Object, TypeId, Value, View};

/// The longest byte string that a builtin makes from a length.
const WIDTH_LIMIT: i64 = 8192;

/// The arguments have the right types.
pub(super) fn compute<'a>(
    builtin: Builtin,
    arguments: &[Value<'a>],
    van_rossem: bool,
    heap: &'a Heap,
) -> Outcome<'a> {
    check_bounds(builtin, arguments, van_rossem)?;
    let function = DefaultFunction::try_from(builtin as u8).map_err(|error| error.to_string())?;
    let arguments: Vec<_> = arguments
        .iter()
        .map(|&each| LibraryValue::Con(export(each)))
        .collect();
    // None of these builtins looks at the variant.
    let result = function.call(BuiltinSemantics::C, &arguments, &mut Vec::new());
    let LibraryValue::Con(constant) = result.map_err(describe)? else {
        unreachable!("{builtin} gives a constant");
    };
    Ok(match Rc::unwrap_or_clone(constant) {
        Constant::Integer(number) => Value::big_int(number, heap),
        Constant::ByteString(bytes) => Value::bytes(heap.copy(&bytes)),
        Constant::Bool(flag) => Value::bool(flag),
        element @ (Constant::Bls12_381G1Element(_)
        | Constant::Bls12_381G2Element(_)
        | Constant::Bls12_381MlResult(_)) => Value::object(Object::Curve(element), heap),
        _ => unreachable!("{builtin} gives a simple constant"),
    })
}

fn describe(error: uplc::machine::Error) -> String {
    format!(
        "{:.200}",
        error
            .to_string()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
    )
}

fn check_bounds(builtin: Builtin, arguments: &[Value<'_>], van_rossem: bool) -> Result<(), String> {
    let bytes = |position: usize| arguments[position].as_bytes().unwrap_or_default();
    let require = |met: bool, need: &str| if met { Ok(()) } else { Err(need.to_owned()) };
    match builtin {
        IntegerToByteString | ReplicateByte => {
            let width = arguments[usize::from(builtin == IntegerToByteString)].as_int();
            let in_range = width.is_some_and(|width| (0..=WIDTH_LIMIT).contains(&width));
            require(in_range, "the length must be from 0 to 8,192")
        }
        WriteBits if van_rossem => require(bytes(0).len() <= 4096, "the input is over 4,096 bytes"),
        BlsG1ScalarMul | BlsG2ScalarMul if van_rossem => {
            let scalar = arguments[0].to_big_int().unwrap_or_default();
            require(
                fits_signed(&scalar, 4095),
                "the scalar must be within 2^4095",
            )
        }
        // The library would also take an uncompressed key.
        VerifyEcdsaSecp256k1Signature => sized::<33>(bytes(0), "key").map(drop),
        _ => Ok(()),
    }
}

fn export(value: Value<'_>) -> Rc<Constant> {
    Rc::new(match value.view() {
        View::Int(small) => Constant::Integer(small.into()),
        View::BigInt(big) => Constant::Integer(big.clone()),
        View::Bytes(bytes) => Constant::ByteString(bytes.to_vec()),
        View::Bool(flag) => Constant::Bool(flag),
        View::Opaque(Object::Curve(element)) => element.clone(),
        View::List(items) => {
            let item_type = match value.inner_type() {
                TypeId::G1 => Type::Bls12_381G1Element,
                TypeId::G2 => Type::Bls12_381G2Element,
                _ => Type::Integer,
            };
            Constant::ProtoList(item_type, items.iter().map(export).collect())
        }
        _ => unreachable!("the arguments were checked"),
    })
}

/// A point from its compressed bytes, by one of the two builtins that do so.
pub(in crate::machine) fn uncompress<'a>(
    builtin: Builtin,
    bytes: Value<'a>,
    heap: &'a Heap,
) -> Outcome<'a> {
    compute(builtin, &[bytes], true, heap)
}

/// A Miller loop result has no compressed form.
pub(in crate::machine) fn compress(point: &Object) -> Option<Vec<u8>> {
    match point {
        Object::Curve(Constant::Bls12_381G1Element(point)) => Some(point.compress()),
        Object::Curve(Constant::Bls12_381G2Element(point)) => Some(point.compress()),
        _ => None,
    }
}
