//! Addresses and reward accounts as the ledger's bytes (`Cardano.Ledger.Address`).

use super::cbor::{Decoded, Sink, at_most, encoded};
use super::{
    Address, ByronAddress, Credential, DecodeError, KeyHash, NetworkId, RewardAccount, ScriptHash,
    Stake,
};

const BYRON: u8 = 0x82;
const ACCOUNT: u8 = 0b1110_0000;
const SCRIPT_PAYS: u8 = 0b0001_0000;
const SCRIPT_STAKES: u8 = 0b0010_0000;
const POINTER: u8 = 0b0100_0000;
const UNSTAKED: u8 = 0b0110_0000;

/// The bits in a pointer's slot, transaction and certificate.
const POINTER_BITS: [u32; 3] = [32, 16, 16];

/// Which era's decoder reads an address or an output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// It is in a Conway transaction.
    Conway,
    /// It is already on the chain, where earlier eras let more through.
    AnyEra,
}

impl Address {
    /// Decodes the bytes that an output holds.
    ///
    /// # Errors
    /// If a Conway transaction could not pay to them.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        Self::decode(bytes, Origin::Conway)
    }

    /// The bytes that an output holds. With no network stated, they are a test network's.
    pub fn to_bytes(&self) -> Vec<u8> {
        encoded(|out| self.write_bytes(out))
    }

    pub(crate) fn decode(bytes: &[u8], origin: Origin) -> Decoded<Self> {
        let (&header, mut rest) = bytes.split_first().ok_or_else(too_short)?;
        if header == BYRON {
            return ByronAddress::from_bytes(bytes).map(Self::Byron);
        }
        if header & 0b1000_1110 != 0 {
            return Err(DecodeError::new(match header & !SCRIPT_PAYS & !1 {
                ACCOUNT => "expected a payment address, found a reward account".into(),
                _ => format!("no address starts with the byte {header:#04x}"),
            }));
        }
        let payment = credential(&mut rest, header & SCRIPT_PAYS != 0)?;
        let stake = match header & UNSTAKED {
            UNSTAKED => None,
            POINTER => Some(pointer(&mut rest, origin)?),
            kind => Some(Stake::Credential(credential(&mut rest, kind != 0)?)),
        };
        if origin == Origin::Conway {
            ends(rest)?;
        }
        Ok(Self::Shelley {
            network: Some(network(header)),
            payment,
            stake,
        })
    }

    pub(crate) fn write_bytes(&self, out: &mut impl Sink) {
        let (network, payment, stake) = match self {
            Self::Byron(address) => return out.raw(&address.0),
            Self::Shelley {
                network,
                payment,
                stake,
            } => (*network, payment, stake),
        };
        let kind = match stake {
            None => UNSTAKED,
            Some(Stake::Pointer { .. }) => POINTER,
            Some(Stake::Credential(Credential::Script(_))) => SCRIPT_STAKES,
            Some(Stake::Credential(Credential::Key(_))) => 0,
        };
        write_start(out, kind, network, payment);
        match *stake {
            None => {}
            Some(Stake::Credential(credential)) => out.raw(credential.as_bytes()),
            Some(Stake::Pointer {
                slot,
                transaction,
                certificate,
            }) => {
                for number in [slot, transaction, certificate] {
                    for group in (0..=(number | 1).ilog2() / 7).rev() {
                        out.raw(&[(number >> (7 * group)) as u8 & 0x7f | u8::from(group > 0) << 7]);
                    }
                }
            }
        }
    }

    /// Refuses an address whose bytes would not decode.
    pub(crate) fn check(&self) -> Decoded<()> {
        match self.stake() {
            Some(Stake::Pointer { .. }) => Self::from_bytes(&self.to_bytes()).map(drop),
            _ => Ok(()),
        }
    }
}

impl RewardAccount {
    /// Decodes the 29 bytes of a reward address.
    ///
    /// # Errors
    /// If they are anything else.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let (&header, mut rest) = bytes.split_first().ok_or_else(too_short)?;
        if header & !SCRIPT_PAYS & !1 != ACCOUNT {
            return Err(DecodeError::new(format_args!(
                "no reward account starts with the byte {header:#04x}"
            )));
        }
        let credential = credential(&mut rest, header & SCRIPT_PAYS != 0)?;
        ends(rest)?;
        Ok(Self {
            network: Some(network(header)),
            credential,
        })
    }

    /// The 29 bytes of the reward address. With no network stated, they are a test network's.
    pub fn to_bytes(&self) -> Vec<u8> {
        encoded(|out| self.write_bytes(out))
    }

    pub(crate) fn write_bytes(&self, out: &mut impl Sink) {
        write_start(out, ACCOUNT, self.network, &self.credential);
    }
}

fn write_start(out: &mut impl Sink, kind: u8, network: Option<NetworkId>, owner: &Credential) {
    let script = owner.script().map_or(0, |_| SCRIPT_PAYS);
    out.raw(&[kind | script | network.unwrap_or(NetworkId::Testnet) as u8]);
    out.raw(owner.as_bytes());
}

fn network(header: u8) -> NetworkId {
    match header & 1 {
        0 => NetworkId::Testnet,
        _ => NetworkId::Mainnet,
    }
}

fn credential(rest: &mut &[u8], is_script: bool) -> Decoded<Credential> {
    let (hash, after) = rest.split_first_chunk().ok_or_else(too_short)?;
    *rest = after;
    Ok(match is_script {
        true => ScriptHash(*hash).into(),
        false => KeyHash(*hash).into(),
    })
}

fn pointer(rest: &mut &[u8], origin: Origin) -> Decoded<Stake> {
    let (mut numbers, mut fits) = ([0_u64; 3], true);
    for (number, bits) in numbers.iter_mut().zip(POINTER_BITS) {
        let len = 1 + (rest.iter().position(|byte| *byte < 0x80)).ok_or_else(too_short)?;
        *number = (rest[..len].iter()).fold(0, |sum, byte| sum << 7 | u64::from(byte & 0x7f));
        *rest = &rest[len..];
        fits &= *number >> bits == 0;
        if origin == Origin::Conway {
            at_most("a number in a stake pointer", *number, (1 << bits) - 1)?;
            let longest = bits.div_ceil(7).into();
            at_most("the length of a number in a pointer", len as u64, longest)?;
        }
    }
    // The ledger zeroed the oversized pointers of earlier eras.
    let [slot, transaction, certificate] = if fits { numbers } else { [0; 3] };
    Ok(Stake::Pointer {
        slot,
        transaction,
        certificate,
    })
}

fn ends(rest: &[u8]) -> Decoded<()> {
    match rest.len() {
        0 => Ok(()),
        extra => Err(DecodeError::new(format_args!(
            "the address is {extra} bytes too long"
        ))),
    }
}

fn too_short() -> DecodeError {
    DecodeError::new("the address is too short")
}
