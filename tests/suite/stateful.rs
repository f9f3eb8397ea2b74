//! Stateful tests: verdicts, models, shrinking and the summary.

use plutus_test::outcome::FailureKind;
use plutus_test::prelude::*;

use crate::contracts::*;

fn gift(lovelace: u64) -> Scenario {
    Scenario::new().output(Output::to(key("friend")).lovelace(lovelace))
}

fn report<M: Clone + std::fmt::Debug>(test: Stateful<M>) -> String {
    match test
        .steps(8)
        .check(&TestEnvironment::new(), Property::new().cases(10).seed(1))
    {
        Ok(summary) => summary.to_string(),
        Err(failure) => failure.to_string(),
    }
}

#[test]
fn the_model_follows_only_accepted_steps() {
    let test = Stateful::with_model(0)
        .action("give", 0..3_u64, |_, given, amount| {
            *given += ada(amount) + 1;
            gift(ada(amount) + 1)
        })
        .action("wait", 0..2_u64, |_, _, seconds| {
            (seconds > 0).then(|| Duration::from_secs(seconds))
        })
        .invariant("the friend has the gifts", |env, given| {
            env.assert_balance(key("friend"), *given)
        });
    assert_mentions(
        &report(test),
        &[
            "PASS",
            "give   ",
            " accepted, 0 rejected, ",
            " refused by the ledger",
            " waited, ",
            " skipped",
        ],
    );
}

#[test]
fn an_action_that_is_never_accepted_is_reported() {
    let underpay = Stateful::new().action("underpay", Just(()), |_, (), ()| buy(PRICE - 1));
    assert_mentions(
        &report(underpay),
        &[
            "FAIL",
            r#""underpay" was never accepted"#,
            "market/spend(lot#0) rejected it",
            "0 accepted, ",
        ],
    );
    let idle = Stateful::new()
        .action("give", Just(()), |_, (), ()| gift(ada(2)))
        .action("idle", Just(()), |_, (), ()| Move::Skip);
    assert_mentions(
        &report(idle),
        &["FAIL", r#""idle" never built a transaction"#],
    );
    let forbidden = Stateful::new().action("underpay", Just(()), |_, (), ()| {
        buy(PRICE - 1).expect_failure()
    });
    assert_mentions(&report(forbidden), &["PASS"]);
}

#[test]
fn a_wrong_prediction_or_a_mistake_fails_at_its_step() {
    let predicted = Stateful::new().action("buy", around(PRICE, 5), |_, (), paid| {
        buy(paid).expect_accepted_if(paid > PRICE)
    });
    assert_mentions(
        &report(predicted),
        &[
            "/ buy (tests",
            "story     1. buy(50000000)   failed",
            "expected  market/spend(lot#0) to reject",
        ],
    );
    let mistaken = Stateful::new().action("buy", Just(()), |_, (), ()| {
        buy(PRICE).valid_before(Time::from_millis(1))
    });
    assert_mentions(&report(mistaken), &["FAIL", "set-up"]);
}

#[test]
fn an_invariant_must_hold_from_the_start() {
    let test = Stateful::new()
        .action("give", Just(()), |_, (), ()| gift(ada(2)))
        .invariant("never", |_, ()| false);
    assert_mentions(
        &report(test),
        &["no steps", r#"the invariant "never" to hold"#],
    );
}

#[test]
fn steps_that_cancel_out_are_dropped_together() {
    let second = || Duration::from_secs(1);
    let test = Stateful::with_model((0, false))
        .action("flip", Just(()), move |_, (flips, _), ()| {
            *flips += 1;
            second()
        })
        .action("fire", 0..8, move |_, (flips, hit), aim| {
            *hit = *flips % 2 == 1 && aim == 0;
            second()
        })
        .invariant("no hit", |_, (_, hit)| !hit);
    for seed in 0..20 {
        let failure = test
            .check(
                &TestEnvironment::new(),
                Property::new().cases(256).seed(seed),
            )
            .unwrap_err();
        assert_eq!(failure.input().unwrap().actions(), ["flip", "fire"]);
        assert_eq!(failure.kind(), Some(FailureKind::State));
        assert_mentions(&failure, &["2. fire(0)   waited   model (1, true)"]);
    }
}
