//! Cases that a node would disagree with, told from their data alone and never from our verdict.

use plutus_test::ledger::Rule;
use plutus_test::tx::{Transaction, Voter};
use serde_json::{Value as Json, json};

use crate::contexts::protocol;
use crate::ledger_state::items;
use crate::support::bytes;

/// What is wrong with a rule vector, and what it should expect instead.
pub(crate) fn flaw_in_vector(case: &Json) -> Option<(&'static str, Json)> {
    let predicate = &case["expected"]["predicate"];
    let own_limit = case["max_ref_script_size_per_tx"].is_number();
    if predicate == "ConwayTxRefScriptsSizeTooBig" && own_limit {
        let flaw = "it sets a limit on reference scripts, which `Conway.PParams` fixes at 204,800";
        return Some((flaw, json!({ "accepted": true })));
    }
    if predicate == "VotersDoNotExist" && protocol(case) >= 11 && all_voters_are_candidates(case) {
        let flaw = "`Conway.Rules.Gov` knows a candidate's hot credential, and calls it unelected";
        let predicate = "UnelectedCommitteeVoters";
        return Some((flaw, json!({ "accepted": false, "predicate": predicate })));
    }
    None
}

fn all_voters_are_candidates(case: &Json) -> bool {
    let is_candidate = |voter| {
        let Voter::Committee(hot) = voter else {
            return false;
        };
        let hash = hex::encode(hot.as_bytes());
        items(&case["state"]["committee"]).iter().any(|member| {
            member["term_epoch"].is_null()
                && member["hot"]
                    .as_str()
                    .is_some_and(|hot| hot.ends_with(&hash))
        })
    };
    transaction(case).is_some_and(|tx| {
        tx.body()
            .votes
            .iter()
            .all(|votes| is_candidate(votes.voter))
    })
}

/// What the record of a real transaction has lost, and the rule that it breaks as a result.
pub(crate) fn flaw_in_transaction(case: &Json) -> Option<(&'static str, Rule)> {
    let tx = transaction(case)?;
    if tx.body().auxiliary_data_hash.is_some() && tx.auxiliary_data().is_none() {
        let flaw = "its auxiliary data is gone, although the body states a hash";
        return Some((flaw, Rule::MissingMetadata));
    }
    let recorded = format!("{} {}", case["tx"], case["utxos"]);
    let mut hashes = tx
        .witnesses()
        .datums
        .iter()
        .map(|datum| datum.hash.to_string());
    if !items(&case["rebuilt_utxos"]).is_empty() && hashes.any(|hash| !recorded.contains(&hash)) {
        let flaw = "an input was rebuilt, and nothing holds the hash of a witness datum";
        return Some((flaw, Rule::ExtraDatum));
    }
    None
}

fn transaction(case: &Json) -> Option<Transaction> {
    Transaction::from_cbor(&bytes(&case["tx"]), protocol(case)).ok()
}
