//! The builtin functions: their names, what they take, and when each became available.

use std::fmt;

use crate::types::Language;

/// What a builtin demands of an argument before it is charged, and how the argument is sized.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Takes {
    Any,
    /// Any constant: the builtin looks at its type only after the charge.
    Constant,
    Unit,
    Bool,
    Int,
    /// Within 2^262143 from protocol 11.
    BoundedInt,
    Int64,
    Byte,
    /// A byte in V3, any bounded integer before.
    ConsByte,
    /// Within 64 unsigned bits from protocol 11.
    ConstrTag,
    /// Within 64 signed bits from protocol 11.
    Shift,
    /// Sized by its value.
    Count,
    /// A number of bytes, sized as that many bytes are.
    Width,
    Bytes,
    /// At most 65,536 bytes from protocol 11.
    BoundedBytes,
    Text,
    Data,
    DataList,
    PairList,
    IntList,
    /// As `Constant`, but charged by its size.
    SizedList,
    G1,
    G1List,
    G2,
    G2List,
    Pairing,
    /// A `Value`, sized by its number of entries.
    Assets,
    /// A `Value`, sized by the depth of its maps.
    AssetTree,
}

/// Each row gives the variant, the name in text, the forces and the arguments, in flat tag order.
macro_rules! builtins {
    ($($variant:ident $name:literal $forces:literal [$($takes:ident),+])+) => {
        /// A builtin function of Plutus Core. It prints as its name in the text syntax.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        #[repr(u8)]
        #[non_exhaustive]
        #[allow(non_camel_case_types)]
        pub enum Builtin {
            $(#[doc = concat!("`", $name, "`")] $variant,)+
        }

        impl Builtin {
            pub(super) const ALL: &[Self] = &[$(Self::$variant),+];
            const NAMES: &[&str] = &[$($name),+];
            const FORCES: &[u8] = &[$($forces),+];
            const TAKES: &[&[Takes]] = &[$(&[$(Takes::$takes),+]),+];
        }
    };
}

builtins! {
    AddInteger "addInteger" 0 [BoundedInt, BoundedInt]
    SubtractInteger "subtractInteger" 0 [BoundedInt, BoundedInt]
    MultiplyInteger "multiplyInteger" 0 [BoundedInt, BoundedInt]
    DivideInteger "divideInteger" 0 [BoundedInt, BoundedInt]
    QuotientInteger "quotientInteger" 0 [BoundedInt, BoundedInt]
    RemainderInteger "remainderInteger" 0 [BoundedInt, BoundedInt]
    ModInteger "modInteger" 0 [BoundedInt, BoundedInt]
    EqualsInteger "equalsInteger" 0 [Int, Int]
    LessThanInteger "lessThanInteger" 0 [BoundedInt, BoundedInt]
    LessThanEqualsInteger "lessThanEqualsInteger" 0 [BoundedInt, BoundedInt]
    AppendByteString "appendByteString" 0 [BoundedBytes, BoundedBytes]
    ConsByteString "consByteString" 0 [ConsByte, BoundedBytes]
    SliceByteString "sliceByteString" 0 [Int64, Int64, BoundedBytes]
    LengthOfByteString "lengthOfByteString" 0 [Bytes]
    IndexByteString "indexByteString" 0 [BoundedBytes, Int64]
    EqualsByteString "equalsByteString" 0 [BoundedBytes, BoundedBytes]
    LessThanByteString "lessThanByteString" 0 [BoundedBytes, BoundedBytes]
    LessThanEqualsByteString "lessThanEqualsByteString" 0 [BoundedBytes, BoundedBytes]
    Sha2_256 "sha2_256" 0 [BoundedBytes]
    Sha3_256 "sha3_256" 0 [BoundedBytes]
    Blake2b_256 "blake2b_256" 0 [BoundedBytes]
    VerifyEd25519Signature "verifyEd25519Signature" 0 [Bytes, BoundedBytes, Bytes]
    AppendString "appendString" 0 [Text, Text]
    EqualsString "equalsString" 0 [Text, Text]
    EncodeUtf8 "encodeUtf8" 0 [Text]
    DecodeUtf8 "decodeUtf8" 0 [BoundedBytes]
    IfThenElse "ifThenElse" 1 [Bool, Any, Any]
    ChooseUnit "chooseUnit" 1 [Unit, Any]
    Trace "trace" 1 [Text, Any]
    FstPair "fstPair" 2 [Constant]
    SndPair "sndPair" 2 [Constant]
    ChooseList "chooseList" 2 [Constant, Any, Any]
    MkCons "mkCons" 1 [Constant, Constant]
    HeadList "headList" 1 [Constant]
    TailList "tailList" 1 [Constant]
    NullList "nullList" 1 [Constant]
    ChooseData "chooseData" 1 [Data, Any, Any, Any, Any, Any]
    ConstrData "constrData" 0 [ConstrTag, DataList]
    MapData "mapData" 0 [PairList]
    ListData "listData" 0 [DataList]
    IData "iData" 0 [Int]
    BData "bData" 0 [Bytes]
    UnConstrData "unConstrData" 0 [Data]
    UnMapData "unMapData" 0 [Data]
    UnListData "unListData" 0 [Data]
    UnIData "unIData" 0 [Data]
    UnBData "unBData" 0 [Data]
    EqualsData "equalsData" 0 [Data, Data]
    MkPairData "mkPairData" 0 [Data, Data]
    MkNilData "mkNilData" 0 [Unit]
    MkNilPairData "mkNilPairData" 0 [Unit]
    SerialiseData "serialiseData" 0 [Data]
    VerifyEcdsaSecp256k1Signature "verifyEcdsaSecp256k1Signature" 0 [Bytes, Bytes, Bytes]
    VerifySchnorrSecp256k1Signature "verifySchnorrSecp256k1Signature" 0 [Bytes, BoundedBytes, Bytes]
    BlsG1Add "bls12_381_G1_add" 0 [G1, G1]
    BlsG1Neg "bls12_381_G1_neg" 0 [G1]
    BlsG1ScalarMul "bls12_381_G1_scalarMul" 0 [Int, G1]
    BlsG1Equal "bls12_381_G1_equal" 0 [G1, G1]
    BlsG1Compress "bls12_381_G1_compress" 0 [G1]
    BlsG1Uncompress "bls12_381_G1_uncompress" 0 [Bytes]
    BlsG1HashToGroup "bls12_381_G1_hashToGroup" 0 [BoundedBytes, Bytes]
    BlsG2Add "bls12_381_G2_add" 0 [G2, G2]
    BlsG2Neg "bls12_381_G2_neg" 0 [G2]
    BlsG2ScalarMul "bls12_381_G2_scalarMul" 0 [Int, G2]
    BlsG2Equal "bls12_381_G2_equal" 0 [G2, G2]
    BlsG2Compress "bls12_381_G2_compress" 0 [G2]
    BlsG2Uncompress "bls12_381_G2_uncompress" 0 [Bytes]
    BlsG2HashToGroup "bls12_381_G2_hashToGroup" 0 [BoundedBytes, Bytes]
    BlsMillerLoop "bls12_381_millerLoop" 0 [G1, G2]
    BlsMulMlResult "bls12_381_mulMlResult" 0 [Pairing, Pairing]
    BlsFinalVerify "bls12_381_finalVerify" 0 [Pairing, Pairing]
    Keccak_256 "keccak_256" 0 [BoundedBytes]
    Blake2b_224 "blake2b_224" 0 [BoundedBytes]
    IntegerToByteString "integerToByteString" 0 [Bool, Width, Int]
    ByteStringToInteger "byteStringToInteger" 0 [Bool, BoundedBytes]
    AndByteString "andByteString" 0 [Bool, BoundedBytes, BoundedBytes]
    OrByteString "orByteString" 0 [Bool, BoundedBytes, BoundedBytes]
    XorByteString "xorByteString" 0 [Bool, BoundedBytes, BoundedBytes]
    ComplementByteString "complementByteString" 0 [BoundedBytes]
    ReadBit "readBit" 0 [BoundedBytes, Int64]
    WriteBits "writeBits" 0 [Bytes, IntList, Bool]
    ReplicateByte "replicateByte" 0 [Width, Byte]
    ShiftByteString "shiftByteString" 0 [Bytes, Shift]
    RotateByteString "rotateByteString" 0 [Bytes, Shift]
    CountSetBits "countSetBits" 0 [BoundedBytes]
    FindFirstSetBit "findFirstSetBit" 0 [BoundedBytes]
    Ripemd_160 "ripemd_160" 0 [BoundedBytes]
    ExpModInteger "expModInteger" 0 [Int, Int, Int]
    DropList "dropList" 1 [Count, Constant]
    LengthOfArray "lengthOfArray" 1 [Constant]
    ListToArray "listToArray" 1 [SizedList]
    IndexArray "indexArray" 1 [Constant, Int64]
    BlsG1MultiScalarMul "bls12_381_G1_multiScalarMul" 0 [IntList, G1List]
    BlsG2MultiScalarMul "bls12_381_G2_multiScalarMul" 0 [IntList, G2List]
    InsertCoin "insertCoin" 0 [Bytes, Bytes, Int, AssetTree]
    LookupCoin "lookupCoin" 0 [Bytes, Bytes, AssetTree]
    UnionValue "unionValue" 0 [Assets, Assets]
    ValueContains "valueContains" 0 [Assets, Assets]
    ValueData "valueData" 0 [Assets]
    UnValueData "unValueData" 0 [Data]
    ScaleValue "scaleValue" 0 [Int, Assets]
}

impl Builtin {
    pub(super) const MAX_ARITY: usize = 6;

    /// The name in the text syntax, such as `addInteger`.
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|each| each.name() == name)
    }

    #[inline]
    pub(super) fn from_tag(tag: u8) -> Option<Self> {
        Self::ALL.get(usize::from(tag)).copied()
    }

    /// How often it has to be forced before it takes arguments.
    #[inline]
    pub(crate) fn forces(self) -> u8 {
        Self::FORCES[self as usize]
    }

    #[inline]
    pub(crate) fn arity(self) -> usize {
        self.takes().len()
    }

    #[inline]
    pub(super) fn takes(self) -> &'static [Takes] {
        Self::TAKES[self as usize]
    }
}

