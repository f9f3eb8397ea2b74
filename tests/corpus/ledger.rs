//! The ledger's verdicts on recorded vectors and on real transactions.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use plutus_test::ledger::{Account, DRepState, Judgement, Ledger, Pool, Rule, RuleSet, Violation};
use plutus_test::tx::{Certificate, DRep, Delegatee, GovAction, Transaction};
use plutus_test::types::{Chain, Epoch, Era, NetworkId, Params, Slot, Time};
use serde_json::Value as Json;

use crate::flaws::{flaw_in_transaction, flaw_in_vector};
use crate::ledger_state::{compare, insert_utxos, items, load, number};
use crate::support::{Tally, bytes, files, folder, json};

#[test]
#[ignore = "needs the corpus"]
fn ledger() {
    let root = folder("ledger-rules");
    let (mut tally, mut ledgers) = (Tally::default(), EmptyLedgers::default());
    for path in ["imp", "amaru"]
        .iter()
        .flat_map(|part| files(&root.join(part), "json"))
    {
        let file = json(&path);
        for (index, case) in items(&file["cases"]).iter().enumerate() {
            let empty = ledgers.for_case(&root, case, chain(&file));
            let name = path.strip_prefix(&root).unwrap().display();
            let name = format!("{name} case {index}");
            match flaw_in_vector(case) {
                None => tally.record(name, judge_vector(&empty, case)),
                Some((flaw, expected)) => {
                    let mut corrected = case.clone();
                    corrected["expected"] = expected;
                    let as_a_node = match judge_vector(&empty, case) {
                        Ok(()) => Err("we agree with the vector".into()),
                        Err(_) => judge_vector(&empty, &corrected),
                    };
                    tally.record_flawed(name, flaw, as_a_node);
                }
            }
        }
    }
    tally.finish("ledger");
}

#[test]
#[ignore = "needs the corpus"]
fn transactions() {
    let mut tally = Tally::default();
    for (name, ledger, case) in real_transactions() {
        match flaw_in_transaction(&case) {
            None => tally.record(name, replay(ledger, &case, None)),
            Some((flaw, rule)) => {
                tally.record_flawed(name, flaw, replay(ledger, &case, Some(rule)))
            }
        }
    }
    tally.finish("transactions");
}

/// Each case with its name, and an empty ledger of its network and time.
pub(crate) fn real_transactions() -> impl Iterator<Item = (String, Ledger, Json)> {
    let (root, mut ledgers) = (folder("transactions"), EmptyLedgers::default());
    let paths = ["complete", "missing-collateral"].map(|part| files(&root.join(part), "json"));
    paths.into_iter().flatten().map(move |path| {
        let case = json(&path);
        let chain = match case["network"].as_str() {
            Some("mainnet") => Chain::mainnet(),
            Some("preprod") => Chain::preprod(),
            Some("preview") => Chain::preview(),
            other => panic!("unknown network {other:?}"),
        };
        let name = path.file_name().unwrap().display().to_string();
        (name, ledgers.for_case(&root, &case, chain), case)
    })
}

/// Reads each file of parameters once.
#[derive(Default)]
struct EmptyLedgers(HashMap<PathBuf, Params>);

impl EmptyLedgers {
    fn for_case(&mut self, root: &Path, case: &Json, chain: Chain) -> Ledger {
        let path = root.join(case["params"].as_str().expect("a path"));
        let load = |path: &PathBuf| Params::load(path).expect("parameters");
        let mut params = self.0.entry(path).or_insert_with_key(load).clone();
        params.protocol_version.major = number(&case["protocol_version"]) as u32;
        let mut ledger = Ledger::new(params, chain);
        ledger.set_slot(Slot(number(&case["slot"])));
        ledger
    }
}

