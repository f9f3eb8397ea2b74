//! Rust values to and from `Data`, in the encodings that compilers share.

use super::{Bytes, Data, DataError, DataView, Int};

/// A Rust value that a script can receive.
///
/// Integers, [`Bytes`] and text are leaves; `()`, `bool` and `Option` are constructors; vectors
/// and tuples are lists; [`Pairs`] is a map. Derive it for your own types.
///
/// ```
/// use plutus_test::prelude::*;
///
/// #[derive(Debug, PartialEq, ToData, FromData)]
/// enum Action {
///     Buy,
///     Reprice { price: u64 },
/// }
///
/// let redeemer = Action::Reprice { price: 7 }.to_data();
/// assert_eq!(redeemer, Data::constr(1, [Data::int(7)]));
/// assert_eq!(Action::from_data(&redeemer), Ok(Action::Reprice { price: 7 }));
/// ```
pub trait ToData {
    /// The value as a script sees it.
    fn to_data(&self) -> Data;
}

/// A Rust value that can be read back from [`Data`].
pub trait FromData: Sized {
    /// Reads the value.
    ///
    /// # Errors
    /// If `data` has another shape; the error gives the path to the difference.
    fn from_data(data: &Data) -> Result<Self, DataError>;
}

/// A `Data` map: entries keep their order, and keys may repeat.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Pairs<K, V>(pub Vec<(K, V)>);

impl<K, V> Default for Pairs<K, V> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K, V> FromIterator<(K, V)> for Pairs<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        Self(entries.into_iter().collect())
    }
}

impl<K, V, const N: usize> From<[(K, V); N]> for Pairs<K, V> {
    fn from(entries: [(K, V); N]) -> Self {
        Self(entries.into())
    }
}

impl<K: ToData, V: ToData> ToData for Pairs<K, V> {
    fn to_data(&self) -> Data {
        Data::map((self.0.iter()).map(|(key, value)| (key.to_data(), value.to_data())))
    }
}

impl<K: FromData, V: FromData> FromData for Pairs<K, V> {
    fn from_data(data: &Data) -> Result<Self, DataError> {
        let DataView::Map(entries) = data.view() else {
            return Err(DataError::mismatch("a map", data));
        };
        let entry = |index, (key, value): &(Data, Data)| {
            let key = K::from_data(key).map_err(|error| error.in_field("key").in_item(index))?;
            let value = V::from_data(value).map_err(|error| error.in_item(index))?;
            Ok((key, value))
        };
        (entries
            .iter()
            .enumerate()
            .map(|(index, pair)| entry(index, pair)))
        .collect()
    }
}

impl ToData for Data {
    fn to_data(&self) -> Data {
        self.clone()
    }
}

impl FromData for Data {
    fn from_data(data: &Data) -> Result<Self, DataError> {
        Ok(data.clone())
    }
}

impl<T: ToData + ?Sized> ToData for &T {
    fn to_data(&self) -> Data {
        (**self).to_data()
    }
}

impl<T: ToData + ?Sized> ToData for Box<T> {
    fn to_data(&self) -> Data {
        (**self).to_data()
    }
}

impl<T: FromData> FromData for Box<T> {
    fn from_data(data: &Data) -> Result<Self, DataError> {
        T::from_data(data).map(Box::new)
    }
}

impl ToData for Int {
    fn to_data(&self) -> Data {
        Data::int(self.clone())
    }
}

impl FromData for Int {
    fn from_data(data: &Data) -> Result<Self, DataError> {
        match data.view() {
            DataView::Int(value) => Ok(value),
            _ => Err(DataError::mismatch("an integer", data)),
        }
    }
}

macro_rules! integers {
    ($($primitive:ty),*) => {$(
        impl ToData for $primitive {
            fn to_data(&self) -> Data {
                Data::int(*self)
            }
        }

        impl FromData for $primitive {
            fn from_data(data: &Data) -> Result<Self, DataError> {
                Int::from_data(data)?.to_big().try_into().map_err(|_| {
                    DataError::mismatch(concat!("an integer that fits ", stringify!($primitive)), data)
                })
            }
        }
    )*};
}
integers!(
    i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize
);

