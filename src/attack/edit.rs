//! The attacker, and the changes to a scenario that several variants share.

use std::fmt;
use std::sync::{Arc, LazyLock};

use super::fields::substituted;
use crate::context::Subject;
use crate::data::Data;
use crate::scenario::{RedeemerSource, Scenario};
use crate::types::{Asset, Key, OutRef, Output, TxId, Value, key, names, show_lovelace};
use crate::wording::grouped;

/// The key that signs and receives for the attacker. No datum names it.
pub fn attacker() -> &'static Key {
    static ATTACKER: LazyLock<Key> = LazyLock::new(|| key("(attacker)"));
    &ATTACKER
}

/// Where an added input sorts among the honest ones.
#[derive(Clone, Copy)]
pub(super) enum Place {
    First = 0,
    Last = 0xfe,
}

impl Place {
    /// A reference that sorts there, and that reports print as `name#index`.
    pub(super) fn out_ref(self, name: &str, index: u16) -> OutRef {
        let mut id = OutRef::named(name, index).tx_id.0;
        id[..16].fill(self as u8);
        names::register(&id, name);
        OutRef {
            tx_id: TxId(id),
            index,
        }
    }
}

/// A reference from another transaction that takes the place of `honest` in any order.
pub(super) fn look_alike(honest: OutRef) -> OutRef {
    let mut id = honest.tx_id.0;
    id[30] ^= 0x55;
    names::register(&id, "forged");
    OutRef {
        tx_id: TxId(id),
        ..honest
    }
}

pub(super) fn other_policy(asset: &Asset) -> Asset {
    Asset::foreign("counterfeit", &asset.name)
}

pub(super) fn other_name(asset: &Asset) -> Asset {
    let mut name = asset.name.as_bytes().to_vec();
    match name.last_mut() {
        Some(last) => *last = if *last == b'2' { b'3' } else { b'2' },
        None => name.push(b'2'),
    }
    Asset::new(asset.policy, name)
}

/// Ada or one token.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Unit {
    Ada,
    Token(Asset),
}

impl Unit {
    pub(super) fn all_in(value: &Value) -> impl Iterator<Item = Self> {
        std::iter::once(Self::Ada).chain(
            value
                .tokens
                .iter()
                .map(|(asset, _)| Self::Token(asset.clone())),
        )
    }

    pub(super) fn held(&self, value: &Value) -> i128 {
        match self {
            Self::Ada => value.lovelace.into(),
            Self::Token(asset) => value.tokens.quantity(asset),
        }
    }

    /// The output holding `amount` of this, as nearly as an output can.
    pub(super) fn set(&self, mut output: Output, amount: i128) -> Output {
        let amount = amount.clamp(0, u64::MAX.into());
        match self {
            Self::Ada => output.value.lovelace = amount as u64,
            Self::Token(asset) => output
                .value
                .tokens
                .add(asset, amount - self.held(&output.value)),
        }
        output
    }

    pub(super) fn show(&self, amount: i128) -> impl fmt::Display + use<> {
        match self {
            Self::Ada => show_lovelace(amount),
            Self::Token(asset) => format!("{} {asset:?}", grouped(amount)),
        }
    }
}

/// The output with all of its `old` tokens turned into `new` ones.
pub(super) fn swapped(mut output: Output, old: &Asset, new: &Asset) -> Output {
    let quantity = output.value.tokens.quantity(old);
    output.value.tokens.add(old, -quantity);
    output.value.tokens.add(new, quantity);
    output
}

/// The output with an edited datum, held as it was: inline or by hash.
pub(super) fn edit_datum(output: Output, edit: impl FnOnce(&Data) -> Data) -> Output {
    match output.datum_value().map(edit) {
        Some(datum) if output.preimage.is_some() => output.datum_by_hash(datum),
        Some(datum) => output.datum(datum),
        None => output,
    }
}

/// The output at the attacker's own address.
pub(super) fn stolen(mut output: Output) -> Output {
    output.address = attacker().into();
    output
}

impl Scenario {
    pub(super) fn edit_outputs(mut self, edit: impl Fn(Output) -> Output) -> Self {
        self.0
            .outputs
            .iter_mut()
            .for_each(|output| output.value = edit(output.value.clone()));
        self
    }

    pub(super) fn keep_outputs(mut self, keep: impl Fn(usize, &Output) -> bool) -> Self {
        let mut indices = 0..;
        self.0.outputs.retain(|output| {
            indices
                .next()
                .is_some_and(|index| keep(index, &output.value))
        });
        self
    }

    /// The attacker signs, and nobody else.
    pub(super) fn signed_by_the_attacker_alone(mut self) -> Self {
        self.0.signers = vec![attacker().hash()];
        self
    }

    pub(super) fn with_redeemer(mut self, subject: Subject, redeemer: &Data) -> Self {
        for run in self.0.runs.iter_mut().filter(|run| run.subject == subject) {
            run.redeemer = RedeemerSource::Fixed(redeemer.clone());
        }
        self
    }

    /// Has every redeemer say `new` where it said `old`.
    pub(super) fn claiming(mut self, old: &Data, new: &Data) -> Self {
        for run in &mut self.0.runs {
            run.redeemer = match run.redeemer.clone() {
                RedeemerSource::Fixed(data) => RedeemerSource::Fixed(substituted(&data, old, new)),
                RedeemerSource::FromLayout(make) => {
                    let (old, new) = (old.clone(), new.clone());
                    RedeemerSource::FromLayout(Arc::new(move |layout| {
                        substituted(&make(layout), &old, &new)
                    }))
                }
            };
        }
        self
    }

    /// Has every redeemer and new datum say `new` where it said `old`.
    pub(super) fn saying(self, old: &Data, new: &Data) -> Self {
        self.claiming(old, new)
            .edit_outputs(|output| edit_datum(output, |datum| substituted(datum, old, new)))
    }

    /// Spends `output` too, with the validator and redeemer of the input `like`, if it has them.
    pub(super) fn spending_like(mut self, like: OutRef, out_ref: OutRef, output: Output) -> Self {
        if let Some(mut run) = self
            .0
            .runs
            .iter()
            .find(|run| run.subject == Subject::Spend(like))
            .cloned()
        {
            run.subject = Subject::Spend(out_ref);
            self.0.runs.push(run);
        }
        self.input(output.given_at(out_ref))
    }

    /// Keeps the inputs, mints and withdrawals that `keep` picks, with their runs.
    pub(super) fn keep_items(mut self, keep: impl Fn(Subject) -> bool) -> Self {
        let parts = &mut *self.0;
        parts
            .inputs
            .retain(|input| keep(Subject::Spend(input.value.out_ref)));
        parts
            .mints
            .retain(|mint| keep(Subject::Mint(mint.value.0.policy)));
        parts
            .withdrawals
            .retain(|withdrawal| keep(Subject::Withdraw(withdrawal.value.0)));
        parts.runs.retain(|run| match run.subject {
            Subject::Spend(_) | Subject::Mint(_) | Subject::Withdraw(_) => keep(run.subject),
            _ => true,
        });
        self
    }

    /// Adds to the mint under a policy that already runs.
    pub(super) fn minting(mut self, asset: Asset, quantity: i128) -> Self {
        self.0
            .mints
            .push(crate::scenario::Noted::here((asset, quantity)));
        self
    }
}
