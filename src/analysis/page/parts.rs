//! The pieces that more than one section of the page has.

use crate::analysis::html::{Html, html};
use crate::wording::grouped;

/// The rows of a table that the page holds. JSON has them all.
const MOST_ROWS: usize = 500;

pub(super) fn bar(percent: f64, tone: &str) -> Html {
    html!(
        "<span class=\"bar {}\"><i style=\"width:{}%\"></i></span>",
        tone,
        format!("{:.1}", percent.min(100.0))
    )
}

pub(super) fn load(percent: f64) -> Html {
    bar(percent, if percent > 80.0 { "high" } else { "load" })
}

pub(super) fn table(head: Html, rows: Vec<Html>) -> Html {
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

/// A long one breaks between its modules.
pub(super) fn test_name(name: &str) -> Html {
    name.split_inclusive("::")
        .map(|part| html!("{}<wbr>", part))
        .collect()
}
