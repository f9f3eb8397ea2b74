//! Walking back from a failure to the checks that decided it.
//!
//! A validator fails far from its cause: a comparison gives `False`, which picks a branch, which
//! returns a literal, which picks another. Each step back asks which branch could have given
//! something else, and then why that branch went as it did.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::check::{Branch, CheckId, Gives, Route, Test};
use super::held::constant;
use super::{Inspection, Operand, Origin, OriginId, Role};
use crate::machine::{Builtin, View};

/// The branches that one explanation may visit: many times what a transaction can afford to take.
const EFFORT: usize = 1_000_000;
/// How many conditions, one inside another, may decide whether an item is counted.
const MOST_CONDITIONS: usize = 16;
/// How many fallback values are followed, one behind another.
const MOST_FALLBACKS: u8 = 2;

/// A check whose answer led to the failure.
#[derive(Clone, Copy)]
pub(super) struct Finding {
    pub(super) check: CheckId,
    pub(super) link: Link,
}

/// How a check is tied to the failure.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    /// It was met on the way, and counts only as a part of a search.
    pub(super) is_aside: bool,
    /// It chose a value that was judged later, so its other answer may have done no better.
    pub(super) is_indirect: bool,
    /// The comparison that failed on the number which this check left, such as a missing token's 0.
    pub(super) leads_to: Option<CheckId>,
}

/// The findings of a failed run, the most immediate first.
pub(super) struct Blame {
    pub(super) findings: Vec<Finding>,
    /// The first check of the searches among them.
    pub(super) search_began: CheckId,
    /// Whether the first finding stands out as the one that decided.
    pub(super) has_first_cause: bool,
}

enum Task {
    Check(CheckId),
    /// Why `consumer` got this value and no other.
    Value {
        route: Route,
        unwanted: Gives,
        consumer: CheckId,
        /// The value is a comparison's answer, so the branches can only add alternatives.
        is_answer: bool,
    },
}

struct Walk<'r, 'a> {
    run: &'r Inspection<'a>,
    tasks: Vec<(Task, Link)>,
    seen: HashSet<CheckId>,
    blame: Blame,
    effort: usize,
    fallbacks: u8,
}

impl Blame {
    /// Nothing, if any trail is lost.
    pub(super) fn of(run: &Inspection<'_>) -> Option<Self> {
        let mut walk = Walk::new(run, EFFORT, 0);
        let scopes: Vec<_> = run.scopes_from(run.last_scope).collect();
        let failed_builtin = (run.checks().next_back())
            .filter(|(_, check)| matches!(check.test, Test::Open { opened: false, .. }));
        match (failed_builtin, run.result) {
            (Some((id, _)), _) => {
                let scopes = [&[id], &scopes[..]].concat();
                walk.choose(&scopes, &[], Gives::Error, false, Link::default())?;
            }
            (None, Some(result)) => {
                walk.value(result, CheckId(u32::MAX), Link::default())?;
            }
            (None, None) => walk.choose(&scopes, &[], Gives::Error, false, Link::default())?,
        }
        walk.finish()?;
        Some(walk.blame)
    }

