//! The arguments and results of a run, owned.

use std::fmt;
use std::str::FromStr;

use super::MalformedScript;
use super::syntax::{Closures, Node, Printer, Site, Tree, parse_term};
use super::values::{Heap, Tag, TypeId, Types, Value, View, data};
use crate::data::{Bytes, Data, Int};

/// A result's text is cut after this many bytes: shared parts can make it exponentially long.
const TEXT_LIMIT: usize = 1 << 20;

/// A value that goes into a program or comes out of one: a constant, or any other closed term.
///
/// It prints in the text syntax. A result whose text would pass 1 MiB is cut there.
///
/// ```
/// use plutus_test::data::Data;
/// use plutus_test::machine::Term;
///
/// assert_eq!(Term::from(7).to_string(), "(con integer 7)");
/// assert_eq!(Term::from(Data::int(7)).to_string(), "(con data (I 7))");
/// assert_eq!("(con bool True)".parse::<Term>()?.as_bool(), Some(true));
/// # Ok::<(), plutus_test::machine::MalformedScript>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Term(Repr);

#[derive(Clone, PartialEq, Eq)]
enum Repr {
    Unit,
    Bool(bool),
    Int(Int),
    Bytes(Vec<u8>),
    Text(String),
    Data(Data),
    /// A list of `Data` or of pairs of it, held as a `Data` list or map.
    Opened(Data),
    Other {
        text: String,
        is_function: bool,
    },
}

impl Term {
    /// The unit constant.
    pub const UNIT: Self = Self(Repr::Unit);

    /// A string constant.
    pub fn string(text: impl Into<String>) -> Self {
        Self(Repr::Text(text.into()))
    }

    /// A byte string constant.
    pub fn bytes(bytes: impl AsRef<[u8]>) -> Self {
        Self(Repr::Bytes(bytes.as_ref().to_vec()))
    }

    /// A built-in list of `Data`.
    pub fn list(items: impl IntoIterator<Item = Data>) -> Self {
        Self(Repr::Opened(Data::list(items)))
    }

    /// A built-in list of pairs of `Data`.
    pub fn pairs(entries: impl IntoIterator<Item = (Data, Data)>) -> Self {
        Self(Repr::Opened(Data::map(entries)))
    }

    /// Whether this is the unit constant.
    pub fn is_unit(&self) -> bool {
        self.0 == Repr::Unit
    }

    /// Whether this still waits for an argument, as a script does that was given too few.
    pub fn is_function(&self) -> bool {
        matches!(
            self.0,
            Repr::Other {
                is_function: true,
                ..
            }
        )
    }

    /// The value of a bool constant.
    pub fn as_bool(&self) -> Option<bool> {
        if let Repr::Bool(flag) = self.0 {
            Some(flag)
        } else {
            None
        }
    }

    /// The value of an integer constant.
    pub fn as_int(&self) -> Option<&Int> {
        if let Repr::Int(number) = &self.0 {
            Some(number)
        } else {
            None
        }
    }

