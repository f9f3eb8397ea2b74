use plutus_test::files::FileError;
use plutus_test::types::{Chain, NetworkId};

use super::{assert_refused, file, saved_again};

/// Two of pre-production's eras, and a third that changes nothing.
const OGMIOS: &str = r#"{"jsonrpc": "2.0", "result": [
  {"start": {"time": {"seconds": 0}, "slot": 0, "epoch": 0},
   "parameters": {"epochLength": 21600, "slotLength": {"milliseconds": 20000}, "safeZone": 4320}},
  {"start": {"time": {"seconds": 1728000}, "slot": 86400, "epoch": 4},
   "parameters": {"epochLength": 432000, "slotLength": {"milliseconds": 1000}, "safeZone": 129600}},
  {"start": {"time": {"seconds": 2160000}, "slot": 518400, "epoch": 5},
   "parameters": {"epochLength": 432000, "slotLength": {"milliseconds": 1000}, "safeZone": 129600}}]}"#;

fn load(path: impl AsRef<std::path::Path>) -> Result<Chain, FileError> {
    Chain::load(
        path,
        NetworkId::Testnet,
        Chain::preprod().eras()[0].start_time,
    )
}

#[test]
fn both_histories_give_the_chain() {
    let fork = format!("831b{:016x}1a0001518004", 1_728_000 * 10_u64.pow(12));
    let byron = format!("8383000000{fork}84195460194e2083001910e081001910e0");
    let shelley = format!("83{fork}f6841a000697801903e883001a0001fa4081001a0001fa40");
    let envelope = format!(r#"{{"type": "EraHistory", "cborHex": "9f{byron}{shelley}ff"}}"#);
    for sample in [OGMIOS, &envelope].into_iter().flat_map(saved_again) {
        assert_eq!(load(sample), Ok(Chain::preprod()));
    }
}

#[test]
fn a_history_that_does_not_add_up_is_refused() {
    assert_refused(
        load(file(OGMIOS.replace("518400", "518401"))),
        "at era 2: its first slot",
    );
    assert_refused(
        load(file(OGMIOS.replace("21600,", "0,"))),
        "a length above zero",
    );
    assert_refused(load(file("[]")), "no era");
}
