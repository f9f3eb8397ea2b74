//! Running a file's steps in order, in one environment.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::time::Duration;

use super::directive::{self, Variables};
use super::expression::Syntax;
use super::file::{Block, File, Step};
use super::grammar::{Part, Statement};
use super::line::Line;
use super::log;
use super::mistake::{Mistake, Result, Span};
use super::plan::Plan;
use super::scope::Scope;
use super::term::{Committed, Meaning};
use super::wording::failed;
use crate::attack::Audit;
use crate::complete::sponsor;
use crate::env::{Raised, TestEnvironment};
use crate::ledger::{Depth, Fact};
use crate::machine::Evaluator;
use crate::outcome::Outcome;
use crate::tx::ActionId;
use crate::types::{Asset, Credential, Key, OutRef, key, names};

pub(super) struct Story<'a> {
    folder: &'a Path,
    env: TestEnvironment,
    scope: Scope,
    /// The named transactions, for `like`.
    plans: BTreeMap<&'a str, Plan<'a>>,
    transactions: usize,
    evaluator: Evaluator,
    /// The givens of each owner. They wait for their first use, so that a `but` can change them.
    waiting: BTreeMap<Option<Credential>, Vec<(Span, OutRef)>>,
    variables: Variables,
    /// The outcome of every `tx` and `but` so far.
    pub(super) outcomes: Vec<Outcome>,
    /// What the attacks on each transaction found, by its name.
    pub(super) audits: Vec<(String, Audit)>,
    /// The whole log, if anything needs it.
    pub(super) log: Option<String>,
}

/// Gives the failure with which the environment ends a test as that of the line at `span`.
fn caught<T>(span: Span, step: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(step)).unwrap_or_else(|payload| {
        match payload.downcast::<Raised>() {
            Ok(raised) => Err(failed(span, &raised.failure)),
            Err(other) => Err(*other
                .downcast::<Mistake>()
                .unwrap_or_else(|other| resume_unwind(other))),
        }
    })
}

/// Keys are cached, and so would not name themselves again for this file.
fn named(key: Key) -> Key {
    names::register(&key.hash().0, key.name());
    key
}

impl<'a> Story<'a> {
    pub(super) fn new(folder: &'a Path, evaluator: Evaluator, keep_log: bool) -> Self {
        named(sponsor().clone());
        let mut env = TestEnvironment::new();
        env.set_evaluator(evaluator);
        Self {
            folder,
            env,
            evaluator,
            scope: Scope::default(),
            plans: BTreeMap::new(),
            transactions: 0,
            waiting: BTreeMap::new(),
            variables: Variables::new(),
            outcomes: Vec::new(),
            audits: Vec::new(),
            log: keep_log.then(String::new),
        }
    }

    pub(super) fn run(&mut self, file: &'a File<'a>) -> Result<()> {
        if file.golden.is_some() || !file.directives.is_empty() {
            self.log = Some(String::new());
        }
        for (position, step) in file.steps.iter().enumerate() {
            match step {
                Step::Statement(Statement::Network, line) if position > 0 => {
                    return Err(line
                        .span
                        .mistake("`network` comes before every line but `version`"));
                }
                Step::Statement(statement, line) => {
                    caught(line.span, || self.state(*statement, line))?
                }
                Step::Transaction(block, variants) => {
                    caught(block.head.span, || self.transact(block, variants))?
                }
            }
            self.scope.now = self.env.now();
        }
        let log = self.log.as_deref().unwrap_or_default();
        directive::check(&file.directives, log, &self.scope, &mut self.variables)
    }

