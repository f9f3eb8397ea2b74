//! The plan of the bindings, with its names and types as tokens.

use std::collections::BTreeMap;
use std::ops::Deref;

pub(super) use plutus_test_cip57::bindings::Type;
use plutus_test_cip57::{Blueprint, SchemaId, bindings};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::names::ident;

pub(super) struct Plan<'a> {
    chosen: bindings::Plan<'a>,
    pub(super) generated: BTreeMap<SchemaId, Ident>,
    pub(super) aliases: Vec<(Ident, SchemaId)>,
    pub(super) handles: Vec<Ident>,
}

impl<'a> Deref for Plan<'a> {
    type Target = bindings::Plan<'a>;

    fn deref(&self) -> &Self::Target {
        &self.chosen
    }
}

impl<'a> Plan<'a> {
    pub(super) fn new(blueprint: &'a Blueprint, big_integers: bool) -> Result<Self, String> {
        let chosen = bindings::Plan::new(blueprint, big_integers)?;
        Ok(Self {
            generated: chosen
                .generated
                .iter()
                .map(|(id, name)| (*id, ident(name)))
                .collect(),
            aliases: chosen
                .aliases
                .iter()
                .map(|(name, id)| (ident(name), *id))
                .collect(),
            handles: chosen.handles.iter().map(|name| ident(name)).collect(),
            chosen,
        })
    }

    /// `ty` as it is written inside the type `owner`, boxed where it would contain that again.
    pub(super) fn written(&self, ty: &Type, owner: Option<SchemaId>) -> TokenStream {
        let indirect = matches!(ty, Type::Vec(_) | Type::Pairs(_));
        let parts = ty
            .parts()
            .iter()
            .map(|part| self.written(part, owner.filter(|_| !indirect)));
        match ty {
            Type::Data => quote!(::plutus_test::data::Data),
            Type::I128 => quote!(i128),
            Type::Int => quote!(::plutus_test::data::Int),
            Type::Bytes => quote!(::plutus_test::data::Bytes),
            Type::String => quote!(::std::string::String),
            Type::Unit => quote!(()),
            Type::Bool => quote!(bool),
            Type::Option(_) => quote!(::core::option::Option<#(#parts)*>),
            Type::Vec(_) => quote!(::std::vec::Vec<#(#parts)*>),
            Type::Pairs(_) => quote!(::plutus_test::data::Pairs<#(#parts),*>),
            Type::Tuple(_) => quote!((#(#parts,)*)),
            Type::Generated(id) => {
                let name = &self.generated[id];
                if owner.is_some_and(|owner| self.contains(*id, owner)) {
                    quote!(::std::boxed::Box<#name>)
                } else {
                    quote!(#name)
                }
            }
        }
    }
}
