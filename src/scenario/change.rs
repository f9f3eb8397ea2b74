//! Replacing and removing the parts of a scenario, as variants do.
//!
//! Changing something that is not there is a set-up error: the variant would not be the one that
//! the test describes.

use std::panic::Location;
use std::sync::Arc;

use super::{BodyEdit, Parts, RedeemerSource, Run, Scenario};
use crate::context::Subject;
use crate::tx::{ActionId, Body, Certificate, Proposal};
use crate::types::{Asset, Credential, KeyHash, OutRef, Output, Script, ScriptHash};
use crate::validator::{AnyData, Arg};

/// Removes the items that `matches` picks, and says whether there were any.
fn remove<T>(items: &mut Vec<T>, matches: impl Fn(&T) -> bool) -> bool {
    let before = items.len();
    items.retain(|item| !matches(item));
    items.len() < before
}

fn remove_at<T>(items: &mut Vec<T>, index: usize) -> bool {
    (index < items.len()).then(|| items.remove(index)).is_some()
}

impl Scenario {
    /// The outputs stated so far.
    pub fn outputs(&self) -> impl ExactSizeIterator<Item = &Output> {
        self.0.outputs.iter().map(|output| &output.value)
    }

    /// The required signers stated so far.
    pub fn signers(&self) -> &[KeyHash] {
        &self.0.signers
    }

    /// Changes the output at `index`.
    #[track_caller]
    pub fn edit_output(mut self, index: usize, edit: impl FnOnce(Output) -> Output) -> Self {
        let found = self.0.outputs.get_mut(index).map(|output| {
            output.value = edit(output.value.clone());
        });
        self.needs(found.is_some(), format_args!("output {index}"))
    }

    /// Puts `output` in place of the one at `index`.
    #[track_caller]
    pub fn replace_output(self, index: usize, output: impl Into<Output>) -> Self {
        self.edit_output(index, |_| output.into())
    }

    /// Removes the output at `index`.
    #[track_caller]
    pub fn without_output(mut self, index: usize) -> Self {
        let found = remove_at(&mut self.0.outputs, index);
        self.needs(found, format_args!("output {index}"))
    }

    /// Changes what a given input or reference input holds. A spent datum must still fit the
    /// validator's schema, unless the given was made with a
    /// [`Malformed`](crate::validator::Malformed) one.
    #[track_caller]
    pub fn edit_given(
        mut self,
        given: impl Into<OutRef>,
        edit: impl FnOnce(Output) -> Output,
    ) -> Self {
        let given = given.into();
        let found = (self.0.inputs.iter_mut().chain(&mut self.0.reference_inputs))
            .find(|input| input.value.out_ref == given)
            .and_then(|input| input.value.given.as_mut())
            .map(|output| *output = edit(output.clone()));
        self.needs(found.is_some(), format_args!("given {given:?}"))
    }

    /// Removes an input, with its script run if it has one.
    #[track_caller]
    pub fn without_input(mut self, input: impl Into<OutRef>) -> Self {
        let input = input.into();
        let found = remove(&mut self.0.inputs, |stated| stated.value.out_ref == input);
        self.forget_run(Subject::Spend(input));
        self.needs(found, format_args!("input {input:?}"))
    }

    /// Removes a reference input.
    #[track_caller]
    pub fn without_reference_input(mut self, input: impl Into<OutRef>) -> Self {
        let input = input.into();
        let found = remove(&mut self.0.reference_inputs, |stated| {
            stated.value.out_ref == input
        });
        self.needs(found, format_args!("reference input {input:?}"))
    }

    /// Removes a required signer.
    #[track_caller]
    pub fn without_signer(mut self, key: impl Into<KeyHash>) -> Self {
        let key = key.into();
        let found = remove(&mut self.0.signers, |signer| *signer == key);
        self.needs(found, format_args!("signer {key:?}"))
    }

    /// Leaves out a signature that the ledger needs, keeping what needs it.
    pub fn without_signature(mut self, key: impl Into<KeyHash>) -> Self {
        self.0.withheld_signatures.push(key.into());
        self
    }

    /// Opens the start of the validity interval.
    #[track_caller]
    pub fn without_valid_from(mut self) -> Self {
        let found = self.0.valid_from.take().is_some();
        self.needs(found, format_args!("`valid_from`"))
    }

    /// Opens the end of the validity interval.
    #[track_caller]
    pub fn without_valid_before(mut self) -> Self {
        let found = self.0.valid_before.take().is_some();
        self.needs(found, format_args!("`valid_before`"))
    }

    /// Neither mints nor burns `asset`.
    #[track_caller]
    pub fn without_mint(mut self, asset: impl Into<Asset>) -> Self {
        let asset = asset.into();
        let found = remove(&mut self.0.mints, |mint| mint.value.0 == asset);
        if self
            .0
            .mints
            .iter()
            .all(|mint| mint.value.0.policy != asset.policy)
        {
            self.forget_run(Subject::Mint(asset.policy));
            self.forget_script(asset.policy);
        }
        self.needs(found, format_args!("mint of {asset:?}"))
    }