    /// Why items were left out of the counts and sums that `comparison` looked at.
    pub(super) fn for_left_out(run: &Inspection<'_>, comparison: CheckId) -> Option<Self> {
        let mut walk = Walk::new(run, EFFORT, 0);
        let mut terms = run.check(comparison).operands.to_vec();
        let (mut passed, mut counted) = (BTreeSet::new(), HashSet::default());
        while let Some(term) = terms.pop().filter(|_| walk.effort > 0) {
            match run.origins[term.origin] {
                Origin::Computed {
                    builtin: Builtin::AddInteger,
                    ref operands,
                    scope,
                } => {
                    let for_item = run
                        .scopes_from(scope)
                        .take_while(|&each| run.list_tested_by(each).is_none());
                    counted.extend(for_item.take(MOST_CONDITIONS));
                    terms.extend(operands);
                }
                Origin::Constant if matches!(term.value.view(), View::Int(0)) => {}
                _ => continue,
            }
            walk.effort = walk.effort.saturating_sub(MOST_CONDITIONS);
            if let Some(route) = term.route {
                passed.extend(walk.scopes_left(route, comparison).0);
            }
        }
        let is_list_test = |scope: &CheckId| run.list_tested_by(*scope).is_some();
        let in_loop = passed.into_iter().skip_while(|scope| !is_list_test(scope));
        let skips = in_loop.filter(|scope| !is_list_test(scope) && !counted.contains(scope));
        walk.tasks
            .extend(skips.map(|scope| (Task::Check(scope), Link::default())));
        walk.tasks.reverse();
        walk.blame.has_first_cause = false;
        walk.finish()?;
        // Merging two `Value`s orders their keys and drops zeros, which leaves nothing out.
        let is_merging = |each: &Operand<'_>| {
            run.map_keyed_by(each.origin).is_some()
                || run
                    .origins
                    .operands_of(each.origin, Builtin::AddInteger)
                    .is_some()
        };
        (walk.blame.findings)
            .retain(|found| !run.check(found.check).operands.iter().any(is_merging));
        Some(walk.blame)
    }
}

impl<'r, 'a> Walk<'r, 'a> {
    fn new(run: &'r Inspection<'a>, effort: usize, fallbacks: u8) -> Self {
        Self {
            run,
            tasks: Vec::new(),
            seen: HashSet::default(),
            blame: Blame {
                findings: Vec::new(),
                search_began: CheckId(u32::MAX),
                has_first_cause: true,
            },
            effort,
            fallbacks,
        }
    }

    fn finish(&mut self) -> Option<()> {
        while let Some((task, link)) = self.tasks.pop() {
            let followed = match task {
                Task::Check(id) if !self.seen.insert(id) => Some(()),
                Task::Check(id) => self.check(id, link),
                Task::Value {
                    route,
                    unwanted,
                    consumer,
                    is_answer,
                } => {
                    let (scopes, exits) = self.scopes_left(route, consumer);
                    self.choose(&scopes, &exits, unwanted, is_answer, link)
                }
            };
            if followed.is_none() && !link.is_aside || self.effort == 0 {
                return None;
            }
        }
        Some(())
    }

    fn found(&mut self, check: CheckId, link: Link) {
        self.blame.findings.push(Finding { check, link });
    }

    fn follow(&mut self, route: Route, unwanted: Gives, consumer: CheckId, link: Link) {
        let task = Task::Value {
            route,
            unwanted,
            consumer,
            is_answer: false,
        };
        let is_indirect = link.is_indirect || !matches!(unwanted, Gives::Bool(_));
        let link = Link {
            is_indirect,
            ..link
        };
        self.tasks.push((task, link));
    }

    /// Follows an answer or a literal.
    fn value(&mut self, value: Operand<'a>, consumer: CheckId, link: Link) -> Option<()> {
        let unwanted = constant(value.value);
        let Origin::Answer(asked) = self.run.origins[value.origin] else {
            self.follow(value.route?, unwanted, consumer, link);
            return Some(());
        };
        let is_answer = self.run.depends_on_arguments(asked);
        if let Some(route) = value.route {
            let task = Task::Value {
                route,
                unwanted,
                consumer,
                is_answer,
            };
            self.tasks.push((task, link));
        }
        if is_answer {
            self.tasks.push((Task::Check(asked), link));
        }
        (is_answer || value.route.is_some()).then_some(())
    }

