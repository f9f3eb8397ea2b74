//! Depths, overrides, messages, and the state after a transaction.

use super::certificates::register_drep;
use super::draft::*;
use super::governance::{open, propose, vote};
use crate::data::Data;
use crate::ledger::*;
use crate::machine::run_scripts;
use crate::tx::*;
use crate::types::*;

fn judge(draft: &Draft, depth: Depth, overrides: &[(ScriptHash, Script)]) -> Judgement {
    let checks = Checks {
        depth,
        waived: RuleSet::EMPTY,
        overrides,
        evaluate: &run_scripts,
    };
    validate(&draft.ledger, &draft.build(), &checks)
}

fn messages(draft: &Draft) -> Vec<String> {
    let violations = draft.submit(RuleSet::EMPTY).0.violations;
    violations.iter().map(Violation::to_string).collect()
}

#[test]
fn a_refusal_lists_every_violation_in_the_authors_names_and_runs_nothing() {
    let mut draft = Draft::new();
    draft.run(&fails());
    draft.protocol(10);
    draft.skew = 1;
    draft.pay(Output::to(bob()).lovelace(849_069));
    draft.flipped_signers.push(key("alice").hash());
    draft.ledger.set_account(
        bob(),
        Account {
            rewards: 5,
            drep: Some(DRep::Abstain),
            ..Account::default()
        },
    );
    draft.body.withdrawals.push((account_on(0, bob()), 4));
    assert_eq!(
        messages(&draft),
        [
            "ValueNotConserved (ValueNotConservedUTxO): what comes in and what goes out must be equal, but 1 lovelace comes from nowhere",
            "MinAda (BabbageOutputTooSmallUTxO): output 0 to bob holds 849,069 lovelace, but its 37 bytes need at least 849,070",
            "MissingSignature (MissingVKeyWitnessesUTXOW): alice must sign to spend given#0, but has not",
            "WithdrawalAmount (ConwayIncompleteWithdrawals): bob withdraws 4 lovelace, but must take its whole balance of 5 (protocol version 10 calls this WithdrawalsNotInRewardsCERTS)",
        ]
    );
    assert!(draft.submit(RuleSet::EMPTY).0.runs.is_empty());
}

#[test]
fn tokens_are_conserved_too() {
    let mut draft = Draft::new();
    draft.spend(Output::to(bob()).token(Asset::foreign("gallery", "ART"), 1));
    let tx = draft.build();
    draft.ledger.insert_utxo(
        Output::to(bob())
            .token(Asset::foreign("gallery", "FAKE"), 2)
            .given_at(draft.body.inputs[1]),
    );
    assert_eq!(
        draft.ledger.submit(&tx, RuleSet::EMPTY).violations[0].message,
        r#"what comes in and what goes out must be equal, but 1 gallery."ART" comes from nowhere and 2 gallery."FAKE" goes nowhere"#
    );
}

#[test]
fn every_script_runs_although_one_fails() {
    let mut draft = Draft::new();
    draft.run(&fails());
    draft.run_with(
        &passes(Language::V2),
        Datum::Hash(DatumHash::of(&Data::int(7))),
    );
    draft.witness_datum(Data::int(7));
    let runs = judge(&draft, Depth::Run, &[]).runs;
    let seen: Vec<_> = (runs.iter())
        .map(|run| {
            (
                run.evaluation.result.is_ok(),
                run.redeemer.clone(),
                run.datum.clone().unwrap(),
            )
        })
        .collect();
    assert_eq!(
        seen,
        [
            (false, Data::int(1), Data::unit()),
            (true, Data::int(2), Data::int(7))
        ]
    );
    let calls = script_calls(&draft.ledger, &draft.build(), &[]).unwrap();
    assert!(
        calls
            .iter()
            .map(|call| &call.tx_info)
            .eq(runs.iter().map(|run| &run.call.tx_info))
    );
}

