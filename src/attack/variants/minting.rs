//! Minting other names and other quantities, and sending a state token elsewhere.

use super::{Setting, datum};
use crate::attack::Attack;
use crate::attack::edit::{Unit, other_name, stolen, swapped};
use crate::attack::fields::{Field, fields};
use crate::attack::honest::Honest;
use crate::attack::terms::Origin;
use crate::attack::trials::{Trials, Variant};
use crate::context::Subject;
use crate::data::{Data, DataView};
use crate::scenario::Scenario;
use crate::types::{Asset, Credential, Output, ScriptHash};
use crate::wording::grouped;

const MOST_ASSETS: usize = 16;

/// What a policy asks of whoever mints.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gate {
    /// An issuer's signature or token. An issuer may be free to mint anything.
    Issuer,
    /// A one-shot input, so that what is minted now is all that there will be.
    Seed,
    /// Only that the rest of the transaction is in order.
    Open,
}

impl Gate {
    pub(super) fn of(setting: &Setting<'_>, policy: ScriptHash) -> Self {
        let Setting {
            honest, authority, ..
        } = setting;
        let insists =
            |scenario: Scenario| honest.probe(scenario).rejected_by(Subject::Mint(policy));
        // A policy may ask for the signature of a customer, whom a spent datum names.
        let is_customer = |key: &[u8]| {
            honest
                .terms
                .holding(key)
                .any(|term| matches!(term.origin, Origin::Datum(_)))
        };
        let is_issuer = |key: &crate::types::KeyHash| {
            honest.terms.script_fixes(policy, &key.0)
                || (!is_customer(&key.0)
                    && authority.signers.contains(key)
                    && (!honest.terms.names(key)
                        || insists(honest.scenario().without_signer(*key))))
        };
        let shows_token = |pass: &crate::attack::authority::Pass| {
            !pass.is_seed && insists(super::inputs::without(honest, pass.input))
        };
        if authority.passes.iter().any(|pass| pass.is_seed)
            && authority.passes.iter().any(|pass| {
                honest.terms.script_fixes(policy, &pass.input.tx_id.0)
                    || honest.claims(|field| field.bytes() == Some(&pass.input.tx_id.0))
            })
        {
            Self::Seed
        } else if authority.signers.iter().any(is_issuer)
            || authority.passes.iter().any(shows_token)
        {
            Self::Issuer
        } else {
            Self::Open
        }
    }
}

pub(super) fn attack(trials: &mut Trials<'_>, setting: &Setting<'_>) {
    let honest = setting.honest;
    let by_validator = honest
        .mint()
        .iter()
        .filter(|(asset, _)| honest.run(Subject::Mint(asset.policy)).is_some());
    for (asset, quantity) in by_validator.take(MOST_ASSETS) {
        let gate = Gate::of(setting, asset.policy);
        match quantity > 0 {
            true => attack_mint(trials, asset, quantity, gate),
            false => attack_burn(trials, setting, asset, -quantity, gate),
        }
    }
    for (index, output) in honest
        .outputs
        .iter()
        .enumerate()
        .filter(|(_, output)| honest.opens(output))
    {
        attack_opening(trials, setting, index, output);
    }
}

fn attack_mint(trials: &mut Trials<'_>, asset: &Asset, quantity: i128, gate: Gate) {
    let honest = trials.honest;
    let other = other_name(asset);
    let renamed = (honest
        .scenario()
        .minting(asset.clone(), -quantity)
        .minting(other.clone(), quantity))
    .edit_outputs(|output| swapped(output, asset, &other));
    let is_given = !asset.name.as_bytes().is_empty()
        && honest
            .terms
            .holding(asset.name.as_bytes())
            .any(|term| term.origin == Origin::Parameter(asset.policy));
    let rename = Attack::MintOtherName.by(
        format!("{other:?} is minted in place of {asset:?}"),
        renamed,
    );
    let name_is_fixed = trials
        .run(rename.harmful_if(is_given, OTHER_NAMES))
        .rejected();

    let is_unique = quantity == 1 && (name_is_fixed || gate == Gate::Seed);
    let is_limited =
        gate == Gate::Open || is_unique || (quantity > 1 && honest.terms.states(quantity));
    trials.finds_any(extra_names(
        honest,
        asset,
        quantity,
        name_is_fixed || is_limited,
    ));

    let cap = honest.terms.limits().filter(|cap| *cap >= quantity).max();
    let mut totals = vec![
        (
            quantity + 1,
            is_limited && (gate != Gate::Open || quantity == 1),
        ),
        (quantity * 2, is_limited),
    ];
    totals
        .iter_mut()
        .for_each(|(total, harmful)| *harmful &= cap.is_none_or(|cap| *total > cap));
    totals.extend(cap.map(|cap| (cap + 1, true)));
    totals.dedup();
    trials.finds_any(totals.into_iter().map(|(total, harmful)| {
        let change = format!(
            "{} {asset:?} are minted in place of {}",
            grouped(total),
            grouped(quantity)
        );
        (Attack::MintOtherQuantity.by(
            change,
            honest.scenario().minting(asset.clone(), total - quantity),
        ))
        .harmful_if(
            harmful,
            "more can be minted than the transaction is entitled to",
        )
    }));
}

const OTHER_NAMES: &str = "tokens of any name can be minted under the policy";

/// A name that sorts after the honest one and one that sorts before, for scripts that look at one end.
fn extra_names(honest: &Honest, asset: &Asset, quantity: i128, harmful: bool) -> [Variant; 2] {
    [&b"~extra"[..], b"!extra"].map(|name| {
        let extra = Asset::new(
            asset.policy,
            if name[0] == b'~' && asset.name.as_bytes() > name {
                &[0xff; 32]
            } else {
                name
            },
        );
        let change = format!("{} {extra:?} is minted as well", grouped(quantity));
        Attack::MintOtherName
            .by(change, honest.scenario().minting(extra, quantity))
            .harmful_if(harmful, OTHER_NAMES)
    })
}

