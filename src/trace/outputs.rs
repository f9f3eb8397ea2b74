//! Outputs and values, to and from the file.

use super::labels::from_hex;
use super::scripts::read_data;
use super::wire::{self, Wild};
use super::{Invalid, Library};
use crate::types::{
    Address, Asset, Datum, DatumHash, NetworkId, Output, ScriptHash, Stake, Tokens, Value,
};

impl Library {
    pub(super) fn write_output(&mut self, output: &Output, on: NetworkId) -> wire::Output {
        let (address, stake) = match output.address {
            Address::Shelley {
                network,
                payment,
                stake,
            } if network.is_none_or(|network| network == on)
                && !matches!(stake, Some(Stake::Pointer { .. })) =>
            {
                let stake = match stake {
                    Some(Stake::Credential(stake)) => {
                        Some(Wild::Is(self.labels.write_credential(stake)))
                    }
                    _ => None,
                };
                (self.labels.write_credential(payment), stake)
            }
            _ => (output.address.to_string(), None),
        };
        let (datum, datum_hash) = match &output.datum {
            Datum::None => (None, None),
            Datum::Hash(hash) => (None, Some(Wild::Is(hash.to_string()))),
            Datum::Inline(datum) => {
                self.labels.learn_from(datum.as_cbor());
                (Some(Wild::Is(hex::encode(datum.as_cbor()))), None)
            }
        };
        let wire::Balance { lovelace, tokens } = self.write_value(&output.value);
        let script = output
            .script
            .as_ref()
            .map(|script| Wild::Is(self.add(script)));
        wire::Output {
            address: Wild::Is(address),
            stake,
            lovelace,
            tokens,
            datum,
            datum_hash,
            script,
        }
    }

    pub(super) fn output(&self, stored: &wire::Output) -> Result<Output, Invalid> {
        fn stated(field: &Option<Wild<String>>) -> Result<Option<&String>, Invalid> {
            field.as_ref().map(Wild::exact).transpose()
        }
        let mut address = match stored.address.exact()? {
            text if text.contains(':') => self.labels.credential(text)?.into(),
            text => text.parse::<Address>().map_err(|error| error.to_string())?,
        };
        if let Some(stake) = stated(&stored.stake)? {
            address = address.staked(self.labels.credential(stake)?);
        }
        let value = Value {
            lovelace: *stored.lovelace.exact()?,
            tokens: self.tokens(stored.tokens.exact()?)?,
        };
        let mut output = Output::to(address).value(value);
        output.datum = match (stated(&stored.datum)?, stated(&stored.datum_hash)?) {
            (None, None) => Datum::None,
            (Some(datum), None) => Datum::Inline(read_data(datum)?),
            (None, Some(hash)) => Datum::Hash(DatumHash(self.labels.hash(hash)?)),
            (Some(_), Some(_)) => {
                return Err("an output has a \"datum\" or a \"datum_hash\", not both".into());
            }
        };
        output.script = stated(&stored.script)?
            .map(|label| self.script(label).cloned())
            .transpose()?;
        Ok(output)
    }

    pub(super) fn write_value(&mut self, value: &Value) -> wire::Balance {
        let mut tokens = wire::Tokens::new();
        for (asset, quantity) in value.tokens.iter() {
            let name = match str::from_utf8(asset.name.as_bytes()) {
                Ok(text) if !text.starts_with("0x") && !text.contains(char::is_control) => {
                    text.into()
                }
                _ => format!("0x{}", hex::encode(&asset.name)),
            };
            tokens
                .entry(self.labels.write(asset.policy))
                .or_default()
                .insert(name, quantity);
        }
        wire::Balance {
            lovelace: Wild::Is(value.lovelace),
            tokens: Wild::Is(tokens),
        }
    }

    fn tokens(&self, stored: &wire::Tokens) -> Result<Tokens, Invalid> {
        let mut tokens = Vec::new();
        for (policy, names) in stored {
            let policy = ScriptHash(self.labels.hash(policy)?);
            for (name, &quantity) in names {
                if u64::try_from(quantity).is_err() {
                    return Err(format!("an output cannot hold {quantity} of a token"));
                }
                let name = name
                    .strip_prefix("0x")
                    .map_or_else(|| Ok(name.as_bytes().into()), from_hex)?;
                tokens.push((Asset::new(policy, name), quantity));
            }
        }
        Ok(tokens.into_iter().collect())
    }
}
