//! Generating data that fits a schema, leaning towards boundaries and shrinking towards the least.

use std::fmt;
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use plutus_test_cip57::{
    BytesRules, Constructor, Field, IntegerRules, Length, SchemaId, Schemas, Shape,
};
use proptest::collection::vec;
use proptest::prelude::{BoxedStrategy, Just, Strategy, any};
use proptest::sample::select;
use proptest::strategy::{NewTree, Union, ValueTree};
use proptest::test_runner::{Config, TestRunner};

use super::{Blueprint, Schema};
use crate::data::{Data, FromData, Int};

/// How much nesting a value starts with. Lists and recursion use it up fastest.
const ROOM: u32 = 24;
/// The most nodes and bytes that a schema's least value may have.
const MOST_SIZE: u64 = 100_000;
const MOST_DEPTH: usize = 64;
/// How often a small value is drawn again when it breaks a rule that drawing cannot heed.
const MOST_ATTEMPTS: u64 = 1_000;

impl Schema {
    /// A proptest strategy for data that fits, with integers within `i128` unless the schema's
    /// bounds lie beyond. It leans towards boundaries and shrinks towards the least value.
    pub fn strategy(&self) -> BoxedStrategy<Data> {
        Generator::new(self.clone(), false).boxed()
    }
}

/// The strategy of the type that `blueprint!` generated for the schema at `position`.
pub fn arbitrary<T: FromData + fmt::Debug + 'static>(
    blueprint: &Blueprint,
    position: usize,
    big_integers: bool,
) -> BoxedStrategy<T> {
    let schema = Schema::new(&blueprint.model, SchemaId(position));
    let decode = |data| T::from_data(&data).unwrap_or_else(|error| panic!("{error}"));
    Generator::new(schema, big_integers)
        .prop_map(decode)
        .boxed()
}

/// Builds one level's strategy only when a value is drawn, so recursive schemas stay finite.
#[derive(Clone, Debug)]
struct Generator {
    schema: Schema,
    /// For each schema, the size of its least value.
    sizes: Arc<[u64]>,
    big_integers: bool,
    ancestors: Vec<SchemaId>,
    room: u32,
}

impl Strategy for Generator {
    type Tree = Box<dyn ValueTree<Value = Data>>;
    type Value = Data;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        if self.size(self.schema.id) > MOST_SIZE || self.ancestors.len() > MOST_DEPTH {
            return Err(format!("no value of a practical size fits {}", self.schema).into());
        }
        let level = self.level(runner);
        match self.schema.table()[self.schema.id].shape {
            Shape::List { unique: true, .. }
            | Shape::Union { .. }
            | Shape::All(_)
            | Shape::Not(_) => self.draw_until_it_fits(level, runner),
            _ => level.new_tree(runner),
        }
    }
}

impl Generator {
    fn new(schema: Schema, big_integers: bool) -> Self {
        let sizes = least_sizes(schema.table()).into();
        Self {
            schema,
            sizes,
            big_integers,
            ancestors: Vec::new(),
            room: ROOM,
        }
    }

    /// It has a runner of its own, since the test's would go on for hours if nothing large fits.
    fn draw_until_it_fits(
        &self,
        candidates: BoxedStrategy<Data>,
        runner: &mut TestRunner,
    ) -> NewTree<Self> {
        let schema = self.schema.clone();
        let config = Config {
            max_local_rejects: (MOST_SIZE / self.size(schema.id)).min(MOST_ATTEMPTS) as u32,
            ..runner.config().clone()
        };
        candidates
            .prop_filter("", move |data| schema.check(data).is_ok())
            .boxed()
            .new_tree(&mut TestRunner::new_with_rng(config, runner.new_rng()))
            .map_err(|_| format!("found no value that fits {}", self.schema).into())
    }

    fn size(&self, id: SchemaId) -> u64 {
        self.sizes[id.0]
    }

    fn child(&self, id: SchemaId, room: u32) -> Self {
        let mut child = Self {
            schema: self.schema.at(id),
            ..self.clone()
        };
        child.ancestors.push(self.schema.id);
        let recurs = child.ancestors.contains(&child.schema.id);
        child.room = if recurs {
            room / 2
        } else {
            room.saturating_sub(1)
        };
        child
    }

    fn fields(&self, fields: &[Field]) -> Vec<Self> {
        fields
            .iter()
            .map(|field| self.child(field.schema, self.room))
            .collect()
    }

    fn lengths(&self, length: Length, item_size: u64) -> std::ops::RangeInclusive<usize> {
        let extra = if item_size > MOST_SIZE {
            0
        } else {
            self.room.div_ceil(5)
        };
        let most = (length.min + u64::from(extra)).min(length.max.unwrap_or(u64::MAX));
        length.min as usize..=most as usize
    }

