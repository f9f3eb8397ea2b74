//! Writing the tests and the registry entry for a `#[scenario]` function.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::Ident;
use syn::ext::IdentExt;
use syn::spanned::Spanned;

use super::generated;
use super::parse::{Case, Parameter, Test};

/// The body and the entries stay outside the `#[test]`s, so that a benchmark can include the file.
pub(super) fn tests(test: &Test) -> TokenStream {
    let Test {
        function,
        test_attributes,
        cases,
        ..
    } = test;
    let name = &function.sig.ident;
    let table = format_ident!("__scenario_{}", name);
    let (entries, tests) = if cases.is_empty() {
        let tests = quote_spanned!(name.span()=> #[test] #(#test_attributes)* fn #name() { #table[0].run() });
        (vec![entry(test, None)], tests)
    } else {
        let tests = cases.iter().enumerate().map(|(index, Case { name, .. })| {
            quote_spanned!(name.span()=> #[test] #(#test_attributes)* fn #name() { super::#table[#index].run() })
        });
        (
            cases.iter().map(|case| entry(test, Some(case))).collect(),
            quote!(mod #name { #(#tests)* }),
        )
    };
    let count = entries.len();
    quote! {
        #[doc(hidden)]
        #[allow(non_upper_case_globals, clippy::needless_update)]
        static #table: [::plutus_test::harness::ScenarioTest; #count] = {
            #function
            [#(#entries),*]
        };
        ::plutus_test::__private::inventory::submit!(::plutus_test::__private::Registration(&#table));
        #tests
    }
}

fn entry(test: &Test, case: Option<&Case>) -> TokenStream {
    let name = &test.function.sig.ident;
    let (title, span) = match case {
        Some(case) => (
            format!("{}::{}", name.unraw(), case.name.unraw()),
            case.name.span(),
        ),
        None => (name.unraw().to_string(), name.span()),
    };
    let local = |name: &str| Ident::new(name, Span::mixed_site());
    let (env, depth, result) = (local("env"), local("depth"), local("result"));
    let (mut fixtures, mut arguments) = (Vec::new(), Vec::new());
    for (index, parameter) in test.parameters.iter().enumerate() {
        arguments.push(match parameter {
            Parameter::Environment => quote!(#env),
            Parameter::Case(position) => {
                let value = case.map(|case| &case.values[*position]);
                quote!(#value)
            }
            Parameter::Generated(_) => generated::input(index).into_token_stream(),
            Parameter::Fixture(path) => {
                let value = local(&format!("fixture_{index}"));
                fixtures.push(quote_spanned! {path.span()=>
                    let #value = ::plutus_test::__private::Fixture::supply(#path, #env);
                });
                quote!(#value)
            }
        });
    }
    let options = &test.options;
    // These tokens take the test's own span, so that reports point at its line.
    let conclude = quote_spanned!(span=> ::plutus_test::__private::Conclusion::conclude_at(#result, #env, #depth, ::core::panic::Location::caller()));
    let once = quote! {
        #(#fixtures)*
        let #result = #name(#(#arguments),*);
        #conclude
    };
    let body = generated::repeat(test, case, &env, once, span);
    let line = quote_spanned!(span=> ::core::line!());
    quote! {
        ::plutus_test::harness::ScenarioTest {
            module: ::core::module_path!(),
            function: #title,
            file: ::core::file!(),
            line: #line,
            manifest_dir: ::core::env!("CARGO_MANIFEST_DIR"),
            options: ::plutus_test::__private::Options {
                #(#options,)*
                ..::plutus_test::__private::Options::DEFAULT
            },
            body: |#env, #depth| { #body },
        }
    }
}