    fn state(&mut self, statement: Statement, line: &Line<'_>) -> Result<()> {
        let Self { env, scope, .. } = self;
        match statement {
            Statement::Version | Statement::Golden | Statement::WholeLog => {}
            Statement::Blueprint => scope.load_blueprint(self.folder, line)?,
            Statement::Network => {
                *env = match (line.says("mainnet"), line.says("preprod")) {
                    (true, _) => TestEnvironment::mainnet(),
                    (_, true) => TestEnvironment::preprod(),
                    _ => TestEnvironment::preview(),
                };
                env.set_evaluator(self.evaluator);
            }
            Statement::Account => self.open_accounts(line)?,
            Statement::DefaultAccount => {
                self.open_accounts(line)?;
                let account = self.scope.term(line, "name")?;
                if self.scope.default_account.replace(account).is_some() {
                    return Err(line.span.mistake("the file already has a default account"));
                }
            }
            Statement::Script => scope.declare_script(line)?,
            Statement::NativeScript => scope.declare_native_script(env.ledger().chain(), line)?,
            Statement::Policy => line.all("name").try_for_each(|name| {
                scope.declare(
                    name,
                    Meaning::Policy(Asset::foreign(name.name()?, "").policy),
                )
            })?,
            Statement::Action => line.all("name").try_for_each(|name| {
                scope.declare(name, Meaning::Action(ActionId::named(name.name()?)))
            })?,
            Statement::Let => scope.bind(line.get("name"), scope.term(line, "value")?)?,
            Statement::Given => {
                let (name, output) = (line.get("name"), scope.new_output(line)?);
                let out_ref = OutRef::named(name.name()?, 0);
                scope.declare(name, Meaning::Output(out_ref))?;
                self.waiting
                    .entry(output.address.payment())
                    .or_default()
                    .push((line.span, out_ref));
                scope.outputs.insert(out_ref, output);
            }
            Statement::Deploy => {
                named(key("(deployer)"));
                let deployed = env.deploy(scope.term(line, "script")?.script()?);
                scope.name_output(line.get("name"), deployed.out_ref)?;
                scope.outputs.insert(deployed.out_ref, deployed.output);
            }
            Statement::Rewards => {
                let owner = scope.term(line, "owner")?.credential()?;
                env.ledger_mut()
                    .set_rewards(owner, scope.term(line, "amount")?.lovelace()?);
            }
            Statement::AlwaysWaive => {
                line.all("rule")
                    .try_for_each(|rule| rule.rule().map(|rule| env.waive(rule)))?;
            }
            Statement::WaitUntil => env.advance_to(scope.term(line, "time")?.time()?),
            Statement::WaitCount if line.says("slot") || line.says("slots") => {
                env.advance_slots(scope.term(line, "count")?.number()?);
            }
            Statement::WaitCount => env.advance_epochs(scope.term(line, "count")?.number()?),
            Statement::Wait => env.advance(Duration::from_millis(
                scope.term(line, "time")?.milliseconds()?,
            )),
            Statement::Assert => self.assert(line)?,
        }
        Ok(())
    }

    fn open_accounts(&mut self, line: &Line<'_>) -> Result<()> {
        let funds = self.scope.optional(line, "amount")?;
        for name in line.all("name") {
            let owner = named(key(name.name()?));
            self.scope.declare(name, Meaning::Account(owner.clone()))?;
            let Some(funds) = &funds else { continue };
            let (value, true) = funds.value()? else {
                return Err(funds
                    .span
                    .mistake("a wallet needs ada too")
                    .help("add `+ 5 ada`"));
            };
            self.env.wallet(owner.name(), value);
            let held = self.env.ledger().utxos_of(&owner).into_iter();
            self.scope
                .outputs
                .extend(held.map(|utxo| (utxo.out_ref, utxo.output)));
        }
        Ok(())
    }

    fn assert(&mut self, line: &Line<'_>) -> Result<()> {
        let Self { env, scope, .. } = self;
        for givens in std::mem::take(&mut self.waiting).values() {
            give(env, scope, givens)?;
        }
        if line.says("spent") {
            env.assert_spent(scope.term(line, "output")?.out_ref()?);
            return Ok(());
        } else if line.says("unspent") {
            env.assert_unspent(scope.term(line, "output")?.out_ref()?);
            return Ok(());
        }
        let owner = scope.term(line, "owner")?.credential()?;
        let held = env.ledger().balance(owner);
        let mut expected = held.clone();
        let mut set = |asset, quantity: i128| {
            expected
                .tokens
                .add(asset, quantity - held.tokens.quantity(asset))
        };
        let (absent, stated) = (
            scope.optional(line, "token")?,
            scope.optional(line, "amount")?,
        );
        if let Some(token) = &absent {
            set(token.asset()?, 0);
        }
        if let Some((value, has_ada)) = &stated.map(|amount| amount.value()).transpose()? {
            value
                .tokens
                .iter()
                .for_each(|(asset, quantity)| set(asset, quantity));
            if !line.says("among") {
                expected = value.clone();
            } else if *has_ada {
                expected.lovelace = value.lovelace;
            }
        }
        env.assert_balance(owner, expected);
        Ok(())
    }

