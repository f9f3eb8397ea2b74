//! Telling a contract's conditions from its loops and from the compiler's decoding.

use foldhash::{HashMap, HashSet};

use super::Kind;
use crate::explain::{
    Branch, Check, CheckId, Gives, Inspection, Operand, Origin, OriginId, Role, Root, Step, Test,
    TxField,
};
use crate::machine::{Builtin, Site, View};
use crate::types::Language;

/// What a script does with the answer to a check, as far as its first branch on it shows.
#[derive(Clone, Copy)]
pub(super) struct Arms {
    pub(super) if_true: Gives,
    pub(super) if_false: Gives,
}

/// Sorts the checks of one run.
pub(super) struct Kinds<'k, 'a> {
    run: &'k Inspection<'a>,
    language: Option<Language>,
    branches: HashMap<CheckId, Branch>,
    /// Where each value's constructor is first tested.
    first_tests: HashMap<OriginId, Site>,
    /// The values that are tested for their constructor in more than one place.
    matched: HashSet<OriginId>,
}

impl<'k, 'a> Kinds<'k, 'a> {
    pub(super) fn of(run: &'k Inspection<'a>, language: Option<Language>) -> Self {
        let mut kinds = Self {
            run,
            language,
            branches: HashMap::default(),
            first_tests: HashMap::default(),
            matched: HashSet::default(),
        };
        for (id, check) in run.checks() {
            if let Test::Branch(branch) = check.test {
                kinds.branches.entry(run.asked(id)).or_insert(branch);
            } else if let Some(tag) = kinds.tag_in(check)
                && *kinds.first_tests.entry(tag.origin).or_insert(check.site) != check.site
            {
                kinds.matched.insert(tag.origin);
            }
        }
        kinds
    }

    pub(super) fn arms(&self, id: CheckId, holds: bool) -> Arms {
        let (taken, other) = match self.branches.get(&id) {
            Some(branch) => (branch.taken, branch.otherwise),
            None => (Gives::Unknown, Gives::Unknown),
        };
        let (if_true, if_false) = if holds {
            (taken, other)
        } else {
            (other, taken)
        };
        Arms { if_true, if_false }
    }

    /// The kind of a check that was answered with `holds`, unless it only passes on another's answer.
    pub(super) fn kind(&self, id: CheckId, holds: bool) -> Option<Kind> {
        let (check, arms) = (self.run.check(id), self.arms(id, holds));
        let first = *check.operands.first()?;
        Some(match self.run.role(id) {
            Role::Relay => return None,
            Role::Shape => Kind::Decoding,
            Role::Constructor => self.of_constructor(check, arms)?,
            // Only a demand that a list ends is a condition, and in a declared type it is a tuple.
            Role::ListEnd if !rejects(arms.if_false) => Kind::Control,
            Role::ListEnd if arms.if_false == Gives::Error && self.is_declared(first) => {
                Kind::Decoding
            }
            // Libraries ask whether what they have built is empty in order to tidy it.
            Role::ListEnd
                if arms.if_false != Gives::Error
                    && self.run.origins.root(first.origin).is_none() =>
            {
                Kind::Control
            }
            Role::ListEnd => Kind::Logic,
            Role::Logic if self.is_lookup(check, arms) || !self.depends_on_input(check) => {
                Kind::Control
            }
            Role::Logic => Kind::Logic,
        })
    }

    fn of_constructor(&self, check: &Check<'a>, arms: Arms) -> Option<Kind> {
        let tag = self.tag_in(check)?;
        let in_tx = self.run.origins.root(tag.origin) == Some(Root::Tx);
        // A test for constructor 0 may be of a type that has no other.
        let may_differ = check
            .operands
            .iter()
            .all(|each| each.origin == tag.origin || !matches!(each.value.view(), View::Int(0)));
        Some(match (arms.if_true, arms.if_false) {
            (Gives::Bool(_), Gives::Bool(_)) => Kind::Decoding,
            (_, Gives::Error) if in_tx && may_differ && !self.matched.contains(&tag.origin) => {
                Kind::Logic
            }
            (_, Gives::Error) => Kind::Decoding,
            (_, Gives::Bool(false)) => Kind::Logic,
            _ => Kind::Control,
        })
    }

    fn tag_in(&self, check: &Check<'a>) -> Option<Operand<'a>> {
        check
            .operands
            .iter()
            .copied()
            .find(|each| matches!(self.run.origins[each.origin], Origin::Tag(_)))
    }

    fn is_declared(&self, operand: Operand<'a>) -> bool {
        matches!(
            self.run.origins.root(operand.origin),
            Some(Root::Datum | Root::Redeemer | Root::Parameter(_))
        )
    }

    /// Whether it compares a map's key in order to get at the value.
    fn is_lookup(&self, check: &Check<'a>, arms: Arms) -> bool {
        let is_key = |operand: &Operand<'a>| {
            self.run.origins.path(operand.origin).is_some_and(|path| {
                // That there is a withdrawal or a vote at all is what a script asks of those.
                let field = self.language.and_then(|language| path.in_tx(language));
                matches!(path.steps.last(), Some(Step::Key(_)))
                    && !matches!(field, Some((TxField::Withdrawals | TxField::Votes, _)))
            })
        };
        let is_ada = |operand: &Operand<'a>| {
            !self.run.origins.varies(operand.origin)
                && matches!(operand.value.view(), View::Bytes([]))
        };
        let decides = match (arms.if_true, arms.if_false) {
            (Gives::Bool(_), Gives::Bool(_)) => false,
            (if_true, if_false) => if_true == Gives::Bool(true) || rejects(if_false),
        };
        check.operands.iter().any(is_key) && (!decides || check.operands.iter().any(is_ada))
    }

    /// A count does, although it is made of constants.
    fn depends_on_input(&self, check: &Check<'a>) -> bool {
        let origins = &self.run.origins;
        check.operands.iter().any(|each| {
            origins.varies(each.origin)
                || matches!(
                    origins[each.origin],
                    Origin::Computed {
                        builtin: Builtin::AddInteger,
                        ..
                    }
                )
        })
    }
}

fn rejects(arm: Gives) -> bool {
    matches!(arm, Gives::Error | Gives::Bool(false))
}
