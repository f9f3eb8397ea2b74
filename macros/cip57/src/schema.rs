//! The model of a blueprint's schemas: a flat table, so that recursive types need no recursion.

use std::sync::Arc;

use num_bigint::BigInt;

/// A position in [`Schemas`]. The same file always gives the same positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SchemaId(pub usize);

impl SchemaId {
    /// The schema that any data fits, which every table starts with.
    pub const ANY: SchemaId = SchemaId(0);
}

/// Every schema of a blueprint, named or inline.
#[derive(Clone, Debug)]
pub struct Schemas {
    pub(crate) nodes: Vec<Node>,
    /// For each node, the node that it stands for: itself, unless it is only a reference.
    pub(crate) targets: Vec<SchemaId>,
}

impl Default for Schemas {
    fn default() -> Self {
        Schemas {
            nodes: vec![Node::of(Shape::Any)],
            targets: vec![SchemaId::ANY],
        }
    }
}

impl Schemas {
    /// The schema that `id` stands for, once references are followed.
    pub fn resolve(&self, id: SchemaId) -> SchemaId {
        self.targets[id.0]
    }

    /// Every position in the table.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = SchemaId> + use<> {
        (0..self.nodes.len()).map(SchemaId)
    }

    /// The entries of `definitions`, with their keys, in the order of the file.
    pub fn definitions(&self) -> impl Iterator<Item = (&str, SchemaId)> {
        self.ids()
            .filter_map(|id| Some((self.nodes[id.0].key.as_deref()?, id)))
    }
}

impl std::ops::Index<SchemaId> for Schemas {
    type Output = Node;

    fn index(&self, id: SchemaId) -> &Node {
        &self.nodes[self.resolve(id).0]
    }
}

/// One schema.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    /// Its key in `definitions`, unless it is written inline.
    pub key: Option<String>,
    /// The type's own name, without its module and type arguments.
    pub name: Option<String>,
    /// Its documentation.
    pub description: Option<String>,
    /// What it looks like as `Data`.
    pub shape: Shape,
    /// The UPLC type, if it was declared as one, such as `#integer`.
    pub builtin: Option<Builtin>,
}

/// What data must look like.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    /// Any data.
    Any,
    /// An integer.
    Integer(IntegerRules),
    /// A byte string.
    Bytes(BytesRules),
    /// A byte string that is UTF-8.
    Text,
    /// A list of one type.
    List {
        /// The schema of each item.
        items: SchemaId,
        /// How many there may be.
        length: Length,
        /// Whether they must all differ.
        unique: bool,
    },
    /// A list with one schema for each position.
    Tuple(Vec<Field>),
    /// A map.
    Map {
        /// The schema of each key.
        keys: SchemaId,
        /// The schema of each value.
        values: SchemaId,
        /// How many entries there may be.
        length: Length,
    },
    /// One of these constructors, whose indices and names all differ.
    Sum(Vec<Constructor>),
    /// A constructor of which nothing more is known.
    AnyConstructor,
    /// Alternatives that a constructor index alone does not tell apart.
    Union {
        /// The alternatives.
        options: Vec<SchemaId>,
        /// Whether data that fits two of them is refused, as by `oneOf`.
        exclusive: bool,
    },
    /// Data that fits all of these.
    All(Vec<SchemaId>),
    /// Data that does not fit this.
    Not(SchemaId),
}

/// A UPLC type other than `data`. Inside data it takes the form that its [`Shape`] describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Builtin {
    /// `#unit`
    Unit,
    /// `#boolean`
    Boolean,
    /// `#integer`
    Integer,
    /// `#bytes`
    Bytes,
    /// `#string`
    String,
    /// `#pair`
    Pair,
    /// `#list`
    List,
}

/// One alternative of a [`Shape::Sum`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Constructor {
    /// Its name, if the file gives it one of its own.
    pub name: Option<String>,
    /// Its documentation.
    pub description: Option<String>,
    /// Its index on chain.
    pub index: u64,
    /// Its fields.
    pub fields: Arc<[Field]>,
}

/// A position in a constructor or tuple.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// Its name.
    pub name: Option<String>,
    /// Its documentation.
    pub description: Option<String>,
    /// What it holds.
    pub schema: SchemaId,
}

/// Inclusive bounds on a number of bytes, items or entries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Length {
    /// The fewest.
    pub min: u64,
    /// The most.
    pub max: Option<u64>,
}

impl Length {
    /// Whether `length` is within the bounds.
    pub fn allows(self, length: usize) -> bool {
        length as u64 >= self.min && self.max.is_none_or(|max| length as u64 <= max)
    }
}

/// What an integer must satisfy. Bounds are inclusive.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct IntegerRules {
    /// The least.
    pub min: Option<BigInt>,
    /// The greatest.
    pub max: Option<BigInt>,
    /// A positive number that must divide it.
    pub multiple_of: Option<BigInt>,
}

/// What a byte string must satisfy.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BytesRules {
    /// Its length in bytes.
    pub length: Length,
    /// The only values allowed.
    pub one_of: Option<Vec<Vec<u8>>>,
}

/// A sum that every language has a word for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Idiom {
    /// `()`
    Unit,
    /// `bool`
    Bool,
    /// `Option` of this.
    Option(SchemaId),
}

impl Node {
    pub(crate) fn of(shape: Shape) -> Node {
        Node {
            key: None,
            name: None,
            description: None,
            shape,
            builtin: None,
        }
    }

    /// What to call one of this type's constructors, whether or not the file names it.
    pub fn constructor_name(&self, constructor: &Constructor) -> String {
        let alone = matches!(&self.shape, Shape::Sum(sum) if sum.len() == 1);
        let implied = match self.idiom() {
            Some(Idiom::Bool) => Some(["False", "True"][constructor.index as usize]),
            Some(Idiom::Option(_)) => Some(["Some", "None"][constructor.index as usize]),
            _ => self.name.as_deref().filter(|_| alone),
        };
        let name = constructor.name.as_deref().or(implied);
        name.map_or_else(
            || format!("Constructor{}", constructor.index),
            str::to_owned,
        )
    }

    /// Recognises unit, booleans and options. The names must agree as well as the shape, or
    /// `Mint | Burn` would be a boolean.
    pub fn idiom(&self) -> Option<Idiom> {
        let Shape::Sum(constructors) = &self.shape else {
            return None;
        };
        let name = self.name.as_deref().unwrap_or_default();
        let at = |index, arity| {
            constructors
                .iter()
                .find(|found| found.index == index && found.fields.len() == arity)
        };
        let called = |constructor: &Constructor, names: &[&str], by_type: bool| {
            constructor
                .name
                .as_deref()
                .map_or(by_type, |name| names.contains(&name))
        };
        match constructors.len() {
            1 => {
                let names = ["", "Unit", "Void", "()"];
                (names.contains(&name) && called(at(0, 0)?, &names, true)).then_some(Idiom::Unit)
            }
            2 => {
                let second = at(1, 0)?;
                if let Some(first) = at(0, 0) {
                    let by_type = matches!(name, "Bool" | "Boolean");
                    return (called(first, &["False"], by_type)
                        && called(second, &["True"], by_type))
                    .then_some(Idiom::Bool);
                }
                let first = at(0, 1)?;
                let by_type = matches!(name.split('_').next(), Some("Maybe" | "Option"));
                (called(first, &["Some", "Just"], by_type)
                    && called(second, &["None", "Nothing"], by_type))
                .then_some(Idiom::Option(first.fields[0].schema))
            }
            _ => None,
        }
    }
}
