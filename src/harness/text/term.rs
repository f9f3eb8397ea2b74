//! Values with their names looked up, and what a line can take them as.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::Zero;

use super::expression::MOST_NESTING;
use super::mistake::{Mistake, Result, Span};
use crate::data::Data;
use crate::scenario::Run;
use crate::tx::ActionId;
use crate::types::{
    Address, Asset, Credential, Key, KeyHash, OutRef, ScriptHash, Time, Tokens, TxId, Value,
};
use crate::validator::Validator;

/// The most bytes, roughly, in one value. Each `let` could double it.
const MOST_SIZE: usize = 1 << 20;

#[derive(Clone, Debug)]
pub(super) struct Term {
    pub(super) span: Span,
    pub(super) meaning: Arc<Meaning>,
    size: usize,
    depth: usize,
}

#[derive(Debug)]
pub(super) enum Meaning {
    Amount(Amount),
    Text(String),
    Bytes(Vec<u8>),
    Account(Key),
    Script(Validator),
    Policy(ScriptHash),
    Address(Address),
    Asset(Asset),
    Output(OutRef),
    Action(ActionId),
    Run(Run),
    /// What the ledger has of it, if it was committed.
    Transaction(Option<Committed>),
    /// Where an input, or a reference input, ends up in the transaction.
    Position {
        input: OutRef,
        reference: bool,
    },
    List(Vec<Term>),
    Tuple(Vec<Term>),
    Map(Vec<[Term; 2]>),
    Positional(String, Vec<Term>),
    Record(String, Vec<Field>),
    Constr(u64, Vec<Term>),
    Raw(Data),
    Malformed(Term),
}

#[derive(Clone, Debug)]
pub(super) struct Field {
    pub(super) span: Span,
    pub(super) name: String,
    pub(super) value: Term,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Committed {
    pub(super) id: TxId,
    pub(super) fee: u64,
    pub(super) proposals: usize,
}

/// A number. As data, money is in lovelace and time in milliseconds.
#[derive(Clone, Debug, Default)]
pub(super) struct Amount {
    pub(super) number: BigInt,
    pub(super) unit: Unit,
    pub(super) tokens: Tokens,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Unit {
    #[default]
    Plain,
    /// Money that says how much ada it has.
    Lovelace,
    /// Tokens, with the ada left open.
    Tokens,
    Milliseconds,
}

impl Meaning {
    pub(super) fn amount(number: impl Into<BigInt>, unit: Unit) -> Self {
        Self::Amount(Amount {
            number: number.into(),
            unit,
            tokens: Tokens::default(),
        })
    }
}

impl Term {
    pub(super) fn new(span: Span, meaning: Meaning) -> Result<Self> {
        let (mut size, mut depth) = (32, 0);
        let mut add = |child: &Self| {
            size += child.size;
            depth = depth.max(child.depth + 1);
        };
        match &meaning {
            Meaning::List(items)
            | Meaning::Tuple(items)
            | Meaning::Positional(_, items)
            | Meaning::Constr(_, items) => items.iter().for_each(add),
            Meaning::Map(entries) => entries.iter().flatten().for_each(add),
            Meaning::Record(_, fields) => fields.iter().for_each(|field| add(&field.value)),
            Meaning::Malformed(inner) => add(inner),
            Meaning::Text(text) => size += text.len(),
            Meaning::Bytes(bytes) => size += bytes.len(),
            Meaning::Raw(data) => size += data.as_cbor().len(),
            Meaning::Amount(amount) => {
                size += amount.number.bits() as usize / 8 + 64 * amount.tokens.iter().len();
            }
            _ => {}
        }
        if size > MOST_SIZE || depth > MOST_NESTING {
            return Err(span.mistake(format!(
                "a value may be about 1 MiB in size and nest {MOST_NESTING} deep at most"
            )));
        }
        Ok(Self {
            span,
            meaning: Arc::new(meaning),
            size,
            depth,
        })
    }

    /// The same value, written at `span`.
    pub(super) fn at(&self, span: Span) -> Self {
        Self {
            span,
            ..self.clone()
        }
    }

    pub(super) fn is_not(&self, expected: impl std::fmt::Display) -> Mistake {
        let found = match &*self.meaning {
            Meaning::Amount(amount) => match amount.unit {
                Unit::Plain => "a number with no unit",
                Unit::Lovelace if amount.tokens.is_empty() => "an amount of ada",
                Unit::Lovelace | Unit::Tokens => "an amount with tokens",
                Unit::Milliseconds => "a time",
            },
            Meaning::Text(_) => "text",
            Meaning::Bytes(_) => "bytes",
            Meaning::Account(_) => "an account",
            Meaning::Script(_) => "a script",
            Meaning::Policy(_) => "a policy with no script",
            Meaning::Address(_) => "an address",
            Meaning::Asset(_) => "a token with no quantity",
            Meaning::Output(_) => "an output",
            Meaning::Action(_) => "a governance action",
            Meaning::Run(_) => "a script's purpose",
            Meaning::Transaction(_) => "a transaction",
            Meaning::Position { .. } => "a position",
            Meaning::List(_) => "a list",
            Meaning::Tuple(_) => "a tuple",
            Meaning::Map(_) => "a map",
            Meaning::Positional(..) | Meaning::Record(..) | Meaning::Constr(..) => "a constructor",
            Meaning::Raw(_) | Meaning::Malformed(_) => "raw data",
        };
        self.span
            .mistake(format!("expected {expected}, found {found}"))
    }

