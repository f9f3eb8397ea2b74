//! Generated parameters, strategies and shrinking.

use std::cell::RefCell;
use std::collections::HashSet;

use plutus_test::outcome::FailureKind;
use plutus_test::prelude::*;
use plutus_test::proptest::strategy::ValueTree;
use plutus_test::proptest::test_runner::TestRunner;

use crate::contracts::*;

fn seeded(seed: u64) -> Property {
    Property::new().cases(40).seed(seed)
}

fn samples<S: Strategy>(strategy: S) -> Vec<S::Value> {
    let mut runner = TestRunner::deterministic();
    (0..300)
        .map(|_| strategy.new_tree(&mut runner).unwrap().current())
        .collect()
}

fn payer(env: &mut TestEnvironment) -> Key {
    env.wallet("payer", ada(100))
}

#[scenario(cases = 4)]
#[case::small(10)]
#[case::large(1_000)]
fn generated_parameters_mix_with_cases_and_fixtures(
    env: &mut TestEnvironment,
    #[case] most: u64,
    #[strategy(0..most)] tip: u64,
    payer: Key,
    #[strategy(0..=tip)] part: u64,
    #[any] (_, _): (bool, u8),
) -> Scenario {
    assert!(part <= tip && tip < most);
    env.assert_balance(&payer, ada(100));
    buy(PRICE + tip).paid_by(payer)
}

#[test]
fn a_pass_gives_its_costliest_run_and_its_labels() {
    let summary = seeded(1).check(0..4_usize, |env, others| {
        env.label("all");
        let other = |s: Scenario, _| s.output(Output::to(key("other")));
        let padded = (0..others)
            .fold(Scenario::new(), other)
            .spend(&lot(), Action::Buy)
            .valid_before(Time::from_secs(1));
        padded
            .output(
                Output::to(key("seller"))
                    .lovelace(PRICE)
                    .datum(lot().out_ref()),
            )
            .label(["even", "odd"][others % 2])
    });
    let summary = summary.unwrap();
    assert_eq!((summary.runs(), summary.share("all")), (40, 1.0));
    assert!(
        summary.share("odd") > 0.2
            && (summary.share("odd") + summary.share("even") - 1.0).abs() < 1e-9
    );
    assert_mentions(
        &summary,
        &[
            "40 runs   seed 1",
            &format!("costliest {}", summary.costliest()),
            "with 3",
            "100.0% all",
        ],
    );
}

#[test]
fn labels_are_bounded() {
    let summary = seeded(1).cases(500).check(any::<u64>(), |env, number| {
        env.label(&number.to_string());
        env.assert_balance(key("nobody"), 0);
    });
    assert_eq!(summary.unwrap().share("(further labels)"), 437.0 / 500.0);
}

#[test]
fn a_counterexample_has_one_full_report() {
    let failure = seeded(7)
        .check(around(PRICE, ada(1)), |_, paid| buy(paid))
        .unwrap_err();
    assert_eq!(failure.input(), Some(&(PRICE - 1)));
    assert_mentions(
        &failure,
        &[
            file!(),
            "input     49999999",
            "rejected it",
            "because   tx.outputs[0].lovelace (49,999,999) >= datum.price",
            "49,999,999 lovelace",
            "found     after ",
            "PROPTEST_RNG_SEED=7",
        ],
    );
}

#[test]
fn shrinking_keeps_the_kind_of_failure() {
    // Less than the price is rejected, and far less is refused as too small for an output.
    let mut kinds = HashSet::new();
    for seed in 0..6 {
        let failure = seeded(seed)
            .check(0..ada(2), |_, paid| buy(paid))
            .unwrap_err();
        let least = *failure.input().unwrap();
        kinds.insert(failure.kind());
        if failure.kind() == Some(FailureKind::Verdict(Verdict::Rejected)) {
            TestEnvironment::new().run(buy(least - 1).expect_refused(Rule::MinAda));
        } else {
            assert_eq!(least, 0);
        }
    }
    assert_eq!(kinds.len(), 2);
}

#[test]
fn each_assertion_is_a_kind_of_its_own() {
    let failure = seeded(1).check(0..u64::MAX, |_, number| {
        assert!(number >= 1_000, "too small");
        assert!(number < 5_000, "too large");
    });
    let failure = failure.unwrap_err();
    assert_eq!((failure.input(), failure.kind()), (Some(&5_000), None));
    assert_mentions(&failure, &["panicked  too large", file!()]);

    let failure = seeded(1).check(0..u64::MAX, |_, number| {
        prop_assert!(number >= 1_000);
        prop_assert_eq!(number / 5_000, 0);
        Ok(())
    });
    assert_eq!(failure.unwrap_err().input(), Some(&5_000));
}

