//! Causes as sentences.

use super::blame::Finding;
use super::check::{Branch, CheckId, Test};
use super::condition::{DATA_KINDS, kind_opened_by};
use super::difference::{Side, Source};
use super::expression::show;
use super::ledger_types::Kind;
use super::origin::{constructor_of, items_of, length_of};
use super::search::{Candidate, Cause, Merit, Reason};
use super::typed::Type;
use super::{Operand, Origin, OriginId, Relation, Role, Words};
use crate::data::DataView;
use crate::machine::{DataNode, View};
use crate::wording::{counted, either};

/// How many other items of a search are listed.
const MOST_OTHERS: usize = 3;

/// Sentences about one run.
#[derive(Clone, Copy)]
pub(super) struct Statements<'w, 'a> {
    words: Words<'w, 'a>,
    /// Whether each name is followed by its value.
    with_values: bool,
    /// Whether a 0 that comes out of a loop is called its total. That of a look-up is not.
    names_totals: bool,
}

impl<'w, 'a> Statements<'w, 'a> {
    pub(super) fn new(words: Words<'w, 'a>) -> Self {
        Self {
            words,
            with_values: true,
            names_totals: true,
        }
    }

    pub(super) fn without_values(self) -> Self {
        Self {
            with_values: false,
            ..self
        }
    }

    /// One line, unless some check has no words.
    pub(super) fn reason(&self, reason: &Reason<'a>) -> Option<String> {
        let cause = self.cause(&reason.cause)?;
        let is_lookup = matches!(reason.cause, Cause::Absent { .. });
        let effect = Statements {
            names_totals: !is_lookup,
            ..*self
        };
        let is_said = matches!(&reason.cause, Cause::Search { candidates, .. }
            if candidates.first()?.reason.leads_to.is_some());
        Some(match reason.leads_to.and_then(|id| effect.comparison(id)) {
            Some(effect) if !is_said => format!("{cause}, so {effect}"),
            _ => cause,
        })
    }

    fn cause(&self, cause: &Cause<'a>) -> Option<String> {
        match cause {
            Cause::Checks(findings) => self.checks(findings),
            Cause::Absent { from, sought } => self.absence(*from, sought),
            Cause::Search { candidates, .. } => self.reason(&candidates.first()?.reason),
        }
    }

    /// What became of the other items of a search.
    pub(super) fn others(&self, reason: &Reason<'a>) -> Vec<String> {
        let Cause::Search { list, candidates } = &reason.cause else {
            return Vec::new();
        };
        let (Some(list), [best, others @ ..]) = (self.name(*list), &candidates[..]) else {
            return Vec::new();
        };
        if others.is_empty() {
            return self.others(&best.reason);
        }
        let position = best.position;
        let why = match best.merit {
            Merit::Furthest => format!("[{position}] got furthest"),
            Merit::Tied => format!("none got further than [{position}]"),
            Merit::Address => format!("[{position}] has the wanted address"),
        };
        let mut lines = vec![format!(
            "no item of {list} passed; {why}, and the others failed on:"
        )];
        let line = |other: &Candidate<'a>| Some(format!("  {}", self.cause(&other.reason.cause)?));
        lines.extend(others.iter().take(MOST_OTHERS).filter_map(line));
        if others.len() > MOST_OTHERS {
            lines.push(format!("  and {} more", others.len() - MOST_OTHERS));
        }
        lines
    }

    fn name(&self, origin: OriginId) -> Option<String> {
        self.words.name(self.words.whole(origin), &Type::Unknown)
    }

    fn labelled(&self, name: Option<String>, value: String) -> String {
        match name {
            Some(name) if self.with_values && name != value => format!("{name} ({value})"),
            Some(name) => name,
            None => value,
        }
    }

    /// Such as `datum.price (50)`. `or_type` is for an operand with no type of its own.
    fn operand(&self, operand: Operand<'a>, or_type: &Type) -> String {
        let of_type = self.words.type_of(operand).or(or_type.clone());
        let total = || self.words.total(operand).filter(|_| self.names_totals);
        let name = self.words.name(operand, &of_type).or_else(total);
        self.labelled(name, show(operand.value, &of_type))
    }

