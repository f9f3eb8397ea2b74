//! Setting up, moving and checking the environment's state.

use std::panic::Location;
use std::time::Duration;

use super::TestEnvironment;
use crate::complete::{SetupError, enter_given, imply_state_for};
use crate::ledger::{Depth, Fact, Ledger, Rule};
use crate::outcome::{Failure, FailureKind};
use crate::scenario::{Caller, Scenario};
use crate::trace::{Check, Event, Role};
use crate::tx::Transaction;
use crate::types::{
    Credential, Epoch, Key, OutRef, Output, Params, ScriptHash, Slot, Time, Utxo, Value, key,
};
use crate::validator::AsValidator;

impl TestEnvironment {
    /// The ledger: outputs, balances, accounts, pools, DReps, the committee and proposals.
    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    /// The ledger, to set any of its state directly.
    pub fn ledger_mut(&mut self) -> &mut Ledger {
        &mut self.ledger
    }

    /// The key called `name`, with one more output that holds `funds`.
    #[track_caller]
    pub fn wallet(&mut self, name: &str, funds: impl Into<Value>) -> Key {
        let owner = key(name);
        let first = OutRef::named(&format!("{name}'s wallet"), 0);
        let is_used = |index| {
            let out_ref = OutRef { index, ..first };
            self.ledger.utxo(out_ref).is_some() || self.ledger.history.knows(Fact::Utxo(out_ref))
        };
        // Indices are used in order, so the first free one is found a bit at a time.
        let bits = (0..u16::BITS).rev().map(|bit| 1 << bit);
        let index = bits.fold(0, |used, bit| {
            if is_used(used + bit - 1) {
                used + bit
            } else {
                used
            }
        });
        if is_used(index) {
            self.setup_error(format!(
                "the wallet {name:?} has been funded 65,536 times; use `give` for more"
            ));
        }
        let out_ref = OutRef { index, ..first };
        self.give(Output::to(&owner).value(funds).given_at(out_ref));
        owner
    }

    /// Puts a given on the ledger now, where a scenario would on first use.
    ///
    /// # Panics
    /// If a different output is already there, or this one has been spent.
    #[track_caller]
    pub fn give(&mut self, given: impl Into<Utxo>) {
        let Utxo { out_ref, output } = given.into();
        if let Err(error) = enter_given(&mut self.ledger, out_ref, &output, Location::caller()) {
            self.session.fail(None, error.into());
        }
        if self.ledger.utxo(out_ref).is_none() {
            self.setup_error(format!(
                "{out_ref:?} has been spent and cannot be given again; give it another name"
            ));
        }
    }

    /// Publishes a reference script in a sponsored transaction. Scenarios use it by taking the
    /// returned output as a [`reference_input`](Scenario::reference_input).
    ///
    /// # Panics
    /// If the ledger refuses, as it does for a script that is too big.
    #[track_caller]
    pub fn deploy(&mut self, validator: &impl AsValidator) -> Utxo {
        let validator = validator.validator();
        let script = match validator.script() {
            Ok(script) => script,
            Err(error) => self.setup_error(error.to_string()),
        };
        let name = format!("deploy {}", validator.name());
        let scenario =
            Scenario::named(&name).output(Output::to(key("(deployer)")).reference_script(script));
        // It is set-up, so it neither fixes the clock nor counts as the test's judgement.
        let clock_is_set = self.ledger.history.clock_is_set;
        let outcome = match self.judged(&scenario, Depth::Run) {
            Ok(tried) => self.commit(&scenario, tried),
            Err(failure) => self.session.fail(Some(&name), failure),
        };
        self.ledger.history.clock_is_set = clock_is_set;
        outcome.output(0)
    }

    /// Lets every transaction in this environment break `rule`. Reports still show the violation.
    ///
    /// # Panics
    /// If nothing can be judged without the rule.
    #[track_caller]
    pub fn waive(&mut self, rule: Rule) {
        if !rule.can_be_waived() {
            self.setup_error(format!(
                "Rule::{rule} cannot be waived: nothing can be judged without it"
            ));
        }
        self.waivers.insert(rule);
    }

    /// Changes the protocol parameters at once.
    pub fn edit_params(&mut self, edit: impl FnOnce(&mut Params)) {
        let mut params = self.ledger.params().clone();
        edit(&mut params);
        self.ledger.set_params(params);
    }

    /// Sets or removes the constitution's guardrail, so that no scenario implies another.
    pub fn set_guardrail(&mut self, script: impl Into<Option<ScriptHash>>) {
        self.ledger.set_guardrail(script);
    }

    /// Labels this run of a property, whose report gives each label's share of the runs.
    pub fn label(&self, label: &str) {
        self.session
            .listeners
            .iter()
            .for_each(|listener| listener.label(label));
    }

    /// Puts on the ledger the accounts, pools, DReps and governance state that a finished
    /// transaction needs, as a scenario implies its own, and gives what was added.
    pub fn assume_state_for(&mut self, tx: &Transaction) -> Vec<Fact> {
        imply_state_for(&mut self.ledger, tx)
    }

