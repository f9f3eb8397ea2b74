//! Weakening one check at a time, and seeing whether any recorded verdict changes.
//!
//! The change is made as the script runs, to the answers at one [`Spot`]. Rewriting the program
//! would change a shared helper for all of its callers, and one caller's tests would hide another's gap.

use super::calls::Calls;
use super::change::{Answer, Change};
use super::code::Code;
use super::questions::Spot;
use super::recording::Run;
use super::survey::{Seen, Survey, Wording};
use super::{Fate, Kind, Mutant};
use crate::explain::{Gives, within_reach};
use crate::machine::{Builtin, EvalError, ScriptCall};

/// A mutant that has yet to be run.
pub(super) struct Trial<'s> {
    code: &'s Code,
    spot: Spot,
    seen: &'s Seen<'s>,
    change: Change,
}

pub(super) fn trials<'s>(survey: &'s Survey<'s>, code: &'s Code) -> Vec<Trial<'s>> {
    let logic = survey
        .checks
        .iter()
        .filter(|(_, seen)| seen.kind == Kind::Logic);
    logic
        .flat_map(|(&spot, seen)| {
            changes(seen).map(move |change| Trial {
                code,
                spot,
                seen,
                change,
            })
        })
        .collect()
}

/// A check is stuck at an answer with which the script passes; the other would only show that
/// some test passes.
fn changes(seen: &Seen<'_>) -> impl Iterator<Item = Change> + use<> {
    use Builtin::*;
    let finer: &[Change] = match seen.wording.builtin {
        _ if seen.wording.is_constructor_test => &[],
        Some(LessThanInteger | LessThanEqualsInteger) => &[Change::Strictness, Change::Threshold],
        Some(LessThanByteString | LessThanEqualsByteString) => &[Change::Strictness],
        Some(EqualsInteger) => &[Change::AtMost, Change::AtLeast],
        _ => &[],
    };
    let always_true = (seen.passes_true || !seen.passes_false).then_some(Change::AlwaysTrue);
    let always_false =
        (seen.passes_false && seen.wording.builtin.is_some()).then_some(Change::AlwaysFalse);
    always_true
        .into_iter()
        .chain(always_false)
        .chain(finer.iter().copied())
}

impl Trial<'_> {
    pub(super) fn run(&self) -> Mutant {
        Mutant {
            check: self.seen.wording.text.clone(),
            change: describe(self.change, &self.seen.wording).into(),
            actions: self.seen.action_names(),
            term: self.spot.site.0,
            fate: self.fate(),
        }
    }

    fn fate(&self) -> Fate {
        let (mut reruns, mut crashes) = (0, 0);
        for (run, _) in self
            .seen
            .sensitive
            .iter()
            .filter(|(_, changes)| changes.contains(self.change))
        {
            let verdict = self.rerun(run);
            if verdict.is_ok() != run.passed {
                return Fate::Noticed {
                    by: run.test.to_string(),
                };
            }
            reruns += 1;
            crashes += usize::from(verdict.is_err_and(|error| error != EvalError::ErrorTerm));
        }
        // The wrong constructor lacks the fields that the script goes on to read.
        if self.seen.wording.is_constructor_test && reruns > 0 && crashes == reruns {
            return Fate::Equivalent;
        }
        Fate::Survived { reruns }
    }

    fn rerun(&self, run: &Run) -> Result<(), EvalError> {
        // The mutant may go further than the original, whose units the transaction declared.
        let limit = within_reach(run.call.limit.max_each(run.params.max_tx_units));
        let mut calls = Calls::new(self.code);
        ScriptCall {
            limit,
            ..run.call.clone()
        }
        .run_overruled(&run.params, &mut |events| {
            events.iter().for_each(|event| calls.follow(event));
            events.last().and_then(Answer::of).is_some_and(|answer| {
                Spot {
                    site: answer.site,
                    chain: calls.chain(),
                } == self.spot
                    && self.change.flips(answer)
            })
        })
    }
}

fn describe(change: Change, wording: &Wording<'_>) -> &'static str {
    let is_strict = matches!(
        wording.builtin,
        Some(Builtin::LessThanInteger | Builtin::LessThanByteString)
    );
    let is_pattern =
        wording.is_constructor_test || matches!(wording.builtin, None | Some(Builtin::NullList));
    match (change, wording.is_mirrored, is_strict) {
        (Change::AlwaysTrue, ..) if is_pattern && wording.arms.if_false == Gives::Error => {
            "failure removed"
        }
        (Change::AlwaysTrue, ..) => "always True",
        (Change::AlwaysFalse, ..) => "always False",
        (Change::Strictness, false, true) => "<= for <",
        (Change::Strictness, false, false) => "< for <=",
        (Change::Strictness, true, true) => ">= for >",
        (Change::Strictness, true, false) => "> for >=",
        (Change::Threshold, _, true) => "stricter by one",
        (Change::Threshold, _, false) => "looser by one",
        (Change::AtMost, false, _) | (Change::AtLeast, true, _) => "<= for ==",
        (Change::AtMost, true, _) | (Change::AtLeast, false, _) => ">= for ==",
    }
}