impl ToData for Bytes {
    fn to_data(&self) -> Data {
        Data::bytes(self)
    }
}

impl FromData for Bytes {
    fn from_data(data: &Data) -> Result<Self, DataError> {
        match data.view() {
            DataView::Bytes(bytes) => Ok(Self(bytes)),
            _ => Err(DataError::mismatch("a byte string", data)),
        }
    }
}

impl ToData for str {
    fn to_data(&self) -> Data {
        Data::bytes(self)
    }
}

impl ToData for String {
    fn to_data(&self) -> Data {
        Data::bytes(self)
    }
}

impl FromData for String {
    fn from_data(data: &Data) -> Result<Self, DataError> {
        Self::from_utf8(Bytes::from_data(data)?.0)
            .map_err(|_| DataError::mismatch("UTF-8 text", data))
    }
}

impl ToData for () {
    fn to_data(&self) -> Data {
        Data::unit()
    }
}

impl FromData for () {
    fn from_data(data: &Data) -> Result<Self, DataError> {
        data.fields(0).map(|[]| ())
    }
}

impl ToData for bool {
    fn to_data(&self) -> Data {
        Data::constr((*self).into(), [])
    }
}

impl FromData for bool {
    fn from_data(data: &Data) -> Result<Self, DataError> {
        match data.view() {
            DataView::Constr(index @ (0 | 1), fields) if fields.is_empty() => Ok(index == 1),
            _ => Err(DataError::mismatch("a boolean", data)),
        }
    }
}

impl<T: ToData> ToData for Option<T> {
    fn to_data(&self) -> Data {
        Data::constr(self.is_none().into(), self.as_ref().map(T::to_data))
    }
}

impl<T: FromData> FromData for Option<T> {
    fn from_data(data: &Data) -> Result<Self, DataError> {
        match data.view() {
            DataView::Constr(0, fields) if fields.len() == 1 => T::from_data(&fields[0]).map(Some),
            DataView::Constr(1, fields) if fields.is_empty() => Ok(None),
            _ => Err(DataError::mismatch("an option", data)),
        }
    }
}

impl<T: ToData> ToData for [T] {
    fn to_data(&self) -> Data {
        Data::list(self.iter().map(T::to_data))
    }
}

impl<T: ToData> ToData for Vec<T> {
    fn to_data(&self) -> Data {
        self.as_slice().to_data()
    }
}

impl<T: FromData> FromData for Vec<T> {
    fn from_data(data: &Data) -> Result<Self, DataError> {
        let DataView::List(items) = data.view() else {
            return Err(DataError::mismatch("a list", data));
        };
        (0..items.len()).map(|index| item(&items, index)).collect()
    }
}

fn item<T: FromData>(items: &[Data], index: usize) -> Result<T, DataError> {
    T::from_data(&items[index]).map_err(|error| error.in_item(index))
}

macro_rules! tuples {
    ($($len:literal: ($($name:ident $index:tt),*))*) => {$(
        impl<$($name: ToData),*> ToData for ($($name,)*) {
            fn to_data(&self) -> Data {
                Data::list([$(self.$index.to_data()),*])
            }
        }

        impl<$($name: FromData),*> FromData for ($($name,)*) {
            fn from_data(data: &Data) -> Result<Self, DataError> {
                match data.view() {
                    DataView::List(items) if items.len() == $len => Ok(($(item(&items, $index)?,)*)),
                    _ => Err(DataError::mismatch(concat!("a list of ", $len), data)),
                }
            }
        }
    )*};
}
tuples! {
    1: (A 0)
    2: (A 0, B 1)
    3: (A 0, B 1, C 2)
    4: (A 0, B 1, C 2, D 3)
    5: (A 0, B 1, C 2, D 3, E 4)
    6: (A 0, B 1, C 2, D 3, E 4, F 5)
    7: (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    8: (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
