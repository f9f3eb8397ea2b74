//! Turning what a test does into the steps of a trace.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::value::RawValue;

use super::chain::write_chain;
use super::ledgers::Ledgers;
use super::results::rule_names;
use super::wire::{self, Action, Step, Wild};
use super::{Library, Role};
use crate::ledger::{Depth, Effects, Ledger};
use crate::outcome::{CallOutcome, Outcome, RunOutcome};
use crate::types::{Credential, OutRef, Params, ScriptHash, Slot};
use crate::validator::Validator;

/// Something that a test did to a ledger.
#[derive(Clone)]
pub(crate) enum Event {
    /// Nothing but the state itself.
    State,
    Advance(Slot),
    Transaction(Box<Submitted>),
    Call(Role, Box<CallOutcome>),
    Check(Role, Check),
}

#[derive(Clone)]
pub(crate) struct Submitted {
    pub(crate) name: Option<Arc<str>>,
    pub(crate) role: Role,
    pub(crate) outcome: Outcome,
    /// The bytes that were given, if the transaction was not completed here.
    pub(crate) finished: Option<Arc<[u8]>>,
    pub(crate) replacements: Vec<(ScriptHash, Validator)>,
    /// What it does to the ledger, if it is committed.
    pub(crate) effects: Option<Effects>,
}

/// What an assertion looked at.
#[derive(Clone, Copy)]
pub(crate) enum Check {
    Balance(Credential),
    Presence(OutRef),
}

/// A trace that is being recorded.
pub(crate) struct Writer {
    file: wire::File,
    library: Library,
    ledgers: Ledgers,
    /// The position of each set of parameters, by its JSON.
    parameters: HashMap<String, usize>,
    checks_something: bool,
}

impl Writer {
    pub(crate) fn new(test: String) -> Self {
        let file = wire::File {
            version: wire::VERSION,
            test,
            names: Default::default(),
            steps: Vec::new(),
            scripts: Default::default(),
            blueprints: Vec::new(),
            parameters: Vec::new(),
        };
        Self {
            file,
            library: Library::learning(),
            ledgers: Ledgers::default(),
            parameters: HashMap::new(),
            checks_something: false,
        }
    }

    pub(crate) fn test(&self) -> &str {
        &self.file.test
    }

    /// Adds an event that happened on `ledger`, after the steps that lead there.
    pub(crate) fn add(&mut self, ledger: &Ledger, event: &Event) {
        if let Event::Transaction(submitted) = event {
            let ran = submitted
                .outcome
                .runs()
                .iter()
                .filter_map(|run| run.validator.as_ref());
            let builds = submitted.replacements.iter().map(|(_, build)| build);
            ran.chain(builds)
                .for_each(|validator| self.library.add_validator(validator));
        }
        self.reach(ledger);
        let after = self.ledgers.replace_present(ledger.clone());
        let library = &mut self.library;
        let step = match event {
            Event::State => return,
            Event::Advance(slot) => {
                after.advance_to(*slot);
                return self.file.steps.push(Step::AdvanceToSlot(slot.0));
            }
            Event::Transaction(submitted) => {
                if let Some(effects) = &submitted.effects {
                    let tx = submitted.outcome.tx();
                    after.apply(tx, effects.clone());
                    library.labels.settle(&tx.id().0, submitted.name.as_deref());
                }
                Step::Transaction(Box::new(write_transaction(library, submitted)))
            }
            Event::Call(role, call) => Step::Call(Box::new(library.write_call(*role, call))),
            Event::Check(role, check) => {
                Step::CheckState(Box::new(write_check(library, *role, *check, ledger)))
            }
        };
        self.file.steps.push(step);
        self.checks_something = true;
    }

    /// The file's content, unless a replay would have nothing to check.
    pub(crate) fn render(&mut self) -> Option<Vec<u8>> {
        (self.file.scripts, self.file.blueprints) = self.library.tables();
        self.file.names = self.library.labels.table();
        self.checks_something.then(|| {
            let mut json = serde_json::to_vec_pretty(&self.file).expect("all keys are strings");
            json.push(b'\n');
            json
        })
    }

