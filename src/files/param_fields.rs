//! What each tool calls each protocol parameter.

use self::Target::{Costs, Count, Fraction, Version};
use crate::types::{CostModels, Params, Ratio};

/// A parameter's path in each format. `.` descends into an object, and `|` gives alternatives.
pub(super) struct Field {
    pub(super) cli: &'static str,
    pub(super) blockfrost: &'static str,
    pub(super) ogmios: &'static str,
    pub(super) target: fn(&mut Params) -> Target<'_>,
}

/// Where a parameter is kept.
pub(super) enum Target<'a> {
    Count(&'a mut u64),
    Version(&'a mut u32),
    Fraction(&'a mut Ratio),
    Costs(&'a mut CostModels),
}

const fn field(
    cli: &'static str,
    blockfrost: &'static str,
    ogmios: &'static str,
    target: fn(&mut Params) -> Target<'_>,
) -> Field {
    Field {
        cli,
        blockfrost,
        ogmios,
        target,
    }
}

pub(super) const MAJOR_VERSION: Field = field(
    "protocolVersion.major",
    "protocol_major_ver",
    "version.major",
    |p| Version(&mut p.protocol_version.major),
);

/// Every parameter, in the order of the ledger's CBOR, which nests as cardano-cli's JSON does.
#[rustfmt::skip]
pub(super) const FIELDS: &[Field] = &[
    field("txFeePerByte", "min_fee_a", "minFeeCoefficient", |p| Count(&mut p.fee_per_byte)),
    field("txFeeFixed", "min_fee_b", "minFeeConstant.ada.lovelace", |p| Count(&mut p.fee_fixed)),
    field("maxBlockBodySize", "max_block_size", "maxBlockBodySize.bytes", |p| Count(&mut p.max_block_body_size)),
    field("maxTxSize", "max_tx_size", "maxTransactionSize.bytes", |p| Count(&mut p.max_tx_size)),
    field("maxBlockHeaderSize", "max_block_header_size", "maxBlockHeaderSize.bytes", |p| Count(&mut p.max_block_header_size)),
    field("stakeAddressDeposit", "key_deposit", "stakeCredentialDeposit.ada.lovelace", |p| Count(&mut p.stake_deposit)),
    field("stakePoolDeposit", "pool_deposit", "stakePoolDeposit.ada.lovelace", |p| Count(&mut p.pool_deposit)),
    field("poolRetireMaxEpoch", "e_max", "stakePoolRetirementEpochBound", |p| Count(&mut p.pool_retire_max_epoch)),
    field("stakePoolTargetNum", "n_opt", "desiredNumberOfStakePools", |p| Count(&mut p.target_pool_count)),
    field("poolPledgeInfluence", "a0", "stakePoolPledgeInfluence", |p| Fraction(&mut p.pool_pledge_influence)),
    field("monetaryExpansion", "rho", "monetaryExpansion", |p| Fraction(&mut p.monetary_expansion)),
    field("treasuryCut", "tau", "treasuryExpansion", |p| Fraction(&mut p.treasury_cut)),
    MAJOR_VERSION,
    field("protocolVersion.minor", "protocol_minor_ver", "version.minor", |p| Version(&mut p.protocol_version.minor)),
    field("minPoolCost", "min_pool_cost", "minStakePoolCost.ada.lovelace", |p| Count(&mut p.min_pool_cost)),
    field("utxoCostPerByte", "coins_per_utxo_size", "minUtxoDepositCoefficient", |p| Count(&mut p.coins_per_utxo_byte)),
    field("costModels", "cost_models_raw|cost_models", "plutusCostModels", |p| Costs(&mut p.cost_models)),
    field("executionUnitPrices.priceMemory", "price_mem", "scriptExecutionPrices.memory", |p| Fraction(&mut p.prices.mem)),
    field("executionUnitPrices.priceSteps", "price_step", "scriptExecutionPrices.cpu", |p| Fraction(&mut p.prices.cpu)),
    field("maxTxExecutionUnits.memory", "max_tx_ex_mem", "maxExecutionUnitsPerTransaction.memory", |p| Count(&mut p.max_tx_units.mem)),
    field("maxTxExecutionUnits.steps", "max_tx_ex_steps", "maxExecutionUnitsPerTransaction.cpu", |p| Count(&mut p.max_tx_units.cpu)),
    field("maxBlockExecutionUnits.memory", "max_block_ex_mem", "maxExecutionUnitsPerBlock.memory", |p| Count(&mut p.max_block_units.mem)),
    field("maxBlockExecutionUnits.steps", "max_block_ex_steps", "maxExecutionUnitsPerBlock.cpu", |p| Count(&mut p.max_block_units.cpu)),
    field("maxValueSize", "max_val_size", "maxValueSize.bytes", |p| Count(&mut p.max_value_size)),
    field("collateralPercentage", "collateral_percent", "collateralPercentage", |p| Count(&mut p.collateral_percentage)),
    field("maxCollateralInputs", "max_collateral_inputs", "maxCollateralInputs", |p| Count(&mut p.max_collateral_inputs)),
    field("poolVotingThresholds.motionNoConfidence", "pvt_motion_no_confidence", "stakePoolVotingThresholds.noConfidence", |p| Fraction(&mut p.pool_voting_thresholds[0])),
    field("poolVotingThresholds.committeeNormal", "pvt_committee_normal", "stakePoolVotingThresholds.constitutionalCommittee.default", |p| Fraction(&mut p.pool_voting_thresholds[1])),
    field("poolVotingThresholds.committeeNoConfidence", "pvt_committee_no_confidence", "stakePoolVotingThresholds.constitutionalCommittee.stateOfNoConfidence", |p| Fraction(&mut p.pool_voting_thresholds[2])),
    field("poolVotingThresholds.hardForkInitiation", "pvt_hard_fork_initiation", "stakePoolVotingThresholds.hardForkInitiation", |p| Fraction(&mut p.pool_voting_thresholds[3])),
    field("poolVotingThresholds.ppSecurityGroup", "pvt_p_p_security_group|pvtpp_security_group", "stakePoolVotingThresholds.protocolParametersUpdate.security", |p| Fraction(&mut p.pool_voting_thresholds[4])),
    field("dRepVotingThresholds.motionNoConfidence", "dvt_motion_no_confidence", "delegateRepresentativeVotingThresholds.noConfidence", |p| Fraction(&mut p.drep_voting_thresholds[0])),
    field("dRepVotingThresholds.committeeNormal", "dvt_committee_normal", "delegateRepresentativeVotingThresholds.constitutionalCommittee.default", |p| Fraction(&mut p.drep_voting_thresholds[1])),
    field("dRepVotingThresholds.committeeNoConfidence", "dvt_committee_no_confidence", "delegateRepresentativeVotingThresholds.constitutionalCommittee.stateOfNoConfidence", |p| Fraction(&mut p.drep_voting_thresholds[2])),
    field("dRepVotingThresholds.updateToConstitution", "dvt_update_to_constitution", "delegateRepresentativeVotingThresholds.constitution", |p| Fraction(&mut p.drep_voting_thresholds[3])),
    field("dRepVotingThresholds.hardForkInitiation", "dvt_hard_fork_initiation", "delegateRepresentativeVotingThresholds.hardForkInitiation", |p| Fraction(&mut p.drep_voting_thresholds[4])),
    field("dRepVotingThresholds.ppNetworkGroup", "dvt_p_p_network_group", "delegateRepresentativeVotingThresholds.protocolParametersUpdate.network", |p| Fraction(&mut p.drep_voting_thresholds[5])),
    field("dRepVotingThresholds.ppEconomicGroup", "dvt_p_p_economic_group", "delegateRepresentativeVotingThresholds.protocolParametersUpdate.economic", |p| Fraction(&mut p.drep_voting_thresholds[6])),
    field("dRepVotingThresholds.ppTechnicalGroup", "dvt_p_p_technical_group", "delegateRepresentativeVotingThresholds.protocolParametersUpdate.technical", |p| Fraction(&mut p.drep_voting_thresholds[7])),
    field("dRepVotingThresholds.ppGovGroup", "dvt_p_p_gov_group", "delegateRepresentativeVotingThresholds.protocolParametersUpdate.governance", |p| Fraction(&mut p.drep_voting_thresholds[8])),
    field("dRepVotingThresholds.treasuryWithdrawal", "dvt_treasury_withdrawal", "delegateRepresentativeVotingThresholds.treasuryWithdrawals", |p| Fraction(&mut p.drep_voting_thresholds[9])),
    field("committeeMinSize", "committee_min_size", "constitutionalCommitteeMinSize", |p| Count(&mut p.committee_min_size)),
    field("committeeMaxTermLength", "committee_max_term_length", "constitutionalCommitteeMaxTermLength", |p| Count(&mut p.committee_max_term_length)),
    field("govActionLifetime", "gov_action_lifetime", "governanceActionLifetime", |p| Count(&mut p.gov_action_lifetime)),
    field("govActionDeposit", "gov_action_deposit", "governanceActionDeposit.ada.lovelace", |p| Count(&mut p.gov_action_deposit)),
    field("dRepDeposit", "drep_deposit", "delegateRepresentativeDeposit.ada.lovelace", |p| Count(&mut p.drep_deposit)),
    field("dRepActivity", "drep_activity", "delegateRepresentativeMaxIdleTime", |p| Count(&mut p.drep_activity)),
    field("minFeeRefScriptCostPerByte", "min_fee_ref_script_cost_per_byte", "minFeeReferenceScripts.base", |p| Fraction(&mut p.reference_script_fee_per_byte)),
];