    fn check(&mut self, id: CheckId, link: Link) -> Option<()> {
        let (run, origins) = (self.run, &self.run.origins);
        let check = run.check(id);
        let is_literal = |operand: &Operand<'a>| match origins[operand.origin] {
            Origin::Answer(_) => true,
            Origin::Tag(of) => origins.root(of).is_none() && operand.route.is_some(),
            Origin::Computed { .. } if matches!(operand.value.view(), View::Int(_)) => false,
            _ => !origins.varies(operand.origin),
        };
        match (check.test, &check.operands[..]) {
            (Test::Dispatch(route), _) => self.follow(route, Gives::Unknown, id, link),
            (Test::Branch(branch), []) => self.follow(branch.route?, branch.subject, id, link),
            (_, &[list]) if let View::List(items) = list.value.view() => {
                let built = origins.as_built(list);
                match built.route.or(list.route) {
                    Some(route) if items.is_empty() && origins.root(built.origin).is_none() => {
                        self.follow(route, Gives::Unknown, id, link);
                    }
                    _ => self.found(id, link),
                }
            }
            (_, operands) if operands.iter().all(is_literal) => {
                let is_number = |each: &Operand<'a>| {
                    matches!(each.value.view(), View::Int(_))
                        && matches!(origins[each.origin], Origin::Constant)
                };
                let are_numbers = operands.len() == 2 && operands.iter().all(is_number);
                let link = Link {
                    leads_to: link.leads_to.or(are_numbers.then_some(id)),
                    ..link
                };
                let followed = (operands.iter()).filter_map(|&each| self.value(each, id, link));
                return (followed.count() > 0).then_some(());
            }
            (_, operands) => {
                let mut literals = operands.iter().filter(|each| is_literal(each));
                if !literals.any(|&literal| self.adopt_search(literal, id, link)) {
                    self.found(id, link);
                }
            }
        }
        Some(())
    }

    /// Blames a search in place of `comparison`, if `literal` is what that gave for want of a match.
    fn adopt_search(&mut self, literal: Operand<'a>, comparison: CheckId, link: Link) -> bool {
        let Some(route) = literal.route.filter(|_| self.fallbacks < MOST_FALLBACKS) else {
            return false;
        };
        let mut inner = Walk::new(self.run, self.effort, self.fallbacks + 1);
        let leads_to = link.leads_to.or(Some(comparison));
        inner.follow(route, Gives::Unknown, comparison, Link { leads_to, ..link });
        let is_followed = inner.finish().is_some();
        self.effort = inner.effort;
        let is_miss = |finding: &Finding| {
            self.run.ended_list(finding.check).is_some()
                || self.run.missing_key(finding.check).is_some()
        };
        let is_search = is_followed && inner.blame.findings.iter().any(is_miss);
        if is_search {
            self.blame.findings.extend(inner.blame.findings);
            self.blame.search_began = self.blame.search_began.min(inner.blame.search_began);
        }
        is_search
    }

    /// The branches that ended on a value's way to `consumer`, and those of them that gave it directly.
    fn scopes_left(&mut self, route: Route, consumer: CheckId) -> (Vec<CheckId>, Vec<CheckId>) {
        let run = self.run;
        let routes = std::iter::successors(Some(route), |&route| run.exit(route).before);
        let mut exits: Vec<_> = routes.map(|route| run.exit(route).scope).collect();
        exits.reverse();
        let (mut scopes, mut listed) = (Vec::new(), HashSet::default());
        for &exit in &exits {
            let is_over = |scope| run.check(scope).end.is_some_and(|end| end <= consumer);
            let left = run.scopes_from(Some(exit));
            scopes.extend(
                left.take_while(|&scope| (scope == exit || is_over(scope)) && listed.insert(scope)),
            );
        }
        self.effort = self.effort.saturating_sub(scopes.len() + exits.len());
        (scopes, exits)
    }

    /// Picks the branches, of those that led to `unwanted`, that could have led elsewhere.
    /// `scopes` start with the innermost, and `exits` are those that gave the value itself.
    fn choose(
        &mut self,
        scopes: &[CheckId],
        exits: &[CheckId],
        unwanted: Gives,
        is_answer: bool,
        link: Link,
    ) -> Option<()> {
        let run = self.run;
        let otherwise = |scope: CheckId| match run.check(scope).test {
            Test::Branch(Branch { open: 0, .. }) => None,
            Test::Branch(Branch { otherwise, .. }) => Some(otherwise)
                .filter(|&other| other == Gives::Unknown || other != unwanted)
                .filter(|_| run.depends_on_arguments(scope)),
            _ => Some(Gives::Unknown),
        };
        let mut open = (scopes.iter()).filter_map(|&scope| Some((scope, otherwise(scope)?)));
        let first = match is_answer {
            true => None,
            // An error in place of `False` is no worse, so that branch may not be to blame.
            false => Some(
                open.next()
                    .filter(|&(_, other)| (unwanted, other) != (Gives::Error, Gives::Bool(false)))?
                    .0,
            ),
        };
        let end =
            (first.iter().chain(exits)).find_map(|&scope| Some((scope, run.list_ended_at(scope)?)));
        let began = end.map(|(end, list)| self.start_of_search(scopes, list).min(end));
        let matched = first.and_then(|first| run.constructor_asked(first));

        let mut chosen = Vec::from_iter(first.map(|first| (Task::Check(first), link)));
        for (scope, other) in open {
            let is_list_test = run.list_tested_by(scope).is_some();
            let is_same_match = matched.is_some() && run.constructor_asked(scope) == matched;
            let would_differ = match unwanted {
                Gives::Error => matches!(other, Gives::Unit | Gives::Bool(true)),
                _ => other != Gives::Unknown && unwanted != Gives::Unknown,
            };
            let is_aside = match () {
                _ if is_list_test && end.is_none_or(|(end, _)| end != scope) => continue,
                _ if !is_list_test && (is_same_match || would_differ) => link.is_aside,
                _ if began.is_some_and(|began| scope >= began) => true,
                _ => continue,
            };
            chosen.push((Task::Check(scope), Link { is_aside, ..link }));
        }
        self.tasks.extend(chosen.into_iter().rev());
        if let Some(began) = began {
            self.blame.search_began = self.blame.search_began.min(began);
        }
        Some(())
    }

    /// The last time, among `scopes`, that the script began to go through `list`.
    fn start_of_search(&self, scopes: &[CheckId], list: OriginId) -> CheckId {
        let tests = scopes.iter().filter_map(|&scope| {
            let (of, skipped) = self
                .run
                .origins
                .whole(self.run.list_tested_by(scope)?.origin);
            (of == list).then_some((skipped, std::cmp::Reverse(scope)))
        });
        tests.min().map_or(CheckId(u32::MAX), |(_, scope)| scope.0)
    }
}

