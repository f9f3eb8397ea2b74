//! Votes and proposals (`Cardano.Ledger.Conway.Governance.Procedures`).

use super::common::{
    check_anchor, check_share, read_account, read_anchor, read_credential, read_credential_hash,
    read_deposit, read_key_hash, read_ratio, read_withdrawals, settle_account, settle_deposit,
    settle_withdrawals, sort_unique, unique_map, write_account, write_anchor, write_credential,
    write_credential_as, write_ratio,
};
use super::output::{read_out_ref, write_out_ref};
use super::update;
use crate::tx::{ActionId, GovAction, Proposal, Vote, Voter, Votes, VotingProcedure};
use crate::types::cbor::{DecodeError, Decoded, Place, Reader, Sink, at_most, encoded};
use crate::types::{Epoch, OutRef, ProtocolVersion, ScriptHash};

/// The first major version after Conway's, which is as far as a proposal can name.
const NEXT_ERA: u64 = 12;

impl Proposal {
    /// Decodes a proposal procedure.
    ///
    /// # Errors
    /// If the ledger would not decode it.
    pub fn from_cbor(cbor: &[u8]) -> Result<Self, DecodeError> {
        let mut proposal = Reader::whole(cbor, read_proposal)?;
        settle_proposal(&mut proposal)?;
        Ok(proposal)
    }

    /// Its encoding in a transaction.
    pub fn to_cbor(&self) -> Vec<u8> {
        encoded(|out| write_proposal(out, self))
    }
}

fn read_action_id(input: &mut Reader<'_>) -> Decoded<ActionId> {
    read_out_ref(input).map(|OutRef { tx_id, index }| ActionId { tx_id, index })
}

fn write_action_id(out: &mut Vec<u8>, ActionId { tx_id, index }: ActionId) {
    write_out_ref(out, &OutRef { tx_id, index });
}

/// Reads one entry of the map of votes.
pub(super) fn read_votes(input: &mut Reader<'_>) -> Decoded<Votes> {
    let voter = input.variant("voter", &[1; 5], |input, kind| match kind {
        0 | 1 => read_credential_hash(input, kind).map(Voter::Committee),
        2 | 3 => read_credential_hash(input, kind).map(Voter::DRep),
        _ => read_key_hash(input).map(Voter::Pool),
    })?;
    let ballot = |input: &mut Reader<'_>| {
        let vote = match input.u64()? {
            0 => Vote::No,
            1 => Vote::Yes,
            2 => Vote::Abstain,
            other => return Err(input.error(format_args!("there is no vote of kind {other}"))),
        };
        let anchor = input.nullable(read_anchor)?;
        Ok(VotingProcedure { vote, anchor })
    };
    let ballots = input.entries(|input| Ok((read_action_id(input)?, input.record(2, ballot)?)))?;
    let ballots = unique_map(ballots)?;
    Ok(Votes { voter, ballots })
}

pub(super) fn check_votes(Votes { voter, ballots }: &Votes) -> Decoded<()> {
    if ballots.is_empty() {
        return Err(DecodeError::new(format_args!("{voter:?} casts no vote")));
    }
    (ballots.values().flat_map(|ballot| &ballot.anchor)).try_for_each(check_anchor)
}

pub(super) fn write_votes(out: &mut Vec<u8>, Votes { voter, ballots }: &Votes) {
    let kind = match voter {
        Voter::Committee(_) => 0,
        Voter::DRep(_) => 2,
        Voter::Pool(_) => 4,
    };
    write_credential_as(out, kind, &voter.credential());
    out.map(ballots.len());
    for (action, VotingProcedure { vote, anchor }) in ballots {
        write_action_id(out, *action);
        out.array(2);
        out.uint(*vote as u8);
        out.nullable(anchor.as_ref(), write_anchor);
    }
}

pub(super) fn read_proposal(input: &mut Reader<'_>) -> Decoded<Proposal> {
    input.record(4, |input| {
        Ok(Proposal {
            deposit: read_deposit(input).in_field("deposit")?,
            return_account: read_account(input).in_field("return_account")?,
            action: read_action(input).in_field("action")?,
            anchor: read_anchor(input).in_field("anchor")?,
        })
    })
}

