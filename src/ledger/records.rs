//! What the ledger keeps about each account, pool, DRep, committee member and proposal.

use std::collections::BTreeMap;

use crate::tx::{ActionId, Anchor, DRep, Deposit, GovAction, PoolParams, Proposal, Vote, Voter};
use crate::types::{Credential, Epoch, Hash32, KeyHash, Params, Ratio, blake2b_256};

/// A registered reward account.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Account {
    /// The lovelace that a withdrawal must take.
    pub rewards: u64,
    /// The lovelace paid to register it.
    pub deposit: u64,
    /// The pool that its stake is delegated to.
    pub pool: Option<KeyHash>,
    /// Whom its vote is delegated to.
    pub drep: Option<DRep>,
}

impl Account {
    /// An empty account that has paid the deposit and delegates nothing.
    pub fn new(params: &Params) -> Self {
        Self {
            deposit: params.stake_deposit,
            ..Self::default()
        }
    }
}

/// A registered pool.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pool {
    /// The parameters in force.
    pub params: PoolParams,
    /// The parameters that replace them when the next epoch starts.
    pub pending: Option<PoolParams>,
    /// The lovelace paid to register it.
    pub deposit: u64,
    /// The epoch at whose start it retires.
    pub retiring: Option<Epoch>,
}

impl Pool {
    /// A pool that has paid the deposit, charges the least allowed and rewards its operator.
    pub fn new(operator: impl Into<KeyHash>, params: &Params) -> Self {
        let id = operator.into();
        Self {
            params: PoolParams {
                id,
                vrf: Hash32(blake2b_256(&[b"plutus-test vrf ", &id.0])),
                pledge: 0,
                cost: params.min_pool_cost,
                margin: Ratio::new(0, 1),
                reward_account: id.into(),
                owners: Vec::new(),
                relays: Vec::new(),
                metadata: None,
            },
            pending: None,
            deposit: params.pool_deposit,
            retiring: None,
        }
    }
}

/// A registered DRep.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DRepState {
    /// The lovelace paid to register it.
    pub deposit: u64,
    /// Its last active epoch, before the dormant epochs are added.
    pub expiry: Epoch,
    /// Its description.
    pub anchor: Option<Anchor>,
}

impl DRepState {
    /// A DRep that paid the deposit in `epoch`.
    pub fn new(epoch: Epoch, params: &Params) -> Self {
        Self {
            deposit: params.drep_deposit,
            expiry: Epoch(epoch.0.saturating_add(params.drep_activity)),
            anchor: None,
        }
    }
}

/// A member of the constitutional committee, or a candidate for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CommitteeMember {
    /// The last epoch of the member's term; `None` for a candidate.
    pub term: Option<Epoch>,
    /// Whether the member can vote.
    pub status: MemberStatus,
}

/// Whether a committee member can vote.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MemberStatus {
    /// No hot credential has been named yet.
    #[default]
    Unauthorized,
    /// The member votes with this hot credential.
    Authorized(Credential),
    /// The member has resigned.
    Resigned,
}

/// A proposal that has not been removed yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ProposalState {
    /// What was proposed, with the deposit paid.
    pub proposal: Proposal,
    /// The epoch in which it was proposed.
    pub proposed_in: Epoch,
    /// The last epoch in which it can be voted on.
    pub expires_after: Epoch,
    /// Each voter's latest ballot.
    pub votes: BTreeMap<Voter, Vote>,
}

impl ProposalState {
    /// A proposal made in `epoch`, with no votes yet.
    pub fn new(mut proposal: Proposal, epoch: Epoch, params: &Params) -> Self {
        if proposal.deposit == Deposit::Due {
            proposal.deposit = Deposit::Of(params.gov_action_deposit);
        }
        Self {
            proposal,
            proposed_in: epoch,
            expires_after: Epoch(epoch.0.saturating_add(params.gov_action_lifetime)),
            votes: BTreeMap::new(),
        }
    }
}

/// The last enacted action of each kind, which the next one names as its parent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Roots {
    /// The last change of parameters.
    pub parameter_change: Option<ActionId>,
    /// The last hard fork.
    pub hard_fork: Option<ActionId>,
    /// The last change or dismissal of the committee.
    pub committee: Option<ActionId>,
    /// The last constitution.
    pub constitution: Option<ActionId>,
}

impl Roots {
    pub(super) fn get(&self, lineage: Lineage) -> Option<ActionId> {
        match lineage {
            Lineage::ParameterChange => self.parameter_change,
            Lineage::HardFork => self.hard_fork,
            Lineage::Committee => self.committee,
            Lineage::Constitution => self.constitution,
        }
    }
}

/// The kinds of action that form chains.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lineage {
    ParameterChange,
    HardFork,
    Committee,
    Constitution,
}

impl Lineage {
    /// The chain that `action` belongs to, and the parent that it names.
    pub(super) fn of(action: &GovAction) -> Option<(Self, Option<ActionId>)> {
        match *action {
            GovAction::ParameterChange { parent, .. } => Some((Self::ParameterChange, parent)),
            GovAction::HardFork { parent, .. } => Some((Self::HardFork, parent)),
            GovAction::NoConfidence { parent } | GovAction::UpdateCommittee { parent, .. } => {
                Some((Self::Committee, parent))
            }
            GovAction::NewConstitution { parent, .. } => Some((Self::Constitution, parent)),
            GovAction::TreasuryWithdrawals { .. } | GovAction::Info => None,
        }
    }
}

/// The lovelace that is in no output, account or deposit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pots {
    /// The treasury.
    pub treasury: u64,
    /// Every fee and forfeited collateral so far.
    pub fees: u64,
    /// This epoch's donations, which reach the treasury when it ends.
    pub donations: u64,
}
