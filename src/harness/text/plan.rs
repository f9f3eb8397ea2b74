//! From the lines of a `tx` or `but` to a scenario.

use std::collections::BTreeMap;

use super::expression::Expression;
use super::file::Block;
use super::grammar::{Part, Verb};
use super::line::Line;
use super::marks::Marks;
use super::mistake::{Mistake, Result, Span};
use super::scope::Scope;
use super::term::Term;
use super::wording::{failed, reworded};
use crate::attack::Audit;
use crate::complete::sponsor;
use crate::env::TestEnvironment;
use crate::ledger::Depth;
use crate::outcome::{Failure, FailureKind};
use crate::scenario::{Expectation, Expected, Noted, Scenario};
use crate::types::{Budget, Credential, Output};

/// A transaction that is ready to run.
#[derive(Clone)]
pub(super) struct Plan<'a> {
    pub(super) scenario: Scenario,
    pub(super) depth: Depth,
    /// For each output, the name that `as` gives it.
    pub(super) output_names: Vec<Option<&'a Expression<'a>>>,
    marks: Marks,
    block: &'a Block<'a>,
}

impl<'a> Plan<'a> {
    pub(super) fn transaction(
        name: &str,
        block: &'a Block<'a>,
        scope: &Scope,
        earlier: &BTreeMap<&str, Self>,
    ) -> Result<Self> {
        let Some((like, rest)) =
            (block.parts.split_first()).filter(|(first, _)| first.verb == Verb::Part(Part::Like))
        else {
            let mut scenario = Scenario::new();
            if let Some(payer) = &scope.default_account {
                scenario = scenario.paid_by(payer.address()?);
            }
            let (output_names, marks) = Default::default();
            let plan = Self {
                scenario,
                depth: Depth::Run,
                output_names,
                marks,
                block,
            };
            return plan.with_lines(name, &block.parts, scope);
        };
        let model = like.get("tx");
        let model_name = model.word().unwrap_or_default();
        let mut plan = earlier.get(model_name).cloned().ok_or_else(|| {
            (model.span.mistake("no earlier transaction has this name"))
                .suggest(model_name, earlier.keys().copied())
        })?;
        plan.scenario.0.expectation = Expectation::default();
        Self { block, ..plan }.with_lines(name, rest, scope)
    }

    pub(super) fn variant(&self, name: &str, block: &'a Block<'a>, scope: &Scope) -> Result<Self> {
        if !matches!(self.scenario.0.expectation.verdict, Expected::Accepted) {
            return Err((block.head.span.mistake(
                "`but` varies a transaction that passes, and this one is expected not to",
            ))
            .help("move its `expect` line below the `but`"));
        }
        if let Some(name) = block.parts.iter().find_map(|line| line.optional("name")) {
            return Err(name
                .span
                .mistake("a `but` is never committed, so its outputs take no names"));
        }
        let plan = Self {
            scenario: self.scenario.clone().but(|unchanged| unchanged),
            depth: self.depth,
            output_names: self.output_names.clone(),
            marks: self.marks.clone(),
            block,
        };
        plan.with_lines(name, &block.parts, scope)
    }

