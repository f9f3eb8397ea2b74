//! Script contexts that the Haskell ledger built, and the decoding of every corpus transaction.

use std::num::NonZeroU64;

use plutus_test::context::ScriptContexts;
use plutus_test::data::{Data, DataView};
use plutus_test::tx::{Pointer, Transaction};
use plutus_test::types::{
    Chain, Epoch, Era, Language, NetworkId, OutRef, Output, Purpose, Slot, Time, Utxo,
};
use serde_json::Value as Json;

use crate::support::{Tally, bytes, files, folder, json};

/// A transaction with what its scripts can see.
pub(crate) struct Setting {
    pub(crate) tx: Transaction,
    pub(crate) utxos: Vec<Utxo>,
    chain: Chain,
    protocol: u32,
}

impl Setting {
    pub(crate) fn read(case: &Json) -> Result<Self, String> {
        let slots = |field: &str| number(&case["slot_config"][field]);
        let era = Era {
            start_slot: Slot(slots("zero_slot")),
            start_time: Time::from_millis(slots("zero_time_ms").into()),
            start_epoch: Epoch(0),
            slot_length_ms: NonZeroU64::new(slots("slot_length_ms")).expect("a slot length"),
            epoch_length: NonZeroU64::MAX,
        };
        Ok(Self {
            tx: decode(case)?,
            utxos: utxos(&case["utxos"])?,
            chain: Chain::new(NetworkId::Mainnet, era, 0),
            protocol: protocol(case),
        })
    }

    pub(crate) fn contexts(&self) -> Result<ScriptContexts<'_>, String> {
        ScriptContexts::new(&self.tx, &self.utxos, &self.chain, self.protocol).map_err(text)
    }
}

pub(crate) fn text(error: impl ToString) -> String {
    error.to_string()
}

pub(crate) fn number(json: &Json) -> u64 {
    json.as_u64().expect("a number")
}

pub(crate) fn protocol(case: &Json) -> u32 {
    number(&case["protocol_version"]) as u32
}

pub(crate) fn language(json: &Json) -> Language {
    let named = |language: &&Language| *json == language.to_string();
    *Language::ALL.iter().find(named).expect("a language")
}

pub(crate) fn pointer(redeemer: &Json) -> Pointer {
    let purpose = match redeemer["purpose"].as_str().expect("a purpose") {
        "spend" => Purpose::Spend,
        "mint" => Purpose::Mint,
        "cert" => Purpose::Certify,
        "reward" => Purpose::Withdraw,
        "vote" => Purpose::Vote,
        "propose" => Purpose::Propose,
        other => panic!("unknown purpose {other}"),
    };
    let index = number(&redeemer["index"]) as u32;
    Pointer { purpose, index }
}

fn decode(case: &Json) -> Result<Transaction, String> {
    let tx = Transaction::from_cbor(&bytes(&case["tx"]), protocol(case)).map_err(text)?;
    if case["tx_id"] != tx.id().to_string() {
        return Err(format!("our id is {}", tx.id()));
    }
    Ok(tx)
}

fn utxos(pairs: &Json) -> Result<Vec<Utxo>, String> {
    let utxo = |pair: &Json| {
        let out_ref = OutRef::from_cbor(&bytes(&pair[0])).map_err(text)?;
        Ok((Output::from_cbor(&bytes(&pair[1])).map_err(text)?).given_at(out_ref))
    };
    pairs.as_array().expect("a list").iter().map(utxo).collect()
}

#[test]
#[ignore = "needs the corpus"]
fn contexts() {
    let mut tally = Tally::default();
    for path in files(&folder("script-contexts"), "json") {
        let case = json(&path);
        if protocol(&case) == 9 && shows_a_deposit(&case) {
            let flaw = "it shows an account's deposit, which `transTxCert` hides at version 9";
            tally.record_flawed(path.display(), flaw, matches_only_later(case));
        } else {
            tally.record(path.display(), compare(&case));
        }
    }
    tally.finish("contexts");
}

/// Whether an expected V3 context has an amount on a certificate that opens or closes an account.
fn shows_a_deposit(case: &Json) -> bool {
    let context = &case["expected"]["script_context"];
    if language(&case["language"]) != Language::V3 || context.is_null() {
        return false;
    }
    let context = Data::from_cbor(&bytes(context)).expect("a context");
    let certificates = parts(&parts(&parts(&context)[0])[5]);
    certificates.iter().any(|certificate| {
        matches!(certificate.view(), DataView::Constr(0 | 1, fields) if !parts(&fields[1]).is_empty())
    })
}

fn matches_only_later(mut case: Json) -> Result<(), String> {
    if compare(&case).is_ok() {
        return Err("we show it too".into());
    }
    case["protocol_version"] = 10.into();
    compare(&case)
}

fn parts(data: &Data) -> Vec<Data> {
    match data.view() {
        DataView::Constr(_, parts) | DataView::List(parts) => parts,
        DataView::Map(entries) => entries.into_iter().flat_map(<[_; 2]>::from).collect(),
        _ => Vec::new(),
    }
}

fn compare(case: &Json) -> Result<(), String> {
    let (setting, language) = (Setting::read(case)?, language(&case["language"]));
    let (ours, expected) = match &case["redeemer"] {
        Json::Null => (setting.contexts()?.tx_info(language), "tx_info"),
        redeemer => (
            setting.contexts()?.context(language, pointer(redeemer)),
            "script_context",
        ),
    };
    let (ours, expected) = (ours.map_err(text)?, bytes(&case["expected"][expected]));
    if ours.as_cbor() == expected {
        return Ok(());
    }
    Err(difference(
        &ours,
        &Data::from_cbor(&expected).map_err(text)?,
    ))
}

/// The path to the first part that differs, with both sides.
fn difference(ours: &Data, theirs: &Data) -> String {
    let (left, right) = (parts(ours), parts(theirs));
    match left.iter().zip(&right).position(|(a, b)| a != b) {
        Some(at) if left.len() == right.len() => {
            format!("[{at}]{}", difference(&left[at], &right[at]))
        }
        _ => format!(" is {ours}, expected {theirs}"),
    }
}

/// The rule vectors name the transactions that must not decode. All others must, with their ids.
#[test]
#[ignore = "needs the corpus"]
fn decoding() {
    let mut tally = Tally::default();
    for path in files(&folder("ledger-rules"), "json") {
        let file = json(&path);
        // The ledger has since moved its limits on metadata from a rule to the decoder.
        let metadata = file["predicates_named_in_test"][0] == "InvalidMetadata";
        for (index, case) in file["cases"].as_array().into_iter().flatten().enumerate() {
            let malformed =
                (metadata || file["family"] == "DECODING") && case["expected"]["accepted"] == false;
            let result = match (decode(case), malformed) {
                (Ok(_), true) => Err("it decoded".into()),
                (Err(_), true) => Ok(()),
                (decoded, false) => decoded
                    .and_then(|_| utxos(&case["state"]["utxos"]))
                    .map(drop),
            };
            tally.record(format_args!("{} case {index}", path.display()), result);
        }
    }
    for path in files(&folder("transactions"), "json") {
        let case = json(&path);
        if case["tx"].is_string() {
            tally.record(path.display(), Setting::read(&case).map(drop));
        }
    }
    tally.finish("decoding");
}
