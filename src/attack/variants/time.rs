//! Dropping and widening each bound, and moving the interval across the times in the terms.

use super::Setting;
use crate::attack::authority::{Custody, parties};
use crate::attack::edit::edit_datum;
use crate::attack::fields::replaced;
use crate::attack::honest::Honest;
use crate::attack::state::Transition;
use crate::attack::terms::{Origin, Term};
use crate::attack::trials::{Trials, Variant};
use crate::attack::{Attack, words};
use crate::context::Subject;
use crate::data::Data;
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
    for transition in &setting.transitions {
        if let Some(variant) = repeated_at_once(setting, transition) {
            trials.run(variant);
        }
    }
}

/// Where anyone gets something for nothing and the datum records when, the record is there to make
/// the next taker wait. If no script compares it, nobody has to.
fn repeated_at_once(setting: &Setting<'_>, transition: &Transition<'_>) -> Option<Variant> {
    let honest = setting.honest;
    let Validity { start, end } = honest.outcome.tx().body().validity;
    let (field, step) = transition
        .steps()
        .find(|(field, step)| *step > 0 && field.int().is_some_and(|new| is_now(honest, new)))?;
    let last = field.int()? - step;
    let next = Slot(honest.outcome.chain.slot_at(Time::from_millis(last))?.0 + 1);
    let is_named = |output: &crate::types::Output| {
        let payee = output.address.payment();
        !honest.continues(output) && payee.is_some_and(|payee| honest.terms.names(payee.as_bytes()))
    };
    let is_a_gift = setting.custody(transition.input.out_ref) == Custody::Public
        && transition.pays_out()
        && transition.flows().all(|inflow| inflow < 0)
        && honest.mint().is_empty()
        && !honest.outputs.iter().any(is_named);
    (is_a_gift && last > 0 && start? > next && !honest.reads().weighed(last)).then(|| {
        let scenario = interval(setting, Some(next), end.map(|_| Slot(next.0 + 1)));
        let harm = format!("it can be repeated with no wait after {}", field.label);
        (Attack::MoveInterval.by(describe(&scenario), scenario))
            .at(next)
            .harmful_if(true, harm)
    })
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
            setting,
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
        && moment.term.is_some_and(|term| is_unused(honest, term))
        && !binds_another(setting, moment, &moved);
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
    // A stamp that only has to grow keeps nobody waiting.
    if side == Side::Early && is_stamped(setting, moment) {
        return;
    }
    // The scripts draw a line at this very time, so no transaction should land beyond it.
    let name = moment.name();
    let reckons_from_it = side == Side::Early
        && start.is_none()
        && (words::RECORD.mark(name) || name.contains("start"));
    let open = match side {
        Side::Early => interval(setting, None, end.map(|_| Slot(late.saturating_add(1)))),
        Side::Late => interval(setting, start.map(|_| Slot(early)), None),
    };
    let widened = (if side == Side::Early { start } else { end })
        .map(|_| variant(Attack::WidenBound, spanning(early, late), true));
    trials.finds_any(widened.into_iter().chain([variant(
        Attack::DropBound,
        open,
        !reckons_from_it,
    )]));
}

/// Whether no script holds the transaction to this time. A comparison with what the redeemer
/// claims counts only where the interval is compared too.
fn is_unused(honest: &Honest, term: &Term) -> bool {
    let reads = honest.reads();
    let is_applied = term.field.int().is_some_and(|time| reads.applied(time));
    !honest.weighed(term) || (reads.lines.is_empty() && !is_applied)
}

/// Whether the time is there for another party, who can take the input when the honest
/// transaction is valid, but not when the `moved` one is.
fn binds_another(setting: &Setting<'_>, moment: &Moment<'_>, moved: &Scenario) -> bool {
    let honest = setting.honest;
    let Some(Origin::Datum(input)) = moment.term.map(|term| term.origin) else {
        return false;
    };
    let subject = Subject::Spend(input);
    let Some(run) = honest.run(subject).filter(|_| setting.authority.exists()) else {
        return false;
    };
    let own = honest.redeemer(run).swap_remove(0);
    let redeemers = [own.other_constructors(), vec![own.data]].concat();
    let mut others =
        parties(honest, input).filter(|party| !setting.authority.includes((*party).into()));
    others.any(|party| {
        redeemers.iter().any(|redeemer| {
            let taken = |scenario: Scenario| {
                let mut exit = (scenario.keep_outputs(|_, _| false))
                    .keep_items(|item| item == subject)
                    .with_redeemer(subject, redeemer);
                exit.0.signers = vec![party];
                honest.probe(exit)
            };
            taken(honest.scenario()).accepted() && taken(moved.clone()).rejected()
        })
    })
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
                let is_exact = end.is_some_and(|end| {
                    setting.honest.outcome.chain.slot_at(moment.time) == Some(end)
                });
                let is_opening = setting.authority.exists() && words::OPENING.mark(name);
                is_exact || (end.is_some() && !own && !is_opening)
            }
        }
}

/// Whether the time says when something happened, so that nothing need wait for it.
fn is_a_record(setting: &Setting<'_>, moment: &Moment<'_>) -> bool {
    let origin = moment.term.map(|term| term.origin);
    words::RECORD.mark(moment.name())
        || is_stamped(setting, moment)
        || matches!(origin, Some(Origin::Reference(_)))
}

/// Whether a new datum has the present in place of this time.
fn is_stamped(setting: &Setting<'_>, moment: &Moment<'_>) -> bool {
    let mut steps = setting.transitions.iter().flat_map(Transition::steps);
    steps.any(|(field, step)| {
        field.int().is_some_and(|new| {
            step != 0 && new - step == moment.time.as_millis() && is_now(setting.honest, new)
        })
    })
}

/// Whether the time lies between the bounds that the honest transaction states.
fn is_now(honest: &Honest, time: i128) -> bool {
    let Validity { start, end } = honest.outcome.tx().body().validity;
    let bounds = || {
        (start.into_iter().chain(end)).map(|slot| honest.outcome.chain.time_of(slot).as_millis())
    };
    bounds().any(|bound| bound <= time) && bounds().any(|bound| bound >= time)
}

/// The scenario with other bounds. A datum that is stamped with a bound follows it.
fn interval(setting: &Setting<'_>, start: Option<Slot>, end: Option<Slot>) -> Scenario {
    let honest = setting.honest;
    let time = |slot| honest.outcome.chain.time_of(slot);
    let mut scenario = honest.scenario();
    let bound = |slot| crate::scenario::Noted::here(time(slot));
    (scenario.0.valid_from, scenario.0.valid_before) = (start.map(bound), end.map(bound));
    let stated = honest.outcome.tx().body().validity;
    for (old, new) in [stated.start.zip(start), stated.end.zip(end)]
        .into_iter()
        .flatten()
    {
        for transition in &setting.transitions {
            let stamps = transition
                .steps()
                .filter(|(field, step)| *step != 0 && field.int() == Some(time(old).as_millis()));
            for (field, _) in stamps {
                let restamp =
                    |datum: &Data| replaced(datum, &field.path, Data::int(time(new).as_millis()));
                scenario = scenario.edit_output(transition.index, |output| {
                    honest.viable(edit_datum(output, restamp))
                });
            }
        }
    }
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
