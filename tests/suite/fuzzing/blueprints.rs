//! Blueprints: their validators, their schemas, and the plan of their bindings.

use std::sync::LazyLock;

use plutus_test::prelude::*;
use plutus_test::validator::Schema;
use plutus_test_cip57::bindings::Plan;

use super::{accepted, data, show};

pub(crate) fn seeds() -> Vec<Vec<u8>> {
    let files = [
        "examples/marketplace/plutus.json",
        "tests/contracts/opshin/plutus.json",
        "tests/fixtures/awkward-blueprint.json",
        "tests/suite/bindings/shapes.json",
    ];
    files.map(|file| std::fs::read(file).unwrap()).into()
}

pub(crate) fn run(bytes: &[u8]) -> bool {
    let Some(blueprint) = accepted(Blueprint::from_json(bytes)) else {
        return false;
    };
    accepted(blueprint.verify());
    Blueprint::from_json(blueprint.interface_json()).unwrap();
    for validator in blueprint.validators() {
        let mut applied = validator.clone();
        for parameter in validator.parameters() {
            applied = applied.param(try_schema(&parameter.schema));
        }
        accepted(applied.script());
        let redeemers = (validator.purposes()).filter_map(|one| validator.redeemer_schema(one));
        for schema in redeemers.chain(validator.datum_schema()) {
            try_schema(&schema);
        }
    }
    for (_, schema) in blueprint.definitions() {
        try_schema(&schema);
    }

    let model = plutus_test_cip57::Blueprint::parse(bytes).unwrap();
    if let Some(plan) = accepted(Plan::new(&model, false)) {
        for &id in plan.generated.keys() {
            plan.variant_names(id);
            plan.contains(id, id);
        }
    }
    true
}

/// Checks and prints values against `schema`, and gives one that fits if it finds any.
fn try_schema(schema: &Schema) -> Data {
    static SAMPLES: LazyLock<Vec<Data>> = LazyLock::new(data::samples);
    show(format_args!("{schema} {:?}", schema.kind()));
    let mut fitting = Data::unit();
    for sample in SAMPLES.iter().cloned().chain(generated(schema)) {
        show(schema.render(&sample));
        if accepted(schema.check(&sample)).is_some() {
            fitting = sample;
        }
    }
    fitting
}

#[cfg(feature = "proptest")]
fn generated(schema: &Schema) -> Option<Data> {
    use proptest::strategy::ValueTree;
    let mut runner = proptest::test_runner::TestRunner::deterministic();
    let value = accepted(schema.strategy().new_tree(&mut runner))?.current();
    schema.check(&value).unwrap();
    Some(value)
}

#[cfg(not(feature = "proptest"))]
fn generated(_: &Schema) -> Option<Data> {
    None
}
