//! The common mistakes with bindings do not compile, and the error is at the user's line.

use crate::throwaway::Crate;

const SOURCE: &str = include_str!("project/mistakes.rs");

#[test]
fn mistakes_with_bindings_do_not_compile() {
    let project = Crate::new();
    project.write("tests/mistakes.rs", SOURCE);
    project.write(
        "market.json",
        include_str!("../../examples/marketplace/plutus.json"),
    );
    let printed = project
        .run(
            false,
            "cargo test --test mistakes --message-format short -- ",
        )
        .0;
    for (number, line) in (1..).zip(SOURCE.lines()) {
        let place = format!("mistakes.rs:{number}:");
        let mut errors = printed
            .lines()
            .filter(|said| said.contains(&place) && said.contains("error"));
        let as_marked = match line.split_once(" // ") {
            Some((_, expected)) => errors.any(|error| error.contains(expected)),
            None => errors.next().is_none(),
        };
        assert!(as_marked, "line {number}: {line}\n{printed}");
    }
}
