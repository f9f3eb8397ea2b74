//! The names that a file has declared so far, and the values of expressions.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::Zero;

use super::expression::{Expression, Syntax};
use super::mistake::{Result, Span, one_of, short};
use super::term::{Amount, Committed, Field, Meaning, Term, Unit};
use crate::attack::Attack;
use crate::complete::sponsor;
use crate::data::Data;
use crate::ledger::Rule;
use crate::scenario::Run;
use crate::types::{
    Address, Asset, Credential, OutRef, Output, Purpose, ScriptHash, Time, Tokens, TxId, names,
};
use crate::validator::{Blueprint, Validator};

const UNITS: &[(&str, Unit, u64)] = &[
    ("ada", Unit::Lovelace, 1_000_000),
    ("lovelace", Unit::Lovelace, 1),
    ("ms", Unit::Milliseconds, 1),
    ("s", Unit::Milliseconds, 1_000),
    ("min", Unit::Milliseconds, 60_000),
    ("h", Unit::Milliseconds, 3_600_000),
    ("day", Unit::Milliseconds, 86_400_000),
    ("days", Unit::Milliseconds, 86_400_000),
];

const BUILT_IN_NAMES: [&str; 3] = ["default", "now", "sponsor"];

#[derive(Default)]
pub(super) struct Scope {
    names: BTreeMap<String, Term>,
    pub(super) blueprints: Vec<Blueprint>,
    pub(super) scripts: BTreeMap<ScriptHash, Validator>,
    /// Every output that the file has given or made, spent or not.
    pub(super) outputs: BTreeMap<OutRef, Output>,
    /// Who pays unless a transaction says; without one, the sponsor.
    pub(super) default_account: Option<Term>,
    pub(super) now: Time,
}

impl<'s> Expression<'s> {
    pub(super) fn name(&self) -> Result<&'s str> {
        match self.word() {
            Some(name) if BUILT_IN_NAMES.contains(&name) => Err(self
                .span
                .mistake(format!("`{name}` is built in"))
                .help("pick another name")),
            Some(name) => Ok(name),
            None => Err(self
                .span
                .mistake("expected a name of letters, digits and `_`")),
        }
    }

    pub(super) fn attack(&self) -> Result<Attack> {
        // A name with hyphens reads as a difference of words.
        let words = match &self.syntax {
            Syntax::Sum(parts) => parts
                .iter()
                .map(|(_, part)| part.word().unwrap_or("?"))
                .collect(),
            _ => vec![self.word().unwrap_or("?")],
        };
        let name = words.join("-");
        short(&name).parse().map_err(|_| {
            let names = || Attack::ALL.iter().map(|attack| attack.name());
            (self.span.mistake("there is no such attack"))
                .help("write the name that its finding has, such as `add-dust`")
                .suggest(&name, names())
        })
    }

    pub(super) fn rule(&self) -> Result<Rule> {
        let name = self.word().unwrap_or_default();
        name.parse().map_err(|error| self.span.mistake(error))
    }
}

impl Scope {
    pub(super) fn declare(&mut self, name: &Expression<'_>, meaning: Meaning) -> Result<()> {
        self.bind(name, Term::new(name.span, meaning)?)
    }

    pub(super) fn bind(&mut self, name: &Expression<'_>, term: Term) -> Result<()> {
        let text = name.name()?;
        if self.names.contains_key(text) {
            let problem = format!("`{}` is already declared", short(text));
            return Err(name.span.mistake(problem).help("pick another name"));
        }
        self.names.insert(text.into(), term);
        Ok(())
    }

    /// Names an output. The name may move on from an earlier one, as a contract's state does.
    pub(super) fn name_output(&mut self, name: &Expression<'_>, out_ref: OutRef) -> Result<()> {
        let text = name.name()?;
        if self
            .names
            .get(text)
            .is_some_and(|old| old.out_ref().is_ok())
        {
            self.names.remove(text);
        }
        self.declare(name, Meaning::Output(out_ref))
    }

    pub(super) fn lookup(&self, span: Span, name: &str) -> Result<Term> {
        match (name, self.names.get(name), &self.default_account) {
            (_, Some(term), _) | ("default", _, Some(term)) => Ok(term.at(span)),
            ("default" | "sponsor", ..) => Term::new(span, Meaning::Account(sponsor().clone())),
            ("now", ..) => Term::new(
                span,
                Meaning::amount(self.now.as_millis(), Unit::Milliseconds),
            ),
            _ => {
                let name = short(name);
                Err(span
                    .mistake(format!("`{name}` is not declared"))
                    .help(format!(
                        "declare it above, as with `account {name}`; text goes in quotes"
                    ))
                    .suggest(
                        name,
                        self.names.keys().map(String::as_str).chain(BUILT_IN_NAMES),
                    ))
            }
        }
    }

    /// The file's script with this credential.
    pub(super) fn script_of(&self, credential: Option<Credential>) -> Option<&Validator> {
        self.scripts.get(&credential?.script()?)
    }

