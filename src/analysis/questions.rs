//! A run's checks, each placed in the chain of calls that led to it.

use super::calls::{Calls, Chain, FrameId};
use crate::explain::{Check, CheckId, Inspection, Test};
use crate::machine::{Event, Site};

/// One check in the source: a term of the program, as reached through one chain of calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Spot {
    pub(super) site: Site,
    pub(super) chain: Chain,
}

/// A check that the machine saw.
#[derive(Clone, Copy)]
pub(super) struct Question<'a> {
    pub(super) id: CheckId,
    pub(super) spot: Spot,
    pub(super) frame: FrameId,
    pub(super) event: Event<'a>,
}

/// Feeds `calls` every event, and shows `each` the frame in which it happened.
pub(super) fn questions<'a>(
    run: &Inspection<'_>,
    events: &[Event<'a>],
    calls: &mut Calls<'_>,
    mut each: impl FnMut(&Event<'a>, FrameId),
) -> Vec<Question<'a>> {
    let mut checks = run
        .checks()
        .filter(|(_, check)| has_event(check))
        .peekable();
    let mut questions = Vec::new();
    for event in events {
        calls.follow(event);
        each(event, calls.frame());
        if let Some((id, check)) = checks.next_if(|(_, check)| is_event_of(check, event)) {
            let spot = Spot {
                site: check.site,
                chain: calls.chain(),
            };
            questions.push(Question {
                id,
                spot,
                frame: calls.frame(),
                event: *event,
            });
        }
    }
    questions
}

fn has_event(check: &Check<'_>) -> bool {
    match check.test {
        Test::Compare { .. } | Test::Open { .. } => true,
        Test::Branch(branch) => !check.operands.is_empty() && branch.arm < branch.arms,
        Test::Dispatch(_) => false,
    }
}

fn is_event_of(check: &Check<'_>, event: &Event<'_>) -> bool {
    match (check.test, *event) {
        (
            Test::Compare { builtin, .. } | Test::Open { builtin, .. },
            Event::Builtin {
                site,
                builtin: called,
                ..
            },
        ) => (site, called) == (check.site, builtin),
        (Test::Branch(_), Event::Branch { site, .. }) => site == check.site,
        _ => false,
    }
}
