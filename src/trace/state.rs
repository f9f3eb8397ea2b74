//! The ledger's state, to and from the file.

use super::labels::from_hex;
use super::wire::{self, Wild};
use super::{Invalid, Labels, Library};
use crate::files::excerpt;
use crate::ledger::{
    Account, CommitteeMember, DRepState, Entry, Ledger, MemberStatus, Pool, Pots, ProposalState,
    Roots,
};
use crate::tx::{ActionId, Anchor, DRep, PoolParams, Proposal, Vote, Voter};
use crate::types::{
    Chain, Epoch, Era, Hash32, KeyHash, NetworkId, OutRef, Params, ScriptHash, Slot, Time,
};

impl Library {
    /// What turns `old` into `new`, apart from the chain and the parameters.
    pub(super) fn write_changes(&mut self, old: &Ledger, new: &Ledger) -> wire::State {
        let mut state = wire::State::default();
        // The order in which names are first met decides their labels.
        let mut entries: Vec<_> = old.differences(new).collect();
        entries.sort_unstable();
        entries.dedup();
        for entry in entries {
            self.write_entry(entry, new, &mut state);
        }
        state.slot = (old.slot() != new.slot()).then_some(new.slot().0);
        let governance =
            |ledger: &Ledger| (ledger.roots(), ledger.guardrail(), ledger.dormant_epochs());
        state.governance =
            (governance(old) != governance(new)).then(|| self.labels.write_governance(new));
        let Pots {
            treasury,
            fees,
            donations,
        } = new.pots();
        state.pots = (old.pots() != new.pots()).then_some(wire::Pots {
            treasury,
            fees,
            donations,
        });
        state
    }

    fn write_entry(&mut self, entry: Entry, ledger: &Ledger, state: &mut wire::State) {
        let labels = &mut self.labels;
        match entry {
            Entry::Utxo(out_ref) => {
                let output = ledger
                    .utxo(out_ref)
                    .map(|output| self.write_output(output, ledger.chain().network()));
                state
                    .utxos
                    .insert(self.labels.write_out_ref(out_ref), output);
            }
            Entry::Account(credential) => {
                let account = ledger
                    .account(credential)
                    .map(|account| labels.write_account(account));
                state
                    .accounts
                    .insert(labels.write_credential(credential), account);
            }
            Entry::Pool(id) => {
                state
                    .pools
                    .insert(labels.write(id), ledger.pool(id).map(write_pool));
            }
            Entry::DRep(credential) => {
                let drep = ledger.drep(credential).map(|drep| wire::DRep {
                    deposit: drep.deposit,
                    expiry: drep.expiry.0,
                    anchor: drep
                        .anchor
                        .as_ref()
                        .map(|anchor| (anchor.url.clone(), anchor.hash.to_string())),
                });
                state
                    .dreps
                    .insert(labels.write_credential(credential), drep);
            }
            Entry::CommitteeMember(cold) => {
                let member = ledger
                    .committee_member(cold)
                    .map(|member| labels.write_member(member));
                state
                    .committee
                    .insert(labels.write_credential(cold), member);
            }
            Entry::Proposal(id) => {
                let proposal = ledger
                    .proposal(id)
                    .map(|proposal| labels.write_proposal(proposal));
                state.proposals.insert(labels.write_action_id(id), proposal);
            }
        }
    }

    /// What `ledger` holds of the things that `check` names.
    pub(crate) fn look_up(
        &mut self,
        check: &wire::Check,
        ledger: &Ledger,
    ) -> Result<wire::Check, Invalid> {
        let mut found = check.clone();
        for (out_ref, output) in &mut found.utxos {
            let held = ledger.utxo(self.labels.out_ref(out_ref)?);
            *output =
                held.map(|output| Wild::Is(self.write_output(output, ledger.chain().network())));
        }
        for (owner, balance) in &mut found.balances {
            *balance = self.write_value(&ledger.balance(self.labels.credential(owner)?));
        }
        for (credential, account) in &mut found.accounts {
            let held = ledger.account(self.labels.credential(credential)?);
            *account = held.map(|account| Wild::Is(self.labels.write_account(account)));
        }
        Ok(found)
    }
}

