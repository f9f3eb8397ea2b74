//! Blueprints loaded at run time.

use plutus_test::prelude::*;
use plutus_test::validator::Schema;
use serde_json::{Value as Json, json};

const MARKETPLACE: &str = include_str!("../../examples/marketplace/plutus.json");

fn marketplace() -> Blueprint {
    Blueprint::from_json(MARKETPLACE).unwrap()
}

fn edited(edit: impl FnOnce(&mut Json)) -> Blueprint {
    let mut json = serde_json::from_str(MARKETPLACE).unwrap();
    edit(&mut json);
    Blueprint::from_json(json.to_string()).unwrap()
}

fn shape(name: &str) -> Schema {
    let blueprint = Blueprint::from_json(include_str!("bindings/shapes.json")).unwrap();
    blueprint.definition(name).unwrap()
}

fn problem(validator: &Validator) -> String {
    validator.script().unwrap_err().to_string()
}

fn refusal(json: impl AsRef<[u8]>) -> String {
    Blueprint::from_json(json).unwrap_err().to_string()
}

#[test]
fn parameters_give_the_hash_of_aiken_blueprint_apply() {
    let market = marketplace()
        .validator("market")
        .with_params((Bytes(vec![0xab; 28]),));
    assert_eq!(
        market.hash().to_string(),
        "e74365017bf69397c6a2ca1c44eb6ccc58541b312cbcb9d4dd83b560"
    );
}

#[test]
fn parameters_are_read_back_from_a_deployed_script() {
    let market = marketplace().validator("market");
    let deployed = market.param(key("operator")).script().unwrap();
    assert_eq!(market.with_params_of(&deployed).script(), Ok(deployed));
    let bare = market.unapplied_script().unwrap();
    assert!(problem(&market.with_params_of(&bare)).contains("not applied to 1 as `Data`"));
}

#[test]
fn plinth_may_refer_to_data_without_defining_it() {
    let datum = json!({ "schema": { "$ref": "#/definitions/BuiltinData" } });
    let json = json!({ "validators": [{ "title": "any", "datum": datum }] });
    let any = Blueprint::from_json(json.to_string())
        .unwrap()
        .validator("any");
    assert_eq!(any.datum_schema().unwrap().check(&Data::int(1)), Ok(()));
}

#[test]
fn entries_merge_and_answer_to_any_of_their_names() {
    for name in ["market", "market.market", "market.market.withdraw"] {
        let market = marketplace().validator(name);
        assert_eq!(market.name(), "market");
        assert_eq!(
            market.purposes().collect::<Vec<_>>(),
            [Purpose::Spend, Purpose::Withdraw]
        );
    }
}

#[test]
fn mistakes_are_carried_and_say_what_to_change() {
    let market = marketplace().validator("market");
    assert_eq!(
        problem(&marketplace().validator("markte").param(1)),
        r#"the blueprint has no validator "markte"; did you mean "market"?"#
    );
    assert_eq!(
        problem(&market),
        "validator market takes 1 parameter (operator), but was given 0"
    );
    assert!(problem(&market.with_params(("a", "b"))).ends_with("but was given 2"));
    assert!(problem(&market.param(7)).contains("for operator: expected a byte string, found 7"));
    assert!(market.param(Malformed(Data::int(7))).script().is_ok());
}

#[test]
#[should_panic(expected = "validator market takes 1 parameter (operator)")]
fn the_address_of_a_broken_validator_panics_with_its_error() {
    marketplace().validator("market").address();
}

#[test]
fn a_wrong_hash_says_what_differs() {
    let relabelled = edited(|json| json["preamble"]["plutusVersion"] = json!("v2"));
    let error = problem(&relabelled.validator("ticket").param("a"));
    assert!(
        error.contains("under PlutusV2, but the blueprint declares"),
        "{error}"
    );
    assert!(error.contains("this is the hash under PlutusV3"), "{error}");
    assert!(relabelled.verify().is_err());
}

