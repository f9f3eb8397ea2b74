//! Bindings for every blueprint compile without warnings, and their types round-trip.

#[allow(dead_code)]
#[path = "../runners/throwaway.rs"]
mod throwaway;

use crate::support::{self, Tally};

#[test]
#[ignore = "needs the corpus"]
fn bindings() {
    let files = support::files(&support::folder("blueprints"), "json");
    let mut source = include_str!("../runners/project/round_trips.rs").to_owned();
    let mut calls = String::new();
    for (number, file) in files.iter().enumerate() {
        let (module, path) = (format!("blueprint_{number}"), file.canonicalize().unwrap());
        source += &format!("blueprint!(pub mod {module} = {path:?});\n");
        calls += &format!("report({module:?}, {module}::blueprint());\n");
    }
    let project = throwaway::Crate::new();
    project.write(
        "tests/bindings.rs",
        &format!("{source}#[test]\nfn all() {{\n{calls}}}\n"),
    );
    // Unoptimised even in a release run, to share the build that the `runners` tests make.
    let printed = project.run(true, "cargo test --test bindings -- --nocapture");

    let mut tally = Tally::default();
    for (number, file) in files.iter().enumerate() {
        let result = printed.after(&format!("blueprint_{number}: "));
        println!("{}: {result}", file.display());
        tally.record(
            file.display(),
            result
                .starts_with("ok")
                .then_some(())
                .ok_or(result.to_owned()),
        );
    }
    tally.finish("bindings");
}
