//! Running programs and scripts, and the node's verdict on them.

use std::cell::Cell;
use std::convert::Infallible;

use super::cache::{Cache, Own, Shared};
use super::cost::{Costs, Meter};
use super::error::Fault;
use super::eval::{Event, Machine, Mode, Recorder, Stack};
use super::syntax::{Site, Tree};
use super::values::{Heap, List, Value, data};
use super::{EvalError, Program, Term, script};
use crate::data::Data;
use crate::types::{Budget, Hash32, Language, Params, Script};

/// What a run gave, cost and traced.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Evaluation {
    /// The value, or why there is none.
    pub result: Result<Term, EvalError>,
    /// The units spent, as the node counts them. It charges for steps in batches of 200, so a
    /// failed run leaves out its last few; a run that exhausts its budget ends above the limit.
    pub budget: Budget,
    /// The messages given to `trace`, in order.
    pub traces: Vec<String>,
}

impl From<EvalError> for Evaluation {
    /// A run that never began.
    fn from(error: EvalError) -> Self {
        Self {
            result: Err(error),
            budget: Budget::default(),
            traces: Vec::new(),
        }
    }
}

/// One run of a script by the ledger. Its arguments are `leading`, then `Constr 0 [tx_info, rest..]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScriptCall {
    /// A Plutus script.
    pub script: Script,
    /// For V1 and V2, the datum of a spend and the redeemer.
    pub leading: Vec<Data>,
    /// The first field of the script context.
    pub tx_info: Data,
    /// The context's other fields.
    pub rest: Vec<Data>,
    /// The units that the run may spend.
    pub limit: Budget,
}

/// An observed run. Its values live only as long as this does.
#[cfg_attr(
    not(feature = "report"),
    expect(dead_code, reason = "only reports read some fields")
)]
pub(crate) struct Observation<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) events: &'a [Event<'a>],
    /// The term at which the run failed, unless it finished or never began.
    pub(crate) failure: Option<Site>,
    pub(crate) evaluation: &'a Evaluation,
}

pub(crate) type Watcher<'w> = &'w mut dyn FnMut(&Observation<'_>);

/// A thread's memory for its runs.
#[derive(Default)]
struct Scratch {
    arguments: Heap,
    workspace: Workspace,
}

#[derive(Default)]
struct Workspace {
    heap: Heap,
    stack: Stack,
}

type CostsKey = (Hash32, Language, u32);

thread_local! {
    static SCRATCH: Cell<Option<Box<Scratch>>> = const { Cell::new(None) };
    static OWN_COSTS: Own<CostsKey, Costs> = Own::new();
}

static COSTS: Cache<CostsKey, Costs> = Cache::new(&OWN_COSTS);

fn with_scratch<T>(body: impl FnOnce(&Heap, &mut Workspace) -> T) -> T {
    let mut scratch = SCRATCH.take().unwrap_or_default();
    let result = body(&scratch.arguments, &mut scratch.workspace);
    scratch.arguments.reset();
    SCRATCH.set(Some(scratch));
    result
}

/// A program that the node would start.
struct Ready<'a> {
    program: &'a Program,
    costs: Shared<Costs>,
    limit: Budget,
}

impl<'a> Ready<'a> {
    fn new(
        program: &'a Program,
        language: Language,
        params: &Params,
        limit: Budget,
    ) -> Result<Self, EvalError> {
        params
            .protocol_version
            .check_supported()
            .map_err(EvalError::Undecided)?;
        let protocol = params.protocol_version.major;
        program.check_runnable(language, protocol)?;
        let model = (params.cost_models.get(language)).ok_or_else(|| {
            EvalError::Undecided(format!("the parameters have no cost model for {language}"))
        })?;
        let Ok(costs) = COSTS.get(&(model.fingerprint(), language, protocol), || {
            Ok::<_, Infallible>(Costs::new(model.values(), language, protocol))
        });
        Ok(Self {
            program,
            costs,
            limit,
        })
    }

    fn machine<'m>(&'m self, mode: Mode, heap: &'m Heap) -> Machine<'m> {
        Machine::new(
            self.program.tree(),
            self.program.code(mode),
            Meter::new(&self.costs, self.limit),
            heap,
        )
    }

