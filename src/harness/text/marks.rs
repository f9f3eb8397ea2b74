//! Tracing a set-up error back to a line of the file.
//!
//! Each part of a scenario refers to the Rust location that stated it, and an error hands that
//! reference back. A location cannot be made at run time, but it can be copied: here the address of
//! the copy tells which line of a transaction it stands for.

use std::panic::Location;
use std::sync::LazyLock;

use super::mistake::{Mistake, Result, Span};
use crate::scenario::{Caller, Expected, Noted, Parts};

/// The most lines in a transaction, with those of the one that it starts from.
pub(super) const MOST_LINES: usize = 1_000;

static MARKS: LazyLock<Vec<Location<'static>>> =
    LazyLock::new(|| vec![*Location::caller(); MOST_LINES]);

pub(super) fn too_long(line: Span) -> Mistake {
    line.mistake(format!("a transaction may have {MOST_LINES} lines at most"))
}

/// The lines that have gone into a scenario.
#[derive(Clone, Default)]
pub(super) struct Marks(Vec<Span>);

impl Marks {
    /// Puts down to `line` every part that no earlier line accounts for.
    pub(super) fn mark(&mut self, parts: &mut Parts, line: Span) -> Result<()> {
        let mark = MARKS.get(self.0.len()).ok_or_else(|| too_long(line))?;
        self.0.push(line);
        for caller in callers(parts).filter(|caller| MARKS.element_offset(caller).is_none()) {
            *caller = mark;
        }
        Ok(())
    }

    pub(super) fn line_of(&self, caller: Caller) -> Option<Span> {
        self.0.get(MARKS.element_offset(caller)?).copied()
    }
}

fn callers(parts: &mut Parts) -> impl Iterator<Item = &mut Caller> {
    fn at<'a, T: 'a>(
        noted: impl IntoIterator<Item = &'a mut Noted<T>>,
    ) -> impl Iterator<Item = &'a mut Caller> {
        noted.into_iter().map(|noted| &mut noted.at)
    }
    let must_fail = match &mut parts.expectation.verdict {
        Expected::Failure { runs, .. } => &mut runs[..],
        _ => &mut [],
    };
    (at(&mut parts.inputs).chain(at(&mut parts.reference_inputs)))
        .chain(at(parts.collateral.iter_mut().flatten()))
        .chain(at(&mut parts.outputs))
        .chain(at(&mut parts.mints))
        .chain(at(&mut parts.withdrawals))
        .chain(at(&mut parts.votes))
        .chain(at(&mut parts.valid_from))
        .chain(at(&mut parts.valid_before))
        .chain(at(&mut parts.scripts))
        .chain(at(&mut parts.payer))
        .chain(at(parts.units.iter_mut().map(|(run, _)| run)))
        .chain(at(must_fail))
        .chain(parts.runs.iter_mut().map(|run| &mut run.at))
}