#[test]
fn a_file_saved_differently_gives_the_same_script() {
    let script = |blueprint: Blueprint| blueprint.validator("ticket").param("a").script().unwrap();
    let windows = Blueprint::from_json(format!("\u{feff}{}", MARKETPLACE.replace('\n', "\r\n")));
    let shouted = edited(|json| {
        json["preamble"]["plutusVersion"] = Json::Null;
        for entry in json["validators"].as_array_mut().unwrap() {
            for key in ["compiledCode", "hash"] {
                entry[key] = json!(format!(
                    " {}\n",
                    entry[key].as_str().unwrap().to_uppercase()
                ));
            }
        }
    });
    assert_eq!(script(windows.unwrap()), script(marketplace()));
    assert_eq!(script(shouted), script(marketplace()));
}

#[test]
fn the_interface_restores_a_validator_around_its_script() {
    let market = marketplace().validator("market").param("a");
    let json = market.interface_json().unwrap();
    assert!(!json.contains("compiledCode"));
    let restored = Blueprint::from_json(json)
        .unwrap()
        .validator(market.title());
    assert_eq!(
        restored.with_script(market.script().unwrap()).hash(),
        market.hash()
    );
    assert_eq!(restored.datum_schema().unwrap().name(), Some("Listing"));
}

#[test]
fn builtin_parameters_are_applied_as_constants() {
    let script = |body: &str| {
        let program: Program = format!("(program 1.1.0 {body})").parse().unwrap();
        program.to_script(Language::V3).unwrap()
    };
    let pair = json!({ "dataType": "#pair", "left": { "dataType": "#string" }, "right": {} });
    let json = json!({
        "preamble": { "plutusVersion": "v3" },
        "validators": [{
            "title": "constants",
            "parameters": [
                { "schema": { "dataType": "#integer" } },
                { "schema": { "dataType": "#list", "items": pair } },
                { "schema": { "dataType": "integer" } },
            ],
            "compiledCode": hex::encode(script("(lam x x)").as_bytes()),
        }],
    });
    let validator = Blueprint::from_json(json.to_string())
        .unwrap()
        .validator("constants");
    let applied = script(
        r#"[(lam x x) (con integer 5) (con (list (pair string data)) [("a\")", I 1)]) (con data (I 6))]"#,
    );
    assert_eq!(
        validator.with_params((5, vec![("a\")", 1)], 6)).script(),
        Ok(applied)
    );
}

#[test]
fn an_aiken_1_0_multi_validator_wraps_its_spend_redeemer() {
    let json = json!({
        "preamble": { "plutusVersion": "v2", "compiler": { "name": "Aiken" } },
        "validators": [
            {
                "title": "pool.spend",
                "datum": { "schema": {} },
                "redeemer": { "schema": { "$ref": "#/definitions/RedeemerWrapper$Int" } },
            },
            { "title": "pool.mint", "redeemer": { "schema": {} } },
        ],
        "definitions": { "RedeemerWrapper$Int": { "anyOf": [
            { "dataType": "constructor", "index": 1, "fields": [{ "dataType": "integer" }] },
        ] } },
    });
    let (pool, one) = (
        Blueprint::from_json(json.to_string())
            .unwrap()
            .validator("pool"),
        Data::int(1),
    );
    let wrapped = pool.wrap_redeemer(Purpose::Spend, one.clone());
    assert_eq!(wrapped, Data::constr(1, [one.clone()]));
    assert_eq!(pool.unwrap_redeemer(Purpose::Spend, &wrapped), one);
    assert_eq!(pool.wrap_redeemer(Purpose::Mint, one.clone()), one);
    assert_eq!(
        pool.redeemer_schema(Purpose::Spend).unwrap().check(&one),
        Ok(())
    );
}

#[test]
fn data_is_rendered_with_names() {
    let schema = marketplace().definition("Listing").unwrap();
    let listing = Data::constr(
        0,
        [
            key("seller").to_data(),
            Data::int(50_000_000),
            Data::int(2_000),
        ],
    );
    assert_eq!(
        schema.render(&listing),
        r#"Listing { seller: "seller", price: 50000000, expires: 2000 }"#
    );
    assert_eq!(schema.render(&Data::constr(3, [])), "Constr 3 []");
    assert_eq!(
        schema.child(Some(0), 1).unwrap().name.as_deref(),
        Some("price")
    );
    let action = marketplace().definition("Action").unwrap();
    assert_eq!(
        action.render(&Data::constr(1, [Data::int(9)])),
        "Reprice(9)"
    );
}

