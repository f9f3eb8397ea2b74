//! Keys, signatures and points at the edges of what the node's libraries take.

use num_bigint::BigUint;

use super::run;
use crate::machine::EvalError;

const SECP_ORDER: &str = "fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141";
/// The generator's x coordinate. Its y is even.
const SECP_X: &str = "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798";

/// The answer, or `None` if the builtin fails.
fn verify(scheme: &str, key: &str, message: &str, signature: &str) -> Option<bool> {
    let arguments = [key, message, signature].map(|hex| format!("(con bytestring #{hex})"));
    let call = format!(
        "[(builtin verify{scheme}Signature) {}]",
        arguments.join(" ")
    );
    match run(&call).result {
        Ok(answer) => Some(answer.as_bool().unwrap()),
        Err(EvalError::Builtin { .. }) => None,
        Err(other) => panic!("{other}"),
    }
}

fn number(hex: &str) -> BigUint {
    BigUint::parse_bytes(hex.as_bytes(), 16).unwrap()
}

#[test]
fn ed25519_is_as_strict_as_libsodium() {
    use ed25519_dalek::{Signer, SigningKey};
    let check = |key: &[u8], signature: &[u8]| {
        verify("Ed25519", &hex::encode(key), "", &hex::encode(signature))
    };
    let signer = SigningKey::from_bytes(&[7; 32]);
    let (key, signature) = (
        signer.verifying_key().to_bytes(),
        signer.sign(b"").to_bytes(),
    );
    assert_eq!(check(&key, &signature), Some(true));
    assert_eq!(check(&key[1..], &signature), None);
    assert_eq!(check(&key, &signature[1..]), None);

    let order = (BigUint::from(1u8) << 252) + number("14def9dea2f79cd65812631a5cf5d3ed");
    let unreduced: BigUint = BigUint::from_bytes_le(&signature[32..]) + order;
    let unreduced = [&signature[..32], &unreduced.to_bytes_le()].concat();
    assert_eq!(check(&key, &unreduced), Some(false));

    // With the neutral point as the key, R = B and S = 1 satisfy the equation for any message.
    let small = |first: u8| [&[first][..], &[0; 31]].concat();
    let forged = [&[0x58][..], &[0x66; 31], &small(1)].concat();
    let neutral_plus_prime = [&[0xee][..], &[0xff; 30], &[0x7f]].concat();
    assert_eq!(check(&small(1), &forged), Some(false));
    assert_eq!(check(&neutral_plus_prime, &forged), Some(false));
    // A key that is no point is a wrong signature, not a failure.
    assert_eq!(check(&small(2), &signature), Some(false));
}

#[test]
fn ecdsa_refuses_high_and_zero_scalars_and_fails_on_overflow() {
    // With 1 as both the secret key and the nonce, s is the message plus r.
    let (key, order, r) = (format!("02{SECP_X}"), number(SECP_ORDER), number(SECP_X));
    let check = |key: &str, message: u8, r: &BigUint, s: &BigUint| {
        let (message, signature) = (format!("{message:064x}"), format!("{r:064x}{s:064x}"));
        verify("EcdsaSecp256k1", key, &message, &signature)
    };
    let s = &r + 5u8;
    assert_eq!(check(&key, 5, &r, &s), Some(true));
    assert_eq!(check(&key, 0, &r, &r), Some(true));
    assert_eq!(check(&key, 5, &r, &(&order - &s)), Some(false));
    assert_eq!(check(&key, 5, &r, &BigUint::ZERO), Some(false));
    assert_eq!(check(&key, 5, &BigUint::ZERO, &s), Some(false));
    assert_eq!(check(&key, 5, &r, &order), None);
    assert_eq!(check(&key, 5, &order, &s), None);
    assert_eq!(check(&format!("02{:064x}", 5), 5, &r, &s), None);
    assert_eq!(
        verify("EcdsaSecp256k1", &key, "05", &SECP_X.repeat(2)),
        None
    );
}

#[test]
fn schnorr_takes_any_message_and_fails_only_on_a_bad_key_or_length() {
    use cryptoxide::hashing::sha256;
    let (tag, point) = (sha256(b"BIP0340/challenge"), hex::decode(SECP_X).unwrap());
    for message in [&[][..], &[9; 32], &[9; 100]] {
        // With 1 as both the secret key and the nonce, s is the challenge plus 1.
        let challenge = sha256(&[&tag[..], &tag, &point, &point, message].concat());
        let s = (BigUint::from_bytes_be(&challenge) + 1u8) % number(SECP_ORDER);
        let check = |key: &str, signature: &str| {
            verify("SchnorrSecp256k1", key, &hex::encode(message), signature)
        };
        let signature = format!("{SECP_X}{s:064x}");
        assert_eq!(check(SECP_X, &signature), Some(true));
        assert_eq!(check(SECP_X, &format!("{SECP_X}{SECP_ORDER}")), Some(false));
        assert_eq!(check(SECP_X, &"ff".repeat(64)), Some(false));
        assert_eq!(check(SECP_X, &signature[2..]), None);
        assert_eq!(check(&format!("{:064x}", 5), &signature), None);
    }
}

#[test]
fn a_sum_of_multiples_takes_zeros_and_checks_even_unused_scalars() {
    for (group, len) in [("G1", 48), ("G2", 96)] {
        let call = |name: &str, arguments: &str| {
            format!("[(builtin bls12_381_{group}_{name}) {arguments}]")
        };
        let point = call("hashToGroup", "(con bytestring #) (con bytestring #)");
        let neutral = format!("(con bytestring #c0{})", "00".repeat(len - 1));
        let neutral = call("uncompress", &neutral);
        let points = [&point, &neutral, &point].iter().fold(
            format!("(con (list bls12_381_{group}_element) [])"),
            |rest, first| format!("[(force (builtin mkCons)) {first} {rest}]"),
        );
        let sum = |scalars: &str| {
            let arguments = format!("(con (list integer) [{scalars}]) {points}");
            run(&call("multiScalarMul", &arguments)).result
        };
        let bound = BigUint::from(1u8) << 4095;
        assert_eq!(sum("0, 5, 0"), run(&neutral).result);
        assert_eq!(sum("3, 5, -3"), run(&neutral).result);
        assert_eq!(sum(&format!("2, 5, -1, -{bound}")), run(&point).result);
        assert!(sum(&format!("2, 5, -1, {bound}")).is_err());
        // The neutral point has one encoding.
        for head in ["e0", "40", "c1"] {
            let bytes = format!("(con bytestring #{head}{})", "00".repeat(len - 1));
            assert!(run(&call("uncompress", &bytes)).result.is_err());
        }
    }
}