    /// One of `options`, given with their least sizes; with no room left, the least.
    fn one_of(
        &self,
        options: impl Iterator<Item = (u64, BoxedStrategy<Data>)>,
    ) -> BoxedStrategy<Data> {
        let mut options: Vec<_> = options.filter(|(size, _)| *size <= MOST_SIZE).collect();
        options.sort_by_key(|(size, _)| *size);
        options.truncate(if self.room == 0 { 1 } else { usize::MAX });
        Union::new(options.into_iter().map(|(_, option)| option)).boxed()
    }

    fn level(&self, runner: &mut TestRunner) -> BoxedStrategy<Data> {
        let inner = |id| self.child(id, self.room / 2);
        let anything = || inner(SchemaId::ANY);
        let few = || self.lengths(Length::default(), 1);
        let constructors =
            || (0..3_u64, vec(anything(), few())).prop_map(|(index, all)| Data::constr(index, all));
        match &self.schema.table()[self.schema.id].shape {
            Shape::Integer(rules) => integer(rules, self.big_integers, runner),
            Shape::Bytes(rules) => bytes(rules),
            Shape::Text => {
                let text = vec(any::<char>(), 0..12).prop_map(String::from_iter);
                text.prop_map(Data::bytes).boxed()
            }
            Shape::Tuple(fields) => self.fields(fields).prop_map(Data::list).boxed(),
            Shape::Sum(sum) => self.one_of(sum.iter().map(
                |&Constructor {
                     index, ref fields, ..
                 }| {
                    let value = self
                        .fields(fields)
                        .prop_map(move |all| Data::constr(index, all));
                    (fields_size(&self.sizes, fields), value.boxed())
                },
            )),
            Shape::Map {
                keys,
                values,
                length,
            } => {
                let lengths = self.lengths(*length, self.size(*keys).max(self.size(*values)));
                vec((inner(*keys), inner(*values)), lengths)
                    .prop_map(Data::map)
                    .boxed()
            }
            Shape::AnyConstructor => constructors().boxed(),
            Shape::Any => {
                let options = [
                    integer(&IntegerRules::default(), self.big_integers, runner),
                    bytes(&BytesRules::default()),
                    constructors().boxed(),
                    vec(anything(), few()).prop_map(Data::list).boxed(),
                    vec((anything(), anything()), few())
                        .prop_map(Data::map)
                        .boxed(),
                ];
                Union::new(options).boxed()
            }
            Shape::List { items, length, .. } => {
                let lengths = self.lengths(*length, self.size(*items));
                vec(inner(*items), lengths).prop_map(Data::list).boxed()
            }
            Shape::Union { options, .. } | Shape::All(options) if !options.is_empty() => self
                .one_of(
                    options
                        .iter()
                        .map(|&id| (self.size(id), self.child(id, self.room).boxed())),
                ),
            Shape::Union { .. } | Shape::All(_) | Shape::Not(_) => anything().boxed(),
        }
    }
}

fn fields_size(sizes: &[u64], fields: &[Field]) -> u64 {
    fields
        .iter()
        .fold(1, |sum, field| sum.saturating_add(sizes[field.schema.0]))
}

/// `u64::MAX` for a schema that nothing fits, such as a type that always contains itself.
fn least_sizes(schemas: &Schemas) -> Vec<u64> {
    let mut sizes = vec![u64::MAX; schemas.ids().len()];
    // A value is no deeper than this, and each round settles one more level.
    for _ in 0..MOST_DEPTH {
        let before = sizes.clone();
        for id in schemas.ids() {
            let repeated = |length: &Length, each: u64| match length.max {
                Some(max) if max < length.min => None,
                _ => length.min.checked_mul(each)?.checked_add(1),
            };
            let size = match &schemas[id].shape {
                Shape::Integer(rules) => multiples(rules, false).map(|_| 1),
                Shape::Bytes(rules) if rules.one_of.is_some() => {
                    allowed_bytes(rules).next().map(|_| 1)
                }
                Shape::Bytes(rules) => repeated(&rules.length, 1),
                Shape::List { items, length, .. } => repeated(length, sizes[items.0]),
                Shape::Map {
                    keys,
                    values,
                    length,
                } => repeated(length, sizes[keys.0].saturating_add(sizes[values.0])),
                Shape::Tuple(fields) => Some(fields_size(&sizes, fields)),
                Shape::Sum(sum) => sum.iter().map(|one| fields_size(&sizes, &one.fields)).min(),
                Shape::Union { options, .. } => options.iter().map(|one| sizes[one.0]).min(),
                Shape::All(all) => Some(all.iter().map(|one| sizes[one.0]).max().unwrap_or(1)),
                Shape::Any | Shape::Text | Shape::AnyConstructor | Shape::Not(_) => Some(1),
            };
            sizes[id.0] = size.unwrap_or(u64::MAX);
        }
        if sizes == before {
            break;
        }
    }
    sizes
}

