//! The pipeline's reports, with its advice put into the language of text tests.

use std::sync::LazyLock;

use regex::Regex;

use super::mistake::{Mistake, Span};
use crate::outcome::{Failure, FailureKind};

/// What a report says to a Rust test, and what it should say to a file.
const ADVICE: &[(&str, &str)] = &[
    (
        r"`\.input\(Output::to[^`]*`",
        "a `given` that holds it, and `spend` that",
    ),
    (r"`\.paid_by\(\.\.\)`", "`paid by`"),
    (r"`\.fee\(\.\.\)`", "`fee`"),
    (r"`\.declare_units\(\.\.\)`", "`declare`"),
    (r"`env\.wallet\(\.\.\)`", "`account NAME holding AMOUNT`"),
    (
        r"; use `\.with_script\(\.\.\)` or `\.mint_native\(\.\.\)`",
        "; leave out `with`",
    ),
    (
        r"state it with `\.\w+\(\.\.\)` and a redeemer, or, if .*",
        "declare it with `script` or `native script`",
    ),
    (r"`Malformed\(\.\.\)`", "`malformed(..)`"),
    (r"`\.but\(\.\.\)`", "`but`"),
    (r"`\.allow_function_result\(\)`", "`allow function result`"),
    (
        r"`env\.advance_to\(Time::from_millis\((\d+)\)\)`",
        "`wait until $1 ms`",
    ),
    (r"`env\.waive\(Rule::(\w+)\)`", "`always waive $1`"),
    (r"`\.waive\(Rule::(\w+)\)`", "`waive $1`"),
    (r"Rule::(\w+) cannot be waived", "$1 cannot be waived"),
    (r"`\.expect_failure_of\(\.\.\)`", "`expect failure of ..`"),
    (r"; use `run`\)", "; remove it)"),
    (
        r#"`\.allow\(Attack::(\w+), ("[^"]*")\)` to the scenario"#,
        "`allow $1 because $2`",
    ),
    (r"the `\.allow\(\.\.\)` at .*", "this line"),
    (r"(runs a Plutus script), and is not a replay", "$1"),
    (r"`valid_(from|before)`", "`valid $1`"),
];

pub(super) fn reworded(report: &str) -> String {
    static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let compile = |(pattern, _): &(&str, _)| Regex::new(pattern).expect("a valid pattern");
        ADVICE.iter().map(compile).collect()
    });
    (PATTERNS.iter().zip(ADVICE)).fold(report.into(), |text, (pattern, (_, advice))| {
        pattern.replace_all(&text, *advice).into_owned()
    })
}

/// `failure` as that of the line at `span`.
pub(super) fn failed(span: Span, failure: &Failure) -> Mistake {
    if let Some(error) = &failure.setup {
        let message = reworded(error.message());
        return match message.split_once("; ") {
            Some((problem, advice)) => span.mistake(problem).help(advice),
            None => span.mistake(message),
        };
    }
    let headline = match failure.kind() {
        FailureKind::Verdict(_) => "the verdict is not the one expected",
        FailureKind::Budget => "the scripts cost more than the budget",
        FailureKind::Cause => "the script failed, but not for this cause",
        FailureKind::Attack => "an attack succeeds",
        FailureKind::Traces => "the traces are not those expected",
        FailureKind::Waiver => "an exception is not needed",
        FailureKind::State => "the assertion does not hold",
        _ => "the transaction fails the test",
    };
    let mut mistake = span.mismatch(headline);
    mistake.is_mismatch = failure.kind() != FailureKind::Setup;
    mistake.details(reworded(&failure.to_string()))
}
