//! The state that a finished transaction takes for granted.

use super::Assumption;
use super::draft::Draft;
use crate::ledger::{Account, DRepState, Depth, Fact, Ledger};
use crate::scenario::{Ballot, Noted, Scenario};
use crate::tx::{Body, Certificate, GovAction, Transaction, VotingProcedure};

/// Adds to `ledger` what a scenario with the contents of `tx` would imply, and says what that was.
pub(crate) fn imply_state_for(ledger: &mut Ledger, tx: &Transaction) -> Vec<Fact> {
    let body = tx.body();
    let mut parts = *Scenario::new().0;
    parts.withdrawals = body
        .withdrawals
        .iter()
        .map(|(account, lovelace)| Noted::here((account.credential, *lovelace)))
        .collect();
    parts.certificates = body.certificates.clone();
    parts.proposals = body.proposals.clone();
    for votes in &body.votes {
        let ballots = votes
            .ballots
            .iter()
            .map(|(&action, &VotingProcedure { vote, .. })| Ballot {
                voter: votes.voter,
                action,
                vote,
            });
        parts
            .votes
            .extend(ballots.map(|ballot| Noted::here(ballot)));
    }
    let mut draft = Draft {
        parts: &parts,
        depth: Depth::Run,
        ledger,
        body: Body::default(),
        assumptions: Vec::new(),
    };
    draft.imply_state();
    let given = |assumption| {
        if let Assumption::Given(fact) = assumption {
            Some(fact)
        } else {
            None
        }
    };
    let mut facts: Vec<_> = draft.assumptions.into_iter().filter_map(given).collect();

    body.certificates
        .iter()
        .for_each(|certificate| imply_deposit(ledger, certificate, &facts));
    body.proposals
        .iter()
        .for_each(|proposal| facts.extend(imply_parent(ledger, &proposal.action, tx)));
    if let Some(lovelace) = body
        .treasury
        .filter(|lovelace| *lovelace > 0 && ledger.treasury() == 0)
    {
        ledger.set_treasury(lovelace);
        facts.push(Fact::Treasury);
    }
    facts
}

/// What is refunded was paid under the parameters of another time.
fn imply_deposit(ledger: &mut Ledger, certificate: &Certificate, implied: &[Fact]) {
    match *certificate {
        Certificate::Unregister {
            credential,
            refund: Some(refund),
        } if implied.contains(&Fact::Account(credential)) => {
            let account = ledger.account(credential).map(|account| Account {
                deposit: refund.lovelace(),
                ..*account
            });
            ledger.set_account(credential, account);
        }
        Certificate::UnregisterDRep { credential, refund }
            if implied.contains(&Fact::DRep(credential)) =>
        {
            let drep = ledger.drep(credential).map(|drep| DRepState {
                deposit: refund.lovelace(),
                ..drep.clone()
            });
            ledger.set_drep(credential, drep);
        }
        _ => {}
    }
}

fn imply_parent(ledger: &mut Ledger, action: &GovAction, tx: &Transaction) -> Option<Fact> {
    let mut roots = ledger.roots();
    let (root, parent) = match *action {
        GovAction::ParameterChange { parent, .. } => (&mut roots.parameter_change, parent),
        GovAction::HardFork { parent, .. } => (&mut roots.hard_fork, parent),
        GovAction::NoConfidence { parent } | GovAction::UpdateCommittee { parent, .. } => {
            (&mut roots.committee, parent)
        }
        GovAction::NewConstitution { parent, .. } => (&mut roots.constitution, parent),
        GovAction::TreasuryWithdrawals { .. } | GovAction::Info => return None,
    };
    let parent = parent.filter(|parent| {
        root.is_none() && parent.tx_id != tx.id() && ledger.proposal(*parent).is_none()
    })?;
    *root = Some(parent);
    ledger.set_roots(roots);
    Some(Fact::Enacted(parent))
}
