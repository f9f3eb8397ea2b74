//! Changes to the ledger's state, to and from the file.

use super::chain::read_chain;
use super::records::{read_pool, write_pool};
use super::wire::{self, Wild};
use super::{Invalid, Library};
use crate::files::excerpt;
use crate::ledger::{Entry, Ledger, Pots};
use crate::types::{KeyHash, Params, Slot};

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
        ledger.restore_params(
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
