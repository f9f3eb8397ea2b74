//! Phase two of the corpus's real transactions, from their bytes, beside `uplc`'s.

use std::num::NonZeroU64;
use std::path::Path;

use plutus_test::prelude::*;
use plutus_test::types::{Epoch, Era, NetworkId, Slot};
use serde_json::Value as Json;

use crate::support::{corpus, corpus_files, geometric_mean, race};

pub(crate) fn run() {
    let cases = Case::all();

    // `uplc` panics on some transactions; those and the ones that either side refuses are left out.
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let runs = |case: &&Case| {
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            case.ours() && case.theirs()
        }))
    };
    let common: Vec<_> = cases
        .iter()
        .filter(|case| runs(case).unwrap_or(false))
        .collect();
    std::panic::set_hook(hook);

    let times: Vec<_> = (common.iter())
        .map(|case| race([&mut || assert!(case.ours()), &mut || assert!(case.theirs())]))
        .collect();
    let ratios = || times.iter().map(|[ours, theirs]| theirs / ours);
    println!(
        "count real-transactions {} of {}",
        common.len(),
        cases.len()
    );
    println!("ratio real-transactions {:.1}", geometric_mean(ratios()));
    println!(
        "ratio real-transactions-worst {:.1}",
        ratios().fold(f64::INFINITY, f64::min)
    );
    println!(
        "rate real-transactions {:.0}",
        1.0 / geometric_mean(times.iter().map(|[ours, _]| *ours))
    );
}

#[derive(Clone)]
pub(crate) struct Case {
    pub(crate) tx: Vec<u8>,
    pub(crate) utxos: Vec<(Vec<u8>, Vec<u8>)>,
    params: Params,
    chain: Chain,
    cost_models_cbor: Vec<u8>,
}

impl Case {
    pub(crate) fn all() -> Vec<Self> {
        let paths = ["complete", "missing-collateral"]
            .map(|name| corpus_files(&format!("transactions/{name}"), "json"));
        paths
            .iter()
            .flatten()
            .map(|path| Self::read(path))
            .collect()
    }

    fn read(path: &Path) -> Self {
        let case: Json = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let bytes = |json: &Json| hex::decode(json.as_str().unwrap()).unwrap();
        let mut params =
            Params::load(corpus("transactions").join(case["params"].as_str().unwrap())).unwrap();
        params.protocol_version.major = case["protocol_version"].as_u64().unwrap() as u32;
        let slots = |name: &str| case["slot_config"][name].as_u64().unwrap();
        let era = Era {
            start_slot: Slot(slots("zero_slot")),
            start_time: Time::from_millis(slots("zero_time_ms").into()),
            start_epoch: Epoch(0),
            slot_length_ms: slots("slot_length_ms").try_into().unwrap(),
            epoch_length: NonZeroU64::MAX,
        };
        let network = if case["network"] == "mainnet" {
            NetworkId::Mainnet
        } else {
            NetworkId::Testnet
        };
        let models: std::collections::BTreeMap<u8, &[i64]> = ((0..).zip(Language::ALL))
            .filter_map(|(number, language)| {
                Some((number, params.cost_models.get(*language)?.values()))
            })
            .collect();
        Self {
            tx: bytes(&case["tx"]),
            utxos: (case["utxos"].as_array().unwrap().iter())
                .map(|pair| (bytes(&pair[0]), bytes(&pair[1])))
                .collect(),
            cost_models_cbor: minicbor::to_vec(models).unwrap(),
            chain: Chain::new(network, era, 0),
            params,
        }
    }

    pub(crate) fn env(&self) -> TestEnvironment {
        let utxos = (self.utxos.iter()).map(|(input, output)| {
            Output::from_cbor(output)
                .unwrap()
                .given_at(OutRef::from_cbor(input).unwrap())
        });
        TestEnvironment::fork(self.chain.clone(), self.params.clone(), utxos)
    }

    fn ours(&self) -> bool {
        self.env()
            .check(&Scenario::replay(&self.tx), Depth::Invoke)
            .is_ok()
    }

    fn theirs(&self) -> bool {
        let (era, limit) = (self.chain.eras()[0], self.params.max_tx_units);
        uplc::tx::eval_phase_two_raw_with_protocol(
            &self.tx,
            &self.utxos,
            Some(&self.cost_models_cbor),
            (limit.cpu, limit.mem),
            (
                era.start_time.as_millis() as u64,
                era.start_slot.0,
                era.slot_length_ms.get() as u32,
            ),
            self.params.protocol_version.major as u16,
            false,
            |_| (),
        )
        .is_ok()
    }
}
