//! `#[derive(ToData)]` and `#[derive(FromData)]`.

mod layout;

use layout::{Case, Encoding};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{DeriveInput, Member, parse_quote};

pub(crate) fn to_data(input: &DeriveInput) -> syn::Result<TokenStream> {
    let arms = layout::cases(input)?.into_iter().map(|case| {
        let names: Vec<_> = (0..case.fields.len())
            .map(|at| format_ident!("__field{at}"))
            .collect();
        let values = case.fields.iter().zip(&names).map(|(field, name)| {
            let ty = &field.ty;
            quote_spanned!(ty.span()=> ::plutus_test::__private::field::<#ty>(#name))
        });
        let value = match case.encoding {
            Encoding::Constructor(index) => {
                quote!(::plutus_test::__private::constr(#index, &[#(#values),*]))
            }
            Encoding::List => quote!(::plutus_test::__private::list(&[#(#values),*])),
            Encoding::Transparent => quote!(#(#values)*),
        };
        let (path, members) = (case.path(), case.fields.members());
        quote!(#path { #(#members: ref #names),* } => #value)
    });
    let body = quote! {
        fn to_data(&self) -> ::plutus_test::data::Data {
            match *self { #(#arms,)* }
        }
    };
    Ok(implement(
        input,
        &quote!(::plutus_test::data::ToData),
        &body,
    ))
}

pub(crate) fn from_data(input: &DeriveInput) -> syn::Result<TokenStream> {
    let cases = layout::cases(input)?;
    let attempts = cases.iter().map(|case| {
        let (path, name) = (case.path(), case.name.unraw().to_string());
        let (count, members) = (case.fields.len(), case.fields.members());
        let found = |value| quote!(return ::core::result::Result::Ok(#value););
        let values = case
            .fields
            .iter()
            .zip(case.fields.members())
            .enumerate()
            .map(|(position, (field, member))| {
                let (ty, step) = (&field.ty, step(case, &member));
                quote_spanned!(ty.span()=> __reader.field::<#ty>(#position, #step)?)
            });
        let built = found(quote!(#path { #(#members: #values),* }));
        match case.encoding {
            Encoding::Constructor(index) => {
                quote!(if __reader.is_constructor(#index, #count, #name)? { #built })
            }
            Encoding::List => quote!(if __reader.is_list(#count) { #built }),
            Encoding::Transparent => {
                let member = case.fields.members();
                let read = quote!(__reader.whole());
                if cases.len() == 1 {
                    return found(quote!(#path { #(#member)*: #read? }));
                }
                let built = found(quote!(#path { #(#member)*: __value }));
                quote!(if let ::core::result::Result::Ok(__value) = #read { #built })
            }
        }
    });
    let expected = expectation(input, &cases);
    let body = quote! {
        #[allow(unreachable_code)]
        fn from_data(
            __data: &::plutus_test::data::Data,
        ) -> ::core::result::Result<Self, ::plutus_test::data::DataError> {
            let __reader = ::plutus_test::__private::Reader::open(__data)?;
            #(#attempts)*
            ::core::result::Result::Err(::plutus_test::data::DataError::mismatch(#expected, __data))
        }
    };
    Ok(implement(
        input,
        &quote!(::plutus_test::data::FromData),
        &body,
    ))
}

/// How a field appears in the path of an error.
fn step(case: &Case, member: &Member) -> String {
    let field = match member {
        Member::Named(name) => name.unraw().to_string(),
        Member::Unnamed(position) => position.index.to_string(),
    };
    if case.is_variant {
        format!("{}.{field}", case.name.unraw())
    } else {
        field
    }
}

fn expectation(input: &DeriveInput, cases: &[Case]) -> String {
    let forms = cases.iter().map(|case| {
        let name = case.name.unraw();
        match case.encoding {
            Encoding::Constructor(index) if case.is_variant => {
                format!("{name} = constructor {index}")
            }
            Encoding::Constructor(index) => format!("constructor {index}"),
            Encoding::List => format!("a list of {}", case.fields.len()),
            Encoding::Transparent => name.to_string(),
        }
    });
    format!(
        "{} ({})",
        input.ident.unraw(),
        forms.collect::<Vec<_>>().join(", ")
    )
}

fn implement(input: &DeriveInput, interface: &TokenStream, body: &TokenStream) -> TokenStream {
    let mut generics = input.generics.clone();
    for parameter in generics.type_params_mut() {
        parameter.bounds.push(parse_quote!(#interface));
    }
    let (declared, applied, conditions) = generics.split_for_impl();
    let name = &input.ident;
    quote! {
        #[automatically_derived]
        impl #declared #interface for #name #applied #conditions { #body }
    }
}
