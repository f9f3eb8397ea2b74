//! Committee certificates (`Conway.Rules.GovCert`).

use super::certificates::Step;
use crate::ledger::MemberStatus;
use crate::tx::GovAction;
use crate::types::Credential;

pub(super) fn set_status(step: &mut Step<'_, '_>, cold: Credential, status: MemberStatus) {
    let Step {
        registry, found, ..
    } = step;
    let is_proposed = registry.proposals.values().any(|state| {
        matches!(&state.proposal.action, GovAction::UpdateCommittee { add, .. } if add.contains_key(&cold))
    });
    // The record of a candidate lasts no longer than the proposal that names it.
    let is_known = is_proposed || registry.committee.contains_key(&cold);
    let member = registry.committee.entry(cold).or_default();
    require!(
        found,
        member.status != MemberStatus::Resigned,
        CommitteeMemberResigned,
        "{cold:?} has resigned from the committee, and can publish no more certificates"
    );
    require!(
        found,
        is_known,
        CommitteeMemberUnknown,
        "{cold:?} is neither on the committee nor proposed for it"
    );
    member.status = status;
}
