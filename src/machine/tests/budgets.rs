//! Units at the edges: the limit, failed runs, and odd cost models.

use super::{params, program, run, with_costs};
use crate::machine::EvalError;
use crate::types::Budget;
use crate::types::Language::V3;

/// `inner` after this many pairs of a force and a delay.
fn after_steps(pairs: usize, inner: &str) -> String {
    format!(
        "{}{inner}{}",
        "(force (delay ".repeat(pairs),
        "))".repeat(pairs)
    )
}

#[test]
fn a_run_fits_its_own_units_and_not_one_less() {
    let sum = program(&after_steps(
        150,
        "[(builtin addInteger) (con integer 1) (con integer 2)]",
    ));
    let within = |limit| sum.evaluate(&[], V3, &params(11), limit);
    let exact = within(Budget::UNLIMITED).budget;
    assert_eq!(exact.mem, 100 + 305 * 100 + 2);
    assert_eq!(within(exact).result, Ok(3.into()));
    for limit in [
        Budget {
            cpu: exact.cpu - 1,
            ..exact
        },
        Budget {
            mem: exact.mem - 1,
            ..exact
        },
    ] {
        assert_eq!(
            within(limit).result,
            Err(EvalError::BudgetExhausted { limit })
        );
    }
}

#[test]
fn a_failed_run_pays_only_for_whole_batches_of_steps() {
    assert_eq!(run(&after_steps(99, "(force (error))")).budget.mem, 100);
    assert_eq!(
        run(&after_steps(100, "(error)")).budget.mem,
        100 + 200 * 100
    );
}

#[test]
fn a_builtin_is_charged_only_if_its_arguments_have_the_right_types() {
    assert_eq!(run("[(builtin unIData) (con integer 1)]").budget.mem, 100);
    let refused = run("[(builtin unIData) (con data (B #01))]");
    assert_eq!(refused.budget.mem, 132);
    let message = refused.result.unwrap_err().to_string();
    assert_eq!(
        message,
        "unIData failed: expected an integer, found (con data (B #01))"
    );
}

#[test]
fn a_missing_parameter_makes_its_builtin_unaffordable() {
    let short = with_costs(V3, 11, |values| values.truncate(251));
    let run = |term| {
        program(term)
            .evaluate(&[], V3, &short, short.max_tx_units)
            .result
    };
    assert!(run("[(builtin blake2b_224) (con bytestring #)]").is_ok());
    assert!(matches!(
        run("[(builtin ripemd_160) (con bytestring #)]"),
        Err(EvalError::BudgetExhausted { .. })
    ));
}

#[test]
fn an_endless_loop_ends_with_its_budget() {
    let limit = params(11).max_tx_units;
    let run = program("[(lam x [x x]) (lam x [x x])]").evaluate(&[], V3, &params(11), limit);
    assert_eq!(run.result, Err(EvalError::BudgetExhausted { limit }));
    assert!(!run.budget.fits_within(limit));
}

#[test]
fn traces_keep_their_order_between_arguments_and_bodies() {
    let trace = |text: &str, value: &str| {
        format!("[(force (builtin trace)) (con string \"{text}\") {value}]")
    };
    let (function, argument) = (
        format!("(lam a {})", trace("body", "(lam b b)")),
        trace("argument", "(con unit ())"),
    );
    assert_eq!(
        run(&format!(
            "[(lam f [f (con unit ()) {argument}]) {function}]"
        ))
        .traces,
        ["body", "argument"]
    );
}

#[test]
fn a_missing_cost_model_gives_no_verdict() {
    let mut params = params(11);
    params.cost_models.set(V3, None);
    let run = program("(con unit ())").evaluate(&[], V3, &params, Budget::UNLIMITED);
    assert!(matches!(run.result, Err(EvalError::Undecided(_))));
}

#[test]
fn extra_parameters_are_ignored() {
    let long = with_costs(V3, 11, |values| values.extend([i64::MAX; 40]));
    let text = "[(builtin scaleValue) (con integer 2) (con value [(#, [(#, 1)])])]";
    let with_extras = program(text).evaluate(&[], V3, &long, Budget::UNLIMITED);
    assert_eq!(with_extras, run(text));
}

#[test]
fn a_cost_saturates_where_it_would_overflow() {
    let limit = params(11).max_tx_units;
    for count in [
        "9223372036854775807",
        "-9223372036854775808",
        &"9".repeat(40),
    ] {
        let drop = program(&format!(
            "[(force (builtin dropList)) (con integer {count}) (con (list unit) [])]"
        ));
        let run = drop.evaluate(&[], V3, &params(11), limit);
        assert_eq!(run.result, Err(EvalError::BudgetExhausted { limit }));
        assert_eq!(run.budget.cpu, Budget::UNLIMITED.cpu);
    }
}
