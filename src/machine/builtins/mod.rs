//! Calling a builtin: check the arguments, charge for them, compute.

mod arguments;
mod assets;
mod bytes;
pub(super) mod integers;
mod library;
pub(super) mod structure;

pub(super) use assets::{assets_from_entries, entries_of_assets};
pub(super) use library::{compress, uncompress};

use super::Builtin;
use super::cost::Meter;
use super::error::{EvalError, Fault};
use super::syntax::Printer;
use super::values::{Heap, Types, Value, View, data};
use crate::data::DataWriter;

/// The most words of `Data` that a builtin walks, whatever the budget.
const DATA_SIZE_LIMIT: i64 = 1 << 26;

/// A builtin's result, or why it refused its arguments.
type Outcome<'a> = Result<Value<'a>, Cause>;

/// Boxed, so that an [`Outcome`] stays in two registers.
#[expect(clippy::box_collection)]
pub(super) struct Cause(pub(super) Box<String>);

impl<T: Into<String>> From<T> for Cause {
    #[cold]
    fn from(cause: T) -> Self {
        Self(Box::new(cause.into()))
    }
}

/// What builtins use and change.
pub(super) struct Runtime<'a> {
    pub(super) heap: &'a Heap,
    pub(super) types: &'a Types,
    pub(super) meter: Meter<'a>,
    pub(super) traces: Vec<&'a str>,
    /// Traces share their text here, but each is copied when the run ends.
    traced_bytes: usize,
}

impl<'a> Runtime<'a> {
    pub(super) fn new(heap: &'a Heap, types: &'a Types, meter: Meter<'a>) -> Self {
        Self {
            heap,
            types,
            meter,
            traces: Vec::new(),
            traced_bytes: 0,
        }
    }

    /// `arguments` has the builtin's arity.
    #[inline(never)]
    pub(super) fn call(
        &mut self,
        builtin: Builtin,
        arguments: &[Value<'a>],
    ) -> Result<Value<'a>, Fault> {
        // These succeed only on arguments that pass every check and whose sizes add nothing.
        let quick = match *arguments {
            [value] => structure::unary(builtin, value),
            [left, right] if builtin <= Builtin::LessThanEqualsInteger => {
                integers::small(builtin, left, right)
            }
            _ => structure::choice(builtin, arguments[0]).map(|arm| arguments[1 + arm]),
        };
        match quick {
            Some(result) => self
                .meter
                .charge(self.meter.costs.smallest(builtin))
                .map(|()| result),
            None => self.call_in_full(builtin, arguments),
        }
    }

    #[inline(never)]
    fn call_in_full(
        &mut self,
        builtin: Builtin,
        arguments: &[Value<'a>],
    ) -> Result<Value<'a>, Fault> {
        let failed = |cause| Box::new(EvalError::Builtin { builtin, cause });
        let costs = self.meter.costs;
        let mut sizes = [1; 4];
        arguments::check(builtin, arguments, costs, &mut sizes).map_err(|(position, takes)| {
            failed(self.mismatch(arguments::describe(takes), arguments[position]))
        })?;
        let cap = || self.meter.affordable_size(builtin).min(DATA_SIZE_LIMIT);
        let mut equal = false;
        match builtin {
            Builtin::EqualsData => {
                (equal, sizes[0]) = data::compare(arguments[0], arguments[1], cap());
                sizes[1] = sizes[0];
            }
            Builtin::SerialiseData => sizes[0] = data::size(arguments[0], cap()),
            Builtin::ListToArray if arguments[0].is_data() => {
                sizes[0] = data::size(arguments[0], cap());
            }
            Builtin::UnValueData => sizes[0] = data::node_count(arguments[0], cap()),
            _ => {}
        }
        self.meter.charge(costs.of(builtin, &sizes))?;
        let room = match builtin {
            Builtin::EqualsData | Builtin::SerialiseData | Builtin::UnValueData
                if sizes[0] > DATA_SIZE_LIMIT =>
            {
                usize::MAX
            }
            Builtin::SerialiseData => (sizes[0] as usize).saturating_mul(16),
            Builtin::UnValueData => (sizes[0] as usize).saturating_mul(160),
            Builtin::Trace => self.traced_bytes,
            _ => 0,
        };
        self.heap.check_room(room)?;
        if builtin == Builtin::EqualsData {
            return Ok(Value::bool(equal));
        }
        self.compute(builtin, arguments)
            .map_err(|cause| failed(*cause.0))
    }

    #[inline]
    fn compute(&mut self, builtin: Builtin, arguments: &[Value<'a>]) -> Outcome<'a> {
        use Builtin::*;
        let (heap, first) = (self.heap, arguments[0]);
        match builtin {
            AddInteger
            | SubtractInteger
            | MultiplyInteger
            | DivideInteger
            | QuotientInteger
            | RemainderInteger
            | ModInteger
            | EqualsInteger
            | LessThanInteger
            | LessThanEqualsInteger => integers::compute(builtin, first, arguments[1], heap),
            AppendByteString
            | ConsByteString
            | SliceByteString
            | LengthOfByteString
            | IndexByteString
            | EqualsByteString
            | LessThanByteString
            | LessThanEqualsByteString
            | Sha2_256
            | Blake2b_256
            | Blake2b_224
            | VerifyEd25519Signature
            | AppendString
            | EqualsString
            | EncodeUtf8
            | DecodeUtf8
            | ShiftByteString
            | RotateByteString => bytes::compute(builtin, arguments, heap),
            Trace => {
                if let View::Text(text) = first.view() {
                    self.traces.push(text);
                    self.traced_bytes += text.len() + size_of::<String>();
                }
                Ok(arguments[1])
            }
            IfThenElse | ChooseUnit | FstPair | SndPair | ChooseList | MkCons | HeadList
            | TailList | NullList | ChooseData | ConstrData | MapData | ListData | IData
            | BData | UnConstrData | UnMapData | UnListData | UnIData | UnBData | MkPairData
            | MkNilData | MkNilPairData | DropList | LengthOfArray | ListToArray | IndexArray => {
                structure::compute(builtin, arguments, self.types, heap).ok_or_else(|| {
                    let (expected, culprit) = structure::expectation(builtin, arguments);
                    self.mismatch(&expected, culprit).into()
                })
            }
            SerialiseData => {
                let mut cbor = DataWriter::new();
                data::write(first, &mut cbor);
                Ok(Value::bytes(heap.copy(cbor.as_bytes())))
            }
            InsertCoin | LookupCoin | UnionValue | ValueContains | ValueData | UnValueData
            | ScaleValue => assets::compute(builtin, arguments, heap),
            _ => library::compute(builtin, arguments, self.meter.costs.van_rossem, heap),
        }
    }

    #[cold]
    fn mismatch(&self, expected: &str, found: Value<'a>) -> String {
        format!("expected {expected}, found {}", self.show(found))
    }

    /// A value, short enough for an error.
    pub(super) fn show(&self, value: Value<'a>) -> String {
        Printer::new(self.types, self.heap, 120).value(value)
    }
}
