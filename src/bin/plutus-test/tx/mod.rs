//! `plutus-test tx`

mod report;
mod scripts;

use std::collections::BTreeSet;
use std::path::PathBuf;

use plutus_test::env::TestEnvironment;
use plutus_test::files::{load_transaction_cbor, load_utxos_among};
use plutus_test::ledger::{Depth, Rule};
use plutus_test::scenario::Scenario;
use plutus_test::tx::Transaction;
use plutus_test::types::{Address, NetworkId, OutRef, Params, Slot, Utxo};

use self::report::Report;
use self::scripts::{Held, Override};
use crate::terminal::{badge, print, print_json};
use crate::{Fallible, Status};

/// Judge a transaction as a node would: every ledger rule, then every script
///
/// A UTxO file does not tell all that a node knows. The rest is taken to be as the transaction
/// needs it, and is listed under `assumed`: the network, the slot, and the accounts, pools, DReps
/// and proposals that it uses.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  cardano-cli query utxo --tx-in ID#0 --tx-in ID#1 --output-json > utxos.json
  plutus-test tx tx.signed --utxos utxos.json
  plutus-test tx tx.unsigned --utxos utxos.json --network preview --scripts-only
  plutus-test tx tx.signed --utxos utxos.json --override 5d3f…c0=plutus-traced.json#market")]
