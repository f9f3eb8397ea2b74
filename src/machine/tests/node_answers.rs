//! The node's answer wherever `uplc` gives another one, or panics.

use super::{params, program, run, run_as, term};
use crate::machine::{Builtin, EvalError, Program};
use crate::types::Budget;
use crate::types::Language::{self, V1, V2, V3};

const TWO_TO_64: &str = "18446744073709551616";

/// The builtin that refuses `term`, which the reference machine must then not claim to check.
#[track_caller]
fn refusal(language: Language, protocol: u32, term: &str) -> Builtin {
    let reference =
        program(term).evaluate_reference(&[], language, &params(protocol), Budget::UNLIMITED);
    assert!(reference.is_err(), "{reference:?}");
    match run_as(language, protocol, term).result {
        Err(EvalError::Builtin { builtin, .. }) => builtin,
        other => panic!("{other:?}"),
    }
}

/// A program around one `Data` constant with exactly this encoding.
fn on_cbor(builtin: &str, cbor: &str) -> Result<Program, crate::machine::MalformedScript> {
    let placeholder = program(&format!("[(builtin {builtin}) (con data (I 0))]"))
        .to_flat()
        .unwrap();
    let cbor = hex::decode(cbor).unwrap();
    Program::from_flat(
        &[
            &placeholder[..placeholder.len() - 4],
            &[cbor.len() as u8],
            &cbor,
            &[0, 1],
        ]
        .concat(),
    )
}

#[test]
fn case_takes_constants_in_every_language_from_protocol_11() {
    let choice = "(case (con bool True) (error) (con integer 1))";
    for language in [V1, V2, V3] {
        assert_eq!(run_as(language, 11, choice).result, Ok(1.into()));
    }
    assert!(matches!(
        run_as(V3, 10, choice).result,
        Err(EvalError::Stuck(_))
    ));
    assert!(
        program(choice)
            .evaluate_reference(&[], V2, &params(11), Budget::UNLIMITED)
            .is_err()
    );
}

#[test]
fn values_exist_in_every_language_from_protocol_11() {
    let lookup = "[(builtin lookupCoin) (con bytestring #aa) (con bytestring #bb) (con value [(#aa, [(#bb, 7)])])]";
    assert_eq!(run_as(V1, 11, lookup).result, Ok(7.into()));
    assert!(matches!(
        run_as(V3, 10, lookup).result,
        Err(EvalError::Malformed(_))
    ));
    assert!(
        program(lookup)
            .evaluate_reference(&[], V1, &params(11), Budget::UNLIMITED)
            .is_err()
    );
}

#[test]
fn arrays_exist_in_every_language_from_protocol_11() {
    let second = "[(force (builtin indexArray)) \
                  [(force (builtin listToArray)) (con (list integer) [4, 5])] (con integer 1)]";
    for language in [V1, V2, V3] {
        let run = run_as(language, 11, second);
        assert_eq!(run.result, Ok(5.into()));
        assert!(run.budget.fits_within(params(11).max_tx_units));
        assert!(matches!(
            run_as(language, 10, second).result,
            Err(EvalError::Malformed(_))
        ));
    }
}

#[test]
fn integers_are_bounded_from_protocol_11() {
    let bound = num_bigint::BigInt::from(1) << 262_143_u32;
    let add = program("(lam x [(builtin addInteger) x (con integer 0)])");
    let accepts = |protocol, number: num_bigint::BigInt| {
        let argument = crate::data::Int::from_big(number).into();
        add.evaluate(&[argument], V2, &params(protocol), Budget::UNLIMITED)
            .result
            .is_ok()
    };
    assert!(accepts(11, &bound - 1) && accepts(11, -&bound) && accepts(10, bound.clone()));
    assert!(!accepts(11, -&bound - 1) && !accepts(11, bound));
}

#[test]
fn byte_strings_scalars_and_shifts_are_bounded_from_protocol_11() {
    let bytes = |len| format!("(con bytestring #{})", "00".repeat(len));
    let write = |len| {
        format!(
            "[(builtin writeBits) {} (con (list integer) [0]) (con bool True)]",
            bytes(len)
        )
    };
    let hash = |len| format!("[(builtin sha2_256) {}]", bytes(len));
    let point = "[(builtin bls12_381_G1_hashToGroup) (con bytestring #) (con bytestring #)]";
    let scalar = num_bigint::BigInt::from(1) << 4095;
    let scale = format!("[(builtin bls12_381_G1_scalarMul) (con integer {scalar}) {point}]");
    let shift = format!(
        "[(builtin shiftByteString) {} (con integer {TWO_TO_64})]",
        bytes(1)
    );
    assert!(run(&hash(65_536)).result.is_ok() && run(&write(4096)).result.is_ok());
    for (term, builtin) in [
        (hash(65_537), Builtin::Sha2_256),
        (write(4097), Builtin::WriteBits),
        (scale, Builtin::BlsG1ScalarMul),
        (shift, Builtin::ShiftByteString),
    ] {
        assert_eq!(refusal(V2, 11, &term), builtin);
        assert!(run_as(V3, 10, &term).result.is_ok(), "{builtin}");
    }
}

#[test]
fn constr_data_takes_any_index_before_protocol_11() {
    let written = |index: &str| {
        format!(
            "[(builtin serialiseData) [(builtin constrData) (con integer {index}) (con (list data) [])]]"
        )
    };
    assert_eq!(
        run_as(V3, 10, &written("-1")).result,
        Ok(term("(con bytestring #d866822080)"))
    );
    let wide = term("(con bytestring #d86682c24901000000000000000080)");
    assert_eq!(run_as(V3, 10, &written(TWO_TO_64)).result, Ok(wide));
    assert_eq!(refusal(V3, 11, &written("-1")), Builtin::ConstrData);
}

