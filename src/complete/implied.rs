//! The accounts, pools, DReps and actions that a scenario takes for granted, and its deposits.

use super::Assumption;
use super::draft::Draft;
use crate::ledger::{Account, CommitteeMember, DRepState, Fact, MemberStatus, Pool, ProposalState};
use crate::tx::{Certificate, DRep, Deposit, GovAction, Proposal, Voter};
use crate::types::{Credential, Epoch, Key, RewardAccount};

impl Draft<'_> {
    pub(super) fn imply_state(&mut self) {
        let parts = self.parts;
        for withdrawal in &parts.withdrawals {
            let (credential, rewards) = withdrawal.value;
            if self.imply(Fact::Account(credential)) {
                self.ledger.set_rewards(credential, rewards);
            }
        }
        for certificate in &parts.certificates {
            self.imply(Fact::of(certificate).0);
            if let Certificate::Delegate { to, .. } | Certificate::RegisterAndDelegate { to, .. } =
                certificate
            {
                if let Some(pool) = to.pool() {
                    self.imply(Fact::Pool(pool));
                }
                if let Some(DRep::Credential(drep)) = to.drep() {
                    self.imply(Fact::DRep(drep));
                }
            }
        }
        for ballot in &parts.votes {
            self.imply_voter(ballot.value.voter);
            self.imply(Fact::Action(ballot.value.action));
        }
        for proposal in &parts.proposals {
            self.imply(Fact::Account(proposal.return_account.credential));
            if let GovAction::TreasuryWithdrawals { withdrawals, .. } = &proposal.action {
                for account in withdrawals.keys() {
                    self.imply(Fact::Account(account.credential));
                }
            }
            if proposal.action.guardrail().is_some() && self.imply(Fact::Guardrail) {
                self.ledger.set_guardrail(proposal.action.guardrail());
            }
        }
        self.fill_in_deposits_and_networks();
    }

    fn imply_voter(&mut self, voter: Voter) {
        match voter {
            Voter::DRep(credential) => drop(self.imply(Fact::DRep(credential))),
            Voter::Pool(pool) => drop(self.imply(Fact::Pool(pool))),
            // A committee that the test has set up is not added to.
            Voter::Committee(hot) => {
                let stated = self
                    .ledger
                    .committee()
                    .any(|(cold, _)| !self.is_implied(Fact::CommitteeMember(cold)))
                    || (self.parts.certificates.iter()).any(|certificate| {
                        matches!(certificate, Certificate::AuthorizeCommitteeHot { .. })
                    });
                if !stated && self.imply(Fact::CommitteeMember(hot)) {
                    self.ledger
                        .set_committee_member(hot, self.member(MemberStatus::Authorized(hot)));
                }
            }
        }
    }

    /// Creates `fact`, unless it exists, has existed or is being created, and says whether it did.
    fn imply(&mut self, fact: Fact) -> bool {
        let first_certificate = self
            .parts
            .certificates
            .iter()
            .map(Fact::of)
            .find(|(subject, _)| *subject == fact);
        let created = first_certificate.is_some_and(|(_, creates)| creates);
        if !self.parts.implies_state || created || self.ledger.history.knows(fact) {
            return false;
        }
        let (params, epoch) = (self.ledger.params(), self.ledger.epoch());
        match fact {
            Fact::Account(credential) if self.ledger.account(credential).is_none() => {
                // Only an account that delegates its vote may withdraw by key.
                let drep = credential.key().map(|_| DRep::Abstain);
                self.ledger.set_account(
                    credential,
                    Account {
                        drep,
                        ..Account::new(params)
                    },
                );
            }
            Fact::Pool(id) if self.ledger.pool(id).is_none() => {
                self.ledger.set_pool(id, Pool::new(id, params));
            }
            Fact::DRep(credential) if self.ledger.drep(credential).is_none() => {
                self.ledger
                    .set_drep(credential, DRepState::new(epoch, params));
            }
            Fact::CommitteeMember(cold) if self.ledger.committee_member(cold).is_none() => {
                self.ledger
                    .set_committee_member(cold, self.member(MemberStatus::Unauthorized));
            }
            Fact::Action(id) if self.ledger.proposal(id).is_none() => {
                // The one kind of action on which every kind of voter may vote.
                let proposer: &Key = super::sponsor();
                let proposal = Proposal::new(GovAction::Info, proposer);
                self.ledger
                    .set_proposal(id, ProposalState::new(proposal, epoch, params));
            }
            Fact::Guardrail if self.ledger.guardrail().is_none() => {}
            _ => return false,
        }
        self.assumptions.push(Assumption::Given(fact));
        true
    }

    fn is_implied(&self, fact: Fact) -> bool {
        self.assumptions.contains(&Assumption::Given(fact))
    }

    fn member(&self, status: MemberStatus) -> CommitteeMember {
        let length = self.ledger.params().committee_max_term_length;
        let term = Some(Epoch(self.ledger.epoch().0.saturating_add(length)));
        CommitteeMember { term, status }
    }

    fn fill_in_deposits_and_networks(&mut self) {
        let (ledger, params) = (&*self.ledger, self.ledger.params());
        let network = |account: RewardAccount| RewardAccount {
            network: account.network.or(Some(ledger.chain().network())),
            ..account
        };
        let fill = |deposit: &mut Deposit, due: u64| {
            if *deposit == Deposit::Due {
                *deposit = Deposit::Of(due);
            }
        };
        let paid_for_account =
            |credential: Credential| ledger.account(credential).map(|account| account.deposit);
        for certificate in &mut self.body.certificates {
            match certificate {
                Certificate::Register {
                    deposit: Some(deposit),
                    ..
                }
                | Certificate::RegisterAndDelegate { deposit, .. } => {
                    fill(deposit, params.stake_deposit)
                }
                Certificate::Unregister {
                    credential,
                    refund: Some(refund),
                } => {
                    fill(
                        refund,
                        paid_for_account(*credential).unwrap_or(params.stake_deposit),
                    );
                }
                Certificate::RegisterDRep { deposit, .. } => fill(deposit, params.drep_deposit),
                Certificate::UnregisterDRep { credential, refund } => {
                    fill(
                        refund,
                        ledger
                            .drep(*credential)
                            .map_or(params.drep_deposit, |drep| drep.deposit),
                    );
                }
                Certificate::RegisterPool(pool) => {
                    pool.reward_account = network(pool.reward_account)
                }
                _ => {}
            }
        }
        for proposal in &mut self.body.proposals {
            fill(&mut proposal.deposit, params.gov_action_deposit);
            proposal.return_account = network(proposal.return_account);
            if let GovAction::TreasuryWithdrawals { withdrawals, .. } = &mut proposal.action {
                *withdrawals = withdrawals
                    .iter()
                    .map(|(account, lovelace)| (network(*account), *lovelace))
                    .collect();
            }
        }
    }
}