    /// Removes the withdrawal from `account`.
    #[track_caller]
    pub fn without_withdrawal(mut self, account: impl Into<Credential>) -> Self {
        let account = account.into();
        let found = remove(&mut self.0.withdrawals, |stated| stated.value.0 == account);
        self.forget_run(Subject::Withdraw(account));
        self.needs(found, format_args!("withdrawal from {account:?}"))
    }

    /// Puts `certificate` in place of the one at `index`, keeping its validator and redeemer.
    #[track_caller]
    pub fn replace_certificate(mut self, index: usize, certificate: Certificate) -> Self {
        let found = (self.0.certificates.get_mut(index)).map(|old| *old = certificate);
        self.needs(found.is_some(), format_args!("certificate {index}"))
    }

    /// Removes the certificate at `index`.
    #[track_caller]
    pub fn without_certificate(mut self, index: usize) -> Self {
        let found = remove_at(&mut self.0.certificates, index);
        self.forget_run(Subject::Certify(index as u32));
        self.needs(found, format_args!("certificate {index}"))
    }

    /// Removes the votes on `action`.
    #[track_caller]
    pub fn without_vote(mut self, action: ActionId) -> Self {
        let found = remove(&mut self.0.votes, |ballot| ballot.value.action == action);
        let Parts { runs, votes, .. } = &mut *self.0;
        runs.retain(|run| match run.subject {
            Subject::Vote(voter) => votes.iter().any(|ballot| ballot.value.voter == voter),
            _ => true,
        });
        self.needs(found, format_args!("vote on {action:?}"))
    }

    /// Changes the proposal at `index`, keeping its validator and redeemer.
    #[track_caller]
    pub fn edit_proposal(mut self, index: usize, edit: impl FnOnce(&mut Proposal)) -> Self {
        let found = (self.0.proposals.get_mut(index)).map(edit);
        self.needs(found.is_some(), format_args!("proposal {index}"))
    }

    /// Removes the proposal at `index`.
    #[track_caller]
    pub fn without_proposal(mut self, index: usize) -> Self {
        let found = remove_at(&mut self.0.proposals, index);
        self.forget_run(Subject::Propose(index as u32));
        self.needs(found, format_args!("proposal {index}"))
    }

    /// Takes back a [`with_script`](Self::with_script), once nothing needs that script.
    #[track_caller]
    pub fn without_script(mut self, script: impl Into<Script>) -> Self {
        let hash = script.into().hash();
        let found = self.forget_script(hash);
        self.needs(found, format_args!("script {hash:?}"))
    }

    /// Removes the metadata.
    #[track_caller]
    pub fn without_metadata(mut self) -> Self {
        let found = self.0.metadata.take().is_some();
        self.needs(found, format_args!("metadata"))
    }

    /// Puts up no collateral.
    pub fn without_collateral(mut self) -> Self {
        self.0.collateral = Some(Vec::new());
        self
    }

    /// Lets the sponsor pay again, in place of a wallet.
    pub fn sponsored(mut self) -> Self {
        self.0.payer = None;
        self
    }

    /// Changes the body after completion and before signing, with no rebalancing. It reaches the
    /// fields that completion fills in, to test that the ledger refuses them when they are wrong.
    pub fn edit_body(mut self, edit: impl Fn(&mut Body) + Send + Sync + 'static) -> Self {
        self.0.body_edits.push(BodyEdit(Arc::new(edit)));
        self
    }

    /// Gives a run another redeemer. It must fit the validator's schema unless it is
    /// [`Malformed`](crate::validator::Malformed).
    #[track_caller]
    pub fn replace_redeemer<A: Arg<AnyData>>(mut self, run: impl Into<Run>, redeemer: A) -> Self {
        let (run, data) = (run.into(), redeemer.into_data());
        let at = Location::caller();
        let mut found = false;
        for script in &mut self.0.runs {
            if (script.validator.script()).is_ok_and(|own| run.matches(&script.subject, own.hash()))
            {
                script.redeemer = RedeemerSource::Fixed(data.clone());
                (script.redeemer_checked, script.at, found) = (A::CHECKED, at, true);
            }
        }
        if found {
            self
        } else {
            self.mistake(run.not_found())
        }
    }

    fn forget_script(&mut self, hash: ScriptHash) -> bool {
        remove(&mut self.0.scripts, |supplied| {
            (supplied.value.script()).is_ok_and(|script| script.hash() == hash)
        })
    }

    /// Drops the validator of an item that is gone. Later certificates and proposals move up.
    fn forget_run(&mut self, gone: Subject) {
        self.0.runs.retain(|run| run.subject != gone);
        for run in &mut self.0.runs {
            if let (Subject::Certify(index), Subject::Certify(removed))
            | (Subject::Propose(index), Subject::Propose(removed)) = (&mut run.subject, gone)
            {
                *index -= u32::from(*index > removed);
            }
        }
    }

    #[track_caller]
    fn needs(self, found: bool, what: std::fmt::Arguments<'_>) -> Self {
        if found {
            self
        } else {
            self.mistake(format!("the scenario has no {what} to change"))
        }
    }
}
