//! Votes and proposals as V3 sees them.

use super::write::{constant, credential, hash, option};
use crate::data::DataWriter;
use crate::tx::{
    ActionId, GovAction, ParamValue, ParamsUpdate, Proposal, Voter, Votes, VotingProcedure,
};
use crate::types::Ratio;

pub(super) fn voter(out: &mut DataWriter, voter: &Voter) {
    match voter {
        Voter::Committee(hot) => out.constr(0, |out| credential(out, hot)),
        Voter::DRep(drep) => out.constr(1, |out| credential(out, drep)),
        Voter::Pool(pool) => out.constr(2, |out| hash(out, pool)),
    }
}

pub(super) fn votes(out: &mut DataWriter, all: &[Votes]) {
    out.map(all.len());
    for votes in all {
        voter(out, &votes.voter);
        out.map(votes.ballots.len());
        for (action, VotingProcedure { vote, .. }) in &votes.ballots {
            action_id(out, *action);
            constant(out, *vote as u64);
        }
    }
}

fn action_id(out: &mut DataWriter, action: ActionId) {
    out.constr(0, |out| {
        hash(out, action.tx_id);
        out.int(action.index);
    });
}

pub(super) fn proposal(out: &mut DataWriter, proposal: &Proposal) {
    out.constr(0, |out| {
        out.int(proposal.deposit.lovelace());
        credential(out, &proposal.return_account.credential);
        action(out, &proposal.action);
    });
}

fn action(out: &mut DataWriter, action: &GovAction) {
    match action {
        GovAction::ParameterChange {
            parent,
            update,
            guardrail,
        } => out.constr(0, |out| {
            option(out, *parent, action_id);
            changed_parameters(out, update);
            option(out, *guardrail, hash);
        }),
        GovAction::HardFork { parent, version } => out.constr(1, |out| {
            option(out, *parent, action_id);
            pair(out, version.major.into(), version.minor.into());
        }),
        GovAction::TreasuryWithdrawals {
            withdrawals,
            guardrail,
        } => out.constr(2, |out| {
            out.map(withdrawals.len());
            for (account, lovelace) in withdrawals {
                credential(out, &account.credential);
                out.int(*lovelace);
            }
            option(out, *guardrail, hash);
        }),
        GovAction::NoConfidence { parent } => out.constr(3, |out| option(out, *parent, action_id)),
        GovAction::UpdateCommittee {
            parent,
            remove,
            add,
            threshold,
        } => out.constr(4, |out| {
            option(out, *parent, action_id);
            out.list(remove, credential);
            out.map(add.len());
            for (member, term) in add {
                credential(out, member);
                out.int(term.0);
            }
            pair(out, threshold.numerator(), threshold.denominator());
        }),
        GovAction::NewConstitution {
            parent, guardrail, ..
        } => out.constr(5, |out| {
            option(out, *parent, action_id);
            out.constr(0, |out| option(out, *guardrail, hash));
        }),
        GovAction::Info => constant(out, 6),
    }
}

fn pair(out: &mut DataWriter, first: u64, second: u64) {
    out.constr(0, |out| {
        out.int(first);
        out.int(second);
    });
}

/// The ledger's own encoding, where pairs are lists (`Cardano.Ledger.Plutus.ToPlutusData`).
fn changed_parameters(out: &mut DataWriter, update: &ParamsUpdate) {
    let ratio = |out: &mut DataWriter, ratio: &Ratio| {
        out.list([ratio.numerator(), ratio.denominator()], DataWriter::int);
    };
    out.map(update.0.len());
    for (key, value) in &update.0 {
        out.int(*key);
        match value {
            ParamValue::Number(number) => out.int(*number),
            ParamValue::Ratio(value) => ratio(out, value),
            ParamValue::Ratios(values) => out.list(values, ratio),
            ParamValue::Units(units) => out.list([units.mem, units.cpu], DataWriter::int),
            ParamValue::CostModels(models) => {
                out.map(models.len());
                for (language, costs) in models {
                    out.int(*language);
                    out.list(costs.iter().copied(), DataWriter::int);
                }
            }
        }
    }
}
