//! Deciding which Rust type stands for each schema, and what the generated ones are called.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::names::{self, Scope};
use crate::{Blueprint, Field, Idiom, Node, SchemaId, Schemas, Shape};

const MOST_TYPES: usize = 4096;
/// The longest tuple that converts to and from `Data`.
const LONGEST_TUPLE: usize = 8;
/// A type that would take more words than this to write out gets a name.
const MOST_WORDS: usize = 32;

/// A Rust type.
#[derive(Clone)]
pub enum Type {
    Data,
    I128,
    Int,
    Bytes,
    String,
    Unit,
    Bool,
    Option(Box<Type>),
    Vec(Box<Type>),
    Pairs(Box<[Type; 2]>),
    Tuple(Vec<Type>),
    Generated(SchemaId),
}

impl Type {
    pub fn parts(&self) -> &[Type] {
        match self {
            Self::Option(inner) | Self::Vec(inner) => std::slice::from_ref(inner),
            Self::Pairs(both) => &both[..],
            Self::Tuple(all) => all,
            _ => &[],
        }
    }

    fn words(&self) -> usize {
        1 + self.parts().iter().map(Type::words).sum::<usize>()
    }

    /// The generated types that a value of this type holds without indirection.
    fn held(&self, found: &mut Vec<SchemaId>) {
        match self {
            Self::Generated(id) => found.push(*id),
            Self::Vec(_) | Self::Pairs(_) => {}
            _ => self.parts().iter().for_each(|part| part.held(found)),
        }
    }
}

pub struct Plan<'a> {
    pub blueprint: &'a Blueprint,
    pub schemas: &'a Schemas,
    pub big_integers: bool,
    /// The structs and enums to generate.
    pub generated: BTreeMap<SchemaId, String>,
    /// For the generated types that only wrap another to end a cycle or shorten it, that other.
    pub wrapped: HashMap<SchemaId, Type>,
    pub aliases: Vec<(String, SchemaId)>,
    /// One for each validator.
    pub handles: Vec<String>,
    types: HashMap<SchemaId, Type>,
    holds: HashMap<SchemaId, Vec<SchemaId>>,
    /// The generated types in the order met, each with a name from the place where it is used.
    met: Vec<(SchemaId, String)>,
    started: HashSet<SchemaId>,
}

impl<'a> Plan<'a> {
    pub fn new(blueprint: &'a Blueprint, big_integers: bool) -> Result<Self, String> {
        let schemas = &blueprint.schemas;
        let mut plan = Plan {
            blueprint,
            schemas,
            big_integers,
            generated: BTreeMap::new(),
            wrapped: HashMap::new(),
            aliases: Vec::new(),
            handles: Vec::new(),
            types: HashMap::new(),
            holds: HashMap::new(),
            met: Vec::new(),
            started: HashSet::new(),
        };
        for (key, id) in schemas.definitions() {
            plan.visit(id, key);
        }
        for validator in &blueprint.validators {
            let redeemers = validator
                .handlers
                .iter()
                .map(|one| ("Redeemer", one.redeemer));
            let parameters = validator
                .parameters
                .iter()
                .map(|one| ("Parameter", one.schema));
            let datum = validator.datum.map(|id| ("Datum", id));
            for (role, id) in datum.into_iter().chain(redeemers).chain(parameters) {
                plan.visit(id, &(names::camel(&validator.name) + role));
            }
        }
        let mut done = 0;
        while let Some((id, hint)) = plan.met.get(done).cloned() {
            if plan.met.len() + blueprint.validators.len() > MOST_TYPES {
                return Err(format!(
                    "bindings can have at most {MOST_TYPES} types; use `Blueprint::load`"
                ));
            }
            plan.visit_members(id, &hint);
            done += 1;
        }
        plan.choose_names();
        Ok(plan)
    }

    fn visit(&mut self, id: SchemaId, hint: &str) -> Type {
        let id = self.schemas.resolve(id);
        if let Some(known) = self.types.get(&id) {
            return known.clone();
        }
        let written_out = !is_nominal(&self.schemas[id])
            && self.started.len() < MOST_WORDS
            && self.started.insert(id);
        if written_out {
            let ty = self.structure(id, hint);
            self.started.remove(&id);
            // A cycle back to this schema has already given it a name.
            if let Some(named) = self.types.get(&id) {
                return named.clone();
            }
            if ty.words() <= MOST_WORDS {
                return self.types.entry(id).or_insert(ty).clone();
            }
        }
        self.met.push((id, names::camel(hint)));
        self.types.entry(id).or_insert(Type::Generated(id)).clone()
    }

    fn structure(&mut self, id: SchemaId, hint: &str) -> Type {
        let node = &self.schemas[id];
        match (&node.shape, node.idiom()) {
            (_, Some(Idiom::Unit)) => Type::Unit,
            (_, Some(Idiom::Bool)) => Type::Bool,
            (_, Some(Idiom::Option(inner))) => Type::Option(self.visit(inner, hint).into()),
            (Shape::Integer(rules), _) => {
                let mut bounds = rules.min.iter().chain(&rules.max);
                let beyond = bounds.any(|bound| i128::try_from(bound).is_err());
                if self.big_integers || beyond {
                    Type::Int
                } else {
                    Type::I128
                }
            }
            (Shape::Bytes(_), _) => Type::Bytes,
            (Shape::Text, _) => Type::String,
            (Shape::List { items, .. }, _) => Type::Vec(self.visit(*items, hint).into()),
            (Shape::Map { keys, values, .. }, _) => {
                Type::Pairs([self.visit(*keys, hint), self.visit(*values, hint)].into())
            }
            (Shape::Tuple(fields), _) => Type::Tuple(
                fields
                    .iter()
                    .map(|field| self.visit(field.schema, hint))
                    .collect(),
            ),
            _ => Type::Data,
        }
    }

