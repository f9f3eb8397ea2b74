//! Where what a replay found differs from what the trace states.

use serde::Serialize;
use serde_json::Value;

use super::wildcard::ANY;
use crate::files::excerpt;
use crate::wording::grouped;

/// A line for each value that differs, such as `runs[0].cpu: recorded 5, found 6`.
pub(crate) fn differences<T: Serialize + PartialEq>(recorded: &T, found: &T) -> Vec<String> {
    let mut lines = Vec::new();
    if recorded != found {
        if let (Ok(recorded), Ok(found)) =
            (serde_json::to_value(recorded), serde_json::to_value(found))
        {
            compare("", &recorded, &found, &mut lines);
        }
        // JSON values hold no number beyond 64 bits, and take every star for a wildcard.
        if lines.is_empty() {
            let text = |value| serde_json::to_string(value).unwrap_or_default();
            lines.push(format!(
                "recorded {}, found {}",
                text(recorded),
                text(found)
            ));
        }
    }
    lines
}

fn compare(path: &str, recorded: &Value, found: &Value, lines: &mut Vec<String>) {
    match (recorded, found) {
        _ if recorded == found || (recorded == ANY && !found.is_null()) => {}
        (Value::Object(recorded), Value::Object(found)) => {
            for key in recorded
                .keys()
                .chain(found.keys().filter(|key| !recorded.contains_key(*key)))
            {
                let [recorded, found] =
                    [recorded, found].map(|object| object.get(key).unwrap_or(&Value::Null));
                compare(
                    format!("{path}.{key}").trim_start_matches('.'),
                    recorded,
                    found,
                    lines,
                );
            }
        }
        (Value::Array(recorded), Value::Array(found)) if recorded.len() == found.len() => {
            for (index, (recorded, found)) in recorded.iter().zip(found).enumerate() {
                compare(&format!("{path}[{index}]"), recorded, found, lines);
            }
        }
        _ => lines.push(format!(
            "{path}: recorded {}, found {}",
            show(recorded),
            show(found)
        )),
    }
}

fn show(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::Number(number) => grouped(number),
        _ => excerpt(&value.to_string()),
    }
}
