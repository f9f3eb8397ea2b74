//! The strategy for a function's generated parameters.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, Ident, Pat, PatType};

use super::parse::{Case, Parameter, Test};

/// The variable that holds the value of the generated parameter at `index`.
pub(super) fn input(index: usize) -> Ident {
    Ident::new(&format!("input_{index}"), Span::mixed_site())
}

/// Makes `body`, which uses `env` and the inputs, the body of a property if there are any.
pub(super) fn repeat(
    test: &Test,
    case: Option<&Case>,
    env: &Ident,
    body: TokenStream,
    span: Span,
) -> TokenStream {
    let proptest = quote!(::plutus_test::proptest::strategy);
    let earlier = Ident::new("earlier", Span::mixed_site());
    // Pairs nest to the left, so that there can be any number of parameters.
    let (mut strategy, mut pattern) = (quote!(#proptest::Just(())), quote!(()));
    let (mut lines, mut inputs) = (Vec::new(), Vec::new());
    for (index, (parameter, declared)) in test.declared_parameters().enumerate() {
        let Parameter::Generated(expression) = parameter else {
            continue;
        };
        let (mut bindings, mut depends) = (Vec::new(), false);
        for (other, (parameter, declared)) in test.declared_parameters().enumerate() {
            let (PatType { pat, ty, .. }, value) = (declared, input(other));
            let Pat::Ident(syn::PatIdent { ident, .. }) = &**pat else {
                continue;
            };
            match (parameter, case) {
                _ if !mentions(expression.to_token_stream(), ident) => {}
                (Parameter::Case(position), Some(case)) => {
                    let value = &case.values[*position];
                    bindings.push(quote!(let #ident: #ty = #value;));
                }
                (Parameter::Generated(_), _) if other < index => {
                    depends = true;
                    bindings.push(quote!(let #ident: #ty = ::core::clone::Clone::clone(#value);));
                }
                _ => {}
            }
        }
        let typed = typed(expression, declared);
        strategy = if depends {
            quote!(#proptest::Strategy::prop_flat_map(#strategy, |#earlier| {
                let #pattern = &#earlier;
                #(#bindings)*
                (#proptest::Just(#earlier), #typed)
            }))
        } else {
            quote!((#strategy, { #(#bindings)* #typed }))
        };
        let value = input(index);
        pattern = quote!((#pattern, #value));
        let name = match &*declared.pat {
            Pat::Ident(name) => name.ident.unraw().to_string(),
            other => other.to_token_stream().to_string(),
        };
        lines.push(name.replace('{', "{{").replace('}', "}}") + " = {:?}");
        inputs.push(value);
    }
    if inputs.is_empty() {
        return body;
    }
    let lines = lines.join("\n");
    let arguments = quote!(#env, #strategy, |#pattern| ::std::format!(#lines, #(#inputs),*), |#env, #pattern| { #body });
    quote_spanned!(span=> ::plutus_test::__private::run_property(#arguments))
}

fn typed(expression: &Expr, PatType { ty, .. }: &PatType) -> TokenStream {
    let span = expression.span();
    let strategy = match expression {
        Expr::Range(range) => {
            quote_spanned!(span=> ::plutus_test::__private::range_of::<#ty, _>(#range))
        }
        other => other.to_token_stream(),
    };
    quote_spanned!(span=> ::plutus_test::__private::strategy_of::<#ty, _>(#strategy))
}

/// Whether `name` appears other than as a function that is called.
fn mentions(tokens: TokenStream, name: &Ident) -> bool {
    let tokens: Vec<_> = tokens.into_iter().collect();
    tokens
        .iter()
        .enumerate()
        .any(|(index, token)| match (token, tokens.get(index + 1)) {
            (TokenTree::Group(group), _) => mentions(group.stream(), name),
            (_, Some(TokenTree::Group(next))) if next.delimiter() == Delimiter::Parenthesis => {
                false
            }
            (TokenTree::Ident(ident), _) => ident == name,
            _ => false,
        })
}