    /// When the current slot started.
    pub fn now(&self) -> Time {
        self.ledger.now()
    }

    /// Moves the clock to the slot that `time` falls in, letting epochs pass on the way.
    ///
    /// # Panics
    /// If that is in the past.
    #[track_caller]
    pub fn advance_to(&mut self, time: Time) {
        match self.ledger.chain().slot_at(time) {
            Some(slot) => self.advance_to_slot(slot),
            None => self.setup_error(format!("no slot of the chain holds {time}")),
        }
    }

    /// Moves the clock forward.
    ///
    /// # Panics
    /// If that ends between two slots: the rest would be lost, and short waits would never add up.
    #[track_caller]
    pub fn advance(&mut self, duration: Duration) {
        let (time, chain) = (self.now() + duration, self.ledger.chain());
        if let Some(slot) = chain.slot_at(time)
            && chain.time_of(slot) != time
        {
            self.setup_error(format!(
                "a wait of {duration:?} ends inside {slot}, and the clock moves by whole slots"
            ));
        }
        self.advance_to(time);
    }

    /// Moves the clock forward by slots.
    #[track_caller]
    pub fn advance_slots(&mut self, slots: u64) {
        self.advance_to_slot(Slot(self.ledger.slot().0.saturating_add(slots)));
    }

    /// Moves the clock to the start of the epoch that is `epochs` after the current one.
    #[track_caller]
    pub fn advance_epochs(&mut self, epochs: u64) {
        let epoch = Epoch(self.ledger.epoch().0.saturating_add(epochs));
        self.advance_to_slot(
            self.ledger
                .chain()
                .first_slot(epoch)
                .max(self.ledger.slot()),
        );
    }

    /// Moves the clock to `slot`, letting epochs pass on the way.
    ///
    /// # Panics
    /// If that is in the past.
    #[track_caller]
    pub fn advance_to_slot(&mut self, slot: Slot) {
        if slot < self.ledger.slot() {
            let (now, then) = (self.now(), self.ledger.chain().time_of(slot));
            self.setup_error(format!(
                "the clock stands at {now} and cannot go back to {then}"
            ));
        }
        self.record(&self.ledger, || Event::Advance(slot));
        self.ledger.advance_to(slot);
    }

    /// Checks everything in the outputs that `owner` can spend.
    ///
    /// # Panics
    /// With a report, if it is not exactly `expected`.
    #[track_caller]
    pub fn assert_balance(&self, owner: impl Into<Credential>, expected: impl Into<Value>) {
        let (owner, expected) = (owner.into(), expected.into());
        let found = self.ledger.balance(owner);
        self.assert_state(Check::Balance(owner), found == expected, || {
            let difference = found.clone() - expected.clone();
            (
                format!("{owner:?} to hold {expected:?}"),
                format!("{found:?}, a difference of {difference:?}"),
            )
        });
    }

    /// Checks that an output is on the ledger.
    ///
    /// # Panics
    /// With a report, if it is not.
    #[track_caller]
    pub fn assert_unspent(&self, out_ref: impl Into<OutRef>) {
        let out_ref = out_ref.into();
        self.assert_state(
            Check::Presence(out_ref),
            self.ledger.utxo(out_ref).is_some(),
            || {
                (
                    format!("{out_ref:?} to be unspent"),
                    "no such output on the ledger".into(),
                )
            },
        );
    }

    /// Checks that an output was on the ledger and is gone.
    ///
    /// # Panics
    /// With a report, if it is still on the ledger or never was.
    #[track_caller]
    pub fn assert_spent(&self, out_ref: impl Into<OutRef>) {
        let out_ref = out_ref.into();
        self.assert_state(
            Check::Presence(out_ref),
            self.ledger.history.knows(Fact::Utxo(out_ref)) && self.ledger.utxo(out_ref).is_none(),
            || {
                let found = self.ledger.utxo(out_ref);
                (
                    format!("{out_ref:?} to have been spent"),
                    found.map_or("it was never on the ledger".into(), |output| {
                        format!("it still holds {output:?}")
                    }),
                )
            },
        );
    }

    #[track_caller]
    fn assert_state(
        &self,
        check: Check,
        holds: bool,
        expected_and_got: impl FnOnce() -> (String, String),
    ) {
        self.record(&self.ledger, || {
            Event::Check(Role::expected_if(holds), check)
        });
        self.session.note_judgement();
        if !holds {
            let (expected, got) = expected_and_got();
            self.session
                .fail(None, Failure::new(FailureKind::State, expected, got));
        }
    }

    #[track_caller]
    pub(crate) fn setup_error(&self, problem: String) -> ! {
        self.setup_error_at(Location::caller(), problem)
    }

    #[track_caller]
    pub(crate) fn setup_error_at(&self, at: Caller, problem: String) -> ! {
        self.session
            .fail_at(at, None, SetupError::new(at, problem).into())
    }
}
