//! DRep certificates and activity (`Conway.Rules.GovCert`, `.Certs`).

use super::certificates::Step;
use super::lovelace;
use crate::ledger::registry::update_all;
use crate::ledger::{Account, DRepState};
use crate::tx::{Anchor, DRep, Voter};
use crate::types::{Credential, Epoch};
use crate::wording::grouped;

/// The expiry of a DRep that is active now. The dormant epochs are added back later.
fn fresh_expiry(step: &Step<'_, '_>) -> Epoch {
    let expiry = DRepState::new(step.case.ledger.epoch(), step.case.params).expiry;
    Epoch(expiry.0.saturating_sub(step.registry.dormant_epochs))
}

/// A proposal ends the dormant stretch, and a vote keeps its DRep active.
pub(super) fn refresh_expiries(step: &mut Step<'_, '_>) {
    let case = step.case;
    if !case.body.proposals.is_empty() && step.registry.dormant_epochs > 0 {
        let dormant = std::mem::take(&mut step.registry.dormant_epochs);
        update_all(&mut step.registry.dreps, |drep| {
            let expiry = Epoch(drep.expiry.0.saturating_add(dormant));
            (expiry >= case.ledger.epoch()).then(|| DRepState {
                expiry,
                ..drep.clone()
            })
        });
    }
    for votes in &case.body.votes {
        let expiry = fresh_expiry(step);
        if let Voter::DRep(credential) = votes.voter
            && let Some(drep) = step.registry.dreps.get_mut(&credential)
        {
            drep.expiry = expiry;
        }
    }
}

pub(super) fn register(
    step: &mut Step<'_, '_>,
    credential: Credential,
    deposit: u64,
    anchor: Option<Anchor>,
) {
    let mut drep = DRepState::new(step.case.ledger.epoch(), step.case.params);
    drep.anchor = anchor;
    if !step.case.is_bootstrap() {
        drep.expiry = fresh_expiry(step);
    }
    require!(
        step.found,
        deposit == drep.deposit,
        DRepDeposit,
        "DRep {credential:?} registers with a deposit of {}, but it must be {}",
        lovelace(deposit),
        grouped(drep.deposit)
    );
    let earlier = step.registry.dreps.insert(credential, drep);
    require!(
        step.found,
        earlier.is_none(),
        DRepAlreadyRegistered,
        "DRep {credential:?} registers, but is already registered"
    );
}

pub(super) fn unregister(step: &mut Step<'_, '_>, credential: Credential, refund: u64) {
    let Some(drep) = step.registry.dreps.remove(&credential) else {
        return refuse!(
            step.found,
            DRepNotRegistered,
            "DRep {credential:?} retires, but is not registered"
        );
    };
    require!(
        step.found,
        refund == drep.deposit,
        DRepRefund,
        "DRep {credential:?} retires with a refund of {}, but paid {}",
        lovelace(refund),
        grouped(drep.deposit)
    );
    update_all(&mut step.registry.accounts, |account| {
        (account.drep == Some(DRep::Credential(credential))).then_some(Account {
            drep: None,
            ..*account
        })
    });
}

pub(super) fn update(step: &mut Step<'_, '_>, credential: Credential, anchor: Option<Anchor>) {
    let expiry = fresh_expiry(step);
    match step.registry.dreps.get_mut(&credential) {
        Some(drep) => (drep.expiry, drep.anchor) = (expiry, anchor),
        None => refuse!(
            step.found,
            DRepNotRegistered,
            "DRep {credential:?} is updated, but is not registered"
        ),
    }
}
