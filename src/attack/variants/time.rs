//! Dropping and widening each bound, and moving the interval across the times in the terms.

use super::Setting;
use crate::attack::authority::Custody;
use crate::attack::honest::Honest;
use crate::attack::terms::{Origin, Term};
use crate::attack::trials::{Trials, Variant};
use crate::attack::{Attack, words};
use crate::scenario::Scenario;
use crate::tx::Validity;
use crate::types::{Slot, Time};

const MOST_TIMES: usize = 16;
/// An unnamed integer passes for a time if it is within this factor of a stated bound.
const NEAR: i128 = 20;

/// An integer of the terms, or a time plus a duration, taken as a time.
struct Moment<'a> {
    time: Time,
    label: String,
    /// The term that a script must use if it is to respect this time.
    term: Option<&'a Term>,
    /// Whether its name or its size says that it is a time.
    likely: bool,
}

impl Moment<'_> {
    fn name(&self) -> &str {
        self.term.map_or("", |term| &term.field.name)
    }
}

/// Where the attacker wants the transaction to land.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Early,
    Late,
}

pub(super) fn attack(trials: &mut Trials<'_>, setting: &Setting<'_>) {
    let honest = setting.honest;
    let Validity { start, end } = honest.outcome.tx().body().validity;
    if start.is_some() {
        trials.run(Attack::DropBound.by(
            "the interval has no start",
            honest.scenario().without_valid_from(),
        ));
    }
    if end.is_some() {
        trials.run(Attack::DropBound.by(
            "the interval has no end",
            honest.scenario().without_valid_before(),
        ));
    }
    let time = |slot| honest.outcome.chain.time_of(slot);
    for moment in moments(honest) {
        match (start.map(time), end.map(time)) {
            (Some(start), _) if start >= moment.time => {
                cross(trials, setting, &moment, Side::Early)
            }
            (_, Some(end)) if end <= moment.time => cross(trials, setting, &moment, Side::Late),
            (None, Some(_)) => cross(trials, setting, &moment, Side::Early),
            (Some(_), None) => cross(trials, setting, &moment, Side::Late),
            _ => {}
        }
    }
}

/// Whether the scripts insist that a time has passed.
pub(super) fn has_fallen_due(honest: &Honest) -> bool {
    honest.outcome.tx().body().validity.start.is_some()
        && honest
            .probe(honest.scenario().without_valid_from())
            .rejected()
}

/// Whether the terms hold a time that is still to come.
pub(super) fn is_under_way(honest: &Honest) -> bool {
    let start = honest
        .outcome
        .tx()
        .body()
        .validity
        .start
        .map(|start| honest.outcome.chain.time_of(start));
    start.is_some_and(|start| {
        moments(honest)
            .iter()
            .any(|moment| moment.likely && moment.time > start)
    })
}

fn moments(honest: &Honest) -> Vec<Moment<'_>> {
    let Validity { start, end } = honest.outcome.tx().body().validity;
    let bounds: Vec<_> = start
        .into_iter()
        .chain(end)
        .map(|slot| honest.outcome.chain.time_of(slot).as_millis())
        .collect();
    let is_amount = |value: i128| {
        let outputs = honest
            .outputs
            .iter()
            .chain(honest.inputs.iter().map(|input| &input.output));
        outputs
            .map(|output| i128::from(output.value.lovelace))
            .any(|lovelace| lovelace == value)
    };
    let is_likely = |value: i128, name: &str| {
        let near = bounds
            .iter()
            .any(|bound| (bound / NEAR..=bound * NEAR).contains(&value));
        !words::AMOUNT.mark(name)
            && (words::TIME.mark(name) || (near && value >= 1_000 && !is_amount(value)))
    };
    let (durations, times): (Vec<_>, Vec<_>) =
        (honest.terms.ints().filter(|(value, _)| *value > 0))
            .partition(|(_, term)| words::DURATION.mark(&term.field.name));
    let mut moments = Vec::new();
    for (value, term) in times {
        let likely = is_likely(value, &term.field.name);
        moments.push(Moment {
            time: Time::from_millis(value),
            label: term.field.label.clone(),
            term: Some(term),
            likely,
        });
        for (length, duration) in durations
            .iter()
            .filter(|_| likely || words::RECORD.mark(&term.field.name))
        {
            let label = format!("{} + {}", term.field.label, duration.field.label);
            moments.push(Moment {
                time: Time::from_millis(value + length),
                label,
                term: Some(duration),
                likely: true,
            });
        }
    }
    // A time that a script works out, or has as a constant.
    for &line in honest.reads().lines.iter().filter(|line| **line > 0) {
        let time = Time::from_millis(line);
        match moments.iter_mut().find(|moment| moment.time == time) {
            Some(moment) => moment.likely = true,
            None => moments.push(Moment {
                time,
                label: "the time that the script compares".into(),
                term: None,
                likely: true,
            }),
        }
    }
    moments.sort_by_key(|moment| !moment.likely);
    moments.truncate(MOST_TIMES);
    moments
}

