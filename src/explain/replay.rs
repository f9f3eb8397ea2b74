//! Following an observed run term by term, to learn where each value came from and which branch chose it.
//!
//! The machine's events say what each builtin gave, so nothing is computed or charged here. What
//! they cannot say is why a literal `False`, an empty list or a closure arrived where it did.

use smallvec::SmallVec;

use super::check::{Branch, Check, CheckId, Exit, Gives, Route, Test};
use super::held::{Env, Held, Scott, Store, What};
use super::{Inspection, Operand, Origin, Root};
use crate::machine::Builtin::{self, *};
use crate::machine::{Event, Node, Observation, Site, Tree, Value, View};

/// What waits for the value being computed.
enum Frame<'a> {
    Argument {
        site: Site,
        argument: Site,
        env: Env,
    },
    Call {
        site: Site,
        function: Held<'a>,
    },
    ApplyTo {
        site: Site,
        argument: Held<'a>,
    },
    Force {
        site: Site,
    },
    /// The fields so far are the last `done` of `pending`.
    Field {
        tag: u64,
        terms: &'a [Site],
        done: usize,
        env: Env,
    },
    Case {
        site: Site,
        arms: &'a [Site],
        env: Env,
    },
    Leave {
        outer: Option<CheckId>,
    },
}

enum Next<'a> {
    Compute(Site, Env),
    Return(Held<'a>),
}

struct Replay<'a> {
    run: Inspection<'a>,
    tree: &'a Tree,
    events: std::slice::Iter<'a, Event<'a>>,
    parameters: Vec<Site>,
    store: Store<'a>,
    frames: Vec<Frame<'a>>,
    pending: Vec<Held<'a>>,
    scope: Option<CheckId>,
}

/// `roots` name the run's arguments. `parameters` is their number, if it is known.
pub(super) fn replay<'a>(
    observation: &Observation<'a>,
    roots: &[Root],
    parameters: Option<usize>,
) -> Inspection<'a> {
    let tree = observation.tree;
    let mut replay = Replay {
        run: Inspection::default(),
        tree,
        events: observation.events.iter(),
        parameters: parameter_sites(tree, parameters),
        store: Store::new(tree),
        frames: Vec::new(),
        pending: Vec::new(),
        scope: None,
    };
    let mut steps = 0;
    for event in observation.events {
        match *event {
            Event::Step { .. } => steps += 1,
            Event::Argument { position, value } => {
                let root = roots
                    .get(position)
                    .copied()
                    .unwrap_or(Root::Argument(position));
                let origin = replay.run.origins.add(Origin::Root(root), value);
                let argument = replay.held(Operand {
                    value,
                    origin,
                    route: None,
                });
                replay.frames.insert(
                    0,
                    Frame::ApplyTo {
                        site: Site(0),
                        argument,
                    },
                );
            }
            _ => {}
        }
    }
    replay.follow(steps);
    replay.run.last_scope = replay.scope;
    replay.run
}

/// The `Data` constants that the whole program is applied to, in order.
fn parameter_sites(tree: &Tree, count: Option<usize>) -> Vec<Site> {
    let (mut sites, mut site) = (Vec::new(), Site(0));
    while let Node::Apply(function, argument) = tree.node(site)
        && let Node::Constant(id) = tree.node(argument)
        && count.map_or(tree.constant(id).is_data(), |count| sites.len() < count)
    {
        sites.push(argument);
        site = function;
    }
    sites.reverse();
    sites
}

impl<'a> Replay<'a> {
    /// Stops where the run did: at its failure, or after as many steps.
    fn follow(&mut self, mut steps: usize) -> Option<()> {
        let mut next = Next::Compute(Site(0), Env::EMPTY);
        loop {
            next = match next {
                Next::Compute(site, env) => {
                    steps = steps.checked_sub(usize::from(self.tree.node(site) != Node::Error))?;
                    self.compute(site, env)?
                }
                Next::Return(held) => match self.frames.pop() {
                    Some(frame) => self.resume(frame, held)?,
                    None => {
                        self.run.result = held.operand();
                        return Some(());
                    }
                },
            };
        }
    }

