//! The Conway rules, a file for each family. The comments name the modules of `cardano-ledger`.
//!
//! A check that cannot be judged because something else is missing stays silent, where the node
//! would add a failure that only follows from the first.

/// Notes a violation of the rule unless the condition holds. Only then is the message built.
macro_rules! require {
    ($found:expr, $holds:expr, $rule:ident, $($message:tt)+) => {{
        let holds: bool = $holds;
        if !holds {
            refuse!($found, $rule, $($message)+);
        }
    }};
}

/// Notes a violation of the rule.
macro_rules! refuse {
    ($found:expr, $rule:ident, $($message:tt)+) => {
        $found.add($crate::ledger::Rule::$rule, format_args!($($message)+))
    };
}

mod accounts;
pub(super) mod balance;
pub(super) mod calls;
pub(super) mod certificates;
pub(super) mod collateral;
mod committee;
pub(super) mod datums;
mod dreps;
pub(super) mod fees;
pub(super) mod inputs;
pub(super) mod metadata;
pub(super) mod outputs;
mod pools;
mod proposals;
pub(super) mod scripts;
pub(super) mod signatures;
pub(super) mod validity;
mod votes;

use std::fmt;

use super::{Ledger, Rule, RuleSet, Violation};
use crate::tx::{Body, Transaction};
use crate::types::{NetworkId, Params};
use crate::wording::grouped;
use inputs::Inputs;

/// A transaction with the state that it is judged against.
pub(super) struct Case<'a> {
    pub(super) ledger: &'a Ledger,
    pub(super) params: &'a Params,
    pub(super) tx: &'a Transaction,
    pub(super) body: &'a Body,
    pub(super) inputs: Inputs<'a>,
}

impl<'a> Case<'a> {
    pub(super) fn new(ledger: &'a Ledger, tx: &'a Transaction) -> Self {
        Self {
            ledger,
            params: ledger.params(),
            tx,
            body: tx.body(),
            inputs: Inputs::resolve(ledger, tx.body()),
        }
    }

    fn protocol(&self) -> u32 {
        self.params.protocol_version.major
    }

    /// Governance is restricted in the first Conway version.
    fn is_bootstrap(&self) -> bool {
        self.protocol() == 9
    }

    fn check_network(
        &self,
        found: &mut Findings,
        rule: Rule,
        stated: Option<NetworkId>,
        what: fmt::Arguments<'_>,
    ) {
        let ours = self.ledger.chain().network();
        if let Some(stated) = stated.filter(|stated| *stated != ours) {
            let message = format_args!("{what} is for {stated:?}, but this chain is {ours:?}");
            found.add(rule, message);
        }
    }
}

/// The violations found so far.
pub(super) struct Findings {
    waived: RuleSet,
    protocol: u32,
    pub(super) violations: Vec<Violation>,
}

impl Findings {
    pub(super) fn new(waived: RuleSet, params: &Params) -> Self {
        Self {
            waived,
            protocol: params.protocol_version.major,
            violations: Vec::new(),
        }
    }

    #[cold]
    pub(super) fn add(&mut self, rule: Rule, message: fmt::Arguments<'_>) {
        let (protocol, predicate) = (self.protocol, rule.predicate_at(self.protocol));
        let message = if predicate == rule.predicate() {
            message.to_string()
        } else {
            format!("{message} (protocol version {protocol} calls this {predicate})")
        };
        self.violations.push(Violation {
            rule,
            message,
            waived: self.waived.contains(rule) && rule.can_be_waived(),
        });
    }

    pub(super) fn refuses(&self) -> bool {
        self.violations.iter().any(|violation| !violation.waived)
    }
}

/// Exact lovelace, so that two amounts in one message can be compared digit by digit.
fn lovelace(amount: impl fmt::Display) -> String {
    format!("{} lovelace", grouped(amount))
}
