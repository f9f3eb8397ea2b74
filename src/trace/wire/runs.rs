//! Transactions and calls in the file, with what a replay must find.

use std::collections::BTreeMap;

use super::{Role, Wild};

strict! {
    /// A finished transaction and what became of it.
    pub(crate) struct Transaction {
        /// Reports use it for the step and for its outputs.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub(crate) name: Option<String>,
        /// For readers; a replay ignores it.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub(crate) comment: Option<String>,
        pub(crate) role: Role,
        pub(crate) action: Action,
        /// Its bytes: these parts, one after another.
        pub(crate) cbor: Vec<Part>,
        /// The keys that the test acted for without having them. All other signatures are verified.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub(crate) acting_as: Vec<String>,
        /// The ledger rules that it may break.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub(crate) waive: Vec<String>,
        /// The script that runs under each of these hashes, in place of the one that has it.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        pub(crate) replace: BTreeMap<String, String>,
        pub(crate) expect: Outcome,
    }

    /// How far a transaction is taken.
    #[derive(Copy, PartialEq)]
    pub(crate) enum Action {
        /// Its scripts run, and nothing is committed.
        Invoke,
        /// Every rule and script is checked, and nothing is committed.
        Query,
        /// Every rule and script is checked, and it is committed if a node would put it in a block.
        Submit,
    }

    /// A stretch of a transaction's bytes.
    #[serde(untagged, expecting = "hex in a string, or {\"script\": NAME}")]
    pub(crate) enum Part {
        /// In hex.
        Bytes(String),
        /// The code of one of the trace's `scripts`.
        Script { script: String },
    }

    /// What a replay must find.
    #[derive(PartialEq)]
    pub(crate) struct Outcome {
        pub(crate) verdict: Verdict,
        /// The rules that it breaks, waived ones included.
        pub(crate) violations: Vec<String>,
        /// In the order of the redeemers.
        pub(crate) runs: Vec<Run>,
        /// The outputs that it spends.
        pub(crate) inputs: Wild<Vec<String>>,
        /// Blake2b-256 of its bytes and then of each output that it spends, reads or puts up.
        pub(crate) digest: Wild<String>,
    }

    /// What a node would do with a transaction.
    #[derive(PartialEq)]
    pub(crate) enum Verdict {
        /// Every rule and every script passed.
        Accepted,
        /// The rules passed and a script failed.
        Rejected,
        /// A ledger rule failed.
        Refused,
        /// A script failed, as the validity flag said it would.
        CollateralTaken,
    }

    /// One run of one script.
    #[derive(PartialEq)]
    pub(crate) struct Run {
        pub(crate) script: String,
        /// The purpose and the index, as in `spend[0]`.
        pub(crate) redeemer: String,
        pub(crate) ending: Ending,
        pub(crate) cpu: Wild<u64>,
        pub(crate) mem: Wild<u64>,
        pub(crate) traces: Wild<Vec<String>>,
    }

    /// How a run ended.
    #[derive(PartialEq)]
    pub(crate) enum Ending {
        Passed,
        Failed,
        BudgetExhausted,
        NonUnitResult,
        NotStarted,
    }

    /// A program run on plain arguments, as Plutus V3 within a transaction's limit.
    pub(crate) struct Call {
        pub(crate) role: Role,
        pub(crate) program: Program,
        /// Each in the text syntax of Plutus Core.
        pub(crate) arguments: Vec<String>,
        pub(crate) expect: CallOutcome,
    }

    /// What a call runs.
    pub(crate) enum Program {
        /// One of the trace's `scripts`.
        Script(String),
        /// A program that no script can hold, in the text syntax.
        Text(String),
    }

    /// What a replay must find.
    #[derive(PartialEq)]
    pub(crate) struct CallOutcome {
        pub(crate) ending: Ending,
        /// In the text syntax of Plutus Core, if it passed.
        #[serde(skip_serializing_if = "Option::is_none", default)]
        pub(crate) result: Option<Wild<String>>,
        pub(crate) cpu: Wild<u64>,
        pub(crate) mem: Wild<u64>,
        pub(crate) traces: Wild<Vec<String>>,
    }
}
