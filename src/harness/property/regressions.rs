//! Saved counterexamples, which later runs try first.
//!
//! A line holds the seed of an input and the turns that its shrinking took, so the shrunk input is
//! tried again as well, whatever its type.

use std::fmt;
use std::path::Path;

use crate::files::{FileError, read_text, write_atomically};

const HEADER: &str =
    "# Counterexamples that this property once had. They run first; check this file in.\n";

/// The most inputs that one shrink tries.
pub(super) const MOST_TURNS: usize = 1_000_000;

/// How to make an input again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Recipe {
    pub(super) seed: u64,
    /// Whether each input on the way to it failed.
    pub(super) turns: Vec<bool>,
}

/// `v1 00000000075bcd15 2,1,4`: after the seed, the lengths of runs of failures and passes in turn.
impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lengths: Vec<_> = self
            .turns
            .chunk_by(|a, b| a == b)
            .map(|run| run.len().to_string())
            .collect();
        f.write_str(format!("v1 {:016x} {}", self.seed, lengths.join(",")).trim_end())
    }
}

impl Recipe {
    fn parse(line: &str) -> Option<Self> {
        let mut words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        words.next().filter(|version| *version == "v1")?;
        let seed = u64::from_str_radix(words.next()?, 16).ok()?;
        let mut turns = Vec::new();
        for (index, length) in words.enumerate() {
            let length = length
                .parse()
                .ok()
                .filter(|length| *length <= MOST_TURNS - turns.len())?;
            turns.extend(std::iter::repeat_n(index % 2 == 0, length));
        }
        Some(Self { seed, turns })
    }
}

pub(super) fn load(path: &Path) -> Result<Vec<Recipe>, FileError> {
    parse(&text_at(path)?).map_err(|error| error.in_file(path))
}

/// Adds a line, with `input` as its comment.
pub(super) fn save(path: &Path, recipe: &Recipe, input: &str) -> Result<(), FileError> {
    let text = text_at(path)?;
    if parse(&text)?.contains(recipe) {
        return Ok(());
    }
    let comment = input.replace(char::is_control, " ");
    write_atomically(
        path,
        format!("{}\n{recipe} # {comment}\n", text.trim_end()).as_bytes(),
    )
}

fn text_at(path: &Path) -> Result<String, FileError> {
    if path.exists() {
        read_text(path)
    } else {
        Ok(HEADER.into())
    }
}

fn parse(text: &str) -> Result<Vec<Recipe>, FileError> {
    let lines = text
        .lines()
        .map(|line| line.split('#').next().unwrap_or(line).trim())
        .enumerate();
    let recipe = |(index, line)| {
        Recipe::parse(line).ok_or_else(|| {
            let cause = "expected `v1`, a seed and a list of counts; delete the line, or upgrade \
                plutus-test if a newer release wrote it";
            FileError::new(cause).at(format_args!("line {}", index + 1))
        })
    };
    lines
        .filter(|(_, line)| !line.is_empty())
        .map(recipe)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recipe_is_saved_once_and_its_comment_stays_a_comment() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("regressions/test.txt");
        let shrunk = Recipe {
            seed: 7,
            turns: vec![true, true, false, true],
        };
        let whole = Recipe {
            seed: u64::MAX,
            turns: Vec::new(),
        };
        for recipe in [&shrunk, &whole, &shrunk] {
            save(&path, recipe, "text = \nv1 1").unwrap();
        }
        assert_eq!(load(&path).unwrap(), [shrunk, whole]);
    }

    #[test]
    fn a_bad_line_is_named() {
        assert_eq!(
            parse("# note\r\n\r\n v1 0A 1,2 # x\r\n").unwrap()[0].turns,
            [true, false, false]
        );
        for line in ["v2 0a", "v1", "v1 0a 99999999999", "<<<<<<< HEAD"] {
            assert_eq!(
                parse(&format!("\n{line}")).unwrap_err().place(),
                Some("line 2")
            );
        }
    }
}