/// The allowed integers, if there are any, as a step and the least and greatest multiplier.
fn multiples(rules: &IntegerRules, big: bool) -> Option<(BigInt, BigInt, BigInt)> {
    let beyond = rules
        .min
        .iter()
        .chain(&rules.max)
        .filter(|bound| i128::try_from(*bound).is_err());
    let bits = beyond
        .map(BigInt::bits)
        .max()
        .map_or(if big { 256 } else { 127 }, |bits| bits + 1);
    let limit = BigInt::from(1) << bits;
    let step = rules.multiple_of.clone().unwrap_or(1.into());
    let least = Integer::div_ceil(&rules.min.clone().unwrap_or(-&limit), &step);
    let greatest = Integer::div_floor(&rules.max.clone().unwrap_or(limit - 1), &step);
    (least <= greatest).then_some((step, least, greatest))
}

/// An offset from the allowed value nearest to zero, which shrinks by bisection.
#[derive(Debug)]
struct Offset(i128);

impl Strategy for Offset {
    type Tree = proptest::num::i128::BinarySearch;
    type Value = i128;

    fn new_tree(&self, _: &mut TestRunner) -> NewTree<Self> {
        Ok(Self::Tree::new(self.0))
    }
}

fn integer(rules: &IntegerRules, big: bool, runner: &mut TestRunner) -> BoxedStrategy<Data> {
    let (step, least, greatest) = multiples(rules, big).unwrap_or_default();
    let origin = BigInt::ZERO.clamp(least.clone(), greatest.clone());
    let low = i128::try_from(&least - &origin)
        .unwrap_or(i128::MIN)
        .max(-i128::MAX);
    let high = i128::try_from(&greatest - &origin).unwrap_or(i128::MAX);
    let within = |from: i128, to: i128| (from.max(low)..=to.min(high)).boxed();
    let edges = [
        0,
        0,
        1,
        -1,
        1 << 31,
        1 << 32,
        1 << 63,
        -1 << 63,
        1 << 64,
        -1 << 64,
        low,
        high,
    ];
    let offsets = Union::new_weighted(vec![
        (3, within(-2, 20)),
        (
            3,
            (select(edges.to_vec()), -1..=1_i128)
                .prop_map(|(edge, by)| edge.saturating_add(by))
                .boxed(),
        ),
        (3, within(0, 10_000_000_000)),
        (1, within(i64::MIN.into(), i64::MAX.into())),
        (1, within(low, high)),
    ]);
    let offset = offsets.new_tree(runner).map_or(0, |tree| tree.current());
    let shift = if big {
        select(&[0_u32, 0, 0, 64, 128][..]).boxed()
    } else {
        Just(0).boxed()
    };
    let value = move |(shift, offset): (u32, i128)| {
        let multiplier =
            (&origin + (BigInt::from(offset) << shift)).clamp(least.clone(), greatest.clone());
        Data::int(Int::from_big(multiplier * &step))
    };
    (shift, Offset(offset)).prop_map(value).boxed()
}

fn allowed_bytes(rules: &BytesRules) -> impl Iterator<Item = &Vec<u8>> {
    rules
        .one_of
        .iter()
        .flatten()
        .filter(|bytes| rules.length.allows(bytes.len()))
}

fn bytes(rules: &BytesRules) -> BoxedStrategy<Data> {
    if rules.one_of.is_some() {
        return select(allowed_bytes(rules).map(Data::bytes).collect::<Vec<_>>()).boxed();
    }
    let Length { min, max } = rules.length;
    let fit = |length: u64| length.clamp(min, max.unwrap_or(u64::MAX).min(MOST_SIZE)) as usize;
    // Short strings, hashes, the longest token name, and both sides of the ledger's chunk size.
    let lengths = [
        (3, 0, 8),
        (4, 28, 28),
        (2, 32, 33),
        (1, 64, 65),
        (1, max.unwrap_or(0), max.unwrap_or(0)),
    ];
    let options = lengths.map(|(weight, from, to)| (weight, vec(any::<u8>(), fit(from)..=fit(to))));
    Union::new_weighted(options.into())
        .prop_map(Data::bytes)
        .boxed()
}
