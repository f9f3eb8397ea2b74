//! A datum, redeemer or parameter as a list of its parts, with the schema's names where it has one.

use super::edit::attacker;
use crate::data::{Data, DataView};
use crate::validator::{Constructor, Schema, SchemaKind};

/// Parts are listed breadth first, so these leave out the deepest and last.
const MOST_FIELDS: usize = 256;
const MOST_DEPTH: usize = 12;

/// One part of a value, or the whole of it.
#[derive(Clone)]
pub(super) struct Field {
    pub(super) data: Data,
    pub(super) view: DataView,
    /// The way down from the whole. A map's keys and values count alike.
    pub(super) path: Vec<usize>,
    pub(super) parent: Option<usize>,
    /// As in `datum.highest.amount`.
    pub(super) label: String,
    /// The innermost name on the way, or nothing.
    pub(super) name: String,
    pub(super) schema: Option<Schema>,
}

impl Field {
    /// Its value, if it is an integer that is small enough to calculate with.
    pub(super) fn int(&self) -> Option<i128> {
        int_of(&self.view)
    }

    pub(super) fn bytes(&self) -> Option<&[u8]> {
        match &self.view {
            DataView::Bytes(bytes) => Some(bytes),
            _ => None,
        }
    }

    pub(super) fn show(&self, data: &Data) -> String {
        crate::outcome::show(data, self.schema.clone())
    }

    pub(super) fn takes_any_data(&self) -> bool {
        self.schema
            .as_ref()
            .is_some_and(|schema| matches!(schema.kind(), SchemaKind::Any))
    }

    /// The value built with each of its type's other constructors.
    pub(super) fn other_constructors(&self) -> Vec<Data> {
        let DataView::Constr(own, fields) = &self.view else {
            return Vec::new();
        };
        let Some(constructors) = self
            .schema
            .as_ref()
            .map(constructors)
            .filter(|all| !all.is_empty())
        else {
            let indices = (0..4).filter(|index| index != own);
            let mut others: Vec<_> = indices
                .flat_map(|index| [Data::constr(index, []), Data::constr(index, fields.clone())])
                .collect();
            others.dedup();
            return others;
        };
        let others = constructors
            .iter()
            .filter(|constructor| constructor.index != *own);
        others.map(|constructor| build(constructor, 0)).collect()
    }
}

pub(super) fn int_of(view: &DataView) -> Option<i128> {
    match view {
        DataView::Int(value) => value
            .to_i128()
            .filter(|value| value.unsigned_abs() <= u64::MAX.into()),
        _ => None,
    }
}

/// The whole of `data` and then its parts, parents first.
pub(super) fn fields(data: &Data, schema: Option<Schema>, label: &str) -> Vec<Field> {
    let (label, name) = (label.into(), label.into());
    let mut found = vec![Field {
        data: data.clone(),
        view: data.view(),
        path: Vec::new(),
        parent: None,
        label,
        name,
        schema,
    }];
    let mut next = 0;
    while let Some(parent) = found
        .get(next)
        .filter(|parent| parent.path.len() < MOST_DEPTH)
        .cloned()
    {
        for (place, data) in children(&parent.view)
            .into_iter()
            .enumerate()
            .take(MOST_FIELDS - found.len())
        {
            let (name, schema) = describe(&parent, place);
            let label = match (&name, &parent.view) {
                (Some(name), _) => format!("{}.{name}", parent.label),
                (None, DataView::Map(_)) => format!(
                    "{}[{}].{}",
                    parent.label,
                    place / 2,
                    ["key", "value"][place % 2]
                ),
                (None, _) => format!("{}[{place}]", parent.label),
            };
            let name = name.unwrap_or_else(|| parent.name.clone());
            let path = [&parent.path[..], &[place]].concat();
            found.push(Field {
                view: data.view(),
                data,
                path,
                parent: Some(next),
                label,
                name,
                schema,
            });
        }
        next += 1;
    }
    found
}

fn describe(parent: &Field, place: usize) -> (Option<String>, Option<Schema>) {
    let Some(schema) = &parent.schema else {
        return (None, None);
    };
    let child = match &parent.view {
        DataView::Constr(index, _) => schema.child(Some(*index), place),
        DataView::Map(_) if let SchemaKind::Map(keys, values) = schema.kind() => {
            return (
                None,
                Some(if place.is_multiple_of(2) {
                    keys
                } else {
                    values
                }),
            );
        }
        _ => schema.child(None, place),
    };
    child.map_or((None, None), |child| (child.name, Some(child.schema)))
}

