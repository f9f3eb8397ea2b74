//! Reading the entries of `validators`, and merging those that describe one script.

use std::collections::HashMap;

use crate::json::{Error, Json, Object};
use crate::read_schema::SchemaReader;
use crate::schema::{SchemaId, Schemas, Shape};

/// What a script is run for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Purpose {
    /// Spending an output.
    Spend,
    /// Minting or burning.
    Mint,
    /// Withdrawing rewards.
    Withdraw,
    /// Publishing a certificate.
    Publish,
    /// Voting.
    Vote,
    /// Proposing a governance action.
    Propose,
}

impl Purpose {
    const ALL: [Purpose; 6] = [
        Self::Spend,
        Self::Mint,
        Self::Withdraw,
        Self::Publish,
        Self::Vote,
        Self::Propose,
    ];

    fn from_word(word: &str) -> Option<Purpose> {
        Some(match word {
            "spend" => Self::Spend,
            "mint" => Self::Mint,
            "withdraw" => Self::Withdraw,
            "publish" | "certify" => Self::Publish,
            "vote" => Self::Vote,
            "propose" => Self::Propose,
            _ => return None,
        })
    }
}

/// One script, with everything that the blueprint's entries say about it.
#[derive(Clone, Debug)]
pub struct Validator {
    /// Its title, without the purpose: `market.market`.
    pub title: String,
    /// The shortest end of the title that no other validator shares: `market`.
    pub name: String,
    /// The titles of its entries: `market.market.spend`, `market.market.else`.
    pub entries: Vec<String>,
    /// Its documentation.
    pub description: Option<String>,
    /// What must be applied before it can run.
    pub parameters: Vec<Parameter>,
    /// The datum of the outputs that it guards.
    pub datum: Option<SchemaId>,
    /// The purposes that it handles. A catch-all `else` counts only where there is nothing else.
    pub handlers: Vec<Handler>,
    /// `compiledCode`, as written.
    pub code: Option<String>,
    /// `hash`, as written.
    pub hash: Option<String>,
}

/// A compile-time parameter.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// Its name.
    pub name: Option<String>,
    /// What it holds.
    pub schema: SchemaId,
}

/// What a validator expects for one purpose.
#[derive(Clone, Copy, Debug)]
pub struct Handler {
    /// The purpose.
    pub purpose: Purpose,
    /// The redeemer, as it is on chain.
    pub redeemer: SchemaId,
}

impl Handler {
    /// The redeemer that the author wrote, if Aiken 1.0 wraps it in constructor 1 to tell a spend
    /// from the script's other purposes.
    pub fn wrapped_redeemer(&self, schemas: &Schemas) -> Option<SchemaId> {
        let node = &schemas[self.redeemer];
        let Shape::Sum(constructors) = &node.shape else {
            return None;
        };
        let [only] = &constructors[..] else {
            return None;
        };
        let [field] = &only.fields[..] else {
            return None;
        };
        let is_wrapper = node.key.as_ref()?.starts_with("RedeemerWrapper$") && only.index == 1;
        (self.purpose == Purpose::Spend && is_wrapper).then_some(field.schema)
    }
}

/// What the preamble tells about how to read titles.
#[derive(Clone, Copy)]
pub(crate) struct Dialect {
    /// Before V3, a script that takes no datum cannot spend, and there is no governance.
    pub(crate) before_v3: bool,
    pub(crate) aiken: bool,
}

/// Reads one entry, as a validator of its own.
pub(crate) fn read_entry<'a>(
    entry: &Object<'a>,
    position: usize,
    dialect: Dialect,
    reader: &mut SchemaReader<'a>,
) -> Result<Validator, Error> {
    let title = entry
        .text("title")?
        .unwrap_or_else(|| format!("validator_{position}"));
    let datum = arguments(entry.get("datum"), reader)?
        .first()
        .map(|datum| datum.schema);
    let mut redeemers = arguments(entry.get("redeemer"), reader)?;
    if redeemers.is_empty() {
        redeemers.push(Argument {
            name: None,
            purposes: Vec::new(),
            schema: SchemaId::ANY,
        });
    }
    let implied = implied_purposes(&title, datum.is_some(), dialect);
    let mut handlers: Vec<Handler> = Vec::new();
    for redeemer in &redeemers {
        let purposes = if redeemer.purposes.is_empty() {
            &implied
        } else {
            &redeemer.purposes
        };
        for &purpose in purposes {
            if handlers.iter().all(|handler| handler.purpose != purpose) {
                handlers.push(Handler {
                    purpose,
                    redeemer: redeemer.schema,
                });
            }
        }
    }
    let mut parameters = Vec::new();
    if let Some(list) = entry.get("parameters") {
        for json in list.array()? {
            let first = arguments(Some(json.clone()), reader)?.into_iter().next();
            let Argument { name, schema, .. } =
                first.ok_or_else(|| json.error("`oneOf` is empty"))?;
            parameters.push(Parameter { name, schema });
        }
    }
    Ok(Validator {
        name: title.clone(),
        entries: vec![title.clone()],
        title,
        description: entry.text("description")?,
        parameters,
        datum,
        handlers,
        code: entry.text("compiledCode")?,
        hash: entry.text("hash")?,
    })
}

