//! An operand in words: the place that it came from, or how it was computed.

use super::origin::constructor_of;
use super::typed::{MOST_CHARACTERS, Type};
use super::{Inspection, Names, Operand, Origin, Path, Root, TxField};
use crate::data::Data;
use crate::machine::Builtin::{self, *};
use crate::machine::{Value, View};
use crate::types::names;
use crate::wording::{grouped, shortened, start_of};

/// How deep an expression is written out.
const DEPTH: u8 = 5;
/// The terms of a sum, or items of a list, that are written out.
const MOST_TERMS: usize = 4;

/// Words for the checks and operands of one run.
#[derive(Clone, Copy)]
pub(crate) struct Words<'w, 'a> {
    pub(super) run: &'w Inspection<'a>,
    pub(super) names: &'w Names,
}

impl<'w, 'a> Words<'w, 'a> {
    pub(crate) fn new(run: &'w Inspection<'a>, names: &'w Names) -> Self {
        Self { run, names }
    }

    /// Such as `datum.price`, `datum.price + 1` or, for a constant, its value.
    pub(crate) fn operand(&self, operand: Operand<'a>) -> String {
        (self.name(operand, &Type::Unknown)).unwrap_or_else(|| show(operand.value, &Type::Unknown))
    }

    /// The operand's name, unless it is only a constant.
    pub(super) fn name(&self, operand: Operand<'a>, of_type: &Type) -> Option<String> {
        let written = || self.expression(operand, of_type, DEPTH);
        (self.run.origins.varies(operand.origin))
            .then(|| written().unwrap_or_else(|| self.summary(operand)))
    }

    /// The places that went into an expression which is too large to write out.
    fn summary(&self, operand: Operand<'a>) -> String {
        let origins = &self.run.origins;
        let mut leaves = origins.leaves(operand);
        leaves.retain(|leaf| !matches!(origins[leaf.origin], Origin::Rest { .. }));
        leaves.sort_by_cached_key(|&leaf| std::cmp::Reverse(self.rank(leaf)));
        let mut places = Vec::new();
        for path in leaves.iter().filter_map(|leaf| origins.path(leaf.origin)) {
            let place = self.names.path(&path);
            if places.len() == MOST_TERMS && !places.contains(&place) {
                places.push("…".into());
                break;
            } else if !places.contains(&place) {
                places.push(place);
            }
        }
        match places.is_empty() {
            true => "<computed>".into(),
            false => format!("<computed from {}>", places.join(", ")),
        }
    }

    /// The type of the place that it came from.
    pub(super) fn type_of(&self, operand: Operand<'a>) -> Type {
        let path = self.run.origins.path(operand.origin);
        path.map(|path| self.names.typed(&path).1)
            .unwrap_or_default()
    }

