//! The queries, snapshots and epochs.

use proptest::prelude::*;

use crate::ledger::*;
use crate::tx::{ActionId, GovAction, Proposal};
use crate::types::*;

fn owner(number: u8) -> Credential {
    KeyHash([number; 28]).into()
}

fn asset(number: u8) -> Asset {
    Asset::new(ScriptHash([7; 28]), [number])
}

fn start_of(ledger: &Ledger, epoch: u64) -> Slot {
    ledger.chain().first_slot(Epoch(epoch))
}

fn propose(ledger: &mut Ledger, name: &str, parent: Option<&str>, epoch: u64) {
    let action = GovAction::NoConfidence {
        parent: parent.map(ActionId::named),
    };
    let state = ProposalState::new(
        Proposal::new(action, owner(0)),
        Epoch(epoch),
        ledger.params(),
    );
    ledger.set_proposal(ActionId::named(name), state);
}

fn retire(ledger: &mut Ledger, operator: u8, epoch: u64) {
    let id = KeyHash([operator; 28]);
    let retiring = Some(Epoch(epoch));
    ledger.set_pool(
        id,
        Pool {
            retiring,
            ..Pool::new(id, ledger.params())
        },
    );
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 32,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn queries_and_snapshots_agree_with_a_plain_list(
        steps in prop::collection::vec((0..60_u16, prop::option::weighted(0.8, [0..3_u8, 0..3, 0..3])), 0..150),
    ) {
        let (mut ledger, mut list, mut snapshots) = (Ledger::default(), Vec::<Utxo>::new(), Vec::new());
        for (index, made) in steps {
            let out_ref = OutRef { tx_id: TxId([0; 32]), index };
            list.retain(|utxo| utxo.out_ref != out_ref);
            if let Some([payment, stake, token]) = made {
                let output = Output::to(owner(payment)).lovelace(1).token(asset(token), 2);
                let output = if stake > 0 { output.staked(owner(stake)) } else { output };
                list.push(output.given_at(out_ref));
                ledger.insert_utxo(list.last().unwrap().clone());
            } else {
                ledger.remove_utxo(out_ref);
            }
            prop_assert_eq!(ledger.utxo(out_ref).is_some(), made.is_some());
            if index % 10 == 0 {
                snapshots.push((ledger.clone(), list.clone()));
            }
        }
        for (ledger, list) in snapshots.into_iter().chain([(ledger, list)]) {
            let those = |keep: &dyn Fn(&Output) -> bool| list.iter().filter(|utxo| keep(&utxo.output)).cloned().collect::<Vec<_>>();
            prop_assert!(ledger.utxos().eq(&list));
            prop_assert_eq!(ledger.utxos_at(owner(0)), those(&|output| output.address == owner(0).into()));
            prop_assert_eq!(ledger.utxos_with(asset(1)), those(&|output| output.value.quantity(asset(1)) > 0));
            let owned = those(&|output| output.address.payment() == Some(owner(2)));
            prop_assert_eq!(&ledger.utxos_of(owner(2)), &owned);
            let total = owned.into_iter().fold(Value::default(), |sum, utxo| sum + utxo.output.value);
            prop_assert_eq!(ledger.balance(owner(2)), total);
        }
    }

    #[test]
    fn a_leap_over_epochs_equals_single_steps(
        [first, second, pool, other_pool, last] in prop::array::uniform5(0..25_u64),
    ) {
        let mut leaping = Ledger::default();
        leaping.set_rewards(owner(0), 0);
        propose(&mut leaping, "first", None, first);
        propose(&mut leaping, "second", Some("first"), second);
        retire(&mut leaping, 0, pool);
        retire(&mut leaping, 1, other_pool);
        let mut stepping = leaping.clone();
        leaping.advance_to(start_of(&leaping, last));
        (0..=last).for_each(|epoch| stepping.advance_to(start_of(&stepping, epoch)));
        prop_assert_eq!(leaping, stepping);
    }
}

#[test]
fn a_proposal_is_refunded_with_its_children_two_epochs_after_voting_closes() {
    let mut ledger = Ledger::default();
    ledger.set_rewards(owner(0), 0);
    propose(&mut ledger, "parent", None, 0);
    propose(&mut ledger, "child", Some("parent"), 5);
    let closes = ledger.params().gov_action_lifetime;
    ledger.advance_to(Slot(start_of(&ledger, closes + 2).0 - 1));
    assert_eq!(
        (ledger.proposals().count(), ledger.dormant_epochs()),
        (2, 0)
    );
    ledger.advance_to(start_of(&ledger, closes + 2));
    assert_eq!(
        (ledger.proposals().count(), ledger.dormant_epochs()),
        (0, 1)
    );
    assert_eq!(
        ledger.account(owner(0)).unwrap().rewards,
        2 * ledger.params().gov_action_deposit
    );
}

#[test]
fn a_retired_pool_loses_its_delegators_and_an_unclaimed_deposit_goes_to_the_treasury() {
    let mut ledger = Ledger::default();
    retire(&mut ledger, 1, 3);
    let pool = Some(KeyHash([1; 28]));
    ledger.set_account(
        owner(0),
        Account {
            pool,
            ..Account::default()
        },
    );
    ledger.advance_to(start_of(&ledger, 2));
    assert_eq!(
        (
            ledger.pools().count(),
            ledger.account(owner(0)).unwrap().pool
        ),
        (1, pool)
    );
    ledger.advance_to(start_of(&ledger, 3));
    assert_eq!(
        (
            ledger.pools().count(),
            ledger.account(owner(0)).unwrap().pool
        ),
        (0, None)
    );
    assert_eq!(ledger.treasury(), ledger.params().pool_deposit);
}

#[test]
fn an_epoch_adopts_pool_parameters_takes_donations_and_forgets_candidates() {
    let (mut ledger, id) = (Ledger::default(), KeyHash([1; 28]));
    let mut pool = Pool::new(id, ledger.params());
    pool.pending.insert(pool.params.clone()).pledge = 9;
    ledger.set_pool(id, pool);
    ledger.set_pots(Pots {
        treasury: 1,
        fees: 2,
        donations: 4,
    });
    ledger.set_committee_member(owner(0), CommitteeMember::default());
    ledger.advance_to(Slot(u64::MAX));
    let pool = ledger.pool(id).unwrap();
    assert_eq!((pool.params.pledge, &pool.pending), (9, &None));
    assert_eq!(
        ledger.pots(),
        Pots {
            treasury: 5,
            fees: 2,
            donations: 0
        }
    );
    assert_eq!(ledger.committee().count(), 0);
    assert_eq!(ledger.dormant_epochs(), ledger.epoch().0);
}

#[test]
#[should_panic = "cannot advance from slot 5 back to slot 4"]
fn the_clock_does_not_advance_backwards() {
    let mut ledger = Ledger::default();
    ledger.set_slot(Slot(5));
    ledger.advance_to(Slot(4));
}

#[test]
fn a_ledger_can_be_shared_between_threads() {
    let ledger = Ledger::default();
    let copy = std::thread::scope(|scope| scope.spawn(|| ledger.clone()).join().unwrap());
    assert_eq!(copy, ledger);
}