    /// The number, if it has no tokens and this unit. Zero needs none.
    fn in_unit<T: for<'a> TryFrom<&'a BigInt>>(&self, unit: Unit, expected: &str) -> Result<T> {
        match &*self.meaning {
            Meaning::Amount(amount)
                if amount.tokens.is_empty()
                    && (amount.unit == unit
                        || amount.unit == Unit::Plain && amount.number.is_zero()) =>
            {
                T::try_from(&amount.number).map_err(|_| self.out_of_range())
            }
            _ => Err(self.is_not(expected)),
        }
    }

    fn out_of_range(&self) -> Mistake {
        self.span.mistake("this is negative or too large")
    }

    pub(super) fn number<T: for<'a> TryFrom<&'a BigInt>>(&self) -> Result<T> {
        self.in_unit(Unit::Plain, "a number")
    }

    pub(super) fn lovelace(&self) -> Result<u64> {
        self.in_unit(
            Unit::Lovelace,
            "an amount such as `5 ada` or `5_000_000 lovelace`",
        )
    }

    pub(super) fn milliseconds(&self) -> Result<u64> {
        self.in_unit(
            Unit::Milliseconds,
            "a time such as `90 s`, `10 min` or `1500 ms`",
        )
    }

    pub(super) fn time(&self) -> Result<Time> {
        Ok(Time::from_millis(self.milliseconds()?.into()))
    }

    /// What an output holds, and whether that says how much ada.
    pub(super) fn value(&self) -> Result<(Value, bool)> {
        match &*self.meaning {
            Meaning::Amount(Amount {
                number,
                unit: unit @ (Unit::Lovelace | Unit::Tokens),
                tokens,
            }) => {
                let lovelace = u64::try_from(number).map_err(|_| self.out_of_range())?;
                if tokens
                    .iter()
                    .any(|(_, quantity)| u64::try_from(quantity).is_err())
                {
                    return Err(self.out_of_range());
                }
                Ok((
                    Value {
                        lovelace,
                        tokens: tokens.clone(),
                    },
                    *unit == Unit::Lovelace,
                ))
            }
            _ => Ok((self.lovelace()?.into(), true)),
        }
    }

    pub(super) fn text(&self) -> Result<&str> {
        match &*self.meaning {
            Meaning::Text(text) => Ok(text),
            _ => Err(self.is_not("text in quotes")),
        }
    }

    pub(super) fn key(&self) -> Result<KeyHash> {
        match &*self.meaning {
            Meaning::Account(key) => Ok(key.hash()),
            Meaning::Bytes(bytes) if let Some(hash) = KeyHash::from_slice(bytes) => Ok(hash),
            _ => Err(self.is_not("an account")),
        }
    }

    pub(super) fn credential(&self) -> Result<Credential> {
        match &*self.meaning {
            Meaning::Account(key) => Ok(key.into()),
            Meaning::Script(validator) => Ok(validator.credential()),
            Meaning::Address(address) if let Some(payment) = address.payment() => Ok(payment),
            _ => Err(self.is_not("an account or a script")),
        }
    }

    pub(super) fn address(&self) -> Result<Address> {
        match &*self.meaning {
            Meaning::Address(address) => Ok(address.clone()),
            _ => self.credential().map(Address::from),
        }
    }

    pub(super) fn script(&self) -> Result<&Validator> {
        match &*self.meaning {
            Meaning::Script(validator) => Ok(validator),
            _ => Err(self.is_not("a script")),
        }
    }

    pub(super) fn asset(&self) -> Result<&Asset> {
        match &*self.meaning {
            Meaning::Asset(asset) => Ok(asset),
            _ => Err(self.is_not("a unit, or a token such as `ticket.\"TICKET\"`")),
        }
    }

    pub(super) fn out_ref(&self) -> Result<OutRef> {
        match &*self.meaning {
            Meaning::Output(out_ref) => Ok(*out_ref),
            Meaning::Account(_) | Meaning::Transaction(_) => Err(self
                .is_not("an output")
                .help("add `#0` for its first output")),
            _ => Err(self.is_not("an output")),
        }
    }

    pub(super) fn action(&self) -> Result<ActionId> {
        match *self.meaning {
            Meaning::Action(action) => Ok(action),
            Meaning::Output(OutRef { tx_id, index }) => Ok(ActionId { tx_id, index }),
            _ => Err(self.is_not("a governance action")),
        }
    }

    pub(super) fn run(&self) -> Result<Run> {
        match &*self.meaning {
            Meaning::Output(out_ref) => Ok((*out_ref).into()),
            Meaning::Script(validator) => Ok(validator.into()),
            Meaning::Run(run) => Ok(run.clone()),
            _ => Err(self.is_not("a spent output, a script, or a purpose such as `market.spend`")),
        }
    }
}
