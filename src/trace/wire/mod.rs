//! A trace as it is in the file. The comments here are the descriptions in its JSON Schema.

use std::collections::BTreeMap;

use serde_json::value::RawValue;

pub(crate) use super::wildcard::Wild;

pub(super) const VERSION: u64 = 1;

/// Gives every type of the format the same strictness.
macro_rules! strict {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields, rename_all = "snake_case")]
        $item
    )*};
}

mod runs;
mod state;

pub(crate) use runs::*;
pub(crate) use state::*;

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
