//! The names of the ledger's rules.

use std::fmt;
use std::str::FromStr;

use crate::wording::{slips_between, start_of};

macro_rules! rules {
    ($($(#[$doc:meta])* $name:ident $predicate:literal)*) => {
        /// A condition that the ledger puts on a transaction.
        ///
        /// ```
        /// use plutus_test::ledger::Rule;
        ///
        /// assert_eq!(Rule::MinAda.predicate(), "BabbageOutputTooSmallUTxO");
        /// assert_eq!("BabbageOutputTooSmallUTxO".parse(), Ok(Rule::MinAda));
        /// assert_eq!("MinAda".parse(), Ok(Rule::MinAda));
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Rule {
            $($(#[$doc])* $name,)*
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Self] = &[$(Self::$name),*];

            /// The name of the variant.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$name => stringify!($name),)*
                }
            }

            /// The ledger's own name for the failure, at the latest protocol version.
            pub fn predicate(self) -> &'static str {
                match self {
                    $(Self::$name => $predicate,)*
                }
            }
        }
    };
}

rules! {
    /// The protocol version is one whose rules are known here.
    UnsupportedProtocol "UnsupportedProtocolVersion"
    /// The bytes are a Conway transaction.
    Decoding "DecodingFailure"
    /// At least one output is spent.
    NoInputs "InputSetEmptyUTxO"
    /// Every input and reference input is unspent.
    UnknownInput "BadInputsUTxO"
    /// Before version 11, no output is both spent and referenced.
    OverlappingInputs "BabbageNonDisjointRefInputs"
    /// The current slot is in the validity interval.
    OutsideValidityInterval "OutsideValidityIntervalUTxO"
    /// If a Plutus script runs, the node can forecast the time of both bounds.
    PastHorizon "TimeTranslationPastHorizon"
    /// What is consumed equals what is produced.
    ValueNotConserved "ValueNotConservedUTxO"
    /// The fee covers size, declared units and reference scripts.
    FeeTooSmall "FeeTooSmallUTxO"
    /// Every output holds the ada that its size calls for.
    MinAda "BabbageOutputTooSmallUTxO"
    /// No output's value is too long.
    MaxValueSize "OutputTooBigUTxO"
    /// No output's Byron address has over 64 bytes of attributes.
    MaxByronAttributes "OutputBootAddrAttrsTooBig"
    /// The transaction is not too long.
    MaxTxSize "MaxTxSizeUTxO"
    /// The declared units together fit the limit.
    MaxTxUnits "ExUnitsTooBigUTxO"
    /// The inputs and reference inputs carry at most 204,800 bytes of scripts.
    MaxReferenceScriptSize "ConwayTxRefScriptsSizeTooBig"
    /// Every output is on this network.
    OutputNetwork "WrongNetwork"
    /// Every withdrawal is on this network.
    WithdrawalNetwork "WrongNetworkWithdrawal"
    /// A stated network is this one.
    TxNetwork "WrongNetworkInTxBody"
    /// Every collateral input is unspent.
    UnknownCollateral "BadInputsUTxO"
    /// A transaction with redeemers has collateral.
    NoCollateral "NoCollateralInputs"
    /// There are not too many collateral inputs.
    MaxCollateralInputs "TooManyCollateralInputs"
    /// Collateral is locked by keys.
    CollateralAtScript "ScriptsNotPaidUTxO"
    /// The collateral less its return is only ada.
    CollateralHasTokens "CollateralContainsNonADA"
    /// The collateral less its return covers its share of the fee.
    InsufficientCollateral "InsufficientCollateral"
    /// A stated total collateral is exact.
    TotalCollateralMismatch "IncorrectTotalCollateralField"
    /// Every key that must sign has signed.
    MissingSignature "MissingVKeyWitnessesUTXOW"
    /// Every signature verifies.
    InvalidSignature "InvalidWitnessesUTXOW"
    /// Every needed script is a witness or a reference script.
    MissingScript "MissingScriptWitnessesUTXOW"
    /// Every witness script is needed, and not supplied by reference too.
    ExtraScript "ExtraneousScriptWitnessesUTXOW"
    /// Every needed native script holds.
    NativeScriptFailed "ScriptWitnessNotValidatingUTXOW"
    /// Every script that is a witness or has to run decodes at this version.
    MalformedScript "MalformedScriptWitnesses"
    /// Every reference script on a new output decodes at this version.
    MalformedReferenceScript "MalformedReferenceScripts"
    /// The datum behind a Plutus input's datum hash is a witness.
    MissingDatum "MissingRequiredDatums"
    /// Every witness datum is for a Plutus input, an output or a reference input.
    ExtraDatum "NotAllowedSupplementalDatums"
    /// An input locked by a V1 or V2 script has a datum.
    InputWithoutDatum "UnspendableUTxONoDatumHash"
    /// Every Plutus script run has a redeemer.
    MissingRedeemer "MissingRedeemers"
    /// Every redeemer is for a Plutus script run.
    ExtraRedeemer "ExtraRedeemers"
    /// The script data hash covers the redeemers, datums and cost models.
    ScriptDataHash "ScriptIntegrityHashMismatch"
    /// Every language that runs has a cost model.
    NoCostModel "NoCostModel"
    /// Every language that runs can express the transaction.
    BadTranslation "BadTranslation"
    /// The validity flag is true exactly if every script passes.
    ValidationTagMismatch "ValidationTagMismatch"
    /// An auxiliary data hash comes with the data.
    MissingMetadata "MissingTxMetadata"
    /// Auxiliary data comes with its hash.
    MissingMetadataHash "MissingTxBodyMetadataHash"
    /// The auxiliary data hash is right.
    MetadataHashMismatch "ConflictingMetadataHash"
    /// Every script in the auxiliary data decodes at this version.
    InvalidMetadata "InvalidMetadata"
    /// A stated treasury balance is exact.
    TreasuryMismatch "ConwayTreasuryValueMismatch"
    /// A withdrawal is from a registered account.
    WithdrawalAccountMissing "ConwayWithdrawalsMissingAccounts"
    /// A withdrawal takes the whole balance.
    WithdrawalAmount "ConwayIncompleteWithdrawals"
    /// From version 10, a key's account delegates its vote before it withdraws.
    WithdrawalNotDelegated "ConwayWdrlNotDelegatedToDRep"
    /// An account is registered only once.
    AccountAlreadyRegistered "StakeKeyRegisteredDELEG"
    /// An account that delegates or closes is registered.
    AccountNotRegistered "StakeKeyNotRegisteredDELEG"
    /// An account that closes has no rewards.
    AccountNotEmpty "StakeKeyHasNonZeroAccountBalanceDELEG"
    /// An account's stated deposit is the parameter.
    AccountDeposit "DepositIncorrectDELEG"
    /// An account's stated refund is what it paid.
    AccountRefund "RefundIncorrectDELEG"
    /// Stake is delegated to a registered pool.
    DelegateePoolMissing "DelegateeStakePoolNotRegisteredDELEG"
    /// From version 10, a vote is delegated to a registered DRep.
    DelegateeDRepMissing "DelegateeDRepNotRegisteredDELEG"
    /// A pool that retires is registered.
    PoolNotRegistered "StakePoolNotRegisteredOnKeyPOOL"
    /// A pool retires in a later epoch, not too far ahead.
    PoolRetirementEpoch "StakePoolRetirementWrongEpochPOOL"
    /// A pool's cost is at least the minimum.
    PoolCostTooLow "StakePoolCostTooLowPOOL"
    /// A pool's reward account is on this network.
    PoolNetwork "WrongNetworkPOOL"
    /// A pool's metadata hash has at most 32 bytes.
    PoolMetadataHash "PoolMedataHashTooBig"
    /// From version 11, a pool takes no other pool's VRF key.
    PoolVrfKeyInUse "VRFKeyHashAlreadyRegistered"
    /// A DRep is registered only once.
    DRepAlreadyRegistered "ConwayDRepAlreadyRegistered"
    /// A DRep that updates or retires is registered.
    DRepNotRegistered "ConwayDRepNotRegistered"
    /// A DRep's deposit is the parameter.
    DRepDeposit "ConwayDRepIncorrectDeposit"
    /// A DRep's refund is what it paid.
    DRepRefund "ConwayDRepIncorrectRefund"
    /// A committee certificate is from a member or a proposed one.
    CommitteeMemberUnknown "ConwayCommitteeIsUnknown"
    /// A committee certificate is not from a member who resigned.
    CommitteeMemberResigned "ConwayCommitteeHasPreviouslyResigned"
    /// At version 9, only parameter changes, hard forks and information are proposed.
    ProposalDuringBootstrap "DisallowedProposalDuringBootstrap"
    /// A parameter change changes something, and zeroes nothing that must be positive.
    MalformedProposal "MalformedProposal"
    /// A proposal's deposit is the parameter.
    ProposalDeposit "ProposalDepositIncorrect"
    /// A proposal's return account is on this network.
    ProposalNetwork "ProposalProcedureNetworkIdMismatch"
    /// From version 10, a proposal's return account is registered.
    ProposalAccountMissing "ProposalReturnAccountDoesNotExist"
    /// A proposal's parent is the last enacted action of its kind, or a proposed one.
    ProposalParent "InvalidPrevGovActionId"
    /// A hard fork is to the next major or minor version.
    HardForkVersion "ProposalCantFollow"
    /// A proposal names the constitution's guardrail.
    GuardrailMismatch "InvalidGuardrailsScriptHash"
    /// The treasury pays accounts on this network.
    TreasuryWithdrawalNetwork "TreasuryWithdrawalsNetworkIdMismatch"
    /// From version 10, the treasury pays registered accounts.
    TreasuryWithdrawalAccountMissing "TreasuryWithdrawalReturnAccountsDoNotExist"
    /// A treasury withdrawal pays something.
    ZeroTreasuryWithdrawal "ZeroTreasuryWithdrawals"
    /// No committee member is both added and removed.
    CommitteeUpdateConflict "ConflictingCommitteeUpdate"
    /// A new committee member's term ends in a later epoch.
    CommitteeTermOver "ExpirationEpochTooSmall"
    /// Every voter is a registered DRep or pool, or an authorised hot credential.
    UnknownVoter "VotersDoNotExist"
    /// From version 11, a committee vote is from an elected member.
    UnelectedVoter "UnelectedCommitteeVoters"
    /// Every vote is on an existing proposal.
    UnknownAction "GovActionsDoNotExist"
    /// No vote is on an expired proposal.
    ExpiredAction "VotingOnExpiredGovAction"
    /// Every voter has a say in that kind of action.
    DisallowedVoter "DisallowedVoters"
    /// At version 9, DReps vote only on information, and others only on what can be proposed.
    VoteDuringBootstrap "DisallowedVotesDuringBootstrap"
}