    fn side(&self, side: &Side<'a>, or_type: &Type) -> String {
        let of_type = match or_type.kind() {
            Some(Kind::OutRef) => or_type.clone(),
            _ => side.of_type.clone().or(or_type.clone()),
        };
        let is_lone = matches!(side.data.view(), DataView::Constr(_, fields) if fields.len() == 1);
        let name = match &side.source {
            // What it wraps is not what differs.
            Source::Made(operand)
                if is_lone && let Some(name) = self.words.name(*operand, &of_type) =>
            {
                return name;
            }
            Source::Place(path) => Some(self.words.names.path(path)),
            Source::Made(operand) => self.words.name(*operand, &of_type),
            Source::Unknown => None,
        };
        self.labelled(name, of_type.show(&side.data))
    }

    fn absence(&self, from: OriginId, sought: &[Operand<'a>]) -> Option<String> {
        let whole = self.words.whole(from);
        let of_type = self.words.type_of(whole);
        let is_map = (items_of(whole.value)?.iter().next())
            .is_some_and(|first| matches!(first.view(), View::Pair(..)));
        let (verb, of_item) = match is_map {
            true => ("has no key", of_type.entry().0),
            false => ("does not contain", of_type.child(None, 0).1),
        };
        let sought: Vec<_> = sought
            .iter()
            .map(|&each| self.operand(each, &of_item))
            .collect();
        let whole = self.operand(whole, &Type::Unknown);
        Some(format!("{whole} {verb} {}", one_of(&sought)))
    }

    fn checks(&self, findings: &[Finding]) -> Option<String> {
        let run = self.words.run;
        let first = findings.first()?;
        let Some((of, _)) = run.constructor_test(run.check(first.check)) else {
            return self.check(first.check);
        };
        let found = constructor_of(run.origins.value(of));
        let asked = (findings.iter().filter(|each| !each.link.is_indirect))
            .filter_map(|each| Some(run.constructor_test(run.check(each.check))?.1));
        let mut expected: Vec<_> = asked.collect();
        if expected.iter().any(|&index| Some(index) == found) {
            expected.clear();
        }
        expected.sort_unstable();
        expected.dedup();
        self.wrong_constructor(of, &expected)
    }

    /// `redeemer is 5`
    fn found(&self, origin: OriginId) -> Option<String> {
        let whole = self.words.whole(origin);
        let value = show(whole.value, &self.words.type_of(whole));
        Some(format!("{} is {value}", self.name(origin)?))
    }

    fn wrong_constructor(&self, of: OriginId, expected: &[u64]) -> Option<String> {
        let whole = self.words.whole(of);
        let (found, of_type) = (self.found(of)?, self.words.type_of(whole));
        let names: Vec<_> = expected
            .iter()
            .map(|&each| of_type.constructor(each))
            .collect();
        let is_foreign = of_type
            .constructor_name(constructor_of(whole.value)?)
            .is_none();
        Some(match of_type {
            Type::Declared(schema) if is_foreign => format!("{found}, expected {schema}"),
            _ if names.is_empty() => format!("{found}, which the script rejects"),
            _ => format!("{found}, expected {}", one_of(&names)),
        })
    }

    fn wrong_kind(&self, data: Operand<'a>, kinds: &[usize]) -> Option<String> {
        let found = self.found(data.origin)?;
        let kinds: Vec<_> = kinds
            .iter()
            .map(|&kind| DATA_KINDS[kind].to_owned())
            .collect();
        Some(match self.words.type_of(data) {
            Type::Declared(schema) if schema.check(&data.value.to_owned_data()?).is_err() => {
                format!("{found}, expected {schema}")
            }
            _ => format!("{found}, expected {}", one_of(&kinds)),
        })
    }

    /// A list or a constructor was too short or too long.
    fn wrong_length(&self, rest: Operand<'a>) -> Option<String> {
        let (list, skipped) = self.words.run.origins.whole(rest.origin);
        let whole = self.words.whole(list);
        let (name, length) = (self.name(list)?, length_of(whole.value));
        let noun = match whole.value.view() {
            View::Data(DataNode::Constr(..)) => "field",
            View::Data(DataNode::Map(_)) => "entry",
            _ => "item",
        };
        if length == 0 && noun != "field" {
            return Some(format!("{name} is empty"));
        }
        let of_type = self.words.type_of(whole);
        let declared = constructor_of(whole.value).and_then(|index| of_type.field_count(index));
        let expected = match declared.filter(|&count| count != length) {
            Some(count) => count.to_string(),
            None if length <= skipped => "more".into(),
            None if skipped == 0 => "none".into(),
            None => format!("at most {skipped}"),
        };
        let whole = match self.words.run.origins.root(list) {
            Some(_) => match show(whole.value, &of_type) {
                value if value.ends_with('…') => name,
                value => self.labelled(Some(name), value),
            },
            None => format!("the list {name}"),
        };
        Some(format!(
            "{whole} has {}, expected {expected}",
            counted(length, noun)
        ))
    }

    /// The condition that would have had to hold.
    fn comparison(&self, id: CheckId) -> Option<String> {
        let check = self.words.run.check(id);
        if let Some(difference) = self.words.difference(id) {
            let [left, right] = &difference.sides;
            let (left, right) = (
                self.side(left, &right.of_type),
                self.side(right, &left.of_type),
            );
            return Some(format!("{left} == {right} is False"));
        }
        let (left, relation, right) = self.words.oriented(check)?;
        let holds = matches!(check.test, Test::Compare { holds: true, .. });
        let origins = &self.words.run.origins;
        let is_place = matches!(origins[left.origin], Origin::Root(_) | Origin::Part { .. });
        if holds && relation == Relation::Equal && is_place && !origins.varies(right.origin) {
            return match left.value.view() {
                View::Data(DataNode::List(items) | DataNode::Map(items)) if items.is_empty() => {
                    Some(format!("{} is empty", self.name(left.origin)?))
                }
                _ => Some(format!(
                    "{}, which the script rejects",
                    self.found(left.origin)?
                )),
            };
        }
        Some(format!(
            "{} {} {} is False",
            self.operand(left, &self.words.type_of(right)),
            if holds { relation.negated() } else { relation }.sign(),
            self.operand(right, &self.words.type_of(left)),
        ))
    }

    /// What was wrong, given that this check decided the failure.
    fn check(&self, id: CheckId) -> Option<String> {
        let run = self.words.run;
        let check = run.check(id);
        let first = *check.operands.first()?;
        let arms = |open: u64| (0..63).filter(move |arm| open >> arm & 1 == 1);
        match check.test {
            _ if check.operands.len() == 1 && matches!(first.value.view(), View::List(_)) => {
                self.wrong_length(first)
            }
            Test::Open { builtin, .. } if let Some(kind) = kind_opened_by(builtin) => {
                self.wrong_kind(first, &[kind])
            }
            Test::Branch(Branch { open, .. }) if first.value.is_data() => {
                self.wrong_kind(first, &Vec::from_iter(arms(open).map(|arm| arm as usize)))
            }
            Test::Branch(Branch { open, .. })
                if let Origin::Tag(of) = run.origins[first.origin] =>
            {
                self.wrong_constructor(of, &Vec::from_iter(arms(open)))
            }
            Test::Branch(_) => Some(format!(
                "{}, which the script rejects",
                self.found(first.origin)?
            )),
            _ if self.words.oriented(check).is_some() => {
                let is_named = |&each: &Operand<'a>| {
                    run.origins.varies(each.origin) || self.words.total(each).is_some()
                };
                check
                    .operands
                    .iter()
                    .any(is_named)
                    .then(|| self.comparison(id))?
            }
            _ => self.answer(id),
        }
    }