    fn with_lines(mut self, name: &str, lines: &'a [Line<'a>], scope: &Scope) -> Result<Self> {
        if self.block.parts.is_empty() {
            return Err((self
                .block
                .head
                .span
                .mistake("there is nothing below this line, so it tests nothing"))
            .help("add lines such as `spend`, `pay` or `without signer`"));
        }
        self.scenario.0.name = Some(name.into());
        self.scenario.0.allowances.clear();
        self.marks
            .mark(&mut self.scenario.0, self.block.head.span)?;
        for line in lines {
            self = self.with_line(line, scope)?;
            if let Some(mistake) = &self.scenario.0.mistake {
                return Err(line.span.mistake(reworded(&mistake.value)));
            }
            self.marks.mark(&mut self.scenario.0, line.span)?;
        }
        match (
            self.line(&[Part::ExpectAccepted]),
            &self.scenario.0.expectation.verdict,
        ) {
            (None, _) | (_, Expected::Accepted) => Ok(self),
            (Some(line), _) => {
                Err(line.mistake("another line expects this transaction not to be accepted"))
            }
        }
    }

    fn with_line(mut self, line: &'a Line<'a>, scope: &Scope) -> Result<Self> {
        let Verb::Part(part) = line.verb else {
            unreachable!("a block holds only parts")
        };
        let term = |place| scope.term(line, place);
        let terms = |place| line.all(place).map(|item| scope.evaluate(item));
        let budget = || {
            Ok(Budget {
                cpu: term("cpu")?.number()?,
                mem: term("mem")?.number()?,
            })
        };
        let spendable = |output: Result<Term>| Ok(scope.spendable(output?.out_ref()?));
        let s = self.scenario;
        self.scenario = match part {
            Part::Like => {
                return Err(line
                    .span
                    .mistake("`like` must come directly below a `tx` line"));
            }
            Part::PaidBy => match term("account")?.address()? {
                payer if payer == sponsor().into() => s.sponsored(),
                payer => s.paid_by(payer),
            },
            Part::SignedBy => {
                terms("account").try_fold(s, |s, key| Ok(s.signed_by(key?.key()?)))?
            }
            Part::Spend => scope.spend(s, line)?,
            Part::Read => {
                terms("output").try_fold(s, |s, one| Ok(s.reference_input(spendable(one)?)))?
            }
            Part::Pay => {
                self.output_names.push(line.optional("name"));
                s.output(scope.new_output(line)?)
            }
            Part::Mint => scope.mint(s, line)?,
            Part::Withdraw => scope.withdraw(s, line)?,
            Part::Certificate => scope.certify(s, line)?,
            Part::Vote => scope.vote(s, line)?,
            Part::Propose => scope.propose(s, line)?,
            Part::Valid if line.says("from") => s.valid_from(term("time")?.time()?),
            Part::Valid => s.valid_before(term("time")?.time()?),
            Part::Fee => s.fee(term("amount")?.lovelace()?),
            Part::Donate => s.donation(term("amount")?.lovelace()?),
            Part::Collateral => {
                terms("output").try_fold(s, |s, one| Ok(s.collateral(spendable(one)?)))?
            }
            Part::Units => s.declare_units(term("run")?.run()?, budget()?),
            Part::FlagInvalid => s.flagged_invalid(),
            Part::Invoke => {
                self.depth = Depth::Invoke;
                s
            }
            Part::Waive => line
                .all("rule")
                .try_fold(s, |s, rule| Ok(s.waive(rule.rule()?)))?,
            Part::ChangeOutput => change_output(s, line, scope)?,
            Part::ChangeGiven => change_given(s, line, scope)?,
            Part::ChangeRedeemer => change_redeemer(s, line, scope)?,
            Part::WithoutNumbered => match term("index")?.number()? {
                index if line.says("certificate") => s.without_certificate(index),
                index if line.says("proposal") => s.without_proposal(index),
                index => {
                    if index < self.output_names.len() {
                        self.output_names.remove(index);
                    }
                    s.without_output(index)
                }
            },
            Part::WithoutNamed => without(s, line, &term("what")?)?,
            Part::WithoutBound if line.says("from") => s.without_valid_from(),
            Part::WithoutBound => s.without_valid_before(),
            Part::WithoutCollateral => s.without_collateral(),
            Part::WithoutImpliedState => s.without_implied_state(),
            Part::ExpectAccepted => s,
            Part::ExpectFailure => terms("run").try_fold(s.expect_failure(), |s, run| {
                Ok(s.expect_failure_of(run?.run()?))
            })?,
            Part::ExpectExhausted => s.expect_budget_exhausted(),
            Part::ExpectNonUnit => s.expect_non_unit_result(),
            Part::ExpectRefused => line
                .all("rule")
                .try_fold(s, |s, rule| Ok(s.expect_refused(rule.rule()?)))?,
            Part::ExpectCause => {
                terms("text").try_fold(s, |s, text| Ok(s.expect_cause(text?.text()?)))?
            }
            Part::ExpectTrace => {
                let texts = terms("text").collect::<Result<Vec<_>>>()?;
                s.expect_traces_in_order(texts.iter().map(Term::text).collect::<Result<Vec<_>>>()?)
            }
            Part::ExpectNoTrace => s.expect_no_trace(term("text")?.text()?),
            Part::Budget => s.within_budget(budget()?),
            Part::AllowFunction => s.allow_function_result(),
            Part::Attack => s,
            Part::AllowFinding if !self.block.has(Part::Attack) => {
                return Err((line
                    .span
                    .mistake("this transaction is not attacked, so there is nothing to allow"))
                .help("add an `attack` line"));
            }
            Part::AllowFinding => s.allow(line.get("attack").attack()?, term("reason")?.text()?),
        };
        Ok(self)
    }

    /// The last of the block's own lines that is of one of these kinds.
    fn line(&self, kinds: &[Part]) -> Option<Span> {
        let is_one = |line: &&Line<'_>| kinds.iter().any(|kind| line.verb == Verb::Part(*kind));
        self.block.parts.iter().rfind(is_one).map(|line| line.span)
    }

    /// Whose outputs fund it, unless the sponsor does.
    pub(super) fn payer(&self) -> Option<Credential> {
        self.scenario.0.payer.as_ref()?.value.payment()
    }

    /// Tries the classic mistakes on the transaction.
    pub(super) fn attack(&self, env: &TestEnvironment) -> Result<Audit> {
        let line = self.line(&[Part::Attack]).unwrap_or(self.block.head.span);
        env.check_attacks(&self.scenario).map_err(|failure| {
            let report = failure.to_string();
            let is_needless = |allowance: &&Line<'_>| {
                let attack = allowance
                    .optional("attack")
                    .and_then(|name| name.attack().ok());
                failure.kind() == FailureKind::Waiver
                    && attack.is_some_and(|attack| report.contains(&format!("for {attack} to")))
            };
            failed(
                self.block
                    .parts
                    .iter()
                    .find(is_needless)
                    .map_or(line, |allowance| allowance.span),
                &failure,
            )
        })
    }

    /// `failure` at the line that it is about.
    pub(super) fn blame(&self, failure: &Failure) -> Mistake {
        use Part::*;
        let line = match (&failure.setup, failure.kind()) {
            (Some(error), _) => self.marks.line_of(error.location()),
            (_, FailureKind::Verdict(_)) => self.line(&[
                ExpectAccepted,
                ExpectFailure,
                ExpectExhausted,
                ExpectNonUnit,
                ExpectRefused,
                ExpectCause,
            ]),
            (_, FailureKind::Cause) => self.line(&[ExpectCause]),
            (_, FailureKind::Budget) => self.line(&[Budget]),
            (_, FailureKind::Traces) => self.line(&[ExpectTrace, ExpectNoTrace]),
            (_, FailureKind::Waiver) => self.line(&[Waive]),
            _ => None,
        };
        let mistake = failed(line.unwrap_or(self.block.head.span), failure);
        match (line, failure.kind()) {
            (None, FailureKind::Verdict(_)) => mistake.help(
                "a transaction must be accepted unless it says `expect failure` or `expect refused for RULE`",
            ),
            _ => mistake,
        }
    }
}