impl fmt::Display for Builtin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A set of builtins.
#[derive(Clone, Copy, Default)]
pub(super) struct BuiltinSet(u128);

impl BuiltinSet {
    /// What a script may mention (`PlutusLedgerApi.Common.Versions`).
    pub(super) fn available(language: Language, protocol: u32) -> Self {
        use Builtin::*;
        let through = |last: Builtin| (2u128 << last as u8) - 1;
        Self(match (language, protocol) {
            (_, 11..) => through(ScaleValue),
            (Language::V1, _) => through(MkNilPairData),
            (Language::V2, 10) => {
                through(VerifySchnorrSecp256k1Signature)
                    | 1 << IntegerToByteString as u8
                    | 1 << ByteStringToInteger as u8
            }
            (Language::V2, _) => through(VerifySchnorrSecp256k1Signature),
            (Language::V3, 10) => through(Ripemd_160),
            (Language::V3, _) => through(ByteStringToInteger),
        })
    }

    #[inline]
    pub(super) fn insert(&mut self, builtin: Builtin) {
        self.0 |= 1 << builtin as u8;
    }

    pub(super) fn contains(self, builtin: Builtin) -> bool {
        self.0 >> builtin as u8 & 1 == 1
    }

    pub(super) fn first_outside(self, allowed: Self) -> Option<Builtin> {
        Builtin::from_tag((self.0 & !allowed.0).trailing_zeros() as u8)
    }
}
