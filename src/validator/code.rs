//! From a blueprint's `compiledCode` to a script.

use plutus_test_cip57::{self as cip57, PlutusVersion};

use crate::files::Code;
use crate::types::{Language, Script, ScriptHash};

/// The declared code, if its declared hash is right.
pub(super) fn declared_script(
    model: &cip57::Blueprint,
    declared: &cip57::Validator,
) -> Result<Script, String> {
    let text = declared
        .code
        .as_ref()
        .ok_or("the blueprint has no `compiledCode` for it")?;
    let bytes =
        hex::decode(text.trim()).map_err(|cause| format!("`compiledCode` is not hex: {cause}"))?;
    let cbor = match Code::from_bytes(&bytes) {
        Ok(Code::Plutus(_, cbor)) => cbor,
        Ok(Code::Native(_)) => return Err("`compiledCode` is not a Plutus script".to_owned()),
        Err(error) => return Err(format!("`compiledCode` is unreadable: {error}")),
    };
    let hash = declared
        .hash
        .as_ref()
        .map(|hash| hash.parse::<ScriptHash>())
        .transpose();
    let hash = hash.map_err(|cause| format!("its `hash` is unreadable: {cause}"))?;
    let under = |language| Script::plutus(language, &cbor[..]);
    let by_hash = || {
        Language::ALL
            .iter()
            .copied()
            .find(|&one| Some(under(one).hash()) == hash)
    };
    let language = match model.version {
        Some(PlutusVersion::V1) => Language::V1,
        Some(PlutusVersion::V2) => Language::V2,
        Some(PlutusVersion::V3) => Language::V3,
        None => by_hash().ok_or(
            "the blueprint has no `preamble.plutusVersion`, nor a `hash` that tells the language",
        )?,
    };
    let script = under(language);
    let Some(hash) = hash.filter(|&hash| hash != script.hash()) else {
        return Ok(script);
    };
    let advice = match by_hash() {
        Some(other) => {
            format!("this is the hash under {other}, so `plutusVersion` or `hash` is wrong")
        }
        None => "the code or the hash was edited; build the blueprint again".to_owned(),
    };
    let actual = script.hash();
    Err(format!(
        "its code hashes to {actual} under {language}, but the blueprint declares {hash}: {advice}"
    ))
}
