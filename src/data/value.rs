//! The `Data` handle and the view of its top level.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::sync::Arc;

use super::{DataError, DataWriter, Int, Token, Tokens};

/// A Plutus `Data` value.
///
/// It is held as the CBOR that `serialiseData` would write, so cloning is cheap, and comparing,
/// hashing and dropping never recurse however deep the value is.
///
/// ```
/// use plutus_test::data::{Data, DataView};
///
/// let datum = Data::constr(1, [Data::int(42)]);
/// assert_eq!(datum.view(), DataView::Constr(1, vec![Data::int(42)]));
/// assert_eq!(datum.as_cbor(), [0xd8, 0x7a, 0x9f, 0x18, 42, 0xff]);
/// ```
#[derive(Clone)]
pub struct Data {
    buffer: Arc<[u8]>,
    range: Range<usize>,
}

/// The top level of a [`Data`] value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DataView {
    /// A constructor's index and fields.
    Constr(u64, Vec<Data>),
    /// Entries in their order, duplicates included.
    Map(Vec<(Data, Data)>),
    /// A list.
    List(Vec<Data>),
    /// An integer.
    Int(Int),
    /// A byte string.
    Bytes(Vec<u8>),
}

impl Data {
    /// A constructor with its fields.
    pub fn constr(index: u64, fields: impl IntoIterator<Item = Data>) -> Self {
        let mut out = DataWriter::new();
        out.constr_tag(index);
        out.list(fields, |out, field| out.data(&field));
        out.finish()
    }

    /// A list.
    pub fn list(items: impl IntoIterator<Item = Data>) -> Self {
        let mut out = DataWriter::new();
        out.list(items, |out, item| out.data(&item));
        out.finish()
    }

    /// A map, whose entries keep their order.
    pub fn map(entries: impl IntoIterator<Item = (Data, Data)>) -> Self {
        let entries: Vec<_> = entries.into_iter().collect();
        let mut out = DataWriter::new();
        out.map(entries.len());
        for (key, value) in &entries {
            out.data(key);
            out.data(value);
        }
        out.finish()
    }

    /// An integer.
    pub fn int(value: impl Into<Int>) -> Self {
        let mut out = DataWriter::new();
        out.any_int(&value.into());
        out.finish()
    }

    /// A byte string.
    pub fn bytes(bytes: impl AsRef<[u8]>) -> Self {
        let mut out = DataWriter::new();
        out.bytes(bytes.as_ref());
        out.finish()
    }

    /// `Constr 0 []`, which is how compilers encode unit.
    pub fn unit() -> Self {
        Self::from_canonical(&[0xd8, 0x79, 0x80])
    }

    /// The CBOR that `serialiseData` writes for this value.
    pub fn as_cbor(&self) -> &[u8] {
        &self.buffer[self.range.clone()]
    }

    /// Opens the top level. The children share this value's memory.
    pub fn view(&self) -> DataView {
        let mut tokens = self.tokens();
        match tokens.next_token() {
            Token::Constr(index) => DataView::Constr(index, self.items(&mut tokens)),
            Token::List => DataView::List(self.items(&mut tokens)),
            Token::Map(len) => DataView::Map(
                (0..len)
                    .map(|_| (self.part(tokens.skip()), self.part(tokens.skip())))
                    .collect(),
            ),
            Token::Int(value) => DataView::Int(value.into()),
            Token::BigInt(value) => DataView::Int(Int::from_big(value)),
            Token::Bytes(bytes) => DataView::Bytes(bytes.into_owned()),
            Token::End => unreachable!("a value does not start with its end"),
        }
    }

    /// The fields of constructor `index`, which must number `N`.
    ///
    /// # Errors
    /// If the value is anything else.
    pub fn fields<const N: usize>(&self, index: u64) -> Result<[Data; N], DataError> {
        match self.view() {
            DataView::Constr(found, fields) if found == index => fields.try_into().ok(),
            _ => None,
        }
        .ok_or_else(|| DataError::mismatch(format!("constructor {index} with {N} fields"), self))
    }

    pub(crate) fn tokens(&self) -> Tokens<'_> {
        Tokens::new(self.as_cbor())
    }

    /// The value that `range` of [`Self::as_cbor`] holds.
    pub(crate) fn part(&self, range: Range<usize>) -> Self {
        let start = self.range.start;
        Self {
            buffer: self.buffer.clone(),
            range: start + range.start..start + range.end,
        }
    }

    /// Wraps bytes that are already in the `serialiseData` form.
    pub(crate) fn from_canonical(cbor: &[u8]) -> Self {
        Self {
            buffer: cbor.into(),
            range: 0..cbor.len(),
        }
    }

    fn items(&self, tokens: &mut Tokens<'_>) -> Vec<Data> {
        let mut items = Vec::new();
        while !tokens.at_end() {
            items.push(self.part(tokens.skip()));
        }
        items
    }
}

impl PartialEq for Data {
    fn eq(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.as_cbor(), other.as_cbor());
        std::ptr::eq(ours, theirs) || ours == theirs
    }
}

impl Eq for Data {}

impl Hash for Data {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_cbor().hash(state);
    }
}

impl From<DataView> for Data {
    fn from(view: DataView) -> Self {
        match view {
            DataView::Constr(index, fields) => Self::constr(index, fields),
            DataView::Map(entries) => Self::map(entries),
            DataView::List(items) => Self::list(items),
            DataView::Int(value) => Self::int(value),
            DataView::Bytes(bytes) => Self::bytes(bytes),
        }
    }
}
