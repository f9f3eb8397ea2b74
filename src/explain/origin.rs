//! Where each value of a run came from.

use std::ops::Index;

use foldhash::{HashMap, HashSet};
use smallvec::SmallVec;

use super::check::{CheckId, Route};
use super::{Path, Root, Step};
use crate::machine::Builtin::{self, *};
use crate::machine::{DataNode, Site, Value, View};

/// A position in [`Origins`]. One place in the arguments always has the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct OriginId(u32);

/// A constant of the run, with its history.
#[derive(Clone, Copy)]
pub(crate) struct Operand<'a> {
    pub(crate) value: Value<'a>,
    pub(crate) origin: OriginId,
    /// The branches that it came out of.
    pub(super) route: Option<Route>,
}

/// How a value came to be. Wrapping it in `Data` or unwrapping it does not change this.
#[derive(Clone)]
pub(crate) enum Origin<'a> {
    Root(Root),
    /// A constant of the program.
    Constant,
    /// A field, item or entry, or a part of an entry.
    Part {
        of: OriginId,
        index: usize,
    },
    /// The index of a constructor.
    Tag(OriginId),
    /// The fields, items or entries after the first few.
    Rest {
        of: OriginId,
        skipped: usize,
        /// The same list as the script made it, if it did.
        built: Option<Operand<'a>>,
    },
    /// The answer to a comparison.
    Answer(CheckId),
    /// The result of any other builtin.
    Computed {
        builtin: Builtin,
        operands: Box<[Operand<'a>]>,
        /// The branch in which it was computed.
        scope: Option<CheckId>,
    },
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Constant(Site),
    Part(OriginId, usize),
    Tag(OriginId),
    Rest(OriginId, usize),
}

struct Known<'a> {
    origin: Origin<'a>,
    value: Value<'a>,
    /// The root, if this is a place in the arguments, or the tag or rest of one.
    root: Option<Root>,
    /// Whether any argument went into it.
    varies: bool,
}

/// The origins of a run's values.
#[derive(Default)]
pub(crate) struct Origins<'a> {
    known: Vec<Known<'a>>,
    ids: HashMap<Key, OriginId>,
}

impl<'a> Index<OriginId> for Origins<'a> {
    type Output = Origin<'a>;

    fn index(&self, id: OriginId) -> &Origin<'a> {
        &self.known[id.0 as usize].origin
    }
}

/// The most origins that one question visits. Sharing can make an expression exponentially large.
const VISIT_LIMIT: usize = 512;

impl<'a> Origins<'a> {
    pub(super) fn add(&mut self, origin: Origin<'a>, value: Value<'a>) -> OriginId {
        let (root, varies) = match &origin {
            Origin::Root(root) => (Some(*root), true),
            Origin::Constant => (None, false),
            Origin::Part { of, .. } | Origin::Tag(of) | Origin::Rest { of, .. } => {
                (self.root(*of), self.varies(*of))
            }
            Origin::Answer(_) => (None, true),
            Origin::Computed { operands, .. } => {
                (None, operands.iter().any(|each| self.varies(each.origin)))
            }
        };
        self.known.push(Known {
            origin,
            value,
            root,
            varies,
        });
        OriginId(self.known.len() as u32 - 1)
    }

    fn shared(&mut self, key: Key, origin: Origin<'a>, value: Value<'a>) -> OriginId {
        if let Some(&id) = self.ids.get(&key) {
            return id;
        }
        let id = self.add(origin, value);
        self.ids.insert(key, id);
        id
    }

    pub(super) fn constant(
        &mut self,
        site: Site,
        value: Value<'a>,
        parameter: Option<usize>,
    ) -> OriginId {
        let origin = parameter.map_or(Origin::Constant, |n| Origin::Root(Root::Parameter(n)));
        self.shared(Key::Constant(site), origin, value)
    }

