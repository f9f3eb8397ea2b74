//! The arguments of each script that a transaction runs.

use super::tx_info::View;
use super::{ContextError, Needed, Resolved, Subject, check};
use crate::data::Data;
use crate::machine::ScriptCall;
use crate::tx::Redeemer;
use crate::types::{Chain, Language, Script, Slot};

/// Builds the arguments of a transaction's scripts, which share one `TxInfo` for each language.
pub(crate) struct ContextBuilder<'a> {
    resolved: &'a Resolved<'a>,
    chain: &'a Chain,
    protocol_major: u32,
    horizon: Option<Slot>,
    tx_infos: [Option<Data>; Language::ALL.len()],
}

/// The arguments other than the `TxInfo`.
pub(super) struct Around {
    /// Those before the context.
    pub(super) leading: Vec<Data>,
    /// The context's other fields.
    pub(super) rest: Vec<Data>,
}

impl<'a> ContextBuilder<'a> {
    /// `horizon` is the first slot that a validity bound may not name.
    pub(crate) fn new(
        resolved: &'a Resolved<'a>,
        chain: &'a Chain,
        protocol_major: u32,
        horizon: Option<Slot>,
    ) -> Self {
        Self {
            resolved,
            chain,
            protocol_major,
            horizon,
            tx_infos: Default::default(),
        }
    }

    /// The call of a Plutus script for one item, limited to the redeemer's units.
    pub(crate) fn call(
        &mut self,
        needed: &Needed,
        script: &Script,
        redeemer: &Redeemer,
        datum: Option<&Data>,
    ) -> Result<ScriptCall, ContextError> {
        let language = script.language().expect("a native script has no context");
        let tx_info = self.tx_info(language)?;
        let Around { leading, rest } = self.around(language, needed.subject, &redeemer.data, datum);
        Ok(ScriptCall {
            script: script.clone(),
            leading,
            tx_info,
            rest,
            limit: redeemer.units,
        })
    }

    pub(super) fn tx_info(&mut self, language: Language) -> Result<Data, ContextError> {
        let place = language as usize - 1;
        if let Some(built) = &self.tx_infos[place] {
            return Ok(built.clone());
        }
        check::translatable(self.resolved, language, self.protocol_major, self.horizon)?;
        let built = self.view(language).tx_info();
        Ok(self.tx_infos[place].insert(built).clone())
    }

    /// [`Self::tx_info`] must have succeeded for `language`.
    pub(super) fn around(
        &self,
        language: Language,
        subject: Subject,
        redeemer: &Data,
        datum: Option<&Data>,
    ) -> Around {
        let script_info = self.view(language).script_info(subject, datum);
        match language {
            Language::V1 | Language::V2 => Around {
                leading: datum.into_iter().chain([redeemer]).cloned().collect(),
                rest: vec![script_info],
            },
            Language::V3 => Around {
                leading: Vec::new(),
                rest: vec![redeemer.clone(), script_info],
            },
        }
    }

    fn view(&self, language: Language) -> View<'a> {
        View {
            resolved: self.resolved,
            chain: self.chain,
            protocol_major: self.protocol_major,
            language,
        }
    }
}
