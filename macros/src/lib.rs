//! The procedural macros of `plutus-test`. Use them through that crate.

mod blueprint;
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

/// Makes a function a test with a fresh `TestEnvironment`. A scenario that it returns is run.
///
/// | Written | Meaning |
/// | --- | --- |
/// | `env: &mut TestEnvironment` | the environment |
/// | `buyer: Key` | a fixture: the result of `buyer()` or `buyer(env)`; `#[from(path)]` names another |
/// | `#[case::name(a, b)]`, `#[case] x: T` | one test for each case |
/// | `#[strategy(..)] x: T` | a property, of `#[scenario(cases = N)]` runs |
/// | `#[scenario(invoke)]` | only the validators run |
/// | `#[scenario(budget)]` | the costs are held to a baseline |
/// | `#[scenario(attacks)]` | each accepted step is attacked |
#[proc_macro_attribute]
pub fn scenario(
    arguments: proc_macro::TokenStream,
    function: proc_macro::TokenStream,
) -> proc_macro::TokenStream {
    scenario::expand(arguments.into(), function.into())
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

/// Generates a module with a Rust type for each definition of a CIP-57 blueprint, and a typed
/// handle for each validator.
///
/// ```text
/// blueprint!(mod app = "plutus.json");
/// blueprint!(pub mod app = "plutus.json", traced = "plutus-traced.json", integers = big);
/// ```
///
/// Paths are relative to the folder of `Cargo.toml`, and changing a file rebuilds the crate.
/// `traced` names a build with traces, for reports. Integers are `i128`, or `Int` with
/// `integers = big`.
#[proc_macro]
pub fn blueprint(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let expanded = blueprint::expand(&syn::parse_macro_input!(input));
    expanded
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}