fn implied_purposes(title: &str, has_datum: bool, dialect: Dialect) -> Vec<Purpose> {
    // In Aiken 1.0 the last word is the author's name for a function, and promises nothing.
    let titled = split_purpose(title).filter(|_| !(dialect.aiken && dialect.before_v3));
    match titled.and_then(|(_, word)| Purpose::from_word(word)) {
        Some(purpose) => vec![purpose],
        None if has_datum => vec![Purpose::Spend],
        None if dialect.before_v3 => vec![Purpose::Mint, Purpose::Withdraw, Purpose::Publish],
        None => Purpose::ALL.to_vec(),
    }
}

/// `("market.market", "spend")` of `market.market.spend`.
fn split_purpose(title: &str) -> Option<(&str, &str)> {
    title
        .rsplit_once('.')
        .filter(|(_, word)| *word == "else" || Purpose::from_word(word).is_some())
}

struct Argument {
    name: Option<String>,
    purposes: Vec<Purpose>,
    schema: SchemaId,
}

/// An argument, or the alternatives that it has for different purposes.
fn arguments<'a>(
    json: Option<Json<'a>>,
    reader: &mut SchemaReader<'a>,
) -> Result<Vec<Argument>, Error> {
    let Some(json) = json else {
        return Ok(Vec::new());
    };
    let object = json.object()?;
    // OpShin writes `{}` for a redeemer that it knows nothing about.
    if object.members().next().is_none() {
        return Ok(Vec::new());
    }
    let mut read = |object: &Object<'a>| {
        Ok(Argument {
            name: object.text("title")?,
            purposes: object.read("purpose", purposes)?.unwrap_or_default(),
            // OpShin writes `{}` for a redeemer that it knows nothing about.
            schema: reader.schema_or_any(object, "schema")?,
        })
    };
    match object.get("oneOf") {
        Some(options) => options
            .array()?
            .map(|option| read(&option.object()?))
            .collect(),
        None => Ok(vec![read(&object)?]),
    }
}

fn purposes(json: &Json) -> Result<Vec<Purpose>, Error> {
    let one = |json: Json| {
        Purpose::from_word(&json.string()?)
            .ok_or_else(|| json.expected("spend, mint, withdraw, publish, vote or propose"))
    };
    if json.is_object() {
        json.object()?.require("oneOf")?.array()?.map(one).collect()
    } else {
        Ok(vec![one(json.clone())?])
    }
}

/// Joins the per-purpose entries of each script, and gives every script a short name.
pub(crate) fn merge(entries: Vec<Validator>) -> Vec<Validator> {
    let mut groups: Vec<Vec<Validator>> = Vec::new();
    let mut by_stem = HashMap::new();
    for entry in entries {
        let stem = split_purpose(&entry.title).map_or(&*entry.title, |(stem, _)| stem);
        let position = *by_stem.entry(stem.to_owned()).or_insert(groups.len());
        groups.resize_with(groups.len().max(position + 1), Vec::new);
        groups[position].push(entry);
    }
    let mut validators: Vec<Validator> = groups.into_iter().flat_map(join).collect();

    let mut uses: HashMap<String, usize> = HashMap::new();
    for validator in &validators {
        *uses
            .entry(last_word(&validator.title).to_owned())
            .or_default() += 1;
    }
    for validator in &mut validators {
        let word = last_word(&validator.title);
        validator.name = if uses[word] == 1 {
            word
        } else {
            &validator.title
        }
        .to_owned();
    }
    validators
}

/// The end of a dotted title. Free text, and a bare purpose, are no names on their own.
fn last_word(title: &str) -> &str {
    match title.rsplit_once('.') {
        Some((_, word))
            if word.starts_with(char::is_alphabetic)
                && !title.contains(' ')
                && split_purpose(title).is_none() =>
        {
            word
        }
        _ => title,
    }
}

/// One validator, if the entries are the purposes of one script; otherwise the entries as they are.
fn join(mut group: Vec<Validator>) -> Vec<Validator> {
    let is_else = |entry: &Validator| entry.title.ends_with(".else");
    let first = &group[0];
    let Some((stem, _)) = split_purpose(&first.title) else {
        return group;
    };
    let one_script = group.iter().all(|entry| {
        split_purpose(&entry.title).is_some()
            && entry.code == first.code
            && entry.hash == first.hash
            && entry.parameters.len() == first.parameters.len()
    });
    let named = || group.iter().filter(|entry| !is_else(entry));
    let mut handlers: Vec<Handler> = named().flat_map(|entry| entry.handlers.clone()).collect();
    handlers.sort_by_key(|handler| handler.purpose);
    if !one_script
        || handlers
            .windows(2)
            .any(|pair| pair[0].purpose == pair[1].purpose)
    {
        return group;
    }
    let title = stem.to_owned();
    let entries = group.iter().map(|entry| entry.title.clone()).collect();
    let datum = group.iter().find_map(|entry| entry.datum);
    let description = group.iter().find_map(|entry| entry.description.clone());
    let first = group.swap_remove(0);
    if handlers.is_empty() {
        handlers.clone_from(&first.handlers);
    }
    vec![Validator {
        title,
        entries,
        datum,
        description,
        handlers,
        ..first
    }]
}
