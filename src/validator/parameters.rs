//! Applying parameters to a script, and reading them back.

use plutus_test_cip57::{self as cip57, Builtin, SchemaId, Schemas, Shape};

use crate::data::{Data, DataView};
use crate::machine::{Program, Term, apply_parameters};
use crate::types::Script;

/// How deep the type of a parameter that is a UPLC constant may nest.
const MOST_TYPE_NESTING: usize = 8;

/// Applies `values`, each as `Data` or as the UPLC constant that its schema declares.
pub(super) fn apply(
    script: &Script,
    values: &[Data],
    declared: Option<(&cip57::Blueprint, &cip57::Validator)>,
) -> Result<Script, String> {
    let with_constants = declared.filter(|(model, declared)| {
        let is_constant = |one: &cip57::Parameter| model.schemas[one.schema].builtin.is_some();
        !model.data_parameters && declared.parameters.iter().any(is_constant)
    });
    let (Some((model, declared)), Some(language)) = (with_constants, script.language()) else {
        return apply_parameters(script, values).map_err(|error| error.to_string());
    };
    let term = |(parameter, value): (&cip57::Parameter, &Data)| {
        let (schemas, id) = (&model.schemas, parameter.schema);
        let text = type_text(schemas, id, 0).zip(constant_text(schemas, id, value));
        let (ty, value) =
            text.ok_or_else(|| format!("{value} cannot be the UPLC constant declared"))?;
        let value = if ty == "data" {
            format!("({value})")
        } else {
            value
        };
        format!("(con {ty} {value})")
            .parse::<Term>()
            .map_err(|error| error.to_string())
    };
    let terms = declared
        .parameters
        .iter()
        .zip(values)
        .map(term)
        .collect::<Result<Vec<_>, _>>()?;
    let applied = Program::of(script).and_then(|program| program.applied_to(&terms));
    applied
        .and_then(|program| program.to_script(language))
        .map_err(|error| error.to_string())
}

/// The last `count` values that `script` is applied to, in order, if they are all `Data`.
pub(super) fn applied_in(script: &Script, count: usize) -> Option<Vec<Data>> {
    let program = Program::of(script).ok()?;
    let constants = program.tree().applied_constants().take(count);
    let mut values: Vec<_> = constants
        .map(|constant| constant.value.to_owned_data())
        .collect::<Option<_>>()?;
    values.reverse();
    (values.len() == count).then_some(values)
}

fn type_text(schemas: &Schemas, id: SchemaId, depth: usize) -> Option<String> {
    let inner = |id| type_text(schemas, id, depth + 1);
    Some(match (schemas[id].builtin, &schemas[id].shape) {
        _ if depth > MOST_TYPE_NESTING => return None,
        (Some(Builtin::Unit), _) => "unit".to_owned(),
        (Some(Builtin::Boolean), _) => "bool".to_owned(),
        (Some(Builtin::Integer), _) => "integer".to_owned(),
        (Some(Builtin::Bytes), _) => "bytestring".to_owned(),
        (Some(Builtin::String), _) => "string".to_owned(),
        (Some(Builtin::List), Shape::List { items, .. }) => format!("(list {})", inner(*items)?),
        (Some(Builtin::Pair), Shape::Tuple(sides)) => {
            format!(
                "(pair {} {})",
                inner(sides[0].schema)?,
                inner(sides[1].schema)?
            )
        }
        (Some(_), _) => return None,
        (None, _) => "data".to_owned(),
    })
}

/// The text of a constant, whose type [`type_text`] has accepted.
fn constant_text(schemas: &Schemas, id: SchemaId, value: &Data) -> Option<String> {
    let ty = type_text(schemas, id, 0)?;
    // What the machine prints for a term, less the `(con TYPE ..)` around it.
    let printed = |term: Term| {
        let text = term.to_string();
        Some(
            text.strip_prefix(&format!("(con {ty} "))?
                .strip_suffix(')')?
                .to_owned(),
        )
    };
    Some(
        match (schemas[id].builtin, &schemas[id].shape, value.view()) {
            (None, ..) => {
                let text = printed(value.clone().into())?;
                text.strip_prefix('(')?.strip_suffix(')')?.to_owned()
            }
            (Some(Builtin::Unit), _, DataView::Constr(0, _)) => "()".to_owned(),
            (Some(Builtin::Boolean), _, DataView::Constr(0, _)) => "False".to_owned(),
            (Some(Builtin::Boolean), _, DataView::Constr(1, _)) => "True".to_owned(),
            (Some(Builtin::Integer), _, DataView::Int(value)) => value.to_string(),
            (Some(Builtin::Bytes), _, DataView::Bytes(bytes)) => format!("#{}", hex::encode(bytes)),
            (Some(Builtin::String), _, DataView::Bytes(bytes)) => {
                printed(Term::string(String::from_utf8(bytes).ok()?))?
            }
            (_, Shape::List { items: item, .. }, DataView::List(items)) => {
                let items = items
                    .iter()
                    .map(|value| constant_text(schemas, *item, value));
                format!("[{}]", items.collect::<Option<Vec<_>>>()?.join(", "))
            }
            (_, Shape::Tuple(sides), DataView::List(items)) if items.len() == 2 => {
                let side = |at: usize| constant_text(schemas, sides[at].schema, &items[at]);
                format!("({}, {})", side(0)?, side(1)?)
            }
            _ => return None,
        },
    )
}
