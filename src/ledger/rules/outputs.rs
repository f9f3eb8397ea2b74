//! The size, ada and network of new outputs (`Babbage.Rules.Utxo`).

use std::fmt;

use super::{Case, Findings, lovelace};
use crate::ledger::Rule;
use crate::tx::{Body, SizedOutput, value_size};
use crate::types::{Address, Params};
use crate::wording::grouped;

/// The bytes charged for an output's entry in the UTxO set, beyond its own.
const ENTRY_BYTES: u64 = 160;
const MAX_BYRON_ATTRIBUTES: usize = 64;

/// The least lovelace in an output of `size` bytes.
pub(crate) fn min_ada(params: &Params, size: usize) -> u64 {
    (ENTRY_BYTES + size as u64).saturating_mul(params.coins_per_utxo_byte)
}

/// Which of a transaction's new outputs a message is about.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Output(usize),
    CollateralReturn,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Output(index) => write!(f, "output {index}"),
            Self::CollateralReturn => f.write_str("the collateral return"),
        }
    }
}

/// The outputs and the collateral return.
pub(super) fn all(body: &Body) -> impl Iterator<Item = (Place, &SizedOutput)> {
    ((0..).map(Place::Output).zip(&body.outputs)).chain(
        body.collateral_return
            .iter()
            .map(|sized| (Place::CollateralReturn, sized)),
    )
}

pub(in crate::ledger) fn check(case: &Case<'_>, found: &mut Findings) {
    let params = case.params;
    case.check_network(
        found,
        Rule::TxNetwork,
        case.body.network,
        format_args!("the transaction"),
    );
    for (place, SizedOutput { output, size }) in all(case.body) {
        let address = &output.address;
        let needed = min_ada(params, *size);
        require!(
            found,
            output.value.lovelace >= needed,
            MinAda,
            "{place} to {address:?} holds {}, but its {} bytes need at least {}",
            lovelace(output.value.lovelace),
            grouped(size),
            grouped(needed)
        );

        // A value written again is never twice as long as the output that it came in.
        if 2 * *size as u64 > params.max_value_size {
            let bytes = value_size(&output.value);
            require!(
                found,
                bytes as u64 <= params.max_value_size,
                MaxValueSize,
                "the value in {place} to {address:?} has {} bytes, but the limit is {}; spread the tokens over more outputs",
                grouped(bytes),
                grouped(params.max_value_size)
            );
        }

        let network = match address {
            Address::Shelley { network, .. } => *network,
            Address::Byron(byron) => {
                let bytes = byron.attributes_size();
                require!(
                    found,
                    bytes <= MAX_BYRON_ATTRIBUTES,
                    MaxByronAttributes,
                    "the Byron address of {place} has {bytes} bytes of attributes, but the limit is {MAX_BYRON_ATTRIBUTES}"
                );
                Some(byron.network())
            }
        };
        case.check_network(
            found,
            Rule::OutputNetwork,
            network,
            format_args!("the address of {place}"),
        );
    }
}
