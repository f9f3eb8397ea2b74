//! Turning a value into data, with the blueprint's names for constructors and fields.

use std::collections::HashSet;

use super::mistake::{Result, one_of, short};
use super::term::{Field, Meaning, Term, Unit};
use crate::context::LegacyOutRef;
use crate::data::{Data, Int, ToData};
use crate::scenario::Layout;
use crate::types::{Address, Credential, OutRef};
use crate::validator::{self, Blueprint, Constructor, Schema, SchemaKind};
use crate::wording::counted;

pub(super) struct Encoded {
    pub(super) data: Data,
    /// Whether some part is marked as not fitting.
    pub(super) malformed: bool,
    /// Whether it holds a position, which is 0 unless there was a layout.
    pub(super) positional: bool,
}

pub(super) fn encode(
    term: &Term,
    schema: Option<Schema>,
    blueprints: &[Blueprint],
    layout: Option<&Layout<'_>>,
) -> Result<Encoded> {
    let schema = schema.unwrap_or_else(Schema::any);
    let mut encoder = Encoder {
        blueprints,
        layout,
        malformed: 0,
        positional: false,
    };
    let data = encoder.value(term, &schema)?;
    Ok(Encoded {
        data,
        malformed: encoder.malformed > 0,
        positional: encoder.positional,
    })
}

struct Encoder<'a> {
    blueprints: &'a [Blueprint],
    layout: Option<&'a Layout<'a>>,
    /// How many parts have been marked as not fitting.
    malformed: usize,
    positional: bool,
}