impl Inspection<'_> {
    /// Whether other arguments could have changed a check's answer.
    fn depends_on_arguments(&self, id: CheckId) -> bool {
        let is_open =
            |operand: &Operand<'_>| operand.route.is_some() || self.origins.varies(operand.origin);
        let is_count = |operand: &Operand<'_>| {
            matches!(
                self.origins[operand.origin],
                Origin::Computed { scope: Some(_), .. }
            )
        };
        let is_chosen = matches!(
            self.check(id).test,
            Test::Branch(Branch { route: Some(_), .. }) | Test::Dispatch(_)
        );
        let operands = &self.check(self.asked(id)).operands;
        is_chosen || operands.iter().any(|each| is_open(each) || is_count(each))
    }

    /// The whole list, if a branch found that it had no more items.
    fn list_ended_at(&self, scope: CheckId) -> Option<OriginId> {
        let rest = self.list_tested_by(scope)?;
        matches!(rest.value.view(), View::List(items) if items.is_empty())
            .then(|| self.origins.whole(rest.origin).0)
    }

    /// The whole list, if this very check found that it had no more items.
    pub(super) fn ended_list(&self, id: CheckId) -> Option<OriginId> {
        self.list_ended_at(id)
            .filter(|_| self.role(id) == Role::ListEnd)
    }

    /// What a branch asks the constructor of.
    fn constructor_asked(&self, scope: CheckId) -> Option<OriginId> {
        let (of, _) = self.constructor_test(self.check(self.asked(scope)))?;
        self.origins.root(of).map(|_| of)
    }
}
