//! Why a transaction cannot be shown to a script.

use std::fmt;

use crate::tx::Pointer;
use crate::types::{DatumHash, Language, OutRef, Slot};

/// Why the ledger cannot build a script's arguments, and so refuses the transaction before any
/// script runs. Variants have the ledger's names.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ContextError {
    /// An input or reference input is not among the outputs supplied.
    #[error("input {0:?} is not among the unspent outputs")]
    TranslationLogicMissingInput(OutRef),
    /// A validity bound is too far ahead for the node to know its time.
    #[error(
        "the validity bound at {bound} is too far ahead for a script to be told its time; \
         use a bound before {horizon}, or advance the clock"
    )]
    TimeTranslationPastHorizon {
        /// The bound.
        bound: Slot,
        /// The first slot whose time is not known.
        horizon: Slot,
    },
    /// An output has a Byron address.
    #[error("{0} has a Byron address, which no Plutus script can see")]
    ByronTxOutInContext(OutputSource),
    /// An output has an inline datum, and the script is V1.
    #[error("{0} has an inline datum, which a PlutusV1 script cannot see; use a datum hash")]
    InlineDatumsNotSupported(OutputSource),
    /// A redeemer's index is past the end of its collection.
    #[error("there is a redeemer for {0}, but the transaction has no such item")]
    RedeemerPointerPointsToNothing(Pointer),
    /// The certificate at this index is new in Conway, and the script is older.
    #[error("certificate {1} is of a kind that a {0} script cannot see; only PlutusV3 can")]
    CertificateNotSupported(Language, usize),
    /// There are votes, and the script is older than V3.
    #[error("a {0} script cannot run in a transaction with votes; only PlutusV3 can")]
    VotingProceduresFieldNotSupported(Language),
    /// There are proposals, and the script is older than V3.
    #[error("a {0} script cannot run in a transaction with proposals; only PlutusV3 can")]
    ProposalProceduresFieldNotSupported(Language),
    /// There is a donation, and the script is older than V3.
    #[error("a {0} script cannot run in a transaction with a donation; only PlutusV3 can")]
    TreasuryDonationFieldNotSupported(Language),
    /// The treasury's balance is stated, and the script is older than V3.
    #[error("a {0} script cannot run in a transaction that states the treasury; only PlutusV3 can")]
    CurrentTreasuryFieldNotSupported(Language),
    /// These outputs are both spent and read, and the script is V3.
    #[error("a PlutusV3 script cannot run when {0:?} are both inputs and reference inputs")]
    ReferenceInputsNotDisjointFromInputs(Vec<OutRef>),
    /// The item asked about has no redeemer.
    #[error("the transaction has no redeemer for {0}")]
    NoRedeemer(Pointer),
    /// The input asked about holds a datum's hash, and the witnesses lack the datum.
    #[error("the witnesses lack the datum with hash {0}")]
    MissingRequiredDatums(DatumHash),
    /// The protocol version's contexts are not known.
    #[error("{0}")]
    UnsupportedProtocolVersion(String),
}

impl ContextError {
    /// The variant's name, as a node would report it.
    pub fn name(&self) -> &'static str {
        macro_rules! names {
            ($($variant:ident)*) => {
                match self { $(Self::$variant { .. } => stringify!($variant),)* }
            };
        }
        names! {
            TranslationLogicMissingInput TimeTranslationPastHorizon ByronTxOutInContext
            InlineDatumsNotSupported RedeemerPointerPointsToNothing CertificateNotSupported
            VotingProceduresFieldNotSupported ProposalProceduresFieldNotSupported
            TreasuryDonationFieldNotSupported CurrentTreasuryFieldNotSupported
            ReferenceInputsNotDisjointFromInputs NoRedeemer MissingRequiredDatums
            UnsupportedProtocolVersion
        }
    }
}

/// Where in a transaction an output is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputSource {
    /// It is spent or read.
    Input(OutRef),
    /// It is made, at this index.
    Output(usize),
}

impl fmt::Display for OutputSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(input) => write!(f, "input {input:?}"),
            Self::Output(index) => write!(f, "output {index}"),
        }
    }
}
