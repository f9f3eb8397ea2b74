//! Programs, from flat and from text, and their evaluation.

use std::sync::LazyLock;

use plutus_test::machine::Term;
use plutus_test::prelude::*;

use super::accepted;
use crate::contracts::{MARKETPLACE, listing};

pub(super) const LIMIT: Budget = Budget {
    cpu: 200_000_000,
    mem: 200_000,
};

const TERMS: [&str; 14] = [
    "[(lam f [f f]) (lam f [f f])]",
    "(case (constr 1 (con integer -7) (con bool True)) (error) (lam a (lam b (case b a (delay a)))))",
    r#"(force [(force (builtin trace)) [(builtin appendString) (con string "a\n\955") (con string "")] (delay (con unit ()))])"#,
    "[(builtin expModInteger) [(builtin divideInteger) (con integer 99) (con integer -2)] (con integer -1) (con integer 7)]",
    "[(builtin sliceByteString) (con integer 1) (con integer 2) [(builtin integerToByteString) (con bool False) (con integer 4) (con integer 258)]]",
    "[(builtin shiftByteString) [(builtin writeBits) [(builtin replicateByte) (con integer 3) (con integer 255)] (con (list integer) [0, 9]) (con bool False)] (con integer -3)]",
    "[(builtin indexByteString) [(builtin rotateByteString) [(builtin blake2b_256) (con bytestring #00ff)] (con integer 5)] (con integer 31)]",
    "[(force (builtin indexArray)) [(force (builtin listToArray)) [(force (builtin dropList)) (con integer 1) (con (list (pair integer bytestring)) [(1, #), (2, #ab)])]] (con integer 0)]",
    "[(builtin serialiseData) [(builtin constrData) (con integer 3) (con (list data) [I 1, B #00, Map [(List [], Constr 0 [])]])]]",
    "[(builtin valueData) [(builtin scaleValue) (con integer 2) [(builtin insertCoin) (con bytestring #aa) (con bytestring #) (con integer 5) (con value [(#aa, [(#bb, 1)])])]]]",
    "[(builtin bls12_381_G1_compress) [(builtin bls12_381_G1_hashToGroup) (con bytestring #01) (con bytestring #02)]]",
    "[(builtin verifyEcdsaSecp256k1Signature) [(builtin replicateByte) (con integer 33) (con integer 2)] [(builtin sha2_256) (con bytestring #)] [(builtin replicateByte) (con integer 64) (con integer 1)]]",
    "(lam d (case [(force (force (builtin sndPair))) [(builtin unConstrData) d]] (lam x (lam xs [(force (builtin mkCons)) x xs])) (con (array unit) [()])))",
    "[(lam f [f f (con integer 3)]) (lam f (lam n [f f [(builtin multiplyInteger) n n]]))]",
];

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let mut programs: Vec<Program> = (TERMS.iter())
        .map(|term| format!("(program 1.1.0 {term})").parse().unwrap())
        .collect();
    let ticket = MARKETPLACE.validator("ticket").unapplied_script().unwrap();
    programs.push(Program::of(&ticket).unwrap());
    for file in ["fixtures/gcd.json", "legacy/signed_spend_v2.uplc"] {
        programs.push(Program::load(format!("tests/contracts/{file}")).unwrap());
    }
    programs.iter().flat_map(forms).collect()
}

pub(super) fn forms(program: &Program) -> [Vec<u8>; 2] {
    [program.to_flat().unwrap(), program.to_string().into()]
}

pub(super) fn read(bytes: &[u8]) -> Option<Program> {
    let from_text = || accepted(str::from_utf8(bytes).ok()?.parse());
    accepted(Program::from_flat(bytes)).or_else(from_text)
}

pub(crate) fn run(bytes: &[u8]) -> bool {
    static PARAMS: LazyLock<Params> = LazyLock::new(Params::mainnet);
    static ARGUMENTS: LazyLock<[Term; 2]> =
        LazyLock::new(|| [listing().to_data().into(), Data::int(18).into()]);

    let Some(program) = read(bytes) else {
        return false;
    };
    let text = program.to_string();
    // Neither form holds every program: flat has no `Constr -1`, and text no unbound variable.
    let reread = program.to_flat().and_then(|flat| Program::from_flat(&flat));
    for again in [reread, text.parse()].into_iter().filter_map(accepted) {
        assert_eq!(again.to_string(), text);
    }
    for (language, count) in [(Language::V3, 0), (Language::V3, 1), (Language::V2, 2)] {
        let run = program.evaluate(&ARGUMENTS[..count], language, &PARAMS, LIMIT);
        if let Some(result) = accepted(run.result) {
            assert!(run.budget.fits_within(LIMIT));
            assert!(result.to_string().len() < 2 << 20);
        }
    }
    true
}
