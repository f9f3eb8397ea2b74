//! Tests of the machine as a whole.

mod budgets;
mod depth;
mod differential;
mod generate;
mod loading;
mod node_answers;
mod observing;
mod signatures;

use super::{Evaluation, Program, Term};
use crate::types::{Budget, CostModel, Language, Params};

fn program(term: &str) -> Program {
    let version = if term.contains("(constr") || term.contains("(case") {
        "1.1.0"
    } else {
        "1.0.0"
    };
    format!("(program {version} {term})").parse().unwrap()
}

fn params(protocol: u32) -> Params {
    let mut params = Params::mainnet();
    params.protocol_version.major = protocol;
    params
}

/// Mainnet's parameters, with the costs of one language changed.
fn with_costs(language: Language, protocol: u32, change: impl FnOnce(&mut Vec<i64>)) -> Params {
    let mut params = params(protocol);
    let mut values = params.cost_models.get(language).unwrap().values().to_vec();
    change(&mut values);
    params.cost_models.set(language, CostModel::new(values));
    params
}

fn run_as(language: Language, protocol: u32, term: &str) -> Evaluation {
    program(term).evaluate(&[], language, &params(protocol), Budget::UNLIMITED)
}

fn run(term: &str) -> Evaluation {
    run_as(Language::V3, 11, term)
}

fn term(text: &str) -> Term {
    text.parse().unwrap()
}
