//! Following an observed run term by term, to learn where each value came from and which branch chose it.
//!
//! The machine's events say what each builtin gave, so nothing is computed or charged here. What
//! they cannot say is why a literal `False`, an empty list or a closure arrived where it did.

mod branches;

use smallvec::SmallVec;

use super::check::{Check, CheckId, Test};
use super::held::{Env, Held, Store, What};
use super::{Inspection, Operand, Origin, Root};
use crate::machine::Builtin::{self, *};
use crate::machine::{Event, Node, Observation, Site, Tree};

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
    // Each argument takes two steps that are no part of the program.
    let spare = 2 * replay.frames.len();
    replay.follow(&mut steps);
    replay.run.is_whole = steps <= spare;
    replay.run.last_scope = replay.scope;
    replay.run
}

/// The `Data` constants that the whole program is applied to, in order.
fn parameter_sites(tree: &Tree, count: Option<usize>) -> Vec<Site> {
    let mut sites: Vec<_> = (tree.applied_constants().take(count.unwrap_or(usize::MAX)))
        .take_while(|constant| count.is_some() || constant.value.is_data())
        .map(|constant| constant.site)
        .collect();
    sites.reverse();
    sites
}

impl<'a> Replay<'a> {
    /// Stops where the run did: at its failure, or after as many steps.
    fn follow(&mut self, steps: &mut usize) -> Option<()> {
        let mut next = Next::Compute(Site(0), Env::EMPTY);
        loop {
            next = match next {
                Next::Compute(site, env) => {
                    *steps = steps.checked_sub(usize::from(self.tree.node(site) != Node::Error))?;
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
            is_answer: matches!(self.run.origins[origin], Origin::Answer(_)),
            ..Held::new(What::Constant(value, origin))
        }
    }

    fn compute(&mut self, site: Site, env: Env) -> Option<Next<'a>> {
        let (frame, first) = match self.tree.node(site) {
            Node::Var(binder) => return self.store.lookup(env, binder).map(Next::Return),
            Node::Free(_) | Node::Error => return None,
            Node::Lambda(..) | Node::Delay(_) => {
                return Some(Next::Return(Held::new(What::Closure(site, env))));
            }
            Node::Builtin(builtin) => {
                return Some(Next::Return(Held::new(What::Builtin(
                    builtin,
                    Default::default(),
                ))));
            }
            Node::Constant(id) => {
                let value = self.tree.constant(id);
                // Their sites ascend, since each is the argument of the application around the last.
                let parameter = self.parameters.binary_search(&site).ok();
                let origin = self.run.origins.constant(site, value, parameter);
                return Some(Next::Return(Held::new(What::Constant(value, origin))));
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
        Next::Return(Held::new(What::Constr(tag, fields)))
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
                Some(Next::Return(Held::new(What::Builtin(builtin, arguments))))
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
}
