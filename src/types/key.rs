//! Named Ed25519 keys, and signature verification as the node does it.

use std::fmt;
use std::sync::{Arc, LazyLock};

use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use quick_cache::sync::Cache;

use super::{KeyHash, blake2b_224, blake2b_256, names};
use crate::data::{Bytes, Data, ToData};

const CAPACITY: usize = 1 << 14;

/// Deriving a key costs more than a whole transaction, so each is derived once.
static BY_NAME: LazyLock<Cache<Box<str>, Key>> = LazyLock::new(|| Cache::new(CAPACITY));

/// The Ed25519 key derived from `name`, the same in every test and every run.
///
/// Anyone can derive it, so it must never hold real funds.
///
/// ```
/// use plutus_test::types::key;
///
/// assert_eq!(key("seller").hash(), key("seller").hash());
/// assert_ne!(key("seller").hash(), key("buyer").hash());
/// ```
pub fn key(name: impl AsRef<str>) -> Key {
    Key::named(name.as_ref())
}

/// A named key pair; see [`key`]. As `Data` it is its hash.
#[derive(Clone)]
pub struct Key(Arc<KeyPair>);

struct KeyPair {
    name: Box<str>,
    signing: SigningKey,
    hash: KeyHash,
}

impl Key {
    fn named(name: &str) -> Self {
        BY_NAME.get(name).unwrap_or_else(|| {
            let seed = blake2b_256(&[b"plutus-test key ", name.as_bytes()]);
            let signing = SigningKey::from_bytes(&seed);
            let hash = KeyHash(blake2b_224(&[signing.verifying_key().as_bytes()]));
            names::register(&hash.0, name);
            let name: Box<str> = name.into();
            let key = Self(Arc::new(KeyPair {
                name: name.clone(),
                signing,
                hash,
            }));
            BY_NAME.insert(name, key.clone());
            key
        })
    }

    /// The named key with this hash, if the test made one.
    pub(crate) fn with_hash(hash: &KeyHash) -> Option<Self> {
        Some(Self::named(&names::name_of(&hash.0)?)).filter(|key| key.hash() == *hash)
    }

    /// The name that the key was derived from.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The hash that scripts see among the signatories.
    pub fn hash(&self) -> KeyHash {
        self.0.hash
    }

    /// The verification key.
    pub fn public_key(&self) -> [u8; 32] {
        self.0.signing.verifying_key().to_bytes()
    }

    /// The secret seed, for an off-chain builder that signs for itself.
    pub fn secret_key(&self) -> [u8; 32] {
        self.0.signing.to_bytes()
    }

    /// Signs `message`, as for a validator that checks a signature in its redeemer.
    pub fn sign(&self, message: &[u8]) -> [u8; 64] {
        self.0.signing.sign(message).to_bytes()
    }
}

/// Verifies as libsodium does: no small-order or non-canonical points, no oversized scalar.
pub(crate) fn verify_signature(key: &[u8; 32], message: &[u8], signature: &[u8; 64]) -> bool {
    // A y coordinate of 2^255 - 19 or more; the library would reduce it.
    let non_canonical =
        key[0] >= 0xed && key[1..31].iter().all(|&byte| byte == 0xff) && key[31] & 0x7f == 0x7f;
    !non_canonical
        && VerifyingKey::from_bytes(key)
            .and_then(|key| key.verify_strict(message, &Signature::from_bytes(signature)))
            .is_ok()
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.hash() == other.hash()
    }
}

impl Eq for Key {}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "key({:?})", self.name())
    }
}

impl ToData for Key {
    fn to_data(&self) -> Data {
        self.hash().to_data()
    }
}

/// Lets a key, borrowed or not, stand wherever its hash can.
macro_rules! key_converts_to {
    ($($target:ty),*) => {$(
        impl From<&Key> for $target {
            fn from(key: &Key) -> Self {
                key.hash().into()
            }
        }

        impl From<Key> for $target {
            fn from(key: Key) -> Self {
                (&key).into()
            }
        }
    )*};
}
key_converts_to!(KeyHash, Bytes, super::Credential, super::Address);
