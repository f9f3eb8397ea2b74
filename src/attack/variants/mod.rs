//! The built-in variants, a file for each family, each with its judgement of harm.

mod continuing;
mod datum;
mod double;
mod holdings;
mod inputs;
mod minting;
mod order;
mod payments;
mod redeemers;
mod references;
mod signers;
mod time;

use super::authority::{Authority, Custody};
use super::honest::Honest;
use super::state::Transition;
use super::trials::Trials;
use crate::types::OutRef;

/// What the families know about the honest transaction, beyond its contents.
struct Setting<'a> {
    honest: &'a Honest,
    authority: Authority,
    custodies: Vec<(OutRef, Custody)>,
    transitions: Vec<Transition<'a>>,
}

impl Setting<'_> {
    fn custody(&self, input: OutRef) -> Custody {
        (self.custodies.iter().find(|(locked, _)| *locked == input))
            .map_or(Custody::Public, |(_, custody)| *custody)
    }

    /// Whether the transaction only spends what its signers could take anyway.
    fn is_owners_business(&self) -> bool {
        !self.custodies.is_empty()
            && self
                .custodies
                .iter()
                .all(|(_, custody)| *custody == Custody::Owned)
            && self.honest.mint().is_empty()
    }
}

pub(super) fn try_all(trials: &mut Trials<'_>) {
    let honest = trials.honest;
    let transitions = Transition::all(honest);
    let authority = Authority {
        signers: signers::attack(trials, &transitions),
        passes: inputs::attack_passes(trials),
    };
    let custodies = honest
        .locked()
        .map(|input| (input.out_ref, authority.custody(honest, input)))
        .collect();
    let setting = Setting {
        honest,
        authority,
        custodies,
        transitions,
    };

    time::attack(trials, &setting);
    // The outputs that the scripts insist on, for the sake of somebody who need not agree.
    let mut dues = payments::attack(trials, &setting);
    dues.extend(continuing::attack(trials, &setting));
    minting::attack(trials, &setting);
    inputs::attack_companions(trials);
    references::attack(trials, &setting);
    double::attack(trials, &setting, &dues);
    redeemers::attack(trials, &setting);
    order::attack(trials, &setting, &dues);
}
