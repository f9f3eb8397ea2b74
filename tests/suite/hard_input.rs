//! Values as deep and as large as a node takes, and beyond, through the whole pipeline.

use plutus_test::ledger::Depth;
use plutus_test::prelude::*;
use plutus_test::trace::Trace;
use plutus_test::tx::{Metadata, Metadatum};
use serde_json::{Map, Value as Json, json};

use crate::contracts::*;

/// As deep as the lists that fit in a transaction beside its other parts.
const DEEPEST: usize = 15_000;

fn nested_lists(depth: usize) -> Data {
    Data::from_cbor(&[vec![0x81; depth], vec![0]].concat()).unwrap()
}

fn huge_integer() -> Data {
    Data::from_cbor(
        &[
            &[0xc2, 0x5f][..],
            &[0x42, 0x99, 0x99].repeat(20_000),
            &[0xff],
        ]
        .concat(),
    )
    .unwrap()
}

#[track_caller]
fn assert_short(report: impl ToString, mentions: &[&str]) {
    let report = report.to_string();
    assert!(
        report.len() < 15_000,
        "{} bytes: {report:.3000}",
        report.len()
    );
    assert_mentions(&report, mentions);
}

#[track_caller]
fn assert_fails_briefly(scenario: Scenario, mentions: &[&str]) {
    let failure = TestEnvironment::new().check(&scenario, Depth::Invoke);
    assert_short(failure.expect_err("it passed"), mentions);
}

