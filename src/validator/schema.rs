//! A handle on one schema of a blueprint.

use std::fmt;
use std::sync::{Arc, LazyLock};

use plutus_test_cip57::{self as cip57, SchemaId, Schemas, Shape};

use super::{SchemaError, check, render};
use crate::data::Data;

/// What a datum, redeemer or parameter must look like, and the names of its parts. Cloning is cheap.
///
/// ```
/// use plutus_test::prelude::*;
///
/// let blueprint = Blueprint::load("examples/marketplace/plutus.json")?;
/// let action = blueprint.definition("Action").unwrap();
/// assert_eq!(action.render(&Data::constr(1, [Data::int(7)])), "Reprice(7)");
/// assert!(action.check(&Data::int(7)).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Schema {
    model: Arc<cip57::Blueprint>,
    pub(super) id: SchemaId,
}

/// The top level of a [`Schema`]. Bounds on numbers and lengths are left to [`Schema::check`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum SchemaKind {
    /// Any data, or a schema that tells nothing about the parts.
    Any,
    /// An integer.
    Integer,
    /// A byte string.
    Bytes,
    /// A byte string that is UTF-8.
    Text,
    /// A list of these.
    List(Schema),
    /// A list with one schema for each position.
    Tuple(Vec<Field>),
    /// A map from keys to values.
    Map(Schema, Schema),
    /// One of these constructors.
    Constructors(Vec<Constructor>),
    /// One of these alternatives, which an index alone does not tell apart.
    Union(Vec<Schema>),
}

/// One constructor of a type.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Constructor {
    /// Its name, or else its type's if it is the only one, or else `Constructor2` for index 2.
    pub name: String,
    /// Its index on chain.
    pub index: u64,
    /// Its fields.
    pub fields: Vec<Field>,
}

/// One field of a constructor or tuple.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Field {
    /// Its name, if it has one.
    pub name: Option<String>,
    /// What it holds.
    pub schema: Schema,
}

impl Schema {
    pub(super) fn new(model: &Arc<cip57::Blueprint>, id: SchemaId) -> Self {
        Self {
            model: model.clone(),
            id: model.schemas.resolve(id),
        }
    }

    pub(super) fn table(&self) -> &Schemas {
        &self.model.schemas
    }

    /// Another schema of the same blueprint.
    pub(super) fn at(&self, id: SchemaId) -> Self {
        Self::new(&self.model, id)
    }

    /// The schema that all data fits.
    pub fn any() -> Self {
        static EMPTY: LazyLock<Arc<cip57::Blueprint>> = LazyLock::new(Arc::default);
        Self::new(&EMPTY, SchemaId::ANY)
    }

    /// The type's name, without its module and type arguments.
    pub fn name(&self) -> Option<&str> {
        self.table()[self.id].name.as_deref()
    }

    /// Checks that `data` fits.
    ///
    /// # Errors
    /// With the path to the first difference, what was there and what was expected.
    pub fn check(&self, data: &Data) -> Result<(), SchemaError> {
        check::check(self.table(), self.id, data)
    }

    /// `data` on one line, with the blueprint's names for constructors and fields and the test's
    /// names for hashes. Parts that do not fit are shown raw, and a huge value is cut short.
    pub fn render(&self, data: &Data) -> String {
        render::render(self.table(), self.id, data)
    }

    /// Opens the top level.
    pub fn kind(&self) -> SchemaKind {
        let node = &self.table()[self.id];
        match &node.shape {
            Shape::Any | Shape::AnyConstructor | Shape::All(_) | Shape::Not(_) => SchemaKind::Any,
            Shape::Integer(_) => SchemaKind::Integer,
            Shape::Bytes(_) => SchemaKind::Bytes,
            Shape::Text => SchemaKind::Text,
            Shape::List { items, .. } => SchemaKind::List(self.at(*items)),
            Shape::Tuple(fields) => SchemaKind::Tuple(self.fields(fields)),
            Shape::Map { keys, values, .. } => SchemaKind::Map(self.at(*keys), self.at(*values)),
            Shape::Sum(sum) => {
                SchemaKind::Constructors(sum.iter().map(|one| self.open(one)).collect())
            }
            Shape::Union { options, .. } => {
                SchemaKind::Union(options.iter().map(|&option| self.at(option)).collect())
            }
        }
    }

    /// The schema itself or, for a union, what it is made of.
    pub(crate) fn alternatives(&self) -> Vec<Self> {
        const MOST_OPENED: usize = 256;
        let (mut pending, mut found) = (vec![self.clone()], Vec::new());
        for _ in 0..MOST_OPENED {
            let Some(next) = pending.pop() else { break };
            match &self.table()[next.id].shape {
                Shape::Union { options, .. } => {
                    pending.extend(options.iter().rev().map(|&id| self.at(id)))
                }
                _ => found.push(next),
            }
        }
        found
    }

    /// The constructor with this index, looking through unions.
    pub fn constructor(&self, index: u64) -> Option<Constructor> {
        let mut pending = vec![self.id];
        let mut seen = std::collections::HashSet::new();
        while let Some(id) = pending.pop() {
            match &self.table()[id].shape {
                Shape::Sum(sum) => {
                    if let Some(found) = sum.iter().find(|one| one.index == index) {
                        return Some(self.at(id).open(found));
                    }
                }
                Shape::Union { options, .. } if seen.insert(id) => {
                    pending.extend(options.iter().rev())
                }
                _ => {}
            }
        }
        None
    }

    /// What is at `position` inside the constructor with this index or, with `None`, inside a
    /// list or tuple.
    pub fn child(&self, constructor: Option<u64>, position: usize) -> Option<Field> {
        match (constructor, self.kind()) {
            (Some(index), _) => self.constructor(index)?.fields.into_iter().nth(position),
            (None, SchemaKind::List(schema)) => Some(Field { name: None, schema }),
            (None, SchemaKind::Tuple(fields)) => fields.into_iter().nth(position),
            _ => None,
        }
    }

    fn open(&self, constructor: &cip57::Constructor) -> Constructor {
        Constructor {
            name: self.table()[self.id].constructor_name(constructor),
            index: constructor.index,
            fields: self.fields(&constructor.fields),
        }
    }

    fn fields(&self, fields: &[cip57::Field]) -> Vec<Field> {
        let field = |one: &cip57::Field| Field {
            name: one.name.clone(),
            schema: self.at(one.schema),
        };
        fields.iter().map(field).collect()
    }
}

/// Says what fits, as errors do.
impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&render::describe(self.table(), self.id))
    }
}

impl fmt::Debug for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