pub(crate) struct Options {
    /// The transaction: a text envelope, or CBOR in hex or binary
    file: PathBuf,
    /// Its inputs, reference inputs and collateral, from cardano-cli, Blockfrost or Ogmios
    #[arg(long, value_name = "FILE")]
    utxos: PathBuf,
    /// A reference script that the UTxO file gives only by its hash, as Blockfrost's do; save it
    /// from /scripts/HASH/cbor
    #[arg(long = "script", value_name = "FILE")]
    scripts: Vec<PathBuf>,
    /// Protocol parameters; an old transaction needs those of its time [default: the network's, built in]
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    /// The network, whose calendar turns slots into times [default: mainnet, if the addresses are]
    #[arg(long, value_name = "NAME", value_enum, ignore_case = true)]
    network: Option<Network>,
    /// The slot in which it is judged [default: one inside its validity interval]
    #[arg(long, value_name = "N")]
    slot: Option<u64>,
    /// Only run the scripts: check no fee, balance, size, clock, signature or account rule
    #[arg(long)]
    scripts_only: bool,
    /// Run another build, such as a traced one, under a script's hash. FILE#NAME picks from a
    /// blueprint, and takes the parameters of the script that it replaces
    #[arg(long = "override", value_name = "HASH=FILE")]
    overrides: Vec<Override>,
    /// Print JSON with `accepted`, `violations`, `scripts` and `assumed`
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Network {
    Mainnet,
    Preprod,
    Preview,
    /// The chain of a new test environment: one-second slots from POSIX 0
    Test,
}

pub(crate) fn run(options: &Options) -> Fallible<Status> {
    let cbor = load_transaction_cbor(&options.file)?;
    let params = options.params.as_ref().map(Params::load).transpose()?;
    // Bytes that do not decode are refused, whatever else is assumed.
    let protocol_major = (params.as_ref().unwrap_or(&Params::mainnet()))
        .protocol_version
        .major;
    let tx = Transaction::from_cbor(&cbor, protocol_major).ok();
    let supplied = scripts::in_every_language(&options.scripts)?;
    let used = tx
        .as_ref()
        .map(|tx| inputs_of(tx, options))
        .unwrap_or_default();
    let utxos = load_utxos_among(&options.utxos, &used, &supplied)?;

    let mut assumed = Vec::new();
    let env = environment(options, params, tx.as_ref(), &utxos, &mut assumed)?;
    let (mut scenario, held) = (Scenario::replay(&cbor), Held::new(tx.as_ref(), &utxos));
    for asked in options.overrides.iter().filter(|_| tx.is_some()) {
        scenario = scenario.replace_script(asked.hash, asked.build(&held)?);
    }
    let depth = if options.scripts_only {
        Depth::Invoke
    } else {
        Depth::Run
    };
    let judge = |scenario: &Scenario| {
        env.simulate_at(scenario, depth)
            .map_err(|error| error.message().to_owned())
    };
    let outcome = judge(&scenario)?;
    let unbounded = held.freed_of_declared_units(scenario, &outcome);
    let report = Report {
        options,
        id: tx.as_ref().map(Transaction::id),
        protocol_major,
        missing: used
            .into_iter()
            .filter(|&input| env.ledger().utxo(input).is_none())
            .collect(),
        unbounded: unbounded.and_then(|scenario| judge(&scenario).ok()),
        outcome,
        assumed,
    };
    let status = Status::passed_if(report.is_accepted());
    if options.json {
        print_json(&report.to_json())?;
    } else {
        print(format_args!("{} {}", badge(status), report.to_text()))?;
    }
    Ok(status)
}

/// The outputs that judging it looks at.
fn inputs_of(tx: &Transaction, options: &Options) -> BTreeSet<OutRef> {
    let body = tx.body();
    let collateral = body.collateral.iter().filter(|_| !options.scripts_only);
    (body
        .inputs
        .iter()
        .chain(&body.reference_inputs)
        .chain(collateral))
    .copied()
    .collect()
}

/// What a node would know, noting in `assumed` whatever the options and files do not tell.
fn environment(
    options: &Options,
    params: Option<Params>,
    tx: Option<&Transaction>,
    utxos: &[Utxo],
    assumed: &mut Vec<String>,
) -> Fallible<TestEnvironment> {
    let mut env = match options
        .network
        .map_or_else(|| infer_network(tx, utxos, assumed), Ok)?
    {
        Network::Mainnet => TestEnvironment::mainnet(),
        Network::Preprod => TestEnvironment::preprod(),
        Network::Preview => TestEnvironment::preview(),
        Network::Test => TestEnvironment::new(),
    };
    match params {
        Some(params) => env.ledger_mut().set_params(params),
        None => assumed.push(format!(
            "the built-in parameters, at protocol version {} (--params)",
            env.ledger().params().protocol_version.major
        )),
    }
    for utxo in utxos {
        env.ledger_mut().insert_utxo(utxo.clone());
    }
    let Some(tx) = tx else { return Ok(env) };
    let slot = (options.slot.map(Slot).or(tx.body().validity.latest_bound()))
        .unwrap_or(env.ledger().slot());
    env.ledger_mut().set_slot(slot);
    if options.scripts_only {
        // A surplus witness changes no run, and is what an unfinished transaction often has.
        env.waive(Rule::ExtraScript);
        env.waive(Rule::ExtraDatum);
    } else {
        assumed.extend(options.slot.is_none().then(|| format!("{slot} (--slot)")));
        let facts = env.assume_state_for(tx);
        assumed.extend(
            facts
                .iter()
                .map(|fact| format!("{fact}, as the transaction needs it")),
        );
    }
    Ok(env)
}

fn infer_network(
    tx: Option<&Transaction>,
    utxos: &[Utxo],
    assumed: &mut Vec<String>,
) -> Result<Network, String> {
    let Some(body) = tx.map(Transaction::body) else {
        return Ok(Network::Mainnet);
    };
    let spent = utxos.iter().map(|utxo| &utxo.output);
    let id = spent
        .chain(body.outputs.iter().map(|sized| &sized.output))
        .find_map(|output| match output.address {
            Address::Shelley { network, .. } => network,
            Address::Byron(_) => None,
        });
    match id.or(body.network) {
        Some(NetworkId::Mainnet) => {
            assumed.push("mainnet, from the addresses (--network)".into());
            Ok(Network::Mainnet)
        }
        // With no bounds, no script can tell one calendar from another.
        Some(NetworkId::Testnet) if body.validity.start.or(body.validity.end).is_none() => {
            assumed.push("preprod, for addresses of a test network (--network)".into());
            Ok(Network::Preprod)
        }
        Some(NetworkId::Testnet) => Err(
            "the addresses are of a test network, and the times that scripts see depend on \
            which; add --network preprod, preview or test"
                .into(),
        ),
        None => Err(
            "no address tells the network; add --network mainnet, preprod, preview or test".into(),
        ),
    }
}
