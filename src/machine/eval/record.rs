//! What an observed run did, in terms of the program as it was written.

use crate::machine::Builtin;
use crate::machine::builtins::structure;
use crate::machine::cost::Units;
use crate::machine::syntax::Site;
use crate::machine::values::Value;
use crate::types::Budget;

/// One thing that a run did.
#[derive(Clone, Copy)]
#[cfg_attr(
    not(feature = "report"),
    expect(dead_code, reason = "only reports read some fields")
)]
pub(crate) enum Event<'a> {
    /// The charge for starting the machine.
    Start { cost: Budget },
    /// One of the run's arguments. Their own steps count at site 0.
    Argument { position: usize, value: Value<'a> },
    /// A term was evaluated. The last steps of a failed run cost nothing, as on the node.
    Step { site: Site, cost: Budget },
    /// A builtin got its last argument from the application or `case` at `site`.
    ///
    /// `result` is missing if it failed.
    Builtin {
        site: Site,
        builtin: Builtin,
        arguments: &'a [Value<'a>],
        result: Option<Value<'a>>,
        cost: Budget,
    },
    /// A `case`, or the `ifThenElse`, `chooseList` or `chooseData` just before, took one of its arms.
    /// A `case` of a literal `constr` is a call, and decides nothing.
    Branch {
        site: Site,
        subject: Value<'a>,
        arm: usize,
        arms: usize,
    },
    /// A `case` took the head or tail of a list, or a part of a pair.
    Part { value: Value<'a> },
    /// The body of a lambda or delay began. One that is applied or forced where it is written, such
    /// as a `let`, belongs to the function around it.
    Enter { function: Site, call: Site },
    /// The innermost function that is still open ended, or was cut short by a failure.
    Exit,
}

/// Decides whether a run gets the opposite of a true answer. It is asked after each builtin that
/// gives a boolean and each branch on a list with items, and sees the events since it was last asked.
pub(crate) type Overruler<'o> = &'o mut dyn FnMut(&[Event<'_>]) -> bool;

#[derive(Default)]
pub(in crate::machine) struct Recorder<'a> {
    pub(in crate::machine) overruler: Option<Overruler<'a>>,
    events: Vec<Event<'a>>,
    /// For each open function, how many continuations were waiting when it began.
    open: Vec<usize>,
}

impl<'a> Recorder<'a> {
    pub(in crate::machine) fn push(&mut self, event: Event<'a>) {
        self.events.push(event);
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.events[..])
    }

    /// Whether the run is to go against the answer in the latest event.
    pub(super) fn overrules(&mut self) -> bool {
        self.overruler.as_mut().is_some_and(|overruler| {
            let overruled = overruler(&self.events);
            self.events.clear();
            overruled
        })
    }

    /// Gives the result as the script goes on to see it.
    pub(super) fn builtin(
        &mut self,
        site: Site,
        builtin: Builtin,
        arguments: &'a [Value<'a>],
        result: Option<Value<'a>>,
        cost: Units,
    ) -> Option<Value<'a>> {
        self.push(Event::Builtin {
            site,
            builtin,
            arguments,
            result,
            cost: cost.to_budget(),
        });
        let (result, subject) = (result?, arguments[0]);
        Some(match structure::choice(builtin, subject) {
            Some(arm) if builtin != Builtin::ChooseUnit => {
                self.push(Event::Branch {
                    site,
                    subject,
                    arm,
                    arms: arguments.len() - 1,
                });
                if builtin == Builtin::ChooseList && arm == 1 && self.overrules() {
                    return Some(arguments[1]);
                }
                result
            }
            None if builtin != Builtin::Trace => match result.as_bool() {
                Some(holds) if self.overrules() => Value::bool(!holds),
                _ => result,
            },
            _ => result,
        })
    }

    pub(super) fn enter(&mut self, function: Site, call: Site, height: usize) {
        self.push(Event::Enter { function, call });
        self.open.push(height);
    }

    /// A value is about to be returned to the continuation at `height`.
    pub(super) fn leave(&mut self, height: usize) {
        while self.open.pop_if(|began| *began >= height).is_some() {
            self.push(Event::Exit);
        }
    }

    /// The events, with every function closed and their costs adding up to `spent`.
    pub(in crate::machine) fn finish(mut self, spent: Budget) -> Vec<Event<'a>> {
        self.leave(0);
        let total: Budget = self.events.iter().map(Event::cost).sum();
        let mut unbilled = Budget {
            cpu: total.cpu.saturating_sub(spent.cpu),
            mem: total.mem.saturating_sub(spent.mem),
        };
        for event in self.events.iter_mut().rev() {
            let Event::Step { cost, .. } = event else {
                continue;
            };
            for (cost, unbilled) in [
                (&mut cost.cpu, &mut unbilled.cpu),
                (&mut cost.mem, &mut unbilled.mem),
            ] {
                let waived = (*cost).min(*unbilled);
                *cost -= waived;
                *unbilled -= waived;
            }
        }
        self.events
    }
}

impl Event<'_> {
    /// Over a whole run, these add up to its budget.
    pub(crate) fn cost(&self) -> Budget {
        match *self {
            Self::Start { cost } | Self::Step { cost, .. } | Self::Builtin { cost, .. } => cost,
            _ => Budget::default(),
        }
    }
}
