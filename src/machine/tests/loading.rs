//! What the node accepts as a script, and how scripts are run and given parameters.

use super::generate::Generator;
use super::{params, program, run_as, term};
use crate::data::Data;
use crate::machine::{
    EvalError, Program, ScriptCall, apply_parameters, can_trace, check_well_formed, run_reference,
    run_scripts,
};
use crate::types::Language::{self, V1, V2, V3};
use crate::types::{Budget, Script};

fn script(language: Language, term: &str) -> Script {
    program(term).to_script(language).unwrap()
}

fn call(script: Script, leading: &[Data]) -> ScriptCall {
    let (tx_info, rest) = (Data::bytes("tx"), vec![Data::int(9)]);
    ScriptCall {
        script,
        leading: leading.to_vec(),
        tx_info,
        rest,
        limit: params(11).max_tx_units,
    }
}

#[test]
fn a_builtin_must_be_available_even_in_dead_code() {
    for (builtin, since) in [
        ("mkNilPairData", [9, 9, 9]),
        ("serialiseData", [11, 9, 9]),
        ("integerToByteString", [11, 10, 9]),
        ("keccak_256", [11, 11, 9]),
        ("ripemd_160", [11, 11, 10]),
        ("expModInteger", [11, 11, 11]),
    ] {
        for (&language, since) in Language::ALL.iter().zip(since) {
            let script = script(language, &format!("(delay (builtin {builtin}))"));
            for protocol in 9..=11 {
                assert_eq!(
                    check_well_formed(&script, protocol).is_ok(),
                    protocol >= since,
                    "{builtin} {language}"
                );
            }
        }
    }
}

#[test]
fn only_v3_refuses_bytes_after_the_script() {
    let padded = [script(V3, "(error)").as_bytes(), &[0]].concat();
    assert_eq!(
        check_well_formed(&Script::plutus(V2, padded.clone()), 11),
        Ok(())
    );
    let refusal = check_well_formed(&Script::plutus(V3, padded), 11).unwrap_err();
    assert_eq!(refusal.to_string(), "1 bytes follow the script");
    assert!(
        Program::from_flat(&[program("(error)").to_flat().unwrap(), vec![1]].concat()).is_err()
    );
}

#[test]
fn types_and_constructors_are_limited_from_protocol_11() {
    let list = |depth| {
        format!(
            "(con {}unit{} [])",
            "(list ".repeat(depth),
            ")".repeat(depth)
        )
    };
    let constr = |fields| format!("(constr 0{})", " (error)".repeat(fields));
    for (fits, too_large) in [(list(15), list(16)), (constr(1024), constr(1025))] {
        assert_eq!(check_well_formed(&script(V3, &fits), 11), Ok(()));
        assert_eq!(check_well_formed(&script(V3, &too_large), 10), Ok(()));
        assert!(check_well_formed(&script(V3, &too_large), 11).is_err());
    }
}

#[test]
fn a_version_that_is_too_new_fails_in_phase_2() {
    assert_eq!(check_well_formed(&script(V2, "(constr 0)"), 10), Ok(()));
    assert!(matches!(
        run_as(V2, 10, "(constr 0)").result,
        Err(EvalError::Unrunnable(_))
    ));
    assert!(run_as(V2, 11, "(constr 0)").result.is_ok());
}

#[test]
fn v3_must_return_unit_and_older_scripts_anything() {
    let calls = [
        call(script(V3, "(lam context (con unit ()))"), &[]),
        call(script(V3, "(lam context (con bool True))"), &[]),
        call(
            script(V2, "(lam redeemer (lam context context))"),
            &[Data::unit()],
        ),
        call(
            script(V1, "(lam datum (lam redeemer (lam context (error))))"),
            &[Data::unit()],
        ),
    ];
    let runs = run_scripts(&calls, &params(11));
    assert_eq!(runs[0].result, Ok(().into()));
    assert_eq!(
        runs[1].result,
        Err(EvalError::NotUnit {
            result: "(con bool True)".into()
        })
    );
    assert_eq!(
        runs[2].result,
        Ok(term("(con data (Constr 0 [B #7478, I 9]))"))
    );
    assert!(runs[3].result.as_ref().unwrap().is_function());
    for (call, run) in calls.iter().zip(&runs) {
        assert_eq!(&run_reference(call, &params(11)).unwrap(), run);
    }
}

#[test]
fn parameters_are_applied_as_constants_and_cost_as_much() {
    let body = "(lam a (lam b (lam context [(force (builtin trace)) (con string \"\") b])))";
    let once = apply_parameters(&script(V2, body), &[Data::int(1)]).unwrap();
    let twice = apply_parameters(&once, &[Data::list([Data::int(2)])]).unwrap();
    let by_hand = program(&format!(
        "[{body} (con data (I 1)) (con data (List [I 2]))]"
    ));
    assert_eq!(twice, by_hand.to_script(V2).unwrap());
    assert_eq!(
        Program::of(&twice).unwrap().to_string(),
        by_hand.to_string()
    );
    let call = call(twice, &[]);
    assert_eq!(
        run_scripts(std::slice::from_ref(&call), &params(11)),
        [call.observe(&by_hand, &params(11), &mut |_| {})]
    );
    assert!(can_trace(&call.script) && !can_trace(&script(V2, "(error)")));
}

