//! A trace as it is in the file. The comments here are the descriptions in its JSON Schema.

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

pub(crate) use super::wildcard::Wild;

pub(super) const VERSION: u64 = 1;

/// Gives every type of the format the same strictness.
macro_rules! strict {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields, rename_all = "snake_case")]
        $item
    )*};
}

fn is_none_stated(tokens: &Wild<Tokens>) -> bool {
    matches!(tokens, Wild::Is(tokens) if tokens.is_empty())
}

/// By policy, then by name: as text, or as hex after `0x`.
pub(crate) type Tokens = BTreeMap<String, BTreeMap<String, i128>>;
/// `null` stands for an entry that is not on the ledger.
pub(crate) type Entries<T> = BTreeMap<String, Option<T>>;

strict! {
    /// A test recorded by plutus-test. A hash is written as its entry in `names`, or in hex if it
    /// has none. A credential is `key:HASH` or `script:HASH`, and a reference is `HASH#INDEX`.
    #[cfg_attr(test, schemars(title = "plutus-test trace"))]
    pub(crate) struct File {
        /// The version of this format.
        #[cfg_attr(test, schemars(extend("const" = VERSION)))]
        pub(crate) version: u64,
        /// The test's name.
        pub(crate) test: String,
        /// The hash in hex that each name stands for. `~2` and so on tell equal names apart.
        pub(crate) names: BTreeMap<String, String>,
        /// What happened, in order. Steps are numbered from 1.
        pub(crate) steps: Vec<Step>,
        /// Every script, once, by its hash.
        pub(crate) scripts: BTreeMap<String, Script>,
        /// The CIP-57 blueprints of the validators, without their code.
        #[cfg_attr(test, schemars(with = "Vec<BTreeMap<String, serde_json::Value>>"))]
        pub(crate) blueprints: Vec<Box<RawValue>>,
        /// Sets of protocol parameters, as cardano-cli writes them.
        #[cfg_attr(test, schemars(with = "Vec<BTreeMap<String, serde_json::Value>>"))]
        pub(crate) parameters: Vec<Box<RawValue>>,
    }

    /// One thing that the test did.
    pub(crate) enum Step {
        /// Changes the ledger directly. What is not stated stays as it is.
        SetState(Box<State>),
        /// Moves the clock forward to this slot, letting epochs pass on the way.
        AdvanceToSlot(u64),
        /// Goes on with another ledger, as a test does with a snapshot.
        SwitchLedger(Switch),
        /// Runs a program on plain arguments.
        Call(Box<Call>),
        /// Judges a transaction.
        Transaction(Box<Transaction>),
        /// Checks the ledger. What is not stated is not checked.
        CheckState(Box<Check>),
    }

    /// What a step was to the test that recorded it.
    #[derive(Copy, PartialEq, Eq, Hash)]
    #[non_exhaustive]
    pub enum Role {
        /// It went as the test expected, whether it passed or failed.
        Expected,
        /// It is the passing scenario that a variant was made from.
        Control,
        /// It did not go as the test expected.
        Unexpected,
        /// The test expected nothing of it.
        Simulated,
    }

    /// A trace starts on ledger 0.
    pub(crate) struct Switch {
        /// The ledger that the next steps use: one in use, or the first unused number.
        pub(crate) to: usize,
        /// Whether it first becomes a copy of the present one.
        pub(crate) copy: bool,
    }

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

    /// A script, with what the test knew about it.
    pub(crate) struct Script {
        pub(crate) language: Language,
        /// The bytes that are hashed, in hex.
        pub(crate) code: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        pub(crate) validator: Option<Validator>,
    }

    /// What a script is written in.
    #[derive(Copy)]
    pub(crate) enum Language {
        Native,
        V1,
        V2,
        V3,
    }

    /// The names and schemas by which reports speak of a script.
    pub(crate) struct Validator {
        pub(crate) name: String,
        /// A position in the trace's `blueprints`, and the validator's title there.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub(crate) blueprint: Option<(usize, String)>,
        /// The parameters that are applied in the code, each as CBOR in hex.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub(crate) parameters: Vec<String>,
    }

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

impl Role {
    pub(crate) fn expected_if(as_expected: bool) -> Self {
        if as_expected {
            Self::Expected
        } else {
            Self::Unexpected
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_published_schema_is_that_of_the_format() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/trace.schema.json");
        let schema = serde_json::to_value(schemars::schema_for!(super::File)).unwrap();
        if std::env::var_os("UPDATE_SCHEMA").is_some() {
            std::fs::write(path, format!("{schema:#}\n")).unwrap();
        }
        let published: serde_json::Value =
            serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        assert!(
            published == schema,
            "the format has changed; run this test with UPDATE_SCHEMA=1"
        );
    }
}
