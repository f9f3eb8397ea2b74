//! What derived `ToData` and `FromData` implementations call.

use std::cell::Cell;

use super::{Data, DataError, DataView, FromData, ToData};
use crate::wording::counted;

/// How deep derived types may nest when read: more constructors than a transaction can hold, and
/// few enough for the value to be dropped on a test's stack.
const MOST_NESTING: usize = 6_000;
/// Each level is searched for its fields, so only a small value may go deeper than this.
const USUAL_NESTING: usize = 500;
const MOST_DEEP_BYTES: usize = 64 << 10;

thread_local! {
    static NESTING: Cell<usize> = const { Cell::new(0) };
}

/// [`Data::constr`], compiled here and not in the user's crate.
pub fn constr(index: u64, fields: &[Data]) -> Data {
    Data::constr(index, fields.iter().cloned())
}

/// [`Data::list`], compiled here and not in the user's crate.
pub fn list(items: &[Data]) -> Data {
    Data::list(items.iter().cloned())
}

/// A field as `Data`.
pub fn field<T: ToData + ?Sized>(value: &T) -> Data {
    with_stack(|| value.to_data())
}

/// Goes one level into a type that may be recursive, on more stack if little is left.
fn with_stack<T>(level: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(128 << 10, 4 << 20, level)
}

/// The top level of a value that is being read.
pub struct Reader<'a> {
    data: &'a Data,
    view: DataView,
}

impl<'a> Reader<'a> {
    /// Starts reading one level.
    pub fn open(data: &'a Data) -> Result<Self, DataError> {
        let most = match data.as_cbor().len() {
            ..=MOST_DEEP_BYTES => MOST_NESTING,
            _ => USUAL_NESTING,
        };
        if NESTING.get() >= most {
            let expected = format_args!("a value nested at most {most} deep");
            return Err(DataError::mismatch(expected, data));
        }
        NESTING.set(NESTING.get() + 1);
        Ok(Self {
            data,
            view: data.view(),
        })
    }

    /// Whether it is this constructor. One with the wrong number of fields is an error.
    pub fn is_constructor(&self, index: u64, count: usize, name: &str) -> Result<bool, DataError> {
        match &self.view {
            DataView::Constr(found, fields) if *found == index && fields.len() != count => {
                Err(DataError::mismatch(
                    format_args!("{name} with {}", counted(count, "field")),
                    self.data,
                ))
            }
            DataView::Constr(found, _) => Ok(*found == index),
            _ => Ok(false),
        }
    }

    /// Whether it is a list of this length.
    pub fn is_list(&self, count: usize) -> bool {
        matches!(&self.view, DataView::List(items) if items.len() == count)
    }

    /// Reads a field, once the shape is known.
    pub fn field<T: FromData>(&self, position: usize, name: &str) -> Result<T, DataError> {
        let (DataView::Constr(_, fields) | DataView::List(fields)) = &self.view else {
            return Err(DataError::mismatch("a constructor or a list", self.data));
        };
        with_stack(|| T::from_data(&fields[position])).map_err(|error| error.in_field(name))
    }

    /// Reads the value itself, as the one field of a transparent type.
    pub fn whole<T: FromData>(&self) -> Result<T, DataError> {
        with_stack(|| T::from_data(self.data))
    }
}

impl Drop for Reader<'_> {
    fn drop(&mut self) {
        NESTING.set(NESTING.get() - 1);
    }
}
