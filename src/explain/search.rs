//! Sorting findings into causes, and finding the item that got furthest in a search.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::blame::{Blame, Finding};
use super::check::{CheckId, Test};
use super::difference::as_data;
use super::origin::{items_of, length_of};
use super::path::part_at;
use super::{Inspection, Operand, Origin, OriginId, Relation, Role, Step, TxField, Words};
use crate::data::Data;
use crate::machine::{DataNode, Value, View};

/// How many searches deep, one inside another, a cause goes.
const MOST_NESTING: usize = 3;
/// How many causes are kept, where any one of several checks would have been enough.
const MOST_CAUSES: usize = 4;
/// How far above an operand to look for the list that it is in.
const MOST_HEIGHT: usize = 32;

/// One reason for a failure.
pub(super) enum Cause<'a> {
    /// One check, or several that ask which constructor the same thing has.
    Checks(Vec<Finding>),
    /// A list has none of these items, or a map none of these keys.
    Absent {
        from: OriginId,
        sought: Vec<Operand<'a>>,
    },
    /// Every item that a search tried failed it, the most promising first.
    Search {
        list: OriginId,
        candidates: Vec<Candidate<'a>>,
    },
}

/// A cause, with the comparison that it made fail in turn.
pub(super) struct Reason<'a> {
    pub(super) cause: Cause<'a>,
    pub(super) leads_to: Option<CheckId>,
}

pub(super) struct Candidate<'a> {
    pub(super) position: usize,
    pub(super) reason: Reason<'a>,
    pub(super) merit: Merit,
}

/// Why a candidate comes before the next.
#[derive(Clone, Copy)]
pub(super) enum Merit {
    Furthest,
    Tied,
    /// Another got further, only to fail for not being at this one's address.
    Address,
}

/// The positions in lists that a check's operands come from.
type Positions = Vec<(OriginId, usize)>;

struct Sorter<'w, 'a> {
    words: Words<'w, 'a>,
    /// For each item of a list, the parts of it that a search compared, and when it first did.
    compared: HashMap<(OriginId, usize), HashMap<OriginId, CheckId>>,
}

/// The reasons for a failure, each of which stood in the way.
pub(super) fn reasons<'a>(words: Words<'_, 'a>, blame: &Blame) -> Vec<Reason<'a>> {
    let run = words.run;
    let mut compared = HashMap::<_, HashMap<_, _>>::default();
    for (id, check) in run.checks().skip_while(|(id, _)| *id < blame.search_began) {
        let Test::Compare { .. } = check.test else {
            continue;
        };
        let is_passing_by =
            |each: &Operand<'a>| run.map_keyed_by(each.origin).is_some() && !run.is_match(id);
        if run.role(id) != Role::Logic || check.operands.iter().any(is_passing_by) {
            continue;
        }
        for leaf in (check.operands.iter()).flat_map(|&each| run.origins.leaves(each)) {
            for item in run.items_above(leaf.origin) {
                compared
                    .entry(item)
                    .or_default()
                    .entry(leaf.origin)
                    .or_insert(id);
            }
        }
    }
    let placed = |&finding: &Finding| (finding, run.positions(finding.check));
    let findings: Vec<_> = blame.findings.iter().map(placed).collect();
    let mut reasons = Sorter { words, compared }.sort(findings, 0);
    // In `if x == y { check } else { True }`, the `x == y` is a setting, and no fault.
    let is_setting = |reason: &Reason<'a>| matches!(&reason.cause, Cause::Checks(all) if run.is_match(all[0].check));
    let settings_from = usize::from(blame.has_first_cause).min(reasons.len());
    (reasons.extract_if(settings_from.., |(_, reason)| is_setting(reason))).for_each(drop);
    reasons.truncate(MOST_CAUSES);
    reasons.into_iter().map(|(_, reason)| reason).collect()
}

