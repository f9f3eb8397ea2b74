//! Reordering inputs and outputs. That is harmless, unless it makes a script mistake somebody
//! else's input for its own.

use super::Setting;
use crate::attack::Attack;
use crate::attack::edit::{Place, Unit, attacker, stolen};
use crate::attack::trials::Trials;
use crate::types::{Output, ada};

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
}
