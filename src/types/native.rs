//! Native scripts: signatures and time locks (`Cardano.Ledger.Allegra.Scripts`).

use smallvec::SmallVec;

use super::cbor::{Decoded, Reader, Sink, encoded};
use super::{DecodeError, KeyHash, Script, Slot};

impl Script {
    /// A native script from its CBOR, which is hashed as it is.
    ///
    /// # Errors
    /// If the bytes are not exactly one native script.
    pub fn native(cbor: impl AsRef<[u8]>) -> Result<Self, DecodeError> {
        Reader::whole(cbor.as_ref(), Self::read_native)
    }

    /// A native script that needs this key's signature.
    ///
    /// ```
    /// use plutus_test::types::{Script, Slot, key};
    ///
    /// let board = ["ann", "bob", "cy"].map(|name| Script::signature(key(name)));
    /// let policy = Script::all_of([Script::at_least(2, board), Script::valid_before(Slot(1_000))]);
    /// assert_eq!(policy.language(), None);
    /// ```
    pub fn signature(key: impl Into<KeyHash>) -> Self {
        Self::build(0, 1, |out| out.bytes(&key.into().0))
    }

    /// A native script that needs all of these native scripts to hold.
    ///
    /// # Panics
    /// If one is a Plutus script.
    #[track_caller]
    pub fn all_of(scripts: impl IntoIterator<Item = Script>) -> Self {
        let scripts = native_list(scripts);
        Self::build(1, 1, |out| out.raw(&scripts))
    }

    /// A native script that needs one of these native scripts to hold.
    ///
    /// # Panics
    /// If one is a Plutus script.
    #[track_caller]
    pub fn any_of(scripts: impl IntoIterator<Item = Script>) -> Self {
        let scripts = native_list(scripts);
        Self::build(2, 1, |out| out.raw(&scripts))
    }

    /// A native script that needs `count` of these native scripts to hold.
    ///
    /// # Panics
    /// If one is a Plutus script.
    #[track_caller]
    pub fn at_least(count: u32, scripts: impl IntoIterator<Item = Script>) -> Self {
        let scripts = native_list(scripts);
        Self::build(3, 2, |out| {
            out.uint(count);
            out.raw(&scripts);
        })
    }

    /// A native script that needs the validity interval to start at `slot` or later.
    pub fn valid_from(slot: Slot) -> Self {
        Self::build(4, 1, |out| out.uint(slot.0))
    }

    /// A native script that needs the validity interval to end at `slot` or earlier.
    pub fn valid_before(slot: Slot) -> Self {
        Self::build(5, 1, |out| out.uint(slot.0))
    }

    fn build(kind: u8, fields: usize, write: impl FnOnce(&mut Vec<u8>)) -> Self {
        let cbor = encoded(|out| {
            out.variant(kind, fields);
            write(out);
        });
        Self::new(None, cbor.into())
    }

    pub(crate) fn read_native(input: &mut Reader<'_>) -> Decoded<Self> {
        let (_, span) = input.spanned(|input| evaluate(input, &mut |_| false, None, None))?;
        Ok(Self::new(None, input.input()[span].into()))
    }

    /// Whether it is a native script that these signatures and this validity interval satisfy.
    pub(crate) fn native_holds(
        &self,
        signed: &dyn Fn(&KeyHash) -> bool,
        start: Option<Slot>,
        end: Option<Slot>,
    ) -> bool {
        self.run_native(&mut |key| signed(key), start, end)
    }

    /// Every key that a native script mentions, once, in the order written.
    pub(crate) fn native_keys(&self) -> Vec<KeyHash> {
        let (mut keys, mut seen) = (Vec::new(), foldhash::HashSet::default());
        let mut note = |key: &KeyHash| {
            keys.extend(seen.insert(*key).then_some(*key));
            false
        };
        self.run_native(&mut note, None, None);
        keys
    }

    fn run_native(&self, signed: Signed<'_>, start: Option<Slot>, end: Option<Slot>) -> bool {
        self.language().is_none()
            && Reader::whole(self.as_bytes(), |input| evaluate(input, signed, start, end))
                .expect("the script decoded when it was made")
    }
}

#[track_caller]
fn native_list(scripts: impl IntoIterator<Item = Script>) -> Vec<u8> {
    let scripts: Vec<_> = scripts.into_iter().collect();
    if let Some(plutus) = scripts.iter().find(|script| script.language().is_some()) {
        panic!("a native script can only hold native scripts, and {plutus:?} is a Plutus script");
    }
    encoded(|out| match scripts.len() {
        ..=23 => out.list(&scripts, |out, script| out.raw(script.as_bytes())),
        // The ledger, and so cardano-cli, leaves a longer list's length open. The hash follows.
        _ => {
            out.raw(&[0x9f]);
            scripts.iter().for_each(|script| out.raw(script.as_bytes()));
            out.raw(&[0xff]);
        }
    })
}

type Signed<'a> = &'a mut dyn FnMut(&KeyHash) -> bool;

/// A script whose parts are being read.
struct Group {
    declared: Option<u64>,
    parts_left: Option<u64>,
    /// How many more parts must hold.
    missing: i64,
    /// Whether each part adds to those that must hold.
    needs_all: bool,
}

/// Reads one script without recursion, visiting every part, and says whether it holds.
fn evaluate(
    input: &mut Reader<'_>,
    signed: Signed<'_>,
    start: Option<Slot>,
    end: Option<Slot>,
) -> Decoded<bool> {
    let mut open = SmallVec::<[Group; 4]>::new();
    loop {
        let (kind, declared) = input.open_variant("native script", &[1, 1, 1, 2, 1, 1])?;
        let mut finished = match kind {
            0 => Some(signed(&KeyHash(input.fixed()?))),
            4 => Some(Some(Slot(input.u64()?)) <= start),
            5 => Some(
                input
                    .u64()
                    .map(|lock| end.is_some_and(|end| end.0 <= lock))?,
            ),
            _ => None,
        };
        if finished.is_some() {
            input.close(declared)?;
        } else {
            let missing = match kind {
                1 => 0,
                2 => 1,
                _ => input.i64()?,
            };
            open.push(Group {
                declared,
                parts_left: input.array()?,
                missing,
                needs_all: kind == 1,
            });
        }
        loop {
            let Some(group) = open.last_mut() else {
                return Ok(finished == Some(true));
            };
            if let Some(holds) = finished {
                let change = i64::from(group.needs_all) - i64::from(holds);
                group.missing = group.missing.saturating_add(change);
            }
            if input.more(&mut group.parts_left)? {
                break;
            }
            input.close(group.declared)?;
            finished = open.pop().map(|group| group.missing <= 0);
        }
    }
}