fn attack_burn(
    trials: &mut Trials<'_>,
    setting: &Setting<'_>,
    asset: &Asset,
    burnt: i128,
    gate: Gate,
) {
    let honest = setting.honest;
    let reversed = honest.scenario().minting(asset.clone(), 2 * burnt);
    let change = format!("{} {asset:?} is minted, not burnt", grouped(burnt));
    let is_strict = trials
        .run(
            Attack::MintOtherQuantity
                .by(&change, reversed)
                .harmful_if(gate != Gate::Issuer, FORGES),
        )
        .rejected();
    if is_strict {
        let alone = bare_mint(honest, asset, burnt);
        trials.run(
            Attack::MintOtherQuantity
                .by(
                    format!("{change}, with nothing else in the transaction"),
                    alone,
                )
                .harmful_if(true, FORGES),
        );
        trials.finds_any(extra_names(honest, asset, 1, true));
    }

    // A burn is what the spent scripts get in return, or what retires their state token.
    let is_state = honest
        .locked()
        .any(|input| input.output.value.quantity(asset) > 0 && honest.terms.knows(asset.policy));
    let is_price = honest.terms.names(asset.policy)
        || honest
            .locked()
            .any(|input| input.output.address.payment() == Some(asset.policy.into()));
    let is_public = honest
        .locked()
        .any(|input| setting.custody(input.out_ref) != crate::attack::authority::Custody::Owned);
    let harmful = is_state || (is_price && is_public);
    let fewer = (burnt > 1).then(|| {
        (
            format!(
                "{} {asset:?} are burnt in place of {}",
                grouped(burnt / 2),
                grouped(burnt)
            ),
            honest.scenario().minting(asset.clone(), burnt - burnt / 2),
        )
    });
    let none = (
        format!("{asset:?} is not burnt"),
        honest.scenario().without_mint(asset),
    );
    trials.finds_any(fewer.into_iter().chain([none]).map(|(change, scenario)| {
        Attack::MintOtherQuantity.by(change, scenario).harmful_if(
            harmful,
            "the submitter keeps tokens that should be gone, and can use them again",
        )
    }));
}

const FORGES: &str = "tokens can be minted where they should only be burnt";

/// A transaction in which the attacker only mints, with the policy's honest redeemer.
pub(super) fn bare_mint(honest: &Honest, asset: &Asset, quantity: i128) -> Scenario {
    let mut bare = (honest.scenario().keep_outputs(|_, _| false))
        .keep_items(|item| item == Subject::Mint(asset.policy));
    bare.0.mints.clear();
    bare.minting(asset.clone(), quantity)
        .signed_by_the_attacker_alone()
}

/// An output that locks a fresh state token. Its funds and most of its datum are its creator's
/// to choose, but others will trust the token to mean that it began as it should.
fn attack_opening(trials: &mut Trials<'_>, setting: &Setting<'_>, index: usize, output: &Output) {
    let honest = setting.honest;
    let Some(Credential::Script(home)) = output.address.payment() else {
        return;
    };
    let minted: Vec<_> = output
        .value
        .tokens
        .iter()
        .filter(|(asset, _)| honest.mint().quantity(asset) > 0)
        .collect();
    let harm = format!("a token that vouches for an output at {home:?} can be minted to anyone");
    let away = Attack::RedirectToken.by(
        format!("output {index}, with the minted token, goes to the attacker"),
        honest.with_output(index, stolen(output.clone())),
    );
    let is_checked = honest
        .probe(honest.scenario().without_output(index))
        .rejected();
    let is_bound = honest.terms.knows(home);
    if trials.run(away.harmful_if(is_bound, &harm)).accepted() || !is_checked {
        return;
    }
    trials.finds_any(minted.iter().map(|(asset, _)| {
        let kept = honest.with_output(index, Unit::Token((*asset).clone()).set(output.clone(), 0));
        Attack::RedirectToken
            .by(
                format!("the submitter keeps {asset:?}, and output {index} goes without"),
                kept,
            )
            .harmful_if(true, &harm)
    }));

    let (deposit, least) = (i128::from(output.value.lovelace), honest.least_ada(output));
    let parts = output.datum_value().map_or_else(Vec::new, |datum| {
        fields(datum, honest.datum_schema_of(home), "datum")
    });
    if deposit / 2 >= least {
        let change = format!(
            "output {index} holds {} in place of {}",
            Unit::Ada.show(deposit / 2),
            Unit::Ada.show(deposit)
        );
        let is_due = honest.terms.states(deposit) || honest.locked().next().is_some();
        trials.run(
            Attack::TakeAda
                .by(
                    change,
                    honest.with_output(index, Unit::Ada.set(output.clone(), deposit / 2)),
                )
                .harmful_if(
                    is_due && deposit > 3 * least,
                    "the new output can be left with less than it is due",
                ),
        );
    }
    trials.finds_any(
        parts
            .iter()
            .filter(|part| is_blank(part))
            .filter_map(|part| {
                let new = datum::other_values(part).into_iter().next()?;
                Some(datum::changed(honest, index, output, part, new, true))
            }),
    );
}

/// Whether it is what a count or a record starts as.
fn is_blank(field: &Field) -> bool {
    let is_none = field.data == Data::constr(1, []) && field.show(&field.data) == "None";
    let is_index = field.name.contains("index");
    !is_index
        && (field.int() == Some(0)
            || is_none
                && !field.name.contains("stake")
                && matches!(field.view, DataView::Constr(..)))
}
