//! Who must sign, and which signatures verify.

use super::Example;
use super::certificates::register_drep;
use super::draft::*;
use super::governance::{open, vote};
use crate::ledger::Rule::*;
use crate::ledger::{Account, DRepState};
use crate::tx::{BootstrapWitness, Certificate, DRep, Deposit, GovAction, KeyWitness, Voter};
use crate::types::*;

/// A network magic, which puts a Byron address on a test network.
const ATTRIBUTES: &[u8] = &[0xa1, 2, 0x41, 1];

fn signature(draft: &Draft, name: &str) -> KeyWitness {
    KeyWitness {
        key: key(name).public_key(),
        signature: key(name).sign(&draft.build().id().0),
    }
}

/// Spends from Bob's Byron address with real signatures, and gives his witness.
fn spend_byron(
    draft: &mut Draft,
    first: impl FnOnce(&mut Draft, KeyHash),
) -> &mut BootstrapWitness {
    let mut witness = BootstrapWitness {
        signed: signature(draft, "bob"),
        chain_code: vec![7; 32],
        attributes: ATTRIBUTES.into(),
    };
    let root = witness.key_hash();
    draft.spend(Output::to(byron_with(root, ATTRIBUTES)).lovelace(ada(2)));
    draft.flipped_signers.push(root);
    first(draft, root);
    witness.signed = signature(draft, "bob");
    draft.witnesses.keys.push(signature(draft, "alice"));
    draft.witnesses.bootstrap.push(witness);
    &mut draft.witnesses.bootstrap[0]
}

#[rustfmt::skip]
pub(super) const EXAMPLES: &[Example] = &[
    (MissingSignature, |d, off| {
        d.spend(Output::to(bob()).lovelace(ada(2)));
        d.flip_bob(off);
    }),
    (MissingSignature, |d, off| {
        d.pledge(Output::to(bob()).lovelace(ada(2)));
        d.flip_bob(off);
    }),
    (MissingSignature, |d, off| {
        d.body.required_signers.push(key("bob").hash());
        d.flip_bob(off);
    }),
    (MissingSignature, |d, off| {
        d.spend(Output::to(byron(30)).lovelace(ada(2)));
        d.flipped_signers = vec![KeyHash([9; 28]); off as usize];
    }),
    (InvalidSignature, |d, off| {
        // Even a signature that nothing needs must verify.
        let mut signature = key("bob").sign(&d.build().id().0);
        signature[0] ^= off as u8;
        d.witnesses.keys.push(KeyWitness { key: key("bob").public_key(), signature });
    }),
    (MissingSignature, |d, off| {
        d.ledger.set_account(bob(), Account { drep: Some(DRep::Abstain), ..Account::default() });
        d.body.withdrawals.push((account_on(0, bob()), 0));
        d.flip_bob(off);
    }),
    (MissingSignature, |d, off| {
        // Only a registration that states its deposit needs a signature.
        d.publish(Certificate::Register { credential: bob(), deposit: (off == 1).then_some(Deposit::Of(ada(2))) });
        d.flip_bob(off);
    }),
    (MissingSignature, |d, off| {
        d.publish(register_drep(bob()));
        d.flip_bob(off);
    }),
    (MissingSignature, |d, off| {
        d.ledger.set_drep(bob(), DRepState::new(Epoch(10), d.ledger.params()));
        let id = open(d, GovAction::Info);
        vote(d, Voter::DRep(bob()), id);
        d.flip_bob(off);
    }),
    (MissingSignature, |d, off| spend_byron(d, |_, _| {}).chain_code[0] ^= off as u8),
    (InvalidSignature, |d, off| spend_byron(d, |_, _| {}).signed.signature[0] ^= off as u8),
    (NativeScriptFailed, |d, off| {
        // A bootstrap witness counts as a required signer, but not for a native script.
        spend_byron(d, |d, root| match off {
            0 => d.body.required_signers.push(root),
            _ => d.spend_native(Script::signature(root)),
        });
    }),
];

/// Signatures of "plutus-test" under the secret scalar 5 or 0, each with libsodium's verdict.
/// All satisfy the equation of a verifier that multiplies by the cofactor.
#[rustfmt::skip]
const EDGES: &[(&str, bool, &str, &str)] = &[
    ("an honest signature", true,
     "edc876d6831fd2105d0b4389ca2e283166469289146e2ce06faefe98b22548df",
     "b862409fb5c4c4123df2abf7462b88f041ad36dd6864ce872fd5472be363c5b1ca165718d5cf83025135d172fc714ec1da40ed97247b4e7f996a518e8d64ed0e"),
    ("S plus the group order", false,
     "edc876d6831fd2105d0b4389ca2e283166469289146e2ce06faefe98b22548df",
     "b862409fb5c4c4123df2abf7462b88f041ad36dd6864ce872fd5472be363c5b1b7ea4c75ef32965a27d2c815db6b2dd6da40ed97247b4e7f996a518e8d64ed1e"),
    ("a key of small order", false,
     "0100000000000000000000000000000000000000000000000000000000000000",
     "b862409fb5c4c4123df2abf7462b88f041ad36dd6864ce872fd5472be363c5b10700000000000000000000000000000000000000000000000000000000000000"),
    ("the same key with y unreduced", false,
     "eeffffffffffffffffffffffffffffffffffffffffffffffffffffffffffff7f",
     "b862409fb5c4c4123df2abf7462b88f041ad36dd6864ce872fd5472be363c5b10700000000000000000000000000000000000000000000000000000000000000"),
    ("an R of small order", false,
     "edc876d6831fd2105d0b4389ca2e283166469289146e2ce06faefe98b22548df",
     "0100000000000000000000000000000000000000000000000000000000000000e81ee499464929802b0283be86e4a4c83d9a3a13dcd10c5faed43dd3028a6207"),
    ("a key of mixed order", true,
     "003789297ce02defa2f4bc7635d1d7ce99b96d76eb91d31f905101674ddab720",
     "b862409fb5c4c4123df2abf7462b88f041ad36dd6864ce872fd5472be363c5b1311444ed9dd4fda4b7b24a10d64f5f21053e0bdae802324201fd7b829ca7d503"),
    ("a key and an R of mixed order", true,
     "003789297ce02defa2f4bc7635d1d7ce99b96d76eb91d31f905101674ddab720",
     "3946c80356a4d0e16c1be19d03c3877e700c7599f6905291868c1a36fff92cde911ef6ad3ddc7df51aaae74d76f43feb81dd755ae916aa931293d6474fe5e802"),
    ("an equation that needs the cofactor", false,
     "003789297ce02defa2f4bc7635d1d7ce99b96d76eb91d31f905101674ddab720",
     "b4b937fca95b2f1e93e41e62fc3c78818ff38a66096fad6e7973e5c90006d3214895b630ead9198908549f2439959405d1d0711a36fbaab0003efa79f567a107"),
];

#[test]
fn unusual_signatures_are_judged_as_by_libsodium() {
    for &(what, verdict, key, signature) in EDGES {
        let key = hex::decode(key).unwrap().try_into().unwrap();
        let signature = hex::decode(signature).unwrap().try_into().unwrap();
        assert_eq!(
            verify_signature(&key, b"plutus-test", &signature),
            verdict,
            "{what}"
        );
    }
}
