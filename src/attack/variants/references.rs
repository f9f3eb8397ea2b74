//! Leaving out or forging a reference input or a withdrawal.

use super::Setting;
use crate::attack::Attack;
use crate::attack::edit::{attacker, look_alike, other_name, other_policy, stolen, swapped};
use crate::attack::fields::{Field, fields};
use crate::attack::trials::Trials;
use crate::context::Subject;
use crate::data::Data;
use crate::types::{OutRef, Output, Value};

/// The length of an Ed25519 signature.
const SIGNATURE: usize = 64;

pub(super) fn attack(trials: &mut Trials<'_>, setting: &Setting<'_>) {
    let body = setting.honest.outcome.tx().body();
    for &input in &body.reference_inputs {
        let output = setting.honest.outcome.resolve(input);
        // One that only carries a script says nothing.
        if let Some(output) = output
            .filter(|output| output.datum_value().is_some() || !output.value.tokens.is_empty())
        {
            attack_reference(trials, setting, input, output);
        }
    }
    for &(account, lovelace) in &body.withdrawals {
        let (honest, account) = (setting.honest, account.credential);
        let is_a_check = honest.terms.names(account.as_bytes())
            || (lovelace == 0 && honest.run(Subject::Withdraw(account)).is_some());
        let is_own = honest
            .locked()
            .any(|input| input.output.address.payment() == Some(account));
        // Rewards that a key collects on the side prove nothing to anyone.
        let harmful = (is_a_check || is_own) && (account.script().is_some() || lovelace == 0);
        let without = honest.scenario().without_withdrawal(account);
        let variants = [
            (
                format!("nothing is withdrawn from {account:?}"),
                without.clone(),
            ),
            (
                format!("the attacker's own account takes the place of {account:?}"),
                without.withdrawal(attacker(), 0),
            ),
        ];
        trials.finds_any(variants.map(|(change, scenario)| {
            Attack::MissingWithdrawal.by(change, scenario).harmful_if(
                harmful,
                format!("the other scripts pass without the checks of {account:?}"),
            )
        }));
    }
}

fn attack_reference(
    trials: &mut Trials<'_>,
    setting: &Setting<'_>,
    input: OutRef,
    output: &Output,
) {
    let honest = setting.honest;
    let terms = &honest.terms;
    let is_named = output
        .value
        .tokens
        .iter()
        .any(|(asset, _)| terms.names(asset.policy))
        || output
            .address
            .payment()
            .is_some_and(|holder| holder.script().is_some() && terms.names(holder.as_bytes()))
        || terms.names(input.tx_id);
    let without = honest.scenario().without_reference_input(input);
    let missing = Attack::MissingReference.by(format!("{input:?} is not read"), without.clone());
    let matters = is_named && !setting.is_owners_business() && output.script.is_none();
    if !trials
        .run(missing.harmful_if(matters, format!("what {input:?} says can be ignored")))
        .rejected()
    {
        return;
    }

    // Anyone may republish a statement that carries its own signature.
    let is_signature = |field: &Field| field.bytes().is_some_and(|bytes| bytes.len() == SIGNATURE);
    let is_signed = output
        .datum_value()
        .is_some_and(|datum| fields(datum, None, "").iter().any(is_signature));
    let bare = output.clone().value(Value::from(output.value.lovelace));
    let mut forgeries = vec![
        (
            "at the attacker's address, with no token".to_string(),
            stolen(bare.clone()),
            true,
        ),
        ("at the same address, with no token".into(), bare, true),
    ];
    for (asset, _) in output.value.tokens.iter().take(4) {
        let is_one_of_many = terms
            .holding(asset.name.as_bytes())
            .any(|term| term.origin != crate::attack::terms::Origin::Reference(input));
        for (fake, harmful) in [
            (other_policy(asset), true),
            (other_name(asset), is_one_of_many),
        ] {
            let forged = swapped(output.clone(), asset, &fake);
            // The other tokens may be what proves it.
            forgeries.push((
                format!("with {fake:?} for {asset:?}"),
                forged,
                harmful && output.value.tokens.iter().len() == 1,
            ));
        }
    }
    let at = look_alike(input);
    trials.finds_any(forgeries.into_iter().map(|(how, forged, harmful)| {
        let scenario = without
            .clone()
            .reference_input(forged.given_at(at))
            .claiming(&Data::bytes(input.tx_id), &Data::bytes(at.tx_id));
        (Attack::ForgedReference.by(
            format!("a copy of {input:?} is read in its place, {how}"),
            scenario,
        ))
        .harmful_if(
            harmful && !is_signed,
            "the attacker can make such an output say anything, and be believed",
        )
    }));
}