#[test]
fn any_closed_term_can_be_an_argument() {
    let head = program("(lam f (lam items [f [(force (builtin headList)) items]]))");
    let arguments = [
        term("(lam x [(builtin addInteger) x x])"),
        term("(con (list integer) [4, 5])"),
    ];
    assert_eq!(
        head.evaluate(&arguments, V3, &params(11), Budget::UNLIMITED)
            .result,
        Ok(8.into())
    );
}

#[test]
fn threads_share_a_program_while_it_is_compiled() {
    let mut generator = Generator::new(3);
    generator.sums = true;
    for _ in 0..20 {
        let kind = generator.kind(0);
        let text = generator.term(&kind, 6);
        let run =
            |program: &Program| program.evaluate(&[], V3, &params(11), params(11).max_tx_units);
        let (expected, shared) = (run(&program(&text)), program(&text));
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| assert_eq!(run(&shared), expected));
            }
        });
    }
}

#[test]
fn damaged_flat_and_text_are_refused_or_run() {
    let (params, limit) = (
        params(11),
        Budget {
            cpu: 100_000_000,
            mem: 200_000,
        },
    );
    let mut runs = 0;
    for seed in 0..60 {
        let mut generator = Generator::new(seed);
        (generator.sums, generator.constant_cases) = (true, true);
        let kind = generator.kind(2);
        let original = program(&generator.term(&kind, 4));
        let (flat, text) = (original.to_flat().unwrap(), original.to_string());
        for _ in 0..20 {
            let (mut flat, mut text) = (flat.clone(), text.clone());
            assert!(Program::from_flat(&flat[..generator.below(flat.len())]).is_err());
            let position = generator.below(flat.len());
            flat[position] ^= 1 << generator.below(8);
            text.remove(text.floor_char_boundary(generator.below(text.len())));
            for damaged in [Program::from_flat(&flat), text.parse()]
                .into_iter()
                .flatten()
            {
                let stepped = damaged.observe(&[], V3, &params, limit, &mut |_| runs += 1);
                assert_eq!(
                    damaged.evaluate(&[], V3, &params, limit),
                    stepped,
                    "{damaged}"
                );
            }
        }
    }
    assert!(runs > 200, "{runs}");
}

#[test]
fn a_mistake_in_text_is_located() {
    let error = |text: &str| text.parse::<Program>().unwrap_err().to_string();
    assert_eq!(
        error("\u{feff}(program 1.0.0 -- a comment\r\n  (builtin addIntegers))"),
        "line 2, column 12: expected a builtin, found `addIntegers))`"
    );
    assert_eq!(
        error("(program 1.0.0 (lam x y))"),
        "line 1, column 24: `y` is not bound"
    );
}

#[test]
fn strings_survive_printing() {
    let awkward = crate::machine::Term::string("\"\\\n\u{1}2\u{7f}é\u{1f600}");
    assert_eq!(term(&awkward.to_string()), awkward);
}

#[test]
fn a_version_is_three_numbers_of_any_size() {
    // The constant unit, after the major version and two zeros.
    let with_major = |major: &[u8]| {
        let program = Program::from_flat(&[major, &[0, 0, 0x49, 0x81]].concat()).unwrap();
        let run = program.evaluate(&[], V3, &params(11), Budget::UNLIMITED);
        run.result
    };
    let padded_one = [&[0x81][..], &[0x80; 12], &[0]].concat();
    assert_eq!(with_major(&padded_one), Ok(().into()));
    let huge = [&[0x81][..], &[0x80; 12], &[1]].concat();
    assert!(matches!(with_major(&huge), Err(EvalError::Unrunnable(_))));
}

#[test]
fn constr_and_case_need_version_1_1() {
    for text in ["(constr 0)", "(case (error))"] {
        let mut flat = program(text).to_flat().unwrap();
        assert!(Program::from_flat(&flat).is_ok());
        flat[1] = 0;
        assert!(Program::from_flat(&flat).is_err());
    }
}

#[test]
fn a_huge_integer_is_neither_read_from_digits_nor_written_as_them() {
    let text = format!("(program 1.0.0 (con integer {}))", "9".repeat(200_001));
    let refusal = text.parse::<Program>().unwrap_err().to_string();
    assert!(refusal.ends_with("an integer may have up to 200000 digits"));
    let huge = crate::data::Int::from_big(num_bigint::BigInt::from(1) << 1_000_000);
    let shown = crate::machine::Term::from(huge).to_string();
    assert_eq!(shown, "(con integer …");
}
