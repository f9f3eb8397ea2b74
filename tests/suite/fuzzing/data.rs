//! `Data`, from CBOR, hex and JSON.

use plutus_test::prelude::*;

use super::{accepted, show};
use crate::contracts::{Listing, listing};

pub(super) fn samples() -> Vec<Data> {
    let huge: Int = "-340282366920938463463374607431768211457".parse().unwrap();
    let entries = [
        (Data::bytes([7; 70]), Data::list([])),
        (Data::int(-1), Data::int(huge)),
    ];
    vec![
        Data::unit(),
        Data::int(42),
        Data::bytes("seller"),
        listing().to_data(),
        Data::constr(1, [Data::int(u64::MAX)]),
        Data::list([Data::constr(7, []), Data::constr(200, [Data::map([])])]),
        Data::map(entries),
    ]
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let forms = |data: Data| {
        let cbor = data.as_cbor();
        [
            cbor.to_vec(),
            hex::encode(cbor).into(),
            data.to_json().into(),
        ]
    };
    samples().into_iter().flat_map(forms).collect()
}

pub(crate) fn run(bytes: &[u8]) -> bool {
    let from_text = || accepted(str::from_utf8(bytes).ok()?.parse());
    let Some(data) = accepted(Data::from_cbor(bytes)).or_else(from_text) else {
        return false;
    };
    show(&data);
    assert_eq!(Data::from_cbor(data.as_cbor()).as_ref(), Ok(&data));
    assert_eq!(data.to_json().parse().as_ref(), Ok(&data));
    assert_eq!(Data::from(data.view()), data);
    if let Some(listing) = accepted(Listing::from_data(&data)) {
        assert_eq!(listing.to_data(), data);
    }
    accepted(Value::from_data(&data));
    accepted(OutRef::from_data(&data));
    accepted(Pairs::<Bytes, Option<(i64, Vec<bool>)>>::from_data(&data));
    true
}
