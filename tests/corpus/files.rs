//! Users' files: parameters, era histories, UTxO sets, envelopes and blueprints.

use std::fmt::Debug;
use std::path::Path;

use plutus_test::data::Data;
use plutus_test::files;
use plutus_test::tx::Transaction;
use plutus_test::types::{Chain, NetworkId, Params, ProtocolVersion, Script, Time};
use plutus_test::validator::Blueprint;
use serde_json::Value;

use crate::support::{self, Tally};

type Checked = Result<(), Box<dyn std::error::Error>>;

/// Files that the corpus says hold the same parameters.
const TWINS: [(&str, &str); 2] = [
    (
        "cardano-cli/mainnet-pv10-2025.json",
        "blockfrost/mainnet-epoch-544-pv10.json",
    ),
    (
        "cardano-cli/mainnet-pv10-extended-cost-models.json",
        "blockfrost/mainnet-epoch-642-pv10.json",
    ),
];

#[test]
#[ignore = "needs the corpus"]
fn files() {
    let root = support::folder("params");
    let all = |folder: &Path| {
        [
            support::files(folder, "json"),
            support::files(folder, "plutus"),
        ]
        .concat()
    };
    let mut tally = Tally::default();
    let mut record = |path: &Path, result: Checked| {
        tally.record(path.display(), result.map_err(|error| error.to_string()));
    };
    for folder in ["blockfrost", "cardano-cli", "converted", "ogmios"] {
        for path in all(&root.join(folder)) {
            let json = support::json(&path);
            let is_history = json["type"] == "EraHistory" || json["result"].is_array();
            record(
                &path,
                if is_history {
                    history(&path)
                } else {
                    parameters(&root, &path, json)
                },
            );
        }
    }
    for path in all(&root.join("utxo-sets")) {
        record(&path, utxo_set(&path));
    }
    for path in all(&root.join("text-envelopes")) {
        record(&path, envelope(&path));
    }
    for path in all(&support::folder("blueprints")) {
        record(&path, blueprint(&path));
    }
    for (preset, source) in [
        (Params::mainnet(), "mainnet-epoch-645-pv11.json"),
        (Params::preprod(), "preprod-epoch-303-pv11.json"),
        (Params::preview(), "preview-epoch-1370-pv11.json"),
    ] {
        let path = root.join("blockfrost").join(source);
        record(&path, equal("the preset", Params::load(&path), Ok(preset)));
    }
    let (path, preview) = (
        root.join("cardano-cli/preview-era-history.json"),
        Chain::preview(),
    );
    let loaded = Chain::load(&path, NetworkId::Testnet, preview.eras()[0].start_time);
    record(&path, equal("the preset", loaded, Ok(preview)));
    tally.finish("files");
}

fn equal<T: PartialEq + Debug>(what: &str, found: T, expected: T) -> Checked {
    if found == expected {
        return Ok(());
    }
    Err(format!("{what}: found {found:?}, expected {expected:?}").into())
}

fn parameters(root: &Path, path: &Path, mut json: Value) -> Checked {
    if let Some(major) = json["result"]["version"]["major"].as_u64()
        && !ProtocolVersion::SUPPORTED.contains(&major.try_into()?)
    {
        let refusal = Params::load(path)
            .err()
            .ok_or("an unknown version was accepted")?;
        let is_named = refusal
            .cause()
            .contains(&format!("protocol version {major} "));
        return equal(&refusal.to_string(), is_named, true);
    }
    let params = Params::load(path)?;
    equal(
        "written and read",
        &Params::from_bytes(params.to_json().as_bytes())?,
        &params,
    )?;

    // Saved again with sorted keys, and with only the named cost models if there are both kinds.
    json.as_object_mut()
        .and_then(|root| root.remove("cost_models_raw"));
    json.sort_all_objects();
    equal(
        "with sorted keys",
        &Params::from_bytes(json.to_string().as_bytes())?,
        &params,
    )?;

    let converted = root
        .join("converted")
        .join(path.file_name().ok_or("no name")?);
    let twins = TWINS.iter().filter(|(one, _)| path.ends_with(one));
    (twins.map(|(_, other)| root.join(other)).chain([converted]))
        .filter(|twin| twin.exists())
        .try_for_each(|twin| equal("in another format", &Params::load(twin)?, &params))
}

