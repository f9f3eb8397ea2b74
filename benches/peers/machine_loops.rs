//! Programs that spend their time in builtins. Each fits in one transaction's units.

use num_bigint::BigInt;
use plutus_test::machine::Program;

/// The x coordinate of secp256k1's generator, and Ed25519's base point.
const SECP_POINT: &str = "79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798";
const EDWARDS_POINT: &str = "5866666666666666666666666666666666666666666666666666666666666666";

fn call(builtin: &str, arguments: &[&str]) -> String {
    format!("[(builtin {builtin}) {}]", arguments.join(" "))
}

fn int(value: impl std::fmt::Display) -> String {
    format!("(con integer {value})")
}

fn bytes(hex: &str) -> String {
    format!("(con bytestring #{hex})")
}

/// Replaces `x` by `step`, from `start`, while `n` counts down from `rounds`.
fn repeat(rounds: u32, start: &str, step: &str) -> Program {
    let text = format!(
        "(program 1.1.0 [(lam again [again again (con integer {rounds}) {start}])
           (lam again (lam n (lam x (force [(force (builtin ifThenElse))
             [(builtin equalsInteger) n (con integer 0)]
             (delay x)
             (delay [again again [(builtin subtractInteger) n (con integer 1)] {step}])]))))])"
    );
    text.parse().expect("a program")
}

pub(crate) fn loops() -> Vec<(&'static str, Program)> {
    [integers(), cryptography(), structures()].concat()
}

fn integers() -> Vec<(&'static str, Program)> {
    let prime = int((BigInt::from(1) << 255) - 19);
    let reserve = int(1_000_000_000_000_000_u64);
    let product = call("multiplyInteger", &["x", &reserve]);
    let swap = call(
        "divideInteger",
        &[&product, &call("addInteger", &[&reserve, "n"])],
    );
    let square = call("addInteger", &[&call("multiplyInteger", &["x", "x"]), "n"]);
    let power = call(
        "expModInteger",
        &[&call("addInteger", &["x", "n"]), "x", &prime],
    );
    let large = int(BigInt::from(3).pow(160));
    vec![
        ("integers-128", repeat(1000, &reserve, &swap)),
        (
            "integers-256",
            repeat(1000, &large, &call("modInteger", &[&square, &prime])),
        ),
        (
            "factorial",
            repeat(1000, &int(1), &call("multiplyInteger", &["x", "n"])),
        ),
        ("exp-mod", repeat(20, &large, &power)),
    ]
}

/// The signatures are well formed and wrong, which takes all the work of a right one.
fn cryptography() -> Vec<(&'static str, Program)> {
    let digest = bytes(&"5a".repeat(32));
    let chain = |hash| repeat(1000, &digest, &call(hash, &["x"]));
    let verify = |builtin, key: &str, point: &str| {
        let signature = bytes(&format!("{point}{}", "0b".repeat(32)));
        let step = call(builtin, &[&bytes(key), &digest, &signature]);
        repeat(20, "(con bool True)", &step)
    };
    let [g1, g2] = ["G1", "G2"].map(|group| {
        call(
            &format!("bls12_381_{group}_hashToGroup"),
            &[&digest, &digest],
        )
    });
    let scalar = int(BigInt::from(3).pow(160));
    let scaled = call("bls12_381_G1_scalarMul", &[&scalar, &g1]);
    let [left, right] = [&scaled, &g1].map(|point| call("bls12_381_millerLoop", &[point, &g2]));
    let pairing = call("bls12_381_finalVerify", &[&left, &right]);
    let compressed = format!("02{SECP_POINT}");
    vec![
        ("sha2", chain("sha2_256")),
        ("blake2b", chain("blake2b_256")),
        ("keccak", chain("keccak_256")),
        (
            "ed25519",
            verify("verifyEd25519Signature", EDWARDS_POINT, EDWARDS_POINT),
        ),
        (
            "ecdsa",
            verify("verifyEcdsaSecp256k1Signature", &compressed, SECP_POINT),
        ),
        (
            "schnorr",
            verify("verifySchnorrSecp256k1Signature", SECP_POINT, SECP_POINT),
        ),
        ("pairing", repeat(2, "(con bool True)", &pairing)),
    ]
}

fn structures() -> Vec<(&'static str, Program)> {
    let yes = "(con bool True)";
    let word = |number: &str| call("integerToByteString", &[yes, &int(28), number]);
    let number = call("byteStringToInteger", &[yes, &word("x")]);
    let turned = call("rotateByteString", &["x", "n"]);
    let shifted = call("shiftByteString", &["x", &int(-3)]);
    let insert = call("insertCoin", &[&word("n"), &bytes("00"), "n", "x"]);
    vec![
        (
            "conversions",
            repeat(1000, &int(1), &call("addInteger", &[&number, "n"])),
        ),
        (
            "bits",
            repeat(
                1000,
                &bytes(&SECP_POINT.repeat(8)),
                &call("xorByteString", &[yes, &turned, &shifted]),
            ),
        ),
        ("values", repeat(500, "(con value [])", &insert)),
    ]
}