impl<'a> Sorter<'_, 'a> {
    /// Each reason comes with the last of its checks.
    fn sort(
        &self,
        mut findings: Vec<(Finding, Positions)>,
        depth: usize,
    ) -> Vec<(CheckId, Reason<'a>)> {
        let run = self.words.run;
        let mut reasons = Vec::new();
        let mut searched = HashSet::default();
        while depth < MOST_NESTING
            && searched.len() < MOST_CAUSES
            && let Some((end, list)) = self.outermost_end(&findings, &searched)
        {
            searched.insert(list);
            let position = |(_, at): &(Finding, Positions)| {
                at.iter().find(|(of, _)| *of == list).map(|(_, at)| *at)
            };
            let tried: HashSet<_> = findings.iter().filter_map(position).collect();
            let is_all = tried.len() == length_of(run.origins.value(list));
            if tried.is_empty() || end.link.is_aside && !is_all {
                continue;
            }
            let mut items = BTreeMap::<_, Vec<_>>::new();
            for finding in findings.extract_if(.., |each| position(each).is_some()) {
                items
                    .entry(position(&finding).unwrap_or(0))
                    .or_default()
                    .push(finding);
            }
            findings.retain(|(each, _)| run.ended_list(each.check) != Some(list));
            let last = (items.values().flatten().map(|(each, _)| each.check)).max();
            let cause =
                (self.absence(list, &items)).unwrap_or_else(|| self.search(list, items, depth));
            let leads_to = end.link.leads_to;
            reasons.push((last.unwrap_or(end.check), Reason { cause, leads_to }));
        }

        let mut rest: Vec<_> = findings.into_iter().map(|(finding, _)| finding).collect();
        rest.retain(|finding| depth > 0 || !finding.link.is_aside);
        if depth > 0 {
            rest.sort_by_key(|finding| Reverse(finding.check));
        }
        let subject = |each: &Finding| Some(run.constructor_test(run.check(each.check))?.0);
        for _ in 0..MOST_CAUSES {
            let Some(&first) = rest.first() else { break };
            let is_alike = |each: &mut Finding| {
                each.check == first.check
                    || subject(&first).is_some() && subject(each) == subject(&first)
            };
            let alike = rest.extract_if(.., is_alike).collect();
            let cause = match run.missing_key(first.check) {
                Some((from, key)) => {
                    let is_same =
                        |(map, other): (_, Operand<'a>)| map == from && other.origin == key.origin;
                    rest.retain(|each| !run.missing_key(each.check).is_some_and(is_same));
                    let sought = vec![key];
                    Cause::Absent { from, sought }
                }
                None => Cause::Checks(alike),
            };
            let leads_to = first.link.leads_to;
            reasons.push((first.check, Reason { cause, leads_to }));
        }
        reasons
    }

    /// The first end of a list that is not inside an item of another list that ended.
    fn outermost_end(
        &self,
        findings: &[(Finding, Positions)],
        done: &HashSet<OriginId>,
    ) -> Option<(Finding, OriginId)> {
        let ends = findings.iter().filter_map(|(finding, positions)| {
            let list = self.words.run.ended_list(finding.check)?;
            (!done.contains(&list)).then_some((*finding, list, positions))
        });
        let lists: HashSet<_> = ends.clone().map(|(_, list, _)| list).collect();
        let mut outer = ends.filter(|(.., above)| !above.iter().any(|(of, _)| lists.contains(of)));
        outer.next().map(|(finding, list, _)| (finding, list))
    }

    /// What was sought, if the search only compared whole items or keys with it.
    fn absence(
        &self,
        list: OriginId,
        items: &BTreeMap<usize, Vec<(Finding, Positions)>>,
    ) -> Option<Cause<'a>> {
        let run = self.words.run;
        let mut sought: Vec<Operand<'a>> = Vec::new();
        for (finding, _) in items.values().flatten() {
            let check = run.check(finding.check);
            let (Test::Compare { builtin, holds }, &[left, right]) =
                (check.test, &check.operands[..])
            else {
                return None;
            };
            let is_miss = Relation::of(builtin)? == Relation::Equal && !holds;
            let is_item = |item: Operand<'a>| match run.origins[item.origin] {
                Origin::Part { of, .. } if of == list => is_miss,
                _ => run.map_keyed_by(item.origin) == Some(list),
            };
            let (_, other) = [(left, right), (right, left)]
                .into_iter()
                .find(|&(item, _)| is_item(item))?;
            if !sought.iter().any(|each| same(each.value, other.value)) {
                if sought.len() == MOST_CAUSES || run.holds(list, other.value) {
                    return None;
                }
                sought.push(other);
            }
        }
        sought.reverse();
        Some(Cause::Absent { from: list, sought })
    }

    fn search(
        &self,
        list: OriginId,
        items: BTreeMap<usize, Vec<(Finding, Positions)>>,
        depth: usize,
    ) -> Cause<'a> {
        let (run, names) = (self.words.run, self.words.names);
        let sponsors = (run.origins.path(list)).and_then(|path| names.sponsors_item(&path));
        let mut ranked = Vec::new();
        for (position, findings) in items {
            let reasons = self.sort(findings, depth + 1);
            let Some((last, reason)) = reasons.into_iter().max_by_key(|(last, _)| *last) else {
                continue;
            };
            let compared = self.compared.get(&(list, position)).into_iter().flatten();
            let progress = (
                Some(position) != sponsors,
                compared.filter(|(_, first)| **first < last).count(),
                run.role(last) == Role::Logic,
                self.words.difference(last).map(|found| found.agreement),
            );
            ranked.push((Reverse(progress), position, last, reason));
        }
        ranked.sort_by(|a, b| (&a.0, a.1).cmp(&(&b.0, b.1)));
        let ties: Vec<_> = ranked
            .windows(2)
            .map(|pair| pair[0].0 == pair[1].0)
            .collect();
        let addressed = ranked.first().and_then(|&(_, _, last, _)| {
            let (steps, wanted) = self.words.wanted_address(last)?;
            let outputs: Vec<_> = items_of(run.origins.value(list))?.iter().collect();
            ranked.iter().position(|&(_, position, ..)| {
                let output = outputs
                    .get(position)
                    .and_then(|output| output.to_owned_data());
                output.and_then(|output| part_at(output, &steps)).as_ref() == Some(&wanted)
            })
        });
        let candidate = |(place, (_, position, _, reason))| Candidate {
            position,
            reason,
            merit: match ties.get(place) {
                _ if addressed == Some(place) && place > 0 => Merit::Address,
                Some(true) => Merit::Tied,
                _ => Merit::Furthest,
            },
        };
        let mut candidates: Vec<_> = ranked.into_iter().enumerate().map(candidate).collect();
        if let Some(place) = addressed {
            candidates[..=place].rotate_right(1);
        }
        Cause::Search { list, candidates }
    }
}

