//! `Data` of any shape.

use proptest::collection::vec;
use proptest::prelude::{Strategy, any, prop_oneof};
use proptest::sample::select;

use super::around;
use crate::data::Data;

/// `Data` up to four levels deep, leaning towards the places where its encoding changes: integers
/// near 2^64, byte strings near 64 bytes, and constructors near 7 and 128.
pub fn data() -> impl Strategy<Value = Data> + Clone {
    let integers = prop_oneof![4 => around(0_i128, 1 << 32), 1 => around(1 << 64, 2_i128), 1 => around(-1 << 64, 2_i128), 1 => any::<i128>()];
    let bytes = prop_oneof![4 => vec(any::<u8>(), 0..=4), 2 => vec(any::<u8>(), 28..=32), 1 => vec(any::<u8>(), 63..=65)];
    let leaves = prop_oneof![integers.prop_map(Data::int), bytes.prop_map(Data::bytes)];
    leaves.prop_recursive(4, 24, 4, |inner| {
        let indices = select(&[0, 0, 0, 1, 1, 2, 6, 7, 127, 128][..]);
        prop_oneof![
            3 => (indices, vec(inner.clone(), 0..4)).prop_map(|(index, fields)| Data::constr(index, fields)),
            1 => vec(inner.clone(), 0..4).prop_map(Data::list),
            1 => vec((inner.clone(), inner), 0..3).prop_map(Data::map),
        ]
    })
}