fn history(path: &Path) -> Checked {
    let start = Time::from_secs(1_000);
    let chain = Chain::load(path, NetworkId::Testnet, start)?;
    equal("the start", chain.eras()[0].start_time, start)
}

fn utxo_set(path: &Path) -> Checked {
    let copy = tempfile::NamedTempFile::new()?;
    let mut json = support::json(path);
    let flaws = mend(&mut json);
    let utxos = if flaws.is_empty() {
        files::load_utxos(path)?
    } else {
        // The file has to be refused for one of these flaws, and load without them.
        let refusal = files::load_utxos(path)
            .err()
            .ok_or("a flawed set was accepted")?;
        let is_named = flaws.iter().any(|flaw| refusal.cause().contains(flaw));
        equal(&refusal.to_string(), is_named, true)?;
        println!("rightly refused {refusal}");
        std::fs::write(&copy, json.to_string())?;
        files::load_utxos(&copy)?
    };
    let stated = json.to_string();
    let unknown = utxos.iter().find(|utxo| {
        !stated.contains(&utxo.output.address.to_string())
            || !stated.contains(&utxo.out_ref.tx_id.to_string())
    });
    equal("an entry that is not in the file", unknown, None)?;
    equal("no entries", utxos.is_empty(), false)?;
    files::save_utxos(&copy, &utxos)?;
    equal("written and read", files::load_utxos(&copy)?, utxos)
}

/// Takes out and gives what no loader can use: a reference script that is only a hash, and an
/// entry whose address is not bech32.
fn mend(json: &mut Value) -> Vec<String> {
    let mut flaws = Vec::new();
    if let Some(Value::String(hash)) = json.get_mut("reference_script_hash").map(Value::take) {
        flaws.push(hash);
    }
    if let Value::Array(entries) = json {
        entries.retain(|entry| match entry["address"].as_str() {
            Some(address) if address.starts_with("addr") && bech32::decode(address).is_err() => {
                flaws.push(address.into());
                false
            }
            _ => true,
        });
    }
    match json {
        Value::Array(items) => flaws.extend(items.iter_mut().flat_map(mend)),
        Value::Object(members) => flaws.extend(members.values_mut().flat_map(mend)),
        _ => {}
    }
    flaws
}

fn envelope(path: &Path) -> Checked {
    let json = support::json(path);
    let Some(kind) = json["type"].as_str() else {
        return equal(
            "written again",
            serde_json::from_str(&Data::load(path)?.to_json())?,
            json,
        );
    };
    let cbor = support::bytes(&json["cborHex"]);
    equal("the bytes", &files::load_cbor(path)?, &cbor)?;
    if let Some(version) = kind.strip_prefix("PlutusScript") {
        let script = Script::load(path, None)?;
        equal(
            "the language",
            format!("{:?}", script.language()),
            format!("Some({version})"),
        )?;
        let flat = minicbor::Decoder::new(script.as_bytes()).bytes()?;
        equal("wrapped once", cbor.ends_with(flat) && flat[0] == 1, true)
    } else if kind.starts_with("TxWitness") {
        equal(
            "taken for a transaction",
            files::load_transaction_cbor(path).is_ok(),
            false,
        )
    } else {
        let transaction = Transaction::from_cbor(&files::load_transaction_cbor(path)?, 10)?;
        equal("the transaction", transaction.as_cbor(), &cbor)
    }
}

fn blueprint(path: &Path) -> Checked {
    equal("recognised", files::is_blueprint(path)?, true)?;
    let stated = support::json(path)["validators"]
        .as_array()
        .map_or(0, Vec::len);
    // The handlers of one script are listed apart, and load as one validator.
    let found = Blueprint::load(path)?.validators().len();
    equal(
        &format!("{found} validators of {stated} entries"),
        (stated.min(1)..=stated).contains(&found),
        true,
    )
}