    /// A run of batched code, if that settles the outcome. Its traces may be out of order, and a
    /// negative charge may hide an overdraft.
    fn run_batched(
        &self,
        arguments: &[Value<'_>],
        workspace: &mut Workspace,
    ) -> Option<Evaluation> {
        if !self
            .costs
            .allows_batching(self.program.tree().uses_constr_or_case)
        {
            return None;
        }
        let mut machine = self.machine(Mode::Batched, &workspace.heap);
        let result = machine.run(arguments, &mut workspace.stack);
        let in_order = machine
            .runtime
            .traces
            .windows(2)
            .all(|pair| pair[0] == pair[1]);
        let settled = result.is_ok() && in_order && !machine.runtime.meter.refunded();
        let evaluation = settled.then(|| evaluation(&machine, result));
        workspace.heap.reset();
        evaluation
    }

    fn run(
        &self,
        arguments: &[Value<'_>],
        workspace: &mut Workspace,
        judge: fn(Evaluation) -> Evaluation,
        watcher: Option<Watcher<'_>>,
    ) -> Evaluation {
        if watcher.is_none()
            && let Some(evaluation) = self.run_batched(arguments, workspace)
        {
            return judge(evaluation);
        }
        let mut machine = self.machine(Mode::Stepped, &workspace.heap);
        machine.recorder = watcher.is_some().then(Recorder::default);
        let result = machine.run(arguments, &mut workspace.stack);
        let failure = result.is_err().then_some(machine.site);
        let evaluation = judge(evaluation(&machine, result));
        if let Some((watcher, recorder)) = watcher.zip(machine.recorder.take()) {
            watcher(&Observation {
                tree: self.program.tree(),
                events: &recorder.finish(evaluation.budget),
                failure,
                evaluation: &evaluation,
            });
        }
        workspace.heap.reset();
        evaluation
    }
}

fn evaluation<'a>(machine: &Machine<'a>, result: Result<Value<'a>, Fault>) -> Evaluation {
    let runtime = &machine.runtime;
    Evaluation {
        result: result
            .map(|value| Term::discharge(value, machine, runtime.heap))
            .map_err(|fault| *fault),
        budget: runtime.meter.spent().to_budget(),
        traces: runtime.traces.iter().map(|&text| text.to_owned()).collect(),
    }
}

/// What the ledger makes of a script's result.
pub(super) fn verdict(language: Language) -> fn(Evaluation) -> Evaluation {
    if language < Language::V3 {
        return std::convert::identity;
    }
    |mut evaluation| {
        if let Ok(result) = &evaluation.result
            && !result.is_unit()
        {
            evaluation.result = Err(EvalError::NotUnit {
                result: format!("{result:.200}"),
            });
        }
        evaluation
    }
}

impl Program {
    /// Runs the program on `arguments` with the builtins, semantics and costs of `language` under
    /// `params`. Any result counts as success, so this also runs functions that are not validators.
    ///
    /// [`Budget::UNLIMITED`] never runs out: the units spent stop at its figures instead.
    pub fn evaluate(
        &self,
        arguments: &[Term],
        language: Language,
        params: &Params,
        limit: Budget,
    ) -> Evaluation {
        self.evaluate_watched(arguments, language, params, limit, None)
    }

    /// As [`evaluate`](Self::evaluate), showing `watcher` everything that the run did, if it began.
    pub(crate) fn observe(
        &self,
        arguments: &[Term],
        language: Language,
        params: &Params,
        limit: Budget,
        watcher: Watcher<'_>,
    ) -> Evaluation {
        self.evaluate_watched(arguments, language, params, limit, Some(watcher))
    }

    fn evaluate_watched(
        &self,
        arguments: &[Term],
        language: Language,
        params: &Params,
        limit: Budget,
        watcher: Option<Watcher<'_>>,
    ) -> Evaluation {
        if !arguments.iter().all(Term::is_loadable) {
            return match self.applied_to(arguments) {
                Ok(applied) => applied.evaluate_watched(&[], language, params, limit, watcher),
                Err(error) => EvalError::from(error).into(),
            };
        }
        Ready::new(self, language, params, limit).map_or_else(Evaluation::from, |ready| {
            with_scratch(|heap, workspace| {
                let load = |position: usize| arguments[position].load(heap).unwrap_or(Value::UNIT);
                let arguments = heap.bump.alloc_slice_fill_with(arguments.len(), load);
                ready.run(arguments, workspace, std::convert::identity, watcher)
            })
        })
    }
}

impl ScriptCall {
    /// All of the script's arguments.
    pub fn arguments(&self) -> Vec<Data> {
        let fields = std::iter::once(&self.tx_info).chain(&self.rest).cloned();
        self.leading
            .iter()
            .cloned()
            .chain([Data::constr(0, fields)])
            .collect()
    }

