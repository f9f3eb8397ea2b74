//! Compiling one function.
//!
//! The compiler walks a term as the CEK machine would, holding the forces and arguments that wait
//! for it. A lambda that meets an argument binds it, a delay that meets a force disappears, and a
//! builtin that meets all it needs becomes one instruction. Each variable gets a fixed slot in its
//! function's frame, or simply names the place of its value.

use super::code::{Entry, Mode, Origin, State};
use super::instruction::{Immediate, Op};
use super::place::{Place, SLOT_BYTES, Subject};
use crate::machine::Builtin;
use crate::machine::cost::Step;
use crate::machine::syntax::{Node, Site, Tree};
use crate::machine::values::Tag;

/// Deeper terms become blocks, which bounds the compiler's recursion.
const NESTING_LIMIT: u32 = 48;

/// A partial application copies its arguments, so their number is kept small.
const ARITY_LIMIT: u32 = 16;

const LARGE_FRAME_SLOTS: u32 = 256;

/// A force or an argument, with the site of the term that supplies it.
#[derive(Clone, Copy)]
pub(super) struct Waiting {
    pub(super) argument: Option<Subject>,
    pub(super) site: Site,
}

/// Buffers that every function of a program reuses.
#[derive(Default)]
pub(super) struct Workspace {
    pub(super) words: Vec<u32>,
    /// Those of the instructions whose arguments are being compiled.
    operands: Vec<u32>,
    /// The last is met first.
    pub(super) waiting: Vec<Waiting>,
}

pub(super) struct Compiler<'a> {
    pub(super) state: &'a mut State,
    pub(super) tree: &'a Tree,
    pub(super) batched: bool,
    pub(super) words: Vec<u32>,
    pub(super) waiting: Vec<Waiting>,
    pub(super) operands: Vec<u32>,
    pub(super) depth: u32,
    nesting: u32,
    /// Steps on this path that no instruction accounts for yet.
    pub(super) steps: u32,
    pub(super) next_slot: u32,
    pub(super) frame_slots: u32,
    /// How many closures have been made over this frame. Their slots cannot be reused.
    pub(super) closures: u32,
    /// The words of the latest [`Op::Steps`].
    pub(super) last_steps: std::ops::Range<usize>,
    /// Where the latest builtin starts.
    pub(super) last_builtin: Option<usize>,
}

/// What an expression's compilation began with.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    /// How many of `waiting` belong to enclosing expressions.
    pub(super) outer: usize,
    /// Whether the expression's value is returned.
    pub(super) tail: bool,
    pub(super) first_slot: u32,
    pub(super) closures: u32,
}

/// `None` once the expression has returned.
pub(super) type Next = Option<Subject>;

impl<'a> Compiler<'a> {
    /// Leaves the instructions in the workspace, and gives the entry's arity and frame size.
    pub(super) fn function(
        state: &'a mut State,
        tree: &'a Tree,
        mode: Mode,
        origin: Origin,
        is_root: bool,
    ) -> (u32, u32) {
        let batched = mode == Mode::Batched;
        state.workspace.words.clear();
        let mut body = origin.site;
        if !origin.is_block
            && let Node::Delay(inner) = tree.node(body)
        {
            body = inner;
            if batched && let Some(tag) = closure_tag(tree.node(body)) {
                return (
                    Entry::FORWARDS,
                    state
                        .declare(
                            Origin {
                                site: body,
                                ..origin
                            },
                            tag,
                        )
                        .0,
                );
            }
        }
        let (depth, mut arity) = (origin.depth + u32::from(!is_root), 0);
        if !origin.is_block && body == origin.site {
            let most = if batched { ARITY_LIMIT } else { 1 };
            while arity < most
                && let Node::Lambda(binder, inner) = tree.node(body)
            {
                state.places[binder.0 as usize] = Place::slot(depth, arity);
                (arity, body) = (arity + 1, inner);
            }
        }
        let Workspace {
            words,
            operands,
            waiting,
        } = std::mem::take(&mut state.workspace);
        let mut compiler = Self {
            state,
            tree,
            batched,
            words,
            waiting,
            operands,
            depth,
            nesting: 0,
            steps: arity.saturating_sub(1),
            next_slot: arity,
            frame_slots: arity,
            closures: 0,
            last_steps: 0..0,
            last_builtin: None,
        };
        if !batched && !origin.is_block {
            compiler.words.extend([Op::Enter.with(0), origin.site.0]);
        }
        compiler.expression(Subject::term(body), 0, true);
        let Self {
            state,
            mut words,
            operands,
            waiting,
            frame_slots,
            ..
        } = compiler;
        if frame_slots > LARGE_FRAME_SLOTS {
            words.insert(0, Op::CheckRoom.with(0));
        }
        state.workspace = Workspace {
            words,
            operands,
            waiting,
        };
        (arity, frame_slots * SLOT_BYTES)
    }

