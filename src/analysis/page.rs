//! A report as one HTML page that needs no other file.

use super::flame::{ROW_HEIGHT, Unit};
use super::html::{Html, html};
use super::summary::listed;
use super::{
    Check, Fate, Kind, Mutant, Profile, Report, Score, Status, TestBudget, Unreached, Usage,
    ValidatorReport,
};
use crate::types::grouped;
use crate::wording::counted;

/// The rows of a table that the page holds. JSON has them all.
const MOST_ROWS: usize = 500;

impl Report {
    /// The page. It follows the reader's light or dark theme and makes no request.
    pub fn to_html(&self) -> String {
        let link = |(index, validator): (usize, &ValidatorReport)| {
            html!("<a href=\"#v{}\">{}</a>", index, validator.name)
        };
        let warning = |warning| html!("<p class=warning>{}</p>", warning);
        html!(
            "<!doctype html><html lang=en><meta charset=utf-8>\
             <meta name=viewport content=\"width=device-width,initial-scale=1\">\
             <meta http-equiv=Content-Security-Policy \
             content=\"default-src 'none';style-src 'unsafe-inline';script-src 'unsafe-inline'\">\
             <title>plutus-test report</title><style>{}</style>\
             <header><h1>plutus-test report</h1>\
             <nav>{}<a href=#budgets>Budgets</a><a href=#profiles>Profiles</a></nav></header>\
             <main>{}{}{}{}{}</main><script>{}</script></html>\n",
            Html::trusted(include_str!("page.css")),
            self.validators
                .iter()
                .enumerate()
                .map(link)
                .collect::<Html>(),
            self.warnings.iter().map(warning).collect::<Html>(),
            overview(self),
            self.validators
                .iter()
                .enumerate()
                .map(validator)
                .collect::<Html>(),
            budgets(&self.tests),
            profiles(&self.profiles),
            Html::trusted(include_str!("page.js")),
        )
        .into_string()
    }
}

fn bar(percent: f64, tone: &str) -> Html {
    html!(
        "<span class=\"bar {}\"><i style=\"width:{}%\"></i></span>",
        tone,
        format!("{:.1}", percent.min(100.0))
    )
}

fn tile(figure: String, meaning: String, bar: Html) -> Html {
    html!(
        "<div class=tile><b>{}</b>{}<span>{}</span></div>",
        figure,
        bar,
        meaning
    )
}

fn score_tile(score: Score, meaning: &str) -> Html {
    let meaning = format!(
        "{} of {} {meaning}",
        grouped(score.hit),
        grouped(score.total)
    );
    tile(
        format!("{}%", score.whole_percent()),
        meaning,
        bar(score.percent(), "score"),
    )
}

fn load(percent: f64) -> Html {
    bar(percent, if percent > 80.0 { "high" } else { "load" })
}

fn overview(report: &Report) -> Html {
    let mutants = match report.mutation {
        Some(score) => score_tile(score, "mutants were noticed by a test"),
        None => tile(
            "–".into(),
            "add --mutants to see which weakened scripts pass the tests".into(),
            Html::default(),
        ),
    };
    let peak = report.tests.first().map_or(0.0, TestBudget::peak);
    let meaning = format!(
        "of a limit, at the most, in {}",
        counted(report.tests.len(), "test")
    );
    html!(
        "<div class=tiles>{}{}{}{}</div>",
        score_tile(report.coverage, "checks were made to both pass and fail"),
        mutants,
        score_tile(
            report.validators.iter().map(|each| each.branches).sum(),
            "compiled branches were taken"
        ),
        tile(format!("{peak:.1}%"), meaning, load(peak)),
    )
}

fn table(head: Html, rows: Vec<Html>) -> Html {
    let more = match rows.len().saturating_sub(MOST_ROWS) {
        0 => Html::default(),
        count => html!(
            "<p class=note>And {} more, which <code>--json</code> lists.</p>",
            grouped(count)
        ),
    };
    let rows: Html = rows.into_iter().take(MOST_ROWS).collect();
    html!(
        "<div class=scroll><table><thead><tr>{}<tbody>{}</table></div>{}",
        head,
        rows,
        more
    )
}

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

