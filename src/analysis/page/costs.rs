//! The sections on budgets and profiles.

use super::parts::{bar, load, table, test_name};
use crate::analysis::flame::{ROW_HEIGHT, Unit};
use crate::analysis::html::{Html, html};
use crate::analysis::{Profile, TestBudget, Usage};
use crate::wording::grouped;

pub(super) fn budgets(tests: &[TestBudget]) -> Html {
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

pub(super) fn profiles(profiles: &[Profile]) -> Html {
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
