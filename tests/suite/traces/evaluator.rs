//! Running on `uplc`'s machine, alone or beside ours.

use plutus_test::machine::Evaluator;
use plutus_test::outcome::Comparison;
use plutus_test::prelude::*;

use crate::contracts::*;

#[test]
fn what_the_reference_cannot_run_is_never_agreement() {
    let program: Program =
        "(program 1.1.0 (lam context [(lam x (con unit ())) (con (array integer) [1])]))"
            .parse()
            .unwrap();
    let arrays = Validator::from_script("arrays", program.to_script(Language::V3).unwrap());
    let mint = Scenario::new().mint(&arrays, "A", 1, ());
    let mut env = TestEnvironment::new();
    env.set_evaluator(Evaluator::Both);
    assert_eq!(
        env.invoke(buy(PRICE)).runs()[0].comparison(),
        Some(&Comparison::Agreed)
    );
    let outcome = env.invoke(mint.clone());
    assert!(matches!(
        outcome.runs()[0].comparison(),
        Some(Comparison::NotCompared(_))
    ));
    assert_mentions(&outcome, &["arrays/mint was not compared"]);

    env.set_evaluator(Evaluator::Reference);
    assert_eq!(
        env.simulate(&buy(PRICE)).unwrap().budget(),
        TestEnvironment::new().run(buy(PRICE)).budget()
    );
    for scenario in [mint.clone(), mint.expect_failure()] {
        assert_mentions(&failure_in(&mut env, scenario), &["set-up", "no arrays"]);
    }
    assert_mentions(
        &panic_of(|| env.call_failing(&program, (1,))),
        &["no arrays"],
    );
}
