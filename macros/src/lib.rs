//! The procedural macros of `plutus-test`. Use them through that crate.

mod derive;
mod scenario;

/// Derives `ToData`. A struct is constructor 0, and an enum's variants are numbered by position.
///
/// | On a struct or variant | Encoding |
/// | --- | --- |
/// | `#[data(index = 3)]` | that constructor |
/// | `#[data(list)]` | a list of the fields |
/// | `#[data(transparent)]` | its only field, with nothing around it |
#[proc_macro_derive(ToData, attributes(data))]
pub fn derive_to_data(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let expanded = derive::to_data(&syn::parse_macro_input!(input));
    expanded
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Derives `FromData`, with the encoding and attributes of the `ToData` derive. Transparent
/// variants are tried in order.
#[proc_macro_derive(FromData, attributes(data))]
pub fn derive_from_data(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let expanded = derive::from_data(&syn::parse_macro_input!(input));
    expanded
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Makes a function a test with a fresh `TestEnvironment`. See `plutus_test::harness`.
#[proc_macro_attribute]
pub fn scenario(
    arguments: proc_macro::TokenStream,
    function: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    scenario::expand(arguments.into(), function.into())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
