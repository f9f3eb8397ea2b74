//! How far the runs drove each check and branch.

use std::collections::BTreeSet;

use super::code::Code;
use super::survey::{Seen, Survey};
use super::{Check, Kind, Score, Status};

/// Every check, gaps first. Decoding and loops that read alike are one row.
pub(super) fn checks(survey: &Survey<'_>) -> Vec<Check> {
    let (mut checks, mut rows) = (Vec::<Check>::new(), BTreeSet::new());
    for (spot, seen) in &survey.checks {
        let check = Check {
            text: seen.wording.text.clone(),
            actions: seen.action_names(),
            trace: seen.trace.clone(),
            term: spot.site.0,
            kind: seen.kind,
            status: status(seen),
            true_runs: seen.true_runs,
            false_runs: seen.false_runs,
            test: seen.wording.run.test.to_string(),
        };
        let row = (
            &seen.wording.text,
            &seen.actions,
            seen.kind,
            seen.true_runs,
            seen.false_runs,
        );
        if seen.kind == Kind::Logic || rows.insert(row) {
            checks.push(check);
        }
    }
    checks.sort_by(|a, b| (a.kind, a.status, &a.actions).cmp(&(b.kind, b.status, &b.actions)));
    checks
}

fn status(seen: &Seen<'_>) -> Status {
    if seen.true_runs > 0 && seen.false_runs > 0 {
        Status::BothWays
    } else if seen.passes_true || seen.passes_false {
        Status::NeverFailed
    } else {
        Status::NeverPassed
    }
}

pub(super) fn branches(survey: &Survey<'_>, code: &Code) -> Score {
    let arms = code.sites().flat_map(|site| {
        (0..code.arms(site).map_or(0, |arms| arms.len())).map(move |arm| (site, arm))
    });
    Score::of(arms.map(|arm| survey.taken.contains(&arm)))
}

pub(super) fn terms(survey: &Survey<'_>, code: &Code) -> Score {
    Score::of(code.sites().map(|site| survey.reached.contains(&site)))
}
