//! The minimum fee, and the limits on what it pays for (`Conway.Tx`, `Plutus.ExUnits`).

use num_bigint::BigUint;
use num_integer::Integer;

use super::inputs::{Found, look_up};
use super::{Case, Findings, lovelace};
use crate::ledger::Ledger;
use crate::tx::Body;
use crate::types::{Budget, Params, Prices, Ratio};
use crate::wording::grouped;

/// The price of reference scripts rises by a fifth after each tier of this many bytes.
const TIER_BYTES: usize = 25_600;
const MAX_REFERENCE_BYTES: usize = 204_800;

/// The least fee for a transaction of `size` bytes that declares `units`.
pub(crate) fn min_fee(params: &Params, size: usize, units: Budget, reference_bytes: usize) -> u64 {
    (fee_parts(params, size, units, reference_bytes).into_iter()).fold(0, u64::saturating_add)
}

fn fee_parts(params: &Params, size: usize, units: Budget, reference_bytes: usize) -> [u64; 3] {
    let for_bytes = params.fee_per_byte.saturating_mul(size as u64);
    [
        for_bytes.saturating_add(params.fee_fixed),
        script_fee(params.prices, units),
        reference_fee(params.reference_script_fee_per_byte, reference_bytes),
    ]
}

/// The exact sum, rounded up once. Wholes and fractions are added apart to stay within 128 bits.
fn script_fee(prices: Prices, units: Budget) -> u64 {
    let cost = |units: u64, price: Ratio| {
        let denominator = u128::from(price.denominator());
        let (whole, rest) =
            (u128::from(units) * u128::from(price.numerator())).div_rem(&denominator);
        (whole, rest, denominator)
    };
    let (cpu, cpu_rest, cpu_denominator) = cost(units.cpu, prices.cpu);
    let (mem, mem_rest, mem_denominator) = cost(units.mem, prices.mem);
    let above_zero = cpu_rest > 0 || mem_rest > 0;
    let above_one = cpu_rest * mem_denominator > (mem_denominator - mem_rest) * cpu_denominator;
    let fee = cpu.saturating_add(mem + u128::from(above_zero) + u128::from(above_one));
    fee.try_into().unwrap_or(u64::MAX)
}

/// The exact sum over the tiers, rounded down once.
fn reference_fee(price: Ratio, bytes: usize) -> u64 {
    let (tiers, rest) = bytes.div_rem(&TIER_BYTES);
    let fee = if tiers == 0 {
        let fee = rest as u128 * u128::from(price.numerator()) / u128::from(price.denominator());
        fee.try_into().ok()
    } else {
        // The full tiers are a geometric series: 5 * TIER_BYTES * ((6/5)^tiers - 1).
        let [six, five] = [6_u8, 5].map(|base| BigUint::from(base).pow(tiers as u32));
        let weighted = (&six - &five) * (5 * TIER_BYTES) + six * rest;
        (weighted * price.numerator() / (five * price.denominator()))
            .try_into()
            .ok()
    };
    fee.unwrap_or(u64::MAX)
}

/// The bytes of every script on an input or reference input, used or not.
pub(crate) fn reference_script_bytes(ledger: &Ledger, body: &Body) -> usize {
    let spent = look_up(ledger, &body.inputs);
    script_bytes(body, &spent, &look_up(ledger, &body.reference_inputs))
}

fn script_bytes(body: &Body, spent: &Found<'_>, referenced: &Found<'_>) -> usize {
    let only_referenced =
        (referenced.iter()).filter(|(at, _)| body.inputs.binary_search(at).is_err());
    (spent.iter().chain(only_referenced))
        .filter_map(|(_, output)| Some(output.script.as_ref()?.as_bytes().len()))
        .sum()
}

pub(in crate::ledger) fn check(case: &Case<'_>, found: &mut Findings) {
    let Case {
        params,
        tx,
        body,
        inputs,
        ..
    } = case;
    let size = tx.size();
    let units: Budget = tx
        .witnesses()
        .redeemers
        .iter()
        .map(|redeemer| redeemer.units)
        .sum();
    let reference_bytes = script_bytes(body, &inputs.spent, &inputs.referenced);

    let needed = min_fee(params, size, units, reference_bytes);
    if body.fee < needed {
        let [for_size, for_units, for_references] =
            fee_parts(params, size, units, reference_bytes).map(grouped);
        refuse!(
            found,
            FeeTooSmall,
            "the fee is {}, but must be at least {}: {for_size} for {} bytes, {for_units} for \
             execution units and {for_references} for reference scripts",
            lovelace(body.fee),
            grouped(needed),
            grouped(size)
        );
    }
    require!(
        found,
        size as u64 <= params.max_tx_size,
        MaxTxSize,
        "the transaction has {} bytes, but the limit is {}",
        grouped(size),
        grouped(params.max_tx_size)
    );
    require!(
        found,
        units.fits_within(params.max_tx_units),
        MaxTxUnits,
        "the redeemers declare {units}, but the limit is {}",
        params.max_tx_units
    );
    require!(
        found,
        reference_bytes <= MAX_REFERENCE_BYTES || !tx.is_valid(),
        MaxReferenceScriptSize,
        "the inputs and reference inputs carry {} bytes of scripts, but the limit is {}",
        grouped(reference_bytes),
        grouped(MAX_REFERENCE_BYTES)
    );
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn reference_scripts_cost_a_fifth_more_in_each_tier() {
        let fee = |bytes| reference_fee(Ratio::new(15, 1), bytes);
        assert_eq!(fee(25_599), 383_985);
        assert_eq!(fee(25_600), 384_000);
        assert_eq!(fee(25_601), 384_018);
        assert_eq!(fee(51_201), 384_000 + 460_800 + 21);
        assert_eq!(fee(204_800), 6_335_648);
        assert_eq!(fee(20_000_000), u64::MAX);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_script_fee_is_the_exact_sum_rounded_up(
            [cpu, mem, a, b, c, d] in prop::array::uniform6(prop_oneof![1..8_u64, 1..=u64::MAX]),
        ) {
            let prices = Prices { cpu: Ratio::new(a, b), mem: Ratio::new(c, d) };
            let sum = BigUint::from(cpu) * a * d + BigUint::from(mem) * c * b;
            let exact = sum.div_ceil(&(BigUint::from(b) * d)).try_into().unwrap_or(u64::MAX);
            prop_assert_eq!(script_fee(prices, Budget { cpu, mem }), exact);
        }
    }
}