fn change_output(mut scenario: Scenario, line: &Line<'_>, scope: &Scope) -> Result<Scenario> {
    let index = scope.term(line, "index")?;
    let count = scenario.0.outputs.len();
    let output = scenario
        .0
        .outputs
        .get_mut(index.number::<usize>()?)
        .ok_or_else(|| {
            (index.span.mistake("there is no such output to change"))
                .help(format!("the transaction has {count}, numbered from 0"))
        })?;
    *output = Noted::here(changed(&output.value, line, scope)?);
    Ok(scenario)
}

fn change_given(scenario: Scenario, line: &Line<'_>, scope: &Scope) -> Result<Scenario> {
    let out_ref = scope.term(line, "output")?.out_ref()?;
    let mut result = Ok(());
    let scenario = scenario.edit_given(out_ref, |old| {
        changed(&old, line, scope).unwrap_or_else(|mistake| {
            result = Err(mistake);
            old
        })
    });
    result.map(|()| scenario)
}

fn changed(old: &Output, line: &Line<'_>, scope: &Scope) -> Result<Output> {
    let new = scope.changed_output(old.clone(), line)?;
    if new == *old && new.lovelace_stated == old.lovelace_stated {
        return Err(line.span.mistake("this leaves the output as it was"));
    }
    Ok(new)
}

fn change_redeemer(mut scenario: Scenario, line: &Line<'_>, scope: &Scope) -> Result<Scenario> {
    let (run, redeemer) = (
        scope.term(line, "run")?.run()?,
        scope.term(line, "redeemer")?,
    );
    let mut found = false;
    for stated in &mut scenario.0.runs {
        if run.matches(&stated.subject, stated.validator.hash()) {
            *stated = scope.script_use(stated.subject, &stated.validator, redeemer.clone())?;
            found = true;
        }
    }
    (found.then_some(scenario)).ok_or_else(|| line.get("run").span.mistake(run.not_found()))
}

fn without(scenario: Scenario, line: &Line<'_>, what: &Term) -> Result<Scenario> {
    Ok(if line.says("input") {
        scenario.without_input(what.out_ref()?)
    } else if line.says("reference") {
        scenario.without_reference_input(what.out_ref()?)
    } else if line.says("signer") {
        scenario.without_signer(what.key()?)
    } else if line.says("signature") {
        scenario.without_signature(what.key()?)
    } else if line.says("mint") {
        scenario.without_mint(what.asset()?)
    } else if line.says("withdrawal") {
        scenario.without_withdrawal(what.credential()?)
    } else {
        scenario.without_vote(what.action()?)
    })
}
