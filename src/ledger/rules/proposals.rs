//! Proposals (`Conway.Rules.Gov`, `Conway.Governance.Proposals`).

use std::collections::BTreeMap;

use super::certificates::Step;
use super::lovelace;
use crate::ledger::records::Lineage;
use crate::ledger::{ProposalState, Rule};
use crate::tx::{ActionId, GovAction, Proposal};
use crate::types::{ProtocolVersion, RewardAccount, ScriptHash};
use crate::wording::grouped;

/// Whether `action` is allowed at protocol version 9.
pub(super) fn is_bootstrap_action(action: &GovAction) -> bool {
    matches!(
        action,
        GovAction::ParameterChange { .. } | GovAction::HardFork { .. } | GovAction::Info
    )
}

/// The kind of action, as a message names it.
pub(super) fn kind(action: &GovAction) -> &'static str {
    match action {
        GovAction::ParameterChange { .. } => "a parameter change",
        GovAction::HardFork { .. } => "a hard fork",
        GovAction::TreasuryWithdrawals { .. } => "a treasury withdrawal",
        GovAction::NoConfidence { .. } => "a motion of no confidence",
        GovAction::UpdateCommittee { .. } => "a committee update",
        GovAction::NewConstitution { .. } => "a new constitution",
        GovAction::Info => "information",
    }
}

pub(super) fn propose(step: &mut Step<'_, '_>, index: usize, proposal: &Proposal) {
    check_deposit(step, index, proposal);
    check_action(step, index, &proposal.action);
    check_parent(step, index, &proposal.action);
    let case = step.case;
    let id = ActionId {
        tx_id: case.tx.id(),
        index: index as u16,
    };
    let state = ProposalState::new(proposal.clone(), case.ledger.epoch(), case.params);
    step.registry.proposals.insert(id, state);
}

fn check_deposit(
    Step {
        case,
        registry,
        found,
    }: &mut Step<'_, '_>,
    index: usize,
    proposal: &Proposal,
) {
    let (stated, due) = (proposal.deposit.lovelace(), case.params.gov_action_deposit);
    require!(
        found,
        stated == due,
        ProposalDeposit,
        "proposal {index} has a deposit of {}, but it must be {}",
        lovelace(stated),
        grouped(due)
    );
    let account = proposal.return_account;
    let what = format_args!("the return account of proposal {index}");
    case.check_network(found, Rule::ProposalNetwork, account.network, what);
    require!(
        found,
        case.is_bootstrap() || registry.accounts.contains_key(&account.credential),
        ProposalAccountMissing,
        "proposal {index} returns its deposit to {account:?}, whose account is not registered"
    );
}

fn check_action(step: &mut Step<'_, '_>, index: usize, action: &GovAction) {
    let case = step.case;
    require!(
        step.found,
        !case.is_bootstrap() || is_bootstrap_action(action),
        ProposalDuringBootstrap,
        "proposal {index} is {}, which needs protocol version 10 or later",
        kind(action)
    );
    match action {
        GovAction::ParameterChange {
            update, guardrail, ..
        } => {
            require!(
                step.found,
                update.is_well_formed(case.protocol()),
                MalformedProposal,
                "proposal {index} must change at least one parameter, and set no size limit, \
                 deposit, term or other positive one to zero"
            );
            check_guardrail(step, index, *guardrail);
        }
        GovAction::HardFork { parent, version } => check_version(step, index, *parent, *version),
        GovAction::TreasuryWithdrawals {
            withdrawals,
            guardrail,
        } => {
            check_payees(step, index, withdrawals);
            check_guardrail(step, index, *guardrail);
        }
        GovAction::UpdateCommittee { remove, add, .. } => {
            let now = case.ledger.epoch();
            for (member, term) in add {
                require!(
                    step.found,
                    !remove.contains(member),
                    CommitteeUpdateConflict,
                    "proposal {index} both adds and removes {member:?}"
                );
                require!(
                    step.found,
                    *term > now,
                    CommitteeTermOver,
                    "proposal {index} gives {member:?} a term until {term}, but it must end after {now}"
                );
            }
        }
        GovAction::NoConfidence { .. } | GovAction::NewConstitution { .. } | GovAction::Info => {}
    }
}

fn check_guardrail(step: &mut Step<'_, '_>, index: usize, named: Option<ScriptHash>) {
    let show = |script: Option<ScriptHash>| {
        script.map_or("no guardrail".into(), |script| {
            format!("guardrail {script:?}")
        })
    };
    let actual = step.registry.guardrail;
    require!(
        step.found,
        named == actual,
        GuardrailMismatch,
        "proposal {index} names {}, but the constitution has {}",
        show(named),
        show(actual)
    );
}

fn check_payees(step: &mut Step<'_, '_>, index: usize, payees: &BTreeMap<RewardAccount, u64>) {
    let Step {
        case,
        registry,
        found,
    } = step;
    for payee in payees.keys() {
        let what = format_args!("the account of {payee:?} in proposal {index}");
        case.check_network(found, Rule::TreasuryWithdrawalNetwork, payee.network, what);
        require!(
            found,
            case.is_bootstrap() || registry.accounts.contains_key(&payee.credential),
            TreasuryWithdrawalAccountMissing,
            "proposal {index} pays {payee:?}, whose account is not registered"
        );
    }
    require!(
        found,
        payees.values().any(|amount| *amount > 0),
        ZeroTreasuryWithdrawal,
        "proposal {index} takes nothing from the treasury, but must take at least 1 lovelace"
    );
}

fn check_version(
    step: &mut Step<'_, '_>,
    index: usize,
    parent: Option<ActionId>,
    new: ProtocolVersion,
) {
    let current = step.case.params.protocol_version;
    // No chain of proposals may reach beyond the next major version.
    let previous = if parent == step.registry.roots.hard_fork || new.major > current.major + 1 {
        current
    } else {
        let parent = parent.and_then(|parent| step.registry.proposals.get(&parent));
        match parent.map(|parent| &parent.proposal.action) {
            Some(GovAction::HardFork { version, .. }) => *version,
            _ => return,
        }
    };
    let (major, minor) = (u64::from(previous.major), u64::from(previous.minor));
    let follows =
        [(major + 1, 0), (major, minor + 1)].contains(&(new.major.into(), new.minor.into()));
    require!(
        step.found,
        follows,
        HardForkVersion,
        "proposal {index} forks to version {}.{}, but only {major}.{} and {}.0 can follow {major}.{minor}",
        new.major,
        new.minor,
        minor + 1,
        major + 1
    );
}

fn check_parent(
    Step {
        registry, found, ..
    }: &mut Step<'_, '_>,
    index: usize,
    action: &GovAction,
) {
    let Some((lineage, parent)) = Lineage::of(action) else {
        return;
    };
    let root = registry.roots.get(lineage);
    let proposed =
        parent.and_then(|parent| Lineage::of(&registry.proposals.get(&parent)?.proposal.action));
    let show = |id: Option<ActionId>| id.map_or("none".into(), |id| format!("{id:?}"));
    require!(
        found,
        parent == root || proposed.is_some_and(|(theirs, _)| theirs == lineage),
        ProposalParent,
        "the parent of proposal {index} is {}, but must be the last enacted action of its kind ({}) or a proposed one",
        show(parent),
        show(root)
    );
}
