//! The code that no run entered, described by what leads to it and what it holds.

use foldhash::{HashMap, HashSet};

use super::code::Code;
use super::survey::{Decision, Survey};
use super::{Kind, Unreached};
use crate::explain::Relation;
use crate::machine::{Builtin, Node, Site, View};
use crate::types::names;
use crate::wording::grouped;

/// How many things in a stretch are named.
const MOST_HELD: usize = 6;
/// How many terms of the functions that a stretch calls are searched.
const MOST_CALLED_TERMS: usize = 4096;
/// An integer below this that something is to equal is taken for a constructor's index.
const MOST_CONSTRUCTORS: i64 = 32;

/// Every stretch that does more than fail or give a constant, gaps and large ones first.
pub(super) fn unreached(survey: &Survey<'_>, code: &Code) -> Vec<Unreached> {
    let mut ways_in = HashMap::default();
    for (&call, decision) in &survey.decisions {
        for (position, arm) in code.arms(call).into_iter().flatten().enumerate() {
            ways_in.insert(arm, (decision, position));
        }
    }
    let mut found = Vec::new();
    for site in code.sites().skip(1) {
        let parent = code.parent(site);
        if survey.reached.contains(&site)
            || !survey.reached.contains(&parent)
            || code.is_trivial(site)
        {
            continue;
        }
        let is_body = matches!(code.tree().node(parent), Node::Lambda(..) | Node::Delay(_));
        let way_in = ways_in
            .get(&site)
            .or(ways_in.get(&parent).filter(|_| is_body));
        let mut holds: Vec<_> = code
            .span(site)
            .filter_map(|inner| comparison(code, Site(inner)))
            .collect();
        // A branch that leaves the comparing to helpers is a gap even if other branches use them.
        let checks = holds.len().max(usize::from(
            way_in.is_some() && calls_a_comparison(code, site),
        ));
        holds.extend(
            code.span(site)
                .filter_map(|inner| message(code, Site(inner))),
        );
        let mut named = HashSet::default();
        holds.retain(|held| named.insert(held.clone()));
        holds.truncate(MOST_HELD);
        found.push(Unreached {
            when: way_in.map(|&(decision, position)| when(decision, position)),
            holds,
            term: site.0,
            terms: code.span(site).len(),
            checks,
            kind: if checks > 0 {
                Kind::Logic
            } else {
                Kind::Decoding
            },
        });
    }
    found.sort_by_key(|stretch| {
        (
            stretch.kind,
            stretch.when.is_none(),
            std::cmp::Reverse(stretch.terms),
        )
    });
    found
}

fn when(Decision { condition, answer }: &Decision, arm: usize) -> String {
    match answer {
        Some(true) => format!("not ({condition})"),
        Some(false) => condition.clone(),
        None => format!("{condition} picks arm {arm}"),
    }
}

/// The comparison of values at `site`, with its constants: `_ <= 100`.
fn comparison(code: &Code, site: Site) -> Option<String> {
    use Builtin::*;
    let (builtin, operands) = code.builtin_call(site)?;
    if matches!(
        builtin,
        VerifyEd25519Signature
            | VerifyEcdsaSecp256k1Signature
            | VerifySchnorrSecp256k1Signature
            | BlsFinalVerify
            | ValueContains
    ) {
        return Some(builtin.to_string());
    }
    let sign = Relation::of(builtin)?.sign();
    let constants =
        [operands[0], operands[1]].map(|operand| code.constant(operand).map(|value| value.view()));
    let is_index =
        |constant: &Option<View<'_>>| matches!(constant, Some(View::Int(0..MOST_CONSTRUCTORS)));
    if builtin == EqualsInteger && constants.iter().any(is_index) {
        return None;
    }
    let [left, right] = constants.map(|constant| match constant {
        Some(View::Int(number)) => grouped(number),
        Some(View::Bytes(bytes)) if bytes.len() <= 32 => names::show_named_bytes(bytes),
        _ => "_".into(),
    });
    Some(format!("{left} {sign} {right}"))
}

fn message(code: &Code, site: Site) -> Option<String> {
    Some(format!("trace {:?}", code.text(site)?))
}

fn calls_a_comparison(code: &Code, stretch: Site) -> bool {
    let (mut waiting, mut seen) = (vec![stretch], HashSet::default());
    let mut terms = 0;
    while let Some(function) = waiting.pop().filter(|_| terms < MOST_CALLED_TERMS) {
        for site in code.span(function).map(Site) {
            if comparison(code, site).is_some() {
                return true;
            }
            let called = code.resolve(site);
            // The next round of a loop is not new code.
            if code.is_function(called)
                && called != site
                && !code.span(called).contains(&stretch.0)
                && seen.insert(called)
            {
                waiting.push(called);
            }
        }
        terms += code.span(function).len();
    }
    false
}
