//! The file that holds a test's costs.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

const VERSION: u64 = 1;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::harness) struct Baseline {
    version: u64,
    /// The fingerprint of the cost model of each language that ran.
    pub(super) cost_models: BTreeMap<String, String>,
    pub(in crate::harness) steps: Vec<StepCost>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::harness) struct StepCost {
    pub(super) name: String,
    pub(in crate::harness) cpu: u64,
    pub(in crate::harness) mem: u64,
    /// The bytes of the distinct scripts that ran.
    pub(super) script_size: u64,
    pub(in crate::harness) fee: u64,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Unreadable {
    #[error(
        "it has format version {0}, and this release reads version {VERSION}; upgrade plutus-test"
    )]
    Newer(u64),
    #[error("{0}")]
    Malformed(String),
}

impl Default for Baseline {
    fn default() -> Self {
        Self {
            version: VERSION,
            cost_models: BTreeMap::new(),
            steps: Vec::new(),
        }
    }
}

impl Baseline {
    pub(super) fn parse(text: &str) -> Result<Self, Unreadable> {
        #[derive(Deserialize)]
        struct Header {
            version: u64,
        }
        let malformed = |error: serde_json::Error| Unreadable::Malformed(error.to_string());
        let mut baseline: Self = match serde_json::from_str::<Header>(text)
            .map_err(malformed)?
            .version
        {
            VERSION => serde_json::from_str(text).map_err(malformed)?,
            0 => return Err(Unreadable::Malformed("there is no format version 0".into())),
            newer => return Err(Unreadable::Newer(newer)),
        };
        baseline
            .cost_models
            .values_mut()
            .for_each(|fingerprint| fingerprint.make_ascii_lowercase());
        let mut names = std::collections::HashSet::new();
        match baseline.steps.iter().find(|step| !names.insert(&step.name)) {
            Some(again) => Err(Unreadable::Malformed(format!(
                "it has the step {:?} twice",
                again.name
            ))),
            None => Ok(baseline),
        }
    }

    pub(super) fn to_text(&self) -> String {
        serde_json::to_string_pretty(self).expect("strings and integers serialise") + "\n"
    }
}

impl StepCost {
    pub(super) fn measures(&self) -> [(&'static str, u64); 4] {
        [
            ("cpu", self.cpu),
            ("mem", self.mem),
            ("script size", self.script_size),
            ("fee", self.fee),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Every later release must read this file as it is.
    const VERSION_1: &str = include_str!("../../../tests/fixtures/baseline-v1.json");

    fn error_with(from: &str, to: &str) -> String {
        Baseline::parse(&VERSION_1.replace(from, to))
            .unwrap_err()
            .to_string()
    }

    #[test]
    fn version_1_opens() {
        let baseline = Baseline::parse(VERSION_1).unwrap();
        assert_eq!(
            baseline.steps[1].measures().map(|(_, amount)| amount),
            [24_050_900, 93_018, 1_203, 312_004]
        );
        assert_eq!(baseline.to_text(), VERSION_1.replace('\r', ""));
    }

    #[test]
    fn what_is_not_understood_is_an_error() {
        assert!(
            error_with(r#""version": 1"#, r#""version": 2, "new": 0"#)
                .contains("upgrade plutus-test")
        );
        assert!(error_with(r#""fee""#, r#""fees""#).contains("unknown field `fees`"));
        assert!(
            error_with(r#""steps""#, r#""extra": 0, "steps""#).contains("unknown field `extra`")
        );
        assert!(error_with(r#""buy""#, r#""list""#).contains("twice"));
    }
}
