//! Signatures, and the stand-ins that a completed transaction has until it needs real ones.

use super::{BootstrapWitness, KeyWitness, Transaction};
use crate::types::{Key, KeyHash, blake2b_224, verify_signature};

impl KeyWitness {
    /// The hash of its key.
    pub fn key_hash(&self) -> KeyHash {
        KeyHash(blake2b_224(&[&self.key]))
    }

    /// Takes up the room of `signer`'s witness, and does not verify.
    pub(crate) fn stand_in(signer: &KeyHash) -> Self {
        let mut key = [0; 32];
        key[..28].copy_from_slice(&signer.0);
        let signature = [0; 64];
        Self { key, signature }
    }

    fn of(key: &Key, tx: &Transaction) -> Self {
        Self {
            key: key.public_key(),
            signature: key.sign(&tx.id().0),
        }
    }
}

impl BootstrapWitness {
    /// The root of the Byron address that it signs for (`Cardano.Ledger.Keys.Bootstrap`).
    pub fn key_hash(&self) -> KeyHash {
        // The CBOR of [0, [0, key and chain code], attributes], whatever their real lengths.
        let prefix: &[u8] = &[0x83, 0, 0x82, 0, 0x58, 0x40];
        let spending = [prefix, &self.signed.key, &self.chain_code, &self.attributes].concat();
        KeyHash(blake2b_224(&[&cryptoxide::hashing::sha3_256(&spending)]))
    }
}

impl Transaction {
    /// Takes these keys to have signed. Its key witnesses are one stand-in for each; assembling
    /// it with that many spares a second encoding.
    pub(crate) fn with_assumed_signers(mut self, signers: Vec<KeyHash>) -> Self {
        if self.witnesses().keys.len() != signers.len() {
            self.set_key_witnesses(signers.iter().map(KeyWitness::stand_in).collect());
        }
        self.set_assumed_signers(Some(signers));
        self
    }

    /// Takes the stand-ins of `strangers` on trust, provided that every other signature verifies.
    pub(crate) fn acting_as(mut self, strangers: &[KeyHash]) -> Self {
        let verifies =
            |witness: &KeyWitness| verify_signature(&witness.key, &self.id().0, &witness.signature);
        let signer = |witness: &KeyWitness| {
            let stranger = strangers
                .iter()
                .find(|key| KeyWitness::stand_in(key) == *witness);
            stranger
                .copied()
                .or_else(|| verifies(witness).then(|| witness.key_hash()))
        };
        if !strangers.is_empty()
            && self
                .witnesses()
                .bootstrap
                .iter()
                .all(|witness| verifies(&witness.signed))
        {
            let signers = self.witnesses().keys.iter().map(signer).collect();
            self.set_assumed_signers(signers);
        }
        self
    }

    /// The transaction with real signatures, ready to leave the test.
    ///
    /// Signing costs more than all the rest, so a completed scenario holds only stand-ins. This
    /// replaces those of named keys, which changes neither the id nor the size. Any others stay,
    /// and are listed by [`Self::impersonated`].
    #[must_use]
    pub fn signed(&self) -> Self {
        let mut signed = self.clone();
        if let Some(signers) = self.assumed_signers() {
            let keys = signers.iter().zip(&self.witnesses().keys);
            let keys = keys.map(|(signer, held)| {
                Key::with_hash(signer).map_or(*held, |key| KeyWitness::of(&key, self))
            });
            signed.set_key_witnesses(keys.collect());
            if self.impersonated().is_empty() {
                signed.set_assumed_signers(None);
            }
        }
        signed
    }

    /// The signers that the test knows only by hash. A node would miss their signatures.
    pub fn impersonated(&self) -> Vec<KeyHash> {
        let signers = self.assumed_signers().unwrap_or_default().iter().copied();
        (signers.filter(|signer| Key::with_hash(signer).is_none())).collect()
    }

    /// The transaction with this key's signature too. The body and the other witnesses keep
    /// their bytes, and so the id and the integrity hash stay right.
    #[must_use]
    pub fn sign_with(&self, key: &Key) -> Self {
        let (mut signed, witness) = (self.clone(), KeyWitness::of(key, self));
        let mut keys = self.witnesses().keys.clone();
        let place = match self.assumed_signers() {
            Some(signers) => signers.iter().position(|signer| *signer == key.hash()),
            None => keys.iter().position(|held| held.key == witness.key),
        };
        if let Some(place) = place {
            keys[place] = witness;
        } else {
            keys.push(witness);
            let signers = self.assumed_signers();
            signed.set_assumed_signers(signers.map(|signers| [signers, &[key.hash()]].concat()));
        }
        signed.set_key_witnesses(keys);
        signed
    }
}