    fn reach(&mut self, ledger: &Ledger) {
        self.file
            .steps
            .extend(self.ledgers.approach(ledger).map(Step::SwitchLedger));
        let (mut state, params_differ) = match self
            .ledgers
            .present()
            .filter(|old| old.chain() == ledger.chain())
        {
            Some(old) => (
                self.library.write_changes(old, ledger),
                old.params() != ledger.params(),
            ),
            None => {
                let empty = Ledger::new(ledger.params().clone(), ledger.chain().clone());
                let chain = Some(write_chain(ledger.chain()));
                (
                    wire::State {
                        chain,
                        ..self.library.write_changes(&empty, ledger)
                    },
                    true,
                )
            }
        };
        state.parameters = params_differ.then(|| self.place_of(ledger.params()));
        if !state.is_empty() {
            self.file.steps.push(Step::SetState(Box::new(state)));
        }
    }

    fn place_of(&mut self, params: &Params) -> usize {
        *self
            .parameters
            .entry(params.to_json())
            .or_insert_with_key(|json| {
                let indented = json.trim().replace('\n', "\n    ");
                self.file
                    .parameters
                    .push(RawValue::from_string(indented).expect("parameters are written as JSON"));
                self.file.parameters.len() - 1
            })
    }
}

impl wire::State {
    fn is_empty(&self) -> bool {
        let Self {
            chain,
            parameters,
            slot,
            utxos,
            accounts,
            pools,
            dreps,
            committee,
            proposals,
            governance,
            pots,
        } = self;
        let entries = utxos.len()
            + accounts.len()
            + pools.len()
            + dreps.len()
            + committee.len()
            + proposals.len();
        entries == 0
            && chain.is_none()
            && parameters.is_none()
            && slot.is_none()
            && governance.is_none()
            && pots.is_none()
    }
}

fn write_transaction(library: &mut Library, submitted: &Submitted) -> wire::Transaction {
    let Submitted {
        name,
        role,
        outcome,
        finished,
        replacements,
        effects,
    } = submitted;
    let signed = outcome.tx.as_ref().map(|tx| tx.signed());
    let cbor = signed
        .as_ref()
        .map(|tx| tx.as_cbor())
        .or(finished.as_deref())
        .unwrap_or_default();
    let embedded = signed.iter().flat_map(|tx| {
        let outputs = tx
            .body()
            .outputs
            .iter()
            .filter_map(|sized| sized.output.script.as_ref());
        tx.witnesses().scripts.iter().chain(outputs)
    });
    let describe = |run: &RunOutcome| format!("{} with {}", run.pointer(), run.show_redeemer());
    let comment = outcome
        .runs()
        .iter()
        .map(describe)
        .collect::<Vec<_>>()
        .join("; ");
    wire::Transaction {
        name: name.as_deref().map(String::from),
        comment: Some(comment).filter(|comment| !comment.is_empty()),
        role: *role,
        action: match (outcome.depth, effects) {
            (Depth::Invoke, _) => Action::Invoke,
            (Depth::Run, None) if *role != Role::Expected => Action::Query,
            (Depth::Run, _) => Action::Submit,
        },
        cbor: library.split(cbor, embedded),
        acting_as: signed
            .iter()
            .flat_map(|tx| tx.impersonated())
            .map(|key| library.labels.write(key))
            .collect(),
        waive: rule_names(outcome.broken_rules(true)),
        replace: (replacements.iter())
            .filter_map(|(hash, build)| {
                Some((
                    library.labels.write(hash),
                    library.add(&build.script().ok()?),
                ))
            })
            .collect(),
        expect: library.write_outcome(outcome, cbor),
    }
}

fn write_check(library: &mut Library, role: Role, check: Check, ledger: &Ledger) -> wire::Check {
    let mut stored = wire::Check {
        role,
        utxos: Default::default(),
        balances: Default::default(),
        accounts: Default::default(),
    };
    match check {
        Check::Balance(owner) => {
            stored.balances.insert(
                library.labels.write_credential(owner),
                library.write_value(&ledger.balance(owner)),
            );
        }
        Check::Presence(out_ref) => {
            stored.utxos.insert(
                library.labels.write_out_ref(out_ref),
                ledger.utxo(out_ref).map(|_| Wild::Any),
            );
        }
    }
    stored
}