    /// Compiles `subject` with whatever waits above `outer`.
    pub(super) fn expression(&mut self, mut subject: Subject, outer: usize, tail: bool) -> Place {
        let scope = Scope {
            outer,
            tail,
            first_slot: self.next_slot,
            closures: self.closures,
        };
        if self.nesting >= NESTING_LIMIT
            && let Err(site) = subject.place()
        {
            self.waiting.push(Waiting {
                argument: None,
                site,
            });
            subject = Subject::evaluated(self.closure(site, Tag::Delay, true));
        }
        self.nesting += 1;
        let result = loop {
            let next = match subject.place() {
                Err(site) => self.term(site, scope),
                Ok(place) if self.waiting.len() > outer => self.eliminate(place, scope),
                Ok(place) if tail => {
                    let value = self.operand(place);
                    self.transfer(Op::Return);
                    self.words.push(value);
                    None
                }
                Ok(place) => break place,
            };
            let Some(next) = next else {
                break Place::UNUSED;
            };
            subject = next;
        };
        self.nesting -= 1;
        result
    }

    #[inline]
    pub(super) fn evaluate(&mut self, subject: Subject) -> Place {
        match subject.place() {
            Ok(place) => place,
            Err(site) => match self.atom(site, self.tree.node(site)) {
                Some(place) => place,
                None => self.expression(subject, self.waiting.len(), false),
            },
        }
    }

    /// A term that takes one step and needs no instruction.
    #[inline(always)]
    fn atom(&mut self, site: Site, node: Node<'_>) -> Option<Place> {
        let (kind, place) = match node {
            Node::Var(binder) => (Step::Var, self.state.places[binder.0 as usize]),
            Node::Constant(id) => (Step::Constant, Place::constant(id)),
            Node::Builtin(builtin) => (Step::Builtin, Place::builtin(builtin, 0)),
            Node::Lambda(..) => (Step::Lambda, self.closure(site, Tag::Lambda, false)),
            Node::Delay(_) => (Step::Delay, self.closure(site, Tag::Delay, false)),
            _ => return None,
        };
        self.step(kind, site);
        Some(place)
    }

    /// Descends from `site` until it has a value.
    #[inline]
    fn term(&mut self, mut site: Site, scope: Scope) -> Next {
        loop {
            let node = self.tree.node(site);
            site = match node {
                Node::Apply(function, argument) => {
                    self.step(Step::Apply, site);
                    self.waiting.push(Waiting {
                        argument: Some(Subject::term(argument)),
                        site,
                    });
                    function
                }
                Node::Force(inner) => {
                    self.step(Step::Force, site);
                    self.waiting.push(Waiting {
                        argument: None,
                        site,
                    });
                    inner
                }
                Node::Lambda(binder, body) if let Some(argument) = self.take_argument(scope) => {
                    self.step(Step::Lambda, site);
                    self.state.places[binder.0 as usize] = self.evaluate(argument);
                    body
                }
                Node::Delay(body) if self.take_force(scope) => {
                    self.step(Step::Delay, site);
                    body
                }
                Node::Constr(tag, fields) => {
                    self.step(Step::Constr, site);
                    return Some(Subject::evaluated(self.constr(tag, fields, scope)));
                }
                Node::Case(subject, branches) => {
                    self.step(Step::Case, site);
                    return self.case(site, subject, branches, scope);
                }
                Node::Error | Node::Free(_) => {
                    let is_free = node != Node::Error;
                    if is_free {
                        self.step(Step::Var, site);
                    }
                    self.words.extend([Op::Fail.with(is_free.into()), site.0]);
                    self.waiting.truncate(scope.outer);
                    return None;
                }
                _ => return self.atom(site, node).map(Subject::evaluated),
            };
        }
    }

