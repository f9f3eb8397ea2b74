//! Generated programs under perturbed cost models, against `uplc` and between our two compilations.

use super::generate::Generator;
use super::{program, term, with_costs};
use crate::machine::{Event, Program};
use crate::types::{Budget, Language, Params};

/// The positions of the costs of steps that every language has, the start-up cost left out.
const STEP_COSTS: [usize; 7] = [17, 19, 21, 23, 25, 27, 31];

fn perturbed(generator: &mut Generator, language: Language, protocol: u32) -> Params {
    let style = generator.below(3);
    with_costs(language, protocol, |values| {
        let step = (values[STEP_COSTS[0]], values[STEP_COSTS[0] + 1]);
        for position in 0..values.len().saturating_sub(1) {
            // Style 1 keeps the steps alike, so that batched code runs.
            let is_step = |at: usize| (values[at], values[at + 1]) == step;
            let spared = style == 1 && (is_step(position) || position > 0 && is_step(position - 1));
            if style > 0 && !spared {
                values[position] += generator.below(50) as i64;
            }
        }
    })
}

#[test]
fn generated_programs_run_as_on_uplc() {
    let cases = std::env::var("PROPTEST_CASES").map_or(600, |cases| cases.parse().unwrap());
    let (mut succeeded, mut failed) = (0, 0);
    for seed in 0..cases {
        let mut generator = Generator::new(seed);
        let language = generator.pick(&[Language::V1, Language::V2, Language::V3, Language::V3]);
        let protocol = generator.pick(&[9, 10, 11, 11]);
        generator.sums = language == Language::V3 || protocol == 11;
        generator.constant_cases = language == Language::V3 && protocol == 11;
        let params = perturbed(&mut generator, language, protocol);
        let (kind, depth) = (generator.kind(2), 2 + generator.below(5));
        let body = generator.term(&kind, depth);
        let (program, arguments) = match generator.below(3) {
            0 => (
                program(&format!("(lam ignored {body})")),
                vec![term(&format!("(con data ({}))", generator.data(2)))],
            ),
            _ => (program(&body), Vec::new()),
        };
        let limit = match generator.below(8) {
            0 => Budget {
                cpu: 1 << 40,
                mem: generator.below(40_000) as u64,
            },
            _ => Budget {
                cpu: 10_000_000_000,
                mem: 2_000_000,
            },
        };
        let context = format!("seed {seed}, {language} at {protocol}: {program}");

        let ours = program.evaluate(&arguments, language, &params, limit);
        let stepped = program.observe(&arguments, language, &params, limit, &mut |run| {
            let total: Budget = run.events.iter().map(Event::cost).sum();
            assert_eq!(total, run.evaluation.budget, "{context}");
        });
        assert_eq!(ours, stepped, "{context}");
        let reread = Program::from_flat(&program.to_flat().unwrap()).unwrap();
        assert_eq!(reread.to_string(), program.to_string());
        if let Ok(reference) = program.evaluate_reference(&arguments, language, &params, limit) {
            assert_eq!(ours.difference(&reference), None, "{context}");
            *if ours.result.is_ok() {
                &mut succeeded
            } else {
                &mut failed
            } += 1;
        }
    }
    assert!(
        succeeded > cases / 2 && failed > cases / 20,
        "{succeeded} and {failed} of {cases} were compared"
    );
}

#[test]
fn a_difference_in_result_units_or_traces_is_noticed() {
    let base = super::run(r#"[(force (builtin trace)) (con string "a") (con integer 1)]"#);
    let mut others = [base.clone(), base.clone(), base.clone(), base.clone()];
    others[0].result = Ok(2.into());
    others[1].result = Err(crate::machine::EvalError::ErrorTerm);
    others[2].budget.mem += 1;
    others[3].traces.clear();
    assert_eq!(base.difference(&base), None);
    assert!(others.iter().all(|other| base.difference(other).is_some()));
}

/// Says whether the run succeeded.
#[track_caller]
fn runs_as_on_uplc(text: &str, protocol: u32) -> bool {
    let (program, params) = (program(text), super::params(protocol));
    let limit = params.max_tx_units;
    let ours = program.evaluate(&[], Language::V3, &params, limit);
    let reference = program.evaluate_reference(&[], Language::V3, &params, limit);
    assert_eq!(ours.difference(&reference.unwrap()), None, "{text}");
    ours.result.is_ok()
}

/// A term that computes a `Value` from few names, so that its parts often meet and cancel.
fn value(generator: &mut Generator, depth: usize) -> String {
    if depth == 0 {
        return "(con value [])".into();
    }
    let amount = match generator.below(30) {
        0 => generator.pick(&[i128::MAX, i128::MIN, 1 << 64]),
        _ => generator.pick(&[-1, 0, 1, 1, 2]),
    };
    let inner = value(generator, depth - 1);
    match generator.below(8) {
        0 => format!("[(builtin scaleValue) (con integer {amount}) {inner}]"),
        1 => format!("[(builtin unValueData) [(builtin valueData) {inner}]]"),
        2 => format!(
            "[(builtin unionValue) {} {inner}]",
            value(generator, depth / 2)
        ),
        _ => {
            let coin = coin(generator);
            format!("[(builtin insertCoin) {coin} (con integer {amount}) {inner}]")
        }
    }
}

fn coin(generator: &mut Generator) -> String {
    let mut name = || match generator.below(60) {
        0 => "00".repeat(33),
        1 => "00".repeat(32),
        _ => generator.pick(&["", "00", "0001", "01"]).into(),
    };
    format!("(con bytestring #{}) (con bytestring #{})", name(), name())
}

#[test]
fn values_are_computed_and_priced_as_on_uplc() {
    let succeeded = (0..200).filter(|&seed| {
        let generator = &mut Generator::new(seed);
        let whole = value(generator, 14);
        let text = match generator.below(4) {
            0 => format!("[(builtin lookupCoin) {} {whole}]", coin(generator)),
            1 => format!("[(builtin valueContains) {whole} {}]", value(generator, 2)),
            _ => whole,
        };
        runs_as_on_uplc(&text, 11)
    });
    assert!((60..190).contains(&succeeded.count()));
}

#[test]
fn shifts_and_rotations_are_as_on_uplc() {
    let wide = [
        i64::MAX.into(),
        i64::MIN.into(),
        3 << 70,
        -(5 << 70) - 1_i128,
    ];
    for builtin in ["shiftByteString", "rotateByteString"] {
        for bytes in ["", "c5", "9d03e6"] {
            for amount in [0, 1, 7, 8, 9, 23, 24, 25].into_iter().chain(wide) {
                for amount in [amount, -amount] {
                    let arguments = format!("(con bytestring #{bytes}) (con integer {amount})");
                    assert!(runs_as_on_uplc(
                        &format!("[(builtin {builtin}) {arguments}]"),
                        10
                    ));
                }
            }
        }
    }
}