    pub(super) fn evaluate(&self, expression: &Expression<'_>) -> Result<Term> {
        let span = expression.span;
        let each = |items: &[Expression<'_>]| -> Result<Vec<Term>> {
            items.iter().map(|item| self.evaluate(item)).collect()
        };
        let meaning = match &expression.syntax {
            Syntax::Word(name)
                if name.starts_with(char::is_uppercase) && !self.names.contains_key(*name) =>
            {
                Meaning::Positional(name.to_string(), Vec::new())
            }
            Syntax::Word(name) => return self.lookup(span, name),
            Syntax::Number(digits, unit) => self.number(span, digits, unit.as_deref())?,
            Syntax::Text(text) => Meaning::Text(text.clone()),
            Syntax::Bytes(bytes) => Meaning::Bytes(bytes.clone()),
            Syntax::Member(both) => self.member(&both[0], &both[1])?,
            Syntax::Index(base, index) => Meaning::Output(self.index(span, base, *index)?),
            Syntax::Sum(parts) => Meaning::Amount(self.sum(parts)?),
            Syntax::List(items) => Meaning::List(each(items)?),
            Syntax::Tuple(items) => Meaning::Tuple(each(items)?),
            Syntax::Map(entries) => {
                let entry =
                    |[key, value]: &[_; 2]| Ok([self.evaluate(key)?, self.evaluate(value)?]);
                Meaning::Map(entries.iter().map(entry).collect::<Result<_>>()?)
            }
            Syntax::Call(name, arguments) => call(span, name, each(arguments)?)?,
            Syntax::Record(name, fields) => self.record(name, fields)?,
            Syntax::Constr(index, fields) => Meaning::Constr(*index, each(fields)?),
        };
        Term::new(span, meaning)
    }

    fn number(&self, span: Span, digits: &str, unit: Option<&Expression<'_>>) -> Result<Meaning> {
        let digits = digits.replace('_', "");
        let (whole, fraction) = digits.split_once('.').unwrap_or((&digits, ""));
        let scaled = |scale: u64| {
            let number: BigInt = [whole, fraction].concat().parse().expect("it is digits");
            let (number, rest) =
                (number * scale).div_rem(&BigInt::from(10).pow(fraction.len() as u32));
            let inexact = || span.mistake("this is not a whole number of the smallest unit");
            rest.is_zero().then_some(number).ok_or_else(inexact)
        };
        let Some(unit) = unit else {
            return Ok(Meaning::amount(scaled(1)?, Unit::Plain));
        };
        if let Some(&(_, unit, scale)) = UNITS.iter().find(|(name, ..)| unit.word() == Some(name)) {
            return Ok(Meaning::amount(scaled(scale)?, unit));
        }
        if let Some(word) = unit.word().filter(|word| !self.names.contains_key(*word)) {
            let units = || UNITS.iter().map(|(name, ..)| *name);
            return Err((unit
                .span
                .mistake(format!("`{}` is neither a unit nor a token", short(word))))
            .help(format!("a unit is {}", one_of(units())))
            .suggest(word, units().chain(self.names.keys().map(String::as_str))));
        }
        let quantity = (i128::try_from(scaled(1)?).ok())
            .filter(|quantity| (1..=u64::MAX.into()).contains(&quantity.unsigned_abs()))
            .ok_or_else(|| {
                (span.mistake("a quantity of tokens is not zero, and fits in 64 bits"))
                    .help("to check that there are none, write `assert OWNER holds no TOKEN`")
            })?;
        let tokens = Tokens::from_iter([(self.evaluate(unit)?.asset()?.clone(), quantity)]);
        Ok(Meaning::Amount(Amount {
            unit: Unit::Tokens,
            tokens,
            ..Amount::default()
        }))
    }