    /// The value of a byte string constant.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        if let Repr::Bytes(bytes) = &self.0 {
            Some(bytes)
        } else {
            None
        }
    }

    /// The value of a string constant.
    pub fn as_str(&self) -> Option<&str> {
        if let Repr::Text(text) = &self.0 {
            Some(text)
        } else {
            None
        }
    }

    /// The value of a `Data` constant.
    pub fn as_data(&self) -> Option<&Data> {
        if let Repr::Data(data) = &self.0 {
            Some(data)
        } else {
            None
        }
    }

    /// The `Data` that stands for this constant, as compilers encode it: unit and bools are
    /// constructors, a string is its UTF-8, and a list of pairs is a map.
    pub fn encoded(&self) -> Option<Data> {
        Some(match &self.0 {
            Repr::Unit => Data::unit(),
            Repr::Bool(flag) => Data::constr((*flag).into(), []),
            Repr::Int(number) => Data::int(number.clone()),
            Repr::Bytes(bytes) => Data::bytes(bytes),
            Repr::Text(text) => Data::bytes(text),
            Repr::Data(data) | Repr::Opened(data) => data.clone(),
            Repr::Other { .. } => return None,
        })
    }

    /// Whether [`load`](Self::load) gives a value.
    pub(super) fn is_loadable(&self) -> bool {
        !matches!(self.0, Repr::Other { .. })
    }

    /// The run-time value, for a constant whose type is common to all programs.
    pub(super) fn load<'a>(&'a self, heap: &'a Heap) -> Option<Value<'a>> {
        Some(match &self.0 {
            Repr::Unit => Value::UNIT,
            Repr::Bool(flag) => Value::bool(*flag),
            Repr::Int(number) => match number.to_i128() {
                Some(small) => Value::wide_int(small, heap),
                None => Value::big_int(number.to_big(), heap),
            },
            Repr::Bytes(bytes) => Value::bytes(bytes),
            Repr::Text(text) => Value::text(text),
            Repr::Data(data) => data::load(data, heap),
            Repr::Opened(data) => {
                let data = data::load(data, heap);
                data.open_if(Tag::DataList).or(data.open_if(Tag::DataMap))?
            }
            Repr::Other { .. } => return None,
        })
    }

    /// A copy of a value that is held in one of the simple ways.
    fn constant(value: Value<'_>) -> Option<Self> {
        Some(Self(match value.view() {
            View::Unit => Repr::Unit,
            View::Bool(flag) => Repr::Bool(flag),
            View::Int(small) => Repr::Int(small.into()),
            View::BigInt(big) => Repr::Int(Int::from_big(big.clone())),
            View::Bytes(bytes) => Repr::Bytes(bytes.to_vec()),
            View::Text(text) => Repr::Text(text.into()),
            View::Data(_) => Repr::Data(value.to_owned_data()?),
            View::List(_) if matches!(value.inner_type(), TypeId::DATA | TypeId::DATA_PAIR) => {
                Repr::Opened(value.to_data()?.to_owned_data()?)
            }
            _ => return None,
        }))
    }

    pub(super) fn of_tree(tree: &Tree) -> Self {
        let root = tree.node(Site(0));
        if let Node::Constant(id) = root
            && let Some(constant) = Self::constant(tree.constant(id))
        {
            return constant;
        }
        // A builtin waits for arguments under any number of forces and applications.
        let mut head = root;
        while let Node::Apply(inner, _) | Node::Force(inner) = head {
            head = tree.node(inner);
        }
        let is_function = matches!(root, Node::Lambda(..)) || matches!(head, Node::Builtin(_));
        Self(Repr::Other {
            text: tree.show(Site(0), usize::MAX),
            is_function,
        })
    }

    /// Whether part of the text is missing.
    pub(super) fn is_cut(&self) -> bool {
        matches!(&self.0, Repr::Other { text, .. } if text.ends_with('…'))
    }

    /// Whether it has a variable that nothing binds.
    pub(super) fn is_open(&self) -> bool {
        matches!(&self.0, Repr::Other { text, .. } if parse_term(text).is_err())
    }

    /// A copy of a run's result.
    pub(super) fn discharge<'a>(
        value: Value<'a>,
        closures: &dyn Closures<'a>,
        heap: &'a Heap,
    ) -> Self {
        Self::constant(value).unwrap_or_else(|| {
            let printer = Printer::new(closures.tree().types(), heap, TEXT_LIMIT);
            let text = printer.with_closures(closures).value(value);
            Self(Repr::Other {
                text,
                is_function: matches!(value.view(), View::Function),
            })
        })
    }
}

impl FromStr for Term {
    type Err = MalformedScript;

    /// Reads a closed term in the text syntax, such as `(con (list integer) [1, 2])`.
    fn from_str(text: &str) -> Result<Self, MalformedScript> {
        parse_term(text).map(|tree| Self::of_tree(&tree))
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (types, heap) = (Types::default(), Heap::default());
        match (&self.0, self.load(&heap)) {
            (Repr::Other { text, .. }, _) => f.pad(text),
            (_, value) => {
                f.pad(&Printer::new(&types, &heap, TEXT_LIMIT).value(value.ok_or(fmt::Error)?))
            }
        }
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

macro_rules! conversions {
    ($($source:ty => $convert:expr,)+) => {$(
        impl From<$source> for Term {
            fn from(value: $source) -> Self {
                Self($convert(value))
            }
        }
    )+};
}

conversions! {
    () => |()| Repr::Unit,
    bool => Repr::Bool,
    Int => Repr::Int,
    i32 => |number: i32| Repr::Int(number.into()),
    i64 => |number: i64| Repr::Int(number.into()),
    u64 => |number: u64| Repr::Int(number.into()),
    i128 => |number: i128| Repr::Int(number.into()),
    Bytes => |bytes: Bytes| Repr::Bytes(bytes.0),
    Data => Repr::Data,
}
