//! From a transaction's bytes to its verdict, its report and the ledger after it.
//!
//! The first byte picks a ledger that holds a seed's inputs, and the second how it judges.

use std::sync::LazyLock;

use plutus_test::env::Found;
use plutus_test::ledger::{Depth, Ledger};
use plutus_test::prelude::*;
use plutus_test::trace::Trace;

use super::recordings::recordings;
use super::{accepted, show};

static RECORDED: LazyLock<Vec<(Ledger, Vec<u8>)>> = LazyLock::new(|| {
    let mut recorded = Vec::new();
    for trace in recordings() {
        for step in Trace::from_bytes(&trace)
            .unwrap()
            .replay()
            .map(Result::unwrap)
        {
            if let Found::Transaction(outcome) = step.found
                && outcome.verdict() != Verdict::Refused
            {
                recorded.push((step.ledger, outcome.tx().as_cbor().to_vec()));
            }
        }
    }
    recorded
});

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let modes = |(ledger, (_, tx)): (u8, &'static (Ledger, Vec<u8>))| {
        [0, 1, 2, 3, 6, 10].map(|mode| [&[ledger, mode], &tx[..]].concat())
    };
    (0..).zip(&*RECORDED).flat_map(modes).collect()
}

pub(crate) fn run(bytes: &[u8]) -> bool {
    let [ledger, mode, tx @ ..] = bytes else {
        return false;
    };
    let mut env = TestEnvironment::from(RECORDED[usize::from(*ledger) % RECORDED.len()].0.clone());
    let major = 11 - u32::from(mode / 4 % 3);
    env.edit_params(|params| params.protocol_version.major = major);
    let (depth, waived) = match mode % 4 {
        0 => (Depth::Run, &[][..]),
        1 => (
            Depth::Run,
            &[Rule::InvalidSignature, Rule::ScriptDataHash][..],
        ),
        2 => (Depth::Run, Rule::ALL),
        _ => (Depth::Invoke, Rule::ALL),
    };
    // Only the limit on units stands between a damaged script and an endless run.
    for &rule in waived {
        if rule.can_be_waived() && rule != Rule::MaxTxUnits {
            env.waive(rule);
        }
    }
    if let Some(outcome) = accepted(env.check(&Scenario::replay(tx), depth)) {
        show(outcome);
        env.advance_epochs(20);
        show(env.ledger().deposits());
    }
    plutus_test::tx::Transaction::from_cbor(tx, major).is_ok()
}
