//! The body (`Cardano.Ledger.Conway.TxBody`).

use super::common::{
    Fields, empty, non_empty, read_key_hash, read_withdrawals, settle_each, settle_ordered_set,
    settle_withdrawals, sort_unique, write_account,
};
use super::output::{read_out_ref, write_out_ref};
use super::{certificate, governance, output, value};
use crate::tx::Body;
use crate::types::cbor::{Decoded, Place, Reader, Sink};
use crate::types::{Hash32, NetworkId, Origin, Slot};

fn field_name(key: u8) -> Option<&'static str> {
    Some(match key {
        0 => "inputs",
        1 => "outputs",
        2 => "fee",
        3 => "validity.end",
        4 => "certificates",
        5 => "withdrawals",
        7 => "auxiliary_data_hash",
        8 => "validity.start",
        9 => "mint",
        11 => "script_data_hash",
        13 => "collateral",
        14 => "required_signers",
        15 => "network",
        16 => "collateral_return",
        17 => "total_collateral",
        18 => "reference_inputs",
        19 => "votes",
        20 => "proposals",
        21 => "treasury",
        22 => "donation",
        _ => return None,
    })
}

pub(in crate::tx) fn read(input: &mut Reader<'_>) -> Decoded<Body> {
    let mut body = Body::default();
    input.fields(field_name, &[0, 1, 2], |input, key| {
        match key {
            0 => body.inputs = input.set(read_out_ref)?,
            1 => body.outputs = input.list(output::read_sized)?,
            2 => body.fee = input.u64()?,
            3 => body.validity.end = Some(Slot(input.u64()?)),
            4 => body.certificates = non_empty(input.set(certificate::read)?)?,
            5 => body.withdrawals = non_empty(read_withdrawals(input)?)?,
            7 => body.auxiliary_data_hash = Some(Hash32(input.fixed()?)),
            8 => body.validity.start = Some(Slot(input.u64()?)),
            9 => match value::read_tokens(input, Origin::Conway)? {
                mint if mint.is_empty() => return Err(empty()),
                mint => body.mint = mint,
            },
            11 => body.script_data_hash = Some(Hash32(input.fixed()?)),
            13 => body.collateral = non_empty(input.set(read_out_ref)?)?,
            14 => body.required_signers = non_empty(input.set(read_key_hash)?)?,
            15 => match input.u64()? {
                0 => body.network = Some(NetworkId::Testnet),
                1 => body.network = Some(NetworkId::Mainnet),
                other => return Err(input.error(format_args!("there is no network {other}"))),
            },
            16 => body.collateral_return = Some(output::read_sized(input)?),
            17 => body.total_collateral = Some(input.u64()?),
            18 => body.reference_inputs = non_empty(input.set(read_out_ref)?)?,
            19 => body.votes = non_empty(input.entries(governance::read_votes)?)?,
            20 => body.proposals = non_empty(input.set(governance::read_proposal)?)?,
            21 => body.treasury = Some(input.u64()?),
            _ => match input.u64()? {
                0 => return Err(input.error("it is zero, so it must be left out")),
                lovelace => body.donation = lovelace,
            },
        }
        Ok(())
    })?;
    settle(&mut body)?;
    Ok(body)
}

pub(in crate::tx) fn settle(body: &mut Body) -> Decoded<()> {
    sort_unique(&mut body.inputs, |input| input).in_field("inputs")?;
    sort_unique(&mut body.reference_inputs, |input| input).in_field("reference_inputs")?;
    sort_unique(&mut body.collateral, |input| input).in_field("collateral")?;
    sort_unique(&mut body.required_signers, |key| key).in_field("required_signers")?;
    settle_each(&mut body.outputs, output::settle).in_field("outputs")?;
    (body
        .collateral_return
        .iter_mut()
        .try_for_each(output::settle))
    .in_field("collateral_return")?;
    value::check_tokens(&body.mint, value::MINTED).in_field("mint")?;
    settle_withdrawals(&mut body.withdrawals).in_field("withdrawals")?;
    settle_ordered_set(&mut body.certificates, certificate::settle).in_field("certificates")?;
    settle_each(&mut body.votes, |votes| governance::check_votes(votes)).in_field("votes")?;
    sort_unique(&mut body.votes, |votes| &votes.voter).in_field("votes")?;
    settle_ordered_set(&mut body.proposals, governance::settle_proposal).in_field("proposals")
}

/// Writes a settled body, and gives each output the size that it took.
pub(in crate::tx) fn write(out: &mut Vec<u8>, body: &mut Body) {
    let write_hash = |out: &mut Vec<u8>, hash: Hash32| out.bytes(&hash.0);
    let mut fields = Fields::begin(out);
    fields.key(0).set(&body.inputs, write_out_ref);
    let out = fields.key(1);
    out.array(body.outputs.len());
    (body.outputs.iter_mut()).for_each(|sized| output::write_sized(out, sized));
    fields.key(2).uint(body.fee);
    fields.optional(3, body.validity.end.map(|slot| slot.0), Sink::uint);
    fields.set(4, &body.certificates, certificate::write);
    fields.map(5, &body.withdrawals, |out, (account, lovelace)| {
        write_account(out, account);
        out.uint(*lovelace);
    });
    fields.optional(7, body.auxiliary_data_hash, write_hash);
    fields.optional(8, body.validity.start.map(|slot| slot.0), Sink::uint);
    if !body.mint.is_empty() {
        value::write_tokens(fields.key(9), &body.mint);
    }
    fields.optional(11, body.script_data_hash, write_hash);
    fields.set(13, &body.collateral, write_out_ref);
    fields.set(14, &body.required_signers, |out, key| out.bytes(&key.0));
    fields.optional(15, body.network.map(|network| network as u8), Sink::uint);
    fields.optional(16, body.collateral_return.as_mut(), output::write_sized);
    fields.optional(17, body.total_collateral, Sink::uint);
    fields.set(18, &body.reference_inputs, write_out_ref);
    fields.map(19, &body.votes, governance::write_votes);
    fields.set(20, &body.proposals, governance::write_proposal);
    fields.optional(21, body.treasury, Sink::uint);
    fields.optional(22, (body.donation > 0).then_some(body.donation), Sink::uint);
}
