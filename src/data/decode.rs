//! Decoding `Data` from any CBOR that the ledger accepts (`PlutusCore.Data.decodeData`).

use minicbor::Decoder;
use minicbor::data::Type;
use minicbor::decode::Error;
use num_bigint::{BigInt, Sign};
use smallvec::SmallVec;

use super::writer::CHUNK;
use super::{Data, DataError, DataWriter, write_head};

impl Data {
    /// Decodes one value, in any encoding that the ledger accepts.
    ///
    /// # Errors
    /// If the bytes are not exactly one value, or hold a byte string of more than 64 bytes in
    /// one piece.
    pub fn from_cbor(cbor: &[u8]) -> Result<Self, DataError> {
        let mut input = Decoder::new(cbor);
        let data = Self::decode(&mut input).map_err(|error| DataError::cbor(&error))?;
        if input.position() < cbor.len() {
            let error = Error::message("more bytes follow the value").at(input.position());
            return Err(DataError::cbor(&error));
        }
        Ok(data)
    }

    /// Decodes the value at the decoder's position.
    pub(crate) fn decode(input: &mut Decoder<'_>) -> Result<Self, Error> {
        let mut reader = Reader {
            input,
            out: DataWriter::new(),
            open: SmallVec::new(),
            late_heads: Vec::new(),
        };
        reader.value()?;
        while let Some(container) = reader.open.last_mut() {
            let finished = match container.len {
                Some(len) => container.seen == len,
                None => reader.input.datatype()? == Type::Break,
            };
            if finished {
                reader.close()?;
            } else {
                container.seen += 1;
                reader.value()?;
            }
        }
        Ok(reader.finish())
    }
}

struct Container {
    kind: Kind,
    /// The number of children, unless a break ends them.
    len: Option<u64>,
    seen: u64,
}

enum Kind {
    List,
    /// The fields inside tag 102's indefinite pair, which has a break of its own.
    FieldsInIndefinitePair,
    Map,
    /// A map whose head is written last, at this place in `late_heads`.
    IndefiniteMap(usize),
}

struct Reader<'a, 'b> {
    input: &'a mut Decoder<'b>,
    out: DataWriter,
    open: SmallVec<[Container; 8]>,
    /// The offset and length of each map whose length was not known when it began.
    late_heads: Vec<(usize, u64)>,
}

impl Reader<'_, '_> {
    /// Reads a leaf, or opens a container.
    fn value(&mut self) -> Result<(), Error> {
        match self.input.datatype()? {
            Type::Array | Type::ArrayIndef => self.list(Kind::List)?,
            Type::Map | Type::MapIndef => self.map()?,
            Type::Tag => self.tagged()?,
            Type::Bytes | Type::BytesIndef => self.with_bytes(DataWriter::bytes)?,
            _ => self.out.int(self.input.int()?),
        }
        Ok(())
    }

    fn list(&mut self, kind: Kind) -> Result<(), Error> {
        let len = self.input.array()?;
        self.out.begin_list();
        self.open.push(Container { kind, len, seen: 0 });
        Ok(())
    }

    fn map(&mut self) -> Result<(), Error> {
        let entries = self.input.map()?;
        let kind = if let Some(entries) = entries {
            self.out.map(entries as usize);
            Kind::Map
        } else {
            self.late_heads.push((self.out.as_bytes().len(), 0));
            Kind::IndefiniteMap(self.late_heads.len() - 1)
        };
        let len = entries.map(|entries| entries.saturating_mul(2));
        self.open.push(Container { kind, len, seen: 0 });
        Ok(())
    }

    fn tagged(&mut self) -> Result<(), Error> {
        let start = self.input.position();
        let mut kind = Kind::List;
        let index = match self.input.tag()?.as_u64() {
            // The node's CBOR library knows a big integer only by its one-byte tag.
            tag @ (2 | 3) if self.input.position() == start + 1 => {
                return self.with_bytes(|out, bytes| {
                    let magnitude = BigInt::from_bytes_be(Sign::Plus, bytes);
                    out.big_int(&if tag == 2 { magnitude } else { !magnitude });
                });
            }
            tag @ 121..128 => tag - 121,
            tag @ 1280..1401 => tag - 1280 + 7,
            102 => {
                match self.input.array()? {
                    Some(2) => {}
                    None => kind = Kind::FieldsInIndefinitePair,
                    Some(_) => return Err(self.error("tag 102 needs an index and fields")),
                }
                self.input.u64()?
            }
            tag => return Err(Error::message(format!("tag {tag} is not Data")).at(start)),
        };
        self.out.constr_tag(index);
        self.list(kind)
    }

    fn with_bytes(&mut self, write: impl FnOnce(&mut DataWriter, &[u8])) -> Result<(), Error> {
        let start = self.input.position();
        let mut joined = SmallVec::<[u8; CHUNK]>::new();
        for chunk in self.input.bytes_iter()? {
            let chunk = chunk?;
            if chunk.len() > CHUNK {
                let message = format!(
                    "a byte string of {} bytes must be split into chunks of at most {CHUNK}",
                    chunk.len()
                );
                return Err(Error::message(message).at(start));
            }
            joined.extend_from_slice(chunk);
        }
        write(&mut self.out, &joined);
        Ok(())
    }

    fn close(&mut self) -> Result<(), Error> {
        let Some(Container { kind, len, seen }) = self.open.pop() else {
            return Ok(());
        };
        if len.is_none() {
            self.expect_break()?;
        }
        match kind {
            Kind::List => self.out.end_list(seen == 0),
            Kind::FieldsInIndefinitePair => {
                self.out.end_list(seen == 0);
                self.expect_break()?;
            }
            Kind::Map => {}
            Kind::IndefiniteMap(place) if seen % 2 == 0 => self.late_heads[place].1 = seen / 2,
            Kind::IndefiniteMap(_) => return Err(self.error("a map's last key has no value")),
        }
        Ok(())
    }

    fn expect_break(&mut self) -> Result<(), Error> {
        if self.input.datatype()? != Type::Break {
            return Err(self.error("expected the end of an indefinite list"));
        }
        self.input.set_position(self.input.position() + 1);
        Ok(())
    }

    fn error(&self, message: &str) -> Error {
        Error::message(message).at(self.input.position())
    }

    fn finish(self) -> Data {
        if self.late_heads.is_empty() {
            return self.out.finish();
        }
        let (written, mut copied) = (self.out.as_bytes(), 0);
        let mut cbor = Vec::with_capacity(written.len() + self.late_heads.len());
        for &(offset, entries) in &self.late_heads {
            cbor.extend_from_slice(&written[copied..offset]);
            write_head(&mut cbor, 5, entries);
            copied = offset;
        }
        cbor.extend_from_slice(&written[copied..]);
        Data::from_canonical(&cbor)
    }
}
