//! A run as a sequence of checks on values whose origins are known.

use super::check::{Check, CheckId, Exit, Role, Route, Test};
use super::origin::constructor_of;
use super::{Operand, Origin, Origins, Root, replay};
use crate::machine::{Builtin, Observation, Program, ScriptCall, View};
use crate::types::{Budget, Params};

/// Observing takes memory for each step, so a run is followed only this far: about a million steps,
/// and several times what a transaction may use.
pub(super) const REACH: Budget = Budget {
    cpu: 100_000_000_000,
    mem: 100_000_000,
};

/// What one run checked. It lives only as long as the [`Observation`].
#[derive(Default)]
pub(crate) struct Inspection<'a> {
    pub(crate) origins: Origins<'a>,
    pub(super) checks: Vec<Check<'a>>,
    pub(super) exits: Vec<Exit>,
    /// The branch in which the run stopped.
    pub(super) last_scope: Option<CheckId>,
    pub(super) result: Option<Operand<'a>>,
    /// Whether every step of the run was followed.
    pub(super) is_whole: bool,
}

pub(crate) fn within_reach(limit: Budget) -> Budget {
    Budget {
        cpu: limit.cpu.min(REACH.cpu),
        mem: limit.mem.min(REACH.mem),
    }
}

/// Runs `call` under observation and gives what `look` makes of it, unless the script cannot start.
/// `parameters` is the number of parameters applied to the script, if that is known.
pub(crate) fn inspect<T>(
    call: &ScriptCall,
    params: &Params,
    parameters: Option<usize>,
    mut look: impl FnMut(&Inspection<'_>, &Observation<'_>) -> T,
) -> Option<T> {
    let call = ScriptCall {
        limit: within_reach(call.limit),
        ..call.clone()
    };
    let mut seen = None;
    call.observe(
        &Program::of(&call.script).ok()?,
        params,
        &mut |observation| {
            seen = Some(look(
                &Inspection::of(observation, &call, parameters),
                observation,
            ));
        },
    );
    seen
}

impl<'a> Inspection<'a> {
    /// The checks of an observed run of `call`.
    pub(crate) fn of(
        observation: &Observation<'a>,
        call: &ScriptCall,
        parameters: Option<usize>,
    ) -> Self {
        let roots = [Root::Datum, Root::Redeemer, Root::Context];
        replay::replay(
            observation,
            &roots[2 - call.leading.len().min(2)..],
            parameters,
        )
    }

    /// Every check, in the order that it was made.
    pub(crate) fn checks(&self) -> impl DoubleEndedIterator<Item = (CheckId, &Check<'a>)> {
        (self.checks.iter().enumerate()).map(|(index, check)| (CheckId(index as u32), check))
    }

    pub(crate) fn check(&self, id: CheckId) -> &Check<'a> {
        &self.checks[id.0 as usize]
    }

    pub(super) fn exit(&self, route: Route) -> Exit {
        self.exits[route.0 as usize]
    }

    /// A branch and those that it is in, from the innermost.
    pub(super) fn scopes_from(&self, scope: Option<CheckId>) -> impl Iterator<Item = CheckId> {
        std::iter::successors(scope, |&scope| self.check(scope).scope)
    }

    /// Whether a `case` took a list apart.
    pub(super) fn is_case_on_list(&self, id: CheckId) -> bool {
        let check = self.check(id);
        matches!((check.test, &check.operands[..]), (Test::Branch(branch), [list])
            if branch.arm == 0 && matches!(list.value.view(), View::List(items) if !items.is_empty()))
    }

    /// What is left of the list whose end a check tests, even if it was first decoded into another form.
    pub(super) fn list_tested_by(&self, mut id: CheckId) -> Option<Operand<'a>> {
        for _ in 0..8 {
            let check = self.check(self.asked(id));
            id = match (check.test, &check.operands[..]) {
                (_, &[list]) if self.role(id) == Role::ListEnd => return Some(list),
                (Test::Branch(branch), []) => self.exit(branch.route?).first,
                _ => return None,
            };
        }
        None
    }

    /// The comparison whose answer a branch took, or else the check itself.
    pub(crate) fn asked(&self, id: CheckId) -> CheckId {
        let check = self.check(id);
        match (check.test, &check.operands[..]) {
            (Test::Branch(_), [subject])
                if let Origin::Answer(asked) = self.origins[subject.origin] =>
            {
                asked
            }
            _ => id,
        }
    }

    /// What a check is for. A branch on a comparison has the comparison's role.
    pub(crate) fn role(&self, id: CheckId) -> Role {
        let check = self.check(self.asked(id));
        let Some(first) = check.operands.first() else {
            return Role::Relay;
        };
        let origins = &self.origins;
        let tag =
            (check.operands.iter()).find(|each| matches!(origins[each.origin], Origin::Tag(_)));
        let is_list = matches!(first.value.view(), View::List(_));
        let is_fields = constructor_of(origins.value(origins.whole(first.origin).0)).is_some();
        match check.test {
            Test::Compare {
                builtin: Builtin::NullList,
                ..
            }
            | Test::Branch(_)
            | Test::Open { .. }
                if is_list =>
            {
                if is_fields {
                    Role::Shape
                } else {
                    Role::ListEnd
                }
            }
            Test::Open { .. } => Role::Shape,
            Test::Branch(_) if first.value.is_data() => Role::Shape,
            _ if check
                .operands
                .iter()
                .any(|each| origins.root(each.origin).is_some()) =>
            {
                if tag.is_some() {
                    Role::Constructor
                } else {
                    Role::Logic
                }
            }
            _ if tag.is_some() => Role::Relay,
            Test::Branch(_) if !origins.varies(first.origin) => Role::Relay,
            _ => Role::Logic,
        }
    }
}
