//! The ledger's state in the file, as steps set it and check it.

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use super::{Role, Wild};

fn is_none_stated(tokens: &Wild<Tokens>) -> bool {
    matches!(tokens, Wild::Is(tokens) if tokens.is_empty())
}

/// By policy, then by name: as text, or as hex after `0x`.
pub(crate) type Tokens = BTreeMap<String, BTreeMap<String, i128>>;
/// `null` stands for an entry that is not on the ledger.
pub(crate) type Entries<T> = BTreeMap<String, Option<T>>;

strict! {
    /// The first step states `chain` and `parameters`.
    #[derive(Default)]
    pub(crate) struct State {
        /// Starts again from an empty ledger on this chain.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub(crate) chain: Option<Chain>,
        /// A position in the trace's `parameters`.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub(crate) parameters: Option<usize>,
        /// Sets the clock, and lets no epoch pass.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub(crate) slot: Option<u64>,
        /// Outputs by reference. Here and below, `null` removes an entry.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub(crate) utxos: Entries<Output>,
        /// Reward accounts by credential.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub(crate) accounts: Entries<Account>,
        /// Pools by id.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub(crate) pools: Entries<Pool>,
        /// DReps by credential.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub(crate) dreps: Entries<DRep>,
        /// Committee members by cold credential.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub(crate) committee: Entries<Member>,
        /// Proposals by reference.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub(crate) proposals: Entries<Proposal>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub(crate) governance: Option<Governance>,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub(crate) pots: Option<Pots>,
    }

    /// A network and its calendar.
    pub(crate) struct Chain {
        pub(crate) mainnet: bool,
        /// In slots.
        pub(crate) stability_window: u64,
        /// Oldest first; there is at least one.
        pub(crate) eras: Vec<Era>,
    }

    /// A stretch of the chain with one slot length and one epoch length.
    pub(crate) struct Era {
        pub(crate) start_slot: u64,
        pub(crate) start_time_ms: i128,
        pub(crate) start_epoch: u64,
        pub(crate) slot_length_ms: NonZeroU64,
        pub(crate) epoch_length: NonZeroU64,
    }

    /// An output. Wildcards are for `check_state` alone.
    #[derive(PartialEq)]
    pub(crate) struct Output {
        /// A payment credential on the chain's network, or any address in bech32 or base58.
        pub(crate) address: Wild<String>,
        /// The staking credential that goes with a payment credential.
        #[serde(skip_serializing_if = "Option::is_none", default)]
        pub(crate) stake: Option<Wild<String>>,
        pub(crate) lovelace: Wild<u64>,
        /// By policy, then by name: as text, or as hex after `0x`.
        #[serde(default, skip_serializing_if = "is_none_stated")]
        pub(crate) tokens: Wild<Tokens>,
        /// An inline datum, as CBOR in hex.
        #[serde(skip_serializing_if = "Option::is_none", default)]
        pub(crate) datum: Option<Wild<String>>,
        #[serde(skip_serializing_if = "Option::is_none", default)]
        pub(crate) datum_hash: Option<Wild<String>>,
        /// A reference script, from the trace's `scripts`.
        #[serde(skip_serializing_if = "Option::is_none", default)]
        pub(crate) script: Option<Wild<String>>,
    }

    /// Everything in the outputs that a credential can spend.
    #[derive(PartialEq)]
    pub(crate) struct Balance {
        pub(crate) lovelace: Wild<u64>,
        #[serde(default, skip_serializing_if = "is_none_stated")]
        pub(crate) tokens: Wild<Tokens>,
    }

    /// A registered reward account.
    #[derive(PartialEq)]
    pub(crate) struct Account {
        pub(crate) rewards: u64,
        pub(crate) deposit: u64,
        pub(crate) pool: Option<String>,
        /// A credential, `abstain` or `no_confidence`.
        pub(crate) drep: Option<String>,
    }

    /// A registered pool.
    pub(crate) struct Pool {
        /// The list of its nine parameters, as CBOR in hex.
        pub(crate) parameters: String,
        /// Those that replace them in the next epoch.
        pub(crate) pending: Option<String>,
        pub(crate) deposit: u64,
        /// An epoch.
        pub(crate) retiring: Option<u64>,
    }

    /// A registered DRep.
    pub(crate) struct DRep {
        pub(crate) deposit: u64,
        /// An epoch.
        pub(crate) expiry: u64,
        /// A URL and a hash.
        pub(crate) anchor: Option<(String, String)>,
    }

    /// A committee member or candidate.
    pub(crate) struct Member {
        /// The last epoch of the term; a candidate has none.
        pub(crate) term: Option<u64>,
        /// The hot credential, `unauthorized` or `resigned`.
        pub(crate) status: String,
    }

    /// An open proposal.
    pub(crate) struct Proposal {
        /// The proposal procedure, as CBOR in hex.
        pub(crate) procedure: String,
        pub(crate) proposed_in: u64,
        pub(crate) expires_after: u64,
        /// By `committee:CREDENTIAL`, `drep:CREDENTIAL` or `pool:ID`.
        pub(crate) votes: BTreeMap<String, Vote>,
    }

    /// A ballot.
    pub(crate) enum Vote {
        No,
        Yes,
        Abstain,
    }

    /// The last enacted action of each kind, and the constitution's script.
    pub(crate) struct Governance {
        pub(crate) parameter_change: Option<String>,
        pub(crate) hard_fork: Option<String>,
        pub(crate) committee: Option<String>,
        pub(crate) constitution: Option<String>,
        pub(crate) guardrail: Option<String>,
        pub(crate) dormant_epochs: u64,
    }

    /// The lovelace that is in no output, account or deposit.
    pub(crate) struct Pots {
        pub(crate) treasury: u64,
        pub(crate) fees: u64,
        pub(crate) donations: u64,
    }

    /// `"*"` matches any value, and `null` an entry that is not on the ledger.
    #[derive(PartialEq)]
    pub(crate) struct Check {
        pub(crate) role: Role,
        /// Outputs by reference.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub(crate) utxos: Entries<Wild<Output>>,
        /// By credential.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub(crate) balances: BTreeMap<String, Balance>,
        /// Reward accounts by credential.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub(crate) accounts: Entries<Wild<Account>>,
    }
}
