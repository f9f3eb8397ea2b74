//! What an observed run tells.

use super::{params, program};
use crate::data::Data;
use crate::machine::{Event, Node, Observation, Program};
use crate::types::Budget;
use crate::types::Language::V3;

/// Rejects a list whose second item is below 10.
const CHECK: &str = "(lam datum (force [(force (builtin ifThenElse))
    [(builtin lessThanInteger)
        (case [(force (builtin tailList)) [(builtin unListData) datum]] (lam item (lam rest [(builtin unIData) item])))
        (con integer 10)]
    (delay (error)) (delay (con unit ()))]))";

fn observe<T>(program: &Program, second: i64, read: impl Fn(&Observation<'_>) -> T) -> T {
    let mut seen = None;
    let datum = Data::list([Data::int(0), Data::int(second)]);
    program.observe(
        &[datum.into()],
        V3,
        &params(11),
        Budget::UNLIMITED,
        &mut |run| seen = Some(read(run)),
    );
    seen.unwrap()
}

#[test]
fn branches_and_the_failure_name_their_terms() {
    let decisions = |run: &Observation<'_>| {
        let branches = run.events.iter().filter_map(|event| match *event {
            Event::Branch { site, arm, .. } => Some(format!("{} {arm}", run.tree.show(site, 5))),
            _ => None,
        });
        (
            branches.collect::<Vec<_>>(),
            run.failure.map(|site| run.tree.node(site) == Node::Error),
        )
    };
    assert_eq!(
        observe(&program(CHECK), 9, decisions),
        (vec!["(case… 0".into(), "[[[(f… 0".into()], Some(true))
    );
    assert_eq!(
        observe(&program(CHECK), 10, decisions),
        (vec!["(case… 0".into(), "[[[(f… 1".into()], None)
    );
}

#[test]
fn functions_nest_and_all_of_them_end() {
    for second in [9, 10] {
        let shape = observe(&program(CHECK), second, |run| {
            let symbols = run.events.iter().filter_map(|event| match event {
                Event::Enter { .. } => Some('('),
                Event::Exit => Some(')'),
                _ => None,
            });
            symbols.collect::<String>()
        });
        assert_eq!(shape, "(()()())");
    }
}
