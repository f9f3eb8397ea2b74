//! Calling one compiled function on plain arguments.

use super::TestEnvironment;
use crate::data::{Data, FromData, ToData};
use crate::explain::Explanation;
use crate::machine::{EvalError, Evaluation, Program, Term};
use crate::outcome::{CallOutcome, Failure, FailureKind, Table, Verdict};
use crate::trace::{Event, Role};
use crate::types::{Budget, Language};

/// The arguments of a call: a tuple of anything that is [`ToData`], passed as `Data` as exported
/// functions expect, or an array of [`Term`]s, for plain constants.
pub trait Arguments {
    /// The arguments in order.
    fn into_terms(self) -> Vec<Term>;
}

impl<const N: usize> Arguments for [Term; N] {
    fn into_terms(self) -> Vec<Term> {
        self.into()
    }
}

impl Arguments for Vec<Term> {
    fn into_terms(self) -> Vec<Term> {
        self
    }
}

macro_rules! tuples {
    ($(($($name:ident $index:tt),*))*) => {$(
        impl<$($name: ToData),*> Arguments for ($($name,)*) {
            fn into_terms(self) -> Vec<Term> {
                vec![$(self.$index.to_data().into()),*]
            }
        }
    )*};
}
tuples! {
    ()
    (A 0)
    (A 0, B 1)
    (A 0, B 1, C 2)
    (A 0, B 1, C 2, D 3)
    (A 0, B 1, C 2, D 3, E 4)
    (A 0, B 1, C 2, D 3, E 4, F 5)
}

/// What a successful call gave.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use = "a function that returns `False` has not failed; check its value"]
pub struct Returned {
    /// The result.
    pub term: Term,
    /// The units used.
    pub budget: Budget,
    /// The traces, in order.
    pub traces: Vec<String>,
}

impl Returned {
    /// The result as a Rust value, whether the function returned `Data` or a plain constant.
    ///
    /// # Panics
    /// If the result is of another type.
    #[track_caller]
    pub fn value<T: FromData>(&self) -> T {
        let data: Option<Data> = self.term.encoded();
        match data.as_ref().map(T::from_data) {
            Some(Ok(value)) => value,
            Some(Err(error)) => panic!("the call returned another type: {error}"),
            None => panic!(
                "the call returned {:.200}, which has no Data form",
                self.term
            ),
        }
    }
}

impl TestEnvironment {
    /// Runs a program, such as the output of `aiken export`, as Plutus V3 within the limit of one
    /// transaction. [`Program::evaluate`] takes any language and limit.
    ///
    /// ```
    /// use plutus_test::prelude::*;
    ///
    /// let gcd = Program::load("tests/contracts/fixtures/gcd.json")?;
    /// let returned = TestEnvironment::new().call(&gcd, (12, 18));
    /// assert_eq!(returned.value::<u64>(), 6);
    /// # Ok::<(), plutus_test::files::FileError>(())
    /// ```
    ///
    /// # Panics
    /// With a report, if it fails or still waits for an argument.
    #[track_caller]
    pub fn call(&self, program: &Program, arguments: impl Arguments) -> Returned {
        let (call, caveats) =
            self.evaluate(program, arguments.into_terms(), |result| result.is_ok());
        match call.evaluation {
            Evaluation {
                result: Ok(term),
                budget,
                traces,
            } => {
                self.session
                    .pass(Some("call"), || format!("{budget}{caveats}"));
                Returned {
                    term,
                    budget,
                    traces,
                }
            }
            _ => self.unexpected("the call to return a value", &call),
        }
    }

    /// Like [`call`](Self::call), for arguments that the program must reject. A program has no
    /// schema, so one of the wrong type is rejected too: first `call` it with good ones.
    ///
    /// # Panics
    /// With a report, unless it runs into an error. Running out of budget does not count, and
    /// nor does an argument too many.
    #[track_caller]
    pub fn call_failing(&self, program: &Program, arguments: impl Arguments) -> Evaluation {
        let is_rejection =
            |result: &Result<_, _>| result.as_ref().is_err_and(EvalError::is_rejection);
        let (call, caveats) = self.evaluate(program, arguments.into_terms(), is_rejection);
        if !is_rejection(&call.evaluation.result) {
            self.unexpected("the call to fail", &call);
        }
        let evaluation = call.evaluation;
        self.session.pass(Some("call"), || {
            format!("failed as expected   {}{caveats}", evaluation.budget)
        });
        evaluation
    }

    #[track_caller]
    fn evaluate(
        &self,
        program: &Program,
        arguments: Vec<Term>,
        is_expected: fn(&Result<Term, EvalError>) -> bool,
    ) -> (CallOutcome, Table) {
        let call = match self.try_call(program.clone(), arguments) {
            Ok(call) => call,
            Err(problem) => self.setup_error(problem),
        };
        if call.evaluation.result.as_ref().is_ok_and(Term::is_function) {
            self.setup_error(format!(
                "the program still waits for an argument after the {} that it was given",
                call.arguments.len()
            ));
        }
        if let Some(taken) = self.fewer_arguments_suffice(&call) {
            self.setup_error(format!(
                "the program takes {taken} of the {} arguments that it was given",
                call.arguments.len()
            ));
        }
        self.session.note_judgement();
        for listener in &self.session.listeners {
            listener.call_cost(program, self.ledger.params(), call.evaluation.budget);
        }
        let role = Role::expected_if(is_expected(&call.evaluation.result));
        self.record(&self.ledger, || Event::Call(role, Box::new(call.clone())));
        let mut caveats = Table::default();
        caveats.rows(
            "unchecked",
            (call.comparison.as_ref()).and_then(|comparison| comparison.caveat("it")),
        );
        (call, caveats)
    }

    /// After how many arguments there was a result, if the call failed by applying it to more.
    fn fewer_arguments_suffice(&self, call: &CallOutcome) -> Option<usize> {
        let Err(EvalError::Stuck(_)) = call.evaluation.result else {
            return None;
        };
        let params = self.ledger.params();
        (0..call.arguments.len()).find(|&count| {
            let first = &call.arguments[..count];
            let run = (call.program).evaluate(first, Language::V3, params, params.max_tx_units);
            run.result.is_ok_and(|result| !result.is_function())
        })
    }

    #[track_caller]
    fn unexpected(&self, expected: &str, call: &CallOutcome) -> ! {
        let (evaluation, params) = (&call.evaluation, self.ledger.params());
        let (verdict, got) = match &evaluation.result {
            Ok(term) => (Verdict::Accepted, format!("{term:.200}")),
            Err(error) => (Verdict::Rejected, error.to_string()),
        };
        let got = format!("{got}   {}", evaluation.budget);
        let mut failure = Failure::new(FailureKind::Verdict(verdict), expected, got);
        let (program, arguments, limit) = (&call.program, &call.arguments, params.max_tx_units);
        let why =
            Explanation::of_program(evaluation, program, arguments, Language::V3, params, limit);
        failure.table.rows("because", why);
        failure.table.traces(&evaluation.traces);
        self.session.fail(Some("call"), failure)
    }
}
