//! Datums, and the hash that ties them and the redeemers to the body (`Alonzo.Rules.Utxow`).

use smallvec::SmallVec;

use super::scripts::Scripts;
use super::{Case, Findings, outputs};
use crate::context::Subject;
use crate::types::{Datum, Hash32, Language, Output, names};

/// Every witness datum has a reason to be there.
pub(in crate::ledger) fn check_extra(case: &Case<'_>, scripts: &Scripts<'_>, found: &mut Findings) {
    let datums = &case.tx.witnesses().datums;
    if datums.is_empty() || !scripts.are_known(case) {
        return;
    }
    let plutus_inputs = scripts
        .needs
        .iter()
        .filter_map(|(needed, script)| match needed.subject {
            Subject::Spend(input) => (*script)?.language().and(case.inputs.spent_at(input)),
            _ => None,
        });
    let hash = |output: &Output| match output.datum {
        Datum::Hash(hash) => Some(hash),
        Datum::None | Datum::Inline(_) => None,
    };
    let mut allowed: SmallVec<[_; 4]> = plutus_inputs
        .chain(case.inputs.referenced.iter().map(|(_, output)| *output))
        .chain(outputs::all(case.body).map(|(_, sized)| &sized.output))
        .filter_map(hash)
        .collect();
    allowed.sort_unstable();
    for datum in datums {
        require!(
            found,
            allowed.binary_search(&datum.hash).is_ok(),
            ExtraDatum,
            "the datum {} is a witness, but no Plutus input, reference input or output holds its hash {}",
            names::show_data(&datum.data),
            datum.hash
        );
    }
}

pub(in crate::ledger) fn check_hash(case: &Case<'_>, scripts: &Scripts<'_>, found: &mut Findings) {
    let models = &case.params.cost_models;
    let runs = |language: &&Language| {
        (scripts.needs.iter())
            .any(|(_, script)| script.is_some_and(|script| script.language() == Some(**language)))
    };
    let languages: SmallVec<[_; 3]> = Language::ALL.iter().filter(runs).copied().collect();
    if !scripts.are_known(case)
        || languages
            .iter()
            .any(|language| models.get(*language).is_none())
    {
        return;
    }
    let (stated, actual) = (
        case.body.script_data_hash,
        case.tx.script_data_hash(&languages, models),
    );
    let show = |hash: Option<Hash32>| hash.map_or("absent".into(), |hash| hash.to_string());
    require!(
        found,
        stated == actual,
        ScriptDataHash,
        "the script data hash is {}, but must be {}; it covers the redeemers, the datums and \
         this ledger's cost models for {languages:?}",
        show(stated),
        show(actual)
    );
}
