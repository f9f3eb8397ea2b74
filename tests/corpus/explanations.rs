//! Real transactions, broken in small ways and explained with no blueprint.

use std::ops::Range;

use minicbor::Decoder;
use plutus_test::env::TestEnvironment;
use plutus_test::ledger::Depth;
use plutus_test::scenario::Scenario;
use plutus_test::tx::Transaction;

use crate::ledger::real_transactions;
use crate::ledger_state::insert_utxos;
use crate::support::{Tally, bytes};

/// The keys of a transaction's body.
const OUTPUTS: u8 = 1;
const REQUIRED_SIGNERS: u8 = 14;

/// A changed transaction, and the place that its explanation should name.
struct Broken {
    change: String,
    cbor: Vec<u8>,
    place: &'static str,
}

/// It prints every explanation. One counts if it is certain and names the field that was changed.
#[test]
#[ignore = "needs the corpus"]
fn explanations() {
    let mut tally = Tally::default();
    for (name, mut ledger, case) in real_transactions() {
        insert_utxos(&mut ledger, &case["utxos"]);
        let protocol = ledger.params().protocol_version.major;
        let tx = Transaction::from_cbor(&bytes(&case["tx"]), protocol).expect("a transaction");
        let mut env = TestEnvironment::new();
        *env.ledger_mut() = ledger;
        for broken in without_each_signer(&tx).chain(with_each_output_halved(&tx)) {
            let outcome = env.simulate_at(&Scenario::replay(&broken.cbor), Depth::Invoke);
            let outcome = outcome.expect("a verdict");
            // A change can make a script dearer than the units that were declared for it.
            let mut runs = outcome.runs().iter();
            let rejected = runs.find(|run| run.error().is_some_and(|error| error.is_rejection()));
            let Some(why) = rejected.and_then(|run| outcome.explanation_of(run)) else {
                continue;
            };
            let case = format!("{name}, {}", broken.change);
            println!("{case}\n    {}", why.to_string().replace('\n', "\n    "));
            let is_named = why.cause().is_some() && why.to_string().contains(broken.place);
            tally.record(
                case,
                is_named.then_some(()).ok_or(format!("no {}", broken.place)),
            );
        }
    }
    tally.finish("explanations");
}

/// The bytes of each item of one of the body's arrays, and the position of the array's header.
fn items_under(tx: &Transaction, key: u8) -> Option<(usize, Vec<Range<usize>>)> {
    let mut decoder = Decoder::new(tx.as_cbor());
    decoder.array().ok()?;
    decoder.map().ok()?;
    while decoder.u8().ok()? != key {
        decoder.skip().ok()?;
    }
    if decoder.probe().tag().is_ok() {
        decoder.tag().ok()?;
    }
    let header = decoder.position();
    let items = (0..decoder.array().ok()??).map(|_| {
        let start = decoder.position();
        decoder.skip().expect("an item");
        start..decoder.position()
    });
    Some((header, items.collect()))
}

fn without_each_signer(tx: &Transaction) -> impl Iterator<Item = Broken> {
    let (header, signers) = items_under(tx, REQUIRED_SIGNERS).unwrap_or_default();
    let is_only = signers.len() == 1;
    signers
        .into_iter()
        .enumerate()
        .map(move |(position, signer)| {
            let mut cbor = tx.as_cbor().to_vec();
            if is_only {
                // The set cannot be empty, so its key goes too.
                let key = cbor[..header]
                    .iter()
                    .rposition(|byte| *byte == REQUIRED_SIGNERS);
                cbor.drain(key.expect("a key")..signer.end);
                cbor[1] -= 1;
            } else {
                cbor.drain(signer);
                cbor[header] -= 1;
            }
            Broken {
                change: format!("without signer {position}"),
                cbor,
                place: "tx.signers",
            }
        })
}

fn with_each_output_halved(tx: &Transaction) -> impl Iterator<Item = Broken> {
    let (_, outputs) = items_under(tx, OUTPUTS).unwrap_or_default();
    let encoded = |lovelace: u64| minicbor::to_vec(lovelace).expect("a number");
    (outputs.into_iter().enumerate().take(4)).filter_map(move |(position, span)| {
        let lovelace = tx.body().outputs[position].output.value.lovelace;
        let (old, mut cbor) = (encoded(lovelace), tx.as_cbor().to_vec());
        let start = span.start + cbor[span].windows(old.len()).position(|part| part == old)?;
        cbor.splice(start..start + old.len(), encoded(lovelace / 2));
        Some(Broken {
            change: format!("with half the ada in output {position}"),
            cbor,
            place: "tx.outputs",
        })
    })
}
