//! `#[scenario]`: a function becomes ordinary tests and an entry in the registry.

mod expand;
mod generated;
mod options;
mod parse;

use proc_macro2::TokenStream;

pub(crate) fn expand(arguments: TokenStream, function: TokenStream) -> syn::Result<TokenStream> {
    Ok(expand::tests(&parse::Test::new(arguments, function)?))
}