impl Rule {
    /// The ledger's own name for the failure at this protocol version.
    pub fn predicate_at(self, protocol_major: u32) -> &'static str {
        match self {
            _ if protocol_major >= 11 => self.predicate(),
            Self::WithdrawalAccountMissing | Self::WithdrawalAmount => {
                "WithdrawalsNotInRewardsCERTS"
            }
            Self::AccountDeposit | Self::AccountRefund => "IncorrectDepositDELEG",
            Self::ScriptDataHash => "PPViewHashesDontMatch",
            _ => self.predicate(),
        }
    }

    /// Whether the scripts can still be run faithfully when the rule is broken.
    pub fn can_be_waived(self) -> bool {
        !matches!(
            self,
            Self::UnsupportedProtocol
                | Self::Decoding
                | Self::UnknownInput
                | Self::MissingScript
                | Self::MalformedScript
                | Self::MissingDatum
                | Self::InputWithoutDatum
                | Self::MissingRedeemer
                | Self::ExtraRedeemer
                | Self::NoCostModel
                | Self::BadTranslation
                | Self::ValidationTagMismatch
        )
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// Text that names no [`Rule`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no ledger rule is called {text:?}; the closest is {closest}")]
pub struct ParseRuleError {
    text: String,
    closest: Rule,
}

/// Takes the variant's name or the ledger's. A ledger name that two rules share gives the first.
impl FromStr for Rule {
    type Err = ParseRuleError;

    fn from_str(text: &str) -> Result<Self, ParseRuleError> {
        let text = text.trim();
        let names = |rule: Self| [rule.name(), rule.predicate(), rule.predicate_at(10)];
        let all = Self::ALL.iter().copied();
        (all.clone().find(|rule| names(*rule).contains(&text))).ok_or_else(|| {
            let text = start_of(text, 80).to_owned();
            let distance = |name| slips_between(&text, name);
            let closest = all.min_by_key(|rule| names(*rule).map(distance).into_iter().min());
            let closest = closest.expect("there are rules");
            ParseRuleError { text, closest }
        })
    }
}
