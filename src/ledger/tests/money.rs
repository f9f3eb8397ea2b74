//! Inputs, time, balance, fees, sizes, networks and collateral.

use super::Example;
use super::draft::*;
use crate::ledger::Rule::*;
use crate::tx::value_size;
use crate::types::*;

fn art() -> Asset {
    Asset::foreign("gallery", "ART")
}

fn to_bob() -> Output {
    Output::to(bob()).lovelace(ada(2))
}

fn carrying(bytes: u64) -> Output {
    to_bob().reference_script(Script::plutus(Language::V3, vec![0; bytes as usize]))
}

#[rustfmt::skip]
pub(super) const EXAMPLES: &[Example] = &[
    (UnsupportedProtocol, |d, off| d.protocol(11 + off)),
    (UnsupportedProtocol, |d, off| d.protocol(9 - off)),
    (NoInputs, |d, off| {
        d.params(|p| (p.fee_fixed, p.fee_per_byte) = (0, 0));
        d.body.fee = 0;
        d.body.inputs.truncate(1 - off as usize);
        // Something to commit when the rule is waived.
        d.publish(crate::tx::Certificate::Register { credential: bob(), deposit: None });
        d.params(|p| p.stake_deposit = 0);
    }),
    (UnknownInput, |d, off| {
        let input = d.run_any();
        d.ledger.remove_utxo(OutRef { index: input.index + 1 - off as u16, ..input });
    }),
    (UnknownInput, |d, off| {
        d.refer_to(to_bob());
        d.body.reference_inputs[0].index += off as u16;
    }),
    (OverlappingInputs, |d, off| {
        d.protocol(11 - off);
        d.body.reference_inputs = d.body.inputs.clone();
    }),
    (OutsideValidityInterval, |d, off| d.body.validity.start = Some(Slot(d.ledger.slot().0 + off))),
    (OutsideValidityInterval, |d, off| d.body.validity.end = Some(Slot(d.ledger.slot().0 + 1 - off))),
    (PastHorizon, |d, off| {
        d.run_any();
        d.body.validity.end = Some(Slot(11 * 432_000 - 1 + off));
    }),
    (PastHorizon, |d, off| {
        (0..off).for_each(|_| _ = d.run_any());
        d.body.validity.end = Some(Slot(u64::MAX));
    }),
    (ValueNotConserved, |d, off| d.skew = off.into()),
    (ValueNotConserved, |d, off| (d.skew, d.body.donation) = (-i128::from(off), 5)),
    (FeeTooSmall, |d, off| {
        d.run_any();
        d.refer_to(carrying(100));
        // 1,000,000 * 0.0000721 + 10,000 * 0.0577 = 649.1
        d.body.fee = 155_381 + 44 * d.build().size() as u64 + 650 + 15 * 100 - off;
    }),
    (MinAda, |d, off| d.pay(to_bob().lovelace((160 + Draft::sized(to_bob()).size as u64) * 4_310 - off))),
    (MinAda, |d, off| d.body.collateral_return = Some(Draft::sized(to_bob().lovelace(ada(1 - off))))),
    (MaxValueSize, |d, off| {
        let output = to_bob().token(art(), 1);
        d.params(|p| p.max_value_size = value_size(&output.value) as u64 - off);
        d.spend(output.clone());
        d.pay(output);
    }),
    (MaxByronAttributes, |d, off| d.pay(Output::to(byron(64 + off as u8)).lovelace(ada(2)))),
    (MaxTxSize, |d, off| {
        let size = d.build().as_cbor().len() as u64 - 1;
        d.params(|p| p.max_tx_size = size - off);
    }),
    (MaxTxUnits, |d, off| {
        _ = (d.run_any(), d.run_any());
        d.params(|p| p.max_tx_units.cpu = 2 * UNITS.cpu - off);
    }),
    (MaxTxUnits, |d, off| {
        d.run_any();
        d.params(|p| p.max_tx_units.mem = UNITS.mem - off);
    }),
    (MaxReferenceScriptSize, |d, off| {
        // An output that is both spent and read counts once, and the same script on two twice.
        let both = d.spend(carrying(100_000));
        d.body.reference_inputs.push(both);
        d.refer_to(carrying(100_000));
        d.refer_to(carrying(4_800 + off));
    }),
    (OutputNetwork, |d, off| d.pay(Output::to(Address::from(bob()).on(network(off))).lovelace(ada(2)))),
    (OutputNetwork, |d, off| {
        d.body.collateral_return = Some(Draft::sized(Output::to(Address::from(bob()).on(network(off))).lovelace(ada(2))));
    }),
    (OutputNetwork, |d, off| {
        // A Byron address without a network magic is mainnet's.
        let attributes: &[u8] = if off == 0 { &[0xa1, 2, 0x41, 1] } else { &[0xa0] };
        d.pay(Output::to(byron_with(KeyHash([9; 28]), attributes)).lovelace(ada(2)));
    }),
    (TxNetwork, |d, off| d.body.network = Some(network(off))),
    (UnknownCollateral, |d, off| {
        d.run_any();
        d.body.collateral[0].index += 99 * off as u16;
    }),
    (NoCollateral, |d, off| {
        d.run_any();
        d.body.collateral.truncate(1 - off as usize);
    }),
    (NoCollateral, |d, off| {
        d.run_any();
        let script = d.witnesses.scripts.remove(0);
        d.refer_to(to_bob().reference_script(script));
        d.body.collateral.truncate(1 - off as usize);
    }),
    (MaxCollateralInputs, |d, off| d.body.collateral = (0..3 + off).map(|_| d.give(to_bob())).collect()),
    (CollateralAtScript, |d, off| {
        (0..off).for_each(|_| _ = d.run_any());
        d.pledge(Output::to(&fails()).lovelace(ada(100)));
    }),
    (CollateralHasTokens, |d, off| {
        d.run_any();
        d.pledge(to_bob().lovelace(ada(100)).token(art(), 2));
        d.body.collateral_return = Some(Draft::sized(to_bob().token(art(), 2 - off)));
    }),
    (InsufficientCollateral, |d, off| {
        d.run_any();
        d.body.fee = 1_000_001;
        d.pledge(to_bob().lovelace(ada(2) + 1_500_002 - off));
        d.body.collateral_return = Some(Draft::sized(to_bob()));
    }),
    (CollateralHasTokens, |d, off| {
        // The return cannot make tokens either.
        d.run_any();
        d.pledge(to_bob().lovelace(ada(100)).token(art(), 2));
        d.body.collateral_return = Some(Draft::sized(to_bob().token(art(), 2 + off)));
    }),
    (TotalCollateralMismatch, |d, off| {
        d.run_any();
        d.body.total_collateral = Some(ada(100) - off);
    }),
];