impl Encoder<'_> {
    fn value(&mut self, term: &Term, schema: &Schema) -> Result<Data> {
        let marked = self.malformed;
        let mut readings = self.readings(term, schema)?;
        if self.malformed > marked {
            return Ok(readings.swap_remove(0));
        }
        match schema.check(&readings[0]) {
            Ok(()) => Ok(readings.swap_remove(0)),
            Err(error) => (readings.into_iter().skip(1))
                .find(|data| schema.check(data).is_ok())
                .ok_or_else(|| {
                    (term
                        .span
                        .mistake(format!("this does not fit the blueprint: {error}")))
                    .help("if that is the point of the test, write `malformed(..)` around it")
                }),
        }
    }

    /// The data that `term` can stand for, the plainest first.
    fn readings(&mut self, term: &Term, schema: &Schema) -> Result<Vec<Data>> {
        let owner = |hash: Data, credential: Credential| {
            vec![
                hash,
                credential.to_data(),
                Address::from(credential).to_data(),
            ]
        };
        let reference = |out_ref: OutRef| vec![out_ref.to_data(), LegacyOutRef(out_ref).to_data()];
        Ok(match &*term.meaning {
            Meaning::Amount(amount) => {
                let number = Int::from_big(amount.number.clone()).to_data();
                match (amount.unit, term.value()) {
                    (Unit::Lovelace | Unit::Tokens, value) if !amount.tokens.is_empty() => {
                        vec![value?.0.to_data()]
                    }
                    (Unit::Lovelace, Ok((value, _))) => vec![number, value.to_data()],
                    _ => vec![number],
                }
            }
            Meaning::Text(text) => vec![Data::bytes(text)],
            Meaning::Bytes(bytes) => vec![Data::bytes(bytes)],
            Meaning::Account(key) => owner(key.to_data(), key.into()),
            Meaning::Script(script) => owner(script.hash().to_data(), script.credential()),
            Meaning::Policy(hash) => vec![hash.to_data()],
            Meaning::Address(Address::Byron(_)) => {
                return Err(term.span.mistake("a script cannot see a Byron address"));
            }
            Meaning::Address(address) => vec![address.to_data()],
            Meaning::Asset(asset) => {
                let both = [asset.policy.to_data(), asset.name.to_data()];
                vec![Data::constr(0, both.clone()), Data::list(both)]
            }
            Meaning::Output(out_ref) => reference(*out_ref),
            Meaning::Action(action) => reference(OutRef {
                tx_id: action.tx_id,
                index: action.index,
            }),
            Meaning::Position { input, reference } => {
                vec![self.position(term, *input, *reference)?]
            }
            Meaning::Raw(data) => vec![data.clone()],
            Meaning::Malformed(inner) => {
                self.malformed += 1;
                vec![self.value(inner, &Schema::any())?]
            }
            Meaning::Tuple(items) if items.is_empty() => vec![Data::unit(), Data::list([])],
            Meaning::List(items) | Meaning::Tuple(items) => {
                let list = (schema.alternatives().into_iter())
                    .find(|one| matches!(one.kind(), SchemaKind::List(_) | SchemaKind::Tuple(_)));
                match list {
                    Some(list) => vec![Data::list(self.children(items, &list, None)?)],
                    None => {
                        let items = self.children(items, schema, Some(0))?;
                        let is_tuple = matches!(*term.meaning, Meaning::Tuple(_));
                        let pair = is_tuple.then(|| Data::constr(0, items.clone()));
                        [Data::list(items)].into_iter().chain(pair).collect()
                    }
                }
            }
            Meaning::Constr(index, items) => {
                vec![Data::constr(
                    *index,
                    self.children(items, schema, Some(*index))?,
                )]
            }
            Meaning::Map(entries) => {
                let sides = schema
                    .alternatives()
                    .into_iter()
                    .find_map(|one| match one.kind() {
                        SchemaKind::Map(keys, values) => Some((keys, values)),
                        _ => None,
                    });
                let (keys, values) = sides.unwrap_or_else(|| (Schema::any(), Schema::any()));
                let entry = |[key, value]: &[Term; 2]| {
                    Ok((self.value(key, &keys)?, self.value(value, &values)?))
                };
                vec![Data::map(
                    entries.iter().map(entry).collect::<Result<Vec<_>>>()?,
                )]
            }
            Meaning::Positional(name, _) | Meaning::Record(name, _) => {
                vec![self.constructed(term, name, schema)?]
            }
            Meaning::Run(_) | Meaning::Transaction(_) => return Err(term.is_not("data")),
        })
    }

    fn children(
        &mut self,
        items: &[Term],
        parent: &Schema,
        index: Option<u64>,
    ) -> Result<Vec<Data>> {
        let child = |(position, item)| {
            let field = parent.child(index, position);
            self.value(item, &field.map_or_else(Schema::any, |field| field.schema))
        };
        items.iter().enumerate().map(child).collect()
    }

    fn position(&mut self, term: &Term, input: OutRef, reference: bool) -> Result<Data> {
        self.positional = true;
        let Some(body) = self.layout.map(Layout::body) else {
            return Ok(Data::int(0));
        };
        let (inputs, verb) = match reference {
            true => (&body.reference_inputs, "read"),
            false => (&body.inputs, "spend"),
        };
        match inputs.binary_search(&input) {
            Ok(position) => Ok(Data::int(position as u64)),
            Err(_) => Err(term
                .span
                .mistake(format!("the transaction does not {verb} {input:?}"))),
        }
    }

    fn constructed(&mut self, term: &Term, name: &str, schema: &Schema) -> Result<Data> {
        let open = matches!(schema.kind(), SchemaKind::Any);
        if open && let Meaning::Positional(_, items) = &*term.meaning {
            let index = match (name, items.len()) {
                ("Void" | "False", 0) | ("Some", 1) => Some(0),
                ("True" | "None", 0) => Some(1),
                _ => None,
            };
            if let Some(index) = index {
                return Ok(Data::constr(index, self.children(items, schema, None)?));
            }
        }
        let types = match open {
            true => (self.blueprints.iter().flat_map(Blueprint::definitions))
                .map(|(_, one)| one)
                .collect(),
            false => schema.alternatives(),
        };
        let known: Vec<_> = types.iter().flat_map(makers).collect();
        let named: Vec<_> = known.iter().filter(|maker| maker.name == name).collect();
        let forms: HashSet<_> = named
            .iter()
            .map(|maker| (maker.index, maker.field_names()))
            .collect();
        let maker = match (named.first(), forms.len()) {
            (Some(maker), 1) => maker,
            (None, _) if name == "Void" && schema.check(&Data::unit()).is_ok() => {
                return Ok(Data::unit());
            }
            (None, _) if known.is_empty() && !open => return Err(term.is_not(schema)),
            (None, _) => {
                let names = || known.iter().map(|maker| maker.name.as_str());
                let owner = if open {
                    "the blueprint"
                } else {
                    schema.name().unwrap_or("this type")
                };
                let mistake = term
                    .span
                    .mistake(format!("{owner} has no constructor `{}`", short(name)));
                return Err(match open {
                    true => mistake.help("raw data is written as `Constr 0 [..]`"),
                    false => mistake.help(format!("write {}", one_of(names()))),
                }
                .suggest(name, names()));
            }
            (Some(_), _) => {
                return Err((term.span.mistake(format!(
                    "several types have a constructor `{}`",
                    short(name)
                )))
                .help("nothing says which is meant here; write it as `Constr 0 [..]`"));
            }
        };
        let values = match &*term.meaning {
            Meaning::Record(_, written) => maker.in_order(term, written)?,
            Meaning::Positional(_, items) if items.len() == maker.fields.len() => {
                items.iter().collect()
            }
            _ => {
                return Err((term.span.mistake(format!(
                    "`{name}` has {}",
                    counted(maker.fields.len(), "field")
                )))
                .help(maker.usage()));
            }
        };
        let fields = (values.into_iter().zip(&maker.fields))
            .map(|(value, field)| self.value(value, &field.schema))
            .collect::<Result<Vec<_>>>()?;
        Ok(match maker.index {
            Some(index) => Data::constr(index, fields),
            None => Data::list(fields),
        })
    }
}

