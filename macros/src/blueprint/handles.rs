//! The typed handle on each validator.

use plutus_test_cip57::bindings::{Scope, snake};
use plutus_test_cip57::{Handler, Purpose, SchemaId, Validator};
use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::names::{doc, ident};
use super::plan::{Plan, Type};

pub(super) fn all(plan: &Plan) -> TokenStream {
    let both = plan.blueprint.validators.iter().zip(&plan.handles);
    both.enumerate()
        .map(|(position, (validator, name))| handle(plan, position, validator, name))
        .collect()
}

fn handle(plan: &Plan, position: usize, validator: &Validator, name: &Ident) -> TokenStream {
    let doc = doc(
        validator.description.as_deref().or(Some(&validator.title)),
        "",
    );
    let constructor = constructor(plan, validator, name);
    let purposes = validator
        .handlers
        .iter()
        .map(|handler| purpose(plan, validator, handler, name));
    quote! {
        #doc
        #[derive(Clone, Debug)]
        pub struct #name(::plutus_test::validator::Validator);
        ::plutus_test::__handle!(#name, blueprint(), #position);
        #constructor
        #(#purposes)*
    }
}

fn constructor(plan: &Plan, validator: &Validator, handle: &Ident) -> TokenStream {
    let mut scope = Scope::default();
    let parameter = |(position, parameter): (usize, &plutus_test_cip57::Parameter)| {
        let wanted = snake(parameter.name.as_deref().unwrap_or_default());
        let name = ident(&scope.claim(&wanted, &format!("parameter_{position}")));
        let ty = plan.type_of(parameter.schema);
        let written = plan.written(ty, None);
        match ty {
            Type::Data => (
                quote!(#name: impl ::plutus_test::data::ToData),
                quote!(#name),
            ),
            Type::Bytes | Type::String | Type::Int | Type::Generated(_) => (
                quote!(#name: impl ::core::convert::Into<#written>),
                quote!(::core::convert::Into::<#written>::into(#name)),
            ),
            // Literals need a definite type to infer from.
            _ => (quote!(#name: #written), quote!(#name)),
        }
    };
    let (declared, values): (Vec<_>, Vec<_>) = validator
        .parameters
        .iter()
        .enumerate()
        .map(parameter)
        .unzip();
    let default = declared.is_empty().then(|| {
        quote! {
            impl ::core::default::Default for #handle {
                fn default() -> Self {
                    Self::new()
                }
            }
        }
    });
    quote! {
        impl #handle {
            /// The validator, with its parameters applied.
            pub fn new(#(#declared),*) -> Self {
                Self(Self::unapplied() #(.param(::plutus_test::data::ToData::to_data(&#values)))*)
            }
        }
        #default
    }
}

fn purpose(plan: &Plan, validator: &Validator, handler: &Handler, name: &Ident) -> TokenStream {
    let redeemer = handler
        .wrapped_redeemer(plan.schemas)
        .unwrap_or(handler.redeemer);
    let redeemer = argument(plan, Some(redeemer));
    let interface = match handler.purpose {
        Purpose::Spend => {
            let datum = argument(plan, validator.datum);
            return quote!(::plutus_test::__spends!(#name, #datum, #redeemer););
        }
        Purpose::Mint => quote!(Mints),
        Purpose::Withdraw => quote!(Withdraws),
        Purpose::Publish => quote!(Certifies),
        Purpose::Vote => quote!(Votes),
        Purpose::Propose => quote!(Proposes),
    };
    quote! {
        impl ::plutus_test::validator::#interface for #name {
            type Redeemer = #redeemer;
        }
    }
}

fn argument(plan: &Plan, id: Option<SchemaId>) -> TokenStream {
    match id.map(|id| plan.type_of(id)) {
        None | Some(Type::Data) => quote!(::plutus_test::validator::AnyData),
        Some(ty) => plan.written(ty, None),
    }
}
