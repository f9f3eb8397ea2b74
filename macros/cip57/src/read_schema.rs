//! Reading schemas from JSON into the table.

use std::collections::{HashMap, HashSet};

use num_bigint::{BigInt, Sign};

use crate::json::{Error, Json, Object, excerpt};
use crate::schema::{
    Builtin, BytesRules, Constructor, Field, IntegerRules, Length, Node, SchemaId, Schemas, Shape,
};

/// How deep schemas may be written inside each other. References do not count.
const MAX_NESTING: usize = 48;

pub(crate) struct SchemaReader<'a> {
    nodes: Vec<Node>,
    definitions: Vec<Json<'a>>,
    by_key: HashMap<String, SchemaId>,
    /// Compilers without `definitions` repeat a type at each use; it is still one type.
    inline: HashMap<Node, SchemaId>,
    nesting: usize,
}

impl<'a> SchemaReader<'a> {
    pub(crate) fn new(definitions: Option<Object<'a>>) -> Result<Self, Error> {
        let any = Node::of(Shape::Any);
        let mut reader = SchemaReader {
            nodes: vec![any.clone()],
            definitions: Vec::new(),
            by_key: HashMap::new(),
            inline: HashMap::from([(any.clone(), SchemaId::ANY)]),
            nesting: 0,
        };
        let members: Vec<_> = definitions.iter().flat_map(Object::members).collect();
        for (key, _) in &members {
            reader
                .by_key
                .insert((*key).to_owned(), SchemaId(reader.nodes.len()));
            reader.nodes.push(any.clone());
        }
        for (key, json) in members {
            let mut node = reader.node(&json.object()?, 0)?;
            node.name = Some(own_name(key).to_owned()).filter(|name| !name.is_empty());
            node.key = Some(key.to_owned());
            reader.definitions.push(json);
            reader.nodes[reader.definitions.len()] = node;
        }
        Ok(reader)
    }

    pub(crate) fn finish(self) -> Result<Schemas, Error> {
        crate::resolve::resolve(self.nodes).map_err(|(id, cause)| {
            match id
                .0
                .checked_sub(1)
                .and_then(|position| self.definitions.get(position))
            {
                Some(definition) => definition.error(cause),
                None => Error(format!("an inline schema is unusable: {cause}")),
            }
        })
    }

    fn schema(&mut self, json: &Json<'a>) -> Result<SchemaId, Error> {
        self.nested(&json.object()?, 0)
    }

    /// `position` is the index of a constructor that does not state one.
    fn nested(&mut self, object: &Object<'a>, position: usize) -> Result<SchemaId, Error> {
        if let Some(reference) = object.get("$ref") {
            return self.reference(&reference);
        }
        if self.nesting == MAX_NESTING {
            return Err(object.json.error(format_args!(
                "schemas are nested more than {MAX_NESTING} deep; move some to `definitions`"
            )));
        }
        self.nesting += 1;
        let node = self.node(object, position)?;
        self.nesting -= 1;
        Ok(self.intern(node))
    }

    fn intern(&mut self, node: Node) -> SchemaId {
        *self.inline.entry(node).or_insert_with_key(|node| {
            self.nodes.push(node.clone());
            SchemaId(self.nodes.len() - 1)
        })
    }

    fn reference(&self, json: &Json) -> Result<SchemaId, Error> {
        let text = json.string()?;
        let key = text
            .strip_prefix("#/definitions/")
            .or_else(|| text.strip_prefix("#/$defs/"))
            .ok_or_else(|| json.expected("a reference that starts with \"#/definitions/\""))?;
        let find = |key: &str| {
            self.by_key
                .get(&key.replace("~1", "/").replace("~0", "~"))
                .copied()
        };
        find(key)
            .or_else(|| find(&percent_decode(key)?))
            // Plinth defines only the types that the author lists, and few list its own.
            .or(matches!(key, "Data" | "BuiltinData").then_some(SchemaId::ANY))
            .ok_or_else(|| json.error(format_args!("{:?} is not in `definitions`", excerpt(&text))))
    }

