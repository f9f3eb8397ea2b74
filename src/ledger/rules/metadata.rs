//! Auxiliary data (`Shelley.Rules.Utxow`, `Alonzo.TxAuxData`).

use super::scripts::malformation;
use super::{Case, Findings};

pub(in crate::ledger) fn check(case: &Case<'_>, found: &mut Findings) {
    match (case.body.auxiliary_data_hash, case.tx.auxiliary_data()) {
        (None, None) => {}
        (Some(stated), None) => refuse!(
            found,
            MissingMetadata,
            "the body states the auxiliary data hash {stated}, but there is no auxiliary data"
        ),
        (None, Some(data)) => refuse!(
            found,
            MissingMetadataHash,
            "there is auxiliary data, but the body does not state its hash {}",
            data.hash()
        ),
        (Some(stated), Some(data)) => {
            require!(
                found,
                stated == data.hash(),
                MetadataHashMismatch,
                "the body states the auxiliary data hash {stated}, but it is {}",
                data.hash()
            );
            for script in data.scripts() {
                if let Some(problem) = malformation(case, script) {
                    refuse!(
                        found,
                        InvalidMetadata,
                        "{script:?} in the auxiliary data is malformed: {problem}"
                    );
                }
            }
        }
    }
}
