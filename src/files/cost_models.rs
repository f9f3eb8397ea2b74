//! Cost models in parameter files.

use std::collections::HashMap;

use super::FileError;
use super::json::Json;
use crate::machine::cost_parameter_names;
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
            let values = match model.is_object() {
                true => in_ledger_order(model, language)?,
                false => model.array()?,
            };
            let values = values.into_iter().map(Json::integer);
            models.set(
                language,
                CostModel::new(values.collect::<Result<Vec<_>, _>>()?),
            );
        }
    }
    Ok(models)
}

/// Places each cost by its name, or by its number where the keys are numbers. A name that we do not
/// know can only be placed by the file's order, and that only while the known names confirm it.
fn in_ledger_order(model: Json<'_>, language: Language) -> Result<Vec<Json<'_>>, FileError> {
    let members = model.object()?.members;
    let keys: Vec<_> = members.iter().map(|(key, _)| plain(key)).collect();
    let names = names_for(language, &keys);
    let by_name: HashMap<_, _> = names.iter().zip(0..).collect();
    let positions: Vec<Option<usize>> = keys
        .iter()
        .map(|key| by_name.get(key).copied().or(key.parse().ok()))
        .collect();
    let keeps_order = positions.first() == Some(&Some(0))
        && positions
            .iter()
            .zip(0..)
            .all(|(found, index)| found.is_none_or(|at| at == index));

    let mut placed = vec![None; members.len()];
    for (index, (position, (_, cost))) in positions.into_iter().zip(members).enumerate() {
        let position = position.or(keeps_order.then_some(index)).ok_or_else(|| {
            cost.error(
                "this cost's name is not known and the keys are not in the ledger's order, so it \
                 cannot be placed; give the model as a list, or keep the original order",
            )
        })?;
        // A cost past the end leaves a gap before it, which is reported below.
        if let Some(place) = placed.get_mut(position) {
            *place = Some(cost);
        }
    }
    let missing = |position: usize| {
        let name = names
            .get(position)
            .map_or(String::new(), |name| format!(" ({name})"));
        model.error(format!("cost number {position}{name} is missing"))
    };
    (placed.into_iter().zip(0..))
        .map(|(cost, at)| cost.ok_or_else(|| missing(at)))
        .collect()
}

/// A name without the case and the separators in which tools differ.
fn plain(name: &str) -> String {
    name.trim().to_ascii_lowercase().replace('_', "-")
}

/// Earlier Plutus releases, and Blockfrost after them, list V3's `minimum` under
/// `remainderInteger` and not `quotientInteger`, which shifts the ten names between the two.
fn names_for(language: Language, keys: &[String]) -> Vec<String> {
    const NOW: &str = "quotientinteger-memory-arguments-minimum";
    const EARLIER: &str = "remainderinteger-memory-arguments-minimum";
    let mut names: Vec<_> = cost_parameter_names(language)
        .map(|name| plain(&name))
        .collect();
    let has = |name: &str| keys.iter().any(|key| key == name);
    if language == Language::V3
        && has(EARLIER)
        && !has(NOW)
        && let Some(position) = names.iter().position(|name| name == NOW)
    {
        names.remove(position);
        names.insert(position + 10, EARLIER.into());
    }
    names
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
