//! A first value of each type, as Rust.

use plutus_test_cip57::bindings::{Plan, Type, field_names, snake};
use plutus_test_cip57::{Field, SchemaId, Shape};

/// How many generated types are tried for one value before it is left to the user.
const MOST_TYPES: usize = 200;
const LONGEST_LINE: usize = 60;

pub(super) struct Values<'a> {
    pub(super) plan: &'a Plan<'a>,
    types_left: usize,
    has_left_any: bool,
}

/// Where a value goes.
#[derive(Clone, Copy)]
struct Place<'a> {
    /// The name of its field or parameter.
    name: Option<&'a str>,
    /// The generated type that it is part of.
    owner: Option<SchemaId>,
}

impl<'a> Values<'a> {
    pub(super) fn new(plan: &'a Plan<'a>) -> Self {
        Self {
            plan,
            types_left: 0,
            has_left_any: false,
        }
    }

    /// A parameter, datum or redeemer.
    pub(super) fn argument(&mut self, id: SchemaId, name: Option<&str>) -> String {
        self.types_left = MOST_TYPES;
        self.of_schema(id, Place { name, owner: None })
            .expect("a value with no owner can be left to the user")
    }

    /// The functions that the values call.
    pub(super) fn helpers(&self) -> &'static str {
        if !self.has_left_any {
            return "";
        }
        "\nfn fill_in<T>() -> T {\n    panic!(\"write a value of {} here\", std::any::type_name::<T>())\n}\n"
    }

    fn of_schema(&mut self, id: SchemaId, place: Place<'_>) -> Option<String> {
        let ty = self.plan.type_of(id);
        let described = snake(&format!(
            "{} {}",
            place.name.unwrap_or_default(),
            self.plan.schemas[id].name.as_deref().unwrap_or_default()
        ));
        let is_key = |word| {
            [
                "key",
                "pkh",
                "vkh",
                "owner",
                "admin",
                "operator",
                "seller",
                "beneficiary",
                "signer",
            ]
            .contains(&word)
        };
        if matches!(ty, Type::Bytes) && described.split('_').any(is_key) {
            let name = place
                .name
                .map(snake)
                .filter(|name| !name.is_empty())
                .unwrap_or("owner".into());
            return Some(format!(
                "key({name:?}){}",
                if place.owner.is_some() { ".into()" } else { "" }
            ));
        }
        self.of_type(ty, place)
    }

    /// `None` if it would have to contain its owner, or is too large.
    fn of_type(&mut self, ty: &Type, place: Place<'_>) -> Option<String> {
        Some(match ty {
            Type::Data => "Data::unit()".into(),
            Type::I128 if place.owner.is_none() => "0_i128".into(),
            Type::I128 => "0".into(),
            Type::Int => "Int::from(0)".into(),
            Type::Bytes => "Bytes::default()".into(),
            Type::String => "String::new()".into(),
            Type::Unit => "()".into(),
            Type::Bool => "false".into(),
            Type::Option(_) => "None".into(),
            Type::Vec(_) => "vec![]".into(),
            Type::Pairs(_) => "Pairs(vec![])".into(),
            Type::Tuple(parts) => match &parts
                .iter()
                .map(|part| self.of_type(part, place))
                .collect::<Option<Vec<_>>>()?[..]
            {
                [only] => format!("({only},)"),
                all => listed("(", all.into(), ")"),
            },
            Type::Generated(id) => match place.owner {
                Some(owner) if self.plan.contains(*id, owner) => return None,
                Some(_) => self.of_generated(*id)?,
                None => self.of_generated(*id).unwrap_or_else(|| {
                    self.has_left_any = true;
                    format!("fill_in::<app::{}>()", self.plan.generated[id])
                }),
            },
        })
    }

    fn of_generated(&mut self, id: SchemaId) -> Option<String> {
        self.types_left = self.types_left.checked_sub(1)?;
        let plan = self.plan;
        let (path, inside) = (
            format!("app::{}", plan.generated[&id]),
            Place {
                name: None,
                owner: Some(id),
            },
        );
        let variants = plan
            .variant_names(id)
            .into_iter()
            .map(|variant| format!("{path}::{variant}"));
        let wrapped = |path: &str, inner| listed(&format!("{path}("), vec![inner], ")");
        match (&plan.schemas[id].shape, plan.wrapped.get(&id)) {
            (_, Some(inner)) => Some(wrapped(&path, self.of_type(inner, inside)?)),
            (Shape::Tuple(fields), _) => self.constructed(&path, fields, id),
            (Shape::Sum(sum), _) if sum.len() == 1 => self.constructed(&path, &sum[0].fields, id),
            (Shape::Sum(sum), _) => variants
                .zip(sum)
                .find_map(|(path, one)| self.constructed(&path, &one.fields, id)),
            (Shape::Union { options, .. }, _) => variants
                .zip(options)
                .find_map(|(path, option)| Some(wrapped(&path, self.of_schema(*option, inside)?))),
            _ => None,
        }
    }

    fn constructed(&mut self, path: &str, fields: &[Field], owner: SchemaId) -> Option<String> {
        let value = |field: &Field| {
            self.of_schema(
                field.schema,
                Place {
                    name: field.name.as_deref(),
                    owner: Some(owner),
                },
            )
        };
        let values: Vec<_> = fields.iter().map(value).collect::<Option<_>>()?;
        Some(match field_names(fields) {
            _ if fields.is_empty() => path.into(),
            None => listed(&format!("{path}("), values, ")"),
            Some(names) => {
                let members = names
                    .iter()
                    .zip(values)
                    .map(|(name, value)| format!("{name}: {value}"));
                listed(&format!("{path} {{ "), members.collect(), " }")
            }
        })
    }
}

/// The items between brackets, on one line if that is short.
pub(super) fn listed(open: &str, items: Vec<String>, close: &str) -> String {
    let line = format!("{open}{}{close}", items.join(", "));
    if items.is_empty() || (line.len() <= LONGEST_LINE && !line.contains('\n')) {
        return line;
    }
    format!(
        "{}\n    {},\n{}",
        open.trim_end(),
        indented(&items.join(",\n")),
        close.trim_start()
    )
}

/// `text` with every line after the first moved right.
pub(super) fn indented(text: &str) -> String {
    text.replace('\n', "\n    ")
}
