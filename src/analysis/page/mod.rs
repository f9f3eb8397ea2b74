//! A report as one HTML page that needs no other file.

mod costs;
mod parts;
mod validators;

use self::costs::{budgets, profiles};
use self::parts::{bar, load};
use self::validators::validator;
use super::html::{Html, html};
use super::{Report, Score, TestBudget, ValidatorReport};
use crate::wording::{counted, grouped};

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
