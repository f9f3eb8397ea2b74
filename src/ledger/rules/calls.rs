//! Pairing each Plutus script with its redeemer, datum and context (`Alonzo.Rules.Utxow`,
//! `Alonzo.Plutus.Evaluate`).

use smallvec::SmallVec;

use super::scripts::{Scripts, check_decodes, errand};
use super::{Case, Findings};
use crate::context::{ContextBuilder, ContextError, Needed, Resolved, Subject};
use crate::data::Data;
use crate::machine::ScriptCall;
use crate::tx::Redeemer;
use crate::types::{Language, Script, ScriptHash, Slot};

/// A Plutus script run that has all it needs.
pub(in crate::ledger) struct Paired<'a> {
    pub(in crate::ledger) needed: Needed,
    pub(in crate::ledger) redeemer: &'a Redeemer,
    pub(in crate::ledger) datum: Option<&'a Data>,
    script: &'a Script,
    language: Language,
}

/// The runs in the order of the redeemers, and the call for each.
pub(in crate::ledger) type Calls<'a> = (SmallVec<[Paired<'a>; 4]>, Vec<ScriptCall>);

/// Gives nothing if some script cannot be called. The cause is then among the findings, or is a
/// missing input or script.
pub(in crate::ledger) fn prepare<'a>(
    case: &Case<'a>,
    scripts: &Scripts<'a>,
    horizon: Option<Slot>,
    overrides: &[(ScriptHash, Script)],
    found: &mut Findings,
) -> Option<Calls<'a>> {
    let before = found.violations.len();
    let paired = pair(case, scripts, found);
    if !scripts.are_known(case) || found.violations.len() > before {
        return None;
    }
    if paired.is_empty() {
        return Some((paired, Vec::new()));
    }
    let mut calls = translate(case, &paired, horizon, found)?;
    for (run, call) in paired.iter().zip(&mut calls) {
        if let Some((hash, build)) = overrides.iter().find(|(hash, _)| *hash == run.needed.hash) {
            if build.language() != Some(run.language) {
                refuse!(
                    found,
                    MalformedScript,
                    "{build:?} cannot run in place of {hash:?}: it must be {} too",
                    run.language
                );
                return None;
            }
            check_decodes(case, build, found);
            (call.script, call.limit) =
                (build.clone(), call.limit.max_each(case.params.max_tx_units));
        }
    }
    Some((paired, calls))
}

fn pair<'a>(
    case: &Case<'a>,
    scripts: &Scripts<'a>,
    found: &mut Findings,
) -> SmallVec<[Paired<'a>; 4]> {
    let redeemers = &case.tx.witnesses().redeemers;
    let mut paired = SmallVec::new();
    for &(needed, script) in &scripts.needs {
        let Some((script, language)) = script.and_then(|script| Some((script, script.language()?)))
        else {
            continue;
        };
        let datum = datum(case, &needed, language, found);
        match redeemers.binary_search_by_key(&needed.pointer, |redeemer| redeemer.pointer) {
            Ok(place) => paired.push(Paired {
                needed,
                redeemer: &redeemers[place],
                datum,
                script,
                language,
            }),
            Err(_) => refuse!(
                found,
                MissingRedeemer,
                "{script:?} runs {}, but there is no redeemer for {}",
                errand(&needed),
                needed.pointer
            ),
        }
    }
    if paired.len() < redeemers.len() && scripts.are_known(case) {
        for Redeemer { pointer, .. } in redeemers {
            if paired
                .binary_search_by_key(pointer, |run: &Paired<'_>| run.needed.pointer)
                .is_err()
            {
                let problem = match Subject::at(case.body, *pointer) {
                    Some(subject) => format!("{subject:?} needs no Plutus script"),
                    None => "the transaction has no such item".into(),
                };
                refuse!(
                    found,
                    ExtraRedeemer,
                    "there is a redeemer for {pointer}, but {problem}"
                );
            }
        }
    }
    paired
}

fn datum<'a>(
    case: &Case<'a>,
    needed: &Needed,
    language: Language,
    found: &mut Findings,
) -> Option<&'a Data> {
    let Subject::Spend(input) = needed.subject else {
        return None;
    };
    let datum = Resolved::datum_of(case.tx, case.inputs.spent_at(input)?);
    match datum {
        Ok(None) if language < Language::V3 => refuse!(
            found,
            InputWithoutDatum,
            "input {input:?} has no datum, so the {language} script {:?} can never spend it",
            needed.hash
        ),
        Err(hash) => refuse!(
            found,
            MissingDatum,
            "input {input:?} holds the datum hash {hash}, but that datum is not among the witnesses"
        ),
        Ok(_) => {}
    }
    datum.ok().flatten()
}

/// Builds the contexts, and reports at most one failure for each language.
fn translate(
    case: &Case<'_>,
    paired: &[Paired<'_>],
    horizon: Option<Slot>,
    found: &mut Findings,
) -> Option<Vec<ScriptCall>> {
    let resolved = Resolved {
        tx: case.tx,
        inputs: case
            .inputs
            .spent
            .iter()
            .map(|(_, output)| *output)
            .collect(),
        reference_inputs: case
            .inputs
            .referenced
            .iter()
            .map(|(_, output)| *output)
            .collect(),
    };
    let builder =
        |horizon| ContextBuilder::new(&resolved, case.ledger.chain(), case.protocol(), horizon);
    let (mut contexts, mut calls, mut failed) = (
        builder(horizon),
        Vec::with_capacity(paired.len()),
        Vec::new(),
    );
    for run in paired {
        let language = run.language;
        if failed.contains(&language) {
            continue;
        }
        if case.params.cost_models.get(language).is_none() {
            refuse!(
                found,
                NoCostModel,
                "{:?} is {language}, for which the protocol parameters have no cost model",
                run.script
            );
            failed.push(language);
            continue;
        }
        let mut call = contexts.call(&run.needed, run.script, run.redeemer, run.datum);
        // The horizon can be waived, so the work goes on without it.
        if let Err(error @ ContextError::TimeTranslationPastHorizon { .. }) = &call {
            refuse!(found, PastHorizon, "{error}");
            contexts = builder(None);
            call = contexts.call(&run.needed, run.script, run.redeemer, run.datum);
        }
        match call {
            Ok(call) => calls.push(call),
            Err(error) => {
                refuse!(
                    found,
                    BadTranslation,
                    "{:?} cannot be given its context: {error} ({})",
                    run.script,
                    error.name()
                );
                failed.push(language);
            }
        }
    }
    failed.is_empty().then_some(calls)
}
