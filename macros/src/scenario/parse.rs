//! Reading a `#[scenario]` function: its options, cases and parameters.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, FnArg, Ident, ItemFn, Pat, PatType, Path, Result, Token, Type};

use super::options::options;

pub(super) struct Test {
    /// The function, with our attributes removed.
    pub(super) function: ItemFn,
    /// Field initialisers for the harness's `Options`.
    pub(super) options: Vec<TokenStream>,
    /// Attributes that belong on the generated `#[test]`s.
    pub(super) test_attributes: Vec<Attribute>,
    pub(super) cases: Vec<Case>,
    pub(super) parameters: Vec<Parameter>,
}

pub(super) struct Case {
    pub(super) name: Ident,
    pub(super) values: Vec<Expr>,
}

/// Where a parameter's value comes from.
pub(super) enum Parameter {
    Environment,
    /// The case's value at this position.
    Case(usize),
    Fixture(Path),
    /// A value from this strategy.
    Generated(Box<Expr>),
}

impl Test {
    pub(super) fn new(arguments: TokenStream, function: TokenStream) -> Result<Self> {
        let mut test = Self {
            function: syn::parse2(function)?,
            options: Vec::new(),
            test_attributes: Vec::new(),
            cases: Vec::new(),
            parameters: Vec::new(),
        };
        let signature = &test.function.sig;
        if signature.asyncness.is_some() || !signature.generics.params.is_empty() {
            return Err(Error::new_spanned(
                signature,
                "a scenario cannot be async or generic",
            ));
        }
        for attribute in std::mem::take(&mut test.function.attrs) {
            test.take_attribute(attribute)?;
        }
        let mut case_values = 0;
        for input in &mut test.function.sig.inputs {
            test.parameters.push(parameter(input, &mut case_values)?);
        }
        test.check_cases(case_values)?;
        test.check_environments()?;
        let generated = test
            .parameters
            .iter()
            .any(|parameter| matches!(parameter, Parameter::Generated(_)));
        let options = options(arguments, generated, test.returns("Scenario"))?;
        test.options.extend(options);
        Ok(test)
    }

    /// Each parameter with its declaration.
    pub(super) fn declared_parameters(&self) -> impl Iterator<Item = (&Parameter, &PatType)> {
        let declarations = self
            .function
            .sig
            .inputs
            .iter()
            .filter_map(|input| match input {
                FnArg::Typed(declared) => Some(declared),
                FnArg::Receiver(_) => None,
            });
        self.parameters.iter().zip(declarations)
    }

    fn take_attribute(&mut self, attribute: Attribute) -> Result<()> {
        let path = attribute.path();
        match path.segments[0].ident.to_string().as_str() {
            "should_panic" => {
                let message = "`#[should_panic]` would also pass on a mistake in the set-up; say what \
                    should happen with `.expect_failure()` or `.expect_refused(..)`";
                return Err(Error::new_spanned(attribute, message));
            }
            "test" => {
                return Err(Error::new_spanned(
                    attribute,
                    "`#[scenario]` already makes this a test",
                ));
            }
            "case" => {
                let name = match path.segments.get(1) {
                    Some(segment) => segment.ident.clone(),
                    None => quote::format_ident!("case_{}", self.cases.len() + 1),
                };
                let values =
                    attribute.parse_args_with(Punctuated::<Expr, Token![,]>::parse_terminated)?;
                self.cases.push(Case {
                    name,
                    values: values.into_iter().collect(),
                });
            }
            "ignore" => {
                self.options.push(quote!(ignored: true));
                self.test_attributes.push(attribute);
            }
            _ => self.function.attrs.push(attribute),
        }
        Ok(())
    }

    /// Whether the return type names `ty`, alone or inside another.
    fn returns(&self, ty: &str) -> bool {
        let returned = self.function.sig.output.to_token_stream().to_string();
        (returned.split(|c: char| !c.is_alphanumeric() && c != '_')).any(|word| word == ty)
    }

