//! Native scripts in cardano-cli's JSON.

use super::FileError;
use super::json::Json;
use crate::types::{KeyHash, Script, Slot};

/// This reader recurses, and each level copies and hashes the levels below it.
const MAX_DEPTH: usize = 100;

pub(super) fn from_json(json: Json<'_>) -> Result<Script, FileError> {
    read(json, 0)
}

fn read(json: Json<'_>, depth: usize) -> Result<Script, FileError> {
    if depth == MAX_DEPTH {
        let cause = format!("the script nests more than {MAX_DEPTH} deep; give it as CBOR");
        return Err(json.error(cause));
    }
    let script = json.object()?;
    let children = || -> Result<Vec<_>, FileError> {
        let scripts = script.get("scripts")?.array()?;
        scripts
            .into_iter()
            .map(|child| read(child, depth + 1))
            .collect()
    };
    let slot = || script.get("slot")?.integer().map(Slot);
    let kind = script.get("type")?;
    Ok(match kind.unquoted() {
        "sig" => Script::signature(KeyHash(script.get("keyHash")?.hash()?)),
        "all" => Script::all_of(children()?),
        "any" => Script::any_of(children()?),
        "atLeast" => Script::at_least(script.get("required")?.integer()?, children()?),
        "after" => Script::valid_from(slot()?),
        "before" => Script::valid_before(slot()?),
        _ => return Err(kind.expected("sig, all, any, atLeast, after or before")),
    })
}
