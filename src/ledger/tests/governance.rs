//! Proposals and votes.

use super::Example;
use super::certificates::register_drep;
use super::draft::*;
use crate::ledger::Rule::*;
use crate::ledger::*;
use crate::tx::GovAction::*;
use crate::tx::{ActionId, Deposit, GovAction, ParamsUpdate, Proposal, Vote, Voter, Votes};
use crate::types::*;

const DISMISS: GovAction = NoConfidence { parent: None };

pub(super) fn add_member(member: Credential, term: u64) -> GovAction {
    let add = [(member, Epoch(term))].into();
    UpdateCommittee {
        parent: None,
        remove: vec![alice()],
        add,
        threshold: Ratio::new(1, 2),
    }
}

fn fork(parent: Option<ActionId>, major: u64, minor: u64) -> GovAction {
    let version = ProtocolVersion {
        major: major as u32,
        minor: minor as u32,
    };
    HardFork { parent, version }
}

/// Puts a proposal in the ledger.
pub(super) fn open(draft: &mut Draft, action: GovAction) -> ActionId {
    let (ledger, id) = (&mut draft.ledger, ActionId::named("motion"));
    ledger.set_proposal(
        id,
        ProposalState::new(
            Proposal::new(action, bob()),
            ledger.epoch(),
            ledger.params(),
        ),
    );
    id
}

/// Puts a proposal in the transaction.
pub(super) fn propose(draft: &mut Draft, action: GovAction) -> &mut Proposal {
    draft.ledger.set_rewards(bob(), 0);
    let deposit = Deposit::Of(draft.ledger.params().gov_action_deposit);
    draft.body.proposals.push(Proposal {
        deposit,
        ..Proposal::new(action, account_on(0, bob()))
    });
    draft.body.proposals.last_mut().unwrap()
}

pub(super) fn vote(draft: &mut Draft, voter: Voter, id: ActionId) {
    let ballots = [(id, Vote::Yes.into())].into();
    draft.body.votes.push(Votes { voter, ballots });
}

fn drep_votes(draft: &mut Draft, action: GovAction) {
    draft.publish(register_drep(bob()));
    let id = open(draft, action);
    vote(draft, Voter::DRep(bob()), id);
}

fn pool_votes(draft: &mut Draft, action: GovAction) {
    draft
        .ledger
        .set_pool(key("bob"), Pool::new(key("bob"), draft.ledger.params()));
    let id = open(draft, action);
    vote(draft, Voter::Pool(key("bob").hash()), id);
}

fn member_votes(draft: &mut Draft, term: Option<u64>, action: GovAction) {
    let status = MemberStatus::Authorized(bob());
    draft.ledger.set_committee_member(
        alice(),
        CommitteeMember {
            term: term.map(Epoch),
            status,
        },
    );
    let id = open(draft, action);
    vote(draft, Voter::Committee(bob()), id);
}

#[rustfmt::skip]
pub(super) const EXAMPLES: &[Example] = &[
    (ProposalDuringBootstrap, |d, off| {
        d.protocol(10 - off);
        propose(d, DISMISS);
    }),
    (MalformedProposal, |d, off| _ = propose(d, GovAction::parameter_change(ParamsUpdate::new().max_tx_size(1 - off)))),
    (MalformedProposal, |d, off| {
        d.protocol(10 + off);
        propose(d, GovAction::parameter_change(ParamsUpdate::new().target_pool_count(0)));
    }),
    (ProposalDeposit, |d, off| propose(d, Info).deposit = Deposit::Of(ada(100_000) + off)),
    (ProposalNetwork, |d, off| propose(d, Info).return_account = account_on(off, bob())),
    (ProposalAccountMissing, |d, off| {
        d.protocol(9 + off);
        propose(d, Info).return_account = account_on(0, alice());
    }),
    (ProposalParent, |d, off| {
        let parent = Some(open(d, [add_member(bob(), 99), fork(None, 12, 0)][off as usize].clone()));
        propose(d, NoConfidence { parent });
    }),
    (ProposalParent, |d, off| {
        let root = Some(ActionId::named("enacted"));
        d.ledger.set_roots(Roots { committee: root, ..Roots::default() });
        propose(d, NoConfidence { parent: root.filter(|_| off == 0) });
    }),
    (HardForkVersion, |d, off| _ = propose(d, fork(None, 11, 1 + off))),
    (HardForkVersion, |d, off| _ = propose(d, fork(None, 12, off))),
    (HardForkVersion, |d, off| {
        d.protocol(10);
        let parent = Some(open(d, fork(None, 11, 0)));
        propose(d, fork(parent, 11 + off, 1 - off));
    }),
    (GuardrailMismatch, |d, off| {
        d.ledger.set_guardrail((off == 1).then(|| fails().hash()));
        propose(d, GovAction::treasury_withdrawal(account_on(0, bob()), 1));
    }),
    (GuardrailMismatch, |d, off| {
        d.ledger.set_guardrail((off == 1).then(|| fails().hash()));
        propose(d, GovAction::parameter_change(ParamsUpdate::new().max_tx_size(1)));
    }),
    (TreasuryWithdrawalNetwork, |d, off| _ = propose(d, GovAction::treasury_withdrawal(account_on(off, bob()), 1))),
    (TreasuryWithdrawalAccountMissing, |d, off| {
        propose(d, GovAction::treasury_withdrawal(account_on(0, [bob(), alice()][off as usize]), 1));
    }),
    (ZeroTreasuryWithdrawal, |d, off| _ = propose(d, GovAction::treasury_withdrawal(account_on(0, bob()), 1 - off))),
    (CommitteeUpdateConflict, |d, off| _ = propose(d, add_member([bob(), alice()][off as usize], 99))),
    (CommitteeTermOver, |d, off| _ = propose(d, add_member(bob(), 11 - off))),
    (UnknownVoter, |d, off| {
        drep_votes(d, Info);
        d.body.certificates.truncate(1 - off as usize);
    }),
    (UnknownVoter, |d, off| {
        pool_votes(d, Info);
        d.ledger.set_pool(key(["alice", "bob"][off as usize]), None);
    }),
    (UnknownVoter, |d, off| {
        member_votes(d, Some(99), Info);
        d.body.votes[0].voter = Voter::Committee([bob(), alice()][off as usize]);
    }),
    (UnelectedVoter, |d, off| {
        d.protocol(10 + off);
        member_votes(d, None, Info);
    }),
    (UnknownAction, |d, off| {
        drep_votes(d, Info);
        d.ledger.set_proposal(ActionId::named(["other", "motion"][off as usize]), None);
    }),
    (ExpiredAction, |d, off| {
        drep_votes(d, Info);
        d.ledger.advance_to(Slot(17 * 432_000 - 1 + off));
    }),
    (DisallowedVoter, |d, off| member_votes(d, Some(99), [Info, DISMISS][off as usize].clone())),
    (DisallowedVoter, |d, off| {
        let change = [ParamsUpdate::max_tx_size, ParamsUpdate::drep_deposit][off as usize];
        pool_votes(d, GovAction::parameter_change(change(ParamsUpdate::new(), 1)));
    }),
    (DisallowedVoter, |d, off| pool_votes(d, [DISMISS, GovAction::treasury_withdrawal(bob(), 1)][off as usize].clone())),
    (VoteDuringBootstrap, |d, off| {
        d.protocol(10 - off);
        drep_votes(d, fork(None, 10, 0));
    }),
    (VoteDuringBootstrap, |d, off| {
        d.protocol(9);
        pool_votes(d, [fork(None, 10, 0), DISMISS][off as usize].clone());
    }),
];
