//! Scripts, datums, redeemers and auxiliary data.

use super::Example;
use super::draft::*;
use super::governance::{open, propose, vote};
use crate::data::Data;
use crate::ledger::DRepState;
use crate::ledger::Rule::*;
use crate::machine::Program;
use crate::tx::{Certificate, Deposit, GovAction, Voter};
use crate::types::Language::*;
use crate::types::*;

const METADATA: &[u8] = &[0xa1, 1, 2];

/// It mentions a builtin that V2 has only from protocol version 11.
fn too_new() -> Script {
    script(V2, "(lam d (lam r (lam c (delay (builtin keccak_256)))))")
}

fn attach(draft: &mut Draft, auxiliary: Option<&[u8]>, hash_of: Option<&[u8]>) {
    draft.auxiliary = auxiliary.map(Vec::from);
    draft.body.auxiliary_data_hash = hash_of.map(|bytes| Hash32(blake2b_256(&[bytes])));
}

/// A certificate for an account of a script that passes.
fn register_script(draft: &mut Draft, deposit: Option<Deposit>) {
    let credential = passes(V3).hash().into();
    draft.publish(Certificate::Register {
        credential,
        deposit,
    });
}

#[rustfmt::skip]
pub(super) const EXAMPLES: &[Example] = &[
    (MissingScript, |d, off| {
        d.run_any();
        d.witnesses.scripts.clear();
        // A script on the collateral supplies nothing.
        let carrier = Output::to(alice()).lovelace(ada(100)).reference_script(passes(V3));
        [Draft::refer_to, Draft::pledge][off as usize](d, carrier);
    }),
    (MissingScript, |d, off| {
        // A script on a spent input does, and V1 can use it.
        d.run_with(&passes(V1), Datum::Hash(DatumHash::of(&Data::int(7))));
        d.witness_datum(Data::int(7));
        d.witnesses.scripts.clear();
        d.spend(Output::to(bob()).reference_script(passes([V1, V2][off as usize])));
    }),
    (MissingScript, |d, off| register_script(d, (off == 1).then_some(Deposit::Of(ada(2))))),
    (ExtraScript, |d, off| {
        register_script(d, Some(Deposit::Of(ada(2))));
        d.authorise(&passes(V3), Purpose::Certify, 0);
        d.witnesses.scripts.extend(vec![fails(); off as usize]);
    }),
    (ExtraScript, |d, off| d.witnesses.scripts = vec![fails(); off as usize]),
    (ExtraScript, |d, off| {
        d.run_any();
        d.refer_to(Output::to(bob()).reference_script(passes([V2, V3][off as usize])));
    }),
    (NativeScriptFailed, |d, off| {
        d.spend_native(Script::signature(key("bob")));
        d.flip_bob(1 - off);
    }),
    (NativeScriptFailed, |d, off| {
        d.spend_native(Script::valid_from(Slot(5 + off)));
        d.body.validity.start = Some(Slot(5));
    }),
    (NativeScriptFailed, |d, off| {
        let end = d.ledger.slot().0 + 5;
        d.spend_native(Script::valid_before(Slot(end)));
        d.body.validity.end = Some(Slot(end + off));
    }),
    (NativeScriptFailed, |d, off| {
        // The clock does not stand in for a missing bound, and a reference needs no redeemer.
        let script = Script::valid_from(Slot(0));
        d.spend(Output::to(&script).lovelace(ada(2)));
        d.refer_to(Output::to(bob()).reference_script(script));
        d.body.validity.start = (off == 0).then_some(Slot(0));
    }),
    (MalformedScript, |d, off| {
        d.protocol(11 - off);
        d.run(&too_new());
    }),
    (MalformedScript, |d, off| {
        d.protocol(11 - off);
        d.run(&too_new());
        d.witnesses.scripts.clear();
        d.refer_to(Output::to(bob()).reference_script(too_new()));
    }),
    (MalformedReferenceScript, |d, off| {
        d.protocol(11 - off);
        d.pay(Output::to(bob()).lovelace(ada(2)).reference_script(too_new()));
    }),
    (MissingDatum, |d, off| {
        d.run_with(&passes(V3), Datum::Hash(DatumHash::of(&Data::int(7))));
        (off..1).for_each(|_| d.witness_datum(Data::int(7)));
    }),
    (ExtraDatum, |d, off| {
        d.pay(Output::to(bob()).lovelace(ada(2)).datum_by_hash(7));
        d.witness_datum(Data::int(7 + off));
    }),
    (ExtraDatum, |d, off| {
        let output = Output::to(bob()).lovelace(ada(2)).datum_by_hash(7);
        if off == 0 { d.refer_to(output) } else { _ = d.spend(output) }
        d.witness_datum(Data::int(7));
    }),
    (InputWithoutDatum, |d, off| _ = d.run_with(&passes([V3, V2][off as usize]), Datum::None)),
    (MissingRedeemer, |d, off| {
        _ = (d.run_any(), d.run_any());
        d.witnesses.redeemers.truncate(2 - off as usize);
    }),
    (MissingRedeemer, |d, off| {
        // Scripts come before keys, so the script's vote is the first.
        let (drep, id) = (passes(V3).hash().into(), open(d, GovAction::Info));
        for voter in [bob(), drep] {
            d.ledger.set_drep(voter, DRepState::new(Epoch(10), d.ledger.params()));
            vote(d, Voter::DRep(voter), id);
        }
        d.run_any();
        (off..1).for_each(|_| d.redeem(Purpose::Vote, 0));
    }),
    (MissingRedeemer, |d, off| {
        let (withdrawals, guardrail) = ([(account_on(0, bob()), 1)].into(), Some(passes(V3).hash()));
        d.ledger.set_guardrail(guardrail);
        propose(d, GovAction::Info);
        propose(d, GovAction::TreasuryWithdrawals { withdrawals, guardrail });
        d.run_any();
        (off..1).for_each(|_| d.redeem(Purpose::Propose, 1));
    }),
    (ExtraRedeemer, |d, off| {
        d.run_any();
        (0..off).for_each(|_| d.redeem(Purpose::Spend, 0));
    }),
    (ExtraRedeemer, |d, off| {
        d.run_any();
        (0..off).for_each(|_| d.redeem(Purpose::Mint, 0));
    }),
    (ScriptDataHash, |d, off| {
        d.run_any();
        d.languages = vec![[V3, V2][off as usize]];
    }),
    (ScriptDataHash, |d, off| d.body.script_data_hash = (off == 1).then_some(Hash32([0; 32]))),
    (NoCostModel, |d, off| {
        d.run_any();
        d.params(|p| p.cost_models.set([V2, V3][off as usize], None));
    }),
    (BadTranslation, |d, off| _ = d.run(&passes([V2, V1][off as usize]))),
    (BadTranslation, |d, off| {
        d.run(&passes([V2, V3][off as usize]));
        d.body.reference_inputs = d.body.inputs.clone();
    }),
    (ValidationTagMismatch, |d, off| _ = d.run(&[passes(V3), fails()][off as usize])),
    (ValidationTagMismatch, |d, off| {
        d.run(&[fails(), passes(V3)][off as usize]);
        d.is_valid = false;
    }),
    (ValidationTagMismatch, |d, off| {
        // Only V3 has to return unit.
        let (language, term) = [(V2, "(lam d (lam r (lam c (con bool True))))"), (V3, "(lam c (con bool True))")][off as usize];
        d.run(&script(language, term));
    }),
    (ValidationTagMismatch, |d, off| {
        // A version of Plutus Core that is too new fails the script, not a rule.
        let program: Program = "(program 1.1.0 (lam d (lam r (lam c d))))".parse().unwrap();
        d.run(&program.to_script(V2).unwrap());
        d.protocol(11 - off);
    }),
    (ValidationTagMismatch, |d, off| d.is_valid = off == 0),
    (ValidationTagMismatch, |d, off| {
        d.run_any();
        let used = d.submit(Default::default()).0.runs[0].evaluation.budget;
        d.witnesses.redeemers[0].units = Budget { cpu: used.cpu - off, ..used };
    }),
    (MissingMetadata, |d, off| attach(d, (off == 0).then_some(METADATA), Some(METADATA))),
    (MissingMetadataHash, |d, off| attach(d, Some(METADATA), (off == 0).then_some(METADATA))),
    (MetadataHashMismatch, |d, off| attach(d, Some(&[0xa1, 1, 2 + off as u8]), Some(METADATA))),
    (InvalidMetadata, |d, off| {
        let script = too_new();
        let auxiliary = [&[0xd9, 1, 3, 0xa1, 3, 0x81, 0x58, script.as_bytes().len() as u8], script.as_bytes()].concat();
        attach(d, Some(&auxiliary), Some(&auxiliary));
        d.protocol(11 - off);
    }),
];