fn chain(file: &Json) -> Chain {
    let field = |name| number(&file["slot_config"][name]);
    let era = Era {
        start_slot: Slot(field("zero_slot")),
        start_time: Time::from_millis(field("zero_time_ms").into()),
        start_epoch: Epoch(0),
        slot_length_ms: field("slot_length_ms").try_into().unwrap(),
        epoch_length: field("epoch_length").try_into().unwrap(),
    };
    let network = [NetworkId::Testnet, NetworkId::Mainnet][number(&file["network_id"]) as usize];
    Chain::new(network, era, field("stability_window"))
}

fn decode(ledger: &Ledger, case: &Json) -> Result<Transaction, Violation> {
    let protocol = ledger.params().protocol_version.major;
    Transaction::from_cbor(&bytes(&case["tx"]), protocol).map_err(|error| Violation {
        rule: Rule::Decoding,
        message: error.to_string(),
        waived: false,
    })
}

fn listed(violations: &[Violation]) -> String {
    violations
        .iter()
        .map(|violation| format!("\n    {violation}"))
        .collect()
}

fn judge_vector(empty: &Ledger, case: &Json) -> Result<(), String> {
    let expected = &case["expected"];
    let before = load(empty, &case["state"]);
    let mut ledger = before.clone();
    let violations = match decode(&ledger, case) {
        Ok(tx) => ledger.submit(&tx, RuleSet::EMPTY).violations,
        Err(violation) => vec![violation],
    };
    match (expected["accepted"] == true, violations.is_empty()) {
        (true, true) if expected["state_after"].is_null() => Ok(()),
        (true, true) => compare(&ledger, empty, &expected["state_after"]),
        (true, false) => Err(format!(
            "refused, but should be accepted:{}",
            listed(&violations)
        )),
        (false, true) => Err(format!(
            "accepted, but should be refused ({})",
            expected["predicate"]
        )),
        (false, false) if ledger != before => Err("refused, but the state changed".into()),
        (false, false) => {
            let protocol = ledger.params().protocol_version.major;
            let Some(named) = expected["predicate"].as_str().map(ledger_name) else {
                return Ok(());
            };
            (violations
                .iter()
                .any(|violation| violation.rule.predicate_at(protocol) == named))
            .then_some(())
            .ok_or_else(|| format!("refused, but not for {named}:{}", listed(&violations)))
        }
    }
}

/// Some vectors have names of their own for the ledger's predicates.
fn ledger_name(predicate: &str) -> &str {
    match predicate {
        "MissingVerificationKeyWitnessesUTXOW" => "MissingVKeyWitnessesUTXOW",
        "WrongNetworkInTxOutput" => "WrongNetwork",
        "TreasuryWithdrawalsAllZeros" => "ZeroTreasuryWithdrawals",
        "StakeCredentialInvalidPoolDelegation" | "StakeKeyNotRegistered" => {
            "StakeKeyNotRegisteredDELEG"
        }
        "StakeKeyRegistered" => "StakeKeyRegisteredDELEG",
        "StakeKeyHasNonZeroAccountBalance" => "StakeKeyHasNonZeroAccountBalanceDELEG",
        "DelegateeStakePoolNotRegistered" => "DelegateeStakePoolNotRegisteredDELEG",
        "DelegateeDRepNotRegistered" => "DelegateeDRepNotRegisteredDELEG",
        "DRepAlreadyRegistered" => "ConwayDRepAlreadyRegistered",
        "CommitteeIsUnknown" => "ConwayCommitteeIsUnknown",
        "CommitteeHasPreviouslyResigned" => "ConwayCommitteeHasPreviouslyResigned",
        // The ledger's `OutsideForecast` extends the calendar first, so the translation fails instead.
        "OutsideForecast" => "TimeTranslationPastHorizon",
        same => same,
    }
}

