//! The state of one run, and the slower things that the instruction loop asks of it.

use super::code::{Code, Mode};
use super::frame::{Continuation, Frame, Stack};
use super::instruction::Op;
use super::{Event, Recorder};
use crate::machine::Builtin;
use crate::machine::builtins::Runtime;
use crate::machine::cost::{Meter, Step};
use crate::machine::error::{EvalError, Fault};
use crate::machine::syntax::{Binder, Closures, Site, Tree};
use crate::machine::values::{Heap, Value, View};

/// Batched code checks its budget and memory after about this many steps.
pub(super) const FUEL: i64 = 8192;

/// The builtins with their own instructions all have flat tags below this.
const COUNTED_BUILTINS: usize = 64;

// Each begins with the target that the returned value goes to.
static HALT: [u32; 2] = [0, Op::Halt.with(0)];
static APPLY_REST: [u32; 2] = [0, Op::ApplyRest.with(0)];
static APPLY_ARGUMENT: [u32; 2] = [0, Op::ApplyArgument.with(0)];

pub(in crate::machine) struct Machine<'a> {
    pub(super) tree: &'a Tree,
    pub(super) code: &'a Code,
    pub(in crate::machine) runtime: Runtime<'a>,
    pub(in crate::machine) recorder: Option<Recorder<'a>>,
    /// The term being evaluated, in stepped code.
    pub(in crate::machine) site: Site,
    pub(super) stack: Vec<Continuation>,
    /// Calls that batched code has yet to charge for, by flat tag.
    pub(super) calls: [i64; COUNTED_BUILTINS],
}

/// Arguments that wait for the function being computed. It is laid out as a frame's slots.
#[repr(C)]
pub(super) struct Rest<'a> {
    link: u64,
    pub(super) function: Value<'a>,
    pub(super) arguments: &'a [Value<'a>],
    pub(super) site: Site,
}

impl<'a> Machine<'a> {
    /// `code` is compiled from `tree`.
    pub(in crate::machine) fn new(
        tree: &'a Tree,
        code: &'a Code,
        meter: Meter<'a>,
        heap: &'a Heap,
    ) -> Self {
        let runtime = Runtime::new(heap, tree.types(), meter);
        let calls = [0; COUNTED_BUILTINS];
        Self {
            tree,
            code,
            runtime,
            recorder: None,
            site: Site(0),
            stack: Vec::new(),
            calls,
        }
    }

