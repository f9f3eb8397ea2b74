//! Putting data and schemas into the blueprint's words.

use plutus_test_cip57::{Field, Idiom, Length, SchemaId, Schemas, Shape};

use super::check::check;
use crate::data::{Data, DataView};
use crate::types::names;
use crate::wording::{inline, start_of};

/// The characters after which the rest of a value is left out.
const MOST_CHARACTERS: usize = 600;
/// The depth below which a value is shown raw.
const MOST_DEPTH: usize = 40;
/// The alternatives that a description lists.
const MOST_ALTERNATIVES: usize = 12;

pub(super) fn render(schemas: &Schemas, id: SchemaId, data: &Data) -> String {
    let mut renderer = Renderer {
        schemas,
        text: String::new(),
    };
    if renderer.value(id, data, 0).is_none() {
        renderer.text += &format!("… ({} bytes in all)", data.as_cbor().len());
    }
    renderer.text
}

struct Renderer<'s> {
    schemas: &'s Schemas,
    text: String,
}

// The methods give `None` once the text is long enough.
impl Renderer<'_> {
    fn push(&mut self, text: &str) -> Option<()> {
        (self.text.len() <= MOST_CHARACTERS).then(|| self.text += text)
    }

    fn value(&mut self, id: SchemaId, data: &Data, depth: usize) -> Option<()> {
        let (schemas, depth) = (self.schemas, depth + 1);
        let node = &schemas[id];
        match (&node.shape, data.view()) {
            _ if depth > MOST_DEPTH => {}
            (Shape::Sum(sum), DataView::Constr(index, values)) => {
                let fits = sum
                    .iter()
                    .find(|one| one.index == index && one.fields.len() == values.len());
                if let Some(constructor) = fits {
                    if node.idiom() == Some(Idiom::Unit) {
                        return self.push("()");
                    }
                    self.push(&printable(&node.constructor_name(constructor)))?;
                    return self.fields(&constructor.fields, &values, true, depth);
                }
            }
            (Shape::Tuple(fields), DataView::List(values))
                if fields.len() == values.len() && !fields.is_empty() =>
            {
                let name = node
                    .name
                    .as_ref()
                    .filter(|_| fields.iter().all(|one| one.name.is_some()));
                self.push(&printable(name.map_or("", String::as_str)))?;
                return self.fields(fields, &values, name.is_some(), depth);
            }
            (Shape::List { items, .. }, DataView::List(values)) => {
                return self.each(["[", "]"], &values, |this, _, value| {
                    this.value(*items, value, depth)
                });
            }
            (Shape::Map { keys, values, .. }, DataView::Map(entries)) => {
                return self.each(["{", "}"], &entries, |this, _, (key, value)| {
                    this.value(*keys, key, depth)?;
                    this.push(": ")?;
                    this.value(*values, value, depth)
                });
            }
            (Shape::Union { options, .. } | Shape::All(options), _) => {
                if let Some(&option) = options
                    .iter()
                    .find(|&&one| check(schemas, one, data).is_ok())
                {
                    return self.value(option, data, depth);
                }
            }
            _ => {}
        }
        self.push(&names::show_data(data))
    }

    fn fields(
        &mut self,
        fields: &[Field],
        values: &[Data],
        titled: bool,
        depth: usize,
    ) -> Option<()> {
        if values.is_empty() {
            return Some(());
        }
        let named = titled && fields.iter().all(|field| field.name.is_some());
        self.each(
            if named { [" { ", " }"] } else { ["(", ")"] },
            values,
            |this, position, value| {
                if let Some(name) = fields[position].name.as_ref().filter(|_| named) {
                    this.push(&format!("{}: ", printable(name)))?;
                }
                this.value(fields[position].schema, value, depth)
            },
        )
    }

    fn each<T>(
        &mut self,
        [open, close]: [&str; 2],
        items: &[T],
        show: impl Fn(&mut Self, usize, &T) -> Option<()>,
    ) -> Option<()> {
        self.push(open)?;
        for (position, item) in items.iter().enumerate() {
            self.push(if position > 0 { ", " } else { "" })?;
            show(self, position, item)?;
        }
        self.push(close)
    }
}

/// A name from the blueprint, kept short and on one line.
fn printable(name: &str) -> String {
    inline(start_of(name, 100))
}

/// What fits a schema, as in "expected ...".
pub(super) fn describe(schemas: &Schemas, id: SchemaId) -> String {
    let (prefix, separator, ids) = match &schemas[id].shape {
        Shape::Union {
            options,
            exclusive: true,
        } => ("exactly one of ", " or ", &options[..]),
        Shape::Union { options, .. } => ("", " or ", &options[..]),
        Shape::All(all) => ("", " and ", &all[..]),
        Shape::Not(id) => ("anything but ", "", std::slice::from_ref(id)),
        _ => return describe_plain(schemas, id),
    };
    prefix.to_owned() + &listed(ids.iter().map(|&id| describe_plain(schemas, id)), separator)
}

fn describe_plain(schemas: &Schemas, id: SchemaId) -> String {
    let node = &schemas[id];
    let name = printable(node.name.as_deref().unwrap_or("data"));
    match &node.shape {
        Shape::Any => "any data".to_owned(),
        Shape::AnyConstructor => "a constructor".to_owned(),
        Shape::Text => "UTF-8 text".to_owned(),
        Shape::Integer(rules) => {
            let all = [
                ("at least", &rules.min),
                ("at most", &rules.max),
                ("a multiple of", &rules.multiple_of),
            ];
            let stated = all
                .iter()
                .filter_map(|(rule, n)| Some(format!("{rule} {}", n.as_ref()?)));
            match stated.collect::<Vec<_>>().join(" and ") {
                rules if rules.is_empty() => "an integer".to_owned(),
                rules => format!("an integer that is {rules}"),
            }
        }
        Shape::Bytes(rules) => match &rules.one_of {
            Some(all) => listed(all.iter().map(|one| names::show_named_bytes(one)), " or "),
            None => format!("a byte string{}", sized(rules.length, "bytes")),
        },
        Shape::List { length, unique, .. } => {
            format!(
                "a list{}{}",
                sized(*length, "items"),
                if *unique { " without repeats" } else { "" }
            )
        }
        Shape::Tuple(fields) => format!("a list of {}", fields.len()),
        Shape::Map { length, .. } => format!("a map{}", sized(*length, "entries")),
        Shape::Sum(sum) => {
            let forms = sum.iter().map(|one| match sum.len() {
                1 => format!("constructor {}", one.index),
                _ => format!(
                    "{} = constructor {}",
                    printable(&node.constructor_name(one)),
                    one.index
                ),
            });
            format!("{name} ({})", listed(forms, ", "))
        }
        Shape::Union { .. } | Shape::All(_) | Shape::Not(_) => name,
    }
}

fn listed(items: impl ExactSizeIterator<Item = String>, separator: &str) -> String {
    let more = (items.len() > MOST_ALTERNATIVES).then(|| "…".to_owned());
    items
        .take(MOST_ALTERNATIVES)
        .chain(more)
        .collect::<Vec<_>>()
        .join(separator)
}

fn sized(Length { min, max }: Length, unit: &str) -> String {
    match (min, max) {
        (0, None) => String::new(),
        (_, None) => format!(" of at least {min} {unit}"),
        (_, Some(max)) if max == min => format!(" of {max} {unit}"),
        (0, Some(max)) => format!(" of at most {max} {unit}"),
        (_, Some(max)) => format!(" of {min} to {max} {unit}"),
    }
}
