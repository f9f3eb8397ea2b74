//! Dropping, changing and bloating the datum of a continuing output.

use super::Setting;
use super::continuing::is_exposed;
use crate::attack::authority::Custody;
use crate::attack::edit::{attacker, edit_datum};
use crate::attack::fields::{Field, children, int_of, refilled, replaced};
use crate::attack::honest::Honest;
use crate::attack::state::Transition;
use crate::attack::trials::{Trials, Variant};
use crate::attack::{Attack, words};
use crate::data::{Data, DataView};
use crate::scenario::Scenario;
use crate::types::{KeyHash, Output};
use crate::wording::grouped;

const MOST_CHANGED: usize = 64;
const BLOAT_BYTES: usize = 2_000;

pub(super) fn attack(
    trials: &mut Trials<'_>,
    setting: &Setting<'_>,
    transition: &Transition<'_>,
    custody: Custody,
) {
    let honest = setting.honest;
    let &Transition { index, output, .. } = transition;
    if transition.datum.is_empty() {
        return;
    }
    // A sole party is held to the datum only where it limits what they take.
    let binds = is_exposed(custody) || (custody == Custody::Sole && transition.pays_out());
    let dropped = Attack::DropDatum.by(
        format!("the continuing output {index} has no datum"),
        honest.with_output(index, output.clone().without_datum()),
    );
    let harmful = (binds || transition.keeps_count(honest))
        && !(transition.datum.len() == 1
            && transition.datum[0].0.data == Data::unit()
            && is_v3(honest, transition));
    if trials
        .run(dropped.harmful_if(
            harmful,
            "the script's state can be wiped, which may lock its funds for good",
        ))
        .accepted()
    {
        return;
    }
    let datum = Datum {
        setting,
        transition,
        custody,
        binds,
    };
    let mut free: Vec<&[usize]> = Vec::new();
    for (field, old) in transition.datum.iter().take(MOST_CHANGED) {
        if free.iter().any(|path| field.path.starts_with(path)) {
            continue;
        }
        let changes = match old {
            Some(old) if *old == field.data => datum.of_kept(field),
            Some(old) => datum.of_changed(field, old),
            None => datum.of_new(field),
        };
        let variants = changes
            .into_iter()
            .map(|(new, harmful)| changed(honest, index, output, field, new, harmful));
        if trials.finds_any(variants) {
            free.push(&field.path);
        }
    }
    if !trials.has_found(Attack::ChangeDatum) {
        trials.finds_any(
            transition
                .datum
                .iter()
                .take(MOST_CHANGED)
                .flat_map(|(field, _)| datum.bloated(field)),
        );
    }
}

/// From V3 on, an output with no datum can still be spent.
fn is_v3(honest: &Honest, transition: &Transition<'_>) -> bool {
    let run = honest.run(crate::context::Subject::Spend(transition.input.out_ref));
    run.is_some_and(|run| run.run.call.script.language() >= Some(crate::types::Language::V3))
}

fn with_field(
    honest: &Honest,
    index: usize,
    output: &Output,
    field: &Field,
    new: Data,
) -> Scenario {
    honest.with_output(
        index,
        edit_datum(output.clone(), |datum| replaced(datum, &field.path, new)),
    )
}

/// The variant in which one field of an output's datum is `new`.
pub(super) fn changed(
    honest: &Honest,
    index: usize,
    output: &Output,
    field: &Field,
    new: Data,
    harmful: bool,
) -> Variant {
    let change = format!(
        "{} of output {index} is {} in place of {}",
        field.label,
        field.show(&new),
        field.show(&field.data)
    );
    (Attack::ChangeDatum.by(change, with_field(honest, index, output, field, new)))
        .harmful_if(harmful, format!("the submitter can choose {}", field.label))
}

/// Values of the same type that differ at the top.
pub(super) fn other_values(field: &Field) -> Vec<Data> {
    match &field.view {
        DataView::Int(_) => field
            .int()
            .iter()
            .flat_map(|value| [value + 1, value - 1])
            .map(Data::int)
            .collect(),
        DataView::Bytes(bytes) if KeyHash::from_slice(bytes).is_some() => {
            vec![Data::bytes(attacker().hash())]
        }
        DataView::Bytes(bytes) => {
            let mut other = bytes.clone();
            let last = other.pop().map_or(b'x', |last| last ^ 1);
            vec![Data::bytes([&other[..], &[last]].concat())]
        }
        DataView::List(items) if !items.is_empty() => {
            vec![Data::list(items[..items.len() - 1].to_vec())]
        }
        DataView::Map(entries) if !entries.is_empty() => {
            vec![Data::map(entries[..entries.len() - 1].to_vec())]
        }
        DataView::List(_) | DataView::Map(_) => Vec::new(),
        DataView::Constr(index, fields) if field.schema.is_none() || field.takes_any_data() => {
            match (index, fields.len()) {
                (0 | 1, 0) if field.parent.is_some() => vec![Data::constr(1 - index, [])],
                _ => Vec::new(),
            }
        }
        DataView::Constr(..) => field.other_constructors(),
    }
}

struct Datum<'a> {
    setting: &'a Setting<'a>,
    transition: &'a Transition<'a>,
    custody: Custody,
    /// Whether the submitter must leave alone what the honest transaction leaves alone.
    binds: bool,
}

/// New values for a field, each with whether accepting it does harm.
type Changes = Vec<(Data, bool)>;

