//! Where one run's budget went.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::calls::{Calls, FrameId};
use super::change::Answer;
use super::code::Code;
use super::kinds::Kinds;
use super::questions::{Question, questions};
use super::recording::Run;
use super::{BuiltinCost, Kind, Profile, Stack};
use crate::explain::{Inspection, Names, Role, Words, inspect};
use crate::machine::{Event, Site};
use crate::types::{Budget, Language};

pub(super) const START: &str = "start-up";
pub(super) const STEPS: &str = "machine steps";

/// What a function is named after, the most telling first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Deed {
    Checks,
    Loops,
    Matches,
    Reads,
}

/// None if the run cannot be followed to its end.
pub(super) fn profile(validator: &str, run: &Run, names: &Names, code: &Code) -> Option<Profile> {
    let profile = inspect(
        &run.call,
        &run.params,
        names.parameter_count(),
        |inspection, observation| {
            let mut calls = Calls::new(code);
            let mut spent = HashMap::<(FrameId, &'static str), Budget>::default();
            let mut builtins = BTreeMap::<&'static str, BuiltinCost>::new();
            let questions = questions(
                inspection,
                observation.events,
                &mut calls,
                |event, frame| {
                    let name = match event {
                        Event::Start { .. } => START,
                        Event::Step { .. } => STEPS,
                        Event::Builtin { builtin, .. } => builtin.name(),
                        _ => return,
                    };
                    let (cost, total) = (event.cost(), builtins.entry(name).or_default());
                    *total = BuiltinCost {
                        name,
                        calls: total.calls + 1,
                        cpu: total.cpu.saturating_add(cost.cpu),
                        mem: total.mem.saturating_add(cost.mem),
                    };
                    let in_frame = spent.entry((frame, name)).or_default();
                    *in_frame = *in_frame + cost;
                },
            );
            let mut labels = labels(&questions, inspection, names, run.call.script.language());
            labels.insert(0, format!("{validator} {}", run.action));

            // A function with nothing to name it after counts as part of its caller.
            let mut stacks = BTreeMap::<Vec<&str>, Budget>::new();
            for ((frame, name), cost) in spent {
                let outward = std::iter::successors(Some(frame), |&at| {
                    (at > 0).then(|| calls.frames[at].caller)
                });
                let mut frames: Vec<_> = outward
                    .filter_map(|at| labels.get(&at))
                    .map(String::as_str)
                    .collect();
                frames.dedup();
                frames.reverse();
                frames.push(name);
                let total = stacks.entry(frames).or_default();
                *total = *total + cost;
            }
            let stack = |(frames, Budget { cpu, mem }): (Vec<&str>, Budget)| Stack {
                frames: frames.into_iter().map(Into::into).collect(),
                cpu,
                mem,
            };
            let mut builtins: Vec<_> = builtins.into_values().collect();
            builtins.sort_by_key(|cost| std::cmp::Reverse(cost.cpu));
            Profile {
                validator: validator.into(),
                action: run.action.to_string(),
                test: run.test.to_string(),
                passed: run.passed,
                cpu: observation.evaluation.budget.cpu,
                mem: observation.evaluation.budget.mem,
                builtins,
                stacks: stacks.into_iter().map(stack).collect(),
            }
        },
    );
    profile.filter(|profile| profile.cpu == run.cpu)
}

/// A name for each frame that asks anything.
fn labels(
    questions: &[Question<'_>],
    run: &Inspection<'_>,
    names: &Names,
    language: Option<Language>,
) -> HashMap<FrameId, String> {
    let mut checks = HashMap::<FrameId, HashSet<Site>>::default();
    let (kinds, words) = (Kinds::of(run, language), Words::new(run, names));
    let mut best = HashMap::<FrameId, (Deed, String)>::default();
    for &Question {
        id, frame, event, ..
    } in questions
    {
        let kind = Answer::of(&event).and_then(|answer| kinds.kind(id, answer.holds));
        let deed = match (kind, run.role(id)) {
            (Some(Kind::Logic), _) => Deed::Checks,
            (Some(Kind::Control), Role::ListEnd) => Deed::Loops,
            (Some(Kind::Control), _) => Deed::Matches,
            _ => Deed::Reads,
        };
        if deed == Deed::Checks {
            checks.entry(frame).or_default().insert(run.check(id).site);
        }
        if best.get(&frame).is_some_and(|(known, _)| *known <= deed) {
            continue;
        }
        let place = || Some(names.path(&run.origins.path(run.check(id).operands.first()?.origin)?));
        let label = match deed {
            Deed::Checks | Deed::Matches => words.condition(id),
            Deed::Loops => place().map(|list| format!("loop over {list}")),
            Deed::Reads => place().map(|place| format!("read {place}")),
        };
        best.extend(label.map(|label| (frame, (deed, label))));
    }
    let named = |(frame, (_, label))| match checks.get(&frame).map_or(0, HashSet::len) {
        0 | 1 => (frame, label),
        count => (frame, format!("{label}, and {} more", count - 1)),
    };
    best.into_iter().map(named).collect()
}
