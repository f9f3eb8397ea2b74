//! Tests of the state, and an accepted and a refused transaction for each rule.

mod certificates;
mod draft;
mod governance;
mod judging;
mod money;
mod signatures;
mod state;
mod witnesses;

use std::collections::BTreeSet;

use super::{Rule, RuleSet};
use draft::Draft;

/// Changes a valid draft so that it stays valid when `off` is 0, and breaks the rule when it is 1.
type Example = (Rule, fn(draft: &mut Draft, off: u64));

const TABLES: [&[Example]; 5] = [
    money::EXAMPLES,
    signatures::EXAMPLES,
    witnesses::EXAMPLES,
    certificates::EXAMPLES,
    governance::EXAMPLES,
];

fn check(examples: &[Example]) {
    for (row, &(rule, change)) in examples.iter().enumerate() {
        let [good, bad] = [0, 1].map(|off| {
            let mut draft = Draft::new();
            change(&mut draft, off);
            draft
        });
        let (judgement, after) = good.submit(RuleSet::EMPTY);
        assert_eq!(judgement.violations, [], "row {row}, {rule}");
        assert_eq!(
            all_lovelace(&after),
            all_lovelace(&good.ledger),
            "row {row}, {rule}"
        );

        let (judgement, after) = bad.submit(RuleSet::EMPTY);
        let broken: RuleSet = judgement
            .violations
            .iter()
            .map(|violation| violation.rule)
            .collect();
        assert_eq!(
            broken,
            rule.into(),
            "row {row}: {:#?}",
            judgement.violations
        );
        assert!(
            after == bad.ledger,
            "row {row}, {rule}: a refusal changed the ledger"
        );
        println!("{}", judgement.violations[0]);

        let (judgement, after) = bad.submit(rule.into());
        assert_eq!(
            judgement.is_accepted(),
            rule.can_be_waived(),
            "row {row}, {rule}"
        );
        assert_eq!(
            after != bad.ledger,
            rule.can_be_waived(),
            "row {row}, {rule}"
        );
        assert!(
            !judgement.violations.is_empty(),
            "row {row}, {rule}: a waiver hid the violation"
        );
    }
}

fn all_lovelace(ledger: &super::Ledger) -> u64 {
    let pots = ledger.pots();
    (ledger.utxos().map(|utxo| utxo.output.value.lovelace))
        .chain(ledger.accounts().map(|(_, account)| account.rewards))
        .chain([ledger.deposits(), pots.treasury, pots.fees, pots.donations])
        .sum()
}

#[test]
fn rules_of_money_size_and_time() {
    check(money::EXAMPLES);
}

#[test]
fn rules_of_signatures() {
    check(signatures::EXAMPLES);
}

#[test]
fn rules_of_witnesses() {
    check(witnesses::EXAMPLES);
}

#[test]
fn rules_of_withdrawals_and_certificates() {
    check(certificates::EXAMPLES);
}

#[test]
fn rules_of_governance() {
    check(governance::EXAMPLES);
}

#[test]
fn every_rule_has_an_example() {
    let mut covered: BTreeSet<_> = TABLES
        .into_iter()
        .flatten()
        .map(|(rule, _)| *rule)
        .collect();
    // Bytes that do not decode never reach the ledger; the codec's tests have them.
    covered.insert(Rule::Decoding);
    assert_eq!(Vec::from_iter(covered), Rule::ALL);
}

#[test]
fn every_rule_is_in_the_manual() {
    for rule in Rule::ALL {
        let mark = if rule.can_be_waived() { "" } else { " †" };
        let row = format!("| `{rule}`{mark} | `{}` |", rule.predicate());
        assert!(
            include_str!("../../../docs/ledger.md").contains(&row),
            "{row}"
        );
    }
}

#[test]
fn rules_parse_from_either_name() {
    for &rule in Rule::ALL {
        assert_eq!(rule.name().parse(), Ok(rule));
        for protocol in [10, 11] {
            let predicate = rule.predicate_at(protocol);
            assert_eq!(
                predicate.parse::<Rule>().unwrap().predicate_at(protocol),
                predicate
            );
        }
    }
    let error = "FeeToSmall".parse::<Rule>().unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"no ledger rule is called "FeeToSmall"; the closest is FeeTooSmall"#
    );
    let all: RuleSet = Rule::ALL.iter().copied().collect();
    assert!(all.iter().eq(Rule::ALL.iter().copied()));
}
