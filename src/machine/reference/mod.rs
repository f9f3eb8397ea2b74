//! A second opinion: the same run on `uplc`'s machine.

mod defects;

use std::str::FromStr;

use uplc::ast::{DeBruijn, FakeNamedDeBruijn, NamedDeBruijn};
use uplc::machine::cost_model::{ExBudget, initialize_cost_model_with_protocol};
use uplc::machine::value::Value;
use uplc::machine::{Error, Machine, Trace};

use super::cost::{SLIPPAGE, Units};
use super::run::{Watcher, verdict};
use super::{EvalError, Evaluation, Program, ScriptCall, Term, script};
use crate::data::Data;
use crate::types::{Budget, Language, Params};

/// `uplc` recurses on the depth of terms and values. Only the pages that it touches are used.
const STACK_BYTES: usize = 1 << 30;

/// Which machine runs scripts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Evaluator {
    /// This crate's machine.
    #[default]
    Own,
    /// The machine of Aiken's `uplc` crate.
    Reference,
    /// Both, to compare their verdicts, units and traces.
    Both,
}

impl FromStr for Evaluator {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name.trim().to_ascii_lowercase().as_str() {
            "own" => Ok(Self::Own),
            "reference" => Ok(Self::Reference),
            "both" => Ok(Self::Both),
            _ => Err(format!(
                "{name:?} is not an evaluator; use own, reference or both"
            )),
        }
    }
}

/// A run that `uplc` cannot do, or is known to do differently from the node.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cannot be compared, because {0}")]
pub(crate) struct Incomparable(pub(crate) String);

fn because(reason: impl Into<String>) -> Incomparable {
    Incomparable(reason.into())
}

/// As [`run_scripts`](super::run_scripts) for one call, on `uplc`'s machine.
pub(crate) fn run_reference(
    call: &ScriptCall,
    params: &Params,
) -> Result<Evaluation, Incomparable> {
    let malformed = |error| because(format!("the script is malformed: {error}"));
    let program = Program::of(&call.script).map_err(malformed)?;
    let language = script::language_of(&call.script).map_err(malformed)?;
    screen(|watcher| call.observe(&program, params, watcher))?;
    let flat = minicbor::Decoder::new(call.script.as_bytes())
        .bytes()
        .unwrap_or_default();
    run(flat, &call.arguments(), language, params, call.limit).map(verdict(language))
}

impl Program {
    /// As [`evaluate`](Self::evaluate), on `uplc`'s machine.
    pub(crate) fn evaluate_reference(
        &self,
        arguments: &[Term],
        language: Language,
        params: &Params,
        limit: Budget,
    ) -> Result<Evaluation, Incomparable> {
        screen(|watcher| self.observe(arguments, language, params, limit, watcher))?;
        let flat = match arguments {
            [] => self.to_flat(),
            _ => self
                .applied_to(arguments)
                .and_then(|applied| applied.to_flat()),
        };
        run(
            &flat.map_err(|error| because(error.to_string()))?,
            &[],
            language,
            params,
            limit,
        )
    }
}

impl Evaluation {
    /// How this differs from the `reference` machine's run in verdict, result, units or traces.
    ///
    /// The machines word their errors differently and stop at different points past an exhausted
    /// budget, and `uplc` does not finish results that hold closures, so those are not compared.
    pub(crate) fn difference(&self, reference: &Self) -> Option<String> {
        let exhausted = |run: &Self| matches!(run.result, Err(EvalError::BudgetExhausted { .. }));
        let same_result = match (&self.result, &reference.result) {
            (Ok(ours), Ok(theirs)) => ours == theirs || theirs.is_open(),
            (Err(_), Err(_)) => exhausted(self) == exhausted(reference),
            _ => false,
        };
        let describe = |run: &Self| match &run.result {
            Ok(result) => format!("{result:.200}"),
            Err(error) => format!("a failure ({error})"),
        };
        let (ours, theirs) = if !same_result {
            (describe(self), describe(reference))
        } else if self.budget != reference.budget && !exhausted(self) {
            (self.budget.to_string(), reference.budget.to_string())
        } else if self.traces != reference.traces {
            (
                format!("traces {:?}", self.traces),
                format!("traces {:?}", reference.traces),
            )
        } else {
            return None;
        };
        Some(format!("our machine gives {ours}, but uplc gives {theirs}"))
    }
}