    /// A check with its answer, with no claim that it mattered.
    pub(super) fn answer(&self, id: CheckId) -> Option<String> {
        let run = self.words.run;
        let check = run.check(id);
        let verdict = match check.test {
            _ if run.role(id) == Role::Constructor => {
                return check
                    .operands
                    .iter()
                    .find_map(|each| match run.origins[each.origin] {
                        Origin::Tag(of) => self.found(of),
                        _ => None,
                    });
            }
            Test::Compare { holds: true, .. } => "is True",
            Test::Compare { holds: false, .. } => "is False",
            _ => "failed",
        };
        let (Test::Compare { builtin, .. } | Test::Open { builtin, .. }) = check.test else {
            return None;
        };
        let operand = |operand| self.operand(operand, &Type::Unknown);
        Some(match self.words.oriented(check) {
            Some((left, relation, right)) => {
                format!(
                    "{} {} {} {verdict}",
                    operand(left),
                    relation.sign(),
                    operand(right)
                )
            }
            None => {
                let operands: Vec<_> = check.operands.iter().map(|&each| operand(each)).collect();
                format!("{builtin}({}) {verdict}", operands.join(", "))
            }
        })
    }
}

fn one_of(options: &[String]) -> String {
    either(options).unwrap_or_else(|| "something else".into())
}