#[test]
fn a_seed_repeats_its_inputs() {
    let inputs = |seed| {
        let seen = RefCell::new(Vec::new());
        let body = |env: &mut TestEnvironment, input| {
            seen.borrow_mut().push(input);
            env.assert_balance(key("nobody"), 0);
        };
        seeded(seed).check(any::<u64>(), body).unwrap();
        seen.take()
    };
    assert_eq!(inputs(1), inputs(1));
    assert!(inputs(1).iter().all(|input| !inputs(2).contains(input)));
}

#[test]
fn a_set_up_error_is_a_failure_and_not_a_discard() {
    let failure = seeded(1)
        .check(1..2_000_i128, |_, millis| {
            buy(PRICE).valid_before(Time::from_millis(millis))
        })
        .unwrap_err();
    assert_eq!(
        (failure.input(), failure.kind()),
        (Some(&1), Some(FailureKind::Setup))
    );
}

#[test]
fn runs_that_prove_nothing_fail() {
    let one_sided = seeded(1).check(PRICE..2 * PRICE, |_, paid| {
        buy(paid).expect_accepted_if(paid >= PRICE)
    });
    assert_mentions(
        &one_sided.unwrap_err(),
        &["vacuous", "always true", file!()],
    );

    let two_one_sided = seeded(1).cases(3).check(Just(()), |env, ()| {
        env.invoke(buy(PRICE - 1).expect_accepted_if(false));
        env.invoke(buy(PRICE).expect_accepted_if(true));
    });
    assert_mentions(&two_one_sided.unwrap_err(), &["always false"]);

    assert_mentions(
        &seeded(1).check(Just(()), |_, ()| ()).unwrap_err(),
        &["judged nothing"],
    );
    assert_mentions(
        &seeded(1)
            .cases(0)
            .check(Just(PRICE), |_, paid| buy(paid))
            .unwrap_err(),
        &["judged nothing"],
    );

    let discarded = seeded(1).check(0..10_u64, |_, paid| {
        prop_assume!(paid > PRICE);
        Ok(buy(paid))
    });
    assert_mentions(
        &discarded.unwrap_err(),
        &["inputs were discarded", "paid > PRICE"],
    );
}

#[test]
fn around_hits_its_boundaries_and_stays_in_its_type() {
    let drawn: HashSet<u64> = samples(around(1_000, 500)).into_iter().collect();
    assert!(
        [500, 999, 1_000, 1_001, 1_500]
            .iter()
            .all(|boundary| drawn.contains(boundary))
    );
    assert!(drawn.len() > 50 && drawn.iter().all(|value| (500..=1_500).contains(value)));
    assert_eq!(
        samples(around(1_u8, 3)).into_iter().collect::<HashSet<_>>(),
        (0..=4).collect()
    );
    assert_eq!(
        samples(around(i128::MIN, i128::MAX)).into_iter().max(),
        Some(-1)
    );
    assert_eq!(
        samples(around(u64::MAX, 0)).into_iter().min(),
        Some(u64::MAX)
    );
}

#[test]
fn generated_times_are_slot_starts_within_their_range() {
    let range = Time::from_millis(1_500)..Time::from_secs(5);
    let times: HashSet<_> = samples(strategies::times(range.clone()))
        .into_iter()
        .collect();
    assert_eq!(times, [2, 3, 4].map(Time::from_secs).into());
    let near: HashSet<_> = samples(strategies::times_around(Time::from_secs(1), 2))
        .into_iter()
        .collect();
    assert_eq!(near, [0, 1, 2, 3].map(Time::from_secs).into());
    let intervals: HashSet<_> = samples(strategies::intervals(range)).into_iter().collect();
    let all = [2..3, 2..4, 2..5, 3..4, 3..5, 4..5]
        .map(|secs| Time::from_secs(secs.start)..Time::from_secs(secs.end));
    assert_eq!(intervals, all.into());
}

#[test]
fn generated_outputs_are_ones_that_the_ledger_takes() {
    let outputs = (strategies::addresses(), strategies::values());
    let moved = seeded(1).cases(100).check(outputs, |_, (address, value)| {
        Scenario::new()
            .input(
                Output::to(key("holder"))
                    .value(value.clone())
                    .given("funds"),
            )
            .output(Output::to(address).value(value))
    });
    moved.unwrap();
    for data in samples(strategies::data()) {
        assert_eq!(Data::from_cbor(data.as_cbor()).unwrap(), data);
    }
}