/// Checks that the transaction breaks no rule but `broken`, and that its scripts cost as recorded.
fn replay(mut ledger: Ledger, case: &Json, broken: Option<Rule>) -> Result<(), String> {
    let tx = decode(&ledger, case).map_err(|violation| violation.to_string())?;
    insert_utxos(&mut ledger, &case["utxos"]);
    seed_accounts(&mut ledger, &tx);
    let mut waived: RuleSet = broken.into_iter().collect();
    if !items(&case["missing_collateral"]).is_empty() {
        waived.insert(Rule::UnknownCollateral);
    }
    let judgement = ledger.submit(&tx, waived);
    let violations = &judgement.violations;
    if !judgement.is_accepted() {
        return Err(format!("refused:{}", listed(violations)));
    }
    if let Some(rule) = broken.filter(|rule| violations.iter().all(|found| found.rule != *rule)) {
        return Err(format!("it does not break {rule}"));
    }
    compare_units(&judgement, case)
}

fn compare_units(judgement: &Judgement, case: &Json) -> Result<(), String> {
    let redeemers = items(&case["redeemers"]);
    if judgement.runs.len() != redeemers.len() {
        return Err(format!(
            "{} of {} scripts ran",
            judgement.runs.len(),
            redeemers.len()
        ));
    }
    for (run, redeemer) in judgement.runs.iter().zip(redeemers) {
        if let Err(error) = &run.evaluation.result {
            return Err(format!("{} failed: {error}", run.pointer));
        }
        let exact = if redeemer["declared_is_exact"] == true {
            "declared"
        } else {
            "cross_evaluated"
        };
        let (units, used) = (&redeemer[exact], run.evaluation.budget);
        if !units.is_null() && (units["steps"] != used.cpu || units["mem"] != used.mem) {
            return Err(format!("{} used {used}, recorded {units}", run.pointer));
        }
    }
    Ok(())
}

/// The data has no accounts or governance, so this supplies what the transaction presupposes.
fn seed_accounts(ledger: &mut Ledger, tx: &Transaction) {
    let (body, params) = (tx.body(), ledger.params().clone());
    let mut accounts = Vec::new();
    for certificate in &body.certificates {
        match certificate {
            Certificate::Unregister { credential, .. }
            | Certificate::Delegate { credential, .. } => {
                let registers = |other: &Certificate| matches!(other, Certificate::Register { credential: new, .. } if new == credential);
                if !body
                    .certificates
                    .iter()
                    .take_while(|other| *other != certificate)
                    .any(registers)
                {
                    accounts.push((*credential, 0));
                }
            }
            _ => {}
        }
        if let Certificate::Delegate { to, .. } | Certificate::RegisterAndDelegate { to, .. } =
            certificate
        {
            seed_delegatee(ledger, *to, &params);
        }
    }
    for proposal in &body.proposals {
        accounts.push((proposal.return_account.credential, 0));
        ledger.set_guardrail(proposal.action.guardrail());
        match &proposal.action {
            GovAction::ParameterChange { parent, .. } => {
                let mut roots = ledger.roots();
                roots.parameter_change = *parent;
                ledger.set_roots(roots);
            }
            GovAction::TreasuryWithdrawals { withdrawals, .. } => {
                accounts.extend(withdrawals.keys().map(|payee| (payee.credential, 0)));
            }
            _ => {}
        }
    }
    accounts.extend(
        body.withdrawals
            .iter()
            .map(|(account, amount)| (account.credential, *amount)),
    );
    for (credential, rewards) in accounts {
        let drep = credential.key().map(|_| DRep::Abstain);
        ledger.set_account(
            credential,
            Account {
                rewards,
                drep,
                ..Account::new(&params)
            },
        );
    }
}

fn seed_delegatee(ledger: &mut Ledger, to: Delegatee, params: &Params) {
    if let Some(pool) = to.pool() {
        ledger.set_pool(pool, Pool::new(pool, params));
    }
    if let Some(DRep::Credential(drep)) = to.drep() {
        ledger.set_drep(drep, DRepState::new(ledger.epoch(), params));
    }
}