/// The constructors of a type, or of the alternatives that it unites.
fn constructors(schema: &Schema) -> Vec<Constructor> {
    let own = |option: &Schema| match option.kind() {
        SchemaKind::Constructors(constructors) => constructors,
        _ => Vec::new(),
    };
    schema.alternatives().iter().flat_map(own).collect()
}

fn build(constructor: &Constructor, depth: usize) -> Data {
    Data::constr(
        constructor.index,
        constructor
            .fields
            .iter()
            .map(|field| example(&field.schema, depth + 1)),
    )
}

/// A small value of the schema's type.
fn example(schema: &Schema, depth: usize) -> Data {
    match schema.kind() {
        _ if depth > 4 => Data::unit(),
        SchemaKind::Integer => Data::int(0),
        SchemaKind::Bytes => Data::bytes(attacker().hash()),
        SchemaKind::Text => Data::bytes([]),
        SchemaKind::List(_) => Data::list([]),
        SchemaKind::Map(..) => Data::map([]),
        SchemaKind::Tuple(fields) => {
            Data::list(fields.iter().map(|field| example(&field.schema, depth + 1)))
        }
        _ => (constructors(schema)
            .iter()
            .min_by_key(|constructor| constructor.fields.len()))
        .map_or_else(Data::unit, |constructor| build(constructor, depth)),
    }
}

pub(super) fn children(view: &DataView) -> Vec<Data> {
    match view {
        DataView::Constr(_, items) | DataView::List(items) => items.clone(),
        DataView::Map(entries) => entries
            .iter()
            .flat_map(|(key, value)| [key.clone(), value.clone()])
            .collect(),
        DataView::Int(_) | DataView::Bytes(_) => Vec::new(),
    }
}

/// A container of the same kind as `view`, holding `items`.
pub(super) fn refilled(view: &DataView, items: Vec<Data>) -> Data {
    match view {
        DataView::Constr(index, _) => Data::constr(*index, items),
        DataView::Map(_) => Data::map(
            items
                .chunks_exact(2)
                .map(|entry| (entry[0].clone(), entry[1].clone())),
        ),
        _ => Data::list(items),
    }
}

/// `data` with `new` at the path of one of its [`fields`].
pub(super) fn replaced(data: &Data, path: &[usize], new: Data) -> Data {
    let Some((&place, rest)) = path.split_first() else {
        return new;
    };
    let view = data.view();
    let mut items = children(&view);
    items[place] = replaced(&items[place], rest, new);
    refilled(&view, items)
}

/// `data` with `new` wherever it holds `old`.
pub(super) fn substituted(data: &Data, old: &Data, new: &Data) -> Data {
    fn within(data: &Data, old: &Data, new: &Data, depth: usize) -> Data {
        if data == old {
            return new.clone();
        }
        if depth == MOST_DEPTH || !contains(data.as_cbor(), old.as_cbor()) {
            return data.clone();
        }
        match data.view() {
            DataView::Int(_) | DataView::Bytes(_) => data.clone(),
            view => refilled(
                &view,
                children(&view)
                    .iter()
                    .map(|item| within(item, old, new, depth + 1))
                    .collect(),
            ),
        }
    }
    within(data, old, new, 0)
}

pub(super) fn contains(haystack: &[u8], needle: &[u8]) -> bool {
    !needle.is_empty() && memchr::memmem::find(haystack, needle).is_some()
}

/// For each of the `fields` of a new value, what stood for it in the `old` one. An item of a list
/// or a map is followed to wherever it has moved.
pub(super) fn counterparts(fields: &[Field], old: &Data) -> Vec<Option<Data>> {
    let mut found: Vec<Option<Data>> = Vec::with_capacity(fields.len());
    for field in fields {
        let (Some(parent), Some(&place)) = (field.parent, field.path.last()) else {
            found.push(Some(old.clone()));
            continue;
        };
        let before = found[parent].as_ref().map(Data::view);
        found.push(match (&fields[parent].view, before) {
            (DataView::Constr(new, _), Some(DataView::Constr(old, items))) if *new == old => {
                items.get(place).cloned()
            }
            (DataView::List(_), Some(DataView::List(old))) if old.contains(&field.data) => {
                Some(field.data.clone())
            }
            (DataView::List(new), Some(DataView::List(old))) if new.len() == old.len() => {
                Some(old[place].clone())
            }
            (DataView::Map(new), Some(DataView::Map(old))) => {
                (old.into_iter().find(|(key, _)| *key == new[place / 2].0))
                    .map(|(key, value)| if place % 2 == 0 { key } else { value })
            }
            _ => None,
        });
    }
    found
}
