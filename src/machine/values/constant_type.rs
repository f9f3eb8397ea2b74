//! The types of constants, interned so that a value carries its type as a number.

use foldhash::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TypeId(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::machine) enum Type {
    Integer,
    Bytes,
    Text,
    Unit,
    Bool,
    Data,
    G1,
    G2,
    Pairing,
    Assets,
    List(TypeId),
    Array(TypeId),
    Pair(TypeId, TypeId),
}

/// The types that have the same number in every program, because builtins make them.
macro_rules! common_types {
    ($($number:literal $name:ident = $definition:expr;)+) => {
        impl TypeId {
            $(pub(in crate::machine) const $name: Self = Self($number);)+
        }

        const COMMON: &[Type] = &[$($definition),+];
    };
}

common_types! {
    0 INTEGER = Type::Integer;
    1 BYTES = Type::Bytes;
    2 TEXT = Type::Text;
    3 UNIT = Type::Unit;
    4 BOOL = Type::Bool;
    5 DATA = Type::Data;
    6 G1 = Type::G1;
    7 G2 = Type::G2;
    8 PAIRING = Type::Pairing;
    9 ASSETS = Type::Assets;
    10 DATA_LIST = Type::List(TypeId::DATA);
    11 DATA_PAIR = Type::Pair(TypeId::DATA, TypeId::DATA);
    12 PAIR_LIST = Type::List(TypeId::DATA_PAIR);
    13 OPENED_CONSTR = Type::Pair(TypeId::INTEGER, TypeId::DATA_LIST);
    14 TOKEN = Type::Pair(TypeId::BYTES, TypeId::INTEGER);
    15 TOKENS = Type::List(TypeId::TOKEN);
    16 POLICY = Type::Pair(TypeId::BYTES, TypeId::TOKENS);
    17 POLICIES = Type::List(TypeId::POLICY);
}

impl TypeId {
    /// The types without parts, with their flat tags and their names in text.
    pub(in crate::machine) const SIMPLE: [(Self, u8, &str); 10] = [
        (Self::INTEGER, 0, "integer"),
        (Self::BYTES, 1, "bytestring"),
        (Self::TEXT, 2, "string"),
        (Self::UNIT, 3, "unit"),
        (Self::BOOL, 4, "bool"),
        (Self::DATA, 8, "data"),
        (Self::G1, 9, "bls12_381_G1_element"),
        (Self::G2, 10, "bls12_381_G2_element"),
        (Self::PAIRING, 11, "bls12_381_mlresult"),
        (Self::ASSETS, 13, "value"),
    ];

    /// The flat tag and the name of a type without parts.
    pub(in crate::machine) fn spelling(simple: Type) -> (u8, &'static str) {
        let index = COMMON.iter().position(|&common| common == simple);
        let (_, tag, name) = Self::SIMPLE[index.expect("a type without parts")];
        (tag, name)
    }
}

/// The types that one program mentions.
#[derive(Clone, Default)]
pub(in crate::machine) struct Types {
    own: Vec<Type>,
    ids: HashMap<Type, TypeId>,
}

impl Types {
    #[inline]
    pub(in crate::machine) fn get(&self, id: TypeId) -> Type {
        let index = id.0 as usize;
        COMMON
            .get(index)
            .copied()
            .unwrap_or_else(|| self.own[index - COMMON.len()])
    }

    pub(in crate::machine) fn intern(&mut self, wanted: Type) -> TypeId {
        if let Some(index) = COMMON.iter().position(|&common| common == wanted) {
            return TypeId(index as u32);
        }
        *self.ids.entry(wanted).or_insert_with(|| {
            self.own.push(wanted);
            TypeId((COMMON.len() + self.own.len() - 1) as u32)
        })
    }
}