    fn transact(&mut self, block: &'a Block<'a>, variants: &'a [Block<'a>]) -> Result<()> {
        self.transactions += 1;
        let name = title(block)?.map_or_else(|| format!("tx {}", self.transactions), String::from);
        let plan = Plan::transaction(&name, block, &self.scope, &self.plans)?;
        let funds = self.waiting.remove(&plan.payer()).unwrap_or_default();
        give(&mut self.env, &self.scope, &funds)?;
        let before = (!variants.is_empty()).then(|| self.env.clone());
        let outcome = self.judge(&name, block, &plan)?;
        for (position, (block, before)) in variants.iter().zip(before.iter().cycle()).enumerate() {
            let name = match title(block)? {
                Some(title) => format!("{name}, but {title}"),
                None => format!("{name}, but {}", position + 1),
            };
            let variant = plan.variant(&name, block, &self.scope)?;
            let after = std::mem::replace(&mut self.env, before.clone());
            if let Some(funds) = self.waiting.get(&variant.payer()) {
                give(&mut self.env, &self.scope, funds)?;
            }
            self.judge(&name, block, &variant)?;
            self.env = after;
        }
        let committed = self.take_outputs(&plan, &outcome)?;
        if let Some(name) = block
            .head
            .optional("name")
            .filter(|name| name.word().is_some())
        {
            self.scope.declare(name, Meaning::Transaction(committed))?;
            self.plans.insert(name.name()?, plan);
        }
        Ok(())
    }

    /// Runs a transaction, and holds it to the block's expectations and directives.
    fn judge(&mut self, name: &str, block: &Block<'_>, plan: &Plan<'_>) -> Result<Outcome> {
        let before = block.has(Part::Attack).then(|| self.env.clone());
        let outcome = self
            .env
            .check(&plan.scenario, plan.depth)
            .map_err(|failure| {
                // A failed test reports its units too.
                let tried = self.env.try_out(&plan.scenario, plan.depth);
                self.outcomes.extend(tried.map(|tried| tried.outcome));
                plan.blame(&failure)
            })?;
        self.outcomes.push(outcome.clone());
        if let Some(before) = before {
            self.audits.push((name.into(), plan.attack(&before)?));
        }
        self.note(name, block, &outcome).map(|()| outcome)
    }

    /// Logs an outcome, and holds it to the block's directives.
    fn note(&mut self, name: &str, block: &Block<'_>, outcome: &Outcome) -> Result<()> {
        if self.log.is_none() && block.directives.is_empty() {
            return Ok(());
        }
        let entry = log::entry(name, outcome, &self.scope);
        if let Some(log) = &mut self.log {
            *log += if log.is_empty() { "" } else { "\n" };
            *log += &entry;
        }
        directive::check(&block.directives, &entry, &self.scope, &mut self.variables)
    }

    /// Lets later lines refer to what a committed transaction made.
    fn take_outputs(&mut self, plan: &Plan<'_>, outcome: &Outcome) -> Result<Option<Committed>> {
        if plan.depth != Depth::Run || !outcome.is_accepted() {
            return Ok(None);
        }
        let body = outcome.tx().body();
        for index in 0..body.outputs.len() {
            let made = outcome.output(index);
            if let Some(Some(name)) = plan.output_names.get(index) {
                self.scope.name_output(name, made.out_ref)?;
            }
            self.scope.outputs.insert(made.out_ref, made.output);
        }
        Ok(Some(Committed {
            id: outcome.tx().id(),
            fee: body.fee,
            proposals: body.proposals.len(),
        }))
    }
}

/// Puts on the ledger the givens that no transaction has brought there.
fn give(env: &mut TestEnvironment, scope: &Scope, givens: &[(Span, OutRef)]) -> Result<()> {
    for &(line, out_ref) in givens {
        if env.ledger().utxo(out_ref).is_none() && !env.ledger.history.knows(Fact::Utxo(out_ref)) {
            caught(line, || {
                env.give(scope.outputs[&out_ref].clone().given_at(out_ref));
                Ok(())
            })?;
        }
    }
    Ok(())
}

fn title<'b>(block: &'b Block<'_>) -> Result<Option<&'b str>> {
    let title = block.head.optional("name").map(|name| match &name.syntax {
        Syntax::Text(text) if !text.contains(char::is_control) => Ok(text.as_str()),
        _ => name.name(),
    });
    title.transpose()
}