#[test]
fn slices_and_indices_must_fit_64_signed_bits() {
    for number in ["9223372036854775808", TWO_TO_64, &"9".repeat(50)] {
        let slice = format!(
            "[(builtin sliceByteString) (con integer {number}) (con integer 1) (con bytestring #00)]"
        );
        assert_eq!(refusal(V1, 9, &slice), Builtin::SliceByteString);
        let index =
            format!("[(builtin indexByteString) (con bytestring #00) (con integer {number})]");
        assert_eq!(refusal(V1, 9, &index), Builtin::IndexByteString);
    }
}

#[test]
fn lists_of_the_wrong_type_are_refused() {
    let write = "[(builtin writeBits) (con bytestring #00) (con integer 0) (con bool True)]";
    assert_eq!(refusal(V3, 11, write), Builtin::WriteBits);
    let sum =
        "[(builtin bls12_381_G2_multiScalarMul) (con (list integer) []) (con (list bool) [])]";
    assert_eq!(refusal(V3, 11, sum), Builtin::BlsG2MultiScalarMul);
}

#[test]
fn an_uncompressed_ecdsa_key_is_refused() {
    let generator = "0479be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798\
                     483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8";
    let [message, signature] = [32, 64].map(|len| "01".repeat(len));
    let verify = format!(
        "[(builtin verifyEcdsaSecp256k1Signature) (con bytestring #{generator}) \
         (con bytestring #{message}) (con bytestring #{signature})]"
    );
    assert_eq!(
        refusal(V3, 11, &verify),
        Builtin::VerifyEcdsaSecp256k1Signature
    );
}

#[test]
fn a_free_variable_fails_even_in_dead_code_except_inside_constr_and_case() {
    let run = |flat: &str| {
        let program = Program::from_flat(&hex::decode(flat).unwrap()).unwrap();
        program
            .evaluate(&[], V3, &params(11), Budget::UNLIMITED)
            .result
    };
    // (delay free), (constr 0 (delay free)) and (constr 0 free)
    assert!(matches!(run("010100100101"), Err(EvalError::Unrunnable(_))));
    assert!(run("01010080088009").is_ok());
    assert!(matches!(run("01010080080081"), Err(EvalError::Stuck(_))));
}

#[test]
fn neighbouring_negative_bignums_differ() {
    let equal = format!(
        "[(builtin equalsData) (con data (I -{TWO_TO_64})) (con data (I -18446744073709551617))]"
    );
    assert_eq!(run(&equal).result, Ok(false.into()));
}

#[test]
fn serialise_data_forgets_how_its_argument_was_written() {
    for (written, canonical) in [
        ("d866820080", "d87980"),
        ("d8669f0080ff", "d87980"),
        ("c2420001", "01"),
        ("8101", "9f01ff"),
        ("82d8669f0080ff02", "9fd8798002ff"),
        ("0102", "01"),
        ("9f829f01ff02ffff", "9f9f9f01ff02ffff"),
    ] {
        let program = on_cbor("serialiseData", written).unwrap();
        let run = program.evaluate(&[], V3, &params(11), Budget::UNLIMITED);
        assert_eq!(
            hex::encode(run.result.unwrap().as_bytes().unwrap()),
            canonical
        );
        assert!(hex::encode(program.to_flat().unwrap()).contains(written));
        assert!(
            program
                .evaluate_reference(&[], V3, &params(11), Budget::UNLIMITED)
                .is_err()
        );
    }
}

#[test]
fn a_data_constant_has_no_chunk_over_64_bytes() {
    assert!(on_cbor("unBData", &format!("5840{}", "00".repeat(64))).is_ok());
    assert!(on_cbor("unBData", &format!("5841{}", "00".repeat(65))).is_err());
}

#[test]
fn a_result_is_substituted_inside_constr_and_case() {
    let result = run("[(lam x (delay (case (constr 0 x) x))) (con integer 1)]").result;
    assert_eq!(
        result,
        Ok(term(
            "(delay (case (constr 0 (con integer 1)) (con integer 1)))"
        ))
    );
}

#[test]
fn no_builtin_panics_on_any_mix_of_arguments() {
    let samples = [
        "(con integer -1)",
        "(con integer 0)",
        "(con integer 9)",
        "(con integer 18446744073709551616)",
        "(con bytestring #)",
        "(con bytestring #ff00)",
        "(con bool True)",
        "(con (list integer) [-1, 99])",
        "(con data (Map [(B #, I 0)]))",
        "(lam x x)",
    ];
    let (params, limit) = (
        params(11),
        Budget {
            cpu: 10_000_000_000,
            mem: 10_000_000,
        },
    );
    for &builtin in Builtin::ALL.iter().filter(|builtin| builtin.arity() <= 3) {
        let head = (0..builtin.forces()).fold(format!("(builtin {builtin})"), |inner, _| {
            format!("(force {inner})")
        });
        for mix in 0..samples.len().pow(builtin.arity() as u32) {
            let arguments: Vec<_> = (0..builtin.arity())
                .map(|place| samples[mix / samples.len().pow(place as u32) % samples.len()])
                .collect();
            let run = program(&format!("[{head} {}]", arguments.join(" "))).evaluate(
                &[],
                V3,
                &params,
                limit,
            );
            assert!(matches!(
                run.result,
                Ok(_) | Err(EvalError::Builtin { .. } | EvalError::BudgetExhausted { .. })
            ));
        }
    }
}
