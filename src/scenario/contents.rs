//! Stating the parts of a transaction that run no Plutus script.

use super::{Ballot, Noted, Run, Scenario, Spendable};
use crate::data::ToData;
use crate::ledger::Rule;
use crate::tx::{ActionId, Certificate, Metadata, Proposal, Vote, Voter};
use crate::types::{Address, Asset, Budget, Credential, KeyHash, Output, Time};
use crate::validator::Validator;

impl Scenario {
    /// Spends an output held by a key, whose signature is added, or by a native script (see
    /// [`with_script`](Self::with_script)). For a validator's output, use [`spend`](Self::spend).
    #[track_caller]
    pub fn input(mut self, utxo: impl Into<Spendable>) -> Self {
        self.0.inputs.push(Noted::here(utxo.into().0));
        self
    }

    /// Reads an output without spending it. A script that it carries is used by reference.
    #[track_caller]
    pub fn reference_input(mut self, utxo: impl Into<Spendable>) -> Self {
        self.0.reference_inputs.push(Noted::here(utxo.into().0));
        self
    }

    /// Adds an output. Outputs keep their order, and change comes after them.
    #[track_caller]
    pub fn output(mut self, output: impl Into<Output>) -> Self {
        self.0.outputs.push(Noted::here(output.into()));
        self
    }

    /// Adds a required signer, whom scripts see among the signatories, and their signature.
    pub fn signed_by(mut self, key: impl Into<KeyHash>) -> Self {
        let key = key.into();
        if let Err(place) = self.0.signers.binary_search(&key) {
            self.0.signers.insert(place, key);
        }
        self
    }

    /// Sets the inclusive start of the validity interval. It must be the start of a slot.
    #[track_caller]
    pub fn valid_from(mut self, time: Time) -> Self {
        self.0.valid_from = Some(Noted::here(time));
        self
    }

    /// Sets the exclusive end of the validity interval. It must be the start of a slot.
    #[track_caller]
    pub fn valid_before(mut self, time: Time) -> Self {
        self.0.valid_before = Some(Noted::here(time));
        self
    }

    /// Supplies the native script that an input, withdrawal, certificate or vote needs. It sees
    /// the keys that sign, so add those with [`signed_by`](Self::signed_by).
    ///
    /// On a [replay](Self::replay), it gives reports the names and schemas of a validator.
    #[track_caller]
    pub fn with_script(mut self, script: impl Into<Validator>) -> Self {
        self.0.scripts.push(Noted::here(script.into()));
        self
    }

    /// Mints under a native script, or burns if `quantity` is negative.
    #[track_caller]
    pub fn mint_native(
        mut self,
        policy: impl Into<Validator>,
        name: impl AsRef<[u8]>,
        quantity: i128,
    ) -> Self {
        let policy = policy.into();
        if let Some(hash) = self.hash_of(&policy) {
            self.0
                .mints
                .push(Noted::here((Asset::new(hash, name), quantity)));
        }
        self.with_script(policy)
    }

    /// Withdraws from an account held by a key or a native script.
    #[track_caller]
    pub fn withdrawal(mut self, account: impl Into<Credential>, lovelace: u64) -> Self {
        self.0
            .withdrawals
            .push(Noted::here((account.into(), lovelace)));
        self
    }

    /// Publishes a certificate that runs no validator.
    pub fn certificate(mut self, certificate: Certificate) -> Self {
        self.0.certificates.push(certificate);
        self
    }

    /// Casts a vote that runs no validator.
    #[track_caller]
    pub fn ballot(mut self, voter: Voter, action: ActionId, vote: Vote) -> Self {
        self.0.votes.push(Noted::here(Ballot {
            voter,
            action,
            vote,
        }));
        self
    }

    /// Makes a proposal that runs no guardrail.
    pub fn proposal(mut self, proposal: Proposal) -> Self {
        self.0.proposals.push(proposal);
        self
    }

    /// Attaches metadata.
    pub fn metadata(mut self, metadata: Metadata) -> Self {
        self.0.metadata = Some(metadata);
        self
    }

    /// Gives lovelace to the treasury.
    pub fn donation(mut self, lovelace: u64) -> Self {
        self.0.donation = lovelace;
        self
    }

    /// States the treasury's balance, which V3 scripts see.
    pub fn treasury(mut self, lovelace: u64) -> Self {
        self.0.treasury = Some(lovelace);
        self
    }

    /// Adds a datum to the witnesses, for an output that was loaded with only its hash.
    pub fn witness_datum(mut self, datum: impl ToData) -> Self {
        self.0.datums.push(datum.to_data());
        self
    }

    /// Pays the fee, the collateral and whatever is missing from this wallet's outputs on the
    /// ledger, and sends it the change. Otherwise a sponsor does, whom no script knows.
    #[track_caller]
    pub fn paid_by(mut self, wallet: impl Into<Address>) -> Self {
        self.0.payer = Some(Noted::here(wallet.into()));
        self
    }

    /// States the fee. Otherwise it is the least that the ledger takes, or 200,000 lovelace for
    /// [`invoke`](crate::env::TestEnvironment::invoke).
    pub fn fee(mut self, lovelace: u64) -> Self {
        self.0.fee = Some(lovelace);
        self
    }

    /// States the units declared for a script run. Otherwise they are what it uses.
    #[track_caller]
    pub fn declare_units(mut self, run: impl Into<Run>, units: Budget) -> Self {
        self.0.units.push((Noted::here(run.into()), units));
        self
    }

    /// Puts up this output, whole, as collateral. Otherwise the payer supplies it.
    #[track_caller]
    pub fn collateral(mut self, utxo: impl Into<Spendable>) -> Self {
        let input = Noted::here(utxo.into().0);
        self.0.collateral.get_or_insert_default().push(input);
        self
    }

    /// Sets the validity flag to false, as a submitter does to give up the collateral.
    pub fn flagged_invalid(mut self) -> Self {
        self.0.flagged_invalid = true;
        self
    }

    /// Takes no account, pool, DRep, committee member, action or guardrail for granted: those
    /// that the ledger lacks stay missing.
    pub fn without_implied_state(mut self) -> Self {
        self.0.implies_state = false;
        self
    }

    /// Lets the transaction break `rule`. The report still shows the violation, and the test
    /// fails if the waiver was not needed.
    #[track_caller]
    pub fn waive(mut self, rule: Rule) -> Self {
        if !rule.can_be_waived() {
            return self.mistake(format!(
                "Rule::{rule:?} cannot be waived: nothing can be judged without it"
            ));
        }
        self.0.waivers.insert(rule);
        self
    }
}