    /// Evaluates the program applied to `arguments`, which hold no closure of another program.
    pub(in crate::machine) fn run(
        &mut self,
        arguments: &'a [Value<'a>],
        stack: &mut Stack,
    ) -> Result<Value<'a>, Fault> {
        std::mem::swap(&mut self.stack, &mut stack.0);
        self.wait(&HALT, &[]);
        let result = match self.code.mode() {
            Mode::Batched => self.run_batched(arguments),
            Mode::Stepped => self.run_stepped(arguments),
        };
        std::mem::swap(&mut self.stack, &mut stack.0);
        stack.0.clear();
        stack.0.shrink_to(1 << 16);
        result
    }

    fn run_batched(&mut self, arguments: &'a [Value<'a>]) -> Result<Value<'a>, Fault> {
        self.runtime.meter.start()?;
        self.runtime
            .meter
            .charge_steps(2 * arguments.len() as i64)?;
        self.apply_later(arguments);
        // SAFETY: the code is this tree's, and the halt is on the stack.
        let result = unsafe { self.interpret::<false>()? };
        self.runtime.meter.charge_calls(&self.calls)?;
        Ok(result)
    }

    fn run_stepped(&mut self, arguments: &'a [Value<'a>]) -> Result<Value<'a>, Fault> {
        let started = self.runtime.meter.start();
        if let Some(recorder) = &mut self.recorder {
            recorder.push(Event::Start {
                cost: self.runtime.meter.spent().to_budget(),
            });
            for (position, &value) in arguments.iter().enumerate() {
                recorder.push(Event::Argument { position, value });
            }
        }
        started?;
        for argument in arguments.chunks(1).rev() {
            self.step(Step::Apply, Site(0))?;
            self.wait(&APPLY_ARGUMENT, argument);
        }
        // SAFETY: the code is this tree's, and the halt is on the stack.
        let result = unsafe { self.interpret::<true>()? };
        self.runtime.meter.charge_batch()?;
        Ok(result)
    }

    fn wait(&mut self, instruction: &'static [u32; 2], arguments: &'a [Value<'a>]) {
        let rest = Rest {
            link: 0,
            function: Value::UNIT,
            arguments,
            site: self.site,
        };
        let rest: *mut Rest<'a> = self.runtime.heap.bump.alloc(rest);
        let frame = rest
            .wrapping_byte_add(std::mem::offset_of!(Rest<'_>, function))
            .cast();
        self.stack.push(Continuation {
            resume: instruction.as_ptr().wrapping_add(1),
            frame,
        });
    }

    /// Has the next value that is returned applied to `arguments`.
    #[inline]
    pub(super) fn apply_later(&mut self, arguments: &'a [Value<'a>]) {
        if !arguments.is_empty() {
            self.wait(&APPLY_REST, arguments);
        }
    }

    /// Charges for the steps that took `fuel` down from a full tank.
    #[cold]
    pub(super) fn refuel(&mut self, fuel: i64) -> Result<(), Fault> {
        self.runtime.meter.charge_steps(FUEL - fuel)?;
        self.check_room()
    }

    pub(super) fn check_room(&self) -> Result<(), Fault> {
        let recorded = self.recorder.as_ref().map_or(0, Recorder::bytes);
        self.runtime
            .heap
            .check_room(recorded + size_of_val(&self.stack[..]))
    }

    #[inline(always)]
    pub(super) fn step(&mut self, kind: Step, site: Site) -> Result<(), Fault> {
        if let Some(recorder) = &mut self.recorder {
            recorder.push(Event::Step {
                site,
                cost: self.runtime.meter.step_cost(kind).to_budget(),
            });
        }
        if self.runtime.meter.step(kind) {
            self.end_batch(site)
        } else {
            Ok(())
        }
    }

    #[cold]
    fn end_batch(&mut self, site: Site) -> Result<(), Fault> {
        let charged = self
            .runtime
            .meter
            .charge_batch()
            .and_then(|()| self.check_room());
        charged.inspect_err(|_| self.site = site)
    }

    #[inline]
    pub(super) fn call(
        &mut self,
        builtin: Builtin,
        arguments: &[Value<'a>],
    ) -> Result<Value<'a>, Fault> {
        let Some(recorder) = &mut self.recorder else {
            return self.runtime.call(builtin, arguments);
        };
        let before = self.runtime.meter.spent();
        let result = self.runtime.call(builtin, arguments);
        let cost = self.runtime.meter.spent().minus(before);
        let arguments = self.runtime.heap.join(arguments, &[]);
        let seen = recorder.builtin(
            self.site,
            builtin,
            arguments,
            result.as_ref().ok().copied(),
            cost,
        );
        result.map(|result| seen.unwrap_or(result))
    }

    /// Gives a builtin some of `arguments`: its result or the longer application, and the others.
    #[inline(never)]
    pub(super) fn apply_builtin(
        &mut self,
        function: Value<'a>,
        arguments: &'a [Value<'a>],
    ) -> Result<(Value<'a>, &'a [Value<'a>]), Fault> {
        let Some((tag, forces, earlier)) = function.as_builtin() else {
            return Err(self.stuck("applied", function, "which is not a function"));
        };
        let builtin = Builtin::ALL[usize::from(tag)];
        if forces < builtin.forces() {
            return Err(self.stuck("applied", function, "which has to be forced first"));
        }
        let (taken, others) =
            arguments.split_at(arguments.len().min(builtin.arity() - earlier.len()));
        let all = if earlier.is_empty() {
            taken
        } else {
            self.runtime.heap.join(earlier, taken)
        };
        if all.len() < builtin.arity() {
            return Ok((Value::builtin(tag, forces, all), others));
        }
        Ok((self.call(builtin, all)?, others))
    }

    /// Forces what is not a delay.
    #[inline(never)]
    pub(super) fn force_builtin(&self, value: Value<'a>) -> Result<Value<'a>, Fault> {
        match value.as_builtin() {
            Some((tag, forces, _)) if forces < Builtin::ALL[usize::from(tag)].forces() => {
                Ok(Value::builtin(tag, forces + 1, &[]))
            }
            _ => Err(self.stuck("forced", value, "which is not delayed")),
        }
    }

    /// The arm that a `case` takes, and what that is applied to.
    #[inline(never)]
    pub(super) fn select(
        &mut self,
        subject: Value<'a>,
        arms: usize,
    ) -> Result<(usize, &'a [Value<'a>]), Fault> {
        let heap = self.runtime.heap;
        let parts = |parts: [Value<'a>; 2]| &heap.bump.alloc(parts)[..];
        let (arm, parts, most_arms) = match subject.view() {
            View::Constr(tag, fields) => (usize::try_from(tag).ok(), fields, usize::MAX),
            _ if subject.is_constant() && !self.runtime.meter.costs.van_rossem => {
                return Err(self.stuck(
                    "matched on",
                    subject,
                    "but case takes constants only from protocol 11",
                ));
            }
            View::Int(index) => (usize::try_from(index).ok(), &[][..], usize::MAX),
            View::BigInt(_) => (None, &[][..], usize::MAX),
            View::Unit => (Some(0), &[][..], 1),
            View::Bool(flag) => (Some(flag.into()), &[][..], 2),
            View::Pair(first, second) => (Some(0), parts([first, second]), 1),
            View::List(items) => match items.split() {
                Some((head, tail)) => (
                    Some(0),
                    parts([head, Value::list(subject.inner_type(), tail)]),
                    2,
                ),
                None => (Some(1), &[][..], 2),
            },
            _ => return Err(self.stuck("matched on", subject, "which case does not take")),
        };
        if arms > most_arms {
            return Err(self.stuck("matched on", subject, "with too many branches"));
        }
        let Some(arm) = arm.filter(|&arm| arm < arms) else {
            return Err(self.stuck("matched on", subject, "but has no branch for it"));
        };
        if let Some(recorder) = &mut self.recorder {
            recorder.push(Event::Branch {
                site: self.site,
                subject,
                arm,
                arms,
            });
            if (arm, arms) == (0, 2) && subject.as_list().is_some() && recorder.overrules() {
                return Ok((1, &[]));
            }
            if subject.is_constant() {
                for &value in parts {
                    recorder.push(Event::Part { value });
                }
            }
        }
        Ok((arm, parts))
    }

    #[cold]
    fn stuck(&self, did: &str, value: Value<'a>, why: &str) -> Fault {
        EvalError::Stuck(format!(
            "the script {did} {}, {why}",
            self.runtime.show(value)
        ))
        .into()
    }
}

impl<'a> Closures<'a> for Machine<'a> {
    fn tree(&self) -> &'a Tree {
        self.tree
    }

    fn site(&self, closure: Value<'a>) -> Site {
        self.code.origin(closure.extra()).site
    }

    fn captured(&self, closure: Value<'a>, binder: Binder) -> Value<'a> {
        let place = self.code.place(binder);
        if let Some(id) = place.as_constant() {
            return self.tree.constant(id);
        }
        let links = self.code.origin(closure.extra()).depth - place.depth();
        // SAFETY: the variable is in scope at the closure, so this is what its own code would read.
        unsafe { Frame::of(closure).ancestor(links).read(place.word()) }
    }
}
