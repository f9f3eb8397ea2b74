//! Changes to protocol parameters (`Cardano.Ledger.Conway.PParams`).

use std::collections::BTreeMap;

use crate::types::{Budget, CostModel, Language, Prices, Ratio};

/// The parameters that a proposal changes. Each method is named after its field of
/// [`Params`](crate::types::Params).
///
/// ```
/// use plutus_test::tx::{GovAction, ParamsUpdate};
/// use plutus_test::types::Ratio;
///
/// let update = ParamsUpdate::new().max_tx_size(32_768).treasury_cut(Ratio::new(1, 10));
/// let action = GovAction::parameter_change(update);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[must_use]
pub struct ParamsUpdate(pub(crate) BTreeMap<u8, ParamValue>);

/// The new value of one parameter.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ParamValue {
    Number(u64),
    Ratio(Ratio),
    /// Prices (memory first) or voting thresholds.
    Ratios(Vec<Ratio>),
    Units(Budget),
    /// By language number, from 0; unknown languages are allowed.
    CostModels(BTreeMap<u8, Vec<i64>>),
}

/// What a parameter's value must be.
#[derive(Clone, Copy)]
pub(super) enum Shape {
    /// An unsigned number of this many bits.
    Bits(u32),
    Ratio,
    /// A ratio of at most 1.
    Share,
    /// This many ratios of at most 1.
    Shares(u64),
    Prices,
    Units,
    CostModels,
}

const COST_MODELS: u8 = 18;

macro_rules! parameters {
    ($($key:literal $name:ident: $type:ty, $shape:expr;)*) => {
        impl ParamsUpdate {$(
            #[doc = concat!("Changes [`", stringify!($name), "`](crate::types::Params::", stringify!($name), ").")]
            pub fn $name(mut self, value: $type) -> Self {
                self.0.insert($key, value.into());
                self
            }
        )*}

        /// The name and shape of the parameter with the ledger's number `key`.
        pub(super) fn parameter(key: u8) -> Option<(&'static str, Shape)> {
            match key {
                $($key => Some((stringify!($name), $shape)),)*
                COST_MODELS => Some(("cost_models", Shape::CostModels)),
                _ => None,
            }
        }
    };
}

parameters! {
    0 fee_per_byte: u64, Shape::Bits(64);
    1 fee_fixed: u64, Shape::Bits(64);
    2 max_block_body_size: u64, Shape::Bits(32);
    3 max_tx_size: u64, Shape::Bits(32);
    4 max_block_header_size: u64, Shape::Bits(16);
    5 stake_deposit: u64, Shape::Bits(64);
    6 pool_deposit: u64, Shape::Bits(64);
    7 pool_retire_max_epoch: u64, Shape::Bits(32);
    8 target_pool_count: u64, Shape::Bits(16);
    9 pool_pledge_influence: Ratio, Shape::Ratio;
    10 monetary_expansion: Ratio, Shape::Share;
    11 treasury_cut: Ratio, Shape::Share;
    16 min_pool_cost: u64, Shape::Bits(64);
    17 coins_per_utxo_byte: u64, Shape::Bits(64);
    19 prices: Prices, Shape::Prices;
    20 max_tx_units: Budget, Shape::Units;
    21 max_block_units: Budget, Shape::Units;
    22 max_value_size: u64, Shape::Bits(32);
    23 collateral_percentage: u64, Shape::Bits(16);
    24 max_collateral_inputs: u64, Shape::Bits(16);
    25 pool_voting_thresholds: [Ratio; 5], Shape::Shares(5);
    26 drep_voting_thresholds: [Ratio; 10], Shape::Shares(10);
    27 committee_min_size: u64, Shape::Bits(16);
    28 committee_max_term_length: u64, Shape::Bits(32);
    29 gov_action_lifetime: u64, Shape::Bits(32);
    30 gov_action_deposit: u64, Shape::Bits(64);
    31 drep_deposit: u64, Shape::Bits(64);
    32 drep_activity: u64, Shape::Bits(32);
    33 reference_script_fee_per_byte: Ratio, Shape::Ratio;
}

impl ParamsUpdate {
    /// An update that changes nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Changes the cost model of one language.
    pub fn cost_model(mut self, language: Language, model: &CostModel) -> Self {
        let none = ParamValue::CostModels(BTreeMap::new());
        if let ParamValue::CostModels(models) = self.0.entry(COST_MODELS).or_insert(none) {
            models.insert(language as u8 - 1, model.values().into());
        }
        self
    }

    /// Whether it changes something and zeroes nothing that must not be zero (`ppuWellFormed`).
    pub(crate) fn is_well_formed(&self, protocol_major: u32) -> bool {
        let may_be_zero = |key| match key {
            2..=4 | 6 | 22 | 23 | 28..=31 => false,
            17 => protocol_major < 10,
            8 => protocol_major < 11,
            _ => true,
        };
        !self.0.is_empty()
            && (self.0.iter())
                .all(|(&key, value)| *value != ParamValue::Number(0) || may_be_zero(key))
    }

    /// Whether it changes a parameter on which pools vote.
    pub(crate) fn touches_security_group(&self) -> bool {
        (self.0.keys()).any(|key| matches!(key, 0..=4 | 17 | 21 | 22 | 30 | 33))
    }
}

impl From<u64> for ParamValue {
    fn from(number: u64) -> Self {
        Self::Number(number)
    }
}

impl From<Ratio> for ParamValue {
    fn from(ratio: Ratio) -> Self {
        Self::Ratio(ratio)
    }
}

impl<const N: usize> From<[Ratio; N]> for ParamValue {
    fn from(ratios: [Ratio; N]) -> Self {
        Self::Ratios(ratios.into())
    }
}

impl From<Prices> for ParamValue {
    fn from(prices: Prices) -> Self {
        [prices.mem, prices.cpu].into()
    }
}

impl From<Budget> for ParamValue {
    fn from(units: Budget) -> Self {
        Self::Units(units)
    }
}

/// The parameters that are whole numbers, by name, as text tests state them.
#[cfg(feature = "text-tests")]
impl ParamsUpdate {
    fn number_keys() -> impl Iterator<Item = (u8, &'static str)> {
        (0..=u8::MAX).filter_map(|key| match parameter(key)? {
            (name, Shape::Bits(_)) => Some((key, name)),
            _ => None,
        })
    }

    pub(crate) fn number_names() -> impl Iterator<Item = &'static str> {
        Self::number_keys().map(|(_, name)| name)
    }

    pub(crate) fn of_number(name: &str, number: u64) -> Option<Self> {
        let (key, _) = Self::number_keys().find(|(_, known)| *known == name)?;
        Some(Self([(key, ParamValue::Number(number))].into()))
    }

    pub(crate) fn numbers(&self) -> impl Iterator<Item = (&'static str, u64)> {
        Self::number_keys().filter_map(|(key, name)| match self.0.get(&key)? {
            ParamValue::Number(number) => Some((name, *number)),
            _ => None,
        })
    }
}
