//! A pool's parameters (`Cardano.Ledger.State.StakePool`).

use super::common::{
    check_share, check_url, read_account, read_key_hash, read_ratio, settle_account, settle_each,
    sort_unique, write_account, write_ratio,
};
use crate::tx::{PoolMetadata, PoolParams};
use crate::types::Hash32;
use crate::types::cbor::{DecodeError, Decoded, Place, Reader, Sink, at_most, encoded};

impl PoolParams {
    /// Decodes the list of a pool's nine parameters.
    ///
    /// # Errors
    /// If the ledger would not decode them.
    pub fn from_cbor(cbor: &[u8]) -> Result<Self, DecodeError> {
        let mut pool = Reader::whole(cbor, |input| input.record(9, read_pool))?;
        settle_pool(&mut pool)?;
        Ok(pool)
    }

    /// The list of its nine parameters.
    pub fn to_cbor(&self) -> Vec<u8> {
        encoded(|out| {
            out.array(9);
            write_pool(out, self);
        })
    }
}

pub(super) fn read_pool(input: &mut Reader<'_>) -> Decoded<PoolParams> {
    let metadata = |input: &mut Reader<'_>| {
        Ok(PoolMetadata {
            url: input.str()?.into(),
            hash: input.bytes()?.into(),
        })
    };
    Ok(PoolParams {
        id: read_key_hash(input).in_field("id")?,
        vrf: Hash32(input.fixed().in_field("vrf")?),
        pledge: input.u64()?,
        cost: input.u64()?,
        margin: read_ratio(input).in_field("margin")?,
        reward_account: read_account(input).in_field("reward_account")?,
        owners: input.set(read_key_hash).in_field("owners")?,
        relays: input.list(read_relay).in_field("relays")?,
        metadata: (input.nullable(|input| input.record(2, metadata))).in_field("metadata")?,
    })
}

/// Gives the relay in its shortest encoding, so that equal relays have equal bytes.
fn read_relay(input: &mut Reader<'_>) -> Decoded<Vec<u8>> {
    const FIELDS: [u64; 3] = [3, 2, 1];
    input.variant("relay", &FIELDS, |input, kind| {
        let mut out = encoded(|out| out.variant(kind, FIELDS[usize::from(kind)] as usize));
        if kind < 2 {
            out.nullable(input.nullable(|input| Ok(input.u16()?))?, Sink::uint);
        }
        if kind == 0 {
            out.nullable(input.nullable(Reader::fixed::<4>)?, |out, v4| {
                out.bytes(&v4)
            });
            out.nullable(input.nullable(Reader::fixed::<16>)?, |out, v6| {
                out.bytes(&v6)
            });
        } else {
            let name = input.str()?;
            at_most("the DNS name's length in bytes", name.len() as u64, 128)?;
            out.text(name);
        }
        Ok(out)
    })
}

pub(super) fn settle_pool(pool: &mut PoolParams) -> Decoded<()> {
    settle_account(&mut pool.reward_account);
    check_share(&pool.margin).in_field("margin")?;
    sort_unique(&mut pool.owners, |owner| owner).in_field("owners")?;
    settle_each(&mut pool.relays, |relay| {
        *relay = Reader::whole(relay, read_relay)?;
        Ok(())
    })
    .in_field("relays")?;
    (pool.metadata.iter()).try_for_each(|metadata| check_url(&metadata.url).in_field("metadata"))
}

pub(super) fn write_pool(out: &mut Vec<u8>, pool: &PoolParams) {
    out.bytes(&pool.id.0);
    out.bytes(&pool.vrf.0);
    out.uint(pool.pledge);
    out.uint(pool.cost);
    write_ratio(out, &pool.margin);
    write_account(out, &pool.reward_account);
    out.set(&pool.owners, |out, owner| out.bytes(&owner.0));
    out.list(&pool.relays, |out, relay| out.raw(relay));
    out.nullable(pool.metadata.as_ref(), |out, PoolMetadata { url, hash }| {
        out.array(2);
        out.text(url);
        out.bytes(hash);
    });
}
