//! Reading a constant of a known type, for both syntaxes and at any depth.

use crate::machine::MalformedScript;
use crate::machine::builtins::assets_from_entries;
use crate::machine::values::{Heap, ListBuilder, Type, TypeId, Types, Value};

/// How a constant without list or pair syntax of its own begins.
pub(super) enum Start<'a> {
    Whole(Value<'a>),
    /// A `Data` constructor with this index, whose fields follow as a list.
    DataConstr(Value<'a>),
    /// A `Data` list or map, whose contents follow as a constant of this type.
    DataOf(TypeId),
}

pub(super) trait Literals<'a> {
    fn simple(&mut self, of_type: Type) -> Result<Start<'a>, MalformedScript>;
    fn has_item(&mut self, first: bool) -> Result<bool, MalformedScript>;
    /// One of the brackets or the comma of a pair.
    fn punctuation(&mut self, mark: char) -> Result<(), MalformedScript>;
    fn refuse(&self, cause: &str) -> MalformedScript;
}

enum Open<'a> {
    Items {
        item_type: TypeId,
        items: ListBuilder<'a>,
        array: bool,
    },
    First {
        pair: TypeId,
        second: TypeId,
    },
    Second {
        pair: TypeId,
        first: Value<'a>,
    },
    DataConstr(Value<'a>),
    Data,
    Assets,
}

#[inline]
pub(super) fn read_constant<'a>(
    mut wanted: TypeId,
    types: &Types,
    heap: &'a Heap,
    source: &mut impl Literals<'a>,
) -> Result<Value<'a>, MalformedScript> {
    let mut open = Vec::new();
    loop {
        // `None` asks the list that was just opened for its first item.
        let mut value = match types.get(wanted) {
            list @ (Type::List(item_type) | Type::Array(item_type)) => {
                let array = matches!(list, Type::Array(_));
                open.push(Open::Items {
                    item_type,
                    items: ListBuilder::default(),
                    array,
                });
                None
            }
            Type::Pair(first, second) => {
                source.punctuation('(')?;
                open.push(Open::First {
                    pair: wanted,
                    second,
                });
                wanted = first;
                continue;
            }
            Type::Assets => {
                open.push(Open::Assets);
                wanted = TypeId::POLICIES;
                continue;
            }
            simple => match source.simple(simple)? {
                Start::Whole(value) => Some(value),
                Start::DataConstr(index) => {
                    open.push(Open::DataConstr(index));
                    wanted = TypeId::DATA_LIST;
                    continue;
                }
                Start::DataOf(contents) => {
                    open.push(Open::Data);
                    wanted = contents;
                    continue;
                }
            },
        };
        loop {
            let part = value.unwrap_or(Value::UNIT);
            let part_items = || part.as_list().map(|(_, items)| items).unwrap_or_default();
            value = match open.pop() {
                None => return Ok(part),
                Some(Open::Items {
                    item_type,
                    mut items,
                    array,
                }) => {
                    if let Some(item) = value {
                        items.push(item, heap);
                    }
                    if source.has_item(value.is_none())? {
                        open.push(Open::Items {
                            item_type,
                            items,
                            array,
                        });
                        wanted = item_type;
                        break;
                    }
                    Some(match array {
                        true => Value::array(item_type, items.finish(), heap),
                        false => Value::list(item_type, items.finish()),
                    })
                }
                Some(Open::First { pair, second }) => {
                    source.punctuation(',')?;
                    open.push(Open::Second { pair, first: part });
                    wanted = second;
                    break;
                }
                Some(Open::Second { pair, first }) => {
                    source.punctuation(')')?;
                    Some(Value::pair(pair, [first, part], heap))
                }
                Some(Open::DataConstr(index)) => {
                    Some(Value::data_constr(index, part_items(), heap))
                }
                Some(Open::Data) => part.to_data(),
                Some(Open::Assets) => Some(
                    assets_from_entries(part_items(), heap)
                        .map_err(|cause| source.refuse(&cause.0))?,
                ),
            };
        }
    }
}
