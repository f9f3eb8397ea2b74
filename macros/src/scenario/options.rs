//! The arguments of `#[scenario(..)]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::meta::ParseNestedMeta;
use syn::parse::Parser;
use syn::{Error, Expr, LitStr, Result};

/// Field initialisers for the harness's `Options`, for a test that has `generated` parameters or
/// not, and that `returns_scenario` or not.
pub(super) fn options(
    arguments: TokenStream,
    generated: bool,
    returns_scenario: bool,
) -> Result<Vec<TokenStream>> {
    let mut options = Vec::new();
    let parser = syn::meta::parser(|option| {
        let name = option.path.require_ident()?.to_string();
        options.push(match name.as_str() {
            "invoke" => quote!(depth: ::plutus_test::ledger::Depth::Invoke),
            "attacks" => quote!(attacks: true),
            "cases" if returns_scenario && !generated => {
                return Err(option.error(
                    "nothing is generated, so the test would run once; mark a parameter with \
                     `#[strategy(..)]` or `#[any]`",
                ));
            }
            "cases" => {
                let cases: Expr = option.value()?.parse()?;
                quote!(cases: ::core::option::Option::Some(#cases))
            }
            "budget" if generated => {
                return Err(option.error(
                    "generated inputs differ from run to run, so they cannot have a baseline; use \
                     `#[case]`s, or `.within_budget(..)` for a ceiling",
                ));
            }
            "budget" => {
                let millionths = tolerance(&option)?;
                quote!(budget: ::core::option::Option::Some(::plutus_test::__private::Tolerance { millionths: #millionths }))
            }
            _ => return Err(option.error("unknown option; `#[scenario]` takes `invoke`, `attacks`, `budget` and `cases = ..`")),
        });
        Ok(())
    });
    parser.parse2(arguments)?;
    Ok(options)
}

/// The `(tolerance = "2%")` after `budget`, in millionths.
fn tolerance(budget: &ParseNestedMeta<'_>) -> Result<u64> {
    const FORM: &str = "expected a percentage from 0 to 100, as in `budget(tolerance = \"2%\")`";
    let mut millionths = 0;
    if budget.input.peek(syn::token::Paren) {
        budget.parse_nested_meta(|setting| {
            if !setting.path.is_ident("tolerance") {
                return Err(setting.error(FORM));
            }
            let text: LitStr = setting
                .value()?
                .parse()
                .map_err(|error| Error::new(error.span(), FORM))?;
            let percent = text
                .value()
                .strip_suffix('%')
                .and_then(|number| number.trim().parse::<f64>().ok());
            let percent = percent.filter(|percent| (0.0..=100.0).contains(percent));
            millionths =
                (percent.ok_or_else(|| Error::new(text.span(), FORM))? * 10_000.0).round() as u64;
            Ok(())
        })?;
    }
    Ok(millionths)
}
