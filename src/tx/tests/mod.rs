mod random;

use random::Dice;

use super::*;
use crate::data::Data;
use crate::types::cbor::{Sink, encoded};
use crate::types::*;

/// The parts as they are, with nothing sorted or checked.
fn unchecked_cbor(mut body: Body, witnesses: &Witnesses, aux: Option<&AuxiliaryData>) -> Vec<u8> {
    encoded(|out| {
        out.array(4);
        codec::body::write(out, &mut body);
        out.raw(&codec::witnesses::encode(witnesses).0);
        out.push(0xf5);
        out.nullable(aux, |out, aux| out.raw(aux.as_cbor()));
    })
}

fn plain(witnesses: Witnesses) -> Transaction {
    Transaction::assemble(Body::default(), witnesses, true, None, &[]).unwrap()
}

fn verifies(tx: &Transaction, witness: &KeyWitness) -> bool {
    verify_signature(&witness.key, &tx.id().0, &witness.signature)
}

#[test]
fn assembling_agrees_with_decoding() {
    let (mut dice, models) = (Dice::new(), Params::mainnet().cost_models);
    let (mut accepted, mut refused) = (0, 0);
    for round in 0..600 {
        let (body, witnesses, aux) = (dice.body(), dice.witnesses(), dice.auxiliary_data());
        let unchecked =
            Transaction::from_cbor(&unchecked_cbor(body.clone(), &witnesses, aux.as_ref()), 11);
        let languages = &Language::ALL[..round % 4];
        let used: Vec<_> = languages
            .iter()
            .map(|&used| (used, models.get(used).unwrap()))
            .collect();
        let assembled = Transaction::assemble(body, witnesses, round % 2 == 0, aux, &used);
        assert_eq!(
            assembled.as_ref().err(),
            unchecked.as_ref().err(),
            "round {round}"
        );
        let Ok(tx) = assembled else {
            refused += 1;
            continue;
        };
        accepted += 1;

        let decoded = Transaction::from_cbor(tx.as_cbor(), 11).unwrap();
        assert_eq!(
            (decoded.body(), decoded.witnesses()),
            (tx.body(), tx.witnesses())
        );
        assert_eq!((decoded.id(), decoded.is_valid()), (tx.id(), tx.is_valid()));
        assert_eq!(decoded.auxiliary_data(), tx.auxiliary_data());
        assert_eq!([decoded.size(), tx.size()], [tx.as_cbor().len() - 1; 2]);
        assert_eq!(
            decoded.script_data_hash(languages, &models),
            tx.body().script_data_hash
        );
        assert_eq!(
            tx.auxiliary_data().map(AuxiliaryData::hash),
            tx.body().auxiliary_data_hash
        );
        for sized in &tx.body().outputs {
            let output = Output::from_cbor(&sized.output.to_cbor()).unwrap();
            assert_eq!(SizedOutput::new(output), *sized);
        }
        for proposal in &tx.body().proposals {
            assert_eq!(
                Proposal::from_cbor(&proposal.to_cbor()).as_ref(),
                Ok(proposal)
            );
        }

        assert_eq!(assembled_again(&tx, &used), Ok(decoded));
    }
    assert!(accepted > 200 && refused > 100, "{accepted} and {refused}");
}

fn assembled_again(
    tx: &Transaction,
    used: &[(Language, &CostModel)],
) -> Result<Transaction, crate::types::DecodeError> {
    let (body, witnesses) = (tx.body().clone(), tx.witnesses().clone());
    Transaction::assemble(
        body,
        witnesses,
        tx.is_valid(),
        tx.auxiliary_data().cloned(),
        used,
    )
}

#[test]
fn damaged_bytes_are_refused_or_decode_to_something_that_assembles() {
    let (mut dice, mut decoded) = (Dice::new(), 0);
    for _ in 0..100 {
        let whole = unchecked_cbor(
            dice.body(),
            &dice.witnesses(),
            dice.auxiliary_data().as_ref(),
        );
        assert!(Transaction::from_cbor(&whole[..dice.below(whole.len())], 11).is_err());
        for _ in 0..20 {
            let mut damaged = whole.clone();
            damaged[dice.below(whole.len())] = dice.below(256) as u8;
            if let Ok(tx) = Transaction::from_cbor(&damaged, 11) {
                assembled_again(&tx, &[]).unwrap();
                decoded += 1;
            }
        }
    }
    assert!(decoded > 100);
}

#[test]
fn the_integrity_hash_puts_v1_last_and_encodes_it_twice() {
    let mut models = CostModels::default();
    models.set(Language::V1, CostModel::new([1, -1]));
    models.set(Language::V2, CostModel::new([2]));
    let hash = |hex: &str| Some(Hash32(blake2b_256(&[&hex::decode(hex).unwrap()])));
    let tx = plain(Witnesses::default());
    assert_eq!(
        tx.script_data_hash(Language::ALL, &models),
        hash("a0a301810202f64100449f0120ff")
    );
    assert_eq!(tx.script_data_hash([Language::V1; 0], &models), None);

    let data = Data::int(5);
    let datums = vec![WitnessDatum {
        hash: DatumHash::of(&data),
        data,
    }];
    let tx = plain(Witnesses {
        datums,
        ..Witnesses::default()
    });
    assert_eq!(tx.body().script_data_hash, hash("a0d901028105a0"));
}

