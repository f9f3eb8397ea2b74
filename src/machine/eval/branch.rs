//! Compiling `case`, and the builtins that choose, to jumps.
//!
//! Every arm ends by returning. Where the expression goes on afterwards, the arms return to an
//! [`Op::Await`] that comes before them.

use smallvec::SmallVec;

use super::compile::{Compiler, Next, Scope, Waiting};
use super::instruction::{Immediate, Op};
use super::place::Subject;
use crate::machine::Builtin;
use crate::machine::cost::Step;
use crate::machine::syntax::{Node, Site};
use crate::machine::values::Tag;

/// The most forces and arguments that are repeated in each arm of a choice.
const CARRIED_LIMIT: usize = 4;

impl Compiler<'_> {
    pub(super) fn case(
        &mut self,
        site: Site,
        subject: Site,
        branches: &[Site],
        scope: Scope,
    ) -> Next {
        // Compilers write a call with many arguments this way.
        if let Node::Constr(tag, fields) = self.tree.node(subject)
            && let Some(&branch) = usize::try_from(tag).ok().and_then(|tag| branches.get(tag))
        {
            self.step(Step::Constr, subject);
            let start = self.waiting.len();
            for &field in fields {
                let argument = Some(Subject::evaluated(self.evaluate(Subject::term(field))));
                self.waiting.push(Waiting { argument, site });
            }
            self.waiting[start..].reverse();
            return Some(Subject::term(branch));
        }
        let subject = self.evaluate(Subject::term(subject));
        let subject = self.operand(subject);
        let awaiting = self.begin_arms(scope);
        self.at(site);
        let start = self.words.len();
        self.transfer(Op::Case);
        self.words.extend([subject, branches.len() as u32]);
        self.words.resize(start + 3 + branches.len(), 0);
        let (first_slot, mut last_slot) = (self.next_slot, self.next_slot);
        for (arm, &branch) in branches.iter().enumerate() {
            if self.batched
                && let Node::Lambda(..) = self.tree.node(branch)
            {
                let value = Immediate(self.closure(branch, Tag::Lambda, false).word());
                self.words[start + 3 + arm] = value.extra() << 1 | 1;
                continue;
            }
            self.words[start + 3 + arm] = ((self.words.len() - start) as u32) << 1;
            (self.steps, self.next_slot) = (0, first_slot);
            self.expression(Subject::term(branch), self.waiting.len(), true);
            last_slot = last_slot.max(self.next_slot);
        }
        self.end_arms(awaiting, last_slot, scope)
    }

    /// `arguments` holds the subject and then the arms. Only batched code comes here.
    pub(super) fn choice(
        &mut self,
        builtin: Builtin,
        arguments: &mut [Subject],
        scope: Scope,
    ) -> Next {
        let (subject, arms) = arguments.split_first_mut().expect("a subject");
        let before_subject = self.words.len();
        let subject = self.evaluate(*subject);
        // An arm that is one step from a value is left for the path that takes it.
        let mut unevaluated = 0;
        for arm in arms.iter_mut() {
            match arm.place() {
                Err(site) if is_atom(self.tree.node(site)) => unevaluated += 1,
                _ => *arm = Subject::evaluated(self.evaluate(*arm)),
            }
        }
        let mut carried = SmallVec::<[Waiting; CARRIED_LIMIT]>::new();
        if self.waiting.len() - scope.outer <= CARRIED_LIMIT {
            carried.extend(self.waiting.drain(scope.outer..));
            for argument in carried
                .iter_mut()
                .rev()
                .filter_map(|each| each.argument.as_mut())
            {
                *argument = Subject::evaluated(self.evaluate(*argument));
            }
        }
        let subject = self.operand(subject);
        let test =
            (builtin == Builtin::IfThenElse).then(|| self.take_test(before_subject, subject));
        let awaiting = self.begin_arms(scope);
        let start = self.words.len();
        match (test.flatten(), builtin) {
            (Some(test), _) => self.words.extend_from_slice(&test),
            (_, Builtin::IfThenElse) => self.words.extend([Op::If.with(0), subject]),
            (_, Builtin::ChooseList) => self.words.extend([Op::IfEmpty.with(0), subject]),
            _ => self
                .words
                .extend([Op::Choose.with(builtin as u32), subject]),
        }
        // With two arms the first follows directly, and only the second has a jump.
        let (jumps, implicit) = (self.words.len(), usize::from(arms.len() == 2));
        self.words.resize(jumps + arms.len() - implicit, 0);
        let (steps, first_slot, mut last_slot) =
            (self.steps + unevaluated, self.next_slot, self.next_slot);
        for (position, &arm) in arms.iter().enumerate() {
            if let Some(jump) = position.checked_sub(implicit) {
                self.words[jumps + jump] = (self.words.len() - start) as u32;
            }
            self.steps = steps - u32::from(arm.place().is_err());
            self.next_slot = first_slot;
            let outer = self.waiting.len();
            self.waiting.extend_from_slice(&carried);
            self.expression(arm, outer, true);
            last_slot = last_slot.max(self.next_slot);
        }
        self.end_arms(awaiting, last_slot, scope)
    }

    /// If the last instruction is a test that computed `subject`, removes it and gives the start of
    /// one that both tests and jumps. From `earliest` on, no variable still in scope names its result.
    fn take_test(&mut self, earliest: usize, subject: u32) -> Option<SmallVec<[u32; 3]>> {
        let start = self.last_builtin.filter(|&start| start >= earliest)?;
        let builtin = Builtin::from_tag((self.words.get(start)? >> 8) as u8)?;
        let op = match builtin {
            Builtin::EqualsInteger => Op::IfEqual,
            Builtin::LessThanInteger => Op::IfLess,
            Builtin::LessThanEqualsInteger => Op::IfLessOrEqual,
            Builtin::NullList => Op::IfNull,
            _ => return None,
        };
        let target = start + 1 + builtin.arity();
        if self.words[target..] != [subject] {
            return None;
        }
        let mut test = SmallVec::from_slice(&self.words[start..target]);
        test[0] = op.with(builtin as u32);
        self.words.truncate(start);
        self.last_builtin = None;
        Some(test)
    }

    /// Where the [`Op::Await`] is, if the arms need one.
    fn begin_arms(&mut self, scope: Scope) -> Option<usize> {
        (!scope.tail || self.waiting.len() > scope.outer).then(|| {
            self.words.extend([Op::Await.with(0), 0]);
            self.words.len() - 2
        })
    }

    fn end_arms(&mut self, awaiting: Option<usize>, last_slot: u32, scope: Scope) -> Next {
        (self.steps, self.next_slot) = (0, last_slot);
        let awaiting = awaiting?;
        let place = self.target(scope);
        self.words[awaiting + 1] = (self.words.len() - awaiting) as u32;
        Some(Subject::evaluated(place))
    }
}

fn is_atom(node: Node<'_>) -> bool {
    matches!(
        node,
        Node::Var(_) | Node::Constant(_) | Node::Builtin(_) | Node::Lambda(..) | Node::Delay(_)
    )
}
