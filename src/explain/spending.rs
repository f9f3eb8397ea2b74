//! Where a run's budget went.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::check::{CheckId, Test};
use super::inspection::REACH;
use super::origin::length_of;
use super::typed::Type;
use super::{Role, Words};
use crate::machine::{Builtin, Evaluation, Event, Observation, ScriptCall, run_scripts};
use crate::types::{Budget, Params};
use crate::wording::{counted, grouped};

/// How many kinds of work are listed.
const MOST_SHARES: usize = 4;
/// A check that is made less often than this is not what the run was busy with.
const OFTEN: usize = 20;

/// The largest shares of the resource that ran out, and the loop that was busiest.
pub(super) fn spending(words: Words<'_, '_>, run: &Observation<'_>, limit: Budget) -> Vec<String> {
    let spent = run.evaluation.budget;
    let (resource, of): (_, fn(Budget) -> u64) = match spent.cpu > limit.cpu {
        true => ("cpu", |budget| budget.cpu),
        false => ("memory", |budget| budget.mem),
    };
    let mut work = HashMap::<_, (u64, usize)>::default();
    for event in run.events {
        let (cost, count) = match *event {
            Event::Step { .. } => work.entry(None).or_default(),
            Event::Builtin { builtin, .. } => work.entry(Some(builtin)).or_default(),
            _ => continue,
        };
        (*cost, *count) = (cost.saturating_add(of(event.cost())), *count + 1);
    }
    let percent = |cost: u64| (cost as f64 * 100.0 / of(spent).max(1) as f64).round() as u64;
    let mut shares: Vec<_> = (work.into_iter())
        .map(|(builtin, (cost, count))| match builtin {
            Some(builtin) => (cost, format!("{builtin} ({})", counted(count, "call"))),
            None => (cost, counted(count, "machine step")),
        })
        .filter(|(cost, _)| percent(*cost) > 0)
        .collect();
    shares.sort_by(|a, b| b.cmp(a));
    let shares: Vec<_> = (shares.iter().take(MOST_SHARES))
        .map(|(cost, what)| format!("{}% on {what}", percent(*cost)))
        .collect();
    let shares = (!shares.is_empty()).then(|| format!("the {resource} went {}", shares.join(", ")));
    let lines = [shares, busiest_list(words), busiest_comparison(words)];
    lines.into_iter().flatten().collect()
}

/// What a script that ran out would do with more units, if it ends within reach.
pub(super) fn need(call: &ScriptCall, params: &Params) -> Option<String> {
    let call = ScriptCall {
        limit: REACH,
        ..call.clone()
    };
    let Evaluation { result, budget, .. } = run_scripts(&[call], params).pop()?;
    match result {
        Ok(_) => Some(format!("it would pass with {budget}")),
        Err(error) if error.is_rejection() => Some(format!(
            "with more units it would still fail, after {budget}"
        )),
        Err(_) => None,
    }
}

/// The most frequent key, with its count and its last check.
fn most_frequent<K: Eq + std::hash::Hash>(
    checks: impl Iterator<Item = (K, CheckId)>,
) -> Option<(K, usize, CheckId)> {
    let mut counts = HashMap::default();
    for (key, id) in checks {
        let (count, last) = counts.entry(key).or_insert((0, id));
        (*count, *last) = (*count + 1, id);
    }
    let counted = counts
        .into_iter()
        .map(|(key, (count, last))| (key, count, last));
    (counted.max_by_key(|&(_, count, last)| (count, Reverse(last)))).filter(|most| most.1 >= OFTEN)
}

fn busiest_list(words: Words<'_, '_>) -> Option<String> {
    let run = words.run;
    let visits = run.checks().filter_map(|(id, check)| {
        let builtin = Builtin::TailList;
        let is_advance = check.test
            == Test::Open {
                builtin,
                opened: true,
            }
            || run.is_case_on_list(id);
        let list = run.origins.whole(check.operands.first()?.origin).0;
        (is_advance && run.role(id) == Role::ListEnd && run.origins.root(list).is_some())
            .then_some((list, id))
    });
    let (list, count, _) = most_frequent(visits)?;
    Some(format!(
        "it took {} through {}, which has {}",
        counted(count, "step"),
        words.name(words.whole(list), &Type::Unknown)?,
        counted(length_of(run.origins.value(list)), "item"),
    ))
}

fn busiest_comparison(words: Words<'_, '_>) -> Option<String> {
    let run = words.run;
    let comparisons = (run.checks())
        .filter(|(id, check)| {
            matches!(check.test, Test::Compare { .. }) && run.role(*id) == Role::Logic
        })
        .filter(|(_, check)| {
            check
                .operands
                .iter()
                .any(|each| run.origins.varies(each.origin))
        });
    let (site, count, _) = most_frequent(comparisons.map(|(id, check)| (check.site, id)))?;
    let (first, _) = run.checks().find(|(_, check)| check.site == site)?;
    Some(format!(
        "its most frequent check ran {} times, first as {}",
        grouped(count),
        words.condition(first)?
    ))
}
