//! A failed run, observed again and put into words.

use std::fmt;

use super::blame::Blame;
use super::check::Test;
use super::inspection::within_reach;
use super::search::Cause;
use super::statement::Statements;
use super::typed::MOST_CHARACTERS;
use super::{Inspection, Names, Role, Words, inspect, replay, search, spending};
use crate::machine::{EvalError, Evaluation, Observation, Program, ScriptCall, Term};
use crate::types::{Budget, Language, Params};
use crate::wording::shortened;

/// How many checks are listed when the cause is not certain.
const LAST_CHECKS: usize = 4;

/// Why a script failed. It displays as the `because` lines of a report.
///
/// [`Outcome::explanation`](crate::outcome::Outcome::explanation) gives one for a transaction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    cause: Option<String>,
    /// The cause with names alone.
    without_values: String,
    notes: Vec<String>,
}

impl Explanation {
    /// Why `evaluation`, which [`Program::evaluate`] gave for the same arguments, failed, if it did.
    ///
    /// ```
    /// use plutus_test::explain::Explanation;
    /// use plutus_test::prelude::*;
    ///
    /// let program: Program = "(program 1.1.0 (lam n (case
    ///     [(builtin lessThanInteger) [(builtin unIData) n] (con integer 10)] (error) n)))".parse()?;
    /// let (arguments, params) = ([Data::int(12).into()], Params::mainnet());
    /// let limit = params.max_tx_units;
    /// let run = program.evaluate(&arguments, Language::V3, &params, limit);
    /// let why = Explanation::of_program(&run, &program, &arguments, Language::V3, &params, limit);
    /// assert_eq!(why.unwrap().cause(), Some("argument_0 (12) < 10 is False"));
    /// # Ok::<(), plutus_test::machine::MalformedScript>(())
    /// ```
    pub fn of_program(
        evaluation: &Evaluation,
        program: &Program,
        arguments: &[Term],
        language: Language,
        params: &Params,
        limit: Budget,
    ) -> Option<Self> {
        let error = evaluation.result.as_ref().err()?;
        let mut seen = None;
        program.observe(
            arguments,
            language,
            params,
            within_reach(limit),
            &mut |observation| {
                let run = replay::replay(observation, &[], Some(0));
                seen = Some(Self::of(
                    Words::new(&run, &Names::default()),
                    observation,
                    error,
                ));
            },
        );
        seen.or_else(|| Some(Self::plain(error)))
    }

    /// For a run of a script that is known to end in `error`.
    pub(crate) fn of_script(
        call: &ScriptCall,
        params: &Params,
        names: &Names,
        error: &EvalError,
    ) -> Self {
        let explain = |run: &Inspection<'_>, observation: &Observation<'_>| {
            Self::of(Words::new(run, names), observation, error)
        };
        let seen = inspect(call, params, names.parameter_count(), explain);
        let mut why = seen.unwrap_or_else(|| Self::plain(error));
        if error.is_budget_exhausted() {
            why.notes.extend(spending::need(call, params));
        }
        why
    }

    /// The check that decided the failure, unless that is not certain. Where any one of several
    /// would have been enough, each has a line.
    pub fn cause(&self) -> Option<&str> {
        self.cause.as_deref()
    }

    /// Whether the cause is certain and contains `text`, which may leave out the values:
    /// `lovelace >= datum.price` is in `tx.outputs[0].lovelace (49) >= datum.price (50) is False`.
    pub fn is_caused_by(&self, text: &str) -> bool {
        (self.cause())
            .is_some_and(|cause| cause.contains(text) || self.without_values.contains(text))
    }

    /// The error says it all.
    fn plain(error: &EvalError) -> Self {
        Self {
            cause: Some(error.to_string()),
            without_values: String::new(),
            notes: Vec::new(),
        }
    }

    fn unknown(notes: Vec<String>) -> Self {
        Self {
            cause: None,
            without_values: String::new(),
            notes,
        }
    }

