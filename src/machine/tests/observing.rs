//! What an observed run tells, and rewriting the term at a site.

use super::{params, program};
use crate::data::Data;
use crate::machine::{Builtin, EvalError, Event, Node, Observation, Part, Program, Site, Value};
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

fn comparison<'a>(run: &Observation<'a>) -> (Site, &'a [Value<'a>]) {
    let found = run.events.iter().find_map(|event| match *event {
        Event::Builtin {
            site,
            builtin: Builtin::LessThanInteger,
            arguments,
            ..
        } => Some((site, arguments)),
        _ => None,
    });
    found.unwrap()
}

fn origin(value: Value<'_>, run: &Observation<'_>) -> String {
    match value.mark().index().map(|index| run.events[index]) {
        Some(Event::Argument { position, .. }) => format!("argument {position}"),
        Some(Event::Builtin {
            builtin, arguments, ..
        }) => format!("{} > {builtin}", origin(arguments[0], run)),
        Some(Event::Part {
            whole, position, ..
        }) => format!("{} > part {position}", origin(whole, run)),
        _ => value.show(run.tree, 80),
    }
}

#[test]
fn a_value_leads_back_to_its_argument() {
    let origins = observe(&program(CHECK), 9, |run| {
        comparison(run)
            .1
            .iter()
            .map(|&each| origin(each, run))
            .collect::<Vec<_>>()
    });
    assert_eq!(
        origins,
        [
            "argument 0 > unListData > tailList > part 0 > unIData",
            "(con integer 10)"
        ]
    );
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
                Event::Enter { tail: false, .. } => Some('('),
                Event::Enter { tail: true, .. } => Some('>'),
                Event::Exit => Some(')'),
                _ => None,
            });
            symbols.collect::<String>()
        });
        assert_eq!(shape, "(()()>))");
    }
}

#[test]
fn a_rewritten_check_changes_the_verdict() {
    let original = program(CHECK);
    let site = observe(&original, 9, |run| comparison(run).0);
    let verdict = |program: &Program| observe(program, 9, |run| run.evaluation.result.clone());
    let ignored = original.rewritten(
        site,
        &[
            Part::Apply,
            Part::Lambda,
            Part::Bool(false),
            Part::Original(site),
        ],
    );
    let delayed = original.rewritten(
        site,
        &[Part::Apply, Part::Lambda, Part::Original(site), Part::Unit],
    );
    assert_eq!(verdict(&ignored.unwrap()), Ok(().into()));
    assert_eq!(verdict(&delayed.unwrap()), Err(EvalError::ErrorTerm));
    assert!(
        original
            .rewritten(site, &[Part::Apply, Part::Unit])
            .is_err()
    );
}