#[test]
fn invoking_skips_money_time_and_signatures_but_not_witnesses() {
    let mut draft = Draft::new();
    draft.run_any();
    (draft.body.fee, draft.skew, draft.body.validity.start) = (0, 1, Some(Slot(u64::MAX)));
    draft.body.collateral.clear();
    draft.flipped_signers.push(key("alice").hash());
    let judgement = judge(&draft, Depth::Invoke, &[]);
    assert_eq!((judgement.violations, judgement.runs.len()), (vec![], 1));
    assert!(judgement.effects.is_none());
    draft.witness_datum(Data::int(7));
    assert_eq!(
        judge(&draft, Depth::Invoke, &[]).violations[0].rule,
        Rule::ExtraDatum
    );
}

#[test]
fn an_override_runs_under_the_original_hash_with_the_whole_limit() {
    let mut draft = Draft::new();
    draft.run(&fails());
    draft.witnesses.redeemers[0].units = Budget::default();
    let judgement = judge(
        &draft,
        Depth::Run,
        &[(fails().hash(), passes(Language::V3))],
    );
    assert_eq!(
        (judgement.violations, judgement.runs[0].hash),
        (vec![], fails().hash())
    );
    for unfit in [
        Script::plutus(Language::V3, [0]),
        passes(Language::V2),
        Script::all_of([]),
    ] {
        let judgement = judge(&draft, Depth::Run, &[(fails().hash(), unfit)]);
        assert_eq!(judgement.violations[0].rule, Rule::MalformedScript);
    }
}

#[test]
fn a_failure_that_is_owned_up_to_costs_only_the_collateral() {
    let mut draft = Draft::new();
    draft.run(&fails());
    (draft.is_valid, draft.body.treasury, draft.body.donation) = (false, Some(1), 1);
    draft.publish(register_drep(bob()));
    let returned = Output::to(bob()).lovelace(ada(60));
    draft.body.collateral_return = Some(Draft::sized(returned.clone()));

    let mut expected = draft.ledger.clone();
    expected.remove_utxo(draft.body.collateral[0]);
    expected.insert_utxo(returned.given_at(OutRef {
        tx_id: draft.build().id(),
        index: 1,
    }));
    expected.set_pots(Pots {
        fees: ada(40),
        ..Pots::default()
    });
    assert_eq!(draft.submit(RuleSet::EMPTY).1, expected);
}

#[test]
fn a_transaction_cannot_be_replayed() {
    let Draft { mut ledger, .. } = Draft::new();
    let tx = Draft::new().build();
    assert!(ledger.submit(&tx, RuleSet::EMPTY).is_accepted());
    assert_eq!(
        ledger.submit(&tx, RuleSet::EMPTY).violations[0].rule,
        Rule::UnknownInput
    );
}

#[test]
fn a_retiring_drep_loses_its_votes_and_delegators() {
    let mut draft = Draft::new();
    let id = open(&mut draft, GovAction::Info);
    draft.ledger.set_rewards(alice(), 0);
    draft.publish(register_drep(bob()));
    draft.publish(Certificate::delegate(
        alice(),
        Delegatee::DRep(DRep::Credential(bob())),
    ));
    vote(&mut draft, Voter::DRep(bob()), id);
    let backing = |ledger: &Ledger| {
        (
            ledger.proposal(id).unwrap().votes.len(),
            ledger.account(alice()).unwrap().drep,
        )
    };
    draft.commit();
    assert_eq!(backing(&draft.ledger), (1, Some(DRep::Credential(bob()))));
    draft.publish(Certificate::UnregisterDRep {
        credential: bob(),
        refund: Deposit::Of(ada(500)),
    });
    draft.commit();
    assert_eq!(backing(&draft.ledger), (0, None));
}

#[test]
fn dormant_epochs_do_not_count_against_a_drep() {
    let mut draft = Draft::new();
    draft.publish(register_drep(bob()));
    draft.commit();
    draft
        .ledger
        .advance_to(draft.ledger.chain().first_slot(Epoch(13)));
    propose(&mut draft, GovAction::Info);
    draft.commit();
    assert_eq!(
        (
            draft.ledger.drep(bob()).unwrap().expiry,
            draft.ledger.dormant_epochs()
        ),
        (Epoch(10 + 20 + 3), 0)
    );
}