fn cross(trials: &mut Trials<'_>, setting: &Setting<'_>, moment: &Moment<'_>, side: Side) {
    let honest = setting.honest;
    let Validity { start, end } = honest.outcome.tx().body().validity;
    let Some(Slot(last_before)) = honest
        .outcome
        .chain
        .slot_at(Time::from_millis(moment.time.as_millis() - 1))
    else {
        return;
    };
    // A slot clear of the time on each side, so that no off-by-one decides.
    let (early, late) = (last_before.saturating_sub(1), last_before.saturating_add(2));
    let (wanted, allowed, word) = match side {
        Side::Early => (early, late, "before"),
        Side::Late => (late, early, "after"),
    };
    let spanning = |first: u64, last: u64| {
        interval(
            honest,
            start.map(|_| Slot(first)),
            end.map(|_| Slot(last.saturating_add(1))),
        )
    };
    let variant = |attack: Attack, scenario: Scenario, harmful: bool| -> Variant {
        let harm = format!("it can land {word} {} ({})", moment.label, moment.time);
        let change = format!(
            "{}, submitted at {}",
            describe(&scenario),
            honest.outcome.chain.time_of(Slot(wanted))
        );
        attack
            .by(change, scenario)
            .at(Slot(wanted))
            .harmful_if(harmful, harm)
    };

    let moved = spanning(wanted, wanted);
    let ignored = honest.probe(moved.clone()).accepted()
        && gates(setting, moment, side)
        && moment.term.is_some_and(|term| !honest.weighed(term));
    if !trials
        .run(variant(Attack::MoveInterval, moved, ignored))
        .rejected()
    {
        return;
    }
    if !honest.probe(spanning(allowed, allowed)).accepted() {
        // Something accrues from this time on. If a later end is as good, the end is what counts.
        if let (Side::Early, Some(Slot(end)), true) = (side, end, gates(setting, moment, side)) {
            let accrues = honest.probe(spanning(early, end)).accepted();
            trials.run(variant(
                Attack::WidenBound,
                spanning(early, end.saturating_sub(1)),
                accrues,
            ));
        }
        return;
    }
    // The scripts draw a line at this very time, so no transaction should land beyond it.
    let name = moment.name();
    let reckons_from_it = side == Side::Early
        && start.is_none()
        && (words::RECORD.mark(name) || name.contains("start"));
    let open = match side {
        Side::Early => interval(honest, None, end.map(|_| Slot(late.saturating_add(1)))),
        Side::Late => interval(honest, start.map(|_| Slot(early)), None),
    };
    let widened = (if side == Side::Early { start } else { end })
        .map(|_| variant(Attack::WidenBound, spanning(early, late), true));
    trials.finds_any(widened.into_iter().chain([variant(
        Attack::DropBound,
        open,
        !reckons_from_it,
    )]));
}

/// Whether the honest transaction keeps to one side of the time because it is meant to.
fn gates(setting: &Setting<'_>, moment: &Moment<'_>, side: Side) -> bool {
    let Validity { start, end } = setting.honest.outcome.tx().body().validity;
    let name = moment.name();
    moment.likely
        && match side {
            Side::Early => start.is_some() && !is_a_record(setting, moment),
            // Wallets put an end on every transaction, so one proves less than a start does.
            Side::Late => {
                let own = matches!(moment.term.map(|term| term.origin), Some(Origin::Datum(input)) if setting.custody(input) == Custody::Owned);
                end.is_some() && !own && !(setting.authority.exists() && words::OPENING.mark(name))
            }
        }
}

/// Whether the time says when something happened, so that nothing need wait for it.
fn is_a_record(setting: &Setting<'_>, moment: &Moment<'_>) -> bool {
    let (Some(term), outcome) = (moment.term, &setting.honest.outcome) else {
        return false;
    };
    let Validity { start, end } = outcome.tx().body().validity;
    let bounds = || {
        start
            .into_iter()
            .chain(end)
            .map(|slot| outcome.chain.time_of(slot).as_millis())
    };
    let is_now =
        |time: i128| bounds().any(|bound| bound <= time) && bounds().any(|bound| bound >= time);
    let mut parts = setting
        .transitions
        .iter()
        .flat_map(|transition| &transition.datum);
    let is_stamped = parts.any(|(new, old)| {
        old.as_ref() == Some(&term.field.data)
            && new.data != term.field.data
            && new.int().is_some_and(is_now)
    });
    let is_published = matches!(term.origin, Origin::Reference(_));
    words::RECORD.mark(moment.name()) || is_stamped || is_published
}

fn interval(honest: &Honest, start: Option<Slot>, end: Option<Slot>) -> Scenario {
    let mut scenario = honest.scenario();
    let bound = |slot| crate::scenario::Noted::here(honest.outcome.chain.time_of(slot));
    (scenario.0.valid_from, scenario.0.valid_before) = (start.map(bound), end.map(bound));
    scenario
}

fn describe(scenario: &Scenario) -> String {
    match (&scenario.0.valid_from, &scenario.0.valid_before) {
        (Some(start), Some(end)) => format!("valid from {} until {}", start.value, end.value),
        (Some(start), None) => format!("valid from {} with no end", start.value),
        (None, Some(end)) => format!("valid until {} with no start", end.value),
        (None, None) => "valid at any time".into(),
    }
}