impl Words<'_, '_> {
    /// If a check asks for an output's address, or a part of it: the way there, and what is wanted.
    fn wanted_address(&self, id: CheckId) -> Option<(Vec<usize>, Data)> {
        let (found, Relation::Equal, wanted) = self.oriented(self.run.check(id))? else {
            return None;
        };
        let path = self.run.origins.path(found.origin)?;
        let field = |step: &Step| match step {
            Step::Field { index, .. } => Some(*index),
            _ => None,
        };
        let fields: Vec<_> = path
            .steps
            .get(2..)?
            .iter()
            .map(field)
            .collect::<Option<_>>()?;
        let is_address =
            self.names.tx_field(&path)? == TxField::Outputs && fields.first() == Some(&0);
        Some((fields, as_data(wanted.value)?)).filter(|_| is_address && !self.run.is_match(id))
    }
}

impl<'a> Inspection<'a> {
    /// Whether a check found two values equal.
    fn is_match(&self, id: CheckId) -> bool {
        matches!(self.check(id).test, Test::Compare { builtin, holds: true }
            if Relation::of(builtin) == Some(Relation::Equal))
    }

    /// Each list that a place is inside, with the position of its item.
    fn items_above(&self, place: OriginId) -> impl Iterator<Item = (OriginId, usize)> {
        let parent = |&id: &OriginId| match self.origins[id] {
            Origin::Part { of, .. } | Origin::Tag(of) | Origin::Rest { of, .. } => Some(of),
            _ => None,
        };
        let above = std::iter::successors(Some(place), parent).take(MOST_HEIGHT);
        above.filter_map(|id| match self.origins[id] {
            Origin::Part { of, index } => match self.origins.value(of).view() {
                View::Pair(..) | View::Data(DataNode::Constr(..)) => None,
                _ => Some((of, index)),
            },
            _ => None,
        })
    }

    fn positions(&self, id: CheckId) -> Positions {
        let operands = self.check(id).operands.iter();
        let leaves = operands.flat_map(|&each| self.origins.leaves(each));
        leaves
            .flat_map(|leaf| self.items_above(leaf.origin))
            .collect()
    }

    /// The map, if this is one of its keys.
    pub(super) fn map_keyed_by(&self, key: OriginId) -> Option<OriginId> {
        match self.origins[key] {
            Origin::Part {
                of: entry,
                index: 0,
            } if let Origin::Part { of: map, .. } = self.origins[entry]
                && matches!(self.origins.value(entry).view(), View::Pair(..)) =>
            {
                Some(map)
            }
            _ => None,
        }
    }

    /// Whether a list has this item, or a map this key.
    fn holds(&self, list: OriginId, sought: Value<'_>) -> bool {
        let mut items = items_of(self.origins.value(list))
            .into_iter()
            .flat_map(|all| all.iter());
        items.any(|item| match item.view() {
            View::Pair(key, _) => same(key, sought),
            _ => same(item, sought),
        })
    }

    /// The map and the key, if a check compares a key of the map with one that it lacks. A look-up
    /// in a sorted map gives up there, before the end.
    pub(super) fn missing_key(&self, id: CheckId) -> Option<(OriginId, Operand<'a>)> {
        let check = self.check(id);
        let (Test::Compare { builtin, .. }, &[left, right]) = (check.test, &check.operands[..])
        else {
            return None;
        };
        let is_lookup =
            Relation::of(builtin)? == Relation::Equal || left.value.as_bytes().is_some();
        let (map, key) = [(left, right), (right, left)]
            .into_iter()
            .find_map(|(key, other)| Some((self.map_keyed_by(key.origin)?, other)))?;
        (is_lookup && !self.holds(map, key.value)).then_some((map, key))
    }
}

/// Whether two values are equal, whether or not they are wrapped as `Data`.
fn same(left: Value<'_>, right: Value<'_>) -> bool {
    match (left.view(), right.view()) {
        (
            View::Bytes(left) | View::Data(DataNode::Bytes(left)),
            View::Bytes(right) | View::Data(DataNode::Bytes(right)),
        ) => left == right,
        _ => as_data(left) == as_data(right),
    }
}
