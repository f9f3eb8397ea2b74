//! Cost models as the chain holds them: a list of numbers for each language.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::{Hash32, Language, blake2b_256};
use crate::data::write_head;

/// One language's cost parameters, in the ledger's order. Cloning is cheap.
#[derive(Clone)]
pub struct CostModel(Arc<Parameters>);

struct Parameters {
    values: Box<[i64]>,
    encoded: Vec<u8>,
    fingerprint: OnceLock<Hash32>,
}

impl CostModel {
    /// A model of any length: the node ignores extra entries and prices missing ones out of reach.
    pub fn new(values: impl Into<Box<[i64]>>) -> Self {
        let values = values.into();
        let mut encoded = Vec::with_capacity(3 * values.len());
        for &value in &values {
            let (major, magnitude) = if value < 0 { (1, !value) } else { (0, value) };
            write_head(&mut encoded, major, magnitude as u64);
        }
        Self(Arc::new(Parameters {
            values,
            encoded,
            fingerprint: OnceLock::new(),
        }))
    }

    /// The parameters.
    pub fn values(&self) -> &[i64] {
        &self.0.values
    }

    /// A hash of the parameters, equal exactly when they are.
    pub(crate) fn fingerprint(&self) -> Hash32 {
        *(self.0.fingerprint).get_or_init(|| Hash32(blake2b_256(&[&self.0.encoded])))
    }

    /// The parameters as CBOR integers one after another, with no list around them.
    pub(crate) fn encoded_values(&self) -> &[u8] {
        &self.0.encoded
    }
}

impl PartialEq for CostModel {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.values() == other.values()
    }
}

impl Eq for CostModel {}

impl fmt::Debug for CostModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} costs ({:?})",
            self.values().len(),
            self.fingerprint()
        )
    }
}

/// The cost model of each language that has one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CostModels([Option<CostModel>; Language::ALL.len()]);

impl CostModels {
    /// The model for `language`. Without one, its scripts cannot run.
    pub fn get(&self, language: Language) -> Option<&CostModel> {
        self.0[language as usize - 1].as_ref()
    }

    /// Replaces or removes the model for `language`.
    pub fn set(&mut self, language: Language, model: impl Into<Option<CostModel>>) {
        self.0[language as usize - 1] = model.into();
    }
}