    fn of(words: Words<'_, '_>, observation: &Observation<'_>, error: &EvalError) -> Self {
        let observed = observation.evaluation.result.as_ref().err();
        let is_whole = observed == Some(error);
        match (error, observed) {
            (EvalError::BudgetExhausted { .. }, Some(&EvalError::BudgetExhausted { limit })) => {
                let mut notes = spending::spending(words, observation, limit);
                notes
                    .extend((!is_whole).then(|| format!("(only the first {limit} were followed)")));
                Self {
                    notes,
                    ..Self::plain(error)
                }
            }
            _ if !is_whole => Self::unknown(vec![format!(
                "{error}, and the run is too long to follow to its cause"
            )]),
            (EvalError::NotUnit { .. }, _) => {
                let is_false =
                    words.run.result.and_then(|result| result.value.as_bool()) == Some(false);
                let behind = is_false.then(|| Self::decided(words, error)).flatten();
                Self {
                    notes: Vec::from_iter(
                        behind.and_then(|why| Some(format!("since {}", why.cause?))),
                    ),
                    ..Self::plain(error)
                }
            }
            _ => Self::decided(words, error).unwrap_or_else(|| Self::uncertain(words, error)),
        }
    }

    fn decided<'a>(words: Words<'_, 'a>, error: &EvalError) -> Option<Self> {
        let last = words.run.checks().next_back().map(|(_, check)| check.test);
        let has_no_arm = matches!(last, Some(Test::Branch(branch)) if branch.arm == branch.arms);
        if !words.run.is_whole || matches!(error, EvalError::Stuck(_)) && !has_no_arm {
            return None;
        }
        let reasons = search::reasons(words, &Blame::of(words.run)?);
        let stated = |statements: Statements<'_, 'a>| {
            let lines = reasons.iter().map(|reason| statements.reason(reason));
            let mut lines = lines.collect::<Option<Vec<_>>>()?;
            lines.dedup();
            (!lines.is_empty()).then(|| lines.join("\nand "))
        };
        let statements = Statements::new(words);
        let mut notes: Vec<_> = reasons
            .iter()
            .flat_map(|reason| statements.others(reason))
            .collect();
        if let Some(Cause::Checks(all)) = reasons.first().map(|reason| &reason.cause)
            && let Some(blame) = Blame::for_left_out(words.run, all[0].check)
        {
            let left_out = search::reasons(words, &blame);
            let lines = left_out
                .iter()
                .filter_map(|reason| statements.reason(reason));
            notes.extend(lines.map(|line| format!("not counted: {line}")));
        }
        let mut cause = stated(statements)?;
        if let EvalError::Builtin { cause: why, .. } = error
            && cause.ends_with(" failed")
        {
            cause += &format!(": {}", shortened(why, MOST_CHARACTERS));
        } else if has_no_arm {
            notes.push(format!("({error})"));
        }
        Some(Self {
            cause: Some(cause),
            without_values: stated(statements.without_values())?,
            notes,
        })
    }

    fn uncertain(words: Words<'_, '_>, error: &EvalError) -> Self {
        let statements = Statements::new(words);
        let run = words.run;
        let is_telling =
            |id| run.asked(id) == id && matches!(run.role(id), Role::Logic | Role::Constructor);
        let checks = run.checks().rev().filter(|(id, _)| is_telling(*id));
        let mut lines: Vec<_> = (checks.filter_map(|(id, _)| statements.answer(id)))
            .take(LAST_CHECKS)
            .map(|line| format!("  {line}"))
            .collect();
        lines.dedup();
        lines.push(match lines.is_empty() {
            true => format!("{error}; no check of its arguments was seen to cause that"),
            false => format!("{error}; the cause is not certain, but its last checks were:"),
        });
        lines.reverse();
        Self::unknown(lines)
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines: Vec<_> = self
            .cause
            .iter()
            .chain(&self.notes)
            .map(String::as_str)
            .collect();
        f.write_str(&lines.join("\n"))
    }
}