    /// The value as it was first seen: for a place in the arguments, before any unwrapping.
    pub(crate) fn value(&self, id: OriginId) -> Value<'a> {
        self.known[id.0 as usize].value
    }

    pub(crate) fn root(&self, id: OriginId) -> Option<Root> {
        self.known[id.0 as usize].root
    }

    /// Whether any argument went into it, other than by choosing a branch.
    pub(crate) fn varies(&self, id: OriginId) -> bool {
        self.known[id.0 as usize].varies
    }

    /// The whole list of which this is the rest, and how many items come before.
    pub(crate) fn whole(&self, list: OriginId) -> (OriginId, usize) {
        match self[list] {
            Origin::Rest { of, skipped, .. } => (of, skipped),
            _ => (list, 0),
        }
    }

    pub(super) fn operands_of(&self, id: OriginId, wanted: Builtin) -> Option<&[Operand<'a>]> {
        match &self[id] {
            Origin::Computed {
                builtin, operands, ..
            } if *builtin == wanted => Some(operands),
            _ => None,
        }
    }

    /// A list, without regard to how many of its items the script has passed.
    pub(super) fn as_built(&self, list: Operand<'a>) -> Operand<'a> {
        match self[list.origin] {
            Origin::Rest {
                built: Some(built), ..
            } => built,
            _ => list,
        }
    }

    fn part(&mut self, of: OriginId, index: usize, value: Value<'a>) -> OriginId {
        let is_spend = |value| constructor_of(value) == Some(1);
        let origin = match (&self[of], index) {
            (Origin::Root(Root::Context), 0) => Origin::Root(Root::Tx),
            (Origin::Root(Root::Context), 1) if length_of(self.value(of)) == 3 => {
                Origin::Root(Root::Redeemer)
            }
            (Origin::Root(Root::Context), _) => Origin::Root(Root::Purpose),
            (&Origin::Part { of: info, index: 1 }, 0)
                if matches!(self[info], Origin::Root(Root::Purpose))
                    && is_spend(self.value(info)) =>
            {
                Origin::Root(Root::Datum)
            }
            _ => Origin::Part { of, index },
        };
        self.shared(Key::Part(of, index), origin, value)
    }

    /// The first item of `list`, which is `value`.
    pub(super) fn head(&mut self, list: Operand<'a>, value: Value<'a>) -> Operand<'a> {
        let built = self.as_built(list);
        if let Some(&[head, _]) = self.operands_of(built.origin, MkCons) {
            return head.out_of(list, value);
        }
        let (of, skipped) = self.whole(built.origin);
        Operand {
            value,
            origin: self.part(of, skipped, value),
            route: list.route,
        }
    }

    /// What follows the first `count` items of `list`, which is `value`.
    pub(super) fn rest(
        &mut self,
        list: Operand<'a>,
        count: usize,
        value: Value<'a>,
    ) -> Operand<'a> {
        let (of, skipped) = self.whole(list.origin);
        let mut built = self.as_built(list);
        let mut left = count;
        while left > 0
            && let Some(&[_, tail]) = self.operands_of(built.origin, MkCons)
        {
            (built, left) = (self.as_built(tail), left - 1);
        }
        let built = (built.origin != list.origin).then(|| match left {
            0 => built,
            _ => self.rest(built, left, value),
        });
        let skipped = skipped.saturating_add(count);
        let origin = self.shared(
            Key::Rest(of, skipped),
            Origin::Rest { of, skipped, built },
            value,
        );
        Operand {
            value,
            origin,
            route: list.route,
        }
    }

    /// A part of a pair, or the index or fields of an opened constructor, which is `value`.
    pub(super) fn side(
        &mut self,
        pair: Operand<'a>,
        index: usize,
        value: Value<'a>,
    ) -> Operand<'a> {
        let made = (self.operands_of(pair.origin, MkPairData))
            .or(self.operands_of(pair.origin, ConstrData));
        let is_constructor = self.value(pair.origin).is_data();
        let is_tag = is_constructor && index == 0;
        let made = made.map(|parts| parts[index]);
        let origin = match made {
            Some(part) if !is_tag || self.varies(part.origin) => return part.out_of(pair, value),
            _ if is_tag => self.shared(Key::Tag(pair.origin), Origin::Tag(pair.origin), value),
            _ if is_constructor => pair.origin,
            _ => self.part(pair.origin, index, value),
        };
        Operand {
            value,
            origin,
            route: made.and_then(|tag| tag.route).or(pair.route),
        }
    }

    /// The result of a builtin that neither chooses nor compares.
    pub(super) fn result(
        &mut self,
        builtin: Builtin,
        operands: &[Operand<'a>],
        value: Value<'a>,
        scope: Option<CheckId>,
    ) -> Operand<'a> {
        let first = operands[0];
        let count = |operand: Operand<'_>| match operand.value.view() {
            View::Int(count) => usize::try_from(count).unwrap_or(0),
            _ => 0,
        };
        match builtin {
            UnConstrData | UnMapData | UnListData | UnIData | UnBData | MapData | ListData
            | IData | BData | ListToArray | ValueData | UnValueData => Operand { value, ..first },
            HeadList => self.head(first, value),
            TailList => self.rest(first, 1, value),
            DropList => self.rest(operands[1], count(first), value),
            IndexArray => {
                let rest = self.rest(first, count(operands[1]), first.value);
                self.head(rest, value)
            }
            FstPair => self.side(first, 0, value),
            SndPair => self.side(first, 1, value),
            ConstrData if matches!(self[first.origin], Origin::Tag(of) if of == operands[1].origin) => {
                Operand {
                    value,
                    ..operands[1]
                }
            }
            _ => {
                let operands = operands.into();
                let origin = self.add(
                    Origin::Computed {
                        builtin,
                        operands,
                        scope,
                    },
                    value,
                );
                Operand {
                    value,
                    origin,
                    route: None,
                }
            }
        }
    }

    /// The place in the arguments. For the tag or the rest of something, that of the whole.
    pub(crate) fn path(&self, mut id: OriginId) -> Option<Path> {
        let root = self.root(id)?;
        let mut steps = Vec::new();
        loop {
            id = match self[id] {
                Origin::Tag(of) | Origin::Rest { of, .. } => of,
                Origin::Part { of, index } => match (self.value(of).view(), &self[of]) {
                    (
                        View::Pair(key, _),
                        &Origin::Part {
                            of: map,
                            index: entry,
                        },
                    ) => {
                        steps.push(match key.to_owned_data() {
                            Some(key) if index == 1 => Step::Value { index: entry, key },
                            _ => Step::Key(entry),
                        });
                        map
                    }
                    _ => {
                        steps.push(match constructor_of(self.value(of)) {
                            Some(constructor) => Step::Field { constructor, index },
                            None if self.value(id).is_data() => Step::Item(index),
                            None => Step::Entry(index),
                        });
                        of
                    }
                },
                _ => break,
            };
        }
        steps.reverse();
        Some(Path { root, steps })
    }

    /// The places and constants that went into a value, as far as a bounded search finds them.
    pub(crate) fn leaves(&self, operand: Operand<'a>) -> Vec<Operand<'a>> {
        let (mut leaves, mut seen) = (Vec::new(), HashSet::default());
        let mut waiting = SmallVec::<[_; 8]>::from_slice(&[operand]);
        while let Some(next) = waiting.pop().filter(|_| seen.len() < VISIT_LIMIT) {
            match self[next.origin] {
                Origin::Computed { ref operands, .. } if seen.insert(next.origin) => {
                    waiting.extend(operands.iter().rev().copied());
                }
                Origin::Computed { .. } => {}
                Origin::Part { of, .. } | Origin::Tag(of) | Origin::Rest { of, .. }
                    if self.root(of).is_none() && self.varies(of) =>
                {
                    if seen.insert(next.origin) {
                        waiting.push(Operand {
                            value: self.value(of),
                            origin: of,
                            ..next
                        });
                    }
                }
                _ => leaves.push(next),
            }
        }
        leaves
    }
}

impl<'a> Operand<'a> {
    /// This part, once it has been taken out of `whole` again.
    fn out_of(self, whole: Self, value: Value<'a>) -> Self {
        Self {
            value,
            origin: self.origin,
            route: self.route.or(whole.route),
        }
    }
}

/// The index, if this is a `Data` constructor.
pub(super) fn constructor_of(value: Value<'_>) -> Option<u64> {
    match value.as_data()? {
        DataNode::Constr(index, _) => index.to_big_int()?.as_ref().try_into().ok(),
        _ => None,
    }
}

/// The fields, items or entries of a value that has any.
pub(super) fn items_of(value: Value<'_>) -> Option<crate::machine::List<'_>> {
    match value.view() {
        View::List(items)
        | View::Data(DataNode::Constr(_, items) | DataNode::List(items) | DataNode::Map(items)) => {
            Some(items)
        }
        _ => None,
    }
}

pub(super) fn length_of(value: Value<'_>) -> usize {
    items_of(value).map_or(0, |items| items.iter().count())
}
