//! `blueprint!`: a module of types and validator handles from a CIP-57 blueprint.

mod conversions;
mod handles;
mod names;
mod plan;
mod types;

use std::path::Path;

use plutus_test_cip57::Blueprint;
use proc_macro2::TokenStream;
use quote::quote;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Error, Ident, LitStr, Token, Visibility};

use plan::Plan;

pub(crate) struct Input {
    attributes: Vec<Attribute>,
    visibility: Visibility,
    module: Ident,
    path: LitStr,
    traced: Option<LitStr>,
    big_integers: bool,
}

impl Parse for Input {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let usage =
            |error: Error| Error::new(error.span(), r#"expected `mod app = "plutus.json"`"#);
        let (attributes, visibility) = (input.call(Attribute::parse_outer)?, input.parse()?);
        input.parse::<Token![mod]>().map_err(usage)?;
        let module = input.parse().map_err(usage)?;
        input.parse::<Token![=]>().map_err(usage)?;
        let path = input.parse().map_err(usage)?;
        let (mut traced, mut integers) = (None, None);
        while input.parse::<Option<Token![,]>>()?.is_some() && !input.is_empty() {
            let option: Ident = input.parse()?;
            input.parse::<Token![=]>()?;
            match option.to_string().as_str() {
                "traced" if traced.is_none() => traced = Some(input.parse()?),
                "integers" if integers.is_none() => integers = Some(input.parse::<Ident>()?),
                _ => {
                    let options =
                        r#"the options are `traced = "FILE"` and `integers = big`, once each"#;
                    return Err(Error::new(option.span(), options));
                }
            }
        }
        if let Some(other) = integers
            .as_ref()
            .filter(|word| *word != "big" && *word != "i128")
        {
            return Err(Error::new(other.span(), "expected `big` or `i128`"));
        }
        let big_integers = integers.is_some_and(|word| word == "big");
        Ok(Self {
            attributes,
            visibility,
            module,
            path,
            traced,
            big_integers,
        })
    }
}

pub(crate) fn expand(input: &Input) -> syn::Result<TokenStream> {
    let (blueprint, json) = load(&input.path)?;
    let traced = match &input.traced {
        Some(path) => {
            let (_, json) = load(path)?;
            quote!(::core::option::Option::Some(#json))
        }
        None => quote!(::core::option::Option::None),
    };
    let plan = Plan::new(&blueprint, input.big_integers)
        .map_err(|cause| Error::new(input.path.span(), cause))?;
    let (types, handles) = (types::all(&plan), handles::all(&plan));
    let Input {
        attributes,
        visibility,
        module,
        ..
    } = input;
    let doc = names::doc(blueprint.title.as_deref(), "Bindings to a blueprint.");
    Ok(quote! {
        #(#attributes)*
        #doc
        // The names and shapes are the contract's, and a test uses only some of them.
        #[allow(dead_code, unreachable_pub, nonstandard_style, clippy::all, clippy::pedantic)]
        #visibility mod #module {
            /// The blueprint that this module was generated from.
            pub fn blueprint() -> &'static ::plutus_test::validator::Blueprint {
                static LOADED: ::std::sync::OnceLock<::plutus_test::validator::Blueprint> =
                    ::std::sync::OnceLock::new();
                LOADED.get_or_init(|| ::plutus_test::__private::embedded(#json, #traced))
            }

            #types
            #handles
        }
    })
}

/// The parsed file, and an expression for its bytes. `include_bytes!` keeps the code out of the
/// token stream, and makes cargo rebuild when the file changes.
fn load(literal: &LitStr) -> syn::Result<(Blueprint, TokenStream)> {
    let folder = std::env::var_os("CARGO_MANIFEST_DIR").ok_or_else(|| {
        Error::new(
            literal.span(),
            "CARGO_MANIFEST_DIR is not set; build with cargo",
        )
    })?;
    let path = Path::new(&folder).join(literal.value());
    let fail = |cause: &dyn std::fmt::Display| {
        let hint = if path.exists() {
            ""
        } else {
            "; the path is relative to the folder of Cargo.toml"
        };
        Error::new(
            literal.span(),
            format!("cannot load {}: {cause}{hint}", path.display()),
        )
    };
    let blueprint = Blueprint::read(&path).map_err(|cause| fail(&cause))?;
    let path = path
        .to_str()
        .ok_or_else(|| fail(&"the path is not UTF-8"))?;
    Ok((blueprint, quote!(::core::include_bytes!(#path))))
}
