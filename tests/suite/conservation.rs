//! Random stories conserve value, and a transaction that is turned away changes nothing.

use plutus_test::ledger::{Depth, Ledger};
use plutus_test::prelude::*;
use plutus_test::tx::{DRep, Delegatee, Deposit};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::contracts::*;

const PEOPLE: [&str; 3] = ["seller", "organizer", "third"];

/// Everything on the ledger, wherever it lies.
fn total(ledger: &Ledger) -> Value {
    let pots = ledger.pots();
    let rewards: u64 = ledger.accounts().map(|(_, account)| account.rewards).sum();
    let mut total =
        Value::from(pots.treasury + pots.fees + pots.donations + rewards + ledger.deposits());
    ledger.utxos().for_each(|utxo| total += &utxo.output.value);
    total
}

/// One of the steps, many of which cannot succeed in the state that they meet.
fn step(env: &TestEnvironment, kind: u8, who: &Key, amount: u64) -> Scenario {
    let listed = env
        .ledger()
        .utxos_at(market().address())
        .pop()
        .map(|utxo| market().utxo(utxo));
    let rewards = env
        .ledger()
        .account(who)
        .map_or(0, |account| account.rewards);
    let (new, soon) = (Scenario::new(), env.now() + Duration::from_secs(60));
    let expires = Time::from_secs(1 << 40);
    let scenario = match (kind, listed) {
        (0, _) => new.output(Output::to(key("third")).lovelace(amount)),
        (1, _) => new.output(market().output(Listing {
            price: amount,
            expires,
            ..listing()
        })),
        (2, Some(lot)) => buy_of(&lot, amount).valid_before(soon),
        (3, Some(lot)) => buy_of(&lot, amount).valid_before(soon).flagged_invalid(),
        (4, Some(lot)) => new.spend(&lot, Action::Reprice(amount)).signed_by(who),
        (5, _) => new.mint(&ticket(), "TICKET", 1, ()).signed_by(who),
        (6, _) => new.certificate(Certificate::RegisterAndDelegate {
            credential: who.into(),
            to: Delegatee::DRep(DRep::Abstain),
            deposit: Deposit::Due,
        }),
        (7, _) => new
            .withdrawal(who, rewards)
            .certificate(Certificate::unregister(who)),
        (8, _) => new.proposal(Proposal::new(GovAction::Info, who)),
        (9, _) => new.certificate(Certificate::register_drep(who)),
        _ => new.donation(amount),
    };
    scenario.paid_by(who).without_implied_state()
}

#[test]
fn value_is_conserved_and_a_refusal_changes_nothing() {
    let story = prop::collection::vec(
        (
            0..12_u8,
            0..PEOPLE.len(),
            prop_oneof![1..ada(2), ada(2)..ada(9)],
        ),
        1..30,
    );
    let config = Config {
        cases: 40,
        failure_persistence: None,
        ..Config::default()
    };
    let seen = std::cell::RefCell::new(std::collections::HashSet::new());
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let result = runner.run(&story, |story| {
        let mut env = TestEnvironment::new();
        let people = PEOPLE.map(|name| env.wallet(name, ada(5_000_000)));
        let mut expected = Delta::from(total(env.ledger()));
        for (kind, who, amount) in story {
            if kind == 11 {
                env.advance_epochs(4);
            } else {
                let (scenario, before) =
                    (step(&env, kind, &people[who], amount), env.ledger().clone());
                let outcome = env.simulate(&scenario).unwrap();
                let scenario = match outcome.verdict() {
                    Verdict::Accepted => scenario,
                    Verdict::Refused => outcome
                        .violations()
                        .iter()
                        .fold(scenario, |s, found| s.expect_refused(found.rule)),
                    _ => scenario.expect_failure(),
                };
                env.check(&scenario, Depth::Run).unwrap();
                seen.borrow_mut().insert(outcome.verdict());
                match outcome.verdict() {
                    Verdict::Accepted => expected += &outcome.tx().body().mint,
                    Verdict::CollateralTaken => prop_assert_ne!(env.ledger(), &before),
                    _ => prop_assert_eq!(env.ledger(), &before),
                }
            }
            prop_assert_eq!(Delta::from(total(env.ledger())), expected.clone());
        }
        Ok(())
    });
    result.unwrap();
    assert_eq!(seen.borrow().len(), 4, "every verdict should have occurred");
}