#[test]
fn a_misfit_gives_its_path_and_both_sides() {
    let misfit = |name, data: Data| shape(name).check(&data).unwrap_err().to_string();
    let leaf = || Data::constr(1, []);
    assert_eq!(
        misfit("Tree", Data::constr(0, [leaf(), Data::constr(0, [leaf()])])),
        "at Fork.1: expected Fork with 2 fields, found Constr 0 [Constr 1 []]"
    );
    assert_eq!(
        misfit("Tree", Data::constr(1, [leaf()])),
        "expected Leaf with 0 fields, found Constr 1 [Constr 1 []]"
    );
    assert_eq!(
        misfit("Result", Data::constr(0, [Data::list([])])),
        "at item: expected an integer or a byte string or Box (constructor 0), found []"
    );
}

#[test]
fn every_bound_is_exact() {
    let least: Int = "340282366920938463463374607431768211457".parse().unwrap();
    let good = (
        95,
        least.clone(),
        key("a"),
        vec![Bytes(vec![0xaa]), Bytes(vec![0xbb])],
        1,
    )
        .to_data();
    let schema = shape("Limits");
    assert_eq!(schema.check(&good), Ok(()));
    for (position, name, bad) in [
        (0, ".percent", Data::int(100)),
        (0, ".percent", Data::int(0)),
        (0, ".percent", Data::int(6)),
        (1, ".huge", Data::int(least - 1.into())),
        (2, ".hash", Data::bytes([0; 29])),
        (3, ".tags", Data::list([])),
        (
            3,
            ".tags",
            Data::list([Data::bytes([0xaa]), Data::bytes([0xaa])]),
        ),
        (3, ".tags[0]", Data::list([Data::bytes([0xcc])])),
        (4, ".other", Data::int(0)),
    ] {
        let mut items = Vec::<Data>::from_data(&good).unwrap();
        items[position] = bad;
        assert_eq!(schema.check(&items.to_data()).unwrap_err().path, name);
    }
}

#[test]
fn deep_data_is_checked_and_cut_short() {
    let forest = (0..10_000).fold(Data::list([]), |inner, _| Data::list([inner]));
    assert_eq!(shape("Forest").check(&forest), Ok(()));
    assert!(shape("Forest").render(&forest).len() < 1_500);
    let boxes = (0..10_000).fold(Data::int(1), |inner, _| Data::constr(0, [inner]));
    assert!(
        shape("Result")
            .check(&boxes)
            .unwrap_err()
            .expected
            .contains("few enough")
    );
    assert!(shape("Result").render(&boxes).len() < 1_500);
}

#[test]
fn an_unusable_file_is_refused_with_the_place() {
    let with = |definitions: &str| refusal(format!("{{\"definitions\": {{\n{definitions}}}}}"));
    assert_eq!(
        with(r##""A": {"$ref": "#/definitions/B"}"##),
        "cannot load the blueprint: at definitions[\"A\"].$ref (line 2, column 15): \
         \"#/definitions/B\" is not in `definitions`"
    );
    assert!(with(r#""A": {"dataType": "float"}"#).contains(r#"found "float""#));
    assert!(with(r#""A": {}, "A": {}"#).contains("appears twice"));
    assert!(with(r##""A": {"anyOf": [{}, {"$ref": "#/definitions/A"}]}"##).contains("cycle"));
    let deep = format!(
        r#""A": {}{{}}{}"#,
        r#"{"dataType":"list","items":"#.repeat(500),
        "}".repeat(500)
    );
    assert!(with(&deep).contains("nested more than 48 deep"));
    let link = |n: usize| format!(r##""{n}": {{"$ref": "#/definitions/{}"}},"##, n + 1);
    assert!(
        with(&((0..5_000).map(link).collect::<String>() + r#""5000": {}"#)).contains("in a row")
    );
    assert!(refusal("[".repeat(100_000)).contains("not valid JSON"));
    assert!(refusal(vec![b' '; (64 << 20) + 1]).contains("at most 64 MiB"));
    assert!(refusal(b"\xff\xfe{\0").contains("UTF-16"));
    assert!(refusal(r#"{"cborHex": "00"}"#).contains("text envelope"));
    assert!(
        Blueprint::load("absent.json")
            .unwrap_err()
            .to_string()
            .contains("absent.json")
    );
}
