//! Values that more than one verb takes.

use std::path::Path;

use plutus_test::validator::{Blueprint, Validator};

use crate::Fallible;

/// The blueprint's validator called `name`, or its only one.
pub(crate) fn validator_in(
    path: &Path,
    name: Option<&str>,
    how_to_name: &str,
) -> Fallible<Validator> {
    let blueprint = Blueprint::load(path)?;
    if let Some(name) = name {
        return Ok(blueprint.validator(name));
    }
    let validators = blueprint.validators();
    if validators.len() > 1 {
        let names: Vec<_> = validators.iter().map(Validator::name).collect();
        return Err(format!(
            "{} has several validators; {how_to_name}: {}",
            path.display(),
            names.join(", ")
        )
        .into());
    }
    Ok(validators
        .first()
        .cloned()
        .ok_or_else(|| format!("{} has no validator", path.display()))?)
}
