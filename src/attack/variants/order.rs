//! Reordering inputs and outputs. That is harmless, unless it makes a script mistake somebody
//! else's input for its own.

use super::Setting;
use crate::attack::Attack;
use crate::attack::edit::{Place, Unit, attacker, edit_datum, stolen};
use crate::attack::fields::substituted;
use crate::attack::honest::Honest;
use crate::attack::trials::{Trials, Variant};
use crate::context::Subject;
use crate::data::Data;
use crate::types::{Output, Utxo, ada};

pub(super) fn attack(trials: &mut Trials<'_>, setting: &Setting<'_>, dues: &[usize]) {
    let honest = setting.honest;
    if honest.outputs.len() > 1 {
        let mut reversed = honest.scenario();
        reversed.0.outputs.reverse();
        trials.run(Attack::Reorder.by("the outputs are reversed", reversed));
    }
    let Some(locked) = honest.locked().next() else {
        return;
    };
    // It has the datum that the script would look for, and next to no value.
    let decoy = honest.viable(stolen(locked.output.clone()).value(ada(2)));
    let first = decoy
        .clone()
        .given_at(Place::First.out_ref("attacker's input", 0));
    let change = "an input of the attacker's comes first";
    trials.run(Attack::Reorder.by(change, honest.scenario().input(&first)));

    let mut thefts: Vec<(usize, &str, Output)> = Vec::new();
    for &index in dues {
        let output = &honest.outputs[index];
        // What the output would hold if the decoy were the script's input.
        let shortfall = i128::from(locked.output.value.lovelace) - i128::from(decoy.value.lovelace);
        let mut short = Unit::Ada.set(
            output.clone(),
            i128::from(output.value.lovelace) - shortfall.max(0),
        );
        for (asset, quantity) in locked.output.value.tokens.iter() {
            short = Unit::Token(asset.clone()).set(short, output.value.quantity(asset) - quantity);
        }
        if shortfall > ada(2).into() || short.value.tokens != output.value.tokens {
            thefts.push((
                index,
                "holds only what that input would call for",
                short.clone(),
            ));
        }
        thefts.push((index, "goes to the attacker", stolen(output.clone())));
        short.address = attacker().into();
        thefts.push((
            index,
            "goes to the attacker, with what that input would call for",
            short,
        ));
    }
    trials.finds_any(thefts.into_iter().filter_map(|(index, what, output)| {
        let theft = honest.with_output(index, output);
        honest.probe(theft.clone()).rejected().then(|| {
            (Attack::Reorder.by(
                format!("{change}, and output {index} {what}"),
                theft.input(&first),
            ))
            .harmful_if(true, "the script takes the first input for its own")
        })
    }));
    let misread = dues.iter().filter_map(|&due| misread(honest, locked, due));
    trials.finds_any(misread);
}

/// The first input is the attacker's, with the script's datum but naming them as the payee, and
/// any index in the redeemer points at it.
fn misread(honest: &Honest, locked: &Utxo, due: usize) -> Option<Variant> {
    let payment = &honest.outputs[due];
    let payee = payment
        .address
        .payment()?
        .key()
        .filter(|payee| honest.terms.in_datum(locked.out_ref, payee))?;
    let (old, new) = (Data::bytes(payee), Data::bytes(attacker().hash()));
    let decoy = edit_datum(stolen(locked.output.clone()).value(ada(2)), |datum| {
        substituted(datum, &old, &new)
    });
    let decoy = honest
        .viable(decoy)
        .given_at(Place::First.out_ref("attacker's input", 0));
    let subject = Subject::Spend(locked.out_ref);
    let redeemer = honest.redeemer(honest.run(subject)?).swap_remove(0).data;
    let own_index = Data::int(honest.position(locked.out_ref) as i128);
    let theft = honest.with_output(due, stolen(payment.clone()));
    let change = format!(
        "an input of the attacker's comes first, with their name for {payee:?} in its datum, and \
         output {due} goes to them"
    );
    honest.probe(theft.clone()).rejected().then(|| {
        let pointed = theft
            .input(decoy)
            .with_redeemer(subject, &substituted(&redeemer, &own_index, &Data::int(0)));
        Attack::Reorder
            .by(change, pointed)
            .harmful_if(true, "the script takes another input for its own")
    })
}
