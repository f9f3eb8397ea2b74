//! `Data` is laid out as its contents, so wrapping and opening it only change the tag.

use super::{DataNode, Tag, Value};
use crate::machine::values::{Heap, List, TypeId};

impl<'a> Value<'a> {
    /// Wraps an integer, bytes, a list of `Data` or a list of pairs of `Data`.
    #[inline(always)]
    pub(in crate::machine) fn to_data(self) -> Option<Self> {
        Some(self.retagged(match (self.tag(), self.inner_type()) {
            (Tag::Int, _) => Tag::DataInt,
            (Tag::Bytes, _) => Tag::DataBytes,
            (Tag::List, TypeId::DATA) => Tag::DataList,
            (Tag::List, TypeId::DATA_PAIR) => Tag::DataMap,
            (Tag::Object, TypeId::INTEGER) => Tag::DataBigInt,
            _ => return None,
        }))
    }

    /// `index` is an integer and `fields` holds `Data`.
    #[inline(always)]
    pub(in crate::machine) fn data_constr(index: Self, fields: List<'a>, heap: &'a Heap) -> Self {
        let fields = Self::list(TypeId::DATA, fields);
        match index.as_int().map(u32::try_from) {
            Some(Ok(index)) => Self::pack(Tag::DataConstr, index, fields.body),
            _ => Self::pair(TypeId::OPENED_CONSTR, [index, fields], heap)
                .retagged(Tag::DataWideConstr),
        }
    }

    /// What the matching `un..Data` builtin gives, if this `Data` has exactly that tag.
    #[inline(always)]
    pub(in crate::machine) fn open_if(self, tag: Tag) -> Option<Self> {
        let opened = match tag {
            Tag::DataConstr => Tag::OpenedConstr,
            Tag::DataMap | Tag::DataList => Tag::List,
            Tag::DataInt => Tag::Int,
            Tag::DataBytes => Tag::Bytes,
            Tag::DataBigInt => Tag::Object,
            Tag::DataWideConstr => Tag::Pair,
            _ => return None,
        };
        (self.tag() == tag).then(|| self.retagged(opened))
    }

    /// Which argument of `chooseData` this selects, counting from the constructor's.
    #[inline(always)]
    pub(in crate::machine) fn data_kind(self) -> Option<usize> {
        match self.tag() {
            Tag::DataBigInt => Some(3),
            Tag::DataWideConstr => Some(0),
            tag => (tag as usize).checked_sub(Tag::DataConstr as usize),
        }
    }

    #[inline(always)]
    pub(crate) fn as_data(self) -> Option<DataNode<'a>> {
        let list = |value: Self| Some(value.as_list()?.1);
        let constr = |opened: Self| {
            let [index, fields] = opened.as_pair()?;
            Some(DataNode::Constr(index, list(fields)?))
        };
        match self.tag() {
            Tag::DataConstr => constr(self.retagged(Tag::OpenedConstr)),
            Tag::DataWideConstr => constr(self.retagged(Tag::Pair)),
            Tag::DataMap => list(self.retagged(Tag::List)).map(DataNode::Map),
            Tag::DataList => list(self.retagged(Tag::List)).map(DataNode::List),
            Tag::DataInt => Some(DataNode::Int(self.retagged(Tag::Int))),
            Tag::DataBigInt => Some(DataNode::Int(self.retagged(Tag::Object))),
            Tag::DataBytes => self.retagged(Tag::Bytes).as_bytes().map(DataNode::Bytes),
            _ => None,
        }
    }

    /// Where a `Data` list, map or constructor keeps the address of its first cell.
    ///
    /// # Safety
    /// `data` must point at one of those.
    #[inline(always)]
    pub(in super::super) unsafe fn first_cell_of(mut data: *mut Self) -> *mut u64 {
        // SAFETY: as the caller says; a wide constructor points at its index and its fields.
        unsafe {
            if (*data).tag() == Tag::DataWideConstr {
                data = (*data).pointer::<Self>().cast_mut().add(1);
            }
            &raw mut (*data).body
        }
    }
}
