//! Addresses, accounts and output references as bytes and as text.

use plutus_test::types::{
    Address, Credential, KeyHash, NetworkId, OutRef, RewardAccount, ScriptHash, Stake, key,
};

const KEY: Credential = Credential::Key(KeyHash([1; 28]));
const SCRIPT: Credential = Credential::Script(ScriptHash([2; 28]));

/// A Byron address with these attributes and a right checksum.
fn byron(attributes: &[u8]) -> Vec<u8> {
    let payload = [&[0x83, 0x58, 28], &[7; 28][..], attributes, &[0]].concat();
    let checksum = crc32fast::hash(&payload).to_be_bytes();
    [
        &[0x82, 0xd8, 24, 0x58, payload.len() as u8],
        &payload[..],
        &[0x1a],
        &checksum,
    ]
    .concat()
}

#[test]
fn every_kind_of_address_has_its_header_and_reads_back() {
    let pointer = Stake::Pointer {
        slot: u32::MAX.into(),
        transaction: 128,
        certificate: 0,
    };
    let stakes = [
        Some(Stake::Credential(KEY)),
        Some(Stake::Credential(SCRIPT)),
        Some(pointer),
        None,
    ];
    let kinds = stakes
        .into_iter()
        .flat_map(|stake| [(KEY, stake), (SCRIPT, stake)]);
    for (kind, (payment, stake)) in (0..).zip(kinds) {
        for (network, bit, prefix) in [
            (None, 0, "addr_test1"),
            (Some(NetworkId::Mainnet), 1, "addr1"),
        ] {
            let address = Address::Shelley {
                network,
                payment,
                stake,
            };
            let (bytes, text) = (address.to_bytes(), address.to_string());
            assert_eq!(bytes[0], kind << 4 | bit);
            assert!(text.starts_with(prefix), "{text}");
            for text in [
                format!(" {text}\r\n"),
                text.to_uppercase(),
                hex::encode_upper(&bytes),
            ] {
                let read: Address = text.parse().unwrap();
                assert_eq!((&read, &read.to_bytes()), (&address, &bytes));
            }
        }
    }
}

#[test]
fn accounts_and_references_read_back() {
    let account = RewardAccount {
        network: Some(NetworkId::Mainnet),
        credential: SCRIPT,
    };
    assert_eq!(account.to_bytes()[0], 0xf1);
    assert!(account.to_string().starts_with("stake17"));
    assert_eq!(account.to_string().parse(), Ok(account));
    let out_ref = OutRef::named("lot", 65_535);
    assert_eq!(out_ref.to_string().parse(), Ok(out_ref));
    assert_eq!(OutRef::from_cbor(&out_ref.to_cbor()), Ok(out_ref));
    assert!(
        format!("{}#65536", out_ref.tx_id)
            .parse::<OutRef>()
            .is_err()
    );
}

#[test]
fn a_byron_address_gives_its_root_network_and_attributes() {
    let attributes: [(&[u8], _, _); 2] = [
        (&[0xa0], NetworkId::Mainnet, 0),
        (
            &[0xa3, 1, 0x43, 0x42, 0, 0, 2, 0x41, 1, 9, 0x41, 0],
            NetworkId::Testnet,
            3,
        ),
    ];
    for (attributes, network, size) in attributes {
        let address = Address::from_bytes(&byron(attributes)).unwrap();
        assert_eq!(address.to_string().parse().as_ref(), Ok(&address));
        let Address::Byron(byron) = address else {
            panic!("{address:?}")
        };
        assert_eq!((byron.root(), byron.network()), (KeyHash([7; 28]), network));
        assert_eq!(byron.attributes_size(), size);
    }
    assert!(Address::from_bytes(&byron(&[0xa2, 9, 0x40, 8, 0x40])).is_err());
    let mut damaged = byron(&[0xa0]);
    damaged[10] ^= 1;
    assert!(
        Address::from_bytes(&damaged)
            .unwrap_err()
            .to_string()
            .contains("checksum")
    );
}

#[test]
fn a_wrong_address_says_what_is_wrong() {
    let address = Address::from(key("ann"));
    let hrp = bech32::Hrp::parse("addr").unwrap();
    let mislabelled = bech32::encode::<bech32::Bech32>(hrp, &address.to_bytes()).unwrap();
    for (text, cause) in [
        (
            &address.to_string()[..40],
            "a character is wrong or missing",
        ),
        (&mislabelled, "need the prefix addr_test"),
        (&RewardAccount::from(KEY).to_string(), "expected addr1"),
        ("", "too short"),
        ("aéé", "expected addr1"),
        (&"z".repeat(1_000_000), "can be at most 4096"),
    ] {
        let error = text.parse::<Address>().unwrap_err().to_string();
        assert!(error.contains(cause) && error.len() < 300, "{error}");
    }
}
