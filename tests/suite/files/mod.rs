//! Users' files, clean and as people save them again.

mod data;
mod eras;
mod params;
mod scripts;
mod transactions;
mod utxos;
mod writing;

use std::fmt::Debug;

use plutus_test::files::FileError;
use tempfile::NamedTempFile;

fn file(content: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    file
}

/// The same text, as editors, shells and other tools leave it.
fn saved_again(text: &str) -> Vec<NamedTempFile> {
    let marked = format!("\u{feff}{text}");
    let mut files = vec![
        file(text),
        file(format!("{text}\n").replace('\n', "\r\n")),
        file(format!("\n \t{text}  \n\n")),
        file(&marked),
        file(
            marked
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<_>>(),
        ),
        file(
            marked
                .encode_utf16()
                .flat_map(u16::to_be_bytes)
                .collect::<Vec<_>>(),
        ),
        file(upper_case_hex(text)),
    ];
    if let Ok(json @ (serde_json::Value::Object(_) | serde_json::Value::Array(_))) =
        serde_json::from_str(text)
    {
        files.push(file(format!("{json:#}")));
        files.push(file(with_reversed_keys(&json)));
    }
    files
}

fn upper_case_hex(text: &str) -> String {
    let is_hex = |word: &str| word.len() > 4 && word.chars().all(|c| c.is_ascii_hexdigit());
    (text.split_inclusive(['"', '#', '\n']))
        .map(
            |word| match is_hex(word.trim_end_matches(['"', '#', '\n'])) {
                true => word.to_uppercase(),
                false => word.to_owned(),
            },
        )
        .collect()
}

fn with_reversed_keys(json: &serde_json::Value) -> String {
    match json {
        serde_json::Value::Object(members) => {
            let member = |(key, value)| format!("{key:?}:{}", with_reversed_keys(value));
            format!(
                "{{{}}}",
                members
                    .iter()
                    .rev()
                    .map(member)
                    .collect::<Vec<_>>()
                    .join(",")
            )
        }
        serde_json::Value::Array(items) => {
            format!(
                "[{}]",
                items
                    .iter()
                    .map(with_reversed_keys)
                    .collect::<Vec<_>>()
                    .join(",")
            )
        }
        leaf => leaf.to_string(),
    }
}

#[track_caller]
fn assert_refused<T: Debug>(result: Result<T, FileError>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}\nlacks: {words}");
}
