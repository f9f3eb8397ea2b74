//! Credentials, addresses, values and outputs as `PlutusLedgerApi` has them.

use crate::data::DataWriter;
use crate::types::{Address, Credential, Datum, Language, OutRef, Output, Stake, Tokens, TxId};

/// A constructor without fields.
pub(super) fn constant(out: &mut DataWriter, index: u64) {
    out.constr(index, |_| {});
}

pub(super) fn option<T>(
    out: &mut DataWriter,
    value: Option<T>,
    write: impl FnOnce(&mut DataWriter, T),
) {
    match value {
        Some(value) => out.constr(0, |out| write(out, value)),
        None => constant(out, 1),
    }
}

pub(super) fn hash(out: &mut DataWriter, hash: impl AsRef<[u8]>) {
    out.bytes(hash.as_ref());
}

pub(super) fn credential(out: &mut DataWriter, credential: &Credential) {
    let index = matches!(credential, Credential::Script(_)).into();
    out.constr(index, |out| out.bytes(credential.as_bytes()));
}

/// An account, which V1 and V2 wrap as a staking credential.
pub(super) fn account(out: &mut DataWriter, language: Language, owner: &Credential) {
    match language {
        Language::V1 | Language::V2 => stake(out, Stake::Credential(*owner)),
        Language::V3 => credential(out, owner),
    }
}

pub(super) fn stake(out: &mut DataWriter, stake: Stake) {
    match stake {
        Stake::Credential(owner) => out.constr(0, |out| credential(out, &owner)),
        Stake::Pointer {
            slot,
            transaction,
            certificate,
        } => out.constr(1, |out| {
            out.int(slot);
            out.int(transaction);
            out.int(certificate);
        }),
    }
}

/// # Panics
/// For a Byron address, which has no such form.
pub(super) fn address(out: &mut DataWriter, address: &Address) {
    let Some(payment) = address.payment() else {
        panic!("{address} is a Byron address, which cannot be Plutus Data");
    };
    out.constr(0, |out| {
        credential(out, &payment);
        option(out, address.stake(), stake);
    });
}

pub(super) fn tx_id(out: &mut DataWriter, language: Language, id: &TxId) {
    match language {
        Language::V1 | Language::V2 => out.constr(0, |out| hash(out, id)),
        Language::V3 => hash(out, id),
    }
}

pub(super) fn out_ref(out: &mut DataWriter, language: Language, out_ref: &OutRef) {
    out.constr(0, |out| {
        tx_id(out, language, &out_ref.tx_id);
        out.int(out_ref.index);
    });
}

/// A value, with an entry for ada if `lovelace` is given.
pub(super) fn value(out: &mut DataWriter, lovelace: Option<u64>, tokens: &Tokens) {
    out.map(usize::from(lovelace.is_some()) + tokens.by_policy().count());
    if let Some(lovelace) = lovelace {
        out.bytes(&[]);
        out.map(1);
        out.bytes(&[]);
        out.int(lovelace);
    }
    for assets in tokens.by_policy() {
        hash(out, assets[0].0.policy);
        out.map(assets.len());
        for (asset, quantity) in assets {
            out.bytes(asset.name.as_bytes());
            out.int(*quantity);
        }
    }
}

pub(super) fn output(out: &mut DataWriter, language: Language, output: &Output) {
    out.constr(0, |out| {
        address(out, &output.address);
        value(out, Some(output.value.lovelace), &output.value.tokens);
        match (language, &output.datum) {
            (Language::V1, Datum::Hash(datum)) => return option(out, Some(datum), hash),
            (Language::V1, _) => return constant(out, 1),
            (_, Datum::None) => constant(out, 0),
            (_, Datum::Hash(datum)) => out.constr(1, |out| hash(out, datum)),
            (_, Datum::Inline(datum)) => out.constr(2, |out| out.data(datum)),
        }
        option(
            out,
            output.script.as_ref().map(|script| script.hash()),
            hash,
        );
    });
}