/// Watches our own run for anything that `uplc` is known to get wrong.
fn screen(observe: impl FnOnce(Watcher<'_>) -> Evaluation) -> Result<(), Incomparable> {
    let mut found = None;
    match observe(&mut |run| found = defects::find(run)).result {
        Err(error @ (EvalError::Malformed(_) | EvalError::Unrunnable(_))) => Err(because(format!(
            "uplc does not check that a script may run: {error}"
        ))),
        Err(EvalError::Undecided(cause)) => Err(because(cause)),
        _ => found.map_or(Ok(()), |defect| Err(because(defect))),
    }
}

fn run(
    flat: &[u8],
    arguments: &[Data],
    language: Language,
    params: &Params,
    limit: Budget,
) -> Result<Evaluation, Incomparable> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new()
            .name("uplc".into())
            .stack_size(STACK_BYTES);
        (thread.spawn_scoped(scope, || run_here(flat, arguments, language, params, limit)))
            .map_err(|error| because(format!("its thread did not start: {error}")))?
            .join()
            .unwrap_or_else(|_| Err(because("uplc panicked")))
    })
}

fn run_here(
    flat: &[u8],
    arguments: &[Data],
    language: Language,
    params: &Params,
    limit: Budget,
) -> Result<Evaluation, Incomparable> {
    let program = uplc::ast::Program::<FakeNamedDeBruijn>::from_flat(flat)
        .map_err(|_| because("uplc cannot read the program; it has no arrays"))?;
    let mut program = uplc::ast::Program::<NamedDeBruijn>::from(program);
    for argument in arguments {
        let data = uplc::plutus_data(argument.as_cbor());
        program = program.apply_data(data.map_err(|_| because("uplc cannot read an argument"))?);
    }
    let dialect = match language {
        Language::V1 => uplc::Language::PlutusV1,
        Language::V2 => uplc::Language::PlutusV2,
        Language::V3 => uplc::Language::PlutusV3,
    };
    let protocol = params.protocol_version.major as u16;
    let values = params
        .cost_models
        .get(language)
        .map_or(&[][..], |model| model.values());
    let costs = initialize_cost_model_with_protocol(&dialect, protocol, values);
    let Units { cpu, mem } = Units::of(limit);
    let mut machine =
        Machine::new_with_protocol(dialect, protocol, costs, ExBudget { cpu, mem }, SLIPPAGE);
    let result = match machine.run(program.term) {
        Ok(term) => Ok(import(term)?),
        Err(Error::EvaluationFailure) => Err(EvalError::ErrorTerm),
        Err(Error::OutOfExError(_)) => Err(EvalError::BudgetExhausted { limit }),
        Err(Error::BuiltinNotAvailable(_) | Error::ValueConstantNotAvailable) => {
            return Err(because(
                "uplc has the Value type only in PlutusV3 at protocol 11",
            ));
        }
        Err(Error::NonConstrScrutinized(Value::Con(_)))
            if protocol >= 11 && language < Language::V3 =>
        {
            return Err(because("uplc has case on constants only in PlutusV3"));
        }
        // Its messages print whole values, which can be exponentially long.
        Err(_) => Err(EvalError::Stuck(
            "the script failed on uplc's machine".into(),
        )),
    };
    let left = Units {
        cpu: machine.ex_budget.cpu,
        mem: machine.ex_budget.mem,
    };
    let traces = machine.traces.into_iter().map(|trace| match trace {
        Trace::Log(text) => text,
        Trace::Label(text) => format!("\0{text}"),
    });
    Ok(Evaluation {
        result,
        budget: Units::of(limit).minus(left).to_budget(),
        traces: traces.collect(),
    })
}

fn import(term: uplc::ast::Term<NamedDeBruijn>) -> Result<Term, Incomparable> {
    let program = uplc::ast::Program {
        version: (1, 1, 0),
        term,
    };
    let from_flat = (uplc::ast::Program::<DeBruijn>::from(program.clone())
        .to_flat()
        .ok())
    .and_then(|flat| Program::from_flat(&flat).ok())
    .map(|program| Term::of_tree(program.tree()));
    // A BLS12-381 point has only a text form.
    (from_flat.or_else(|| program.term.to_pretty().parse().ok()))
        .ok_or_else(|| because("uplc cannot write the result"))
}