/// A long one breaks between its modules.
fn test_name(name: &str) -> Html {
    name.split_inclusive("::")
        .map(|part| html!("{}<wbr>", part))
        .collect()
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

fn validator((index, validator): (usize, &ValidatorReport)) -> Html {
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

fn budgets(tests: &[TestBudget]) -> Html {
    let usage = |usage: Usage| {
        let share = format!("{:.1}%", usage.percent());
        html!(
            "<td class=n>{}<td class=share title=\"of {}\">{}{}",
            grouped(usage.used),
            grouped(usage.limit),
            load(usage.percent()),
            share
        )
    };
    let row = |test: &TestBudget| {
        html!(
            "<tr><td>{}{}<td class=n>{}{}{}{}<td class=n>{}",
            test_name(&test.name),
            if test.ok {
                Html::default()
            } else {
                html!(" <span class=\"tag never\">failed</span>")
            },
            grouped(test.steps),
            usage(test.cpu),
            usage(test.mem),
            usage(test.size),
            format!(
                "{}.{:06}",
                grouped(test.fee / 1_000_000),
                test.fee % 1_000_000
            ),
        )
    };
    let head = html!(
        "<th>Test<th class=n>Steps<th class=n>CPU<th><th class=n>Memory<th><th class=n>Bytes<th><th class=n>Fee, ada"
    );
    html!(
        "<section id=budgets><h2>Budgets</h2>\
         <p class=facts>The most that one transaction of each test used, against the protocol's limits.</p>\
         <input type=search placeholder=\"Filter tests\" aria-label=\"Filter tests\">{}</section>",
        table(head, tests.iter().map(row).collect()),
    )
}

fn profiles(profiles: &[Profile]) -> Html {
    let option = |profile: &Profile| {
        let verdict = if profile.passed { "" } else { ", fails" };
        html!(
            "<option>{} {}{} · {} cpu · {}</option>",
            profile.validator,
            profile.action,
            verdict,
            grouped(profile.cpu),
            profile.test
        )
    };
    if profiles.is_empty() {
        return html!(
            "<section id=profiles><h2>Profiles</h2><p class=facts>No script ran.</p></section>"
        );
    }
    html!(
        "<section id=profiles><h2>Profiles</h2>\
         <p class=facts>Width is cost. A function (orange) is named after what it checks or reads; under it are its \
         builtins (blue) and the machine's own steps (grey). Click a frame to zoom.</p>\
         <select aria-label=\"Script run\">{}</select>{}</section>",
        profiles.iter().map(option).collect::<Html>(),
        profiles.iter().enumerate().map(profile).collect::<Html>(),
    )
}

fn profile((index, profile): (usize, &Profile)) -> Html {
    let part = |used, limit| {
        let percent = Usage { used, limit }.percent();
        html!(
            "<td class=n>{}<td class=share>{}{}",
            grouped(used),
            bar(percent, "load"),
            format!("{percent:.1}%")
        )
    };
    let rows = profile.builtins.iter().map(|cost| {
        let (cpu, mem) = (part(cost.cpu, profile.cpu), part(cost.mem, profile.mem));
        html!(
            "<tr><td><code>{}</code><td class=n>{}{}{}",
            cost.name,
            grouped(cost.calls),
            cpu,
            mem
        )
    });
    html!(
        "<div class=profile{}><h3>CPU, {}</h3>{}<h3>Memory, {}</h3>{}{}</div>",
        if index > 0 { " hidden" } else { "" },
        grouped(profile.cpu),
        flames(profile, Unit::Cpu),
        grouped(profile.mem),
        flames(profile, Unit::Memory),
        table(
            html!("<th>Builtin<th class=n>Calls<th class=n>CPU<th><th class=n>Memory<th>"),
            rows.collect()
        ),
    )
}

/// The frames of a flame graph, without the heading, style and script that a file of its own needs.
fn flames(profile: &Profile, unit: Unit) -> Html {
    let svg = profile.svg(unit);
    let frames = (svg.split_once("<svg id=\"frames\""))
        .and_then(|(_, rest)| rest.split_once('>')?.1.split_once("</svg>"))
        .map_or("", |(frames, _)| frames);
    let tops = frames.split("<rect ").filter_map(|rect| {
        rect.split_once(" y=\"")?
            .1
            .split_once('"')?
            .0
            .parse::<usize>()
            .ok()
    });
    let (top, bottom) = (tops.clone().min().unwrap_or(0), tops.max().unwrap_or(0));
    // The first row is the total, which the second repeats.
    html!(
        "<svg class=flames height={}><g transform=\"translate(0 -{})\">{}</g></svg>",
        bottom - top,
        top + ROW_HEIGHT,
        Html::trusted(frames),
    )
}
