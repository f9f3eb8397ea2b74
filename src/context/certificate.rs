//! Certificates as V1 and V2 see them (`DCert`), and as V3 does (`TxCert`).

use super::write::{account, constant, credential, hash, option};
use crate::data::DataWriter;
use crate::tx::{Certificate, DRep, Delegatee, Deposit};
use crate::types::{Credential, Language};

/// Whether V1 and V2 have no form for it.
pub(super) fn is_new_in_conway(certificate: &Certificate) -> bool {
    !matches!(
        certificate,
        Certificate::Register { .. }
            | Certificate::Unregister { .. }
            | Certificate::Delegate {
                to: Delegatee::Pool(_),
                ..
            }
            | Certificate::RegisterPool(_)
            | Certificate::RetirePool { .. }
    )
}

/// Writes a certificate that `language` has a form for.
pub(super) fn write(
    out: &mut DataWriter,
    language: Language,
    protocol_major: u32,
    certificate: &Certificate,
) {
    use Certificate as C;
    let legacy = language < Language::V3;
    let about =
        |out: &mut DataWriter, index, owner: &Credential, rest: &dyn Fn(&mut DataWriter)| {
            out.constr(index, |out| {
                account(out, language, owner);
                rest(out);
            });
        };
    let stated = |out: &mut DataWriter, amount: Option<Deposit>| {
        if !legacy {
            // Version 9 hid the amount by mistake, and its scripts ran that way.
            let shown = amount.filter(|_| protocol_major >= 10);
            option(out, shown.map(Deposit::lovelace), DataWriter::int);
        }
    };
    match certificate {
        C::Register {
            credential,
            deposit,
        } => about(out, 0, credential, &|out| stated(out, *deposit)),
        C::Unregister { credential, refund } => {
            about(out, 1, credential, &|out| stated(out, *refund))
        }
        C::Delegate { credential, to } => about(out, 2, credential, &|out| match to {
            Delegatee::Pool(pool) if legacy => hash(out, pool),
            _ => delegatee(out, to),
        }),
        C::RegisterAndDelegate {
            credential,
            to,
            deposit,
        } => about(out, 3, credential, &|out| {
            delegatee(out, to);
            out.int(deposit.lovelace());
        }),
        C::RegisterDRep {
            credential,
            deposit,
            ..
        } => {
            about(out, 4, credential, &|out| out.int(deposit.lovelace()));
        }
        C::UpdateDRep { credential, .. } => about(out, 5, credential, &|_| {}),
        C::UnregisterDRep { credential, refund } => {
            about(out, 6, credential, &|out| out.int(refund.lovelace()));
        }
        C::RegisterPool(pool) => out.constr(if legacy { 3 } else { 7 }, |out| {
            hash(out, pool.id);
            hash(out, pool.vrf);
        }),
        C::RetirePool { pool, epoch } => out.constr(if legacy { 4 } else { 8 }, |out| {
            hash(out, pool);
            out.int(epoch.0);
        }),
        C::AuthorizeCommitteeHot { cold, hot } => about(out, 9, cold, &|out| credential(out, hot)),
        C::ResignCommittee { cold, .. } => about(out, 10, cold, &|_| {}),
    }
}

fn delegatee(out: &mut DataWriter, to: &Delegatee) {
    let index = match to {
        Delegatee::Pool(_) => 0,
        Delegatee::DRep(_) => 1,
        Delegatee::Both(..) => 2,
    };
    out.constr(index, |out| {
        if let Some(pool) = to.pool() {
            hash(out, pool);
        }
        match to.drep() {
            Some(DRep::Credential(drep)) => out.constr(0, |out| credential(out, &drep)),
            Some(DRep::Abstain) => constant(out, 1),
            Some(DRep::NoConfidence) => constant(out, 2),
            None => {}
        }
    });
}