#[test]
fn the_deepest_transactions_are_accepted_recorded_and_replayed() {
    let anything = uplc(Language::V3, "(lam context (con unit ()))");
    let native = [[0x82, 1, 0x81].repeat(DEEPEST / 3), vec![0x82, 1, 0x80]].concat();
    let metadatum = (0..DEEPEST).fold(Metadatum::from(0), |inner, _| Metadatum::list([inner]));
    let held = anything.output(nested_lists(DEEPEST)).given("deep");
    let mut env = TestEnvironment::new();
    env.start_trace();
    for scenario in [
        // We write lists as the node's `serialiseData` does, in two bytes.
        Scenario::new().spend(&held, nested_lists(DEEPEST / 2)),
        Scenario::new().output(anything.output(nested_lists(DEEPEST / 2))),
        Scenario::new().mint_native(Script::native(native).unwrap(), "T", 1),
        Scenario::new().metadata(Metadata::new().with(0, metadatum)),
    ] {
        assert_short(env.run(scenario), &["accepted it"]);
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("deep.trace.json");
    env.write_trace(&path);
    let trace = Trace::load(path).unwrap();
    for (step, _) in trace.transactions() {
        let ledger = trace.export(step, &folder).unwrap().ledger;
        let inputs = plutus_test::files::load_utxos(folder.path().join("utxos.json")).unwrap();
        assert!(
            inputs
                .iter()
                .all(|input| ledger.utxo(input.out_ref()).is_some())
        );
    }
}

#[test]
fn reports_shorten_huge_values() {
    let wide = Data::list((0..20_000).map(Data::int));
    for value in [
        nested_lists(100_000),
        huge_integer(),
        Data::bytes([7; 100_000]),
        wide,
    ] {
        let lot = market().output(Malformed(value.clone())).given("lot");
        assert_fails_briefly(buy_of(&lot, PRICE), &["rejected it"]);
        assert_fails_briefly(
            buy_of(&market().output(value.clone()).given("lot"), PRICE),
            &["expected Listing"],
        );
        let paid = buy(PRICE).edit_output(0, |paid| paid.datum(value.clone()));
        assert_fails_briefly(paid.clone(), &["rejected it"]);
        assert_short(
            TestEnvironment::new().simulate(&paid).unwrap(),
            &["MaxTxSize"],
        );
        assert_fails_briefly(
            buy(PRICE).replace_redeemer(&market(), Malformed(value)),
            &["rejected it"],
        );
    }
    let dear = Data::constr(
        0,
        [key("seller").to_data(), huge_integer(), 2_000_000.to_data()],
    );
    assert_fails_briefly(
        buy_of(&market().output(dear).given("lot"), PRICE),
        &["320000 bits"],
    );
}

#[test]
fn reports_shorten_huge_transactions() {
    let tokens = (0..2_000).fold(Output::to(key("hoarder")), |output, number| {
        output.token(Asset::foreign("issuer", number.to_string()), 1)
    });
    assert_fails_briefly(
        buy(1).input(tokens.clone().given("hoard")),
        &["rejected it"],
    );
    let mut env = TestEnvironment::new();
    assert_short(
        failure_in(&mut env, Scenario::new().output(tokens.clone())),
        &[],
    );
    let unbalanced = Scenario::new()
        .input(tokens.given("hoard"))
        .edit_body(|body| body.outputs.clear());
    assert_short(failure_in(&mut env, unbalanced), &["ValueNotConserved"]);
    let crowd = (0..250).fold(buy(1), |scenario, number| {
        let name = format!("user {number}");
        let coin = Output::to(key("user")).lovelace(1);
        scenario
            .input(coin.clone().given(&name))
            .output(coin)
            .signed_by(key(&name))
    });
    assert_fails_briefly(crowd.clone(), &["rejected it"]);
    assert_short(failure_in(&mut env, crowd), &["MinAda"]);
}

#[test]
fn reports_shorten_what_a_script_makes() {
    let doubled = |step: &str, start: &str, times| {
        (0..times).fold(start.to_owned(), |inner, _| {
            format!("[(lam x {step}) {inner}]")
        })
    };
    let cons = "(force (builtin mkCons))";
    let data = doubled(
        &format!("[(builtin listData) [{cons} x [{cons} x (con (list data) [])]]]"),
        "context",
        60,
    );
    let text = doubled("[(builtin appendString) x x]", r#"(con string "a\n")"#, 15);
    let number = doubled("[(builtin multiplyInteger) x x]", "(con integer 3)", 16);
    for term in [
        doubled("(constr 0 x x)", "context", 60),
        doubled("(lam y [x x])", "context", 60),
        format!("[(builtin unIData) {data}]"),
        format!("[(builtin addInteger) {data} (con integer 1)]"),
        format!("[(builtin consByteString) {number} (con bytestring #)]"),
        format!("[(force (builtin trace)) {text} (delay (error))]"),
        format!("(case [(builtin equalsInteger) {number} (con integer 0)] (error) (con unit ()))"),
        "[(lam f [f f]) (lam f [f f])]".into(),
        r#"[(lam f [f f]) (lam f [[(force (builtin trace)) (con string "again") f] f])]"#.into(),
        data,
        number,
    ] {
        let program: Program = format!("(program 1.1.0 (lam context {term}))")
            .parse()
            .unwrap();
        let policy = Validator::from_script("policy", program.to_script(Language::V3).unwrap());
        assert_fails_briefly(Scenario::new().mint(&policy, "T", 1, ()), &["policy/mint"]);
        let call = || TestEnvironment::new().call(&program, (0,)).value::<bool>();
        assert_short(panic_of(call), &[]);
    }
}

fn schema_of(definitions: impl Into<Json>) -> Result<plutus_test::validator::Schema, String> {
    let blueprint = json!({"validators": [], "definitions": definitions.into()}).to_string();
    let blueprint = Blueprint::from_json(blueprint).map_err(|error| error.to_string())?;
    Ok(blueprint.definition("T0").unwrap())
}

/// `T0` to `T{length}`, each made from a reference to the next, and the last an integer.
fn chain(length: usize, link: impl Fn(Json) -> Json) -> Map<String, Json> {
    let next = |level| json!({"$ref": format!("#/definitions/T{}", level + 1)});
    let links = (0..length).map(|level| (format!("T{level}"), link(next(level))));
    links
        .chain([(format!("T{length}"), json!({"dataType": "integer"}))])
        .collect()
}

#[test]
fn long_and_exponential_schemas_are_used_or_refused() {
    let links: [fn(Json) -> Json; 7] = [
        |next| next,
        |next| json!({"dataType": "list", "items": next}),
        |next| json!({"dataType": "list", "items": [next, next]}),
        |next| json!({"dataType": "map", "keys": next, "values": next, "minItems": 2}),
        |next| json!({"anyOf": [{"dataType": "constructor", "index": 0, "fields": [next, next]}]}),
        |next| json!({"oneOf": [next, next]}),
        |next| json!({"allOf": [next, {"not": next}]}),
    ];
    for link in links {
        for length in [15, 1_000] {
            let definitions = chain(length, link);
            let blueprint = json!({"validators": [], "definitions": definitions});
            let schema = match schema_of(definitions) {
                Ok(schema) => schema,
                Err(refusal) => {
                    assert!(length > 15, "{refusal}");
                    assert_short(refusal, &["32"]);
                    continue;
                }
            };
            let value = nested_lists(1_001);
            assert_short(schema.check(&value).unwrap_err(), &["expected"]);
            assert_short(schema.render(&value), &["[[["]);
            let model =
                plutus_test_cip57::Blueprint::parse(blueprint.to_string().as_bytes()).unwrap();
            plutus_test_cip57::bindings::Plan::new(&model, false).unwrap();
            #[cfg(feature = "proptest")]
            match schema
                .strategy()
                .new_tree(&mut proptest::test_runner::TestRunner::deterministic())
            {
                Ok(tree) => schema
                    .check(&proptest::strategy::ValueTree::current(&tree))
                    .unwrap(),
                Err(refusal) => assert_short(refusal, &["no value"]),
            }
        }
    }
}

#[cfg(feature = "proptest")]
#[test]
fn generating_gives_up_on_a_schema_that_nothing_fits() {
    let items = json!({"dataType": "bytes", "enum": ["aa", "bb"]});
    let list = json!({"dataType": "list", "items": items, "minItems": 5_000, "uniqueItems": true});
    let strategy = schema_of(json!({"T0": list})).unwrap().strategy();
    let drawn = strategy.new_tree(&mut proptest::test_runner::TestRunner::deterministic());
    assert_short(drawn.err().unwrap(), &["found no value", "without repeats"]);
}

#[test]
fn deep_json_is_refused_wherever_it_stands() {
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    let items = r#"{"dataType":"list","items":"#.repeat(10_000) + "{}" + &"}".repeat(10_000);
    for schema in [&deep, &items] {
        let blueprint = format!(r#"{{"definitions":{{"T":{schema}}}}}"#);
        assert_short(
            Blueprint::from_json(blueprint).unwrap_err(),
            &["definitions"],
        );
    }
    let trace = std::fs::read_to_string("tests/fixtures/version-1.trace.json").unwrap();
    for field in [
        "names",
        "steps",
        "blueprints",
        "parameters",
        "txFeeFixed",
        "cpu",
        "lovelace",
        "cbor",
    ] {
        let field = format!("\"{field}\":");
        let damaged = trace.replacen(&field, &format!("{field} {deep}, \"was\":"), 1);
        assert_short(Trace::from_bytes(damaged.as_bytes()).unwrap_err(), &[]);
    }
}

#[test]
fn an_integer_of_too_many_digits_is_refused_in_every_text() {
    let digits = "9".repeat(200_001);
    let limit = ["up to 200000 digits"];
    assert_short(digits.parse::<Int>().unwrap_err(), &limit);
    assert_short(
        format!(r#"{{"int":{digits}}}"#)
            .parse::<Data>()
            .unwrap_err(),
        &limit,
    );
    let program = format!("(program 1.1.0 (con integer -{digits}))");
    assert_short(program.parse::<Program>().unwrap_err(), &limit);
}