    fn sum(&self, parts: &[(bool, Expression<'_>)]) -> Result<Amount> {
        let mut total = Amount::default();
        for (position, (subtracted, part)) in parts.iter().enumerate() {
            let term = self.evaluate(part)?;
            let Meaning::Amount(amount) = &*term.meaning else {
                return Err(term.is_not("a number, an amount or a time"));
            };
            total.unit = match (total.unit, amount.unit) {
                (sum, part) if position == 0 || sum == part => part,
                (Unit::Lovelace, Unit::Tokens) | (Unit::Tokens, Unit::Lovelace) => Unit::Lovelace,
                (Unit::Plain, _) => {
                    return Err(term.is_not("a number with no unit, like the one before"));
                }
                (Unit::Milliseconds, _) => return Err(term.is_not("a time such as `1 ms`")),
                _ => return Err(term.is_not("an amount such as `1 lovelace`")),
            };
            let sign = if *subtracted { -1 } else { 1 };
            total.number += &amount.number * sign;
            for (asset, quantity) in amount.tokens.iter() {
                total.tokens.add(asset, quantity.saturating_mul(sign));
            }
        }
        Ok(total)
    }

    fn member(&self, base: &Expression<'_>, member: &Expression<'_>) -> Result<Meaning> {
        let base = self.evaluate(base)?;
        let name = match &member.syntax {
            Syntax::Text(text) => text.as_bytes(),
            Syntax::Bytes(bytes) => bytes,
            _ => {
                let word = member.word().unwrap_or_default();
                let spelt = |purpose: &&Purpose| {
                    purpose.to_string() == word
                        || (**purpose, word) == (Purpose::Certify, "publish")
                };
                let purpose = Purpose::ALL.iter().find(spelt).ok_or_else(|| {
                    (member
                        .span
                        .mistake("expected a token's name or a purpose such as `spend`"))
                    .help(format!(
                        "a token's name goes in quotes: `\"{}\"`",
                        short(word)
                    ))
                })?;
                return Ok(Meaning::Run(Run::of(base.script()?, *purpose)));
            }
        };
        let policy = match &*base.meaning {
            Meaning::Script(validator) => validator.hash(),
            Meaning::Policy(hash) => *hash,
            Meaning::Bytes(bytes) if let Some(hash) = ScriptHash::from_slice(bytes) => hash,
            _ => return Err(base.is_not("a script or a policy")),
        };
        Ok(Meaning::Asset(Asset::new(policy, name)))
    }

    fn index(&self, span: Span, base: &Expression<'_>, index: u16) -> Result<OutRef> {
        let base = self.evaluate(base)?;
        let made = |tx_id| {
            let out_ref = OutRef { tx_id, index };
            let absent =
                || span.mistake(format!("{} has no output {index}", names::label(&tx_id.0)));
            self.outputs
                .get(&out_ref)
                .map(|_| out_ref)
                .ok_or_else(absent)
        };
        match &*base.meaning {
            Meaning::Output(OutRef { tx_id, .. }) => Ok(OutRef {
                tx_id: *tx_id,
                index,
            }),
            Meaning::Account(key) => {
                made(OutRef::named(&format!("{}'s wallet", key.name()), 0).tx_id)
            }
            Meaning::Transaction(_) => match committed(&base)? {
                Committed { id, proposals, .. } if usize::from(index) < proposals => {
                    Ok(OutRef { tx_id: id, index })
                }
                Committed { id, .. } => made(id),
            },
            Meaning::Bytes(bytes) if let Some(tx_id) = TxId::from_slice(bytes) => {
                Ok(OutRef { tx_id, index })
            }
            _ => Err(base.is_not("a transaction, a given or an account")),
        }
    }

    fn record(
        &self,
        name: &str,
        written: &[(Option<(Span, &str)>, Expression<'_>)],
    ) -> Result<Meaning> {
        let (mut fields, mut inherited) = (BTreeMap::new(), Vec::new());
        for (label, value) in written {
            let value = self.evaluate(value)?;
            match (*label, &*value.meaning) {
                (Some((span, name)), _) => {
                    let field = Field {
                        span,
                        name: name.into(),
                        value,
                    };
                    if fields.insert(field.name.clone(), field).is_some() {
                        return Err(span.mistake("this field is written twice"));
                    }
                }
                (None, Meaning::Record(base, all)) if base == name && inherited.is_empty() => {
                    inherited.clone_from(all);
                }
                (None, _) => {
                    return Err(
                        value.is_not(format_args!("one `{} {{ .. }}` to start from", short(name)))
                    );
                }
            }
        }
        for field in inherited {
            fields.entry(field.name.clone()).or_insert(field);
        }
        Ok(Meaning::Record(name.into(), fields.into_values().collect()))
    }
}

fn committed(term: &Term) -> Result<Committed> {
    match *term.meaning {
        Meaning::Transaction(committed) => committed.ok_or_else(|| {
            term.span
                .mistake("this transaction is not on the ledger: it failed, or was only invoked")
        }),
        _ => Err(term.is_not("a transaction")),
    }
}

/// A built-in function, or else a constructor.
fn call(span: Span, name: &str, arguments: Vec<Term>) -> Result<Meaning> {
    Ok(match (name, &arguments[..]) {
        ("malformed", [inner]) => Meaning::Malformed(inner.clone()),
        ("fee", [tx]) => Meaning::amount(committed(tx)?.fee, Unit::Lovelace),
        ("input_index" | "reference_index", [input]) => Meaning::Position {
            input: input.out_ref()?,
            reference: name == "reference_index",
        },
        ("cbor", [bytes]) => match &*bytes.meaning {
            Meaning::Bytes(cbor) => {
                Meaning::Raw(Data::from_cbor(cbor).map_err(|error| bytes.span.mistake(error))?)
            }
            _ => return Err(bytes.is_not("bytes such as `#d87980`")),
        },
        ("address", [owner]) => Meaning::Address(match &*owner.meaning {
            Meaning::Text(text) => text
                .parse::<Address>()
                .map_err(|error| owner.span.mistake(error))?,
            _ => owner.address()?,
        }),
        ("address", [owner, stake]) => {
            Meaning::Address(owner.address()?.staked(stake.credential()?))
        }
        ("malformed" | "fee" | "input_index" | "reference_index" | "cbor" | "address", _) => {
            return Err(span.mistake(format!("`{name}(..)` takes one value")));
        }
        _ => Meaning::Positional(name.into(), arguments),
    })
}
