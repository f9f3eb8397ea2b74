//! Each validator's section: its checks, mutants and unreached code.

use super::parts::{table, test_name};
use crate::analysis::html::{Html, html};
use crate::analysis::summary::listed;
use crate::analysis::{Check, Fate, Kind, Mutant, Status, Unreached, ValidatorReport};
use crate::wording::{counted, grouped};

/// A list that opens by itself if it calls for action, and is left out if it is empty.
fn group(title: &str, advice: &str, is_gap: bool, head: Html, rows: Vec<Html>) -> Html {
    if rows.is_empty() {
        return Html::default();
    }
    html!(
        "<details{}><summary>{} <span class=count>{}</span></summary><p class=note>{}</p>{}</details>",
        if is_gap {
            html!(" open class=gap")
        } else {
            Html::default()
        },
        title,
        grouped(rows.len()),
        advice,
        table(head, rows),
    )
}

fn kind(kind: Kind) -> Html {
    match kind {
        Kind::Logic => Html::default(),
        Kind::Control => html!(" <span class=tag>control</span>"),
        Kind::Decoding => html!(" <span class=tag>decoding</span>"),
    }
}

fn check_row(check: &Check) -> Html {
    let runs = |count: usize| match count {
        0 => html!("<td class=\"n never\">never"),
        _ => html!("<td class=n>{}", counted(count, "run")),
    };
    let trace = check
        .trace
        .iter()
        .map(|trace| html!("<div class=note>traces “{}”</div>", trace));
    html!(
        "<tr><td>{}<td><code title=\"term {}\">{}</code>{}{}{}{}<td class=dim>{}",
        listed(&check.actions),
        check.term,
        check.text,
        kind(check.kind),
        trace.collect::<Html>(),
        runs(check.true_runs),
        runs(check.false_runs),
        test_name(&check.test),
    )
}

fn mutant_row(mutant: &Mutant) -> Html {
    let fate = match &mutant.fate {
        Fate::Survived { reruns: 0 } => html!("no test gives it a different answer"),
        Fate::Survived { reruns } => html!("the same verdict in {}", counted(*reruns, "run")),
        Fate::Equivalent => html!("the script fails anyway"),
        Fate::Noticed { by } => html!("noticed by {}", test_name(by)),
    };
    html!(
        "<tr><td>{}<td><code title=\"term {}\">{}</code><td class=change>{}<td class=dim>{}",
        listed(&mutant.actions),
        mutant.term,
        mutant.check,
        mutant.change,
        fate,
    )
}

fn unreached_row(code: &Unreached) -> Html {
    let when = code
        .when
        .as_ref()
        .map_or(html!("<span class=dim>unknown</span>"), |when| {
            html!("<code>{}</code>", when)
        });
    let holds: Html = code
        .holds
        .iter()
        .map(|held| html!("<code class=chip>{}</code> ", held))
        .collect();
    html!(
        "<tr><td>{}<td>{}<td class=n title=\"from term {}\">{}",
        when,
        holds,
        code.term,
        grouped(code.terms)
    )
}

pub(super) fn validator((index, validator): (usize, &ValidatorReport)) -> Html {
    let checks = |title, advice, is_gap, pick: &dyn Fn(&Check) -> bool| {
        let head = html!(
            "<th class=under>Under<th>Check<th class=n>True<th class=n>False<th class=last>Reached by"
        );
        group(
            title,
            advice,
            is_gap,
            head,
            validator
                .checks
                .iter()
                .filter(|each| pick(each))
                .map(check_row)
                .collect(),
        )
    };
    let mutants = |title, advice, is_gap, pick: &dyn Fn(&Mutant) -> bool| {
        let head = html!("<th class=under>Under<th>Check<th>Change<th class=last>Result");
        group(
            title,
            advice,
            is_gap,
            head,
            validator
                .mutants
                .iter()
                .filter(|each| pick(each))
                .map(mutant_row)
                .collect(),
        )
    };
    let unreached = |title, advice, is_gap| {
        let rows = validator
            .unreached
            .iter()
            .filter(|code| code.is_gap() == is_gap)
            .map(unreached_row);
        group(
            title,
            advice,
            is_gap,
            html!("<th>Runs when<th>Holds<th class=n>Terms"),
            rows.collect(),
        )
    };
    let logic = |status| move |check: &Check| check.kind == Kind::Logic && check.status == status;
    let is_noticed = |mutant: &Mutant| matches!(mutant.fate, Fate::Noticed { .. });
    let gaps = Html::from_iter([
        checks(
            "Checks that no test made fail",
            "Each could be deleted and the tests would still pass. Vary the test that reaches it so that it goes the other way.",
            true,
            &logic(Status::NeverFailed),
        ),
        checks(
            "Checks that no test made pass",
            "They were reached only by runs that failed.",
            true,
            &logic(Status::NeverPassed),
        ),
        mutants(
            "Mutants that no test noticed",
            "The tests pass on a script with this change.",
            true,
            &Mutant::is_gap,
        ),
        unreached(
            "Code that no test reached",
            "Its checks count as untested.",
            true,
        ),
    ]);
    let verdict = match (gaps.is_empty(), validator.coverage.total) {
        (false, _) => gaps,
        (true, 0) => html!("<p class=note>No check of logic was found in it.</p>"),
        (true, _) => html!("<p class=clear>No gap was found in the tests of its logic.</p>"),
    };
    let rest = Html::from_iter([
        checks(
            "Checks that went both ways",
            "In a search, a check is True if it holds for any item.",
            false,
            &logic(Status::BothWays),
        ),
        mutants(
            "Mutants that a test noticed",
            "A verdict changes.",
            false,
            &is_noticed,
        ),
        checks(
            "Decoding, loops and matches",
            "They check the shape of data or pick what to check next, and are not scored.",
            false,
            &|check| check.kind != Kind::Logic,
        ),
        mutants(
            "Mutants that no test could notice",
            "They are not scored.",
            false,
            &|mutant| !mutant.is_gap() && !is_noticed(mutant),
        ),
        unreached(
            "Unreached decoding, loops and helpers",
            "No comparison of values was found in it, and it is not scored.",
            false,
        ),
    ]);
    html!(
        "<section id=v{}><h2>{}</h2><p class=facts>{} bytes · {} · {}, {} failing<br>checks {} · branches {} · terms {}{}</p>{}{}</section>",
        index,
        validator.name,
        grouped(validator.size),
        counted(validator.hashes.len(), "instance"),
        counted(validator.passed + validator.failed, "different run"),
        grouped(validator.failed),
        validator.coverage,
        validator.branches,
        validator.terms,
        validator
            .mutation
            .map(|score| format!(" · mutants {score}"))
            .unwrap_or_default(),
        verdict,
        rest,
    )
}