    fn node(&mut self, object: &Object<'a>, position: usize) -> Result<Node, Error> {
        // Every keyword applies, so several together are an intersection.
        let mut parts = Vec::new();
        let mut builtin = None;
        let has_options = object
            .get("anyOf")
            .or_else(|| object.get("oneOf"))
            .is_some();
        if let Some(reference) = object.get("$ref") {
            parts.push(Shape::All(vec![self.reference(&reference)?]));
        } else if let Some(data_type) = object.get("dataType") {
            let shape;
            (shape, builtin) = self.data_type(&data_type, object, position)?;
            if !(has_options && shape == Shape::AnyConstructor) {
                parts.push(shape);
            }
        }
        for (keyword, exclusive) in [("anyOf", false), ("oneOf", true)] {
            if let Some(options) = object.get(keyword) {
                parts.push(Shape::Union {
                    options: self.schemas(&options)?,
                    exclusive,
                });
            }
        }
        if let Some(all) = object.get("allOf") {
            parts.push(Shape::All(self.schemas(&all)?));
        }
        if let Some(not) = object.get("not") {
            parts.push(Shape::Not(self.schema(&not)?));
        }
        let shape = match parts.len() {
            0 | 1 => parts.pop().unwrap_or(Shape::Any),
            _ => Shape::All(
                parts
                    .into_iter()
                    .map(|part| self.intern(Node::of(part)))
                    .collect(),
            ),
        };
        let (name, description) = (object.text("title")?, object.text("description")?);
        Ok(Node {
            key: None,
            name,
            description,
            shape,
            builtin,
        })
    }

    fn schemas(&mut self, array: &Json<'a>) -> Result<Vec<SchemaId>, Error> {
        let items = array.array()?.enumerate();
        items
            .map(|(position, json)| self.nested(&json.object()?, position))
            .collect()
    }

    fn data_type(
        &mut self,
        data_type: &Json<'a>,
        object: &Object<'a>,
        position: usize,
    ) -> Result<(Shape, Option<Builtin>), Error> {
        Ok(match data_type.string()?.as_str() {
            "integer" => (integer(object)?, None),
            "bytes" => (bytes(object)?, None),
            "list" => (self.list(object)?, None),
            "map" => (self.map(object)?, None),
            "constructor" => (self.constructor(object, position)?, None),
            "#integer" => (integer(object)?, Some(Builtin::Integer)),
            "#bytes" => (bytes(object)?, Some(Builtin::Bytes)),
            "#string" => (Shape::Text, Some(Builtin::String)),
            "#unit" => (plain_sum(&["Void"]), Some(Builtin::Unit)),
            "#boolean" => (plain_sum(&["False", "True"]), Some(Builtin::Boolean)),
            "#list" => (self.list(object)?, Some(Builtin::List)),
            "#pair" => {
                let left = self.field(&object.require("left")?)?;
                let right = self.field(&object.require("right")?)?;
                (Shape::Tuple(vec![left, right]), Some(Builtin::Pair))
            }
            _ => {
                return Err(data_type.expected(
                    "integer, bytes, list, map, constructor, \
                     #unit, #boolean, #integer, #bytes, #string, #pair or #list",
                ));
            }
        })
    }

    fn list(&mut self, object: &Object<'a>) -> Result<Shape, Error> {
        if let Some(items) = object.get("items").filter(Json::is_array) {
            return Ok(Shape::Tuple(self.fields(&items)?));
        }
        Ok(Shape::List {
            items: self.schema_or_any(object, "items")?,
            length: length(object, "minItems", "maxItems")?,
            unique: object.read("uniqueItems", Json::boolean)?.unwrap_or(false),
        })
    }

    fn map(&mut self, object: &Object<'a>) -> Result<Shape, Error> {
        Ok(Shape::Map {
            keys: self.schema_or_any(object, "keys")?,
            values: self.schema_or_any(object, "values")?,
            length: length(object, "minItems", "maxItems")?,
        })
    }

