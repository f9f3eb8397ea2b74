//! A whole transaction: decoding it, assembling it, and its bytes.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;

use super::codec::witnesses::Layout;
use super::{AuxiliaryData, Body, KeyWitness, Witnesses, codec, integrity};
use crate::types::cbor::{DecodeError, Decoded, Place, Reader, Sink};
use crate::types::{
    CostModel, CostModels, DatumHash, Hash32, KeyHash, Language, ProtocolVersion, TxId, blake2b_256,
};

/// A Conway transaction with its original bytes. Cloning is cheap, and two are equal when their
/// bytes are.
///
/// ```
/// use plutus_test::tx::Transaction;
///
/// // No inputs, no outputs, a fee of 7.
/// let cbor = [0x84, 0xa3, 0, 0x80, 1, 0x80, 2, 7, 0xa0, 0xf5, 0xf6];
/// assert_eq!(Transaction::from_cbor(&cbor, 11)?.body().fee, 7);
///
/// let error = Transaction::from_cbor(&cbor[..7], 11).unwrap_err();
/// assert_eq!(error.to_string(), "at body.fee: the bytes end too early");
/// # Ok::<(), plutus_test::types::DecodeError>(())
/// ```
#[derive(Clone)]
pub struct Transaction(Arc<Parts>);

#[derive(Clone)]
struct Parts {
    id: TxId,
    body: Body,
    witnesses: Witnesses,
    is_valid: bool,
    auxiliary_data: Option<AuxiliaryData>,
    cbor: Vec<u8>,
    body_len: usize,
    witness_set: Range<usize>,
    layout: Layout,
    /// The models with which assembly worked out the integrity hash, which is costly to repeat.
    hashed_with: Option<CostModels>,
    /// The signer that each of the first key witnesses stands for.
    assumed_signers: Option<Vec<KeyHash>>,
}

impl Transaction {
    /// Decodes a transaction exactly as strictly as a node at this major protocol version.
    ///
    /// # Errors
    /// If the node would not decode it, or the version is not supported.
    pub fn from_cbor(cbor: &[u8], protocol_major: u32) -> Result<Self, DecodeError> {
        let version = ProtocolVersion {
            major: protocol_major,
            minor: 0,
        };
        version.check_supported().map_err(DecodeError::new)?;
        Reader::whole(cbor, Self::read)
    }

    fn read(input: &mut Reader<'_>) -> Decoded<Self> {
        let (cbor, declared) = (input.input(), input.array()?);
        let (body, body_span) = input.spanned(codec::body::read).in_field("body")?;
        let ((witnesses, layout), witness_set) =
            (input.spanned(codec::witnesses::read)).in_field("witnesses")?;
        // Without a flag, a transaction claims to be valid.
        let has_flag = matches!(input.peek()?, 0xf4 | 0xf5);
        input.expect_len(declared, 3 + u64::from(has_flag))?;
        let is_valid = !has_flag || input.bool()?;
        let auxiliary_data = (input.nullable(AuxiliaryData::read)).in_field("auxiliary_data")?;
        input.close(declared)?;
        Ok(Self(Arc::new(Parts {
            body_len: body_span.len(),
            id: TxId(blake2b_256(&[&cbor[body_span]])),
            body,
            witnesses,
            is_valid,
            auxiliary_data,
            cbor: cbor.into(),
            witness_set,
            layout,
            hashed_with: None,
            assumed_signers: None,
        })))
    }

    /// Encodes a transaction, which equals what [`Self::from_cbor`] makes of its bytes, or refuses
    /// it as that would. The body's two hashes are filled in if they are needed and not stated.
    ///
    /// Redeemer pointers must already count in the sorted collections.
    pub(crate) fn assemble(
        mut body: Body,
        mut witnesses: Witnesses,
        is_valid: bool,
        auxiliary_data: Option<AuxiliaryData>,
        cost_models_used: &[(Language, &CostModel)],
    ) -> Decoded<Self> {
        codec::body::settle(&mut body).in_field("body")?;
        // A datum that arrived in another encoding leaves in ours.
        (witnesses.datums.iter_mut()).for_each(|datum| datum.hash = DatumHash::of(&datum.data));
        codec::witnesses::settle(&mut witnesses).in_field("witnesses")?;
        (auxiliary_data.iter().try_for_each(AuxiliaryData::check)).in_field("auxiliary_data")?;

        let (witness_bytes, layout) = codec::witnesses::encode(&witnesses);
        let mut hashed_with = None;
        if body.script_data_hash.is_none() {
            let used = hashed_with.insert(CostModels::default());
            (cost_models_used.iter())
                .for_each(|&(language, model)| used.set(language, model.clone()));
            body.script_data_hash = integrity::script_data_hash(
                layout.redeemers(&witness_bytes),
                layout.datums(&witness_bytes),
                (cost_models_used.iter()).map(|&(language, model)| (language, Some(model))),
            );
        }
        if body.auxiliary_data_hash.is_none() {
            body.auxiliary_data_hash = auxiliary_data.as_ref().map(AuxiliaryData::hash);
        }

        let mut cbor = Vec::with_capacity(witness_bytes.len() + 768);
        cbor.array(4);
        codec::body::write(&mut cbor, &mut body);
        let (id, body_end) = (TxId(blake2b_256(&[&cbor[1..]])), cbor.len());
        cbor.raw(&witness_bytes);
        cbor.push(0xf4 + u8::from(is_valid));
        cbor.nullable(auxiliary_data.as_ref(), |out, data| out.raw(data.as_cbor()));
        Ok(Self(Arc::new(Parts {
            id,
            body,
            witnesses,
            is_valid,
            auxiliary_data,
            cbor,
            body_len: body_end - 1,
            witness_set: body_end..body_end + witness_bytes.len(),
            layout,
            hashed_with,
            assumed_signers: None,
        })))
    }

