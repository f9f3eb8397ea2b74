//! Calling one compiled function.

use plutus_test::machine::Term;
use plutus_test::prelude::*;

use crate::contracts::{assert_mentions, panic_of};

fn halve() -> Program {
    r#"(program 1.1.0 (lam n
        [(force (builtin trace)) (con string "halving") [(builtin divideInteger) (con integer 10) n]]))"#
        .parse()
        .unwrap()
}

#[scenario]
fn an_exported_function_takes_data(env: &mut TestEnvironment) {
    let gcd = Program::load("tests/contracts/fixtures/gcd.json").unwrap();
    let (short, long) = (env.call(&gcd, (12, 6)), env.call(&gcd, (89, 55)));
    assert_eq!((short.value(), long.value()), (6, 1));
    assert!(!long.budget.fits_within(short.budget));
}

#[scenario]
fn a_call_gives_its_traces_and_can_be_expected_to_fail(env: &mut TestEnvironment) {
    let returned = env.call(&halve(), [Term::from(2)]);
    assert_eq!(
        (returned.value::<u8>(), &returned.traces[..]),
        (5, &["halving".to_string()][..])
    );
    assert!(env.call_failing(&halve(), [Term::from(0)]).result.is_err());
}

#[test]
fn a_call_cannot_pass_by_accident() {
    let env = TestEnvironment::new();
    assert_mentions(
        &panic_of(|| env.call(&halve(), [Term::from(0)])),
        &["divideInteger", file!()],
    );
    assert_mentions(
        &panic_of(|| env.call_failing(&halve(), [Term::from(2)])),
        &["to fail", "halving"],
    );
    assert_mentions(
        &panic_of(|| env.call(&halve(), ())),
        &["still waits for an argument"],
    );
    let endless = "(program 1.1.0 [(lam x [x x]) (lam x [x x])])"
        .parse()
        .unwrap();
    assert_mentions(
        &panic_of(|| env.call_failing(&endless, ())),
        &["budget ran out"],
    );
}
