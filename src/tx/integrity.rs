//! The hash that ties redeemers, datums and cost models to a body (`Cardano.Ledger.Alonzo.Tx`).

use smallvec::SmallVec;

use crate::types::cbor::{Length, Sink};
use crate::types::{CostModel, Hash32, Language, blake2b_256};

/// Hashes the bytes of the redeemers and datums, each empty if absent, with the cost model of
/// each language that runs. With none of the three, a body must have no such hash.
pub(super) fn script_data_hash<'a>(
    redeemers: &[u8],
    datums: &[u8],
    languages: impl Iterator<Item = (Language, Option<&'a CostModel>)>,
) -> Option<Hash32> {
    let mut views: SmallVec<[_; 4]> = languages.collect();
    if redeemers.is_empty() && datums.is_empty() && views.is_empty() {
        return None;
    }
    // Shorter keys sort first, and V1's is the longest.
    views.sort_unstable_by_key(|(language, _)| (*language == Language::V1, *language));
    views.dedup_by_key(|(language, _)| *language);
    let mut out = Vec::with_capacity(1024 * views.len());
    out.map(views.len());
    for (language, model) in views {
        write_view(&mut out, language, model);
    }
    let redeemers = if redeemers.is_empty() {
        &[0xa0]
    } else {
        redeemers
    };
    Some(Hash32(blake2b_256(&[redeemers, datums, &out])))
}

fn write_view(out: &mut Vec<u8>, language: Language, model: Option<&CostModel>) {
    if language == Language::V1 {
        // Alonzo encoded both the key and the model twice, and the hashes must not change.
        out.bytes(&[0]);
        out.head(2, Length::of(|out| write_v1_model(out, model)) as u64);
        return write_v1_model(out, model);
    }
    out.uint(language as u8 - 1);
    out.nullable(model, |out, model| {
        out.array(model.values().len());
        out.raw(model.encoded_values());
    });
}

fn write_v1_model(out: &mut impl Sink, model: Option<&CostModel>) {
    out.nullable(model, |out, model| {
        out.raw(&[0x9f]);
        out.raw(model.encoded_values());
        out.raw(&[0xff]);
    });
}
