//! Votes (`Conway.Rules.Gov`, `Conway.Governance.Internal`).

use super::certificates::Step;
use super::proposals::{is_bootstrap_action, kind};
use crate::ledger::MemberStatus;
use crate::ledger::registry::update_all;
use crate::tx::{Certificate, GovAction, Voter, Votes, VotingProcedure};

pub(super) fn cast(step: &mut Step<'_, '_>) {
    let body = step.case.body;
    for votes in &body.votes {
        check_voter(step, votes.voter);
        record(step, votes);
    }
    for certificate in &body.certificates {
        if let Certificate::UnregisterDRep { credential, .. } = *certificate {
            let voter = Voter::DRep(credential);
            update_all(&mut step.registry.proposals, |state| {
                let mut state = state.votes.contains_key(&voter).then(|| state.clone())?;
                state.votes.remove(&voter);
                Some(state)
            });
        }
    }
}

fn check_voter(
    Step {
        case,
        registry,
        found,
    }: &mut Step<'_, '_>,
    voter: Voter,
) {
    match voter {
        Voter::DRep(drep) => require!(
            found,
            registry.dreps.contains_key(&drep),
            UnknownVoter,
            "DRep {drep:?} votes, but is not registered"
        ),
        Voter::Pool(pool) => require!(
            found,
            registry.pools.contains_key(&pool),
            UnknownVoter,
            "pool {pool:?} votes, but is not registered"
        ),
        Voter::Committee(hot) => {
            let members = || {
                (registry.committee.values())
                    .filter(|member| member.status == MemberStatus::Authorized(hot))
            };
            if members().next().is_none() {
                refuse!(
                    found,
                    UnknownVoter,
                    "{hot:?} votes for the committee, but no member has authorised it"
                );
            } else if case.protocol() >= 11 {
                require!(
                    found,
                    members().any(|member| member.term.is_some()),
                    UnelectedVoter,
                    "{hot:?} votes for the committee, but its member has not been elected"
                );
            }
        }
    }
}

fn record(
    Step {
        case,
        registry,
        found,
    }: &mut Step<'_, '_>,
    Votes { voter, ballots }: &Votes,
) {
    let now = case.ledger.epoch();
    for (id, VotingProcedure { vote, .. }) in ballots {
        let Some(state) = registry.proposals.get_mut(id) else {
            refuse!(
                found,
                UnknownAction,
                "{voter:?} votes on {id:?}, but there is no such proposal"
            );
            continue;
        };
        let action = &state.proposal.action;
        require!(
            found,
            now <= state.expires_after,
            ExpiredAction,
            "{voter:?} votes on {id:?} in {now}, but voting closed after {}",
            state.expires_after
        );
        require!(
            found,
            has_a_say(*voter, action),
            DisallowedVoter,
            "{voter:?} votes on {id:?}, {}, in which such a voter has no say",
            kind(action)
        );
        let allowed_in_bootstrap = match voter {
            Voter::DRep(_) => matches!(action, GovAction::Info),
            Voter::Committee(_) | Voter::Pool(_) => is_bootstrap_action(action),
        };
        require!(
            found,
            !case.is_bootstrap() || allowed_in_bootstrap,
            VoteDuringBootstrap,
            "{voter:?} votes on {id:?}, {}, which needs protocol version 10 or later",
            kind(action)
        );
        state.votes.insert(*voter, *vote);
    }
}

fn has_a_say(voter: Voter, action: &GovAction) -> bool {
    match (voter, action) {
        (
            Voter::Committee(_),
            GovAction::NoConfidence { .. } | GovAction::UpdateCommittee { .. },
        )
        | (
            Voter::Pool(_),
            GovAction::NewConstitution { .. } | GovAction::TreasuryWithdrawals { .. },
        ) => false,
        (Voter::Pool(_), GovAction::ParameterChange { update, .. }) => {
            update.touches_security_group()
        }
        _ => true,
    }
}
