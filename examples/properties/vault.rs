//! A stateful test of `vault`: the owner requests an amount, the guardian approves it, and the
//! owner withdraws it. No more should ever leave than the guardian approved.

use plutus_test::harness::{PropertyFailure, Story};
use plutus_test::prelude::*;

use crate::app::{FlawedVault, Vault};

const FUNDS: u64 = ada(1_000);

#[derive(Clone, Copy, Default, ToData, FromData)]
struct State {
    requested: u64,
    approved: u64,
}

#[derive(ToData)]
enum Step {
    Request(u64),
    Approve,
    Withdraw,
}

/// What the test keeps track of by itself.
#[derive(Clone, Debug, Default)]
struct Model {
    approved_in_all: u64,
}

/// The vault as it is on the ledger now.
struct Open {
    vault: Validator,
    utxo: Utxo,
    state: State,
}

impl Open {
    fn read(env: &TestEnvironment, vault: &Validator) -> Self {
        let utxo = env.ledger().utxos_of(vault.credential()).remove(0);
        let state = State::from_data(utxo.output.datum_value().unwrap()).unwrap();
        Self {
            vault: vault.clone(),
            utxo,
            state,
        }
    }

    fn take(self, step: Step, signer: &str) -> Scenario {
        let (next, taken) = match step {
            Step::Request(requested) => (
                State {
                    requested,
                    ..self.state
                },
                0,
            ),
            Step::Approve => (
                State {
                    approved: self.state.requested,
                    ..self.state
                },
                0,
            ),
            Step::Withdraw => (State::default(), self.state.requested),
        };
        let continuing = self
            .vault
            .output(next)
            .lovelace(self.utxo.output.value.lovelace - taken);
        Scenario::new()
            .spend(&self.vault.utxo(self.utxo), step)
            .signed_by(key(signer))
            .output(continuing)
    }
}

/// An action that states no verdict may be accepted or not, and its change to the model counts
/// only if it is. The invariant is checked after every step.
fn stories(env: &mut TestEnvironment, vault: fn() -> Validator) -> Stateful<Model> {
    env.give(
        vault()
            .output(State::default())
            .lovelace(FUNDS)
            .given("vault"),
    );
    let open = move |env: &TestEnvironment| Open::read(env, &vault());
    Stateful::with_model(Model::default())
        .action("request", 1..=20_u64, move |env, _, amount| {
            open(env).take(Step::Request(ada(amount)), "owner")
        })
        .action("approve", Just(()), move |env, model, ()| {
            model.approved_in_all += open(env).state.requested;
            open(env).take(Step::Approve, "guardian")
        })
        .action("withdraw", Just(()), move |env, _, ()| {
            open(env).take(Step::Withdraw, "owner")
        })
        .action("steal", strategies::keys(), move |env, _, thief| {
            open(env)
                .take(Step::Withdraw, thief.name())
                .expect_failure()
        })
        .action("wait", 1..=3_600_u64, |_, _, seconds| {
            Duration::from_secs(seconds)
        })
        .invariant("no more has left than was approved", move |env, model| {
            FUNDS - open(env).utxo.output.value.lovelace <= model.approved_in_all
        })
}

#[scenario(cases = 40)]
fn only_what_was_approved_leaves(env: &mut TestEnvironment) -> Stateful<Model> {
    stories(env, || {
        Vault::new(key("owner"), key("guardian")).validator()
    })
}

/// The same stories, on the twin that asks whether there is an approval but not of how much.
pub(crate) fn find_the_fault(seed: u64) -> PropertyFailure<Story> {
    let mut env = TestEnvironment::new();
    let stories = stories(&mut env, || {
        FlawedVault::new(key("owner"), key("guardian")).validator()
    });
    stories
        .check(&env, Property::new().cases(256).seed(seed))
        .expect_err("the planted fault")
}

#[test]
fn the_fault_shrinks_to_its_four_steps() {
    for seed in 1..=10 {
        let story = find_the_fault(seed).input().map(Story::to_string);
        assert_eq!(
            story.as_deref(),
            Some("request(1), approve, request(2), withdraw"),
            "seed {seed}"
        );
    }
}
