//! The tests of the throwaway crate. Variables stand in for edits, so that it is built only once.

use plutus_test::prelude::*;

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().unwrap())
}

fn sum(length: u64) -> Scenario {
    static BLUEPRINT: std::sync::LazyLock<Blueprint> = std::sync::LazyLock::new(|| Blueprint::load("plutus.json").unwrap());
    let total = BLUEPRINT.validator("summing").output(length).given(&format!("total {length}"));
    Scenario::new().spend(&total, vec![1_u64; length as usize])
}

fn length() -> u64 {
    setting("LENGTH").unwrap_or(100)
}

#[scenario(budget)]
#[case(0)]
#[case(1)]
#[case(2)]
#[case(3)]
#[case(4)]
#[case(5)]
fn budget_exact(#[case] more: u64) -> Scenario {
    sum(length() + more)
}

#[scenario(budget(tolerance = "2%"))]
fn budget_tolerant() -> Scenario {
    sum(length())
}

#[scenario(budget)]
fn budget_story(env: &mut TestEnvironment) {
    if setting("OTHER_MODEL").is_some() {
        env.edit_params(|params| {
            let doubled: Vec<_> = params.cost_models.get(Language::V3).unwrap().values().iter().map(|cost| 2 * cost).collect();
            params.cost_models.set(Language::V3, plutus_test::types::CostModel::new(doubled));
        });
    }
    env.run(sum(length()));
    assert_eq!(setting("FAIL"), None);
    if setting("ABORT").is_some() {
        std::process::exit(9);
    }
    env.run(sum(1));
}

#[scenario]
fn property(#[strategy(0..u64::MAX)] number: u64) -> Scenario {
    assert!(setting("BELOW").is_none_or(|bound| number < bound), "too large");
    assert_ne!(Some(number), setting("NOT"));
    sum(1)
}

#[test]
fn stale() {
    assert_eq!(plutus_test::harness::stale_files(), Vec::<std::path::PathBuf>::new());
}
