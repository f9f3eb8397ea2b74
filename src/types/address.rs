//! Credentials, addresses and reward accounts.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{KeyHash, ScriptHash};

/// The network that an address belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum NetworkId {
    /// Any test network.
    Testnet = 0,
    /// The main network.
    Mainnet = 1,
}

/// What must authorise a spend, withdrawal, certificate or vote.
///
/// The order is the ledger's: scripts before keys.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Credential {
    /// A Plutus or native script.
    Script(ScriptHash),
    /// A key.
    Key(KeyHash),
}

impl Credential {
    /// The script's hash, if it is a script.
    pub fn script(&self) -> Option<ScriptHash> {
        match self {
            Self::Script(hash) => Some(*hash),
            Self::Key(_) => None,
        }
    }

    /// The key's hash, if it is a key.
    pub fn key(&self) -> Option<KeyHash> {
        match self {
            Self::Key(hash) => Some(*hash),
            Self::Script(_) => None,
        }
    }

    /// The bytes of either hash.
    pub fn as_bytes(&self) -> &[u8; 28] {
        match self {
            Self::Script(hash) => &hash.0,
            Self::Key(hash) => &hash.0,
        }
    }
}

/// The staking part of an address.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stake {
    /// A staking credential.
    Credential(Credential),
    /// The place on the chain of a registration certificate.
    Pointer {
        /// The block's slot.
        slot: u64,
        /// The transaction's index in the block.
        transaction: u64,
        /// The certificate's index in the transaction.
        certificate: u64,
    },
}

/// Where an output is paid.
///
/// Two addresses are equal when no script could tell them apart, so the network is not compared.
///
/// ```
/// use plutus_test::types::{Address, NetworkId, key};
///
/// let address = Address::from(key("ann")).staked(key("ann's stake")).on(NetworkId::Mainnet);
/// assert!(address.to_string().starts_with("addr1"));
/// assert_eq!(address.to_string().parse::<Address>()?, address);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub enum Address {
    /// An address of the Shelley era or later.
    Shelley {
        /// `None` takes the network of the environment in which the address is used.
        network: Option<NetworkId>,
        /// Who can spend.
        payment: Credential,
        /// Who earns the rewards.
        stake: Option<Stake>,
    },
    /// A legacy address, which no Plutus script may see.
    Byron(ByronAddress),
}

/// A legacy address, kept as its bytes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct ByronAddress(pub(super) Arc<[u8]>);

impl Address {
    /// The payment credential; a Byron address has none.
    pub fn payment(&self) -> Option<Credential> {
        match self {
            Self::Shelley { payment, .. } => Some(*payment),
            Self::Byron(_) => None,
        }
    }

    /// The staking part, if any.
    pub fn stake(&self) -> Option<Stake> {
        match self {
            Self::Shelley { stake, .. } => *stake,
            Self::Byron(_) => None,
        }
    }

    /// The same payment credential with this staking credential.
    #[must_use]
    pub fn staked(mut self, credential: impl Into<Credential>) -> Self {
        if let Self::Shelley { stake, .. } = &mut self {
            *stake = Some(Stake::Credential(credential.into()));
        }
        self
    }

    /// The same address on this network.
    #[must_use]
    pub fn on(mut self, id: NetworkId) -> Self {
        if let Self::Shelley { network, .. } = &mut self {
            *network = Some(id);
        }
        self
    }

    /// Fills in the network if none was stated.
    pub(crate) fn default_network(&mut self, id: NetworkId) {
        if let Self::Shelley { network, .. } = self {
            network.get_or_insert(id);
        }
    }
}

impl PartialEq for Address {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Byron(ours), Self::Byron(theirs)) => ours == theirs,
            _ => self.payment() == other.payment() && self.stake() == other.stake(),
        }
    }
}

impl Eq for Address {}

impl Hash for Address {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Shelley { payment, stake, .. } => (payment, stake).hash(state),
            Self::Byron(address) => address.hash(state),
        }
    }
}

/// An account that earns rewards. The order is the ledger's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RewardAccount {
    /// `None` takes the network of the environment in which the account is used.
    pub network: Option<NetworkId>,
    /// Who can withdraw.
    pub credential: Credential,
}

impl<T: Into<Credential>> From<T> for RewardAccount {
    fn from(credential: T) -> Self {
        Self {
            network: None,
            credential: credential.into(),
        }
    }
}

impl From<KeyHash> for Credential {
    fn from(hash: KeyHash) -> Self {
        Self::Key(hash)
    }
}

impl From<ScriptHash> for Credential {
    fn from(hash: ScriptHash) -> Self {
        Self::Script(hash)
    }
}

impl From<Credential> for Address {
    fn from(payment: Credential) -> Self {
        Self::Shelley {
            network: None,
            payment,
            stake: None,
        }
    }
}

impl From<KeyHash> for Address {
    fn from(hash: KeyHash) -> Self {
        Credential::Key(hash).into()
    }
}

impl From<ScriptHash> for Address {
    fn from(hash: ScriptHash) -> Self {
        Credential::Script(hash).into()
    }
}

impl From<&Address> for Address {
    fn from(address: &Address) -> Self {
        address.clone()
    }
}

/// Prints the author's name for the key or script.
impl fmt::Debug for Credential {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&super::names::label(self.as_bytes()))
    }
}

/// Prints the author's name for the key or script.
impl fmt::Debug for RewardAccount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.credential.fmt(f)
    }
}

/// Prints the author's names, as reports do.
impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Byron(_) => f.write_str("a Byron address"),
            Self::Shelley { payment, stake, .. } => match stake {
                None => write!(f, "{payment:?}"),
                Some(Stake::Credential(stake)) => write!(f, "{payment:?} (staked to {stake:?})"),
                Some(Stake::Pointer { .. }) => write!(f, "{payment:?} (staked by pointer)"),
            },
        }
    }
}