#[test]
fn signing_keeps_the_id_and_the_size() {
    let (ann, bob) = (key("ann"), key("bob"));
    let unsigned = plain(Witnesses::default()).with_assumed_signers(vec![ann.hash(), bob.hash()]);
    assert!(!verifies(&unsigned, &unsigned.witnesses().keys[0]));

    let signed = unsigned.signed();
    assert_eq!(
        (signed.id(), signed.size()),
        (unsigned.id(), unsigned.size())
    );
    assert_eq!(signed.assumed_signers(), None);
    let decoded = Transaction::from_cbor(signed.as_cbor(), 11).unwrap();
    let signers = (decoded.witnesses().keys.iter()).filter(|witness| verifies(&decoded, witness));
    assert!(
        signers
            .map(KeyWitness::key_hash)
            .eq([ann.hash(), bob.hash()])
    );
}

#[test]
fn a_signer_known_only_by_hash_stays_impersonated() {
    let signers = vec![KeyHash([9; 28]), key("ann").hash()];
    let signed = plain(Witnesses::default())
        .with_assumed_signers(signers)
        .signed();
    assert_eq!(signed.impersonated(), [KeyHash([9; 28])]);
    let more = signed.sign_with(&key("bob")).sign_with(&key("ann"));
    let verified = (more.witnesses().keys.iter()).map(|witness| verifies(&more, witness));
    assert!(verified.eq([false, true, true]));
    assert_eq!(more.assumed_signers().unwrap()[2], key("bob").hash());
}

#[test]
fn an_update_is_ill_formed_from_the_version_that_forbids_its_zero() {
    let by_version = |update: ParamsUpdate| [9, 10, 11].map(|major| update.is_well_formed(major));
    let new = ParamsUpdate::new;
    assert_eq!(by_version(new()), [false; 3]);
    assert_eq!(by_version(new().fee_fixed(0)), [true; 3]);
    assert_eq!(by_version(new().max_tx_size(0)), [false; 3]);
    assert_eq!(by_version(new().max_tx_size(1)), [true; 3]);
    assert_eq!(
        by_version(new().coins_per_utxo_byte(0)),
        [true, false, false]
    );
    assert_eq!(by_version(new().target_pool_count(0)), [true, true, false]);
    assert!(new().gov_action_deposit(1).touches_security_group());
    assert!(!new().drep_deposit(1).touches_security_group());
}

#[test]
fn a_value_with_many_tokens_is_measured_without_its_length() {
    let size = |count: u16| {
        let asset = |name: u16| (Asset::new(ScriptHash([1; 28]), name.to_be_bytes()), 1);
        value_size(&Value {
            lovelace: 0,
            tokens: (0..count).map(asset).collect(),
        })
    };
    assert_eq!(size(0), 1);
    assert_eq!(
        [size(23), size(24), size(256)],
        [34 + 23 * 4, 35 + 24 * 4, 35 + 256 * 4]
    );
}

#[test]
fn native_scripts_count_signatures_and_look_at_the_interval() {
    let [a, b, c] = [1, 2, 3].map(|byte| KeyHash([byte; 28]));
    let each = || [a, b, c].map(Script::signature);
    let holds = |script: &Script, keys: &[KeyHash]| {
        script.native_holds(&|key| keys.contains(key), None, None)
    };
    for (script, enough) in [
        (Script::any_of(each()), 1),
        (Script::at_least(2, each()), 2),
        (Script::all_of(each()), 3),
    ] {
        assert!(holds(&script, &[c, a, b][..enough]));
        assert!(!holds(&script, &[c, a, b][..enough - 1]));
    }
    assert!(holds(&Script::all_of([]), &[]) && !holds(&Script::any_of([]), &[]));
    assert!(holds(&Script::native([0x83, 3, 0x20, 0x80]).unwrap(), &[]));
    assert_eq!(
        Script::all_of([Script::any_of(each()), Script::signature(a)]).native_keys(),
        [a, b, c]
    );

    let bounds = [None, Some(Slot(4)), Some(Slot(5)), Some(Slot(6))];
    let from = bounds.map(|start| Script::valid_from(Slot(5)).native_holds(&|_| true, start, None));
    let before = bounds.map(|end| Script::valid_before(Slot(5)).native_holds(&|_| true, None, end));
    assert_eq!(
        (from, before),
        ([false, false, true, true], [false, true, true, false])
    );

    let deep = [
        [0x82, 1, 0x81].repeat(100_000),
        Script::signature(a).as_bytes().into(),
    ]
    .concat();
    let deep = Script::native(deep).unwrap();
    assert!(holds(&deep, &[a]) && !holds(&deep, &[b]));
}