    #[inline]
    fn take_argument(&mut self, scope: Scope) -> Option<Subject> {
        let argument = self.waiting[scope.outer..].last()?.argument?;
        self.waiting.pop();
        Some(argument)
    }

    #[inline]
    fn take_force(&mut self, scope: Scope) -> bool {
        let is_force = self.waiting[scope.outer..]
            .last()
            .is_some_and(|next| next.argument.is_none());
        self.waiting
            .truncate(self.waiting.len() - usize::from(is_force));
        is_force
    }

    /// Gives a value the next force or arguments.
    fn eliminate(&mut self, mut place: Place, scope: Scope) -> Next {
        if let Some((builtin, mut forces)) = place.as_builtin() {
            while forces < builtin.forces() && self.take_force(scope) {
                forces += 1;
            }
            let waiting = &self.waiting[scope.outer..];
            if forces == builtin.forces()
                && let Some(start) = waiting.len().checked_sub(builtin.arity())
                && waiting[start..].iter().all(|each| each.argument.is_some())
            {
                return self.builtin(builtin, waiting[start].site, scope);
            }
            place = Place::builtin(builtin, forces);
            if waiting.is_empty() {
                return Some(Subject::evaluated(place));
            }
        }
        let site = self.waiting[self.waiting.len() - 1].site;
        let first = self.operands.len();
        while (self.batched || self.operands.len() == first)
            && let Some(argument) = self.take_argument(scope)
        {
            self.hold_operand(argument);
        }
        let is_force = self.operands.len() == first && self.take_force(scope);
        let tail = scope.tail && self.waiting.len() == scope.outer;
        let value = self.operand(place);
        self.at(site);
        self.transfer(match (is_force, tail) {
            (true, true) => Op::TailForce,
            (true, false) => Op::Force,
            (false, true) => Op::TailCall,
            (false, false) => Op::Call,
        });
        self.words.push(value);
        if !is_force {
            self.words.push((self.operands.len() - first) as u32);
            self.write_operands(first);
        }
        (!tail).then(|| Subject::evaluated(self.target(scope)))
    }

    /// All of its arguments are waiting.
    fn builtin(&mut self, builtin: Builtin, site: Site, scope: Scope) -> Next {
        use Builtin::*;
        let mut arguments = [Subject::term(site); Builtin::MAX_ARITY];
        let arguments = &mut arguments[..builtin.arity()];
        for argument in arguments.iter_mut() {
            *argument = self.take_argument(scope).expect("a waiting argument");
        }
        if self.batched && matches!(builtin, IfThenElse | ChooseList | ChooseData | ChooseUnit) {
            return self.choice(builtin, arguments, scope);
        }
        let op = if self.batched {
            Op::calling(builtin)
        } else {
            Op::Builtin
        };
        let first = self.operands.len();
        for &argument in &*arguments {
            self.hold_operand(argument);
        }
        self.at(site);
        self.last_builtin = Some(self.words.len());
        self.words.push(op.with(builtin as u32));
        self.write_operands(first);
        Some(Subject::evaluated(self.target(scope)))
    }

    fn constr(&mut self, tag: u64, fields: &[Site], scope: Scope) -> Place {
        if fields.is_empty() && tag < Immediate::EXTRA_LIMIT {
            return Place::immediate(0, Immediate::new(Tag::Constr, tag as u32));
        }
        let first = self.operands.len();
        for &field in fields {
            self.hold_operand(Subject::term(field));
        }
        let count = fields.len() as u32;
        if tag < u64::from(u32::MAX) {
            self.words.extend([Op::Constr.with(count), tag as u32]);
        } else {
            self.words
                .extend([Op::WideConstr.with(count), tag as u32, (tag >> 32) as u32]);
        }
        self.write_operands(first);
        self.target(scope)
    }
}

fn closure_tag(node: Node<'_>) -> Option<Tag> {
    match node {
        Node::Lambda(..) => Some(Tag::Lambda),
        Node::Delay(_) => Some(Tag::Delay),
        _ => None,
    }
}
