//! The scripts that a transaction needs and supplies (`Babbage.Rules.Utxow`).

use smallvec::SmallVec;

use super::{Case, Findings, outputs};
use crate::context::{Needed, Subject, needed_scripts};
use crate::machine::{MalformedScript, check_well_formed};
use crate::types::{KeyHash, Script, ScriptHash};

/// Each item that needs a script, with the script if the transaction supplies it.
pub(in crate::ledger) struct Scripts<'a> {
    /// Sorted by pointer.
    pub(super) needs: SmallVec<[(Needed, Option<&'a Script>); 4]>,
    /// Those on inputs and reference inputs, sorted by hash.
    references: SmallVec<[&'a Script; 4]>,
}

impl<'a> Scripts<'a> {
    pub(in crate::ledger) fn find(case: &Case<'a>) -> Self {
        let Case {
            tx, body, inputs, ..
        } = case;
        let mut references: SmallVec<[_; 4]> = (inputs.spent.iter().chain(&inputs.referenced))
            .filter_map(|(_, output)| output.script.as_ref())
            .collect();
        references.sort_unstable_by_key(|script| script.hash());
        let mut scripts = Self {
            needs: SmallVec::new(),
            references,
        };

        let mut needed = needed_scripts(body, |index| {
            inputs.spent_at(body.inputs[index])?.address.payment()
        });
        needed.sort_unstable_by_key(|needed| needed.pointer);
        let witnesses = &tx.witnesses().scripts;
        for needed in needed {
            let script = match witnesses.binary_search_by_key(&needed.hash, Script::hash) {
                Ok(place) => Some(&witnesses[place]),
                Err(_) => scripts.by_reference(needed.hash),
            };
            scripts.needs.push((needed, script));
        }
        scripts
    }

    fn by_reference(&self, hash: ScriptHash) -> Option<&'a Script> {
        let place = self
            .references
            .binary_search_by_key(&hash, |script| script.hash());
        place.ok().map(|place| self.references[place])
    }

    /// The needs that are the first for their script.
    fn distinct(&self) -> SmallVec<[&(Needed, Option<&'a Script>); 4]> {
        let mut distinct: SmallVec<[_; 4]> = self.needs.iter().collect();
        distinct.sort_by_key(|(needed, _)| needed.hash);
        distinct.dedup_by_key(|(needed, _)| needed.hash);
        distinct
    }

    /// Whether every input was found and every needed script supplied. Until then, nobody can
    /// tell which witnesses are extra.
    pub(super) fn are_known(&self, case: &Case<'_>) -> bool {
        case.inputs.complete && self.needs.iter().all(|(_, script)| script.is_some())
    }
}

/// What a script is needed for, as a message says it.
pub(super) fn errand(needed: &Needed) -> String {
    match needed.subject {
        Subject::Spend(input) => format!("to spend {input:?}"),
        Subject::Mint(_) => "to mint or burn".into(),
        Subject::Certify(index) => format!("for certificate {index}"),
        Subject::Withdraw(_) => "to withdraw".into(),
        Subject::Vote(_) => "to vote".into(),
        Subject::Propose(index) => format!("as the guardrail of proposal {index}"),
    }
}

/// Why a Plutus script does not decode at this protocol version. A native one already has.
pub(super) fn malformation(case: &Case<'_>, script: &Script) -> Option<MalformedScript> {
    script.language()?;
    check_well_formed(script, case.protocol()).err()
}

/// The needed scripts are there and can run, and no other witness is.
pub(in crate::ledger) fn check(
    case: &Case<'_>,
    scripts: &Scripts<'_>,
    signers: &[KeyHash],
    found: &mut Findings,
) {
    let (validity, needs) = (case.body.validity, scripts.distinct());
    for (needed, script) in &needs {
        let Some(script) = script else {
            require!(
                found,
                !case.inputs.complete,
                MissingScript,
                "script {:?} is needed {}, but is neither a witness nor on an input or reference input",
                needed.hash,
                errand(needed)
            );
            continue;
        };
        if script.language().is_none() {
            let signed = |key: &KeyHash| signers.binary_search(key).is_ok();
            require!(
                found,
                script.native_holds(&signed, validity.start, validity.end),
                NativeScriptFailed,
                "native {script:?} is needed {}, but does not hold: {}",
                errand(needed),
                circumstances(case, script, signers)
            );
        }
        // The node never stores a malformed reference script, but a test can give it one.
        check_decodes(case, script, found);
    }

    for script in &case.tx.witnesses().scripts {
        if needs
            .binary_search_by_key(&script.hash(), |(needed, _)| needed.hash)
            .is_err()
        {
            require!(
                found,
                !case.inputs.complete,
                ExtraScript,
                "{script:?} is a witness, but nothing needs it"
            );
            check_decodes(case, script, found);
        } else if scripts.by_reference(script.hash()).is_some() {
            refuse!(
                found,
                ExtraScript,
                "{script:?} is both a witness and a reference script; leave the witness out"
            );
        }
    }

    for (place, sized) in outputs::all(case.body) {
        if let Some(script) = &sized.output.script
            && let Some(problem) = malformation(case, script)
        {
            refuse!(
                found,
                MalformedReferenceScript,
                "{script:?} on {place} is malformed: {problem}"
            );
        }
    }
}

pub(super) fn check_decodes(case: &Case<'_>, script: &Script, found: &mut Findings) {
    if let Some(problem) = malformation(case, script) {
        refuse!(found, MalformedScript, "{script:?} is malformed: {problem}");
    }
}

/// All that a native script's verdict depends on.
fn circumstances(case: &Case<'_>, script: &Script, signers: &[KeyHash]) -> String {
    let validity = case.body.validity;
    let start = validity
        .start
        .map_or("has no start".into(), |start| format!("starts at {start}"));
    let end = validity
        .end
        .map_or("has no end".into(), |end| format!("ends at {end}"));
    let mut unsigned = script.native_keys();
    unsigned.retain(|key| !signers.contains(key));
    let interval = format!("the validity interval {start} and {end}");
    if unsigned.is_empty() {
        return interval;
    }
    format!("{unsigned:?} did not sign, and {interval}")
}