    fn visit_members(&mut self, id: SchemaId, hint: &str) {
        let node = &self.schemas[id];
        let owner = node.name.as_deref().map_or(hint.to_owned(), names::camel);
        let mut field = |one: &Field| {
            self.visit(
                one.schema,
                &format!("{owner} {}", one.name.as_deref().unwrap_or("Field")),
            )
        };
        let members: Vec<Type> = match &node.shape {
            _ if !is_nominal(node) => {
                let inner = self.structure(id, hint);
                self.wrapped.insert(id, inner.clone());
                vec![inner]
            }
            Shape::Sum(sum) => sum
                .iter()
                .flat_map(|one| &*one.fields)
                .map(&mut field)
                .collect(),
            Shape::Tuple(fields) => fields.iter().map(field).collect(),
            Shape::Union { options, .. } => {
                options.iter().map(|&one| self.visit(one, hint)).collect()
            }
            _ => Vec::new(),
        };
        let held = self.holds.entry(id).or_default();
        members.iter().for_each(|member| member.held(held));
    }

    /// Types have first pick, then handles, then aliases.
    fn choose_names(&mut self) {
        let candidates = |(id, hint): &(SchemaId, String)| {
            let node = &self.schemas[*id];
            match (&node.key, &node.name) {
                (Some(key), name) => names::qualifications(key, name.as_deref().unwrap_or(key)),
                (None, Some(name)) => vec![names::camel(name), hint.clone()],
                (None, None) => vec![hint.clone()],
            }
        };
        let candidates: Vec<_> = self.met.iter().map(candidates).collect();
        let mut scope = Scope::default();
        for ((id, _), name) in self.met.iter().zip(names::disambiguate(&candidates)) {
            self.generated.insert(*id, scope.claim(name, "Type"));
        }
        for validator in &self.blueprint.validators {
            let name = names::camel(&validator.name);
            let name = if scope.has(&name) {
                name + "Validator"
            } else {
                name
            };
            self.handles.push(scope.claim(&name, "Validator"));
        }
        for (key, id) in self.schemas.definitions() {
            let name = names::camel(key.rsplit(['/', '.']).next().unwrap_or(key));
            // An alias called `Int` or `Data` would only collide with the prelude.
            let is_primitive = matches!(&*name, "" | "Int" | "Data" | "Bytes" | "String");
            let is_generic = key.contains(['$', '<']);
            if !(is_primitive || is_generic || scope.has(&name) || self.generated.contains_key(&id))
            {
                self.aliases.push((scope.claim(&name, "Type"), id));
            }
        }
    }

    pub fn type_of(&self, id: SchemaId) -> &Type {
        &self.types[&self.schemas.resolve(id)]
    }

    /// The name of each variant of a generated enum.
    pub fn variant_names(&self, id: SchemaId) -> Vec<String> {
        let (node, mut scope) = (&self.schemas[id], Scope::default());
        match &node.shape {
            Shape::Sum(sum) => (sum.iter())
                .map(|one| scope.claim(&names::camel(&node.constructor_name(one)), "Constructor"))
                .collect(),
            Shape::Union { options, .. } => (options.iter())
                .map(|&option| {
                    let title = self.schemas[option].name.as_deref().unwrap_or_default();
                    scope.claim(&names::camel(title), kind(self.type_of(option)))
                })
                .collect(),
            _ => Vec::new(),
        }
    }

    /// Whether `outer` holds `inner` without indirection. A field that holds its owner is boxed.
    pub fn contains(&self, outer: SchemaId, inner: SchemaId) -> bool {
        let (mut pending, mut seen) = (vec![outer], HashSet::new());
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                pending.extend(&self.holds[&id]);
            }
        }
        seen.contains(&inner)
    }
}

/// Whether a schema needs a struct or enum of its own.
fn is_nominal(node: &Node) -> bool {
    match &node.shape {
        Shape::Sum(_) => node.idiom().is_none(),
        Shape::Union { .. } => true,
        Shape::Tuple(fields) => {
            fields.len() > LONGEST_TUPLE || fields.iter().all(|field| field.name.is_some())
        }
        _ => false,
    }
}

/// The name of an untitled alternative.
fn kind(ty: &Type) -> &'static str {
    match ty {
        Type::I128 | Type::Int => "Integer",
        Type::Bytes => "Bytes",
        Type::String => "Text",
        Type::Vec(_) | Type::Tuple(_) => "List",
        Type::Pairs(_) => "Map",
        Type::Data => "Data",
        Type::Unit | Type::Bool | Type::Option(_) | Type::Generated(_) => "Constructor",
    }
}

/// The name of each field, unless they are known by position alone.
pub fn field_names(fields: &[Field]) -> Option<Vec<String>> {
    let mut scope = Scope::default();
    let name = |(position, field): (usize, &Field)| {
        let wanted = names::snake(field.name.as_deref().unwrap_or_default());
        scope.claim(&wanted, &format!("field_{position}"))
    };
    let are_named = fields.iter().any(|field| field.name.is_some());
    are_named.then(|| fields.iter().enumerate().map(name).collect())
}
