//! The body that a scenario states, before anything is added to pay for it.

use super::{Assumption, SetupError};
use crate::ledger::{Depth, Ledger, min_ada};
use crate::scenario::{Caller, Parts};
use crate::tx::{Body, SizedOutput, Votes};
use crate::types::{Asset, AssetName, Output, Params, RewardAccount};
use crate::wording::grouped;

/// A scenario on its way to a transaction, with the ledger that takes its givens.
pub(super) struct Draft<'a> {
    pub(super) parts: &'a Parts,
    pub(super) depth: Depth,
    pub(super) ledger: &'a mut Ledger,
    pub(super) body: Body,
    pub(super) assumptions: Vec<Assumption>,
}

impl<'a> Draft<'a> {
    pub(super) fn new(
        parts: &'a Parts,
        depth: Depth,
        ledger: &'a mut Ledger,
    ) -> Result<Self, SetupError> {
        let body = Body {
            required_signers: parts.signers.clone(),
            certificates: parts.certificates.clone(),
            proposals: parts.proposals.clone(),
            donation: parts.donation,
            treasury: parts.treasury,
            ..Body::default()
        };
        let assumptions = Vec::with_capacity(8);
        let mut draft = Self {
            parts,
            depth,
            ledger,
            body,
            assumptions,
        };
        draft.state_validity()?;
        draft.state_mint()?;
        draft.state_inputs()?;
        draft.state_outputs()?;
        draft.state_withdrawals()?;
        draft.state_votes()?;
        draft.imply_state();
        Ok(draft)
    }

    fn state_outputs(&mut self) -> Result<(), SetupError> {
        // Room for the change.
        self.body
            .outputs
            .reserve_exact(self.parts.outputs.len() + 1);
        for (index, stated) in self.parts.outputs.iter().enumerate() {
            check_output(&stated.value, stated.at)?;
            let mut output = stated.value.clone();
            output
                .address
                .default_network(self.ledger.chain().network());
            if !output.lovelace_stated && output.value.lovelace == 0 {
                self.assumptions.push(Assumption::MinAda(index));
                self.body
                    .outputs
                    .push(with_min_ada(output, self.ledger.params()));
            } else {
                self.body.outputs.push(SizedOutput::new(output));
            }
        }
        Ok(())
    }

    fn state_mint(&mut self) -> Result<(), SetupError> {
        for mint in &self.parts.mints {
            check_name(&mint.value.0, mint.at)?;
        }
        self.body.mint = self
            .parts
            .mints
            .iter()
            .map(|mint| mint.value.clone())
            .collect();
        Ok(())
    }

    fn state_withdrawals(&mut self) -> Result<(), SetupError> {
        let network = Some(self.ledger.chain().network());
        for stated in &self.parts.withdrawals {
            let (credential, lovelace) = stated.value;
            let account = RewardAccount {
                network,
                credential,
            };
            let withdrawals = &mut self.body.withdrawals;
            let Err(place) = withdrawals.binary_search_by_key(&account, |(account, _)| *account)
            else {
                let problem = format!("the transaction already withdraws from {credential:?}");
                return Err(SetupError::new(stated.at, problem));
            };
            withdrawals.insert(place, (account, lovelace));
        }
        Ok(())
    }

    fn state_votes(&mut self) -> Result<(), SetupError> {
        let votes = &mut self.body.votes;
        for stated in &self.parts.votes {
            let (voter, action) = (stated.value.voter, stated.value.action);
            let place =
                (votes.binary_search_by_key(&voter, |votes| votes.voter)).unwrap_or_else(|place| {
                    votes.insert(
                        place,
                        Votes {
                            voter,
                            ballots: [].into(),
                        },
                    );
                    place
                });
            if votes[place]
                .ballots
                .insert(action, stated.value.vote.into())
                .is_some()
            {
                let problem = format!("{voter:?} already votes on {action:?}");
                return Err(SetupError::new(stated.at, problem));
            }
        }
        Ok(())
    }
}

/// The output with its ada raised to the ledger's minimum, which grows with the amount's own bytes.
pub(crate) fn with_min_ada(output: Output, params: &Params) -> SizedOutput {
    let mut sized = SizedOutput::new(output);
    loop {
        let least = min_ada(params, sized.size);
        if sized.output.value.lovelace >= least {
            sized.output.lovelace_stated = true;
            return sized;
        }
        sized = SizedOutput::new(sized.output.lovelace(least));
    }
}

/// Refuses a datum that does not fit its validator, and tokens that no output can hold.
pub(super) fn check_output(output: &Output, at: Caller) -> Result<(), SetupError> {
    if let Some(problem) = &output.datum_misfit {
        return Err(SetupError::new(at, problem));
    }
    output
        .value
        .tokens
        .iter()
        .try_for_each(|(asset, quantity)| {
            check_name(asset, at)?;
            u64::try_from(quantity).map(drop).map_err(|_| {
                SetupError::new(
                    at,
                    format!("an output cannot hold {} of {asset:?}", grouped(quantity)),
                )
            })
        })
}

fn check_name(asset: &Asset, at: Caller) -> Result<(), SetupError> {
    match asset.name.as_bytes().len() {
        ..=AssetName::MAX_LEN => Ok(()),
        len => Err(SetupError::new(
            at,
            format!(
                "the token name {:?} has {len} bytes; the ledger allows {}",
                asset.name,
                AssetName::MAX_LEN
            ),
        )),
    }
}
