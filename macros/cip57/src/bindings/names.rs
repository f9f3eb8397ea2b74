//! Turning a blueprint's free text into Rust identifiers.

use std::collections::{HashMap, HashSet};

use heck::ToSnakeCase;

const MOST_NAME_CHARACTERS: usize = 200;
const KEYWORDS: &str = "abstract as async await become box break const continue do dyn else enum \
    extern false final fn for gen if impl in let loop macro match mod move mut override priv pub \
    ref return static struct trait true try type typeof unsafe unsized use virtual where while yield";

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
}

/// `UpperCamelCase` that leaves an author's capitals alone, as in `LMConfig`.
pub(super) fn camel(text: &str) -> String {
    let capitalised = words(text).flat_map(|word| {
        word[..1]
            .chars()
            .map(|first| first.to_ascii_uppercase())
            .chain(word[1..].chars())
    });
    capitalised.take(MOST_NAME_CHARACTERS).collect()
}

/// `snake_case`.
pub fn snake(text: &str) -> String {
    let mut name = words(text).collect::<Vec<_>>().join("_").to_snake_case();
    name.truncate(MOST_NAME_CHARACTERS);
    name
}

/// Names for the definition at `key`, from the shortest to the most qualified.
pub(super) fn qualifications(key: &str, name: &str) -> Vec<String> {
    let (path, arguments) = key.split_once(['$', '<']).unwrap_or((key, ""));
    let arguments = arguments.split(['$', '<', '>', ',']).flat_map(|argument| {
        // Older keys part arguments with `_`, which modules have too; only types are capitalised.
        argument
            .split(['/', '.', '_'])
            .filter(|word| word.starts_with(char::is_uppercase))
    });
    let applied = camel(name) + &arguments.map(camel).collect::<String>();
    let module = path
        .rsplit(['/', '.'])
        .nth(1)
        .map(camel)
        .unwrap_or_default();
    vec![camel(name), applied.clone(), module + &applied, camel(key)]
}

/// For each list of candidates, the first that no other list is left wanting.
pub(super) fn disambiguate(candidates: &[Vec<String>]) -> Vec<&str> {
    let mut chosen: Vec<&str> = candidates.iter().map(|all| all[0].as_str()).collect();
    for level in 1..candidates.iter().map(Vec::len).max().unwrap_or(0) {
        let mut uses: HashMap<&str, usize> = HashMap::new();
        chosen
            .iter()
            .for_each(|name| *uses.entry(name).or_default() += 1);
        for (name, all) in chosen.iter_mut().zip(candidates) {
            if let Some(longer) = all.get(level).filter(|_| uses[*name] > 1) {
                *name = longer;
            }
        }
    }
    chosen
}

/// The identifiers taken in one namespace, each with the last number that was put after it.
#[derive(Default)]
pub struct Scope {
    taken: HashSet<String>,
    numbers: HashMap<String, usize>,
}

impl Scope {
    pub(super) fn has(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    /// A fresh identifier as near as possible to `wanted`, which has only ASCII letters, digits
    /// and underscores. A keyword gets its `r#`.
    pub fn claim(&mut self, wanted: &str, fallback: &str) -> String {
        let stem = match wanted {
            "" => fallback.to_owned(),
            "Self" | "self" | "super" | "crate" => format!("{wanted}_"),
            _ if wanted.starts_with(|c: char| c.is_ascii_digit()) => format!("_{wanted}"),
            _ => wanted.to_owned(),
        };
        let mut name = stem.clone();
        let number = self.numbers.entry(stem.clone()).or_insert(1);
        while !self.taken.insert(name.clone()) {
            *number += 1;
            name = format!("{stem}{number}");
        }
        if KEYWORDS.split(' ').any(|keyword| keyword == name) {
            format!("r#{name}")
        } else {
            name
        }
    }
}