/// Applies a `set_state` step.
pub(crate) fn set_state(
    ledger: &mut Ledger,
    state: &wire::State,
    library: &Library,
    parameters: &[Params],
) -> Result<(), Invalid> {
    let labels = &library.labels;
    if let Some(chain) = &state.chain {
        *ledger = Ledger::new(ledger.params().clone(), read_chain(chain)?);
    }
    if let Some(place) = state.parameters {
        ledger.set_params(
            parameters
                .get(place)
                .ok_or(format!("there are no parameters {place}"))?
                .clone(),
        );
    }
    if let Some(slot) = state.slot {
        ledger.set_slot(Slot(slot));
    }
    each(
        &state.utxos,
        |output| library.output(output),
        |key, output| {
            let out_ref = labels.out_ref(key)?;
            match output {
                Some(output) => ledger.insert_utxo(output.given_at(out_ref)),
                None => drop(ledger.remove_utxo(out_ref)),
            }
            Ok(())
        },
    )?;
    each(
        &state.accounts,
        |account| labels.account(account),
        |key, account| {
            labels
                .credential(key)
                .map(|credential| ledger.set_account(credential, account))
        },
    )?;
    each(&state.pools, read_pool, |key, pool| {
        labels
            .hash(key)
            .map(|id| ledger.set_pool(KeyHash(id), pool))
    })?;
    each(
        &state.dreps,
        |drep| labels.drep(drep),
        |key, drep| {
            labels
                .credential(key)
                .map(|credential| ledger.set_drep(credential, drep))
        },
    )?;
    each(
        &state.committee,
        |member| labels.member(member),
        |key, member| {
            labels
                .credential(key)
                .map(|cold| ledger.set_committee_member(cold, member))
        },
    )?;
    each(
        &state.proposals,
        |proposal| labels.proposal(proposal),
        |key, proposal| {
            labels
                .action_id(key)
                .map(|id| ledger.set_proposal(id, proposal))
        },
    )?;
    if let Some(governance) = &state.governance {
        labels.set_governance(governance, ledger)?;
    }
    if let Some(wire::Pots {
        treasury,
        fees,
        donations,
    }) = state.pots
    {
        ledger.set_pots(Pots {
            treasury,
            fees,
            donations,
        });
    }
    Ok(())
}

fn each<Stored, T>(
    entries: &wire::Entries<Stored>,
    read: impl Fn(&Stored) -> Result<T, Invalid>,
    mut set: impl FnMut(&str, Option<T>) -> Result<(), Invalid>,
) -> Result<(), Invalid> {
    entries.iter().try_for_each(|(key, stored)| {
        let value = stored.as_ref().map(&read).transpose();
        set(
            key,
            value.map_err(|cause| format!("in \"{}\": {cause}", excerpt(key)))?,
        )
    })
}

pub(super) fn write_chain(chain: &Chain) -> wire::Chain {
    let era = |era: &Era| wire::Era {
        start_slot: era.start_slot.0,
        start_time_ms: era.start_time.as_millis(),
        start_epoch: era.start_epoch.0,
        slot_length_ms: era.slot_length_ms,
        epoch_length: era.epoch_length,
    };
    wire::Chain {
        mainnet: chain.network() == NetworkId::Mainnet,
        stability_window: chain.stability_window(),
        eras: chain.eras().iter().map(era).collect(),
    }
}

fn read_chain(chain: &wire::Chain) -> Result<Chain, Invalid> {
    const MOST_ERAS: usize = 1_000;
    let mut eras = chain.eras.iter().map(|era| Era {
        start_slot: Slot(era.start_slot),
        start_time: Time::from_millis(era.start_time_ms),
        start_epoch: Epoch(era.start_epoch),
        slot_length_ms: era.slot_length_ms,
        epoch_length: era.epoch_length,
    });
    let first = eras.next().filter(|_| chain.eras.len() <= MOST_ERAS);
    let first = first.ok_or(format!("a chain has from 1 to {MOST_ERAS} eras"))?;
    let network = if chain.mainnet {
        NetworkId::Mainnet
    } else {
        NetworkId::Testnet
    };
    Ok(eras.fold(
        Chain::new(network, first, chain.stability_window),
        Chain::then,
    ))
}

fn write_pool(pool: &Pool) -> wire::Pool {
    let write = |params: &PoolParams| hex::encode(params.to_cbor());
    wire::Pool {
        parameters: write(&pool.params),
        pending: pool.pending.as_ref().map(write),
        deposit: pool.deposit,
        retiring: pool.retiring.map(|epoch| epoch.0),
    }
}

fn read_pool(pool: &wire::Pool) -> Result<Pool, Invalid> {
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
    fn write_account(&mut self, account: &Account) -> wire::Account {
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

    fn account(&self, account: &wire::Account) -> Result<Account, Invalid> {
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

    fn drep(&self, drep: &wire::DRep) -> Result<DRepState, Invalid> {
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

    fn write_member(&mut self, member: &CommitteeMember) -> wire::Member {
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

    fn member(&self, member: &wire::Member) -> Result<CommitteeMember, Invalid> {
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

    fn write_action_id(&mut self, ActionId { tx_id, index }: ActionId) -> String {
        self.write_out_ref(OutRef { tx_id, index })
    }

    fn action_id(&self, text: &str) -> Result<ActionId, Invalid> {
        self.out_ref(text)
            .map(|OutRef { tx_id, index }| ActionId { tx_id, index })
    }

    fn write_proposal(&mut self, state: &ProposalState) -> wire::Proposal {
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

    fn proposal(&self, state: &wire::Proposal) -> Result<ProposalState, Invalid> {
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

    fn write_governance(&mut self, ledger: &Ledger) -> wire::Governance {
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

    fn set_governance(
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