    fn load<'a>(
        &'a self,
        parameters: &'a [Data],
        tx_info: Value<'a>,
        heap: &'a Heap,
    ) -> &'a [Value<'a>] {
        let rest = List::of(self.rest.iter().map(|field| data::load(field, heap)), heap);
        let context = Value::data_constr(Value::int(0), rest.prepend(tx_info, heap), heap);
        let mut before = parameters.iter().chain(&self.leading);
        heap.bump
            .alloc_slice_fill_with(parameters.len() + self.leading.len() + 1, |_| {
                before
                    .next()
                    .map_or(context, |argument| data::load(argument, heap))
            })
    }

    /// The verdict when `overruler` may change the answers that it gets.
    #[cfg(feature = "report")]
    pub(crate) fn run_overruled(
        &self,
        params: &Params,
        overruler: super::eval::Overruler<'_>,
    ) -> Result<(), EvalError> {
        let program = Program::of(&self.script)?;
        let language = script::language_of(&self.script)?;
        let ready = Ready::new(&program, language, params, self.limit)?;
        with_scratch(|heap, workspace| {
            let arguments = self.load(&[], data::load(&self.tx_info, heap), heap);
            let mut machine = ready.machine(Mode::Stepped, &workspace.heap);
            machine.recorder.insert(Recorder::default()).overruler = Some(overruler);
            let result = machine.run(arguments, &mut workspace.stack);
            let evaluation = verdict(language)(evaluation(&machine, result));
            workspace.heap.reset();
            evaluation.result.map(drop)
        })
    }

    /// Runs `program`, usually [`Program::of`] the script, and shows `watcher` everything that the
    /// run did, if it began.
    pub(crate) fn observe(
        &self,
        program: &Program,
        params: &Params,
        watcher: Watcher<'_>,
    ) -> Evaluation {
        self.run_watched(program, params, Some(watcher))
    }

    fn run_watched(
        &self,
        program: &Program,
        params: &Params,
        watcher: Option<Watcher<'_>>,
    ) -> Evaluation {
        let ready = script::language_of(&self.script)
            .map_err(EvalError::from)
            .and_then(|language| Ready::new(program, language, params, self.limit));
        ready.map_or_else(Evaluation::from, |ready| {
            with_scratch(|heap, workspace| {
                let arguments = self.load(&[], data::load(&self.tx_info, heap), heap);
                ready.run(arguments, workspace, verdict(ready.costs.language), watcher)
            })
        })
    }
}

/// Runs each script as the node does in phase 2. A `tx_info` that calls share is decoded once.
pub(crate) fn run_scripts(calls: &[ScriptCall], params: &Params) -> Vec<Evaluation> {
    with_scratch(|heap, workspace| {
        let mut decoded = [None::<(&Data, Value<'_>)>; Language::ALL.len()];
        let mut evaluations = Vec::with_capacity(calls.len());
        for call in calls {
            let mut run = || {
                let runnable = script::load(&call.script)?;
                let ready = Ready::new(&runnable.program, runnable.language, params, call.limit)?;
                let latest = &mut decoded[runnable.language as usize - 1];
                latest.take_if(|(data, _)| **data != call.tx_info);
                let (_, tx_info) =
                    *latest.get_or_insert_with(|| (&call.tx_info, data::load(&call.tx_info, heap)));
                let arguments = call.load(&runnable.parameters, tx_info, heap);
                Ok::<_, EvalError>(ready.run(
                    arguments,
                    workspace,
                    verdict(runnable.language),
                    None,
                ))
            };
            evaluations.push(run().unwrap_or_else(Evaluation::from));
        }
        evaluations
    })
}