    /// What is returned runs in the fresh environment, whatever a fixture has done to another.
    fn check_environments(&self) -> Result<()> {
        let is_run = self.returns("Scenario") || self.returns("Stateful");
        let takes_fresh = (self.parameters.iter()).any(|one| matches!(one, Parameter::Environment));
        match self
            .declared_parameters()
            .find(|(_, declared)| is_environment(&declared.ty))
        {
            Some((_, other)) if is_run && !takes_fresh => Err(Error::new_spanned(
                other,
                "what the test returns would run in a fresh environment, not in this one; take \
                 `env: &mut TestEnvironment` and assign to `*env`, or call `run` on this one",
            )),
            _ => Ok(()),
        }
    }

    fn check_cases(&self, wanted: usize) -> Result<()> {
        if wanted > 0 && self.cases.is_empty() {
            let message =
                "a `#[case]` parameter needs at least one `#[case::name(..)]` on the function";
            return Err(Error::new_spanned(&self.function.sig.ident, message));
        }
        match self.cases.iter().find(|case| case.values.len() != wanted) {
            Some(Case { name, values }) => Err(Error::new_spanned(
                name,
                format!(
                    "this case has {} values, but {wanted} parameters are marked `#[case]`",
                    values.len()
                ),
            )),
            None => Ok(()),
        }
    }
}

fn parameter(input: &mut FnArg, case_values: &mut usize) -> Result<Parameter> {
    let FnArg::Typed(input) = input else {
        return Err(Error::new_spanned(input, "a scenario is a free function"));
    };
    let mut take = |name| {
        let place = input
            .attrs
            .iter()
            .position(|attribute| attribute.path().is_ident(name))?;
        Some(input.attrs.remove(place))
    };
    if take("case").is_some() {
        *case_values += 1;
        return Ok(Parameter::Case(*case_values - 1));
    }
    if let Some(strategy) = take("strategy") {
        return strategy.parse_args().map(Parameter::Generated);
    }
    if let Some(any) = take("any") {
        any.meta.require_path_only()?;
        let ty = &input.ty;
        return Ok(Parameter::Generated(
            syn::parse_quote_spanned!(ty.span()=> ::plutus_test::proptest::arbitrary::any::<#ty>()),
        ));
    }
    if let Some(from) = take("from") {
        return from.parse_args().map(Parameter::Fixture);
    }
    match (&*input.ty, &*input.pat) {
        (Type::Reference(reference), _) if is_environment(&reference.elem) => {
            Ok(Parameter::Environment)
        }
        (other, _) if is_environment(other) => Err(Error::new_spanned(
            other,
            "take the fresh environment as `&mut TestEnvironment`, or name a fixture with `#[from(..)]`",
        )),
        (_, Pat::Ident(name)) => Ok(Parameter::Fixture(name.ident.clone().into())),
        (_, pattern) => Err(Error::new_spanned(
            pattern,
            "name this parameter's fixture with `#[from(..)]`",
        )),
    }
}

fn is_environment(ty: &Type) -> bool {
    matches!(ty, Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == "TestEnvironment"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(function: TokenStream) -> Option<String> {
        Test::new(quote!(), function)
            .err()
            .map(|error| error.to_string())
    }

    #[test]
    fn a_returned_scenario_cannot_miss_the_environment_that_was_set_up_for_it() {
        let returning =
            |output| refusal(quote!(fn test(#[from(preview)] env: TestEnvironment) -> #output {}));
        assert!(
            returning(quote!(Result<Scenario, Error>))
                .unwrap()
                .contains("fresh environment")
        );
        assert_eq!(returning(quote!(Result<(), Error>)), None);
    }

    #[test]
    fn cases_need_something_to_generate() {
        let is_taken = |function| Test::new(quote!(cases = 50), function).is_ok();
        assert!(!is_taken(quote!(
            fn test(#[from(price)] paid: u64) -> Scenario {}
        )));
        assert!(is_taken(quote!(
            fn test(#[any] paid: u64) -> Scenario {}
        )));
        assert!(is_taken(quote!(
            fn test() -> Stateful {}
        )));
    }

    #[test]
    fn should_panic_is_refused() {
        let refused = refusal(quote!(
            #[should_panic]
            fn test() {}
        ));
        assert!(refused.unwrap().contains("expect_failure"));
    }
}
