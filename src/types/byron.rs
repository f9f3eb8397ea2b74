//! What the ledger reads inside a Byron address (`Cardano.Chain.Common.Address`).

use super::cbor::{Decoded, Length, Reader, Sink};
use super::{ByronAddress, DecodeError, KeyHash, NetworkId};

struct Contents {
    root: KeyHash,
    attributes_size: usize,
    network: NetworkId,
}

impl ByronAddress {
    pub(super) fn from_bytes(bytes: &[u8]) -> Decoded<Self> {
        match Reader::whole(bytes, read) {
            Ok(_) => Ok(Self(bytes.into())),
            Err(cause) => Err(DecodeError::new(format_args!(
                "a malformed Byron address: {cause}"
            ))),
        }
    }

    /// The hash that a bootstrap witness must match.
    pub fn root(&self) -> KeyHash {
        self.contents().root
    }

    /// The bytes in its derivation path and unknown attributes, which the ledger limits.
    pub fn attributes_size(&self) -> usize {
        self.contents().attributes_size
    }

    /// A test network if it holds a network magic, and otherwise the main one.
    pub fn network(&self) -> NetworkId {
        self.contents().network
    }

    fn contents(&self) -> Contents {
        Reader::whole(&self.0, read).expect("the address decoded when it was made")
    }
}

fn read(input: &mut Reader<'_>) -> Decoded<Contents> {
    definite_list(input, 2)?;
    let (contents, payload) = input.nested(|input| input.spanned(read_contents))?;
    if input.u32()? != crc32fast::hash(&input.input()[payload]) {
        return Err(DecodeError::new("its checksum is wrong"));
    }
    Ok(contents)
}

fn read_contents(input: &mut Reader<'_>) -> Decoded<Contents> {
    definite_list(input, 3)?;
    let mut contents = Contents {
        root: KeyHash(input.fixed()?),
        attributes_size: 0,
        network: NetworkId::Mainnet,
    };
    let (count, mut previous) = (input.map()?.ok_or_else(not_canonical)?, None);
    for _ in 0..count {
        let (key, value) = (input.u8()?, input.bytes()?);
        let shortest = match key {
            1 => {
                let path = Reader::whole(value, |input| Ok(input.bytes()?))?;
                contents.attributes_size += path.len();
                Length::of(|out| out.bytes(path))
            }
            2 => {
                let magic = Reader::whole(value, |input| Ok(input.u32()?))?;
                contents.network = NetworkId::Testnet;
                Length::of(|out| out.uint(magic))
            }
            _ => {
                contents.attributes_size += value.len();
                value.len()
            }
        };
        if value.len() != shortest || previous.replace(key) >= Some(key) {
            return Err(not_canonical());
        }
    }
    if !matches!(input.peek()?, 0 | 2) {
        return Err(DecodeError::new("its type is neither 0 nor 2"));
    }
    input.u8()?;
    Ok(contents)
}

fn definite_list(input: &mut Reader<'_>, len: u64) -> Decoded<()> {
    let declared = input.array()?.ok_or_else(not_canonical)?;
    input.expect_len(Some(declared), len)
}

fn not_canonical() -> DecodeError {
    DecodeError::new("its CBOR is not canonical")
}
