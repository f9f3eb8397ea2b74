//! The instruction loop.
//!
//! It trusts the compiler and checks no bound of code or frame: every variable that a script reads
//! passes through here, and checked indexing would cost more than the read.

use std::mem::MaybeUninit;
use std::sync::atomic::Ordering::{Acquire, Relaxed};

use super::code::Entry;
use super::frame::{Bases, Continuation, Frame};
use super::instruction::Op;
use super::machine::{FUEL, Machine, Rest};
use crate::machine::Builtin::{self, *};
use crate::machine::builtins::{integers, structure};
use crate::machine::cost::Step;
use crate::machine::error::{EvalError, Fault};
use crate::machine::syntax::Site;
use crate::machine::values::{Stretch, Tag, Value};

/// Batched code only says that it failed; the stepped run that follows finds out how.
#[cold]
fn gave_up() -> Fault {
    EvalError::ErrorTerm.into()
}

impl<'a> Machine<'a> {
    /// Runs function 0. `STEPPED` only removes what the other mode never needs.
    ///
    /// # Safety
    /// The code must be this tree's, in that mode, and the bottom of the stack must halt.
    #[inline(never)]
    pub(super) unsafe fn interpret<const STEPPED: bool>(&mut self) -> Result<Value<'a>, Fault> {
        // SAFETY: every instruction is as `Op` describes it, every operand is as `Frame` requires,
        // and a closure's number is that of an initialised entry.
        unsafe {
            let (heap, entries) = (self.runtime.heap, self.code.entries());
            if (*entries).arity.load(Acquire) == Entry::PENDING {
                self.code.compile(0, self.tree);
            }
            let constants = Frame(self.tree.constant_values().as_ptr().cast_mut());
            let mut memory = Stretch::EMPTY;
            let mut frame = Frame::new(
                constants,
                (*entries).frame_bytes.load(Relaxed),
                &mut memory,
                heap,
            );
            let mut bases = Bases([frame, constants, frame, constants]);
            let mut pc: *const u32 = (*entries).start.load(Relaxed);
            let mut fuel = FUEL;

            'run: loop {
                let first = *pc;
                let number = first >> 8;

                macro_rules! word {
                    ($index:expr) => {
                        *pc.add($index)
                    };
                }
                macro_rules! read {
                    ($index:expr) => {
                        bases.read(word!($index))
                    };
                }
                macro_rules! next {
                    ($words:expr) => {{
                        pc = pc.add($words as usize);
                        continue 'run;
                    }};
                }
                // Stores a result in the target at that word, which ends the instruction.
                macro_rules! produce {
                    ($index:expr, $value:expr) => {{
                        let value = $value;
                        frame.set(word!($index), value);
                        next!($index + 1)
                    }};
                }
                macro_rules! await_at {
                    ($words:expr) => {
                        self.stack.push(Continuation {
                            resume: pc.add($words),
                            frame: frame.0.cast(),
                        })
                    };
                }
                macro_rules! give_back {
                    ($value:expr) => {{
                        let value = $value;
                        if STEPPED && let Some(recorder) = &mut self.recorder {
                            recorder.leave(self.stack.len());
                        }
                        let waiting = self.stack.pop().unwrap_unchecked();
                        (pc, frame) = (waiting.resume, Frame(waiting.frame.cast()));
                        frame.set(*pc.sub(1), value);
                        bases.switch(frame, frame.parent());
                        continue 'run;
                    }};
                }
                // Starts a closure's function, once `$fill` has put the arguments in `$slots`.
                macro_rules! enter {
                    ($closure:expr, $entry:expr, |$slots:ident| $fill:expr) => {{
                        let parent = Frame::of($closure);
                        let callee =
                            Frame::new(parent, $entry.frame_bytes.load(Relaxed), &mut memory, heap);
                        let $slots = callee.0;
                        $fill;
                        (pc, frame) = ($entry.start.load(Relaxed), callee);
                        bases.switch(frame, parent);
                        if !STEPPED && fuel < 0 {
                            self.refuel(fuel)?;
                            fuel = FUEL;
                        }
                        continue 'run;
                    }};
                }
                macro_rules! entry {
                    ($closure:expr) => {
                        &*entries.add($closure.extra() as usize)
                    };
                }
                // Copies operands, from that word on, to fresh memory.
                macro_rules! gather {
                    ($from:expr, $count:expr) => {
                        &*heap
                            .bump
                            .alloc_slice_fill_with($count, |index| read!($from + index))
                    };
                }
                macro_rules! count {
                    ($builtin:expr) => {
                        *self.calls.get_unchecked_mut($builtin as usize) += 1
                    };
                }
                macro_rules! numbered_builtin {
                    () => {
                        std::mem::transmute::<u8, Builtin>(number as u8)
                    };
                }
                macro_rules! unary {
                    ($builtin:expr) => {{
                        let Some(result) = structure::unary($builtin, read!(1)) else {
                            return Err(gave_up());
                        };
                        count!($builtin);
                        produce!(2, result)
                    }};
                }
                macro_rules! arithmetic {
                    ($builtin:expr) => {{
                        let (left, right) = (read!(1), read!(2));
                        match integers::small($builtin, left, right) {
                            Some(result) => {
                                count!($builtin);
                                result
                            }
                            None => {
                                std::hint::cold_path();
                                self.runtime.call($builtin, &[left, right])?
                            }
                        }
                    }};
                }
                // The first arm follows the jump at that word.
                macro_rules! branch {
                    ($builtin:expr, $subject:expr, $jump:expr) => {{
                        count!($builtin);
                        match structure::choice($builtin, $subject) {
                            Some(0) => next!($jump + 1),
                            Some(_) => next!(word!($jump)),
                            None => return Err(gave_up()),
                        }
                    }};
                }
                // A call's arguments, of which there is at least one.
                macro_rules! copy_operands {
                    ($slots:expr, $count:expr) => {{
                        let mut index = 0;
                        while {
                            $slots.add(index).write(read!(3 + index));
                            index += 1;
                            index < $count
                        } {}
                    }};
                }
                macro_rules! call {
                    ($tail:expr) => {{
                        fuel -= i64::from(number);
                        let (function, count) = (read!(1), word!(2) as usize);
                        if !$tail {
                            await_at!(4 + count);
                        }
                        if function.tag() == Tag::Lambda
                            && let entry = entry!(function)
                            && entry.arity.load(Acquire) as usize == count
                        {
                            enter!(function, entry, |slots| copy_operands!(slots, count))
                        }
                        if let Some(&[lambda, ref earlier @ ..]) = function.as_partial()
                            && let entry = entry!(lambda)
                            && entry.arity.load(Acquire) as usize == earlier.len() + count
                        {
                            fuel += earlier.len() as i64;
                            enter!(lambda, entry, |slots| {
                                for (index, &argument) in earlier.iter().enumerate() {
                                    slots.add(index).write(argument);
                                }
                                copy_operands!(slots.add(earlier.len()), count)
                            })
                        }
                        (function, gather!(3, count))
                    }};
                }
                macro_rules! force {
                    ($tail:expr) => {{
                        fuel -= i64::from(number);
                        let delay = read!(1);
                        let result = if delay.tag() == Tag::Delay {
                            let entry = entry!(delay);
                            let mut arity = entry.arity.load(Acquire);
                            if arity == Entry::PENDING {
                                arity = self.code.compile(delay.extra(), self.tree);
                            }
                            if arity == 0 {
                                if !$tail {
                                    await_at!(3);
                                }
                                enter!(delay, entry, |_slots| ())
                            }
                            fuel -= 1;
                            Frame::of(delay).read(entry.frame_bytes.load(Relaxed))
                        } else {
                            self.force_builtin(delay)?
                        };
                        if $tail {
                            give_back!(result)
                        } else {
                            produce!(2, result)
                        }
                    }};
                }

                // An arm that does not go on to another instruction gives an application to finish.
                let (mut function, mut arguments): (Value<'a>, &'a [Value<'a>]) =
                    match std::mem::transmute::<u8, Op>(first as u8) {
                        Op::Return => {
                            fuel -= i64::from(number);
                            give_back!(read!(1))
                        }
                        Op::Call => call!(false),
                        Op::TailCall => call!(true),
                        Op::Force => force!(false),
                        Op::TailForce => force!(true),
                        Op::Await => {
                            await_at!(word!(1) as usize);
                            next!(2)
                        }
                        Op::Case => {
                            fuel -= i64::from(number);
                            let (subject, arms) = (read!(1), word!(2));
                            let (arm, fields) = match subject.as_constr() {
                                Some((tag, fields)) if tag < arms && !STEPPED => {
                                    (tag as usize, fields)
                                }
                                _ => self.select(subject, arms as usize)?,
                            };
                            let arm = word!(3 + arm);
                            if arm & 1 == 0 {
                                self.apply_later(fields);
                                next!(arm >> 1)
                            }
                            fuel -= 1;
                            (
                                Value::immediate(Tag::Lambda as u8, arm >> 1, frame.0),
                                fields,
                            )
                        }
                        Op::Constr => {
                            let count = number as usize;
                            produce!(2 + count, Value::constr(word!(1), gather!(2, count)))
                        }
                        Op::WideConstr => {
                            let count = number as usize;
                            let tag = Value::int(i64::from(word!(1)) | i64::from(word!(2)) << 32);
                            produce!(
                                3 + count,
                                Value::constr(u32::MAX, heap.join(gather!(3, count), &[tag]))
                            )
                        }
                        Op::Reach => produce!(2, frame.ancestor(number).read(word!(1))),
                        Op::Builtin => {
                            let builtin = numbered_builtin!();
                            let mut arguments = [MaybeUninit::uninit(); Builtin::MAX_ARITY];
                            let arguments = arguments.get_unchecked_mut(..builtin.arity());
                            for (index, argument) in arguments.iter_mut().enumerate() {
                                argument.write(read!(1 + index));
                            }
                            let arguments = arguments.assume_init_ref();
                            produce!(
                                1 + arguments.len(),
                                match STEPPED {
                                    true => self.call(builtin, arguments)?,
                                    false => self.runtime.call(builtin, arguments)?,
                                }
                            )
                        }
                        Op::Fail => {
                            self.site = Site(word!(1));
                            return Err(Box::new(match number {
                                0 => EvalError::ErrorTerm,
                                _ => EvalError::Stuck(
                                    "the script used a variable that nothing binds".into(),
                                ),
                            }));
                        }
                        Op::CheckRoom => {
                            self.check_room()?;
                            next!(1)
                        }
                        Op::ApplyRest | Op::ApplyArgument => {
                            let rest = &*frame
                                .0
                                .byte_sub(std::mem::offset_of!(Rest<'_>, function))
                                .cast::<Rest<'a>>();
                            if STEPPED {
                                self.site = rest.site;
                                if first == Op::ApplyArgument.with(0) {
                                    self.step(Step::Constant, rest.site)?;
                                }
                            }
                            (rest.function, rest.arguments)
                        }
                        Op::Halt => {
                            if !STEPPED {
                                self.runtime.meter.charge_steps(FUEL - fuel)?;
                            }
                            return Ok(frame.get(0));
                        }

                        Op::Steps if STEPPED => {
                            for &step in std::slice::from_raw_parts(pc.add(1), number as usize) {
                                let kind = std::mem::transmute::<u8, Step>(step as u8 & 15);
                                self.step(kind, Site(step >> 4))?;
                            }
                            next!(1 + number)
                        }
                        Op::At if STEPPED => {
                            self.site = Site(word!(1));
                            next!(2)
                        }
                        Op::Enter if STEPPED => {
                            if let Some(recorder) = &mut self.recorder {
                                recorder.enter(Site(word!(1)), self.site, self.stack.len());
                            }
                            next!(2)
                        }
                        Op::Steps | Op::At | Op::Enter => std::hint::unreachable_unchecked(),
                        _ if STEPPED => std::hint::unreachable_unchecked(),

                        Op::If => branch!(IfThenElse, read!(1), 2),
                        Op::IfEmpty => branch!(ChooseList, read!(1), 2),
                        Op::IfEqual => branch!(IfThenElse, arithmetic!(EqualsInteger), 3),
                        Op::IfLess => branch!(IfThenElse, arithmetic!(LessThanInteger), 3),
                        Op::IfLessOrEqual => {
                            branch!(IfThenElse, arithmetic!(LessThanEqualsInteger), 3)
                        }
                        Op::IfNull => {
                            let Some(empty) = structure::unary(NullList, read!(1)) else {
                                return Err(gave_up());
                            };
                            count!(NullList);
                            branch!(IfThenElse, empty, 2)
                        }
                        Op::Choose => {
                            let Some(arm) = structure::choice(numbered_builtin!(), read!(1)) else {
                                return Err(gave_up());
                            };
                            count!(number);
                            next!(word!(2 + arm))
                        }
                        Op::Add => produce!(3, arithmetic!(AddInteger)),
                        Op::Subtract => produce!(3, arithmetic!(SubtractInteger)),
                        Op::Equal => produce!(3, arithmetic!(EqualsInteger)),
                        Op::Less => produce!(3, arithmetic!(LessThanInteger)),
                        Op::LessOrEqual => produce!(3, arithmetic!(LessThanEqualsInteger)),
                        Op::Arithmetic => produce!(3, arithmetic!(numbered_builtin!())),
                        Op::Cons => {
                            let Some(list) =
                                structure::cons(read!(1), read!(2), self.runtime.types, heap)
                            else {
                                return Err(gave_up());
                            };
                            count!(MkCons);
                            produce!(3, list)
                        }
                        Op::First => unary!(FstPair),
                        Op::Second => unary!(SndPair),
                        Op::Head => unary!(HeadList),
                        Op::Tail => unary!(TailList),
                        Op::UnConstr => unary!(UnConstrData),
                        Op::UnMap => unary!(UnMapData),
                        Op::UnList => unary!(UnListData),
                        Op::UnInt => unary!(UnIData),
                        Op::UnBytes => unary!(UnBData),
                        Op::Unary => unary!(numbered_builtin!()),
                    };

                while !arguments.is_empty() {
                    let (lambda, earlier) = match function.as_partial() {
                        Some(parts) => (*parts.get_unchecked(0), parts.get_unchecked(1..)),
                        None if function.tag() == Tag::Lambda => (function, &[][..]),
                        None => {
                            (function, arguments) = self.apply_builtin(function, arguments)?;
                            continue;
                        }
                    };
                    let entry = entry!(lambda);
                    let mut arity = entry.arity.load(Acquire);
                    if arity == Entry::PENDING {
                        arity = self.code.compile(lambda.extra(), self.tree);
                    }
                    // Each argument but the last leads to the next lambda, which takes a step. The
                    // body counts them all, so those that a partial application paid are returned.
                    let Some((taken, others)) =
                        arguments.split_at_checked(arity as usize - earlier.len())
                    else {
                        fuel -= arguments.len() as i64;
                        function = Value::partial(
                            heap.join(function.as_partial().unwrap_or(&[lambda]), arguments),
                        );
                        break;
                    };
                    fuel += earlier.len() as i64;
                    self.apply_later(others);
                    enter!(lambda, entry, |slots| {
                        for (index, &argument) in earlier.iter().chain(taken).enumerate() {
                            slots.add(index).write(argument);
                        }
                    })
                }
                give_back!(function)
            }
        }
    }
}
