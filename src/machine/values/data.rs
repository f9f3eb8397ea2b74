//! Measuring, comparing and writing run-time `Data`, none of it by recursion.

use smallvec::SmallVec;

pub(in crate::machine) use super::load::load;
use super::{DataNode, List, Value, View};
use crate::data::{Data, DataWriter, write_head};

/// Every node counts this many words beside its contents.
const NODE_SIZE: i64 = 4;

enum Rest<'a> {
    One(Value<'a>),
    Items(List<'a>),
    Entries(List<'a>),
}

enum Visit<'a> {
    Node(DataNode<'a>),
    /// Closes a list, or the fields of a constructor, that was not empty.
    EndOfItems,
    /// Closes a map that was not empty.
    EndOfEntries,
}

/// Visits nodes in the order that they are written. Shared nodes are visited each time.
struct Walk<'a> {
    next: Option<Value<'a>>,
    rest: SmallVec<[Rest<'a>; 16]>,
}

impl<'a> Walk<'a> {
    #[inline]
    fn new(data: Value<'a>) -> Self {
        Self {
            next: Some(data),
            rest: SmallVec::new(),
        }
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = Visit<'a>;

    #[inline]
    fn next(&mut self) -> Option<Visit<'a>> {
        let value = match self.next.take() {
            Some(value) => value,
            None => match self.rest.last_mut()? {
                &mut Rest::One(value) => {
                    self.rest.pop();
                    value
                }
                Rest::Items(items) => {
                    let Some((item, tail)) = items.split() else {
                        self.rest.pop();
                        return Some(Visit::EndOfItems);
                    };
                    *items = tail;
                    item
                }
                Rest::Entries(entries) => {
                    let Some((entry, tail)) = entries.split() else {
                        self.rest.pop();
                        return Some(Visit::EndOfEntries);
                    };
                    *entries = tail;
                    let [key, value] = entry.as_pair()?;
                    self.rest.push(Rest::One(value));
                    key
                }
            },
        };
        let node = value.as_data()?;
        match node {
            DataNode::Constr(_, items) | DataNode::List(items) if !items.is_empty() => {
                self.rest.push(Rest::Items(items));
            }
            DataNode::Map(entries) if !entries.is_empty() => self.rest.push(Rest::Entries(entries)),
            _ => {}
        }
        Some(Visit::Node(node))
    }
}

#[inline]
pub(in crate::machine) fn integer_size(integer: Value<'_>) -> i64 {
    match integer.as_int() {
        Some(_) => 1,
        None => integer
            .to_big_int()
            .map_or(1, |big| big.bits().div_ceil(64) as i64),
    }
}

#[inline]
pub(in crate::machine) fn bytes_size(bytes: &[u8]) -> i64 {
    bytes.len().div_ceil(8).max(1) as i64
}

#[inline]
fn own_size(visit: &Visit<'_>) -> i64 {
    match *visit {
        Visit::Node(DataNode::Int(integer)) => NODE_SIZE + integer_size(integer),
        Visit::Node(DataNode::Bytes(bytes)) => NODE_SIZE + bytes_size(bytes),
        Visit::Node(_) => NODE_SIZE,
        _ => 0,
    }
}

/// The size in words. Like the node, this stops at the first node that takes it past `cap`:
/// shared parts can make a value exponentially larger than the memory that it fills.
pub(in crate::machine) fn size(data: Value<'_>, cap: i64) -> i64 {
    let (mut walk, mut size) = (Walk::new(data), 0);
    while size <= cap
        && let Some(visit) = walk.next()
    {
        size += own_size(&visit);
    }
    size
}

/// The number of nodes, or `cap + 1` if there are more.
pub(in crate::machine) fn node_count(data: Value<'_>, cap: i64) -> i64 {
    Walk::new(data)
        .filter(|visit| matches!(visit, Visit::Node(_)))
        .take((cap + 1) as usize)
        .count() as i64
}

/// Whether two values are equal, and the smaller of their [sizes](size). Past `cap` only the size counts.
pub(in crate::machine) fn compare(left: Value<'_>, right: Value<'_>, cap: i64) -> (bool, i64) {
    let (mut left, mut right) = (Walk::new(left), Walk::new(right));
    let (mut left_size, mut right_size) = (0, 0);
    while left_size <= cap {
        let (Some(ours), Some(theirs)) = (left.next(), right.next()) else {
            return (true, left_size);
        };
        left_size += own_size(&ours);
        right_size += own_size(&theirs);
        if !same_top(&ours, &theirs) {
            break;
        }
    }
    while left_size.min(right_size) <= cap {
        let (walk, size) = if left_size <= right_size {
            (&mut left, &mut left_size)
        } else {
            (&mut right, &mut right_size)
        };
        let Some(visit) = walk.next() else { break };
        *size += own_size(&visit);
    }
    (false, left_size.min(right_size))
}

#[inline]
fn same_top(ours: &Visit<'_>, theirs: &Visit<'_>) -> bool {
    use DataNode::*;
    let same_integer = |a: Value<'_>, b: Value<'_>| match (a.as_int(), b.as_int()) {
        (None, None) => a.to_big_int() == b.to_big_int(),
        (a, b) => a == b,
    };
    match (ours, theirs) {
        (&Visit::Node(ours), &Visit::Node(theirs)) => match (ours, theirs) {
            (Constr(a, x), Constr(b, y)) => same_integer(a, b) && x.is_empty() == y.is_empty(),
            (Map(x), Map(y)) | (List(x), List(y)) => x.is_empty() == y.is_empty(),
            (Int(a), Int(b)) => same_integer(a, b),
            (Bytes(a), Bytes(b)) => a == b,
            _ => false,
        },
        (Visit::Node(_), _) | (_, Visit::Node(_)) => false,
        _ => true,
    }
}

/// Writes the `serialiseData` form. Says whether every constructor index was one that [`Data`] can hold.
pub(in crate::machine) fn write(data: Value<'_>, out: &mut DataWriter) -> bool {
    let mut decodable = true;
    let begin = |out: &mut DataWriter, items: List<'_>| {
        out.begin_list();
        if items.is_empty() {
            out.end_list(true);
        }
    };
    for visit in Walk::new(data) {
        match visit {
            Visit::Node(DataNode::Constr(index, fields)) => {
                let narrow = match index.view() {
                    View::Int(index) => index.try_into().ok(),
                    _ => index
                        .to_big_int()
                        .and_then(|index| index.as_ref().try_into().ok()),
                };
                match narrow {
                    Some(index) => out.constr_tag(index),
                    None => {
                        decodable = false;
                        write_odd_index(index, out);
                    }
                }
                begin(out, fields);
            }
            Visit::Node(DataNode::List(items)) => begin(out, items),
            Visit::Node(DataNode::Map(entries)) => out.map(entries.iter().count()),
            Visit::Node(DataNode::Int(integer)) => match integer.as_int() {
                Some(small) => out.int(small),
                None => out.big_int(&integer.to_big_int().unwrap_or_default()),
            },
            Visit::Node(DataNode::Bytes(bytes)) => out.bytes(bytes),
            Visit::EndOfItems => out.end_list(false),
            Visit::EndOfEntries => {}
        }
    }
    decodable
}

/// Before protocol 11 `constrData` takes any integer, which the node writes without chunks.
#[cold]
fn write_odd_index(index: Value<'_>, out: &mut DataWriter) {
    let index = index.to_big_int().unwrap_or_default();
    let negative = index.sign() == num_bigint::Sign::Minus;
    let magnitude = index.magnitude() - u8::from(negative);
    let mut head = vec![0xd8, 102, 0x82];
    if let Ok(small) = u64::try_from(&magnitude) {
        write_head(&mut head, negative.into(), small);
    } else {
        let digits = magnitude.to_bytes_be();
        head.push(0xc2 + u8::from(negative));
        write_head(&mut head, 2, digits.len() as u64);
        head.extend(digits);
    }
    out.raw(&head);
}

/// The most words that [`Value::to_owned_data`] copies out of a run.
const OWNED_SIZE_LIMIT: i64 = 1 << 22;

impl Value<'_> {
    /// A copy that outlives the run, unless this is not `Data`, is over 32 MiB, or has a
    /// constructor index outside 64 unsigned bits.
    pub(crate) fn to_owned_data(self) -> Option<Data> {
        let mut out = DataWriter::new();
        let fits = self.is_data() && size(self, OWNED_SIZE_LIMIT) <= OWNED_SIZE_LIMIT;
        (fits && write(self, &mut out)).then(|| out.finish())
    }
}
