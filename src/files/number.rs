//! Exact numbers in JSON, without a detour through floating point.

use num_integer::Integer;

use super::FileError;
use super::json::Json;
use crate::types::Ratio;

impl<'a> Json<'a> {
    /// A whole number in any JSON notation, quoted or not.
    pub(super) fn integer<T: TryFrom<i128>>(self) -> Result<T, FileError> {
        let (number, _) = decimal(self.unquoted())
            .filter(|&(_, denominator)| denominator == 1)
            .ok_or_else(|| self.expected("a whole number"))?;
        T::try_from(number).map_err(|_| self.error(format!("{self} is out of range here")))
    }

    /// A decimal, `"3/10"` or `{"numerator": 3, "denominator": 10}`.
    pub(super) fn ratio(self) -> Result<Ratio, FileError> {
        let parts = if self.is_object() {
            Some((
                self.get("numerator")?.integer()?,
                self.get("denominator")?.integer()?,
            ))
        } else if let Some((above, below)) = self.unquoted().split_once('/') {
            above.trim().parse().ok().zip(below.trim().parse().ok())
        } else {
            decimal(self.unquoted())
                .and_then(|(above, below)| above.try_into().ok().zip(below.try_into().ok()))
        };
        match parts {
            Some((numerator, denominator @ 1..)) => Ok(Ratio::new(numerator, denominator)),
            _ => Err(self.expected("a fraction that is not negative and whose terms fit 64 bits")),
        }
    }

    pub(super) fn unquoted(self) -> &'a str {
        self.text().trim_matches('"').trim()
    }
}

/// A decimal such as `7.21e-5`, as a fraction in lowest terms.
fn decimal(text: &str) -> Option<(i128, i128)> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let fraction = fraction.trim_end_matches('0');
    let numerator: i128 = format!("{whole}{fraction}").parse().ok()?;
    let exponent = (exponent.parse::<i32>().ok()?).checked_sub(fraction.len().try_into().ok()?)?;
    let power = 10_i128.checked_pow(exponent.unsigned_abs())?;
    if exponent >= 0 {
        return Some((numerator.checked_mul(power)?, 1));
    }
    let common = numerator.gcd(&power);
    Some((numerator / common, power / common))
}

/// As the ledger writes it: a decimal if one of at most 19 places is exact, otherwise both terms.
pub(super) fn ratio_to_json(ratio: Ratio) -> String {
    let (numerator, denominator) = (ratio.numerator(), ratio.denominator());
    let (whole, rest) = numerator.div_rem(&denominator);
    match (0..=19).find(|&places| 10_u64.pow(places) % denominator == 0) {
        Some(0) => whole.to_string(),
        Some(places) => {
            let fraction = rest * (10_u64.pow(places) / denominator);
            format!("{whole}.{fraction:00$}", places as usize)
        }
        None => format!(r#"{{"numerator": {numerator}, "denominator": {denominator}}}"#),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::files::json::Document;

    #[test]
    fn decimals_are_exact() {
        assert_eq!(decimal("7.21e-5"), Some((721, 10_000_000)));
        assert_eq!(decimal("1.0E+10"), Some((10_000_000_000, 1)));
        assert_eq!(decimal("-0.50"), Some((-1, 2)));
        assert_eq!(decimal("18446744073709551615"), Some((u64::MAX.into(), 1)));
        for bad in ["", "e5", "1e999999999", "1e-999", "1.-5", "0x10", "null"] {
            assert_eq!(decimal(bad), None, "{bad}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_written_ratio_reads_back(
            numerator: u64,
            denominator in prop_oneof![1_u64.., (0..20_u32, 0..20_u32).prop_map(|(a, b)| 2_u64.pow(a) * 5_u64.pow(b))],
        ) {
            let ratio = Ratio::new(numerator, denominator);
            prop_assert_eq!(Document::parse(&ratio_to_json(ratio))?.root().ratio()?, ratio);
        }
    }
}
