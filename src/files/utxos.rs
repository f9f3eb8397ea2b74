//! Reading UTxO sets from cardano-cli, Blockfrost and Ogmios.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use super::cbor::{decode_all, item};
use super::code::Code;
use super::content::{Content, from_hex, with_content};
use super::json::{Json, Object};
use super::{FileError, data, load};
use crate::data::Data;
use crate::types::cbor::{Decoded, Reader};
use crate::types::{
    Address, Asset, AssetName, Datum, DatumHash, OutRef, Output, Script, ScriptHash, TxId, Utxo,
    Value,
};

/// Loads a UTxO set, in the file's order.
///
/// It takes the output of `cardano-cli query utxo` (JSON, or CBOR in binary or hex), Ogmios's
/// `queryLedgerState/utxo`, and Blockfrost's `/addresses/{address}/utxos` and `/txs/{hash}/utxos`.
/// The last gives what the transaction spent or referred to, and then what it made.
///
/// ```
/// use plutus_test::files::{load_utxos, save_utxos};
/// use plutus_test::types::{Address, NetworkId, Output, ada, key};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("utxos.json");
/// let owner = Address::from(key("ann")).on(NetworkId::Mainnet);
/// let utxos = [Output::to(owner).lovelace(ada(5)).given("savings")];
/// save_utxos(&path, &utxos)?;
/// assert_eq!(load_utxos(&path)?, utxos);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If an entry is malformed, two differ under one reference, or a reference script is given only
/// by its hash, as Blockfrost gives it: [`load_utxos_with_scripts`] takes such a file.
pub fn load_utxos(path: impl AsRef<Path>) -> Result<Vec<Utxo>, FileError> {
    load_utxos_with_scripts(path, &[])
}

/// [`load_utxos`], with the reference scripts that the file gives only by their hashes.
///
/// # Errors
/// As for [`load_utxos`].
pub fn load_utxos_with_scripts(
    path: impl AsRef<Path>,
    scripts: &[Script],
) -> Result<Vec<Utxo>, FileError> {
    load_set(
        path.as_ref(),
        Wanted {
            scripts,
            only: None,
        },
    )
}

/// [`load_utxos_with_scripts`], keeping only the outputs at `out_refs`. The others need no scripts.
///
/// # Errors
/// As for [`load_utxos`].
pub fn load_utxos_among(
    path: impl AsRef<Path>,
    out_refs: &BTreeSet<OutRef>,
    scripts: &[Script],
) -> Result<Vec<Utxo>, FileError> {
    let mut utxos = load_set(
        path.as_ref(),
        Wanted {
            scripts,
            only: Some(out_refs),
        },
    )?;
    utxos.retain(|utxo| out_refs.contains(&utxo.out_ref));
    Ok(utxos)
}

/// What completes the entries that give a reference script by its hash.
#[derive(Clone, Copy)]
struct Wanted<'a> {
    scripts: &'a [Script],
    /// The only entries that will be kept, if not all are.
    only: Option<&'a BTreeSet<OutRef>>,
}

fn load_set(path: &Path, wanted: Wanted<'_>) -> Result<Vec<Utxo>, FileError> {
    load(path, |bytes| {
        without_repeats(with_content(bytes, |content| match content {
            Content::Json(json) => from_json(json, wanted),
            _ => decode_all(&content.bytes()?, "a UTxO set", from_cbor),
        })?)
    })
}

/// Responses that were joined into one file can overlap.
fn without_repeats(utxos: Vec<Utxo>) -> Result<Vec<Utxo>, FileError> {
    let mut distinct: Vec<Utxo> = Vec::with_capacity(utxos.len());
    let mut positions = HashMap::new();
    for utxo in utxos {
        match distinct.get(*positions.entry(utxo.out_ref).or_insert(distinct.len())) {
            None => distinct.push(utxo),
            Some(first) if *first == utxo => {}
            Some(_) => {
                return Err(
                    FileError::new("two different outputs have this reference").at(utxo.out_ref)
                );
            }
        }
    }
    Ok(distinct)
}

fn from_cbor(input: &mut Reader<'_>) -> Decoded<Vec<Utxo>> {
    input.entries(|input| {
        let out_ref = OutRef::from_cbor(item(input)?)?;
        Ok(Output::from_cbor(item(input)?)?.given_at(out_ref))
    })
}

