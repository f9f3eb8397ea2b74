//! Checking data against a schema, in one pass and without recursion outside of applicators.

use std::collections::HashSet;

use num_bigint::BigInt;
use num_traits::Zero;
use plutus_test_cip57::{Constructor, Field, IntegerRules, SchemaId, Schemas, Shape};
use smallvec::SmallVec;

use super::SchemaError;
use super::render::describe;
use crate::data::{Data, DataView, Token, Tokens};
use crate::types::names;
use crate::wording::counted;

/// How deep unions and other applicators may nest in one value.
const MOST_APPLICATORS: usize = 128;
/// How many bytes may be read again to try alternatives, which can take exponential time.
const MOST_REREAD: usize = 1 << 22;
/// How many steps of a path are shown.
const MOST_STEPS: usize = 32;

pub(super) fn check(schemas: &Schemas, id: SchemaId, data: &Data) -> Result<(), SchemaError> {
    let mut checker = Checker {
        schemas,
        reread: 0,
        gave_up: false,
    };
    let result = checker.value(id, data, 0);
    if checker.gave_up {
        return Err(SchemaError {
            path: String::new(),
            expected: "a value with few enough nested alternatives to check".to_owned(),
            found: names::show_data(data),
        });
    }
    result.map_err(
        |Misfit {
             path,
             schema,
             constructor,
             found,
         }| {
            let expected = match constructor {
                Some(constructor) => {
                    let name = schemas[schema].constructor_name(constructor);
                    format!("{name} with {}", counted(constructor.fields.len(), "field"))
                }
                None => describe(schemas, schema),
            };
            let found = names::show_data(&found.part(found.tokens().skip()));
            SchemaError {
                path,
                expected,
                found,
            }
        },
    )
}

/// A difference, not yet put into words: most of those found inside a union are dropped.
struct Misfit<'s> {
    path: String,
    schema: SchemaId,
    /// The constructor whose fields are too few or too many.
    constructor: Option<&'s Constructor>,
    /// Bytes that start with the value.
    found: Data,
}

/// A container whose children are being checked.
struct Open<'s> {
    schema: SchemaId,
    start: usize,
    children: Children<'s>,
    begun: usize,
}

#[derive(Clone, Copy)]
enum Children<'s> {
    Fields(&'s [Field], Option<&'s Constructor>),
    Items(SchemaId),
    Entries([SchemaId; 2], usize),
}

struct Checker<'s> {
    schemas: &'s Schemas,
    reread: usize,
    gave_up: bool,
}

impl<'s> Checker<'s> {
    fn value(&mut self, root: SchemaId, data: &Data, depth: usize) -> Result<(), Misfit<'s>> {
        let mut tokens = data.tokens();
        let mut open: SmallVec<[Open<'s>; 8]> = SmallVec::new();
        let (schemas, mut next) = (self.schemas, Some(root));
        let misfit = |open: &[Open], schema, constructor, start| Misfit {
            path: path(schemas, open),
            schema,
            constructor,
            found: data.part(start..data.as_cbor().len()),
        };
        loop {
            if let Some(schema) = next {
                let start = tokens.position();
                match &self.schemas[schema].shape {
                    Shape::Any => drop(tokens.skip()),
                    Shape::AnyConstructor | Shape::Union { .. } | Shape::All(_) | Shape::Not(_) => {
                        let part = data.part(tokens.skip());
                        self.whole(schema, &part, depth + 1).map_err(|mut inner| {
                            inner.path.insert_str(0, &path(self.schemas, &open));
                            inner
                        })?;
                    }
                    shape => match head(shape, &mut tokens) {
                        Ok(Some(children)) => open.push(Open {
                            schema,
                            start,
                            children,
                            begun: 0,
                        }),
                        Ok(None) => {}
                        Err(()) => return Err(misfit(&open, schema, None, start)),
                    },
                }
            }
            let Some(parent) = open.last_mut() else {
                return Ok(());
            };
            next = match parent.children {
                Children::Entries(ids, count) => {
                    (parent.begun < 2 * count).then(|| ids[parent.begun % 2])
                }
                _ if tokens.at_end() => None,
                Children::Items(items) => Some(items),
                Children::Fields(fields, _) => fields.get(parent.begun).map(|field| field.schema),
            };
            if next.is_some() {
                parent.begun += 1;
                continue;
            }
            let Some(Open {
                schema,
                start,
                children,
                begun,
            }) = open.pop()
            else {
                return Ok(());
            };
            let ended =
                matches!(children, Children::Entries(..)) || tokens.next_token() == Token::End;
            match (children, &self.schemas[schema].shape) {
                (Children::Fields(fields, constructor), _) if !ended || begun != fields.len() => {
                    return Err(misfit(&open, schema, constructor, start));
                }
                (_, Shape::List { length, unique, .. })
                    if !length.allows(begun)
                        || *unique && repeats(&data.part(start..tokens.position())) =>
                {
                    return Err(misfit(&open, schema, None, start));
                }
                _ => {}
            }
        }
    }