    /// Authors write what the transaction offers on the left, and what it is held to on the right.
    pub(super) fn rank(&self, operand: Operand<'a>) -> u8 {
        let origins = &self.run.origins;
        let rank = |leaf: &Operand<'a>| match origins.path(leaf.origin) {
            None if leaf.route.is_some() && !origins.varies(operand.origin) => 7,
            None => 0,
            Some(path) => self.rank_of(&path),
        };
        if self.total(operand).is_some() && !origins.varies(operand.origin) {
            return 7;
        }
        origins.leaves(operand).iter().map(rank).max().unwrap_or(0)
    }

    pub(super) fn rank_of(&self, path: &Path) -> u8 {
        match path.root {
            Root::Tx => match self.names.tx_field(path) {
                Some(TxField::ReferenceInputs) => 5,
                Some(TxField::Inputs) => 6,
                _ => 8,
            },
            Root::Redeemer | Root::Argument(_) => 4,
            Root::Datum => 3,
            Root::Purpose | Root::Context => 2,
            Root::Parameter(_) => 1,
        }
    }

    /// Nothing, if it is too deep or too long.
    fn expression(&self, operand: Operand<'a>, of_type: &Type, depth: u8) -> Option<String> {
        let origins = &self.run.origins;
        if !origins.varies(operand.origin) {
            return Some(show(operand.value, of_type));
        }
        let depth = depth.checked_sub(1)?;
        let whole = |of| self.expression(self.whole(of), &Type::Unknown, depth);
        let text = match origins[operand.origin] {
            Origin::Tag(of) => format!("the constructor of {}", whole(of)?),
            Origin::Rest { of, .. } if self.names.hides_positions => format!("{}[_..]", whole(of)?),
            Origin::Rest { of, skipped, .. } => format!("{}[{skipped}..]", whole(of)?),
            _ if let Some(path) = origins.path(operand.origin) => {
                return Some(self.names.path(&path));
            }
            Origin::Part { of, index } => format!("{}[{index}]", whole(of)?),
            Origin::Computed {
                builtin,
                ref operands,
                ..
            } => self.computed(operand, builtin, operands, of_type, depth)?,
            _ => show(operand.value, of_type),
        };
        (text.len() <= MOST_CHARACTERS).then_some(text)
    }

    fn computed(
        &self,
        whole: Operand<'a>,
        builtin: Builtin,
        operands: &[Operand<'a>],
        of_type: &Type,
        depth: u8,
    ) -> Option<String> {
        let plain = |operand| self.expression(operand, &Type::Unknown, depth);
        let bracketed = |operand: Operand<'a>, from: u8| match self.run.origins[operand.origin] {
            Origin::Computed { builtin, .. }
                if self.run.origins.varies(operand.origin)
                    && operator(builtin).is_some_and(|(_, binds)| binds < from) =>
            {
                Some(format!("({})", plain(operand)?))
            }
            _ => plain(operand),
        };
        Some(match (builtin, operands) {
            (AddInteger, _) => self.sum(whole, depth)?,
            (SubtractInteger, &[zero, right]) if self.is_zero(zero) => {
                format!("-{}", bracketed(right, 2)?)
            }
            (_, &[left, right]) if let Some((sign, binds)) = operator(builtin) => {
                format!(
                    "{} {sign} {}",
                    bracketed(left, binds)?,
                    bracketed(right, binds + 1)?
                )
            }
            (LengthOfByteString | LengthOfArray, &[of]) => format!("length of {}", plain(of)?),
            (MkCons, &[first, _]) if matches!(first.value.view(), View::Pair(..)) => {
                format!("{{{}}}", self.items(whole, of_type, None, depth)?)
            }
            (MkCons, _) => format!("[{}]", self.items(whole, of_type, None, depth)?),
            (MkPairData, &[key, value]) => format!("{}: {}", plain(key)?, plain(value)?),
            (ConstrData, &[_, fields])
                if let Some(index) = constructor_of(self.run.origins.value(whole.origin)) =>
            {
                let fields = self.items(fields, of_type, Some(index), depth)?;
                match of_type.constructor_name(index) {
                    Some(name) => format!("{name}({fields})"),
                    None => format!("Constr {index} [{fields}]"),
                }
            }
            _ => {
                let operands: Option<Vec<_>> = operands.iter().map(|&each| plain(each)).collect();
                format!("{builtin}({})", operands?.join(", "))
            }
        })
    }

    fn is_zero(&self, operand: Operand<'a>) -> bool {
        !self.run.origins.varies(operand.origin) && matches!(operand.value.view(), View::Int(0))
    }

    /// A fold makes a sum as deep as it is long, so its terms are written in a row.
    fn sum(&self, sum: Operand<'a>, depth: u8) -> Option<String> {
        let (mut terms, mut waiting) = (Vec::new(), vec![sum]);
        let origins = &self.run.origins;
        for _ in 0..4096 {
            let Some(next) = waiting.pop() else { break };
            match origins.operands_of(next.origin, AddInteger) {
                Some(parts) if origins.varies(next.origin) => waiting.extend(parts.iter().rev()),
                _ if self.is_zero(next) => {}
                _ => terms.push(next),
            }
        }
        // Optimisers turn `x - 5` into `-5 + x`.
        terms.sort_by_key(|term| !origins.varies(term.origin));
        let mut text = self.expression(*terms.first()?, &Type::Unknown, depth)?;
        for &term in terms.iter().take(MOST_TERMS).skip(1) {
            let term = self.expression(term, &Type::Unknown, depth)?;
            text += &match term.strip_prefix('-') {
                Some(magnitude) => format!(" - {magnitude}"),
                None => format!(" + {term}"),
            };
        }
        if terms.len() > MOST_TERMS || !waiting.is_empty() {
            text += " + …";
        }
        Some(text)
    }

    fn items(
        &self,
        mut list: Operand<'a>,
        of_type: &Type,
        constructor: Option<u64>,
        depth: u8,
    ) -> Option<String> {
        let origins = &self.run.origins;
        let mut shown = Vec::new();
        while !matches!(list.value.view(), View::List(items) if items.is_empty()) {
            let parts = origins.operands_of(origins.as_built(list).origin, MkCons);
            let Some(&[head, tail]) = parts.filter(|_| shown.len() < MOST_TERMS) else {
                shown.push("…".into());
                break;
            };
            shown.push(self.expression(head, &of_type.child(constructor, shown.len()).1, depth)?);
            list = tail;
        }
        Some(shown.join(", "))
    }
}

/// The sign, and how tightly it binds.
fn operator(builtin: Builtin) -> Option<(&'static str, u8)> {
    Some(match builtin {
        AddInteger => ("+", 1),
        SubtractInteger => ("-", 1),
        AppendByteString | AppendString => ("++", 1),
        MultiplyInteger => ("*", 2),
        DivideInteger | QuotientInteger => ("/", 2),
        ModInteger | RemainderInteger => ("%", 2),
        _ => return None,
    })
}

/// A value, briefly.
pub(super) fn show(value: Value<'_>, of_type: &Type) -> String {
    let owned = |items: crate::machine::List<'_>| {
        items
            .iter()
            .take(64)
            .map(Value::to_owned_data)
            .collect::<Option<Vec<_>>>()
    };
    let entries = |items: crate::machine::List<'_>| {
        let entry = |item: Value<'_>| match item.view() {
            View::Pair(key, value) => key.to_owned_data().zip(value.to_owned_data()),
            _ => None,
        };
        let entries: Option<Vec<_>> = items.iter().take(64).map(entry).collect();
        entries.filter(|entries| !entries.is_empty())
    };
    match value.view() {
        View::Int(number) => grouped(number),
        View::BigInt(number) if number.bits() <= 256 => grouped(number),
        View::BigInt(number) => format!("an integer of {} bits", number.bits()),
        View::Bytes(bytes) => names::show_named_bytes(bytes),
        View::Text(text) => shortened(
            &format!("{:?}", start_of(text, MOST_CHARACTERS)),
            MOST_CHARACTERS,
        ),
        View::Bool(flag) => if flag { "True" } else { "False" }.into(),
        View::Unit => "()".into(),
        View::List(items) if let Some(entries) = entries(items) => {
            of_type.show(&Data::map(entries))
        }
        View::List(items) if let Some(items) = owned(items) => of_type.show(&Data::list(items)),
        View::Data(_) if let Some(data) = value.to_owned_data() => of_type.show(&data),
        _ => "…".into(),
    }
}
