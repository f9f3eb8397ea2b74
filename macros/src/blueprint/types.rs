//! The structs, enums and aliases of the generated module.

use plutus_test_cip57::bindings::field_names;
use plutus_test_cip57::{Constructor, Field, SchemaId, Shape};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::conversions;
use super::names::{doc, ident};
use super::plan::Plan;

pub(super) fn all(plan: &Plan) -> TokenStream {
    let types = plan
        .generated
        .iter()
        .map(|(&id, name)| definition(plan, id, name));
    let aliases = plan.aliases.iter().map(|(name, id)| {
        let (doc, ty) = (type_doc(plan, *id), plan.written(plan.type_of(*id), None));
        quote!(#doc pub type #name = #ty;)
    });
    types.chain(aliases).collect()
}

fn type_doc(plan: &Plan, id: SchemaId) -> TokenStream {
    let node = &plan.schemas[id];
    doc(
        node.description.as_deref().or(node.key.as_deref()),
        "A type of the blueprint.",
    )
}

fn definition(plan: &Plan, id: SchemaId, name: &Ident) -> TokenStream {
    let structure = |encoding: TokenStream, all: &[Field]| {
        let body = fields(plan, id, all, &quote!(pub));
        let end = field_names(all).is_none().then(|| quote!(;));
        quote!(#encoding pub struct #name #body #end)
    };
    let shape = &plan.schemas[id].shape;
    let item = match (shape, plan.wrapped.get(&id)) {
        (_, Some(inner)) => {
            let inner = plan.written(inner, Some(id));
            quote!(#[data(transparent)] pub struct #name(pub #inner);)
        }
        (Shape::Tuple(all), _) => structure(quote!(#[data(list)]), all),
        (Shape::Sum(sum), _) if sum.len() == 1 => structure(index(&sum[0]), &sum[0].fields),
        _ => {
            let variants = variants(plan, id);
            quote!(pub enum #name { #(#variants,)* })
        }
    };
    let is_plain = matches!(shape, Shape::Sum(sum) if sum.iter().all(|one| one.fields.is_empty()));
    let copy = is_plain.then(|| quote!(Copy,));
    let (doc, conversions) = (
        type_doc(plan, id),
        conversions::from_ledger_types(plan, id, name),
    );
    let (position, big) = (id.0, plan.big_integers);
    quote! {
        #doc
        #[derive(Clone, #copy Debug, PartialEq, Eq, Hash)]
        #[derive(::plutus_test::data::ToData, ::plutus_test::data::FromData)]
        #item
        #conversions
        ::plutus_test::__arbitrary!(#name, blueprint(), #position, #big);
    }
}

fn variants(plan: &Plan, id: SchemaId) -> Vec<TokenStream> {
    let names = plan.variant_names(id).into_iter().map(|name| ident(&name));
    match &plan.schemas[id].shape {
        Shape::Sum(sum) => (sum.iter().zip(names))
            .map(|(one, name)| {
                let doc = doc(
                    one.description.as_deref(),
                    &format!("Constructor {}.", one.index),
                );
                let (index, body) = (index(one), fields(plan, id, &one.fields, &quote!()));
                quote!(#doc #index #name #body)
            })
            .collect(),
        Shape::Union { options, .. } => (options.iter().zip(names))
            .map(|(&option, name)| {
                let ty = plan.written(plan.type_of(option), Some(id));
                quote!(#[doc = "One alternative."] #[data(transparent)] #name(#ty))
            })
            .collect(),
        _ => Vec::new(),
    }
}

fn index(constructor: &Constructor) -> TokenStream {
    let index = Literal::u64_unsuffixed(constructor.index);
    quote!(#[data(index = #index)])
}

fn fields(plan: &Plan, owner: SchemaId, all: &[Field], visibility: &TokenStream) -> TokenStream {
    let ty = |field: &Field| plan.written(plan.type_of(field.schema), Some(owner));
    if all.is_empty() {
        return TokenStream::new();
    }
    let Some(names) = field_names(all) else {
        let types = all.iter().map(ty);
        return quote!((#(#visibility #types),*));
    };
    let members = all.iter().enumerate().map(|(position, field)| {
        let (name, ty) = (ident(&names[position]), ty(field));
        let doc = doc(field.description.as_deref(), &format!("Field {position}."));
        quote!(#doc #visibility #name: #ty)
    });
    quote!({ #(#members),* })
}