    /// Checks a schema that has to look at the value as a whole.
    fn whole(&mut self, schema: SchemaId, data: &Data, depth: usize) -> Result<(), Misfit<'s>> {
        let misfit = || Misfit {
            path: String::new(),
            schema,
            constructor: None,
            found: data.clone(),
        };
        let shape = &self.schemas[schema].shape;
        let mut attempt = |id| {
            self.reread += data.as_cbor().len() + 16;
            self.gave_up |= depth > MOST_APPLICATORS || self.reread > MOST_REREAD;
            if self.gave_up {
                Err(misfit())
            } else {
                self.value(id, data, depth)
            }
        };
        let fits = match shape {
            Shape::All(all) => return all.iter().try_for_each(|&id| attempt(id)),
            Shape::Not(id) => attempt(*id).is_err(),
            Shape::Union { options, exclusive } => {
                let (mut fitting, mut nearest) = (0, misfit());
                for &option in options {
                    match attempt(option) {
                        Ok(()) if !exclusive => return Ok(()),
                        Ok(()) => fitting += 1,
                        Err(inner) if inner.path.len() > nearest.path.len() => nearest = inner,
                        Err(_) => {}
                    }
                }
                if fitting == 0 {
                    return Err(nearest);
                }
                fitting == 1
            }
            _ => matches!(data.tokens().next_token(), Token::Constr(_)),
        };
        if fits { Ok(()) } else { Err(misfit()) }
    }
}

/// Checks a leaf, or the start of a container, whose children it gives.
fn head<'s>(shape: &'s Shape, tokens: &mut Tokens) -> Result<Option<Children<'s>>, ()> {
    let leaf = |fits: bool| if fits { Ok(None) } else { Err(()) };
    match (shape, tokens.next_token()) {
        (Shape::Integer(rules), Token::Int(value)) => {
            leaf(*rules == IntegerRules::default() || allows(rules, &value.into()))
        }
        (Shape::Integer(rules), Token::BigInt(value)) => leaf(allows(rules, &value)),
        (Shape::Bytes(rules), Token::Bytes(bytes)) => leaf(
            rules.length.allows(bytes.len())
                && rules
                    .one_of
                    .as_ref()
                    .is_none_or(|all| all.iter().any(|one| **one == *bytes)),
        ),
        (Shape::Text, Token::Bytes(bytes)) => leaf(std::str::from_utf8(&bytes).is_ok()),
        (Shape::List { items, .. }, Token::List) => Ok(Some(Children::Items(*items))),
        (Shape::Tuple(fields), Token::List) => Ok(Some(Children::Fields(fields, None))),
        (
            Shape::Map {
                keys,
                values,
                length,
            },
            Token::Map(count),
        ) if length.allows(count) => Ok(Some(Children::Entries([*keys, *values], count))),
        (Shape::Sum(sum), Token::Constr(index)) => {
            let found = sum.iter().find(|one| one.index == index).ok_or(())?;
            Ok(Some(Children::Fields(&found.fields, Some(found))))
        }
        _ => Err(()),
    }
}

fn allows(rules: &IntegerRules, value: &BigInt) -> bool {
    rules.min.as_ref().is_none_or(|min| value >= min)
        && rules.max.as_ref().is_none_or(|max| value <= max)
        && rules
            .multiple_of
            .as_ref()
            .is_none_or(|step| (value % step).is_zero())
}

fn repeats(list: &Data) -> bool {
    let DataView::List(items) = list.view() else {
        return false;
    };
    items.iter().collect::<HashSet<_>>().len() < items.len()
}

fn path(schemas: &Schemas, open: &[Open]) -> String {
    let step = |parent: &Open| {
        let position = parent.begun - 1;
        match parent.children {
            Children::Items(_) => format!("[{position}]"),
            Children::Entries(..) => {
                format!("[{}].{}", position / 2, ["key", "value"][position % 2])
            }
            Children::Fields(fields, constructor) => {
                let node = &schemas[parent.schema];
                let variant = constructor
                    .filter(|_| matches!(&node.shape, Shape::Sum(sum) if sum.len() > 1))
                    .map(|constructor| format!(".{}", node.constructor_name(constructor)));
                let field = fields[position]
                    .name
                    .clone()
                    .unwrap_or_else(|| position.to_string());
                format!("{}.{field}", variant.unwrap_or_default())
            }
        }
    };
    let left_out = open.len().saturating_sub(MOST_STEPS);
    let start = if left_out > 0 { "…" } else { "" }.to_owned();
    open[left_out..]
        .iter()
        .fold(start, |path, parent| path + &step(parent))
}
