//! Changes to protocol parameters (`Cardano.Ledger.Core.PParams`).

use super::common::{
    check_share, check_units, read_ratio, read_units, unique_map, write_ratio, write_units,
};
use crate::tx::update::{Shape, parameter};
use crate::tx::{ParamValue, ParamsUpdate};
use crate::types::cbor::{Decoded, Place, Reader, Sink, at_most};

pub(super) fn read(input: &mut Reader<'_>) -> Decoded<ParamsUpdate> {
    let mut update = ParamsUpdate::new();
    let name = |key| parameter(key).map(|(name, _)| name);
    input.fields(name, &[], |input, key| {
        if let Some((_, shape)) = parameter(key) {
            update.0.insert(key, read_value(input, shape)?);
        }
        Ok(())
    })?;
    Ok(update)
}

fn read_value(input: &mut Reader<'_>, shape: Shape) -> Decoded<ParamValue> {
    let ratios = |input: &mut Reader<'_>, len| {
        input.record(len, |input| (0..len).map(|_| read_ratio(input)).collect())
    };
    Ok(match shape {
        Shape::Bits(_) => ParamValue::Number(input.u64()?),
        Shape::Ratio | Shape::Share => ParamValue::Ratio(read_ratio(input)?),
        Shape::Shares(len) => ParamValue::Ratios(ratios(input, len)?),
        Shape::Prices => ParamValue::Ratios(ratios(input, 2)?),
        Shape::Units => ParamValue::Units(read_units(input)?),
        Shape::CostModels => ParamValue::CostModels(unique_map(
            input.entries(|input| Ok((input.u8()?, input.list(|input| Ok(input.i64()?))?)))?,
        )?),
    })
}

pub(super) fn check(update: &ParamsUpdate) -> Decoded<()> {
    for (key, value) in &update.0 {
        let (name, shape) = parameter(*key).expect("an update holds only known parameters");
        match (shape, value) {
            (Shape::Bits(bits), ParamValue::Number(number)) => {
                at_most("the value", *number, u64::MAX >> (64 - bits))
            }
            (Shape::Share, ParamValue::Ratio(share)) => check_share(share),
            (Shape::Shares(_), ParamValue::Ratios(all)) => all.iter().try_for_each(check_share),
            (_, ParamValue::Units(units)) => check_units(*units),
            _ => Ok(()),
        }
        .in_field(name)?;
    }
    Ok(())
}

pub(super) fn write(out: &mut Vec<u8>, update: &ParamsUpdate) {
    out.map(update.0.len());
    for (key, value) in &update.0 {
        out.uint(*key);
        match value {
            ParamValue::Number(number) => out.uint(*number),
            ParamValue::Ratio(ratio) => write_ratio(out, ratio),
            ParamValue::Ratios(ratios) => out.list(ratios, write_ratio),
            ParamValue::Units(units) => write_units(out, *units),
            ParamValue::CostModels(models) => {
                out.map(models.len());
                for (language, costs) in models {
                    out.uint(*language);
                    out.list(costs, |out, cost| out.int(*cost));
                }
            }
        }
    }
}