    pub(crate) fn schema_or_any(
        &mut self,
        object: &Object<'a>,
        key: &str,
    ) -> Result<SchemaId, Error> {
        Ok(object
            .read(key, |json| self.schema(json))?
            .unwrap_or(SchemaId::ANY))
    }

    fn constructor(&mut self, object: &Object<'a>, position: usize) -> Result<Shape, Error> {
        let index = object.read("index", Json::count)?;
        let fields = object.read("fields", |json| self.fields(json))?;
        if index.is_none() && fields.is_none() {
            return Ok(Shape::AnyConstructor);
        }
        Ok(Shape::Sum(vec![Constructor {
            name: object.text("title")?,
            description: object.text("description")?.or(object.text("$comment")?),
            index: index.unwrap_or(position as u64),
            fields: fields.unwrap_or_default().into(),
        }]))
    }

    fn fields(&mut self, array: &Json<'a>) -> Result<Vec<Field>, Error> {
        let mut fields = array
            .array()?
            .map(|json| self.field(&json))
            .collect::<Result<Vec<_>, _>>()?;
        // Repeated titles name the fields' types, not the fields.
        let mut seen = HashSet::new();
        if !fields
            .iter()
            .filter_map(|field| field.name.as_ref())
            .all(|name| seen.insert(name))
        {
            fields.iter_mut().for_each(|field| field.name = None);
        }
        Ok(fields)
    }

    fn field(&mut self, json: &Json<'a>) -> Result<Field, Error> {
        let object = json.object()?;
        let schema = self.nested(&object, 0)?;
        Ok(Field {
            name: object.text("title")?,
            description: object.text("description")?,
            schema,
        })
    }
}

/// `Interval` of `aiken/interval/Interval$Int`, and `State` of `Protocol.State`.
fn own_name(key: &str) -> &str {
    let path = key.split(['$', '<']).next().unwrap_or(key);
    path.rsplit(['/', '.']).next().unwrap_or(path)
}

fn percent_decode(text: &str) -> Option<String> {
    let mut parts = text.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (escape, rest) = part.split_at_checked(2)?;
        bytes.extend(hex::decode(escape).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).ok()
}

fn plain_sum(names: &[&str]) -> Shape {
    let constructor = |(index, name): (u64, &&str)| Constructor {
        name: Some((*name).to_owned()),
        description: None,
        index,
        fields: [].into(),
    };
    Shape::Sum((0..).zip(names).map(constructor).collect())
}

fn length(object: &Object, min: &str, max: &str) -> Result<Length, Error> {
    Ok(Length {
        min: object.read(min, Json::count)?.unwrap_or(0),
        max: object.read(max, Json::count)?,
    })
}

fn integer(object: &Object) -> Result<Shape, Error> {
    let bound = |key, shift: i8| -> Result<Option<BigInt>, Error> {
        Ok(object.read(key, Json::integer)?.map(|bound| bound + shift))
    };
    let positive = |json: &Json| match json.integer()? {
        number if number.sign() == Sign::Plus => Ok(number),
        _ => Err(json.expected("a positive number")),
    };
    Ok(Shape::Integer(IntegerRules {
        min: bound("minimum", 0)?
            .into_iter()
            .chain(bound("exclusiveMinimum", 1)?)
            .max(),
        max: bound("maximum", 0)?
            .into_iter()
            .chain(bound("exclusiveMaximum", -1)?)
            .min(),
        multiple_of: object.read("multipleOf", positive)?,
    }))
}

fn bytes(object: &Object) -> Result<Shape, Error> {
    let value = |json: Json| hex::decode(json.string()?).map_err(|_| json.expected("bytes in hex"));
    Ok(Shape::Bytes(BytesRules {
        length: length(object, "minLength", "maxLength")?,
        one_of: object.read("enum", |json| json.array()?.map(value).collect())?,
    }))
}
