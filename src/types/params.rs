//! Protocol parameters.

use std::fmt;
use std::ops::RangeInclusive;

use num_integer::Integer;

use super::{Budget, CostModels};

/// An exact fraction in lowest terms.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ratio {
    numerator: u64,
    denominator: u64,
}

impl Ratio {
    /// `numerator / denominator`.
    ///
    /// # Panics
    /// If the denominator is zero.
    #[track_caller]
    pub fn new(numerator: u64, denominator: u64) -> Self {
        assert!(denominator > 0, "a ratio's denominator cannot be zero");
        let common = numerator.gcd(&denominator);
        Self {
            numerator: numerator / common,
            denominator: denominator / common,
        }
    }

    /// The numerator.
    pub fn numerator(self) -> u64 {
        self.numerator
    }

    /// The denominator, never zero.
    pub fn denominator(self) -> u64 {
        self.denominator
    }
}

impl fmt::Debug for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.numerator, self.denominator)
    }
}

/// A protocol version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProtocolVersion {
    /// The number that selects the rules.
    pub major: u32,
    /// The minor number.
    pub minor: u32,
}

impl ProtocolVersion {
    /// The major versions whose rules this crate knows.
    pub const SUPPORTED: RangeInclusive<u32> = 9..=11;

    /// Refuses a version whose rules would have to be guessed.
    pub(crate) fn check_supported(self) -> Result<(), String> {
        if Self::SUPPORTED.contains(&self.major) {
            return Ok(());
        }
        Err(format!(
            "protocol version {} is not supported; the known ones are {} to {}",
            self.major,
            Self::SUPPORTED.start(),
            Self::SUPPORTED.end()
        ))
    }
}

/// The lovelace that one execution unit costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prices {
    /// For a CPU step.
    pub cpu: Ratio,
    /// For a memory unit.
    pub mem: Ratio,
}

/// The protocol parameters. The default is [`Params::mainnet`].
///
/// ```
/// use plutus_test::types::Params;
///
/// let mut params = Params::mainnet();
/// params.protocol_version.major = 10;
/// params.max_tx_size = 32_768;
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Params {
    /// Selects the ledger rules, builtins and semantics.
    pub protocol_version: ProtocolVersion,
    /// Lovelace of fee for each byte of a transaction.
    pub fee_per_byte: u64,
    /// Lovelace of fee for every transaction.
    pub fee_fixed: u64,
    /// Lovelace of fee for each byte in the first tier of reference scripts.
    pub reference_script_fee_per_byte: Ratio,
    /// The price of execution units.
    pub prices: Prices,
    /// What each machine step and builtin costs.
    pub cost_models: CostModels,
    /// The most units that a transaction may declare.
    pub max_tx_units: Budget,
    /// The most units in a block.
    pub max_block_units: Budget,
    /// The most bytes in a transaction.
    pub max_tx_size: u64,
    /// The most bytes in an output's value.
    pub max_value_size: u64,
    /// The most bytes in a block's body.
    pub max_block_body_size: u64,
    /// The most bytes in a block's header.
    pub max_block_header_size: u64,
    /// Lovelace that an output must hold for each of its bytes.
    pub coins_per_utxo_byte: u64,
    /// The collateral needed, in percent of the fee.
    pub collateral_percentage: u64,
    /// The most collateral inputs.
    pub max_collateral_inputs: u64,
    /// The deposit for a reward account.
    pub stake_deposit: u64,
    /// The deposit for a pool.
    pub pool_deposit: u64,
    /// The least fixed cost that a pool may charge.
    pub min_pool_cost: u64,
    /// How many epochs ahead a pool may announce its retirement.
    pub pool_retire_max_epoch: u64,
    /// The desired number of pools.
    pub target_pool_count: u64,
    /// How much a pledge raises rewards.
    pub pool_pledge_influence: Ratio,
    /// The share of the reserves released each epoch.
    pub monetary_expansion: Ratio,
    /// The share of rewards that goes to the treasury.
    pub treasury_cut: Ratio,
    /// The deposit for a DRep.
    pub drep_deposit: u64,
    /// The epochs for which a DRep stays active.
    pub drep_activity: u64,
    /// The deposit for a proposal.
    pub gov_action_deposit: u64,
    /// The epochs for which a proposal stays open.
    pub gov_action_lifetime: u64,
    /// The fewest members in a working committee.
    pub committee_min_size: u64,
    /// The longest term of a committee member, in epochs.
    pub committee_max_term_length: u64,
    /// The pools' thresholds, in the ledger's order: no confidence, committee, committee under no
    /// confidence, hard fork, security parameters.
    pub pool_voting_thresholds: [Ratio; 5],
    /// The DReps' thresholds, in the ledger's order: no confidence, committee, committee under no
    /// confidence, constitution, hard fork, then network, economic, technical and governance
    /// parameters, and treasury withdrawals.
    pub drep_voting_thresholds: [Ratio; 10],
}

impl Default for Params {
    fn default() -> Self {
        Self::mainnet()
    }
}