    /// The hash of its body's bytes.
    pub fn id(&self) -> TxId {
        self.0.id
    }

    /// What it does.
    pub fn body(&self) -> &Body {
        &self.0.body
    }

    /// Its signatures, scripts, datums and redeemers.
    pub fn witnesses(&self) -> &Witnesses {
        &self.0.witnesses
    }

    /// Whether it claims that all its scripts pass.
    pub fn is_valid(&self) -> bool {
        self.0.is_valid
    }

    /// Its metadata and the scripts beside it.
    pub fn auxiliary_data(&self) -> Option<&AuxiliaryData> {
        self.0.auxiliary_data.as_ref()
    }

    /// Its bytes, exactly as they were decoded or encoded.
    pub fn as_cbor(&self) -> &[u8] {
        &self.0.cbor
    }

    /// The size that its fee and the size limit depend on, which leaves out the validity flag.
    pub fn size(&self) -> usize {
        let auxiliary = self.auxiliary_data().map_or(1, |data| data.as_cbor().len());
        1 + self.0.body_len + self.0.witness_set.len() + auxiliary
    }

    /// The integrity hash that the body must state when scripts of these languages run.
    pub(crate) fn script_data_hash(
        &self,
        languages: impl IntoIterator<Item: Borrow<Language>>,
        cost_models: &CostModels,
    ) -> Option<Hash32> {
        let witness_set = &self.0.cbor[self.0.witness_set.clone()];
        let models: SmallVec<[_; 4]> = (languages.into_iter())
            .map(|language| (*language.borrow(), cost_models.get(*language.borrow())))
            .collect();
        if let Some(used) = &self.0.hashed_with
            && Language::ALL.iter().all(|&language| {
                let wanted = models.iter().find(|(wanted, _)| *wanted == language);
                wanted.map(|(_, model)| *model) == used.get(language).map(Some)
            })
        {
            return self.0.body.script_data_hash;
        }
        integrity::script_data_hash(
            self.0.layout.redeemers(witness_set),
            self.0.layout.datums(witness_set),
            models.into_iter(),
        )
    }

    /// The keys whose signatures are taken on trust. When there are any, nothing is verified.
    pub(crate) fn assumed_signers(&self) -> Option<&[KeyHash]> {
        self.0.assumed_signers.as_deref()
    }

    pub(super) fn set_assumed_signers(&mut self, signers: Option<Vec<KeyHash>>) {
        Arc::make_mut(&mut self.0).assumed_signers = signers;
    }

    /// Replaces the key witnesses. Everything that is hashed keeps its bytes.
    pub(super) fn set_key_witnesses(&mut self, keys: Vec<KeyWitness>) {
        let parts = Arc::make_mut(&mut self.0);
        let old = parts.witness_set.clone();
        let (bytes, layout) =
            codec::witnesses::replace_keys(&parts.cbor[old.clone()], &parts.layout, &keys);
        parts.witness_set.end = old.start + bytes.len();
        parts.cbor.splice(old, bytes);
        (parts.layout, parts.witnesses.keys) = (layout, keys);
    }
}

impl PartialEq for Transaction {
    fn eq(&self, other: &Self) -> bool {
        self.as_cbor() == other.as_cbor()
    }
}

impl Eq for Transaction {}

impl fmt::Debug for Transaction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transaction")
            .field("id", &self.id())
            .field("body", self.body())
            .field("witnesses", self.witnesses())
            .field("is_valid", &self.is_valid())
            .finish_non_exhaustive()
    }
}
