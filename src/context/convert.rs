//! The ledger's types as fields of datums and redeemers, encoded as a V3 context has them.

use super::write;
use crate::data::{Bytes, Data, DataError, DataView, DataWriter, FromData, Pairs, ToData};
use crate::types::{Address, Asset, Credential, Language, OutRef, ScriptHash, Stake, Value};

/// An output reference as V1 and V2 have it, with the transaction id inside a constructor.
/// A plain [`OutRef`] has V3's form.
///
/// ```
/// use plutus_test::context::LegacyOutRef;
/// use plutus_test::data::{Data, ToData};
/// use plutus_test::types::OutRef;
///
/// let seed = OutRef::named("seed", 3);
/// let (id, index) = (seed.tx_id.to_data(), Data::int(3));
/// assert_eq!(seed.to_data(), Data::constr(0, [id.clone(), index.clone()]));
/// assert_eq!(LegacyOutRef(seed).to_data(), Data::constr(0, [Data::constr(0, [id]), index]));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LegacyOutRef(pub OutRef);

fn written(write: impl FnOnce(&mut DataWriter)) -> Data {
    let mut out = DataWriter::new();
    write(&mut out);
    out.finish()
}

fn field<T: FromData>(name: &str, data: &Data) -> Result<T, DataError> {
    T::from_data(data).map_err(|error| error.in_field(name))
}

fn out_ref(tx_id: &Data, index: &Data) -> Result<OutRef, DataError> {
    Ok(OutRef {
        tx_id: field("tx_id", tx_id)?,
        index: field("index", index)?,
    })
}

impl ToData for OutRef {
    fn to_data(&self) -> Data {
        written(|out| write::out_ref(out, Language::V3, self))
    }
}

impl FromData for OutRef {
    fn from_data(data: &Data) -> Result<Self, DataError> {
        let [tx_id, index] = data.fields(0)?;
        out_ref(&tx_id, &index)
    }
}

impl ToData for LegacyOutRef {
    fn to_data(&self) -> Data {
        written(|out| write::out_ref(out, Language::V2, &self.0))
    }
}

impl FromData for LegacyOutRef {
    fn from_data(data: &Data) -> Result<Self, DataError> {
        let [wrapped, index] = data.fields(0)?;
        let [tx_id] = wrapped.fields(0).map_err(|error| error.in_field("tx_id"))?;
        out_ref(&tx_id, &index).map(Self)
    }
}

impl ToData for Credential {
    fn to_data(&self) -> Data {
        written(|out| write::credential(out, self))
    }
}

impl FromData for Credential {
    fn from_data(data: &Data) -> Result<Self, DataError> {
        match data.view() {
            DataView::Constr(0, hash) if hash.len() == 1 => field("key", &hash[0]).map(Self::Key),
            DataView::Constr(1, hash) if hash.len() == 1 => {
                field("script", &hash[0]).map(Self::Script)
            }
            _ => Err(DataError::mismatch("a credential", data)),
        }
    }
}

impl ToData for Stake {
    fn to_data(&self) -> Data {
        written(|out| write::stake(out, *self))
    }
}

impl FromData for Stake {
    fn from_data(data: &Data) -> Result<Self, DataError> {
        if let Ok([credential]) = data.fields(0) {
            return Credential::from_data(&credential).map(Self::Credential);
        }
        let Ok([slot, transaction, certificate]) = data.fields(1) else {
            return Err(DataError::mismatch("a staking credential", data));
        };
        Ok(Self::Pointer {
            slot: field("slot", &slot)?,
            transaction: field("transaction", &transaction)?,
            certificate: field("certificate", &certificate)?,
        })
    }
}

/// # Panics
/// For a Byron address, which Plutus has no form for.
impl ToData for Address {
    fn to_data(&self) -> Data {
        written(|out| write::address(out, self))
    }
}

impl FromData for Address {
    fn from_data(data: &Data) -> Result<Self, DataError> {
        let [payment, stake] = data.fields(0)?;
        Ok(Self::Shelley {
            network: None,
            payment: field("payment", &payment)?,
            stake: field("stake", &stake)?,
        })
    }
}

/// No ada means no entry for it, as in a V3 mint and in any value that a script has normalised.
impl ToData for Value {
    fn to_data(&self) -> Data {
        let lovelace = (self.lovelace > 0).then_some(self.lovelace);
        written(|out| write::value(out, lovelace, &self.tokens))
    }
}

impl FromData for Value {
    fn from_data(data: &Data) -> Result<Self, DataError> {
        let (mut lovelace, mut tokens) = (0_u64, Vec::new());
        for (policy, assets) in Pairs::<Bytes, Pairs<Bytes, u64>>::from_data(data)?.0 {
            for (name, quantity) in assets.0 {
                if let Some(policy) = ScriptHash::from_slice(&policy) {
                    tokens.push((Asset::new(policy, name), quantity.into()));
                } else if policy.is_empty() && name.is_empty() {
                    lovelace = (lovelace.checked_add(quantity))
                        .ok_or_else(|| DataError::mismatch("lovelace that fit 64 bits", data))?;
                } else {
                    return Err(DataError::mismatch("ada, or policy ids of 28 bytes", data));
                }
            }
        }
        let tokens = tokens.into_iter().collect();
        Ok(Self { lovelace, tokens })
    }
}
