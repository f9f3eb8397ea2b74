//! What scripts see of a transaction, for looking at outside any ledger.

use super::builder::Around;
use super::{ContextBuilder, ContextError, Resolved, Subject};
use crate::data::Data;
use crate::tx::{Pointer, Transaction};
use crate::types::{Chain, Language, OutRef, Output, ProtocolVersion, Purpose, Slot, Utxo};

/// The arguments that the ledger gives a transaction's scripts, byte for byte. The transaction
/// need not be valid.
///
/// ```
/// use plutus_test::context::ScriptContexts;
/// use plutus_test::data::Data;
/// use plutus_test::tx::Transaction;
/// use plutus_test::types::{Chain, Language};
///
/// // No inputs, no outputs, a fee of 7.
/// let cbor = [0x84, 0xa3, 0, 0x80, 1, 0x80, 2, 7, 0xa0, 0xf5, 0xf6];
/// let (tx, chain) = (Transaction::from_cbor(&cbor, 11)?, Chain::mainnet());
/// let tx_info = ScriptContexts::new(&tx, &[], &chain, 11)?.tx_info(Language::V3)?;
/// assert_eq!(tx_info.fields::<16>(0)?[3], Data::int(7));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct ScriptContexts<'a> {
    resolved: Resolved<'a>,
    chain: &'a Chain,
    protocol_major: u32,
    horizon: Option<Slot>,
}

impl<'a> ScriptContexts<'a> {
    /// Finds the transaction's inputs and reference inputs among `utxos`.
    ///
    /// # Errors
    /// If one is missing, or the protocol version is not supported.
    pub fn new(
        tx: &'a Transaction,
        utxos: &'a [Utxo],
        chain: &'a Chain,
        protocol_major: u32,
    ) -> Result<Self, ContextError> {
        (ProtocolVersion {
            major: protocol_major,
            minor: 0,
        }
        .check_supported())
        .map_err(ContextError::UnsupportedProtocolVersion)?;
        let known: foldhash::HashMap<_, _> =
            (utxos.iter().map(|utxo| (utxo.out_ref, &utxo.output))).collect();
        let resolve = |inputs: &[OutRef]| -> Result<Vec<&'a Output>, _> {
            let missing = ContextError::TranslationLogicMissingInput;
            (inputs
                .iter()
                .map(|input| known.get(input).copied().ok_or(missing(*input))))
            .collect()
        };
        let resolved = Resolved {
            tx,
            inputs: resolve(&tx.body().inputs)?,
            reference_inputs: resolve(&tx.body().reference_inputs)?,
        };
        Ok(Self {
            resolved,
            chain,
            protocol_major,
            horizon: None,
        })
    }

    /// Refuses validity bounds that a node at slot `now` could not give a time for.
    #[must_use]
    pub fn at(mut self, now: Slot) -> Self {
        self.horizon = Some(self.chain.horizon(now));
        self
    }

    /// The first field of every context in this language.
    ///
    /// # Errors
    /// If the ledger could not show the transaction to a script in this language.
    pub fn tx_info(&self, language: Language) -> Result<Data, ContextError> {
        self.builder().tx_info(language)
    }

    /// The context of the script that the redeemer at `pointer` is for.
    ///
    /// # Errors
    /// As for [`Self::arguments`].
    pub fn context(&self, language: Language, pointer: Pointer) -> Result<Data, ContextError> {
        Ok(self.split_arguments(language, pointer)?.1)
    }

    /// All the script's arguments, of which the context is the last.
    ///
    /// # Errors
    /// As for [`Self::tx_info`], or if the transaction lacks the item, its redeemer or its datum.
    pub fn arguments(
        &self,
        language: Language,
        pointer: Pointer,
    ) -> Result<Vec<Data>, ContextError> {
        let (mut arguments, context) = self.split_arguments(language, pointer)?;
        arguments.push(context);
        Ok(arguments)
    }

    fn split_arguments(
        &self,
        language: Language,
        pointer: Pointer,
    ) -> Result<(Vec<Data>, Data), ContextError> {
        let (tx, mut builder) = (self.resolved.tx, self.builder());
        let tx_info = builder.tx_info(language)?;
        let redeemer = (tx.witnesses().redeemers.iter())
            .find(|redeemer| redeemer.pointer == pointer)
            .ok_or(ContextError::NoRedeemer(pointer))?;
        let subject = Subject::at(tx.body(), pointer)
            .ok_or(ContextError::RedeemerPointerPointsToNothing(pointer))?;
        let datum = match pointer.purpose {
            Purpose::Spend => (self.resolved.spending_datum(pointer.index as usize))
                .map_err(ContextError::MissingRequiredDatums)?,
            _ => None,
        };
        let Around { leading, rest } = builder.around(language, subject, &redeemer.data, datum);
        Ok((leading, Data::constr(0, [tx_info].into_iter().chain(rest))))
    }

    fn builder(&self) -> ContextBuilder<'_> {
        ContextBuilder::new(
            &self.resolved,
            self.chain,
            self.protocol_major,
            self.horizon,
        )
    }
}