impl Datum<'_> {
    fn accepts(&self, field: &Field, new: &Data) -> bool {
        let (honest, transition) = (self.setting.honest, self.transition);
        honest
            .probe(with_field(
                honest,
                transition.index,
                transition.output,
                field,
                new.clone(),
            ))
            .accepted()
    }

    fn of_kept(&self, field: &Field) -> Changes {
        let others = other_values(field);
        let is_signer = field
            .bytes()
            .and_then(KeyHash::from_slice)
            .is_some_and(|key| self.setting.authority.signers.contains(&key));
        // A party may give away their own place, and may be let move a number one way only.
        let is_theirs = self.custody != Custody::Public
            && (is_signer
                || (field.int().is_some() && !others.iter().all(|new| self.accepts(field, new))));
        let harmful = self.binds && !is_theirs && !words::REMARK.mark(&field.name);
        others.into_iter().map(|new| (new, harmful)).collect()
    }

    fn of_changed(&self, field: &Field, old: &Data) -> Changes {
        let honest = self.setting.honest;
        match (&field.view, old.view()) {
            (DataView::Int(_), old) => match (field.int(), int_of(&old)) {
                (Some(new), Some(old)) => self.of_number(field, new, old),
                _ => Vec::new(),
            },
            // A key from the terms is a turn that passes; other bytes are the submitter's to choose.
            (DataView::Bytes(new), _) => {
                let is_due = self.binds
                    && new.len() == 28
                    && honest.terms.names(new)
                    && self.custody != Custody::Public;
                [(old.clone(), is_due)]
                    .into_iter()
                    .chain(other_values(field).into_iter().map(|other| (other, false)))
                    .collect()
            }
            (DataView::Constr(new, _), DataView::Constr(old, _)) if *new == old => Vec::new(),
            // A party may be there to pick the next state, but a stranger is not.
            (DataView::Constr(..), _) => {
                let skips = (other_values(field).into_iter().filter(|other| other != old))
                    .map(|other| (other, self.custody == Custody::Public));
                [(old.clone(), self.binds)]
                    .into_iter()
                    .chain(skips)
                    .collect()
            }
            (new, before) => {
                let (now, then) = (children(new), children(&before));
                if now.len() == then.len() {
                    return Vec::new();
                }
                let width = if matches!(new, DataView::Map(_)) {
                    2
                } else {
                    1
                };
                let (kept, added): (Vec<_>, Vec<_>) = now
                    .chunks(width)
                    .partition(|item| then.chunks(width).any(|old| old == *item));
                let mut changes = vec![(old.clone(), self.binds)];
                if !kept.is_empty() {
                    changes.push((refilled(new, added.concat()), self.binds));
                }
                if let Some(first) = added.first() {
                    changes.push((refilled(new, [first, &now[..]].concat()), self.binds));
                }
                changes
            }
        }
    }

    fn of_number(&self, field: &Field, new: i128, old: i128) -> Changes {
        let (honest, transition) = (self.setting.honest, self.transition);
        let step = new - old;
        let bounds = honest.outcome.tx().body().validity;
        let is_now = bounds
            .start
            .into_iter()
            .chain(bounds.end)
            .any(|slot| honest.outcome.chain.time_of(slot).as_millis() == new);
        let is_derived = transition.derives(honest, step);
        let is_ruled = is_derived
            || self.custody == Custody::Public
            || (self.binds && (is_now || transition.pays_out()));
        let is_chosen = !is_derived
            && self.custody != Custody::Public
            && honest.claims(|claim| claim.data == field.data);
        let records = |direction: i128| {
            transition
                .flows()
                .any(|inflow| inflow == direction * step.abs())
        };
        // Recording more than was taken, or less than was paid in, costs only the submitter.
        let mut changes = vec![(old, true), (new + step, step.abs() == 1 || !records(-1))];
        if step.abs() > 1 {
            changes.push((old + step / 2, records(-1)));
        }
        changes
            .into_iter()
            .map(|(value, harmful)| (Data::int(value), harmful && is_ruled && !is_chosen))
            .collect()
    }

    /// A field of a part that the old datum did not have, such as a first bid.
    fn of_new(&self, field: &Field) -> Changes {
        match field.int() {
            Some(value) => {
                let is_credit = self.transition.flows().any(|inflow| inflow == value);
                vec![(Data::int(value * 2 + 1), is_credit && self.binds)]
            }
            None => other_values(field)
                .into_iter()
                .take(1)
                .map(|new| (new, false))
                .collect(),
        }
    }

    fn bloated(&self, field: &Field) -> Vec<Variant> {
        let (honest, &Transition { index, output, .. }) = (self.setting.honest, self.transition);
        let padding = Data::bytes([b'x'; BLOAT_BYTES]);
        let (new, what) = match &field.view {
            DataView::Constr(_, fields) if field.parent.is_none() => (
                refilled(&field.view, [&fields[..], &[padding]].concat()),
                "has an extra field of",
            ),
            DataView::Bytes(bytes) if KeyHash::from_slice(bytes).is_none() => (padding, "has"),
            DataView::List(items) if !items.is_empty() => {
                let copies = BLOAT_BYTES.div_ceil(items[0].as_cbor().len());
                (
                    Data::list(
                        items
                            .iter()
                            .chain(std::iter::repeat_n(&items[0], copies))
                            .cloned(),
                    ),
                    "grows by",
                )
            }
            _ if field.takes_any_data() => (padding, "has"),
            _ => return Vec::new(),
        };
        let change = format!(
            "{} of output {index} {what} {} bytes",
            field.label,
            grouped(BLOAT_BYTES as i128)
        );
        let scenario = with_field(honest, index, output, field, new.clone());
        let claimed = honest
            .claims(|claim| claim.data == field.data)
            .then(|| scenario.clone().claiming(&field.data, &new));
        let variant = |scenario| {
            Attack::BloatDatum.by(&change, scenario).harmful_if(
                is_exposed(self.custody),
                "the datum can be grown until the output costs too much to spend",
            )
        };
        [scenario].into_iter().chain(claimed).map(variant).collect()
    }
}
