//! Certificates (`Cardano.Ledger.Conway.TxCert`).

use super::common::{
    check_anchor, read_anchor, read_credential, read_credential_hash, read_deposit, read_key_hash,
    settle_deposit, write_anchor, write_credential,
};
use super::pool::{read_pool, settle_pool, write_pool};
use crate::tx::{Certificate, DRep, Delegatee};
use crate::types::cbor::{Decoded, Reader, Sink};
use crate::types::{Credential, Epoch};

/// How many fields each kind of certificate has.
const FIELDS: [u64; 19] = [1, 1, 2, 9, 2, 3, 1, 2, 2, 2, 3, 3, 3, 4, 2, 2, 3, 2, 2];

pub(super) fn read(input: &mut Reader<'_>) -> Decoded<Certificate> {
    input.variant("certificate", &FIELDS, |input, kind| match kind {
        3 => Ok(Certificate::RegisterPool(Box::new(read_pool(input)?))),
        4 => Ok(Certificate::RetirePool {
            pool: read_key_hash(input)?,
            epoch: Epoch(input.u64()?),
        }),
        5 | 6 => Err(input.error("Conway has no genesis or MIR certificates")),
        _ => read_with_credential(input, kind),
    })
}

fn read_with_credential(input: &mut Reader<'_>, kind: u8) -> Decoded<Certificate> {
    let credential = read_credential(input)?;
    Ok(match kind {
        0 | 7 => Certificate::Register {
            credential,
            deposit: (kind == 7).then(|| read_deposit(input)).transpose()?,
        },
        1 | 8 => Certificate::Unregister {
            credential,
            refund: (kind == 8).then(|| read_deposit(input)).transpose()?,
        },
        2 | 9 | 10 => Certificate::Delegate {
            credential,
            to: read_delegatee(input, kind)?,
        },
        11..=13 => Certificate::RegisterAndDelegate {
            credential,
            to: read_delegatee(input, kind)?,
            deposit: read_deposit(input)?,
        },
        14 => Certificate::AuthorizeCommitteeHot {
            cold: credential,
            hot: read_credential(input)?,
        },
        15 => Certificate::ResignCommittee {
            cold: credential,
            anchor: input.nullable(read_anchor)?,
        },
        16 => Certificate::RegisterDRep {
            credential,
            deposit: read_deposit(input)?,
            anchor: input.nullable(read_anchor)?,
        },
        17 => Certificate::UnregisterDRep {
            credential,
            refund: read_deposit(input)?,
        },
        _ => Certificate::UpdateDRep {
            credential,
            anchor: input.nullable(read_anchor)?,
        },
    })
}

fn read_delegatee(input: &mut Reader<'_>, kind: u8) -> Decoded<Delegatee> {
    Ok(match kind {
        2 | 11 => Delegatee::Pool(read_key_hash(input)?),
        9 | 12 => Delegatee::DRep(read_drep(input)?),
        _ => Delegatee::Both(read_key_hash(input)?, read_drep(input)?),
    })
}

fn read_drep(input: &mut Reader<'_>) -> Decoded<DRep> {
    input.variant("DRep", &[1, 1, 0, 0], |input, kind| match kind {
        2 => Ok(DRep::Abstain),
        3 => Ok(DRep::NoConfidence),
        _ => read_credential_hash(input, kind).map(DRep::Credential),
    })
}

pub(super) fn settle(certificate: &mut Certificate) -> Decoded<()> {
    use Certificate as C;
    let (deposit, anchor) = match certificate {
        C::RegisterPool(pool) => return settle_pool(pool),
        C::Register { deposit, .. }
        | C::Unregister {
            refund: deposit, ..
        } => (deposit.as_mut(), None),
        C::RegisterAndDelegate { deposit, .. }
        | C::UnregisterDRep {
            refund: deposit, ..
        } => (Some(deposit), None),
        C::RegisterDRep {
            deposit, anchor, ..
        } => (Some(deposit), anchor.as_ref()),
        C::ResignCommittee { anchor, .. } | C::UpdateDRep { anchor, .. } => (None, anchor.as_ref()),
        C::Delegate { .. } | C::RetirePool { .. } | C::AuthorizeCommitteeHot { .. } => (None, None),
    };
    deposit.into_iter().for_each(settle_deposit);
    anchor.map_or(Ok(()), check_anchor)
}

pub(super) fn write(out: &mut Vec<u8>, certificate: &Certificate) {
    use Certificate as C;
    let begin = |out: &mut Vec<u8>, kind: u8| out.variant(kind, FIELDS[usize::from(kind)] as usize);
    let begin_with = |out: &mut Vec<u8>, kind, credential: &Credential| {
        begin(out, kind);
        write_credential(out, credential);
    };
    match certificate {
        C::Register {
            credential,
            deposit: None,
        } => begin_with(out, 0, credential),
        C::Unregister {
            credential,
            refund: None,
        } => begin_with(out, 1, credential),
        C::Register {
            credential,
            deposit: Some(deposit),
        } => {
            begin_with(out, 7, credential);
            out.uint(deposit.lovelace());
        }
        C::Unregister {
            credential,
            refund: Some(refund),
        } => {
            begin_with(out, 8, credential);
            out.uint(refund.lovelace());
        }
        C::Delegate { credential, to } => {
            begin_with(out, delegation_kind(to, [2, 9, 10]), credential);
            write_delegatee(out, to);
        }
        C::RegisterAndDelegate {
            credential,
            to,
            deposit,
        } => {
            begin_with(out, delegation_kind(to, [11, 12, 13]), credential);
            write_delegatee(out, to);
            out.uint(deposit.lovelace());
        }
        C::RegisterPool(pool) => {
            begin(out, 3);
            write_pool(out, pool);
        }
        C::RetirePool { pool, epoch } => {
            begin(out, 4);
            out.bytes(&pool.0);
            out.uint(epoch.0);
        }
        C::AuthorizeCommitteeHot { cold, hot } => {
            begin_with(out, 14, cold);
            write_credential(out, hot);
        }
        C::ResignCommittee { cold, anchor } => {
            begin_with(out, 15, cold);
            out.nullable(anchor.as_ref(), write_anchor);
        }
        C::RegisterDRep {
            credential,
            deposit,
            anchor,
        } => {
            begin_with(out, 16, credential);
            out.uint(deposit.lovelace());
            out.nullable(anchor.as_ref(), write_anchor);
        }
        C::UnregisterDRep { credential, refund } => {
            begin_with(out, 17, credential);
            out.uint(refund.lovelace());
        }
        C::UpdateDRep { credential, anchor } => {
            begin_with(out, 18, credential);
            out.nullable(anchor.as_ref(), write_anchor);
        }
    }
}

fn delegation_kind(to: &Delegatee, [pool, drep, both]: [u8; 3]) -> u8 {
    match to {
        Delegatee::Pool(_) => pool,
        Delegatee::DRep(_) => drep,
        Delegatee::Both(..) => both,
    }
}

fn write_delegatee(out: &mut Vec<u8>, to: &Delegatee) {
    if let Some(pool) = to.pool() {
        out.bytes(&pool.0);
    }
    match to.drep() {
        Some(DRep::Credential(credential)) => write_credential(out, &credential),
        Some(DRep::Abstain) => out.variant(2, 0),
        Some(DRep::NoConfidence) => out.variant(3, 0),
        None => {}
    }
}
