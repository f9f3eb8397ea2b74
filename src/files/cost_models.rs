//! Cost models in parameter files.

use super::FileError;
use super::json::Json;
use crate::types::cbor::{Decoded, Reader};
use crate::types::{CostModel, CostModels, Language};

/// The number in `PlutusV2`, `PlutusScriptV2`, `plutusV2` or `plutus:v2`.
pub(super) fn language_number(name: &str) -> Option<u8> {
    let name = name.trim().to_ascii_lowercase();
    let prefixes = ["plutusv", "plutusscriptv", "plutus:v"];
    prefixes
        .iter()
        .find_map(|prefix| name.strip_prefix(prefix)?.parse().ok())
}

pub(super) fn language_numbered(number: u8) -> Option<Language> {
    Language::ALL
        .iter()
        .copied()
        .find(|&language| language as u8 == number)
}

/// The models of later languages are left out: no script that we can run depends on them.
pub(super) fn from_json(json: Json<'_>) -> Result<CostModels, FileError> {
    let mut models = CostModels::default();
    for (name, model) in json.object()?.members {
        // The ledger's own heading for languages that it does not know.
        if name == "Unknown" {
            continue;
        }
        let number = language_number(&name)
            .ok_or_else(|| model.error("expected the name of a language, such as PlutusV3"))?;
        if let Some(language) = language_numbered(number) {
            let values = model.array()?;
            let values = values.into_iter().map(Json::integer);
            models.set(
                language,
                CostModel::new(values.collect::<Result<Vec<_>, _>>()?),
            );
        }
    }
    Ok(models)
}

pub(super) fn from_cbor(input: &mut Reader<'_>) -> Decoded<CostModels> {
    let mut models = CostModels::default();
    for (id, values) in input.entries(|input| Ok((input.u8()?, input.decode::<Vec<i64>>()?)))? {
        if let Some(language) = id.checked_add(1).and_then(language_numbered) {
            models.set(language, CostModel::new(values));
        }
    }
    Ok(models)
}

pub(super) fn to_json(models: &CostModels) -> String {
    let lines: Vec<_> = (Language::ALL.iter())
        .filter_map(|&language| Some((language, models.get(language)?.values())))
        .map(|(language, values)| format!("    \"{language}\": {values:?}"))
        .collect();
    format!("{{\n{}\n  }}", lines.join(",\n"))
}
