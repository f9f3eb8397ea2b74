//! The test file. Of the blueprint's text, only the identifiers made from it get in.

use plutus_test_cip57::bindings::{Plan, Scope, snake};
use plutus_test_cip57::{Handler, Purpose, Validator};

use super::values::{Values, indented, listed};

/// The file's text, and how many scenarios it has.
pub(super) fn file(plan: &Plan, blueprint_path: &str, hashes_match: bool) -> (String, usize) {
    let ignore = if hashes_match {
        ""
    } else {
        "#[ignore = \"the blueprint's code does not match its hashes\"]\n"
    };
    let (mut values, mut scope) = (Values::new(plan), Scope::default());
    let (mut functions, mut count) = (String::new(), 0);
    for (validator, handle) in plan.blueprint.validators.iter().zip(&plan.handles) {
        if validator.handlers.is_empty() {
            continue;
        }
        let stem = snake(&validator.name);
        let maker = scope.claim(format!("{stem}_validator").trim_start_matches('_'), "");
        let parameters = validator
            .parameters
            .iter()
            .map(|one| values.argument(one.schema, one.name.as_deref()));
        let made = indented(&listed(
            &format!("app::{handle}::new("),
            parameters.collect(),
            ")",
        ));
        functions += &format!("\nfn {maker}() -> app::{handle} {{\n    {made}\n}}\n");
        for handler in &validator.handlers {
            let (verb, body) = scenario(&mut values, validator, handler, &maker);
            let name = scope.claim(format!("{stem}_{verb}").trim_start_matches('_'), "");
            functions += &format!(
                "\n#[scenario]\n#[ignore = \"unfinished\"]\nfn {name}() -> Scenario {{\n    {}\n}}\n",
                indented(&body)
            );
            count += 1;
        }
    }
    let prelude = if count > 0 {
        "use plutus_test::prelude::*;\n\n"
    } else {
        ""
    };
    let text = format!(
        r#"//! Each scenario describes a transaction, which is completed and put through every ledger rule and
//! script. It should be accepted, unless it says otherwise.
//!
//! To finish one, set its values, add what the validator checks, and remove its `#[ignore]`:
//!
//!     .signed_by(key("owner"))
//!     .output(Output::to(key("seller")).lovelace(ada(50)))
//!     .valid_before(Time::from_secs(1_000))
//!
//! Then test that a change to it is rejected:
//!
//!     good.but(|s| s.without_signer(key("owner"))).expect_failure()

{prelude}// A type for each datum and redeemer, and a handle for each validator.
plutus_test::blueprint!(mod app = {blueprint_path:?});

#[test]
{ignore}fn the_blueprint_matches_its_hashes() {{
    app::blueprint().verify().unwrap();
}}
{functions}{}"#,
        values.helpers()
    );
    (text, count)
}

/// A verb for the test's name, and its body.
fn scenario(
    values: &mut Values,
    validator: &Validator,
    handler: &Handler,
    maker: &str,
) -> (&'static str, String) {
    let redeemer = handler
        .wrapped_redeemer(values.plan.schemas)
        .unwrap_or(handler.redeemer);
    let redeemer = values.argument(redeemer, None);
    let (verb, given, call) = match handler.purpose {
        Purpose::Spend => {
            let given = match validator.datum.map(|datum| values.argument(datum, None)) {
                Some(datum) => format!(
                    "let datum = {datum};\nlet locked = validator.output(datum).given(\"locked\");\n"
                ),
                None => "let locked = validator.output_without_datum().given(\"locked\");\n".into(),
            };
            ("spends", given, "spend(&locked")
        }
        Purpose::Mint => ("mints", String::new(), "mint(&validator, \"TOKEN\", 1"),
        Purpose::Withdraw => ("withdraws", String::new(), "withdraw(&validator, 0"),
        Purpose::Publish => {
            let given = "let certificate = Certificate::unregister(validator.credential());\n";
            ("certifies", given.into(), "certify(&validator, certificate")
        }
        Purpose::Vote => (
            "votes",
            String::new(),
            "vote(&validator, ActionId::named(\"motion\"), Vote::Yes",
        ),
        Purpose::Propose => {
            let given = "let action = GovAction::treasury_withdrawal(key(\"grantee\"), ada(100));\n\
                let proposal = Proposal::new(action, key(\"author\"));\n";
            ("proposes", given.into(), "propose(&validator, proposal")
        }
    };
    (
        verb,
        format!(
            "let validator = {maker}();\n{given}let redeemer = {redeemer};\nScenario::new().{call}, redeemer)"
        ),
    )
}
