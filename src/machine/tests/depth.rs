//! Deep and exponentially large programs and values, on a small stack.

use super::{params, program, term};
use crate::machine::{EvalError, Evaluation, Program};
use crate::types::Budget;
use crate::types::Language::V3;

const DEPTH: usize = 20_000;

fn nest(opening: &str, inner: &str, closing: &str, depth: usize) -> String {
    format!("{}{inner}{}", opening.repeat(depth), closing.repeat(depth))
}

/// Parses, encodes, decodes, prints, runs both ways and drops, all on a test thread's 2 MiB.
fn exercise(text: String, limit: Budget) -> Evaluation {
    let work = move || {
        let parsed = program(&text);
        let decoded = Program::from_flat(&parsed.to_flat().unwrap()).unwrap();
        assert!(decoded.to_string() == parsed.to_string());
        let run = decoded.evaluate(&[], V3, &params(10), limit);
        assert!(run == decoded.observe(&[], V3, &params(10), limit, &mut |_| ()));
        run
    };
    std::thread::Builder::new()
        .stack_size(2 << 20)
        .spawn(work)
        .unwrap()
        .join()
        .unwrap()
}

#[test]
fn deep_terms_run() {
    let one = "(con integer 1)";
    for (opening, closing) in [
        ("(force (delay ", "))"),
        ("[(lam x x) ", "]"),
        ("[(lam x ", ") (con unit ())]"),
        ("[(builtin multiplyInteger) (con integer 1) ", "]"),
        (
            "(force [(force (builtin ifThenElse)) (con bool False) (delay (error)) (delay ",
            ")])",
        ),
        ("(case [(lam x x) (constr 0)] ", ")"),
        ("(case (constr 0 ", ") (lam x x))"),
    ] {
        let run = exercise(nest(opening, one, closing, DEPTH / 4), Budget::UNLIMITED);
        assert_eq!(run.result, Ok(1.into()), "{opening}");
    }
}

#[test]
fn distant_variables_are_found() {
    let inner = nest("[(lam f [f (con unit ())]) (lam y ", "x", ")]", 200);
    let run = exercise(
        format!("[(lam g [g (con integer 7)]) (lam x {inner})]"),
        Budget::UNLIMITED,
    );
    assert_eq!(run.result, Ok(7.into()));
}

#[test]
fn deep_results_come_back_whole() {
    let deep_type = nest("(list ", "unit", ")", DEPTH);
    for text in [
        nest("(delay ", "(error)", ")", DEPTH),
        nest("(lam x ", "x", ")", DEPTH),
        nest("(constr 0 ", "(constr 18446744073709551615)", ")", DEPTH),
        format!("(con {deep_type} {})", nest("[", "()", "]", DEPTH)),
        format!(
            "(con data ({}))",
            nest("Map [(I 0, Constr 0 [", "I 0", "])]", DEPTH)
        ),
    ] {
        assert!(
            exercise(text.clone(), Budget::UNLIMITED).result == Ok(term(&text)),
            "{text:.20}"
        );
    }
}

#[test]
fn deep_data_is_compared_and_serialised() {
    let data = format!("(con data ({}))", nest("List [", "I 0", "]", DEPTH));
    let equal = exercise(
        format!("[(builtin equalsData) {data} {data}]"),
        Budget::UNLIMITED,
    );
    assert_eq!(equal.result, Ok(true.into()));
    let written = exercise(
        format!("[(builtin serialiseData) {data}]"),
        Budget::UNLIMITED,
    );
    assert_eq!(
        written.result.unwrap().as_bytes().unwrap().len(),
        2 * DEPTH + 1
    );
}

#[test]
fn an_exponential_result_is_cut() {
    let run = exercise(
        nest("[(lam x (delay [x x])) ", "(con unit ())", "]", 100),
        Budget::UNLIMITED,
    );
    let text = run.result.unwrap().to_string();
    assert!(text.ends_with('…') && text.len() < (1 << 20) + 4);
}

fn exponential_data() -> String {
    let cons = "(force (builtin mkCons))";
    let double =
        format!("[(lam x [(builtin listData) [{cons} x [{cons} x (con (list data) [])]]]) ");
    nest(&double, "(con data (I 0))", "]", 100)
}

#[test]
fn exponential_data_is_walked_only_as_far_as_it_is_paid_for() {
    let huge = exponential_data();
    let limit = Budget {
        cpu: 1_000_000_000,
        mem: 10_000_000,
    };
    let on_huge = |body: &str| exercise(format!("[(lam x {body}) {huge}]"), limit).result;
    assert_eq!(
        on_huge("[(builtin equalsData) x (con data (I 0))]"),
        Ok(false.into())
    );
    assert_eq!(
        on_huge("[(builtin equalsData) x x]"),
        Err(EvalError::BudgetExhausted { limit })
    );
    assert_eq!(
        on_huge("[(builtin serialiseData) x]"),
        Err(EvalError::BudgetExhausted { limit })
    );
}

#[test]
fn exponential_data_is_counted_only_as_far_as_it_is_paid_for() {
    let limit = Budget {
        cpu: 1_000_000_000,
        mem: 1_000_000,
    };
    for builtin in ["(builtin unValueData)", "(force (builtin listToArray))"] {
        let call = program(&format!("[{builtin} {}]", exponential_data()));
        let run = call.evaluate(&[], V3, &params(11), limit);
        assert_eq!(run.result, Err(EvalError::BudgetExhausted { limit }));
        assert!(run.budget.mem < 2 * limit.mem, "{}", run.budget);
    }
}

#[test]
fn a_value_grows_by_as_many_coins_as_a_transaction_can_pay_for() {
    let fill = program(
        "[(lam again [again again (con integer 3000) (con value [])])
          (lam again (lam n (lam value (case [(builtin equalsInteger) n (con integer 0)]
            [again again [(builtin subtractInteger) n (con integer 1)]
              [(builtin insertCoin)
                [(builtin integerToByteString) (con bool True) (con integer 28) n]
                (con bytestring #) n value]]
            [(builtin valueContains) value value]))))]",
    );
    let run = fill.evaluate(&[], V3, &params(11), params(11).max_tx_units);
    assert_eq!(run.result, Ok(true.into()));
}
