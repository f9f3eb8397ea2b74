//! What is known of a value's type, from the ledger or from a blueprint, and how to write its parts.

use super::Step;
use super::ledger_types::Kind;
use crate::data::{Data, DataView};
use crate::types::{Language, names};
use crate::validator::{Schema, SchemaKind};
use crate::wording::{grouped, shortened};

/// The characters after which a value is cut short.
pub(super) const MOST_CHARACTERS: usize = 160;

#[derive(Clone, Default)]
pub(super) enum Type {
    #[default]
    Unknown,
    Ledger {
        kind: Kind,
        language: Language,
        /// The schema of a datum inside.
        datum: Option<Schema>,
    },
    Declared(Schema),
    /// The spending redeemer of an Aiken 1.0 multi-validator, inside its constructor.
    Wrapped(Schema),
}

impl From<Option<Schema>> for Type {
    fn from(schema: Option<Schema>) -> Self {
        let tells = |schema: &Schema| !matches!(schema.kind(), SchemaKind::Any);
        schema.filter(tells).map_or(Self::Unknown, Self::Declared)
    }
}

impl Type {
    pub(super) fn kind(&self) -> Option<Kind> {
        match self {
            Self::Ledger { kind, .. } => Some(*kind),
            _ => None,
        }
    }

    pub(super) fn or(self, other: Self) -> Self {
        if matches!(self, Self::Unknown) {
            other
        } else {
            self
        }
    }

    fn inner(&self, kind: Kind) -> Self {
        match (self, kind) {
            (Self::Ledger { datum, .. }, Kind::Datum) => datum.clone().into(),
            (
                Self::Ledger {
                    language, datum, ..
                },
                _,
            ) if kind != Kind::Plain => Self::Ledger {
                kind,
                language: *language,
                datum: datum.clone(),
            },
            _ => Self::Unknown,
        }
    }

    pub(super) fn constructor_name(&self, index: u64) -> Option<String> {
        match self {
            Self::Ledger { kind, language, .. } => {
                Some(kind.constructor(index, *language)?.0.into())
            }
            Self::Declared(schema) => Some(schema.constructor(index)?.name),
            Self::Unknown | Self::Wrapped(_) => None,
        }
    }

    pub(super) fn field_count(&self, constructor: u64) -> Option<usize> {
        match self {
            Self::Declared(schema) => Some(schema.constructor(constructor)?.fields.len()),
            _ => None,
        }
    }

    /// Its name, or else its index.
    pub(super) fn constructor(&self, index: u64) -> String {
        self.constructor_name(index)
            .unwrap_or_else(|| format!("constructor {index}"))
    }

    /// The name of a field or of a tuple's item, which is empty if a path leaves it out, and its type.
    pub(super) fn child(&self, constructor: Option<u64>, index: usize) -> (Option<String>, Self) {
        let known = || match (self, constructor) {
            (
                &Self::Ledger {
                    kind: Kind::List(item),
                    ..
                },
                None,
            ) => Some((None, self.inner(*item))),
            (Self::Ledger { kind, language, .. }, Some(constructor)) => {
                let (name, kind) = *kind.constructor(constructor, *language)?.1.get(index)?;
                Some((Some(name.into()), self.inner(kind)))
            }
            (Self::Declared(schema), _) => {
                let field = schema.child(constructor, index)?;
                let holder = constructor.and_then(|constructor| self.constructor_name(constructor));
                let is_optional = matches!(holder.as_deref(), Some("Some" | "Just"));
                Some((
                    if is_optional {
                        Some(String::new())
                    } else {
                        field.name
                    },
                    Some(field.schema).into(),
                ))
            }
            (Self::Wrapped(schema), Some(1)) => {
                Some((Some(String::new()), Some(schema.clone()).into()))
            }
            _ => None,
        };
        known().unwrap_or_default()
    }

    /// The types of a map's keys and values.
    pub(super) fn entry(&self) -> (Self, Self) {
        match self {
            Self::Ledger { kind, .. } => (self.inner(kind.entry().0), self.inner(kind.entry().1)),
            Self::Declared(schema) if let SchemaKind::Map(key, value) = schema.kind() => {
                (Some(key).into(), Some(value).into())
            }
            _ => Default::default(),
        }
    }

