//! Byte strings, shifts, text, SHA-2, Blake2b and Ed25519.

use num_integer::Integer;
use num_traits::ToPrimitive;
use sha2::{Digest, Sha256};

use super::Outcome;
use crate::machine::Builtin::{self, *};
use crate::machine::values::{Heap, Value, View};
use crate::types::{blake2b_224, blake2b_256, verify_signature};

/// The arguments have been checked.
pub(super) fn compute<'a>(
    builtin: Builtin,
    arguments: &[Value<'a>],
    heap: &'a Heap,
) -> Outcome<'a> {
    let bytes = |position: usize| arguments[position].as_bytes().unwrap_or_default();
    let int = |position: usize| arguments[position].as_int().unwrap_or_default();
    let text = |position: usize| match arguments[position].view() {
        View::Text(text) => text,
        _ => "",
    };
    let join = |first: &[u8], second: &[u8]| {
        let joined = heap
            .bump
            .alloc_slice_fill_copy(first.len() + second.len(), 0);
        joined[..first.len()].copy_from_slice(first);
        joined[first.len()..].copy_from_slice(second);
        Value::bytes(joined)
    };
    Ok(match builtin {
        AppendByteString => join(bytes(0), bytes(1)),
        ConsByteString => join(&[modulo(arguments[0], 256) as u8], bytes(1)),
        SliceByteString => {
            let within = |count: i64, bytes: &[u8]| count.clamp(0, bytes.len() as i64) as usize;
            let rest = &bytes(2)[within(int(0), bytes(2))..];
            Value::bytes(&rest[..within(int(1), rest)])
        }
        LengthOfByteString => Value::int(bytes(0).len() as i64),
        IndexByteString => {
            let byte = usize::try_from(int(1))
                .ok()
                .and_then(|index| bytes(0).get(index));
            let outside = || format!("index {} is outside {} bytes", int(1), bytes(0).len());
            Value::int((*byte.ok_or_else(outside)?).into())
        }
        ShiftByteString | RotateByteString => {
            Value::bytes(move_bits(builtin, bytes(0), arguments[1], heap))
        }
        EqualsByteString => Value::bool(bytes(0) == bytes(1)),
        LessThanByteString => Value::bool(bytes(0) < bytes(1)),
        LessThanEqualsByteString => Value::bool(bytes(0) <= bytes(1)),
        Sha2_256 => Value::bytes(heap.copy(&Sha256::digest(bytes(0)))),
        Blake2b_256 => Value::bytes(heap.copy(&blake2b_256(&[bytes(0)]))),
        Blake2b_224 => Value::bytes(heap.copy(&blake2b_224(&[bytes(0)]))),
        VerifyEd25519Signature => {
            let (key, signature) = (sized(bytes(0), "key")?, sized(bytes(2), "signature")?);
            Value::bool(verify_signature(key, bytes(1), signature))
        }
        AppendString => Value::text(heap.bump.alloc_str(&[text(0), text(1)].concat())),
        EqualsString => Value::bool(text(0) == text(1)),
        EncodeUtf8 => Value::bytes(text(0).as_bytes()),
        _ => Value::text(std::str::from_utf8(bytes(0)).map_err(|_| "the bytes are not UTF-8")?),
    })
}

/// Shifts or rotates towards the first byte. `uplc`'s rotation takes quadratic time.
fn move_bits<'a>(builtin: Builtin, bytes: &[u8], amount: Value<'_>, heap: &'a Heap) -> &'a [u8] {
    if bytes.is_empty() {
        return &[];
    }
    let bits = 8 * bytes.len() as i64;
    // The result is the bits of `source` from `start` on.
    let (source, start) = if builtin == RotateByteString {
        (bytes.repeat(2), modulo(amount, bits))
    } else {
        let zeros = vec![0; bytes.len() + 1];
        let amount = amount.as_int().unwrap_or(bits).clamp(-bits, bits);
        ([&zeros[1..], bytes, &zeros].concat(), bits + amount)
    };
    let source = &source[(start / 8) as usize..][..=bytes.len()];
    let byte = |pair: &[u8]| (u16::from_be_bytes([pair[0], pair[1]]) << (start % 8) >> 8) as u8;
    heap.bump.alloc_slice_fill_iter(source.windows(2).map(byte))
}

/// Any integer modulo a positive number.
fn modulo(integer: Value<'_>, modulus: i64) -> i64 {
    match integer.view() {
        View::BigInt(big) => big.mod_floor(&modulus.into()).to_i64().unwrap_or_default(),
        _ => integer.as_int().unwrap_or_default().rem_euclid(modulus),
    }
}

pub(super) fn sized<'a, const N: usize>(
    bytes: &'a [u8],
    what: &str,
) -> Result<&'a [u8; N], String> {
    bytes
        .try_into()
        .map_err(|_| format!("the {what} has {} bytes, not {N}", bytes.len()))
}
