//! The choices of a replay: which arm ran, what the others would have given, and what came out.

use smallvec::SmallVec;

use super::{Frame, Next, Replay};
use crate::explain::Operand;
use crate::explain::check::{Branch, CheckId, Exit, Gives, Route, Test};
use crate::explain::held::{Env, Held, Scott, What};
use crate::machine::{Event, Site, Value, View};

impl<'a> Replay<'a> {
    pub(super) fn out_of(&mut self, scope: CheckId, held: Held<'a>) -> Held<'a> {
        let last = held.route.map(|route| self.run.exit(route));
        // A later branch is inside this one, and leads back to it.
        if last.is_some_and(|last| last.scope >= scope) {
            return held;
        }
        let first = last.map_or(scope, |last| last.first);
        self.run.exits.push(Exit {
            scope,
            before: held.route,
            first,
        });
        Held {
            route: Some(Route(self.run.exits.len() as u32 - 1)),
            ..held
        }
    }

    fn enter(&mut self, scope: CheckId) {
        self.frames.push(Frame::Leave {
            outer: self.scope.replace(scope),
        });
    }

    /// Whatever a chosen closure does, it does because it was chosen.
    pub(super) fn dispatch(
        &mut self,
        site: Site,
        closure: Held<'a>,
        code: Site,
        argument: Option<Held<'a>>,
    ) {
        let Some(route) = closure.route else { return };
        let Exit { scope, before, .. } = self.run.exit(route);
        let chooser = self.run.check(scope);
        let just_chosen = before.is_none() && chooser.scope == self.scope;
        let is_mid_match = just_chosen && argument.is_some() && chooser.operands.is_empty();
        let matched = Scott::at(self.tree, code)
            .filter(|_| !is_mid_match)
            .and_then(|scott| {
                let arms = self.waiting_arms(argument, scott.arms);
                (arms.len() == scott.arms).then_some((scott.arm, arms))
            });
        let scope = match matched {
            Some((_, arms)) if arms.len() == 1 && !just_chosen => return,
            Some((arm, arms)) if arms.len() > 1 => self.branch(site, closure, arm, arms),
            _ if just_chosen => scope,
            _ => self.note(site, Test::Dispatch(route), &[]),
        };
        self.enter(scope);
    }

    /// What the next arguments of the function being called give, as the arms of a match.
    fn waiting_arms(&self, first: Option<Held<'a>>, count: usize) -> SmallVec<[Gives; 5]> {
        let waiting = self.frames.iter().rev().map_while(|frame| match *frame {
            Frame::Argument { argument, env, .. } => Some(self.store.term_gives(argument, env)),
            Frame::ApplyTo { argument, .. } => Some(self.store.gives(argument)),
            _ => None,
        });
        first
            .map(|first| self.store.gives(first))
            .into_iter()
            .chain(waiting)
            .take(count)
            .collect()
    }

    pub(super) fn branch(
        &mut self,
        site: Site,
        subject: Held<'a>,
        arm: usize,
        gives: SmallVec<[Gives; 5]>,
    ) -> CheckId {
        let settled = |gives| match gives {
            Gives::Decided(flag) => Gives::Bool(flag),
            gives => gives,
        };
        let asked = settled(self.store.gives(subject));
        let taken = gives.get(arm).copied().map_or(Gives::Error, settled);
        let (mut open, mut otherwise) = (0, Gives::Error);
        for (position, &other) in gives.iter().enumerate() {
            let other = match other {
                // `a or b` can be `if a then a else b`, where the first arm gives `True` if it runs.
                Gives::Decided(flag) if asked == Gives::Bool(flag) => Gives::Bool(!flag),
                // It may have had another value if the subject had.
                Gives::Decided(flag) if taken != Gives::Bool(flag) => Gives::Unknown,
                other => settled(other),
            };
            if position != arm
                && other != Gives::Error
                && (other != taken || other == Gives::Unknown)
            {
                otherwise = if open == 0 || other == otherwise {
                    other
                } else {
                    Gives::Unknown
                };
                open |= 1 << position.min(63);
            }
        }
        let branch = Branch {
            arm,
            arms: gives.len(),
            open,
            otherwise,
            taken,
            subject: asked,
            route: subject.route,
        };
        self.note(site, Test::Branch(branch), subject.operand().as_slice())
    }

    pub(super) fn case(
        &mut self,
        site: Site,
        subject: Held<'a>,
        arms: &'a [Site],
        env: Env,
    ) -> Option<Next<'a>> {
        let (arm, parts): (_, SmallVec<[_; 6]>) = match subject.what {
            What::Constr(tag, fields) => {
                let inherit = |field: &Held<'a>| Held {
                    route: field.route.or(subject.route),
                    ..*field
                };
                // A field that is a function does not tell which constructor held it.
                let field = |field: &Held<'a>| {
                    if matches!(field.what, What::Closure(..)) {
                        *field
                    } else {
                        inherit(field)
                    }
                };
                (
                    usize::try_from(tag).ok(),
                    self.store.get(fields).iter().map(field).collect(),
                )
            }
            _ => self.open_constant(subject.operand()?)?,
        };
        let arm = arm.map_or(arms.len(), |arm| arm.min(arms.len()));
        if arms.len() > 1 || arm == arms.len() {
            // Arms past the 64th count as one.
            let gives = |(position, &term): (usize, &Site)| match position {
                ..64 => self.store.term_gives(term, env),
                _ => Gives::Unknown,
            };
            let gives = arms.iter().enumerate().map(gives).collect();
            let scope = self.branch(site, subject, arm, gives);
            self.enter(scope);
        }
        self.frames.extend(
            parts
                .into_iter()
                .rev()
                .map(|argument| Frame::ApplyTo { site, argument }),
        );
        Some(Next::Compute(*arms.get(arm)?, env))
    }

    /// The arm that a `case` takes for a constant, and what that is applied to.
    fn open_constant(
        &mut self,
        whole: Operand<'a>,
    ) -> Option<(Option<usize>, SmallVec<[Held<'a>; 6]>)> {
        let arm = match whole.value.view() {
            View::Unit => Some(0),
            View::Bool(flag) => Some(flag.into()),
            View::Int(index) => usize::try_from(index).ok(),
            View::List(items) if items.is_empty() => Some(1),
            view @ (View::List(_) | View::Pair(..)) => {
                let (first, second) = (self.next_part()?, self.next_part()?);
                let origins = &mut self.run.origins;
                let parts = match view {
                    View::List(_) => [origins.head(whole, first), origins.rest(whole, 1, second)],
                    _ => [
                        origins.side(whole, 0, first),
                        origins.side(whole, 1, second),
                    ],
                };
                return Some((
                    Some(0),
                    parts.into_iter().map(|part| self.held(part)).collect(),
                ));
            }
            _ => None,
        };
        Some((arm, SmallVec::new()))
    }

    fn next_part(&mut self) -> Option<Value<'a>> {
        self.events.find_map(|event| match *event {
            Event::Part { value, .. } => Some(value),
            _ => None,
        })
    }
}
