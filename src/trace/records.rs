//! Accounts, pools and governance, to and from the file.

use super::labels::from_hex;
use super::{Invalid, Labels, wire};
use crate::files::excerpt;
use crate::ledger::{
    Account, CommitteeMember, DRepState, Ledger, MemberStatus, Pool, ProposalState, Roots,
};
use crate::tx::{ActionId, Anchor, DRep, PoolParams, Proposal, Vote, Voter};
use crate::types::{Epoch, Hash32, KeyHash, OutRef, ScriptHash};

pub(super) fn write_pool(pool: &Pool) -> wire::Pool {
    let write = |params: &PoolParams| hex::encode(params.to_cbor());
    wire::Pool {
        parameters: write(&pool.params),
        pending: pool.pending.as_ref().map(write),
        deposit: pool.deposit,
        retiring: pool.retiring.map(|epoch| epoch.0),
    }
}

pub(super) fn read_pool(pool: &wire::Pool) -> Result<Pool, Invalid> {
    let read =
        |digits: &str| PoolParams::from_cbor(&from_hex(digits)?).map_err(|error| error.to_string());
    Ok(Pool {
        params: read(&pool.parameters)?,
        pending: pool.pending.as_deref().map(read).transpose()?,
        deposit: pool.deposit,
        retiring: pool.retiring.map(Epoch),
    })
}

impl Labels {
    pub(super) fn write_account(&mut self, account: &Account) -> wire::Account {
        let drep = account.drep.map(|drep| match drep {
            DRep::Credential(credential) => self.write_credential(credential),
            DRep::Abstain => "abstain".into(),
            DRep::NoConfidence => "no_confidence".into(),
        });
        let pool = account.pool.map(|id| self.write(id));
        wire::Account {
            rewards: account.rewards,
            deposit: account.deposit,
            pool,
            drep,
        }
    }

    pub(super) fn account(&self, account: &wire::Account) -> Result<Account, Invalid> {
        let drep = account.drep.as_deref().map(|drep| match drep {
            "abstain" => Ok(DRep::Abstain),
            "no_confidence" => Ok(DRep::NoConfidence),
            credential => self.credential(credential).map(DRep::Credential),
        });
        let pool = account.pool.as_deref().map(|id| self.hash(id).map(KeyHash));
        Ok(Account {
            rewards: account.rewards,
            deposit: account.deposit,
            pool: pool.transpose()?,
            drep: drep.transpose()?,
        })
    }

    pub(super) fn drep(&self, drep: &wire::DRep) -> Result<DRepState, Invalid> {
        let anchor = drep.anchor.as_ref().map(|(url, hash)| {
            self.hash(hash).map(|hash| Anchor {
                url: url.clone(),
                hash: Hash32(hash),
            })
        });
        Ok(DRepState {
            deposit: drep.deposit,
            expiry: Epoch(drep.expiry),
            anchor: anchor.transpose()?,
        })
    }

    pub(super) fn write_member(&mut self, member: &CommitteeMember) -> wire::Member {
        let status = match member.status {
            MemberStatus::Unauthorized => "unauthorized".into(),
            MemberStatus::Authorized(hot) => self.write_credential(hot),
            MemberStatus::Resigned => "resigned".into(),
        };
        wire::Member {
            term: member.term.map(|epoch| epoch.0),
            status,
        }
    }

    pub(super) fn member(&self, member: &wire::Member) -> Result<CommitteeMember, Invalid> {
        let status = match member.status.as_str() {
            "unauthorized" => MemberStatus::Unauthorized,
            "resigned" => MemberStatus::Resigned,
            hot => MemberStatus::Authorized(self.credential(hot)?),
        };
        Ok(CommitteeMember {
            term: member.term.map(Epoch),
            status,
        })
    }

    pub(super) fn write_action_id(&mut self, ActionId { tx_id, index }: ActionId) -> String {
        self.write_out_ref(OutRef { tx_id, index })
    }

    pub(super) fn action_id(&self, text: &str) -> Result<ActionId, Invalid> {
        self.out_ref(text)
            .map(|OutRef { tx_id, index }| ActionId { tx_id, index })
    }

    pub(super) fn write_proposal(&mut self, state: &ProposalState) -> wire::Proposal {
        let votes = state.votes.iter().map(|(voter, vote)| {
            let voter = match *voter {
                Voter::Committee(hot) => format!("committee:{}", self.write_credential(hot)),
                Voter::DRep(drep) => format!("drep:{}", self.write_credential(drep)),
                Voter::Pool(id) => format!("pool:{}", self.write(id)),
            };
            let vote = match vote {
                Vote::No => wire::Vote::No,
                Vote::Yes => wire::Vote::Yes,
                Vote::Abstain => wire::Vote::Abstain,
            };
            (voter, vote)
        });
        wire::Proposal {
            procedure: hex::encode(state.proposal.to_cbor()),
            proposed_in: state.proposed_in.0,
            expires_after: state.expires_after.0,
            votes: votes.collect(),
        }
    }

    pub(super) fn proposal(&self, state: &wire::Proposal) -> Result<ProposalState, Invalid> {
        let votes = state.votes.iter().map(|(voter, vote)| {
            let voter = match voter.split_once(':') {
                Some(("committee", hot)) => Voter::Committee(self.credential(hot)?),
                Some(("drep", drep)) => Voter::DRep(self.credential(drep)?),
                Some(("pool", id)) => Voter::Pool(KeyHash(self.hash(id)?)),
                _ => {
                    return Err(format!(
                        "a voter starts with committee:, drep: or pool:, but found \"{}\"",
                        excerpt(voter)
                    ));
                }
            };
            let vote = match vote {
                wire::Vote::No => Vote::No,
                wire::Vote::Yes => Vote::Yes,
                wire::Vote::Abstain => Vote::Abstain,
            };
            Ok((voter, vote))
        });
        Ok(ProposalState {
            proposal: Proposal::from_cbor(&from_hex(&state.procedure)?)
                .map_err(|error| error.to_string())?,
            proposed_in: Epoch(state.proposed_in),
            expires_after: Epoch(state.expires_after),
            votes: votes.collect::<Result<_, _>>()?,
        })
    }

    pub(super) fn write_governance(&mut self, ledger: &Ledger) -> wire::Governance {
        let roots = ledger.roots();
        let mut root = |id: Option<ActionId>| id.map(|id| self.write_action_id(id));
        wire::Governance {
            parameter_change: root(roots.parameter_change),
            hard_fork: root(roots.hard_fork),
            committee: root(roots.committee),
            constitution: root(roots.constitution),
            guardrail: ledger.guardrail().map(|hash| self.write(hash)),
            dormant_epochs: ledger.dormant_epochs(),
        }
    }

    pub(super) fn set_governance(
        &self,
        governance: &wire::Governance,
        ledger: &mut Ledger,
    ) -> Result<(), Invalid> {
        let root = |id: &Option<String>| id.as_deref().map(|id| self.action_id(id)).transpose();
        ledger.set_roots(Roots {
            parameter_change: root(&governance.parameter_change)?,
            hard_fork: root(&governance.hard_fork)?,
            committee: root(&governance.committee)?,
            constitution: root(&governance.constitution)?,
        });
        ledger.set_guardrail(
            governance
                .guardrail
                .as_deref()
                .map(|hash| self.hash(hash).map(ScriptHash))
                .transpose()?,
        );
        ledger.set_dormant_epochs(governance.dormant_epochs);
        Ok(())
    }
}