    /// Adds a step to the name of a value of this type, and gives the type that it leads to.
    /// Without `positions`, list positions and map keys are left out.
    pub(super) fn follow(&self, step: &Step, name: &mut String, positions: bool) -> Self {
        let position = |index: &usize| {
            if positions {
                index.to_string()
            } else {
                "_".into()
            }
        };
        let (text, next) = match step {
            Step::Field { constructor, index } => {
                let (field, next) = self.child(Some(*constructor), *index);
                let field = field.unwrap_or_else(|| index.to_string());
                (
                    if field.is_empty() {
                        field
                    } else {
                        format!(".{field}")
                    },
                    next,
                )
            }
            Step::Item(index) => match self.child(None, *index) {
                (Some(field), next) => (format!(".{field}"), next),
                (None, next) => (format!("[{}]", position(index)), next),
            },
            Step::Entry(index) => (format!(".entries[{}]", position(index)), Self::Unknown),
            Step::Key(index) => (format!(".keys[{}]", position(index)), self.entry().0),
            Step::Value { key, .. } => {
                let (keys, values) = self.entry();
                let is_ada = *key == Data::bytes([]);
                if self.kind() == Some(Kind::Tokens)
                    && is_ada
                    && let Some(value) = name.strip_suffix("[\"\"]")
                {
                    *name = format!("{}.lovelace", value.strip_suffix(".value").unwrap_or(value));
                    return values;
                }
                (
                    format!(
                        "[{}]",
                        if positions || is_ada {
                            keys.show_key(key)
                        } else {
                            "_".into()
                        }
                    ),
                    values,
                )
            }
        };
        *name += &text;
        next
    }

    /// A value on one line, cut short if it is long.
    pub(super) fn show(&self, data: &Data) -> String {
        shortened(&self.show_whole(data), MOST_CHARACTERS)
    }

    /// A hash with no name, such as a policy, is known by its first digits.
    fn show_key(&self, key: &Data) -> String {
        match (self.show(key), key.view()) {
            (text, DataView::Bytes(hash)) if text.starts_with('#') && hash.len() == 28 => {
                format!("#{}", names::label(&hash))
            }
            (text, _) => text,
        }
    }

    /// It recurses only as deep as the ledger's types go.
    fn show_whole(&self, data: &Data) -> String {
        let listed = |items: &mut dyn Iterator<Item = String>| {
            items
                .take(MOST_CHARACTERS / 2)
                .collect::<Vec<_>>()
                .join(", ")
        };
        match (self, data.view()) {
            (_, DataView::Int(number)) if let Some(number) = number.to_i128() => grouped(number),
            (Self::Declared(schema), _) => schema.render(data),
            (Self::Unknown | Self::Wrapped(_), _) => names::show_data(data),
            (_, DataView::List(items)) => {
                let item = self.child(None, 0).1;
                format!(
                    "[{}]",
                    listed(&mut items.iter().map(|each| item.show_key(each)))
                )
            }
            (_, DataView::Map(entries)) => {
                let (keys, values) = self.entry();
                let entry = |(key, value): &(Data, Data)| match (self.kind(), &value.view()) {
                    (Some(Kind::Value), DataView::Map(ada))
                        if let [(_, lovelace)] = &ada[..]
                            && *key == Data::bytes([]) =>
                    {
                        format!("lovelace: {}", values.show(lovelace))
                    }
                    _ => format!("{}: {}", keys.show_key(key), values.show(value)),
                };
                format!("{{{}}}", listed(&mut entries.iter().map(entry)))
            }
            (_, DataView::Constr(index, fields))
                if let Some(name) = self.constructor_name(index) =>
            {
                let field =
                    |position: usize| self.child(Some(index), position).1.show(&fields[position]);
                match (self.kind(), &fields[..]) {
                    (_, []) => name,
                    (Some(Kind::Moment | Kind::TxId), [_]) => field(0),
                    (Some(Kind::OutRef), [id, index]) => {
                        let id = id.fields(0).map_or_else(|_| id.clone(), |[inner]| inner);
                        match id.view() {
                            DataView::Bytes(id) => format!("{}#{index}", names::label(&id)),
                            _ => names::show_data(data),
                        }
                    }
                    _ => format!("{name}({})", listed(&mut (0..fields.len()).map(field))),
                }
            }
            _ => names::show_data(data),
        }
    }
}