    fn made(&self, what: What<'a>) -> Held<'a> {
        Held {
            what,
            route: None,
            made_in: self.scope,
        }
    }

    fn held(
        &self,
        Operand {
            value,
            origin,
            route,
        }: Operand<'a>,
    ) -> Held<'a> {
        Held {
            route,
            ..self.made(What::Constant(value, origin))
        }
    }

    fn compute(&mut self, site: Site, env: Env) -> Option<Next<'a>> {
        let (frame, first) = match self.tree.node(site) {
            Node::Var(binder) => return self.store.lookup(env, binder).map(Next::Return),
            Node::Free(_) | Node::Error => return None,
            Node::Lambda(..) | Node::Delay(_) => {
                return Some(Next::Return(self.made(What::Closure(site, env))));
            }
            Node::Builtin(builtin) => {
                return Some(Next::Return(
                    self.made(What::Builtin(builtin, Default::default())),
                ));
            }
            Node::Constant(id) => {
                let value = self.tree.constant(id);
                // Their sites ascend, since each is the argument of the application around the last.
                let parameter = self.parameters.binary_search(&site).ok();
                let origin = self.run.origins.constant(site, value, parameter);
                return Some(Next::Return(self.made(What::Constant(value, origin))));
            }
            Node::Constr(tag, terms) => return Some(self.next_field(tag, terms, 0, env)),
            Node::Apply(function, argument) => (
                Frame::Argument {
                    site,
                    argument,
                    env,
                },
                function,
            ),
            Node::Force(delayed) => (Frame::Force { site }, delayed),
            Node::Case(subject, arms) => (Frame::Case { site, arms, env }, subject),
        };
        self.frames.push(frame);
        Some(Next::Compute(first, env))
    }

    fn next_field(&mut self, tag: u64, terms: &'a [Site], done: usize, env: Env) -> Next<'a> {
        if let Some(&term) = terms.get(done) {
            self.frames.push(Frame::Field {
                tag,
                terms,
                done,
                env,
            });
            return Next::Compute(term, env);
        }
        let fields = self
            .store
            .keep(self.pending.drain(self.pending.len() - done..));
        Next::Return(self.made(What::Constr(tag, fields)))
    }

    fn resume(&mut self, frame: Frame<'a>, held: Held<'a>) -> Option<Next<'a>> {
        match frame {
            Frame::Argument {
                site,
                argument,
                env,
            } => {
                self.frames.push(Frame::Call {
                    site,
                    function: held,
                });
                Some(Next::Compute(argument, env))
            }
            Frame::Call { site, function } => self.apply(site, function, held),
            Frame::ApplyTo { site, argument } => self.apply(site, held, argument),
            Frame::Force { site } => match held.what {
                What::Closure(delay, env) if let Node::Delay(body) = self.tree.node(delay) => {
                    self.dispatch(site, held, delay, None);
                    Some(Next::Compute(body, env))
                }
                What::Builtin(..) => Some(Next::Return(held)),
                _ => None,
            },
            Frame::Field {
                tag,
                terms,
                done,
                env,
            } => {
                self.pending.push(held);
                Some(self.next_field(tag, terms, done + 1, env))
            }
            Frame::Case { site, arms, env } => self.case(site, held, arms, env),
            Frame::Leave { outer } => {
                let left = std::mem::replace(&mut self.scope, outer)?;
                self.run.checks[left.0 as usize].end = Some(CheckId(self.run.checks.len() as u32));
                Some(Next::Return(self.out_of(left, held)))
            }
        }
    }

    fn out_of(&mut self, scope: CheckId, held: Held<'a>) -> Held<'a> {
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

    fn note(&mut self, site: Site, test: Test, operands: &[Operand<'a>]) -> CheckId {
        self.run.checks.push(Check {
            site,
            test,
            operands: operands.into(),
            scope: self.scope,
            end: None,
        });
        CheckId(self.run.checks.len() as u32 - 1)
    }

    fn enter(&mut self, scope: CheckId) {
        self.frames.push(Frame::Leave {
            outer: self.scope.replace(scope),
        });
    }

    /// Whatever a chosen closure does, it does because it was chosen.
    fn dispatch(&mut self, site: Site, closure: Held<'a>, code: Site, argument: Option<Held<'a>>) {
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

    fn apply(&mut self, site: Site, function: Held<'a>, argument: Held<'a>) -> Option<Next<'a>> {
        match function.what {
            What::Closure(lambda, env)
                if let Node::Lambda(binder, body) = self.tree.node(lambda) =>
            {
                self.dispatch(site, function, lambda, Some(argument));
                Some(Next::Compute(body, self.store.bind(env, binder, argument)))
            }
            What::Builtin(builtin, earlier) => {
                let mut arguments = SmallVec::<[_; 6]>::from_slice(self.store.get(earlier));
                arguments.push(argument);
                if arguments.len() == builtin.arity() {
                    return self.call(site, builtin, &arguments).map(Next::Return);
                }
                let arguments = self.store.keep(arguments);
                Some(Next::Return(self.made(What::Builtin(builtin, arguments))))
            }
            _ => None,
        }
    }

    fn call(&mut self, site: Site, builtin: Builtin, arguments: &[Held<'a>]) -> Option<Held<'a>> {
        let result = self.events.find_map(|event| match *event {
            Event::Builtin {
                builtin: called,
                result,
                ..
            } => Some((called == builtin).then_some(result)),
            _ => None,
        })??;
        let operands: SmallVec<[_; 3]> =
            arguments.iter().map_while(|each| each.operand()).collect();
        let Some(value) = result else {
            self.note(
                site,
                Test::Open {
                    builtin,
                    opened: false,
                },
                &operands,
            );
            return None;
        };
        match builtin {
            Trace | ChooseUnit => return Some(arguments[1]),
            IfThenElse | ChooseList | ChooseData => {
                let &Event::Branch { arm, .. } = self.events.next()? else {
                    return None;
                };
                let gives = arguments[1..]
                    .iter()
                    .map(|&arm| self.store.gives(arm))
                    .collect();
                let scope = self.branch(site, arguments[0], arm, gives);
                return Some(self.out_of(scope, arguments[1 + arm]));
            }
            UnConstrData | UnMapData | UnListData | UnIData | UnBData | HeadList | TailList => {
                self.note(
                    site,
                    Test::Open {
                        builtin,
                        opened: true,
                    },
                    &operands,
                );
            }
            _ => {}
        }
        let operand = match value.as_bool() {
            Some(holds) if !matches!(builtin, HeadList | FstPair | SndPair | IndexArray) => {
                let check = self.note(site, Test::Compare { builtin, holds }, &operands);
                Operand {
                    value,
                    origin: self.run.origins.add(Origin::Answer(check), value),
                    route: None,
                }
            }
            _ => self
                .run
                .origins
                .result(builtin, &operands, value, self.scope),
        };
        Some(self.held(operand))
    }

    fn branch(
        &mut self,
        site: Site,
        subject: Held<'a>,
        arm: usize,
        gives: SmallVec<[Gives; 5]>,
    ) -> CheckId {
        let taken = gives.get(arm).copied().unwrap_or(Gives::Error);
        let (mut open, mut otherwise) = (0, Gives::Error);
        for (position, &other) in gives.iter().enumerate() {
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
            subject: self.store.gives(subject),
            route: subject.route,
            is_local: subject.made_in == self.scope,
        };
        self.note(site, Test::Branch(branch), subject.operand().as_slice())
    }

    fn case(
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