fn read_action(input: &mut Reader<'_>) -> Decoded<GovAction> {
    let parent = |input: &mut Reader<'_>| input.nullable(read_action_id).in_field("parent");
    let guardrail = |input: &mut Reader<'_>| {
        (input.nullable(|input| input.fixed().map(ScriptHash))).in_field("guardrail")
    };
    input.variant("action", &[3, 2, 2, 1, 4, 2, 0], |input, kind| {
        Ok(match kind {
            0 => GovAction::ParameterChange {
                parent: parent(input)?,
                update: update::read(input).in_field("update")?,
                guardrail: guardrail(input)?,
            },
            1 => GovAction::HardFork {
                parent: parent(input)?,
                version: input.record(2, |input| {
                    let (major, minor) = (input.u32()?, input.u32()?);
                    Ok(ProtocolVersion { major, minor })
                })?,
            },
            2 => GovAction::TreasuryWithdrawals {
                withdrawals: (read_withdrawals(input).and_then(unique_map))
                    .in_field("withdrawals")?,
                guardrail: guardrail(input)?,
            },
            3 => GovAction::NoConfidence {
                parent: parent(input)?,
            },
            4 => GovAction::UpdateCommittee {
                parent: parent(input)?,
                remove: input.set(read_credential).in_field("remove")?,
                add: (input.entries(|input| Ok((read_credential(input)?, Epoch(input.u64()?)))))
                    .and_then(unique_map)
                    .in_field("add")?,
                threshold: read_ratio(input).in_field("threshold")?,
            },
            5 => {
                let parent = parent(input)?;
                input.record(2, |input| {
                    Ok(GovAction::NewConstitution {
                        parent,
                        anchor: read_anchor(input).in_field("anchor")?,
                        guardrail: guardrail(input)?,
                    })
                })?
            }
            _ => GovAction::Info,
        })
    })
}

pub(super) fn settle_proposal(proposal: &mut Proposal) -> Decoded<()> {
    settle_deposit(&mut proposal.deposit);
    settle_account(&mut proposal.return_account);
    settle_action(&mut proposal.action).in_field("action")?;
    check_anchor(&proposal.anchor)
}

fn settle_action(action: &mut GovAction) -> Decoded<()> {
    match action {
        GovAction::ParameterChange { update, .. } => update::check(update).in_field("update"),
        GovAction::HardFork { version, .. } => {
            at_most("the major version", version.major.into(), NEXT_ERA)
        }
        GovAction::TreasuryWithdrawals { withdrawals, .. } => {
            let mut entries: Vec<_> = std::mem::take(withdrawals).into_iter().collect();
            settle_withdrawals(&mut entries).in_field("withdrawals")?;
            withdrawals.extend(entries);
            Ok(())
        }
        GovAction::UpdateCommittee {
            remove, threshold, ..
        } => {
            sort_unique(remove, |member| member).in_field("remove")?;
            check_share(threshold).in_field("threshold")
        }
        GovAction::NewConstitution { anchor, .. } => check_anchor(anchor),
        GovAction::NoConfidence { .. } | GovAction::Info => Ok(()),
    }
}

pub(super) fn write_proposal(out: &mut Vec<u8>, proposal: &Proposal) {
    out.array(4);
    out.uint(proposal.deposit.lovelace());
    write_account(out, &proposal.return_account);
    write_action(out, &proposal.action);
    write_anchor(out, &proposal.anchor);
}

fn write_action(out: &mut Vec<u8>, action: &GovAction) {
    let begin = |out: &mut Vec<u8>, kind, fields, parent: &Option<ActionId>| {
        out.variant(kind, fields);
        out.nullable(*parent, write_action_id);
    };
    let write_guardrail = |out: &mut Vec<u8>, guardrail: &Option<ScriptHash>| {
        out.nullable(*guardrail, |out, hash| out.bytes(&hash.0));
    };
    match action {
        GovAction::ParameterChange {
            parent,
            update,
            guardrail,
        } => {
            begin(out, 0, 3, parent);
            update::write(out, update);
            write_guardrail(out, guardrail);
        }
        GovAction::HardFork { parent, version } => {
            begin(out, 1, 2, parent);
            out.list(&[version.major, version.minor], |out, part| out.uint(*part));
        }
        GovAction::TreasuryWithdrawals {
            withdrawals,
            guardrail,
        } => {
            out.variant(2, 2);
            out.map(withdrawals.len());
            for (account, lovelace) in withdrawals {
                write_account(out, account);
                out.uint(*lovelace);
            }
            write_guardrail(out, guardrail);
        }
        GovAction::NoConfidence { parent } => begin(out, 3, 1, parent),
        GovAction::UpdateCommittee {
            parent,
            remove,
            add,
            threshold,
        } => {
            begin(out, 4, 4, parent);
            out.set(remove, write_credential);
            out.map(add.len());
            for (member, term) in add {
                write_credential(out, member);
                out.uint(term.0);
            }
            write_ratio(out, threshold);
        }
        GovAction::NewConstitution {
            parent,
            anchor,
            guardrail,
        } => {
            begin(out, 5, 2, parent);
            out.array(2);
            write_anchor(out, anchor);
            write_guardrail(out, guardrail);
        }
        GovAction::Info => out.variant(6, 0),
    }
}