fn from_json(json: Json<'_>, wanted: Wanted<'_>) -> Result<Vec<Utxo>, FileError> {
    if json.is_array() {
        let entry = |json: Json<'_>| match json.object()? {
            entry if entry.find("transaction").is_some() => ogmios(&entry),
            entry if entry.find("amount").is_some() => {
                blockfrost(&entry, entry.get("tx_hash")?, wanted)
            }
            _ => Err(json.expected("a UTxO from Blockfrost or Ogmios")),
        };
        return json.array()?.into_iter().map(entry).collect();
    }
    let root = json.object()?;
    if root.find("inputs").is_some() {
        return blockfrost_transaction(&root, wanted);
    }
    root.members
        .iter()
        .map(|(key, entry)| cardano_cli(key, *entry))
        .collect()
}

fn cardano_cli(key: &str, json: Json<'_>) -> Result<Utxo, FileError> {
    let out_ref = (key.split_once('#'))
        .and_then(|(id, index)| {
            Some(OutRef {
                tx_id: id.parse().ok()?,
                index: index.trim().parse().ok()?,
            })
        })
        .ok_or_else(|| {
            json.error("expected a UTxO set, whose keys are a transaction id, # and an index")
        })?;
    let entry = json.object()?;
    let mut output = Output::to(address(&entry)?).value(nested_value(entry.get("value")?)?);
    output.datum = match (entry.find("inlineDatumRaw"), entry.find("inlineDatum")) {
        (Some(raw), detailed) => {
            let datum = inline_datum(raw)?;
            // Another tool may have rounded the JSON's integers to floats; only an edit matters.
            if detailed.is_some_and(|json| data::from_json(json).is_ok_and(|read| read != datum)) {
                return Err(raw.error(r#"this differs from "inlineDatum"; remove one of the two"#));
            }
            Datum::Inline(datum)
        }
        (None, Some(detailed)) => Datum::Inline(data::from_json(detailed)?),
        (None, None) => match entry.find("inlineDatumhash") {
            Some(hash) => return Err(hash.error("the inline datum itself is missing")),
            None => datum_hash(entry.find("datumhash"))?,
        },
    };
    if let Some(reference) = entry.find("referenceScript") {
        output.script = Some(script(reference.get("script")?)?);
    }
    Ok(output.given_at(out_ref))
}

fn ogmios(entry: &Object<'_>) -> Result<Utxo, FileError> {
    let mut output = Output::to(address(entry)?).value(nested_value(entry.get("value")?)?);
    output.datum = datum(entry, "datum", "datumHash")?;
    output.script = entry.find("script").map(script).transpose()?;
    Ok(output.given_at(out_ref(
        entry.get("transaction")?.get("id")?,
        entry.get("index")?,
    )?))
}

fn blockfrost_transaction(root: &Object<'_>, wanted: Wanted<'_>) -> Result<Vec<Utxo>, FileError> {
    // The entries under a key that are collateral, and the others.
    let split = |key: &str, tx_id: Option<Json<'_>>| {
        let (mut collateral, mut others) = (Vec::new(), Vec::new());
        for json in root.get(key)?.array()? {
            let entry = json.object()?;
            let utxo = blockfrost(
                &entry,
                tx_id.map_or_else(|| entry.get("tx_hash"), Ok)?,
                wanted,
            )?;
            match entry.find("collateral").map(Json::text) {
                Some("true") => collateral.push(utxo),
                _ => others.push(utxo),
            }
        }
        Ok::<_, FileError>((collateral, others))
    };
    let (mut collateral, inputs) = split("inputs", None)?;
    let (returned, outputs) = split("outputs", Some(root.get("hash")?))?;
    // Collateral is listed without its tokens, so the entry of the same input is the true one.
    let known: HashSet<_> = inputs.iter().map(Utxo::out_ref).collect();
    collateral.retain(|utxo| !known.contains(&utxo.out_ref));
    // The collateral return is listed even if the scripts passed and it never came to exist.
    let made = if outputs.is_empty() {
        returned
    } else {
        outputs
    };
    Ok([inputs, collateral, made].concat())
}

fn blockfrost(entry: &Object<'_>, tx_id: Json<'_>, wanted: Wanted<'_>) -> Result<Utxo, FileError> {
    let mut amounts = Amounts::default();
    for amount in entry.get("amount")?.array()? {
        let (unit, quantity) = (amount.get("unit")?, amount.get("quantity")?);
        match unit.unquoted() {
            "lovelace" => amounts.lovelace(quantity)?,
            unit => {
                let (policy, name) = unit.split_at_checked(56).unwrap_or((unit, ""));
                amounts.token(policy, name, quantity)?;
            }
        }
    }
    let mut output = Output::to(address(entry)?).value(amounts.finish(entry.get("amount")?)?);
    output.datum = datum(entry, "inline_datum", "data_hash")?;
    let out_ref = out_ref(tx_id, entry.get("output_index")?)?;
    if let Some(json) = entry.find("reference_script_hash")
        && wanted.only.is_none_or(|only| only.contains(&out_ref))
    {
        let hash = ScriptHash(json.hash()?);
        let supplied = wanted.scripts.iter().find(|script| script.hash() == hash).ok_or_else(|| {
            json.error(format!(
                "the reference script {hash} is given only by its hash, and fees and scripts depend \
                 on its bytes; save Blockfrost's /scripts/{hash}/cbor and pass that script to \
                 `load_utxos_with_scripts` or `--script`, or export the set with cardano-cli"
            ))
        })?;
        output.script = Some(supplied.clone());
    }
    Ok(output.given_at(out_ref))
}

fn out_ref(tx_id: Json<'_>, index: Json<'_>) -> Result<OutRef, FileError> {
    Ok(OutRef {
        tx_id: TxId(tx_id.hash()?),
        index: index.integer()?,
    })
}

fn address(entry: &Object<'_>) -> Result<Address, FileError> {
    let json = entry.get("address")?;
    json.string()?
        .trim()
        .parse()
        .map_err(|error| json.error(error))
}

fn script(json: Json<'_>) -> Result<Script, FileError> {
    Code::from_json(json)?
        .into_script(None)
        .map_err(|error| json.error(error.cause()))
}

/// Blockfrost gives an inline datum's hash as well, so the datum itself comes first.
fn datum(entry: &Object<'_>, inline: &str, hash: &str) -> Result<Datum, FileError> {
    match entry.find(inline) {
        Some(cbor) => inline_datum(cbor).map(Datum::Inline),
        None => datum_hash(entry.find(hash)),
    }
}

fn inline_datum(hex: Json<'_>) -> Result<Data, FileError> {
    Data::from_cbor(&hex.hex()?).map_err(|error| hex.error(error))
}

fn datum_hash(hash: Option<Json<'_>>) -> Result<Datum, FileError> {
    hash.map_or(Ok(Datum::None), |hash| {
        Ok(Datum::Hash(DatumHash(hash.hash()?)))
    })
}

/// Quantities by policy and name. Ogmios puts the lovelace under "ada".
fn nested_value(json: Json<'_>) -> Result<Value, FileError> {
    let mut amounts = Amounts::default();
    for (policy, held) in json.object()?.members {
        match &*policy {
            "lovelace" => amounts.lovelace(held)?,
            "ada" => amounts.lovelace(held.get("lovelace")?)?,
            _ => {
                for (name, quantity) in held.object()?.members {
                    amounts.token(&policy, &name, quantity)?;
                }
            }
        }
    }
    amounts.finish(json)
}

/// A value being read.
#[derive(Default)]
struct Amounts {
    lovelace: Option<u64>,
    tokens: HashMap<Asset, i128>,
}

impl Amounts {
    fn lovelace(&mut self, quantity: Json<'_>) -> Result<(), FileError> {
        match self.lovelace.replace(quantity.integer()?) {
            Some(_) => Err(quantity.error("the lovelace is given twice")),
            None => Ok(()),
        }
    }

    fn token(&mut self, policy: &str, name: &str, quantity: Json<'_>) -> Result<(), FileError> {
        let policy = policy
            .parse()
            .map_err(|error| quantity.error(format!("the policy id: {error}")))?;
        let name = (from_hex(name).ok())
            .filter(|name| name.len() <= AssetName::MAX_LEN)
            .ok_or_else(|| quantity.error("the token's name must be at most 32 bytes, in hex"))?;
        match self
            .tokens
            .insert(Asset::new(policy, name), quantity.integer::<u64>()?.into())
        {
            Some(_) => Err(quantity.error("this token is given twice")),
            None => Ok(()),
        }
    }

    fn finish(self, whole: Json<'_>) -> Result<Value, FileError> {
        let lovelace = self
            .lovelace
            .ok_or_else(|| whole.error("the lovelace is missing"))?;
        Ok(Value {
            lovelace,
            tokens: self.tokens.into_iter().collect(),
        })
    }
}