/// A constructor or, with no index, a named type that is a list of its fields.
struct Maker {
    name: String,
    index: Option<u64>,
    fields: Vec<validator::Field>,
}

fn makers(schema: &Schema) -> Vec<Maker> {
    match (schema.kind(), schema.name()) {
        (SchemaKind::Constructors(all), _) => (all.into_iter())
            .map(
                |Constructor {
                     name,
                     index,
                     fields,
                     ..
                 }| Maker {
                    name,
                    index: Some(index),
                    fields,
                },
            )
            .collect(),
        (SchemaKind::Tuple(fields), Some(name)) => vec![Maker {
            name: name.into(),
            index: None,
            fields,
        }],
        _ => Vec::new(),
    }
}

impl Maker {
    fn field_names(&self) -> Vec<&str> {
        self.fields
            .iter()
            .map(|field| field.name.as_deref().unwrap_or("_"))
            .collect()
    }

    fn usage(&self) -> String {
        let (name, names) = (&self.name, self.field_names());
        match &names[..] {
            [] => format!("write `{name}`"),
            _ if names.contains(&"_") => {
                format!("write `{name}({})`", vec![".."; names.len()].join(", "))
            }
            _ => format!("write `{name} {{ {}: .. }}`", names.join(": .., ")),
        }
    }

    fn in_order<'t>(&self, term: &Term, written: &'t [Field]) -> Result<Vec<&'t Term>> {
        let names = self.field_names();
        if let Some(extra) = written
            .iter()
            .find(|field| !names.contains(&field.name.as_str()))
        {
            let problem = format!("`{}` has no field `{}`", self.name, short(&extra.name));
            return Err(extra
                .span
                .mistake(problem)
                .help(self.usage())
                .suggest(&extra.name, names));
        }
        let value = |name: &&str| match written.iter().find(|field| field.name == *name) {
            Some(field) => Ok(&field.value),
            None => Err(term
                .span
                .mistake(format!("the field `{name}` is missing"))
                .help(self.usage())),
        };
        names.iter().map(value).collect()
    }
}
