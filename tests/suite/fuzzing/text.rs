//! Text tests, from their syntax to their verdicts and logs.

use std::fs;

use plutus_test::harness::text::TextTest;
use tempfile::TempDir;

use super::show;

/// The lines and values that the example files do not have.
const OTHERS: &str = r#"network preview
blueprint "market.json" traced "traced.json"
account operator, seller holding 200_000.5 ada
script market with operator
native script timed = at_least(1, seller, valid_from(now - 1 h), valid_before(now + 2 days))
let listing = Listing { seller, price: 50 ada, expires: now + 90 s }
let odd = { 1: ("a", None), -2: [Some(True), cbor(#d87980), address(market, seller)] }
always waive MinAda
given lot at market staked to seller with hashed datum Listing { ..listing, price: 6 }
given junk at market with datum malformed(odd) with script timed
wait 3 slots
tx "odd"
  paid by seller
  pay 2 ada + 1 timed."T" to operator with datum odd
  mint 1 timed."T"
  signed by seller
  donate 5 lovelace
  propose info by seller
  valid from now
  fee 1 ada
tx take
  spend junk with Delist
  collateral operator#0
  declare cpu 900_000_000 mem 900_000 for junk
  flag invalid
  expect failure
"#;

thread_local! {
    static FOLDER: TempDir = {
        let folder = tempfile::tempdir().unwrap();
        for (name, from) in [
            ("market.json", "examples/marketplace/plutus.json"),
            ("traced.json", "examples/marketplace/plutus-traced.json"),
            ("fixtures.json", "tests/contracts/fixtures/plutus.json"),
        ] {
            fs::copy(from, folder.path().join(name)).unwrap();
        }
        folder
    };
}

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let mut files = plutus_test::files::find("examples/marketplace", &[".scenario"]).unwrap();
    files.push("tests/fixtures/version-1.scenario".into());
    let read = |file| {
        (fs::read_to_string(file).unwrap())
            .replace("../plutus.json", "market.json")
            .replace("../contracts/fixtures/plutus.json", "fixtures.json")
            .replace("\ngolden\n", "\n")
            .replace("\"/", "\"")
            .replace("../", "")
    };
    (files.iter().map(read).chain([OTHERS.into()]))
        .map(String::into_bytes)
        .collect()
}

pub(crate) fn run(bytes: &[u8]) -> bool {
    // A damaged path must not lead to a file that is not this test's.
    if bytes.windows(2).any(|pair| pair == b"\"/" || pair == b"./") {
        return false;
    }
    let path = FOLDER.with(|folder| folder.path().join("damaged.scenario"));
    fs::write(&path, bytes).unwrap();
    let result = TextTest::new(path).with_log().run();
    result.map_err(show).is_ok()
}
